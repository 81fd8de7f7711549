//! What a toolchain would drop, `muster check` finds, and its cure works.

use muster_tests::Project;

const API: &str = "#[muster::collection] pub static NAMES: muster::List<&str>;";

fn manifest(dependencies: &[&str]) -> String {
    let paths = dependencies.iter().map(|name| format!("{name} = {{ path = '../{name}' }}\n"));
    format!(
        "edition = '2024'\n[dependencies]\nmuster = {{ path = $MUSTER }}\n{}",
        paths.collect::<String>()
    )
}

#[test]
fn a_dependency_that_is_never_named_at_any_depth() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "never-named");
    let registers =
        |name| format!("#[muster::register(api::NAMES)] static {name}: &str = stringify!({name});");
    let main = r#"fn main() { println!("{:?}", api::NAMES) }"#;
    let private = "#[muster::collection] static OWN: muster::List<u8>; muster::submit!(OWN, 1);";
    project
        .workspace(&["app"])
        .package("api", &manifest(&[]), ("lib.rs", API))
        .package("direct", &manifest(&["api"]), ("lib.rs", &registers("DIRECT")))
        .package("deep-one", &manifest(&["api"]), ("lib.rs", &registers("DEEP")))
        .package("middle", &manifest(&["deep-one"]), ("lib.rs", ""))
        .package("unused", &manifest(&[]), ("lib.rs", private))
        .package("app", &manifest(&["api", "direct", "middle", "unused"]), ("main.rs", main));
    let direct =
        ["package `direct`", "`DIRECT` at direct/src/lib.rs:1", "`use direct as _;` to `app`"];
    let deep = ["package `deep-one`", "`DEEP`", "`app` → `middle` → `deep-one`"];
    assert_eq!(project.fails("$TOOL check .", &[direct, deep].concat()).lines().count(), 2);

    project.file("app/src/main.rs", &format!("muster::keep_dependencies!(); {main}"));
    assert_eq!(project.fails("$TOOL check app/Cargo.toml", &deep).lines().count(), 1);

    project.file("middle/src/lib.rs", "muster::keep_dependencies!();");
    assert_eq!(
        project.succeeds("$TOOL check .; cargo run"),
        "ok: 0 modules, 2 collections\n[\"DEEP\", \"DIRECT\"]\n"
    );
}

#[test]
fn keeping_dependencies_fails_loudly_where_it_cannot_see_them() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "hidden-dependencies");
    project.workspace(&["unseen"]).package("unseen", &manifest(&[]), ("lib.rs", ""));
    project.file("main.rs", "extern crate muster; muster::keep_dependencies!(); fn main() {}");
    project.succeeds("cargo build --target-dir built");
    project.fails(
        "rustc -L built/debug/deps main.rs",
        &["cannot see the compiler's `--extern` arguments"],
    );
}

const C_ENTRY: &str =
    "#include <muster.h>\nstatic const int lonely = 7;\nMUSTER_REGISTER(\"numbers\", lonely);";
const C_MAIN: &str =
    "#include <muster.h>\nint main(void) { printf(\"%zu\", muster_count(\"numbers\")); }";

#[test]
fn a_c_archive() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "c-archive");
    project.file("entry.c", C_ENTRY).file("main.c", C_MAIN);
    project.succeeds(
        r#"cc -I"$INCLUDE" -c entry.c main.c; ar rcs libentry.a entry.o; cc main.o libentry.a"#,
    );
    let cure = "-Wl,--whole-archive libentry.a -Wl,--no-whole-archive";
    project.fails("$TOOL check a.out libentry.a", &["a.out lacks", "`lonely` at entry.c:3", cure]);
    assert!(
        project
            .succeeds(&format!("cc main.o {cure}; $TOOL check libentry.a a.out; ./a.out"))
            .ends_with("\n1")
    );
}

#[test]
fn a_rust_static_library_linked_from_c() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "rust-archive");
    let source = r#"#[muster::collection(name = "numbers")] static NUMBERS: muster::List<i32>;
        mod one { muster::submit!(crate::NUMBERS, 1); }
        mod two { #[muster::register(crate::NUMBERS)] static TWO: i32 = 2; }"#;
    let manifest = format!("{}[lib]\ncrate-type = ['staticlib']", manifest(&[]));
    project
        .workspace(&["numbers"])
        .package("numbers", &manifest, ("lib.rs", source))
        .file("main.c", C_MAIN);
    project.succeeds(r#"cargo build; cp "$TARGET"/debug/libnumbers.a .; cc -I"$INCLUDE" -c main.c; cc main.o libnumbers.a"#);
    let cure = "-Wl,--whole-archive libnumbers.a -Wl,--no-whole-archive";
    project.fails(
        "$TOOL check a.out libnumbers.a",
        &["`TWO` at numbers/src/lib.rs:3", "an entry at", cure],
    );
    assert!(
        project
            .succeeds(&format!("cc main.o {cure}; $TOOL check a.out libnumbers.a; ./a.out"))
            .ends_with("\n2")
    );
}

#[test]
fn a_c_library_from_a_build_script() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "build-script");
    let script = |kind| {
        format!(
            r#"fn main() {{
        println!("cargo::rustc-link-search=native={{}}/..", env!("CARGO_MANIFEST_DIR"));
        println!("cargo::rustc-link-lib={kind}=entry");
    }}"#
        )
    };
    let main = r#"#[muster::collection(name = "numbers")] static NUMBERS: muster::List<i32>;
        fn main() { print!("{NUMBERS:?}") }"#;
    project.workspace(&["native"]).package("native", &manifest(&[]), ("main.rs", main));
    project.file("native/build.rs", &script("static")).file("entry.c", C_ENTRY);
    project.succeeds(r#"cc -fPIC -I"$INCLUDE" -c entry.c; ar rcs libentry.a entry.o"#);
    project.fails(
        "$TOOL check .",
        &["static library `entry` of package `native`", "`static:+whole-archive=entry`"],
    );
    project.file("native/build.rs", &script("static:+whole-archive"));
    assert!(project.succeeds("$TOOL check .; cargo run").ends_with("\n[7]"));
}

#[test]
fn a_c_entry_of_the_wrong_type_in_a_rust_collection() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "wrong-type");
    project
        .workspace(&["wrong"])
        .file("entry.c", C_ENTRY)
        .succeeds(r#"cc -fPIC -I"$INCLUDE" -c entry.c"#);
    for (ty, cause) in [("List<u64>", "it has 4 bytes aligned to 4"), ("Map<i32>", "has no key")] {
        let main = format!(
            r#"#[muster::collection(name = "numbers")] static IT: muster::{ty}; fn main() {{ IT.len(); }}"#
        );
        project
            .package("wrong", &manifest(&[]), ("main.rs", &main))
            .succeeds("cargo rustc -p wrong -- -Clink-arg=entry.o");
        for using in [r#""$TARGET"/debug/wrong"#, r#"$TOOL check "$TARGET"/debug/wrong"#] {
            project.fails(using, &["`lonely` at entry.c:3", "`numbers`", cause]);
        }
    }
}
