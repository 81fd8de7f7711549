//! The one place that picks how records are placed and found on each target.
//!
//! Each platform module has the same shape: a `__place!` macro that puts a record in the section,
//! and a `bounds` function that gives the section's addresses.

use muster_record::Records;

core::cfg_select! {
    target_os = "linux" => {
        #[macro_use]
        mod elf;
        use elf as target;
    }
    _ => {
        compile_error!("Muster does not know how to gather records on this target");
    }
}

/// The bytes of this binary's section.
#[inline]
pub(crate) fn section() -> &'static [u8] {
    let bounds = target::bounds();
    // The section is many statics, so no pointer to one of them may be used to reach the rest.
    let start = core::ptr::with_exposed_provenance::<u8>(bounds.start);
    // SAFETY: the linker put nothing but records and zero padding between the bounds. They are
    // initialised, mapped for as long as this code is, and never written after loading.
    unsafe { core::slice::from_raw_parts(start, bounds.end - bounds.start) }
}

/// The records of this binary, in link order.
#[inline]
pub(crate) fn records() -> Records<'static> {
    Records::new(section())
}
