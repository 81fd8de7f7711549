//! Finds the keyword and name of a function, static or const.

use proc_macro::{Ident, Literal, Span, TokenStream, TokenTree};

use crate::tokens::flatten;

pub(crate) struct Item {
    pub(crate) keyword: Ident,
    pub(crate) name: Ident,
}

impl Item {
    /// On failure, gives the place to blame.
    pub(crate) fn parse(item: TokenStream) -> Result<Self, Span> {
        let mut keyword = None;
        for token in flatten(item) {
            let TokenTree::Ident(word) = token else { continue };
            match word.to_string().as_str() {
                "fn" | "static" | "const" => keyword = Some(word),
                "pub" | "async" | "extern" | "mut" | "unsafe" => {}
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
