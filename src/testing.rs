//! What the tests of several modules share.

#[path = "../crates/broker/src/testing.rs"]
mod seeded;

pub use seeded::config;

use crate::broker::ExchangeType;
use crate::document::{
    Binding, Consumer, Document, Draft, Exchange, Kind, Node, Point, Producer, Queue,
};

/// A drawing from a few statements, separated by `;` or lines:
///
/// - `x:topic` declares an exchange, and a bare `q` a queue.
/// - `x -[key]-> q` binds, declaring `q` as a queue if nothing has that name.
/// - `q => c` has consumer `c` read from `q`.
/// - `app >> x key body` adds a message to producer `app`.
pub fn draw(script: &str) -> Document {
    let mut document = Document::default();
    let named = |document: &mut Document, name: &str, kind: Kind| {
        let found = document.nodes.iter().find(|(_, node)| &*node.name == name);
        let at = Point::new(0.0, 150.0 * document.nodes.len() as f64);
        found
            .map(|(id, _)| *id)
            .unwrap_or_else(|| document.add(Node::new(name, at, kind)))
    };
    let queue = || Kind::Queue(Queue::default());
    for statement in script.split([';', '\n']).map(str::trim) {
        if let Some((source, rest)) = statement.split_once(" -[") {
            let (key, destination) = rest.split_once("]-> ").expect("a binding has an arrow");
            let source = document.exchange_named(source).expect("declared first");
            let destination = named(&mut document, destination, queue());
            document.bind(Binding::new(source, destination, key));
        } else if let Some((source, name)) = statement.split_once(" => ") {
            let source = named(&mut document, source, queue());
            let id = named(&mut document, name, Kind::Consumer(Consumer::default()));
            let consumer = document.node_mut(id).and_then(Node::consumer_mut);
            consumer.expect("a consumer").queues.push(source);
        } else if let Some((name, message)) = statement.split_once(" >> ") {
            let mut words = message.splitn(3, ' ');
            let mut word = || words.next().unwrap_or_default().into();
            let draft = Draft {
                exchange: word(),
                routing_key: word(),
                body: word(),
                ..Draft::default()
            };
            let exchange = document.exchange_named(&draft.exchange);
            let id = named(&mut document, name, Kind::Producer(Producer::default()));
            let producer = document.node_mut(id).and_then(Node::producer_mut);
            let producer = producer.expect("a producer");
            let unconnected = exchange.filter(|id| !producer.exchanges.contains(id));
            producer.exchanges.extend(unconnected);
            producer.messages.push(draft);
        } else if let Some((name, kind)) = statement.split_once(':') {
            let kind = ExchangeType::from_name(kind).expect("an exchange type");
            named(&mut document, name, Kind::Exchange(Exchange::new(kind)));
        } else if !statement.is_empty() {
            named(&mut document, statement, queue());
        }
    }
    document
}

/// The browser's storage.
#[cfg(feature = "page")]
#[derive(Default)]
pub struct Memory {
    entries: std::cell::RefCell<std::collections::BTreeMap<String, String>>,
    pub full: std::cell::Cell<bool>,
}

#[cfg(feature = "page")]
impl crate::editor::recent::Store for Memory {
    fn keys(&self) -> Vec<String> {
        self.entries.borrow().keys().cloned().collect()
    }

    fn read(&self, key: &str) -> Option<String> {
        self.entries.borrow().get(key).cloned()
    }

    fn write(&self, key: &str, value: &str) -> bool {
        if !self.full.get() {
            self.entries.borrow_mut().insert(key.into(), value.into());
        }
        !self.full.get()
    }

    fn remove(&self, key: &str) {
        self.entries.borrow_mut().remove(key);
    }
}
