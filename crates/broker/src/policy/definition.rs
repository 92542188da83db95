//! The keys of a policy: which a broker takes, and which queue types they leave it for.

use super::PolicyTier;
use crate::arguments::{Argument, EXCHANGES, Targets};
use crate::{Dialect, Table, Value, code};

/// What every broker lets an operator policy set.
const OPERATOR_LIMITS: [&str; 4] = ["expires", "message-ttl", "max-length", "max-length-bytes"];

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    AsWritten,
    /// A key that is not simulated is never a reason to refuse.
    Drawn,
}

/// The simulated settings, and what supports every key.
pub fn read(
    definition: &Table,
    tier: PolicyTier,
    dialect: Dialect,
    reading: Reading,
) -> Result<(Table, Targets), String> {
    if definition.is_empty() && dialect.knows_policy_keys {
        return Err("A policy must set something.".into());
    }
    let (mut settings, mut targets) = (Vec::new(), Targets::MAX);
    for (key, value) in definition.iter() {
        let row = Argument::for_policy_key(key);
        let is_simulated = row.is_some_and(|row| row.simulated && (row.taken_by)(dialect));
        if is_simulated || reading == Reading::AsWritten {
            check_tier(key, tier, dialect)?;
            if is_simulated || dialect.knows_policy_keys {
                check_value(row, key, value, dialect)?;
            }
        }
        if is_simulated {
            settings.push((key.clone(), value.clone()));
        }
        // A policy passes over a queue whose type lacks any one of its keys. That still holds of
        // `ha-mode` in a version that no longer lets it be set.
        if let Some(row) = row.filter(|_| dialect.knows_policy_keys) {
            targets &= row.policy_targets(dialect) | EXCHANGES;
        }
    }
    if reading == Reading::AsWritten && dialect.knows_policy_keys {
        check_mirroring(definition)?;
        check_delayed_retry(definition)?;
    }
    Ok((settings.into(), targets))
}

fn check_tier(key: &str, tier: PolicyTier, dialect: Dialect) -> Result<(), String> {
    let is_for_operators = OPERATOR_LIMITS.contains(&key) || dialect.operator_keys.contains(&key);
    match tier == PolicyTier::User || is_for_operators {
        true => Ok(()),
        false => Err(format!("An operator policy cannot set {}.", code(key))),
    }
}

fn check_value(
    row: Option<&Argument>,
    key: &str,
    value: &Value,
    dialect: Dialect,
) -> Result<(), String> {
    match row {
        Some(row) if (row.taken_by)(dialect) => row.policy_value(dialect).check(key, value),
        Some(_) => Err(format!(
            "A policy cannot set {} in {}.",
            code(key),
            dialect.label()
        )),
        None => Err(format!("A policy cannot set {}.", code(key))),
    }
}

fn check_mirroring(definition: &Table) -> Result<(), String> {
    let problem = match (definition.text("ha-mode"), definition.get("ha-params")) {
        (None, _) if definition.iter().any(|(key, _)| key.starts_with("ha-")) => {
            "The other `ha-` keys need `ha-mode` too."
        }
        (None, _) | (Some("all"), None) | (Some("exactly"), Some(Value::Int(1..))) => return Ok(()),
        (Some("nodes"), Some(Value::List(nodes)))
            if !nodes.is_empty() && nodes.iter().all(|node| node.as_str().is_some()) =>
        {
            return Ok(());
        }
        _ => {
            "`ha-params` must be a count with `exactly`, a list of names with `nodes`, and left out with `all`."
        }
    };
    Err(problem.into())
}

fn check_delayed_retry(definition: &Table) -> Result<(), String> {
    let is_on = definition
        .text("delayed-retry-type")
        .is_some_and(|kind| kind != "disabled");
    match (
        definition.int("delayed-retry-min"),
        definition.int("delayed-retry-max"),
    ) {
        (None, _) if is_on => Err("`delayed-retry-type` needs `delayed-retry-min` too.".into()),
        (Some(least), Some(most)) if most < least => {
            Err("`delayed-retry-max` cannot be below `delayed-retry-min`.".into())
        }
        _ => Ok(()),
    }
}
