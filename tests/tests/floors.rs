//! The architecture: what each crate may depend on.

use std::collections::BTreeSet;
use std::process::Command;

use cargo_metadata::MetadataCommand;
use muster_tests::root;

/// A crate uses only crates on lower floors, and its own macro crates.
const FLOORS: [&[&str]; 5] = [
    &["muster-record"],
    &["muster", "muster-macros", "muster-module-macros"],
    &["muster-plan", "muster-project", "muster-scan"],
    &["muster-host"],
    &["muster-cli"],
];

fn floor(name: &str) -> Option<usize> {
    FLOORS.iter().position(|names| names.contains(&name))
}

fn tree(selection: &[&str]) -> BTreeSet<String> {
    let mut command = Command::new(env!("CARGO"));
    command.args(["tree", "--prefix=none"]).args(selection).current_dir(root());
    let output = command.output().unwrap();
    assert!(output.status.success());
    let lines = String::from_utf8(output.stdout).unwrap();
    lines.lines().filter_map(|line| line.split(' ').next()).map(Into::into).collect()
}

#[test]
fn a_crate_uses_only_lower_floors() {
    let metadata = MetadataCommand::new().current_dir(root()).no_deps().exec().unwrap();
    let crates = metadata.workspace_root.join("crates");
    let packages: Vec<_> =
        metadata.packages.iter().filter(|p| p.manifest_path.starts_with(&crates)).collect();
    assert_eq!(packages.len(), FLOORS.concat().len(), "a crate has no floor, or a floor no crate");
    for package in packages {
        let own = floor(&package.name).unwrap();
        for used in package.dependencies.iter().filter(|used| used.path.is_some()) {
            let is_own_macros = package.name == "muster" && used.name.ends_with("-macros");
            let is_lower = floor(&used.name).is_some_and(|theirs| theirs < own);
            assert!(is_own_macros || is_lower, "{} must not use {}", package.name, used.name);
        }
    }
}

#[test]
fn registering_needs_no_parser_library_and_no_host() {
    let expected = ["foldhash", "muster", "muster-macros", "muster-record"];
    assert_eq!(Vec::from_iter(tree(&["--package=muster", "--edges=no-dev"])), expected);
}

#[test]
fn the_peers_stay_in_the_benchmarks() {
    let all = tree(&["--workspace", "--all-features"]);
    assert!(all.contains("insta"), "the tree includes the tests' dependencies");
    for peer in ["linkme", "inventory", "arc-swap", "abi_stable", "stabby", "hot-lib-reloader"] {
        assert!(!all.contains(peer), "{peer}");
    }
}
