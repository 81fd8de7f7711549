//! Calls into a module's own code: create, start, stop, save and destroy.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::Arc;

use muster::raw::{self, Buffer, Code, Function, Method, ParamCell, Setup, Span, Status};
use muster_plan::Module;

use crate::library::PrivateCopy;
use crate::link::Link;
use crate::services::Services;
use crate::{Error, logging};

/// The CBOR of each state field, by name.
pub(crate) type State = BTreeMap<String, Vec<u8>>;

/// One version of a module, whose code is in memory.
#[derive(Clone)]
pub(crate) struct Edition {
    module: Arc<Module>,
    code: &'static Code,
    _file: Option<Arc<PrivateCopy>>,
}

impl Edition {
    /// # Safety
    ///
    /// `reference` is the address of the pointer in the record that `module` was read from, in a
    /// trusted binary that is never unmapped.
    pub(crate) unsafe fn new(
        module: Arc<Module>,
        reference: usize,
        file: Option<Arc<PrivateCopy>>,
    ) -> Self {
        // SAFETY: a module's record points to its code.
        let code = unsafe { ptr::with_exposed_provenance::<&Code>(reference).read() };
        Self { module, code, _file: file }
    }

    pub(crate) fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// # Safety
    ///
    /// `function` is of this edition, takes these arguments, and gives a `Value`.
    unsafe fn call<Value: Copy>(
        &self,
        doing: &str,
        function: Function,
        instance: *const (),
        arguments: *const (),
    ) -> Result<Value, Error> {
        // SAFETY: the caller vouches for the call.
        let outcome = unsafe { raw::outcome(|out| function(instance, arguments, out)) };
        outcome.map_err(|(status, message)| {
            let ending = if status == Status::PANICKED { "panicked" } else { "failed" };
            let cause = format!("{ending} while {doing}: {message}");
            Error::Lifecycle { module: (&*self.module).into(), cause }
        })
    }
}

/// A module's struct. Its owner keeps calls out while it uses `&mut self` or drops it.
pub(crate) struct Instance(Serving);

/// An instance as links see it.
#[derive(Clone)]
pub(crate) struct Serving {
    edition: Edition,
    pointer: *const (),
}

// SAFETY: every module is `Send + Sync`.
unsafe impl Send for Serving {}

impl Serving {
    pub(crate) fn module(&self) -> &Module {
        &self.edition.module
    }

    pub(crate) fn method(&self, export: usize, position: usize) -> Method {
        assert!(position < self.module().exports[export].methods.len());
        // SAFETY: the code has a table for each export of the record, with a function for each
        // method, and both positions have been checked.
        let function = unsafe { *(*self.edition.code.exports.add(export)).add(position) };
        Method { function: Some(function), instance: self.pointer }
    }
}

impl Instance {
    pub(crate) fn create(
        edition: &Edition,
        links: &[Arc<Link>],
        params: &[Arc<ParamCell>],
        state: &State,
    ) -> Result<Self, Error> {
        let module = &edition.module;
        let wanted = module.imports.iter().map(|import| &import.interface);
        assert!(wanted.eq(links.iter().map(|link| &link.interface)));
        assert_eq!(params.len(), module.params.len());
        let imports: Vec<*const raw::Link> =
            links.iter().map(|link| Arc::as_ptr(link).cast()).collect();
        let params: Vec<_> = params.iter().map(Arc::as_ptr).collect();
        let saved = |name| Span::new(state.get(name).map_or(&[][..], Vec::as_slice));
        let state: Vec<_> = module.state.iter().map(saved).collect();
        let setup =
            Setup { imports: imports.as_ptr(), params: params.as_ptr(), state: state.as_ptr() };
        let (create, setup) = (edition.code.create, (&raw const setup).cast());
        // SAFETY: the setup has what the record asks for, as the assertions show.
        let pointer = unsafe { edition.call("being created", create, ptr::null(), setup) }?;
        Ok(Self(Serving { edition: edition.clone(), pointer }))
    }

    pub(crate) fn serving(&self) -> Serving {
        self.0.clone()
    }

    pub(crate) fn start(&mut self, services: &Arc<Services>) -> Result<(), Error> {
        let Serving { edition, pointer } = &self.0;
        // SAFETY: `start` takes the instance and services.
        unsafe {
            edition.call("starting", edition.code.start, *pointer, Arc::as_ptr(services).cast())
        }
    }

    /// A panic here is only logged: refusing would block the reload that mends it.
    pub(crate) fn stop(&mut self) {
        self.finish("stopping", self.0.edition.code.stop);
    }

    pub(crate) fn save(&mut self) -> Result<State, Error> {
        let Serving { edition, pointer } = &self.0;
        let fields = edition.module.state.iter().enumerate().map(|(position, name)| {
            let (save, position) = (edition.code.save, (&raw const position).cast());
            // SAFETY: `save` takes the instance and a field's position, and gives away bytes.
            let bytes = unsafe {
                edition.call::<Buffer>("saving its state", save, *pointer, position)?.into_vec()
            };
            Ok((name.clone(), bytes))
        });
        fields.collect()
    }

    fn finish(&mut self, doing: &str, function: Function) {
        // SAFETY: `stop` and `destroy` take the instance alone, and give nothing.
        let outcome =
            unsafe { self.0.edition.call::<()>(doing, function, self.0.pointer, ptr::null()) };
        outcome.unwrap_or_else(logging::error);
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.finish("being dropped", self.0.edition.code.destroy);
    }
}
