//! Policies that do not apply as expected, and arguments that would be better in one.

use super::{Cases, Facts, Hint, Warning, graded};
use crate::analysis::check::Case;
use crate::broker::{
    Destination, Map, PolicySpec, PolicyTier, Set, Text, Value, is_simulated_policy_key,
};
use crate::document::{Id, code, list};

/// A queue or an exchange that more than one policy of a tier matches.
struct Contest<'a> {
    id: Id,
    tier: PolicyTier,
    winner: &'a PolicySpec,
    losers: Vec<&'a PolicySpec>,
}

fn each_contest(facts: &Facts, visit: &mut dyn FnMut(Contest)) {
    for tier in PolicyTier::ALL {
        let policies = facts.document.policies_of(tier);
        if policies.len() < 2 {
            continue;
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
            let mut matching = facts
                .routes
                .matching_policies(tier, destination)
                .map(|name| by_name[&**name]);
            if let (Some(winner), losers) = (matching.next(), matching.collect::<Vec<_>>())
                && !losers.is_empty()
            {
                visit(Contest {
                    id,
                    tier,
                    winner,
                    losers,
                });
            }
        }
    }
}

/// The name that a pattern spells, if it is no more than a name and its anchors.
fn spelled(policy: &PolicySpec) -> Option<String> {
    let name = policy
        .pattern
        .trim_start_matches('^')
        .trim_end_matches('$')
        .replace("\\.", ".");
    Some(name).filter(|name| {
        !name.is_empty() && !name.contains(['*', '+', '?', '(', '[', '{', '|', '\\'])
    })
}

/// Whether the first was written for a name that is only a part of the second's.
fn overreaches(policy: &PolicySpec, other: &PolicySpec) -> bool {
    let (name, longer) = (spelled(policy), spelled(other));
    name.zip(longer)
        .is_some_and(|(name, longer)| name != longer && longer.contains(&name))
}

fn advise_anchors(facts: &Facts, case: &mut Case, tier: PolicyTier, policy: &PolicySpec) {
    let exact = spelled(policy).unwrap_or_default();
    let (name, anchored) = (
        policy.name.clone(),
        Text::from(format!("^{}$", exact.replace('.', "\\."))),
    );
    case.message += &format!(
        " A pattern without the anchors `^` and `$` matches any name that holds it: for that name alone, write {} in place of {}.",
        code(&anchored),
        code(&policy.pattern)
    );
    if facts.routes.find_queue(&exact).is_some() || facts.exchange_id(&exact).is_some() {
        case.fix("Anchor the pattern", move |r| {
            r.edit_policy(tier, &name, &|it| it.pattern = anchored.clone())
        });
    }
}

/// Whether anything that the first matches, now or later, is sure to match the second too.
fn always_meets(policy: &PolicySpec, other: &PolicySpec) -> bool {
    let is_catch_all = matches!(
        other.pattern.trim_start_matches('^'),
        "" | "." | ".*" | ".*$" | ".+" | ".+$"
    );
    let targets = [&*policy.apply_to, &*other.apply_to];
    let shares_targets = targets[0] == targets[1]
        || targets.contains(&"all")
        || targets.contains(&"queues") && !targets.contains(&"exchanges");
    shares_targets && (is_catch_all || policy.pattern == other.pattern)
}

/// Each policy with the first that is bound to meet it and that `clashes` with it.
fn each_clash(
    facts: &Facts,
    clashes: fn(&PolicySpec, &PolicySpec) -> bool,
    visit: &mut dyn FnMut(PolicyTier, &PolicySpec, &PolicySpec),
) {
    for tier in PolicyTier::ALL {
        let policies: Vec<&PolicySpec> = facts.routes.policies(tier).collect();
        for policy in &policies {
            let is_rival =
                |other: &&&PolicySpec| clashes(policy, other) && always_meets(policy, other);
            if let Some(other) = policies.iter().find(is_rival) {
                visit(tier, policy, other);
            }
        }
    }
}

fn ties(policy: &PolicySpec, other: &PolicySpec) -> bool {
    policy.priority == other.priority && policy.definition != other.definition
}

pub fn tie(facts: &Facts, cases: &mut Cases) {
    let describe = |subject: &str, first: &PolicySpec, second: &PolicySpec| {
        format!(
            "{subject} matches {} and {}, both with priority {}. Only one applies, and a broker does \
             not promise which. Give one a higher priority.",
            code(&first.name),
            code(&second.name),
            first.priority
        )
    };
    let mut told = Set::default();
    each_contest(facts, &mut |Contest {
                                  id,
                                  tier,
                                  winner,
                                  losers,
                              }| {
        if let Some(rival) = losers.iter().find(|it| ties(winner, it)) {
            told.extend([winner.name.clone(), rival.name.clone()]);
            let case = cases.add(Warning, id, describe(&facts.name(id), winner, rival));
            if let Some((loose, _)) = [(winner, *rival), (rival, winner)]
                .into_iter()
                .find(|it| overreaches(it.0, it.1))
            {
                advise_anchors(facts, case, tier, loose);
            }
        }
    });
    each_clash(facts, ties, &mut |tier, policy, other| {
        if told.insert(policy.name.clone()) {
            told.insert(other.name.clone());
            let subject = format!(
                "Whatever is declared with a name that fits {}",
                code(&policy.pattern)
            );
            cases.add_policy(
                Warning,
                tier,
                &policy.name,
                describe(&subject, policy, other),
            );
        }
    });
}

