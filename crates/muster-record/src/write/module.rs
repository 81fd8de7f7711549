//! The body of a module record.

use super::writer::Writer;
use super::{Place, each};
use crate::{Scalar, Tag};

/// Everything that a host knows of a module before it runs any of its code.
pub struct Module {
    /// Its name, unique in a host.
    pub name: &'static str,
    /// Its semantic version.
    pub version: &'static str,
    /// What it is for.
    pub description: &'static str,
    /// Its authors, separated by colons.
    pub authors: &'static str,
    /// Its licence.
    pub licence: &'static str,
    /// The package that holds its source.
    pub package: &'static str,
    /// Where it was declared.
    pub place: Place,
    /// Whether a panic in it ends the process.
    pub aborts: bool,
    /// The written [`Interface`](super::Interface) of each export.
    pub exports: &'static [&'static [u8]],
    /// What it needs.
    pub imports: &'static [Import],
    /// Its parameters.
    pub params: &'static [Param],
    /// The names of the fields that are kept across reloads.
    pub state: &'static [&'static str],
}

/// An interface that a module needs.
pub struct Import {
    /// The name of the field that receives it.
    pub name: &'static str,
    /// Its written [`Interface`](super::Interface).
    pub interface: &'static [u8],
}

/// A value that can be set while a module runs.
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its type.
    pub ty: Scalar,
    /// Its default, widened to `u64`, `i64` or `f64`, as bits.
    pub default: u64,
}

impl Module {
    /// Writes the record's body and returns its length.
    #[inline]
    pub const fn write(&self, out: &mut [u8]) -> usize {
        let mut writer = Writer::new(out);
        writer.text(Tag::Name, self.name);
        writer.text(Tag::Version, self.version);
        writer.text(Tag::Docs, self.description);
        writer.text(Tag::Authors, self.authors);
        writer.text(Tag::Licence, self.licence);
        writer.text(Tag::Package, self.package);
        self.place.write(&mut writer);
        writer.flag(Tag::Aborts, self.aborts);
        each!(interface in self.exports => {
            let open = writer.open(Tag::Export);
            writer.attribute(Tag::Interface, interface);
            writer.close(open);
        });
        each!(import in self.imports => {
            let open = writer.open(Tag::Import);
            writer.text(Tag::Name, import.name);
            writer.attribute(Tag::Interface, import.interface);
            writer.close(open);
        });
        each!(param in self.params => {
            let open = writer.open(Tag::Param);
            writer.text(Tag::Name, param.name);
            writer.text(Tag::Docs, param.docs);
            writer.attribute(Tag::Type, &[param.ty as u8]);
            writer.attribute(Tag::Default, &param.default.to_le_bytes());
            writer.close(open);
        });
        each!(name in self.state => {
            let open = writer.open(Tag::State);
            writer.text(Tag::Name, name);
            writer.close(open);
        });
        writer.length
    }
}
