//! The one walk from an exchange to queues: chains, cycles, alternates and one copy for each queue.

use super::{Exchange, Routes};
use crate::exchange::{Index, Link, Marks, TopicScratch};
use crate::{
    BindingId, Destination, ExchangeId, ExchangeType, Message, QueueId, Refusal, Set, code,
    routing_keys, validate_message,
};

/// This many comparisons cost as much as one hop.
const EFFORT_PER_HOP: usize = 16;

/// Where a message went, and by which ways.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routing {
    pub start: ExchangeId,
    /// Every match, in the order of the walk. The hop into an exchange comes before those out of it.
    pub hops: Vec<Hop>,
    /// Those that get a copy, in the order they were found.
    pub queues: Vec<QueueId>,
    /// Those that a dead letter reached but may not enter, because it would go round for ever.
    pub cut: Vec<QueueId>,
    /// The delayed exchanges that hold it back.
    pub delayed: Vec<ExchangeId>,
    /// The comparisons that it took. A miss can cost much and leave no hop.
    pub effort: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    pub from: ExchangeId,
    pub via: Via,
    pub to: Destination,
    /// False when `to` had been reached already: no second copy, and the end of a cycle.
    pub first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    Binding(BindingId),
    Alternate,
    /// The default exchange's implicit binding.
    Default,
}

#[derive(Default)]
pub struct Scratch {
    exchanges: Marks,
    queues: Marks,
    hits: Vec<Link>,
    topic: TopicScratch,
    pending: Vec<ExchangeId>,
    stack: Vec<(ExchangeId, Option<Link>)>,
}

struct Walk<'a> {
    routes: &'a Routes,
    message: &'a Message,
    /// Whether a delayed exchange holds the message back.
    may_delay: bool,
    scratch: &'a mut Scratch,
    routing: &'a mut Routing,
}

impl Routes {
    /// A message with `deaths` is a dead letter: it may enter an internal exchange, and it is kept
    /// out of the queues in which it would loop. Delays are passed over: this is where it ends up.
    pub fn route(&self, message: &Message) -> Result<Routing, Refusal> {
        let mut routing = Routing::default();
        self.route_into(message, &mut routing)?;
        Ok(routing)
    }

    /// As `route`, but only as far as the message gets at once.
    #[inline]
    pub fn route_now(&self, message: &Message) -> Result<Routing, Refusal> {
        self.route_from(self.admit(message)?, message)
    }

    /// As `route_now`, for a message that is in the broker already.
    #[inline]
    pub(crate) fn route_from(
        &self,
        start: ExchangeId,
        message: &Message,
    ) -> Result<Routing, Refusal> {
        let mut routing = Routing::default();
        self.walk(start, message, true, &mut routing)?;
        Ok(routing)
    }

    /// The exchange that takes the message in, with no walk from there.
    #[inline]
    pub fn admit(&self, message: &Message) -> Result<ExchangeId, Refusal> {
        let Some(start) = self.find_exchange(&message.exchange) else {
            return Err(Refusal::not_found("exchange", &message.exchange));
        };
        if message.extra.deaths.is_empty() {
            if self.exchange(start).internal {
                return Err(Refusal::access(format!(
                    "The exchange {} is internal: only other exchanges can send to it.",
                    code(&message.exchange)
                )));
            }
            validate_message(message, self.dialect)?;
        }
        Ok(start)
    }

    /// The headers that some exchange takes only as text. Nothing else refuses an admitted message.
    pub fn text_only_headers(&self) -> Set<&str> {
        let specs = self.exchanges().map(|id| self.exchange(id));
        specs
            .filter(|it| it.kind == ExchangeType::ConsistentHash && self.dialect.hashes_with_crc32)
            .filter_map(|it| it.arguments.text(self.dialect.hash_header_argument))
            .collect()
    }

