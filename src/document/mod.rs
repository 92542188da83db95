//! What the user drew, with stable ids. It knows nothing of what is running.

mod edit;
mod expectation;
mod geometry;
pub mod json;
pub mod limits;
pub mod link;
mod node;
mod refusal;
pub mod saved;
pub mod service;
pub mod stack;
pub mod wiring;
mod words;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use crate::broker::code;
pub use expectation::{Expectation, message_name};
pub use geometry::{FRAME_TITLE, Point, Rect, frame_outline};
pub use node::{
    Actuator, Binding, Consumer, Device, Draft, Exchange, Kind, Node, Producer, Queue, Reaction,
};
pub use refusal::check_edit;
pub use words::{count, duration, exchange_name, grouped, list, name_order, name_search, seconds};

use crate::broker::{
    BindingSpec, DestinationKind, Dialect, ExchangeSpec, ExchangeType, Map, PolicySpec, PolicyTier,
    QueueSpec, QueueType, Table, Text,
};

/// Names a node or a binding for as long as the drawing lives. It is also its tag on the broker, so never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

/// Cheap to clone: undo keeps snapshots, and `Rc::ptr_eq` tells what an edit left alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub settings: Settings,
    pub nodes: BTreeMap<Id, Rc<Node>>,
    pub bindings: BTreeMap<Id, Rc<Binding>>,
    /// Whole, with the keys that are not simulated.
    pub policies: Vec<PolicySpec>,
    pub operator_policies: Vec<PolicySpec>,
    /// An exercise and a learner's answer, in the form that `lesson` reads.
    pub exercise: Option<Rc<serde_json::Value>>,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub title: Text,
    pub dialect: Dialect,
    pub vhost: Text,
    /// The description, tags and so on that an import had for the virtual host, if it listed it.
    pub vhost_metadata: Option<Table>,
    /// The type of a queue that names none.
    pub default_queue_type: QueueType,
    /// How long a message takes over one leg of its journey.
    pub travel_ms: u32,
    /// Decides which messages a consumer that fails a share of them fails.
    pub seed: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "".into(),
            dialect: Dialect::default(),
            vhost: "/".into(),
            vhost_metadata: None,
            default_queue_type: QueueType::Classic,
            travel_ms: 700,
            seed: 1,
        }
    }
}

impl Document {
    /// The lowest id above all those in use.
    pub fn next_id(&self) -> Id {
        let last = self.nodes.keys().next_back();
        let last = last.max(self.bindings.keys().next_back());
        Id(last.map_or(1, |id| id.0 + 1))
    }

    pub fn add(&mut self, node: Node) -> Id {
        let id = self.next_id();
        self.nodes.insert(id, Rc::new(node));
        id
    }

    pub fn bind(&mut self, binding: Binding) -> Id {
        let id = self.next_id();
        self.bindings.insert(id, Rc::new(binding));
        id
    }

    pub fn node(&self, id: Id) -> Option<&Node> {
        self.nodes.get(&id).map(Rc::as_ref)
    }

    pub fn node_mut(&mut self, id: Id) -> Option<&mut Node> {
        self.nodes.get_mut(&id).map(Rc::make_mut)
    }

    pub fn binding_mut(&mut self, id: Id) -> Option<&mut Binding> {
        self.bindings.get_mut(&id).map(Rc::make_mut)
    }

    /// The node's name, or nothing if it is gone.
    pub fn name(&self, id: Id) -> &str {
        self.node(id).map_or("", |node| &node.name)
    }

    fn all<'a, T: 'a>(
        &'a self,
        part: fn(&Node) -> Option<&T>,
    ) -> impl Iterator<Item = (Id, &'a Node, &'a T)> {
        let nodes = self.nodes.iter();
        nodes.filter_map(move |(id, node)| Some((*id, &**node, part(node)?)))
    }

    pub fn producers(&self) -> impl Iterator<Item = (Id, &Node, &Producer)> {
        self.all(Node::producer)
    }

    pub fn exchanges(&self) -> impl Iterator<Item = (Id, &Node, &Exchange)> {
        self.all(Node::exchange)
    }

    pub fn queues(&self) -> impl Iterator<Item = (Id, &Node, &Queue)> {
        self.all(Node::queue)
    }

