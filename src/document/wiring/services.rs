//! The lines that leave a consumer. What it sends through the default exchange runs there if that
//! is drawn, and otherwise straight to the queue.

use super::{Ends, visible};
use crate::broker::{Map, Routes};
use crate::document::service::When;
use crate::document::{Document, Id, count};

/// Requests that are routed to find out which consumer replies to which queue.
const REQUESTS: usize = 200;
/// Reply queues that one consumer has a line to.
const REPLY_LINES: usize = 12;

/// Each consumer with an exchange that it publishes to, and then with a queue that it names.
pub fn targets<'a>(document: &'a Document, routes: &Routes) -> [Vec<(Id, &'a str)>; 2] {
    let (mut exchanges, mut queues) = (Vec::new(), Vec::new());
    let mut reply_queues = None;
    for (id, _, consumer) in document.consumers() {
        let mut has_replied = false;
        for publish in &consumer.publishes {
            exchanges.push((id, &*publish.exchange));
            if publish.reply && !std::mem::replace(&mut has_replied, true) {
                let known = reply_queues.get_or_insert_with(|| asked_of(document, routes));
                let own = consumer
                    .queues
                    .iter()
                    .filter_map(|it| known.get(&Some(*it)));
                let mut own = own.peekable();
                // Further down a chain, a request may have come from anyone.
                let any = known.get(&None).filter(|_| own.peek().is_none());
                queues.extend(
                    own.chain(any)
                        .flatten()
                        .take(REPLY_LINES)
                        .map(|name| (id, *name)),
                );
            } else if !publish.reply && publish.exchange.is_empty() {
                queues.push((id, &*publish.key));
            }
        }
        if let Some(give_up) = consumer.give_up.as_ref().filter(|it| !it.queue.is_empty()) {
            exchanges.push((id, ""));
            queues.push((id, &*give_up.queue));
        }
    }
    [exchanges, queues]
}

/// The `reply_to` of the scripts' messages, by the queue that they reach, and all under `None`.
fn asked_of<'a>(document: &'a Document, routes: &Routes) -> Map<Option<Id>, Vec<&'a str>> {
    let mut asked: Map<Option<Id>, Vec<&str>> = Map::default();
    let requests = document.drafts();
    let requests = requests.filter_map(|it| Some((it, it.reply_to.as_deref()?)));
    for (draft, reply_to) in requests.take(REQUESTS) {
        let routing = routes.route(&draft.to_message(1));
        let reached = routing.iter().flat_map(|routing| &routing.queues);
        let reached = reached.map(|queue| Some(Id(routes.queue(*queue).tag)));
        for queue in reached.chain([None]) {
            let names = asked.entry(queue).or_default();
            if names.len() < REPLY_LINES && !names.contains(&reply_to) {
                names.push(reply_to);
            }
        }
    }
    asked
}

/// One for each publish along the wire. A producer's has none.
pub fn texts(document: &Document, ends: Ends) -> Vec<String> {
    let consumer = document.node(ends.from).and_then(|node| node.consumer());
    let Some((consumer, target)) = consumer.zip(document.node(ends.to)) else {
        return Vec::new();
    };
    let publishes = consumer.publishes.iter().filter(|it| it.goes_to(target));
    let own = publishes.map(|publish| {
        let when = match publish.when {
            When::Success => "",
            When::Failure => "fails: ",
            When::GivingUp => "gives up: ",
        };
        match publish.reply {
            true => format!("{when}reply"),
            false => format!("{when}{}", visible(&publish.key)),
        }
    });
    let parks = consumer.give_up.iter().filter(|it| it.goes_to(target));
    let parks = parks.map(|it| format!("after {}", count(it.after.into(), "attempt")));
    own.chain(parks).collect()
}
