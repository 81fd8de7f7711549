//! Starts init functions in order, and stops them in reverse.

use core::time::Duration;

use super::function::{INIT, InitFunction, InitState, Reason, State};
use super::{Error, ErrorKind, Level, system};
use crate::Entry;

/// Runs init functions, with options.
///
/// ```
/// # #[muster::init(device)] fn probe_usb() {}
/// # fn main() -> Result<(), muster::init::Error> {
/// muster::init::Runner::new().skip(&["probe_usb"]).run_watched(|step| {
///     println!("{} {}: {:?} in {:?}", step.level, step.function, step.outcome, step.time);
/// })
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Runner<'a> {
    skip: &'a [&'a str],
    last: Level,
    clock: Option<fn() -> Duration>,
}

/// What happened to one init function.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step {
    /// Its name.
    pub function: &'static str,
    /// Its level.
    pub level: Level,
    /// How it went.
    pub outcome: Outcome,
    /// How long it took, if it ran and there is a clock.
    pub time: Option<Duration>,
}

/// How an init function went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It succeeded.
    Started,
    /// It is on the skip list.
    Skipped,
    /// It failed or panicked.
    Failed,
}

impl<'a> Runner<'a> {
    /// Runs every level and skips nothing.
    #[inline]
    pub const fn new() -> Self {
        Self { skip: &[], last: Level::new(i16::MAX), clock: system::CLOCK }
    }

    /// Leaves out the functions with these names, for good.
    #[inline]
    pub const fn skip(self, names: &'a [&'a str]) -> Self {
        Self { skip: names, ..self }
    }

    /// Stops after this level. A later run goes on from there.
    #[inline]
    pub const fn through(self, last: Level) -> Self {
        Self { last, ..self }
    }

    /// Times functions with this clock, which gives the time since any fixed moment. The default
    /// is the system's, where there is one.
    #[inline]
    pub const fn clock(self, clock: fn() -> Duration) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Runs each function that has not run. With `std`, a second thread waits for the first.
    ///
    /// # Errors
    ///
    /// If a function fails, the run ends and those that had started are stopped, in reverse.
    #[inline]
    pub fn run(self) -> Result<(), Error> {
        Self { clock: None, ..self }.run_watched(|_| {})
    }

    /// Runs as [`run`](Self::run) does, and tells `watch` of each function.
    ///
    /// # Errors
    ///
    /// As for `run`.
    pub fn run_watched(self, mut watch: impl FnMut(Step)) -> Result<(), Error> {
        system::exclusively(|| {
            self.check()?;
            // Any teardown from within the run stops the first function that started.
            let mut first = None;
            for entry in INIT.entries() {
                let (state, mut reason) = (entry.value().state, Reason::new());
                let step = self.visit(entry, &mut reason);
                first = first.or(state.is(State::Started).then_some(state));
                step.map(&mut watch);
                if state.bars_a_run() || first.is_some_and(InitState::bars_a_run) {
                    teardown();
                    let has_failed = step.is_some_and(|step| step.outcome == Outcome::Failed);
                    let kind = if has_failed { ErrorKind::Failed } else { ErrorKind::AlreadyRun };
                    return Err(Error::new(kind, Some(entry), reason));
                }
            }
            Ok(())
        })
    }

    #[inline]
    fn check(&self) -> Result<(), Error> {
        let mut reason = Reason::new();
        let is_unknown = |name: &&&str| INIT.walk().all(|entry| entry.name() != Some(name));
        if let Some(name) = self.skip.iter().find(is_unknown) {
            reason.set(name);
            return Err(Error::new(ErrorKind::UnknownSkip, None, reason));
        }
        let find = |state| INIT.walk().find(|entry| entry.value().state.is(state));
        match State::BARRING.into_iter().find_map(find) {
            Some(entry) => Err(Error::new(ErrorKind::AlreadyRun, Some(entry), reason)),
            None => Ok(()),
        }
    }

    #[inline]
    fn visit(&self, entry: Entry<InitFunction>, reason: &mut Reason) -> Option<Step> {
        let InitFunction { start, state, .. } = entry.value();
        let (function, level) =
            (entry.name().unwrap_or_default(), Level::of_position(entry.order()));
        if !state.is(State::Waiting) {
            return None;
        }
        if self.skip.contains(&function) {
            state.set(State::Skipped);
            return Some(Step { function, level, outcome: Outcome::Skipped, time: None });
        }
        if level > self.last {
            return None;
        }
        state.set(State::Starting);
        let began = self.clock.map(|clock| (clock, clock()));
        let status = start(reason);
        let time = began.map(|(clock, began)| clock().saturating_sub(began));
        if status != 0 && reason.text().is_empty() {
            reason.set(format_args!("it returned {status}"));
        }
        state.set(if status == 0 { State::Started } else { State::Failed });
        let outcome = if status == 0 { Outcome::Started } else { Outcome::Failed };
        Some(Step { function, level, outcome, time })
    }
}

impl Default for Runner<'_> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

/// Runs the `stop` of each function that has started, last first. A panic in one ends the process.
#[inline]
pub fn teardown() {
    system::exclusively(|| {
        for function in INIT.iter().rev().filter(|function| function.state.is(State::Started)) {
            function.state.set(State::Stopped);
            function.stop.inspect(|stop| stop());
        }
    });
}
