//! Which queues gain or lose messages between two topologies, over every routing key and all
//! headers. `CC` and `BCC` are left out. Exchanges and queues are the same when their names are.
//!
//! `compare` routes one message of every kind, which suits an exercise. A real topology has far
//! too many kinds, so this starts from the edges that differ, and searches for each queue alone.

mod catalog;
mod dead_letters;
mod graph;
mod questions;
mod sample;
mod search;
mod test;
mod trace;

pub use dead_letters::DeadLetterChange;

use super::Side;
use crate::analysis::expect::queue_names;
use crate::broker::{Map, Message, Set, Text};
use crate::document::{code, exchange_name};
use crate::order::Order;
use catalog::{Catalog, Node};
use graph::Graph;
use questions::{Question, Questions};
use search::{Search, Sender};
use test::ALWAYS;

/// How many of the keys in the drawings' scripts are tried as witnesses.
const FAMILIAR: usize = 32;

pub struct RoutingChange {
    pub queue: Text,
    pub gained: bool,
    /// It reaches the queue on one side only.
    pub witness: Message,
    /// The exchanges that it passes there, from the first to the last.
    pub path: Vec<Text>,
}

/// A part of which it is not known whether it changes.
pub struct Unfinished {
    pub exchange: Text,
    /// None, if it is not even known which are in question.
    pub queues: Vec<Text>,
    pub reason: String,
}

pub struct Changes {
    /// By exchange, then by queue.
    pub routing: Vec<RoutingChange>,
    pub dead_letters: Vec<DeadLetterChange>,
    pub unfinished: Vec<Unfinished>,
}

/// Why a question has no answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Gap {
    TooComplex,
    Hashed,
    Unpredictable(Node),
}

/// The queues left in doubt, by the exchange that is sent to and the cause.
#[derive(Default)]
struct Gaps(Map<(Node, Gap), Set<Node>>);

pub fn changes(old: Side, new: Side) -> Changes {
    let mut catalog = Catalog::new();
    let graphs = [old, new].map(|side| Graph::new(side.document, side.routes, &mut catalog));
    let sources = dead_letters::sources(&graphs, &mut catalog);
    let dead_ends: Set<Node> = sources.iter().filter_map(|it| it.exchange).collect();
    // Nobody publishes to a new exchange yet, but a queue may have been sending dead letters there.
    let is_known = |node: Node| graphs[0].exchanges.contains_key(&node);
    let counts = |node: Node| is_known(node) || dead_ends.contains(&node);
    let questions = Questions::new(&graphs, &catalog, &counts);
    let pinned = old.document.expectations.iter().map(|it| &it.message);
    let drafts = pinned
        .chain(new.document.drafts())
        .chain(old.document.drafts());
    let familiar: Vec<&str> = drafts.take(FAMILIAR).map(|it| &*it.routing_key).collect();
    let search = &mut Search::new(&graphs, &catalog, &questions, &familiar);

    let (mut routing, mut gaps) = (Vec::new(), Gaps::default());
    for question @ &Question {
        start,
        queue,
        gained,
        ..
    } in &questions.all
    {
        let own = usize::from(gained);
        if !is_known(start) || graphs[own].exchanges.get(&start) != Some(&false) {
            continue;
        }
        match search.answer(question, Sender::Producer, ALWAYS) {
            Ok(None) => {}
            Ok(Some(trial)) => {
                let path = trial.traces[own].path(queue);
                let mut path: Vec<Text> = path.map(|it| catalog.name(it.from).clone()).collect();
                path.reverse();
                search.spend(path.len());
                routing.push(RoutingChange {
                    queue: catalog.name(queue).clone(),
                    gained,
                    witness: trial.message.clone(),
                    path,
                });
            }
            Err(gap) => gaps.add(question, gap),
        }
    }
    let dead_letters = dead_letters::changes(search, &sources, &mut gaps);
    for exchange in &questions.unlisted {
        gaps.0.entry((*exchange, Gap::TooComplex)).or_default();
    }
    Changes {
        routing,
        dead_letters,
        unfinished: gaps.into_parts(&catalog),
    }
}

impl Gaps {
    fn add(&mut self, question: &Question, gap: Gap) {
        let queues = self.0.entry((question.start, gap)).or_default();
        queues.insert(question.queue);
    }

    fn into_parts(self, catalog: &Catalog) -> Vec<Unfinished> {
        let mut gaps = Vec::from_iter(self.0);
        gaps.order_by_key(|((exchange, gap), _)| (catalog.name(*exchange), *gap));
        let parts = gaps.into_iter().map(|((exchange, gap), queues)| {
            let exchange = catalog.name(exchange).clone();
            let mut queues = Vec::from_iter(queues.iter().map(|it| catalog.name(*it).clone()));
            queues.order();
            let who = match queues.is_empty() {
                true => "other queues".into(),
                false => queue_names(&queues),
            };
            let cause = match gap {
                Gap::TooComplex => "The bindings combine in too many ways.".into(),
                Gap::Hashed => {
                    "A hash decides, and the values that were tried showed no change.".into()
                }
                Gap::Unpredictable(blamed) => format!(
                    "{} chooses by chance, or has a type that is not simulated.",
                    code(catalog.name(blamed))
                ),
            };
            let from = exchange_name(&exchange);
            let reason =
                format!("What goes from {from} to {who} was not compared in full. {cause}");
            Unfinished {
                exchange,
                queues,
                reason,
            }
        });
        parts.collect()
    }
}
