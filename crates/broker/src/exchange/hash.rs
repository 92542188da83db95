//! Consistent hash: one destination for each message, chosen by weight. Buckets are kept as
//! ranges, so a weight costs no memory.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::ring::Ring;
use super::{Link, jump};
use crate::order::Order;
use crate::{
    BindingId, BindingSpec, Destination, Dialect, ExchangeSpec, Map, Message, Refusal, Text, Value,
    code,
};

/// The weight that a binding key stands for, if it is a valid one.
pub fn hash_weight(key: &str, dialect: Dialect) -> Option<u64> {
    let (least, most) = dialect.hash_weights;
    key.parse()
        .ok()
        .filter(|weight| (least..=most).contains(weight))
}

/// The part of a message that an exchange hashes.
#[derive(Clone, Debug, PartialEq)]
pub enum HashSource {
    RoutingKey,
    Header(Text),
    Property(Text),
}

/// How an exchange chose, for people.
#[derive(Clone, Debug, PartialEq)]
pub struct HashChoice {
    pub source: HashSource,
    /// What the message has there.
    pub input: Option<Value>,
    /// Both, as a phrase: "the routing key `a`", "the missing header `user`".
    pub value: String,
    /// Each destination with its number of buckets (on a ring, of points), in order.
    pub buckets: Vec<(Destination, u64)>,
    /// Counted from 0. A ring has none.
    pub bucket: Option<u64>,
    pub chosen: Option<Destination>,
}

#[derive(Clone, Copy)]
struct Share {
    /// Its place in the list: how many bindings had been made by then.
    place: u64,
    /// A binding that stands for it now.
    binding: BindingId,
    weight: u64,
}

#[derive(Clone, Copy)]
struct Range {
    link: Link,
    weight: u64,
    end: u64,
}

#[derive(Clone)]
pub struct ConsistentHash {
    dialect: Dialect,
    source: HashSource,
    shares: Map<Destination, Vec<Share>>,
    bound: u64,
    /// The shares in order. Built when first needed after a change.
    ranges: OnceCell<Vec<Range>>,
    ring: Option<Ring>,
}

impl ConsistentHash {
    pub fn new(spec: &ExchangeSpec, dialect: Dialect) -> Self {
        let arguments = &spec.arguments;
        let header = arguments.text(dialect.hash_header_argument);
        let source = match (header, arguments.text("hash-property")) {
            (Some(name), _) => HashSource::Header(name.into()),
            (_, Some(name)) if dialect.has_hash_property => HashSource::Property(name.into()),
            _ => HashSource::RoutingKey,
        };
        let algorithm = arguments.text("x-algorithm").unwrap_or_default();
        let is_ring = dialect.hashes_with_crc32 && !algorithm.eq_ignore_ascii_case("jump");
        Self {
            dialect,
            source,
            shares: Map::default(),
            bound: 0,
            ranges: OnceCell::new(),
            ring: is_ring.then(Ring::default),
        }
    }

    /// How many points of a ring this binding key stands for.
    pub fn ring_points(&self, key: &str) -> u64 {
        self.ring.as_ref().map_or(0, |_| self.weight(key))
    }

    fn weight(&self, key: &str) -> u64 {
        hash_weight(key, self.dialect).unwrap_or_default()
    }

    pub fn bind(&mut self, Link { binding, to }: Link, spec: &BindingSpec) {
        let weight = self.weight(&spec.routing_key);
        self.bound += 1;
        let shares = self.shares.entry(to).or_default();
        // RabbitMQ gives a destination buckets only when it has none.
        if shares.is_empty() || self.dialect.hashes_with_crc32 {
            shares.push(Share {
                place: self.bound,
                binding,
                weight,
            });
        }
        if let Some(ring) = &mut self.ring {
            ring.add(&spec.destination, weight, to);
        }
        self.ranges.take();
    }

    pub fn unbind(&mut self, Link { binding, to }: Link, spec: &BindingSpec) {
        self.ranges.take();
        let weight = self.weight(&spec.routing_key);
        let mut shares = self.shares.remove(&to).unwrap_or_default();
        // RabbitMQ takes away all of a destination's buckets, even if another binding remains.
        // LavinMQ takes those of this weight, once no other binding has it.
        if !self.dialect.hashes_with_crc32 {
            return;
        }
        let is_twin = |share: &&Share| share.weight == weight && share.binding != binding;
        if let Some(&twin) = shares.iter().find(is_twin) {
            let orphans = shares.iter_mut().filter(|share| share.binding == binding);
            orphans.for_each(|share| share.binding = twin.binding);
        } else {
            shares.retain(|share| share.weight != weight);
            if let Some(ring) = &mut self.ring {
                ring.remove(&spec.destination, weight);
            }
        }
        if !shares.is_empty() {
            self.shares.insert(to, shares);
        }
    }

