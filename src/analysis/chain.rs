//! What a service publishes for each message that it is given, on average.

use crate::broker::{Message, QueueId, Routes};
use crate::document::service::{Unsent, When};
use crate::document::{Consumer, Draft, Reaction, limits};

/// Each follow-up that can happen, with how many of it there are for one message of this queue.
pub fn follow_ups(
    consumer: &Consumer,
    routes: &Routes,
    queue: QueueId,
    message: &Message,
) -> Vec<(Result<Draft, Unsent>, f64)> {
    let dead_letters = routes.settings(queue).dead_letter_exchange.is_some();
    let outcomes = When::ALL.into_iter().zip(shares(consumer, dead_letters));
    let mut all = Vec::new();
    for (when, share) in outcomes.filter(|(_, share)| *share > 0.0) {
        let drafts = consumer.follow_ups(when, message);
        all.extend(drafts.into_iter().map(|draft| (draft, share)));
    }
    all
}

/// Successes, failures and messages given up. A rejected message is taken to come back if its
/// queue dead-letters it and the consumer counts attempts, as it would only do for a retry.
fn shares(consumer: &Consumer, dead_letters: bool) -> [f64; 3] {
    let comes_back = consumer.requeues() || (dead_letters && consumer.counts_attempts());
    let (mut left, mut successes, mut failures) = (1.0, 0.0, 0.0);
    for attempt in 1..=limits::ATTEMPTS + 1 {
        let failing = match consumer.reaction {
            _ if consumer.auto_ack => 0.0,
            Reaction::Ack | Reaction::Ask => 0.0,
            Reaction::Reject | Reaction::Requeue => 1.0,
            Reaction::Fail { percent, .. } => f64::from(percent) / 100.0,
            Reaction::FailFirst { attempts, .. } => f64::from(attempt <= attempts),
        };
        successes += left * (1.0 - failing);
        left *= failing;
        failures += left;
        if consumer.gives_up_at(attempt.into()) {
            return [successes, failures, left];
        }
        if !comes_back || left == 0.0 {
            break;
        }
    }
    [successes, failures, 0.0]
}
