//! Mach-O: the linker defines bounds for any section on request.

pub use super::linked_together::LINKED_TOGETHER;

/// The records of a section.
pub type Records = muster_record::Records<'static>;

// A first byte of 1 keeps the compiler from putting `_` before a name.
unsafe extern "C" {
    #[link_name = "\x01section$start$__DATA$__muster"]
    static START: [usize; 0];
    #[link_name = "\x01section$end$__DATA$__muster"]
    static STOP: [usize; 0];
}

/// Never inlined, so that it reads the binary that holds Muster.
#[inline(never)]
pub fn records() -> Records {
    // SAFETY: these are the bounds of the section.
    unsafe { super::section::between(&raw const START, &raw const STOP) }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __place {
    ($words:expr, $record:expr) => {
        #[used]
        #[unsafe(link_section = "__DATA,__muster,regular,no_dead_strip")]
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
        #[unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")]
        static __MUSTER_BEFORE_MAIN: extern "C" fn() = $function;
    };
}
