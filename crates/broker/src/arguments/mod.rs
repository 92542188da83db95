//! The arguments of queues and exchanges, and the keys of policies. `table.rs` has a row for each,
//! which declares, policies, the import and the forms all read.

mod table;
mod value_type;

use super::{Dialect, ExchangeType, QueueType, Table, Value};
pub use table::ARGUMENTS;
pub use value_type::{ValueType, age_ms};

pub const TEN_YEARS_MS: i64 = 315_360_000_000;

/// A set of queue types and exchange types.
pub type Targets = u32;

pub const CLASSIC: Targets = QueueType::Classic.target();
pub const QUORUM: Targets = QueueType::Quorum.target();
pub const STREAM: Targets = QueueType::Stream.target();
pub const QUEUES: Targets = CLASSIC | QUORUM | STREAM;
pub const EXCHANGES: Targets = !QUEUES;

impl QueueType {
    pub const fn target(self) -> Targets {
        1 << self as u32
    }
}

impl ExchangeType {
    pub const fn target(self) -> Targets {
        1 << (QUEUES.count_ones() + self as u32)
    }
}

pub struct Argument {
    /// As a declare spells it. A policy leaves out the `x-`.
    pub name: &'static str,
    /// What a policy demands, a form offers and an import repairs a value to.
    pub value: ValueType,
    /// What a declare demands. With `None`, it neither checks the argument nor compares it.
    pub declared: Option<ValueType>,
    /// What can be declared with it. Nothing, if only a policy sets it.
    pub on: Targets,
    /// The queue types that a policy with this key still applies to. None, if it is no policy key.
    pub policy_on: Targets,
    /// Which brokers take it.
    pub taken_by: fn(Dialect) -> bool,
    /// An argument without which a declare refuses this one.
    pub needs: Option<&'static str>,
    /// Whether it changes what the model does. Any other is only kept and exported.
    pub simulated: bool,
    /// Where a form shows it, if one does.
    pub group: Option<ArgumentGroup>,
    pub label: &'static str,
    pub help: &'static str,
    /// Each value on offer and its label, if there is a choice. The first is for "not set".
    pub choices: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, PartialEq)]
pub enum ArgumentGroup {
    Limits,
    DeadLetters,
    Delivery,
    Alternate,
    Hashing,
}

impl ArgumentGroup {
    pub fn title(self) -> &'static str {
        match self {
            Self::Limits => "Time and length limits",
            Self::DeadLetters => "Dead letters",
            Self::Delivery => "Type and delivery order",
            Self::Alternate => "Unmatched messages",
            Self::Hashing => "What is hashed",
        }
    }

    /// Those of its arguments that this broker takes.
    pub fn members(self, dialect: Dialect) -> Vec<&'static Argument> {
        let taken = ARGUMENTS.iter().filter(|row| (row.taken_by)(dialect));
        taken.filter(|row| row.group == Some(self)).collect()
    }
}

impl Argument {
    /// The argument of this name that one of `targets` takes.
    pub fn named(name: &str, targets: Targets) -> Option<&'static Self> {
        let mut rows = ARGUMENTS.iter();
        rows.find(|row| row.name == name && row.on & targets != 0)
    }

    pub fn for_policy_key(key: &str) -> Option<&'static Self> {
        let mut rows = ARGUMENTS.iter();
        rows.find(|row| row.key() == key && row.policy_on != 0)
    }

    /// What can be declared with it on this broker.
    pub fn targets(&self, dialect: Dialect) -> Targets {
        self.on & !self.lacked_by(dialect)
    }

    /// The queue types that a policy with this key still applies to on this broker.
    pub fn policy_targets(&self, dialect: Dialect) -> Targets {
        self.policy_on & !self.lacked_by(dialect)
    }

    fn lacked_by(&self, dialect: Dialect) -> Targets {
        match dialect.classic_lacks.contains(&self.name) {
            true => CLASSIC,
            false => 0,
        }
    }

    /// What this broker's declare demands, if it looks at the argument.
    pub fn declared_value(&self, dialect: Dialect) -> Option<ValueType> {
        let usual = self.declared.filter(|_| (self.taken_by)(dialect))?;
        Some(look_up(dialect.declared_values, self.name).unwrap_or(usual))
    }

    /// What this broker's policies demand.
    pub fn policy_value(&self, dialect: Dialect) -> ValueType {
        look_up(dialect.policy_values, self.key()).unwrap_or(self.value)
    }

    /// Its name in a policy, and among the settings in force.
    pub fn key(&self) -> &'static str {
        self.name.strip_prefix("x-").unwrap_or(self.name)
    }
}

fn look_up(exceptions: &[(&str, ValueType)], name: &str) -> Option<ValueType> {
    Some(exceptions.iter().find(|(other, _)| *other == name)?.1)
}

/// Sets an argument or, with no value, removes it together with those that need it.
pub fn set_argument(arguments: &mut Table, name: &str, value: Option<Value>) {
    if value.is_none() {
        for dependent in ARGUMENTS.iter().filter(|row| row.needs == Some(name)) {
            arguments.remove(dependent.name);
        }
    }
    arguments.set(name, value);
}
