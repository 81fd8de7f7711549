//! Opens a library with `dlopen`.

use std::error::Error;
use std::ffi::c_void;
use std::path::Path;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

pub(super) use super::temporary::{Copy, copy};
use crate::FileFault;

/// Maps the library for good, and gives its load address.
///
/// # Safety
///
/// The library's constructors run, so it must be trusted.
pub(super) unsafe fn open(path: &Path) -> Result<usize, FileFault> {
    // SAFETY: the caller trusts the library.
    let library = unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) };
    let handle = library.map_err(|error| fault(&error, path))?.into_raw();
    // SAFETY: the handle is open.
    unsafe { load_address(handle, path) }
        .ok_or_else(|| FileFault::Open("it has no load address".into()))
}

/// Other systems word a missing dependency otherwise, and their text names it too.
fn fault(error: &dyn Error, path: &Path) -> FileFault {
    let cause =
        error.source().unwrap_or(error).to_string().replace(&format!("{}: ", path.display()), "");
    match cause.strip_suffix(": cannot open shared object file: No such file or directory") {
        Some(needed) => FileFault::Dependency(needed.into()),
        None => FileFault::Open(cause),
    }
}

#[cfg(not(target_vendor = "apple"))]
unsafe fn load_address(handle: *mut c_void, _: &Path) -> Option<usize> {
    // The load address is the first member of `struct link_map`.
    let mut link_map: *const usize = std::ptr::null();
    // SAFETY: the handle is open, and this request writes one pointer, which stays valid.
    unsafe {
        (libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut link_map).cast()) == 0)
            .then(|| *link_map)
    }
}

/// dyld has no way from a handle to its image, but the copy's name is unique.
#[cfg(target_vendor = "apple")]
unsafe fn load_address(_: *mut c_void, path: &Path) -> Option<usize> {
    use std::ffi::{CStr, c_char};
    unsafe extern "C" {
        safe fn _dyld_image_count() -> u32;
        safe fn _dyld_get_image_name(position: u32) -> *const c_char;
        safe fn _dyld_get_image_vmaddr_slide(position: u32) -> isize;
    }
    let name = path.file_name()?.as_encoded_bytes();
    let is_it = |&position: &u32| {
        let known = _dyld_get_image_name(position);
        // SAFETY: dyld gives null or the image's path.
        !known.is_null() && unsafe { CStr::from_ptr(known) }.to_bytes().ends_with(name)
    };
    // Another thread may close a library meanwhile, which moves the later ones.
    (0.._dyld_image_count()).rev().filter(is_it).find_map(|position| {
        let slide = _dyld_get_image_vmaddr_slide(position);
        is_it(&position).then_some(slide.cast_unsigned())
    })
}
