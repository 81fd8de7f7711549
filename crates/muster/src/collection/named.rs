//! Admits entries to a named collection, which any crate and any language may add to.

use muster_record::{Membership, Named};

use super::declaration::Declaration;
use super::member::{Member, damaged, text};

/// Whether a named entry is for this collection.
///
/// # Panics
///
/// If it is, but does not fit: leaving it out would lose it without a word.
pub(super) fn admits(collection: &Declaration, member: Member) -> bool {
    let about = member.about();
    let (Ok(Membership::Named(claimed)), Ok(own)) =
        (about.membership(), Named::parse(collection.membership))
    else {
        damaged()
    };
    if claimed.name != own.name {
        return false;
    }
    let name = collection.name;
    if let Some(difference) = own.difference(&claimed) {
        panic!("{member} does not fit the collection `{name}`: {difference}");
    }
    assert!(!member.reference().is_null(), "{member} in `{name}` has no address; define it");
    match about.key {
        None if collection.keyed => {
            panic!("{member} has no key, and `{name}` is a map; give it one")
        }
        Some(key) if text(key).len() != key.len() => {
            panic!("the key of {member} in `{name}` is not UTF-8; save the file in that encoding")
        }
        _ => true,
    }
}
