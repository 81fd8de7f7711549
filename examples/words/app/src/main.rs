//! Counts the words of a file with modules, and reloads the counter halfway.
//!
//! `cargo xtask demo [FILE]` builds the libraries and runs this.

mod formatters;
mod reporter;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use muster_host::{Host, Sources};
use words_api::{Counter, Reporter};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [plugins, next_counter, file] = arguments.as_slice() else {
        eprintln!("usage: words PLUGIN_FOLDER NEXT_COUNTER_LIBRARY FILE");
        return ExitCode::from(2);
    };
    run(plugins.as_ref(), next_counter.as_ref(), file.as_ref()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(plugins: &Path, next_counter: &Path, file: &Path) -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(file).map_err(|cause| format!("cannot read {file:?}: {cause}"))?;
    let text = String::from_utf8_lossy(&bytes);

    let host = Host::new();
    // SAFETY: the plugins are this program's own.
    unsafe { host.load(Sources::new().linked().path(plugins))? };
    println!("Discovered, in start order:");
    print_modules(&host);

    let counter = host.import::<dyn Counter>()?;
    let pieces = pieces(&text);
    let (first_half, second_half) = pieces.split_at(pieces.len() / 2);
    first_half.iter().try_for_each(|piece| counter.feed(piece))?;

    let before = counter.summary(0)?.total;
    // SAFETY: as above.
    unsafe { host.reload(next_counter)? };
    let after = counter.summary(0)?.total;
    println!("\nReloaded the counter halfway: {before} words before, {after} words after.");
    print_modules(&host);

    second_half.iter().try_for_each(|piece| counter.feed(piece))?;
    print!("\nReport on {file:?}\n\n{}", host.import::<dyn Reporter>()?.report()?);
    Ok(())
}

/// Cuts text into about a hundred pieces, between words.
fn pieces(mut text: &str) -> Vec<&str> {
    let (length, mut pieces) = (text.len() / 100 + 1, Vec::new());
    while !text.is_empty() {
        let space = text.bytes().skip(length).position(|byte| byte.is_ascii_whitespace());
        let (piece, rest) = text.split_at(space.map_or(text.len(), |space| length + space));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

fn print_modules(host: &Host) {
    for (module, number) in host.modules().iter().zip(1..) {
        println!("  {number}. {} {} from {}", module.name, module.version, module.origin);
        for import in &module.imports {
            println!("       imports {}", import.interface.name);
        }
    }
}
