//! The log and a message's journey, in words.

use crate::broker::{DeathReason, Message, Text};
use crate::document::{Device, code, count, duration};
use crate::sim::{Entry, Leg, LogEvent, Loss, Routed, Sim};

use super::{exchange_name, queue_names};

/// One line. "It" is the message that the entry is about.
pub fn describe(entry: &Entry) -> String {
    let producer_or = |name: &Option<Text>, nameless: &str| match name {
        Some(name) => code(name),
        None => nameless.into(),
    };
    match &entry.what {
        LogEvent::Published { producer, message, .. } => format!(
            "{} published {} to {}.",
            producer_or(producer, "You"),
            code(&message.routing_key),
            exchange_name(&message.exchange)
        ),
        LogEvent::Refused { exchange, refusal } => format!(
            "The broker refused the publish to {} ({}). {}",
            exchange_name(exchange),
            refusal.code,
            refusal.reason
        ),
        LogEvent::Routed(routed) => routing(routed),
        LogEvent::Returned { exchange, producer } => format!(
            "It was mandatory and reached no queue, so {} returned it to {}.",
            exchange_name(exchange),
            producer_or(producer, "you")
        ),
        LogEvent::Nacked { producer } => format!(
            "The broker told {} with a nack that a full queue refused it.",
            producer_or(producer, "you")
        ),
        LogEvent::Enqueued { queue } => format!("A copy arrived in {}.", code(queue)),
        LogEvent::Delivered { queue, consumer, redelivered } => {
            let again = if *redelivered { " again, marked redelivered" } else { "" };
            format!("{} delivered it to {}{again}.", code(queue), code(consumer))
        }
        LogEvent::Handled { consumer } => format!("{} finished working on it.", code(consumer)),
        LogEvent::Acked { queue, consumer, is_kept: true } => {
            format!("{} acked it, and reads on. It stays in {}.", code(consumer), code(queue))
        }
        LogEvent::Acked { queue, consumer, .. } => {
            format!("{} acked it, so {} let it go.", code(consumer), code(queue))
        }
        LogEvent::Rejected { queue, consumer, requeue } => {
            let outcome = if *requeue { "with requeue, so it goes back to" } else { "without requeue, so it dies in" };
            format!("{} nacked it {outcome} {}.", code(consumer), code(queue))
        }
        LogEvent::GaveUp { consumer, attempts } => format!("{} gave up on it after {}.", code(consumer), count(*attempts, "attempt")),
        LogEvent::Requeued { queue } => format!("It is back in {}, marked redelivered.", code(queue)),
        LogEvent::DeadLettered { queue, message } => format!(
            "{} dead-lettered it to {} with the key {}{}.",
            code(queue),
            exchange_name(&message.exchange),
            code(&message.routing_key),
            cause_of_death(message)
        ),
        LogEvent::Waiting { place, delay: Some(delay) } => format!("{} holds it for {}, as its `x-delay` asks.", code(place), duration(*delay)),
        LogEvent::Waiting { place, delay: None } => format!(
            "No queue took the dead letter. {} is `at-least-once`, so it keeps it and tries again in 3 minutes.",
            code(place)
        ),
        LogEvent::Lost { place, loss } => format!("Lost at {}. {}", exchange_name(place), loss.reason()),
        LogEvent::Switched { consumer, room, device, on } => {
            let verb = match (device, on) {
                (Device::Door, true) => "opened",
                (Device::Door, false) => "closed",
                (_, true) => "switched on",
                (_, false) => "switched off",
            };
            format!("{} {verb} the {} in {}.", code(consumer), device.name(), code(room))
        }
        LogEvent::Purged { queue, messages } => {
            format!("{} was purged of {}.", code(queue), count(*messages, "message"))
        }
        LogEvent::Gone { noun, name, reason } => format!("The {noun} {} is gone. {reason}", code(name)),
        LogEvent::Changed { noun, name, did } => format!("The {noun} {} {did}.", code(name)),
        LogEvent::Restarted => "The broker restarted.".into(),
        LogEvent::Thinned => "Traffic is heavy: for the rest of this second, routine steps are counted but not logged.".into(),
    }
}

fn routing(routed: &Routed) -> String {
    let exchange = match &*routed.routes.exchange(routed.routing.start).name {
        "" => "The default exchange".into(),
        name => code(name),
    };
    let what = if routed.message.extra.deaths.is_empty() {
        "it"
    } else {
        "the dead letter"
    };
    match &routed.routing.queues[..] {
        [] if !routed.routing.cut.is_empty() => format!(
            "{exchange} could only send {what} back to {}.",
            queue_names(&routed.routes, &routed.routing.cut, code)
        ),
        [] if !routed.routing.delayed.is_empty() => {
            format!("{exchange} sends {what} to no queue yet.")
        }
        [] => format!("{exchange} found no queue for {what}."),
        queues => format!(
            "{exchange} routed {what} to {}.",
            queue_names(&routed.routes, queues, code)
        ),
    }
}

