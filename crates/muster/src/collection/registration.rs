//! Turns a registration into a record, at compile time.
//!
//! Types are checked by `Target<T>`: a value gets into a record only together with the address of
//! a collection of its own type.

use core::marker::PhantomData;
use core::ptr::copy_nonoverlapping;

use muster_record::{EntryHead, Form, Header, Kind};

use super::Invariant;
use super::declaration::Declaration;
use crate::stored::{Stored, WORD};

/// A collection that takes values of type `T`.
#[repr(C)]
pub struct Target<T: ?Sized>(Untyped, Invariant<T>);

#[derive(Clone, Copy)]
struct Untyped {
    collection: &'static Declaration,
    /// 2 for a wide pointer, 1 for a thin one.
    value_words: usize,
}

/// A value and the collection that it goes into.
#[repr(C)]
pub struct Typed<T: ?Sized + 'static> {
    /// The collection.
    pub target: Target<T>,
    /// The value.
    pub value: &'static T,
}

/// Points to a [`Typed`] of any `T`, since a macro cannot name that type.
pub struct Submitted {
    /// The address of the `Typed`.
    pub typed: *const (),
}

// SAFETY: it is read only at compile time.
unsafe impl Sync for Submitted {}

/// What a registration says about itself.
#[expect(missing_docs, reason = "the fields are those of `muster_record::Entry`")]
pub struct Site {
    pub key: Option<&'static str>,
    pub order: i32,
    pub name: &'static str,
    pub scope: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub sequence: u32,
}

impl<T: ?Sized> Target<T> {
    #[inline]
    pub(super) const fn new(collection: &'static Declaration) -> Self {
        Self(Untyped { collection, value_words: size_of::<&T>() / WORD }, PhantomData)
    }
}

impl Site {
    /// The size of the record.
    pub const fn words<T: ?Sized>(&self, target: Target<T>) -> usize {
        self.words_in(target.0)
    }

    /// The record of a static.
    pub const fn value<T: ?Sized, const WORDS: usize>(
        &self,
        target: Target<T>,
        value: &'static T,
    ) -> Stored<WORDS> {
        // SAFETY: `value` is a `&T`.
        unsafe { self.record(target.0, Form::POINTER, (&raw const value).cast()) }
    }

    /// The record of a function. A function pointer is kept in the record itself.
    ///
    /// # Safety
    ///
    /// `function` refers to a promoted constant, which can be copied and never changes.
    pub const unsafe fn function<T: ?Sized, const WORDS: usize>(
        &self,
        target: Target<T>,
        function: &'static T,
    ) -> Stored<WORDS> {
        // A later attribute may have turned the function into a const of any type.
        if target.0.value_words == 2 || size_of_val(function) != WORD {
            return self.value(target, function);
        }
        // SAFETY: the value is one word, so the record's copy of it is whole and aligned.
        unsafe { self.record(target.0, Form::FUNCTION, (&raw const *function).cast()) }
    }

    /// The record of a submitted expression.
    ///
    /// # Safety
    ///
    /// `submitted` points to a `Typed`.
    pub const unsafe fn submitted<const WORDS: usize>(
        &self,
        submitted: &Submitted,
    ) -> Stored<WORDS> {
        let target = submitted.typed.cast::<Untyped>();
        // SAFETY: a `Typed<T>` is an `Untyped` followed by a `&T`.
        unsafe { self.record(*target, Form::POINTER, target.add(1).cast()) }
    }

    #[inline]
    const fn key_in(&self, collection: &Declaration) -> &'static str {
        match (collection.keyed, self.key, self.name.is_empty()) {
            (true, Some(key), _) => key,
            (true, None, false) => self.name,
            (true, None, true) => panic!("an entry of a `Map` needs a key: add `key = \"...\"`"),
            (false, Some(_), _) => panic!("a `List` has no keys: remove `key`, or use a `Map`"),
            (false, None, _) => "",
        }
    }

    #[inline]
    const fn words_in(&self, target: Untyped) -> usize {
        let key = self.key_in(target.collection);
        let texts = key.len() + self.name.len() + self.scope.len() + self.file.len();
        assert!(
            texts < EntryHead::NO_KEY as usize,
            "a key is too long: keep it under 60,000 bytes"
        );
        let body = EntryHead::SIZE + target.collection.membership.len() + texts + TERMINATORS;
        (Header::SIZE + body).div_ceil(WORD)
            + !target.collection.public as usize
            + target.value_words
    }

    /// # Safety
    ///
    /// `value` points to `target.value_words` words that refer, in this form, to an element of
    /// the target.
    const unsafe fn record<const WORDS: usize>(
        &self,
        target: Untyped,
        form: Form,
        value: *const *const (),
    ) -> Stored<WORDS> {
        assert!(WORDS == self.words_in(target));
        let Untyped { collection, value_words } = target;
        let (membership, key) = (collection.membership, self.key_in(collection));
        let head = EntryHead {
            order: self.order.to_le(),
            line: self.line.to_le(),
            sequence: self.sequence.to_le(),
            membership: (membership.len() as u32).to_le(),
            key: if collection.keyed { (key.len() as u16).to_le() } else { EntryHead::NO_KEY },
            name: (self.name.len() as u16).to_le(),
            scope: (self.scope.len() as u16).to_le(),
            file: (self.file.len() as u16).to_le(),
        };
        let mut record = Stored::zeroed();
        // SAFETY: `words_in` counts each of these writes, and the assertion shows that they fit.
        // The head follows whole words, so it is aligned.
        unsafe {
            let place = if collection.public {
                record.begin(Kind::NAMED_ENTRY, form, value_words)
            } else {
                let owner = record.begin(Kind::PRIVATE_ENTRY, form, 1 + value_words);
                *owner = (&raw const *collection).cast();
                owner.add(1)
            };
            copy_nonoverlapping(value, place, value_words);
            let body = place.add(value_words).cast::<EntryHead>();
            *body = head;
            let mut next = append(body.add(1).cast(), membership);
            next = append(next, key.as_bytes()).add(1);
            next = append(next, self.name.as_bytes()).add(1);
            next = append(next, self.scope.as_bytes()).add(1);
            append(next, self.file.as_bytes());
        }
        record
    }
}

/// A zero byte follows each of the four texts.
const TERMINATORS: usize = 4;

/// # Safety
///
/// `place` has room for `bytes`.
#[inline]
const unsafe fn append(place: *mut u8, bytes: &[u8]) -> *mut u8 {
    // SAFETY: the caller has made room.
    unsafe {
        copy_nonoverlapping(bytes.as_ptr(), place, bytes.len());
        place.add(bytes.len())
    }
}
