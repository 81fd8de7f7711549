//! Reads a section from its bounds.

use muster_record::Records;

/// # Safety
///
/// The linker put nothing but records and zero padding between the two addresses.
#[inline]
pub(super) unsafe fn between(
    start: *const [usize; 0],
    stop: *const [usize; 0],
) -> Records<'static> {
    // The section is many statics, so no pointer to one of them may be used to reach the rest.
    let (start, stop) =
        core::hint::black_box((start.expose_provenance(), stop.expose_provenance()));
    let first = core::ptr::with_exposed_provenance::<u8>(start);
    // SAFETY: records are initialised, stay as long as this code does, and are never written.
    Records::new(unsafe { core::slice::from_raw_parts(first, stop - start) })
}
