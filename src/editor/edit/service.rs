//! Edits of what a consumer publishes, and of when it gives up.

use super::{Number, whole};
use crate::broker::{ExchangeType, Table, Text};
use crate::document::service::{GiveUp, Publish, When};
use crate::document::{Consumer, Document, Id, Node, code, limits};
use crate::pattern;

/// For a consumer that is given a parking queue before it is told when to give up.
pub(super) const USUAL_ATTEMPTS: u32 = 3;

#[derive(Clone)]
pub enum ServiceEdit {
    Add(Publish),
    Change(usize, PublishEdit),
    Remove(usize),
    GiveUpAfter(Number),
    ParkIn(Text),
}

#[derive(Clone)]
pub enum PublishEdit {
    When(When),
    Exchange(Text),
    Key(Text),
    Body(Text),
    Headers(Table),
}

impl ServiceEdit {
    pub(in crate::editor) fn apply(self, consumer: &mut Consumer) -> Result<(), String> {
        let (publishes, give_up) = (&mut consumer.publishes, &mut consumer.give_up);
        match self {
            Self::Add(_) if publishes.len() >= limits::PUBLISHES => {
                let most = limits::PUBLISHES;
                return Err(format!("A consumer has at most {most} publishes."));
            }
            Self::Add(publish) => publishes.push(publish),
            Self::Change(at, edit) if at < publishes.len() => edit.apply(&mut publishes[at])?,
            Self::Remove(at) if at < publishes.len() => _ = publishes.remove(at),
            Self::Change(..) | Self::Remove(_) => {}
            Self::GiveUpAfter(attempts) => {
                let after = whole(attempts, 1..=limits::ATTEMPTS.into())?;
                let queue = give_up.take().map(|it| it.queue).unwrap_or_default();
                *give_up = after.map(|after| GiveUp {
                    after: after as u32,
                    queue,
                });
            }
            Self::ParkIn(queue) => {
                let after = give_up.as_ref().map_or(USUAL_ATTEMPTS, |it| it.after);
                *give_up = Some(GiveUp { after, queue });
            }
        }
        Ok(())
    }
}

impl PublishEdit {
    fn apply(self, publish: &mut Publish) -> Result<(), String> {
        match self {
            Self::When(when) => publish.when = when,
            Self::Exchange(name) => publish.exchange = name,
            Self::Key(key) if key.len() > limits::NAME_BYTES => {
                let most = limits::NAME_BYTES;
                return Err(format!("A routing key has at most {most} bytes."));
            }
            Self::Key(key) => publish.key = key,
            Self::Body(body) if body.len() > limits::BUILT_BODY_BYTES => {
                let most = limits::BUILT_BODY_BYTES;
                return Err(format!("A template for a body has at most {most} bytes."));
            }
            Self::Body(body) => publish.body = body,
            Self::Headers(headers) => publish.headers = headers,
        }
        Ok(())
    }
}

/// A publish to that exchange, with a key that leads on to another queue if there is one.
pub fn likely_publish(document: &Document, consumer: &Consumer, exchange: &str) -> Publish {
    let drawn = document.exchange_named(exchange);
    let kind = drawn.and_then(|id| document.node(id)?.exchange()?.routes_as());
    if !matches!(
        kind,
        None | Some(ExchangeType::Direct | ExchangeType::Topic)
    ) {
        return Publish::to(exchange, "{key}");
    }
    let bindings = document.bindings.values();
    let bound = bindings.filter(|it| Some(it.source) == drawn);
    let named = document.queues().filter(|_| exchange.is_empty());
    let mut keys = (bound.map(|it| (it.destination, &it.key)))
        .chain(named.map(|(id, node, _)| (id, &node.name)));
    let is_sent = |key: &Text| document.drafts().any(|it| it.routing_key == *key);
    let onward = keys.find(|(to, key)| {
        !consumer.queues.contains(to) && !pattern::has_wildcard(key) && !is_sent(key)
    });
    Publish::to(exchange, onward.map_or("done", |(_, key)| key))
}

/// What a drag from a consumer to an exchange does.
pub(in crate::editor) fn connect(
    document: &mut Document,
    from: Id,
    to: &Node,
) -> Result<(), String> {
    if to.exchange().is_some_and(|exchange| exchange.internal) {
        let name = code(&to.name);
        return Err(format!(
            "{name} is internal: only other exchanges may send to it."
        ));
    }
    let consumer = document.nodes[&from].consumer().expect("it is a consumer");
    let add = ServiceEdit::Add(likely_publish(document, consumer, &to.name));
    let consumer = document.node_mut(from).and_then(Node::consumer_mut);
    add.apply(consumer.expect("it is a consumer"))
}
