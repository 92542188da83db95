//! A trace as a sequence diagram: who sent what to whom, in order.

use super::describe;
use crate::broker::Destination;
use crate::document::count;
use crate::document::wiring::visible;
use crate::interop::{Arrow, Sequence, Stroke};
use crate::sim::{LogEvent, Routed, Trace};

const MOST_ARROWS: usize = 300;
const MOST_PARTIES: usize = 40;

type Party<'a> = (&'static str, &'a str);

pub fn sequence(trace: &Trace) -> Sequence {
    let mut sequence = Sequence {
        abridged: trace.abridged,
        ..Sequence::default()
    };
    for entry in &trace.entries {
        let number = format!("#{}", entry.serial.unwrap_or_default());
        let mut add = |from: Party, to: Party, stroke, text: String| {
            add(&mut sequence, [from, to], stroke, text);
        };
        match &entry.what {
            LogEvent::Published {
                producer, message, ..
            } => {
                let kind = message.extra.lineage.map_or("producer", |_| "consumer");
                let from = (kind, producer.as_deref().unwrap_or("You"));
                let text = format!("{number} {}", visible(&message.routing_key));
                add(from, ("exchange", &message.exchange), Stroke::Message, text);
            }
            LogEvent::Routed(routed) => {
                let hops = routed.routing.hops.iter().filter(|hop| hop.first);
                for hop in hops.take(MOST_ARROWS) {
                    let (from, to) = (Destination::Exchange(hop.from), hop.to);
                    let [from, to] = [from, to].map(|end| party(routed, end));
                    add(from, to, Stroke::Message, number.clone());
                }
            }
            LogEvent::Delivered {
                queue,
                consumer,
                redelivered,
            } => {
                let text = number + if *redelivered { " again" } else { "" };
                add(
                    ("queue", queue),
                    ("consumer", consumer),
                    Stroke::Message,
                    text,
                );
            }
            LogEvent::Acked {
                queue, consumer, ..
            } => {
                let text = format!("ack {number}");
                add(
                    ("consumer", consumer),
                    ("queue", queue),
                    Stroke::Answer,
                    text,
                );
            }
            LogEvent::Rejected {
                queue,
                consumer,
                requeue,
            } => {
                let text = format!("{} {number}", if *requeue { "requeue" } else { "reject" });
                add(
                    ("consumer", consumer),
                    ("queue", queue),
                    Stroke::Trouble,
                    text,
                );
            }
            LogEvent::DeadLettered { queue, message } => {
                let text = format!("{number} {}", message.extra.deaths[0].reason.name());
                let to = ("exchange", &*message.exchange);
                add(("queue", queue), to, Stroke::Trouble, text);
            }
            LogEvent::GaveUp { consumer, attempts } => {
                let text = format!("gives up after {}", count(*attempts, "attempt"));
                add(
                    ("consumer", consumer),
                    ("consumer", consumer),
                    Stroke::Trouble,
                    text,
                );
            }
            LogEvent::Switched { consumer, .. } => {
                let text = describe(entry).replace('`', "");
                let text = text.strip_prefix(&**consumer).unwrap_or(&text);
                let (own, text) = (("consumer", &**consumer), text.trim_matches([' ', '.']));
                add(own, own, Stroke::Answer, text.into());
            }
            LogEvent::Returned { exchange, producer } => {
                let to = ("producer", producer.as_deref().unwrap_or("You"));
                add(
                    ("exchange", exchange),
                    to,
                    Stroke::Trouble,
                    number + " returned",
                );
            }
            LogEvent::Refused { exchange, .. } => {
                let own = ("exchange", &**exchange);
                add(own, own, Stroke::Trouble, number + " refused");
            }
            LogEvent::Lost { place, loss } => {
                let text = format!("{number} lost: {}", loss.label());
                add(("", place), ("", place), Stroke::Trouble, text);
            }
            _ => {}
        }
    }
    sequence
}

fn party(routed: &Routed, end: Destination) -> Party<'_> {
    match end {
        Destination::Queue(id) => ("queue", &routed.routes.queue(id).name),
        Destination::Exchange(id) => ("exchange", &routed.routes.exchange(id).name),
    }
}

/// A party of no kind is whichever has that name.
fn add(sequence: &mut Sequence, ends: [Party; 2], stroke: Stroke, text: String) {
    let has_room = sequence.arrows.len() < MOST_ARROWS;
    let parties = &mut sequence.parties;
    let ends = ends.map(|(kind, name)| {
        let is_it = |it: &(String, String)| it.1 == name && (kind.is_empty() || it.0 == kind);
        parties.iter().rposition(is_it).or_else(|| {
            (has_room && parties.len() < MOST_PARTIES).then(|| {
                let kind = if kind.is_empty() { "queue" } else { kind };
                parties.push((kind.into(), name.into()));
                parties.len() - 1
            })
        })
    });
    match ends {
        [Some(from), Some(to)] if has_room => sequence.arrows.push(Arrow {
            from,
            to,
            stroke,
            text,
        }),
        _ => sequence.abridged = true,
    }
}
