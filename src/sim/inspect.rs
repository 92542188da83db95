//! What the page and the lessons can see.

use std::collections::VecDeque;
use std::rc::Rc;

use super::travel::exchange_node;
use super::{
    ConsumerView, Entry, ExchangeView, Flight, Held, House, LogView, Loss, Mark, ProducerView,
    QueueView, Record, Sample, Sim,
};
use crate::broker::{ExchangeId, Map, Message, QueueId, QueuedCopy, Routes};
use crate::document::Id;
use crate::topology::Ghost;

impl Sim {
    pub fn routes(&self) -> &Rc<Routes> {
        self.state.broker.routes()
    }

    pub fn ghost(&self, id: Id) -> Option<&Ghost> {
        self.state.declarations.ghosts.get(&id)
    }

    pub fn ghosts(&self) -> &Map<Id, Ghost> {
        &self.state.declarations.ghosts
    }

    /// The node for an exchange of the present routes, if it is drawn.
    pub fn exchange_node(&self, exchange: ExchangeId) -> Option<Id> {
        exchange_node(self.routes(), exchange)
    }

    /// Nothing for a ghost.
    pub fn queue_id(&self, queue: Id) -> Option<QueueId> {
        self.state.declarations.queue(queue)
    }

    pub fn flights(&self) -> impl Iterator<Item = &Flight> {
        self.state.lanes.iter().flatten()
    }

    pub fn flight_count(&self) -> usize {
        self.state.lanes.iter().map(VecDeque::len).sum()
    }

    /// Publishes, routings, deliveries, returns with requeues, and dead letters. Each is in order
    /// of arrival, so that dense traffic can be sampled.
    pub fn lanes(&self) -> [&VecDeque<Flight>; 5] {
        self.state.lanes.each_ref()
    }

    /// Oldest first.
    pub fn marks(&self) -> impl DoubleEndedIterator<Item = &Mark> {
        self.state.marks.iter()
    }

    /// Oldest first.
    pub fn log(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator + Clone {
        self.journal.log()
    }

    /// Searches the journal, back to the message's publish.
    pub fn record(&self, serial: u64) -> Option<Record> {
        self.journal.record(serial)
    }

    /// The queues that are too full to take a body of this many bytes.
    pub fn refusing(&self, bytes: usize) -> Vec<QueueId> {
        let queues = self.routes().queues();
        queues
            .filter(|id| self.state.broker.would_refuse(*id, bytes))
            .collect()
    }

    /// The latest message that has been routed, of those that no service published.
    pub fn latest_serial(&self) -> Option<u64> {
        self.state.routed_serial
    }

    pub fn queue(&self, id: Id) -> Option<QueueView> {
        let totals = self.state.tallies.get(&id)?.totals;
        let counts = self.queue_id(id).map(|id| self.state.broker.counts(id));
        let counts = counts.unwrap_or_default();
        Some(QueueView {
            ready: counts.ready,
            unacked: counts.unacked,
            lost: self.lost_at(id),
            ..totals
        })
    }

    /// Unacked first, then ready, with the next to leave first.
    #[cfg(test)]
    pub fn queue_messages(&self, id: Id, most: usize) -> Vec<Held> {
        let mut held = self.queue_part(id, true, most);
        held.extend(self.queue_part(id, false, most - held.len()));
        held
    }

    /// Only the unacked messages, or only the ready ones.
    pub fn queue_part(&self, id: Id, unacked: bool, most: usize) -> Vec<Held> {
        let held = |copy: &QueuedCopy| Held {
            message: copy.message.clone(),
            unacked,
            redelivered: copy.redelivered,
            due: copy.due().filter(|_| !unacked),
        };
        let broker = &self.state.broker;
        match self.queue_id(id) {
            Some(id) if unacked => broker
                .unacked(id)
                .take(most)
                .map(|(_, c)| held(c))
                .collect(),
            Some(id) => broker.ready(id).take(most).map(held).collect(),
            None => Vec::new(),
        }
    }

    /// The end of a stream, with up to `most` messages. Nothing for any other queue.
    pub fn log_view(&self, id: Id, most: usize) -> Option<LogView> {
        let broker = &self.state.broker;
        let id = self
            .queue_id(id)
            .filter(|id| broker.routes().settings(*id).is_stream())?;
        let end = broker.counts(id).ready;
        let first = end.saturating_sub(most as u64);
        Some(LogView {
            first,
            messages: (first..end)
                .filter_map(|offset| Some(broker.at_offset(id, offset)?.message.clone()))
                .collect(),
            readers: broker
                .readers(id)
                .map(|(tag, offset)| (Id(tag), offset))
                .collect(),
        })
    }

    /// One for each whole second of the last minute, oldest first.
    pub fn samples(&self, queue: Id) -> Vec<Sample> {
        let tally = self.state.tallies.get(&queue);
        tally.map_or_else(Vec::new, |tally| {
            tally.samples((self.state.now / 1000) as u32)
        })
    }

    pub fn exchange(&self, id: Id) -> ExchangeView {
        self.state.exchanges.get(&id).copied().unwrap_or_default()
    }

    pub fn consumer(&self, id: Id) -> Option<&ConsumerView> {
        self.state.consumers.get(&id).map(|running| &running.view)
    }

    /// The message that a consumer is working on, asking about or will take up next.
    pub fn in_hand(&self, consumer: Id) -> Option<&Rc<Message>> {
        Some(&self.state.consumers.get(&consumer)?.inbox.front()?.message)
    }

    /// Every message that it has been given, printed or not.
    #[cfg(test)]
    pub fn given(&self, consumer: Id) -> Vec<&Message> {
        let running = &self.state.consumers[&consumer];
        let printed = running.view.output.iter().map(|line| &*line.message);
        let waiting = running.inbox.iter().skip(running.view.asking.into());
        printed.chain(waiting.map(|it| &*it.message)).collect()
    }

    pub fn producer(&self, id: Id) -> Option<ProducerView> {
        self.document.node(id)?.producer()?;
        let running = self.state.producers.get(&id);
        Some(running.map(|running| running.view).unwrap_or_default())
    }

    pub fn lost_at(&self, id: Id) -> u64 {
        self.losses(id).iter().map(|(_, count)| count).sum()
    }

    /// How many messages ended at one node, by reason, in the order first seen.
    pub fn losses(&self, id: Id) -> &[(Loss, u64)] {
        self.state.losses.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn house(&self) -> &House {
        &self.state.house
    }
}
