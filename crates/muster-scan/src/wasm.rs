//! WebAssembly modules and objects.

use muster_record::{Kind, Records};
use object::ReadRef;
use wasmparser::{Parser, Payload};

use crate::container::Data;
use crate::{Binary, Error, Format, Machine, Role, Section};

impl From<wasmparser::BinaryReaderError> for Error {
    fn from(cause: wasmparser::BinaryReaderError) -> Self {
        Self::Damaged(cause.message().into())
    }
}

pub(crate) fn scan(data: Data<'_>) -> Result<Binary, Error> {
    let bytes = data.len().and_then(|length| data.read_bytes_at(0, length));
    let bytes = bytes.map_err(|()| Error::Damaged("it cannot be read to its end".into()))?;
    let machine =
        Machine { format: Format::Wasm, architecture: "wasm32", bits: 32, is_big_endian: false };
    let mut binary = Binary::new(Role::Program, machine, Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::CustomSection(custom) => match custom.name() {
                "muster" => binary.sections.push(Section::new(0, custom.data())),
                "linking" => binary.role = Role::Object,
                _ => {}
            },
            Payload::DataSection(segments) => {
                for segment in segments {
                    let bytes = segment?.data;
                    binary
                        .sections
                        .extend(holds_only_c_entries(bytes).then(|| Section::new(0, bytes)));
                }
            }
            _ => {}
        }
    }
    Ok(binary)
}

/// A C compiler cannot write a custom section, so its records get a data segment to themselves.
/// A stripped module has no names for segments, so that one is known by its contents.
fn holds_only_c_entries(segment: &[u8]) -> bool {
    let mut records = Records::new(segment);
    records.begins_with_record()
        && records.all(|record| {
            let entry = record
                .ok()
                .filter(|record| record.kind() == Kind::NAMED_ENTRY)
                .map(|record| record.entry());
            matches!(entry, Some(Ok(entry)) if entry.scope.is_empty() && entry.membership().is_ok())
        })
}
