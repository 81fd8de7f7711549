//! Builds a record at compile time, pointers included.

use core::mem::MaybeUninit;
use core::ptr::copy_nonoverlapping;

use muster_record::{Form, Header, Kind};

pub(crate) const WORD: usize = size_of::<usize>();

/// A record of `WORDS` words. `MaybeUninit` lets it hold pointers among its bytes.
#[repr(transparent)]
pub struct Stored<const WORDS: usize>(MaybeUninit<[usize; WORDS]>);

/// The words that a record with one reference and this body takes.
pub const fn words_for_body(body: &[u8]) -> usize {
    (Header::SIZE + WORD + body.len()).div_ceil(WORD)
}

impl<const WORDS: usize> Stored<WORDS> {
    /// A record with one pointer.
    ///
    /// # Safety
    ///
    /// `target` and `body` are what the format requires of `kind`: readers trust both.
    pub const unsafe fn new(kind: Kind, target: *const (), body: &[u8]) -> Self {
        assert!(WORDS == words_for_body(body));
        let mut record = Self::zeroed();
        // SAFETY: the assertion shows that the header, the pointer and the body fit.
        unsafe {
            let references = record.begin(kind, Form::POINTER, 1);
            references.write(target);
            copy_nonoverlapping(body.as_ptr(), references.add(1).cast(), body.len());
        }
        record
    }

    /// A reference to its start, of a type that does not depend on its size.
    pub const fn start(&self) -> &Stored<0> {
        // SAFETY: an empty array needs only alignment.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }

    /// A copy with zeros for its references.
    pub const fn without_references(&self) -> [usize; WORDS] {
        let mut copy = Self(self.0);
        let header = (&raw mut copy.0).cast::<Header>();
        // SAFETY: a record begins with a header that gives the size of its references, and every
        // other byte of it is a plain one.
        unsafe {
            header.add(1).cast::<u8>().write_bytes(0, (*header).references as usize);
            copy.0.assume_init()
        }
    }

    pub(crate) const fn zeroed() -> Self {
        Self(MaybeUninit::new([0; WORDS]))
    }

    /// Writes the header, and gives the place of the first of `references` pointers.
    ///
    /// # Safety
    ///
    /// The record has room for a header.
    pub(crate) const unsafe fn begin(
        &mut self,
        kind: Kind,
        form: Form,
        references: usize,
    ) -> *mut *const () {
        let header = (&raw mut self.0).cast::<Header>();
        // SAFETY: the caller has made room, and a header needs no alignment.
        unsafe {
            *header = Header::new(kind, form, (references * WORD) as u8, (WORDS * WORD) as u32);
            header.add(1).cast()
        }
    }
}

/// The bytes of a description from `muster_record::write`, as a `&'static [u8]`.
#[doc(hidden)]
#[macro_export]
macro_rules! __written {
    ($description:path) => {{
        #[allow(long_running_const_eval)]
        const BYTES: [u8; $description.write(&mut [])] = {
            let mut bytes = [0; _];
            $description.write(&mut bytes);
            bytes
        };
        &BYTES
    }};
}

/// The place of the outermost macro call.
#[doc(hidden)]
#[macro_export]
macro_rules! __here {
    () => {
        $crate::__private::write::Place {
            scope: ::core::module_path!(),
            file: ::core::file!(),
            line: ::core::line!(),
        }
    };
}

/// A `u64` that differs from that of every other use of this macro, in any crate.
#[doc(hidden)]
#[macro_export]
macro_rules! __unique_id {
    () => {
        $crate::__here!().id($crate::__private::compilation!(), $crate::__private::sequence!())
    };
}
