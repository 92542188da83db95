//! Everything that a rewind restores.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::consumers::RunningConsumer;
use super::producers::RunningProducer;
use super::schedule::Schedule;
use super::tally::Tally;
use super::travel::Lane;
use super::{ExchangeView, Flight, House, Loss, Mark};
use crate::broker::{Broker, Map, Millis};
use crate::document::{Id, limits};
use crate::topology::Declarations;

/// No outcome may depend on the order of a `Map`, which differs from run to run.
#[derive(Clone, Default)]
pub struct State {
    pub now: Millis,
    /// The last two times at which something happened, the later first.
    pub eventful: [Millis; 2],
    /// Units of work done so far.
    pub work: u64,
    /// Inputs taken so far.
    pub inputs: usize,
    /// Of the latest message published, and of the latest routed.
    pub serial: u64,
    pub routed_serial: Option<u64>,

    pub broker: Broker,
    pub declarations: Rc<Declarations>,
    /// Indexed by `Lane`.
    pub lanes: [VecDeque<Flight>; 5],
    pub schedule: Schedule,
    pub producers: Map<Id, RunningProducer>,
    pub consumers: Map<Id, RunningConsumer>,
    pub house: House,
    /// By its first message, how many others a chain of services has published.
    pub chains: BTreeMap<u64, u32>,

    /// Copies between their exchange and their queue.
    pub routed_copies: u64,
    /// Auto-acked deliveries that are not yet handled, which the broker no longer counts.
    pub auto_acked: u64,
    pub held_limit: u64,
    pub blocked: VecDeque<Id>,

    pub tallies: Map<Id, Tally>,
    pub exchanges: Map<Id, ExchangeView>,
    pub losses: Map<Id, Vec<(Loss, u64)>>,
    /// Also where nothing is drawn.
    pub lost: u64,
    pub marks: VecDeque<Mark>,
    /// In the current second: the queues in which something happened, and the routine steps taken.
    pub changed_queues: Vec<Id>,
    pub routine_steps: u64,
}

impl State {
    pub fn new() -> Self {
        Self {
            held_limit: limits::HELD_MESSAGES,
            ..Self::default()
        }
    }

    fn flying(&self, lane: Lane) -> u64 {
        self.lanes[lane as usize].len() as u64
    }

    /// Every copy that has reached the broker and not yet ended.
    fn held(&self) -> u64 {
        self.broker.held() + self.routed_copies + self.auto_acked + self.flying(Lane::DeadLetter)
    }

    /// Whether the broker will take a publish that has arrived. If not, that waits at its exchange.
    pub fn has_room(&self) -> bool {
        self.held() < self.held_limit
    }

    pub fn is_full(&self) -> bool {
        self.held() + self.flying(Lane::Publish) >= self.held_limit
    }

    pub fn has_room_for_built(&self, body: &str) -> bool {
        (self.held() + self.flying(Lane::Publish)) * body.len() as u64 <= limits::BUILT_BYTES_HELD
    }

    pub fn has_room_to_spare(&self) -> bool {
        self.held() + self.flying(Lane::Publish) < self.held_limit - self.held_limit / 20
    }

    /// Blocking producers does not stop dead letters that multiply as they go round.
    pub fn is_overloaded(&self) -> bool {
        self.held() > self.held_limit + self.held_limit / 4
    }

    /// The queue's counters, to be changed.
    pub fn tally(&mut self, queue: Id) -> Option<&mut Tally> {
        let tally = self.tallies.get_mut(&queue)?;
        if !std::mem::replace(&mut tally.changed, true) {
            self.changed_queues.push(queue);
        }
        Some(tally)
    }

    pub fn close_second(&mut self) {
        self.routine_steps = 0;
        for queue in self.changed_queues.drain(..) {
            if let Some(tally) = self.tallies.get_mut(&queue).filter(|tally| tally.changed) {
                let on_broker = self.declarations.queue(queue);
                let counts = on_broker.map(|id| self.broker.counts(id));
                let counts = counts.unwrap_or_default();
                tally.close_second((self.now / 1000) as u32, counts.ready, counts.unacked);
            }
        }
    }

    /// Roughly what a clone keeps alive, in copies.
    pub fn weight(&self) -> usize {
        let flights: usize = self.lanes.iter().map(VecDeque::len).sum();
        let own_messages = self.flying(Lane::Publish) + self.flying(Lane::Route);
        let consumers = self.consumers.values();
        let consumers =
            consumers.map(|running| 8 + running.inbox.len() + running.view.output.len());
        let queues = self.tallies.values();
        let queues = queues.map(|tally| 8 + tally.sample_count() / 2);
        (self.broker.held() + self.routed_copies / 2 + 4 * own_messages) as usize
            + flights
            + consumers.sum::<usize>()
            + queues.sum::<usize>()
            + self.schedule.len()
            + self.chains.len() / 2
    }
}
