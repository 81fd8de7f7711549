//! The macros behind Muster's interfaces and modules. Use them through the `muster` crate.

#![forbid(unsafe_code)]

mod abi;
mod methods;
mod module;
mod syntax;

use proc_macro::TokenStream;
use syn::parse_macro_input;

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn interface(arguments: TokenStream, item: TokenStream) -> TokenStream {
    with_trait(item, |item| methods::interface(arguments.into(), item))
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn object(arguments: TokenStream, item: TokenStream) -> TokenStream {
    with_trait(item, |item| methods::object(arguments.into(), item))
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn module(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = parse_macro_input!(item as syn::ItemStruct);
    let generated = module::expand(arguments.into(), &item);
    module::strip_roles(&mut item);
    with_item(item, generated)
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_derive(Abi, attributes(muster))]
pub fn derive_abi(item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as syn::DeriveInput);
    abi::expand(&item).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn with_trait(
    item: TokenStream,
    expand: impl FnOnce(&syn::ItemTrait) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let mut item = parse_macro_input!(item as syn::ItemTrait);
    let generated = expand(&item);
    methods::rewrite(&mut item);
    with_item(item, generated)
}

/// The user's item stays even after an error, so that one mistake gives one message.
fn with_item(
    item: impl quote::ToTokens,
    generated: syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let generated = generated.unwrap_or_else(syn::Error::into_compile_error);
    quote::quote!(#item #generated).into()
}
