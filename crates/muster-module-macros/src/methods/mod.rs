//! `#[interface]` and `#[object]`

mod emit;
mod parse;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::Parser;
use syn::{Error, ItemTrait, Result};

use self::emit::Emitter;
pub(crate) use self::parse::rewrite;
use crate::syntax::{checked_name, checked_version, default_crate, docs, text_of};

pub(crate) fn interface(arguments: TokenStream, item: &ItemTrait) -> Result<TokenStream> {
    let (mut krate, mut name, mut version) = (default_crate(), None, None);
    let parser = syn::meta::parser(|meta| {
        match meta.path.require_ident()?.to_string().as_str() {
            "name" => name = Some(checked_name(meta.value()?.parse()?)?),
            "version" => version = Some(checked_version(meta.value()?.parse()?)?),
            "crate" => krate = meta.value()?.parse()?,
            _ => return Err(meta.error("expected `name`, `version` or `crate`")),
        }
        Ok(())
    });
    parser.parse2(arguments)?;
    let Some((name, version)) = name.zip(version) else {
        let cure = r#"write `#[interface(name = "demo.counter", version = "1.0.0")]`"#;
        let message = format!("an interface needs a name and a version: {cure}");
        return Err(Error::new(Span::call_site(), message));
    };
    let (ident, private) = (&item.ident, quote!(#krate::__private));
    let emitter = Emitter { krate: &krate, item, name: &name.value(), version: &version.value() };
    let methods = parse::methods(item, false)?;
    let (common, allowed) =
        (emitter.common(&methods, &quote!(#private::Caller)), emitter.allowed(&methods));
    Ok(quote! {
        #allowed
        const _: () = {
            #common

            // SAFETY: the client wraps a `Caller`, and calls each method by its own position.
            unsafe impl #krate::Interface for dyn #ident {
                const NAME: &'static str = #name;
                const SCHEMA: &'static [u8] = #krate::__written!(__MUSTER_INTERFACE);
                type Client = __Client;
            }
        };
    })
}

pub(crate) fn object(arguments: TokenStream, item: &ItemTrait) -> Result<TokenStream> {
    let mut krate = default_crate();
    let parser = syn::meta::parser(|meta| {
        if !meta.path.is_ident("crate") {
            return Err(meta.error("expected `crate = path`"));
        }
        krate = meta.value()?.parse()?;
        Ok(())
    });
    parser.parse2(arguments)?;
    let (ident, private) = (&item.ident, quote!(#krate::__private));
    let (name, docs, methods) = (text_of(ident), docs(&item.attrs), parse::methods(item, true)?);
    let emitter = Emitter { krate: &krate, item, name: &name, version: "0.0.0" };
    let (common, count) = (emitter.common(&methods, &quote!(#private::Receiver)), methods.len());
    let allowed = emitter.allowed(&methods);
    Ok(quote! {
        #allowed
        const _: () = {
            #common

            static __MUSTER_DEFINITION: #private::write::Definition = #private::write::Definition {
                id: #krate::__unique_id!(),
                name: #name,
                docs: #docs,
                align: 1,
                has_private_fields: false,
                members: #private::write::Members::Methods(__MUSTER_INTERFACE.methods),
            };

            // SAFETY: these are the methods that the table has.
            unsafe impl #private::HandleKind for dyn #ident {
                const METHODS: &'static [u8] = #krate::__written!(__MUSTER_INTERFACE);
            }

            // SAFETY: the client wraps a `Receiver`, and calls each method by its own position.
            unsafe impl #krate::ObjectType for dyn #ident {
                const TYPE: &'static #private::write::Type =
                    &#private::write::Type::Named(#private::write::Deferred::new(&__MUSTER_DEFINITION));
                type Client = __Client;

                fn tables() -> &'static #private::Tables {
                    static TABLES: #private::Tables = #private::Tables::new(#count);
                    &TABLES
                }
            }
        };
    })
}
