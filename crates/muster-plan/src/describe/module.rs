//! What a module says about itself.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use muster_record::{Error, Kind, Node, Record, Tag};
use semver::Version;

use super::interface::{Catalogue, Interface};
use super::param::Param;
use super::{is_in, read_each, read_version};

/// Everything that is known of a module before any of its code runs.
#[derive(Clone, Debug)]
pub struct Module {
    /// The name under which it runs, unique in a host.
    pub name: String,
    /// The name in its source. It differs from `name` in an instance that settings have named.
    pub declared_name: String,
    /// Its version.
    pub version: Version,
    /// What it is for.
    pub description: String,
    /// Who wrote it.
    pub authors: Vec<String>,
    /// Its licence.
    pub licence: String,
    /// The package that holds its source.
    pub package: String,
    /// Where in that source it is declared.
    pub place: Place,
    /// Where it was found, as messages name that: a file's path, or "the program".
    pub origin: String,
    /// Whether a panic in it ends the process.
    pub aborts: bool,
    /// The interfaces that it provides.
    pub exports: Vec<Arc<Interface>>,
    /// The interfaces that it needs.
    pub imports: Vec<Import>,
    /// Its parameters.
    pub params: Vec<Param>,
    /// The names of the fields that it keeps across reloads.
    pub state: Vec<String>,
    /// The paths that it needs, from the folder of its binary.
    pub resources: Vec<String>,
}

/// An interface that a module needs.
#[derive(Clone, Debug)]
pub struct Import {
    /// The name of the field that receives it.
    pub name: String,
    /// The interface as the importer knows it.
    pub interface: Arc<Interface>,
    /// How many providers it takes.
    pub need: Need,
    /// The module that must provide it, if not any may.
    pub from: Option<String>,
}

/// How many providers an import takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Exactly one.
    Required,
    /// One, if there is one when the importer starts.
    Optional,
    /// All that there are at any time.
    Many,
}

/// A line of source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file, as the compiler named it.
    pub file: String,
    /// The line.
    pub line: u64,
}

impl Module {
    /// The modules among the records of `origin`, each with its record. They are sorted by name,
    /// since link order differs from build to build.
    ///
    /// # Errors
    ///
    /// If a record is damaged, or of a newer format.
    pub fn read_all<'a>(
        records: impl IntoIterator<Item = Result<Record<'a>, Error>>,
        origin: &str,
        catalogue: &mut Catalogue,
    ) -> Result<Vec<(Self, Record<'a>)>, Error> {
        let mut modules = Vec::new();
        for record in records {
            let record = record?;
            if record.kind() == Kind::MODULE {
                modules.push((Self::read(record.node()?, origin, catalogue)?, record));
            }
        }
        modules.sort_by(|(left, _), (right, _)| left.name.cmp(&right.name));
        Ok(modules)
    }

    /// A module of this name and version 0.0.0, which has nothing.
    pub fn bare(name: &str, origin: &str) -> Self {
        Self {
            name: name.into(),
            declared_name: name.into(),
            version: Version::new(0, 0, 0),
            description: String::new(),
            authors: Vec::new(),
            licence: String::new(),
            package: String::new(),
            place: Place::default(),
            origin: origin.into(),
            aborts: false,
            exports: Vec::new(),
            imports: Vec::new(),
            params: Vec::new(),
            state: Vec::new(),
            resources: Vec::new(),
        }
    }

    /// Whether its name is `namespace`, or begins with that and a dot. Every name is in `""`.
    pub fn is_in(&self, namespace: &str) -> bool {
        is_in(&self.name, namespace)
    }

    /// The interfaces that it exports or imports.
    pub fn interfaces(&self) -> impl Iterator<Item = &Arc<Interface>> {
        self.exports.iter().chain(self.imports.iter().map(|import| &import.interface))
    }

    fn read(node: Node<'_>, origin: &str, catalogue: &mut Catalogue) -> Result<Self, Error> {
        let mut interface = |node: Node<'_>| catalogue.read(node.require(Tag::Interface)?);
        let exports = read_each(&node, Tag::Export, &mut interface)?;
        let name = |node: Node<'_>| node.name().map(String::from);
        let import = |node: Node<'_>| {
            let need = match (node.flag(Tag::Many), node.flag(Tag::Optional)) {
                (true, _) => Need::Many,
                (_, true) => Need::Optional,
                _ => Need::Required,
            };
            let from = Some(node.text(Tag::From)?).filter(|from| !from.is_empty()).map(Into::into);
            Ok(Import { name: name(node)?, interface: interface(node)?, need, from })
        };
        Ok(Self {
            name: name(node)?,
            declared_name: name(node)?,
            version: read_version(&node)?,
            description: node.text(Tag::Docs)?.into(),
            authors: node.text(Tag::Authors)?.split_terminator(':').map(Into::into).collect(),
            licence: node.text(Tag::Licence)?.into(),
            package: node.text(Tag::Package)?.into(),
            place: Place::read(&node)?,
            origin: origin.into(),
            aborts: node.flag(Tag::Aborts),
            exports,
            imports: read_each(&node, Tag::Import, import)?,
            params: read_each(&node, Tag::Param, Param::read)?,
            state: read_each(&node, Tag::State, name)?,
            resources: read_each(&node, Tag::Resource, name)?,
        })
    }
}

impl Place {
    pub(super) fn read(node: &Node<'_>) -> Result<Self, Error> {
        Ok(Self { file: node.text(Tag::File)?.into(), line: node.number(Tag::Line)? })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
