//! Orders a graph of needs, with no recursion.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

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

/// Cycles among the nodes that `order` left out. No node is in two of them.
pub(crate) fn cycles(needs: &[Vec<usize>], order: &[usize]) -> Vec<Vec<usize>> {
    let mut is_left_out = vec![true; needs.len()];
    order.iter().for_each(|&node| is_left_out[node] = false);
    let mut is_visited = vec![false; needs.len()];
    let mut cycles = Vec::new();
    for start in (0..needs.len()).filter(|&node| is_left_out[node]) {
        // Each node that was left out needs another such, so every path meets a visited one.
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(node) = next.filter(|&node| !is_visited[node]) {
            is_visited[node] = true;
            path.push(node);
            next = needs[node].iter().copied().find(|&provider| is_left_out[provider]);
        }
        if let Some(entry) = path.iter().position(|&node| Some(node) == next) {
            cycles.push(path.split_off(entry));
        }
    }
    cycles
}
