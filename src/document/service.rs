//! What a consumer publishes when it has handled a message, and when it gives up on one.

use std::rc::Rc;

use super::{Consumer, Document, Draft, Id, Node, Reaction, limits};
use crate::broker::{Message, Set, Table, Text};
use crate::random::splitmix64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum When {
    #[default]
    Success,
    /// At each attempt that fails.
    Failure,
    GivingUp,
}

impl When {
    pub const ALL: [Self; 3] = [Self::Success, Self::Failure, Self::GivingUp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::GivingUp => "give_up",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|when| when.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Publish {
    pub when: When,
    /// It goes to the queue in `reply_to`, so its exchange and key are empty.
    pub reply: bool,
    pub exchange: Text,
    /// This and the body are templates: see [`pieces`].
    pub key: Text,
    pub body: Text,
    pub headers: Table,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GiveUp {
    /// The attempt at which a failure is acked, and not tried again.
    pub after: u32,
    /// The queue that gets a copy through the default exchange. Empty for none.
    pub queue: Text,
}

/// Why a consumer has no message to publish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsent {
    NoReplyTo,
    TooLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Key,
    /// Of the key, counted from 1.
    Word(usize),
    Body,
}

/// The pseudo-queue of a caller's own channel, which a drawing does not have.
pub const DIRECT_REPLY_TO: &str = "amq.rabbitmq.reply-to";

pub const SAME_BODY: &str = "{body}";

/// `{key}`, `{body}` and `{1}` to `{9}` stand for parts of the incoming message. All else is text,
/// so a JSON body needs no escapes.
pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (at, _) in template.match_indices('{') {
        let (piece, length) = match template.as_bytes()[at..] {
            [_, digit @ b'1'..=b'9', b'}', ..] => (Piece::Word(usize::from(digit - b'0')), 3),
            _ if template[at..].starts_with("{key}") => (Piece::Key, 5),
            _ if template[at..].starts_with(SAME_BODY) => (Piece::Body, 6),
            _ => continue,
        };
        pieces.extend([Piece::Text(&template[done..at]), piece]);
        done = at + length;
    }
    pieces.push(Piece::Text(&template[done..]));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

fn fill(template: &str, handled: &Message, most: usize) -> Result<Text, Unsent> {
    let (key, mut filled) = (&*handled.routing_key, String::new());
    for piece in pieces(template) {
        let text = match piece {
            Piece::Text(text) => text,
            Piece::Key => key,
            Piece::Word(number) => key.split('.').nth(number - 1).unwrap_or_default(),
            Piece::Body => &handled.body,
        };
        if filled.len() + text.len() > most {
            return Err(Unsent::TooLong);
        }
        filled += text;
    }
    Ok(filled.into())
}

/// What every publish but a reply takes over, so that a later service can still reply.
fn carried(handled: &Message) -> Draft {
    Draft {
        persistent: handled.persistent,
        correlation_id: handled.extra.correlation_id.clone(),
        reply_to: handled.extra.reply_to.clone(),
        ..Draft::default()
    }
}

impl Publish {
    pub fn to(exchange: &str, key: &str) -> Self {
        Self {
            when: When::Success,
            reply: false,
            exchange: exchange.into(),
            key: key.into(),
            body: SAME_BODY.into(),
            headers: Table::default(),
        }
    }

    fn draft(&self, handled: &Message) -> Result<Draft, Unsent> {
        let mut draft = carried(handled);
        draft.routing_key = match self.reply {
            true => {
                draft.persistent = false;
                draft.reply_to.take().ok_or(Unsent::NoReplyTo)?
            }
            false => fill(&self.key, handled, limits::NAME_BYTES)?,
        };
        draft.body = match &*self.body {
            SAME_BODY => handled.body.clone(),
            body => fill(body, handled, limits::BUILT_BODY_BYTES)?,
        };
        (draft.exchange, draft.headers) = (self.exchange.clone(), self.headers.clone());
        Ok(draft)
    }

    /// Whether its wire ends there: at its exchange, or at a queue if that is the default one.
    pub fn goes_to(&self, node: &Node) -> bool {
        match node.queue() {
            Some(_) => self.exchange.is_empty() && (self.reply || self.key == node.name),
            None => self.exchange == node.name,
        }
    }
}

impl GiveUp {
    pub fn goes_to(&self, node: &Node) -> bool {
        let is_queue = node.queue().is_some() && node.name == self.queue;
        !self.queue.is_empty() && (is_queue || node.is_default_exchange())
    }

    fn draft(&self, handled: &Message) -> Option<Draft> {
        let headers = handled.own_headers();
        (!self.queue.is_empty()).then(|| Draft {
            routing_key: self.queue.clone(),
            body: handled.body.clone(),
            headers: Vec::from_iter(headers.map(|(a, b)| (a.clone(), b.clone()))).into(),
            ..carried(handled)
        })
    }
}

impl Consumer {
    pub fn is_service(&self) -> bool {
        !self.publishes.is_empty() || self.give_up.is_some()
    }

    /// Whether a failure goes back to its queue, and not to the dead-letter exchange.
    pub fn requeues(&self) -> bool {
        match self.reaction {
            Reaction::Fail { requeue, .. } | Reaction::FailFirst { requeue, .. } => requeue,
            reaction => reaction == Reaction::Requeue,
        }
    }

    pub fn counts_attempts(&self) -> bool {
        match self.reaction {
            _ if self.auto_ack => false,
            Reaction::Ack => false,
            Reaction::FailFirst { .. } => true,
            _ => self.give_up.is_some(),
        }
    }

    pub fn gives_up_at(&self, attempt: u64) -> bool {
        let limit = self.give_up.as_ref();
        limit.is_some_and(|it| attempt >= u64::from(it.after))
    }

    /// What it publishes at that point, in order.
    pub fn follow_ups(&self, when: When, handled: &Message) -> Vec<Result<Draft, Unsent>> {
        let give_up = self.give_up.as_ref().filter(|_| when == When::GivingUp);
        let parked = give_up.and_then(|it| it.draft(handled)).map(Ok);
        let own = self.publishes.iter().filter(|it| it.when == when);
        let own = own.map(|publish| publish.draft(handled));
        parked.into_iter().chain(own).collect()
    }

    /// Takes away what the wire to that node stands for.
    pub fn stop_sending_to(&mut self, node: &Node) {
        self.publishes.retain(|publish| !publish.goes_to(node));
        self.give_up.take_if(|give_up| give_up.goes_to(node));
    }
}

impl Document {
    pub fn has_services(&self) -> bool {
        self.consumers().any(|(.., it)| it.is_service())
    }

    /// Publishes name their exchange, so that a copied consumer keeps them. This ends those to
    /// exchanges that are being deleted, and the parking in such queues.
    pub fn stop_sending_to(&mut self, deleted: &Set<Id>) {
        let nodes = deleted.iter().filter_map(|id| self.nodes.get(id));
        let names: Set<(&str, Text)> = (nodes.filter(|node| !node.name.is_empty()))
            .map(|node| (node.kind.noun(), node.name.clone()))
            .collect();
        let is_gone = |noun, name: &Text| names.contains(&(noun, name.clone()));
        for consumer in self.services_mut() {
            (consumer.publishes).retain(|it| !is_gone("exchange", &it.exchange));
            if let Some(give_up) = consumer
                .give_up
                .as_mut()
                .filter(|it| is_gone("queue", &it.queue))
            {
                give_up.queue = Text::default();
            }
        }
    }

    pub(super) fn follow_parking_queue(&mut self, old: &str, new: &str) {
        let limits = self.services_mut().filter_map(|it| it.give_up.as_mut());
        for give_up in limits.filter(|it| *it.queue == *old) {
            give_up.queue = new.into();
        }
    }

    /// A server-named queue's name only stands for the one that it will get, so what uses it follows.
    pub(super) fn follow_label(&mut self, old: &str, new: &str) {
        let follow = |name: &mut Text| {
            if **name == *old {
                *name = new.into();
            }
        };
        let producers = self.nodes.values_mut().filter(|it| it.producer().is_some());
        for producer in producers.filter_map(|it| Rc::make_mut(it).producer_mut()) {
            for draft in &mut producer.messages {
                draft.reply_to.iter_mut().for_each(follow);
                if draft.exchange.is_empty() {
                    follow(&mut draft.routing_key);
                }
            }
        }
        let publishes = self.services_mut().flat_map(|it| &mut it.publishes);
        for publish in publishes.filter(|it| !it.reply && it.exchange.is_empty()) {
            follow(&mut publish.key);
        }
    }

    fn services_mut(&mut self) -> impl Iterator<Item = &mut Consumer> {
        let nodes = self.nodes.values_mut();
        let services = nodes.filter(|node| node.consumer().is_some_and(Consumer::is_service));
        services.filter_map(|node| Rc::make_mut(node).consumer_mut())
    }
}

/// From 0 to 99, and the same for the same turn of the same consumer.
pub fn dice(seed: u32, consumer: Id, turn: u64) -> u8 {
    let own_seed = splitmix64(u64::from(seed) << 32 | u64::from(consumer.0), 0);
    (splitmix64(own_seed, turn) % 100) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_takes_words_and_leaves_other_braces_alone() {
        let handled = Message {
            routing_key: "order.eu.{1}".into(),
            body: "{key}".into(),
            ..Message::default()
        };
        for (template, filled) in [
            ("paid.{2}", "paid.eu"),
            ("{key}.done", "order.eu.{1}.done"),
            ("{3}{4}", "{1}"),
            (r#"{"of": "{body}"}"#, r#"{"of": "{key}"}"#),
            ("{0} {10} {Key} {{1}} é{", "{0} {10} {Key} {order} é{"),
            ("", ""),
        ] {
            assert_eq!(fill(template, &handled, 255), Ok(filled.into()));
        }
        assert_eq!(fill("{key}{key}", &handled, 23), Err(Unsent::TooLong));
    }
}
