//! `#[interface]`

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, Ident, ItemTrait, LitStr, Pat, Path, Result, ReturnType};
use syn::{TraitItem, TraitItemFn, Type};

use crate::syntax::{checked_name, checked_version, default_crate, docs, local};
use crate::syntax::{refuse_cfg, refuse_generics, text_of};

struct Interface<'a> {
    krate: Path,
    name: LitStr,
    version: LitStr,
    item: &'a ItemTrait,
}

struct Method<'a> {
    attributes: &'a [Attribute],
    name: &'a Ident,
    arguments: Vec<(Ident, &'a Type)>,
    returns: Type,
}

pub(crate) fn expand(arguments: TokenStream, item: &ItemTrait) -> Result<TokenStream> {
    let interface = Interface::parse(arguments, item)?;
    let methods = item.items.iter().map(|member| match member {
        TraitItem::Fn(method) => Method::parse(method),
        other => Err(Error::new_spanned(other, "an interface holds only methods")),
    });
    Ok(interface.emit(&methods.collect::<Result<Vec<_>>>()?))
}

impl<'a> Interface<'a> {
    fn parse(arguments: TokenStream, item: &'a ItemTrait) -> Result<Self> {
        let (mut krate, mut name, mut version) = (default_crate(), None, None);
        let parser = syn::meta::parser(|meta| {
            match meta.path.require_ident()?.to_string().as_str() {
                "name" => name = Some(checked_name(meta.value()?.parse()?)?),
                "version" => version = Some(checked_version(meta.value()?.parse()?)?),
                "crate" => krate = meta.value()?.parse()?,
                _ => return Err(meta.error("expected `name`, `version` or `crate`")),
            }
            Ok(())
        });
        parser.parse2(arguments)?;
        let Some((name, version)) = name.zip(version) else {
            let cure = r#"write `#[interface(name = "demo.counter", version = "1.0.0")]`"#;
            return Err(Error::new(
                Span::call_site(),
                format!("an interface needs a name and a version: {cure}"),
            ));
        };
        refuse_generics(&item.generics, "an interface has no lifetimes or type parameters")?;
        Ok(Self { krate, name, version, item })
    }

    fn emit(&self, methods: &[Method<'_>]) -> TokenStream {
        let Self { krate, name, version, item } = self;
        let (ident, docs) = (&item.ident, docs(&item.attrs));
        let private = quote!(#krate::__private);
        let described = methods.iter().map(|method| method.described(krate));
        let calls = (0..).zip(methods).map(|(position, method)| self.call(position, method));
        let functions: Vec<_> =
            (0..methods.len()).map(|n| format_ident!("__muster_method_{n}")).collect();
        let answers =
            methods.iter().zip(&functions).map(|(method, name)| self.answer(method, name));
        let mut counts: Vec<_> = methods.iter().map(|method| method.arguments.len()).collect();
        counts.sort_unstable();
        counts.dedup();
        let packs = counts.into_iter().map(|count| {
            let (pack, types): (_, Vec<_>) =
                (pack(count), (0..count).map(|n| format_ident!("A{n}")).collect());
            quote!(#[repr(C)] struct #pack<#(#types),*>(#(#types),*);)
        });
        let visibility = &item.vis;
        quote! {
            const _: () = {
                const __MUSTER_INTERFACE: #private::write::Interface = #private::write::Interface {
                    name: #name,
                    version: #version,
                    docs: #docs,
                    methods: &[#(#described),*],
                };

                #(#packs)*

                #[doc(hidden)]
                #[repr(transparent)]
                #visibility struct __Client(#private::Caller<dyn #ident>);

                impl __Client {
                    #(#calls)*
                }

                // SAFETY: the client wraps a `Caller`, and calls each method by its own position.
                unsafe impl #krate::Interface for dyn #ident {
                    const NAME: &'static str = #name;
                    const SCHEMA: &'static [u8] = #krate::__written!(__MUSTER_INTERFACE);
                    type Client = __Client;
                }

                #(#answers)*

                // SAFETY: the table and the schema come from one list of methods.
                unsafe impl<__Module: #ident> #private::Export<__Module> for dyn #ident {
                    const TABLE: &'static [#krate::raw::Function] = &[#(#functions::<__Module>),*];
                }
            };
        }
    }

    /// The caller's side of a method.
    fn call(&self, position: u32, method: &Method<'_>) -> TokenStream {
        let (krate, visibility) = (&self.krate, &self.item.vis);
        let (name, returns) = (&generated(method.name), &method.returns);
        let docs = method.attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
        let (names, types): (Vec<_>, Vec<_>) = method.arguments.iter().cloned().unzip();
        let (as_arguments, as_reply) = (method.as_arguments(krate), method.as_reply(krate));
        let (pack, scratch) = (pack(names.len()), local(names.len()));
        let label = format!("{}.{}", self.name.value(), text_of(name));
        quote! {
            #(#docs)*
            #[inline]
            #visibility fn #name(&self, #(#names: #types),*) -> #krate::Result<#as_reply::Value> {
                // SAFETY: these are the position and the types that the schema gives.
                unsafe {
                    self.0.call::<#returns, _>(#position, #label, move |#scratch| {
                        #pack(#(#as_arguments::send(#names, #scratch)),*)
                    })
                }
            }
        }
    }

    /// The callee's side of a method.
    fn answer(&self, method: &Method<'_>, function: &Ident) -> TokenStream {
        let (krate, ident, name, returns) =
            (&self.krate, &self.item.ident, method.name, &method.returns);
        let (types, pack) = (method.as_arguments(krate), pack(method.arguments.len()));
        let locals: Vec<_> = (0..types.len()).map(local).collect();
        quote! {
            unsafe extern "C" fn #function<__Module: #ident>(
                __muster_this: *const (),
                __muster_arguments: *const (),
                __muster_out: *mut (),
            ) -> #krate::raw::Status {
                // SAFETY: the host binds this function only to an instance of the module, for a
                // caller whose method has the same types.
                unsafe {
                    #krate::__private::answer::<#returns>(__muster_out, move || {
                        let #pack(#(#locals),*) = __muster_arguments.cast::<#pack<#(#types::Wire),*>>().read();
                        #(let mut #locals = #types::hold(#locals);)*
                        <__Module as #ident>::#name(&*__muster_this.cast(), #(#types::lend(&mut #locals)),*)
                    })
                }
            }
        }
    }
}

