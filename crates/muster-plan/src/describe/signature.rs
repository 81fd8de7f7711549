//! Spells types, methods and definitions as Rust does.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use muster_record::{Closure, Scalar, Wrapper};

use super::interface::{Definition, Field, Interface, Members, Method, Type, Variant};

impl Interface {
    /// A type of this interface: `Vec<Range>`.
    pub fn spell_type(&self, ty: &Type) -> String {
        match ty {
            Type::Scalar(scalar) => scalar.spelling().into(),
            Type::Wrapped(wrapper, inner) => {
                let inner = self.spell_type(inner);
                match wrapper {
                    Wrapper::Ref => format!("&{inner}"),
                    Wrapper::Slice => format!("&[{inner}]"),
                    Wrapper::SliceMut => format!("&mut [{inner}]"),
                    Wrapper::Vec => format!("Vec<{inner}>"),
                    Wrapper::Box => format!("Box<{inner}>"),
                    Wrapper::Option => format!("Option<{inner}>"),
                }
            }
            Type::Array(length, element) => format!("[{}; {length}]", self.spell_type(element)),
            Type::Result(value, error) => {
                format!("Result<{}, {}>", self.spell_type(value), self.spell_type(error))
            }
            Type::Named(position) => match &self.definitions[*position] {
                Definition { name, members: Members::Methods(_), .. } => {
                    format!("Object<dyn {name}>")
                }
                Definition { name, .. } => name.clone(),
            },
            Type::Tuple(parts) => self.spell_body(parts),
            Type::Callback(closure, returns, arguments) => {
                let call = self.spell_call("", arguments, returns, false);
                match closure {
                    Closure::Owned => format!("Callback<dyn Fn{call}>"),
                    borrowed => format!("{}{call}", borrowed.spelling()),
                }
            }
            Type::Opaque { is_mutable: true, spelling, .. } => format!("&mut {spelling}"),
            Type::Opaque { spelling, .. } => format!("&{spelling}"),
        }
    }

    /// A method of this interface: `add(steps: u64) -> u64`.
    pub fn spell_method(&self, method: &Method) -> String {
        let Method { name, arguments, returns, fallible, .. } = method;
        let call = self.spell_call(name, arguments, returns, *fallible);
        let call = match (method.is_exclusive, arguments.is_empty()) {
            (true, true) => call.replacen('(', "(&mut self", 1),
            (true, false) => call.replacen('(', "(&mut self, ", 1),
            (false, _) => call,
        };
        if method.is_async { format!("async {call}") } else { call }
    }

    fn spell_call(
        &self,
        name: &str,
        arguments: &[Field],
        returns: &Type,
        fallible: bool,
    ) -> String {
        let call = format!("{name}({})", self.spell_fields(arguments));
        match (returns, fallible) {
            (Type::Scalar(Scalar::Unit), false) => call,
            (ty, false) => format!("{call} -> {}", self.spell_type(ty)),
            (ty, true) => format!("{call} -> Result<{}>", self.spell_type(ty)),
        }
    }

    /// A definition of this interface: `struct Range { low: u64, high: u64 }`.
    pub fn spell_definition(&self, definition: &Definition) -> String {
        let name = &definition.name;
        match &definition.members {
            Members::Fields(fields) => format!("struct {name}{}", self.spell_body(fields)),
            Members::Methods(methods) => {
                let methods: Vec<_> = methods.iter().map(|it| self.spell_method(it)).collect();
                format!("object {name} {{ {} }}", methods.join("; "))
            }
            Members::Variants(variants) => {
                let variants: Vec<_> = variants.iter().map(|v| self.spell_variant(v)).collect();
                format!("enum {name} {{ {} }}", variants.join(", "))
            }
        }
    }

    pub(crate) fn spell_variant(&self, variant: &Variant) -> String {
        format!("{}{}", variant.name, self.spell_body(&variant.fields))
    }

    pub(crate) fn spell_field(&self, field: &Field) -> String {
        let ty = self.spell_type(&field.ty);
        if field.is_positional() { ty } else { format!("{}: {ty}", field.name) }
    }

    fn spell_fields(&self, fields: &[Field]) -> String {
        fields.iter().map(|field| self.spell_field(field)).collect::<Vec<_>>().join(", ")
    }

    fn spell_body(&self, fields: &[Field]) -> String {
        match fields.first() {
            None => String::new(),
            Some(first) if first.is_positional() => format!("({})", self.spell_fields(fields)),
            Some(_) => format!(" {{ {} }}", self.spell_fields(fields)),
        }
    }
}

impl Field {
    /// Whether it is a field of a tuple struct or a tuple variant.
    pub fn is_positional(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_digit())
    }
}
