//! Descriptions: what records say, checked and owned.

pub(crate) mod collection;
pub(crate) mod interface;
pub(crate) mod module;
pub(crate) mod param;
mod signature;

use alloc::vec::Vec;

use muster_record::{Error, Node, Tag};
use semver::Version;

fn read_each<'a, T>(
    node: &Node<'a>,
    tag: Tag,
    mut read: impl FnMut(Node<'a>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    node.children(tag).map(|child| read(child?)).collect()
}

fn read_version(node: &Node<'_>) -> Result<Version, Error> {
    node.text(Tag::Version)?.parse().map_err(|_| Error::Invalid(Tag::Version))
}

fn is_in(name: &str, namespace: &str) -> bool {
    let rest = name.strip_prefix(namespace);
    namespace.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
