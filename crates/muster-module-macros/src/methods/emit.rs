//! The schema, the client and the table of a trait's methods.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, ItemTrait, Meta, MetaList, Path};

use super::parse::{Argument, Method};
use crate::syntax::{docs, local, text_of};

pub(super) struct Emitter<'a> {
    pub(super) krate: &'a Path,
    pub(super) item: &'a ItemTrait,
    pub(super) name: &'a str,
    pub(super) version: &'a str,
}

impl Emitter<'_> {
    /// Defines `__MUSTER_INTERFACE`, and `__Client` around a `holder`.
    pub(super) fn common(&self, methods: &[Method<'_>], holder: &TokenStream) -> TokenStream {
        let Self { krate, item, name, version } = self;
        let (ident, visibility, docs) = (&item.ident, &item.vis, docs(&item.attrs));
        let (mut described, mut calls, mut answers) = (vec![], vec![], vec![]);
        let (mut functions, mut packs, mut counts) = (vec![], vec![], vec![]);
        for (position, method) in methods.iter().enumerate() {
            let function = format_ident!("__muster_method_{position}");
            described.push(self.described(method));
            calls.push(self.call(position as u32, method));
            answers.push(self.answer(method, &function));
            functions.push(quote!(#function::<__Module>));
            let count = method.arguments.len();
            if !counts.contains(&count) {
                let (pack, types) = (pack(count), (0..count).map(|n| format_ident!("A{n}")));
                let types = quote!(#(#types),*);
                packs.push(quote!(#[repr(C)] struct #pack<#types>(#types);));
                counts.push(count);
            }
        }
        let (fallback, bounds) = (self.fallback(methods), self.bounds());
        quote! {
            const __MUSTER_INTERFACE: #krate::__private::write::Interface =
                #krate::__private::write::Interface {
                    name: #name,
                    version: #version,
                    docs: #docs,
                    methods: &[#(#described),*],
                };

            #(#packs)*

            #[doc(hidden)]
            #[repr(transparent)]
            #visibility struct __Client(#holder<dyn #ident>);

            impl __Client {
                #(#calls)*
            }

            #fallback
            #(#answers)*

            // SAFETY: the table and the schema come from one list of methods.
            unsafe impl<__Module: #bounds> #krate::__private::Table<__Module> for dyn #ident {
                const TABLE: &'static [#krate::raw::Function] = &[#(#functions),*];
            }
        }
    }

    /// Generated code repeats the user's signatures, so it allows the lints that they do.
    pub(super) fn allowed(&self, methods: &[Method<'_>]) -> TokenStream {
        let mut allowed = TokenStream::new();
        for attribute in methods.iter().flat_map(|it| &it.item.attrs).chain(&self.item.attrs) {
            match &attribute.meta {
                meta if meta.path().is_ident("deprecated") => {
                    allowed.extend(quote!(#[allow(deprecated)]))
                }
                Meta::List(MetaList { path, tokens, .. })
                    if path.is_ident("allow") || path.is_ident("expect") =>
                {
                    allowed.extend(quote!(#[allow(#tokens)]));
                }
                _ => {}
            }
        }
        if allowed.is_empty() {
            allowed
        } else {
            quote!(#[allow(clippy::duplicated_attributes)] #allowed)
        }
    }

    fn bounds(&self) -> TokenStream {
        let ident = &self.item.ident;
        quote!(#ident + ::core::marker::Send + ::core::marker::Sync)
    }

    fn described(&self, method: &Method<'_>) -> TokenStream {
        let Method { item, returns, is_async, is_exclusive, .. } = method;
        let (krate, name, docs) = (self.krate, text_of(&item.sig.ident), docs(&item.attrs));
        let (write, has_default) = (quote!(#krate::__private::write), item.default.is_some());
        let reply = quote_spanned!(returns.span()=> <#returns as #krate::__private::Reply>);
        let arguments = method.arguments.iter().map(|argument| {
            let (name, ty) = (text_of(&argument.name), self.type_of(argument, *is_async));
            quote!(#write::Field { name: #name, docs: "", ty: #ty })
        });
        quote! {
            #write::Method {
                name: #name,
                docs: #docs,
                arguments: &[#(#arguments),*],
                returns: #reply::TYPE,
                fallible: #reply::FALLIBLE,
                is_async: #is_async,
                is_exclusive: #is_exclusive,
                has_default: #has_default,
            }
        }
    }

    fn type_of(&self, argument: &Argument<'_>, is_async: bool) -> TokenStream {
        let (krate, cast) = (self.krate, self.as_argument(argument));
        if let Some(reference) = argument.opaque {
            let is_mutable = reference.mutability.is_some();
            let pointee = &reference.elem;
            let spelling = pointee.to_token_stream().to_string().replace(' ', "").replacen(
                "dyn",
                "dyn ",
                usize::from(matches!(**pointee, syn::Type::TraitObject(_))),
            );
            return quote! {
                &#krate::__private::write::Type::Opaque {
                    is_mutable: #is_mutable,
                    build: {
                        use #krate::__private::NoExtent as _;
                        #krate::__private::build!()
                            ^ #krate::__unique_id!()
                            ^ #krate::__private::Extent::<#pointee>::BITS
                    },
                    spelling: #spelling,
                }
            };
        }
        if !is_async {
            return quote!(#cast::TYPE);
        }
        let message = "an async method cannot borrow mutably, or borrow a closure; \
                       take a `Vec` and return it, or take a `muster::Callback`";
        quote_spanned!(argument.ty.span()=> { ::core::assert!(#cast::CAN_DETACH, #message); #cast::TYPE })
    }

    /// `<Type as Argument>`, placed so that an error points at the type.
    fn as_argument(&self, Argument { ty, .. }: &Argument<'_>) -> TokenStream {
        let krate = self.krate;
        quote_spanned!(ty.span()=> <#ty as #krate::__private::Argument>)
    }

    /// The caller's side of a method.
    fn call(&self, position: u32, method: &Method<'_>) -> TokenStream {
        let (krate, visibility, returns) = (self.krate, &self.item.vis, &method.returns);
        let (private, name) = (quote!(#krate::__private), generated(&method.item.sig.ident));
        let is_for_callers =
            |it: &&syn::Attribute| it.path().is_ident("doc") || it.path().is_ident("deprecated");
        let docs = method.item.attrs.iter().filter(is_for_callers);
        let label = format!("{}.{}", self.name, text_of(&name));
        let (pack, scratch, entered) = (pack(method.arguments.len()), local(0), local(1));
        let sent =
            method.arguments.iter().map(|argument| match (&argument.name, argument.opaque) {
                (name, Some(_)) => quote!(#private::AnyReference::new(#name)),
                (name, None) => {
                    let cast = self.as_argument(argument);
                    quote!(#cast::send(#name, #scratch))
                }
            });
        let (enter, call, fall_back) = match method.is_async {
            true => (quote!(#private::enter_async), quote!(begin), quote!(fall_back_later)),
            false => (quote!(#krate::raw::Callee::enter), quote!(call), quote!(fall_back)),
        };
        let Spelled { head, parameters, names, mutable, wait } = Spelled::new(method);
        let is_exclusive = method.is_async.then_some(method.is_exclusive).into_iter();
        let claim = method.is_exclusive.then(|| quote!(self.0.claim::<#returns>(#label)?;));
        let default = method.item.default.as_ref().map(|_| {
            let (body, lazily) = (default_name(method), (!method.is_async).then(|| quote!(move ||)));
            let address = if method.is_exclusive { quote!(from_mut) } else { quote!(from_ref) };
            quote! {
                if #private::is_missing(&#entered) {
                    ::core::mem::drop(#entered);
                    // SAFETY: the fallback is a transparent wrapper of the client.
                    let #entered = unsafe { &#mutable *::core::ptr::#address(self).cast::<__Fallback>() };
                    return #private::#fall_back::<#returns>(#label, #lazily #entered.#body(#names)) #wait;
                }
            }
        });
        let outcome = quote_spanned!(returns.span()=> #krate::__private::Outcome<#returns>);
        quote! {
            #(#docs)*
            #[inline]
            #visibility #head #name(#parameters) -> #outcome {
                #claim
                // SAFETY: these are the position and the types that the schema gives.
                let #entered = unsafe { #enter(self.0.callee(), #position, #label #(, #is_exclusive)*) } #wait;
                #default
                (unsafe { #private::#call::<#returns, _>(#entered, #label, move |#scratch| #pack(#(#sent),*)) }) #wait
            }
        }
    }

    /// The trait, implemented by calling through a client, for default bodies to run on.
    fn fallback(&self, methods: &[Method<'_>]) -> Option<TokenStream> {
        methods.iter().find(|method| method.item.default.is_some())?;
        let (krate, ident) = (self.krate, &self.item.ident);
        let (mut bodies, mut forwards) = (vec![], vec![]);
        for method in methods {
            let (name, returns) = (&method.item.sig.ident, &method.returns);
            let Spelled { head, parameters, names, wait, .. } = Spelled::new(method);
            forwards.push(quote! {
                #head #name(#parameters) -> #returns {
                    #krate::__private::as_declared::<#returns>(self.0.#name(#names) #wait)
                }
            });
            if let Some(body) = &method.item.default {
                // The user's own `self`, since the body may be from another macro's expansion.
                let (name, receiver) = (default_name(method), method.item.sig.inputs.first());
                let arguments = method
                    .arguments
                    .iter()
                    .map(|Argument { pattern, ty, .. }| quote!(#pattern: #ty));
                bodies.push(quote!(#head #name(#receiver, #(#arguments),*) -> #returns #body));
            }
        }
        Some(quote! {
            #[repr(transparent)]
            struct __Fallback(__Client);

            // The trait's own copy of each body gets the lints.
            #[allow(warnings, clippy::all, clippy::pedantic)]
            impl __Fallback {
                #(#bodies)*
            }

            impl #ident for __Fallback {
                #(#forwards)*
            }
        })
    }

    /// The callee's side of a method.
    fn answer(&self, method: &Method<'_>, function: &Ident) -> TokenStream {
        let (krate, ident, bounds) = (self.krate, &self.item.ident, self.bounds());
        let (name, returns) = (&method.item.sig.ident, &method.returns);
        let (mut locals, mut wires, mut holds, mut lent) = (vec![], vec![], vec![], vec![]);
        for (position, argument) in method.arguments.iter().enumerate() {
            let (local, cast) = (local(position), self.as_argument(argument));
            if let Some(reference) = argument.opaque {
                wires.push(quote!(#krate::__private::AnyReference));
                lent.push(quote!(#local.get::<#reference>()));
            } else {
                wires.push(quote!(#cast::Wire));
                holds.push(quote!(let mut #local = #cast::hold(#local);));
                holds.extend(method.is_async.then(|| quote!(#cast::detach(&mut #local);)));
                lent.push(quote!(#cast::lend(&mut #local)));
            }
            locals.push(local);
        }
        let this = match method.is_exclusive {
            true => quote!(&mut *__muster_this.cast_mut().cast()),
            false => quote!(&*__muster_this.cast()),
        };
        let run = quote!(<__Module as #ident>::#name(#this, #(#lent),*));
        let (answer, run) = match method.is_async {
            true => (quote!(answer_later::<#returns, _>), quote!(async move { #run.await })),
            false => (quote!(answer::<#returns>), run),
        };
        let pack = pack(locals.len());
        quote! {
            unsafe extern "C" fn #function<__Module: #bounds>(
                __muster_this: *const (),
                __muster_arguments: *const (),
                __muster_out: *mut (),
            ) -> #krate::raw::Status {
                // SAFETY: the host binds this function only to an instance of the module, for a
                // caller whose method has the same types.
                unsafe {
                    #krate::__private::#answer(__muster_out, move || {
                        let #pack(#(#locals),*) = __muster_arguments.cast::<#pack<#(#wires),*>>().read();
                        #(#holds)*
                        #run
                    })
                }
            }
        }
    }
}

/// The parts of a function that has a method's signature.
struct Spelled {
    head: TokenStream,
    parameters: TokenStream,
    names: TokenStream,
    mutable: Option<TokenStream>,
    wait: Option<TokenStream>,
}

impl Spelled {
    fn new(method: &Method<'_>) -> Self {
        let names = method.arguments.iter().map(|argument| &argument.name);
        let (also, types) = (names.clone(), method.arguments.iter().map(|argument| argument.ty));
        let mutable = method.is_exclusive.then(|| quote!(mut));
        Self {
            head: if method.is_async { quote!(async fn) } else { quote!(fn) },
            parameters: quote!(&#mutable self, #(#names: #types),*),
            names: quote!(#(#also),*),
            mutable,
            wait: method.is_async.then(|| quote!(.await)),
        }
    }
}

fn default_name(method: &Method<'_>) -> Ident {
    format_ident!("__muster_default_{}", method.item.sig.ident)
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
