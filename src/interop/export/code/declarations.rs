//! The steps that declare exchanges, queues and bindings.

use super::part::{Part, code, comment, flag, option, section, table, text};
use super::program::Program;
use crate::broker::{BindingSpec, DestinationKind, predeclared};
use crate::document::{Exchange, Id, Queue};
use crate::interop::export::literal::quoted;

/// One function for all, except that an exclusive queue and its bindings are left to its consumer.
pub fn add_all(program: &mut Program) {
    let (document, scope) = (program.document, program.scope);
    let [mut exchanges, mut queues, mut bindings] = [const { Vec::new() }; 3];
    for (id, node, it) in document.exchanges() {
        if scope.has(id) && predeclared(&node.name).is_none() {
            exchanges.push(step(program, id, exchange(&node.name, it)));
        }
    }
    for (id, node, it) in document.queues().filter(|it| scope.has(it.0)) {
        let part = queue(&node.name, it, program.owners.contains_key(&id));
        let part = step(program, id, part);
        steps_for(program, id, &mut queues).push(part);
    }
    for (id, it) in document.bindings.iter().filter(|it| scope.has(*it.0)) {
        if let Some(spec) = document.binding_spec(*id) {
            let part = step(program, *id, binding(program, &spec));
            let part = part.of([it.source, it.destination]);
            steps_for(program, it.destination, &mut bindings).push(part);
        }
    }
    let policies = document.policies.iter().chain(&document.operator_policies);
    let policies = policies.map(|policy| {
        let name = quoted(&policy.name);
        comment(&format!(
            "AMQP cannot set the policy {name}: import the definitions for that."
        ))
    });
    let mut steps: Vec<Part> = policies.collect();
    let paragraphs = [
        ("Exchanges", "legend.exchanges", exchanges),
        ("Queues", "legend.queues", queues),
        ("Bindings", "legend.bindings", bindings),
    ];
    for (title, legend, parts) in paragraphs.into_iter().filter(|it| !it.2.is_empty()) {
        let title = Part::Joined("", vec![code(title), section(legend, [])]);
        steps.push(section("heading", [("text", title)]));
        steps.extend(parts);
    }
    steps.push(section("blank", []));
    program.task("declare", "", None, &steps);
}

fn step(program: &Program, id: Id, part: Part) -> Part {
    part.unless(program.refusal(id)).of([id])
}

fn steps_for<'a>(
    program: &'a mut Program,
    queue: Id,
    common: &'a mut Vec<Part>,
) -> &'a mut Vec<Part> {
    match program.owners.get(&queue) {
        Some(owner) => program.own_queues.entry(*owner).or_default(),
        None => common,
    }
}

fn exchange(name: &str, exchange: &Exchange) -> Part {
    let holes = [
        ("name", text(name)),
        ("type", text(&exchange.type_name)),
        flag("durable", exchange.durable),
        flag("auto_delete", exchange.auto_delete),
        flag("internal", exchange.internal),
        option("arguments", table(&exchange.arguments)),
    ];
    section("exchange", holes)
}

fn queue(name: &str, queue: &Queue, has_owner: bool) -> Part {
    let is_shared = queue.exclusive && !has_owner;
    let holes = [
        ("name", text(name)),
        flag("durable", queue.durable),
        flag("exclusive", has_owner),
        flag("auto_delete", queue.auto_delete || is_shared),
        option("arguments", table(&queue.arguments)),
    ];
    let declaration = match queue.server_named {
        true => section("queue.server_named", holes),
        false => section("queue", holes),
    };
    let remark = match has_owner {
        true => "An exclusive queue belongs to this connection, and is deleted when it closes.",
        false => "Auto-delete in place of exclusive, which needs exactly one consumer to own it.",
    };
    let remark = queue.exclusive.then(|| comment(remark));
    Part::Block(remark.into_iter().chain([declaration]).collect())
}

fn binding(program: &Program, binding: &BindingSpec) -> Part {
    let (name, destination) = match binding.destination_kind {
        DestinationKind::Queue => ("bind.queue", program.queue_name(&binding.destination)),
        DestinationKind::Exchange => ("bind.exchange", text(&binding.destination)),
    };
    let holes = [
        ("destination", destination),
        ("source", text(&binding.source)),
        ("key", text(&binding.routing_key)),
        option("arguments", table(&binding.arguments)),
        option("last_argument", table(&binding.arguments)),
    ];
    section(name, holes)
}
