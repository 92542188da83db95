//! The producers and consumers that the RabbitMQ Simulator saves beside its definitions.

use serde_json::Value as Json;

use super::entry::{Entry, text_of};
use super::spelling::field;
use super::topology::Builder;
use crate::broker::ExchangeType;
use crate::document::json::ReadError;
use crate::document::{Consumer, Draft, Kind, Node, Point, Producer};

pub fn producer(builder: &mut Builder, entry: &mut Entry) -> Result<(), ReadError> {
    let Some(name) = entry.named("producer", &["publish", "interval"])? else {
        return Ok(());
    };
    let mut producer = Producer::default();
    let seconds = field(entry.json, "interval").and_then(Json::as_u64);
    if let Some(seconds @ 1..=60) = seconds {
        producer.rate = 1.0 / seconds as f64;
        producer.repeat = true;
    }
    if let Some(publish) = field(entry.json, "publish") {
        entry.json = publish;
        if let Some(exchange) = entry.text("to")? {
            let id = builder.exchange_id(&exchange, ExchangeType::Direct);
            producer.exchanges.push(id);
            producer.messages.push(Draft {
                exchange,
                routing_key: entry.text("routing_key")?.unwrap_or_default(),
                body: field(publish, "payload")
                    .and_then(text_of)
                    .unwrap_or_default(),
                ..Draft::default()
            });
        }
    }
    let node = Node::new(&name, Point::default(), Kind::Producer(producer));
    builder.document.add(node);
    Ok(())
}

pub fn consumer(builder: &mut Builder, entry: &mut Entry) -> Result<(), ReadError> {
    let Some(name) = entry.named("consumer", &["consume"])? else {
        return Ok(());
    };
    let queue = entry.text("consume")?.map(|name| builder.queue_id(&name));
    let consumer = Consumer {
        queues: queue.into_iter().collect(),
        ..Consumer::default()
    };
    let node = Node::new(&name, Point::default(), Kind::Consumer(consumer));
    builder.document.add(node);
    Ok(())
}
