//! Writes to the application's `tracing` subscriber, or if it has none, to its `log` logger.
//!
//! It never unwinds: a logger's panic must not reach a module or cut a reload short.

mod subscriber;

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use log::Level;

/// What a module, or the host, has to say.
pub(crate) struct Line<'a> {
    pub(crate) module: &'a str,
    pub(crate) level: Level,
    /// As the module gave it.
    pub(crate) target: &'a str,
    pub(crate) place: Option<(&'a str, u32)>,
    pub(crate) message: &'a str,
    pub(crate) fields: &'a [(Cow<'a, str>, Cow<'a, str>)],
}

impl Line<'_> {
    /// It begins with the module's name, so that any logger shows that and can filter by it.
    fn tagged_target(&self) -> Cow<'_, str> {
        match self.target.strip_prefix(self.module) {
            Some(rest) if rest.is_empty() || rest.starts_with("::") => self.target.into(),
            _ => format!("{}::{}", self.module, self.target).into(),
        }
    }

    fn to_logger(&self) {
        // Most loggers do not show a record's pairs, so they go in its text.
        let mut text = self.message.to_owned();
        self.fields.iter().for_each(|(name, value)| _ = write!(text, " {name}={value}"));
        log::logger().log(
            &log::Record::builder()
                .level(self.level)
                .target(&self.tagged_target())
                .file(self.place.map(|(file, _)| file))
                .line(self.place.map(|(_, line)| line))
                .args(format_args!("{text}"))
                .build(),
        );
    }
}

pub(crate) fn emit(line: &Line<'_>) {
    let write = || {
        if !subscriber::emit(line) && line.level <= log::max_level() {
            line.to_logger();
        }
    };
    // The panic hook has already reported it.
    drop(catch_unwind(AssertUnwindSafe(write)));
}

pub(crate) extern "C" fn max_level() -> u32 {
    (log::max_level() as u32).max(subscriber::max_level())
}

pub(crate) fn level_of(number: u32) -> Level {
    Level::iter().find(|&known| known as u32 == number).unwrap_or(Level::Info)
}

pub(crate) fn write(module: &str, level: Level, text: impl Display) {
    emit(&Line {
        module,
        level,
        target: module,
        place: None,
        message: &text.to_string(),
        fields: &[],
    });
}

pub(crate) fn error(text: impl Display) {
    write("muster", Level::Error, text);
}

pub(crate) fn warning(text: impl Display) {
    write("muster", Level::Warn, text);
}
