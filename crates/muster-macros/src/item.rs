//! Finds the keyword and name of a function, static or const.

use proc_macro::{Ident, Literal, Span, TokenStream, TokenTree};

use crate::tokens::flatten;

pub(crate) struct Item {
    pub(crate) keyword: Ident,
    pub(crate) name: Ident,
}

/// What can stand between `const` and the name of a `const fn`, or follow `static`.
const QUALIFIERS: [&str; 5] = ["async", "extern", "fn", "mut", "unsafe"];

impl Item {
    /// On failure, gives the place to blame.
    pub(crate) fn parse(item: TokenStream) -> Result<Self, Span> {
        let mut words = flatten(item).into_iter().filter_map(|token| match token {
            TokenTree::Ident(word) => Some(word),
            _ => None,
        });
        let mut keyword = None;
        for word in &mut words {
            match word.to_string().as_str() {
                "fn" | "static" | "const" => keyword = Some(word),
                "pub" => {}
                text if QUALIFIERS.contains(&text) => {}
                "_" => return Err(word.span()),
                _ => {
                    let keyword = keyword.ok_or(word.span())?;
                    return Ok(Self { keyword, name: word });
                }
            }
        }
        Err(Span::call_site())
    }
}

/// A name as a string literal, without `r#`.
pub(crate) fn name_text(name: &Ident) -> TokenTree {
    Literal::string(name.to_string().trim_start_matches("r#")).into()
}
