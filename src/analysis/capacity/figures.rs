//! From routed messages to totals, and from totals to figures that show their working.

use super::amount::Amount;
use super::amount::Unit::{BitsPerSecond, Bytes, BytesPerSecond, PerSecond, Plain};
use super::ratio;

/// From this size RabbitMQ's classic queues share a stored body (`queue_index_embed_msgs_below`).
const SHARED_FROM_BYTES: f64 = 4096.0;
/// What RabbitMQ's memory guide gives for a message in a queue: 720 of metadata, 16 of ordering.
const BOOKKEEPING_BYTES: f64 = 736.0;

/// One message of a script, sent again and again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    pub rate: f64,
    pub size: f64,
    pub from_service: bool,
    pub copies: f64,
    /// The copies that classic queues write to disk.
    pub stored_in_classic: f64,
    /// The copies that quorum queues and streams write, each to its own log.
    pub stored_in_logs: f64,
}

/// Factors on the traffic as drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WhatIf {
    /// On the number of queues that each message reaches.
    pub queues: f64,
    pub rate: f64,
    pub size: f64,
}

impl Default for WhatIf {
    fn default() -> Self {
        Self {
            queues: 1.0,
            rate: 1.0,
            size: 1.0,
        }
    }
}

/// Each is for one second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub publishes: f64,
    /// The part of them that consumers make.
    pub from_services: f64,
    pub published_bytes: f64,
    pub enqueues: f64,
    pub egress_bytes: f64,
    /// The publishes that at least one queue writes to disk.
    pub stored: f64,
    pub body_bytes: f64,
    pub index_writes: f64,
    /// The bodies that RabbitMQ writes with its default settings, and their bytes.
    pub default_bodies: f64,
    pub default_body_bytes: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub name: &'static str,
    pub amount: Amount,
    /// Worked from left to right, they give the amount. Sizes and counts in them are averages.
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// `×`, `÷` or `+`. The first term's is not shown.
    pub sign: char,
    pub amount: Amount,
    pub of: &'static str,
}

impl Figure {
    fn new(name: &'static str, amount: Amount, terms: &[(char, Amount, &'static str)]) -> Self {
        let terms = terms
            .iter()
            .map(|&(sign, amount, of)| Term { sign, amount, of });
        Self {
            name,
            amount,
            terms: terms.collect(),
        }
    }

    /// `200,000/s enqueued × 2 KB each`
    pub fn working(&self) -> String {
        let mut text = String::new();
        for Term { sign, amount, of } in &self.terms {
            if !text.is_empty() {
                text.extend([' ', *sign, ' ']);
            }
            text += &match amount.to_string() {
                one if one == "1" => format!("1 {}", of.replace("copies", "copy")),
                amount => format!("{amount} {of}"),
            };
        }
        text
    }
}

impl Totals {
    pub(super) fn new(flows: &[Flow], what_if: WhatIf) -> Self {
        let mut totals = Self::default();
        for flow in flows {
            let (rate, size) = (flow.rate * what_if.rate, flow.size * what_if.size);
            let [copies, classic, logs] =
                [flow.copies, flow.stored_in_classic, flow.stored_in_logs]
                    .map(|n| n * what_if.queues);
            // Below one queue a message, only that share of the messages is stored at all.
            let once = (classic + logs).min(1.0);
            let bodies = logs
                + if size < SHARED_FROM_BYTES {
                    classic
                } else {
                    classic.min(1.0)
                };
            totals.publishes += rate;
            totals.from_services += rate * f64::from(flow.from_service);
            totals.published_bytes += rate * size;
            totals.enqueues += rate * copies;
            totals.egress_bytes += rate * copies * size;
            totals.stored += rate * once;
            totals.body_bytes += rate * once * size;
            totals.index_writes += rate * (classic + logs);
            totals.default_bodies += rate * bodies;
            totals.default_body_bytes += rate * bodies * size;
        }
        totals
    }

    pub fn amplification(&self) -> f64 {
        ratio(self.enqueues, self.publishes)
    }

    pub fn message_bytes(&self) -> f64 {
        ratio(self.published_bytes, self.publishes)
    }

