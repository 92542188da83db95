//! Messages that are lost: what an edit costs in words, and which keys went nowhere.

use std::rc::Rc;

use super::{Editor, Notice};
use crate::broker::{Map, Text};
use crate::document::{Document, Id, code, count};
use crate::sim::{LogEvent, Loss};
use crate::topology::declares_alike;

/// How many of the log's latest entries are searched for lost keys.
const RECENT: usize = 2_000;

impl Editor {
    /// Runs the changed drawing, and says what that costs.
    pub(super) fn run_instead(&mut self, document: Rc<Document>) {
        let (before, earlier) = (self.document().clone(), self.sim.doomed());
        self.sim.edit(document.clone());
        let doomed = self.sim.doomed();
        let queue_went = || why_a_queue_went(&before, &document).to_string();
        let mut said = String::new();
        let mut say = |tense: &str, lost: u64, place: &str, why: &dyn Fn() -> String| {
            if lost > 0 {
                said += &format!(
                    "That {tense} {}{place}: {}. ",
                    count(lost, "message"),
                    why()
                );
            }
        };
        for (loss, lost) in self.sim.cost() {
            say("cost", *lost, "", &|| match loss {
                Loss::QueueDeleted => queue_went(),
                Loss::ConsumerGone => {
                    "with automatic acks, the broker had forgotten what it sent to the consumer"
                        .into()
                }
                other => other.label().into(),
            });
        }
        let copies = doomed.copies.saturating_sub(earlier.copies);
        say("will cost", copies, " on the way", &queue_went);
        let refused = doomed.refused.saturating_sub(earlier.refused);
        say("will cost", refused, " on the way", &|| {
            let name = code(&doomed.exchange);
            match self.routes().find_exchange(&doomed.exchange) {
                Some(_) => format!("{name} now refuses what was sent to it"),
                None => format!("the broker no longer has an exchange called {name}"),
            }
        });
        if !said.is_empty() {
            self.screen.notice = Some(Notice::info(said.trim_end()));
        }
    }

    /// By exchange, the keys of recent messages that reached no queue, the latest first. The key
    /// in the publish bar counts, if its exchange has lost none.
    pub(super) fn lost_keys(&self) -> Map<Id, Vec<Text>> {
        let mut keys: Map<Id, Vec<Text>> = Map::default();
        for entry in self.sim.log().rev().take(RECENT) {
            if let LogEvent::Routed(routed) = &entry.what
                && routed.routing.queues.is_empty()
            {
                for exchange in routed.routing.exchanges() {
                    let id = Id(routed.routes.exchange(exchange).tag);
                    let key = routed.message.routing_key.clone();
                    keys.entry(id).or_default().push(key);
                }
            }
        }
        let draft = &self.composer.draft;
        let aimed_at = self.document().exchange_named(&draft.exchange);
        if let Some(id) = aimed_at.filter(|_| !draft.routing_key.is_empty()) {
            keys.entry(id).or_insert(vec![draft.routing_key.clone()]);
        }
        keys
    }
}

fn why_a_queue_went(before: &Document, after: &Document) -> &'static str {
    let queues = || before.queues().map(|(id, old, _)| (old, after.node(id)));
    if before.settings.dialect != after.settings.dialect {
        "nothing carries over to another broker"
    } else if queues().any(|(_, new)| new.is_none()) {
        "a deleted queue takes its messages with it"
    } else if queues().any(|(old, new)| !declares_alike(old, new)) {
        "a broker cannot change a queue, only delete it and declare it again"
    } else {
        "the broker deleted a queue that went with its consumer"
    }
}
