//! The queues whose dead letters end up somewhere else.

use super::catalog::{Catalog, Node};
use super::graph::Graph;
use super::questions::Question;
use super::search::{Search, Sender, dead};
use super::test::{ALWAYS, Claim, Test, TestId};
use super::{Gap, Gaps};
use crate::broker::{Destination, Map, Message, QueueId, Routes, Text};
use crate::order::Order;

/// For a queue whose own settings differ, the kinds of message that are tried.
const TRIED: usize = 8;

pub struct DeadLetterChange {
    pub queue: Text,
    /// As it goes to the dead-letter exchange, in the new topology if that has one.
    pub witness: Message,
    /// The queues that it reaches, sorted.
    pub before: Vec<Text>,
    pub after: Vec<Text>,
}

/// A queue that both sides have, with a dead-letter exchange on either.
pub struct Source {
    ids: [QueueId; 2],
    /// Its dead-letter exchange, if that and its key are the same on both sides.
    pub exchange: Option<Node>,
    /// Each of its dead letters passes one of these.
    tests: Vec<TestId>,
}

pub fn sources([old, new]: &[Graph; 2], catalog: &mut Catalog) -> Vec<Source> {
    let mut sources = Vec::new();
    for id in new.routes.queues() {
        let Some(old_id) = old.routes.find_queue(&new.routes.queue(id).name) else {
            continue;
        };
        let (before, after) = (target(old.routes, old_id), target(new.routes, id));
        let arrivals = || {
            // The default exchange's binding is the first, and says the least.
            let edges = new.edges_into(new.node(Destination::Queue(id))).iter();
            let tests = edges.rev().map(|edge| edge.least_test());
            let known = |test| {
                if matches!(catalog.test(test), Test::Unknown(_)) {
                    ALWAYS
                } else {
                    test
                }
            };
            tests.map(known).collect()
        };
        let (exchange, tests) = match after {
            _ if before != after => (None, arrivals()),
            None => continue,
            Some((name, None)) => (Some(name), arrivals()),
            Some((name, Some(key))) => (Some(name), vec![catalog.add_test(Test::Key(key.clone()))]),
        };
        sources.push(Source {
            ids: [old_id, id],
            exchange: exchange.map(|name| catalog.exchange(name)),
            tests,
        });
    }
    sources
}

/// The dead-letter exchange, and the key that replaces a message's own.
fn target(routes: &Routes, queue: QueueId) -> Option<(&Text, Option<&Text>)> {
    let settings = routes.settings(queue);
    let exchange = settings.dead_letter_exchange.as_ref()?;
    Some((exchange, settings.dead_letter_key.as_ref()))
}

pub fn changes(search: &mut Search, sources: &[Source], gaps: &mut Gaps) -> Vec<DeadLetterChange> {
    let mut open: Map<Node, Vec<&Question>> = Map::default();
    for source in sources {
        open.extend(source.exchange.map(|exchange| (exchange, Vec::new())));
    }
    let questions = search.questions;
    for question in &questions.all {
        if let Some(open) = open.get_mut(&question.start) {
            match search.answer(question, Sender::Queue, ALWAYS) {
                Ok(None) => {}
                Ok(Some(_)) => open.push(question),
                Err(gap) => gaps.add(question, gap),
            }
        }
    }
    let mut changes = Vec::new();
    for source in sources {
        changes.extend(match source.exchange {
            Some(exchange) => proven(search, source, &open[&exchange], gaps),
            None => sampled(search, source),
        });
    }
    changes.order_by(|a, b| a.queue.cmp(&b.queue));
    changes
}

/// The exchange is the same, so only a change in what it does with some message can tell.
fn proven(
    search: &mut Search,
    source: &Source,
    questions: &[&Question],
    gaps: &mut Gaps,
) -> Option<DeadLetterChange> {
    for question in questions {
        for test in &source.tests {
            match search.answer(question, Sender::Queue, *test) {
                Ok(None) => {}
                Ok(Some(trial)) => return change(search, source, &trial.message),
                Err(Gap::TooComplex) => {
                    gaps.add(question, Gap::TooComplex);
                    return None;
                }
                Err(gap) => gaps.add(question, gap),
            }
        }
    }
    None
}

/// The change of settings is reported in any case. This only shows what comes of it.
fn sampled(search: &Search, source: &Source) -> Option<DeadLetterChange> {
    let tests = source.tests.iter().take(TRIED).filter(|_| search.spend(1));
    let mut messages = tests.filter_map(|test| search.sample(&[Claim::passes(*test)]).ok()?);
    messages.find_map(|message| change(search, source, &message))
}

fn change(search: &Search, source: &Source, message: &Message) -> Option<DeadLetterChange> {
    let mut witness = message.clone();
    witness.extra.deaths.clear();
    let [before, after] = [0, 1].map(|side| {
        let routes = search.graphs[side].routes;
        let Some((exchange, key)) = target(routes, source.ids[side]) else {
            return Vec::new();
        };
        witness.exchange = exchange.clone();
        witness.routing_key = key.unwrap_or(&message.routing_key).clone();
        let routing = routes.route(&dead(witness.clone())).unwrap_or_default();
        search.spend(routing.cost());
        let names = routing
            .queues
            .iter()
            .map(|id| routes.queue(*id).name.clone());
        let mut names: Vec<Text> = names.collect();
        names.order();
        names
    });
    (before != after).then(|| DeadLetterChange {
        queue: search.graphs[1].routes.queue(source.ids[1]).name.clone(),
        witness,
        before,
        after,
    })
}
