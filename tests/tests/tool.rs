//! What the `muster` tool prints, and how it exits.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use muster_tests::{folder_of, tool};

fn muster(folder: &Path, arguments: &str) -> Command {
    let mut command = tool();
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .env_remove("RUST_BACKTRACE")
        .env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs the tool in a folder of these modules.
fn transcript(plugins: &[&str], arguments: &str, input: &[u8]) -> String {
    let folder = folder_of(plugins);
    let mut child = muster(folder.path(), arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let machine = muster_scan::Machine::CURRENT.to_string();
    format!("{out}--- standard error\n{error}--- {}", output.status).replace(&machine, "MACHINE")
}

#[test]
fn inspect() {
    let arguments = "inspect libtally.so libecho.so libkeys.so libbrief.so libplain.so absent";
    assert_snapshot!(transcript(&["tally", "echo", "keys", "brief", "plain"], arguments, b""));
}

#[test]
fn check_of_a_good_set() {
    assert_snapshot!(transcript(&["report", "tally", "journal", "plain"], "check .", b""));
}

#[test]
fn check_gives_every_problem() {
    let plugins = ["circle", "keys", "plain", "report", "tally_swapped"];
    assert_snapshot!(transcript(&plugins, "check libplain.so .", b""));
}

#[test]
fn run_refuses_a_bad_set() {
    assert_snapshot!(transcript(&["journal", "report", "tally", "twin"], "run .", b""));
}

#[test]
fn run_ends_when_a_module_asks() {
    assert_snapshot!(transcript(&["brief"], "run .", b""));
}

#[test]
fn console_prints_one_line_for_each_command() {
    let commands = [
        "\u{feff}list\r",
        "",
        "# a comment",
        "call test.counter add 5",
        "set tally.step 10",
        "get tally.step",
        "reload \"libtally_next.so\"",
        "  call   test.counter   add   1  ",
        "call test.counter within {\"low\": 15, \"high\": 16}",
        "load libreport.so",
        "call test.reporter report \"\\u001b[2J\\u009b two words\"",
        "call test.journal sabotage \"nothing\"",
        "reload libtally_bare.so",
        "call test.reporter report unquoted",
        "call test.absent add 1",
        "set tally.step many",
        "set tally.step",
        "unload tally",
        "jump",
    ];
    let input = [commands.join("\n").as_bytes(), b"\n\xff\nunload report"].concat();
    let plugins = ["journal", "tally", "tally_next", "tally_bare", "report"];
    assert_snapshot!(transcript(&plugins, "run --console libjournal.so libtally.so", &input));
}

#[test]
fn inspect_shows_handles_and_every_kind_of_import_and_parameter() {
    let listing = transcript(&["store", "router"], "inspect libstore.so librouter.so", b"");
    let lines = listing.lines().take_while(|line| !line.starts_with("librouter"));
    let imports = listing.lines().filter(|line| line.starts_with("  imports"));
    insta::assert_snapshot!(Vec::from_iter(lines.chain(imports)).join("\n"));
}

#[test]
fn run_takes_settings_and_skips_failures() {
    let settings = folder_of(&[]);
    let file = settings.path().join("app.toml");
    std::fs::write(
        &file,
        "hot.instance-of = 'store'\ncold.instance-of = 'store'\nrouter.primary = 'hot'",
    )
    .unwrap();
    let input =
        b"list\nset cold.label \"two words\"\nget cold.label\ncall test.storage.store@cold about\n\
                  unload hot cascade\nprune\n";
    let arguments = format!("run --console --skip-failures --settings {} .", file.display());
    insta::assert_snapshot!(transcript(&["store", "router", "report"], &arguments, input));
}

#[test]
fn a_wrong_call_exits_with_2() {
    for arguments in ["inspect", "check --quickly .", "fly"] {
        assert!(transcript(&[], arguments, b"").ends_with("exit status: 2"), "{arguments}");
    }
}

#[test]
fn a_signal_stops_the_modules_and_leaves_no_copy_behind() {
    let (folder, scratch) = (folder_of(&["journal"]), folder_of(&[]));
    let mut child =
        muster(folder.path(), "run --console .").env("TMPDIR", scratch.path()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"list\n").unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap();
    assert_eq!(answer.unwrap(), r#"["journal"]"#);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 1);

    let kill = format!("kill -TERM {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert!(child.wait().unwrap().success());
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}
