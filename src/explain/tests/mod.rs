mod agreement;
mod around;
mod folding;
mod helpers;
mod story;
mod wording;

use std::rc::Rc;

use crate::broker::{Broker, Dialect, Message, Routes, Table};
use crate::document::json::{parse_json, table_from_json};
use crate::testing::draw;

fn table(json: &str) -> Table {
    table_from_json(&parse_json(json).unwrap()).unwrap()
}

/// Splits `text{"name": 1}` into its text and its table.
fn with_table(text: &str) -> (&str, Table) {
    let Some(brace) = text.find('{') else {
        return (text, Table::default());
    };
    (&text[..brace], table(&text[brace..]))
}

/// As `draw`. A table may follow a binding's key, and `where x{…}` gives exchange `x` its arguments.
fn topology(script: &str, dialect: Dialect) -> Rc<Routes> {
    let (declarations, arguments) = script.split_once(" where ").unwrap_or((script, ""));
    let document = draw(declarations);
    let mut broker = Broker::new(dialect);
    for (id, ..) in document.exchanges() {
        let mut spec = document.exchange_spec(id).unwrap();
        let mut tables = arguments.split("; ").map(with_table);
        spec.arguments = tables
            .find(|(name, _)| *name == &*spec.name)
            .unwrap_or_default()
            .1;
        broker.declare_exchange(spec).unwrap();
    }
    for (id, ..) in document.queues() {
        broker
            .declare_queue(document.queue_spec(id).unwrap())
            .unwrap();
    }
    for id in document.bindings.keys() {
        let mut spec = document.binding_spec(*id).unwrap();
        let written = spec.routing_key.clone();
        let (key, arguments) = with_table(&written);
        (spec.routing_key, spec.arguments) = (key.into(), arguments);
        broker.bind(spec).unwrap();
    }
    broker.routes().clone()
}

/// From `exchange key{headers}`.
fn message(text: &str) -> Message {
    let (exchange, rest) = text.split_once(' ').unwrap();
    let (key, headers) = with_table(rest);
    Message {
        exchange: exchange.into(),
        routing_key: key.into(),
        headers,
        ..Message::default()
    }
}
