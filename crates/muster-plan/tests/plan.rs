//! Versions, structure and order, on descriptions that are made up here.

use std::sync::Arc;

use muster_plan::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const U64: Type = Type::Scalar(Scalar::U64);

fn interface(name: &str, version: &str) -> Interface {
    Interface {
        name: name.into(),
        version: version.parse().unwrap(),
        docs: String::new(),
        methods: vec![],
        definitions: vec![],
    }
}

fn module(name: &str, exports: Vec<Interface>, imports: Vec<Interface>) -> Module {
    let import = |wanted: Interface| Import {
        name: "field".into(),
        interface: wanted.into(),
        need: Need::Required,
        from: None,
    };
    Module {
        exports: exports.into_iter().map(Arc::new).collect(),
        imports: imports.into_iter().map(import).collect(),
        ..Module::bare(name, &format!("{name}.so"))
    }
}

fn plan(modules: &[&Module]) -> Result<Plan, Vec<Problem>> {
    let plan = resolve(&modules.iter().copied().map(Entrant::from).collect::<Vec<_>>());
    let problems: Vec<_> = plan.problems.iter().map(|(_, problem)| problem.clone()).collect();
    if problems.is_empty() { Ok(plan) } else { Err(problems) }
}

fn pair(wanted: Interface, offered: Interface) -> Result<Plan, Vec<Problem>> {
    plan(&[&module("user", vec![], vec![wanted]), &module("provider", vec![offered], vec![])])
}

/// Module `n` exports interface `n`, and imports those in `needs[n]`.
fn graph(needs: &[Vec<usize>]) -> Result<Plan, Vec<Problem>> {
    let numbered = |number: &usize| interface(&number.to_string(), "1.0.0");
    let modules: Vec<_> = (needs.iter().zip(0..))
        .map(|(needs, own)| {
            module(&own.to_string(), vec![numbered(&own)], needs.iter().map(numbered).collect())
        })
        .collect();
    plan(&modules.iter().collect::<Vec<_>>())
}

fn fields(fields: &[(&str, Type)]) -> Vec<Field> {
    fields
        .iter()
        .map(|(name, ty)| Field { name: (*name).into(), docs: String::new(), ty: ty.clone() })
        .collect()
}

/// An interface whose one method takes `arguments`, and returns the first of `definitions`.
fn typed(arguments: &[(&str, Type)], definitions: Vec<Members>) -> Interface {
    let returns = if definitions.is_empty() { U64 } else { Type::Named(0) };
    let method = Method {
        name: "m".into(),
        docs: String::new(),
        arguments: fields(arguments),
        returns,
        fallible: false,
        is_async: false,
        is_exclusive: false,
        has_default: false,
    };
    let named = |(members, n)| Definition { name: format!("T{n}"), docs: String::new(), members };
    Interface {
        methods: vec![method],
        definitions: definitions.into_iter().zip(0..).map(named).collect(),
        ..interface("i", "1.0.0")
    }
}

