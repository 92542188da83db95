//! Routes every producer's messages, and adds up what passes where.

use super::figures::Flow;
use super::{Capacity, ExchangeLoad, Waste, ranked};
use crate::analysis::chain;
use crate::broker::{
    Budget, Destination, ExchangeId, ExchangeType, Map, Message, QueueId, QueueType, Routes,
    Routing, Via,
};
use crate::document::{Consumer, Document, Draft, Id, limits};
use crate::pattern;

/// Matches followed before sampling begins.
const WORK: usize = 4_000_000;
/// How often a message is routed when its path depends on its `message_id`.
const IDS_TRIED: usize = 500;
/// What building and keeping one follow-up costs.
const FOLLOW_UP_WORK: usize = 10;

/// Of a queue's consumers, those that it delivers to.
pub fn active<'a, T>(routes: &Routes, queue: QueueId, consumers: &'a [T]) -> &'a [T] {
    match routes.settings(queue).single_active {
        true => &consumers[..consumers.len().min(1)],
        false => consumers,
    }
}

pub fn wants(consumer: &Consumer, key: &str, routes: &Routes) -> bool {
    let matches = |wanted: &_| pattern::matches(wanted, key, routes.dialect());
    consumer.wants.is_empty() || consumer.wants.iter().any(|wanted| matches(&**wanted))
}

pub fn size(draft: &Draft) -> f64 {
    draft.size.map_or(draft.body.len() as f64, f64::from)
}

/// Fills in everything but the totals and the backlogs.
pub fn measure(document: &Document, routes: &Routes) -> Capacity {
    let scripts = document.producers().map(|(.., it)| it.messages.len());
    let widest_stride = scripts.fold(IDS_TRIED, usize::max);
    let consumers = document.consumers_by_queue();
    let (mut stride, mut pooled) = (1, 1);
    loop {
        let mut tally = Tally {
            routes,
            consumers: &consumers,
            budget: Budget::new(WORK),
            capacity: Capacity::default(),
            exchanges: Map::default(),
            wanted: Map::default(),
            follow_ups: Vec::new(),
            in_chain: false,
        };
        let samples = samples(document, stride);
        let is_complete = samples.chunks(pooled).all(|pool| {
            let rate = pool.iter().map(|(_, rate)| rate).sum();
            let busiest = pool
                .iter()
                .fold(pool[0], |a, b| if b.1 > a.1 { *b } else { a });
            let ids_tried = IDS_TRIED.div_ceil(stride);
            let sent = tally.send(busiest.0, rate, ids_tried);
            sent.and_then(|()| tally.follow_chain(ids_tried)).is_some()
        });
        // One message's chain can be too much by itself, and is then counted as far as it got.
        if is_complete || (stride >= widest_stride && pooled >= samples.len()) {
            tally.capacity.sampled = stride > 1 || !is_complete;
            return tally.finish(document);
        }
        // Producers are pooled only when one message from each is still too much. That ends up
        // leaving one routing, which a fresh budget always allows.
        match stride < widest_stride {
            true => stride *= 8,
            false => pooled *= 8,
        }
    }
}

/// Every `stride`th message of each script, with the rate of those that it stands for.
fn samples(document: &Document, stride: usize) -> Vec<(&Draft, f64)> {
    let mut samples = Vec::new();
    for (_, _, producer) in document.producers() {
        let rate = producer.rate / producer.messages.len() as f64;
        let chunks = producer.messages.chunks(stride);
        samples.extend(chunks.map(|chunk| (&chunk[0], rate * chunk.len() as f64)));
    }
    samples
}

struct Tally<'a> {
    routes: &'a Routes,
    consumers: &'a Map<Id, Vec<(Id, &'a Consumer)>>,
    budget: Budget,
    capacity: Capacity,
    /// Messages and enqueues.
    exchanges: Map<ExchangeId, (f64, f64)>,
    /// By consumer.
    wanted: Map<Id, f64>,
    /// What services publish for the messages just routed, with its rate.
    follow_ups: Vec<(Draft, f64)>,
    in_chain: bool,
}

