//! What the server and its back ends agree on.

use muster::Callback;

/// Why a store did not do as it was asked.
#[derive(muster::Abi, Debug, thiserror::Error)]
pub enum StoreError {
    /// It has this many keys, and takes no more.
    #[error("it is full at {0} keys")]
    Full(usize),
    /// It does not overwrite.
    #[error("the key has a value already")]
    Taken,
    /// Anything else.
    #[error("{0}")]
    Other(String),
}

impl From<muster::Error> for StoreError {
    fn from(error: muster::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// A back end.
#[muster::interface(name = "storage.store", version = "1.0.0")]
pub trait Store {
    /// The value of a key, if it has one.
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError>;
    /// Gives a key a value.
    async fn put(&self, key: &str, value: String) -> Result<(), StoreError>;
}

/// Work that blocks.
pub type Job = Callback<dyn Fn() -> muster::Result<Option<String>>>;

/// The server's runtime. A library's own copy of tokio would know nothing of it.
#[muster::interface(name = "storage.runtime", version = "1.0.0")]
pub trait Runtime {
    /// Runs a job on a thread that may block.
    async fn unblock(&self, job: Job) -> muster::Result<Option<String>>;
}
