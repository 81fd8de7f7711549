//! Which packages a binary could link.

use std::collections::{HashMap, HashSet};

use cargo_metadata::{DependencyKind, Metadata, Node, Package, PackageId};

pub(crate) struct Graph<'a> {
    packages: HashMap<&'a PackageId, &'a Package>,
    nodes: HashMap<&'a PackageId, &'a Node>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(metadata: &'a Metadata) -> Self {
        let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        Self {
            packages: metadata.packages.iter().map(|package| (&package.id, package)).collect(),
            nodes: nodes.map(|node| (&node.id, node)).collect(),
        }
    }

    /// `root` and all that it depends on at run time, each with a shortest chain of names to it.
    pub(crate) fn reachable(&self, root: &'a PackageId) -> Vec<(&'a PackageId, Vec<String>)> {
        let name = |id| self.packages[id].name.to_string();
        let (mut found, mut seen) = (vec![(root, vec![name(root)])], HashSet::from([root]));
        let mut next = 0;
        while let Some((id, chain)) = found.get(next).cloned() {
            for used in &self.nodes[id].deps {
                let is_normal = used.dep_kinds.iter().any(|how| how.kind == DependencyKind::Normal);
                let is_macro =
                    self.packages[&used.pkg].targets.iter().any(|target| target.is_proc_macro());
                if is_normal && !is_macro && seen.insert(&used.pkg) {
                    found.push((&used.pkg, [&chain[..], &[name(&used.pkg)]].concat()));
                }
            }
            next += 1;
        }
        found
    }
}
