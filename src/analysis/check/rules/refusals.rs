//! What a broker would not accept.

use super::file::settle;
use super::{Cases, Error, Facts, Hint, Warning};
use crate::analysis::{plugin_of_policy_key, policy_verdict};
use crate::broker::{Argument, ExchangeType, PolicyTier, Text, hash_weight, validate_drawn_policy};
use crate::document::{Binding, Exchange, Id, Kind, Queue, code};

/// Why something is a ghost. Each cause has its own rule.
#[derive(PartialEq)]
enum Cause {
    DefaultExchange,
    Weight,
    Undeclared,
    NotSimulated,
    /// One of the binding's ends is a ghost, and that end is what gets reported.
    GhostEnd,
    Other,
}

fn binding_cause(facts: &Facts, binding: &Binding) -> Cause {
    let ends = [binding.source, binding.destination];
    if ends.iter().any(|id| facts.node(*id).is_default_exchange()) {
        Cause::DefaultExchange
    } else if ends.iter().any(|id| !facts.is_live(*id)) {
        Cause::GhostEnd
    } else if facts.kind(binding.source) == Some(ExchangeType::ConsistentHash)
        && hash_weight(&binding.key, facts.dialect()).is_none()
    {
        Cause::Weight
    } else {
        Cause::Other
    }
}

fn cause(facts: &Facts, id: Id) -> Cause {
    if let Some(binding) = facts.document.bindings.get(&id) {
        return binding_cause(facts, binding);
    }
    match &facts.node(id).kind {
        _ if facts.node(id).is_undeclared() => Cause::Undeclared,
        // A plugin's types start with `x-`. Any other unknown type is a slip that no broker takes.
        Kind::Exchange(exchange)
            if exchange.routes_as().is_none() && exchange.type_name.starts_with("x-") =>
        {
            Cause::NotSimulated
        }
        _ => Cause::Other,
    }
}

fn ghosts(facts: &Facts, wanted: Cause) -> Vec<Id> {
    let document = facts.document;
    let ids = document.nodes.keys().chain(document.bindings.keys());
    ids.copied()
        .filter(|id| !facts.is_live(*id) && cause(facts, *id) == wanted)
        .collect()
}

pub fn default_exchange_binding(facts: &Facts, cases: &mut Cases) {
    for id in ghosts(facts, Cause::DefaultExchange) {
        let message = "A broker refuses any binding to or from the default exchange. Every queue is \
            already reachable through it: send with the queue's name as the key.";
        let case = cases.add(Error, id, message.into());
        settle(facts, case);
        case.fix("Remove the binding", move |r| r.remove(id));
    }
}

pub fn bad_weight(facts: &Facts, cases: &mut Cases) {
    for id in ghosts(facts, Cause::Weight) {
        let binding = &facts.document.bindings[&id];
        let message = format!(
            "{} is a consistent-hash exchange, so a binding key is a weight: a whole number above \
             0. A broker refuses {}, and {} gets nothing through it.",
            facts.name(binding.source),
            code(&binding.key),
            facts.name(binding.destination)
        );
        let case = cases.add(Error, id, message);
        settle(facts, case);
        case.fix("Use weight 1", move |r| r.set_key(id, "1"));
    }
}

pub fn undeclared(facts: &Facts, cases: &mut Cases) {
    for id in ghosts(facts, Cause::Undeclared) {
        let message = format!(
            "A binding names the {} {}, but nothing declares it, so a broker refuses the binding.{}",
            facts.node(id).kind.noun(),
            facts.name(id),
            facts.did_you_mean(&facts.node(id).name, facts.node(id).exchange().is_some())
        );
        let case = cases.add(Error, id, message);
        settle(facts, case);
        case.fix("Declare it", move |r| {
            r.edit(id, &|kind| {
                if let Kind::Exchange(Exchange { undeclared, .. })
                | Kind::Queue(Queue { undeclared, .. }) = kind
                {
                    *undeclared = false;
                }
            });
        });
    }
}

pub fn refused(facts: &Facts, cases: &mut Cases) {
    for id in ghosts(facts, Cause::Other) {
        let what = match facts.document.bindings.get(&id) {
            Some(binding) => format!(
                "The binding from {} to {}",
                facts.name(binding.source),
                facts.name(binding.destination)
            ),
            None => format!("The {} {}", facts.node(id).kind.noun(), facts.name(id)),
        };
        let reason = &facts.ghosts[&id].reason;
        let case = cases.add(Error, id, format!("{what} is refused. {reason}"));
        settle(facts, case);
        if reason.contains("must be durable") {
            case.fix("Make it durable", move |r| {
                super::restart::make_durable(r, id)
            });
        }
    }
}

pub fn refused_policy(facts: &Facts, cases: &mut Cases) {
    let dialect = facts.dialect();
    for tier in PolicyTier::ALL {
        for policy in facts.document.policies_of(tier) {
            let Err(refusal) = policy_verdict(policy, tier, dialect) else {
                continue;
            };
            let verdict = match validate_drawn_policy(policy, tier, dialect) {
                Ok(()) => "is refused",
                Err(_) => "applies to nothing here",
            };
            let message = format!(
                "The {} {} {verdict}. {}",
                tier.noun(),
                code(&policy.name),
                refusal.reason
            );
            if refusal.is_not_implemented() {
                cases.add_policy(Warning, tier, &policy.name, message);
                continue;
            }
            let case = cases.add_policy(Error, tier, &policy.name, message);
            settle(facts, case);
            let is_taken = |key: &Text| {
                plugin_of_policy_key(key).is_some()
                    || Argument::for_policy_key(key).is_some_and(|row| (row.taken_by)(dialect))
            };
            let mut mended = policy.clone();
            for (key, _) in policy.definition.iter().filter(|(key, _)| !is_taken(key)) {
                mended.definition.remove(key);
            }
            if mended.definition.is_empty() || policy_verdict(&mended, tier, dialect).is_ok() {
                case.fix("Remove what is refused", move |r| {
                    r.edit_policy(tier, &mended.name, &|it| {
                        it.definition = mended.definition.clone()
                    });
                });
            }
        }
    }
}

pub fn refused_publish(facts: &Facts, cases: &mut Cases) {
    for script in facts.scripts() {
        // A ghost has a finding of its own.
        let is_ghost = |name| facts.exchange_id(name).is_some_and(|id| !facts.is_live(id));
        let mut sent = script.iter().filter(|sent| !is_ghost(&sent.draft.exchange));
        if let Some(refusal) = sent.find_map(|sent| sent.routing.as_ref().err()) {
            let id = script[0].producer;
            let message = format!(
                "A message from {} is refused. {}",
                facts.name(id),
                refusal.reason
            );
            cases.add(Error, id, message);
        }
    }
}

pub fn not_simulated(facts: &Facts, cases: &mut Cases) {
    for id in ghosts(facts, Cause::NotSimulated) {
        let type_name = facts.node(id).exchange().map_or("", |e| &e.type_name);
        let message = format!(
            "{} has the type {}, which needs a plugin. Nothing is routed or checked through it \
             here, and it is exported as it is.",
            facts.name(id),
            code(type_name)
        );
        cases.add(Hint, id, message);
    }
}
