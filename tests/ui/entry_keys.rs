#[muster::collection]
static LIMITS: muster::List<u32>;

#[muster::collection]
static NAMES: muster::Map<u32>;

muster::submit!(LIMITS, key = "soft", 1);
muster::submit!(NAMES, 1);

fn main() {}
