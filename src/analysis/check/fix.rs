//! One-click fixes, and the edits that they are made of.

use std::rc::Rc;

use crate::broker::{
    ExchangeType, Map, PolicySpec, PolicyTier, Set, Table, Text, Value, set_argument,
};
use crate::document::{Binding, Document, Exchange, Id, Kind, Node, Point, Queue, grouped, limits};

type Edit = Rc<dyn Fn(&mut Repair)>;

/// Finding a free spot scans the drawing, so a fix that adds more nodes puts the rest below it.
const PLACED_NEARBY: usize = 20;
/// The most keys with which one new queue is bound.
const MOST_KEYS: usize = 20;

#[derive(Clone)]
pub struct Fix {
    pub label: String,
    edits: Rc<[Edit]>,
}

impl PartialEq for Fix {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.edits, &other.edits)
    }
}

impl Fix {
    pub(super) fn new(label: &str, edit: Edit) -> Self {
        Self {
            label: label.into(),
            edits: Rc::new([edit]),
        }
    }

    pub(super) fn all(fixes: Vec<&Self>) -> Option<Self> {
        let label = &fixes.first()?.label;
        let count = grouped(fixes.len() as u64);
        Some(Self {
            label: match fixes.len() {
                1 => label.clone(),
                _ if fixes.iter().all(|fix| fix.label == *label) => {
                    format!("{label} (all {count})")
                }
                _ => format!("Fix all {count}"),
            },
            edits: fixes.iter().map(|fix| fix.edits[0].clone()).collect(),
        })
    }

    /// The same fix, told by exchange which keys were seen to reach no queue.
    pub fn knowing(mut self, lost_keys: Map<Id, Vec<Text>>) -> Self {
        let tell: Edit = Rc::new(move |repair| repair.lost_keys = lost_keys.clone());
        self.edits = [&[tell][..], &self.edits].concat().into();
        self
    }

    /// Parts that concern something which has since been deleted are skipped.
    pub fn apply(&self, document: &Document) -> Document {
        let mut repair = Repair::new(document);
        self.edits.iter().for_each(|edit| edit(&mut repair));
        repair.finish()
    }
}

/// A drawing being mended. No edit scans it, as one fix may make thousands.
pub struct Repair {
    pub document: Document,
    exchanges: Map<Text, Id>,
    queues: Set<Text>,
    removed: Set<Id>,
    rekeyed: Set<Id>,
    lost_keys: Map<Id, Vec<Text>>,
    bottom: f64,
    added: usize,
}

impl Repair {
    fn new(document: &Document) -> Self {
        let bottoms = document.nodes.values().map(|node| node.rect().max.y);
        let exchanges = document
            .exchanges()
            .map(|(id, it, _)| (it.name.clone(), id));
        let queues = document.queues().map(|(_, it, _)| it.name.clone());
        Self {
            document: document.clone(),
            exchanges: exchanges.collect(),
            queues: queues.collect(),
            removed: Set::default(),
            rekeyed: Set::default(),
            lost_keys: Map::default(),
            bottom: bottoms.fold(-limits::COORDINATE, f64::max),
            added: 0,
        }
    }

    /// A new key can make a binding the twin of another, and a broker holds only one of those.
    fn finish(mut self) -> Document {
        let mut seen: Map<(Id, Id, &str), Vec<&Table>> = Map::default();
        for rekeyed in [false, true] {
            for (id, binding) in &self.document.bindings {
                if self.rekeyed.contains(id) == rekeyed && !self.rekeyed.is_empty() {
                    let ends = (binding.source, binding.destination, &*binding.key);
                    let twins = seen.entry(ends).or_default();
                    if rekeyed && twins.iter().take(100).any(|t| **t == binding.arguments) {
                        self.removed.insert(*id);
                    }
                    twins.push(&binding.arguments);
                }
            }
        }
        self.document.remove(&self.removed);
        self.document
    }

    pub fn remove(&mut self, id: Id) {
        self.removed.insert(id);
    }

    pub fn edit(&mut self, id: Id, edit: &dyn Fn(&mut Kind)) {
        if let Some(node) = self.document.node_mut(id) {
            edit(&mut node.kind);
        }
    }

    /// A policy that is left with nothing to set goes, as a broker refuses it.
    pub fn edit_policy(&mut self, tier: PolicyTier, name: &str, edit: &dyn Fn(&mut PolicySpec)) {
        let policies = self.document.policies_of_mut(tier);
        if let Some(place) = policies.iter().position(|it| &*it.name == name) {
            edit(&mut policies[place]);
            if policies[place].definition.is_empty() {
                policies.remove(place);
            }
        }
    }

    pub fn set_key(&mut self, binding: Id, key: &str) {
        if let Some(drawn) = self.document.binding_mut(binding) {
            drawn.key = key.into();
            self.rekeyed.insert(binding);
        }
    }

    /// Of an exchange, a queue or a binding.
    pub fn set_argument(&mut self, id: Id, name: &str, value: Option<Value>) {
        if let Some(binding) = self.document.binding_mut(id) {
            binding.arguments.set(name, value);
            self.rekeyed.insert(id);
        } else if let Some(
            Kind::Exchange(Exchange { arguments, .. }) | Kind::Queue(Queue { arguments, .. }),
        ) = self.document.node_mut(id).map(|node| &mut node.kind)
        {
            set_argument(arguments, name, value);
        }
    }