    /// As `route`, without allocating once `routing` has grown.
    pub fn route_into(&self, message: &Message, routing: &mut Routing) -> Result<(), Refusal> {
        routing.hops.clear();
        routing.queues.clear();
        routing.cut.clear();
        routing.delayed.clear();
        routing.effort = 0;
        self.walk(self.admit(message)?, message, false, routing)
    }

    fn walk(
        &self,
        start: ExchangeId,
        message: &Message,
        may_delay: bool,
        routing: &mut Routing,
    ) -> Result<(), Refusal> {
        routing.start = start;
        let scratch = &mut *self.scratch.borrow_mut();
        scratch.exchanges.reset(self.exchanges.next_id());
        scratch.exchanges.insert(start.0);
        scratch.queues.reset(self.queues.next_id());
        let mut walk = Walk {
            routes: self,
            message,
            may_delay,
            scratch,
            routing,
        };
        if start == ExchangeId::DEFAULT {
            walk.by_name();
        } else if self.dialect.delays_on_publish && walk.is_held_at(self.exchanges.at(start.0)) {
            walk.routing.delayed.push(start);
        } else if self.dialect.alternate_when_no_queue {
            walk.depth_first(start)?;
        } else {
            walk.breadth_first(start)?;
        }
        if !message.extra.deaths.is_empty() {
            let Routing { queues, cut, .. } = routing;
            let loops = |queue: &mut QueueId| message.would_loop_in(&self.queue(*queue).name);
            cut.extend(queues.extract_if(.., loops));
        }
        Ok(())
    }

    /// Leaves the exchange's matching bindings in `hits`, oldest first and each once. Returns its effort.
    #[inline]
    fn find_hits(
        &self,
        exchange: &Exchange,
        message: &Message,
        topic: &mut TopicScratch,
        hits: &mut Vec<Link>,
    ) -> Result<usize, Refusal> {
        hits.clear();
        let mut effort = 0;
        match &exchange.index {
            Index::Fanout => {
                exchange.outgoing.append_to(hits);
                return Ok(0);
            }
            Index::Direct(index) => each_key(message, |key| {
                effort += 1;
                index.find(key, hits);
            }),
            Index::Topic(index) => each_key(message, |key| effort += index.find(key, topic, hits)),
            Index::Headers(index) => {
                effort = index.find(message, |id| &self.binding(id).arguments, hits)
            }
            Index::Hash(index) => hits.extend(index.choose(message)?.1),
            Index::Pick(index) => hits.extend(index.choose(message)),
        }
        if hits.len() > 1 {
            hits.sort_unstable_by_key(|link| link.binding);
            hits.dedup();
        }
        Ok(effort)
    }
}

impl Routing {
    /// What it took, in the units of a `Budget`.
    pub fn cost(&self) -> usize {
        self.hops.len() + self.effort / EFFORT_PER_HOP
    }

    /// Those that it passed through, each once, beginning with `start`.
    pub fn exchanges(&self) -> impl Iterator<Item = ExchangeId> {
        let later = self.hops.iter().filter_map(|hop| match hop.to {
            Destination::Exchange(exchange) if hop.first => Some(exchange),
            _ => None,
        });
        std::iter::once(self.start).chain(later)
    }

    /// Returns the exchange that it leads to, if that has yet to be visited.
    #[inline(always)]
    fn add(
        &mut self,
        from: ExchangeId,
        via: Via,
        to: Destination,
        exchanges: &mut Marks,
        queues: &mut Marks,
    ) -> Option<ExchangeId> {
        let first = match to {
            Destination::Exchange(id) => exchanges.insert(id.0),
            Destination::Queue(id) => queues.insert(id.0),
        };
        self.hops.push(Hop {
            from,
            via,
            to,
            first,
        });
        match to {
            Destination::Exchange(id) if first => return Some(id),
            Destination::Queue(id) if first => self.queues.push(id),
            _ => {}
        }
        None
    }
}

