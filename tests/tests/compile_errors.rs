//! What the compiler says about the mistakes in `ui/`.
//!
//! The snapshots hold each error's line, message and label. Whole diagnostics would also quote
//! the standard library's source, but only on machines that have it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use muster_tests::root;

#[test]
fn mistakes_get_their_messages() {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile-errors");
    let muster = root().join("crates/muster");
    let mut manifest = format!(
        "[workspace]\n[package]\nname = 'ui'\nedition = '2024'\n\
         [dependencies]\nmuster = {{ path = {muster:?}, features = ['module'] }}\n"
    );
    let mut errors = BTreeMap::new();
    for file in root().join("tests/ui").read_dir().unwrap() {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        manifest += &format!("[[bin]]\nname = {name:?}\npath = {path:?}\n");
        errors.insert(name.to_owned(), BTreeSet::new());
    }
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root().join("Cargo.lock"), package.join("Cargo.lock")).unwrap();

    let arguments =
        ["check", "--offline", "--keep-going", "--message-format=json", "--target-dir=target"];
    let output =
        Command::new(env!("CARGO")).args(arguments).current_dir(&package).output().unwrap();
    for message in Message::parse_stream(&*output.stdout) {
        if let Message::CompilerMessage(said) = message.unwrap()
            && said.message.level == DiagnosticLevel::Error
        {
            errors.get_mut(&said.target.name).unwrap().insert(summary(&said.message));
        }
    }
    for (name, errors) in errors {
        assert!(
            !errors.is_empty(),
            "`{name}` compiles: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let lines: Vec<_> = errors
            .iter()
            .map(|(line, text)| format!("{}: {text}", line.map_or("-".into(), |n| n.to_string())))
            .collect();
        insta::assert_snapshot!(name, lines.join("\n"));
    }
}

fn summary(error: &Diagnostic) -> (Option<usize>, String) {
    let span = error.spans.iter().find(|span| span.is_primary);
    let line = span.and_then(users_line);
    let label = span.filter(|_| line.is_some()).and_then(|span| span.label.as_ref());
    (
        line,
        label.map_or_else(
            || error.message.clone(),
            |label| format!("{}\n    {label}", error.message),
        ),
    )
}

fn users_line(span: &DiagnosticSpan) -> Option<usize> {
    let is_users = Path::new(&span.file_name).parent()?.ends_with("ui");
    if is_users { Some(span.line_start) } else { users_line(&span.expansion.as_ref()?.span) }
}
