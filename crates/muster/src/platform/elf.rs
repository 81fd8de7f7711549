//! ELF: the linker defines bounds for any section whose name is a C identifier.

pub use super::linked_together::LINKED_TOGETHER;

/// The records of a section.
pub type Records = muster_record::Records<'static>;

unsafe extern "C" {
    static __start_muster: [usize; 0];
    static __stop_muster: [usize; 0];
}

// A shared library must not take the bounds of another binary for its own.
core::arch::global_asm!(".hidden {}", ".hidden {}", sym __start_muster, sym __stop_muster);

/// Never inlined, so that it reads the binary that holds Muster.
#[inline(never)]
pub fn records() -> Records {
    // SAFETY: these are the bounds of the section.
    unsafe { super::section::between(&raw const __start_muster, &raw const __stop_muster) }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __place {
    ($words:expr, $record:expr) => {
        #[used]
        #[unsafe(link_section = "muster")]
        static __MUSTER_RECORD: $crate::__private::Stored<{ $words }> = $record;
        $crate::__private::once_in_crate! {
            #[used]
            static __MUSTER_GUARD: &[u8; 0] = &$crate::__private::LINKED_TOGETHER;
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __before_main {
    ($function:expr) => {
        #[used]
        #[unsafe(link_section = ".init_array")]
        static __MUSTER_BEFORE_MAIN: extern "C" fn() = $function;
    };
}
