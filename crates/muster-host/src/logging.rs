//! Logs without unwinding: a logger's panic must not reach a module or cut a reload short.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use log::Level;

pub(crate) fn write(target: &str, level: Level, text: impl Display) {
    // The panic hook has already reported it.
    drop(catch_unwind(AssertUnwindSafe(|| log::log!(target: target, level, "{text}"))));
}

pub(crate) fn error(text: impl Display) {
    write("muster", Level::Error, text);
}

pub(crate) fn warning(text: impl Display) {
    write("muster", Level::Warn, text);
}
