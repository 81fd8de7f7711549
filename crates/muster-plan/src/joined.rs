//! Checks named collections whose entries come from several binaries.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use muster_record::{Entry, Error, Kind, Membership, Named, Record, Tag};

use crate::{Place, Problem};

#[derive(Default)]
struct Joined<'a> {
    /// As the first to describe it best has it.
    element: Option<Named<'a>>,
    is_map: bool,
    keys: BTreeMap<&'a [u8], (Entry<'a>, &'a str)>,
}

/// What keeps the named collections of `binaries` from being seen as one. Each binary comes with
/// its origin, and each problem with the position of the later binary that it concerns.
///
/// # Errors
///
/// If a record is damaged, or of a newer format.
pub fn check_joined<'a>(
    binaries: &[(&'a str, Vec<Record<'a>>)],
) -> Result<Vec<(usize, Problem)>, Error> {
    let (mut collections, mut problems) = (BTreeMap::<_, Joined<'a>>::new(), Vec::new());
    for (position, (origin, records)) in binaries.iter().enumerate() {
        let of_kind = |kind| records.iter().filter(move |record| record.kind() == kind);
        for node in of_kind(Kind::COLLECTION).map(Record::node) {
            let node = node?;
            if node.flag(Tag::Public) {
                let element = Named::parse(node.require(Tag::Membership)?)?;
                let joined = collections.entry(element.name).or_default();
                joined.learn(element);
                joined.is_map |= node.flag(Tag::Keyed);
            }
        }
        for entry in of_kind(Kind::NAMED_ENTRY).map(Record::entry) {
            let entry = entry?;
            if let Membership::Named(claimed) = entry.membership()? {
                let problem =
                    collections.entry(claimed.name).or_default().add(entry, claimed, origin);
                problems.extend(problem.map(|problem| (position, problem)));
            }
        }
    }
    Ok(problems)
}

impl<'a> Joined<'a> {
    fn learn(&mut self, claimed: Named<'a>) {
        let is_no_better =
            |known: Named<'_>| !known.schema.is_empty() || known.difference(&claimed).is_some();
        if !self.element.is_some_and(is_no_better) {
            self.element = Some(claimed);
        }
    }

    fn add(&mut self, entry: Entry<'a>, claimed: Named<'a>, origin: &'a str) -> Option<Problem> {
        self.learn(claimed);
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let place = |entry: Entry<'a>| Place { file: text(entry.file), line: entry.line.into() };
        let cause = match (self.element?.difference(&claimed), entry.key) {
            (Some(difference), _) => difference.to_string(),
            (_, None) if self.is_map => {
                "it has no key, and the collection is a map; give it one".into()
            }
            (_, Some(key)) if str::from_utf8(key).is_err() => {
                "its key is not UTF-8; save the file in that encoding".into()
            }
            (_, key) => {
                let (first, its_origin) = self.keys.insert(key?, (entry, origin))?;
                return (!entry.is_copy_of(&first)).then(|| Problem::DuplicateKey {
                    collection: text(claimed.name),
                    origin: format!("{its_origin} and {origin}"),
                    key: text(key.unwrap_or_default()),
                    places: [place(first), place(entry)],
                });
            }
        };
        Some(Problem::Misfit {
            collection: text(claimed.name),
            origin: origin.into(),
            entry: text(entry.name),
            place: place(entry),
            cause,
        })
    }
}
