//! Retry and expiry designs that lose or misplace messages, although each part is valid.

use super::{Cases, Facts, Hint, Warning, graded};
use crate::broker::{Map, Overflow, QueueId, Set};
use crate::document::{count, grouped};

pub fn delivery_limit(facts: &Facts, cases: &mut Cases) {
    let made_for = facts.written.and_then(|it| it.made_for);
    for (id, queue) in facts.queues() {
        let settings = facts.routes.settings(queue);
        let Some(limit) = settings.delivery_limit else {
            continue;
        };
        let is_default = Some(limit) == facts.dialect().default_delivery_limit;
        let is_new = is_default && made_for.is_some_and(|it| it.default_delivery_limit.is_none());
        let is_dropped = settings.dead_letter_exchange.is_none();
        if !is_dropped && !is_new {
            continue;
        }
        let message = format!(
            "{} has a delivery limit of {}{}. A message that has failed {} is {}.",
            facts.name(id),
            grouped(limit),
            if is_default {
                ", as a quorum queue has by default since RabbitMQ 4.0"
            } else {
                ""
            },
            count(limit.saturating_add(1), "delivery"),
            if is_dropped {
                "dropped, since the queue has no dead-letter exchange"
            } else {
                "dead-lettered"
            }
        );
        let requeues = facts
            .consumers_of(id)
            .iter()
            .any(|(_, it)| it.nacked_percent(true) > 0);
        let case = cases.add(
            graded(
                is_dropped && (is_new || requeues || !is_default),
                Warning,
                Hint,
            ),
            id,
            message,
        );
        if is_dropped {
            case.fix("Add a dead-letter exchange", move |r| {
                r.catch_with(id, "x-dead-letter-exchange", ".dead")
            });
        }
    }
}

/// The queues whose dead letters each queue gets.
pub fn senders(facts: &Facts) -> Map<QueueId, Vec<QueueId>> {
    let mut senders: Map<QueueId, Vec<QueueId>> = Map::default();
    for letter in facts
        .dead_letters
        .iter()
        .take_while(|it| facts.dead_letter_work.spend(it.reaches.len() / 4))
    {
        for queue in letter.reaches.iter().filter(|it| **it != letter.queue) {
            let known = senders.entry(*queue).or_default();
            known.extend((known.last() != Some(&letter.queue)).then_some(letter.queue));
        }
    }
    senders
}

/// Queues share a wait queue, and its fixed key leads back to only some of them.
pub fn misdirected(facts: &Facts, cases: &mut Cases) {
    let senders = senders(facts);
    for letter in &facts.dead_letters {
        let settings = facts.routes.settings(letter.queue);
        let has_fixed_way = settings.ttl.is_some() && settings.dead_letter_key.is_some();
        let Some(senders) = senders.get(&letter.queue).filter(|_| has_fixed_way) else {
            continue;
        };
        let reached: Set<QueueId> = letter.reaches.iter().copied().collect();
        // A queue with a TTL of its own is an earlier step of the wait.
        let is_left_out =
            |it: &&QueueId| !reached.contains(it) && facts.routes.settings(**it).ttl.is_none();
        if let Some(left_out) = senders.iter().find(is_left_out)
            && senders.iter().any(|it| reached.contains(it))
        {
            let (id, wait) = (facts.queue_id(*left_out), facts.queue_id(letter.queue));
            let message = format!(
                "What {} rejects waits in {}, and then goes to {} instead of coming back. Give each queue its own wait queue.",
                facts.name(id),
                facts.name(wait),
                facts.queue_names(&letter.reaches)
            );
            cases.add(Warning, id, message).with(wait);
        }
    }
}

pub fn lossy_wait(facts: &Facts, cases: &mut Cases) {
    let senders = senders(facts);
    for (id, queue) in facts.queues() {
        let settings = facts.routes.settings(queue);
        let (is_fed, passes_on) = (
            senders.contains_key(&queue),
            settings.dead_letter_exchange.is_some(),
        );
        let name = facts.node(id).name.to_ascii_lowercase();
        let sounds_like_wait = ["retry", "wait", "delay"]
            .iter()
            .any(|word| name.contains(word));
        let waits = settings.ttl.is_some() && passes_on;
        let is_bounded = settings.max_length.or(settings.max_length_bytes).is_some();
        let (is_likely, problem) = match (settings.expires, settings.ttl) {
            (Some(expires), ttl) if waits || is_fed => (
                ttl.is_some_and(|ttl| expires <= ttl),
                "has `expires`. When a queue expires its messages are deleted, not dead-lettered, and neither a publish nor a dead letter keeps it alive",
            ),
            (_, Some(_)) if !passes_on && (is_fed || sounds_like_wait) => (
                sounds_like_wait,
                "has a message TTL and no dead-letter exchange, so what waits there is dropped when it expires, and never retried",
            ),
            _ if is_fed && is_bounded && settings.overflow == Overflow::RejectPublish => (
                false,
                "rejects publishes when it is full. Nobody hears that of a dead letter, which is lost unless its quorum queue sends it `at-least-once`",
            ),
            _ if waits
                && is_bounded
                && settings.overflow == Overflow::DropHead
                && (is_fed || sounds_like_wait) =>
            {
                (
                    false,
                    "has a length limit. When it is full its oldest message is dead-lettered at once, before its delay is over",
                )
            }
            _ => continue,
        };
        cases.add(
            graded(is_likely, Warning, Hint),
            id,
            format!("{} {problem}.", facts.name(id)),
        );
    }
}
