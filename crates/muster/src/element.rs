//! What a named collection can hold.

use core::ffi::{CStr, c_char, c_void};
use core::fmt;
use core::ptr::NonNull;
use core::sync::atomic;

use muster_record::write::Type;
use muster_record::{Modifier, Scalar};

/// A type with a C layout, which a named collection can hold.
///
/// Muster implements it for numbers, `bool`, atomics, arrays, [`CText`], pointers, `&'static T`,
/// `extern "C"` function pointers, and `Option` of the last three kinds.
/// [Derive](macro@crate::Element) it for a `#[repr(C)]` struct.
///
/// # Safety
///
/// Only the derives implement it for other types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no C layout, so a named collection cannot hold it",
    label = "not an `Element`",
    note = "use a number, `muster::CText`, an `extern \"C\" fn` that takes no references, or a \
            `#[repr(C)]` struct with `#[derive(muster::Element)]`; or remove the collection's `name`"
)]
pub unsafe trait Element: Sized + 'static {
    /// Differs between any two types whose values are not the same.
    #[doc(hidden)]
    const TYPE: &'static Type;
}

/// A pointer that is never null, so that an `Option` of it is a C pointer too.
pub trait NeverNull {}

macro_rules! elements {
    ($($(#[$cfg:meta])* [$($generics:tt)*] $ty:ty => $description:expr;)*) => {$(
        $(#[$cfg])*
        // SAFETY: Rust guarantees that it has the layout of its C counterpart.
        unsafe impl<$($generics)*> Element for $ty {
            const TYPE: &'static Type = &$description;
        }
    )*};
}

macro_rules! numbers {
    ($($ty:ty: $scalar:ident),*) => {
        elements! { $([] $ty => Type::Scalar(Scalar::$scalar);)* }
    };
}

macro_rules! atomics {
    ($cfg:meta: $($atomic:ident($ty:ty)),*) => {
        elements! { $(#[cfg($cfg)] [] atomic::$atomic => Type::Modified(Modifier::Atomic, <$ty>::TYPE);)* }
    };
}

macro_rules! functions {
    ($(($($argument:ident)*))*) => {$(
        elements! {
            [R: Element, $($argument: Element),*] extern "C" fn($($argument),*) -> R
                => Type::Function(R::TYPE, &[$($argument::TYPE),*]);
            [R: Element, $($argument: Element),*] unsafe extern "C" fn($($argument),*) -> R
                => Type::Modified(Modifier::Unsafe, <extern "C" fn($($argument),*) -> R>::TYPE);
        }
        impl<R, $($argument),*> NeverNull for extern "C" fn($($argument),*) -> R {}
        impl<R, $($argument),*> NeverNull for unsafe extern "C" fn($($argument),*) -> R {}
    )*};
}

numbers! {
    (): Unit, bool: Bool, char: Char, f32: F32, f64: F64,
    u8: U8, u16: U16, u32: U32, u64: U64, usize: Usize,
    i8: I8, i16: I16, i32: I32, i64: I64, isize: Isize
}

// A chip with no compare-and-swap still has these, with load and store.
atomics! {
    any(target_has_atomic = "32", target_arch = "arm", target_arch = "riscv32"):
    AtomicBool(bool), AtomicU8(u8), AtomicU16(u16), AtomicU32(u32), AtomicUsize(usize),
    AtomicI8(i8), AtomicI16(i16), AtomicI32(i32), AtomicIsize(isize)
}
atomics!(target_has_atomic = "64": AtomicU64(u64), AtomicI64(i64));

functions!(() (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H));

elements! {
    [T: Element, const N: usize] [T; N] => Type::array(N, T::TYPE);
    [T: Element] *const T => Type::Modified(Modifier::ConstPointer, T::TYPE);
    [T: Element] *mut T => Type::Modified(Modifier::MutPointer, T::TYPE);
    [] *const c_void => Type::Modified(Modifier::ConstPointer, <()>::TYPE);
    [] *mut c_void => Type::Modified(Modifier::MutPointer, <()>::TYPE);
    [T: Element] &'static T => Type::Modified(Modifier::StaticRef, T::TYPE);
    [T: Element + NeverNull] Option<T> => Type::Modified(Modifier::Nullable, T::TYPE);
    [] CText => Type::Modified(Modifier::Terminated, c_char::TYPE);
}

impl<T> NeverNull for &'static T {}
impl NeverNull for CText {}

/// Constant text as C has it: a `const char *` that is not null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CText(NonNull<c_char>);

// SAFETY: it stands for a `&'static CStr`.
unsafe impl Send for CText {}
// SAFETY: as for `Send`.
unsafe impl Sync for CText {}

impl CText {
    /// Takes a literal: `CText::new(c"text")`.
    #[inline]
    pub const fn new(text: &'static CStr) -> Self {
        Self(NonNull::from_ref(text).cast())
    }

    /// The text.
    #[inline]
    pub const fn get(self) -> &'static CStr {
        // SAFETY: it was made from one, by `new` or by a C entry that claims this type.
        unsafe { CStr::from_ptr(self.0.as_ptr()) }
    }
}

/// Shows what is not UTF-8 as U+FFFD.
impl fmt::Display for CText {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().to_bytes().utf8_chunks().try_for_each(|chunk| match chunk.invalid() {
            [] => f.write_str(chunk.valid()),
            _ => write!(f, "{}\u{fffd}", chunk.valid()),
        })
    }
}

impl fmt::Debug for CText {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// What `#[derive(Element)]` calls. Its `unsafe` vouches that these are the fields of a
/// `#[repr(C)]` struct.
#[doc(hidden)]
#[macro_export]
macro_rules! __element {
    ($vouch:tt $text:literal $name:ident { $($(#[$a:meta])* $v:vis $field:ident: $ty:ty),* $(,)? }) => {
        $crate::__element!($vouch $text $name [$($v, ::core::stringify!($field), $ty;)*]);
    };
    ($vouch:tt $text:literal $name:ident ($($(#[$a:meta])* $v:vis $ty:ty),* $(,)?)) => {
        $crate::__element!($vouch $text $name [$($v, "_", $ty;)*]);
    };
    ($vouch:tt $text:literal $name:ident [$($v:vis, $field:expr, $ty:ty;)*]) => {
        const _: () = {
            static __MUSTER_DEFINITION: $crate::__private::write::Definition =
                $crate::__private::write::Definition {
                    id: $crate::__unique_id!(),
                    name: $text,
                    docs: "",
                    align: ::core::mem::align_of::<$name>(),
                    has_private_fields: false
                        $(|| !::core::matches!(::core::stringify!($v).as_bytes(), b"pub" | b"pub "))*,
                    members: $crate::__private::write::Members::Fields(&[$(
                        $crate::__private::write::Field {
                            name: $field,
                            docs: "",
                            ty: <$ty as $crate::Element>::TYPE,
                        }
                    ),*]),
                };

            // SAFETY: the definition gives the struct's name, alignment and fields.
            $vouch impl $crate::Element for $name {
                const TYPE: &'static $crate::__private::write::Type =
                    &$crate::__private::write::Type::Named(
                        $crate::__private::write::Deferred::new(&__MUSTER_DEFINITION),
                    );
            }
        };
    };
}
