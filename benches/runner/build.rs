//! Writes the same entries for Muster, linkme and inventory.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const ENTRIES_PER_MODULE: usize = 50;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=MUSTER_BENCH_ENTRIES");
    // `cargo xtask bench` sets it. The small default keeps clippy quick.
    let count = env::var("MUSTER_BENCH_ENTRIES").map_or(Ok(100), |count| count.parse::<usize>())?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut key = |number: usize| {
        let letters: String = (0..random.usize(4..28)).map(|_| random.lowercase()).collect();
        (number, format!("{letters}{number}"))
    };
    let keys: Vec<_> = (0..count).map(&mut key).collect();

    let mut source = String::new();
    for (module, keys) in keys.chunks(ENTRIES_PER_MODULE).enumerate() {
        writeln!(source, "mod part_{module} {{ use super::*;")?;
        for (n, key) in keys {
            writeln!(
                source,
                "#[muster::register(MUSTER, key = {key:?})] fn handler_{n}() -> usize {{ {n} }}
                #[linkme::distributed_slice(LINKME)]
                static ENTRY_{n}: Command = Command {{ name: {key:?}, run: handler_{n} }};
                inventory::submit!(Command {{ name: {key:?}, run: handler_{n} }});"
            )?;
        }
        writeln!(source, "}}")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("entries.rs"), source)?)
}
