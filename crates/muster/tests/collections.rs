//! Collections behave alike with and without `std`. `cargo xtask test` runs this both ways.

#![forbid(unsafe_code)]

use std::mem::MaybeUninit;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use muster::{List, Map, collection, register, submit};

#[collection]
static NUMBERS: List<u32>;

mod zebra {
    muster::submit!(crate::NUMBERS, 8);
    muster::submit!(crate::NUMBERS, order = -5, 1);
}

mod aardvark {
    #[muster::register(crate::NUMBERS, order = i32::MAX)]
    static LAST: u32 = 9;

    #[muster::register(crate::NUMBERS)]
    const SEVEN: u32 = 7;
}

#[register(NUMBERS)]
static ZULU: u32 = 2;

#[register(NUMBERS)]
static ALPHA: u32 = 3;

macro_rules! all_on_one_line {
    ($($number:expr),*) => { $(submit!(NUMBERS, $number);)* };
}
all_on_one_line!(4, 5, 6);

#[test]
fn a_list_goes_by_order_then_module_then_source() {
    assert_eq!(format!("{NUMBERS:?}"), "[1, 2, 3, 4, 5, 6, 7, 8, 9]");
    assert!(NUMBERS.iter().rev().copied().eq((1..=9).rev()));
    assert_eq!((NUMBERS.len(), NUMBERS[8], NUMBERS.get(9)), (9, 9, None));
}

#[test]
fn the_two_ends_of_an_iterator_meet() {
    let mut numbers = NUMBERS.iter();
    assert_eq!((numbers.nth(3), numbers.nth_back(2), numbers.len()), (Some(&4), Some(&7), 2));
    assert_eq!((numbers.next(), numbers.next_back()), (Some(&5), Some(&6)));
    assert_eq!((numbers.next(), numbers.next_back()), (None, None));
}

#[test]
fn an_entry_is_the_static_itself_and_knows_its_place() {
    let entry = NUMBERS.entries().nth(1).unwrap();
    assert!(std::ptr::eq(entry.value(), &ZULU));
    assert_eq!((entry.name(), entry.key(), entry.order()), (Some("ZULU"), None, 0));
    assert_eq!((entry.module_path(), entry.file()), (module_path!(), file!()));
    let line = include_str!("collections.rs").lines().nth(entry.line() as usize);
    assert_eq!(line, Some("static ZULU: u32 = 2;"));
    assert_eq!(NUMBERS.entries().next().unwrap().name(), None);
}

#[test]
fn a_walk_and_lent_room_see_the_same_entries() {
    assert_eq!(NUMBERS.walk().map(|entry| entry.value()).sum::<u32>(), 45);
    let mut room = [MaybeUninit::uninit(); 12];
    assert!(NUMBERS.sort_into(&mut room).unwrap().iter().map(|entry| entry.value()).eq(&NUMBERS));
    assert_eq!(NUMBERS.sort_into(&mut room[..8]).unwrap_err().entries, 9);
}

#[collection]
static FORMATTERS: Map<fn(&str) -> &str>;

#[register(FORMATTERS)]
fn r#match(text: &str) -> &str {
    text
}

#[register(FORMATTERS, order = -1, key = concat!("tr", "im"))]
pub(crate) const fn without_space(text: &str) -> &str {
    text.trim_ascii()
}

const ODD_KEY: &str = "nul\0ünï";
submit!(FORMATTERS, key = ODD_KEY, |text| &text[1..]);
submit!(FORMATTERS, key = "", str::trim_start);

#[test]
fn a_map_goes_by_order_then_key() {
    let formatted: Vec<_> = FORMATTERS.iter().map(|(key, format)| (key, format("  a "))).collect();
    assert_eq!(formatted, [("trim", "a"), ("", "a "), ("match", "  a "), (ODD_KEY, " a ")]);
    assert_eq!(FORMATTERS[ODD_KEY]("ab"), "b");
    assert!(FORMATTERS.contains_key("") && !FORMATTERS.contains_key("nul"));
    let mut room = [MaybeUninit::uninit(); 4];
    let sorted = FORMATTERS.sort_into(&mut room).unwrap();
    assert!(sorted.iter().filter_map(|entry| entry.key()).eq(FORMATTERS.keys()));
}

#[test]
fn elements_may_be_unsized() {
    #[collection]
    static SHOWN: List<dyn std::fmt::Debug + Sync>;
    #[register(SHOWN)]
    static WIDE: [u64; 3] = [1, 2, 3];
    submit!(SHOWN, ());
    submit!(SHOWN, "text");
    assert_eq!(format!("{SHOWN:?}"), r#"[[1, 2, 3], (), "text"]"#);

    #[collection]
    static CALLED: List<dyn Fn(u32) -> u32 + Sync>;
    #[register(CALLED)]
    fn double(number: u32) -> u32 {
        number * 2
    }
    submit!(CALLED, |number| number + 1);
    assert_eq!(CALLED.iter().fold(5, |number, step| step(number)), 11);
}

#[test]
fn a_submitted_atomic_can_be_written() {
    #[collection]
    static HITS: List<AtomicU32>;
    submit!(HITS, AtomicU32::new(1));
    submit!(HITS, AtomicU32::new(1));
    HITS[0].fetch_add(5, Relaxed);
    assert_eq!(format!("{HITS:?}"), "[6, 1]");
}

#[test]
fn declarations_from_one_macro_stay_apart() {
    macro_rules! declare {
        ($($ty:ty = $value:expr),*) => {($({
            #[collection]
            static SAME: List<$ty>;
            submit!(SAME, $value);
            &SAME
        }),*)};
    }
    let (numbers, texts) = declare!(u8 = 1, &str = "one");
    assert_eq!(format!("{numbers:?} {texts:?}"), r#"[1] ["one"]"#);
}

#[test]
fn an_empty_collection_is_empty() {
    #[collection]
    static NOTHING: Map<u8>;
    assert!(NOTHING.is_empty() && NOTHING.get("").is_none() && NOTHING.walk().next().is_none());
}

#[test]
fn a_duplicate_key_fails_each_use_and_names_both_places() {
    #[collection]
    static TWICE: Map<u8>;
    #[register(TWICE, key = "same")]
    static FIRST: u8 = 1;
    submit!(TWICE, key = "between", order = 1, 2);
    submit!(TWICE, key = "same", order = 2, 3);
    let (file, line) = (file!(), line!());
    let expected = format!(
        "the key \"same\" is in `TWICE` twice, from `FIRST` at {file}:{} and from {file}:{}; \
         give one of them another key",
        line - 4,
        line - 1,
    );
    let uses: [fn(); 3] = [
        || _ = TWICE.get("same"),
        || _ = TWICE.iter().count(),
        || _ = TWICE.sort_into(&mut [MaybeUninit::uninit(); 3]),
    ];
    for using in uses {
        assert_eq!(catch_unwind(using).unwrap_err().downcast_ref(), Some(&expected));
    }
}

#[test]
fn a_const_that_took_a_functions_place_is_not_read_as_a_pointer() {
    #[collection]
    static PAIRS: List<[&str; 2]>;
    const PAIR: [&str; 2] = ["a", "b"];
    // What `#[register]` emits for a function, whatever later attributes make of that.
    muster::__register!(fn PAIR "PAIR" [PAIRS]);
    assert_eq!(PAIRS[0], PAIR);
}
