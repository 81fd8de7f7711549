//! Muster behind a framework's macros, for users of every edition who have never heard of it.

use muster_tests::Project;

const FRAMEWORK: &str = r#"
    pub use framework_macros::route;
    #[doc(hidden)]
    pub use renamed as private;

    #[renamed::collection(crate = renamed)]
    pub static ROUTES: renamed::Map<fn() -> u32>;

    #[macro_export]
    macro_rules! routes {
        ($($name:ident => $status:expr),*) => {$(
            #[$crate::private::register($crate::ROUTES, crate = $crate::private)]
            fn $name() -> u32 { $status }
        )*};
    }

    #[macro_export]
    macro_rules! all_the_rest {
        () => {
            #[derive($crate::private::Element)]
            #[muster(crate = $crate::private)]
            #[repr(C)]
            struct Own(u32);

            #[$crate::private::collection(name = "own", crate = $crate::private)]
            static OWN: $crate::private::List<Own>;
            $crate::private::submit!(OWN, Own(7));

            #[$crate::private::init(core, crate = $crate::private)]
            fn greet() { print!("{} ", OWN[0].0) }
        };
    }
"#;

const MACROS: &str = r##"
    use proc_macro::TokenStream;

    #[proc_macro_attribute]
    pub fn route(path: TokenStream, item: TokenStream) -> TokenStream {
        format!("
            #[::framework::private::register(::framework::ROUTES, key = {path}, crate = ::framework::private)]
            {item}
            ::framework::private::submit!(::framework::ROUTES, key = concat!({path}, \"/\"), || 301);
        ").parse().unwrap()
    }
"##;

const USER: &str = r#"
    #![forbid(unsafe_code)]
    #![deny(warnings)]
    extern crate framework;

    framework::private::keep_dependencies!();
    framework::routes!(home => 200, teapot => 418);
    framework::all_the_rest!();

    #[framework::route("/about")]
    fn about() -> u32 { 203 }

    fn main() {
        framework::private::init::run().unwrap();
        for (path, route) in &framework::ROUTES { print!("{}={} ", path, route()); }
    }
"#;

#[test]
fn through_a_renamed_and_re_exported_crate_in_every_edition() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "framework");
    let uses = "renamed = { package = 'muster', path = $MUSTER }\nframework-macros = { path = '../framework-macros' }";
    project.package(
        "framework-macros",
        "edition = '2021'\n[lib]\nproc-macro = true",
        ("lib.rs", MACROS),
    );
    project.package(
        "framework",
        &format!("edition = '2018'\n[dependencies]\n{uses}"),
        ("lib.rs", FRAMEWORK),
    );
    let users = ["user2015", "user2018", "user2021", "user2024"];
    for user in users {
        let manifest = format!(
            "edition = '{}'\n[dependencies]\nframework = {{ path = '../framework' }}",
            &user[4..]
        );
        project.package(user, &manifest, ("main.rs", USER));
    }
    project.workspace(&users);
    for user in users {
        assert_eq!(
            project.succeeds(&format!("cargo run -p {user}")),
            "7 /about=203 /about/=301 home=200 teapot=418 "
        );
    }
}

#[test]
fn two_versions_of_a_crate_keep_their_collections_apart() {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "two-versions");
    for (folder, version, ty) in [("old", 1, "u8"), ("new", 2, "&str")] {
        let manifest = format!(
            "[package]\nname = 'api'\nversion = '{version}.0.0'\n[dependencies]\nmuster = {{ path = $MUSTER }}"
        );
        project.file(&format!("{folder}/Cargo.toml"), &manifest);
        let source = format!(
            "extern crate muster; #[muster::collection] pub static ITEMS: muster::List<{ty}>;"
        );
        project.file(&format!("{folder}/src/lib.rs"), &source);
    }
    let manifest = "edition = '2024'\n[dependencies]\nmuster = { path = $MUSTER }\n\
        old = { package = 'api', path = '../old' }\nnew = { package = 'api', path = '../new' }";
    let main = r#"muster::submit!(old::ITEMS, 1); muster::submit!(new::ITEMS, "one");
        fn main() { print!("{:?} {:?}", old::ITEMS, new::ITEMS) }"#;
    project.package("both", manifest, ("main.rs", main)).workspace(&["both"]);
    project.file(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['both']\nexclude = ['old', 'new']",
    );
    assert_eq!(project.succeeds("cargo run"), r#"[1] ["one"]"#);
}
