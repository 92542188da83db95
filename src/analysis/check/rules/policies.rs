//! Policies that do not apply as expected, and arguments that would be better in one.

use super::{Cases, Facts, Hint, Warning};
use crate::broker::{Destination, Map, PolicySpec, Set, Text, Value, is_simulated_policy_key};
use crate::document::{Id, code, list};

/// A queue or an exchange that more than one policy matches.
struct Contest<'a> {
    id: Id,
    winner: &'a PolicySpec,
    losers: Vec<&'a PolicySpec>,
}

fn each_contest(facts: &Facts, visit: &mut dyn FnMut(Contest)) {
    let (routes, policies) = (&facts.routes, &facts.document.policies);
    if policies.len() < 2 {
        return;
    }
    let by_name: Map<&str, &PolicySpec> = policies.iter().map(|p| (&*p.name, p)).collect();
    let queues = facts.queues().into_iter();
    let queues = queues.map(|(id, queue)| (id, Destination::Queue(queue)));
    let exchanges = facts.exchanges().into_iter();
    let exchanges = exchanges.map(|(id, exchange)| (id, Destination::Exchange(exchange)));
    for (id, destination) in queues.chain(exchanges) {
        if !facts.policy_work.spend(policies.len()) {
            return;
        }
        let in_force = routes.in_force(destination);
        if let Some(winner) = in_force.winner.filter(|_| in_force.matching.len() > 1) {
            let losers = in_force.matching.iter().filter(|name| **name != winner);
            visit(Contest {
                id,
                winner: by_name[&*winner],
                losers: losers.map(|name| by_name[&**name]).collect(),
            });
        }
    }
}

pub fn tie(facts: &Facts, cases: &mut Cases) {
    each_contest(facts, &mut |contest| {
        let Contest { id, winner, .. } = contest;
        let is_rival =
            |p: &&&PolicySpec| p.priority == winner.priority && p.definition != winner.definition;
        if let Some(rival) = contest.losers.iter().find(is_rival) {
            let message = format!(
                "{} matches {} and {}, both with priority {}. Only one applies, and a broker does \
                 not promise which. Give one a higher priority.",
                facts.name(id),
                code(&winner.name),
                code(&rival.name),
                winner.priority
            );
            cases.add(Warning, id, message);
        }
    });
}

pub fn shadowed(facts: &Facts, cases: &mut Cases) {
    let mut offered = Set::default();
    each_contest(facts, &mut |contest| {
        let Contest { id, winner, .. } = contest;
        let is_exchange = facts.node(id).exchange().is_some();
        let has = |name: &str| facts.node(id).argument(name).is_some();
        let is_missed = |key: &str| {
            is_simulated_policy_key(key)
                && (key == "alternate-exchange") == is_exchange
                && winner.definition.get(key).is_none()
                && !has(key)
                && !has(&format!("x-{key}"))
        };
        let losers = contest.losers.iter();
        let outranked = losers.filter(|p| p.priority < winner.priority);
        for loser in outranked {
            let definition = loser.definition.iter();
            let missed: Vec<(Text, Value)> = definition
                .filter(|(key, _)| is_missed(key))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect();
            if missed.is_empty() {
                continue;
            }
            let message = format!(
                "{} matches both {} and {2}. Only {1}, with the higher priority, applies, so it \
                 does not get {3} from {2}.",
                facts.name(id),
                code(&winner.name),
                code(&loser.name),
                list(&missed.iter().map(|(key, _)| code(key)).collect::<Vec<_>>())
            );
            let case = cases.add(Warning, id, message);
            let name = winner.name.clone();
            if offered.insert((name.clone(), missed[0].0.clone())) {
                case.fix("Copy the settings to the policy that applies", move |r| {
                    for policy in r.document.policies.iter_mut().filter(|p| p.name == name) {
                        for (key, value) in &missed {
                            policy.definition.insert(key, value.clone());
                        }
                    }
                });
            }
            break;
        }
    });
}

pub fn fixed_arguments(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        let arguments = facts.routes.queue(queue).arguments.iter();
        let could_be_policy: Vec<String> = arguments
            .filter(|(name, _)| name.strip_prefix("x-").is_some_and(is_simulated_policy_key))
            .map(|(name, _)| code(name))
            .collect();
        if !could_be_policy.is_empty() {
            let message = format!(
                "{} is declared with {}. On a real broker, declaring it again with other values \
                 is refused, and an import leaves it as it is. A policy can be changed at any time.",
                facts.name(id),
                list(&could_be_policy)
            );
            cases.add(Hint, id, message);
        }
    }
}
