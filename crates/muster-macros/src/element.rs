//! Finds the parts of a struct for `#[derive(Element)]`.

use proc_macro::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use crate::item::name_text;
use crate::tokens::{Arguments, error, flatten};

pub(crate) fn expand(item: TokenStream) -> TokenStream {
    let tokens = flatten(item);
    let is_struct = |token: &TokenTree| token.to_string() == "struct";
    let Some(keyword) = tokens.iter().position(is_struct) else {
        return error(Span::call_site(), "`Element` is for structs; for an enum, use its number");
    };
    let attribute = |name: &'static str| {
        tokens[..keyword].iter().filter_map(move |token| arguments_of(token, name))
    };
    let hints: Vec<_> = attribute("repr").flatten().map(|hint| hint.to_string()).collect();
    let has = |wanted: &str| hints.iter().any(|hint| hint == wanted);
    if !(has("C") || has("transparent")) || has("packed") {
        return error(Span::call_site(), "an `Element` needs `#[repr(C)]`, without `packed`");
    }
    let (name, fields) = match &tokens[keyword + 1..] {
        [TokenTree::Ident(name), fields @ TokenTree::Group(_), ..] => (name, fields.clone()),
        [TokenTree::Ident(name), _] => {
            (name, Group::new(Delimiter::Brace, TokenStream::new()).into())
        }
        _ => return error(Span::call_site(), "an `Element` has no lifetimes or type parameters"),
    };
    let vouch = Ident::new("unsafe", Span::call_site()).into();
    let arguments = Arguments::parse(attribute("muster").flatten().collect());
    arguments.call("__element", [vouch, name_text(name), name.clone().into(), fields])
}

/// What is in the parentheses of `[name(...)]`.
fn arguments_of(token: &TokenTree, name: &str) -> Option<TokenStream> {
    let TokenTree::Group(attribute) = token else { return None };
    match flatten(attribute.stream()).as_slice() {
        [TokenTree::Ident(found), TokenTree::Group(inner)] if found.to_string() == name => {
            Some(inner.stream())
        }
        _ => None,
    }
}
