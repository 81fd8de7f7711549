//! Finds the records that belong to a collection, and follows their references.

use core::fmt;

use muster_record::{Form, Kind, Record};

use super::declaration::{Declaration, Described};
use super::named;
use crate::platform::{self, Records};
use crate::stored::WORD;

/// The entries of one collection, in link order.
#[derive(Clone)]
pub(super) struct Members {
    records: Records,
    collection: &'static Declaration,
}

impl Members {
    #[inline]
    pub(super) fn of(collection: &'static Declaration) -> Self {
        Self { records: platform::records(), collection }
    }

    #[inline]
    fn owns(&self, record: Record<'static>) -> bool {
        if self.collection.public {
            return Member::of_named(self.collection, record).is_some();
        }
        let address = core::ptr::from_ref(self.collection).addr().to_ne_bytes();
        record.kind() == Kind::PRIVATE_ENTRY
            && matches!(record.form(), Form::POINTER | Form::FUNCTION)
            && record.references().is_ok_and(|bytes| bytes.first_chunk() == Some(&address))
    }
}

impl Iterator for Members {
    type Item = Member;

    #[inline]
    fn next(&mut self) -> Option<Member> {
        loop {
            let Ok(record) = self.records.next()? else { damaged() };
            if self.owns(record) {
                return Some(Member(record));
            }
        }
    }
}

#[cold]
pub(super) fn damaged() -> ! {
    panic!("the `muster` section holds a damaged record, or one of a newer Muster")
}

/// A record that is known to belong to a collection.
#[derive(Clone, Copy)]
pub(super) struct Member(Record<'static>);

impl Member {
    /// The record, if it is an entry of this named collection.
    #[inline]
    pub(super) fn of_named(collection: &Declaration, record: Record<'static>) -> Option<Self> {
        let is_member =
            record.kind() == Kind::NAMED_ENTRY && named::admits(collection, Self(record));
        is_member.then_some(Self(record))
    }

    pub(super) fn address(self) -> usize {
        self.0.bytes().as_ptr().addr()
    }

    #[inline]
    pub(super) fn about(self) -> muster_record::Entry<'static> {
        self.0.entry().unwrap_or_else(|_| damaged())
    }

    pub(super) fn described(self) -> Described {
        (self, self.about())
    }

    pub(super) fn key(self) -> Option<&'static str> {
        self.about().key.map(text)
    }

    #[inline]
    pub(super) fn reference(self) -> Reference {
        let references = self.0.references().unwrap_or_else(|_| damaged());
        let owner = if self.0.kind() == Kind::PRIVATE_ENTRY { WORD } else { 0 };
        let slot = references.as_ptr().wrapping_add(owner);
        match (self.0.form(), references.len().wrapping_sub(owner)) {
            // SAFETY: the record has an aligned pointer there.
            (Form::POINTER, WORD) => Reference(unsafe { slot.cast::<*const ()>().read() }),
            (Form::POINTER, WIDE) | (Form::FUNCTION, WORD) => Reference(slot.cast()),
            _ => damaged(),
        }
    }
}

const WIDE: usize = 2 * WORD;

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = self.about();
        if !about.name.is_empty() {
            write!(f, "`{}` at ", text(about.name))?;
        }
        write!(f, "{}:{}", text(about.file), about.line)
    }
}

/// A C compiler gives a file's name in any encoding, so this takes as much as is UTF-8.
pub(crate) fn text(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

/// An entry's value in one word: the address of a sized element, or the address of the wide
/// pointer to an unsized one.
#[derive(Clone, Copy)]
pub(super) struct Reference(*const ());

// SAFETY: only `get` uses the pointer, and it asks for a `Sync` element.
unsafe impl Send for Reference {}
// SAFETY: as for `Send`.
unsafe impl Sync for Reference {}

impl Reference {
    /// An undefined weak symbol in C has no address.
    pub(super) fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// The references of `members`, with function pointers copied side by side: a loop over them
    /// would otherwise touch a cache line of each record.
    #[cfg(feature = "std")]
    pub(super) fn packed(members: impl Iterator<Item = Member> + Clone) -> std::boxed::Box<[Self]> {
        let is_function = |member: &Member| member.0.form() == Form::FUNCTION;
        // SAFETY: in that form the reference is the address of one word.
        let read = |member: Member| unsafe {
            member.reference().0.cast::<core::mem::MaybeUninit<usize>>().read()
        };
        let copies: std::vec::Vec<_> = members.clone().filter(is_function).map(read).collect();
        let mut copies = copies.leak().iter().map(|copy| Self(core::ptr::from_ref(copy).cast()));
        let pack = |member| {
            if is_function(&member) { copies.next() } else { None }.unwrap_or(member.reference())
        };
        members.map(pack).collect()
    }

    /// # Safety
    ///
    /// It came from an entry of a collection of `T`.
    #[inline]
    pub(super) unsafe fn get<T: ?Sized + Sync>(self) -> &'static T {
        let is_wide = size_of::<&T>() > WORD;
        let pointer = if is_wide { self.0 } else { (&raw const self.0).cast() };
        // SAFETY: either way `pointer` is the address of the `&'static T` that was registered,
        // or of one to the function pointer in the record.
        unsafe { pointer.cast::<&'static T>().read() }
    }
}
