//! Orders a graph of needs, with no recursion.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// Puts each node after all that it `needs`, and otherwise keeps their order. Nodes in or behind
/// a cycle are left out.
pub(crate) fn providers_first(needs: &[Vec<usize>]) -> Vec<usize> {
    let mut dependents = vec![Vec::new(); needs.len()];
    for (node, providers) in needs.iter().enumerate() {
        providers.iter().for_each(|&provider| dependents[provider].push(node));
    }
    let mut waiting: Vec<usize> = needs.iter().map(Vec::len).collect();
    let mut ready: BinaryHeap<_> =
        (0..needs.len()).filter(|&n| waiting[n] == 0).map(Reverse).collect();
    let mut order = Vec::with_capacity(needs.len());
    while let Some(Reverse(node)) = ready.pop() {
        order.push(node);
        for &dependent in &dependents[node] {
            waiting[dependent] -= 1;
            if waiting[dependent] == 0 {
                ready.push(Reverse(dependent));
            }
        }
    }
    order
}

/// For each node, a number that it shares with exactly those that it needs and that need it.
pub(crate) fn components(needs: &[Vec<usize>]) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::default();
    needs.iter().for_each(|_| _ = graph.add_node(()));
    let edges = needs.iter().zip(0..).flat_map(|(all, node)| all.iter().map(move |&to| (node, to)));
    graph.extend_with_edges(edges);
    let mut components = vec![0; needs.len()];
    for (number, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
        nodes.into_iter().for_each(|node| components[node.index()] = number);
    }
    components
}

/// One cycle in each component that has any.
pub(crate) fn cycles(needs: &[Vec<usize>], components: &[usize]) -> Vec<Vec<usize>> {
    let (mut is_searched, mut is_visited) = (vec![false; needs.len()], vec![false; needs.len()]);
    let mut cycles = Vec::new();
    for (start, &component) in components.iter().enumerate() {
        if mem::replace(&mut is_searched[component], true) {
            continue;
        }
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(node) = next.filter(|&node| !is_visited[node]) {
            is_visited[node] = true;
            path.push(node);
            next = needs[node].iter().copied().find(|&provider| components[provider] == component);
        }
        if let Some(entry) = path.iter().position(|&node| Some(node) == next) {
            cycles.push(path.split_off(entry));
        }
    }
    cycles
}
