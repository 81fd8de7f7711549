//! Each example prints the same in Rust and in C.

use muster_tests::{Project, root};

const EXAMPLES: [(&str, &str); 6] = [
    (
        "init_levels",
        "200 start_clocks: Started\n700 probe_usb: Skipped\n700 open_disk: Started\n\
         710 get_address: Failed\ndisk closed\nclocks stopped\nget_address failed\n",
    ),
    ("variables", "there is no COLOUR\nBRIGHTNESS = 50\nVOLUME = 11\nplaying at 11\n"),
    (
        "shell",
        "two words\necho: prints its argument\nhelp: lists the commands\nno such command; try help\n",
    ),
    ("test_runner", "text_has_a_length: ok\nnumbers_parse: ok\n"),
    ("shapes", "door: 10\ntile: 9\n"),
    ("formatters", "plain: Muster\nupper: MUSTER\n"),
];

const INPUT: &str = r"printf 'echo two words\nhelp\nfly\n'";
const STRICT: &str = r#"-O2 -Wall -Wextra -Wpedantic -Werror -I"$INCLUDE""#;

#[test]
fn in_rust() {
    let (project, manifest) =
        (Project::new(env!("CARGO_TARGET_TMPDIR"), "examples-rust"), root().join("Cargo.toml"));
    for (name, expected) in EXAMPLES {
        let run = format!(
            "{INPUT} | cargo run --manifest-path {manifest:?} -p collection-examples --bin {name}"
        );
        assert_eq!(project.succeeds(&run), expected);
    }
}

#[test]
fn in_c_with_and_without_a_heap() {
    let (project, sources) =
        (Project::new(env!("CARGO_TARGET_TMPDIR"), "examples-c"), root().join("examples/c"));
    for (name, expected) in EXAMPLES {
        for heap in [0, 1] {
            let run = format!(
                "cc -std=c11 {STRICT} -DMUSTER_HEAP={heap} {sources:?}/{name}*.c; {INPUT} | ./a.out"
            );
            assert_eq!(project.succeeds(&run), expected);
        }
    }
}
