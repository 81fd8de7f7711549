//! The collections of a binary, with their entries in order.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use muster_record::{Error, Kind, Membership, Named, Node, Record, Tag};

use super::module::Place;
use crate::Problem;

/// A collection, as a file shows it.
#[derive(Clone, Debug)]
pub struct Collection {
    /// Its public name if it has one, and otherwise the path of its static.
    pub name: String,
    /// Its type as it was written; empty if the binary does not hold its declaration.
    pub spelling: String,
    /// Its entries, in the order in which the program sees them.
    pub entries: Vec<Entry>,
}

/// An entry, as a file shows it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its key, in a map.
    pub key: Option<String>,
    /// The name of the registered item; empty if it has none.
    pub name: String,
    /// Its `order`.
    pub order: i32,
    /// Where it was registered.
    pub place: Place,
    /// Why a program would refuse it, in a named collection.
    pub misfit: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    Private(u64),
    Named(&'a [u8]),
}

#[derive(Default)]
struct Group<'a> {
    declaration: Option<Node<'a>>,
    entries: Vec<muster_record::Entry<'a>>,
}

impl<'a> Group<'a> {
    /// A named collection's element: as it is declared, or else as its best described entry has it.
    fn element(&self) -> Result<Option<Named<'a>>, Error> {
        if let Some(node) = self.declaration.filter(|node| node.flag(Tag::Public)) {
            return Named::parse(node.require(Tag::Membership)?).map(Some);
        }
        let claims = self.entries.iter().filter_map(|entry| match entry.membership() {
            Ok(Membership::Named(named)) => Some(named),
            _ => None,
        });
        Ok(claims.min_by_key(|named| (named.schema.is_empty(), named.align == 0)))
    }
}

impl Collection {
    /// Gathers the collections of one binary, sorted by name.
    ///
    /// # Errors
    ///
    /// If a record is damaged, or of a newer format.
    pub fn read_all<'a>(
        records: impl IntoIterator<Item = Result<Record<'a>, Error>>,
    ) -> Result<Vec<Self>, Error> {
        let mut groups = BTreeMap::<Identity<'a>, Group<'a>>::new();
        for record in records {
            let record = record?;
            match record.kind() {
                Kind::COLLECTION => {
                    let node = record.node()?;
                    let identity = if node.flag(Tag::Public) {
                        Identity::Named(Named::parse(node.require(Tag::Membership)?)?.name)
                    } else {
                        Identity::Private(node.number(Tag::Membership)?)
                    };
                    groups.entry(identity).or_default().declaration = Some(node);
                }
                Kind::PRIVATE_ENTRY | Kind::NAMED_ENTRY => {
                    let entry = record.entry()?;
                    let identity = match entry.membership()? {
                        Membership::Private(id) => Identity::Private(id),
                        Membership::Named(named) => Identity::Named(named.name),
                    };
                    groups.entry(identity).or_default().entries.push(entry);
                }
                _ => {}
            }
        }
        let mut collections = groups.into_iter().map(Self::read).collect::<Result<Vec<_>, _>>()?;
        collections.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(collections)
    }

    fn read((identity, mut group): (Identity<'_>, Group<'_>)) -> Result<Self, Error> {
        let name = match (identity, group.declaration) {
            (Identity::Named(name), _) => text(name),
            (_, Some(node)) => format!("{}::{}", node.text(Tag::Scope)?, node.name()?),
            (Identity::Private(id), None) => format!("(declared elsewhere, {id:016x})"),
        };
        let spelling = group.declaration.map_or(Ok(""), |node| node.text(Tag::Spelling))?.into();

        group.entries.sort_by(muster_record::Entry::cmp_in_collection);
        let element = group.element()?;
        let is_map = group.declaration.is_some_and(|node| node.flag(Tag::Keyed));
        let misfit = |entry: &muster_record::Entry<'_>| match (element, entry.membership()) {
            _ if is_map && entry.key.is_none() => {
                Some("it has no key, and the collection is a map; give it one".into())
            }
            (Some(element), Ok(Membership::Named(claimed))) => {
                Some(element.difference(&claimed)?.to_string())
            }
            _ => None,
        };
        let entries = group.entries.iter().map(|entry| Entry {
            misfit: misfit(entry),
            key: entry.key.map(text),
            name: text(entry.name),
            order: entry.order,
            place: Place { file: text(entry.file), line: entry.line.into() },
        });
        Ok(Self { name, spelling, entries: entries.collect() })
    }

    /// What would make its first use fail, in the binary at `origin`.
    pub fn problems(&self, origin: &str) -> Vec<Problem> {
        let mut first_places = BTreeMap::new();
        let duplicates = self.entries.iter().filter_map(|entry| {
            let key = entry.key.as_ref()?;
            let first = first_places.insert(key, &entry.place)?;
            Some(Problem::DuplicateKey {
                collection: self.name.clone(),
                origin: origin.into(),
                key: key.clone(),
                places: [first.clone(), entry.place.clone()],
            })
        });
        let misfits = self.entries.iter().filter_map(|entry| {
            let (cause, place) = (entry.misfit.clone()?, entry.place.clone());
            Some(Problem::Misfit {
                collection: self.name.clone(),
                origin: origin.into(),
                entry: entry.name.clone(),
                place,
                cause,
            })
        });
        duplicates.chain(misfits).collect()
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
