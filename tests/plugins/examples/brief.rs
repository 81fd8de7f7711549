//! Logs a line, asks for an exit, and says when it stops.

use muster::{Context, Level};

#[muster::module(name = "brief", description = "Two\nlines \x1b[2J", start = start, stop = |_| eprintln!("brief stops"))]
struct Brief;

fn start(_: &mut Brief, context: &Context) -> muster::Result<()> {
    context.log(Level::Warn, format_args!("{} is \x1b[2Jleaving", context.name()));
    context.request_exit(7);
    Ok(())
}
