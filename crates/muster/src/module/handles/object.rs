//! Objects: values with methods, which one module makes and another holds.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use std::sync::{PoisonError, RwLock};
use std::vec::Vec;

use muster_record::write::Type;

use super::{Anchor, HandleWire, Held, Kind};
use crate::module::abi::{Reply, Scratch};
use crate::raw::{Callee, Class, Function, Pass, Route, Runtime, Span, Wake};
use crate::{Abi, Implements, Result};

/// `dyn Trait`, for a trait marked [`#[object]`](macro@crate::object).
///
/// # Safety
///
/// Only that attribute implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the type of an object",
    label = "write `dyn Trait`, for a trait marked `#[muster::object]`"
)]
pub unsafe trait ObjectType: Kind + 'static {
    #[doc(hidden)]
    const TYPE: &'static Type;

    /// Has the trait's methods, each returning a [`Result`]. An [`Object`] dereferences to it.
    type Client;

    #[doc(hidden)]
    fn tables() -> &'static Tables;
}

/// A value that one module makes and another holds and calls, such as a file or a transaction.
///
/// It has each method of the trait, as an [`Import`](crate::Import) does. It belongs to the module
/// that first gives it away. Just before that module stops, the value is dropped, and calls fail
/// with [`Stale`](crate::ErrorKind::Stale) from then on.
pub struct Object<T: ?Sized + ObjectType>(Receiver<T>);

/// A handle that is known to be for `T`.
pub struct Receiver<T: ?Sized> {
    bound: Bound,
    kind: PhantomData<fn(&T) -> &T>,
}

/// A handle, with its functions in the order of its holder's methods.
pub struct Bound {
    held: Held,
    table: Functions,
}

type Functions = &'static [Option<Function>];

/// These are not methods, so that they can never hide one of the trait.
impl<T: ?Sized + ObjectType> Object<T> {
    /// Makes an object of a value that implements the trait.
    pub fn new(value: impl Implements<T>) -> Self {
        Self::bind(Held::new(value))
    }

    /// Whether its owner has stopped: `Object::is_stale(&file)`.
    pub fn is_stale(this: &Self) -> bool {
        this.0.bound.held.is_stale()
    }

    fn bind(held: Held) -> Self {
        let table = T::tables().of(&held, T::METHODS);
        Self(Receiver { bound: Bound { held, table }, kind: PhantomData })
    }
}

impl<T: ?Sized> Receiver<T> {
    /// What its calls go through.
    #[inline(always)]
    pub fn callee(&self) -> &Bound {
        &self.bound
    }

    /// Lets a method that takes `&mut self` go ahead.
    ///
    /// # Errors
    ///
    /// If a future that borrows the object was leaked.
    #[inline]
    pub fn claim<R: Reply>(&mut self, label: &str) -> Result<(), crate::Error<R::Returned>> {
        if self.bound.held.is_alone() {
            return Ok(());
        }
        Err(self.bound.held.leaked(label).typed(None))
    }
}

// SAFETY: `Tables` has put the class's functions in the order of the holder's methods.
unsafe impl Callee for Bound {
    #[inline]
    unsafe fn enter_or_wait(
        &self,
        position: u32,
        label: &str,
        wake: *const Wake,
    ) -> Result<Pass<'_>> {
        // SAFETY: the function is of the handle's class, and the caller's contract is the same.
        unsafe { self.held.enter(self.table[position as usize], label, wake) }
    }

    fn anchor(&self, is_exclusive: bool) -> Option<Anchor> {
        Some(self.held.anchor(is_exclusive))
    }
}

/// For one trait in one binary: the table for each class of object that has come by.
///
/// An object may pass through modules that know fewer of its methods, so the last holder's types
/// are compared with the maker's own.
pub struct Tables {
    methods: usize,
    by_class: RwLock<Vec<(usize, Functions)>>,
}

impl Tables {
    /// For a trait with this many methods.
    pub const fn new(methods: usize) -> Self {
        Self { methods, by_class: RwLock::new(Vec::new()) }
    }

    fn of(&self, held: &Held, wanted: &[u8]) -> Functions {
        let class = core::ptr::from_ref::<Class>(held.cell().class).addr();
        let find = |known: &[(usize, _)]| known.iter().rfind(|it| it.0 == class).map(|it| it.1);
        if let Some(table) = find(&self.by_class.read().unwrap_or_else(PoisonError::into_inner)) {
            return table;
        }
        let mut known = self.by_class.write().unwrap_or_else(PoisonError::into_inner);
        find(&known).unwrap_or_else(|| known.push_mut((class, self.bind(held, wanted).leak())).1)
    }

    fn bind(&self, held: &Held, wanted: &[u8]) -> Vec<Option<Function>> {
        let (offered, functions) = (held.cell().class.schema, held.functions());
        let mut positions = std::vec![u32::MAX; self.methods];
        // SAFETY: a class has its schema, and the host writes no more positions than there are.
        unsafe {
            if offered.as_slice::<u8>() == wanted {
                return functions.iter().copied().map(Some).collect();
            }
            if let Some((runtime, _)) = Runtime::current() {
                (runtime.bind)(Span::new(wanted), offered, positions.as_mut_ptr(), self.methods);
            }
        }
        positions.into_iter().map(|position| functions.get(position as usize).copied()).collect()
    }
}

impl<T: ?Sized + ObjectType> Deref for Object<T> {
    type Target = T::Client;

    #[inline(always)]
    fn deref(&self) -> &T::Client {
        // SAFETY: `#[object]` makes the client a transparent wrapper of `Receiver<T>`.
        unsafe { &*core::ptr::from_ref(&self.0).cast() }
    }
}

impl<T: ?Sized + ObjectType> DerefMut for Object<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T::Client {
        // SAFETY: as for `deref`.
        unsafe { &mut *core::ptr::from_mut(&mut self.0).cast() }
    }
}

impl<T: ?Sized + ObjectType> fmt::Debug for Object<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object<{}>", core::any::type_name::<T>())
    }
}

// SAFETY: an object is a handle.
unsafe impl<T: ?Sized + ObjectType> Abi for Object<T> {
    type Wire = HandleWire;
    const TYPE: &'static Type = T::TYPE;

    fn into_wire(self, route: Route) -> HandleWire {
        self.0.bound.held.into_wire(route)
    }

    fn view(&self, _: &mut Scratch) -> HandleWire {
        self.0.bound.held.view()
    }

    unsafe fn from_wire(wire: HandleWire, route: Route) -> Self {
        // SAFETY: the caller's contract is the same.
        Self::bind(unsafe { Held::from_wire(wire, route) })
    }
}

crate::__by_value!([T: ?Sized + ObjectType] Object<T>);
