//! Notes what a broker would refuse in an imported drawing, and what the playground only keeps.

use serde_json::Value as Json;

use super::entry::{field, text_of};
use super::report::{Notes, Section};
use super::vhosts::Vhosts;
use crate::broker::{
    Argument, EXCHANGES, PolicyTier, QUEUES, Table, is_simulated_policy_key, validate_drawn_policy,
};
use crate::document::{Document, Id, Kind, Node, code};
use crate::topology::declare;

/// Returns how many nodes and bindings are ghosts.
pub fn drawing(document: &Document, notes: &mut Notes) -> usize {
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
        for sentence in unsimulated(node) {
            notes.add(Section::NotSimulated, &sentence, subject());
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
    policies(document, notes);
    ghosts.len()
}

fn unsimulated(node: &Node) -> Vec<String> {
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

fn policies(document: &Document, notes: &mut Notes) {
    for policy in &document.policies {
        let subject = format!("policy {}", code(&policy.name));
        let definition = policy.definition.iter();
        let (simulated, aside): (Vec<_>, Vec<_>) = definition
            .map(|(key, value)| (key.clone(), value.clone()))
            .partition(|(key, _)| is_simulated_policy_key(key));
        if !aside.is_empty() {
            let keys: Vec<_> = aside.iter().map(|(key, _)| code(key)).collect();
            let keys = crate::document::list(&keys);
            let sentence = format!("Set aside, while the rest of the policy works: {keys}");
            notes.add(Section::NotSimulated, &sentence, subject.clone());
        }
        let mut rest = policy.clone();
        rest.definition = simulated.into();
        if let Err(refusal) =
            validate_drawn_policy(&rest, PolicyTier::User, document.settings.dialect)
            && (aside.is_empty() || !rest.definition.is_empty())
        {
            let reason = refusal.reason.trim_end_matches('.');
            notes.add(Section::Refused, reason, subject);
        }
    }
}

/// Only a parameter's kind and name are read: its value is where addresses and logins live.
pub fn parameters(file: &Json, vhosts: &Vhosts, notes: &mut Notes) {
    let parameters = field(file, "parameters").and_then(Json::as_array);
    for parameter in parameters.into_iter().flatten() {
        let text = |name| field(parameter, name).and_then(text_of).unwrap_or_default();
        let sentence = match &*text("component") {
            "shovel" => "Shovels, which move messages between queues, were left out".into(),
            "operator_policy" => "Operator policies were left out".into(),
            "vhost-limits" => "Limits on the virtual host were left out".into(),
            other if other.starts_with("federation") => "Federation was left out".into(),
            other => format!("Parameters of {} were left out", code(other)),
        };
        if vhosts.holds(parameter) {
            notes.add(Section::NotSimulated, &sentence, code(&text("name")));
        }
    }
}
