//! Finds the records that an archive held and the linker left out.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use muster_record::{Error, Kind, Membership, Record, Tag};

/// The records of linked binaries.
#[derive(Debug, Default)]
pub struct Linked<'a> {
    bodies: BTreeSet<&'a [u8]>,
    private_collections: BTreeSet<u64>,
}

/// How the records of an archive fared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many of its entries and modules were linked.
    pub kept: usize,
    /// The others, each as a message names it.
    pub lost: Vec<String>,
}

impl<'a> Linked<'a> {
    /// Reads them.
    ///
    /// # Errors
    ///
    /// If a record is damaged, or of a newer format.
    pub fn new(
        records: impl IntoIterator<Item = Result<Record<'a>, Error>>,
    ) -> Result<Self, Error> {
        let mut linked = Self::default();
        for record in records {
            let record = record?;
            match record.kind() {
                Kind::COLLECTION if !record.node()?.flag(Tag::Public) => {
                    linked.private_collections.insert(record.node()?.number(Tag::Membership)?);
                }
                Kind::PRIVATE_ENTRY | Kind::NAMED_ENTRY | Kind::MODULE => {
                    linked.bodies.insert(record.body()?);
                }
                _ => {}
            }
        }
        Ok(linked)
    }

    /// Looks for each of the `held` records. An entry of a private collection that is not linked
    /// itself does not count, since nothing could miss it.
    ///
    /// # Errors
    ///
    /// If a record is damaged, or of a newer format.
    pub fn tally<'h>(
        &self,
        held: impl IntoIterator<Item = Result<Record<'h>, Error>>,
    ) -> Result<Tally, Error> {
        let mut tally = Tally::default();
        for record in held {
            let record = record?;
            let Some(name) = self.name_if_wanted(record)? else { continue };
            if self.bodies.contains(record.body()?) {
                tally.kept += 1;
            } else {
                tally.lost.push(name);
            }
        }
        tally.lost.sort();
        Ok(tally)
    }

    fn name_if_wanted(&self, record: Record<'_>) -> Result<Option<String>, Error> {
        match record.kind() {
            Kind::MODULE => return Ok(Some(format!("module `{}`", record.node()?.name()?))),
            Kind::PRIVATE_ENTRY | Kind::NAMED_ENTRY => {}
            _ => return Ok(None),
        }
        let entry = record.entry()?;
        if matches!(entry.membership()?, Membership::Private(id) if !self.private_collections.contains(&id))
        {
            return Ok(None);
        }
        let name = Some(entry.name).filter(|name| !name.is_empty()).or(entry.key);
        let name =
            name.map_or("an entry".into(), |name| format!("`{}`", String::from_utf8_lossy(name)));
        Ok(Some(format!("{name} at {}:{}", String::from_utf8_lossy(entry.file), entry.line)))
    }
}