    pub fn set_type(&mut self, id: Id, kind: ExchangeType) {
        set_type(&mut self.document, id, kind);
    }

    /// The name of a node with a suffix, numbered if an exchange or a queue already has it.
    pub fn name_after(&self, id: Id, suffix: &str) -> Text {
        let name = self.document.name(id);
        let mut stem = name.strip_prefix("amq.").unwrap_or(name).to_string();
        while stem.len() + suffix.len() + 8 > limits::NAME_BYTES {
            stem.pop();
        }
        let numbered = (2..).map(|number| format!("{stem}{suffix}-{number}"));
        std::iter::once(format!("{stem}{suffix}"))
            .chain(numbered)
            .find(|name| !self.queues.contains(&**name) && !self.exchanges.contains_key(&**name))
            .expect("the numbers never end")
            .into()
    }

    fn add(&mut self, name: &str, kind: Kind, near: Id, offset: Point) -> Id {
        let near = self.document.node(near);
        let near = near.map_or_else(Point::default, |n| n.at);
        let mut node = Node::new(name, near + offset, kind);
        let at = match self.added.checked_sub(PLACED_NEARBY) {
            None => self.document.free_spot(node.at, node.size()),
            Some(index) => Point::new(
                (index % 50) as f64 * 450.0,
                self.bottom + (index / 50 + PLACED_NEARBY) as f64 * 130.0,
            ),
        };
        let inside = |value: f64| value.clamp(-limits::COORDINATE, limits::COORDINATE);
        node.at = Point::new(inside(at.x), inside(at.y));
        self.added += 1;
        self.document.add(node)
    }

    /// Nothing if a queue has that name.
    pub fn add_queue(&mut self, name: &Text, queue: Queue, near: Id) -> Option<Id> {
        let offset = match self.document.node(near).and_then(Node::queue) {
            Some(_) => Point::new(0.0, 130.0),
            None => Point::new(340.0, 0.0),
        };
        let is_new = self.queues.insert(name.clone());
        is_new.then(|| self.add(name, Kind::Queue(queue), near, offset))
    }

    /// Nothing if an exchange has that name.
    pub fn add_exchange(&mut self, name: &Text, kind: ExchangeType, near: Id) -> Option<Id> {
        if self.exchanges.contains_key(name) {
            return None;
        }
        let exchange = Kind::Exchange(Exchange::new(kind));
        let id = self.add(name, exchange, near, Point::new(0.0, 170.0));
        self.exchanges.insert(name.clone(), id);
        Some(id)
    }

    /// Binds a new queue that takes everything, or from a direct exchange the given key.
    pub fn bind_new_queue(&mut self, exchange: Id, key: &str) {
        let drawn = self.document.node(exchange).and_then(Node::exchange);
        let key = match drawn.and_then(Exchange::routes_as) {
            None => return,
            Some(ExchangeType::Direct) => key,
            Some(ExchangeType::Topic) => "#",
            Some(ExchangeType::ConsistentHash) => "1",
            Some(_) => "",
        };
        let name = self.name_after(exchange, ".queue");
        if let Some(queue) = self.add_queue(&name, Queue::default(), exchange) {
            self.document.bind(Binding::new(exchange, queue, key));
        }
    }

    /// Binds a new queue that gets what the exchange loses: these keys, and those that were seen.
    /// Where a direct exchange has none, the key is the queue's name.
    pub fn bind_for_lost(&mut self, exchange: Id, keys: &[Text]) {
        let drawn = self.document.node(exchange).and_then(Node::exchange);
        if drawn.and_then(Exchange::routes_as) != Some(ExchangeType::Direct) {
            return self.bind_new_queue(exchange, "");
        }
        let name = self.name_after(exchange, ".queue");
        let mut keys = [keys, &self.lost_keys.remove(&exchange).unwrap_or_default()].concat();
        let mut seen = Set::default();
        keys.retain(|key| seen.len() < MOST_KEYS && seen.insert(key.clone()));
        keys.extend(seen.is_empty().then(|| name.clone()));
        if let Some(queue) = self.add_queue(&name, Queue::default(), exchange) {
            for key in keys {
                self.document.bind(Binding::new(exchange, queue, &key));
            }
        }
    }

    /// A fanout exchange with one queue, which keeps whatever is sent to it.
    pub fn add_catch_all(&mut self, name: &Text, near: Id) {
        if let Some(exchange) = self.add_exchange(name, ExchangeType::Fanout, near) {
            self.bind_new_queue(exchange, "");
        }
    }

    /// Points an argument that names an exchange at a new catch-all.
    pub fn catch_with(&mut self, id: Id, argument: &str, suffix: &str) {
        if self.document.node(id).is_some() {
            let name = self.name_after(id, suffix);
            self.add_catch_all(&name, id);
            self.set_argument(id, argument, Some(Value::Text(name)));
        }
    }
}

/// A delayed exchange stays one, and changes the type that it routes as.
pub fn set_type(document: &mut Document, id: Id, kind: ExchangeType) {
    let Some(exchange) = document.node_mut(id).and_then(Node::exchange_mut) else {
        return;
    };
    match ExchangeType::from_name(&exchange.type_name) {
        Some(_) => exchange.type_name = kind.name().into(),
        None => exchange
            .arguments
            .insert("x-delayed-type", kind.name().into()),
    }
}
