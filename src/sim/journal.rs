//! The bounded memory of what happened. A rewind cuts it back, and the replay writes it again.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Entry, LogEvent, Record};
use crate::broker::Routes;

/// In plain entries. A routing weighs more, with its hops and the topology that it keeps alive.
const MOST_WEIGHT: usize = 200_000;
/// How many of the latest entries make up the log. Journeys reach further back.
const LOG_ENTRIES: usize = 5_000;
/// A long journey keeps this many steps from its start, and as many from its end.
const JOURNEY_ENDS: usize = 100;

#[derive(Default)]
pub struct Journal {
    entries: VecDeque<(Entry, usize)>,
    weight: usize,
    /// Entries ever written, so that a place in the journal outlives forgetting.
    written: u64,
    latest_routes: Option<Rc<Routes>>,
}

impl Journal {
    pub fn written(&self) -> u64 {
        self.written
    }

    /// `topology` is the number of things drawn.
    pub fn write(&mut self, entry: Entry, topology: usize) {
        let mut weight = 1;
        if let LogEvent::Routed(routed) = &entry.what {
            weight += routed.routing.hops.len() / 4;
            let before = self.latest_routes.replace(routed.routes.clone());
            if before.is_some_and(|before| !Rc::ptr_eq(&before, &routed.routes)) {
                weight += topology * 4;
            }
        }
        let weight = weight.min(MOST_WEIGHT / 3);
        self.weight += weight;
        self.written += 1;
        self.entries.push_back((entry, weight));
        while self.weight > MOST_WEIGHT {
            self.weight -= self.entries.pop_front().expect("it has weight").1;
        }
    }

    pub fn cut_back_to(&mut self, written: u64) {
        let surplus = self.written - written;
        let kept = (self.entries.len() as u64).saturating_sub(surplus) as usize;
        self.weight -= self.entries.drain(kept..).map(|e| e.1).sum::<usize>();
        self.written = written;
    }

    pub fn log(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator + Clone {
        let first = self.entries.len().saturating_sub(LOG_ENTRIES);
        self.entries.range(first..).map(|(entry, _)| entry)
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator {
        self.entries.iter().map(|(entry, _)| entry)
    }

    pub fn record(&self, serial: u64) -> Option<Record> {
        let mut steps = Vec::new();
        let (mut thinned, mut whole) = (false, false);
        for (entry, _) in self.entries.iter().rev() {
            thinned |= matches!(entry.what, LogEvent::Thinned);
            if entry.serial == Some(serial) {
                steps.push(entry);
                whole = matches!(entry.what, LogEvent::Published { .. });
                if whole {
                    break;
                }
            }
        }
        steps.reverse();
        let middle = JOURNEY_ENDS..steps.len().saturating_sub(JOURNEY_ENDS);
        let abridged = thinned || !whole || !middle.is_empty();
        if !middle.is_empty() {
            steps.drain(middle);
        }
        let routings = steps.iter().filter_map(|entry| match &entry.what {
            LogEvent::Routed(routed) => Some(routed.clone()),
            _ => None,
        });
        let routings: Vec<_> = routings.collect();
        let (message, producer) = match &steps.first()?.what {
            LogEvent::Published { message, from, .. } => (message, *from),
            _ => routings
                .first()
                .map(|first| (&first.message, first.producer))?,
        };
        Some(Record {
            message: message.clone(),
            producer,
            journey: steps.iter().map(|&entry| entry.clone()).collect(),
            routings,
            abridged,
        })
    }
}
