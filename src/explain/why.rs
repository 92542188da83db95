//! One routing, indexed so that any queue can be placed and explained in little time.

use super::hash::Buckets;
use super::keys::KeyIndex;
use super::{Ghosts, nearness};
use crate::broker::{
    BindingId, Destination, ExchangeId, ExchangeType, Hop, Map, Message, QueueId, Routes, Routing,
    Set, Via, routing_keys,
};
use crate::document::{count, grouped, name_search};
use crate::order::Order;
use crate::pattern::has_wildcard;

/// How near a message came to a queue, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Reached,
    /// A dead letter matched, but was dropped so that it cannot loop.
    Cut,
    /// It is bound to an exchange that had the message.
    Missed,
    /// It is bound further down a chain than the message got.
    Beyond,
    /// It is bound only to exchanges that nothing leads to from here.
    Elsewhere,
    Unbound,
}

impl Standing {
    const ALL: [Self; 6] = [
        Self::Reached,
        Self::Cut,
        Self::Missed,
        Self::Beyond,
        Self::Elsewhere,
        Self::Unbound,
    ];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Reached => "Reached",
            Self::Cut => "Dropped to end a loop",
            Self::Missed => "No match",
            Self::Beyond => "Stopped on the way",
            Self::Elsewhere => "Bound to other exchanges",
            Self::Unbound => "Not bound",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub standing: Standing,
    /// Oldest first, but for many misses, where the nearest come first.
    pub queues: Vec<QueueId>,
}

/// With no more misses than this, all are in view and their order is best left alone.
const FEW: usize = 4;

/// How the message left an exchange.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    /// Where its first matching binding leads.
    pub matched: Option<Destination>,
    pub fell_back: bool,
}

pub struct Why<'a> {
    pub(super) routes: &'a Routes,
    pub(super) message: &'a Message,
    pub(super) routing: &'a Routing,
    /// The routing key first.
    pub(super) keys: Vec<&'a str>,
    pub(super) key_index: KeyIndex<'a>,
    /// The hops into each destination, by their place in the routing.
    pub(super) arrivals: Map<Destination, Vec<usize>>,
    /// For each exchange that had the message.
    pub(super) exits: Map<ExchangeId, Exits>,
    /// For each exchange that it could have gone on to, the link at which it stopped.
    pub(super) stops: Map<ExchangeId, Hop>,
    pub(super) buckets: Map<ExchangeId, Buckets>,
    cut: Set<QueueId>,
    /// None, unless the caller knows the drawing of that moment.
    pub ghosts: Ghosts,
}

/// Takes time in proportion to the bindings that lead on from the message's exchange.
pub fn why<'a>(routes: &'a Routes, message: &'a Message, routing: &'a Routing) -> Why<'a> {
    let mut arrivals: Map<Destination, Vec<usize>> = Map::default();
    let mut exits: Map<ExchangeId, Exits> = Map::default();
    let mut pending = vec![routing.start];
    exits.entry(routing.start).or_default();
    for (place, hop) in routing.hops.iter().enumerate() {
        arrivals.entry(hop.to).or_default().push(place);
        let left = exits.entry(hop.from).or_default();
        match hop.via {
            Via::Alternate => left.fell_back = true,
            _ => left.matched = left.matched.or(Some(hop.to)),
        }
        if let (Destination::Exchange(to), true) = (hop.to, hop.first) {
            exits.entry(to).or_default();
            pending.push(to);
        }
    }
    let hashed = |id: &ExchangeId| Some((*id, Buckets::new(routes.hash_choice(*id, message)?)));
    let buckets = pending.iter().filter_map(hashed).collect();

    let mut stops: Map<ExchangeId, Hop> = Map::default();
    let mut done = 0;
    while let Some(&from) = pending.get(done) {
        for link in links_from(routes, from) {
            if let Destination::Exchange(to) = link.to
                && !exits.contains_key(&to)
                && !stops.contains_key(&to)
            {
                stops.insert(to, stops.get(&from).copied().unwrap_or(link));
                pending.push(to);
            }
        }
        done += 1;
    }
    let keys: Vec<_> = routing_keys(message).collect();
    Why {
        routes,
        message,
        routing,
        key_index: KeyIndex::new(&keys),
        keys,
        arrivals,
        exits,
        stops,
        buckets,
        cut: routing.cut.iter().copied().collect(),
        ghosts: Ghosts::default(),
    }
}

