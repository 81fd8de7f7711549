//! What the host does for a whole binary: it binds objects, and takes its log output.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use muster::raw::{self, Span};
use muster_plan::Module;
use parking_lot::Mutex;

use crate::gate::Gate;
use crate::logging::{self, Line};
use crate::services::read_interface;

#[repr(C)]
pub(crate) struct Runtime {
    raw: raw::Runtime,
    /// The modules that have run from the binary, to tell whose output is whose.
    residents: Mutex<BTreeMap<Arc<str>, Resident>>,
}

struct Resident {
    gate: Weak<Gate>,
    name: Arc<str>,
    declared_name: Arc<str>,
    file: String,
}

thread_local! {
    /// The module whose `start`, `stop` or the like this thread is in.
    static DRIVEN: RefCell<Option<Arc<Module>>> = const { RefCell::new(None) };
}

pub(crate) fn on_behalf_of<T>(module: &Arc<Module>, work: impl FnOnce() -> T) -> T {
    // A host may be dropped as its thread ends.
    let outer = DRIVEN.try_with(|driven| driven.replace(Some(module.clone())));
    let result = work();
    if let Ok(outer) = outer {
        DRIVEN.set(outer);
    }
    result
}

impl Runtime {
    pub(crate) const fn new() -> Self {
        Self {
            raw: raw::Runtime { bind, level: logging::max_level, log },
            residents: Mutex::new(BTreeMap::new()),
        }
    }

    /// Serves the modules and the objects that are linked into the program.
    pub(crate) fn attach_program() {
        static PROGRAM: Runtime = Runtime::new();
        // SAFETY: it begins with a runtime, and is never freed.
        unsafe { raw::attach((&raw const PROGRAM).cast()) }
    }

    pub(crate) fn admit(&self, module: &Module, gate: &Arc<Gate>) {
        self.residents.lock().insert(
            gate.name.clone(),
            Resident {
                gate: Arc::downgrade(gate),
                name: gate.name.clone(),
                declared_name: module.declared_name.as_str().into(),
                file: module.place.file.clone(),
            },
        );
    }

    /// The module that this thread is inside. A thread of a module's own is inside none, so the
    /// source file decides, and several instances cannot be told apart.
    fn speaker(&self, file: &str) -> Option<Arc<str>> {
        let residents = self.residents.lock();
        let driven = DRIVEN.try_with(|driven| driven.borrow().clone()).ok().flatten();
        let is_inside =
            |it: &&Resident| it.gate.upgrade().is_some_and(|gate| gate.holds_current_thread());
        let is_driven =
            |it: &&Resident| driven.as_ref().is_some_and(|module| module.name == *it.name);
        if let Some(resident) =
            residents.values().find(is_inside).or_else(|| residents.values().find(is_driven))
        {
            return Some(resident.name.clone());
        }
        let likeliest =
            residents.values().find(|it| it.file == file).or(residents.values().next())?;
        let instances = residents.values().filter(|it| it.declared_name == likeliest.declared_name);
        Some(
            if instances.count() == 1 { &likeliest.name } else { &likeliest.declared_name }.clone(),
        )
    }
}

unsafe extern "C" fn bind(wanted: Span, offered: Span, positions: *mut u32, count: usize) {
    // SAFETY: a module lends two nodes, and room for this many positions.
    let (wanted, offered, positions) = unsafe {
        (wanted.as_slice(), offered.as_slice(), std::slice::from_raw_parts_mut(positions, count))
    };
    let (Ok(wanted), Ok(offered)) = (read_interface(wanted), read_interface(offered)) else {
        return;
    };
    match wanted.match_methods(&offered) {
        Ok(found) => {
            for (position, found) in positions.iter_mut().zip(found) {
                *position = found.map_or(u32::MAX, |found| found as u32);
            }
        }
        Err(mismatch) => logging::error(format_args!(
            "an object `{}` cannot be called, since it has come by way of a module that knows fewer of \
             its methods: {mismatch}; build its maker and its holder against one definition",
            wanted.name
        )),
    }
}

unsafe extern "C" fn log(runtime: *const raw::Runtime, event: *const raw::Event) {
    // SAFETY: a library passes back its runtime, and lends an event with all its texts.
    unsafe {
        let (runtime, event) = (&*runtime.cast::<Runtime>(), &*event);
        let text = |span: Span| -> Cow<'_, str> { String::from_utf8_lossy(span.as_slice()) };
        let fields = event
            .fields
            .as_slice::<[Span; 2]>()
            .iter()
            .map(|&[name, value]| (text(name), text(value)));
        let file = text(event.file);
        let module = runtime.speaker(&file);
        logging::emit(&Line {
            module: module.as_deref().unwrap_or("muster"),
            level: logging::level_of(event.level),
            target: &text(event.target),
            place: (!file.is_empty()).then_some((&file, event.line)),
            message: &text(event.message),
            fields: &fields.collect::<Vec<_>>(),
        });
    }
}
