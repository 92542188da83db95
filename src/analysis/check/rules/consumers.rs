//! How consumers share a queue, and what they do with a message that fails.

use super::{Cases, Facts, Hint, Warning, graded};
use crate::analysis::check::fix::Repair;
use crate::broker::{Destination, QueueId, Value};
use crate::document::service::When;
use crate::document::{Binding, Consumer, Id, Kind, Node, Queue, Reaction, grouped};

const RETRY_DELAY_MS: i64 = 5_000;

fn edit_consumer(repair: &mut Repair, id: Id, edit: &dyn Fn(&mut Consumer)) {
    repair.edit(id, &|kind| {
        if let Kind::Consumer(consumer) = kind {
            edit(consumer);
        }
    });
}

fn is_shared(facts: &Facts, id: Id, queue: QueueId) -> bool {
    facts.consumers_of(id).len() > 1 && !facts.routes.settings(queue).single_active
}

pub fn endless_requeue(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        let settings = facts.routes.settings(queue);
        let requeuing: Vec<Id> = facts
            .consumers_of(id)
            .iter()
            .filter(|(_, consumer)| {
                consumer.nacked_percent(true) >= 100 && consumer.give_up.is_none()
            })
            .map(|(id, _)| *id)
            .collect();
        let Some(consumer) = requeuing.first().filter(|_| !settings.is_quorum()) else {
            continue;
        };
        let message = format!(
            "{} requeues every message. Each returns to its old place in {} and is delivered \
             again at once: a classic queue never gives up, and a requeue never dead-letters.",
            facts.name(*consumer),
            facts.name(id)
        );
        let needs_wait_queue = settings.dead_letter_exchange.is_none();
        let label = if needs_wait_queue {
            "Reject into a wait queue"
        } else {
            "Reject without requeue"
        };
        cases.add(Warning, *consumer, message).fix(label, move |r| {
            for consumer in &requeuing {
                edit_consumer(r, *consumer, &|c| c.reaction = Reaction::Reject);
            }
            if needs_wait_queue {
                add_wait_queue(r, id);
            }
        });
    }
}

fn add_wait_queue(repair: &mut Repair, queue: Id) {
    let wait_name = repair.name_after(queue, ".wait");
    let Some(wait) = repair.add_queue(&wait_name, Queue::default(), queue) else {
        return;
    };
    repair.set_argument(wait, "x-message-ttl", Some(Value::Int(RETRY_DELAY_MS)));
    for (from, to) in [(queue, wait), (wait, queue)] {
        let key = repair.document.name(to).into();
        repair.set_argument(from, "x-dead-letter-exchange", Some("".into()));
        repair.set_argument(from, "x-dead-letter-routing-key", Some(key));
    }
}

pub fn discarded_rejection(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        let rejects = |(_, consumer): &&(Id, &Consumer)| {
            let tells = consumer.publishes.iter().any(|it| it.when == When::Failure);
            let is_dealt_with = consumer.gives_up_at(1) || (tells && !consumer.counts_attempts());
            consumer.nacked_percent(false) > 0 && !is_dealt_with
        };
        if let Some((consumer, _)) = facts.consumers_of(id).iter().find(rejects)
            && facts.routes.settings(queue).dead_letter_exchange.is_none()
        {
            let message = format!(
                "{} rejects messages, and {} has no dead-letter exchange to send them to.",
                facts.name(*consumer),
                facts.name(id)
            );
            let case = cases.add(Warning, id, message);
            case.fix("Add a dead-letter exchange", move |r| {
                r.catch_with(id, "x-dead-letter-exchange", ".dead");
            });
        }
    }
}

pub fn unlimited_prefetch(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        let consumers = facts.consumers_of(id);
        let greedy: Vec<Id> = consumers
            .iter()
            .filter(|(_, c)| c.work_ms > 0 && (c.auto_ack || c.prefetch == 0))
            .map(|(id, _)| *id)
            .collect();
        let Some(first) = greedy.first().filter(|_| is_shared(facts, id, queue)) else {
            continue;
        };
        let is_auto = facts.node(*first).consumer().is_some_and(|c| c.auto_ack);
        let message = format!(
            "{} has no limit on what it takes from {}, because {}. It is handed messages while it \
             is busy, even when another consumer is idle.",
            facts.name(*first),
            facts.name(id),
            if is_auto {
                "it acks automatically"
            } else {
                "prefetch 0 means unlimited"
            }
        );
        let is_uneven = consumers
            .iter()
            .any(|(_, c)| c.work_ms != consumers[0].1.work_ms);
        let case = cases.add(graded(is_uneven, Warning, Hint), *first, message);
        case.fix("Use manual acks and prefetch 1", move |r| {
            for id in &greedy {
                edit_consumer(r, *id, &|c| (c.auto_ack, c.prefetch) = (false, 1));
            }
        });
    }
}

pub fn ignored_prefetch(facts: &Facts, cases: &mut Cases) {
    for (id, _, consumer) in facts.document.consumers() {
        if consumer.auto_ack && consumer.prefetch > 0 {
            let message = format!(
                "{} acks automatically, so its prefetch of {} is ignored: prefetch limits only \
                 unacknowledged messages.",
                facts.name(id),
                grouped(consumer.prefetch.into())
            );
            let case = cases.add(Hint, id, message);
            case.fix("Use manual acks", move |r| {
                edit_consumer(r, id, &|c| c.auto_ack = false);
            });
        }
    }
}

pub fn shared_queue(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        if !is_shared(facts, id, queue) {
            continue;
        }
        let consumers: Vec<Id> = facts.consumers_of(id).iter().map(|(id, _)| *id).collect();
        let message = format!(
            "{} consumers share {}, so each message goes to one of them. That is how work is \
             divided. For each to get every message, give each its own queue.",
            grouped(consumers.len() as u64),
            facts.name(id)
        );
        let bindings: Vec<Id> = facts
            .routes
            .bindings_to(Destination::Queue(queue))
            .map(|binding| Id(facts.routes.binding(binding).tag))
            .collect();
        let case = cases.add(Hint, id, message);
        // With no binding to copy, a second queue would get nothing.
        if (1..=1000).contains(&(bindings.len() * consumers.len())) {
            case.fix("Give each its own queue", move |r| {
                for consumer in &consumers[1..] {
                    give_own_queue(r, *consumer, id, &bindings);
                }
            });
        }
    }
}

fn give_own_queue(repair: &mut Repair, consumer: Id, shared: Id, bindings: &[Id]) -> Option<()> {
    let queue = repair.document.node(shared).and_then(Node::queue)?.clone();
    let own = repair.add_queue(&repair.name_after(shared, ""), queue, shared)?;
    for id in bindings {
        let mut binding = Binding::clone(repair.document.bindings.get(id)?);
        binding.destination = own;
        repair.document.bind(binding);
    }
    edit_consumer(repair, consumer, &|consumer| {
        consumer.queues.retain(|queue| *queue != shared);
        consumer.queues.push(own);
    });
    Some(())
}
