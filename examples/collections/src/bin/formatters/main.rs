//! Formatter plugins. Adding one is adding a file, or a dependency; nothing lists them.

mod upper;

// This links a dependency that only registers.
muster::keep_dependencies!();

#[muster::collection]
static FORMATTERS: muster::Map<fn(&str) -> String>;

muster::submit!(FORMATTERS, key = "plain", str::to_owned);

fn main() {
    for (name, format) in &FORMATTERS {
        println!("{name}: {}", format("Muster"));
    }
}
