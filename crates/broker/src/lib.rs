//! RabbitMQ's rules: commands in, events out, in integer virtual time.
//!
//! `Routes` is the topology and answers where a message would go. `Broker` holds it together
//! with the messages, the consumers and the clock. `docs/model.md` says what is modelled.

mod arguments;
mod budget;
mod checksum;
mod dialect;
mod engine;
mod event;
mod exchange;
mod ids;
mod message;
pub mod order;
mod policy;
pub mod random;
mod refusal;
mod routes;
mod settings;
mod spec;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod validate;
mod value;

pub use arguments::{
    ARGUMENTS, Argument, ArgumentGroup, EXCHANGES, QUEUES, Targets, ValueType, set_argument,
};
pub use budget::Budget;
pub use checksum::crc32;
pub use dialect::Dialect;
pub use engine::{Broker, COPY_COST, Copy as QueuedCopy, PublishResult, Settle};
pub use event::{Cause, Delivery, DropReason, Entity, Event, Fate};
pub use exchange::{HashChoice, HashSource, HeaderRule, hash_weight};
pub use ids::{BindingId, ConsumerId, Destination, ExchangeId, QueueId};
pub use message::{Death, DeathReason, ExtraFields, Lineage, Message, routing_keys};
pub use policy::{
    APPLY_TO, PolicyTier, Reading, is_simulated_policy_key, validate_drawn_policy, validate_policy,
};
pub use refusal::{Refusal, code};
pub use routes::{Hop, InForce, Routes, Routing, Via};
pub use settings::{Overflow, QueueSettings, QueueType, Source};
pub use spec::{
    BindingSpec, ConsumerSpec, DestinationKind, ExchangeSpec, ExchangeType, PolicySpec, QueueSpec,
    StreamOffset, Tag,
};
pub use validate::{
    PREDECLARED, check_same_exchange, check_same_queue, predeclared, validate_binding,
    validate_exchange, validate_message, validate_queue,
};
pub use value::{Table, Text, Value};

/// Virtual time, or a span of it.
pub type Millis = u64;

pub type Map<K, V> = foldhash::HashMap<K, V>;
pub type Set<T> = foldhash::HashSet<T>;
