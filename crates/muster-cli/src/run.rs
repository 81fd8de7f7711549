//! `muster run`

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use anyhow::ensure;
use muster_host::{Host, Sources};

use crate::{LoadOptions, console, output};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

enum Event {
    Line(io::Result<Vec<u8>>),
    Stop,
}

pub(crate) fn run(
    paths: &[PathBuf],
    options: &LoadOptions,
    skips_failures: bool,
    has_console: bool,
) -> anyhow::Result<ExitCode> {
    start_logging();
    let (sender, events) = mpsc::sync_channel(1);
    stop_on_signals(sender.clone())?;

    let (host, sources) = (Host::new(), options.sources()?.paths(paths));
    let sources = if skips_failures { sources.skip_failures() } else { sources };
    // SAFETY: whoever runs the tool on these files asks for their code to be run.
    let loaded = unsafe { host.load(sources) }?;
    loaded.skipped.iter().for_each(|cause| output::remark("skipped", cause));
    ensure!(
        has_console || !host.modules().is_empty(),
        "there is no module to run; name a module's shared library, or a folder that holds some"
    );
    if has_console {
        let sender = sender.clone();
        thread::spawn(move || read_lines(&sender));
    }

    thread::scope(|scope| {
        scope.spawn(|| {
            host.wait_for_exit();
            sender.send(Event::Stop)
        });
        let outcome = serve(&host, &options.policy(), events);
        // This lets the waiting thread end.
        host.request_exit(0);
        outcome
    })
}

fn serve(host: &Host, policy: &Sources, events: mpsc::Receiver<Event>) -> anyhow::Result<ExitCode> {
    while let (Event::Line(line), None) = (events.recv()?, host.requested_exit()) {
        console::answer(host, policy, &line?)?;
    }
    Ok(host.requested_exit().map_or(ExitCode::SUCCESS, ExitCode::from))
}

fn read_lines(events: &SyncSender<Event>) {
    let lines = io::stdin().lock().split(b'\n').map(Event::Line);
    // Sending fails once the tool is stopping.
    let _ = lines.chain([Event::Stop]).try_for_each(|event| events.send(event));
}

/// The first signal stops the modules in order. A second ends the process, should one hang.
fn stop_on_signals(events: SyncSender<Event>) -> Result<(), ctrlc::Error> {
    let mut events = Some(events);
    ctrlc::set_handler(move || match events.take() {
        Some(events) => drop(thread::spawn(move || events.send(Event::Stop))),
        None => process::exit(INTERRUPTED),
    })
}

fn start_logging() {
    let levels = env_logger::Env::new().default_filter_or("info");
    env_logger::Builder::from_env(levels)
        .format(|out, record| {
            let text = format_args!("[{} {}] {}", record.level(), record.target(), record.args());
            writeln!(out, "{}", output::harmless(text))
        })
        .init();
}
