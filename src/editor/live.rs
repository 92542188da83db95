//! What a running broker reports, beside the drawing of its topology. The drawing stays a copy:
//! nothing here goes back to the broker.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Editor, Notice};
use crate::analysis::capacity::add_traffic;
use crate::broker::{Text, predeclared};
use crate::document::{Consumer, Document, Exchange, Id, Kind, Node, Point, count, limits};
use crate::interop;
use crate::order::Order;

/// The busiest exchanges, whose rates are taken. Each costs a pass over the whole drawing.
const MOST_RATES: usize = 25;
/// A broker does not report the size of what passes through it.
const ASSUMED_BYTES: u32 = 1_000;

#[derive(Clone, Default)]
pub struct Live {
    /// The broker's address, which is also the `file` of an import from it.
    pub broker: Text,
    /// Of `figures`.
    pub vhost: Text,
    /// `{ queues, exchanges }`, each by name. Null until the first answer.
    pub figures: Rc<Json>,
    /// Why the figures are no longer fresh.
    pub problem: Option<Text>,
}

/// A figure that the broker does not report is nothing, and not a zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub ready: Option<u64>,
    pub unacked: Option<u64>,
    pub consumers: Option<u64>,
    /// Messages a second.
    pub incoming: Option<f64>,
    pub outgoing: Option<f64>,
}

impl Figures {
    pub fn depth(self) -> u64 {
        self.ready.unwrap_or(0) + self.unacked.unwrap_or(0)
    }
}

impl Live {
    /// Nothing if the broker does not have it, or has nothing to say of it.
    pub fn of(&self, node: &Node) -> Option<Figures> {
        let list = match node.kind {
            Kind::Queue(_) => "queues",
            Kind::Exchange(_) => "exchanges",
            _ => return None,
        };
        let json = self.figures[list].get(&*node.name)?;
        Some(Figures {
            ready: json["ready"].as_u64(),
            unacked: json["unacked"].as_u64(),
            consumers: json["consumers"].as_u64(),
            incoming: json["incoming"].as_f64(),
            outgoing: json["outgoing"].as_f64(),
        })
    }

    /// The drawn queues that hold messages, the deepest first.
    pub fn backlogs(&self, document: &Document) -> Vec<(usize, Id)> {
        let depth = |(id, node, _)| Some((self.of(node)?.depth() as usize, id));
        let depths = document.queues().filter_map(depth);
        let mut depths: Vec<(usize, Id)> = depths.filter(|(depth, _)| *depth > 0).collect();
        depths.order();
        depths.reverse();
        depths
    }

    /// How many of the broker's queues the drawing lacks.
    pub fn undrawn(&self, document: &Document) -> usize {
        let all = self.figures["queues"].as_object().map_or(0, |it| it.len());
        all.saturating_sub(
            document
                .queues()
                .filter(|it| self.of(it.1).is_some())
                .count(),
        )
    }
}

impl Editor {
    /// The broker's virtual host that is on show, if one is.
    pub fn live_vhost(&self) -> Option<&str> {
        let import = self.import()?;
        (import.file == self.connection.as_ref()?.broker).then(|| &*import.report().vhost)
    }

    /// What the broker last said of the drawing on show.
    pub fn live(&self) -> Option<&Live> {
        let live = self.connection.as_ref()?;
        (self.live_vhost()? == &*live.vhost && !live.figures.is_null()).then_some(live)
    }

    /// How many messages a queue holds: on the broker if there is one, and else in the simulation.
    pub fn depth(&self, id: Id) -> u64 {
        let real = self.live().and_then(|it| it.of(self.document().node(id)?));
        let simulated = self.running().queue(id);
        real.map_or(simulated.ready + simulated.unacked, Figures::depth)
    }

    pub(super) fn take_rates(&mut self) -> Result<(), String> {
        let figures = self.live().map(|it| it.figures.clone()).unwrap_or_default();
        let mut document = self.copy();
        let rate = |name: &str| {
            figures["exchanges"][name]["incoming"]
                .as_f64()
                .unwrap_or(0.0)
        };
        let names = figures["exchanges"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|it| &**it.0);
        let mut names: Vec<&str> = names
            .filter(|name| rate(name) >= limits::LEAST_RATE)
            .collect();
        names.order_by_score(|name| -rate(name));
        let mut taken = 0;
        for name in names.iter().take(MOST_RATES) {
            let rate = rate(name).min(limits::RATE);
            let id = draw_exchange(&mut document, name);
            if let Some(Ok(busier)) = id.map(|id| add_traffic(&document, id, rate, ASSUMED_BYTES)) {
                (document, taken) = (busier, taken + 1);
            }
        }
        if taken == 0 {
            return Err("The broker reports no publishes to these exchanges just now.".into());
        }
        let rest = match names.len() - taken {
            0 => String::new(),
            rest => format!(", and left out {rest}"),
        };
        self.adopt(document, format!(
            "Took the rates of {}{rest}. A broker does not report keys or sizes, so check those.",
            count(taken as u64, "exchange"),
        ))
    }

    /// `listed` has `{ queue, auto_ack, prefetch, priority }` for each of the broker's consumers.
    pub(super) fn take_consumers(&mut self, listed: &Json) -> Result<(), String> {
        let before = self.document().clone();
        let (queues, consumed) = (before.queue_ids(), before.consumers_by_queue());
        let (mut document, mut taken) = (self.copy(), 0);
        let mut number = 0;
        for json in listed.as_array().into_iter().flatten() {
            let queue = json["queue"].as_str().and_then(|name| queues.get(name));
            let Some(queue) = queue.filter(|id| !consumed.contains_key(id)) else {
                continue;
            };
            let kind = Kind::Consumer(Consumer {
                queues: vec![*queue],
                auto_ack: json["auto_ack"] == true,
                prefetch: json["prefetch"]
                    .as_u64()
                    .unwrap_or(0)
                    .min(limits::PREFETCH.into()) as u32,
                priority: json["priority"].as_i64().unwrap_or(0),
                ..Consumer::default()
            });
            let name = loop {
                number += 1;
                let name = format!("consumer {number}");
                if consumed.is_empty() || before.named("consumer", &name).is_none() {
                    break name;
                }
            };
            document.add(Node::new(&name, Point::default(), kind));
            taken += 1;
        }
        if taken == 0 {
            return Err("The broker lists no consumer that is not drawn already.".into());
        }
        let lacks = |(id, node, _): &(Id, &Node, _)| {
            let figures = self.live().and_then(|it| it.of(node)).unwrap_or_default();
            figures.consumers > Some(0) && !document.consumers().any(|it| it.2.queues.contains(id))
        };
        let rest = match document.queues().filter(lacks).count() {
            0 => String::new(),
            rest => format!(
                " Those of {} could not be read.",
                count(rest as u64, "queue")
            ),
        };
        let taken = count(taken, "consumer");
        self.adopt(
            document,
            format!("Drew {taken}, each with its ack mode and prefetch.{rest}"),
        )
    }

    fn adopt(&mut self, mut document: Document, said: String) -> Result<(), String> {
        interop::tidy(&mut document);
        self.commit(document)?;
        self.canvas.fit(&self.sim);
        self.screen.notice = Some(Notice::info(said));
        Ok(())
    }
}

/// Every broker has some exchanges, which an import draws only if something is bound to them.
fn draw_exchange(document: &mut Document, name: &str) -> Option<Id> {
    document.exchange_named(name).or_else(|| {
        let kind = Kind::Exchange(Exchange::new(predeclared(name)?));
        Some(document.add(Node::new(name, Point::default(), kind)))
    })
}