impl Tally<'_> {
    /// Nothing if the budget ran out.
    fn send(&mut self, draft: &Draft, rate: f64, ids_tried: usize) -> Option<()> {
        let message = draft.to_message(1);
        let Ok(routing) = self.budget.route(self.routes, &message)? else {
            self.add_flow(draft, rate, &[]);
            return Some(());
        };
        let mut passed = routing.hops.iter().map(|hop| hop.from);
        match passed.find(|id| ids_tried > 1 && self.hashes_message_id(*id)) {
            Some(exchange) => self.spread(draft, rate, exchange, &message, ids_tried)?,
            None => self.add(draft, rate, &routing),
        }
        Some(())
    }

    /// Routes what services publish, step by step, as far as the simulation lets a chain go.
    fn follow_chain(&mut self, ids_tried: usize) -> Option<()> {
        self.in_chain = true;
        let mut left = limits::CHAIN_MESSAGES as usize + self.follow_ups.len();
        for _ in 0..limits::CHAIN_DEPTH {
            for (draft, rate) in std::mem::take(&mut self.follow_ups).iter().take(left) {
                self.send(draft, *rate, ids_tried)?;
                left -= 1;
            }
        }
        self.follow_ups.clear();
        self.in_chain = false;
        Some(())
    }

    fn serve(&mut self, consumer: &Consumer, queue: QueueId, draft: &Draft, rate: f64) {
        let handled = draft.to_message(1);
        for (next, share) in chain::follow_ups(consumer, self.routes, queue, &handled) {
            let Ok(mut next) = next else { continue };
            next.size = draft.size.filter(|_| next.body == draft.body);
            self.follow_ups.push((next, rate * share));
            self.budget.spend(FOLLOW_UP_WORK);
        }
    }

    fn hashes_message_id(&self, exchange: ExchangeId) -> bool {
        let spec = self.routes.exchange(exchange);
        spec.kind.is_random()
            || spec.kind == ExchangeType::ConsistentHash
                && spec.arguments.text("hash-property") == Some("message_id")
    }

    /// Every publish has a new id, so the hash exchange shares them out exactly by weight.
    fn spread(
        &mut self,
        draft: &Draft,
        rate: f64,
        exchange: ExchangeId,
        message: &Message,
        ids_tried: usize,
    ) -> Option<()> {
        let mut by_choice: Map<Destination, Vec<Routing>> = Map::default();
        for serial in 1..=ids_tried as u64 {
            let routing = self
                .budget
                .route(self.routes, &draft.to_message(serial))?
                .ok()?;
            if let Some(hop) = routing.hops.iter().find(|hop| hop.from == exchange) {
                by_choice.entry(hop.to).or_default().push(routing);
            }
        }
        let buckets = self.routes.hash_choice(exchange, message)?.buckets;
        self.budget.spend(buckets.len());
        let shares: Vec<(f64, Vec<Routing>)> = buckets
            .iter()
            .filter_map(|(to, weight)| Some((*weight as f64, by_choice.remove(to)?)))
            .collect();
        if shares.is_empty() {
            // No buckets: its alternate takes everything.
            let routing = by_choice.into_values().flatten().next()?;
            self.add(draft, rate, &routing);
        }
        let total: f64 = shares.iter().map(|(weight, _)| weight).sum();
        for (weight, routings) in &shares {
            let each = rate * weight / total / routings.len() as f64;
            for routing in routings {
                self.add(draft, each, routing);
            }
        }
        Some(())
    }

    fn add(&mut self, draft: &Draft, rate: f64, routing: &Routing) {
        self.add_flow(draft, rate, &routing.queues);
        // First arrivals form a tree, and in reverse every branch is summed before its root.
        let mut copies: Map<ExchangeId, f64> = Map::default();
        for hop in routing.hops.iter().rev() {
            if let Via::Binding(binding) = hop.via {
                self.add_rate(Id(self.routes.binding(binding).tag), rate);
            }
            let beyond = match hop.to {
                _ if !hop.first => continue,
                Destination::Queue(_) => 1.0,
                Destination::Exchange(next) => self.visit(next, rate, &copies),
            };
            *copies.entry(hop.from).or_default() += beyond;
        }
        self.visit(routing.start, rate, &copies);
        for queue in &routing.queues {
            let id = Id(self.routes.queue(*queue).tag);
            self.add_rate(id, rate);
            let consumers = self.consumers.get(&id).map_or(&[][..], Vec::as_slice);
            let consumers = active(self.routes, *queue, consumers);
            let share = rate / consumers.len() as f64;
            for (id, consumer) in consumers {
                self.budget.spend(1 + consumer.wants.len());
                self.add_rate(*id, share);
                if consumer.is_service() && !self.budget.is_spent() {
                    self.serve(consumer, *queue, draft, share);
                }
                if wants(consumer, &draft.routing_key, self.routes) {
                    *self.wanted.entry(*id).or_default() += share;
                }
            }
        }
    }

    fn visit(&mut self, exchange: ExchangeId, rate: f64, copies: &Map<ExchangeId, f64>) -> f64 {
        let copies = copies.get(&exchange).copied().unwrap_or_default();
        let (messages, enqueues) = self.exchanges.entry(exchange).or_default();
        *messages += rate;
        *enqueues += rate * copies;
        copies
    }

    fn add_rate(&mut self, id: Id, rate: f64) {
        *self.capacity.rates.entry(id).or_default() += rate;
    }

    fn add_flow(&mut self, draft: &Draft, rate: f64, queues: &[QueueId]) {
        let mut flow = Flow {
            rate,
            size: size(draft),
            from_service: self.in_chain,
            copies: queues.len() as f64,
            stored_in_classic: 0.0,
            stored_in_logs: 0.0,
        };
        for &queue in queues {
            if self.routes.settings(queue).kind != QueueType::Classic {
                flow.stored_in_logs += 1.0;
            } else if self.routes.queue(queue).durable && draft.persistent {
                flow.stored_in_classic += 1.0;
            }
        }
        if queues.is_empty() {
            self.capacity.unrouted_per_s += rate;
        }
        self.capacity.flows.push(flow);
    }

    fn finish(mut self, document: &Document) -> Capacity {
        let producers = document.producers();
        for (id, _, producer) in producers.filter(|(.., p)| !p.messages.is_empty()) {
            self.add_rate(id, producer.rate);
        }
        let drawn = document.exchange_ids();
        let mut loads = Vec::new();
        for exchange in self.routes.exchanges() {
            if let Some(&(messages_per_s, enqueues_per_s)) = self.exchanges.get(&exchange) {
                let spec = self.routes.exchange(exchange);
                let id = drawn.get(&*spec.name).copied();
                self.capacity
                    .rates
                    .extend(id.map(|id| (id, messages_per_s)));
                loads.push(ExchangeLoad {
                    id,
                    name: spec.name.clone(),
                    kind: spec.kind,
                    bindings: self.routes.bindings_from(exchange).count(),
                    messages_per_s,
                    enqueues_per_s,
                });
            }
        }
        let waste = document.consumers().filter_map(|(consumer, node, _)| {
            let received_per_s = *self.capacity.rates.get(&consumer)?;
            let wanted_per_s = self.wanted.get(&consumer).copied().unwrap_or_default();
            (wanted_per_s < received_per_s).then(|| Waste {
                consumer,
                name: node.name.clone(),
                received_per_s,
                wanted_per_s,
            })
        });
        Capacity {
            exchanges: ranked(loads, |load| load.enqueues_per_s),
            waste: ranked(waste.collect(), |w| w.received_per_s - w.wanted_per_s),
            ..self.capacity
        }
    }
}
