//! `#[module]`

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Field, ItemStruct, LitStr, Member, Meta, Path, Result, Token};

use crate::syntax::{checked_name, checked_version, default_crate, docs, local};
use crate::syntax::{refuse_cfg, refuse_generics, replace_self, text_of};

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

enum Role {
    Import,
    Param { default: Option<Expr> },
    State,
}

/// What the fields add to the module's record and code. Each list is in the record's order.
#[derive(Default)]
struct Parts {
    imports: Vec<TokenStream>,
    params: Vec<TokenStream>,
    state: Vec<String>,
    saves: Vec<TokenStream>,
    initialisers: Vec<TokenStream>,
}

pub(crate) fn expand(arguments: TokenStream, item: &ItemStruct) -> Result<TokenStream> {
    let arguments = Arguments::parse(arguments)?;
    refuse_generics(&item.generics, "a module has no lifetimes or type parameters")?;
    let krate = arguments.krate.clone().unwrap_or_else(default_crate);
    let mut parts = Parts::default();
    for (field, member) in item.fields.iter().zip(item.fields.members()) {
        parts.add(&krate, field, &member)?;
    }

    let (ident, private) = (&item.ident, quote!(#krate::__private));
    let Parts { imports, params, state, saves, initialisers } = parts;
    let params = params.into_iter().map(|param| replace_self(param, ident));
    let exports = arguments.exports.iter().map(|export| {
        quote_spanned!(export.span()=> <dyn #export as #private::Export<Self>>::TABLE.as_ptr())
    });
    let schemas = arguments
        .exports
        .iter()
        .map(|export| quote_spanned!(export.span()=> <dyn #export as #krate::Interface>::SCHEMA));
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
            // SAFETY: the record below lists the same imports, parameters, state and exports.
            unsafe impl #private::Module for #ident {
                const EXPORTS: &'static [*const #krate::raw::Function] = &[#(#exports),*];

                unsafe fn create(__muster_setup: &#krate::raw::Setup) -> #krate::Result<Self> {
                    ::core::result::Result::Ok(Self { #(#initialisers),* })
                }

                #(#start)*
                #(#stop)*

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
                exports: &[#(#schemas),*],
                imports: &[#(#imports),*],
                params: &[#(#params),*],
                state: &[#(#state),*],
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

impl Parts {
    fn add(&mut self, krate: &Path, field: &Field, member: &Member) -> Result<()> {
        let (private, ty) = (quote!(#krate::__private), &field.ty);
        let Some(role) = Role::of(field)? else {
            if field.ident.is_none() {
                refuse_cfg(&field.attrs, "`cfg` needs a named field")?;
            }
            let cfgs = field.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
            let value = quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default());
            self.initialisers.push(quote!(#(#cfgs)* #member: #value));
            return Ok(());
        };
        refuse_cfg(
            &field.attrs,
            "`cfg` cannot remove an import, a parameter or state; put it on the whole module",
        )?;
        let Member::Named(ident) = member else {
            return Err(Error::new_spanned(
                field,
                "an import, a parameter or state needs a named field",
            ));
        };
        let name = text_of(ident);
        let value = match role {
            Role::Import => {
                let position = self.imports.len();
                let import = quote_spanned!(ty.span()=> <#ty as #private::ImportField>);
                self.imports.push(
                    quote!(#private::write::Import { name: #name, interface: #import::SCHEMA }),
                );
                quote!(#import::from_link(*__muster_setup.imports.add(#position)))
            }
            Role::Param { default } => {
                let (position, docs) = (self.params.len(), docs(&field.attrs));
                let param = quote_spanned!(ty.span()=> <#ty as #private::ParamField>);
                let default = default.map_or(
                    quote!(0),
                    |value| quote!(#private::param_bits::<#param::Value>(#value)),
                );
                self.params.push(quote! {
                    #private::write::Param { name: #name, docs: #docs, ty: #param::SCALAR, default: #default }
                });
                quote!(#param::from_cell(*__muster_setup.params.add(#position)))
            }
            Role::State => {
                let position = self.state.len();
                let save = quote_spanned!(ty.span()=> #private::save::<#ty>);
                self.saves.push(quote! {
                    #position => {
                        (&self.#ident).clear_poison_for_save();
                        #save(#name, &self.#ident)
                    }
                });
                let restore = quote_spanned!(ty.span()=> #private::restore::<#ty>);
                let value = quote!(#restore(#name, *__muster_setup.state.add(#position))?);
                self.state.push(name);
                value
            }
        };
        // SAFETY: the host lends one element for each import, parameter and state field.
        self.initialisers.push(quote!(#ident: unsafe { #value }));
        Ok(())
    }
}

impl Role {
    fn of(field: &Field) -> Result<Option<Self>> {
        let mut attributes = field.attrs.iter().filter(|attribute| is_role(attribute));
        let Some(attribute) = attributes.next() else { return Ok(None) };
        if let Some(second) = attributes.next() {
            return Err(Error::new_spanned(
                second,
                "a field is only one of `import`, `param` and `state`",
            ));
        }
        if !attribute.path().is_ident("param") {
            let is_import = attribute.meta.require_path_only()?.is_ident("import");
            return Ok(Some(if is_import { Self::Import } else { Self::State }));
        }
        let mut default = None;
        if !matches!(attribute.meta, Meta::Path(_)) {
            attribute.parse_nested_meta(|meta| {
                if !meta.path.is_ident("default") {
                    return Err(meta.error("expected `default = VALUE`"));
                }
                default = Some(meta.value()?.parse()?);
                Ok(())
            })?;
        }
        Ok(Some(Self::Param { default }))
    }
}

fn is_role(attribute: &Attribute) -> bool {
    ["import", "param", "state"].iter().any(|role| attribute.path().is_ident(role))
}

/// Removes the attributes that only this macro understands.
pub(crate) fn strip_roles(item: &mut ItemStruct) {
    for field in &mut item.fields {
        field.attrs.retain(|attribute| !is_role(attribute));
    }
}
