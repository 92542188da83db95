//! What the broker reports, turned into flights, counters, marks and entries in the journal.

use std::rc::Rc;

use super::cost::count_in;
use super::flight::Ticket;
use super::{ConsumerState, Entry, Leg, LogEvent, Loss, Mark, MarkKind, QueueView, Sim};
use crate::broker::{Cause, DeathReason, DropReason, Entity, Event, Fate, Message, QueueId, Text};
use crate::document::Id;
use crate::topology::why_deleted;

/// Routine steps beyond this many in one second are counted, but not written down.
const ROUTINE_STEPS: u64 = 5_000;
const MOST_MARKS: usize = 256;

impl Sim {
    pub(super) fn follow_broker_events(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        self.state.broker.drain_events(&mut events);
        self.state.work += events.len() as u64 / 2;
        for event in events.drain(..) {
            match event {
                Event::Copy {
                    queue,
                    tag,
                    message,
                    fate,
                } => self.follow_copy(Id(tag), queue, message, fate),
                Event::Released(released) => self.head_for_queues(released.0, released.1, None),
                Event::Removed { entity, tag, cause } => {
                    self.follow_removal(Id(tag), entity, cause)
                }
            }
        }
        self.events = events;
    }

    fn follow_copy(&mut self, queue: Id, on_broker: QueueId, message: Rc<Message>, fate: Fate) {
        let serial = message.serial;
        if matches!(
            fate,
            Fate::Refused {
                dead_lettered: false
            }
        ) && self.state.broker.guarantor(&message).is_some()
        {
            // Its own queue keeps it.
            return;
        }
        let mut uncounted = QueueView::default();
        let tally = self.state.tally(queue);
        let totals = tally.map_or(&mut uncounted, |tally| &mut tally.totals);
        match fate {
            Fate::Enqueued => {
                totals.enqueued += 1;
                self.note_routine(serial, |sim| LogEvent::Enqueued {
                    queue: sim.name(queue),
                });
            }
            Fate::Refused { dead_lettered } => {
                totals.turned_away += 1;
                if !dead_lettered {
                    self.lose(queue, serial, Loss::QueueFull);
                }
            }
            Fate::Delivered(delivery) => {
                totals.delivered += 1;
                totals.acked += u64::from(delivery.no_ack);
                self.state.auto_acked += u64::from(delivery.no_ack);
                let (consumer, redelivered) = (Id(delivery.consumer_tag), delivery.redelivered);
                self.note_routine(serial, |sim| LogEvent::Delivered {
                    queue: sim.name(queue),
                    consumer: sim.name(consumer),
                    redelivered,
                });
                if let Some(running) = self.state.consumers.get_mut(&consumer) {
                    running.view.incoming += 1;
                    // A quorum queue can hand over to a higher priority at any ack.
                    if running.view.state == ConsumerState::Standby {
                        self.review_consumers();
                    }
                }
                let ticket = (!delivery.no_ack).then_some(Ticket {
                    subscription: delivery.consumer,
                    delivery_tag: delivery.delivery_tag,
                });
                let leg = Leg::Deliver {
                    queue,
                    consumer,
                    redelivered,
                };
                self.depart(message, leg, ticket);
            }
            Fate::Acked(consumer_tag) => {
                totals.acked += 1;
                let consumer = Id(consumer_tag);
                // Acks must not crowd out losses.
                if self.state.marks.len() < MOST_MARKS / 2 {
                    self.mark(Some(consumer), serial, MarkKind::Acked, "ack");
                }
                self.note_routine(serial, |sim| LogEvent::Acked {
                    is_kept: sim
                        .queue_id(queue)
                        .is_some_and(|id| sim.routes().settings(id).is_stream()),
                    queue: sim.name(queue),
                    consumer: sim.name(consumer),
                });
            }
            Fate::Requeued => {
                self.note_routine(serial, |sim| LogEvent::Requeued {
                    queue: sim.name(queue),
                });
            }
            Fate::Died(letter) => {
                totals.dead_lettered += 1;
                self.send_dead_letter(queue, letter);
            }
            Fate::TurnedAway(reason) => {
                totals.turned_away += 1;
                // The drawing may have lost the queue, or renamed it, since the routing.
                let name = self.state.broker.queue_name(on_broker).clone();
                self.lose_at(Some(queue), name, serial, loss_for(reason));
            }
            Fate::Dropped(reason) => self.lose(queue, serial, loss_for(reason)),
        }
    }

