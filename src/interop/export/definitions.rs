//! A whole-broker definitions file. Every field is written, because LavinMQ needs them all.

use super::literal::{JSON, quoted};
use crate::broker::{Dialect, predeclared};
use crate::document::Document;

/// The LavinMQ whose rules the playground follows. It marks a file as being for that broker.
const LAVINMQ_VERSION: &str = "2.9.0";

/// Ghosts are included; what is only referred to, and what every broker has, is not.
pub fn to_definitions(document: &Document) -> String {
    let vhost = quoted(&document.settings.vhost);
    let named = |name: &str| format!(r#""name": {}, "vhost": {vhost}"#, quoted(name));
    let policies = document.policies.iter().map(|policy| {
        format!(
            r#"{}, "pattern": {}, "apply-to": {}, "priority": {}, "definition": {}"#,
            named(&policy.name),
            quoted(&policy.pattern),
            quoted(&policy.apply_to),
            policy.priority,
            JSON.table(&policy.definition),
        )
    });
    let exchanges = document.exchanges()
        .filter(|(_, node, exchange)| !exchange.undeclared && predeclared(&node.name).is_none())
        .map(|(_, node, exchange)| {
            format!(
                r#"{}, "type": {}, "durable": {}, "auto_delete": {}, "internal": {}, "arguments": {}"#,
                named(&node.name),
                quoted(&exchange.type_name),
                exchange.durable,
                exchange.auto_delete,
                exchange.internal,
                JSON.table(&exchange.arguments),
            )
        });
    let queues = document.queues().filter(|(.., queue)| !queue.undeclared);
    let queues = queues.map(|(_, node, queue)| {
        format!(
            r#"{}, "durable": {}, "auto_delete": {}, "arguments": {}"#,
            named(&node.name),
            queue.durable,
            queue.auto_delete,
            JSON.table(&queue.arguments),
        )
    });
    let bindings = document.bindings.values().map(|binding| {
        let destination = document.node(binding.destination);
        format!(
            r#""source": {}, "vhost": {vhost}, "destination": {}, "destination_type": "{}", "routing_key": {}, "arguments": {}"#,
            quoted(document.name(binding.source)),
            quoted(document.name(binding.destination)),
            destination.map_or("queue", |node| node.kind.noun()),
            quoted(&binding.key),
            JSON.table(&binding.arguments),
        )
    });
    let mut sections = vec![
        section("vhosts", vec![format!(r#""name": {vhost}"#)]),
        section("policies", policies.collect()),
        section("exchanges", exchanges.collect()),
        section("queues", queues.collect()),
        section("bindings", bindings.collect()),
    ];
    if document.settings.dialect == Dialect::LavinMq {
        sections.insert(0, format!(r#"  "lavinmq_version": "{LAVINMQ_VERSION}""#));
    }
    format!("{{\n{}\n}}\n", sections.join(",\n"))
}

/// One entry a line, which suits a diff.
fn section(name: &str, entries: Vec<String>) -> String {
    if entries.is_empty() {
        return format!("  \"{name}\": []");
    }
    let entries = entries.join("},\n    {");
    format!("  \"{name}\": [\n    {{{entries}}}\n  ]")
}
