//! Splits a graph into connected parts, and each part into layers from left to right.

use crate::order::Order;

/// Nodes are numbered from 0.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The first to run backwards where there is a cycle.
    pub soft: bool,
    /// A dead-letter or alternate edge.
    pub spills: bool,
}

/// Each node's layer. Every edge leads to a later layer, unless it closes a cycle.
pub fn layers(nodes: usize, edges: &[Edge]) -> Vec<usize> {
    let mut outgoing = vec![Vec::new(); nodes];
    for edge in edges {
        outgoing[edge.from].push(*edge);
    }
    let order = flow_order(&outgoing, edges);
    let mut position = vec![0; nodes];
    for (index, node) in order.iter().enumerate() {
        position[*node] = index;
    }
    for edges in &mut outgoing {
        edges.retain(|edge| position[edge.from] < position[edge.to]);
    }
    let mut layer = vec![0; nodes];
    let mut incoming = vec![0; nodes];
    for edge in order.iter().flat_map(|node| &outgoing[*node]) {
        layer[edge.to] = layer[edge.to].max(layer[edge.from] + 1);
        incoming[edge.to] += 1;
    }
    // Moving a node up to what it feeds shortens more edges than it stretches.
    for &node in order.iter().rev() {
        let nearest = outgoing[node].iter().map(|edge| layer[edge.to]).min();
        if let Some(nearest) = nearest.filter(|_| outgoing[node].len() > incoming[node]) {
            layer[node] = nearest - 1;
        }
    }
    layer
}

/// A topological order. In a cycle it goes on at a node that waits only for soft edges: one that
/// the flow has reached, or else the one that feeds the most.
fn flow_order(outgoing: &[Vec<Edge>], edges: &[Edge]) -> Vec<usize> {
    let nodes = outgoing.len();
    let (mut waits, mut hard_waits) = (vec![0; nodes], vec![0; nodes]);
    for edge in edges {
        waits[edge.to] += 1;
        hard_waits[edge.to] += usize::from(!edge.soft);
    }
    let mut ready: Vec<_> = (0..nodes).filter(|node| waits[*node] == 0).collect();
    let mut softly_held: Vec<_> = (0..nodes).rev().filter(|it| hard_waits[*it] == 0).collect();
    softly_held.order_by_key(|node| outgoing[*node].len());
    let mut reached: Vec<_> = (0..nodes).rev().collect();
    let mut placed = vec![false; nodes];
    let mut order = Vec::with_capacity(nodes);
    while let Some(node) = ready
        .pop()
        .or_else(|| softly_held.pop())
        .or_else(|| reached.pop())
    {
        if std::mem::replace(&mut placed[node], true) {
            continue;
        }
        order.push(node);
        for edge in &outgoing[node] {
            waits[edge.to] -= 1;
            hard_waits[edge.to] -= usize::from(!edge.soft);
            match (waits[edge.to], hard_waits[edge.to]) {
                (0, _) => ready.push(edge.to),
                (_, 0) if !edge.soft => softly_held.push(edge.to),
                _ => reached.push(edge.to),
            }
        }
    }
    order
}

/// The connected parts, each with its nodes in order.
pub fn parts(nodes: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); nodes];
    for edge in edges {
        neighbours[edge.from].push(edge.to);
        neighbours[edge.to].push(edge.from);
    }
    let mut seen = vec![false; nodes];
    let mut parts = Vec::new();
    for start in 0..nodes {
        let (mut part, mut stack) = (Vec::new(), vec![start]);
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                part.push(node);
                stack.extend(&neighbours[node]);
            }
        }
        if !part.is_empty() {
            part.order();
            parts.push(part);
        }
    }
    parts
}
