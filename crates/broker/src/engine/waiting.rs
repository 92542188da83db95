//! Messages that are in no queue and wait for their time: those that a delayed exchange holds back,
//! and the dead letters that an `at-least-once` queue has yet to pass on.

use std::rc::Rc;

use super::Broker;
use crate::{Destination, Event, ExchangeId, Message, Millis, QueueId, Routing, Value};

/// Stands for no queue among the timers.
pub const NO_QUEUE: QueueId = QueueId(u32::MAX);

/// RabbitMQ's `dead_letter_worker_publisher_confirm_timeout`.
const RETRY_MS: Millis = 180_000;

#[derive(Clone)]
pub struct Waiting {
    message: Rc<Message>,
    holder: Destination,
    /// The queues that refused a dead letter. With none, it goes to all that it is routed to.
    refused_by: Vec<QueueId>,
}

impl Broker {
    fn wait(&mut self, span: Millis, waiting: Waiting) {
        let number = self.next_sequence();
        self.timers
            .insert(((self.now.saturating_add(span), number), NO_QUEUE));
        self.waiting.insert(number, waiting);
        self.held += 1;
    }

    /// The message comes out with its `x-delay` negated, so that nothing delays it again.
    pub(super) fn delay(&mut self, exchange: ExchangeId, message: &Message) {
        let delay = message.delay().unwrap_or(0);
        let message = Rc::new(Message {
            headers: message
                .headers
                .overlaid(vec![("x-delay".into(), Value::Int(-(delay as i64)))]),
            mandatory: false,
            ..message.clone()
        });
        let holder = Destination::Exchange(exchange);
        self.wait(
            delay,
            Waiting {
                message,
                holder,
                refused_by: Vec::new(),
            },
        );
    }

    /// The queue that answers for this dead letter until another has taken it, if one does.
    pub fn guarantor(&self, letter: &Message) -> Option<QueueId> {
        let queue = self
            .routes
            .find_queue(&letter.extra.deaths.first()?.queue)?;
        self.routes.settings(queue).at_least_once.then_some(queue)
    }

    /// For a dead letter that did not get through. Returns whether its queue will try again.
    pub fn keep(&mut self, letter: &Rc<Message>, refused_by: Vec<QueueId>) -> bool {
        let Some(id) = self.guarantor(letter) else {
            return false;
        };
        let kept = &mut self.queues.at_mut(id.0).kept;
        *kept = (kept.0 + 1, kept.1 + letter.body.len() as u64);
        let (message, holder) = (letter.clone(), Destination::Queue(id));
        self.wait(
            RETRY_MS,
            Waiting {
                message,
                holder,
                refused_by,
            },
        );
        self.review(id, self.routes.clone().settings(id));
        true
    }

    /// What waited in an exchange or a queue that has since been deleted goes with it.
    pub(super) fn release(&mut self, number: u64) {
        let Waiting {
            message,
            holder,
            refused_by,
        } = self.waiting.remove(&number).expect("its timer was set");
        self.held -= 1;
        let routes = self.routes.clone();
        let mut routing: Routing = match holder {
            _ if !routes.contains(holder) => return,
            Destination::Exchange(id) => routes.route_from(id, &message).unwrap_or_default(),
            Destination::Queue(id) => {
                let kept = &mut self.queues.at_mut(id.0).kept;
                *kept = (kept.0 - 1, kept.1 - message.body.len() as u64);
                self.review(id, routes.settings(id));
                routes.route_now(&message).unwrap_or_default()
            }
        };
        if !refused_by.is_empty() {
            routing.queues.retain(|queue| refused_by.contains(queue));
        }
        self.events
            .push(Event::Released(Box::new((message, routing))));
    }
}
