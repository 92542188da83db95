//! The resources of the `rabbitmq` provider, with its defaults and its conversions.

use serde_json::{Value as Json, json};

use crate::document::code;
use crate::document::json::ReadError;
use crate::interop::forms::entry::{Entry, Fields, Kind};
use crate::interop::forms::found::Found;
use crate::interop::forms::operator::through_go;
use crate::interop::forms::source::Place;
use crate::interop::forms::{unknown, yaml};

/// A type of resource. Its attributes have the names of definitions' fields, but for `apply_to`.
pub struct Resource {
    pub name: &'static str,
    pub kind: Kind,
    pub attributes: &'static [&'static str],
    /// Its one nested block, and that block's attributes.
    pub block: (&'static str, &'static [&'static str]),
}

const NAMED: &[&str] = &["name", "vhost"];
const POLICY: (&str, &[&str]) = ("policy", &["pattern", "priority", "apply_to", "definition"]);

pub const RESOURCES: [Resource; 6] = [
    Resource {
        name: "rabbitmq_vhost",
        kind: Kind::Vhost,
        attributes: &["name", "default_queue_type"],
        block: ("", &[]),
    },
    Resource {
        name: "rabbitmq_exchange",
        kind: Kind::Exchange,
        attributes: NAMED,
        block: ("settings", &["type", "durable", "auto_delete", "arguments"]),
    },
    Resource {
        name: "rabbitmq_queue",
        kind: Kind::Queue,
        attributes: NAMED,
        block: (
            "settings",
            &["durable", "auto_delete", "arguments", "arguments_json"],
        ),
    },
    Resource {
        name: "rabbitmq_binding",
        kind: Kind::Binding,
        attributes: &[
            "source",
            "vhost",
            "destination",
            "destination_type",
            "routing_key",
            "arguments",
            "arguments_json",
        ],
        block: ("", &[]),
    },
    Resource {
        name: "rabbitmq_policy",
        kind: Kind::Policy,
        attributes: NAMED,
        block: POLICY,
    },
    Resource {
        name: "rabbitmq_operator_policy",
        kind: Kind::OperatorPolicy,
        attributes: NAMED,
        block: POLICY,
    },
];

/// Attributes that say nothing of the topology.
const INCIDENTAL: [&str; 6] = [
    "properties_key",
    "description",
    "tracing",
    "max_connections",
    "max_queues",
    "provisioner",
];

/// Whether a type of resource is part of a topology. Users and their rights are not.
pub fn declares(resource: &str) -> bool {
    resource.starts_with("rabbitmq_")
        && !resource.ends_with("_user")
        && !resource.ends_with("permissions")
}

pub fn field_name(attribute: &str) -> &str {
    if attribute == "apply_to" {
        "apply-to"
    } else {
        attribute
    }
}

/// A block is a list of one object, however it was written.
fn only_block(value: &Json) -> &Json {
    value.get(0).unwrap_or(value)
}

pub fn read(
    name: &str,
    attributes: &Json,
    place: Place,
    found: &mut Found,
) -> Result<(), ReadError> {
    let Some(resource) = RESOURCES.iter().find(|it| it.name == name) else {
        let component = match name {
            "rabbitmq_shovel" => "shovel",
            "rabbitmq_federation_upstream" => "federation-upstream",
            _ => {
                found.left_out(
                    place,
                    &format!("This {}", code(name)),
                    "the `cyrilgdn/rabbitmq` provider has no such resource",
                );
                return Ok(());
            }
        };
        let fields = json!({"name": attributes["name"], "vhost": attributes["vhost"], "component": component});
        return found.declare(Entry::new(Kind::Parameter, fields, place));
    };
    let (block_name, block_attributes) = resource.block;
    let mut entry = Entry::new(resource.kind, Json::Null, place);
    let mut remarks = Vec::new();
    let block = only_block(&attributes[block_name]);
    for (object, known) in [(attributes, resource.attributes), (block, block_attributes)] {
        for (key, value) in object
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, it)| !it.is_null())
        {
            if known.contains(&&**key) {
                entry.set(field_name(key), value.clone());
            } else if key != block_name && !INCIDENTAL.contains(&&**key) {
                remarks.push(format!(
                    "is drawn without {}: the provider has no such attribute there",
                    code(key)
                ));
            }
        }
    }
    if unknown::is_in(block.as_str().unwrap_or_default()) {
        for name in block_attributes {
            entry.set(field_name(name), block.clone());
        }
    }
    for name in ["arguments", "definition"] {
        if let Some(table) = entry.fields.get_mut(name) {
            *table = as_sent(name, only_block(table));
        }
    }
    if let Some(Json::String(text)) = entry.fields.remove("arguments_json").filter(|it| it != "") {
        let decoded =
            yaml::decode_json(&text, found.budget).map_err(|it| found.refusal(it, place))?;
        let Some(arguments) = decoded else {
            found.left_out(
                place,
                &entry.subject(),
                "its `arguments_json` is not valid JSON",
            );
            return Ok(());
        };
        entry.set(
            "arguments",
            if arguments.is_null() {
                json!({})
            } else {
                through_go(&arguments)
            },
        );
    }
    let (defaults, required) = match entry.kind {
        Kind::Exchange => (
            json!({"vhost": "/", "durable": false, "auto_delete": false, "arguments": {}}),
            json!({"type": "direct"}),
        ),
        Kind::Queue => (
            json!({"vhost": "/", "durable": false, "auto_delete": false, "arguments": {}}),
            json!({}),
        ),
        Kind::Binding => (
            json!({"routing_key": "", "arguments": {}}),
            json!({"vhost": "/", "destination_type": "queue"}),
        ),
        Kind::Policy | Kind::OperatorPolicy => (
            json!({}),
            json!({"vhost": "/", "apply-to": "all", "priority": 0}),
        ),
        Kind::Vhost | Kind::Parameter => (json!({}), json!({})),
    };
    for (name, value) in required
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(it, _)| entry.get(it).is_none())
    {
        remarks.push(format!(
            "has no `{}`, which the provider requires. It is drawn with {value}",
            name.replace('-', "_")
        ));
    }
    entry.default_to(defaults);
    entry.default_to(required);
    for remark in remarks {
        found.note(place, format!("{} {remark}.", entry.subject()));
    }
    found.declare(entry)
}

/// What the provider makes of a map. Its `arguments` hold only text, and in a policy's
/// `definition`, text that spells a whole number becomes one.
pub fn as_sent(attribute: &str, map: &Json) -> Json {
    let Some(pairs) = map.as_object() else {
        return map.clone();
    };
    let sent = |key: &str, value: &Json| {
        let text = match value {
            Json::String(text) => text.clone(),
            Json::Number(_) | Json::Bool(_) => through_go(value).to_string(),
            _ => return value.clone(),
        };
        match text.parse::<i64>() {
            _ if attribute != "definition" => text.into(),
            _ if key == "ha-params" && map["ha-mode"] == "nodes" => text.split(',').collect(),
            Ok(number) => number.into(),
            Err(_) => text.into(),
        }
    };
    let pairs = pairs.iter().filter(|(_, value)| !value.is_null());
    pairs
        .map(|(key, value)| (key.clone(), sent(key, value)))
        .collect::<Fields>()
        .into()
}
