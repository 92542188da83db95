//! A queue's arguments and its policy, merged into what is in force.

use super::{Dialect, Millis, Table, Text, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum QueueType {
    #[default]
    Classic,
    Quorum,
    /// Declared as a stream is, but run as a plain durable queue.
    Stream,
}

impl QueueType {
    /// As spelled in `x-queue-type`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Quorum => "quorum",
            Self::Stream => "stream",
        }
    }

    /// `None` when `x-queue-type` names no known type.
    pub fn of(arguments: &Table, dialect: Dialect) -> Option<Self> {
        match arguments.get("x-queue-type") {
            Some(value) if dialect.has_queue_types => match value.as_str()? {
                // Some RabbitMQ versions export "undefined", and all read it as the default.
                "classic" | "undefined" => Some(Self::Classic),
                "quorum" => Some(Self::Quorum),
                "stream" => Some(Self::Stream),
                _ => None,
            },
            _ => Some(Self::Classic),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    #[default]
    DropHead,
    RejectPublish,
    RejectPublishDlx,
}

/// Where a setting in force comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Argument,
    Policy,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QueueSettings {
    pub kind: QueueType,
    pub ttl: Option<Millis>,
    pub expires: Option<Millis>,
    pub max_length: Option<u64>,
    pub max_length_bytes: Option<u64>,
    pub overflow: Overflow,
    pub dead_letter_exchange: Option<Text>,
    pub dead_letter_key: Option<Text>,
    pub max_priority: Option<u8>,
    /// How many times a message may come back. `None` is any number.
    pub delivery_limit: Option<u64>,
    pub single_active: bool,
}

impl QueueSettings {
    #[inline]
    pub fn is_quorum(&self) -> bool {
        self.kind == QueueType::Quorum
    }
}

const QUORUM_DELIVERY_LIMIT: i64 = 20;

/// What a queue was declared with, and the definition of the policy that it is under.
pub struct Layers<'a> {
    pub kind: QueueType,
    pub arguments: &'a Table,
    pub policy: Option<&'a Table>,
}

impl Layers<'_> {
    /// The value in force for a queue's argument. A policy names it without the `x-`.
    pub fn resolve(&self, argument: &str) -> Option<(&Value, Source)> {
        let own = self.arguments.get(argument);
        let Some(given) = self.policy.and_then(|policy| policy.get(&argument[2..])) else {
            return Some((own?, Source::Argument));
        };
        let policy_wins = match (own, given) {
            (None, _) => true,
            // A negative delivery limit is no limit, so it is the greatest.
            (Some(Value::Int(own)), Value::Int(given)) => (*given as u64) < *own as u64,
            _ => argument == "x-overflow" && self.kind == QueueType::Quorum,
        };
        Some(match own {
            Some(own) if !policy_wins => (own, Source::Argument),
            _ => (given, Source::Policy),
        })
    }

    pub fn settings(&self) -> QueueSettings {
        let value = |argument| Some(self.resolve(argument)?.0);
        let number = |argument| u64::try_from(value(argument)?.as_int()?).ok();
        let text = |argument| match value(argument)? {
            Value::Text(text) => Some(text.clone()),
            _ => None,
        };
        let quorum = self.kind == QueueType::Quorum;
        let delivery_limit = value("x-delivery-limit").and_then(Value::as_int);
        let delivery_limit = delivery_limit.or(quorum.then_some(QUORUM_DELIVERY_LIMIT));
        QueueSettings {
            kind: self.kind,
            ttl: number("x-message-ttl"),
            expires: number("x-expires"),
            max_length: number("x-max-length"),
            max_length_bytes: number("x-max-length-bytes"),
            overflow: match text("x-overflow").as_deref() {
                Some("reject-publish") => Overflow::RejectPublish,
                Some("reject-publish-dlx") if !quorum => Overflow::RejectPublishDlx,
                _ => Overflow::DropHead,
            },
            dead_letter_exchange: text("x-dead-letter-exchange"),
            dead_letter_key: text("x-dead-letter-routing-key"),
            max_priority: number("x-max-priority").and_then(|most| u8::try_from(most).ok()),
            delivery_limit: delivery_limit.and_then(|limit| u64::try_from(limit).ok()),
            single_active: value("x-single-active-consumer") == Some(&Value::Bool(true)),
        }
    }
}
