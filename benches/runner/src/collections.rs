//! Lookup and iteration, beside linkme and inventory with a std `HashMap`.

use std::collections::HashMap;
use std::hint::black_box;
use std::process;
use std::sync::LazyLock;

use crate::table::{per_step, row};

type Handler = fn() -> usize;

struct Command {
    name: &'static str,
    run: Handler,
}

#[muster::collection]
static MUSTER: muster::Map<Handler>;

#[linkme::distributed_slice]
static LINKME: [Command];

inventory::collect!(Command);

include!(concat!(env!("OUT_DIR"), "/entries.rs"));

type Table = LazyLock<HashMap<&'static str, Handler>>;

static LINKME_TABLE: Table = LazyLock::new(|| LINKME.iter().map(|it| (it.name, it.run)).collect());
static INVENTORY_TABLE: Table =
    LazyLock::new(|| inventory::iter::<Command>().map(|it| (it.name, it.run)).collect());

const WITH_LINKME: &str = "linkme + HashMap";
const WITH_INVENTORY: &str = "inventory + HashMap";

/// About how many steps one sample takes.
const STEPS: usize = 200_000;

pub(crate) fn run() {
    let mut present: Vec<String> = LINKME.iter().map(|command| command.name.into()).collect();
    fastrand::Rng::with_seed(2).shuffle(&mut present);
    let absent: Vec<_> = present.iter().map(|key| key.to_uppercase()).collect();
    assert!(present.iter().all(|key| MUSTER[key.as_str()]() == LINKME_TABLE[key.as_str()]()));
    let entries = present.len();

    let first = |contender| in_new_process(contender, &present[0]);
    row(
        &format!("first lookup, {entries} entries"),
        &mut || first("muster"),
        &mut [(WITH_LINKME, &mut || first("linkme")), (WITH_INVENTORY, &mut || first("inventory"))],
    );
    for (measure, keys) in [("steady lookup, hit", &present), ("steady lookup, miss", &absent)] {
        row(
            measure,
            &mut || lookups(keys, |key| MUSTER.get(key)),
            &mut [
                (WITH_LINKME, &mut || lookups(keys, |key| LINKME_TABLE.get(key))),
                (WITH_INVENTORY, &mut || lookups(keys, |key| INVENTORY_TABLE.get(key))),
            ],
        );
    }
    row(
        "steady iteration, per entry",
        &mut || iterations(entries, || MUSTER.values().copied()),
        &mut [
            ("linkme, unordered", &mut || iterations(entries, || LINKME.iter().map(|it| it.run))),
            ("inventory, unordered", &mut || {
                iterations(entries, || inventory::iter::<Command>().map(|it| it.run))
            }),
        ],
    );
}

fn lookups(keys: &[String], find: impl Fn(&str) -> Option<&'static Handler>) -> f64 {
    let keys = keys.iter().cycle().take(STEPS);
    per_step(STEPS, || keys.for_each(|key| _ = black_box(find(key).copied())))
}

fn iterations<I: Iterator<Item = Handler>>(entries: usize, all: impl Fn() -> I) -> f64 {
    let passes = STEPS.div_ceil(entries);
    let pass = || all().fold(0_usize, |sum, handler| sum.wrapping_add(handler as usize));
    per_step(passes * entries, || (0..passes).for_each(|_| _ = black_box(black_box(&pass)())))
}

/// An index is built once in a process, so each sample needs its own.
fn in_new_process(contender: &str, key: &str) -> f64 {
    let runner = std::env::current_exe().expect("the runner has a path");
    let output = process::Command::new(runner).args([contender, key]).output();
    let output = output.expect("the runner starts").stdout;
    String::from_utf8_lossy(&output).trim().parse().expect("the runner prints a time")
}

pub(crate) fn time_first_lookup(contender: &str, key: &str) {
    let time = per_step(1, || match contender {
        "muster" => MUSTER[key],
        "linkme" => LINKME_TABLE[key],
        _ => INVENTORY_TABLE[key],
    });
    println!("{time}");
}
