//! Policies: which are valid, and which one a queue or an exchange is under.

mod pattern;

use std::cmp::Reverse;

use super::arguments::{Argument, CLASSIC, EXCHANGES, QUEUES, QUORUM, STREAM, Targets};
use super::{PolicySpec, Refusal, Text, Value, ValueType, code};
use pattern::NamePattern;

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

/// Sets aside the keys of plugins and older versions, which the model would refuse.
pub fn simulated_part(policy: &PolicySpec) -> PolicySpec {
    let is_kept = |(key, value): &(&Text, &Value)| {
        let known = Argument::for_policy_key(key);
        known.is_some_and(|row| row.simulated || row.value.check(key, value).is_ok())
    };
    let kept = policy.definition.iter().filter(is_kept);
    let mut kept: Vec<_> = kept.map(|(key, it)| (key.clone(), it.clone())).collect();
    // It still hides the policies below it, so it gets a key that only restates a default.
    if kept.is_empty() && !policy.definition.is_empty() {
        kept.push(("queue-leader-locator".into(), "client-local".into()));
    }
    PolicySpec {
        definition: kept.into(),
        ..policy.clone()
    }
}

pub fn validate_policy(spec: &PolicySpec) -> Result<(), Refusal> {
    Policy::new(spec.clone()).map(drop)
}

pub struct Policy {
    pub spec: PolicySpec,
    pattern: NamePattern,
    targets: Targets,
}

impl Policy {
    pub fn new(spec: PolicySpec) -> Result<Self, Refusal> {
        Self::compile(spec).map_err(Refusal::bad_policy)
    }

    fn compile(spec: PolicySpec) -> Result<Self, String> {
        let Some(place) = APPLY_TO.iter().position(|name| *name == &*spec.apply_to) else {
            let known = ValueType::OneOf(&APPLY_TO).describe();
            return Err(format!("`apply-to` must be {known}."));
        };
        let mut targets = APPLIES_TO[place];
        if spec.definition.is_empty() {
            return Err("A policy must set something.".into());
        }
        for (key, value) in spec.definition.iter() {
            let Some(row) = Argument::for_policy_key(key) else {
                return Err(format!("A policy cannot set {}.", code(key)));
            };
            row.value.check(key, value)?;
            // A policy passes over a queue whose type lacks any one of its keys.
            targets &= row.policy_on | EXCHANGES;
        }
        let pattern = NamePattern::new(&spec.pattern)?;
        Ok(Self {
            spec,
            pattern,
            targets,
        })
    }

    pub fn matches(&self, name: &str, target: Targets) -> bool {
        self.targets & target != 0 && self.pattern.matches(name)
    }

    /// The smaller wins. RabbitMQ leaves a tie undefined; here the first name takes it.
    pub fn rank(&self) -> (Reverse<i64>, &str) {
        (Reverse(self.spec.priority), &self.spec.name)
    }
}
