//! `muster check`

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use muster_host::{Offered, Report};
use muster_project::{Input, InputKind, Product};

use crate::LoadOptions;
use crate::output::{self, count};

pub(crate) fn check(
    paths: &[PathBuf],
    provided: &[String],
    options: &LoadOptions,
) -> anyhow::Result<ExitCode> {
    let mut files = provided.iter().fold(options.sources()?, |files, it| files.provided(it));
    let mut products = Vec::new();
    for path in paths {
        match muster_project::manifest_at(path) {
            Some(manifest) => products.extend(build(&manifest)?),
            None => files = files.path(path),
        }
    }

    let linking = products.iter().map(|product| {
        muster_host::check_linking(
            &product.path,
            &product.inputs.iter().map(offered).collect::<Vec<_>>(),
        )
    });
    let linking: Vec<Report> = linking.collect();
    // A project's programs do not run together, but each may load all of its libraries.
    let (programs, libraries): (Vec<_>, Vec<_>) =
        products.iter().partition(|product| product.is_program);
    let shared = libraries.iter().fold(files, |files, library| files.optional(&library.path));
    let mut sets: Vec<Report> = programs
        .iter()
        .map(|program| muster_host::check(shared.clone().path(&program.path)))
        .collect();
    if sets.is_empty() {
        sets.push(muster_host::check(shared));
    }

    let (reports, mut said) = (linking.iter().chain(&sets), HashSet::new());
    let warnings = reports
        .clone()
        .flat_map(|report| &report.warnings)
        .map(|warning| ("warning", warning.to_string()));
    let errors =
        reports.clone().flat_map(|report| &report.errors).map(|error| ("error", error.to_string()));
    for (label, text) in warnings.chain(errors).filter(|remark| said.insert(remark.clone())) {
        output::remark(label, text);
    }
    if reports.into_iter().any(|report| !report.errors.is_empty()) {
        return Ok(ExitCode::FAILURE);
    }
    sets.iter().try_for_each(print_summary)?;
    Ok(ExitCode::SUCCESS)
}

fn build(manifest: &std::path::Path) -> anyhow::Result<Vec<Product>> {
    let products = muster_project::build(manifest)?;
    anyhow::ensure!(
        !products.is_empty(),
        "{}: the project makes no program and no `cdylib`, so there is nothing linked to check",
        manifest.display()
    );
    Ok(products)
}

fn offered(Input { chain, kind, builds, .. }: &Input) -> Offered {
    let package = chain.last().map_or("", String::as_str);
    let (name, cure) = match (kind, chain.as_slice()) {
        (InputKind::Native(library), _) => (
            format!("the static library `{library}` of package `{package}`"),
            format!(
                "have its build script link it as `static:+whole-archive={library}` \
                 (with `cc`: `.link_lib_modifier(\"+whole-archive\")`)"
            ),
        ),
        (InputKind::Crate(name), [root] | [root, _]) => (
            format!("package `{package}`"),
            format!(
                "nothing names it, so add `muster::keep_dependencies!();` or `use {name} as _;` to `{root}`"
            ),
        ),
        (InputKind::Crate(_), _) => (
            format!("package `{package}`"),
            format!(
                "each of `{}` must name the next, so add `muster::keep_dependencies!();` to those that do not",
                chain.join("` → `")
            ),
        ),
    };
    Offered { name, cure, builds: builds.clone() }
}

fn print_summary(report: &Report) -> std::io::Result<()> {
    let modules = count(report.modules.len(), "module", "modules");
    output::line(format_args!(
        "ok: {modules}, {}",
        count(report.collections, "collection", "collections")
    ))?;
    if !report.modules.is_empty() {
        let names: Vec<_> = report.modules.iter().map(|module| module.name.as_str()).collect();
        output::line(format_args!("start order: {}", names.join(", ")))?;
    }
    Ok(())
}
