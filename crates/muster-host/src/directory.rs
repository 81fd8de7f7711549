//! The modules that run, for whoever looks one up.
//!
//! Its lock is never held while a module's code runs, so a lookup does not wait for a reload.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use indexmap::IndexMap;
use muster_plan::{Access, Interface, Problem, Wanted};
use parking_lot::Mutex;

use crate::events::Events;
use crate::gate::Gate;
use crate::link::{Importer, Link, Tie};
use crate::node::{Bond, Node};
use crate::{Error, Event, params};

type Nodes = IndexMap<Arc<str>, Arc<Node>>;

pub(crate) struct Directory {
    /// Providers first.
    nodes: Mutex<Nodes>,
    /// Counts changes to them.
    pub(crate) changes: AtomicU64,
    pub(crate) application: Importer,
    pub(crate) events: Events,
    /// The status that the first to ask for an exit gave.
    pub(crate) exit: OnceLock<u8>,
}

impl Directory {
    pub(crate) fn new() -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self {
            nodes: Mutex::default(),
            changes: AtomicU64::new(0),
            application: Importer { module: None, gate: Gate::new("".into())? },
            events: Events::default(),
            exit: OnceLock::new(),
        }))
    }

    pub(crate) fn nodes(&self) -> Vec<Arc<Node>> {
        self.nodes.lock().values().cloned().collect()
    }

    pub(crate) fn find(&self, name: &str) -> Result<Arc<Node>, Error> {
        let nodes = self.nodes.lock();
        nodes
            .get(name)
            .cloned()
            .ok_or_else(|| Error::unknown("module", name, nodes.keys().map(|it| &**it)))
    }

    /// Lists a module that has started, or notes that it has a new version.
    pub(crate) fn list(&self, node: &Arc<Node>) {
        self.update(|nodes| nodes.insert(node.name.clone(), node.clone()));
    }

    pub(crate) fn list_only(&self, listed: impl Iterator<Item = Arc<Node>>) {
        let listed = listed.map(|node| (node.name.clone(), node)).collect();
        self.update(|nodes| std::mem::replace(nodes, listed));
    }

    /// Takes a module off the list, after which none can come to depend on it.
    pub(crate) fn unlist(&self, node: &Node) -> Result<(), Error> {
        self.update(|nodes| {
            let importers: Vec<_> = node.dependents().iter().map(|name| name.to_string()).collect();
            match importers.is_empty() {
                true => Ok(nodes.shift_remove(&node.name)),
                false => Err(Error::InUse { module: node.name.to_string(), importers }),
            }
        })
        .map(drop)
    }

    /// What it gives is dropped with the lock released.
    fn update<T>(&self, change: impl FnOnce(&mut Nodes) -> T) -> T {
        let removed = change(&mut self.nodes.lock());
        self.changes.fetch_add(1, Ordering::Release);
        removed
    }

    /// A module, and all that depend on it however indirectly.
    pub(crate) fn with_dependents(&self, name: &str) -> HashSet<Arc<str>> {
        with_dependents(&self.nodes.lock(), name)
    }

    /// Links the application to the one provider.
    pub(crate) fn import(
        &self,
        interface: Arc<Interface>,
        from: Option<&str>,
    ) -> Result<Arc<Link>, Error> {
        let provider = provider_of(
            &self.nodes.lock(),
            Wanted { importer: None, interface: &interface, from },
        )?;
        Ok(provider.link(interface, self.application.clone(), Tie::Declared))
    }

    /// Links a module to the one provider, which it then depends on for as long as both the link
    /// and `life` last.
    pub(crate) fn import_at_run_time(
        &self,
        importer: &Importer,
        life: &Weak<()>,
        interface: Arc<Interface>,
        from: Option<&str>,
    ) -> Result<Arc<Link>, Error> {
        let (nodes, name) = (self.nodes.lock(), &importer.gate.name);
        let wanted = Wanted { importer: importer.module.as_deref(), interface: &interface, from };
        let provider = provider_of(&nodes, wanted)?;
        let names = || (name.to_string(), provider.name.to_string());
        if with_dependents(&nodes, name).contains(&provider.name) {
            let (importer, provider) = names();
            return Err(Error::Circular { importer, provider });
        }
        let link = provider.link(interface, importer.clone(), Tie::RunTime(self.events.clone()));
        provider.add_bond(Bond {
            importer: name.clone(),
            life: life.clone(),
            link: Some(Arc::downgrade(&link)),
        });
        let (importer, provider) = names();
        self.events.send(Event::Imported { importer, provider });
        Ok(link)
    }

    /// Links to each other module that exports a fitting version, sorted by name, or says how its
    /// types differ.
    pub(crate) fn providers(
        &self,
        importer: &Importer,
        interface: &Arc<Interface>,
    ) -> Vec<Result<Arc<Link>, Error>> {
        let mut nodes = self.nodes();
        nodes.retain(|node| node.name != importer.gate.name);
        nodes.sort_by(|left, right| left.name.cmp(&right.name));
        let wanted = Wanted { importer: importer.module.as_deref(), interface, from: None };
        let link = |node: &Arc<Node>| {
            let module = node.module();
            module.exports.iter().find(|export| export.name == interface.name)?;
            let tie = if importer.module.is_some() { Tie::Loose } else { Tie::Declared };
            match wanted.bind([(0, &*module)]) {
                Ok(_) => Some(Ok(node.link(interface.clone(), importer.clone(), tie))),
                Err(problem) => {
                    matches!(*problem, Problem::Mismatch { .. }).then(|| Err(problem.into()))
                }
            }
        };
        nodes.iter().filter_map(link).collect()
    }

    /// The owner and the name of `module.parameter`, if `asker` may use it. The application's name
    /// is empty.
    pub(crate) fn param<'a>(
        &self,
        asker: &str,
        param: &'a str,
        is_set: bool,
    ) -> Result<(Arc<Node>, &'a str), Error> {
        let (module, name) = param.rsplit_once('.').unwrap_or((param, ""));
        let node = self.find(module)?;
        let module = node.module();
        let (_, found) = params::find(&module, name)?;
        let (access, verb) = if is_set { (found.writers, "set") } else { (found.readers, "read") };
        let whom = match access {
            _ if asker == module.name => return Ok((node, name)),
            Access::Private => "its own module",
            Access::Dependents if !node.dependents().iter().any(|it| &**it == asker) => {
                "the modules that import from its own"
            }
            _ => return Ok((node, name)),
        };
        Err(Error::Denied { param: param.into(), verb, whom })
    }
}

/// A module that also exports what it imports means some other provider.
fn provider_of(nodes: &Nodes, wanted: Wanted<'_>) -> Result<Arc<Node>, Error> {
    let modules: Vec<_> = nodes.values().map(|node| node.module()).collect();
    let others = modules.iter().map(Arc::as_ref).enumerate();
    let others =
        others.filter(|(_, module)| wanted.importer.is_none_or(|own| own.name != module.name));
    Ok(nodes[wanted.bind(others)?.provider].clone())
}

fn with_dependents(nodes: &Nodes, name: &str) -> HashSet<Arc<str>> {
    let (mut found, mut pending) = (HashSet::new(), vec![Arc::from(name)]);
    while let Some(name) = pending.pop() {
        let node = nodes.get(&name);
        if found.insert(name) {
            pending.extend(node.into_iter().flat_map(|node| node.dependents()));
        }
    }
    found
}