#[track_caller]
fn mismatch(wanted: Interface, offered: Interface) -> String {
    match pair(wanted, offered).unwrap_err().as_slice() {
        [Problem::Mismatch { mismatch, .. }] => mismatch.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_provider_has_the_same_major_version_and_is_no_older() {
    let cases = [
        ("1.2.0", "1.2.0+build", true),
        ("1.2.0+build", "1.2.0", true),
        ("1.2.0", "1.10.0", true),
        ("1.2.1", "1.2.0", false),
        ("1.2.0", "1.2.0-beta", false),
        ("1.2.0", "2.2.0", false),
        ("0.2.1", "0.2.9", true),
        ("0.2.1", "0.3.1", false),
    ];
    for (wanted, offered, fits) in cases {
        match pair(interface("i", wanted), interface("i", offered)) {
            Ok(plan) => assert!(fits && plan.order == [1, 0], "{wanted} {offered}"),
            Err(problems) => {
                assert!(!fits && matches!(problems[..], [Problem::WrongVersion { .. }]))
            }
        }
    }
}

#[test]
fn two_major_versions_run_side_by_side() {
    let (old, new) = (interface("i", "1.0.0"), interface("i", "2.0.0"));
    let user = module("user", vec![], vec![new.clone(), old.clone()]);
    let plan = plan(&[&module("old", vec![old], vec![]), &module("new", vec![new], vec![]), &user])
        .unwrap();
    assert_eq!(plan.providers[2], [Some(1), Some(0)]);
}

#[test]
fn a_missing_method_is_a_warning() {
    let plan = pair(typed(&[], vec![]), interface("i", "1.0.0")).unwrap();

    assert!(plan.warnings[0].to_string().contains("a method `m` of `i` that module `provider`"));
}

#[test]
fn an_argument_may_be_renamed_but_not_swapped_added_or_retyped() {
    let wanted = || typed(&[("from", U64), ("to", U64)], vec![]);
    assert!(pair(wanted(), typed(&[("start", U64), ("to", U64)], vec![])).is_ok());
    assert_eq!(
        mismatch(wanted(), typed(&[("to", U64), ("from", U64)], vec![])),
        "in method `m` the importer has `m(from: u64, to: u64) -> u64` and the provider has `m(to: u64, from: u64) -> u64`"
    );
    mismatch(wanted(), typed(&[("from", U64)], vec![]));
    mismatch(wanted(), typed(&[("from", U64), ("to", Type::Scalar(Scalar::I64))], vec![]));
}

#[test]
fn a_difference_deep_in_a_recursive_type_is_found() {
    let tree = |variants: &[&str]| {
        let children = Type::Wrapped(Wrapper::Vec, Box::new(Type::Named(0)));
        let variant =
            |name: &&str| Variant { name: (*name).into(), docs: String::new(), fields: vec![] };
        let node = Members::Fields(fields(&[("children", children), ("colour", Type::Named(1))]));
        typed(&[], vec![node, Members::Variants(variants.iter().map(variant).collect())])
    };
    assert!(pair(tree(&["Red"]), tree(&["Red"])).is_ok());
    assert_eq!(
        mismatch(tree(&["Red"]), tree(&["Red", "Blue"])),
        "in method `m`, type `T1`, variant 2 the importer has nothing and the provider has `Blue`"
    );
}

/// `a` and `b` each export their own name and import the other's, `a` in this way.
fn circle(need: Need) -> Result<Plan, Vec<Problem>> {
    let [a, b] = ["a", "b"].map(|name| vec![interface(name, "1.0.0")]);
    let mut first = module("a", a.clone(), b.clone());
    first.imports[0].need = need;
    let mut behind = module("behind", vec![], b.clone());
    behind.imports[0].need = Need::Optional;
    plan(&[&behind, &module("b", b, a), &first])
}

#[test]
fn only_an_import_that_closes_a_circle_gives_way() {
    assert!(matches!(circle(Need::Required).unwrap_err()[..], [Problem::Cycle { .. }]));
    for (need, warnings) in [(Need::Optional, 1), (Need::Many, 0)] {
        let plan = circle(need).unwrap();
        assert_eq!(plan.order, [2, 1, 0]);
        assert_eq!(plan.providers, [[Some(1)], [Some(2)], [None]]);
        assert_eq!(plan.warnings.len(), warnings);
    }
}

#[test]
fn a_provider_of_another_version_is_passed_over_by_an_import_that_can_do_without() {
    for need in [Need::Optional, Need::Many] {
        let mut user = module("user", vec![], vec![interface("i", "2.0.0")]);
        user.imports[0].need = need;
        let plan = plan(&[&user, &module("old", vec![interface("i", "1.0.0")], vec![])]).unwrap();
        assert_eq!(plan.providers[0], [None]);
        assert!(plan.warnings[0].to_string().contains("module `old` (old.so) exports 1.0.0"));
    }
}

#[test]
fn a_namespace_is_whole_words() {
    let blobs = interface("storage.blobs", "1.0.0");
    assert!(["", "storage", "storage.blobs"].iter().all(|namespace| blobs.is_in(namespace)));
    assert!(!["stor", "storage.", "blobs"].iter().any(|namespace| blobs.is_in(namespace)));
}

#[test]
fn a_long_chain_needs_no_stack() {
    let mut needs: Vec<_> = (1..=30_000).map(|next| vec![next]).collect();
    needs.push(vec![]);
    assert!(graph(&needs).unwrap().order.into_iter().eq((0..=30_000).rev()));
    needs[30_000].push(29_999);
    assert!(
        matches!(&graph(&needs).unwrap_err()[..], [Problem::Cycle { steps }] if steps.len() == 2)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_graph_gets_a_valid_order_or_real_cycles(edges in prop::collection::vec((0..12_usize, 0..12_usize), 0..14)) {
        let mut needs = vec![vec![]; 12];
        edges.iter().for_each(|&(importer, provider)| needs[importer].push(provider));
        match graph(&needs) {
            Ok(plan) => {
                let place = |module| plan.order.iter().position(|&next| next == module).unwrap();
                prop_assert_eq!(plan.order.len(), 12);
                prop_assert!(edges.iter().all(|&(importer, provider)| place(provider) < place(importer)));
            }
            Err(problems) => for problem in problems {
                let Problem::Cycle { steps } = problem else { panic!("{problem}") };
                let providers: Vec<usize> = steps.iter().map(|(_, interface)| interface.parse().unwrap()).collect();
                let mut links = providers.iter().zip(providers.iter().cycle().skip(1));
                prop_assert!(!steps.is_empty() && links.all(|(&from, &to)| edges.contains(&(from, to))));
            },
        }
    }
}
