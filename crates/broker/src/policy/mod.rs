//! Policies: which are valid, and which queues and exchanges each one matches.

mod definition;
mod pattern;

use std::cmp::Reverse;

use super::arguments::{Argument, CLASSIC, EXCHANGES, QUEUES, QUORUM, STREAM, Targets};
use super::{Dialect, PolicySpec, Refusal, Table, ValueType};
pub use definition::Reading;
use pattern::NamePattern;
pub use pattern::Outline;

/// A queue is under at most one policy of each tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyTier {
    User,
    /// Sets limits that a queue's own arguments and policy can only tighten.
    Operator,
}

impl PolicyTier {
    pub const ALL: [Self; 2] = [Self::User, Self::Operator];

    pub fn noun(self) -> &'static str {
        match self {
            Self::User => "policy",
            Self::Operator => "operator policy",
        }
    }
}

/// The values of `apply-to`.
pub const APPLY_TO: [&str; 6] = [
    "all",
    "exchanges",
    "queues",
    "classic_queues",
    "quorum_queues",
    "streams",
];

/// What each of `APPLY_TO` stands for.
const APPLIES_TO: [Targets; 6] = [
    EXCHANGES | QUEUES,
    EXCHANGES,
    QUEUES,
    CLASSIC,
    QUORUM,
    STREAM,
];

pub fn is_simulated_policy_key(key: &str) -> bool {
    Argument::for_policy_key(key).is_some_and(|row| row.simulated)
}

/// What this broker says to the policy as it is written.
pub fn validate_policy(
    spec: &PolicySpec,
    tier: PolicyTier,
    dialect: Dialect,
) -> Result<(), Refusal> {
    Policy::new(spec.clone(), tier, dialect, Reading::AsWritten).map(drop)
}

/// Whether a drawing can run the policy, which may have keys of plugins and of other versions.
pub fn validate_drawn_policy(
    spec: &PolicySpec,
    tier: PolicyTier,
    dialect: Dialect,
) -> Result<(), Refusal> {
    Policy::new(spec.clone(), tier, dialect, Reading::Drawn).map(drop)
}

pub struct Policy {
    pub spec: PolicySpec,
    /// The keys of its definition that are simulated.
    pub settings: Table,
    pattern: NamePattern,
    /// By its `apply-to`.
    named: Targets,
    /// Those of them that have all its keys.
    targets: Targets,
}

impl Policy {
    pub fn new(
        spec: PolicySpec,
        tier: PolicyTier,
        dialect: Dialect,
        reading: Reading,
    ) -> Result<Self, Refusal> {
        let Some(place) = APPLY_TO.iter().position(|name| *name == &*spec.apply_to) else {
            let known = ValueType::OneOf(&APPLY_TO).describe();
            return Err(Refusal::bad_policy(format!("`apply-to` must be {known}.")));
        };
        let named = match APPLIES_TO[place] {
            QUORUM if !dialect.has_queue_types => CLASSIC,
            targets => targets,
        };
        let (settings, supported) = definition::read(&spec.definition, tier, dialect, reading)
            .map_err(Refusal::bad_policy)?;
        Ok(Self {
            pattern: NamePattern::new(&spec.pattern)?,
            spec,
            settings,
            named,
            targets: named & supported,
        })
    }

    /// Far quicker than `matches`, and true wherever that is.
    #[inline(always)]
    pub fn may_match(&self, name: &Outline) -> bool {
        self.pattern.may_match(name)
    }

    pub fn matches(&self, name: &str, target: Targets) -> bool {
        self.targets & target != 0 && self.pattern.matches(name)
    }

    /// The key that keeps it from a queue that it would otherwise match.
    pub fn unfit_key(&self, name: &str, target: Targets, dialect: Dialect) -> Option<&str> {
        if self.named & !self.targets & target == 0 || !self.pattern.matches(name) {
            return None;
        }
        let is_unfit = |key: &&str| {
            Argument::for_policy_key(key)
                .is_some_and(|row| row.policy_targets(dialect) & target == 0)
        };
        self.spec
            .definition
            .iter()
            .map(|(key, _)| &**key)
            .find(is_unfit)
    }

    /// The smaller wins. RabbitMQ leaves a tie undefined; here the first name takes it.
    pub fn rank(&self) -> (Reverse<i64>, &str) {
        (Reverse(self.spec.priority), &self.spec.name)
    }
}
