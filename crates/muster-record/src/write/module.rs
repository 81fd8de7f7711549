//! The body of a module record.

use super::writer::Writer;
use super::{Place, each};
use crate::{Access, Scalar, Tag};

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
    /// The paths that it needs, from the folder of its binary.
    pub resources: &'static [&'static str],
}

/// An interface that a module needs.
pub struct Import {
    /// The name of the field that receives it.
    pub name: &'static str,
    /// Its written [`Interface`](super::Interface).
    pub interface: &'static [u8],
    /// Whether it may have no provider.
    pub is_optional: bool,
    /// Whether it is of every provider.
    pub is_many: bool,
    /// The module that must provide it; empty if any may.
    pub from: &'static str,
}

/// A value that can be set while a module runs.
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its type.
    pub ty: Scalar,
    /// Its value until it is set.
    pub default: Literal,
    /// Its least value.
    pub minimum: Literal,
    /// Its greatest value.
    pub maximum: Literal,
    /// Who may read it.
    pub readers: Access,
    /// Who may set it.
    pub writers: Access,
    /// Whether the module is asked before it changes.
    pub is_hooked: bool,
}

/// A constant of a parameter's type.
#[derive(Clone, Copy)]
pub enum Literal {
    /// None was given.
    Absent,
    /// A number widened to `u64`, `i64` or `f64`, as bits.
    Bits(u64),
    /// Text.
    Text(&'static str),
}

impl Literal {
    #[inline]
    const fn write(self, tag: Tag, writer: &mut Writer<'_>) {
        match self {
            Self::Absent => {}
            Self::Bits(bits) => writer.attribute(tag, &bits.to_le_bytes()),
            Self::Text(text) => writer.text(tag, text),
        }
    }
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
            writer.flag(Tag::Optional, import.is_optional);
            writer.flag(Tag::Many, import.is_many);
            writer.text(Tag::From, import.from);
            writer.close(open);
        });
        each!(param in self.params => {
            let open = writer.open(Tag::Param);
            writer.text(Tag::Name, param.name);
            writer.text(Tag::Docs, param.docs);
            writer.attribute(Tag::Type, &[param.ty as u8]);
            param.default.write(Tag::Default, &mut writer);
            param.minimum.write(Tag::Minimum, &mut writer);
            param.maximum.write(Tag::Maximum, &mut writer);
            writer.attribute(Tag::Readers, &[param.readers as u8]);
            writer.attribute(Tag::Writers, &[param.writers as u8]);
            writer.flag(Tag::Hooked, param.is_hooked);
            writer.close(open);
        });
        each!(name in self.state => writer.name_alone(Tag::State, name));
        each!(path in self.resources => writer.name_alone(Tag::Resource, path));
        writer.length
    }
}
