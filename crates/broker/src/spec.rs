//! What a client declares: exchanges, queues, bindings, consumers and policies.

use super::{Table, Text, Value};

/// The caller's own id for something it declares, handed back untouched. 0 is none.
pub type Tag = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExchangeType {
    #[default]
    Direct,
    Fanout,
    Topic,
    Headers,
    ConsistentHash,
    ModulusHash,
    Random,
    LocalRandom,
    RecentHistory,
}

impl ExchangeType {
    /// Those that are taught, and offered first.
    pub const ALL: [Self; 5] = [
        Self::Direct,
        Self::Fanout,
        Self::Topic,
        Self::Headers,
        Self::ConsistentHash,
    ];

    pub const EVERY: [Self; 9] = [
        Self::Direct,
        Self::Fanout,
        Self::Topic,
        Self::Headers,
        Self::ConsistentHash,
        Self::ModulusHash,
        Self::Random,
        Self::LocalRandom,
        Self::RecentHistory,
    ];

    /// As spelled in `exchange.declare`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Fanout => "fanout",
            Self::Topic => "topic",
            Self::Headers => "headers",
            Self::ConsistentHash => "x-consistent-hash",
            Self::ModulusHash => "x-modulus-hash",
            Self::Random => "x-random",
            Self::LocalRandom => "x-local-random",
            Self::RecentHistory => "x-recent-history",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::EVERY.into_iter().find(|kind| kind.name() == name)
    }

    /// A message follows one binding, and no other.
    pub fn picks_one(self) -> bool {
        self.is_random() || matches!(self, Self::ConsistentHash | Self::ModulusHash)
    }

    pub fn is_random(self) -> bool {
        matches!(self, Self::Random | Self::LocalRandom)
    }

    /// It reads neither the key nor the arguments of a binding.
    pub fn ignores_key(self) -> bool {
        self.is_random() || matches!(self, Self::Fanout | Self::ModulusHash | Self::RecentHistory)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExchangeSpec {
    pub tag: Tag,
    pub name: Text,
    pub kind: ExchangeType,
    pub durable: bool,
    pub auto_delete: bool,
    pub internal: bool,
    /// It holds back a message that has `x-delay`, and then routes it as `kind`.
    pub delayed: bool,
    pub arguments: Table,
}

impl ExchangeSpec {
    pub const DELAYED_TYPE: &str = "x-delayed-message";

    /// As it was declared.
    pub fn type_name(&self) -> &'static str {
        match self.delayed {
            true => Self::DELAYED_TYPE,
            false => self.kind.name(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QueueSpec {
    pub tag: Tag,
    pub name: Text,
    pub durable: bool,
    pub auto_delete: bool,
    /// It belongs to one connection, so it is never durable.
    pub exclusive: bool,
    /// The broker makes up its name, and `name` stands for that.
    pub server_named: bool,
    pub arguments: Table,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DestinationKind {
    Exchange,
    #[default]
    Queue,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BindingSpec {
    pub tag: Tag,
    pub source: Text,
    pub destination_kind: DestinationKind,
    pub destination: Text,
    pub routing_key: Text,
    pub arguments: Table,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConsumerSpec {
    pub tag: Tag,
    pub queue: Text,
    /// 0 is no limit.
    pub prefetch: u32,
    pub no_ack: bool,
    pub exclusive: bool,
    pub arguments: Table,
}

/// Where a consumer begins to read a stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StreamOffset {
    #[default]
    Next,
    First,
    Last,
    At(u64),
}

impl StreamOffset {
    pub const WORDS: [&str; 3] = ["next", "first", "last"];

    /// As `x-stream-offset` spells it.
    pub fn value(self) -> Value {
        match self {
            Self::Next => "next".into(),
            Self::First => "first".into(),
            Self::Last => "last".into(),
            Self::At(offset) => Value::Int(offset as i64),
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        let all = [Self::Next, Self::First, Self::Last];
        Some(all[Self::WORDS.iter().position(|known| *known == word)?])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolicySpec {
    pub name: Text,
    pub pattern: Text,
    pub apply_to: Text,
    pub priority: i64,
    pub definition: Table,
}
