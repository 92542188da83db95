//! A message, as published and as dead-lettered.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::{Millis, Table, Text, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// The caller's own number for this publish. Copies and dead letters keep it.
    pub serial: u64,
    pub exchange: Text,
    pub routing_key: Text,
    pub headers: Table,
    pub body: Text,
    pub mandatory: bool,
    pub persistent: bool,
    pub priority: Option<u8>,
    /// Without one of its own, it has its serial number: see `id`.
    pub message_id: Option<Text>,
    pub extra: Extra,
}

/// What most messages lack.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExtraFields {
    /// The caller's own: what led to this publish.
    pub lineage: Option<Lineage>,
    /// Milliseconds. Signed, because a broker refuses a negative one.
    pub expiration: Option<i64>,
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

/// Takes no memory until a field is written, which halves that of a million held messages.
#[derive(Clone, Debug, Default)]
pub struct Extra(Option<Rc<ExtraFields>>);

const NO_EXTRA: &ExtraFields = &ExtraFields {
    lineage: None,
    expiration: None,
    correlation_id: None,
    reply_to: None,
    timestamp: None,
    deaths: Vec::new(),
    rekeyed: false,
    failed_in_quorum: false,
};

impl Deref for Extra {
    type Target = ExtraFields;

    #[inline]
    fn deref(&self) -> &ExtraFields {
        self.0.as_deref().unwrap_or(NO_EXTRA)
    }
}

impl DerefMut for Extra {
    fn deref_mut(&mut self) -> &mut ExtraFields {
        Rc::make_mut(self.0.get_or_insert_default())
    }
}

impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl From<ExtraFields> for Extra {
    fn from(fields: ExtraFields) -> Self {
        Self((fields != *NO_EXTRA).then(|| Rc::new(fields)))
    }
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
    /// The `message_id` property.
    pub fn id(&self) -> Text {
        let own = self.message_id.clone();
        own.unwrap_or_else(|| self.serial.to_string().into())
    }

    /// A header as exchanges and consumers see it: the broker takes `BCC` away.
    pub fn header(&self, name: &str) -> Option<&Value> {
        self.headers.get(name).filter(|_| name != "BCC")
    }

    /// The publisher's headers as delivered: without `BCC`, and without what deaths added.
    pub fn own_headers(&self) -> impl Iterator<Item = (&Text, &Value)> {
        let added = |name| FIRST_DEATH.contains(&name) || LAST_DEATH.contains(&name);
        self.headers.iter().filter(move |(name, _)| {
            &***name != "BCC" && (self.extra.deaths.is_empty() || !added(&***name))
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
            Some(Value::List(keys)) if !self.extra.rekeyed => keys,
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
            if self.extra.deaths.is_empty() {
                added.push((FIRST_DEATH[index].into(), fact.clone()));
            }
            added.push((LAST_DEATH[index].into(), fact));
        }
        letter.headers = self.headers.overlaid(added);
        let repeats = |death: &Death| death.reason == reason && death.queue == *queue;
        let earlier = self.extra.deaths.iter().position(repeats);
        let count = 1 + earlier.map_or(0, |index| letter.extra.deaths.remove(index).count);
        let queue = queue.clone();
        letter.extra.deaths.insert(
            0,
            Death {
                queue,
                reason,
                count,
            },
        );
        letter.exchange = exchange.clone();
        letter.extra.expiration = None;
        letter.mandatory = false;
        if let Some(key) = key {
            letter.routing_key = key.clone();
            letter.extra.rekeyed = true;
        }
        letter
    }

    /// Whether it died in `queue` with no rejection then or since, so that it would go round for ever.
    pub fn would_loop_in(&self, queue: &str) -> bool {
        self.extra
            .deaths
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
