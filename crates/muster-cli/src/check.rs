//! `muster check`

use std::path::PathBuf;
use std::process::ExitCode;

use muster_host::Sources;

use crate::output::{self, count};

pub(crate) fn check(paths: &[PathBuf]) -> anyhow::Result<ExitCode> {
    let report = muster_host::check(Sources::new().paths(paths));
    report.warnings.iter().for_each(|warning| output::remark("warning", warning));
    report.errors.iter().for_each(output::error);
    if !report.errors.is_empty() {
        return Ok(ExitCode::FAILURE);
    }
    let modules = count(report.modules.len(), "module", "modules");
    output::line(format_args!(
        "ok: {modules}, {}",
        count(report.collections, "collection", "collections")
    ))?;
    if !report.modules.is_empty() {
        let names: Vec<_> = report.modules.iter().map(|module| module.name.as_str()).collect();
        output::line(format_args!("start order: {}", names.join(", ")))?;
    }
    Ok(ExitCode::SUCCESS)
}