    fn ranges(&self) -> &[Range] {
        self.ranges.get_or_init(|| {
            let mut ranges = Vec::new();
            for (&to, shares) in &self.shares {
                ranges.extend(shares.iter().map(|share| Range {
                    link: Link {
                        binding: share.binding,
                        to,
                    },
                    weight: share.weight,
                    end: share.place,
                }));
            }
            // Until it is summed, `end` holds the share's place.
            ranges.order_by_key(|range| range.end);
            let mut end = 0u64;
            for range in &mut ranges {
                end = end.saturating_add(range.weight);
                range.end = end;
            }
            ranges
        })
    }

    fn input(&self, message: &Message) -> Option<Value> {
        let text = match &self.source {
            HashSource::RoutingKey => message.routing_key.clone(),
            HashSource::Header(name) => {
                return message
                    .header(name)
                    .filter(|value| **value != Value::Void)
                    .cloned();
            }
            HashSource::Property(name) => match &**name {
                "message_id" => message.id(),
                "correlation_id" => message.extra.correlation_id.clone()?,
                _ => message.extra.timestamp?.to_string().into(),
            },
        };
        Some(Value::Text(text))
    }

    /// The bucket, where there are buckets, and the binding that gets the message.
    pub fn choose(&self, message: &Message) -> Result<(Option<u64>, Option<Link>), Refusal> {
        let input = self.input(message);
        let text = input.as_ref().map(spelled).unwrap_or_default();
        let crc32 = self.dialect.hashes_with_crc32;
        if crc32 && input.as_ref().is_some_and(|value| value.as_str().is_none()) {
            let reason = "The header that a consistent-hash exchange hashes must be text.";
            return Err(Refusal::precondition(reason.into()));
        }
        if let Some(ring) = &self.ring {
            let link = |to| {
                Some(Link {
                    binding: self.shares.get(&to)?.first()?.binding,
                    to,
                })
            };
            return Ok((None, ring.owner(&text).and_then(link)));
        }
        let ranges = self.ranges();
        let bucket = match (ranges.last().map_or(0, |last| last.end), &input) {
            (0, _) => return Ok((None, None)),
            (buckets, _) if crc32 => jump::crc32_bucket(&text, buckets),
            (buckets, None) => jump::erlang_bucket(jump::MISSING_SEED, buckets),
            (buckets, Some(Value::Int(number))) => jump::erlang_bucket(*number as u64, buckets),
            (buckets, _) => jump::erlang_bucket(jump::phash2(text.as_bytes()), buckets),
        };
        let range = ranges[ranges.partition_point(|range| range.end <= bucket)];
        Ok((Some(bucket), Some(range.link)))
    }

    pub fn choice(&self, message: &Message) -> HashChoice {
        let (bucket, link) = self.choose(message).unwrap_or_default();
        let input = self.input(message);
        let part = match &self.source {
            HashSource::RoutingKey => "routing key".into(),
            HashSource::Header(name) => format!("header {}", code(name)),
            HashSource::Property(name) => format!("property {}", code(name)),
        };
        let value = match (&self.source, &input) {
            (_, None) => format!("the missing {part}"),
            (HashSource::RoutingKey, Some(key)) => format!("the {part} {}", code(&spelled(key))),
            (_, Some(value)) => format!("the value {} of {part}", code(&spelled(value))),
        };
        let ranges = self.ranges().iter();
        HashChoice {
            source: self.source.clone(),
            input,
            value,
            buckets: ranges.map(|range| (range.link.to, range.weight)).collect(),
            bucket,
            chosen: link.map(|link| link.to),
        }
    }
}

/// RabbitMQ hashes flags, fractions, lists and tables as Erlang terms, which is not modelled: they
/// are hashed as this text, so equal values still stay together.
fn spelled(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Text(text) => Cow::Borrowed(text),
        Value::Int(number) => number.to_string().into(),
        Value::Float(number) => number.to_string().into(),
        Value::Bool(flag) => flag.to_string().into(),
        Value::Void => "null".into(),
        Value::List(_) => "[…]".into(),
        Value::Table(_) => "{…}".into(),
    }
}
