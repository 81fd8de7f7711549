//! The parts of a report. To add one, write a function here or in any other file.

use words_api::Summary;

/// Each writes one part of the report, under its key.
#[muster::collection]
pub static FORMATTERS: muster::Map<fn(&Summary) -> String>;

#[muster::register(FORMATTERS, order = -1)]
fn totals(summary: &Summary) -> String {
    format!("  {} words, {} distinct\n", summary.total, summary.distinct)
}

#[muster::register(FORMATTERS)]
fn commonest(summary: &Summary) -> String {
    const BAR: u64 = 40;
    let most = summary.commonest.first().map_or(1, |count| count.times);
    let lines = summary.commonest.iter().map(|count| {
        let bar = "#".repeat((count.times * BAR).div_ceil(most) as usize);
        format!("  {:<20.20} {:>9} {bar}\n", count.word, count.times)
    });
    lines.collect()
}

#[muster::register(FORMATTERS)]
fn longest(summary: &Summary) -> String {
    summary.longest.iter().map(|word| format!("  {word:.70}\n")).collect()
}
