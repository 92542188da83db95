//! The topology alone: exchanges, queues, bindings and policies, without messages or consumers.

mod change;
mod in_force;
mod walk;

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::exchange::{Index, Link, Links};
use super::ids::Slots;
use super::policy::Policy;
use super::validate::predeclared_spec;
use super::{
    BindingId, BindingSpec, Destination, DestinationKind, Dialect, ExchangeId, ExchangeSpec,
    HashChoice, Map, Message, PREDECLARED, QueueId, QueueSettings, QueueSpec, QueueType, Set,
    Table, Text,
};

pub use in_force::InForce;
pub use walk::{Hop, Routing, Via};

#[derive(Clone)]
struct Exchange {
    spec: ExchangeSpec,
    index: Index,
    outgoing: Links,
    incoming: Links,
    policy: Option<Rc<Policy>>,
    alternate: Option<Text>,
}

#[derive(Clone)]
struct Queue {
    spec: QueueSpec,
    incoming: Links,
    /// By tier.
    policies: [Option<Rc<Policy>>; 2],
    settings: QueueSettings,
}

#[derive(Clone)]
struct Binding {
    spec: BindingSpec,
    from: ExchangeId,
    link: Link,
}

impl Binding {
    /// Binding twice with these the same makes one binding.
    fn identity(&self) -> (ExchangeId, Destination, &str, &Table) {
        (
            self.from,
            self.link.to,
            &self.spec.routing_key,
            &self.spec.arguments,
        )
    }
}

impl PartialEq for Binding {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Binding {}

impl Hash for Binding {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// A method that takes an id panics if that thing does not exist in this very topology.
#[derive(Clone)]
pub struct Routes {
    dialect: Dialect,
    default_queue_type: QueueType,
    exchanges: Slots<Exchange>,
    queues: Slots<Queue>,
    bindings: Slots<Binding>,
    exchange_names: Map<Text, u32>,
    queue_names: Map<Text, u32>,
    identities: Set<Rc<Binding>>,
    /// By tier, the one that would win first.
    policies: [Vec<Rc<Policy>>; 2],
    ring_points: u64,
    /// Working memory for routing. It carries nothing from one walk to the next.
    scratch: Rc<RefCell<walk::Scratch>>,
}

impl fmt::Debug for Routes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Routes")
    }
}

impl Routes {
    pub fn new(dialect: Dialect, default_queue_type: QueueType) -> Self {
        let mut routes = Self {
            dialect,
            default_queue_type,
            exchanges: Slots::new(),
            queues: Slots::new(),
            bindings: Slots::new(),
            exchange_names: Map::default(),
            queue_names: Map::default(),
            identities: Set::default(),
            policies: Default::default(),
            ring_points: 0,
            scratch: Rc::default(),
        };
        for (name, kind) in PREDECLARED {
            routes.add_exchange(predeclared_spec(name, kind));
        }
        routes
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn default_queue_type(&self) -> QueueType {
        self.default_queue_type
    }

    pub fn exchange(&self, id: ExchangeId) -> &ExchangeSpec {
        &self.exchanges.at(id.0).spec
    }

    pub fn queue(&self, id: QueueId) -> &QueueSpec {
        &self.queues.at(id.0).spec
    }

    pub fn binding(&self, id: BindingId) -> &BindingSpec {
        &self.bindings.at(id.0).spec
    }

    pub fn binding_ends(&self, id: BindingId) -> (ExchangeId, Destination) {
        let binding = self.bindings.at(id.0);
        (binding.from, binding.link.to)
    }

    pub fn source(&self, id: BindingId) -> ExchangeId {
        self.bindings.at(id.0).from
    }

    pub fn name(&self, of: Destination) -> &Text {
        match of {
            Destination::Exchange(id) => &self.exchange(id).name,
            Destination::Queue(id) => &self.queue(id).name,
        }
    }

    pub fn contains(&self, destination: Destination) -> bool {
        match destination {
            Destination::Exchange(id) => self.exchanges.get(id.0).is_some(),
            Destination::Queue(id) => self.queues.get(id.0).is_some(),
        }
    }

    pub fn contains_binding(&self, id: BindingId) -> bool {
        self.bindings.get(id.0).is_some()
    }

    #[inline]
    pub fn find_exchange(&self, name: &str) -> Option<ExchangeId> {
        self.exchange_names.get(name).copied().map(ExchangeId)
    }

    #[inline]
    pub fn find_queue(&self, name: &str) -> Option<QueueId> {
        self.queue_names.get(name).copied().map(QueueId)
    }

    pub fn find_destination(&self, kind: DestinationKind, name: &str) -> Option<Destination> {
        match kind {
            DestinationKind::Exchange => self.find_exchange(name).map(Destination::Exchange),
            DestinationKind::Queue => self.find_queue(name).map(Destination::Queue),
        }
    }

    pub fn find_binding(&self, spec: &BindingSpec) -> Option<BindingId> {
        let from = self.find_exchange(&spec.source)?;
        let to = self.find_destination(spec.destination_kind, &spec.destination)?;
        let link = Link {
            binding: BindingId(0),
            to,
        };
        let wanted = Binding {
            spec: spec.clone(),
            from,
            link,
        };
        Some(self.identities.get(&wanted)?.link.binding)
    }

    /// Oldest first, beginning with the predeclared ones.
    pub fn exchanges(&self) -> impl Iterator<Item = ExchangeId> {
        self.exchanges.ids().map(ExchangeId)
    }

    pub fn queues(&self) -> impl Iterator<Item = QueueId> {
        self.queues.ids().map(QueueId)
    }

    pub fn bindings(&self) -> impl Iterator<Item = BindingId> {
        self.bindings.ids().map(BindingId)
    }

    pub fn bindings_from(&self, id: ExchangeId) -> impl Iterator<Item = BindingId> {
        let exchange = self.exchanges.at(id.0);
        exchange.outgoing.iter().map(|link| link.binding)
    }

    pub fn bindings_to(&self, to: Destination) -> impl Iterator<Item = BindingId> {
        let incoming = match to {
            Destination::Exchange(id) => &self.exchanges.at(id.0).incoming,
            Destination::Queue(id) => &self.queues.at(id.0).incoming,
        };
        incoming.iter().map(|link| link.binding)
    }

    /// The name in force, by argument or by policy. No such exchange need exist.
    pub fn alternate(&self, id: ExchangeId) -> Option<&Text> {
        self.exchanges.at(id.0).alternate.as_ref()
    }

    pub fn find_alternate(&self, id: ExchangeId) -> Option<ExchangeId> {
        self.find_exchange(self.alternate(id)?)
    }

    #[inline]
    pub fn settings(&self, id: QueueId) -> &QueueSettings {
        &self.queues.at(id.0).settings
    }

    /// `None` unless its type picks one binding.
    pub fn hash_choice(&self, id: ExchangeId, message: &Message) -> Option<HashChoice> {
        match &self.exchanges.at(id.0).index {
            Index::Hash(index) => Some(index.choice(message)),
            Index::Pick(index) => Some(index.choice(message)),
            _ => None,
        }
    }
}
