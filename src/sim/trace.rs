//! One message, and all that it caused.

use std::rc::Rc;

use super::{Entry, LogEvent, Sim};
use crate::broker::{Message, Set, Text};

const MOST_MESSAGES: usize = 100;
const MOST_ENTRIES: usize = 2_000;

#[derive(Default)]
pub struct Trace {
    /// In the order of time.
    pub entries: Vec<Entry>,
    pub abridged: bool,
}

impl Trace {
    /// Each message with its sender, and followed by those that it caused.
    pub fn messages(&self) -> Vec<(&Rc<Message>, Option<&Text>)> {
        let mut tree: Vec<(&Rc<Message>, _)> = Vec::new();
        for entry in &self.entries {
            let LogEvent::Published {
                message, producer, ..
            } = &entry.what
            else {
                continue;
            };
            let place = message.extra.lineage.and_then(|own| {
                let after = 1 + tree.iter().position(|it| it.0.serial == own.cause)?;
                let is_below =
                    |it: &Message| it.extra.lineage.is_some_and(|it| it.depth >= own.depth);
                Some(after + tree[after..].iter().take_while(|it| is_below(it.0)).count())
            });
            tree.insert(place.unwrap_or(tree.len()), (message, producer.as_ref()));
        }
        tree
    }
}

impl Sim {
    /// From the first message of the chain that this one is in.
    pub fn trace(&self, serial: u64) -> Trace {
        let mut trace = Trace::default();
        let (mut first, mut since) = (serial, 0);
        for (back, entry) in self.journal.entries().rev().enumerate() {
            let Some(message) = published(entry) else {
                continue;
            };
            if message.serial == serial || first_of(message) == first {
                (first, since) = (first_of(message), back + 1);
                trace.abridged = message.serial != first;
            }
            if message.serial <= first {
                break;
            }
        }
        let entries = self.journal.entries();
        let (earlier, mut serials) = (entries.len() - since, Set::default());
        for entry in entries.skip(earlier) {
            let is_new = published(entry).is_some_and(|it| first_of(it) == first);
            let has_room = trace.entries.len() < MOST_ENTRIES;
            if is_new && serials.len() < MOST_MESSAGES {
                serials.insert(entry.serial);
            }
            match serials.contains(&entry.serial) {
                true if has_room => trace.entries.push(entry.clone()),
                is_own => {
                    trace.abridged |= is_own || is_new || matches!(entry.what, LogEvent::Thinned)
                }
            }
        }
        trace
    }
}

fn published(entry: &Entry) -> Option<&Message> {
    match &entry.what {
        LogEvent::Published { message, .. } => Some(message),
        _ => None,
    }
}

fn first_of(message: &Message) -> u64 {
    message.extra.lineage.map_or(message.serial, |it| it.first)
}
