//! The places from which frameworks declare and register, and the elements that they use.

#![forbid(unsafe_code)]

use std::panic::catch_unwind;
use std::sync::atomic::AtomicU32;

use muster::{CText, List, Map, collection, register, submit};

trait Class {
    type Methods: Registry;
}

trait Registry {
    const ALL: &'static Map<for<'a> fn(&'a str, &str) -> &'a str>;
}

struct Page;

impl Page {
    const NAME: &str = "title";

    fn title<'a>(text: &'a str, _: &str) -> &'a str {
        text
    }
}

const _: () = {
    #[collection]
    static METHODS: Map<for<'a> fn(&'a str, &str) -> &'a str>;

    impl Registry for Page {
        const ALL: &'static Map<for<'a> fn(&'a str, &str) -> &'a str> = &METHODS;
    }

    impl Class for Page {
        type Methods = Self;
    }
};

submit!(<<Page as Class>::Methods as Registry>::ALL, key = Page::NAME, Page::title);

#[register(<<Page as Class>::Methods as Registry>::ALL)]
fn after<'a>(text: &'a str, start: &str) -> &'a str {
    text.trim_start_matches(start)
}

#[test]
fn a_collection_is_reached_through_an_associated_type() {
    assert!(
        Page::ALL
            .iter()
            .map(|(key, method)| (key, method("ab", "a")))
            .eq([("after", "b"), ("title", "ab")])
    );
}

#[test]
fn one_name_serves_many_blocks_and_cfg_removes_an_entry() {
    #[collection]
    static NUMBERS: List<u8>;
    const _: () = {
        #[register(NUMBERS)]
        static ITEM: u8 = 1;
    };
    const _: () = {
        #[register(NUMBERS)]
        #[cfg(true)]
        static ITEM: u8 = 2;
    };
    #[register(NUMBERS)]
    #[cfg(false)]
    static AFTER: u8 = 3;
    #[cfg(false)]
    submit!(NUMBERS, 4);
    #[cfg_attr(true, register(NUMBERS))]
    static LAST: u8 = 5;
    assert!(NUMBERS.iter().eq(&[1, 2, 5]));
}

#[test]
fn elements_may_be_empty_or_over_aligned() {
    #[repr(align(4096))]
    struct Aligned(u8);
    #[collection]
    static PAGES: List<Aligned>;
    #[collection]
    static UNITS: List<()>;
    submit!(PAGES, Aligned(1));
    submit!(PAGES, Aligned(2));
    submit!(UNITS, ());
    submit!(UNITS, ());
    assert!(
        PAGES
            .iter()
            .map(|page| (page.0, std::ptr::from_ref(page).addr() % 4096))
            .eq([(1, 0), (2, 0)])
    );
    assert_eq!(UNITS.iter().len(), 2);
}

#[derive(muster::Element)]
#[repr(C)]
struct Driver {
    /// A doc comment plays no part in the type.
    pub(crate) name: CText,
    parent: Option<&'static Driver>,
    probe: Option<unsafe extern "C" fn(*mut std::ffi::c_void, [u8; 2]) -> bool>,
    uses: &'static AtomicU32,
}

#[test]
fn declarations_of_one_name_share_their_entries() {
    #[collection(name = "test.drivers")]
    static HERE: List<Driver>;
    #[collection(name = concat!("test.", "drivers"))]
    static THERE: List<Driver>;
    static USES: AtomicU32 = AtomicU32::new(0);
    #[register(HERE)]
    static BUS: Driver =
        Driver { name: CText::new(c"bus"), parent: None, probe: None, uses: &USES };
    submit!(
        THERE,
        Driver { name: CText::new(c"\xffdisk"), parent: Some(&BUS), probe: None, uses: &USES }
    );
    for drivers in [&HERE, &THERE] {
        assert!(drivers.iter().map(|driver| driver.name.to_string()).eq(["bus", "\u{fffd}disk"]));
    }
}

#[test]
fn one_name_with_two_types_of_one_size_is_refused() {
    #[collection(name = "test.clash")]
    static NUMBERS: List<usize>;
    #[collection(name = "test.clash")]
    static REFERENCES: List<&u8>;
    #[register(NUMBERS)]
    static NOT_AN_ADDRESS: usize = 1;
    assert_eq!(NUMBERS.len(), 1);
    let uses: [fn(); 2] = [|| _ = REFERENCES.iter().count(), || _ = REFERENCES.walk().count()];
    for using in uses {
        let message = catch_unwind(using).unwrap_err().downcast::<String>().unwrap();
        assert!(
            message.starts_with("`NOT_AN_ADDRESS` at") && message.contains("`test.clash`"),
            "{message}"
        );
    }
}

#[test]
fn a_look_alike_matches_only_if_every_field_is_public() {
    macro_rules! twice {
        ($name:literal, $($visibility:tt)*) => {{
            const _: () = {
                #[derive(muster::Element)]
                #[repr(C)]
                struct Index($($visibility)* usize);
                #[collection(name = $name)]
                static THEIRS: List<Index>;
                submit!(THEIRS, Index(1 << 20));
            };
            #[derive(muster::Element)]
            #[repr(C)]
            struct Index($($visibility)* usize);
            #[collection(name = $name)]
            static OURS: List<Index>;
            catch_unwind(|| OURS[0].0).ok()
        }};
    }
    assert_eq!(twice!("test.open", pub), Some(1 << 20));
    assert_eq!([twice!("test.closed",), twice!("test.crate", pub(crate))], [None, None]);
}
