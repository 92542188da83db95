//! What a broker takes only with a plugin.

use crate::broker::{Dialect, PolicySpec, PolicyTier, Refusal, ValueType, validate_policy};

const POLICY_KEYS: [(&str, ValueType, &str); 5] = [
    (
        "federation-upstream",
        ValueType::Text,
        "rabbitmq_federation",
    ),
    (
        "federation-upstream-set",
        ValueType::Text,
        "rabbitmq_federation",
    ),
    (
        "federation-upstream-pattern",
        ValueType::Text,
        "rabbitmq_federation",
    ),
    ("shards-per-node", ValueType::COUNT, "rabbitmq_sharding"),
    ("routing-key", ValueType::Text, "rabbitmq_sharding"),
];

pub fn plugin_of_policy_key(key: &str) -> Option<&'static str> {
    Some(POLICY_KEYS.iter().find(|row| row.0 == key)?.2)
}

/// What this broker says to the policy, given the plugins that its keys need.
pub fn policy_verdict(
    policy: &PolicySpec,
    tier: PolicyTier,
    dialect: Dialect,
) -> Result<(), Refusal> {
    let mut rest = policy.clone();
    if tier == PolicyTier::User && dialect.knows_policy_keys {
        let mut upstreams = 0;
        for (key, value, _) in POLICY_KEYS {
            value.require(&policy.definition, key)?;
            upstreams +=
                usize::from(rest.definition.remove(key).is_some() && key.starts_with("federation"));
        }
        if upstreams > 1 {
            return Err(Refusal::bad_policy(
                "A policy can have only one of the `federation-upstream` keys.".into(),
            ));
        }
        // The rest of the policy is still to be judged, and an empty one would be refused.
        if rest.definition.is_empty() && !policy.definition.is_empty() {
            rest.definition.insert("alternate-exchange", "".into());
        }
    }
    validate_policy(&rest, tier, dialect)
}
