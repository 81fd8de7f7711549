//! Callbacks: closures that one module makes and another calls.

// `Fn(A)` and `Fn(&A)` get an impl each. They could overlap only if a reference were `Abi`.
#![expect(coherence_leak_check)]

use core::fmt;
use core::marker::PhantomData;

use core::ops::Deref;
use core::ptr;
use std::boxed::Box;

use muster_record::Closure;
use muster_record::write::Type;

use super::{HandleWire, Held, Kind};
use crate::module::abi::{AnyReference, Argument, ByValue, Outcome, Pointee, Reply, Scratch};
use crate::module::call::answer::answer;
use crate::module::call::call;
use crate::module::call::fallback::as_declared;
use crate::module::export::Table;
use crate::raw::{Function, Mark, Pass, Route, Status};
use crate::{Abi, Implements, Result};

const LABEL: &str = "callback";

/// `dyn Fn(..) -> R`, with up to three arguments. Each is an [`Abi`] value, `&str`, `&T` or `&[T]`,
/// and `R` is what a method may return.
///
/// # Safety
///
/// Only Muster implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the signature of a callback",
    label = "write `dyn Fn(..) -> R`, with no `Send` or `Sync`",
    note = "it has up to three arguments, each an `Abi` value, `&str`, `&T` or `&[T]`"
)]
pub unsafe trait Signature: Kind + 'static {
    /// Has the method `call`. A [`Callback`] dereferences to it.
    type Client;
    #[doc(hidden)]
    const RETURNS: &'static Type;
    #[doc(hidden)]
    const ARGUMENTS: &'static [&'static Type];
}

/// A closure that another module keeps and calls later, from any thread.
///
/// ```
/// let shout = muster::Callback::<dyn Fn(&str) -> String>::new(|text: &str| text.to_uppercase());
/// assert_eq!(shout.call("hey")?, "HEY");
/// # Ok::<(), muster::Error>(())
/// ```
///
/// `call` takes its arguments, and returns what a method of an [`Import`](crate::Import) does.
///
/// It belongs to the module that first gives it away. Just before that module stops, the closure is
/// dropped, and calls fail with [`Stale`](crate::ErrorKind::Stale) from then on. For a closure that
/// is used only during a call, take `&mut dyn FnMut(..)` or `&dyn Fn(..)`.
pub struct Callback<S: ?Sized + Signature>(Held, PhantomData<fn(&S) -> &S>);

impl<S: ?Sized + Signature> Callback<S> {
    /// Makes a callback of a closure. Write out the types of its arguments.
    pub fn new(closure: impl Implements<S>) -> Self {
        Self(Held::new(closure), PhantomData)
    }

    /// Whether its owner has stopped, so that it can be thrown away.
    pub fn is_stale(&self) -> bool {
        self.0.is_stale()
    }
}

impl<S: ?Sized + Signature> Deref for Callback<S> {
    type Target = S::Client;

    #[inline]
    fn deref(&self) -> &S::Client {
        // SAFETY: the client is a transparent wrapper of a handle with this signature.
        unsafe { &*ptr::from_ref(&self.0).cast() }
    }
}

impl<S: ?Sized + Signature> fmt::Debug for Callback<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Callback<{}>", core::any::type_name::<S>())
    }
}

// SAFETY: a callback is a handle.
unsafe impl<S: ?Sized + Signature> Abi for Callback<S> {
    type Wire = HandleWire;
    const TYPE: &'static Type = &Type::Callback(Closure::Owned, S::RETURNS, S::ARGUMENTS);

    fn into_wire(self, route: Route) -> HandleWire {
        self.0.into_wire(route)
    }

    fn view(&self, _: &mut Scratch) -> HandleWire {
        self.0.view()
    }

    unsafe fn from_wire(wire: HandleWire, route: Route) -> Self {
        // SAFETY: the caller's contract is the same.
        Self(unsafe { Held::from_wire(wire, route) }, PhantomData)
    }
}

crate::__by_value!([S: ?Sized + Signature] Callback<S>);

/// The wire form of a closure that is borrowed for a call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LentClosure {
    /// Its instance is the address of a copy of `context`.
    function: Function,
    context: AnyReference,
    /// From the callee back to the closure.
    route: Route,
}

impl LentClosure {
    fn new<Reference>(closure: Reference, function: Function, scratch: &Scratch) -> Self {
        Self { function, context: AnyReference::new(closure), route: scratch.route().back() }
    }

    /// The closure's owner is waiting for this call to end, so there is no gate to pass.
    fn enter(&self) -> Result<Pass<'_>> {
        Pass::new(
            Mark::NONE,
            Some(self.function),
            (&raw const self.context).cast(),
            &self.route,
            LABEL,
        )
    }
}

/// The arguments of a callback. Those that it does not have are `()`.
#[repr(C)]
struct Pack<A = (), B = (), C = ()>(A, B, C);

