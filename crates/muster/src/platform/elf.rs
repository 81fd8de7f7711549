//! ELF: the linker defines bounds for any section whose name is a C identifier.

use core::ops::Range;

unsafe extern "C" {
    static __start_muster: [u8; 0];
    static __stop_muster: [u8; 0];
}

#[inline]
pub(super) fn bounds() -> Range<usize> {
    (&raw const __start_muster).expose_provenance()..(&raw const __stop_muster).expose_provenance()
}

#[doc(hidden)]
#[macro_export]
macro_rules! __place {
    ($words:expr, $record:expr) => {
        #[used]
        #[unsafe(link_section = "muster")]
        static __MUSTER_RECORD: $crate::__private::Stored<{ $words }> = $record;
    };
}
