//! The brokers that are modelled, each a row of named rules. The rest of the crate reads a rule,
//! as `dialect.has_queue_types`, and never asks which broker it is.

use std::ops::Deref;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    RabbitMq,
    LavinMq,
}

pub struct Rules {
    name: &'static str,
    label: &'static str,
    /// Whether its rules are recorded or read from its source, as a sentence for users.
    pub evidence: &'static str,
    /// The broker that Check compares it with.
    pub counterpart: Dialect,
    /// Check says what RabbitMQ 4.3 would refuse.
    pub precedes_rabbitmq_4_3: bool,

    /// The empty key, or pattern, is one empty word rather than none.
    pub empty_key_is_a_word: bool,
    /// A dot at the end of a routing key adds no empty word.
    pub ignores_final_dot: bool,
    /// The values that `x-match` may have.
    pub match_modes: &'static [&'static str],
    /// `x-match` on a headers exchange is the default for its bindings.
    pub exchange_sets_match_mode: bool,
    /// A message without headers matches the bindings that have no arguments at all, and no other.
    pub bare_message_needs_bare_binding: bool,
    /// A void value in a headers binding asks only that the header be present.
    pub void_asks_for_presence: bool,
    /// The alternate exchange is used when no queue has been found so far, rather than when no
    /// binding of that exchange matched.
    pub alternate_when_no_queue: bool,
    /// The default exchange routes even when it is reached as an alternate.
    pub default_routes_as_alternate: bool,
    /// The exchange arguments that name an alternate exchange. The first one present counts.
    pub alternate_arguments: &'static [&'static str],
    /// An entry of `CC` or `BCC` that is not text is refused, rather than skipped.
    pub refuses_odd_cc_entries: bool,
    /// A consistent-hash exchange is a ring of CRC32 points unless `x-algorithm` is `jump`, and
    /// hashes only text.
    pub hashes_with_crc32: bool,
    /// The exchange argument that names the header to hash.
    pub hash_header_argument: &'static str,
    pub has_hash_property: bool,
    /// The least and the greatest weight. The greatest is our own limit: a ring stores a point
    /// for each unit of weight.
    pub hash_weights: (u64, u64),

    pub transient_exchanges_survive: bool,
    /// Redeclaring an exchange compares all of its arguments, not only the alternate exchange.
    pub compares_all_exchange_arguments: bool,
    /// For `if_unused`, a binding into an exchange counts as well as one out of it.
    pub incoming_bindings_are_use: bool,
    /// Queue types differ, and each refuses the others' arguments.
    pub has_queue_types: bool,
}

const RABBITMQ: Rules = Rules {
    name: "rabbitmq",
    label: "RabbitMQ 4.2",
    evidence: "Tested against recordings of the real one.",
    counterpart: Dialect::LavinMq,
    precedes_rabbitmq_4_3: true,
    empty_key_is_a_word: false,
    ignores_final_dot: false,
    match_modes: &["all", "any", "all-with-x", "any-with-x"],
    exchange_sets_match_mode: false,
    bare_message_needs_bare_binding: false,
    void_asks_for_presence: true,
    alternate_when_no_queue: false,
    default_routes_as_alternate: false,
    alternate_arguments: &["alternate-exchange"],
    refuses_odd_cc_entries: false,
    hashes_with_crc32: false,
    hash_header_argument: "hash-header",
    has_hash_property: true,
    hash_weights: (1, 1_000_000_000_000),
    transient_exchanges_survive: true,
    compares_all_exchange_arguments: false,
    incoming_bindings_are_use: false,
    has_queue_types: true,
};

const LAVINMQ: Rules = Rules {
    name: "lavinmq",
    label: "LavinMQ",
    evidence: "This mode follows LavinMQ's source code. It is not recorded from a running broker.",
    counterpart: Dialect::RabbitMq,
    precedes_rabbitmq_4_3: false,
    empty_key_is_a_word: true,
    ignores_final_dot: true,
    match_modes: &["all", "any"],
    exchange_sets_match_mode: true,
    bare_message_needs_bare_binding: true,
    void_asks_for_presence: false,
    alternate_when_no_queue: true,
    default_routes_as_alternate: true,
    alternate_arguments: &["x-alternate-exchange", "alternate-exchange"],
    refuses_odd_cc_entries: true,
    hashes_with_crc32: true,
    hash_header_argument: "x-hash-on",
    has_hash_property: false,
    hash_weights: (0, 100_000),
    transient_exchanges_survive: false,
    compares_all_exchange_arguments: true,
    incoming_bindings_are_use: true,
    has_queue_types: false,
};

impl Deref for Dialect {
    type Target = Rules;

    #[inline]
    fn deref(&self) -> &Rules {
        match self {
            Self::RabbitMq => &RABBITMQ,
            Self::LavinMq => &LAVINMQ,
        }
    }
}

impl Dialect {
    pub const ALL: [Self; 2] = [Self::RabbitMq, Self::LavinMq];

    /// As spelled in a saved drawing and in the API.
    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.name == name)
    }

    pub fn label(self) -> &'static str {
        self.label
    }

    #[inline]
    pub fn key_words(self, key: &str) -> Words<'_> {
        match key.strip_suffix('.') {
            Some(rest) if self.ignores_final_dot => Words(Some(rest)),
            _ => self.pattern_words(key),
        }
    }

    #[inline]
    pub fn pattern_words(self, pattern: &str) -> Words<'_> {
        Words((!pattern.is_empty() || self.empty_key_is_a_word).then_some(pattern))
    }
}

/// The words of a routing key or a topic pattern.
#[derive(Clone, Debug)]
pub struct Words<'a>(Option<&'a str>);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0?;
        // Words are short, and a plain scan beats the searcher behind `split`.
        let dot = rest.bytes().position(|byte| byte == b'.');
        self.0 = dot.map(|dot| &rest[dot + 1..]);
        Some(dot.map_or(rest, |dot| &rest[..dot]))
    }
}
