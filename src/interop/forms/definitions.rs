//! One definitions file, as a part of a topology that others may add to.

use serde_json::{Value as Json, json};

use super::entry::{Entry, Fields, Kind};
use super::found::Found;
use super::source::Place;
use crate::broker::Set;
use crate::document::json::ReadError;
use crate::interop::import::spelling::{alike, field};

pub const LISTED: [Kind; 6] = [
    Kind::Vhost,
    Kind::Exchange,
    Kind::Queue,
    Kind::Binding,
    Kind::Policy,
    Kind::Parameter,
];

/// What says which broker wrote the file.
pub const VERSIONS: [&str; 5] = [
    "rabbit_version",
    "rabbitmq_version",
    "lavinmq_version",
    "product_name",
    "product_version",
];
/// What the export of a single virtual host says of that host.
const OF_THE_VHOST: [&str; 3] = ["original_vhost_name", "metadata", "default_queue_type"];

#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    /// The file is the whole topology, so the importer's own messages can name its faults.
    AsWritten,
    /// A faulty or unknown entry is left out, with its file and line.
    Checked,
}

/// Where the entry at an index of a list is written.
pub type Lines<'a> = &'a dyn Fn(&str, usize) -> Place;

pub fn have_a_list(json: &Json) -> bool {
    LISTED[..5]
        .iter()
        .any(|kind| field(json, kind.list()).is_some())
}

/// Other programs have `queues` and `policies` too, so the entries must look like a broker's.
pub fn are(json: &Json) -> bool {
    let any = |list, wanted: &[&str], one_of: &[&str]| {
        let entries = field(json, list).and_then(Json::as_array);
        entries.into_iter().flatten().any(|entry| {
            let has = |name: &&str| field(entry, name).is_some();
            wanted.iter().all(has) && one_of.iter().any(has)
        })
    };
    let settings = ["vhost", "durable", "auto_delete", "arguments"];
    VERSIONS[..3].iter().any(|name| field(json, name).is_some()) && have_a_list(json)
        || any("queues", &["name"], &settings)
        || any("exchanges", &["name"], &["vhost", "durable", "type"])
        || any("bindings", &["source"], &["destination"])
        || any("policies", &["pattern"], &["definition"])
        || any("vhosts", &[], &["name"])
        || any("queues", &[], &["name"]) && json.as_object().is_some_and(|it| it.len() == 1)
}

pub fn read(json: Json, lines: Lines, trust: Trust, found: &mut Found) -> Result<(), ReadError> {
    let Json::Object(file) = json else {
        return Ok(());
    };
    found.has_topology = true;
    let (mut entries, mut own_vhost) = (Vec::new(), Fields::new());
    for (key, value) in file {
        let is = |names: &[&str]| names.iter().any(|name| alike(name, &key));
        if let Some(kind) = LISTED.into_iter().find(|kind| is(&[kind.list()])) {
            let mut fault = |place, problem: String| match trust {
                Trust::AsWritten => Err(ReadError(format!("{problem}."))),
                Trust::Checked => {
                    found.left_out(place, &format!("Part of `{}`", kind.list()), &problem);
                    Ok(())
                }
            };
            let items = match value {
                Json::Array(items) => items,
                Json::Null => continue,
                _ if kind == Kind::Parameter => continue,
                other => {
                    fault(
                        lines(&key, 0),
                        not_a(&other, kind.list(), "a list, such as `[]`"),
                    )?;
                    continue;
                }
            };
            for (index, item) in items.into_iter().enumerate() {
                if item.is_object() {
                    entries.push(entry(kind, item, lines(&key, index)));
                } else if kind != Kind::Parameter {
                    let name = format!("{}[{index}]", kind.list());
                    fault(
                        lines(&key, index),
                        not_a(&item, &name, "an object, with its fields in braces"),
                    )?;
                }
            }
        } else if is(&["users", "permissions"]) && !value.is_null() {
            // The import report says that there were some, and that they were not read.
            found.header.insert("users".into(), json!([]));
        } else if super::unknown::label_within(&value).is_some() {
            continue;
        } else if is(&VERSIONS) {
            found.header.entry(key).or_insert(value);
        } else if is(&OF_THE_VHOST) {
            own_vhost.insert(key, value);
        }
    }
    if trust == Trust::AsWritten {
        found.header.extend(own_vhost);
        entries.into_iter().for_each(|entry| found.keep(entry));
        return Ok(());
    }
    name_the_vhost(&mut entries, own_vhost);
    let lists_vhosts = entries.iter().any(|entry| entry.kind == Kind::Vhost);
    for mut entry in entries {
        entry.keeps_types = true;
        match lists_vhosts {
            true => drop(found.add(entry)?),
            false => found.declare(entry)?,
        }
    }
    Ok(())
}

fn not_a(value: &Json, name: &str, expected: &str) -> String {
    match super::unknown::label_within(value) {
        Some(label) => format!("`{name}` {}", super::unknown::because(label)),
        None => format!("`{name}` must be {expected}"),
    }
}

pub fn entry(kind: Kind, item: Json, place: Place) -> Entry {
    let mut entry = Entry::new(kind, item, place);
    if kind == Kind::Parameter {
        // The value of any other parameter is where addresses and logins live.
        let value = entry.get("value").cloned();
        let is_policy = entry.text("component") == "operator_policy";
        let kept: &[&str] = if is_policy {
            &["name", "vhost"]
        } else {
            &["name", "vhost", "component"]
        };
        entry
            .fields
            .retain(|key, _| kept.iter().any(|name| alike(name, key)));
        let drained = value.as_ref().and_then(|it| field(it, "src-exchange"));
        if let Some(Json::String(exchange)) = drained {
            entry.set("value", json!({"src-exchange": exchange}));
        }
        if let (true, Some(Json::Object(policy))) = (is_policy, value) {
            entry.fields.extend(policy);
        }
        if is_policy {
            entry.kind = Kind::OperatorPolicy;
        }
    }
    entry
}

/// Entries without a `vhost` belong to their own file's host, whichever others the topology has.
fn name_the_vhost(entries: &mut Vec<Entry>, mut own: Fields) {
    let vhost = |entry: &Entry| {
        entry
            .get(if entry.kind == Kind::Vhost {
                "name"
            } else {
                "vhost"
            })
            .cloned()
    };
    let Some(homeless) = entries
        .iter()
        .find(|it| vhost(it).is_none())
        .map(|it| it.place)
    else {
        return;
    };
    let named: Set<Json> = entries.iter().filter_map(vhost).collect();
    let name = match named.len() {
        0 => own.remove("original_vhost_name"),
        1 => named.into_iter().next(),
        _ => None,
    };
    let Some(name) = name else { return };
    for entry in entries
        .iter_mut()
        .filter(|it| it.kind != Kind::Vhost && it.get("vhost").is_none())
    {
        entry.set("vhost", name.clone());
    }
    own.insert("name".into(), name);
    entries.push(Entry::new(Kind::Vhost, own.into(), homeless));
}