/// Every way out of an exchange: its bindings, then its alternate.
pub(super) fn links_from(routes: &Routes, from: ExchangeId) -> impl Iterator<Item = Hop> {
    let bound = routes
        .bindings_from(from)
        .map(|id| (Via::Binding(id), routes.binding_ends(id).1));
    let alternate = routes.find_alternate(from);
    let alternate = alternate.map(|id| (Via::Alternate, Destination::Exchange(id)));
    bound.chain(alternate).map(move |(via, to)| Hop {
        from,
        via,
        to,
        first: true,
    })
}

/// `Routed to 1 of 2 queues.` The `absent` ones are drawn, but not on the broker.
pub fn summary(routes: &Routes, routing: &Routing, absent: usize) -> String {
    let reached = routing.queues.len() as u64;
    let all = (routes.queues().count() + absent) as u64;
    match (reached, all) {
        (0, _) if !routing.delayed.is_empty() => "Delayed: it reaches no queue yet.".into(),
        (0, _) => "Reached no queue.".into(),
        (1, 1) => "Routed to the only queue.".into(),
        (2, 2) => "Routed to both queues.".into(),
        _ if reached == all => format!("Routed to all {}.", count(all, "queue")),
        _ => format!("Routed to {} of {}.", grouped(reached), count(all, "queue")),
    }
}

impl Why<'_> {
    #[cfg(test)]
    pub fn summary(&self) -> String {
        summary(self.routes, self.routing, self.ghosts.queues.len())
    }

    /// Whether the default exchange looked the key up among the queues' names.
    pub(super) fn went_by_name(&self) -> bool {
        self.routing.start == ExchangeId::DEFAULT
            || (self.exits.contains_key(&ExchangeId::DEFAULT)
                && self.routes.dialect().default_routes_as_alternate)
    }

    pub fn standing(&self, queue: QueueId) -> Standing {
        let to = Destination::Queue(queue);
        if self.cut.contains(&queue) {
            return Standing::Cut;
        } else if self.arrivals.contains_key(&to) {
            return Standing::Reached;
        } else if self.went_by_name() {
            return Standing::Missed;
        }
        let mut standing = Standing::Unbound;
        for binding in self.routes.bindings_to(to) {
            let source = self.routes.source(binding);
            if self.exits.contains_key(&source) {
                return Standing::Missed;
            } else if self.stops.contains_key(&source) {
                standing = Standing::Beyond;
            } else if standing == Standing::Unbound {
                standing = Standing::Elsewhere;
            }
        }
        standing
    }

    /// The queues whose names contain `search` in any letter case, in groups that are not empty.
    pub fn groups(&self, search: &str) -> Vec<Group> {
        let is_wanted = name_search(search);
        let mut groups = Standing::ALL.map(|standing| Group {
            standing,
            queues: Vec::new(),
        });
        for queue in self.routes.queues() {
            if is_wanted(&self.routes.queue(queue).name) {
                groups[self.standing(queue) as usize].queues.push(queue);
            }
        }
        let missed = &mut groups[Standing::Missed as usize].queues;
        if missed.len() > FEW {
            missed.order_by_score(|queue| self.queue_distance(*queue) as f64);
        }
        groups
            .into_iter()
            .filter(|group| !group.queues.is_empty())
            .collect()
    }

    /// The queue's bindings to exchanges that had the message.
    pub(super) fn tried_bindings(&self, queue: QueueId) -> impl Iterator<Item = BindingId> {
        let bindings = self.routes.bindings_to(Destination::Queue(queue));
        bindings.filter(|id| self.exits.contains_key(&self.routes.source(*id)))
    }

    fn queue_distance(&self, queue: QueueId) -> usize {
        let by_name = || nearness::of_text(self.keys[0], &self.routes.queue(queue).name);
        let bindings = self.tried_bindings(queue).map(|id| self.distance(id));
        let distances = bindings.chain(self.went_by_name().then(by_name));
        distances.min().unwrap_or(usize::MAX)
    }

    pub(super) fn distance(&self, binding: BindingId) -> usize {
        let wanted = &self.routes.binding(binding).routing_key;
        let source = self.routes.exchange(self.routes.source(binding));
        match source.kind == ExchangeType::Topic && has_wildcard(wanted) {
            true => nearness::of_pattern(self.keys[0], wanted),
            false => nearness::of_text(self.keys[0], wanted),
        }
    }
}
