//! A queue's arguments and its policies, merged into what is in force.

use super::{Dialect, Millis, QueueSpec, Table, Text, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum QueueType {
    #[default]
    Classic,
    Quorum,
    Stream,
}

impl QueueType {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Quorum, Self::Stream];

    /// As spelled in `x-queue-type`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Quorum => "quorum",
            Self::Stream => "stream",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// In a vhost whose default is `default`. `None` when `x-queue-type` names no known type.
    pub fn of(spec: &QueueSpec, dialect: Dialect, default: Self) -> Option<Self> {
        let asked = spec.arguments.get("x-queue-type");
        if !dialect.has_queue_types {
            let is_stream = asked.and_then(Value::as_str) == Some(Self::Stream.name());
            return Some(if is_stream {
                Self::Stream
            } else {
                Self::Classic
            });
        }
        match asked.map(Value::as_str) {
            None if spec.durable && !spec.auto_delete && !spec.exclusive => Some(default),
            // Only a classic queue can be short-lived.
            None => Some(Self::Classic),
            // Some RabbitMQ versions export "undefined", and all read it as the default.
            Some(Some("undefined")) => Some(default),
            Some(Some("")) if dialect.takes_empty_queue_type => Some(default),
            Some(name) => Self::from_name(name?),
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
    OperatorPolicy,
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
    /// It keeps a dead letter until some queue has taken it.
    pub at_least_once: bool,
}

impl QueueSettings {
    #[inline]
    pub fn is_quorum(&self) -> bool {
        self.kind == QueueType::Quorum
    }

    #[inline]
    pub fn is_stream(&self) -> bool {
        self.kind == QueueType::Stream
    }
}

/// What a queue was declared with, and the settings of the policies that it is under.
pub struct Layers<'a> {
    pub dialect: Dialect,
    pub kind: QueueType,
    pub arguments: &'a Table,
    pub policy: Option<&'a Table>,
    pub operator_policy: Option<&'a Table>,
}

impl<'a> Layers<'a> {
    /// The value in force for a queue's argument. A policy names it without the `x-`.
    pub fn resolve(&self, argument: &str) -> Option<(&'a Value, Source)> {
        let from = |policy: Option<&'a Table>, source| Some((policy?.get(&argument[2..])?, source));
        let given = self.merge(
            from(self.policy, Source::Policy),
            from(self.operator_policy, Source::OperatorPolicy),
        );
        let own = self
            .arguments
            .get(argument)
            .map(|own| (own, Source::Argument));
        let mut overrides = self.dialect.policy_overrides.iter();
        let is_overridden =
            overrides.any(|(name, on)| *name == argument && on & self.kind.target() != 0);
        match is_overridden {
            true => given.or(own),
            false => self.merge(given, own),
        }
    }

    /// Of two numbers the smaller holds, and of anything else the `stronger`.
    fn merge(
        &self,
        weaker: Option<(&'a Value, Source)>,
        stronger: Option<(&'a Value, Source)>,
    ) -> Option<(&'a Value, Source)> {
        let size = |number: &i64| {
            (
                *number < 0 && self.dialect.has_unlimited_deliveries,
                *number,
            )
        };
        match (weaker, stronger) {
            (Some((Value::Int(weak), _)), Some((Value::Int(strong), _)))
                if size(weak) < size(strong) =>
            {
                weaker
            }
            // Erlang ranks any number below a delivery limit that is no number.
            (Some((Value::Int(_), _)), Some((strong, _))) if strong.as_int().is_none() => weaker,
            _ => stronger.or(weaker),
        }
    }

    pub fn settings(&self) -> QueueSettings {
        if self.kind == QueueType::Stream {
            // Its limits drop whole segments, which are far larger than the model's logs.
            return QueueSettings {
                kind: self.kind,
                ..QueueSettings::default()
            };
        }
        let value = |argument| Some(self.resolve(argument)?.0);
        let number = |argument| u64::try_from(value(argument)?.as_int()?).ok();
        let text = |argument| match value(argument)? {
            Value::Text(text) => Some(text.clone()),
            _ => None,
        };
        let delivery_limit = match value("x-delivery-limit").map(Value::as_int) {
            None => self
                .dialect
                .default_delivery_limit
                .filter(|_| self.kind == QueueType::Quorum),
            Some(Some(..0)) if !self.dialect.has_unlimited_deliveries => Some(0),
            Some(_) => number("x-delivery-limit"),
        };
        let rejects_to_dead_letters =
            self.dialect.rejects_to_dead_letters & self.kind.target() != 0;
        QueueSettings {
            kind: self.kind,
            ttl: number("x-message-ttl"),
            expires: number("x-expires"),
            max_length: number("x-max-length"),
            max_length_bytes: number("x-max-length-bytes"),
            overflow: match text("x-overflow").as_deref() {
                Some("reject-publish") => Overflow::RejectPublish,
                Some("reject-publish-dlx") if rejects_to_dead_letters => Overflow::RejectPublishDlx,
                _ => Overflow::DropHead,
            },
            dead_letter_exchange: text("x-dead-letter-exchange"),
            dead_letter_key: text("x-dead-letter-routing-key"),
            max_priority: number("x-max-priority").and_then(|most| u8::try_from(most).ok()),
            delivery_limit,
            at_least_once: self.kind == QueueType::Quorum
                && text("x-dead-letter-strategy").as_deref() == Some("at-least-once")
                && text("x-overflow").as_deref() == Some("reject-publish"),
            single_active: value("x-single-active-consumer") == Some(&Value::Bool(true)),
        }
    }
}