pub fn shadowed(facts: &Facts, cases: &mut Cases) {
    let (mut offered, mut told) = (Set::default(), Set::default());
    each_contest(facts, &mut |Contest {
                                  id,
                                  tier,
                                  winner,
                                  losers,
                              }| {
        let is_exchange = facts.node(id).exchange().is_some();
        let has = |name: &str| facts.node(id).argument(name).is_some();
        told.extend(losers.iter().map(|it| it.name.clone()));
        for loser in losers.iter().filter(|p| p.priority < winner.priority) {
            let is_loose = overreaches(winner, loser);
            let is_missed = |key: &str, value: &Value| {
                is_simulated_policy_key(key)
                    && (key == "alternate-exchange") == is_exchange
                    && winner
                        .definition
                        .get(key)
                        .is_none_or(|other| is_loose && other != value)
                    && !has(key)
                    && !has(&format!("x-{key}"))
            };
            let definition = loser.definition.iter();
            let missed: Vec<(Text, Value)> = definition
                .filter(|(key, value)| is_missed(key, value))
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
            if is_loose {
                advise_anchors(facts, case, tier, winner);
            } else if offered.insert((name.clone(), missed[0].0.clone())) {
                case.fix("Copy the settings to the policy that applies", move |r| {
                    r.edit_policy(tier, &name, &|it| {
                        it.definition = it.definition.overlaid(missed.clone())
                    });
                });
            }
            break;
        }
    });
    let is_outranked = |policy: &PolicySpec, other: &PolicySpec| {
        let is_missed = |(key, _): (&Text, &Value)| {
            is_simulated_policy_key(key) && other.definition.get(key).is_none()
        };
        policy.priority < other.priority
            && [&*policy.apply_to, "all"].contains(&&*other.apply_to)
            && policy.definition.iter().any(is_missed)
    };
    each_clash(facts, is_outranked, &mut |tier, policy, other| {
        if !told.contains(&policy.name) {
            let (name, other) = (code(&policy.name), code(&other.name));
            let message = format!(
                "Whatever matches {name} will match {other} too, which has the higher priority. Only one policy applies."
            );
            cases.add_policy(Warning, tier, &policy.name, message);
        }
    });
}

/// A policy passes over a queue whose type lacks any one of its keys, such as `ha-mode`.
pub fn skipped(facts: &Facts, cases: &mut Cases) {
    let policies = facts.document.policies.len();
    for (id, queue) in facts
        .queues()
        .into_iter()
        .take_while(|_| policies > 0 && facts.policy_work.spend(policies))
    {
        let Some((policy, unfit)) = facts.routes.policy_passing_over(queue) else {
            continue;
        };
        let in_force = facts.routes.in_force(Destination::Queue(queue)).settings;
        let is_missed = |key: &&Text| {
            ***key != *unfit
                && is_simulated_policy_key(key)
                && in_force.iter().all(|it| *it.0 != ***key)
        };
        let missed: Vec<String> = policy
            .definition
            .iter()
            .map(|it| it.0)
            .filter(is_missed)
            .map(|key| code(key))
            .collect();
        if !missed.is_empty() {
            let message = format!(
                "{} is a {} queue, which lacks {}. So the whole of the policy {} passes over it, and it does not get {}.",
                facts.name(id),
                facts.routes.settings(queue).kind.name(),
                code(unfit),
                code(&policy.name),
                list(&missed)
            );
            cases.add(
                graded(
                    unfit.starts_with("ha-") || &*policy.apply_to != "all",
                    Warning,
                    Hint,
                ),
                id,
                message,
            );
        }
    }
}

pub fn fixed_arguments(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        let Some(policy) = facts.routes.policy(Destination::Queue(queue)) else {
            continue;
        };
        let arguments = facts.routes.queue(queue).arguments.iter();
        let in_both: Vec<String> = arguments
            .filter(|(name, _)| {
                name.strip_prefix("x-")
                    .is_some_and(|key| policy.definition.get(key).is_some())
            })
            .map(|(name, _)| code(name))
            .collect();
        if !in_both.is_empty() {
            let message = format!(
                "{} is declared with {}, which its policy {} sets too, so changing the policy may do nothing. \
                 Declaring the queue again with other values is refused, and an import leaves it as it is.",
                facts.name(id),
                list(&in_both),
                code(&policy.name)
            );
            cases.add(Hint, id, message);
        }
    }
}
