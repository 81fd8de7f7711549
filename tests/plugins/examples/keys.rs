//! Collections, one of them with a key twice and a key that would clear a terminal.

#[muster::collection]
static LIMITS: muster::List<u32>;

#[muster::register(LIMITS)]
static SOFT: u32 = 20;

muster::submit!(LIMITS, order = -1, 30);

#[muster::collection]
static COMMANDS: muster::Map<fn()>;

#[muster::register(COMMANDS)]
fn quit() {}

#[muster::register(COMMANDS, key = "quit", order = 1)]
fn leave() {}

#[muster::register(COMMANDS, key = "\x1b[2J")]
fn clear() {}