/// Calls `signature!` with each way for these arguments to be taken by value or by reference.
macro_rules! each_form {
    ([$($done:tt)*] [$($unused:tt)*]) => { signature!([$($unused)*] $($done)*); };
    ([$($done:tt)*] $unused:tt $name:ident $ty:ident $($rest:ident)*) => {
        each_form!([$($done)* $name $ty [ByValue] [$ty] [$ty]] $unused $($rest)*);
        each_form!([$($done)* $name $ty [Pointee + ?Sized] [&$ty] [&'static $ty]] $unused $($rest)*);
    };
}

macro_rules! signature {
    ([$($unused:tt)*] $($name:ident $ty:ident [$($bound:tt)*] [$taken:ty] [$named:ty])*) => { const _: () = {
        /// Has the functions that differ with the signature.
        #[repr(transparent)]
        pub struct Client<R, $($ty: ?Sized),*>(Held, PhantomData<fn($(&$ty),*) -> R>);

        // SAFETY: a callback has no methods.
        unsafe impl<R: Reply, $($ty: $($bound)*),*> Kind for dyn Fn($($taken),*) -> R {
            const METHODS: &'static [u8] = &[];
        }

        // SAFETY: these are the types that `Client` sends and takes.
        unsafe impl<R: Reply, $($ty: $($bound)*),*> Signature for dyn Fn($($taken),*) -> R {
            type Client = Client<R, $($ty),*>;
            const RETURNS: &'static Type = R::TYPE;
            const ARGUMENTS: &'static [&'static Type] = &[$(<$named as Argument>::TYPE),*];
        }

        impl<R: Reply, $($ty: $($bound)*),*> Client<R, $($ty),*> {
            /// Calls the closure.
            pub fn call(&self, $($name: $taken),*) -> Outcome<R> {
                let function = self.0.functions().first().copied();
                // SAFETY: the function is of the handle's class, which has this signature.
                unsafe { Self::send(self.0.enter(function, LABEL, ptr::null()), $($name),*) }
            }

            unsafe fn send(entered: Result<Pass<'_>>, $($name: $taken),*) -> Outcome<R> {
                // SAFETY: the host has checked that the closure has this signature.
                unsafe {
                    call::<R, _>(entered, LABEL, |_scratch| {
                        Pack($(Argument::send($name, _scratch),)* $($unused,)*)
                    })
                }
            }

            /// Its instance is the address of a reference to the closure.
            unsafe extern "C" fn answer<Reference: FnMut($($taken),*) -> R>(
                closure: *const (),
                arguments: *const (),
                out: *mut (),
            ) -> Status {
                // SAFETY: the caller passes such a reference, and what `send` has packed.
                unsafe {
                    answer(out, || {
                        let Pack($($name,)* ..) =
                            arguments.cast::<Pack<$(<$named as Argument>::Wire),*>>().read();
                        closure.cast::<Reference>().read()(
                            $(<$named as Argument>::lend(&mut <$named as Argument>::hold($name))),*
                        )
                    })
                }
            }

            unsafe extern "C" fn answer_owned<F: Fn($($taken),*) -> R>(
                closure: *const (),
                arguments: *const (),
                out: *mut (),
            ) -> Status {
                // SAFETY: the instance of an owned callback is the closure itself.
                unsafe { Self::answer::<&F>((&raw const closure).cast(), arguments, out) }
            }

            unsafe fn proxy(lent: LentClosure) -> Box<dyn Fn($($taken),*) -> R> {
                // SAFETY: the proxy is dropped before the call that lent the closure ends.
                Box::new(move |$($name),*| as_declared(unsafe { Self::send(lent.enter(), $($name),*) }))
            }
        }

        // SAFETY: the function takes an `F`, and has the signature.
        unsafe impl<F: Fn($($taken),*) -> R, R: Reply, $($ty: $($bound)*),*> Table<F>
            for dyn Fn($($taken),*) -> R
        {
            const TABLE: &'static [Function] = &[Client::<R, $($ty),*>::answer_owned::<F>];
        }

        lent_closure!(Shared [] Fn $($ty [$($bound)*] [$taken])*);
        lent_closure!(Exclusive [mut] FnMut $($ty [$($bound)*] [$taken])*);
    };};
}

macro_rules! lent_closure {
    ($how:ident [$($mut:tt)?] $trait:ident $($ty:ident [$($bound:tt)*] [$taken:ty])*) => {
        // SAFETY: a borrowed callback is a `LentClosure`, which `Client` calls with its signature.
        #[diagnostic::do_not_recommend]
        unsafe impl<R: Reply, $($ty: $($bound)*),*> Argument
            for &$($mut)? (dyn $trait($($taken),*) -> R + '_)
        {
            type Wire = LentClosure;
            type Held = Box<dyn Fn($($taken),*) -> R>;
            type Lent<'call> = &'call $($mut)? (dyn $trait($($taken),*) -> R + 'call);
            const TYPE: &'static Type = &Type::Callback(
                Closure::$how,
                R::TYPE,
                <dyn Fn($($taken),*) -> R as Signature>::ARGUMENTS,
            );
            const CAN_DETACH: bool = false;

            fn send(self, scratch: &mut Scratch) -> LentClosure {
                LentClosure::new(self, Client::<R, $($ty),*>::answer::<Self>, scratch)
            }

            unsafe fn hold(wire: LentClosure) -> Self::Held {
                // SAFETY: the caller's contract is the same.
                unsafe { Client::<R, $($ty),*>::proxy(wire) }
            }

            fn lend(held: &mut Self::Held) -> Self::Lent<'_> {
                held
            }
        }
    };
}

each_form!([][()()()]);
each_form!([] [() ()] a A);
each_form!([] [()] a A b B);
each_form!([] [] a A b B c C);
