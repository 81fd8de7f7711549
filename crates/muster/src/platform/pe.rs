//! PE: the linker joins sections whose names differ only after a `$`, in the order of that text.

pub use super::linked_together::LINKED_TOGETHER;

/// The records of a section.
pub type Records = muster_record::Records<'static>;

// They are zero, so they read as padding, as do those of any other reader in the binary.
#[unsafe(link_section = ".muster$a")]
static START: usize = 0;
#[unsafe(link_section = ".muster$z")]
static STOP: usize = 0;

/// Never inlined, so that it reads the binary that holds Muster.
#[inline(never)]
pub fn records() -> Records {
    // SAFETY: every record is in `.muster$m`, which lies between the two.
    unsafe { super::section::between((&raw const START).cast(), (&raw const STOP).cast()) }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __place {
    ($words:expr, $record:expr) => {
        #[used]
        #[unsafe(link_section = ".muster$m")]
        static __MUSTER_RECORD: $crate::__private::Stored<{ $words }> = $record;
        // GNU ld drops a section that nothing refers to, but keeps the C runtime's tables. This
        // sorts after the end of the constructors, so it is never called.
        #[cfg(not(target_env = "msvc"))]
        #[used]
        #[unsafe(link_section = ".CRT$XCZZ")]
        static __MUSTER_KEPT: &$crate::__private::Stored<0> = __MUSTER_RECORD.start();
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
        #[unsafe(link_section = ".CRT$XCU")]
        static __MUSTER_BEFORE_MAIN: extern "C" fn() = $function;
    };
}
