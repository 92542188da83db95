//! A Python program for pika.

use super::literal::{PYTHON, quoted};
use super::steps::{Step, body, local_url};
use crate::broker::{DestinationKind, Message, Table};
use crate::document::Document;

pub fn to_python(document: &Document) -> String {
    let url = local_url(document);
    let body = body(document, "    ", "#", call);
    format!(
        r#""""Declares a topology drawn in AMQP Playground, and sends each producer's messages once.

Needs pika: pip install 'pika<2'. Set AMQP_URL to use another broker, login or virtual host.
"""

import os

import pika
from pika.exceptions import NackError, UnroutableError

URL = os.environ.get("AMQP_URL", "{url}")


def publish(channel, exchange, key, body, mandatory=False, **properties):
    try:
        channel.basic_publish(exchange, key, body, pika.BasicProperties(**properties), mandatory)
        print("sent", ascii(key))
    except UnroutableError:
        print("returned", ascii(key))
    except NackError:
        print("nacked", ascii(key))


with pika.BlockingConnection(pika.URLParameters(URL)) as connection:
    channel = connection.channel()
    channel.confirm_delivery()
{body}"#
    )
}

fn call(step: &Step) -> String {
    let flag = |name, set: bool| {
        if set {
            format!(", {name}=True")
        } else {
            String::new()
        }
    };
    match step {
        Step::Exchange(name, exchange) => format!(
            "channel.exchange_declare({}, {}, durable={}{}{}{})",
            quoted(name),
            quoted(&exchange.type_name),
            PYTHON.flag(exchange.durable),
            flag("auto_delete", exchange.auto_delete),
            flag("internal", exchange.internal),
            table("arguments", &exchange.arguments),
        ),
        Step::Queue(name, queue) => format!(
            "channel.queue_declare({}, durable={}{}{})",
            quoted(name),
            PYTHON.flag(queue.durable),
            flag("auto_delete", queue.auto_delete),
            table("arguments", &queue.arguments),
        ),
        Step::Bind(binding) => {
            let (method, destination, source) = match binding.destination_kind {
                DestinationKind::Queue => ("queue_bind", "queue", "exchange"),
                DestinationKind::Exchange => ("exchange_bind", "destination", "source"),
            };
            format!(
                "channel.{method}({destination}={}, {source}={}, routing_key={}{})",
                quoted(&binding.destination),
                quoted(&binding.source),
                quoted(&binding.routing_key),
                table("arguments", &binding.arguments),
            )
        }
        Step::Publish(message) => format!(
            "publish(channel, {}, {}, {}{}{})",
            quoted(&message.exchange),
            quoted(&message.routing_key),
            quoted(&message.body),
            flag("mandatory", message.mandatory),
            properties(message),
        ),
    }
}

fn table(name: &str, table: &Table) -> String {
    match table.is_empty() {
        true => String::new(),
        false => format!(", {name}={}", PYTHON.table(table)),
    }
}

fn properties(message: &Message) -> String {
    let properties = [
        Some(table("headers", &message.headers)),
        message.persistent.then(|| ", delivery_mode=2".into()),
        message.priority.map(|it| format!(", priority={it}")),
        message
            .expiration
            .map(|it| format!(", expiration=\"{it}\"")),
        message
            .correlation_id
            .as_ref()
            .map(|it| format!(", correlation_id={}", quoted(it))),
        message
            .message_id
            .as_ref()
            .map(|it| format!(", message_id={}", quoted(it))),
    ];
    properties.into_iter().flatten().collect()
}
