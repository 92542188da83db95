//! A message, as published and as dead-lettered.

use super::{Millis, Table, Text, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// The caller's own number for this publish. Copies and dead letters keep it.
    pub serial: u64,
    /// Also the caller's own: what led to this publish.
    pub lineage: Option<Lineage>,
    pub exchange: Text,
    pub routing_key: Text,
    pub headers: Table,
    pub body: Text,
    pub mandatory: bool,
    pub persistent: bool,
    pub priority: Option<u8>,
    /// Milliseconds. Signed, because a broker refuses a negative one.
    pub expiration: Option<i64>,
    pub message_id: Option<Text>,
    pub correlation_id: Option<Text>,
    pub reply_to: Option<Text>,
    pub timestamp: Option<u64>,
    /// The `x-death` header, newest first.
    pub deaths: Vec<Death>,
    /// A dead-letter routing key has replaced the keys in the `CC` and `BCC` headers.
    pub rekeyed: bool,
    /// It was rejected, or its consumer crashed, in a quorum queue where it then died. Any later
    /// quorum queue delivers it as redelivered.
    pub failed_in_quorum: bool,
}

/// The serial numbers of the message that began a chain, and of the one just before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lineage {
    pub first: u64,
    pub cause: u64,
    pub depth: u32,
}

/// The routing key, then the text entries of the `CC` and `BCC` headers.
pub fn routing_keys(message: &Message) -> impl Iterator<Item = &str> {
    let (cc, bcc) = (message.listed_in("CC"), message.listed_in("BCC"));
    let further = cc.iter().chain(bcc).filter_map(Value::as_str);
    std::iter::once(&*message.routing_key).chain(further)
}

const FIRST_DEATH: [&str; 3] = [
    "x-first-death-queue",
    "x-first-death-reason",
    "x-first-death-exchange",
];
const LAST_DEATH: [&str; 3] = [
    "x-last-death-queue",
    "x-last-death-reason",
    "x-last-death-exchange",
];

impl Message {
    /// A header as exchanges and consumers see it: the broker takes `BCC` away.
    pub fn header(&self, name: &str) -> Option<&Value> {
        self.headers.get(name).filter(|_| name != "BCC")
    }

    /// The publisher's headers as delivered: without `BCC`, and without what deaths added.
    pub fn own_headers(&self) -> impl Iterator<Item = (&Text, &Value)> {
        let added = |name| FIRST_DEATH.contains(&name) || LAST_DEATH.contains(&name);
        self.headers.iter().filter(move |(name, _)| {
            &***name != "BCC" && (self.deaths.is_empty() || !added(&***name))
        })
    }

    /// For how long a delayed exchange holds it back. The plugin reads text and fractions too.
    pub fn delay(&self) -> Option<Millis> {
        let asked = match self.headers.get("x-delay")? {
            Value::Text(text) => text.parse().ok()?,
            Value::Float(number) => *number as i64,
            other => other.as_int()?,
        };
        u32::try_from(asked)
            .ok()
            .filter(|delay| *delay > 0)
            .map(Millis::from)
    }

    pub(super) fn listed_in(&self, header: &str) -> &[Value] {
        match self.headers.get(header) {
            Some(Value::List(keys)) if !self.rekeyed => keys,
            _ => &[],
        }
    }

    /// What is published to `exchange` when this message dies in `queue`.
    pub(super) fn dead_letter(
        &self,
        queue: &Text,
        reason: DeathReason,
        exchange: &Text,
        key: Option<&Text>,
    ) -> Self {
        let mut letter = self.clone();
        let facts = [queue.clone(), reason.name().into(), self.exchange.clone()];
        let mut added = Vec::new();
        for (index, fact) in facts.into_iter().enumerate() {
            let fact = Value::Text(fact);
            if self.deaths.is_empty() {
                added.push((FIRST_DEATH[index].into(), fact.clone()));
            }
            added.push((LAST_DEATH[index].into(), fact));
        }
        letter.headers = self.headers.overlaid(added);
        let repeats = |death: &Death| death.reason == reason && death.queue == *queue;
        let earlier = self.deaths.iter().position(repeats);
        let count = 1 + earlier.map_or(0, |index| letter.deaths.remove(index).count);
        let queue = queue.clone();
        letter.deaths.insert(
            0,
            Death {
                queue,
                reason,
                count,
            },
        );
        letter.exchange = exchange.clone();
        letter.expiration = None;
        letter.mandatory = false;
        if let Some(key) = key {
            letter.routing_key = key.clone();
            letter.rekeyed = true;
        }
        letter
    }

    /// Whether it died in `queue` with no rejection then or since, so that it would go round for ever.
    pub fn would_loop_in(&self, queue: &str) -> bool {
        self.deaths
            .iter()
            .take_while(|death| death.reason != DeathReason::Rejected)
            .any(|death| &*death.queue == queue)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Death {
    pub queue: Text,
    pub reason: DeathReason,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeathReason {
    Rejected,
    Expired,
    MaxLen,
    DeliveryLimit,
}

impl DeathReason {
    /// As spelled in `x-death`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rejected => "rejected",
            Self::Expired => "expired",
            Self::MaxLen => "maxlen",
            Self::DeliveryLimit => "delivery_limit",
        }
    }
}
