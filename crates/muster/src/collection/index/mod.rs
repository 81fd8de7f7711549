//! Ordering and lookup. Both ways of doing them have the same shape: a `Cache`, a `Cursor` that
//! yields each `Item` in order, and `find`.

core::cfg_select! {
    feature = "std" => {
        mod cached;
        use cached as chosen;
    }
    _ => {
        mod heapless;
        use heapless as chosen;
    }
}

pub use chosen::Cache;
pub(super) use chosen::{Cursor, Item, find};
