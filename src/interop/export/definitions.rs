//! A whole-broker definitions file. Every field is written, because LavinMQ needs them all.

use super::literal::{JSON, quoted};
use crate::broker::{PolicySpec, QueueType, Table, predeclared};
use crate::document::{Document, Id, Node, Settings};
use crate::interop::import::version_field;

const SECTIONS: [&str; 6] = [
    "vhosts",
    "parameters",
    "policies",
    "exchanges",
    "queues",
    "bindings",
];

pub fn to_definitions(document: &Document) -> String {
    all_definitions(&[document])
}

/// One file for several virtual hosts of one broker.
pub fn all_definitions(documents: &[&Document]) -> String {
    let mut lists: [Vec<String>; 6] = Default::default();
    for document in documents {
        add_entries(document, &mut lists);
    }
    let version = documents
        .first()
        .and_then(|it| version_field(it.settings.dialect));
    let mut sections =
        Vec::from_iter(version.map(|(field, number)| format!("  \"{field}\": \"{number}\"")));
    for (name, entries) in SECTIONS.into_iter().zip(lists) {
        // One entry a line, which suits a diff.
        sections.push(match entries.is_empty() {
            true if name == "parameters" => continue,
            true => format!("  \"{name}\": []"),
            false => format!(
                "  \"{name}\": [\n    {{{}}}\n  ]",
                entries.join("},\n    {")
            ),
        });
    }
    format!("{{\n{}\n}}\n", sections.join(",\n"))
}

/// An entry in `vhosts` replaces the description, tags and default queue type of a host that
/// exists, so there is one only if the drawing knows them or sets one.
pub(super) fn vhost_metadata(settings: &Settings) -> Option<Table> {
    let kind = settings.default_queue_type;
    let is_set = kind != QueueType::Classic;
    let mut metadata = settings
        .vhost_metadata
        .clone()
        .or(is_set.then(Table::default))?;
    if is_set || metadata.get("default_queue_type").is_some() {
        metadata.insert("default_queue_type", kind.name().into());
    }
    Some(metadata)
}

/// Only its own client can declare it, so a file has neither it nor its bindings.
pub(super) fn is_clients_own(node: &Node) -> bool {
    node.queue()
        .is_some_and(|it| it.exclusive || it.server_named)
}

/// With its type spelled out, which would otherwise be the default of whatever host it lands in.
fn queue_arguments(document: &Document, id: Id, written: &Table) -> Table {
    let mut arguments = written.clone();
    let Settings {
        dialect,
        default_queue_type,
        ..
    } = document.settings;
    let spec = document.queue_spec(id).filter(|_| dialect.has_queue_types);
    if let Some(kind) = spec.and_then(|spec| QueueType::of(&spec, dialect, default_queue_type)) {
        arguments.insert("x-queue-type", kind.name().into());
    }
    arguments
}

fn policy_fields(policy: &PolicySpec) -> String {
    format!(
        r#""pattern": {}, "apply-to": {}, "priority": {}, "definition": {}"#,
        quoted(&policy.pattern),
        quoted(&policy.apply_to),
        policy.priority,
        JSON.table(&policy.definition),
    )
}

/// Ghosts are included; what is only referred to, and what every broker has, is not.
fn add_entries(document: &Document, lists: &mut [Vec<String>; 6]) {
    let [vhosts, parameters, policies, exchanges, queues, bindings] = lists;
    let vhost = quoted(&document.settings.vhost);
    let named = |name: &str, fields: String| {
        format!(r#""name": {}, "vhost": {vhost}, {fields}"#, quoted(name))
    };
    let metadata = vhost_metadata(&document.settings);
    vhosts
        .extend(metadata.map(|it| format!(r#""name": {vhost}, "metadata": {}"#, JSON.table(&it))));
    for policy in &document.operator_policies {
        let fields = format!(
            r#""component": "operator_policy", "value": {{{}}}"#,
            policy_fields(policy)
        );
        parameters.push(named(&policy.name, fields));
    }
    for policy in &document.policies {
        policies.push(named(&policy.name, policy_fields(policy)));
    }
    for (_, node, it) in document
        .exchanges()
        .filter(|(_, node, it)| !it.undeclared && predeclared(&node.name).is_none())
    {
        let fields = format!(
            r#""type": {}, "durable": {}, "auto_delete": {}, "internal": {}, "arguments": {}"#,
            quoted(&it.type_name),
            it.durable,
            it.auto_delete,
            it.internal,
            JSON.table(&it.arguments),
        );
        exchanges.push(named(&node.name, fields));
    }
    for (id, node, it) in document
        .queues()
        .filter(|(_, node, it)| !it.undeclared && !is_clients_own(node))
    {
        let arguments = JSON.table(&queue_arguments(document, id, &it.arguments));
        let fields = format!(
            r#""durable": {}, "auto_delete": {}, "arguments": {arguments}"#,
            it.durable, it.auto_delete
        );
        queues.push(named(&node.name, fields));
    }
    for binding in document.bindings.values() {
        if let Some(destination) = document
            .node(binding.destination)
            .filter(|it| !is_clients_own(it))
        {
            bindings.push(format!(
                r#""source": {}, "vhost": {vhost}, "destination": {}, "destination_type": "{}", "routing_key": {}, "arguments": {}"#,
                quoted(document.name(binding.source)),
                quoted(&destination.name),
                destination.kind.noun(),
                quoted(&binding.key),
                JSON.table(&binding.arguments),
            ));
        }
    }
}
