//! Where one message went in one topology, and what another would have to do to fare otherwise.

use super::catalog::{Catalog, Node};
use super::graph::{Edge, Graph};
use super::test::{Claim, TestId};
use crate::broker::{Destination, ExchangeId, Map, Routing, Set};

/// That of a refused message is empty.
#[derive(Default)]
pub struct Trace {
    start: Option<Node>,
    taken: Vec<Edge>,
    /// The edge by which each node was first reached.
    entered: Map<Node, Edge>,
    /// For each exchange, the test of one of its bindings that matched.
    matched: Map<Node, TestId>,
    passed: Set<TestId>,
}

impl Trace {
    pub fn new(graph: &Graph, routing: &Routing) -> Self {
        let mut trace = Self {
            start: Some(graph.node(Destination::Exchange(routing.start))),
            ..Self::default()
        };
        let enters_default = graph.routes.dialect().default_routes_as_alternate;
        let default = Destination::Exchange(ExchangeId::DEFAULT);
        for hop in routing
            .hops
            .iter()
            .filter(|hop| enters_default || hop.to != default)
        {
            let edge = graph.edge(hop);
            trace.taken.push(edge);
            trace.entered.extend(hop.first.then_some((edge.to, edge)));
            if let Some(test) = edge.test {
                trace.matched.entry(edge.from).or_insert(test);
                trace.passed.insert(test);
            }
        }
        trace
    }

    pub fn visits(&self, node: Node) -> bool {
        self.start == Some(node) || self.entered.contains_key(&node)
    }

    /// The edges that led to a node, the last first.
    pub fn path(&self, node: Node) -> impl Iterator<Item = &Edge> {
        std::iter::successors(self.entered.get(&node), |edge| self.entered.get(&edge.from))
    }

    /// A message that reaches what this one missed makes one of these claims true. `leading` are
    /// the edges that lead there.
    pub fn ways_in(&self, graph: &Graph, catalog: &Catalog, leading: &[Edge]) -> Vec<Claim> {
        let by_order = graph.routes.dialect().alternate_when_no_queue
            && leading.iter().any(|edge| edge.test.is_none());
        let mut claims = Vec::new();
        for edge in leading.iter().filter(|edge| self.visits(edge.from)) {
            // Where the order of the walk counts, so does a second way to an exchange.
            if self.visits(edge.to) && !by_order {
                continue;
            }
            claims.extend(match edge.test {
                Some(test) => (!self.passed.contains(&test)).then_some(Claim::passes(test)),
                None if by_order => None,
                None => self.matched.get(&edge.from).copied().map(Claim::fails),
            });
        }
        if by_order {
            let first_queue = self.taken.iter().position(|it| catalog.is_queue(it.to));
            let early = self.taken.iter().take(first_queue.map_or(0, |at| at + 1));
            claims.extend(early.filter_map(|edge| edge.test).map(Claim::fails));
        }
        claims
    }

    /// A message that misses a queue that this one reached makes one of these claims true.
    pub fn ways_out(&self, graph: &Graph, queue: Node) -> Vec<Claim> {
        let tests = self.path(queue).filter_map(|edge| edge.test);
        let mut claims: Vec<Claim> = tests.map(Claim::fails).collect();
        let falls = self.path(queue).filter(|edge| edge.test.is_none());
        let mut deciding: Vec<Node> = falls.map(|edge| edge.from).collect();
        if graph.routes.dialect().alternate_when_no_queue && !deciding.is_empty() {
            let entered = self
                .taken
                .iter()
                .filter(|it| self.entered.get(&it.to) == Some(it));
            deciding = self
                .start
                .into_iter()
                .chain(entered.map(|it| it.to))
                .collect();
        }
        let edges = deciding.into_iter().flat_map(|node| graph.edges_from(node));
        claims.extend(edges.filter_map(|edge| edge.test).map(|test| Claim {
            test,
            passes: !self.passed.contains(&test),
        }));
        claims
    }
}
