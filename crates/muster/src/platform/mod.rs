//! The one place that picks how records are placed and found on each target.
//!
//! Each platform module has the same shape:
//!
//! - `__place!`, which puts a record where it will be found;
//! - `__before_main!`, which has a function called before `main`;
//! - `records()`, which gives this binary's `Records`.

core::cfg_select! {
    any(
        target_os = "linux",
        target_os = "android",
        target_os = "freebsd",
        target_os = "netbsd",
        target_os = "openbsd",
        target_os = "dragonfly",
    ) => {
        #[macro_use]
        mod elf;
        mod linked_together;
        mod section;
        pub use elf::*;
    }
    target_vendor = "apple" => {
        #[macro_use]
        mod macho;
        mod linked_together;
        mod section;
        pub use macho::*;
    }
    target_os = "windows" => {
        #[macro_use]
        mod pe;
        mod linked_together;
        mod section;
        pub use pe::*;
    }
    all(target_arch = "wasm32", any(target_os = "unknown", target_os = "wasi")) => {
        #[macro_use]
        mod wasm;
        pub use wasm::*;
    }
    all(target_os = "none", not(target_family = "wasm")) => {
        #[macro_use]
        mod bare_metal;
        mod section;
        pub use bare_metal::*;
    }
    _ => {
        compile_error!(
            "Muster does not know how to gather records on this target; \
             `docs/platforms.md` lists those that it does"
        );
    }
}

// A program with no record of its own would otherwise have no section to find. The pointer gives
// this one the same section flags as every other.
const _: () = {
    use crate::stored::{Stored, words_for_body};
    static MARKED: u8 = 0;
    __place! {
        words_for_body(&[]),
        // SAFETY: nothing reads a marker's reference.
        unsafe { Stored::new(muster_record::Kind::MARKER, (&raw const MARKED).cast(), &[]) }
    }
};
