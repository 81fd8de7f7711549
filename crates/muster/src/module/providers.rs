//! Imports of every provider of an interface.

use core::fmt;
use std::sync::{Arc, PoisonError, RwLock};
use std::vec::Vec;

use super::import::ImportField;
use super::raw::Link;
use crate::{Context, Import, Interface};

/// Every module that exports an interface, as they come and go.
///
/// A module gets one through an `#[import]` field. The providers that are loaded with it start
/// first, unless they depend on it. It keeps none of them from being unloaded.
pub struct Providers<I: ?Sized + Interface> {
    context: Context,
    known: RwLock<Known<I>>,
}

/// The host's count of changes when the providers were asked for, and the providers.
type Known<I> = (Option<u64>, Arc<[Import<I>]>);

impl<I: ?Sized + Interface> Providers<I> {
    /// Those that run now, sorted by name. [`Import::provider`] gives each name.
    pub fn all(&self) -> Arc<[Import<I>]> {
        let changes = self.context.changes();
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        if known.0 == changes {
            return known.1.clone();
        }
        drop(known);
        let present: Arc<[_]> = self.context.providers().into();
        *self.known.write().unwrap_or_else(PoisonError::into_inner) = (changes, present.clone());
        present
    }

    /// The one of this name, if it runs now.
    pub fn get(&self, provider: &str) -> Option<Import<I>> {
        let all = self.all();
        let position =
            all.binary_search_by(|import| Import::provider(import).cmp(provider)).ok()?;
        Some(all[position].clone())
    }

    /// These providers and no host, for a unit test. Name them with [`Import::fake_named`].
    pub fn fake(imports: impl IntoIterator<Item = Import<I>>) -> Self {
        let mut imports: Vec<_> = imports.into_iter().collect();
        imports.sort_by(|left, right| Import::provider(left).cmp(Import::provider(right)));
        Self { context: Context::fake(""), known: RwLock::new((None, imports.into())) }
    }
}

impl<I: ?Sized + Interface> Clone for Providers<I> {
    fn clone(&self) -> Self {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner).clone();
        Self { context: self.context.clone(), known: RwLock::new(known) }
    }
}

impl<I: ?Sized + Interface> fmt::Debug for Providers<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.all().iter()).finish()
    }
}

// SAFETY: it uses no link.
unsafe impl<I: ?Sized + Interface> ImportField for Providers<I> {
    const SCHEMA: &'static [u8] = I::SCHEMA;
    const IS_MANY: bool = true;

    unsafe fn fill(_: *const Link, context: &Context) -> Self {
        Self { context: context.clone(), known: RwLock::new((None, Arc::new([]))) }
    }
}
