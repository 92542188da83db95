//! Whether an edit may stand: a broker's objections, raised before anything changes.

use std::rc::Rc;

use super::{Document, Id, Kind, Node, code, grouped, limits};
use crate::broker::{
    Map, PolicySpec, PolicyTier, Set, predeclared, validate_binding, validate_drawn_policy,
    validate_exchange, validate_queue,
};

/// Judges only what changed, so that the ghosts of an import do not block other edits.
pub fn check_edit(before: &Document, after: &Document) -> Result<(), String> {
    within(after.nodes.len(), limits::NODES, "nodes")?;
    within(after.bindings.len(), limits::BINDINGS, "bindings")?;
    let mut new_names = Set::default();
    for (id, node) in &after.nodes {
        let old = before.nodes.get(id);
        if old.is_some_and(|old| Rc::ptr_eq(old, node)) {
            continue;
        }
        if old.is_none_or(|old| old.name != node.name) {
            check_name(node)?;
            new_names.insert((node.kind.noun(), &*node.name));
        }
        check_script(node)?;
        // Something already refused may be moved, or mended one setting at a time.
        if old.is_none() || check_node(before, *id).is_ok() {
            check_node(after, *id)?;
        }
    }
    check_unique(after, &new_names)?;
    if let Some(default) = after
        .exchange_named("")
        .filter(|_| new_names.contains(&("exchange", "")))
        && after
            .bindings
            .values()
            .any(|b| b.source == default || b.destination == default)
    {
        return Err(
            "The exchange with no name is the default exchange, which takes no bindings.".into(),
        );
    }
    check_bindings(before, after)?;
    for tier in PolicyTier::ALL {
        let (old, new) = (before.policies_of(tier), after.policies_of(tier));
        within(new.len(), limits::POLICIES, "policies")?;
        for policy in new.iter().filter(|policy| !old.contains(policy)) {
            check_policy(after, tier, policy)?;
        }
    }
    Ok(())
}

fn within(found: usize, limit: usize, things: &str) -> Result<(), String> {
    match found > limit {
        true => Err(format!(
            "A drawing holds at most {} {things}.",
            grouped(limit as u64)
        )),
        false => Ok(()),
    }
}

fn check_length(what: &str, text: &str) -> Result<(), String> {
    match text.len() > limits::NAME_BYTES {
        true => Err(format!(
            "AMQP allows {what} of at most {} bytes, and this one has {}.",
            limits::NAME_BYTES,
            grouped(text.len() as u64)
        )),
        false => Ok(()),
    }
}

fn check_name(node: &Node) -> Result<(), String> {
    let may_be_empty = matches!(node.kind, Kind::Exchange(_) | Kind::Note(_) | Kind::House);
    if node.name.is_empty() && !may_be_empty {
        return Err(format!("A {} needs a name.", node.kind.noun()));
    }
    check_length("a name", &node.name)
}

fn check_script(node: &Node) -> Result<(), String> {
    let script = node.producer().map_or(&[][..], |it| &it.messages);
    within(
        script.len(),
        limits::SCRIPT_MESSAGES,
        "messages in one script",
    )?;
    script.iter().try_for_each(|draft| {
        check_length("an exchange name", &draft.exchange)?;
        check_length("a routing key", &draft.routing_key)
    })
}

fn check_unique(document: &Document, names: &Set<(&str, &str)>) -> Result<(), String> {
    if names.is_empty() {
        return Ok(());
    }
    let mut seen = Set::default();
    for node in document.nodes.values() {
        let name = (node.kind.noun(), &*node.name);
        let named = !node.is_aside();
        if named && names.contains(&name) && !seen.insert(name) {
            return Err(format!("Another {} is called {}.", name.0, code(name.1)));
        }
    }
    Ok(())
}

fn check_node(document: &Document, id: Id) -> Result<(), String> {
    let dialect = document.settings.dialect;
    if let Some(spec) = document.queue_spec(id) {
        return validate_queue(&spec, dialect, document.settings.default_queue_type)
            .map_err(String::from);
    }
    let Some(spec) = document.exchange_spec(id) else {
        return Ok(());
    };
    let plain = spec.durable && !spec.auto_delete && spec.arguments.is_empty();
    match predeclared(&spec.name) {
        Some(kind) if kind == spec.kind && plain => Ok(()),
        Some(kind) => Err(format!(
            "{} is built into the broker as a durable {} exchange, and cannot be changed.",
            code(&spec.name),
            kind.name()
        )),
        None => validate_exchange(&spec, dialect).map_err(String::from),
    }
}

fn check_bindings(before: &Document, after: &Document) -> Result<(), String> {
    let mut changed: Map<(Id, Id, &str), Vec<Id>> = Map::default();
    for (id, binding) in &after.bindings {
        if before.bindings.get(id) == Some(binding) {
            continue;
        }
        check_length("a binding key", &binding.key)?;
        if let (Some(source), Some(spec)) =
            (after.exchange_spec(binding.source), after.binding_spec(*id))
        {
            validate_binding(source.kind, &spec, after.settings.dialect)?;
        }
        let ends = (binding.source, binding.destination, &*binding.key);
        changed.entry(ends).or_default().push(*id);
    }
    if changed.is_empty() {
        return Ok(());
    }
    for (id, binding) in &after.bindings {
        let alike = changed.get(&(binding.source, binding.destination, &*binding.key));
        let is_twin = |other: &Id| other != id && after.bindings[other] == *binding;
        if alike.is_some_and(|others| others.iter().any(is_twin)) {
            return Err(format!(
                "{} already has this very binding to {}.",
                code(after.name(binding.source)),
                code(after.name(binding.destination))
            ));
        }
    }
    Ok(())
}

fn check_policy(document: &Document, tier: PolicyTier, policy: &PolicySpec) -> Result<(), String> {
    let namesakes = document
        .policies_of(tier)
        .iter()
        .filter(|p| p.name == policy.name);
    if namesakes.count() > 1 {
        return Err(format!("Another policy is called {}.", code(&policy.name)));
    }
    validate_drawn_policy(policy, tier, document.settings.dialect).map_err(String::from)
}
