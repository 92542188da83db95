//! The brokers that are modelled, each a row of named rules. The rest of the crate reads a rule,
//! as `dialect.has_queue_types`, and never asks which broker it is.

mod rows;
mod rules;

use std::ops::Deref;

use rows::{LAVINMQ, RABBITMQ, RABBITMQ_3_13, RABBITMQ_4_3};
pub use rules::{ModulusOrder, QuorumPriorities, Rules};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    RabbitMq313,
    /// 4.0 to 4.2.
    #[default]
    RabbitMq,
    RabbitMq43,
    LavinMq,
}

impl Deref for Dialect {
    type Target = Rules;

    #[inline]
    fn deref(&self) -> &Rules {
        match self {
            Self::RabbitMq313 => &RABBITMQ_3_13,
            Self::RabbitMq => &RABBITMQ,
            Self::RabbitMq43 => &RABBITMQ_4_3,
            Self::LavinMq => &LAVINMQ,
        }
    }
}

impl Dialect {
    pub const ALL: [Self; 4] = [
        Self::RabbitMq313,
        Self::RabbitMq,
        Self::RabbitMq43,
        Self::LavinMq,
    ];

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
