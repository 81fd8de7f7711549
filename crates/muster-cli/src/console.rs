//! The console: one line of input, one line of output.

use std::io;

use anyhow::{Result, anyhow};
use muster_host::{Error, Host, Sources};
use serde_json::{Deserializer, Value};

use crate::output;

pub(crate) const USAGE: [&str; 8] = [
    "call INTERFACE[@MODULE] METHOD [JSON...]",
    "get MODULE.PARAMETER",
    "set MODULE.PARAMETER VALUE",
    "load PATH",
    "reload PATH",
    "unload MODULE [cascade]",
    "prune",
    "list",
];

/// Runs a command and prints JSON, `ok` or `error: ` and the cause. Blank lines and those that
/// begin with `#` print nothing.
pub(crate) fn answer(host: &Host, policy: &Sources, line: &[u8]) -> io::Result<()> {
    let line = str::from_utf8(line).map(|line| line.trim_start_matches('\u{feff}').trim());
    if line.is_ok_and(|line| line.is_empty() || line.starts_with('#')) {
        return Ok(());
    }
    let line =
        line.map_err(|_| anyhow!("the line is not UTF-8; save the commands in that encoding"));
    match line.and_then(|line| execute(host, policy, line)) {
        Ok(Some(value)) => output::line(value),
        Ok(None) => output::line("ok"),
        Err(error) => match error.downcast_ref() {
            Some(Error::Several(errors)) => {
                let causes: Vec<_> = errors.iter().map(Error::to_string).collect();
                output::line(format_args!("error: {}", causes.join(". Also: ")))
            }
            _ => output::line(format_args!("error: {error}")),
        },
    }
}

fn execute(host: &Host, policy: &Sources, line: &str) -> Result<Option<Value>> {
    let (verb, rest) = split_word(line);
    let (subject, after_subject) = split_word(rest);
    match (verb, subject.is_empty(), after_subject.is_empty()) {
        ("call", _, false) => {
            let (method, arguments) = split_word(after_subject);
            return Ok(host.call(subject, method, &parse_arguments(arguments)?)?);
        }
        ("get", false, true) => {
            return Ok(Some(match host.get(subject)? {
                muster_host::Value::Text(text) => text.into(),
                number => number.to_string().parse().unwrap_or(number.to_string().into()),
            }));
        }
        ("list", true, _) => {
            return Ok(Some(host.modules().iter().map(|module| module.name.as_str()).collect()));
        }
        ("set", _, false) => {
            // Text may be in quotes, as `get` prints it.
            host.set(
                subject,
                serde_json::from_str(after_subject).unwrap_or(after_subject.to_owned()),
            )?;
        }
        // SAFETY: whoever types the command asks for this file's code to be run.
        ("load", false, _) => drop(unsafe { host.load(policy.clone().path(unquoted(rest))) }?),
        // SAFETY: as for `load`.
        ("reload", false, _) => drop(unsafe { host.reload(policy.clone().path(unquoted(rest))) }?),
        ("unload", false, true) => host.unload(subject)?,
        ("unload", false, false) if after_subject == "cascade" => {
            return Ok(Some(host.unload_with_dependents(subject)?.into()));
        }
        ("prune", true, _) => return Ok(Some(host.prune()?.into())),
        _ => return Err(usage_error(verb)),
    }
    Ok(None)
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// A path is the rest of the line, so it needs no quotes; but people add them.
fn unquoted(path: &str) -> &str {
    path.strip_prefix('"').and_then(|path| path.strip_suffix('"')).unwrap_or(path)
}

fn parse_arguments(text: &str) -> Result<Vec<Value>> {
    Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(|cause| {
        anyhow!("the arguments are not JSON ({cause}); separate them with spaces, and put text in double quotes")
    })
}

fn usage_error(verb: &str) -> anyhow::Error {
    match USAGE.iter().find(|usage| split_word(usage).0 == verb) {
        Some(usage) => anyhow!("write `{usage}`"),
        None => anyhow!("`{verb}` is not a command; write one of `{}`", USAGE.join("`, `")),
    }
}
