//! The work that `./dev bench` times, the same natively and in wasm.

use std::rc::Rc;

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use crate::broker::{
    BindingSpec, Broker, ConsumerSpec, Dialect, Event, ExchangeSpec, ExchangeType, Fate, Message,
    QueueSpec, Routing, Settle, Table, Value,
};
use crate::document::saved;
use crate::sim::{Input, Sim};

const FRAMES_A_SECOND: u32 = 50;
const QUEUES: u32 = 200;
const VALID: &str = "the workload is a valid topology";

/// Something to do many times.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Workload(Box<dyn FnMut(u32) -> u64>);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Workload {
    /// Routes one message a turn, over the topology and messages of `tools/rabbitmq/route_cost.erl`.
    /// Counts the queues reached.
    pub fn routing(exchange_type: &str, bindings: u32) -> Workload {
        let kind = ExchangeType::from_name(exchange_type).expect(VALID);
        let broker = topology(kind, bindings);
        let messages: Vec<_> = (1..=10)
            .map(|tenth| message(kind, tenth * bindings / 10))
            .collect();
        let mut routing = Routing::default();
        Self(Box::new(move |turns| {
            let mut reached = 0;
            for message in messages.iter().cycle().take(turns as usize) {
                let routes = broker.routes();
                routes.route_into(message, &mut routing).expect(VALID);
                reached += routing.queues.len() as u64;
            }
            reached
        }))
    }

    /// Each turn makes a message, routes it through a direct exchange, delivers it and acks it.
    /// Counts the acks.
    pub fn throughput() -> Workload {
        let mut broker = topology(ExchangeType::Direct, 10);
        for number in 1..=10 {
            let queue = format!("q{number}").into();
            broker
                .consume(ConsumerSpec {
                    queue,
                    prefetch: 10,
                    ..ConsumerSpec::default()
                })
                .expect(VALID);
        }
        let drafts: Vec<_> = (1..=10)
            .map(|number| message(ExchangeType::Direct, number))
            .collect();
        let (mut routing, mut events) = (Routing::default(), Vec::new());
        Self(Box::new(move |turns| {
            let mut acked = 0;
            for draft in drafts.iter().cycle().take(turns as usize) {
                let message = Rc::new(draft.clone());
                let routes = broker.routes();
                routes.route_into(&message, &mut routing).expect(VALID);
                broker.enqueue(&message, &routing);
                // Once for the delivery, and once for its ack.
                for _ in 0..2 {
                    broker.drain_events(&mut events);
                    for event in events.drain(..) {
                        match event {
                            Event::Copy {
                                fate: Fate::Delivered(it),
                                ..
                            } => {
                                broker
                                    .settle(it.consumer, it.delivery_tag, false, Settle::Ack)
                                    .expect(VALID);
                            }
                            Event::Copy {
                                fate: Fate::Acked(_),
                                ..
                            } => acked += 1,
                            _ => {}
                        }
                    }
                }
            }
            acked
        }))
    }

    /// Plays every script of a saved drawing, for a second of its time a turn, in a page's frames.
    /// Counts the copies enqueued.
    pub fn traffic(drawing: &str) -> Workload {
        let document = Rc::new(saved::from_text(drawing).expect(VALID).document);
        let mut sim = Sim::new(document.clone());
        for (id, ..) in document.producers() {
            sim.input(Input::Play(id)).expect(VALID);
        }
        let enqueued = move |sim: &Sim| -> u64 {
            let views = document.queues().filter_map(|(id, ..)| sim.queue(id));
            views.map(|view| view.enqueued).sum()
        };
        Self(Box::new(move |turns| {
            let before = enqueued(&sim);
            for _ in 0..turns * FRAMES_A_SECOND {
                sim.advance(sim.now() + u64::from(1000 / FRAMES_A_SECOND), usize::MAX);
            }
            enqueued(&sim) - before
        }))
    }

    /// Returns the workload's count, by which the caller can tell that the work was done.
    pub fn run(&mut self, turns: u32) -> f64 {
        self.0(turns) as f64
    }
}

fn headers(kind: ExchangeType, number: u32) -> Table {
    let mut table = Table::default();
    if kind == ExchangeType::Headers {
        table.insert("app", Value::Int(number.into()));
        table.insert("kind", "order".into());
    }
    table
}

fn topology(kind: ExchangeType, bindings: u32) -> Broker {
    let mut broker = Broker::new(Dialect::RabbitMq);
    let exchange = ExchangeSpec {
        name: kind.name().into(),
        kind,
        ..ExchangeSpec::default()
    };
    broker.declare_exchange(exchange).expect(VALID);
    for number in 0..QUEUES {
        let name = format!("q{number}").into();
        broker
            .declare_queue(QueueSpec {
                name,
                ..QueueSpec::default()
            })
            .expect(VALID);
    }
    for number in 1..=bindings {
        let key = match kind {
            ExchangeType::Topic if number % 2 == 0 => format!("app{number}.*.created"),
            ExchangeType::Topic => format!("app{number}.#"),
            ExchangeType::Headers => String::new(),
            _ => format!("k{number}"),
        };
        let mut arguments = headers(kind, number);
        arguments.set(
            "x-match",
            (kind == ExchangeType::Headers).then(|| "all".into()),
        );
        let binding = BindingSpec {
            source: kind.name().into(),
            destination: format!("q{}", number % QUEUES).into(),
            routing_key: key.into(),
            arguments,
            ..BindingSpec::default()
        };
        broker.bind(binding).expect(VALID);
    }
    broker
}

fn message(kind: ExchangeType, number: u32) -> Message {
    let key = match kind {
        ExchangeType::Topic => format!("app{number}.eu.created"),
        _ => format!("k{number}"),
    };
    Message {
        exchange: kind.name().into(),
        routing_key: key.into(),
        headers: headers(kind, number),
        ..Message::default()
    }
}
