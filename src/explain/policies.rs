//! Where each policy wins and loses, and what the winner sets.

use crate::broker::{Destination, InForce, Map, PolicyTier, Routes, Source, Text, predeclared};
use crate::document::json::show_value;
use crate::document::{Document, code, list};

/// Finding where a policy loses runs every pattern, so it looks at only so many names.
const MOST_TRIED: usize = 2_000;

/// The queues and exchanges that one policy matches.
#[derive(Default)]
pub struct PolicyReach {
    pub wins: Vec<String>,
    losses: Vec<String>,
}

impl PolicyReach {
    pub fn sentence(&self) -> String {
        let mut said = match self.wins.is_empty() {
            true => "It is in force nowhere.".into(),
            false => format!("It wins on {}.", list(&self.wins)),
        };
        if !self.losses.is_empty() {
            said += &format!(" It loses on {}.", list(&self.losses));
        }
        said
    }
}

/// By policy name. A built-in exchange counts only if it is drawn.
pub fn policy_reach(
    routes: &Routes,
    document: &Document,
    tier: PolicyTier,
) -> Map<Text, PolicyReach> {
    let mut reach: Map<Text, PolicyReach> = Map::default();
    let drawn = document.exchange_ids();
    let exchanges = routes.exchanges().filter(|id| {
        let name = &*routes.exchange(*id).name;
        predeclared(name).is_none() || drawn.contains_key(name)
    });
    let queues = routes.queues().map(Destination::Queue);
    let all = queues.chain(exchanges.map(Destination::Exchange));
    let governed = all.filter_map(|target| Some((target, &routes.policy_of(tier, target)?.name)));
    for (index, (target, winner)) in governed.enumerate() {
        let name = code(routes.name(target));
        if index < MOST_TRIED {
            for loser in routes.matching_policies(tier, target).skip(1).cloned() {
                let loss = format!("{name} (to {})", code(winner));
                reach.entry(loser).or_default().losses.push(loss);
            }
        }
        reach.entry(winner.clone()).or_default().wins.push(name);
    }
    reach
}

/// Which of the policies that match one queue or exchange applies, if any does.
pub fn winning_policy(in_force: &InForce) -> Option<String> {
    let names: Vec<String> = in_force.matching.iter().map(|name| code(name)).collect();
    Some(match names.split_first()? {
        (only, []) => format!("Policy {only} applies."),
        (first, others) => format!(
            "Policy {first} wins over {}. Policies do not add up: only one applies.",
            list(others)
        ),
    })
}

/// What a policy sets this key to, if its value is the one that holds.
pub fn set_by_policy(in_force: &InForce, key: &str) -> Option<String> {
    let mut settings = in_force.settings.iter();
    let (_, value, source) = settings.find(|it| it.0 == key)?;
    let (noun, name) = match source {
        Source::Argument => return None,
        Source::Policy => ("Policy", &in_force.winner),
        Source::OperatorPolicy => ("Operator policy", &in_force.operator),
    };
    let (policy, value) = (code(name.as_ref()?), code(&show_value(value)));
    Some(format!("{noun} {policy} sets it to {value}."))
}
