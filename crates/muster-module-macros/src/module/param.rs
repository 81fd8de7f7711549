//! `#[param(...)]`

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprRange, Field, Ident, Meta, Path, RangeLimits, Result};

use crate::syntax::docs;

#[derive(Default)]
pub(super) struct Param {
    default: Option<Expr>,
    range: Option<ExprRange>,
    readers: Option<TokenStream>,
    writers: Option<TokenStream>,
    pub(super) hook: Option<Expr>,
}

impl Param {
    pub(super) fn parse(attribute: &Attribute) -> Result<Self> {
        let mut this = Self::default();
        if matches!(attribute.meta, Meta::Path(_)) {
            return Ok(this);
        }
        attribute.parse_nested_meta(|meta| {
            match meta.path.require_ident()?.to_string().as_str() {
                "default" => this.default = Some(meta.value()?.parse()?),
                "range" => this.range = Some(range(&meta)?),
                "on_change" => this.hook = Some(meta.value()?.parse()?),
                "read" => this.readers = Some(access(&meta)?),
                "write" => this.writers = Some(access(&meta)?),
                "access" => {
                    this.readers = Some(access(&meta)?);
                    this.writers = this.readers.clone();
                }
                _ => {
                    let known =
                        "expected `default`, `range`, `on_change`, `access`, `read` or `write`";
                    return Err(meta.error(known));
                }
            }
            Ok(())
        })?;
        Ok(this)
    }

    /// Its part of the module's record. `cast` is `<Type as ParamField>`.
    pub(super) fn described(
        &self,
        krate: &Path,
        name: &str,
        field: &Field,
        cast: &TokenStream,
    ) -> TokenStream {
        let (private, docs) = (quote!(#krate::__private), docs(&field.attrs));
        let default = self.default.as_ref().map_or(quote!(#cast::ZERO), ToTokens::to_token_stream);
        let literal =
            |value: &dyn ToTokens| quote!(#private::param_literal::<#cast::Value>(#value));
        let bound = |value: Option<&Expr>, comparison: TokenStream| {
            let Some(value) = value else { return quote!(#private::write::Literal::Absent) };
            let literal = literal(value);
            quote_spanned! {value.span()=> {
                let (default, bound): (#cast::Value, #cast::Value) = (#default, #value);
                ::core::assert!(default #comparison bound, "the default is out of the range; give a `default` that is in it");
                #literal
            }}
        };
        let minimum =
            bound(self.range.as_ref().and_then(|range| range.start.as_deref()), quote!(>=));
        let maximum = bound(self.range.as_ref().and_then(|range| range.end.as_deref()), quote!(<=));
        let (default, is_hooked, public) = (literal(&default), self.hook.is_some(), quote!(Public));
        let [readers, writers] =
            [&self.readers, &self.writers].map(|it| it.as_ref().unwrap_or(&public));
        quote! {
            #private::write::Param {
                name: #name,
                docs: #docs,
                ty: #cast::SCALAR,
                default: #default,
                minimum: #minimum,
                maximum: #maximum,
                readers: #private::Access::#readers,
                writers: #private::Access::#writers,
                is_hooked: #is_hooked,
            }
        }
    }
}

fn range(meta: &ParseNestedMeta<'_>) -> Result<ExprRange> {
    match meta.value()?.parse()? {
        Expr::Range(range)
            if range.end.is_none() || matches!(range.limits, RangeLimits::Closed(_)) =>
        {
            Ok(range)
        }
        other => Err(Error::new_spanned(other, "write a range as `1..=8`, `1..` or `..=8`")),
    }
}

fn access(meta: &ParseNestedMeta<'_>) -> Result<TokenStream> {
    let word: Ident = meta.value()?.parse()?;
    match word.to_string().as_str() {
        "public" => Ok(quote!(Public)),
        "dependents" => Ok(quote!(Dependents)),
        "private" => Ok(quote!(Private)),
        _ => Err(Error::new(word.span(), "expected `public`, `dependents` or `private`")),
    }
}