    pub fn consumers(&self) -> impl Iterator<Item = (Id, &Node, &Consumer)> {
        self.all(Node::consumer)
    }

    /// Whether there is nothing in it to show, check or solve.
    pub fn is_blank(&self) -> bool {
        self.nodes.is_empty()
            && self.policies.is_empty()
            && self.operator_policies.is_empty()
            && self.exercise.is_none()
    }

    pub fn policies_of(&self, tier: PolicyTier) -> &[PolicySpec] {
        match tier {
            PolicyTier::User => &self.policies,
            PolicyTier::Operator => &self.operator_policies,
        }
    }

    pub fn policies_of_mut(&mut self, tier: PolicyTier) -> &mut Vec<PolicySpec> {
        match tier {
            PolicyTier::User => &mut self.policies,
            PolicyTier::Operator => &mut self.operator_policies,
        }
    }

    pub fn has_same_policies(&self, other: &Self) -> bool {
        self.policies == other.policies && self.operator_policies == other.operator_policies
    }

    pub fn has_house(&self) -> bool {
        self.nodes.values().any(|node| node.kind == Kind::House)
    }

    /// The type whose rules decide what is read of a binding.
    pub fn source_type(&self, binding: &Binding) -> Option<ExchangeType> {
        self.node(binding.source)?.exchange()?.routes_as()
    }

    pub fn consumers_by_queue(&self) -> Map<Id, Vec<(Id, &Consumer)>> {
        let mut by_queue: Map<Id, Vec<_>> = Map::default();
        for (id, _, consumer) in self.consumers() {
            for queue in &consumer.queues {
                by_queue.entry(*queue).or_default().push((id, consumer));
            }
        }
        by_queue
    }

    /// The messages in the producers' scripts.
    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.producers().flat_map(|(.., it)| &it.messages)
    }

    /// Scans the drawing. For many look-ups, use `exchange_ids`.
    pub fn named(&self, noun: &str, name: &str) -> Option<Id> {
        let is_it = |node: &Node| &*node.name == name && node.kind.noun() == noun;
        Some(*self.nodes.iter().find(|(_, node)| is_it(node))?.0)
    }

    pub fn exchange_named(&self, name: &str) -> Option<Id> {
        self.named("exchange", name)
    }

    pub fn queue_named(&self, name: &str) -> Option<Id> {
        self.named("queue", name)
    }

    pub fn exchange_ids(&self) -> Map<&str, Id> {
        let exchanges = self.exchanges();
        exchanges.map(|(id, node, _)| (&*node.name, id)).collect()
    }

    pub fn queue_ids(&self) -> Map<&str, Id> {
        let queues = self.queues();
        queues.map(|(id, node, _)| (&*node.name, id)).collect()
    }

    /// Nothing if it is no exchange, or one of a type that is not simulated.
    pub fn exchange_spec(&self, id: Id) -> Option<ExchangeSpec> {
        let node = self.node(id)?;
        let exchange = node.exchange()?;
        Some(ExchangeSpec {
            tag: id.0,
            name: node.name.clone(),
            kind: exchange.routes_as()?,
            durable: exchange.durable,
            auto_delete: exchange.auto_delete,
            internal: exchange.internal,
            delayed: exchange.is_delayed(self.settings.dialect),
            arguments: exchange.arguments.clone(),
        })
    }

    pub fn queue_spec(&self, id: Id) -> Option<QueueSpec> {
        let node = self.node(id)?;
        let queue = node.queue()?;
        Some(QueueSpec {
            tag: id.0,
            name: node.name.clone(),
            durable: queue.durable,
            auto_delete: queue.auto_delete,
            exclusive: queue.exclusive,
            server_named: queue.server_named,
            arguments: queue.arguments.clone(),
        })
    }

    pub fn binding_spec(&self, id: Id) -> Option<BindingSpec> {
        let binding = self.bindings.get(&id)?;
        let destination = self.node(binding.destination)?;
        Some(BindingSpec {
            tag: id.0,
            source: self.node(binding.source)?.name.clone(),
            destination_kind: match destination.kind {
                Kind::Exchange(_) => DestinationKind::Exchange,
                _ => DestinationKind::Queue,
            },
            destination: destination.name.clone(),
            routing_key: binding.key.clone(),
            arguments: binding.arguments.clone(),
        })
    }
}
