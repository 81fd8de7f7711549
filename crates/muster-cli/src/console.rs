//! The console: one line of input, one line of output.

use std::io;

use anyhow::{Result, anyhow};
use muster_host::{Error, Host};
use serde_json::{Deserializer, Value};

use crate::output;

pub(crate) const USAGE: [&str; 7] = [
    "call INTERFACE METHOD [JSON...]",
    "get MODULE.PARAMETER",
    "set MODULE.PARAMETER VALUE",
    "load PATH",
    "reload PATH",
    "unload MODULE",
    "list",
];

/// Runs a command and prints JSON, `ok` or `error: ` and the cause. Blank lines and those that
/// begin with `#` print nothing.
pub(crate) fn answer(host: &Host, line: &[u8]) -> io::Result<()> {
    let line = str::from_utf8(line).map(|line| line.trim_start_matches('\u{feff}').trim());
    if line.is_ok_and(|line| line.is_empty() || line.starts_with('#')) {
        return Ok(());
    }
    let line =
        line.map_err(|_| anyhow!("the line is not UTF-8; save the commands in that encoding"));
    match line.and_then(|line| execute(host, line)) {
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

fn execute(host: &Host, line: &str) -> Result<Option<Value>> {
    let (verb, rest) = split_word(line);
    let (subject, after_subject) = split_word(rest);
    match (verb, subject.is_empty(), after_subject.is_empty()) {
        ("call", _, false) => {
            let (method, arguments) = split_word(after_subject);
            return Ok(host.call(subject, method, &parse_arguments(arguments)?)?);
        }
        ("get", false, true) => {
            let text = host.get(subject)?.to_string();
            return Ok(Some(text.parse().unwrap_or(Value::String(text))));
        }
        ("list", true, _) => {
            return Ok(Some(host.modules().iter().map(|module| module.name.as_str()).collect()));
        }
        ("set", _, false) => host.set(subject, after_subject)?,
        // SAFETY: whoever types the command asks for this file's code to be run.
        ("load", false, _) => unsafe { host.load(unquoted(rest)) }?,
        // SAFETY: as for `load`.
        ("reload", false, _) => unsafe { host.reload(unquoted(rest)) }?,
        ("unload", false, true) => host.unload(subject)?,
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
