//! The broker at work: its topology, with the messages, consumers and timers that go with it.

mod consume;
mod declare;
mod flow;
mod history;
mod policies;
mod publish;
mod ready;
mod restart;
mod rotation;
mod stream;
mod time;
mod waiting;

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::ids::Slots;
use super::{
    ConsumerId, ConsumerSpec, Dialect, Event, ExchangeId, Fate, Map, Message, Millis, QueueId,
    QueueType, Routes, Tag, Text,
};
pub use consume::Settle;
pub use publish::{COPY_COST, PublishResult};
pub use ready::Copy;
use ready::Ready;
use rotation::Rotation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueueCounts {
    pub ready: u64,
    pub ready_bytes: u64,
    pub unacked: u64,
    pub consumers: u64,
}

/// A time, and the number that orders what falls due at that time.
type Moment = (Millis, u64);

#[derive(Clone, Default)]
struct Queue {
    ready: Ready,
    /// Without what `ready` counts itself.
    counts: QueueCounts,
    rotation: Rotation,
    /// Oldest first: its consumers, and those cancelled but still connected.
    channels: Vec<ConsumerId>,
    /// The single active consumer.
    active: Option<ConsumerId>,
    exclusive: bool,
    /// A quorum queue has gone over its limit, and has not yet drained enough.
    rejecting: bool,
    /// The dead letters that it keeps for another try, and their bytes.
    kept: (u64, u64),
    /// When each message of a stream arrived.
    appended: Vec<Millis>,
    /// When the queue expires if it stays unused.
    lease: Option<Moment>,
    /// Its entry in `Broker::timers`.
    timer: Option<Moment>,
}

/// A consumer and its channel.
#[derive(Clone)]
struct Consumer {
    spec: ConsumerSpec,
    queue: QueueId,
    priority: i64,
    /// The most that it may hold unacked.
    window: usize,
    subscribed: bool,
    in_rotation: bool,
    /// In a stream, the offset that it reads next.
    offset: u64,
    /// By delivery tag. If the queue has been deleted, these are only remembered, not held.
    unacked: VecDeque<(u64, Copy)>,
}

impl Consumer {
    #[inline]
    fn position(&self, tag: u64) -> Option<usize> {
        match self.unacked.front()? {
            (oldest, _) if *oldest == tag => Some(0),
            _ => self.unacked.binary_search_by_key(&tag, |it| it.0).ok(),
        }
    }
}

/// A clone shares each queue and consumer until it changes it, so checkpoints are cheap.
#[derive(Clone)]
pub struct Broker {
    routes: Rc<Routes>,
    /// Under the same ids as in `routes`.
    queues: Slots<Queue>,
    /// The tag and name of every queue there has been.
    queue_labels: Vec<(Tag, Text)>,
    consumers: Slots<Consumer>,
    now: Millis,
    /// Numbers arrivals and leases.
    sequence: u64,
    timers: BTreeSet<(Moment, QueueId)>,
    /// What each timer that belongs to no queue is for, by its number.
    waiting: Map<u64, waiting::Waiting>,
    /// What each recent-history exchange remembers, oldest first.
    histories: Map<ExchangeId, VecDeque<Rc<Message>>>,
    last_delivery_tag: u64,
    held: u64,
    events: Vec<Event>,
}

impl Default for Broker {
    fn default() -> Self {
        Self::new(Dialect::default())
    }
}

impl Broker {
    pub fn new(dialect: Dialect) -> Self {
        Self::with_default_type(dialect, QueueType::Classic)
    }

    /// A vhost in which a queue that names no type has this one.
    pub fn with_default_type(dialect: Dialect, default_queue_type: QueueType) -> Self {
        Self {
            routes: Rc::new(Routes::new(dialect, default_queue_type)),
            queues: Slots::new(),
            queue_labels: Vec::new(),
            consumers: Slots::new(),
            now: 0,
            sequence: 0,
            timers: BTreeSet::new(),
            waiting: Map::default(),
            histories: Map::default(),
            last_delivery_tag: 0,
            held: 0,
            events: Vec::new(),
        }
    }

    /// Keep a clone of the `Rc` to keep the topology of this moment.
    pub fn routes(&self) -> &Rc<Routes> {
        &self.routes
    }

