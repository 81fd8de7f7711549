//! The values of one module's parameters.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use muster::raw::{self, Buffer, ParamCell, Span, Status, counted};
use muster_plan::{Module, Param, Value};
use parking_lot::{Mutex, ReentrantMutex};

use crate::events::Events;
use crate::instance::Serving;
use crate::services::conclude;
use crate::{Error, Event};

pub(crate) struct Params {
    /// Never held while a module's code runs.
    inner: Mutex<Inner>,
    /// Held from a hook until its value is stored, so that the last to be agreed to is the one.
    turn: ReentrantMutex<()>,
    events: Events,
}

struct Inner {
    module: Arc<Module>,
    /// What was set, as it was spelled, so that it can follow a change of type. A parameter that
    /// was never set follows its default instead.
    chosen: BTreeMap<String, String>,
    /// Those of the latest instance.
    cells: BTreeMap<String, Arc<Cell>>,
}

#[repr(C)]
pub(crate) struct Cell {
    raw: ParamCell,
    value: Mutex<Value>,
    name: String,
    params: Weak<Params>,
}

impl Params {
    pub(crate) fn new(module: Arc<Module>, events: Events) -> Arc<Self> {
        let inner = Mutex::new(Inner { module, chosen: BTreeMap::new(), cells: BTreeMap::new() });
        Arc::new(Self { inner, turn: ReentrantMutex::new(()), events })
    }

    pub(crate) fn module(&self) -> Arc<Module> {
        self.inner.lock().module.clone()
    }

    /// Takes on a version's description, and gives cells for an instance, in its record's order.
    pub(crate) fn adopt(self: &Arc<Self>, module: Arc<Module>) -> Vec<Arc<Cell>> {
        let mut inner = self.inner.lock();
        let cell = |param: &Param| {
            let value = inner.value(param);
            let raw = ParamCell {
                shared: counted::<Cell>(),
                bits: AtomicU64::new(value.bits()),
                get,
                set,
            };
            Arc::new(Cell {
                raw,
                value: value.into(),
                name: param.name.clone(),
                params: Arc::downgrade(self),
            })
        };
        let cells: Vec<_> = module.params.iter().map(cell).collect();
        inner.cells = cells.iter().map(|cell| (cell.name.clone(), cell.clone())).collect();
        inner.module = module;
        cells
    }

    pub(crate) fn get(&self, name: &str) -> Result<Value, Error> {
        let inner = self.inner.lock();
        Ok(inner.value(find(&inner.module, name)?.1))
    }

    pub(crate) fn is_hooked(&self, name: &str) -> bool {
        find(&self.module(), name).is_ok_and(|(_, param)| param.is_hooked)
    }

    /// As [`Node::set`](crate::node::Node::set), but with no hook.
    pub(crate) fn set(&self, name: &str, text: Option<&str>) -> Result<Option<String>, Error> {
        let mut inner = self.inner.lock();
        let value = parse(&inner.module, find(&inner.module, name)?.1, text)?;
        if let Some(cell) = inner.cells.get(name) {
            cell.raw.bits.store(value.bits(), Ordering::Release);
            *cell.value.lock() = value;
        }
        self.events.send(Event::ParamSet(format!("{}.{name}", inner.module.name)));
        Ok(inner.choose(name, text))
    }

    /// # Safety
    ///
    /// The thread is inside the module's gate, and `serving` is its present instance.
    pub(crate) unsafe fn set_with_hook(
        &self,
        name: &str,
        text: Option<&str>,
        serving: &Serving,
    ) -> Result<Option<String>, Error> {
        // Two hooks may each be setting a parameter of the other's module.
        let is_busy = || Error::HookBusy(serving.module().name.clone());
        let _turn = self.turn.try_lock_for(Duration::from_secs(5)).ok_or_else(is_busy)?;
        let (position, param) = find(serving.module(), name)?;
        if param.is_hooked {
            // SAFETY: the value is of that parameter's type, and the caller vouches for the rest.
            unsafe { serving.change(position, &parse(serving.module(), param, text)?) }?;
        }
        self.set(name, text)
    }

    /// Records a value for the next instance, and gives what had been set before.
    pub(crate) fn choose(&self, name: &str, text: Option<&str>) -> Option<String> {
        self.inner.lock().choose(name, text)
    }

    /// The values that were set and that a new version's parameters cannot hold.
    pub(crate) fn misfits(
        &self,
        module: &Module,
        replaced: &BTreeMap<String, String>,
    ) -> Vec<Error> {
        let inner = self.inner.lock();
        let kept = module.params.iter().filter(|param| !replaced.contains_key(&param.name));
        kept.filter_map(|param| parse(module, param, Some(inner.chosen.get(&param.name)?)).err())
            .collect()
    }
}

impl Inner {
    fn value(&self, param: &Param) -> Value {
        let chosen = self.chosen.get(&param.name).and_then(|text| param.parse(text));
        chosen.unwrap_or_else(|| param.default.clone())
    }

    fn choose(&mut self, name: &str, text: Option<&str>) -> Option<String> {
        match text {
            Some(text) => self.chosen.insert(name.into(), text.into()),
            None => self.chosen.remove(name),
        }
    }
}

/// A parameter, and its position in the record.
pub(crate) fn find<'a>(module: &'a Module, name: &str) -> Result<(usize, &'a Param), Error> {
    module.params.iter().enumerate().find(|(_, param)| param.name == name).ok_or_else(|| {
        let known = module.params.iter().map(|param| format!("{}.{}", module.name, param.name));
        Error::unknown("parameter", &format!("{}.{name}", module.name), known)
    })
}

/// With no text, the default.
pub(crate) fn parse(module: &Module, param: &Param, text: Option<&str>) -> Result<Value, Error> {
    let Some(text) = text else { return Ok(param.default.clone()) };
    param.parse(text).ok_or_else(|| Error::BadValue {
        param: format!("{}.{}", module.name, param.name),
        ty: param.spell_type(),
        value: text.into(),
    })
}

unsafe extern "C" fn get(cell: *const (), _: *const (), out: *mut ()) -> Status {
    // SAFETY: a module passes back a cell that it holds, and room for a buffer.
    unsafe {
        let text = (*cell.cast::<Cell>()).value.lock().to_string();
        out.cast::<Buffer>().write(Buffer::new(text.into_bytes()));
    }
    Status::OK
}

unsafe extern "C" fn set(cell: *const (), text: *const (), out: *mut ()) -> Status {
    // SAFETY: a module passes back a cell that it holds, bytes that it lends, and room for a buffer.
    unsafe {
        let (cell, text) = (&*cell.cast::<Cell>(), text.cast::<Span>().read().as_slice());
        let text = String::from_utf8_lossy(text);
        match cell.params.upgrade().map(|params| params.set(&cell.name, Some(&text))) {
            Some(outcome) => conclude(out, outcome.map(drop)),
            None => raw::refuse(out, Status::GONE, "the module has been unloaded".into()),
        }
    }
}
