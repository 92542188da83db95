//! The resources of RabbitMQ's Messaging Topology Operator, with that operator's defaults.

use serde_json::{Value as Json, json};

use super::budget::{Excess, REPEATS};
use super::entry::{Entry, Fields, Kind};
use super::found::Found;
use super::source::Place;
use super::unknown;
use crate::document::code;
use crate::document::json::{ReadError, number_to_json};

/// The fields of any `spec` that say nothing of the topology.
const INCIDENTAL: [&str; 7] = [
    "rabbitmqClusterReference",
    "deletionPolicy",
    "deleteIfEmpty",
    "deleteIfUnused",
    "tracing",
    "tags",
    "limits",
];

/// A kind of resource, and what its `spec` calls each field of definitions.
pub struct Resource {
    pub name: &'static str,
    pub kind: Kind,
    pub fields: &'static [(&'static str, &'static str)],
}

const POLICY: &[(&str, &str)] = &[
    ("name", "name"),
    ("vhost", "vhost"),
    ("pattern", "pattern"),
    ("applyTo", "apply-to"),
    ("priority", "priority"),
    ("definition", "definition"),
];
const DECLARED: &[(&str, &str)] = &[
    ("name", "name"),
    ("vhost", "vhost"),
    ("type", "type"),
    ("durable", "durable"),
    ("autoDelete", "auto_delete"),
    ("arguments", "arguments"),
];

pub const RESOURCES: [Resource; 6] = [
    Resource {
        name: "Vhost",
        kind: Kind::Vhost,
        fields: &[("name", "name"), ("defaultQueueType", "default_queue_type")],
    },
    Resource {
        name: "Exchange",
        kind: Kind::Exchange,
        fields: DECLARED,
    },
    Resource {
        name: "Queue",
        kind: Kind::Queue,
        fields: DECLARED,
    },
    Resource {
        name: "Binding",
        kind: Kind::Binding,
        fields: &[
            ("source", "source"),
            ("vhost", "vhost"),
            ("destination", "destination"),
            ("destinationType", "destination_type"),
            ("routingKey", "routing_key"),
            ("arguments", "arguments"),
        ],
    },
    Resource {
        name: "Policy",
        kind: Kind::Policy,
        fields: POLICY,
    },
    Resource {
        name: "OperatorPolicy",
        kind: Kind::OperatorPolicy,
        fields: POLICY,
    },
];

/// Whether a resource of the group `rabbitmq.com` may be part of a topology. Users are not.
pub fn declares(kind: &str) -> bool {
    let others = [
        "RabbitmqCluster",
        "User",
        "Permission",
        "TopicPermission",
        "SchemaReplication",
        "StandbyReplication",
    ];
    !others.contains(&kind) && !kind.ends_with("List")
}

pub fn read(kind: &str, spec: Json, place: Place, found: &mut Found) -> Result<(), ReadError> {
    if let Some(label) = unknown::label(kind).or_else(|| unknown::label(spec.as_str()?)) {
        found.left_out(
            place,
            "This resource",
            &format!("it {}", unknown::because(label)),
        );
        return Ok(());
    }
    let vhost = spec
        .get("vhost")
        .filter(|it| !it.is_null() && *it != "")
        .cloned()
        .unwrap_or("/".into());
    let Some(resource) = RESOURCES
        .iter()
        .find(|it| it.name.eq_ignore_ascii_case(kind))
    else {
        if kind == "SuperStream" {
            return super_stream(&spec, &vhost, place, found);
        }
        let component = match kind {
            "Shovel" => "shovel",
            "Federation" => "federation-upstream",
            _ => {
                let reason = format!("the operator has no `kind` {}", code(kind));
                found.left_out(place, "This resource", &reason);
                return Ok(());
            }
        };
        let fields = json!({"name": spec["name"], "vhost": vhost, "component": component});
        return found.declare(Entry::new(Kind::Parameter, fields, place));
    };
    let mut entry = Entry::new(resource.kind, Json::Null, place);
    let mut foreign = Vec::new();
    for (key, value) in spec.as_object().into_iter().flatten() {
        match resource.fields.iter().find(|(name, _)| name == key) {
            Some(_) if value.is_null() => {}
            Some((_, field)) => entry.set(field, through_go(value)),
            None if INCIDENTAL.contains(&&**key) => {}
            None => foreign.push(key),
        }
    }
    for key in foreign {
        let key = code(&unknown::stand_in(key));
        found.note(
            place,
            format!(
                "{} is drawn without {key}: the operator has no such field.",
                entry.subject()
            ),
        );
    }
    if entry.kind != Kind::Vhost {
        entry.set("vhost", vhost);
    }
    if let Some(remark) = apply_defaults(&mut entry) {
        found.note(place, format!("{} {remark}.", entry.subject()));
    }
    found.declare(entry)
}