impl Walk<'_> {
    #[inline]
    fn is_held_at(&self, exchange: &Exchange) -> bool {
        exchange.spec.delayed && self.may_delay && self.message.delay().is_some()
    }

    /// Each exchange falls back on its alternate when none of its own bindings matched.
    #[inline]
    fn breadth_first(&mut self, start: ExchangeId) -> Result<(), Refusal> {
        self.scratch.pending.clear();
        let (mut from, mut visited) = (start, 0);
        loop {
            let exchange = self.routes.exchanges.at(from.0);
            let (before, is_held) = (self.routing.hops.len(), self.is_held_at(exchange));
            let Scratch {
                exchanges,
                queues,
                hits,
                topic,
                pending,
                ..
            } = self.scratch;
            let mut follow = |Link { binding, to }| {
                let next = self
                    .routing
                    .add(from, Via::Binding(binding), to, exchanges, queues);
                if let Some(next) = next {
                    pending.push(next);
                }
            };
            if is_held {
                self.routing.delayed.push(from);
            } else if let Index::Fanout = exchange.index {
                exchange.outgoing.iter().for_each(follow);
            } else {
                let effort = self.routes.find_hits(exchange, self.message, topic, hits)?;
                hits.iter().for_each(|link| follow(*link));
                self.routing.effort += effort;
            }
            if self.routing.hops.len() == before {
                let next = self.fall_back(from);
                self.scratch.pending.extend(next);
            }
            match self.scratch.pending.get(visited) {
                Some(next) => (from, visited) = (*next, visited + 1),
                None => return Ok(()),
            }
        }
    }

    /// Each exchange falls back on its alternate when, with all below it done, no queue has been
    /// found. On the stack, no link stands for that moment.
    fn depth_first(&mut self, start: ExchangeId) -> Result<(), Refusal> {
        self.scratch.stack.clear();
        let mut entered = Some(start);
        loop {
            if let Some(from) = entered {
                let Scratch {
                    stack, hits, topic, ..
                } = self.scratch;
                let exchange = self.routes.exchanges.at(from.0);
                self.routing.effort +=
                    self.routes.find_hits(exchange, self.message, topic, hits)?;
                stack.push((from, None));
                stack.extend(hits.iter().rev().map(|link| (from, Some(*link))));
            }
            entered = match self.scratch.stack.pop() {
                Some((from, Some(link))) => self.hop(from, Via::Binding(link.binding), link.to),
                Some((from, None)) if self.routing.queues.is_empty() => self.fall_back(from),
                Some(_) => None,
                None => return Ok(()),
            };
        }
    }

    fn hop(&mut self, from: ExchangeId, via: Via, to: Destination) -> Option<ExchangeId> {
        let Scratch {
            exchanges, queues, ..
        } = self.scratch;
        self.routing.add(from, via, to, exchanges, queues)
    }

    fn fall_back(&mut self, from: ExchangeId) -> Option<ExchangeId> {
        let alternate = self.routes.find_alternate(from)?;
        let next = self.hop(from, Via::Alternate, Destination::Exchange(alternate))?;
        if next == ExchangeId::DEFAULT && self.routes.dialect.default_routes_as_alternate {
            self.by_name();
        }
        Some(next)
    }

    fn by_name(&mut self) {
        each_key(self.message, |key| {
            self.routing.effort += 1;
            if let Some(queue) = self.routes.find_queue(key) {
                self.hop(ExchangeId::DEFAULT, Via::Default, Destination::Queue(queue));
            }
        });
    }
}

#[inline]
fn each_key(message: &Message, mut visit: impl FnMut(&str)) {
    if message.headers.is_empty() {
        return visit(&message.routing_key);
    }
    // A key that is repeated would repeat all of its hits.
    let mut keys: Vec<&str> = routing_keys(message).skip(1).collect();
    keys.sort_unstable();
    keys.dedup();
    visit(&message.routing_key);
    keys.into_iter()
        .filter(|key| *key != &*message.routing_key)
        .for_each(visit);
}
