//! Finds the parts of a struct for `#[derive(Element)]`.

use proc_macro::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use crate::item::name_text;
use crate::tokens::{Arguments, error, flatten, is_word};

pub(crate) fn expand(item: TokenStream) -> TokenStream {
    let (mut is_c, mut is_packed, mut settings) = (false, false, TokenStream::new());
    let tokens = flatten(item);
    let mut rest = tokens.as_slice();
    while let [first, after @ ..] = rest
        && !is_word(first, "struct")
    {
        for hint in arguments_of(first, "repr").unwrap_or_default() {
            is_c |= is_word(&hint, "C") || is_word(&hint, "transparent");
            is_packed |= is_word(&hint, "packed");
        }
        settings = arguments_of(first, "muster").unwrap_or(settings);
        rest = after;
    }
    let refuse = |message| error(Span::call_site(), message);
    let (name, fields) = match rest {
        [] => return refuse("`Element` is for structs; for an enum, use its number"),
        _ if !is_c || is_packed => {
            return refuse("an `Element` needs `#[repr(C)]`, without `packed`");
        }
        [_, TokenTree::Ident(name), fields @ TokenTree::Group(_), ..] => (name, fields.clone()),
        [_, TokenTree::Ident(name), _] => {
            (name, Group::new(Delimiter::Brace, TokenStream::new()).into())
        }
        _ => return refuse("an `Element` has no lifetimes or type parameters"),
    };
    let vouch = Ident::new("unsafe", Span::call_site()).into();
    let arguments = Arguments::parse(settings);
    arguments.call("__element", vec![vouch, name_text(name), name.clone().into(), fields])
}

/// What is in the parentheses of `[name(...)]`.
fn arguments_of(token: &TokenTree, name: &str) -> Option<TokenStream> {
    let TokenTree::Group(attribute) = token else { return None };
    match flatten(attribute.stream()).as_slice() {
        [found, TokenTree::Group(inner)] if is_word(found, name) => Some(inner.stream()),
        _ => None,
    }
}
