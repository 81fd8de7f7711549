//! The interfaces that the modules share. A module depends on this crate, never on another module.

/// Finds words.
#[muster::interface(name = "words.splitter", version = "1.0.0")]
pub trait Splitter {
    /// The words of `text`, in lower case.
    fn split(&self, text: &str) -> Vec<String>;
}

/// Counts words.
#[muster::interface(name = "words.counter", version = "1.0.0")]
pub trait Counter {
    /// Counts the words of `text`.
    fn feed(&self, text: &str) -> muster::Result<()>;

    /// What has been counted, with the `top` commonest words.
    fn summary(&self, top: usize) -> muster::Result<Summary>;
}

/// Writes reports.
#[muster::interface(name = "words.reporter", version = "1.0.0")]
pub trait Reporter {
    /// A report on all that has been counted.
    fn report(&self) -> muster::Result<String>;
}

/// What has been counted.
#[derive(muster::Abi, Debug, PartialEq)]
pub struct Summary {
    /// How many words there were.
    pub total: u64,
    /// How many of them differ.
    pub distinct: usize,
    /// The commonest, most common first.
    pub commonest: Vec<Count>,
    /// The longest, if the counter looks for it.
    pub longest: Option<String>,
}

/// How often one word came.
#[derive(muster::Abi, Debug, PartialEq)]
pub struct Count {
    /// The word.
    pub word: String,
    /// How often it came.
    pub times: u64,
}
