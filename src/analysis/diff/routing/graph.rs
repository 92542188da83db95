//! One topology as edges that each have a test.

use super::catalog::{Catalog, Node};
use super::test::{ALWAYS, Test, TestId};
use crate::broker::{
    BindingId, Destination, ExchangeId, ExchangeType, HeaderRule, Hop, Map, QueueId, Routes, Set,
    Via,
};
use crate::document::{self, Document, Id};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: Node,
    pub to: Node,
    /// The fall to an alternate exchange has none.
    pub test: Option<TestId>,
}

pub struct Graph<'a> {
    pub routes: &'a Routes,
    /// Every exchange, and whether it is internal.
    pub exchanges: Map<Node, bool>,
    /// Those of one exchange are in the order of binding.
    pub edges: Vec<Edge>,
    /// Each edge of which no message can tell whether it is taken, and the exchange to blame.
    pub uncertain: Map<Edge, Node>,
    outgoing: Vec<Vec<Edge>>,
    incoming: Vec<Vec<Edge>>,
    nodes: Map<Destination, Node>,
    tests: Map<BindingId, TestId>,
    name_tests: Map<QueueId, TestId>,
}

impl<'a> Graph<'a> {
    pub fn new(document: &Document, routes: &'a Routes, catalog: &mut Catalog<'a>) -> Self {
        let mut graph = Self {
            routes,
            exchanges: Map::default(),
            edges: Vec::new(),
            uncertain: Map::default(),
            outgoing: Vec::new(),
            incoming: Vec::new(),
            nodes: Map::default(),
            tests: Map::default(),
            name_tests: Map::default(),
        };
        for id in routes.exchanges() {
            let node = catalog.exchange(&routes.exchange(id).name);
            graph.nodes.insert(Destination::Exchange(id), node);
            graph.exchanges.insert(node, routes.exchange(id).internal);
        }
        let default = graph.node(Destination::Exchange(ExchangeId::DEFAULT));
        for id in routes.queues() {
            let name = &routes.queue(id).name;
            let (node, test) = (catalog.queue(name), Test::Key(name.clone()));
            let test = catalog.add_test(test);
            graph.nodes.insert(Destination::Queue(id), node);
            graph.name_tests.insert(id, test);
            graph.add(default, node, Some(test));
        }
        for id in routes.exchanges() {
            graph.add_bindings(id, catalog);
        }
        graph.add_unsimulated(document, catalog);
        graph.add_alternates(catalog);
        graph
    }

    fn add(&mut self, from: Node, to: Node, test: Option<TestId>) -> Edge {
        let edge = Edge { from, to, test };
        let size = self.outgoing.len().max(from.max(to) + 1);
        self.outgoing.resize_with(size, Vec::new);
        self.incoming.resize_with(size, Vec::new);
        self.outgoing[from].push(edge);
        self.incoming[to].push(edge);
        self.edges.push(edge);
        edge
    }

    fn add_bindings(&mut self, id: ExchangeId, catalog: &mut Catalog<'a>) {
        let (routes, from) = (self.routes, self.node(Destination::Exchange(id)));
        let (exchange, dialect) = (routes.exchange(id), routes.dialect());
        let mut signature = None;
        for binding in routes.bindings_from(id) {
            let spec = routes.binding(binding);
            let to = self.node(routes.binding_ends(binding).1);
            let test = match exchange.kind {
                ExchangeType::Fanout => Test::Always,
                ExchangeType::Direct => Test::Key(spec.routing_key.clone()),
                ExchangeType::Topic => Test::topic(&spec.routing_key, dialect),
                ExchangeType::Headers => Test::headers(HeaderRule::new(
                    &spec.arguments,
                    &exchange.arguments,
                    dialect,
                )),
                kind => {
                    let signature = *signature.get_or_insert_with(|| self.signature(id, catalog));
                    match kind == ExchangeType::ConsistentHash {
                        true => Test::Share(signature, to),
                        false => Test::Unknown(signature),
                    }
                }
            };
            let is_unknown = matches!(test, Test::Unknown(_));
            let test = catalog.add_test(test);
            self.tests.insert(binding, test);
            let edge = self.add(from, to, Some(test));
            self.uncertain.extend(is_unknown.then_some((edge, from)));
        }
    }

    /// For an exchange whose choice depends on all of its bindings, and on their order.
    fn signature(&self, id: ExchangeId, catalog: &mut Catalog<'a>) -> usize {
        let (routes, exchange) = (self.routes, self.routes.exchange(id));
        let crc32 = routes.dialect().hashes_with_crc32;
        let mut text = format!("{} {crc32}", exchange.kind.name());
        text += &document::json::table_to_json(&exchange.arguments).to_string();
        for binding in routes.bindings_from(id) {
            let to = self.node(routes.binding_ends(binding).1);
            text += &format!(" {to} {:?}", routes.binding(binding).routing_key);
        }
        let signature = catalog.signature(text);
        catalog.rings.insert(signature, (routes, id));
        catalog.hashes_ids |= exchange.arguments.text("hash-property") == Some("message_id");
        signature
    }

