//! Calls into a module's own code: create, start, stop, save and destroy.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::Path;
use std::ptr;
use std::sync::Arc;

use muster::raw::{self, Buffer, Change, Function, Method, Offer, Setup, Span, Status};
use muster_plan::{Module, Value};

use crate::directory::Directory;
use crate::library::Library;
use crate::link::{Importer, Link};
use crate::params::Cell;
use crate::services::Services;
use crate::{Error, logging, runtime};

/// The CBOR of each state field, by name.
pub(crate) type State = BTreeMap<String, Vec<u8>>;

/// One version of a module's code, in memory.
#[derive(Clone)]
pub(crate) struct Code {
    /// As its record has it.
    pub(crate) declared: Arc<Module>,
    /// Where its resources are.
    pub(crate) folder: Arc<Path>,
    pub(crate) home: Home,
    functions: &'static raw::Code,
}

#[derive(Clone)]
pub(crate) enum Home {
    Program,
    Library(Arc<Library>),
    /// A value of the application's, which `create` gets as its instance.
    Provided(Arc<dyn Any + Send + Sync>),
}

impl Code {
    /// # Safety
    ///
    /// `functions` agree with `declared`, and are trusted.
    pub(crate) unsafe fn new(
        declared: Arc<Module>,
        functions: &'static raw::Code,
        home: Home,
        folder: Arc<Path>,
    ) -> Self {
        Self { declared, folder, home, functions }
    }

    pub(crate) fn library(&self) -> Option<&Arc<Library>> {
        if let Home::Library(library) = &self.home { Some(library) } else { None }
    }

    /// Whether it may free what the program has allocated, and the other way round.
    pub(crate) fn shares_heap(&self) -> bool {
        self.library().is_none_or(|library| library.shares_heap)
    }
}

/// Code, under the name and with the choice of providers that settings have given it.
#[derive(Clone)]
pub(crate) struct Edition {
    pub(crate) module: Arc<Module>,
    pub(crate) code: Code,
}

impl Edition {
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
        let call = || unsafe { raw::outcome(|out| function(instance, arguments, out)) };
        runtime::on_behalf_of(&self.module, call).map_err(|(status, message)| {
            let ending = if status == Status::PANICKED { "panicked" } else { "failed" };
            let cause = format!("{ending} while {doing}: {message}");
            Error::Lifecycle { module: (&*self.module).into(), cause }
        })
    }
}

/// A module's struct. Its owner keeps calls out while it uses `&mut self` or drops it.
pub(crate) struct Instance {
    serving: Serving,
    services: Arc<Services>,
    /// What its imports at run time end with.
    _life: Arc<()>,
}

/// An instance as links see it.
#[derive(Clone)]
pub(crate) struct Serving {
    edition: Edition,
    pointer: *const (),
    /// For each export, once it has started.
    offers: Vec<Offer>,
}

// SAFETY: every module is `Send + Sync`, and so is what it exports.
unsafe impl Send for Serving {}

impl Serving {
    pub(crate) fn module(&self) -> &Module {
        &self.edition.module
    }

    pub(crate) fn method(&self, export: usize, position: usize) -> Method {
        assert!(position < self.module().exports[export].methods.len());
        let Offer { instance, functions } = self.offers[export];
        // SAFETY: an offer has a constant function for each method of its export.
        Method { function: Some(unsafe { *functions.add(position) }), instance }
    }

    /// Asks the hook of the parameter at `position`.
    ///
    /// # Safety
    ///
    /// The instance is alive, and the value is of that parameter's type.
    pub(crate) unsafe fn change(&self, position: usize, value: &Value) -> Result<(), Error> {
        let (text, name) = (value.to_string(), &self.module().params[position].name);
        let change = Change { position, bits: value.bits(), text: Span::new(text.as_bytes()) };
        let (doing, function) =
            (format!("setting `{name}` to `{text}`"), self.edition.code.functions.change);
        // SAFETY: `change` takes the instance and a change, and gives nothing.
        unsafe { self.edition.call(&doing, function, self.pointer, (&raw const change).cast()) }
    }
}

