//! Changes to a drawing that touch more than one thing.

use std::rc::Rc;

use super::{Binding, Document, Id, Kind, Node, Point, Rect};
use crate::broker::{ARGUMENTS, Map, Set, Table, Text, Value, ValueType, predeclared};
use crate::order::Order;

/// The clear space that `free_spot` leaves around a node.
const GAP: f64 = 20.0;

impl Node {
    /// The exchanges of a producer, or the queues of a consumer.
    pub fn links(&self) -> &[Id] {
        match &self.kind {
            Kind::Producer(producer) => &producer.exchanges,
            Kind::Consumer(consumer) => &consumer.queues,
            _ => &[],
        }
    }

    pub fn links_mut(&mut self) -> Option<&mut Vec<Id>> {
        match &mut self.kind {
            Kind::Producer(producer) => Some(&mut producer.exchanges),
            Kind::Consumer(consumer) => Some(&mut consumer.queues),
            _ => None,
        }
    }

    /// The argument that names where a queue's dead letters or an exchange's misses go.
    pub fn spill_argument(&mut self) -> Option<(&mut Table, &'static str)> {
        match &mut self.kind {
            Kind::Queue(queue) => Some((&mut queue.arguments, "x-dead-letter-exchange")),
            Kind::Exchange(exchange) => Some((&mut exchange.arguments, "alternate-exchange")),
            _ => None,
        }
    }

    /// The exchange that this argument names.
    pub fn fallback_exchange(&self) -> Option<&str> {
        match &self.kind {
            Kind::Exchange(exchange) => exchange.arguments.text("alternate-exchange"),
            _ => self.queue()?.arguments.text("x-dead-letter-exchange"),
        }
    }

    fn names_exchange(&self, name: &str) -> bool {
        match &self.kind {
            Kind::Producer(producer) => producer.messages.iter().any(|m| &*m.exchange == name),
            Kind::Consumer(consumer) => consumer.publishes.iter().any(|p| &*p.exchange == name),
            _ => self.fallback_exchange() == Some(name),
        }
    }

    /// Follows exchanges to their new names.
    fn follow(&mut self, renamed: &Map<Text, Text>) {
        if let Some((arguments, key)) = self.spill_argument() {
            follow(arguments, key, renamed);
        }
        let consumer = self.consumer_mut();
        let publishes = consumer.into_iter().flat_map(|c| &mut c.publishes);
        for publish in publishes.filter(|publish| !publish.reply) {
            if let Some(name) = renamed.get(&publish.exchange) {
                publish.exchange = name.clone();
            }
        }
        let producer = self.producer_mut();
        for draft in producer.into_iter().flat_map(|p| &mut p.messages) {
            if let Some(name) = renamed.get(&draft.exchange) {
                draft.exchange = name.clone();
            }
        }
    }
}

fn follow(table: &mut Table, key: &str, renamed: &Map<Text, Text>) {
    if let Some(name) = table.text(key).and_then(|old| renamed.get(old)) {
        table.insert(key, Value::Text(name.clone()));
    }
}

