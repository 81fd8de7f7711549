//! `muster.h`: its failures, and that it orders entries as Rust's reader does.

use std::fmt::Write;

use muster_tests::Project;

const CC: &str = r#"cc -std=c11 -Wall -Wextra -Werror -I"$INCLUDE""#;

fn project(name: &str) -> Project {
    Project::new(env!("CARGO_TARGET_TMPDIR"), name)
}

fn program(entries: &str, main: &str) -> String {
    format!(
        "#include <muster_init.h>\n#include <stdio.h>\n{entries}\nint main(void) {{ {main} }}\n"
    )
}

#[test]
fn a_duplicate_key_stops_only_its_own_collection() {
    let entries = r#"static const int one = 1, two = 2;
        MUSTER_REGISTER_KEY("twice", "same", one);
        MUSTER_REGISTER_KEY_AT("twice", "same", two, 5);
        MUSTER_REGISTER_KEY("fine", "same", two);"#;
    let project = project("c-duplicate");
    project.file(
        "fine.c",
        &program(entries, r#"return *(const int *)muster_find("fine", "same") - 2;"#),
    );
    project.succeeds(&format!("{CC} fine.c; ./a.out"));
    project
        .fails("$TOOL check a.out", &[r#"the key "same" is in `twice`"#, "fine.c:4", "fine.c:5"]);
    for using in [r#"muster_find("twice", "same");"#, r#"MUSTER_EACH("twice", const int, it) {}"#] {
        project.file("main.c", &program(entries, using));
        project.fails(
            &format!("{CC} main.c; ./a.out"),
            &[r#""twice""#, r#""same""#, "main.c:4", "main.c:5"],
        );
        project.succeeds(&format!("{CC} -DMUSTER_HEAP=0 main.c"));
        project.fails("./a.out", &[]);
        let hook = r#"-include stdio.h -D'MUSTER_FAIL(name, entry, first, problem)=(fprintf(stderr, "%s %s %s %u %u", name, problem, entry->key, first->line, entry->line), __builtin_trap())'"#;
        project.fails(
            &format!("{CC} -DMUSTER_HEAP=0 {hook} main.c; ./a.out"),
            &["twice a key is there twice", "same", " 4", " 5"],
        );
    }
}

#[test]
fn a_wrong_element_names_the_collection() {
    let project = project("c-misfit");
    let one = r#"static const int narrow = 1; MUSTER_REGISTER_KEY("limits", "a", narrow);"#;
    project.file("main.c", &program(one, r#"MUSTER_EACH("limits", const double, it) {}"#));
    project.fails(
        &format!("{CC} main.c; ./a.out"),
        &[r#"collection "limits""#, "`narrow` at main.c:3 has 4 bytes"],
    );

    let two =
        format!(r#"{one} static const double wide = 1; MUSTER_REGISTER_KEY("limits", "b", wide);"#);
    project.file("main.c", &program(&two, r#"muster_find("limits", "a");"#));
    project
        .fails(&format!("{CC} main.c; ./a.out"), &[r#"collection "limits""#, "`wide` at main.c:3"]);
    project.fails("$TOOL check a.out", &["does not fit the collection `limits`"]);

    let hook = r"-D'MUSTER_FAIL(name, entry, first, problem)=(puts(name), (void)entry, (void)first, (void)problem, exit(0))'";
    assert_eq!(project.succeeds(&format!("{CC} {hook} main.c; ./a.out")), "limits\n");
}

#[test]
fn a_program_with_no_entries_has_empty_collections() {
    let main = r#"MUSTER_EACH("none", int, it) { return 1; } return muster_find("none", "") || muster_init_run(NULL, NULL);"#;
    assert_eq!(
        project("c-empty")
            .file("main.c", &program("", main))
            .succeeds(&format!("{CC} main.c; ./a.out")),
        ""
    );
}

#[test]
fn init_functions_run_once_and_an_unknown_skip_runs_none() {
    let entries = r#"static int hello(void) { return puts("hello") < 0; } MUSTER_INIT(-5, hello);"#;
    let main = r#"const char *skip[] = {"helo", NULL};
        struct muster_init_options options = {.skip = skip};
        struct muster_init_error error;
        if (muster_init_run(&options, &error)) printf("%s: %s\n", error.function, error.reason);
        if (muster_init_run(NULL, NULL) || muster_init_run(NULL, NULL)) return 1;
        muster_init_teardown();
        return !muster_init_run(NULL, NULL);"#;
    let printed = project("c-init")
        .file("main.c", &program(entries, main))
        .succeeds(&format!("{CC} main.c; ./a.out"));
    assert_eq!(printed, "helo: there is no such init function to skip\nhello\n");
}

#[test]
fn both_readers_give_one_order_for_scrambled_entries() {
    // A fixed linear congruential sequence.
    let mut state = 1_u32;
    let mut below = |limit: u32| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) % limit
    };
    let mut entries = String::new();
    for number in 0..600 {
        let file = ["a/b.c", r"a\\b.c", "a0.c", "é.c", "a"][below(5) as usize];
        let order = [i32::MIN + 1, -1, 0, 0, 256, i32::MAX][below(6) as usize];
        let start = ["", "k", "é", "K"][below(4) as usize];
        writeln!(entries, "static const int e{number} = 0;\n#line {} \"{file}\"", 1 + below(300))
            .unwrap();
        match below(2) {
            0 => writeln!(entries, r#"MUSTER_REGISTER_AT("all", e{number}, {order});"#),
            _ => writeln!(
                entries,
                r#"MUSTER_REGISTER_KEY_AT("all", "{start}{number}", e{number}, {order});"#
            ),
        }
        .unwrap();
    }
    let main = r#"MUSTER_EACH("all", const int, it) {
        struct muster_entry entry = MUSTER_ENTRY(it);
        if (entry.key && muster_find("all", entry.key) != it) return 1;
        puts(entry.name);
    }"#;
    let project = project("c-order");
    project.file("main.c", &program(&entries, main));
    for heap in [0, 1] {
        let from_c = project.succeeds(&format!("{CC} -O2 -DMUSTER_HEAP={heap} main.c; ./a.out"));
        let listing = project.succeeds("$TOOL inspect a.out");
        let from_rust =
            listing.lines().filter_map(|line| line.split_once(" at ")?.0.rsplit(' ').next());
        assert_eq!(from_c.lines().count(), 600);
        assert!(from_c.lines().eq(from_rust));
    }
}

#[test]
fn a_skip_holds_and_a_teardown_from_within_ends_the_run() {
    let entries = "static int fine(void) { return 0; } MUSTER_INIT(1, fine);
        static int skipped(void) { abort(); } MUSTER_INIT(2, skipped);
        static int tears_down(void) { muster_init_teardown(); return 0; } MUSTER_INIT(3, tears_down);
        static int never(void) { abort(); } MUSTER_INIT(4, never);";
    let main = r#"const char *skip[] = {"skipped", NULL};
        struct muster_init_options options = {.skip = skip, .through = 1};
        return muster_init_run(&options, NULL) != 0 || muster_init_run(NULL, NULL) != -1;"#;
    project("c-nested")
        .file("main.c", &program(entries, main))
        .succeeds(&format!("{CC} main.c; ./a.out"));
}

#[test]
fn a_program_and_its_shared_library_see_only_their_own_entries() {
    let project = project("c-shared");
    let entry = r#"static const int one = 1; MUSTER_REGISTER("all", one);"#;
    let main = r#"int in_library(void); printf("%d %d", (int)muster_count("all"), in_library());"#;
    for (in_program, in_library, expected) in [("", entry, "0 1"), (entry, "", "1 0")] {
        let count = r#"int in_library(void) { int n = 0; MUSTER_EACH("all", const int, it) n++; return n; }"#;
        project.file("library.c", &format!("#include <muster.h>\n{in_library}\n{count}"));
        project.file("main.c", &program(in_program, main));
        let build = format!(
            "{CC} -shared -fPIC library.c -o library.so; {CC} -rdynamic main.c ./library.so"
        );
        assert_eq!(project.succeeds(&format!("{build}; ./a.out")), expected);
    }
}

#[test]
fn what_cannot_be_an_entry_is_refused() {
    let project = project("c-refused");
    let cases = [
        (r#"static void run(void) {} MUSTER_REGISTER("all", run);"#, "array of functions"),
        ("static int run(void) { return 0; } MUSTER_INIT(40000, run);", "fit in an int16_t"),
        (
            r#"extern int absent __attribute__((weak)); MUSTER_REGISTER("all", absent);"#,
            "`absent` at main.c:3",
        ),
    ];
    for (entry, cause) in cases {
        project.file("main.c", &program(entry, r#"muster_count("all");"#));
        project.fails(&format!("{CC} main.c; ./a.out"), &[cause]);
    }
}