    /// The copies that are ready or unacked, in all queues, and the messages that wait for their time.
    pub fn held(&self) -> u64 {
        self.held
    }

    /// Moves what has happened since the last call to the end of `into`.
    pub fn drain_events(&mut self, into: &mut Vec<Event>) {
        match into.is_empty() {
            true => std::mem::swap(into, &mut self.events),
            false => into.append(&mut self.events),
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// With those that are gone.
    pub fn queues_declared(&self) -> usize {
        self.queue_labels.len()
    }

    /// Even of one that is gone.
    pub fn queue_name(&self, id: QueueId) -> &Text {
        &self.queue_labels[id.0 as usize].1
    }

    /// All zero for a queue that is gone.
    pub fn counts(&self, id: QueueId) -> QueueCounts {
        self.queues
            .get(id.0)
            .map_or_else(QueueCounts::default, |queue| QueueCounts {
                ready: queue.ready.len(),
                ready_bytes: queue.ready.bytes(),
                ..queue.counts
            })
    }

    /// `consumer_count`, as a declare reports it: none for a stream. A quorum queue leaves out those who stand by, and
    /// counts a cancelled consumer for as long as it holds messages.
    pub fn reported_consumers(&self, id: QueueId) -> u64 {
        let queue = self.queues.at(id.0);
        match self.routes.settings(id).kind {
            QueueType::Classic => return queue.counts.consumers,
            QueueType::Stream => return 0,
            QueueType::Quorum => {}
        }
        let counted = |id: &&ConsumerId| match self.is_subscribed(**id) {
            true => !self.is_standby(**id),
            false => self.held_by(**id).next().is_some(),
        };
        queue.channels.iter().filter(counted).count() as u64
    }

    /// Next to leave first.
    pub fn ready(&self, id: QueueId) -> impl Iterator<Item = &Copy> {
        let queue = self.queues.get(id.0);
        queue.into_iter().flat_map(|queue| queue.ready.iter())
    }

    /// By consumer, oldest first, and for each in the order of delivery.
    pub fn unacked(&self, id: QueueId) -> impl Iterator<Item = (ConsumerId, &Copy)> {
        let queue = self.queues.get(id.0);
        let channels = queue.map_or(&[][..], |queue| &queue.channels);
        channels
            .iter()
            .flat_map(|&id| self.held_by(id).map(move |(_, copy)| (id, copy)))
    }

    /// What a consumer has yet to ack, with the delivery tags, oldest first.
    pub fn held_by(&self, id: ConsumerId) -> impl Iterator<Item = (u64, &Copy)> {
        let consumer = self.consumers.get(id.0).into_iter();
        consumer
            .flat_map(|consumer| &consumer.unacked)
            .map(|(tag, copy)| (*tag, copy))
    }

    pub fn holds(&self, id: ConsumerId, tag: u64) -> bool {
        let consumer = self.consumers.get(id.0);
        consumer.is_some_and(|it| it.position(tag).is_some())
    }

    /// Whether its channel is open. It may have been cancelled.
    pub fn is_connected(&self, id: ConsumerId) -> bool {
        self.consumers.get(id.0).is_some()
    }

    pub fn is_subscribed(&self, id: ConsumerId) -> bool {
        self.consumers
            .get(id.0)
            .is_some_and(|consumer| consumer.subscribed)
    }

    /// Whether it is waiting behind its queue's single active consumer.
    pub fn is_standby(&self, id: ConsumerId) -> bool {
        let consumer = self.consumers.get(id.0);
        let consumer = consumer.filter(|consumer| consumer.subscribed);
        let active = consumer.and_then(|consumer| self.queues.at(consumer.queue.0).active);
        active.is_some_and(|active| active != id)
    }

    fn routes_mut(&mut self) -> &mut Routes {
        Rc::make_mut(&mut self.routes)
    }

    fn next_sequence(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }

    #[inline]
    fn report(&mut self, queue: QueueId, message: Rc<Message>, fate: Fate) {
        let (tag, _) = self.queue_labels[queue.0 as usize];
        self.events.push(Event::Copy {
            queue,
            tag,
            message,
            fate,
        });
    }
}
