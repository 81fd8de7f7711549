//! Arrays that cross between binaries, which may have different allocators.

use core::mem::ManuallyDrop;
use std::alloc::{Layout, dealloc};
use std::string::String;
use std::vec::Vec;

/// A borrowed array.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Span {
    /// The first element. It may be null if there are none.
    pub data: *const (),
    /// How many elements there are.
    pub len: usize,
}

impl Span {
    /// Borrows a slice.
    #[inline]
    pub const fn new<T>(slice: &[T]) -> Self {
        Self { data: slice.as_ptr().cast(), len: slice.len() }
    }

    /// # Safety
    ///
    /// It holds valid values of `T` that nothing changes for `'a`.
    #[inline]
    pub unsafe fn as_slice<'a, T>(self) -> &'a [T] {
        if self.len == 0 {
            return &[];
        }
        // SAFETY: the caller vouches for the elements.
        unsafe { core::slice::from_raw_parts(self.data.cast(), self.len) }
    }

    /// # Safety
    ///
    /// It holds UTF-8 that nothing changes for `'a`.
    #[inline]
    pub unsafe fn as_str<'a>(self) -> &'a str {
        // SAFETY: the caller vouches for the text.
        unsafe { str::from_utf8_unchecked(self.as_slice()) }
    }
}

/// An array that passes to its receiver, with the way to free it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Buffer {
    /// The elements.
    pub span: Span,
    /// The size of the allocation in bytes.
    pub capacity: usize,
    /// Frees the allocation, but not what its elements own. If there is none, the receiver
    /// copies the elements and frees nothing.
    pub release: Option<unsafe extern "C" fn(data: *mut (), capacity: usize, align: usize)>,
}

unsafe extern "C" fn release_here(data: *mut (), capacity: usize, align: usize) {
    // SAFETY: `Buffer::new` took this allocation, of this size and alignment, from a `Vec`.
    unsafe { dealloc(data.cast(), Layout::from_size_align_unchecked(capacity, align)) }
}

impl Buffer {
    /// Gives a vector away.
    #[inline]
    pub fn new<T>(vector: Vec<T>) -> Self {
        let mut vector = ManuallyDrop::new(vector);
        let capacity = vector.capacity() * size_of::<T>();
        let span = Span { data: vector.as_mut_ptr().cast(), len: vector.len() };
        Self { span, capacity, release: (capacity > 0).then_some(release_here) }
    }

    /// Lends elements for the receiver to copy.
    #[inline]
    pub const fn lent(span: Span) -> Self {
        Self { span, capacity: 0, release: None }
    }

    /// Frees the allocation.
    ///
    /// # Safety
    ///
    /// `align` is that of its elements, and the buffer is not used again.
    #[inline]
    pub unsafe fn free(self, align: usize) {
        if let Some(release) = self.release {
            // SAFETY: the sender gave this function for this allocation.
            unsafe { release(self.span.data.cast_mut(), self.capacity, align) }
        }
    }

    /// Takes the elements. They are copied unless this binary allocated them.
    ///
    /// # Safety
    ///
    /// It holds valid values of `T`, which own nothing, and is not used again.
    #[inline]
    pub unsafe fn into_vec<T>(self) -> Vec<T> {
        let Span { data, len } = self.span;
        let here: unsafe extern "C" fn(_, _, _) = release_here;
        if self.release.is_some_and(|release| core::ptr::fn_addr_eq(release, here)) {
            let capacity = self.capacity / size_of::<T>();
            // SAFETY: `Buffer::new` in this binary took apart a vector with this layout.
            return unsafe { Vec::from_raw_parts(data.cast_mut().cast(), len, capacity) };
        }
        let mut vector = Vec::<T>::with_capacity(len);
        // SAFETY: the vector has room, and values that own nothing may be copied as bytes.
        unsafe {
            vector.as_mut_ptr().copy_from_nonoverlapping(self.span.as_slice().as_ptr(), len);
            vector.set_len(len);
            self.free(align_of::<T>());
        }
        vector
    }

    /// Takes the text.
    ///
    /// # Safety
    ///
    /// It holds UTF-8, and is not used again.
    #[inline]
    pub unsafe fn into_string(self) -> String {
        // SAFETY: the caller vouches for the text.
        unsafe { String::from_utf8_unchecked(self.into_vec()) }
    }
}