/// Hands out names that no node of the same kind has.
struct Names {
    taken: Set<(&'static str, Text)>,
    /// Where the search stopped for each stem, so that pasting many nodes stays linear.
    last: Map<(&'static str, Text), u32>,
}

impl Names {
    fn of(document: &Document) -> Self {
        let names = document.nodes.values();
        Self {
            taken: names.map(|n| (n.kind.noun(), n.name.clone())).collect(),
            last: Map::default(),
        }
    }

    fn claim(&mut self, kind: &Kind, wanted: &str) -> Text {
        let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = self.last.entry((kind.noun(), stem.into())).or_insert(1);
        let mut name: Text = wanted.into();
        while !self.taken.insert((kind.noun(), name.clone())) {
            *number += 1;
            name = format!("{stem}{number}").into();
        }
        name
    }
}

impl Document {
    /// Removes nodes and bindings, and everything that hung on them. Arguments that name a
    /// removed exchange stay, as they do on a broker.
    pub fn remove(&mut self, ids: &Set<Id>) {
        self.nodes.retain(|id, _| !ids.contains(id));
        self.bindings.retain(|id, binding| {
            ![id, &binding.source, &binding.destination]
                .iter()
                .any(|id| ids.contains(id))
        });
        let mut successors = Map::default();
        for (id, node) in &mut self.nodes {
            if node.links().iter().any(|link| ids.contains(link))
                && let Some(links) = Rc::make_mut(node).links_mut()
            {
                links.retain(|link| !ids.contains(link));
            }
            if node.about.is_some_and(|about| ids.contains(&about)) {
                Rc::make_mut(node).about = None;
            }
            if let Some(lead) = node.stack.filter(|lead| ids.contains(lead)) {
                Rc::make_mut(node).stack = Some(*successors.entry(lead).or_insert(*id));
            }
        }
    }

    /// Messages, arguments and policies follow an exchange to its new name. Routing keys never
    /// change, so a producer that names a queue in its key is left behind, as in real life.
    pub fn rename(&mut self, id: Id, name: &str) {
        let Some(node) = self.node_mut(id) else {
            return;
        };
        let old = std::mem::replace(&mut node.name, name.into());
        let noun = node.kind.noun();
        self.rename_in_expectations(noun, &old, name);
        if noun == "queue" {
            if self.nodes[&id].queue().is_some_and(|it| it.server_named) {
                self.follow_label(&old, name);
            }
            return self.follow_parking_queue(&old, name);
        }
        if noun != "exchange" {
            return;
        }
        let renamed = Map::from_iter([(old.clone(), name.into())]);
        for node in self.nodes.values_mut().filter(|n| n.names_exchange(&old)) {
            Rc::make_mut(node).follow(&renamed);
        }
        for policy in &mut self.policies {
            for row in ARGUMENTS
                .iter()
                .filter(|row| matches!(row.value, ValueType::Exchange))
            {
                follow(&mut policy.definition, row.key(), &renamed);
            }
        }
    }

    /// `stem`, or `stem2`, `stem3`… if a node of that kind has it.
    pub fn unique_name(&self, kind: &Kind, stem: &str) -> Text {
        Names::of(self).claim(kind, stem)
    }

    /// The centre of the first clear place at or below `near`.
    pub fn free_spot(&self, near: Point, size: Point) -> Point {
        let is_shown = |id, node: &Node| node.stack.is_none_or(|lead| lead == id);
        self.free_spot_among(near, size, &is_shown)
    }

    /// The same, clear of only the nodes that `counts` picks.
    pub fn free_spot_among(
        &self,
        near: Point,
        size: Point,
        counts: &dyn Fn(Id, &Node) -> bool,
    ) -> Point {
        let wanted = Rect::around(near, size).grown(GAP);
        let nodes = self.nodes.iter();
        let mut column: Vec<Rect> = nodes
            .filter(|(id, node)| counts(**id, node))
            .map(|(_, node)| node.rect())
            .filter(|rect| rect.min.x < wanted.max.x && wanted.min.x < rect.max.x)
            .collect();
        column.order_by(|a, b| a.min.y.total_cmp(&b.min.y));
        column.into_iter().fold(near, |spot, rect| {
            if rect.overlaps(Rect::around(spot, size).grown(GAP)) {
                Point::new(spot.x, rect.max.y + size.y / 2.0 + 2.0 * GAP)
            } else {
                spot
            }
        })
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.nodes.values().map(|n| n.rect()).reduce(Rect::union)
    }

    /// These nodes and what joins them, as a drawing of its own.
    pub fn extract(&self, ids: &Set<Id>) -> Self {
        let mut part = Self {
            nodes: self.nodes.clone(),
            bindings: self.bindings.clone(),
            ..Self::default()
        };
        let others = self.nodes.keys().filter(|id| !ids.contains(id));
        part.remove(&others.copied().collect());
        part
    }

    /// Adds a copy of `part`, moved by `offset`, and returns each node's old and new id.
    /// A broker has one of each built-in exchange, so those already drawn are shared.
    pub fn insert(&mut self, part: &Self, offset: Point) -> Map<Id, Id> {
        let mut names = Names::of(self);
        let mut ids = Map::default();
        let mut renamed = Map::default();
        let mut renamed_queues = Map::default();
        let mut added = Vec::new();
        for (old, node) in &part.nodes {
            let built_in = node.exchange().is_some() && predeclared(&node.name).is_some();
            if let Some(shared) = built_in.then(|| self.exchange_named(&node.name)).flatten() {
                ids.insert(*old, shared);
                continue;
            }
            let mut copy = Node::clone(node);
            copy.at = copy.at + offset;
            if !copy.is_aside() {
                copy.name = names.claim(&copy.kind, &copy.name);
            }
            if copy.exchange().is_some() {
                renamed.insert(node.name.clone(), copy.name.clone());
            } else if copy.queue().is_some() {
                renamed_queues.insert(node.name.clone(), copy.name.clone());
            }
            let id = self.add(copy);
            ids.insert(*old, id);
            added.push(id);
        }
        for id in added {
            let node = self.node_mut(id).expect("it was just added");
            node.follow(&renamed);
            if let Some(give_up) = node.consumer_mut().and_then(|it| it.give_up.as_mut())
                && let Some(name) = renamed_queues.get(&give_up.queue)
            {
                give_up.queue = name.clone();
            }
            node.stack = node.stack.and_then(|lead| ids.get(&lead).copied());
            node.about = node.about.and_then(|about| ids.get(&about).copied());
            for link in node.links_mut().into_iter().flatten() {
                *link = ids[link];
            }
        }
        for binding in part.bindings.values() {
            self.bind(Binding {
                source: ids[&binding.source],
                destination: ids[&binding.destination],
                ..Binding::clone(binding)
            });
        }
        ids
    }
}