/// What an instance is made from. Each list follows the order of the module's record.
pub(crate) struct Makings<'a> {
    pub(crate) importer: Importer,
    pub(crate) links: Vec<Option<Arc<Link>>>,
    pub(crate) params: Vec<Arc<Cell>>,
    pub(crate) state: &'a State,
}

impl Instance {
    pub(crate) fn create(
        edition: &Edition,
        makings: Makings<'_>,
        directory: &Arc<Directory>,
    ) -> Result<Self, Error> {
        let (Makings { importer, links, params, state }, module) = (makings, &edition.module);
        assert!(links.len() == module.imports.len() && params.len() == module.params.len());
        for (import, link) in module.imports.iter().zip(&links) {
            let is_absent = import.need != muster_plan::Need::Required;
            assert!(
                link.as_ref()
                    .map_or(is_absent, |link| Arc::ptr_eq(&link.interface, &import.interface))
            );
        }
        let life = Arc::new(());
        let services = Services::new(edition, importer, Arc::downgrade(&life), directory.clone());
        let imports: Vec<*const raw::Link> = links
            .iter()
            .map(|link| link.as_ref().map_or(ptr::null(), |link| Arc::as_ptr(link).cast()))
            .collect();
        let params: Vec<_> = params.iter().map(|cell| Arc::as_ptr(cell).cast()).collect();
        let saved = |name| Span::new(state.get(name).map_or(&[][..], Vec::as_slice));
        let state: Vec<_> = module.state.iter().map(saved).collect();
        let setup = Setup {
            imports: imports.as_ptr(),
            params: params.as_ptr(),
            state: state.as_ptr(),
            services: Arc::as_ptr(&services).cast(),
        };
        let seed = match &edition.code.home {
            Home::Provided(value) => Arc::as_ptr(value).cast(),
            _ => ptr::null(),
        };
        let (create, setup) = (edition.code.functions.create, (&raw const setup).cast());
        // SAFETY: the setup has what the record asks for, as the assertions show.
        let pointer = unsafe { edition.call("being created", create, seed, setup) }?;
        Ok(Self {
            serving: Serving { edition: edition.clone(), pointer, offers: Vec::new() },
            services,
            _life: life,
        })
    }

    /// Gives what links are to be bound to.
    pub(crate) fn start(&mut self) -> Result<Serving, Error> {
        let Serving { edition, pointer, .. } = &self.serving;
        let functions = edition.code.functions;
        // SAFETY: `start` takes the instance and services. After it, `export` takes the instance and
        // the position of an export, and gives an offer.
        let offers = unsafe {
            edition.call::<()>(
                "starting",
                functions.start,
                *pointer,
                Arc::as_ptr(&self.services).cast(),
            )?;
            let offer = |position: usize| {
                edition.call("starting", functions.export, *pointer, (&raw const position).cast())
            };
            (0..edition.module.exports.len()).map(offer).collect::<Result<_, _>>()
        };
        let offers = offers.inspect_err(|_| self.stop())?;
        Ok(Serving { offers, ..self.serving.clone() })
    }

    /// A panic here is only logged: refusing would block the reload that mends it.
    pub(crate) fn stop(&mut self) {
        self.finish("stopping", self.serving.edition.code.functions.stop);
    }

    pub(crate) fn save(&mut self) -> Result<State, Error> {
        let Serving { edition, pointer, .. } = &self.serving;
        let fields = edition.module.state.iter().enumerate().map(|(position, name)| {
            let (save, position) = (edition.code.functions.save, (&raw const position).cast());
            // SAFETY: `save` takes the instance and a field's position, and gives away bytes.
            let bytes = unsafe {
                edition.call::<Buffer>("saving its state", save, *pointer, position)?.into_vec()
            };
            Ok((name.clone(), bytes))
        });
        fields.collect()
    }

    fn finish(&mut self, doing: &str, function: Function) {
        let Serving { edition, pointer, .. } = &self.serving;
        // SAFETY: `stop` and `destroy` take the instance alone, and give nothing.
        unsafe { edition.call::<()>(doing, function, *pointer, ptr::null()) }
            .unwrap_or_else(logging::error);
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.finish("being dropped", self.serving.edition.code.functions.destroy);
    }
}
