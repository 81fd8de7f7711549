//! Turns a program whose entries could not all be found into a link error.
//!
//! With Rust `dylib`s each binary has a section of its own, and Muster reads only the one that it
//! was linked into. So each crate that has records refers to a symbol that Muster defines and that
//! no `dylib` exports. The symbol's name is the error message.

unsafe extern "C" {
    /// Only its address is used.
    #[link_name = concat!(
        "muster_cannot_see_entries_across_a_rust_dylib__link_these_crates_as_rlibs__",
        muster_macros::compilation!(),
    )]
    pub safe static LINKED_TOGETHER: [u8; 0];
}

core::arch::global_asm!(".globl {0}", ".balign 4", "{0}:", ".long 0", sym LINKED_TOGETHER);

// A module that holds only assembly is not taken from an rlib.
#[used]
static KEPT: &[u8; 0] = &LINKED_TOGETHER;
