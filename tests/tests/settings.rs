//! Parameters, and settings from TOML.

use muster_host::{Host, Settings, Value};
use muster_test_plugins::store::{Router, Store};
use muster_tests::{assert_fails, host_with, load_from, reload, running, sources};

fn load_with(host: &Host, toml: &str) -> Result<muster_host::Loaded, muster_host::Error> {
    load_from(host, sources(&["store", "router"]).settings(Settings::parse(toml, "app.toml")?))
}

#[test]
fn a_value_has_its_type_and_range_and_its_hook_may_refuse_it() {
    let host = host_with(&["store"]);
    let store = host.import::<dyn Store>().unwrap();
    ["a", "b"].iter().for_each(|key| store.put(key, 1).unwrap());
    host.set("store.label", "ünï \"text\"").unwrap();
    host.set("store.limit", 100).unwrap();
    assert_fails(host.set("store.limit", 101), &["`u32 in 1..=100`", "`101`"]);
    assert_fails(host.set("store.limit", 0), &["`u32 in 1..=100`"]);
    assert_fails(host.set("store.limit", 1), &["setting `limit` to `1`: it holds more than that"]);
    store.confide(-5).unwrap();
    assert_fails(store.confide(-6), &["`i8 in -5..`"]);
    assert_eq!(store.about().unwrap(), "store ünï \"text\" 100 0.5 -5 [100]");

    reload(&host, &["store"]).unwrap();
    assert_eq!(store.about().unwrap(), "store ünï \"text\" 100 0.5 -5 []");
    assert_eq!(host.get("store.label").unwrap(), Value::Text("ünï \"text\"".into()));
}

#[test]
fn access_is_public_for_dependents_or_private() {
    let host = Host::new();
    load_with(&host, "store.secret = 3\nother.instance-of = 'store'\nrouter.primary = 'store'")
        .unwrap();
    let router = host.import::<dyn Router>().unwrap();
    router.set("other.limit", "9").unwrap();
    router.set("store.ratio", "0.1").unwrap();
    assert_fails(router.set("store.ratio", "NaN"), &["`f32 in ..=1`"]);
    assert_eq!(router.get("store.ratio").unwrap(), "0.1");
    assert_eq!(host.get("store.ratio").unwrap(), Value::Float(0.1));

    assert_fails(host.set("store.ratio", 0), &["may be set only by the modules that import"]);
    assert_fails(router.set("other.ratio", "0"), &["may be set only by the modules that import"]);
    router.attach("other").unwrap();
    router.set("other.ratio", "0").unwrap();
    assert_fails(router.get("store.secret"), &["may be read only by its own module"]);
    assert_fails(host.get("store.secret"), &["may be read only by its own module"]);
    assert_eq!(
        host.import_from::<dyn Store>("store").unwrap().about().unwrap(),
        "store plain 8 0.1 3 []"
    );
}

#[test]
fn a_file_as_people_save_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, host) = (folder.path().join("app.toml"), Host::new());
    let text = "\u{feff}# Stores\r\n[disks.old]\r\ninstance-of = \"store\"\r\nlimit = 0x1_0\r\nratio = 1\r\n\r\n\
                [\"disks.new\"]\r\ninstance-of = 'store'\r\nratio = 2_5e-2  # a quarter\r\nlabel = '7'";
    std::fs::write(&path, text).unwrap();
    load_from(&host, sources(&["store"]).settings(Settings::read(&path).unwrap())).unwrap();
    let abouts: Vec<_> =
        host.providers::<dyn Store>().unwrap().iter().map(|it| it.about().unwrap()).collect();
    assert_eq!(abouts, ["disks.new 7 8 0.25 0 []", "disks.old plain 16 1 0 []"]);
    assert_fails(
        Settings::read(folder.path().join("absent.toml")),
        &["absent.toml: it cannot be read"],
    );
}

#[test]
fn a_mistake_is_refused_with_its_line_and_the_nearest_name() {
    let cases: [(&str, &[&str]); 13] = [
        ("[x]\ninstance_of = 'store'", &["app.toml:2:", "did you mean `instance-of`?"]),
        ("[router]\njournal = 'jornal'", &["from `jornal`, but no module"]),
        (
            "[store]\nlimti = 3",
            &["app.toml:2: in module `store`, key `limti`", "did you mean `limit`?"],
        ),
        ("\n[stoer]\nlimit = 3", &["app.toml:2: module `stoer`", "did you mean `store`?"]),
        ("[x]\ninstance-of = 'stor'", &["app.toml:2: module `stor`", "did you mean `store`?"]),
        ("[router]\nprimry = 'store'", &["did you mean `primary`?"]),
        ("[store]\nlimit = 500", &["app.toml:2:", "`u32 in 1..=100`"]),
        ("[store]\nlimit = '5'", &["`store.limit` is not text; remove the quotes"]),
        ("[store]\nlabel = 1.10", &["`store.label` is text; put it in quotes"]),
        ("[store]\nlabel = [1]", &["`label` is not a number, a boolean or text"]),
        ("limit = 3", &["app.toml:1: `limit` is of no module"]),
        ("[store]\nlimit = = 3", &["app.toml:2: it is not TOML"]),
        ("['a b']\ninstance-of = 'store'", &["`a b` cannot be a name"]),
    ];
    for (toml, parts) in cases {
        let host = Host::new();
        assert_fails(load_with(&host, toml), parts);
        assert_eq!(running(&host), [""; 0]);
    }
}

#[test]
fn settings_for_running_modules_apply_whole_or_not_at_all() {
    let host = host_with(&["store"]);
    let store = host.import::<dyn Store>().unwrap();
    let settings = Settings::new()
        .set("store.limit", 20)
        .set("store.label", "new")
        .instance("second", "store");
    assert_fails(
        host.configure(settings.clone().set("second.label", "broken")),
        &["its label says so"],
    );
    assert_eq!(store.about().unwrap(), "store plain 8 0.5 0 [20, 8]");
    host.configure(settings).unwrap();
    assert_eq!(store.about().unwrap(), "store new 20 0.5 0 [20, 8, 20]");
}
