//! What the simulation's tests share.

mod consumers;
mod edits;
mod flow;
mod invariants;
mod properties;
mod queues;
mod recorded;
mod services;
mod streams;
mod time;
mod waiting;

use std::rc::Rc;

use super::{ConsumerView, Input, Loss, QueueView, Sim};
use crate::broker::{Millis, Value};
use crate::document::{Consumer, Document, Draft, Id, Node, Producer, Queue};
use crate::testing::draw;

/// The default travel time.
const LEG: Millis = 700;

fn run(script: &str) -> Sim {
    Sim::new(Rc::new(draw(script)))
}

fn draft(exchange: &str, key: &str, body: &str) -> Draft {
    Draft {
        exchange: exchange.into(),
        routing_key: key.into(),
        body: body.into(),
        ..Draft::default()
    }
}

/// Names in place of ids. Every step checks the invariants.
impl Sim {
    fn id(&self, name: &str) -> Id {
        let mut nodes = self.document.nodes.iter();
        *nodes.find(|(_, node)| &*node.name == name).expect(name).0
    }

    fn assert_sound(&self) {
        self.assert_agrees_with_document();
        self.assert_accounts_for_every_copy();
    }

    fn wait(&mut self, time: Millis) {
        assert!(self.advance(self.now() + time, usize::MAX));
        self.assert_sound();
    }

    fn press(&mut self, input: fn(Id) -> Input, name: &str) {
        self.input(input(self.id(name))).unwrap();
        self.assert_sound();
    }

    fn send(&mut self, draft: Draft) {
        let producer = self.document.producers().map(|(id, ..)| id).next();
        self.input(Input::Publish { producer, draft }).unwrap();
    }

    /// Through the default exchange, one message for each word.
    fn send_to(&mut self, queue: &str, bodies: &str) {
        for body in bodies.split(' ') {
            self.send(draft("", queue, body));
        }
    }

    fn change(&mut self, edit: impl FnOnce(&mut Document)) -> u64 {
        let mut document = Document::clone(&self.document);
        edit(&mut document);
        let cost = self.edit(Rc::new(document));
        self.assert_sound();
        cost
    }

    fn change_node(&mut self, name: &str, edit: impl FnOnce(&mut Node)) -> u64 {
        let id = self.id(name);
        self.change(|document| edit(document.node_mut(id).unwrap()))
    }

    fn change_queue(&mut self, name: &str, edit: impl FnOnce(&mut Queue)) -> u64 {
        self.change_node(name, |node| edit(node.queue_mut().unwrap()))
    }

    fn change_producer(&mut self, name: &str, edit: impl FnOnce(&mut Producer)) {
        self.change_node(name, |node| edit(node.producer_mut().unwrap()));
    }

    /// Also turns auto-ack off.
    fn manual(&mut self, name: &str, edit: impl FnOnce(&mut Consumer)) {
        self.change_node(name, |node| {
            let consumer = node.consumer_mut().unwrap();
            consumer.auto_ack = false;
            edit(consumer);
        });
    }

    /// Sets a queue's arguments, given as `x-max-length=1 x-overflow=reject-publish`.
    fn arguments(&mut self, name: &str, arguments: &str) {
        self.change_queue(name, |queue| {
            for pair in arguments.split_whitespace() {
                let (key, value) = pair.split_once('=').unwrap();
                let value = match value {
                    "true" => Value::Bool(true),
                    _ => value.parse().map_or_else(|_| value.into(), Value::Int),
                };
                queue.arguments.insert(key, value);
            }
        });
    }

    fn counts(&self, queue: &str) -> QueueView {
        self.queue(self.id(queue)).unwrap()
    }

    fn view(&self, consumer: &str) -> &ConsumerView {
        self.consumer(self.id(consumer)).unwrap()
    }

    /// The bodies that a consumer printed, with `*` after a redelivered one.
    fn printed(&self, consumer: &str) -> String {
        let lines = self.view(consumer).output.iter();
        let star = |redelivered| if redelivered { "*" } else { "" };
        let lines = lines.map(|line| format!("{}{}", line.message.body, star(line.redelivered)));
        lines.collect::<Vec<_>>().join(" ")
    }

    fn lost(&self, name: &str) -> &[(Loss, u64)] {
        self.losses(self.id(name))
    }

    /// All that a rewind must restore, as text.
    fn picture(&self) -> String {
        let mut picture = format!(
            "{} {:?} {:?}\n",
            self.now(),
            self.latest_serial(),
            self.house()
        );
        for &id in self
            .document
            .nodes
            .keys()
            .chain(self.document.bindings.keys())
        {
            let queue = (
                self.queue(id),
                self.queue_messages(id, 50),
                self.samples(id),
            );
            let clients = (self.producer(id), self.consumer(id));
            let rest = (self.exchange(id), self.losses(id), self.ghost(id));
            picture += &format!("{id:?} {queue:?} {clients:?} {rest:?}\n");
        }
        let flights = self
            .flights()
            .map(|f| (f.message.serial, f.departs, f.arrives));
        let log = self
            .log()
            .map(|e| (e.at, e.serial, std::mem::discriminant(&e.what)));
        let marks: Vec<_> = self.marks().collect();
        let log: Vec<_> = log.rev().take(50).collect();
        picture + &format!("{:?} {marks:?} {log:?}", flights.collect::<Vec<_>>())
    }
}
