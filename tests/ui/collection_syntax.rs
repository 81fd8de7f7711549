use muster::{List, Map};

#[muster::collection]
static WITH_VALUE: List<u32> = [];

#[muster::collection]
struct NotStatic;

#[muster::collection(sorted)]
static UNKNOWN_ARGUMENT: List<u32>;

#[muster::collection]
static COMMANDS: Map<fn()>;

#[muster::register(COMMANDS)]
struct NotRegistrable;

#[muster::register(COMMANDS, name = "quit")]
fn unknown_argument() {}

muster::submit!(COMMANDS);

fn main() {}