/// Where a copy of the message is travelling at this moment, if one is.
pub fn underway(sim: &Sim, serial: u64) -> Option<&'static str> {
    let flight = sim
        .flights()
        .find(|flight| flight.message.serial == serial)?;
    Some(match &flight.leg {
        Leg::Publish { .. } => "On its way to the exchange.",
        Leg::Route(routed) => match routed.routing.queues.len() {
            0 => return None,
            1 => "On its way to the queue.",
            _ => "On its way to the queues.",
        },
        Leg::Return { .. } => "On its way back to the producer.",
        Leg::Deliver { .. } => "On its way to a consumer.",
        Leg::Requeue { .. } => "On its way back to its queue.",
        Leg::DeadLetter { .. } => "On its way to the dead-letter exchange.",
    })
}

/// `, because it expired (2 times now)`, or nothing for a message that never died.
pub fn cause_of_death(message: &Message) -> String {
    let Some(death) = message.extra.deaths.first() else {
        return String::new();
    };
    let cause = match death.reason {
        DeathReason::Rejected => "a consumer rejected it",
        DeathReason::Expired => "it expired",
        DeathReason::MaxLen => "the queue was over its limit",
        DeathReason::DeliveryLimit => "it passed the delivery limit",
    };
    match death.count {
        1 => format!(", because {cause}"),
        times => format!(", because {cause} ({} now)", count(times, "time")),
    }
}

/// What would have saved a message that was lost in this way.
pub fn remedy(loss: Loss) -> &'static str {
    match loss {
        Loss::NoRoute => {
            "To keep such messages, bind a queue that matches, or give the exchange an alternate exchange. A producer that sets `mandatory` gets them back."
        }
        Loss::Refused => {
            "Publish to an exchange that exists and is not internal, with properties that the broker accepts."
        }
        Loss::Expired => {
            "Raise the TTL, consume sooner, or give the queue a dead-letter exchange to keep what expires."
        }
        Loss::Overflow => {
            "Raise the limit or add consumers. A dead-letter exchange keeps what is dropped, and `reject-publish` tells the producer."
        }
        Loss::QueueFull => {
            "Raise the limit, add consumers, or have the producer send it again. `reject-publish-dlx` dead-letters what is refused."
        }
        Loss::Rejected => {
            "Give the queue a dead-letter exchange, and bind a queue to that, to keep what is rejected."
        }
        Loss::DeliveryLimit => {
            "Give the queue a dead-letter exchange, and bind a queue to that, to park messages that keep failing."
        }
        Loss::NoDeadLetterExchange => {
            "Naming a dead-letter exchange does not create it. Declare it, and bind a queue to it."
        }
        Loss::Cycle => {
            "To retry, have a consumer reject the message on each round. To keep it, dead-letter it to a queue outside the loop."
        }
        Loss::Purged => "To keep a queue's messages, consume them instead of purging.",
        Loss::QueueDeleted => {
            "Let a queue drain before you delete it, rename it or change its arguments. A policy changes limits without deleting it."
        }
        Loss::Restart => {
            "It takes both a persistent message and a durable queue, or else a quorum queue."
        }
        Loss::ConsumerGone => {
            "Use manual acks. The broker then keeps each message until the work is done, and delivers it again after a crash."
        }
        Loss::NoReplyTo => {
            "Give the request a `reply_to`: the name of a queue that the caller reads."
        }
        Loss::TooLong => {
            "Shorten the key or body under the consumer's Publishes, and look for a chain that feeds itself."
        }
        Loss::ChainCut => {
            "Publish with a key that does not lead back to this consumer. Check names the loop."
        }
        Loss::Overload => {
            "Purge a queue or add consumers, and look for a dead-letter loop that multiplies copies."
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Routing,
    Delivery,
    /// A message was lost, refused or sent back, or something is gone.
    Trouble,
    Change,
}

/// What the log files an entry under.
pub fn tone(entry: &Entry) -> Tone {
    use LogEvent::*;
    match &entry.what {
        Routed(routed) if routed.routing.queues.is_empty() && routed.routing.delayed.is_empty() => {
            Tone::Trouble
        }
        Published { .. } | Routed(_) | Enqueued { .. } | Waiting { .. } => Tone::Routing,
        Delivered { .. } | Handled { .. } | Acked { .. } | Switched { .. } => Tone::Delivery,
        Refused { .. }
        | Returned { .. }
        | Nacked { .. }
        | Rejected { .. }
        | GaveUp { .. }
        | Requeued { .. }
        | DeadLettered { .. }
        | Lost { .. }
        | Gone { .. } => Tone::Trouble,
        Purged { .. } | Changed { .. } | Restarted | Thinned => Tone::Change,
    }
}

/// Whether the log shows the entry for what was typed: `#12` for a message, or else words of its line.
pub fn is_found(entry: &Entry, search: &str) -> bool {
    let search = search.trim();
    if let Some(Ok(serial)) = search.strip_prefix('#').map(str::parse::<u64>) {
        return entry.serial == Some(serial);
    }
    search.is_empty() || {
        let line = describe(entry).to_lowercase();
        search
            .to_lowercase()
            .split_whitespace()
            .all(|word| line.contains(word))
    }
}
