//! Syntax that several macros read or write.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Error, Expr, ExprLit, Generics, Ident, Lit, LitStr, Meta, Path, Result};

pub(crate) fn default_crate() -> Path {
    syn::parse_quote!(::muster)
}

/// A name as its user thinks of it, without `r#`.
pub(crate) fn text_of(name: &Ident) -> String {
    name.unraw().to_string()
}

/// A local variable that cannot clash with the user's names.
pub(crate) fn local(position: usize) -> Ident {
    format_ident!("__muster_{position}", span = Span::mixed_site())
}

/// The doc comment, as a constant expression.
pub(crate) fn docs(attributes: &[Attribute]) -> TokenStream {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(&pair.value),
        _ => None,
    });
    let lines: Vec<TokenStream> = lines
        .map(|line| match line {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => {
                let text = text.value();
                let text = text.strip_prefix(' ').unwrap_or(&text);
                quote!(#text)
            }
            computed => quote!(#computed),
        })
        .collect();
    match lines.as_slice() {
        [] => quote!(""),
        [only] => only.clone(),
        [first, rest @ ..] => quote!(::core::concat!(#first #(, "\n", #rest)*)),
    }
}

/// The name of an interface or a module, which people type at a console and put in settings.
pub(crate) fn checked_name(name: LitStr) -> Result<LitStr> {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
    };
    if name.value().split('.').all(is_word) {
        return Ok(name);
    }
    let rule = "a name is words of letters, digits, `_` and `-`, joined by dots: \"demo.counter\"";
    Err(Error::new(name.span(), rule))
}

pub(crate) fn checked_version(version: LitStr) -> Result<LitStr> {
    match semver::Version::parse(&version.value()) {
        Ok(_) => Ok(version),
        Err(cause) => {
            Err(Error::new(version.span(), format!("{cause}; write a version like \"1.0.0\"")))
        }
    }
}

pub(crate) fn refuse_generics(generics: &Generics, message: &str) -> Result<()> {
    if generics.params.is_empty() { Ok(()) } else { Err(Error::new_spanned(generics, message)) }
}

/// An attribute macro sees members that `cfg` is about to remove, and could not number the rest.
pub(crate) fn refuse_cfg(attributes: &[Attribute], message: &str) -> Result<()> {
    match attributes.iter().find(|attribute| attribute.path().is_ident("cfg")) {
        Some(attribute) => Err(Error::new_spanned(attribute, message)),
        None => Ok(()),
    }
}

/// Parts of a definition are repeated outside it, where `Self` means nothing.
pub(crate) fn replace_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(word) if word == "Self" => name.clone().into(),
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), replace_self(group.stream(), name));
            replaced.set_span(group.span());
            replaced.into()
        }
        other => other,
    };
    tokens.into_iter().map(replace).collect()
}
