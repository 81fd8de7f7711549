//! Modules that are built in other ways than the host: by another compiler, with other settings, or
//! against other source.

use std::path::{Path, PathBuf};
use std::process::Command;

use muster::ErrorKind;
use muster_host::{Host, Sources};
use muster_test_plugins::echo::{Echo, Label, Tree};
use muster_test_plugins::store::{Router, Store, StoreError};
use muster_tests::{Project, assert_fails, file_name, load, load_from, root, running};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const USES_MUSTER: &str = "edition = '2024'\nversion = '1.0.0'\n[dependencies]\nmuster = { path = $MUSTER, features = ['module'] }";
const LIBRARY: &str = "[lib]\ncrate-type = ['cdylib']";

fn built(profile: &str, name: &str) -> PathBuf {
    Path::new(SCRATCH).join("projects/target").join(profile).join(file_name(name))
}

fn printed(command: &mut Command) -> String {
    command.output().map(|it| String::from_utf8(it.stdout).unwrap()).unwrap_or_default()
}

/// A toolchain of rustup's with another compiler than the tests', if one is new enough.
fn other_toolchain() -> Option<String> {
    let minor = |version: &str| version.split('.').nth(1)?.parse::<u32>().ok();
    let own = printed(Command::new("rustc").arg("-V"));
    let all = printed(Command::new("rustup").args(["toolchain", "list"]));
    all.lines().filter_map(|line| line.split(' ').next()).map(String::from).find(|name| {
        let version = printed(Command::new("rustup").args(["run", name, "rustc", "-V"]));
        version != own && minor(&version) >= minor(&own)
    })
}

/// Layouts are shuffled, so that it proves something on a machine with one toolchain too.
#[tokio::test]
async fn another_compiler_profile_and_allocator() {
    let (toolchain, target) = (other_toolchain(), Path::new(SCRATCH).join("other-compiler"));
    println!("the other toolchain: {toolchain:?}");
    let mut cargo = Command::new(if toolchain.is_some() { "rustup" } else { env!("CARGO") });
    cargo.args(toolchain.iter().flat_map(|name| ["run", name, "cargo"]));
    cargo.args(
        "build --quiet --offline --release -p muster-test-plugins --example echo --example store"
            .split(' '),
    );
    cargo.env_remove("RUSTC").env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "-Zrandomize-layout");
    assert!(cargo.env("CARGO_TARGET_DIR", &target).current_dir(root()).status().unwrap().success());

    let host = Host::new();
    let libraries =
        ["echo", "store"].map(|name| target.join("release/examples").join(file_name(name)));
    load_from(&host, Sources::new().paths(libraries)).unwrap();
    load(&host, &["router"]).unwrap();
    let tree =
        || Tree::Forest(vec![Tree::Leaf(7, Label("ünï".into())), Tree::Tried(Err("no".into()))]);
    assert_eq!(host.import::<dyn Echo>().unwrap().tree(tree()), Ok(tree()));

    let store = host.import::<dyn Store>().unwrap();
    host.set("store.limit", 1).unwrap();
    let (value, ()) = tokio::join!(store.wait_for("key"), async { store.put("key", 5).unwrap() });
    assert_eq!((value, store.cursor().unwrap().next()), (Ok(5), Ok(Some(("key".into(), 5)))));
    assert_eq!(store.put("more", 1).unwrap_err().returned(), Some(&StoreError::Full { limit: 1 }));
    assert_eq!(
        store.each(&mut |_, _| panic!("in the closure")).unwrap_err().kind(),
        ErrorKind::Panicked
    );
    assert_eq!(host.import::<dyn Router>().unwrap().heard().unwrap(), ["hello", "key"]);
}

/// Each type holds the one before it twice, so a schema that repeated them would never end.
#[test]
fn an_interface_of_200_methods_over_deep_types_compiles() {
    let ty = |n| format!("#[derive(muster::Abi)] pub struct T{n}(Vec<T{0}>, Box<T{0}>);", n - 1);
    let method = |n| format!("fn method_{n}(&self, given: &T{}) -> T40;", n % 40);
    let source = format!(
        "pub type T0 = String; {} #[muster::interface(name = \"large\", version = \"1.0.0\")] pub trait Large {{ {} }}",
        String::from_iter((1..=40).map(ty)),
        String::from_iter((0..200).map(method)),
    );
    let project = Project::new(SCRATCH, "large-interface");
    project
        .workspace(&["large"])
        .package("large", USES_MUSTER, ("lib.rs", &source))
        .succeeds("cargo build");
}

