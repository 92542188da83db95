//! Queues that fill faster than their consumers empty them.

use super::ranked;
use super::traffic::active;
use crate::broker::{Map, Routes, Text};
use crate::document::{Consumer, Document, Id, Reaction};

/// A shortfall below this share of the arrivals is rounding.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub struct Backlog {
    pub queue: Id,
    pub name: Text,
    pub consumers: usize,
    pub arriving_per_s: f64,
    /// The most that its consumers can finish.
    pub leaving_per_s: f64,
    /// Whether a TTL or a length limit ends the growth, by losing or refusing messages.
    pub is_limited: bool,
}

impl Backlog {
    pub fn growth_per_s(&self) -> f64 {
        self.arriving_per_s - self.leaving_per_s
    }
}

/// The messages a second that it takes out of its queues for good.
fn speed(consumer: &Consumer) -> f64 {
    let finished = match consumer.reaction {
        Reaction::Ask if !consumer.auto_ack => 0.0,
        _ => 1.0 - f64::from(consumer.nacked_percent(true)) / 100.0,
    };
    let give_up = consumer.give_up.as_ref();
    let finished = give_up.map_or(finished, |it| finished.max(1.0 / f64::from(it.after)));
    match finished > 0.0 {
        true => finished * 1000.0 / f64::from(consumer.work_ms),
        false => 0.0,
    }
}

pub fn backlogs(document: &Document, routes: &Routes, rates: &Map<Id, f64>) -> Vec<Backlog> {
    let by_queue = document.consumers_by_queue();
    let mut backlogs = Vec::new();
    // For each consumer, the places in `backlogs` of the queues that it serves.
    let mut served: Map<Id, Vec<usize>> = Map::default();
    for (id, node, _) in document.queues() {
        let (Some(rate), Some(queue)) = (rates.get(&id), routes.find_queue(&node.name)) else {
            continue;
        };
        let consumers = active(routes, queue, by_queue.get(&id).map_or(&[], Vec::as_slice));
        for (consumer, _) in consumers {
            served.entry(*consumer).or_default().push(backlogs.len());
        }
        let settings = routes.settings(queue);
        backlogs.push(Backlog {
            queue: id,
            name: node.name.clone(),
            consumers: consumers.len(),
            arriving_per_s: *rate,
            leaving_per_s: 0.0,
            is_limited: settings.ttl.is_some()
                || settings.max_length.is_some()
                || settings.max_length_bytes.is_some(),
        });
    }
    // A consumer of several queues divides its time by what those with one queue leave undone.
    for has_several in [false, true] {
        for (id, _, consumer) in document.consumers() {
            let Some(places) = served.get(&id).filter(|p| (p.len() > 1) == has_several) else {
                continue;
            };
            let undone: f64 = places.iter().map(|at| backlogs[*at].growth_per_s()).sum();
            let share = if speed(consumer) >= undone {
                1.0
            } else {
                speed(consumer) / undone
            };
            for at in places {
                backlogs[*at].leaving_per_s += backlogs[*at].growth_per_s() * share;
            }
        }
    }
    backlogs.retain(|backlog| backlog.growth_per_s() > backlog.arriving_per_s * ROUNDING);
    ranked(backlogs, Backlog::growth_per_s)
}
