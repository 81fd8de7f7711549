//! The fields of a module.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Field, Ident, ItemStruct, LitStr, Member, Meta, Path, Result};

use super::param::Param;
use crate::syntax::{checked_name, refuse_cfg, text_of};

const ROLES: [&str; 5] = ["import", "export", "param", "resource", "state"];

/// What the fields add to the module's record and code. Each list is in the record's order.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) exports: Vec<TokenStream>,
    pub(super) imports: Vec<TokenStream>,
    pub(super) params: Vec<TokenStream>,
    pub(super) resources: Vec<LitStr>,
    pub(super) state: Vec<String>,
    /// These three are the arms of a `match` on a position.
    pub(super) offers: Vec<TokenStream>,
    pub(super) hooks: Vec<TokenStream>,
    pub(super) saves: Vec<TokenStream>,
    pub(super) constants: Vec<TokenStream>,
    pub(super) initialisers: Vec<TokenStream>,
}

impl Parts {
    /// An interface that the module's own struct implements.
    pub(super) fn add_export(&mut self, krate: &Path, export: &Path) {
        let position = self.exports.len();
        let offer = quote_spanned!(export.span()=> #krate::__private::offer::<dyn #export, Self>);
        self.offers.push(quote!(#position => ::core::result::Result::Ok(#offer(self)),));
        self.exports
            .push(quote_spanned!(export.span()=> <dyn #export as #krate::Interface>::SCHEMA));
    }

    pub(super) fn add(&mut self, krate: &Path, field: &Field, member: &Member) -> Result<()> {
        let ty = &field.ty;
        let default = quote_spanned!(ty.span()=> <#ty as #krate::__private::PlainField>::initial());
        let mut roles = field.attrs.iter().filter(|attribute| role_of(attribute).is_some());
        let Some(attribute) = roles.next() else {
            if field.ident.is_none() {
                refuse_cfg(&field.attrs, "`cfg` needs a named field")?;
            }
            let cfgs = field.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
            self.initialisers.push(quote!(#(#cfgs)* #member: #default));
            return Ok(());
        };
        if let Some(second) = roles.next() {
            let message =
                "a field is only one of `import`, `export`, `param`, `resource` and `state`";
            return Err(Error::new_spanned(second, message));
        }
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
        let value = match role_of(attribute) {
            Some("import") => self.import(krate, field, ident, attribute)?,
            Some("param") => self.param(krate, field, ident, &Param::parse(attribute)?),
            Some("resource") => {
                let path = self.resources.push_mut(attribute.parse_args()?);
                quote_spanned!(ty.span()=> #krate::Context::resource(__muster_context, #path))
            }
            Some("export") => {
                attribute.meta.require_path_only()?;
                let (position, name) = (self.exports.len(), text_of(ident));
                let cast = quote_spanned!(ty.span()=> <#ty as #krate::raw::ExportField>);
                self.exports.push(quote!(#cast::SCHEMA));
                self.offers.push(quote!(#position => #cast::offer(&self.#ident, #name),));
                default
            }
            _ => {
                attribute.meta.require_path_only()?;
                self.state(krate, field, ident)
            }
        };
        self.initialisers.push(quote!(#ident: #value));
        Ok(())
    }

    fn import(
        &mut self,
        krate: &Path,
        field: &Field,
        ident: &Ident,
        attribute: &Attribute,
    ) -> Result<TokenStream> {
        let mut from = String::new();
        if !matches!(attribute.meta, Meta::Path(_)) {
            attribute.parse_nested_meta(|meta| {
                if !meta.path.is_ident("from") {
                    return Err(meta.error(r#"expected `from = "module"`"#));
                }
                from = checked_name(meta.value()?.parse()?)?.value();
                Ok(())
            })?;
        }
        let (position, name, ty) = (self.imports.len(), text_of(ident), &field.ty);
        let cast = quote_spanned!(ty.span()=> <#ty as #krate::__private::ImportField>);
        let is_one = (!from.is_empty()).then(|| {
            let message = "`Providers` has every provider; remove `from`, or use `Import`";
            quote_spanned!(ty.span()=> ::core::assert!(!#cast::IS_MANY, #message);)
        });
        self.imports.push(quote! {
            #krate::__private::write::Import {
                name: #name,
                interface: #cast::SCHEMA,
                is_optional: #cast::IS_OPTIONAL,
                is_many: #cast::IS_MANY,
                from: { #is_one #from },
            }
        });
        // SAFETY: the host lends one element for each import.
        Ok(quote!(unsafe { #cast::fill(*__muster_setup.imports.add(#position), __muster_context) }))
    }

    fn param(&mut self, krate: &Path, field: &Field, ident: &Ident, param: &Param) -> TokenStream {
        let (position, ty) = (self.params.len(), &field.ty);
        let cast = quote_spanned!(ty.span()=> <#ty as #krate::__private::ParamField>);
        self.params.push(param.described(krate, &text_of(ident), field, &cast));
        if let Some(hook) = &param.hook {
            // A constant of its own keeps the user's expression out of an `unsafe fn`.
            let constant = format_ident!("__MUSTER_HOOK_{position}");
            self.constants.push(quote_spanned! {hook.span()=>
                const #constant: fn(&Self, #cast::Value) -> #krate::Result<()> = #hook;
            });
            // SAFETY: the host passes a value of the type that the record gives.
            let value = quote!(unsafe { #cast::new_value(__muster_change) });
            self.hooks.push(quote!(#position => Self::#constant(self, #value),));
        }
        // SAFETY: the host lends one element for each parameter.
        quote!(unsafe { #cast::from_cell(*__muster_setup.params.add(#position)) })
    }

    fn state(&mut self, krate: &Path, field: &Field, ident: &Ident) -> TokenStream {
        let (position, name, ty) = (self.state.len(), text_of(ident), &field.ty);
        let save = quote_spanned!(ty.span()=> #krate::__private::save::<#ty>);
        let restore = quote_spanned!(ty.span()=> #krate::__private::restore::<#ty>);
        self.saves.push(quote! {
            #position => {
                (&self.#ident).clear_poison_for_save();
                #save(#name, &self.#ident)
            }
        });
        // SAFETY: the host lends one element for each state field.
        let value = quote!(unsafe { #restore(#name, *__muster_setup.state.add(#position))? });
        self.state.push(name);
        value
    }
}

fn role_of(attribute: &Attribute) -> Option<&'static str> {
    ROLES.into_iter().find(|role| attribute.path().is_ident(role))
}

/// Removes the attributes that only this macro understands.
pub(crate) fn strip_roles(item: &mut ItemStruct) {
    for field in &mut item.fields {
        field.attrs.retain(|attribute| role_of(attribute).is_none());
    }
}
