//! Times each feature beside its peers in one run. `cargo xtask bench` builds and starts it.

mod calls;
mod collections;
mod sets;
mod table;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [flag, folder] if flag == sets::OPEN => sets::time_opening(Path::new(folder))?,
        [contender, key] => collections::time_first_lookup(contender, key),
        [plugin] => {
            table::print_header();
            collections::run();
            calls::run(Path::new(plugin))?;
            sets::run(Path::new(plugin))?;
        }
        _ => return Err("run `cargo xtask bench`".into()),
    }
    Ok(())
}
