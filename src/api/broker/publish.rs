//! `basic.publish`, with direct reply-to, which bypasses the queues.

use std::rc::Rc;

use super::connections::DIRECT_REPLY;
use super::{Broker, Effects, Failure};
use crate::api::outcome::{self, Pairs};
use crate::api::step::message;
use crate::broker::{Message, PublishResult, Refusal, Text};
use crate::document::saved::Fields;
use crate::document::{grouped, limits};

impl Broker {
    pub(super) fn publish(
        &mut self,
        step: &mut Fields,
        connection: Option<&str>,
        effects: &mut Effects,
    ) -> Result<Pairs, Failure> {
        let mut message = message(step, self.published + 1)?;
        self.published += 1;
        share(&mut message.exchange, &mut self.last_address.0);
        share(&mut message.routing_key, &mut self.last_address.1);
        let routing = self.core.route(&message)?;
        if message.extra.reply_to.as_deref() == Some(DIRECT_REPLY) {
            message.extra.reply_to = Some(self.reply_address(connection)?);
        }
        let copies = routing.queues.len() + routing.delayed.len();
        if self.core.held() + copies as u64 > limits::HELD_MESSAGES {
            let limit = grouped(limits::HELD_MESSAGES);
            let reason = format!("The broker is full: it holds {limit} messages at most.");
            return Err(Refusal { code: 506, reason }.into());
        }
        let is_reply = message.exchange.is_empty() && self.reply_directly(&message, effects);
        let is_reply = is_reply && !self.core.routes().dialect().returns_direct_replies;
        let routed = outcome::queue_names(self.core.routes(), &routing.queues);
        let ended = self.core.enqueue(&Rc::new(message), &routing);
        Ok(vec![
            ("routed", routed),
            (
                "returned",
                (ended == PublishResult::Returned && !is_reply).into(),
            ),
            ("nacked", (ended == PublishResult::Nacked).into()),
        ])
    }

    fn reply_address(&self, connection: Option<&str>) -> Result<Text, Refusal> {
        let replies = connection.and_then(|label| self.connections.get(label)?.replies.clone());
        let reason = "To ask for a direct reply, first consume `amq.rabbitmq.reply-to` with the same `connection`.";
        Ok(replies
            .ok_or_else(|| Refusal::precondition(reason.into()))?
            .1)
    }

    /// Returns whether its key is a reply address. That counts as routed even if nobody listens now.
    fn reply_directly(&self, message: &Message, effects: &mut Effects) -> bool {
        let Some(listener) = self.addresses.get(&message.routing_key) else {
            return false;
        };
        if let Some((name, _)) = listener
            .as_ref()
            .and_then(|label| self.connections[label].replies.as_ref())
        {
            effects.deliveries.push((
                vec![name.clone()],
                outcome::delivery(name, message, false, None),
            ));
        }
        true
    }
}

/// A long run of messages then holds one copy of its exchange's name, and of its key.
fn share(text: &mut Text, last: &mut Text) {
    match text == last {
        true => *text = last.clone(),
        false => *last = text.clone(),
    }
}
