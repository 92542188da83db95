//! Notes what a broker would refuse in an imported drawing, and what the playground only keeps.

use super::report::{Notes, Section};
use crate::analysis::policy_verdict;
use crate::broker::{Argument, EXCHANGES, PolicyTier, QUEUES, Table, is_simulated_policy_key};
use crate::document::{Document, Id, Kind, Node, code, list};
use crate::topology::declare;

/// Returns how many nodes and bindings are ghosts.
pub fn refusals(document: &Document, notes: &mut Notes) -> usize {
    let ghosts = declare(document).ghosts;
    let refusal = |id: &Id| Some(ghosts.get(id)?.reason.trim_end_matches('.'));
    for (id, node) in &document.nodes {
        let subject = || format!("{} {}", node.kind.noun(), code(&node.name));
        if node.is_undeclared() {
            let sentence = "Bindings to or from something that the file does not declare";
            notes.add(Section::Refused, sentence, subject());
        } else if let Some(reason) = refusal(id).filter(|_| !node.has_unknown_type()) {
            notes.add(Section::Refused, reason, subject());
        }
    }
    for (id, binding) in &document.bindings {
        // A binding that falls with one of its ends needs no line of its own.
        let ends = [binding.source, binding.destination];
        if let Some(reason) = refusal(id)
            && !ends.iter().any(|end| ghosts.contains_key(end))
        {
            let [from, to] = ends.map(|end| code(document.name(end)));
            notes.add(Section::Refused, reason, format!("binding {from} to {to}"));
        }
    }
    for tier in PolicyTier::ALL {
        for policy in document.policies_of(tier) {
            if let Err(refusal) = policy_verdict(policy, tier, document.settings.dialect)
                && !refusal.is_not_implemented()
            {
                let subject = format!("{} {}", tier.noun(), code(&policy.name));
                notes.add(
                    Section::Refused,
                    refusal.reason.trim_end_matches('.'),
                    subject,
                );
            }
        }
    }
    ghosts.len()
}

pub fn unsimulated(document: &Document, notes: &mut Notes) {
    for node in document.nodes.values() {
        for sentence in only_kept(node) {
            let subject = format!("{} {}", node.kind.noun(), code(&node.name));
            notes.add(Section::NotSimulated, &sentence, subject);
        }
    }
    for tier in PolicyTier::ALL {
        for policy in document.policies_of(tier) {
            let subject = || format!("{} {}", tier.noun(), code(&policy.name));
            let keys = policy
                .definition
                .iter()
                .filter(|(key, _)| !is_simulated_policy_key(key));
            let keys: Vec<_> = keys.map(|(key, _)| code(key)).collect();
            if !keys.is_empty() {
                let sentence = format!(
                    "Set aside, while the rest of the policy works: {}",
                    list(&keys)
                );
                notes.add(Section::NotSimulated, &sentence, subject());
            }
            if let Err(refusal) = policy_verdict(policy, tier, document.settings.dialect)
                && refusal.is_not_implemented()
            {
                notes.add(
                    Section::NotSimulated,
                    refusal.reason.trim_end_matches('.'),
                    subject(),
                );
            }
        }
    }
}

fn only_kept(node: &Node) -> Vec<String> {
    let kept = |arguments: &Table, targets| {
        let simulated = |name| Argument::named(name, targets).is_some_and(|row| row.simulated);
        let keys = arguments.iter().filter(|(key, _)| !simulated(key));
        keys.map(|(key, _)| format!("The argument {} is kept, with no effect here", code(key)))
            .collect::<Vec<_>>()
    };
    match &node.kind {
        Kind::Exchange(exchange) => {
            let mut sentences = kept(&exchange.arguments, EXCHANGES);
            let name = code(&exchange.type_name);
            sentences.extend(match exchange.routes_as() {
                None => Some(format!("The type {name} is kept, but routes nothing here")),
                Some(kind) if kind.name() == &*exchange.type_name => None,
                Some(_) => Some(format!(
                    "{name} follows its plugin's source, not a recording"
                )),
            });
            sentences
        }
        Kind::Queue(queue) => {
            let mut sentences = kept(&queue.arguments, QUEUES);
            if queue.arguments.text("x-queue-type") == Some("stream") {
                sentences.push("Stream retention: here a stream keeps every message".into());
            }
            sentences
        }
        _ => Vec::new(),
    }
}
