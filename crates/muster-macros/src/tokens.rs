//! Reads an attribute's arguments and writes macro calls.

use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};

/// An attribute's arguments, with `crate = path` taken out.
pub(crate) struct Arguments {
    krate: TokenStream,
    rest: TokenStream,
}

impl Arguments {
    pub(crate) fn parse(arguments: TokenStream) -> Self {
        let mut krate = path(["muster"], Span::call_site());
        let mut rest = TokenStream::new();
        let tokens: Vec<TokenTree> = arguments.into_iter().collect();
        for part in tokens.split_inclusive(|token| is_punct(token, ',')) {
            match part {
                [TokenTree::Ident(word), equals, value @ ..]
                    if is_punct(equals, '=') && word.to_string() == "crate" =>
                {
                    let value = value.iter().filter(|token| !is_punct(token, ','));
                    krate = flatten(value.cloned().collect()).into_iter().collect();
                }
                _ => rest.extend(part.iter().cloned()),
            }
        }
        Self { krate, rest }
    }

    /// `krate::name! { leading... [arguments] }`
    pub(crate) fn forward<const N: usize>(
        self,
        name: &str,
        leading: [TokenTree; N],
    ) -> TokenStream {
        let rest = bracketed(self.rest.clone());
        self.call(name, leading.into_iter().chain([rest]))
    }

    /// `krate::name! { input }`
    pub(crate) fn call(
        self,
        name: &str,
        input: impl IntoIterator<Item = TokenTree>,
    ) -> TokenStream {
        let input = input.into_iter().collect();
        let mut call = self.krate;
        call.extend(macro_call(path([name], Span::call_site()), input, Span::call_site()));
        call
    }
}

pub(crate) fn bracketed(tokens: TokenStream) -> TokenTree {
    Group::new(Delimiter::Bracket, tokens).into()
}

pub(crate) fn error(span: Span, message: &str) -> TokenStream {
    let message = TokenTree::from(Literal::string(message)).into();
    macro_call(path(["core", "compile_error"], span), message, span)
}

/// Opens the invisible groups that `macro_rules!` puts around what it has matched.
pub(crate) fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => flatten(group.stream()),
        token => vec![token],
    };
    tokens.into_iter().flat_map(open).collect()
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if *punct == wanted)
}

fn path<const N: usize>(segments: [&str; N], span: Span) -> TokenStream {
    let segment = |name| {
        let (first, second) = (Punct::new(':', Spacing::Joint), Punct::new(':', Spacing::Alone));
        [first.into(), second.into(), Ident::new(name, span).into()].map(|token| at(token, span))
    };
    segments.into_iter().flat_map(segment).collect()
}

fn macro_call(mut path: TokenStream, input: TokenStream, span: Span) -> TokenStream {
    let (bang, body) = (Punct::new('!', Spacing::Alone), Group::new(Delimiter::Brace, input));
    path.extend([at(bang.into(), span), at(body.into(), span)]);
    path
}

fn at(mut token: TokenTree, span: Span) -> TokenTree {
    token.set_span(span);
    token
}
