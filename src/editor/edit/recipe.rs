//! Patterns of several nodes, each added in one step.

use super::service::{ServiceEdit, USUAL_ATTEMPTS};
use crate::broker::{ExchangeType, Value};
use crate::document::service::{GiveUp, Publish};
use crate::document::{
    Binding, Consumer, Document, Exchange, Id, Kind, Node, Point, Queue, Reaction, code, duration,
};

const RETRY_DELAY_MS: i64 = 5_000;
const DEAD_LETTERS: &str = "x-dead-letter-exchange";
const STATUS: &str = "status";
/// From one node to the next along the flow, and to the row below.
const STEP: Point = Point::new(300.0, 0.0);
const ROW: Point = Point::new(0.0, 170.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// For a queue: retry with delay and a parking queue.
    Retry,
    /// For a consumer: confirm what it did to a status queue.
    Confirm,
}

impl Recipe {
    /// Says what it did.
    pub(super) fn apply(self, document: &mut Document, id: Id) -> Result<String, String> {
        let node = document.node(id).cloned();
        match (self, node.ok_or("That is no longer in the drawing.")?) {
            (Self::Retry, node) if node.queue().is_some() => retry(document, id, &node),
            (Self::Confirm, node) if node.consumer().is_some() => confirm(document, id, &node),
            (_, node) => Err(format!("That is not for a {}.", node.kind.noun())),
        }
    }
}

fn add(document: &mut Document, name: &str, kind: Kind, near: Point) -> Id {
    let mut node = Node::new(&document.unique_name(&kind, name), near, kind);
    node.at = document.free_spot(near, node.size());
    document.add(node)
}

fn fanout() -> Kind {
    Kind::Exchange(Exchange::new(ExchangeType::Fanout))
}

fn set(document: &mut Document, queue: Id, name: &str, value: Value) {
    let queue = document.node_mut(queue).and_then(Node::queue_mut);
    queue.expect("it is a queue").arguments.insert(name, value);
}

/// Both exchanges are fanouts of their own, so a message keeps its key and no other queue gets it twice.
fn retry(document: &mut Document, id: Id, node: &Node) -> Result<String, String> {
    if let Some(exchange) = node.fallback_exchange() {
        return Err(format!(
            "{} already sends its dead letters to {}. Disconnect that first.",
            code(&node.name),
            crate::document::exchange_name(exchange)
        ));
    }
    let mut like = Queue::default();
    (like.arguments).set("x-queue-type", node.argument("x-queue-type").cloned());
    let stem = node.name.strip_prefix("amq.").unwrap_or(&node.name);
    let name = |suffix: &str| format!("{stem}.{suffix}");
    let step = STEP + Point::new((node.size().x - 176.0).max(0.0) * 1.5, 0.0);
    let mut readers = readers(document, id);
    if readers.is_empty() {
        let consumer = Consumer {
            queues: vec![id],
            ..Consumer::default()
        };
        let kind = Kind::Consumer(consumer);
        readers.push(add(document, &name("worker"), kind, node.at + step));
    }
    let failed = add(document, &name("failed"), fanout(), node.at + ROW);
    let below = document.nodes[&failed].at;
    let wait = add(
        document,
        &name("wait"),
        Kind::Queue(like.clone()),
        below + step,
    );
    let again = add(document, &name("again"), fanout(), below - step);
    let beyond = document.nodes[&readers[0]].at + step * 1.3;
    let parking = add(document, &name("parking"), Kind::Queue(like), beyond);
    document.bind(Binding::new(failed, wait, ""));
    document.bind(Binding::new(again, id, ""));
    for (queue, exchange) in [(id, failed), (wait, again)] {
        let exchange = document.name(exchange).into();
        set(document, queue, DEAD_LETTERS, exchange);
    }
    set(document, wait, "x-message-ttl", Value::Int(RETRY_DELAY_MS));
    let queue = document.nodes[&parking].name.clone();
    for reader in readers {
        let consumer = document.node_mut(reader).and_then(Node::consumer_mut);
        let consumer = consumer.expect("it reads a queue");
        consumer.auto_ack = false;
        consumer.give_up = Some(GiveUp {
            after: consumer
                .give_up
                .as_ref()
                .map_or(USUAL_ATTEMPTS, |it| it.after),
            queue: queue.clone(),
        });
        // A requeue would pass the delay by.
        match &mut consumer.reaction {
            Reaction::Fail { requeue, .. } | Reaction::FailFirst { requeue, .. } => {
                *requeue = false
            }
            reaction @ Reaction::Requeue => *reaction = Reaction::Reject,
            _ => {}
        }
    }
    Ok(format!(
        "A rejected message now comes back after {}, and is parked when its consumer gives up. \
         To see it, make the consumer fail, under Work and acks.",
        duration(RETRY_DELAY_MS as u64)
    ))
}

fn readers(document: &Document, queue: Id) -> Vec<Id> {
    let readers = document
        .consumers()
        .filter(|it| it.2.queues.contains(&queue));
    readers.map(|(id, ..)| id).collect()
}

/// Every device shares one exchange and one queue.
fn confirm(document: &mut Document, id: Id, node: &Node) -> Result<String, String> {
    if document.exchange_named(STATUS).is_none() {
        let exchange = add(document, STATUS, fanout(), node.at + STEP * 1.2);
        let beyond = document.nodes[&exchange].at + STEP * 0.8;
        let queue = add(document, STATUS, Kind::Queue(Queue::default()), beyond);
        document.bind(Binding::new(exchange, queue, ""));
    }
    // With a fourth word the key names no device, so the reader of the status switches nothing.
    let publish = Publish::to(STATUS, "{key}.done");
    let consumer = document.node_mut(id).and_then(Node::consumer_mut);
    let consumer = consumer.expect("it is a consumer");
    if consumer.publishes.contains(&publish) {
        return Err(format!("{} confirms already.", code(&node.name)));
    }
    ServiceEdit::Add(publish).apply(consumer)?;
    Ok(format!(
        "{} now confirms each command to {}.",
        code(&node.name),
        code(STATUS)
    ))
}
