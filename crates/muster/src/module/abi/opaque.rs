//! References that cross as they are, between binaries that agree on what they point to.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// A Rust reference, thin or wide.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct AnyReference(MaybeUninit<[*const (); 2]>);

impl AnyReference {
    /// Takes a reference.
    #[inline(always)]
    pub fn new<Reference>(reference: Reference) -> Self {
        const {
            assert!(size_of::<Reference>() <= size_of::<Self>());
            assert!(align_of::<Reference>() <= align_of::<Self>());
        }
        let mut this = Self(MaybeUninit::uninit());
        // SAFETY: the assertions show that it fits.
        unsafe { this.0.as_mut_ptr().cast::<Reference>().write(reference) };
        this
    }

    /// # Safety
    ///
    /// It was made from this type, whose borrow lasts while the result is used.
    #[inline(always)]
    pub unsafe fn get<Reference>(self) -> Reference {
        // SAFETY: the caller vouches for the type.
        unsafe { self.0.as_ptr().cast::<Reference>().read() }
    }
}

/// `Extent::<T>::BITS` stands for the size and alignment of `T`, if it has them. It catches what a
/// build's hash cannot see, such as a length that comes from the environment.
pub struct Extent<T: ?Sized>(PhantomData<T>);

impl<T> Extent<T> {
    /// The compiler prefers this to the trait's.
    pub const BITS: u64 = (size_of::<T>() as u64) << 8 | align_of::<T>().trailing_zeros() as u64;
}

/// Gives an unsized type's [`Extent`].
pub trait NoExtent {
    /// Nothing is known.
    const BITS: u64 = 0;
}

impl<T: ?Sized> NoExtent for Extent<T> {}
