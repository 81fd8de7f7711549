//! WebAssembly: a section cannot hold pointers, so a constructor links each record into a list.
//! A custom section has a copy without the pointers, for tools.

use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

use muster_record::{Error, Header, Record};

use crate::stored::Stored;

/// One record's place in the list. `muster.h` has the same layout.
#[repr(C)]
pub struct Link {
    /// Null until it is linked. The last link points to itself.
    next: AtomicPtr<Link>,
    record: *const [u8; Header::SIZE],
}

// SAFETY: the record is never written.
unsafe impl Sync for Link {}

#[unsafe(export_name = "muster_first_link")]
static FIRST: AtomicPtr<Link> = AtomicPtr::new(ptr::null_mut());

impl Link {
    /// A link that is not in the list yet.
    pub const fn new<const WORDS: usize>(record: &'static Stored<WORDS>) -> Self {
        Self { next: AtomicPtr::new(ptr::null_mut()), record: ptr::from_ref(record).cast() }
    }

    /// Adds it to the list. Constructors may run again on each call of an export.
    pub fn insert(&'static self) {
        if self.next.load(Ordering::Relaxed).is_null() {
            let this = ptr::from_ref(self).cast_mut();
            let first = FIRST.load(Ordering::Acquire);
            self.next.store(if first.is_null() { this } else { first }, Ordering::Relaxed);
            FIRST.store(this, Ordering::Release);
        }
    }
}

/// The records in the list.
#[derive(Clone)]
pub struct Records(Option<&'static Link>);

/// The records of this module.
pub fn records() -> Records {
    // SAFETY: the list holds only static links.
    let first = unsafe { FIRST.load(Ordering::Acquire).as_ref() };
    assert!(first.is_some(), "the module's constructors have not run: call `_initialize` first");
    Records(first)
}

impl Iterator for Records {
    type Item = Result<Record<'static>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let link = self.0?;
        // SAFETY: the list holds only static links, each to a whole record that gives its size.
        let (next, bytes) = unsafe {
            let size = u32::from_le_bytes(Header::from_bytes(*link.record).size);
            (
                &*link.next.load(Ordering::Relaxed),
                core::slice::from_raw_parts(link.record.cast(), size as usize),
            )
        };
        self.0 = Some(next).filter(|&next| !ptr::eq(next, link));
        muster_record::Records::new(bytes).next()
    }
}

// rustfmt indents an attribute of several lines further on every run.
#[rustfmt::skip]
#[doc(hidden)]
#[macro_export]
macro_rules! __place {
    ($words:expr, $record:expr) => {
        const __MUSTER_WORDS: usize = $words;
        static __MUSTER_RECORD: $crate::__private::Stored<__MUSTER_WORDS> = $record;
        // The linker takes an object from an rlib only for a symbol, such as an export.
        #[unsafe(export_name = ::core::concat!(
            "muster_",
            $crate::__private::compilation!(),
            "_",
            $crate::__private::sequence!(),
        ))]
        static __MUSTER_LINK: $crate::__private::Link =
            $crate::__private::Link::new(&__MUSTER_RECORD);
        #[used]
        #[unsafe(link_section = ".init_array.00001")]
        static __MUSTER_INSERT: extern "C" fn() = {
            extern "C" fn insert() {
                __MUSTER_LINK.insert();
            }
            insert
        };
        #[unsafe(link_section = "muster")]
        static __MUSTER_COPY: [usize; __MUSTER_WORDS] = __MUSTER_RECORD.without_references();
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __before_main {
    ($function:expr) => {
        #[used]
        #[unsafe(link_section = ".init_array")]
        static __MUSTER_BEFORE_MAIN: extern "C" fn() = $function;
    };
}
