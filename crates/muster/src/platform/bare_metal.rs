//! ELF with no system: the linker puts a read-only section that its script does not name in flash.

/// The records of a section.
pub type Records = muster_record::Records<'static>;

unsafe extern "C" {
    static __start_muster: [usize; 0];
    static __stop_muster: [usize; 0];
}

/// The records in flash.
#[inline]
pub fn records() -> Records {
    // SAFETY: these are the bounds of the section.
    let records =
        unsafe { super::section::between(&raw const __start_muster, &raw const __stop_muster) };
    // One writable fragment moves the section to RAM, where nothing copies it to.
    assert!(
        records.begins_with_record(),
        "the `muster` section is not in flash: build without PIC"
    );
    records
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

#[doc(hidden)]
#[macro_export]
macro_rules! __before_main {
    ($function:expr) => {
        ::core::compile_error!(
            "nothing runs before `main` on bare metal; call `init::run()` there"
        );
    };
}
