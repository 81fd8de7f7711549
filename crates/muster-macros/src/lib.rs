//! The attributes behind Muster's collections. Use them through the `muster` crate.
//!
//! They only find an item's name and hand it to a declarative macro there, so they need no parser
//! library, and a program that only registers builds quickly.

#![forbid(unsafe_code)]

mod item;
mod tokens;

use std::sync::atomic::{AtomicU32, Ordering};

use proc_macro::{Literal, TokenStream, TokenTree};

use crate::item::Item;
use crate::tokens::{Arguments, bracketed, error};

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn collection(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let arguments = Arguments::parse(arguments);
    match Item::parse(item.clone()) {
        Ok(parsed) => arguments.forward("__collection", [parsed.name_text(), bracketed(item)]),
        Err(span) => error(span, "`#[collection]` goes on a static: `static NAME: List<T>;`"),
    }
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn register(arguments: TokenStream, mut item: TokenStream) -> TokenStream {
    let arguments = Arguments::parse(arguments);
    item.extend(match Item::parse(item.clone()) {
        Ok(parsed) => {
            let text = parsed.name_text();
            arguments.forward("__register", [parsed.keyword.into(), parsed.name.into(), text])
        }
        Err(span) => error(
            span,
            "`#[register]` goes on a function, a static or a const with a name; \
             use `submit!` for anything else",
        ),
    });
    item
}

/// A number that grows with each use in a crate. Entries from one macro call share a line, and
/// this keeps them in the order in which they were written.
#[doc(hidden)]
#[proc_macro]
pub fn sequence(_: TokenStream) -> TokenStream {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    TokenTree::from(Literal::u32_suffixed(NEXT.fetch_add(1, Ordering::Relaxed))).into()
}

/// Text that tells this crate from another of the same name and source, such as a package's
/// library from its program. It is made of the arguments by which the compiler tells them apart.
#[doc(hidden)]
#[proc_macro]
pub fn compilation(_: TokenStream) -> TokenStream {
    let arguments: Vec<String> =
        std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let telling = arguments.windows(2).filter_map(|pair| {
        let is_telling = pair[0] == "--crate-type"
            || pair[1] == "--test"
            || pair[1].trim_start_matches("-C").starts_with("metadata=");
        is_telling.then_some(pair[1].as_str())
    });
    TokenTree::from(Literal::string(&telling.collect::<String>())).into()
}