    /// An exchange of an unknown type is not on our broker, though a real one may well have it.
    fn add_unsimulated(&mut self, document: &Document, catalog: &mut Catalog) {
        let node_of = |id: Id, catalog: &mut Catalog| match &document.nodes[&id] {
            node if node.queue().is_some() => catalog.queue(&node.name),
            node => catalog.exchange(&node.name),
        };
        let mut unknown = Set::default();
        for (id, node, exchange) in document.exchanges() {
            if node.has_unknown_type() {
                let from = node_of(id, catalog);
                unknown.insert(id);
                self.exchanges.insert(from, exchange.internal);
                if let Some(alternate) = node.fallback_exchange() {
                    let edge = self.add(from, catalog.exchange(&alternate.into()), None);
                    self.uncertain.insert(edge, from);
                }
            }
        }
        let spelled = |table| document::json::table_to_json(table).to_string();
        for binding in document.bindings.values() {
            let mut ends = [binding.source, binding.destination].into_iter();
            let Some(blamed) = ends.find(|end| unknown.contains(end)) else {
                continue;
            };
            let source = document.nodes[&binding.source].exchange();
            let source = source.map(|it| (&it.type_name, spelled(&it.arguments)));
            let text = format!("{:?}", (source, &binding.key, spelled(&binding.arguments)));
            let test = Test::Unknown(catalog.signature(text));
            let [from, to] = [binding.source, binding.destination].map(|id| node_of(id, catalog));
            let edge = self.add(from, to, Some(catalog.add_test(test)));
            self.uncertain.insert(edge, node_of(blamed, catalog));
        }
    }

    fn add_alternates(&mut self, catalog: &mut Catalog) {
        let routes = self.routes;
        for id in routes.exchanges() {
            let name = routes.alternate(id);
            let name =
                name.filter(|it| !it.is_empty() || routes.dialect().default_routes_as_alternate);
            let to = name.map(|name| catalog.exchange(name));
            let Some(to) = to.filter(|to| self.exchanges.contains_key(to)) else {
                continue;
            };
            let from = self.node(Destination::Exchange(id));
            let mut rivals = self.edges_from(from).iter();
            let blamed = rivals.find_map(|edge| self.uncertain.get(edge).copied());
            let edge = self.add(from, to, None);
            self.uncertain.extend(blamed.map(|blamed| (edge, blamed)));
        }
    }

    pub fn node(&self, of: Destination) -> Node {
        self.nodes[&of]
    }

    pub fn edge(&self, hop: &Hop) -> Edge {
        Edge {
            from: self.node(Destination::Exchange(hop.from)),
            to: self.node(hop.to),
            test: match (hop.via, hop.to) {
                (Via::Binding(binding), _) => Some(self.tests[&binding]),
                (Via::Default, Destination::Queue(queue)) => Some(self.name_tests[&queue]),
                _ => None,
            },
        }
    }

    pub fn edges_from(&self, node: Node) -> &[Edge] {
        self.outgoing.get(node).map_or(&[], Vec::as_slice)
    }

    pub fn edges_into(&self, node: Node) -> &[Edge] {
        self.incoming.get(node).map_or(&[], Vec::as_slice)
    }

    /// These nodes and all that lead to them.
    pub fn upstream(&self, nodes: Vec<Node>) -> Reach {
        Reach::new(nodes, &self.incoming, |edge| edge.from)
    }

    /// This node and all that it leads to.
    pub fn downstream(&self, node: Node) -> Reach {
        Reach::new(vec![node], &self.outgoing, |edge| edge.to)
    }
}

impl Edge {
    /// What a message must pass to take it. For an alternate, that is not all.
    pub fn least_test(self) -> TestId {
        self.test.unwrap_or(ALWAYS)
    }
}

/// The part of a graph that a walk in one direction finds.
pub struct Reach {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

impl Reach {
    fn new(mut nodes: Vec<Node>, lists: &[Vec<Edge>], far_end: fn(&Edge) -> Node) -> Self {
        let mut seen: Set<Node> = nodes.iter().copied().collect();
        let (mut edges, mut at) = (Vec::new(), 0);
        while let Some(node) = nodes.get(at) {
            let next = lists.get(*node).map_or(&[][..], Vec::as_slice);
            edges.extend(next);
            nodes.extend(next.iter().map(far_end).filter(|node| seen.insert(*node)));
            at += 1;
        }
        Self { nodes, edges }
    }
}
