//! Applies settings to descriptions: which instances are to run, and with what.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use muster_plan::{Module, Need, Scalar};

use crate::settings::{INSTANCE_OF, Setting, Table};
use crate::{Error, Settings, params};

/// Texts by the name of a field.
pub(crate) type Choices = BTreeMap<String, String>;

/// An instance that runs.
pub(crate) struct Running<'a> {
    pub(crate) name: &'a str,
    /// As its record has it.
    pub(crate) declared: &'a Arc<Module>,
    /// The providers that settings have chosen for it.
    pub(crate) providers: &'a Choices,
}

/// An instance that is to start, or one that runs and has settings.
pub(crate) struct Role {
    pub(crate) source: Source,
    /// Under its own name, and with its chosen providers.
    pub(crate) module: Arc<Module>,
    pub(crate) params: Choices,
    pub(crate) providers: Choices,
}

/// Whose code an instance has.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Found(usize),
    Running(usize),
}

#[derive(Default)]
pub(crate) struct Cast {
    pub(crate) roles: Vec<Role>,
    /// Those that run on, each with itself as its source.
    pub(crate) adjusted: Vec<Role>,
    pub(crate) errors: Vec<Error>,
}

impl Cast {
    /// If `replaces` is set, each running instance of a module that was found gets a role too.
    /// Settings for the modules that were `passed_over` are left unused.
    pub(crate) fn new(
        found: &[Arc<Module>],
        running: &[Running<'_>],
        replaces: bool,
        settings: &Settings,
        passed_over: &[Arc<Module>],
    ) -> Self {
        let positions: HashMap<_, _> = running.iter().map(|it| it.name).zip(0..).collect();
        let mut instances = HashMap::<&str, BTreeSet<&str>>::new();
        for (name, table) in &settings.tables {
            let runs_as = positions.get(&**name).map(|&at: &usize| &running[at].declared.name);
            let declared = table.values.get(INSTANCE_OF).map(|it| &it.text).or(runs_as);
            instances.entry(declared.unwrap_or(name)).or_default().insert(name);
        }
        let mut with_tables = instances.clone();
        for it in running.iter().filter(|_| replaces) {
            instances.entry(&it.declared.name).or_default().insert(it.name);
        }

        let mut cast = Self::default();
        let role = |source, declared: &Arc<Module>, name: &str| {
            let earlier = positions.get(name).map(|&at| running[at].providers.clone());
            Role::new(
                source,
                declared,
                name,
                earlier.unwrap_or_default(),
                settings.tables.get(name),
            )
        };
        for (position, module) in found.iter().enumerate() {
            let own = BTreeSet::from([&*module.name]);
            for name in instances.get(&*module.name).unwrap_or(&own) {
                cast.add(role(Source::Found(position), module, name), false);
            }
            with_tables.remove(&*module.name);
        }

        let passed_over: HashSet<_> = passed_over.iter().map(|module| &*module.name).collect();
        let codes: HashMap<_, _> = running.iter().map(|it| &*it.declared.name).zip(0..).collect();
        for (declared, names) in BTreeMap::from_iter(with_tables) {
            for name in names {
                let own = positions.get(name).filter(|&&at| running[at].declared.name == declared);
                match own.or(codes.get(declared)) {
                    Some(&at) => {
                        let role = role(Source::Running(at), running[at].declared, name);
                        cast.add(role, own.is_some());
                    }
                    None if passed_over.contains(declared) => {}
                    None => {
                        let known = found
                            .iter()
                            .map(|it| &*it.name)
                            .chain(running.iter().map(|it| it.name));
                        let table = &settings.tables[name];
                        let place =
                            table.values.get(INSTANCE_OF).map_or(&table.place, |it| &it.place);
                        let is_near = |key: &&String| strsim::levenshtein(key, INSTANCE_OF) <= 2;
                        cast.errors.push(match table.values.keys().find(is_near) {
                            Some(key) if key != INSTANCE_OF => at(
                                &table.values[key].place,
                                Error::unknown("key", key, [INSTANCE_OF]),
                            ),
                            _ => at(place, Error::unknown("module", declared, known)),
                        });
                    }
                }
            }
        }
        cast
    }

    fn add(&mut self, role: Result<Role, Vec<Error>>, runs_on: bool) {
        match role {
            Ok(role) if runs_on => self.adjusted.push(role),
            Ok(role) => self.roles.push(role),
            Err(errors) => self.errors.extend(errors),
        }
    }
}

impl Role {
    fn new(
        source: Source,
        declared: &Arc<Module>,
        name: &str,
        providers: Choices,
        table: Option<&Table>,
    ) -> Result<Self, Vec<Error>> {
        let mut role = Self { source, module: declared.clone(), params: Choices::new(), providers };
        let mut errors = Vec::new();
        if name != declared.name {
            Arc::make_mut(&mut role.module).name = name.into();
            let is_word = |word: &str| {
                !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            };
            let rule = format!(
                "`{name}` cannot be a name; use letters, digits, `_` and `-`, joined by dots"
            );
            errors.extend(
                table.filter(|_| !name.split('.').all(is_word)).map(|table| at(&table.place, rule)),
            );
        }
        for (key, setting) in table.iter().flat_map(|table| &table.values) {
            errors.extend(role.take(key, setting).err().map(|cause| at(&setting.place, cause)));
        }
        if !role.providers.is_empty() {
            for import in &mut Arc::make_mut(&mut role.module).imports {
                let chosen = role.providers.get(&import.name).filter(|_| import.need != Need::Many);
                // An optional import would take a misspelt name for a module that is absent.
                if let Some(chosen) = chosen {
                    (import.from, import.need) = (Some(chosen.clone()), Need::Required);
                }
            }
        }
        if errors.is_empty() { Ok(role) } else { Err(errors) }
    }

    fn take(&mut self, key: &str, Setting { text, is_quoted, .. }: &Setting) -> Result<(), String> {
        let module = &self.module;
        let choosable = module.imports.iter().filter(|import| import.need != Need::Many);
        let is_import = choosable.clone().any(|import| import.name == key);
        let param = module.params.iter().find(|param| param.name == key);
        if param.is_none() && !is_import && key != INSTANCE_OF {
            let known =
                module.params.iter().map(|it| &*it.name).chain(choosable.map(|it| &*it.name));
            let unknown = Error::unknown("key", key, known.chain([INSTANCE_OF]));
            return Err(format!("in module `{}`, {unknown}", module.name));
        }
        let is_text = param.is_none_or(|param| param.ty == Scalar::String);
        if *is_quoted == Some(!is_text) {
            let cure = if is_text {
                "is text; put it in quotes"
            } else {
                "is not text; remove the quotes"
            };
            return Err(format!("`{}.{key}` {cure}", module.name));
        }
        if let Some(param) = param {
            params::parse(module, param, Some(text)).map_err(|error| error.to_string())?;
            self.params.insert(key.into(), text.clone());
        } else if is_import {
            self.providers.insert(key.into(), text.clone());
        }
        Ok(())
    }
}

fn at(place: &str, cause: impl ToString) -> Error {
    Error::Setting { place: place.into(), cause: cause.to_string() }
}
