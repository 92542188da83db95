//! What a clean restart of the broker would lose.

use super::{Cases, Facts, Hint, Warning, graded};
use crate::analysis::check::fix::Repair;
use crate::broker::{Map, Set};
use crate::document::{Exchange, Id, Kind, Queue, count};

pub fn make_durable(repair: &mut Repair, id: Id) {
    repair.edit(id, &|kind| {
        if let Kind::Exchange(Exchange { durable, .. }) | Kind::Queue(Queue { durable, .. }) = kind
        {
            *durable = true;
        }
    });
}

pub fn persistent_in_transient(facts: &Facts, cases: &mut Cases) {
    let mut reported = Set::default();
    for sent in facts.sent.iter().filter(|sent| sent.draft.persistent) {
        for queue in sent.queues() {
            if facts.routes.queue(*queue).durable || !reported.insert(*queue) {
                continue;
            }
            let id = facts.queue_id(*queue);
            let message = format!(
                "{} sends persistent messages, but {} is not durable. A restart deletes the queue \
                 and everything in it.",
                facts.name(sent.producer),
                facts.name(id)
            );
            let case = cases.add(Warning, id, message);
            case.fix("Make it durable", move |r| make_durable(r, id));
        }
    }
}

pub fn lost_bindings(facts: &Facts, cases: &mut Cases) {
    let mut bindings: Map<Id, u64> = Map::default();
    for link in &facts.links {
        *bindings.entry(link.binding.source).or_default() += 1;
        if link.binding.destination != link.binding.source {
            *bindings.entry(link.binding.destination).or_default() += 1;
        }
    }
    for (id, node) in &facts.document.nodes {
        let (durable, auto_delete) = match &node.kind {
            Kind::Queue(queue) if !queue.exclusive && !queue.server_named => {
                (queue.durable, queue.auto_delete)
            }
            Kind::Exchange(x) if !facts.dialect().transient_exchanges_survive => {
                (x.durable, x.auto_delete)
            }
            _ => continue,
        };
        if let Some(bindings) = bindings.get(id).filter(|_| !durable) {
            let id = *id;
            let message = format!(
                "{} is not durable, so a restart deletes it and its {}. Messages miss it until a \
                 program declares and binds it again.",
                facts.name(id),
                if *bindings == 1 {
                    "binding".into()
                } else {
                    count(*bindings, "binding")
                }
            );
            // What deletes itself is meant to be temporary.
            let case = cases.add(graded(auto_delete, Hint, Warning), id, message);
            case.fix("Make it durable", move |r| make_durable(r, id));
        }
    }
}
