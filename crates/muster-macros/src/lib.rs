//! The attributes behind Muster's collections. Use them through the `muster` crate.
//!
//! They only find an item's name and hand it to a declarative macro there, so they need no parser
//! library, and a program that only registers builds quickly.

#![forbid(unsafe_code)]

// This crate prefers plain loops: every iterator adapter adds to every user's clean build.
mod compiler;
mod element;
mod item;
mod tokens;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use proc_macro::{Literal, Span, TokenStream, TokenTree};

use crate::item::{Item, name_text};
use crate::tokens::{Arguments, bracketed, error};

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn collection(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let arguments = Arguments::parse(arguments);
    match Item::parse(item.clone()) {
        Ok(parsed) => {
            arguments.forward("__collection", vec![name_text(&parsed.name), bracketed(item)])
        }
        Err(span) => error(span, "`#[collection]` goes on a static: `static NAME: List<T>;`"),
    }
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn register(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mistake = "`#[register]` goes on a function, a static or a const with a name; \
                   use `submit!` for anything else";
    beside_item("__register", arguments, item, mistake)
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_attribute]
pub fn init(arguments: TokenStream, item: TokenStream) -> TokenStream {
    beside_item("__init", arguments, item, "`#[init]` goes on a function")
}

fn beside_item(
    call: &str,
    arguments: TokenStream,
    mut item: TokenStream,
    mistake: &str,
) -> TokenStream {
    item.extend(match Item::parse(item.clone()) {
        Ok(Item { keyword, name }) => {
            let text = name_text(&name);
            Arguments::parse(arguments).forward(call, vec![keyword.into(), name.into(), text])
        }
        Err(span) => error(span, mistake),
    });
    item
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro_derive(Element, attributes(muster))]
pub fn derive_element(item: TokenStream) -> TokenStream {
    element::expand(item)
}

#[expect(missing_docs, reason = "documented where `muster` re-exports it")]
#[proc_macro]
pub fn keep_dependencies(input: TokenStream) -> TokenStream {
    if !input.is_empty() {
        return error(Span::call_site(), "`keep_dependencies!` takes no arguments");
    }
    let Some(names) = compiler::dependencies() else {
        let message = "`keep_dependencies!` cannot see the compiler's `--extern` arguments; \
                       write `use that_crate as _;` for each dependency that only registers";
        return error(Span::call_site(), message);
    };
    let mut crates = String::new();
    for name in names {
        crates += &format!("extern crate r#{name} as _;");
    }
    format!("const _: () = {{ {crates} }};").parse().expect("a crate's name is an identifier")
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
/// library from its program.
#[doc(hidden)]
#[proc_macro]
pub fn compilation(_: TokenStream) -> TokenStream {
    TokenTree::from(Literal::string(&compiler::crate_id())).into()
}

/// A `u64` that differs between two builds of this crate if any type that it can name may differ.
#[doc(hidden)]
#[proc_macro]
pub fn build(_: TokenStream) -> TokenStream {
    match compiler::build() {
        Ok(hash) => TokenTree::from(Literal::u64_suffixed(*hash)).into(),
        Err(cause) => error(
            Span::call_site(),
            &format!(
                "`#[opaque]` cannot identify this build: {cause}; build with cargo, or use an `Abi` type"
            ),
        ),
    }
}

/// Its input the first time that a crate uses it, and nothing after that.
#[doc(hidden)]
#[proc_macro]
pub fn once_in_crate(items: TokenStream) -> TokenStream {
    static IS_USED: AtomicBool = AtomicBool::new(false);
    if IS_USED.swap(true, Ordering::Relaxed) { TokenStream::new() } else { items }
}
