//! The parser against bytes that are laid out by hand from `docs/format.md`.

use muster_record::{
    Error, Form, Kind, Membership, Named, Node, Records, Scalar, Shape, Tag, Type, Wrapper, write,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn record(version: u8, kind: u8, form: u8, references: &[u8], body: &[u8]) -> Vec<u8> {
    let size = (8 + references.len() + body.len()).next_multiple_of(4);
    let header = [version, kind, form, references.len() as u8];
    let mut bytes = [&header, &(size as u32).to_le_bytes(), references, body].concat();
    bytes.resize(size, 0);
    bytes
}

fn attribute(tag: u8, payload: &[u8]) -> Vec<u8> {
    [&[tag][..], &(payload.len() as u32).to_le_bytes(), payload].concat()
}

/// What a C macro makes: no scope and no schema, and here a 32-bit relative reference.
fn c_entry() -> Vec<u8> {
    let head = b"\xff\xff\xff\xff\x0c\0\0\0\x02\0\0\0\x0d\0\0\0\x02\0\x04\0\0\0\x03\0";
    let membership = b"\x28\0\0\0\x08\0\0\0demo\0";
    record(1, 4, 3, &[9; 4], &[&head[..], membership, b"up\0item\0\0a.c\0"].concat())
}

#[test]
fn a_named_entry() {
    let bytes = c_entry();
    let record = Records::new(&bytes).next().unwrap().unwrap();
    assert_eq!((record.kind(), record.form()), (Kind::NAMED_ENTRY, Form::RELATIVE));
    assert_eq!(record.references(), Ok(&[9; 4][..]));
    let entry = record.entry().unwrap();
    assert_eq!((entry.order, entry.line, entry.sequence), (-1, 12, 2));
    assert_eq!(
        [entry.key.unwrap(), entry.name, entry.scope, entry.file],
        ["up", "item", "", "a.c"].map(str::as_bytes)
    );
    let named = Named { name: b"demo", size: 40, align: 8, schema: b"" };
    assert_eq!(entry.membership(), Ok(Membership::Named(named)));
}

#[test]
fn padding_unknown_kinds_and_later_versions_are_stepped_over() {
    let parts = [
        vec![0; 12],
        record(1, 200, 77, &[1; 8], b"new"),
        vec![0; 4],
        record(2, 5, 1, &[], b""),
        c_entry(),
        vec![0; 6],
    ];
    let section = parts.concat();
    let records: Vec<_> = Records::new(&section).map(Result::unwrap).collect();
    assert_eq!(records.iter().map(|record| record.kind().0).collect::<Vec<_>>(), [200, 5, 4]);
    assert_eq!(records[1].body(), Err(Error::Version(2)));
    assert!(
        Records::new(&c_entry()).begins_with_record()
            && !Records::new(&section).begins_with_record()
    );
}

#[test]
fn a_bad_size_ends_the_section_with_an_error() {
    for (size, error) in
        [(0_u32, Error::Size), (4, Error::Size), (10, Error::Size), (1 << 30, Error::Truncated)]
    {
        let section = [&[1, 1, 0, 0], &size.to_le_bytes(), &c_entry()[..]].concat();
        assert_eq!(Records::new(&section).map(Result::err).collect::<Vec<_>>(), [Some(error)]);
    }
}

#[test]
fn an_unknown_attribute_is_skipped_unless_it_is_essential() {
    let with = |tag| {
        [attribute(tag, b"later"), attribute(1, b"tally"), attribute(16, &[1, 1]), vec![0; 3]]
            .concat()
    };
    let bytes = with(127);
    let node = Node::parse(&bytes).unwrap();
    assert_eq!(
        (node.name(), node.number(Tag::Line), node.text(Tag::Docs)),
        (Ok("tally"), Ok(257), Ok(""))
    );
    assert_eq!(Node::parse(&with(128)).err(), Some(Error::Unknown(128)));
}

#[test]
fn types_nest_only_so_deep() {
    let nested = |depth| [vec![35; depth], vec![4]].concat();
    assert!(matches!(
        Type::parse(&nested(31)).unwrap().shape(),
        Ok(Shape::Wrapped(Wrapper::Vec, _))
    ));
    assert_eq!(Type::parse(&nested(1_000_000)), Err(Error::Invalid(Tag::Type)));
    assert_eq!(Type::parse(&[250]), Err(Error::Unknown(250)));
}

#[test]
fn the_writer_gives_a_recursive_type_once() {
    const NODE: &write::Type = &write::Type::Named(write::Deferred::new(&DEFINITION));
    static DEFINITION: write::Definition = write::Definition {
        id: 1,
        name: "N",
        docs: "",
        align: 8,
        has_private_fields: false,
        members: write::Members::Fields(&[write::Field {
            name: "next",
            docs: "",
            ty: &write::Type::Wrapped(Wrapper::Vec, NODE),
        }]),
    };
    const INTERFACE: write::Interface = write::Interface {
        name: "i",
        version: "1.0.0",
        docs: "",
        methods: &[write::Method {
            name: "m",
            docs: "About.",
            arguments: &[write::Field { name: "a", docs: "", ty: &write::Type::Array(2, NODE) }],
            returns: &write::Type::Result(NODE, &write::Type::Scalar(Scalar::String)),
            fallible: true,
            is_async: false,
            is_exclusive: false,
            has_default: false,
        }],
    };
    let mut written = vec![0; INTERFACE.write(&mut [])];
    INTERFACE.write(&mut written);

    let field = |name, ty| attribute(5, &[attribute(1, name), attribute(4, ty)].concat());
    let method = [
        attribute(1, b"m"),
        attribute(2, b"About."),
        field(b"a", &[64, 2, 0, 0, 0, 66, 0, 0, 0, 0]),
        attribute(4, &[65, 66, 0, 0, 0, 0, 17]),
        attribute(10, b""),
    ];
    let definition = [attribute(1, b"N"), field(b"next", &[35, 66, 0, 0, 0, 0])];
    let expected = [
        attribute(1, b"i"),
        attribute(3, b"1.0.0"),
        attribute(7, &method.concat()),
        attribute(8, &definition.concat()),
    ];
    assert_eq!(written, expected.concat());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_entry_never_reaches_outside_its_record(at in 0..c_entry().len(), byte: u8) {
        let mut section = c_entry();
        section[at] = byte;
        for record in Records::new(&section).flatten() {
            if let Ok(entry) = record.entry() {
                let within = record.bytes().as_ptr_range();
                prop_assert!(within.contains(&entry.file.as_ptr_range().end));
                _ = entry.membership();
            }
        }
    }
}
