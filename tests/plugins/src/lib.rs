//! What the test modules in `examples/` share. Each of those is built as a shared library.

#![expect(missing_docs, reason = "the tests say what each method is for")]

pub mod allocator;

pub mod echo;
pub mod store;
mod tally;
pub mod world;

/// Records what other modules do, and makes them fail on request.
#[muster::interface(name = "test.journal", version = "1.0.0")]
pub trait Journal {
    /// Fails, once, if the event was sabotaged.
    fn note(&self, event: &str) -> muster::Result<()>;
    fn sabotage(&self, event: &str);
    /// The events since the last time.
    fn take(&self) -> Vec<String>;
}

#[derive(muster::Abi, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Range {
    pub low: u64,
    pub high: u64,
}

#[muster::interface(name = "test.counter", version = "1.0.0")]
pub trait Counter {
    fn add(&self, steps: u64) -> u64;
    fn within(&self, range: Range) -> bool;
    /// Panics for zero, while it holds a lock.
    fn share(&self, parts: u64) -> u64;
    fn edition(&self) -> u32;
    /// Stays inside the module until the journal has been sabotaged with `release`.
    fn linger(&self) -> muster::Result<()>;
}

#[muster::interface(name = "test.reporter", version = "1.0.0")]
pub trait Reporter {
    fn report(&self, title: &str) -> muster::Result<String>;
}

/// Ends the process if the library is so much as opened.
#[macro_export]
macro_rules! must_not_be_opened {
    () => {
        #[used]
        #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
        #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
        #[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
        static TRIPWIRE: extern "C" fn() = {
            extern "C" fn trip() {
                std::process::abort();
            }
            trip
        };
    };
}