fn apply_defaults(entry: &mut Entry) -> Option<&'static str> {
    let is_missing = |name| entry.get(name).is_none();
    let (defaults, remark) = match entry.kind {
        Kind::Exchange => (json!({"type": "direct", "durable": false, "auto_delete": false, "arguments": {}}), None),
        Kind::Queue => (
            json!({"durable": true, "auto_delete": false, "arguments": {}}),
            is_missing("durable").then_some("does not say `durable`. It is drawn as durable, as the operator makes it since July 2026; earlier versions do not"),
        ),
        Kind::Binding => (
            json!({"destination_type": "queue", "routing_key": "", "arguments": {}}),
            is_missing("destination_type").then_some("has no `destinationType`, which the operator needs. It is drawn to a queue"),
        ),
        Kind::Policy | Kind::OperatorPolicy => {
            let apply_to = if entry.kind == Kind::Policy { "all" } else { "queues" };
            (json!({"apply-to": apply_to, "priority": 0}), None)
        }
        Kind::Vhost | Kind::Parameter => return None,
    };
    entry.default_to(defaults);
    if entry.kind == Kind::Queue && entry.fields["arguments"].is_object() {
        let kind = entry.fields.remove("type").filter(|kind| kind != "");
        entry.set_argument("x-queue-type", kind);
    }
    remark
}

/// A value as Go's JSON passes it on, which writes the double `1.0` as `1`.
pub fn through_go(value: &Json) -> Json {
    match value {
        Json::Number(number) if number.is_f64() => {
            number.as_f64().map_or(Json::Null, number_to_json)
        }
        Json::Array(items) => items.iter().map(through_go).collect(),
        Json::Object(fields) => fields
            .iter()
            .map(|(key, it)| (key.clone(), through_go(it)))
            .collect::<Fields>()
            .into(),
        _ => value.clone(),
    }
}

/// An exchange, with a stream bound to it for each partition.
fn super_stream(
    spec: &Json,
    vhost: &Json,
    place: Place,
    found: &mut Found,
) -> Result<(), ReadError> {
    let named = spec["routingKeys"]
        .as_array()
        .filter(|keys| !keys.is_empty());
    let partitions = spec.get("partitions").map_or(Some(3), Json::as_u64);
    let keys: Option<Vec<String>> = match (named, partitions) {
        (Some(keys), _) => keys.iter().map(|key| Some(key.as_str()?.into())).collect(),
        (_, Some(count)) if count > REPEATS as u64 => {
            return Err(found.refusal(Excess::Repeats, place));
        }
        (_, count) => count
            .filter(|_| !spec["routingKeys"].is_string())
            .map(|count| (0..count).map(|it| it.to_string()).collect()),
    };
    let (Some(name), Some(keys)) = (spec["name"].as_str(), keys) else {
        found.left_out(
            place,
            "This super stream",
            "its name or its partitions cannot be worked out",
        );
        return Ok(());
    };
    let exchange = json!({"name": name, "vhost": vhost, "type": "direct", "durable": true, "auto_delete": false, "arguments": {}});
    found.declare(Entry::new(Kind::Exchange, exchange, place))?;
    for (order, key) in keys.iter().enumerate() {
        let stream = format!("{name}-{key}");
        let queue = json!({"name": stream, "vhost": vhost, "durable": true, "auto_delete": false, "arguments": {"x-queue-type": "stream"}});
        let binding = json!({
            "source": name, "vhost": vhost, "destination": stream, "destination_type": "queue",
            "routing_key": key, "arguments": {"x-stream-partition-order": order},
        });
        found.declare(Entry::new(Kind::Queue, queue, place))?;
        found.declare(Entry::new(Kind::Binding, binding, place))?;
    }
    Ok(())
}
