//! Recent-history exchanges, which hand their latest messages to whatever is bound later.

use std::rc::Rc;

use super::Broker;
use crate::{Destination, ExchangeId, Message, Routing, Value};

const USUAL_LENGTH: i64 = 20;
/// Our own limit.
const GREATEST_LENGTH: i64 = 10_000;

impl Broker {
    pub(super) fn remember(&mut self, message: &Rc<Message>, routing: &Routing) {
        if message.headers.get("x-recent-history-no-store") == Some(&Value::Bool(true)) {
            return;
        }
        for id in routing
            .exchanges()
            .filter(|id| !routing.delayed.contains(id))
        {
            if let Some(history) = self.histories.get_mut(&id) {
                let length = self
                    .routes
                    .exchange(id)
                    .arguments
                    .int("x-recent-history-length");
                if history.len() as i64 >= length.unwrap_or(USUAL_LENGTH).min(GREATEST_LENGTH) {
                    history.pop_front();
                }
                history.push_back(message.clone());
            }
        }
    }

    /// For a new binding. Into an exchange it goes newest first, and stops at a message that
    /// reaches no queue. Returns whether it got to the end.
    pub(super) fn replay(&mut self, from: ExchangeId, to: Destination) -> bool {
        let (history, routes) = (
            self.histories.get(&from).cloned().unwrap_or_default(),
            self.routes.clone(),
        );
        match to {
            Destination::Queue(queue) => {
                for message in &history {
                    self.arrive(queue, message, routes.settings(queue));
                }
                true
            }
            Destination::Exchange(next) => history.iter().rev().all(|message| {
                let routing = routes.route_from(next, message).unwrap_or_default();
                self.enqueue(message, &routing);
                !routing.queues.is_empty()
            }),
        }
    }
}