#[test]
fn a_library_that_aborts_is_refused_unless_that_is_allowed() {
    let project = Project::new(SCRATCH, "aborting");
    let source = ("lib.rs", "#[muster::module] struct Abrupt;");
    project.workspace(&["abrupt"]).package("abrupt", &format!("{USES_MUSTER}\n{LIBRARY}"), source);
    project.succeeds("cargo rustc -p abrupt -- -Cpanic=abort");
    let (host, library) = (Host::new(), built("debug", "abrupt"));
    assert_fails(load_from(&host, &library), &["`abrupt` is built with `panic = \"abort\"`"]);
    load_from(&host, Sources::from(&library).allow_abort()).unwrap();
    assert_eq!(running(&host), ["abrupt"]);
}

#[test]
fn a_module_that_is_shipped_twice_is_reported_with_both_files_and_its_package() {
    let project = Project::new(SCRATCH, "shipped-twice");
    let both = format!("{USES_MUSTER}\n[lib]\ncrate-type = ['cdylib', 'rlib']");
    let user = format!("{USES_MUSTER}\nphysics = {{ path = '../physics' }}\n{LIBRARY}");
    project
        .workspace(&["physics", "game"])
        .package(
            "physics",
            &both,
            ("lib.rs", "#[muster::module(name = \"bodies\")] struct Bodies; pub struct Mass;"),
        )
        .package("game", &user, ("lib.rs", "#[muster::module] struct Game; pub use physics::Mass;"))
        .succeeds("cargo build");
    let libraries = Sources::new().paths(["physics", "game"].map(|name| built("debug", name)));
    let parts =
        ["module `bodies` is in", "physics.so (package `physics`)", "game.so (package `physics`)"];
    assert_fails(load_from(&Host::new(), libraries), &parts);
}

#[test]
fn an_opaque_type_needs_one_definition_and_the_systems_allocator() {
    let project = Project::new(SCRATCH, "opaque");
    let with =
        |dependency: &str| format!("{USES_MUSTER}\n{dependency} = {{ path = '../{dependency}' }}");
    let host = root().join("crates/muster-host");
    let interface = r#"pub use ecs::World;
        #[muster::interface(name = "game.system", version = "1.0.0")]
        pub trait System { fn run(&self, #[opaque] world: &mut World); }"#;
    let module = "use systems::*; #[muster::module(exports(System))] struct Gravity;
        impl System for Gravity { fn run(&self, world: &mut World) { world.heights.push(1) } }";
    let program = "fn main() -> Result<(), muster_host::Error> {
        let (host, mut world) = (muster_host::Host::new(), systems::World::default());
        unsafe { host.load(std::env::args().nth(1).unwrap()) }?;
        host.import::<dyn systems::System>()?.run(&mut world)?;
        Ok(println!(\"{:?} {:?}\", world.heights, world.widths)) }";
    let world = |fields| format!("#[derive(Default)] pub struct World {{ {fields} }}");
    project
        .workspace(&["ecs", "systems", "gravity", "engine"])
        .package(
            "ecs",
            "edition = '2024'",
            ("lib.rs", &world("pub heights: Vec<u8>, pub widths: Vec<u8>")),
        )
        .package("systems", &with("ecs"), ("lib.rs", interface))
        .package("gravity", &format!("{}\n{LIBRARY}", with("systems")), ("lib.rs", module))
        .package(
            "engine",
            &format!("{}\nmuster-host = {{ path = {host:?} }}", with("systems")),
            ("main.rs", program),
        );
    let run = "$TARGET/debug/libgravity.so";
    let first = format!("cargo build; cp $TARGET/debug/engine earlier; ./earlier {run}");
    assert_eq!(project.succeeds(&first), "[1] []\n");

    project.file("ecs/src/lib.rs", &world("pub widths: Vec<u8>, pub heights: Vec<u8>"));
    project.fails(&format!("cargo build; ./earlier {run}"), &["`world: &mut World` of build"]);

    // The same change, in a file that the interface's crate reaches outside its folder.
    let outside = interface
        .replace("pub use ecs::World;", "#[path = \"../../world.rs\"] mod it; pub use it::World;");
    project
        .file("systems/src/lib.rs", &outside)
        .file("world.rs", &world("pub heights: Vec<u8>, pub widths: Vec<u8>"));
    assert_eq!(project.succeeds(&first), "[1] []\n");
    project.file("world.rs", &world("pub widths: Vec<u8>, pub heights: Vec<u8>"));
    project.fails(&format!("cargo build; ./earlier {run}"), &["`world: &mut World` of build"]);

    let allocator = root().join("tests/plugins/src/allocator.rs");
    let own = format!(
        "#[allow(dead_code)] #[path = {allocator:?}] mod own; #[global_allocator] static OWN: own::Checking = own::Checking;"
    );
    project.file("engine/src/main.rs", &(own + program));
    project.fails(&format!("cargo build; $TARGET/debug/engine {run}"), &["wrong allocator"]);
}
