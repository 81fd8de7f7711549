//! What a module and a large interface take to build.

use std::fmt::Write;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::costs::children_seconds;
use super::median;

const BUILDS: usize = 3;
const METHODS: usize = 200;
const DEPTH: usize = 20;

const SMALL: &str = r#"
#[muster::interface(name = "bench.counter", version = "1.0.0")]
pub trait Counter { fn add(&self, steps: u64) -> u64; }

#[muster::module(exports(Counter))]
struct Tally { #[state] total: u64, #[param] step: muster::Param<u64> }

impl Counter for Tally { fn add(&self, steps: u64) -> u64 { self.total + steps * self.step.get() } }
"#;

pub(super) fn builds(shell: &Shell) -> Result<()> {
    let _whole = shell.push_env("CARGO_INCREMENTAL", "0");
    let project = shell.create_temp_dir()?;
    let (_folder, muster) =
        (shell.push_dir(project.path()), crate::checkout().join("crates/muster"));
    shell.copy_file(crate::checkout().join("Cargo.lock"), ".")?;
    shell.write_file(
        "Cargo.toml",
        format!(
            "[package]\nname = 'module'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n\
             [dependencies]\nmuster = {{ path = {muster:?}, features = ['module'] }}\n"
        ),
    )?;
    let seconds = |source: &str, is_clean: bool| -> Result<f64> {
        let samples = (0..BUILDS).map(|_| {
            if is_clean {
                shell.remove_path("target")?;
            }
            shell.write_file("src/lib.rs", source)?;
            let before = children_seconds()?;
            cmd!(shell, "cargo build --quiet --target-dir target").quiet().run()?;
            Ok(children_seconds()? - before)
        });
        Ok(median(samples.collect::<Result<_>>()?))
    };
    println!("\n{:<52}{:>8}", "build", "CPU s");
    println!("{:<52}{:>8.2}", "a module and all that it depends on", seconds(SMALL, true)?);
    let label = format!("an interface of {METHODS} methods, types {DEPTH} deep");
    println!("{label:<52}{:>8.2}", seconds(&large_interface()?, false)?);
    Ok(())
}

fn large_interface() -> Result<String> {
    let mut source = String::from("#[derive(muster::Abi)] pub struct T0(pub u64, pub String);\n");
    for level in 1..DEPTH {
        let inner = level - 1;
        writeln!(
            source,
            "#[derive(muster::Abi)] pub enum T{level} {{ A(T{inner}), B(Vec<T{inner}>, Option<Box<Self>>) }}"
        )?;
    }
    source +=
        "#[muster::interface(name = \"bench.large\", version = \"1.0.0\")] pub trait Large {\n";
    for number in 0..METHODS {
        let [a, b, c] = [1, 7, 13].map(|stride| number * stride % DEPTH);
        writeln!(
            source,
            "fn method_{number}(&self, a: &T{a}, b: Vec<T{b}>, text: &str) -> Option<T{c}>;"
        )?;
    }
    Ok(source + "}")
}
