//! Reads the methods of an interface or an object.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, Ident, ItemTrait, Pat, Result, ReturnType};
use syn::{TraitItem, TraitItemFn, Type, TypeParamBound};

use crate::syntax::{refuse_cfg, refuse_generics};

pub(super) struct Method<'a> {
    pub(super) item: &'a TraitItemFn,
    pub(super) arguments: Vec<Argument<'a>>,
    pub(super) returns: TokenStream,
    pub(super) is_async: bool,
    pub(super) is_exclusive: bool,
}

pub(super) struct Argument<'a> {
    pub(super) name: Ident,
    pub(super) pattern: &'a Pat,
    pub(super) ty: &'a Type,
    /// If it is marked `#[opaque]`.
    pub(super) opaque: Option<&'a syn::TypeReference>,
}

pub(super) fn methods(item: &ItemTrait, is_object: bool) -> Result<Vec<Method<'_>>> {
    refuse_generics(&item.generics, "an interface has no lifetimes or type parameters")?;
    for bound in &item.supertraits {
        if let TypeParamBound::Trait(other) = bound
            && !other
                .path
                .segments
                .last()
                .is_some_and(|it| it.ident == "Send" || it.ident == "Sync")
        {
            let message = "only a trait's own methods cross between modules; \
                           repeat them here, or export and import both traits";
            return Err(Error::new_spanned(other, message));
        }
    }
    let mut methods = Vec::new();
    for member in &item.items {
        let TraitItem::Fn(method) = member else {
            return Err(Error::new_spanned(member, "an interface holds only methods"));
        };
        methods.push(Method::parse(method, is_object)?);
    }
    Ok(methods)
}

impl<'a> Method<'a> {
    fn parse(item: &'a TraitItemFn, is_object: bool) -> Result<Self> {
        let signature = &item.sig;
        refuse_cfg(&item.attrs, "an interface has the same methods in every build; remove `cfg`")?;
        refuse_generics(
            &signature.generics,
            "an interface's method has no named lifetimes or type parameters",
        )?;
        let is_async = signature.asyncness.is_some();
        let mut qualifiers = signature.to_token_stream().into_iter();
        if let Some(word) = qualifiers.find(|token| token.to_string() != "async")
            && word.to_string() != "fn"
        {
            let message =
                format!("an interface's method is a `fn` or an `async fn`; remove `{word}`");
            return Err(Error::new(word.span(), message));
        }
        let mut inputs = signature.inputs.iter();
        let receiver = inputs.next();
        let is_exclusive = match &*receiver.to_token_stream().to_string() {
            "& self" | "self : & Self" => false,
            "& mut self" | "self : & mut Self" if is_object => true,
            _ => {
                let message = if is_object {
                    "an object's method takes `&self` or `&mut self`"
                } else {
                    "an interface's method takes `&self`, since many threads may call it; keep what \
                     changes in an atomic or a lock, or return a `#[muster::object]`"
                };
                return Err(Error::new(
                    receiver.map_or(signature.ident.span(), Spanned::span),
                    message,
                ));
            }
        };
        let mut arguments = Vec::new();
        for input in inputs {
            arguments.push(Argument::parse(input, arguments.len(), is_async)?);
        }
        Ok(Self { item, arguments, returns: declared(&signature.output), is_async, is_exclusive })
    }
}

impl<'a> Argument<'a> {
    fn parse(input: &'a FnArg, position: usize, is_async: bool) -> Result<Self> {
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(input, "`self` comes first"));
        };
        refuse_spellings(input.ty.to_token_stream())?;
        let name = match &*input.pat {
            Pat::Ident(pattern) => pattern.ident.clone(),
            _ => format_ident!("argument_{position}", span = Span::mixed_site()),
        };
        let opaque = match (input.attrs.iter().find(|it| is_opaque(it)), ungrouped(&input.ty)) {
            (None, _) => None,
            (Some(mark), _) if is_async => {
                let message = "an async method cannot borrow an opaque type; make it a plain `fn`";
                return Err(Error::new_spanned(mark, message));
            }
            (_, Type::Reference(reference)) => Some(reference),
            (_, other) => {
                return Err(Error::new_spanned(other, "an opaque argument is `&T` or `&mut T`"));
            }
        };
        Ok(Self { name, pattern: &input.pat, ty: &input.ty, opaque })
    }
}

/// A type from a declarative macro comes in an invisible group.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

fn is_opaque(attribute: &Attribute) -> bool {
    attribute.path().is_ident("opaque")
}

fn declared(output: &ReturnType) -> TokenStream {
    match output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, ty) => ty.to_token_stream(),
    }
}

/// The compiler refuses these however they are spelled. This only says it better.
fn refuse_spellings(ty: TokenStream) -> Result<()> {
    for token in ty {
        let message = match &token {
            TokenTree::Group(group) => refuse_spellings(group.stream()).map(|()| None)?,
            TokenTree::Ident(word) if word == "static" => Some(
                "a borrow ends with the call, since its owner may be reloaded; \
                 remove `'static`, or take an owned value",
            ),
            TokenTree::Ident(word) if word == "impl" => Some(
                "a generic argument cannot cross between modules; \
                 take `&mut dyn FnMut(..)`, a `muster::Callback` or a `muster::Object`",
            ),
            TokenTree::Ident(word) if word == "Self" => {
                Some("`Self` is another type in each module; take a `muster::Object`")
            }
            _ => None,
        };
        if let Some(message) = message {
            return Err(Error::new(token.span(), message));
        }
    }
    Ok(())
}

/// Makes the trait one that the compiler accepts as `dyn`, and whose futures are `Send`.
pub(crate) fn rewrite(item: &mut ItemTrait) {
    for member in &mut item.items {
        let TraitItem::Fn(method) = member else { continue };
        for input in &mut method.sig.inputs {
            if let FnArg::Typed(input) = input {
                input.attrs.retain(|attribute| !is_opaque(attribute));
            }
        }
        if method.sig.asyncness.take().is_none() {
            continue;
        }
        let returns = declared(&method.sig.output);
        method.sig.output = ReturnType::Type(
            Default::default(),
            Box::new(Type::Verbatim(quote! {
                impl ::core::future::Future<Output = #returns> + ::core::marker::Send
                where
                    Self: ::core::marker::Sized + ::core::marker::Send + ::core::marker::Sync
            })),
        );
        if let Some(body) = &mut method.default {
            let future = syn::Expr::Verbatim(quote!(async move #body));
            body.stmts = vec![syn::Stmt::Expr(future, None)];
        }
    }
}
