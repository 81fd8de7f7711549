//! `muster inspect`

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use muster_host::FileFault;
use muster_plan::{Access, Catalogue, Collection, Import, Interface, Module, Need, Param, Value};
use muster_scan::{Binary, Role};

use crate::output::{self, count, line};

struct Listing {
    binary: Binary,
    modules: Vec<Module>,
    collections: Vec<Collection>,
}

pub(crate) fn inspect(files: &[PathBuf]) -> anyhow::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for (position, path) in files.iter().enumerate() {
        if position > 0 {
            line("")?;
        }
        match Listing::read_all(path) {
            Ok(listings) => {
                for (position, listing) in listings.iter().enumerate() {
                    if position > 0 {
                        line("")?;
                    }
                    listing.print(path)?;
                }
            }
            Err(fault) => {
                output::error(format_args!("{}: {fault}", path.display()));
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

impl Listing {
    fn read_all(path: &Path) -> Result<Vec<Self>, FileFault> {
        muster_scan::scan(path)?.into_iter().map(|binary| Self::read(binary, path)).collect()
    }

    fn read(binary: Binary, path: &Path) -> Result<Self, FileFault> {
        let collections = Collection::read_all(binary.records())?;
        let modules =
            Module::read_all(binary.records(), &path.to_string_lossy(), &mut Catalogue::default())?;
        let modules = modules.into_iter().map(|(module, _)| module).collect();
        Ok(Self { binary, modules, collections })
    }

    fn print(&self, path: &Path) -> io::Result<()> {
        let role = match self.binary.role {
            Role::Program => "program",
            Role::SharedLibrary => "shared library",
            Role::Object => "object file",
            Role::Archive => "static archive",
        };
        let modules = count(self.modules.len(), "module", "modules");
        let collections = count(self.collections.len(), "collection", "collections");
        line(format_args!(
            "{}: {role} for {}, {modules}, {collections}",
            path.display(),
            self.binary.machine
        ))?;
        for member in &self.binary.opaque_members {
            output::remark(
                "warning",
                format_args!(
                    "`{member}` holds only intermediate code, so its records are not listed"
                ),
            );
        }
        self.modules.iter().try_for_each(print_module)?;
        self.collections.iter().try_for_each(print_collection)
    }
}

fn print_module(module: &Module) -> io::Result<()> {
    line("")?;
    line(format_args!("module {} {}", module.name, module.version))?;
    let facts = [
        ("about", module.description.clone()),
        ("authors", module.authors.join(", ")),
        ("licence", module.licence.clone()),
        ("source", format!("{} in package {}", module.place, module.package)),
        ("state", module.state.join(", ")),
        ("needs", module.resources.join(", ")),
    ];
    for (label, text) in facts.iter().filter(|(_, text)| !text.is_empty()) {
        line(format_args!("  {label:8}{text}"))?;
    }
    module.params.iter().try_for_each(print_param)?;
    for Import { interface, need, from, .. } in &module.imports {
        let remark = match (need, from) {
            (Need::Many, _) => " from every provider".into(),
            (Need::Required, None) => String::new(),
            (Need::Required, Some(from)) => format!(" from {from}"),
            (Need::Optional, None) => " if it is there".into(),
            (Need::Optional, Some(from)) => format!(" from {from} if it is there"),
        };
        print_interface("imports", interface, &remark)?;
    }
    module.exports.iter().try_for_each(|export| print_interface("exports", export, ""))
}

fn print_param(param: &Param) -> io::Result<()> {
    let default = match &param.default {
        Value::Text(text) => format!("{text:?}"),
        number => number.to_string(),
    };
    let limits =
        [("read", param.readers), ("set", param.writers)].map(|(verb, access)| match access {
            Access::Public => String::new(),
            Access::Dependents => format!(", {verb} by dependents"),
            Access::Private => format!(", {verb} privately"),
        });
    line(format_args!(
        "  param   {}: {} = {default}{}",
        param.name,
        param.spell_type(),
        limits.concat()
    ))
}

fn print_interface(label: &str, interface: &Interface, remark: &str) -> io::Result<()> {
    line(format_args!("  {label} {} {}{remark}", interface.name, interface.version))?;
    let methods = interface.methods.iter().map(|method| {
        let spelled = interface.spell_method(method);
        spelled
            .strip_prefix("async ")
            .map_or(format!("fn {spelled}"), |rest| format!("async fn {rest}"))
    });
    let definitions = interface.definitions.iter().map(|named| interface.spell_definition(named));
    methods.chain(definitions).try_for_each(|item| line(format_args!("    {item}")))
}

fn print_collection(collection: &Collection) -> io::Result<()> {
    line("")?;
    let entries = count(collection.entries.len(), "entry", "entries");
    let spelling = if collection.spelling.is_empty() {
        String::new()
    } else {
        format!("{}, ", collection.spelling)
    };
    line(format_args!("collection {}: {spelling}{entries}", collection.name))?;
    for entry in &collection.entries {
        let key = entry.key.iter().map(|key| format!("{key:?} = ")).collect::<String>();
        let name = if entry.name.is_empty() { "(unnamed)" } else { &entry.name };
        let order =
            if entry.order == 0 { String::new() } else { format!(", order {}", entry.order) };
        line(format_args!("  {key}{name} at {}{order}", entry.place))?;
    }
    Ok(())
}
