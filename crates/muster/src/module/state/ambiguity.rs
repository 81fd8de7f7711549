//! Finds the value that CBOR would change: `Some(None)` is written as `None` is.

use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize, Serializer};

pub(super) fn check<T: Serialize + ?Sized>(value: &T) -> Result<(), Error> {
    value.serialize(Search { is_in_some: false })
}

/// A serializer that writes nothing.
struct Search {
    is_in_some: bool,
}

macro_rules! leaves {
    ($($method:ident($($ty:ty),*);)*) => {$(
        fn $method(self, $(_: $ty),*) -> Result<(), Error> {
            Ok(())
        }
    )*};
}

macro_rules! containers {
    ($($method:ident($($ty:ty),*) -> $container:ident;)*) => {$(
        type $container = Self;

        fn $method(self, $(_: $ty),*) -> Result<Self, Error> {
            Ok(self)
        }
    )*};
}

macro_rules! members {
    ($($container:ident: $($method:ident($($ty:ty)?)),*;)*) => {$(
        impl ser::$container for Search {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $ty,)? value: &T) -> Result<(), Error> {
                check(value)
            })*

            fn end(self) -> Result<(), Error> {
                Ok(())
            }
        }
    )*};
}

type Name = &'static str;

impl Serializer for Search {
    type Ok = ();
    type Error = Error;

    fn serialize_none(self) -> Result<(), Error> {
        let refusal = "it holds `Some(None)`, which would come back as `None`; use an enum";
        if self.is_in_some { Err(Error::custom(refusal)) } else { Ok(()) }
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(Self { is_in_some: true })
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        check(value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    leaves! {
        serialize_bool(bool); serialize_char(char); serialize_f32(f32); serialize_f64(f64);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64);
        serialize_i128(i128); serialize_u128(u128); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_unit(); serialize_unit_struct(Name); serialize_unit_variant(Name, u32, Name);
    }

    containers! {
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(Name, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(Name, u32, Name, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct(Name, usize) -> SerializeStruct;
        serialize_struct_variant(Name, u32, Name, usize) -> SerializeStructVariant;
    }
}

members! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(Name);
    SerializeStructVariant: serialize_field(Name);
}