/// The user's name for an item that they did not write, and so should get no lints about.
fn generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::call_site().located_at(name.span()));
    name
}

/// The C struct that holds this many arguments.
fn pack(count: usize) -> Ident {
    format_ident!("__Arguments{count}")
}

impl<'a> Method<'a> {
    fn parse(method: &'a TraitItemFn) -> Result<Self> {
        let signature = &method.sig;
        refuse_cfg(
            &method.attrs,
            "an interface has the same methods in every build; remove `cfg`",
        )?;
        refuse_generics(
            &signature.generics,
            "an interface's method has no named lifetimes or type parameters",
        )?;
        let first = signature.to_token_stream().into_iter().next();
        if let Some(qualifier) = first.filter(|token| token.to_string() != "fn") {
            let message = format!("an interface's method is a plain `fn`; remove `{qualifier}`");
            return Err(Error::new(qualifier.span(), message));
        }
        let mut inputs = signature.inputs.iter();
        match inputs.next() {
            Some(FnArg::Receiver(receiver))
                if ["& self", "self : & Self"]
                    .contains(&&*receiver.to_token_stream().to_string()) => {}
            first => {
                let message = "an interface's method takes `&self`, since many threads may call it; \
                               keep what changes in an atomic or a lock";
                return Err(Error::new(
                    first.map_or(signature.ident.span(), Spanned::span),
                    message,
                ));
            }
        }
        let mut arguments = Vec::new();
        for (position, input) in inputs.enumerate() {
            let FnArg::Typed(input) = input else {
                return Err(Error::new_spanned(input, "`self` comes first"));
            };
            refuse_static(input.ty.to_token_stream())?;
            let name = match &*input.pat {
                Pat::Ident(pattern) => pattern.ident.clone(),
                _ => format_ident!("argument_{position}", span = Span::mixed_site()),
            };
            arguments.push((name, &*input.ty));
        }
        let returns = match &signature.output {
            ReturnType::Default => syn::parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        };
        Ok(Self { attributes: &method.attrs, name: &signature.ident, arguments, returns })
    }

    /// `<Type as Argument>` for each argument, placed so that an error points at its type.
    fn as_arguments(&self, krate: &Path) -> Vec<TokenStream> {
        let cast =
            |(_, ty): &(_, &Type)| quote_spanned!(ty.span()=> <#ty as #krate::__private::Argument>);
        self.arguments.iter().map(cast).collect()
    }

    fn as_reply(&self, krate: &Path) -> TokenStream {
        let returns = &self.returns;
        quote_spanned!(returns.span()=> <#returns as #krate::__private::Reply>)
    }

    fn described(&self, krate: &Path) -> TokenStream {
        let write = quote!(#krate::__private::write);
        let (name, docs) = (text_of(self.name), docs(self.attributes));
        let names = self.arguments.iter().map(|(name, _)| text_of(name));
        let (types, reply) = (self.as_arguments(krate), self.as_reply(krate));
        quote! {
            #write::Method {
                name: #name,
                docs: #docs,
                arguments: &[#(#write::Field { name: #names, docs: "", ty: #types::TYPE }),*],
                returns: #reply::TYPE,
                fallible: #reply::FALLIBLE,
            }
        }
    }
}

/// The borrow checker refuses `'static` however it is spelled. This only says it better.
fn refuse_static(ty: TokenStream) -> Result<()> {
    ty.into_iter().try_for_each(|token| match token {
        TokenTree::Group(group) => refuse_static(group.stream()),
        TokenTree::Ident(word) if word == "static" => Err(Error::new(
            word.span(),
            "a borrow ends with the call, since its owner may be reloaded; \
             remove `'static`, or take an owned value",
        )),
        _ => Ok(()),
    })
}
