//! Every kind of value crosses unchanged: linked in, to a library with its own allocator, and as JSON.

use muster::{ErrorKind, Import};
use muster_host::Host;
use muster_test_plugins::Range;
use muster_test_plugins::echo::{Colour, Echo, Label, Scalars, Tree};
use muster_tests::{assert_fails, load};
use serde_json::{Value, json};

muster_test_plugins::echo!(0);

/// Runs a test against both builds of the module, and checks that the library leaks nothing.
fn on_both(test: impl Fn(&Host, &Import<dyn Echo>)) {
    let (linked, loaded) = (Host::new(), Host::new());
    linked.load_linked().unwrap();
    load(&loaded, &["echo"]).unwrap();
    for host in [linked, loaded] {
        let echo = host.import::<dyn Echo>().unwrap();
        let before = echo.allocated();
        test(&host, &echo);
        assert_eq!(echo.allocated(), before);
    }
}

fn forest() -> Tree {
    Tree::Forest(vec![
        Tree::Empty,
        Tree::Leaf(255, Label("nul \0 and ünï".into())),
        Tree::Leaf(0, Label(String::new())),
        Tree::Painted { colour: Colour::Red, inner: Box::new(Tree::Forest(vec![])) },
        Tree::Maybe(None),
        Tree::Maybe(Some(Range { low: 1, high: u64::MAX })),
        Tree::Tried(Ok(vec![1, 2, 3])),
        Tree::Tried(Err("no".into())),
    ])
}

#[test]
fn owned_values() {
    on_both(|_, echo| {
        let scalars = Scalars {
            flag: true,
            wide: u64::MAX,
            letter: '🦀',
            small: (),
            bytes: [i8::MIN, 0, i8::MAX],
            single: 0.1,
            short: -2,
            double: f64::NEG_INFINITY,
            size: isize::MIN,
        };
        assert_eq!(echo.scalars(scalars.clone()), Ok(scalars));
        assert_eq!(echo.tree(forest()), Ok(forest()));
        assert_eq!(echo.r#type(), Ok(Some(Colour::Green)));
    });
}

#[test]
fn borrows() {
    on_both(|_, echo| {
        assert_eq!(echo.borrowed_tree(&forest()), Ok(forest()));
        assert_eq!(echo.join(&["a".into(), "b".into()], Some(", ")).unwrap(), "a, b");
        assert_eq!(echo.join(&["a".into(), "b".into()], None).unwrap(), "a+b");
        assert_eq!(echo.join(&[], Some("")).unwrap(), "");

        let mut ranges = [Range { low: 1, high: 2 }, Range { low: 3, high: 4 }];
        assert_eq!(echo.address(&ranges), Ok(ranges.as_ptr().addr()), "plain data is not copied");
        echo.widen(&mut ranges, 10).unwrap();
        echo.widen(&mut [], 10).unwrap();
        assert_eq!(ranges.map(|range| range.high), [12, 14]);
    });
}

#[test]
fn a_result_is_wrapped_once() {
    on_both(|_, echo| {
        assert_eq!(echo.parse("1 -2".into()), Ok(vec![1, -2]));
        let error = echo.parse("1 x".into()).unwrap_err();
        assert_eq!(
            (error.kind(), error.message()),
            (ErrorKind::Failed, "invalid digit found in string")
        );
    });
}

#[test]
fn json_round_trips() {
    let tree = json!({"Forest": [
        "Empty",
        {"Leaf": [255, "nul \0 and ünï"]},
        {"Painted": {"colour": "Red", "inner": {"Forest": []}}},
        {"Maybe": null},
        {"Maybe": {"low": 1, "high": u64::MAX}},
        {"Tried": {"Ok": [1, 2, 3]}},
        {"Tried": {"Err": "no"}},
    ]});
    let scalars = json!({
        "flag": true, "wide": u64::MAX, "letter": "🦀", "small": null, "bytes": [-128, 0, 127],
        "single": 0.1, "short": -2, "double": "-inf", "size": isize::MIN,
    });
    on_both(|host, _| {
        let call = |method, arguments: &[Value]| host.call("test.echo", method, arguments).unwrap();
        for (method, value) in [("tree", &tree), ("borrowed_tree", &tree), ("scalars", &scalars)] {
            assert_eq!(call(method, std::slice::from_ref(value)).as_ref(), Some(value));
        }
        assert_eq!(call("join", &[json!(["a", "b"]), json!("-")]), Some(json!("a-b")));
        assert_eq!(call("widen", &[json!([{"low": 1, "high": 2}]), json!(1)]), None);
        assert_eq!(call("type", &[]), Some(json!("Green")));
    });
}

#[test]
fn json_that_does_not_fit_is_refused() {
    let cases = [
        ("widen", json!([[], 256]), "in `by`: expected `u8` and got 256"),
        ("widen", json!([[], 1.5]), "expected `u8`"),
        ("widen", json!([[{"low": 1}], 1]), "in `high`: expected `u64`"),
        ("widen", json!([[{"low": 1, "high": 2, "mid": 3}], 1]), "no field `mid`"),
        ("widen", json!([[]]), "the method is `widen(ranges: &mut [Range], by: u8)`"),
        ("tree", json!(["Shrub"]), "no variant `Shrub`"),
        ("tree", json!([{"Leaf": [1]}]), "an array of 2 values"),
        ("parse", json!(["x"]), "`test.echo.parse` of module `echo` failed: invalid digit"),
        ("shout", json!([]), "method `shout` is not known"),
    ];
    on_both(|host, _| {
        for (method, arguments, cause) in &cases {
            assert_fails(host.call("test.echo", method, arguments.as_array().unwrap()), &[cause]);
        }
    });
}
