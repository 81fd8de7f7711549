//! Reads an attribute's arguments and writes macro calls.

use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};

/// An attribute's arguments, with `crate = path` taken out.
pub(crate) struct Arguments {
    krate: Vec<TokenTree>,
    rest: Vec<TokenTree>,
}

impl Arguments {
    pub(crate) fn parse(arguments: TokenStream) -> Self {
        let (mut krate, mut rest) = (Vec::new(), Vec::new());
        push_segment(&mut krate, "muster", Span::call_site());
        let mut is_in_path = false;
        for token in arguments {
            if is_in_path && is_punct(&token, ',') {
                is_in_path = false;
            } else if is_in_path {
                krate.append(&mut flatten(token.into()));
            } else if is_punct(&token, '=') && rest.pop_if(|last| is_word(last, "crate")).is_some()
            {
                krate.clear();
                is_in_path = true;
            } else {
                rest.push(token);
            }
        }
        Self { krate, rest }
    }

    /// `krate::name! { leading... [arguments] }`
    pub(crate) fn forward(mut self, name: &str, mut leading: Vec<TokenTree>) -> TokenStream {
        leading.push(bracketed(stream(std::mem::take(&mut self.rest))));
        self.call(name, leading)
    }

    /// `krate::name! { input }`
    pub(crate) fn call(self, name: &str, input: Vec<TokenTree>) -> TokenStream {
        macro_call(self.krate, name, input, Span::call_site())
    }
}

pub(crate) fn bracketed(tokens: TokenStream) -> TokenTree {
    Group::new(Delimiter::Bracket, tokens).into()
}

pub(crate) fn error(span: Span, message: &str) -> TokenStream {
    let mut path = Vec::new();
    push_segment(&mut path, "core", span);
    macro_call(path, "compile_error", vec![Literal::string(message).into()], span)
}

/// Opens the invisible groups that `macro_rules!` puts around what it has matched.
pub(crate) fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.append(&mut flatten(group.stream()))
            }
            token => flat.push(token),
        }
    }
    flat
}

pub(crate) fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word.to_string() == wanted)
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if *punct == wanted)
}

fn stream(tokens: Vec<TokenTree>) -> TokenStream {
    TokenStream::from_iter(tokens)
}

fn macro_call(
    mut path: Vec<TokenTree>,
    name: &str,
    input: Vec<TokenTree>,
    span: Span,
) -> TokenStream {
    push_segment(&mut path, name, span);
    push_at(&mut path, Punct::new('!', Spacing::Alone).into(), span);
    push_at(&mut path, Group::new(Delimiter::Brace, stream(input)).into(), span);
    stream(path)
}

fn push_segment(path: &mut Vec<TokenTree>, name: &str, span: Span) {
    push_at(path, Punct::new(':', Spacing::Joint).into(), span);
    push_at(path, Punct::new(':', Spacing::Alone).into(), span);
    path.push(Ident::new(name, span).into());
}

fn push_at(tokens: &mut Vec<TokenTree>, mut token: TokenTree, span: Span) {
    token.set_span(span);
    tokens.push(token);
}
