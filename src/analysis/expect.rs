//! Whether a message reaches exactly the queues that it is expected to.

use crate::broker::{Message, Routes, Set, Text};
use crate::document::{code, exchange_name, list, message_name};
use crate::order::Order;

/// How often a message is routed to see whether chance decides.
const TRIES: u64 = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub passed: bool,
    /// A sentence that names the message.
    pub reason: String,
    /// The first queue that it misses or reaches against expectation, unless it is refused.
    pub surprise: Option<Text>,
}

/// A message that a broker refuses fails, even if it is expected nowhere.
pub fn verdict(routes: &Routes, message: &Message, expected: &[Text]) -> Verdict {
    let subject = format!(
        "Sent to {}, {}",
        exchange_name(&message.exchange),
        message_name(&message.routing_key, &message.headers)
    );
    if depends_on_chance(routes, message) {
        return Verdict {
            passed: false,
            reason: format!("{subject} can go elsewhere each time."),
            surprise: None,
        };
    }
    let (reached, refusal) = match routes.route(message) {
        Ok(routing) => (routing.queues, None),
        Err(refusal) => (Vec::new(), Some(refusal.reason)),
    };
    let reached: Vec<Text> = (reached.iter().map(|id| routes.queue(*id).name.clone())).collect();
    let (missed, extra) = (without(expected, &reached), without(&reached, expected));
    let outcome = match (&refusal, missed.is_empty(), extra.is_empty()) {
        (Some(reason), ..) => format!("is refused. {reason}"),
        (_, true, true) => format!("reaches {}.", queue_names(&without(expected, &[]))),
        (_, false, true) => format!("should reach {}, and does not.", queue_names(&missed)),
        (_, true, false) => format!("reaches {}, and should not.", queue_names(&extra)),
        (_, false, false) => format!(
            "should reach {}, and reaches {} instead.",
            queue_names(&missed),
            queue_names(&extra)
        ),
    };
    let surprise = missed.first().or(extra.first()).cloned();
    Verdict {
        passed: refusal.is_none() && surprise.is_none(),
        reason: format!("{subject} {outcome}"),
        surprise: surprise.filter(|_| refusal.is_none()),
    }
}

/// Whether the same message, published again, may reach other queues.
pub fn depends_on_chance(routes: &Routes, message: &Message) -> bool {
    let Ok(first) = routes.route(message) else {
        return false;
    };
    let differs = |serial| {
        let again = routes.route(&Message {
            serial,
            ..message.clone()
        });
        again.is_ok_and(|it| it.queues != first.queues)
    };
    first
        .exchanges()
        .any(|id| routes.exchange(id).kind.picks_one())
        && (2..=TRIES).any(differs)
}

pub fn queue_names(names: &[Text]) -> String {
    match names {
        [] => "no queue".into(),
        _ => list(&Vec::from_iter(names.iter().map(|name| code(name)))),
    }
}

/// Sorted, and each once.
fn without(names: &[Text], others: &[Text]) -> Vec<Text> {
    let mut seen: Set<&str> = others.iter().map(|name| &**name).collect();
    let kept = names.iter().filter(|name| seen.insert(name));
    let mut kept: Vec<Text> = kept.cloned().collect();
    kept.order();
    kept
}
