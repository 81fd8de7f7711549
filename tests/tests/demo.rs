//! The demo counts every word of its file, across its reload.

use std::process::Command;

use muster_tests::root;

#[test]
fn counts_survive_the_reload() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("some text.txt");
    let text =
        ["\u{feff}", &"The cat's Straße, the CAT'S\r\n".repeat(1000), "incomprehensible"].concat();
    std::fs::write(&file, [text.as_bytes(), b" \xff"].concat()).unwrap();

    let mut demo = Command::new(env!("CARGO"));
    let output = demo.args(["xtask", "demo"]).arg(&file).current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report =
        String::from_utf8(output.stdout).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    let expected = [
        "1. splitter 1.0.0",
        "2. counter 1.0.0",
        "3. reporter 1.0.0 from the program",
        "2. counter 1.1.0",
        "5001 words, 4 distinct",
        "cat's 2000",
        "straße 1000",
        "longest incomprehensible",
    ];
    for part in expected {
        assert!(report.contains(part), "{part:?} is not in: {report}");
    }
}