    fn send_dead_letter(&mut self, queue: Id, letter: Rc<Message>) {
        let died = LogEvent::DeadLettered {
            queue: self.name(queue),
            message: letter.clone(),
        };
        self.note(Some(letter.serial), died);
        if self.routes().admit(&letter).is_err() {
            return self.miss_exchange(&letter, queue);
        }
        let exchange = self.state.declarations.exchange_named(&letter.exchange);
        self.depart(letter, Leg::DeadLetter { queue, exchange }, None);
    }

    fn follow_removal(&mut self, id: Id, entity: Entity, cause: Cause) {
        if self.state.declarations.entities.get(&id) == Some(&entity) {
            Rc::make_mut(&mut self.state.declarations).mark_deleted(&self.document, id, cause);
            self.topology_revision += 1;
        }
        // An edit may have declared it again since.
        if matches!(entity, Entity::Exchange(_) | Entity::Queue(_))
            && cause != Cause::Asked
            && self.ghost(id).is_some_and(|ghost| ghost.redeclarable)
            && let Some(node) = self.document.node(id)
        {
            let gone = LogEvent::Gone {
                noun: node.kind.noun(),
                name: node.name.clone(),
                reason: why_deleted(node, cause),
            };
            self.note(None, gone);
        }
    }

    pub(super) fn name(&self, id: Id) -> Text {
        let present = self.document.node(id);
        let node = present.or_else(|| self.former.as_ref()?.node(id));
        node.map_or_else(|| "(deleted)".into(), |node| node.name.clone())
    }

    pub(super) fn note(&mut self, serial: Option<u64>, what: LogEvent) {
        let (at, topology) = (self.state.now, self.state.declarations.entities.len());
        self.journal.write(Entry { at, serial, what }, topology);
    }

    #[inline]
    pub(super) fn note_routine(&mut self, serial: u64, what: impl FnOnce(&Self) -> LogEvent) {
        self.state.routine_steps += 1;
        if self.state.routine_steps <= ROUTINE_STEPS {
            self.note(Some(serial), what(self));
        } else if self.state.routine_steps == ROUTINE_STEPS + 1 {
            self.note(None, LogEvent::Thinned);
        }
    }

    pub(super) fn note_change(&mut self, id: Id, did: &'static str) {
        if let Some(node) = self.document.node(id) {
            let (noun, name) = (node.kind.noun(), node.name.clone());
            self.note(None, LogEvent::Changed { noun, name, did });
        }
    }

    pub(super) fn mark(
        &mut self,
        node: Option<Id>,
        serial: u64,
        kind: MarkKind,
        label: &'static str,
    ) {
        let (at, marks) = (self.state.now, &mut self.state.marks);
        marks.extend(node.map(|node| Mark {
            at,
            node,
            serial,
            kind,
            label,
        }));
        if marks.len() > MOST_MARKS {
            marks.pop_front();
        }
    }

    pub(super) fn lose(&mut self, node: Id, serial: u64, loss: Loss) {
        self.lose_at(Some(node), self.name(node), serial, loss);
    }

    pub(super) fn lose_at(&mut self, node: Option<Id>, place: Text, serial: u64, loss: Loss) {
        self.count_loss(node, serial, loss);
        self.note(Some(serial), LogEvent::Lost { place, loss });
    }

    pub(super) fn count_loss(&mut self, node: Option<Id>, serial: u64, loss: Loss) {
        self.state.lost += 1;
        if self.former.is_some() {
            count_in(&mut self.cost, loss);
        }
        let node = node.filter(|node| self.document.nodes.contains_key(node));
        if let Some(node) = node {
            count_in(self.state.losses.entry(node).or_default(), loss);
        }
        self.mark(node, serial, MarkKind::Lost, loss.label());
    }
}

pub fn loss_for(reason: DropReason) -> Loss {
    match reason {
        DropReason::Died(DeathReason::Expired) => Loss::Expired,
        DropReason::Died(DeathReason::MaxLen) => Loss::Overflow,
        DropReason::Died(DeathReason::Rejected) => Loss::Rejected,
        DropReason::Died(DeathReason::DeliveryLimit) => Loss::DeliveryLimit,
        DropReason::Purged => Loss::Purged,
        DropReason::QueueDeleted => Loss::QueueDeleted,
        DropReason::Cycle => Loss::Cycle,
        DropReason::Restart => Loss::Restart,
    }
}
