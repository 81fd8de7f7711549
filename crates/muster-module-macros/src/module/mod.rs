//! `#[module]`

mod fields;
mod param;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ItemStruct, LitStr, Path, Result, Token};

use self::fields::Parts;
pub(crate) use self::fields::strip_roles;
use crate::syntax::{checked_name, checked_version, default_crate, local};
use crate::syntax::{refuse_generics, replace_self};

#[derive(Default)]
struct Arguments {
    krate: Option<Path>,
    name: Option<LitStr>,
    version: Option<LitStr>,
    description: Option<LitStr>,
    authors: Option<LitStr>,
    licence: Option<LitStr>,
    exports: Vec<Path>,
    start: Option<Expr>,
    stop: Option<Expr>,
}

pub(crate) fn expand(arguments: TokenStream, item: &ItemStruct) -> Result<TokenStream> {
    let mut arguments = Arguments::parse(arguments)?;
    refuse_generics(&item.generics, "a module has no lifetimes or type parameters")?;
    let krate = arguments.krate.take().unwrap_or_else(default_crate);
    let mut parts = Parts::default();
    arguments.exports.iter().for_each(|export| parts.add_export(&krate, export));
    for (field, member) in item.fields.iter().zip(item.fields.members()) {
        parts.add(&krate, field, &member)?;
    }

    let (ident, private) = (&item.ident, quote!(#krate::__private));
    let Parts {
        exports,
        imports,
        params,
        resources,
        state,
        offers,
        hooks,
        saves,
        constants,
        initialisers,
    } = parts;
    let params = params.into_iter().map(|param| replace_self(param, ident));
    let context = local(0);
    let start = arguments.start.iter().map(|start| {
        quote_spanned! {start.span()=>
            fn start(&mut self, #context: &#krate::Context) -> #krate::Result<()> {
                let start: fn(&mut Self, &#krate::Context) -> #krate::Result<()> = #start;
                start(self, #context)
            }
        }
    });
    let stop = arguments.stop.iter().map(|stop| {
        quote_spanned! {stop.span()=>
            fn stop(&mut self) {
                let stop: fn(&mut Self) = #stop;
                stop(self);
            }
        }
    });
    let name = or_package(arguments.name.as_ref(), "NAME");
    let version = or_package(arguments.version.as_ref(), "VERSION");
    let description = or_package(arguments.description.as_ref(), "DESCRIPTION");
    let authors = or_package(arguments.authors.as_ref(), "AUTHORS");
    let licence = or_package(arguments.licence.as_ref(), "LICENSE");
    let package = or_package(None, "NAME");

    Ok(quote! {
        const _: () = {
            impl #ident {
                #(#constants)*
            }

            // SAFETY: the record below lists the same imports, parameters, state and exports.
            unsafe impl #private::Module for #ident {
                unsafe fn create(
                    __muster_setup: &#krate::raw::Setup,
                    __muster_context: &#krate::Context,
                ) -> #krate::Result<Self> {
                    ::core::result::Result::Ok(Self { #(#initialisers),* })
                }

                #(#start)*
                #(#stop)*

                fn export(&self, __muster_position: usize) -> #krate::Result<#krate::raw::Offer> {
                    match __muster_position {
                        #(#offers)*
                        _ => ::core::unreachable!("the record lists no such export"),
                    }
                }

                unsafe fn change(&self, __muster_change: &#krate::raw::Change) -> #krate::Result<()> {
                    match __muster_change.position {
                        #(#hooks)*
                        _ => ::core::unreachable!("the record lists no such hook"),
                    }
                }

                fn save(&self, __muster_position: usize) -> #krate::Result<::std::vec::Vec<u8>> {
                    use #private::{ClearPoison as _, NoPoison as _};
                    match __muster_position {
                        #(#saves)*
                        _ => ::core::unreachable!("the record lists no such state field"),
                    }
                }
            }

            static __MUSTER_CODE: #krate::raw::Code = #private::code_of::<#ident>();
            const __MUSTER_MODULE: #private::write::Module = #private::write::Module {
                name: #name,
                version: #version,
                description: #description,
                authors: #authors,
                licence: #licence,
                package: #package,
                place: #krate::__here!(),
                aborts: !::core::cfg!(panic = "unwind"),
                exports: &[#(#exports),*],
                imports: &[#(#imports),*],
                params: &[#(#params),*],
                state: &[#(#state),*],
                resources: &[#(#resources),*],
            };
            const __MUSTER_BODY: &[u8] = #krate::__written!(__MUSTER_MODULE);
            #krate::__place! {
                #private::words_for_body(__MUSTER_BODY),
                // SAFETY: the target is a module's code, and the body describes that module.
                unsafe {
                    let code = (&raw const __MUSTER_CODE).cast();
                    #private::Stored::new(#private::Kind::MODULE, code, __MUSTER_BODY)
                }
            }
        };
    })
}

fn or_package(given: Option<&LitStr>, key: &str) -> TokenStream {
    let variable = format!("CARGO_PKG_{key}");
    given.map_or_else(|| quote!(::core::env!(#variable)), |text| quote!(#text))
}

impl Arguments {
    fn parse(tokens: TokenStream) -> Result<Self> {
        let mut this = Self::default();
        let parser = syn::meta::parser(|meta| {
            match meta.path.require_ident()?.to_string().as_str() {
                "crate" => this.krate = Some(meta.value()?.parse()?),
                "name" => this.name = Some(checked_name(meta.value()?.parse()?)?),
                "version" => this.version = Some(checked_version(meta.value()?.parse()?)?),
                "description" => this.description = Some(meta.value()?.parse()?),
                "authors" => this.authors = Some(meta.value()?.parse()?),
                "licence" | "license" => this.licence = Some(meta.value()?.parse()?),
                "start" => this.start = Some(meta.value()?.parse()?),
                "stop" => this.stop = Some(meta.value()?.parse()?),
                "exports" => {
                    let list;
                    syn::parenthesized!(list in meta.input);
                    this.exports.extend(Punctuated::<Path, Token![,]>::parse_terminated(&list)?);
                }
                _ => {
                    return Err(meta.error(
                        "expected `name`, `version`, `description`, `authors`, `licence`, \
                         `exports(...)`, `start`, `stop` or `crate`",
                    ));
                }
            }
            Ok(())
        });
        parser.parse2(tokens)?;
        Ok(this)
    }
}