    /// Every figure that does not depend on a choice of network interface.
    pub fn figures(&self) -> Vec<Figure> {
        [
            &self.messages()[..],
            &[self.egress()],
            &self.disk(),
            &[self.memory()],
        ]
        .concat()
    }

    /// The figures that are a price, for comparing two designs.
    pub fn costs(&self) -> Vec<Figure> {
        let [_, enqueues, _] = self.messages();
        let [once, by_default, index] = self.disk();
        vec![
            enqueues,
            index,
            self.egress(),
            once,
            by_default,
            self.memory(),
        ]
    }

    /// Publishes, enqueues and amplification.
    pub fn messages(&self) -> [Figure; 3] {
        let (publishes, enqueues) = (PerSecond.of(self.publishes), PerSecond.of(self.enqueues));
        let copies = Plain.of(self.amplification());
        let published = ('×', publishes, "published");
        let from_producers = PerSecond.of(self.publishes - self.from_services);
        let mut senders = vec![('×', from_producers, "from all producers")];
        if self.from_services > 0.0 {
            senders.push(('+', PerSecond.of(self.from_services), "from services"));
        }
        [
            Figure::new("Publishes", publishes, &senders),
            Figure::new(
                "Enqueues",
                enqueues,
                &[published, ('×', copies, "copies each")],
            ),
            Figure::new(
                "Amplification",
                copies,
                &[('×', enqueues, "enqueued"), ('÷', publishes, "published")],
            ),
        ]
    }

    pub fn egress(&self) -> Figure {
        let size = Bytes.of(ratio(self.egress_bytes, self.enqueues));
        let terms = [
            ('×', PerSecond.of(self.enqueues), "delivered"),
            ('×', size, "each"),
        ];
        Figure::new(
            "Network egress",
            BytesPerSecond.of(self.egress_bytes),
            &terms,
        )
    }

    /// The egress in bits, and how many interfaces of this speed it fills.
    pub fn interface(&self, bits_per_s: f64) -> [Figure; 2] {
        let bits = BitsPerSecond.of(self.egress_bytes * 8.0);
        let bytes = ('×', BytesPerSecond.of(self.egress_bytes), "out");
        let interface = ('÷', BitsPerSecond.of(bits_per_s), "of interface");
        [
            Figure::new(
                "In bits",
                bits,
                &[bytes, ('×', Plain.of(8.0), "bits a byte")],
            ),
            Figure::new(
                "Interfaces filled",
                Plain.of(bits.value / bits_per_s),
                &[('×', bits, "out"), interface],
            ),
        ]
    }

    /// Bodies stored once, bodies as RabbitMQ stores them, and index writes.
    pub fn disk(&self) -> [Figure; 3] {
        let stored = ('×', PerSecond.of(self.stored), "stored");
        let each = |bytes, count| ('×', Bytes.of(ratio(bytes, count)), "each");
        let queues = Plain.of(ratio(self.index_writes, self.stored));
        [
            Figure::new(
                "Bodies, stored once",
                BytesPerSecond.of(self.body_bytes),
                &[stored, each(self.body_bytes, self.stored)],
            ),
            Figure::new(
                "Bodies, RabbitMQ's default",
                BytesPerSecond.of(self.default_body_bytes),
                &[
                    ('×', PerSecond.of(self.default_bodies), "written"),
                    each(self.default_body_bytes, self.default_bodies),
                ],
            ),
            Figure::new(
                "Index writes",
                PerSecond.of(self.index_writes),
                &[stored, ('×', queues, "durable copies each")],
            ),
        ]
    }

    pub fn memory(&self) -> Figure {
        let (copies, body) = (self.amplification(), self.message_bytes());
        Figure::new(
            "Memory per message",
            Bytes.of(copies * BOOKKEEPING_BYTES + body),
            &[
                ('×', Plain.of(copies), "copies"),
                ('×', Bytes.of(BOOKKEEPING_BYTES), "of bookkeeping"),
                ('+', Bytes.of(body), "of shared body"),
            ],
        )
    }
}
