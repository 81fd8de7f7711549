//! `#[derive(Abi)]`

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Index, Member, Meta, Path, Result, Token};

use crate::syntax::{default_crate, docs, local, refuse_generics, replace_self, text_of};

/// The struct, or one variant of the enum.
struct Case<'a> {
    value: TokenStream,
    wire: TokenStream,
    fields: &'a Fields,
}

pub(crate) fn expand(item: &DeriveInput) -> Result<TokenStream> {
    refuse_generics(&item.generics, "an `Abi` type has no lifetimes or type parameters")?;
    let krate = crate_path(item)?;
    let emit = Emitter { krate: &krate, name: &item.ident };
    let write = quote!(#krate::__private::write);

    let (wire_type, members, plain, cases) = match &item.data {
        Data::Struct(data) => {
            let (wires, described) = (emit.wires(&data.fields), emit.described(&data.fields));
            let plain = if is_repr_c(item)? { emit.is_plain(&data.fields) } else { quote!(false) };
            let case = Case { value: quote!(Self), wire: quote!(__Wire), fields: &data.fields };
            let wire_type = quote!(#[repr(C)] pub struct __Wire(#wires););
            (wire_type, quote!(Fields(#described)), plain, vec![case])
        }
        Data::Enum(data) if !data.variants.is_empty() => {
            let (mut wires, mut described, mut cases) = (vec![], vec![], vec![]);
            for (position, variant) in data.variants.iter().enumerate() {
                let (name, fields) = (&variant.ident, &variant.fields);
                let (wire, wire_fields) = (format_ident!("V{position}"), emit.wires(fields));
                let (text, docs, about) =
                    (text_of(name), docs(&variant.attrs), emit.described(fields));
                wires.push(quote!(#wire(#wire_fields)));
                described
                    .push(quote!(#write::Variant { name: #text, docs: #docs, fields: #about }));
                cases.push(Case {
                    value: quote!(Self::#name),
                    wire: quote!(__Wire::#wire),
                    fields,
                });
            }
            let has_fields = data.variants.iter().any(|variant| !variant.fields.is_empty());
            let repr = if has_fields { quote!(C, u32) } else { quote!(u32) };
            let wire_type = quote!(#[repr(#repr)] pub enum __Wire { #(#wires),* });
            (wire_type, quote!(Variants(&[#(#described),*])), quote!(false), cases)
        }
        _ => {
            let message = "`Abi` is for structs, and for enums that have a variant";
            return Err(Error::new(item.ident.span(), message));
        }
    };

    let (name, text, docs) = (&item.ident, text_of(&item.ident), docs(&item.attrs));
    let conversions = emit.conversions(&cases);
    let is_private = |field: &syn::Field| !matches!(field.vis, syn::Visibility::Public(_));
    let has_private_fields =
        matches!(&item.data, Data::Struct(data) if data.fields.iter().any(is_private));
    let element = match &item.data {
        Data::Struct(data) if is_repr_c(item)? => Some(emit.element(&data.fields)),
        _ => None,
    };
    Ok(quote! {
        const _: () = {
            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            #[doc(hidden)]
            #wire_type

            static __MUSTER_DEFINITION: #write::Definition = #write::Definition {
                id: #krate::__unique_id!(),
                name: #text,
                docs: #docs,
                align: ::core::mem::align_of::<#name>(),
                has_private_fields: #has_private_fields,
                members: #write::Members::#members,
            };

            // SAFETY: the wire form and the definition list the same members in the same order.
            #[automatically_derived]
            unsafe impl #krate::Abi for #name {
                type Wire = __Wire;
                const TYPE: &'static #write::Type = &#write::Type::Named(#write::Deferred::new(&__MUSTER_DEFINITION));
                const PLAIN: bool = #plain;
                #conversions
            }

            #krate::__by_value!([] #name);
            #element

            // Each side has a copy of the value, so a destructor would run twice.
            trait AnAbiTypeMustNotImplementDrop {}
            impl<T: ::core::ops::Drop> AnAbiTypeMustNotImplementDrop for T {}
            impl AnAbiTypeMustNotImplementDrop for #name {}
        };
    })
}

struct Emitter<'a> {
    krate: &'a Path,
    name: &'a syn::Ident,
}

impl Emitter<'_> {
    /// `<Field as Abi>` for each field, placed so that an error points at the field's type.
    fn as_abi(&self, fields: &Fields) -> Vec<TokenStream> {
        let krate = self.krate;
        let as_abi = |field: &syn::Field| {
            let ty = replace_self(field.ty.to_token_stream(), self.name);
            quote_spanned!(field.ty.span()=> <#ty as #krate::Abi>)
        };
        fields.iter().map(as_abi).collect()
    }

    fn wires(&self, fields: &Fields) -> TokenStream {
        let types = self.as_abi(fields);
        quote!(#(#types::Wire),*)
    }

    fn described(&self, fields: &Fields) -> TokenStream {
        let (krate, types) = (self.krate, self.as_abi(fields));
        let docs = fields.iter().map(|field| docs(&field.attrs));
        let names = fields.members().map(|member| match member {
            Member::Named(name) => text_of(&name),
            Member::Unnamed(position) => position.index.to_string(),
        });
        quote!(&[#(#krate::__private::write::Field { name: #names, docs: #docs, ty: #types::TYPE }),*])
    }

    /// The layouts are compared because `align` may stand beside `C`.
    fn is_plain(&self, fields: &Fields) -> TokenStream {
        let (types, members) = (self.as_abi(fields), fields.members());
        let positions = (0..fields.len()).map(Index::from);
        quote! {
            !::core::mem::needs_drop::<Self>()
                && ::core::mem::size_of::<Self>() == ::core::mem::size_of::<__Wire>()
                && ::core::mem::align_of::<Self>() == ::core::mem::align_of::<__Wire>()
                #(&& #types::PLAIN
                    && ::core::mem::offset_of!(Self, #members) == ::core::mem::offset_of!(__Wire, #positions))*
        }
    }

    /// `for<'a>` lets a bound be false, in which case the impl does not apply.
    fn element(&self, fields: &Fields) -> TokenStream {
        let (krate, name) = (self.krate, self.name);
        let types = fields.iter().map(|field| replace_self(field.ty.to_token_stream(), name));
        quote! {
            // SAFETY: it is a C struct of elements, and its definition gives their types.
            unsafe impl #krate::Element for #name where #(for<'a> #types: #krate::Element),* {
                const TYPE: &'static #krate::__private::write::Type = <Self as #krate::Abi>::TYPE;
            }
        }
    }

    fn conversions(&self, cases: &[Case<'_>]) -> TokenStream {
        let krate = self.krate;
        let (mut give, mut view, mut take) = (vec![], vec![], vec![]);
        for Case { value, wire, fields } in cases {
            let (members, types): (Vec<_>, _) = (fields.members().collect(), self.as_abi(fields));
            let locals: Vec<_> = (0..fields.len()).map(local).collect();
            let pattern = quote!(#value { #(#members: #locals),* });
            give.push(quote!(#pattern => #wire(#(#types::into_wire(#locals, __muster_route)),*)));
            view.push(quote!(#pattern => #wire(#(#types::view(#locals, __muster_scratch)),*)));
            take.push(quote! {
                // SAFETY: each field of a valid value is valid, and is taken once.
                #wire(#(#locals),*) => #value { #(#members: unsafe { #types::from_wire(#locals, __muster_route) }),* }
            });
        }
        quote! {
            #[inline]
            fn into_wire(self, __muster_route: #krate::raw::Route) -> __Wire {
                match self { #(#give),* }
            }

            #[inline]
            fn view(&self, __muster_scratch: &mut #krate::__private::Scratch) -> __Wire {
                match self { #(#view),* }
            }

            #[inline]
            unsafe fn from_wire(__muster_wire: __Wire, __muster_route: #krate::raw::Route) -> Self {
                match __muster_wire { #(#take),* }
            }
        }
    }
}

fn is_repr_c(item: &DeriveInput) -> Result<bool> {
    let mut hints = Vec::new();
    for attribute in item.attrs.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        hints.extend(attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?);
    }
    let find = |name: &str| hints.iter().find(|hint| hint.path().is_ident(name));
    match find("packed") {
        Some(packed) => {
            Err(Error::new_spanned(packed, "an `Abi` type has aligned fields; remove `packed`"))
        }
        None => Ok(find("C").or(find("transparent")).is_some()),
    }
}

fn crate_path(item: &DeriveInput) -> Result<Path> {
    let mut krate = default_crate();
    for attribute in item.attrs.iter().filter(|attribute| attribute.path().is_ident("muster")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("crate") {
                return Err(meta.error("expected `crate = path`"));
            }
            krate = meta.value()?.parse()?;
            Ok(())
        })?;
    }
    Ok(krate)
}
