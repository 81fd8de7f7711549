//! Sends a library's `log` and `tracing` output to the host.
//!
//! Each library has its own copy of both crates, which knows nothing of the application's logger.

mod spans;

use core::fmt::{Display, Write};
use std::string::{String, ToString};
use std::vec::Vec;

use log::kv;

use super::raw::{Event, Runtime, Span};

/// Names with their values.
type Fields = Vec<(String, String)>;

/// A library that has set a logger or a subscriber of its own keeps it.
pub(super) fn install() {
    if log::set_logger(&Logger).is_ok() {
        // The application may change its level at any time, so each record asks.
        log::set_max_level(log::LevelFilter::Trace);
    }
    let dispatch = tracing_core::Dispatch::new(spans::Subscriber::default());
    let _ = tracing_core::dispatcher::set_global_default(dispatch);
}

fn is_wanted(level: log::Level) -> bool {
    Runtime::current().is_some_and(|(runtime, _)| level as u32 <= (runtime.level)())
}

fn send(
    metadata: &log::Metadata<'_>,
    place: (Option<&str>, Option<u32>),
    message: &str,
    fields: &Fields,
) {
    let Some((runtime, address)) = Runtime::current() else { return };
    let span = |text: &str| Span::new(text.as_bytes());
    let mut pairs = Vec::with_capacity(fields.len());
    for (name, value) in fields {
        pairs.push([span(name), span(value)]);
    }
    let event = Event {
        level: metadata.level() as u32,
        file: span(place.0.unwrap_or_default()),
        line: place.1.unwrap_or_default(),
        target: span(metadata.target()),
        message: span(message),
        fields: Span::new(&pairs),
    };
    // SAFETY: a runtime is never freed, and the event's texts outlive the call.
    unsafe { (runtime.log)(address, &event) }
}

/// Unlike `to_string`, it does not panic for a value that fails to print.
fn text_of(value: &dyn Display) -> String {
    let mut text = String::new();
    let _ = write!(text, "{value}");
    text
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        is_wanted(metadata.level())
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            let mut pairs = Pairs(Fields::new());
            let _ = record.key_values().visit(&mut pairs);
            send(
                record.metadata(),
                (record.file(), record.line()),
                &text_of(record.args()),
                &pairs.0,
            );
        }
    }

    fn flush(&self) {}
}

struct Pairs(Fields);

impl kv::VisitSource<'_> for Pairs {
    fn visit_pair(&mut self, key: kv::Key<'_>, value: kv::Value<'_>) -> Result<(), kv::Error> {
        self.0.push((key.to_string(), text_of(&value)));
        Ok(())
    }
}
