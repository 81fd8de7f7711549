//! A shell whose commands are each defined and registered by one macro. It reads standard input.

struct Command {
    help: &'static str,
    run: fn(&str),
}

#[muster::collection]
static COMMANDS: muster::Map<Command>;

macro_rules! command {
    ($name:ident, $help:literal, $run:expr) => {
        muster::submit!(COMMANDS, key = stringify!($name), Command { help: $help, run: $run });
    };
}

command!(echo, "prints its argument", |text| println!("{text}"));

command!(help, "lists the commands", |_| {
    COMMANDS.iter().for_each(|(name, command)| println!("{name}: {}", command.help));
});

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        let line = line?;
        let (name, argument) = line.split_once(' ').unwrap_or((&line, ""));
        match COMMANDS.get(name) {
            Some(command) => (command.run)(argument),
            None => println!("no such command; try help"),
        }
    }
    Ok(())
}
