//! The management API's lists: `/api/queues`, `/api/exchanges`, `/api/bindings` and their kin.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::definitions::Lines;
use super::entry::{Entry, Kind};
use super::found::Found;
use super::source::Place;
use crate::broker::{Map, Set};
use crate::document::json::ReadError;
use crate::document::{code, count};
use crate::interop::import::RUNNING;

/// What can be judged only once every list has been read.
#[derive(Default)]
pub struct Remainder {
    /// By virtual host and name.
    exclusive_queues: Set<(String, String)>,
    /// The policies that the lists say are in force, with the first place that says so.
    policies_in_force: Map<(String, String), Place>,
}

fn kind_of(item: &Json) -> Option<Kind> {
    let has = |names: &[&str]| names.iter().any(|name| item.get(name).is_some());
    let kind = item["type"].as_str().unwrap_or_default();
    let is_queue_type = ["classic", "quorum", "stream"].contains(&kind) || kind.ends_with("_queue");
    Some(if has(&["source"]) && has(&["destination"]) {
        Kind::Binding
    } else if !has(&["name"]) {
        return None;
    } else if has(&["pattern"]) && has(&["definition"]) {
        Kind::Policy
    } else if has(&["component"]) && has(&["vhost"]) {
        Kind::Parameter
    } else if has(&["tracing", "cluster_state"]) {
        Kind::Vhost
    } else if has(&["channels", "channel_max", "connection_details"])
        || !has(&["vhost", "durable", "auto_delete", "messages"])
    {
        return None;
    } else if has(&["internal"]) || !kind.is_empty() && !is_queue_type {
        Kind::Exchange
    } else {
        Kind::Queue
    })
}

/// A list, one page of it, or the answer for a single queue or exchange.
pub fn is_list(json: &Json) -> bool {
    let items = json.get("items").unwrap_or(json);
    match items.as_array() {
        Some(items) => items.first().and_then(kind_of).is_some(),
        None => json.get("vhost").is_some() && kind_of(json).is_some(),
    }
}

pub fn read(mut json: Json, lines: Lines, found: &mut Found) -> Result<(), ReadError> {
    found.has_topology = true;
    found.header.entry(RUNNING).or_insert(json!({}));
    let (pages, total) = (json["page_count"].as_u64(), json["filtered_count"].as_u64());
    let (list, items) = match (json.get_mut("items").map(Json::take), json) {
        (Some(Json::Array(items)), _) => ("items", items),
        (_, Json::Array(items)) => ("", items),
        (_, single) => ("", vec![single]),
    };
    if let (Some(pages @ 2..), Some(total), 1) = (pages, total, found.sources.len()) {
        let note = format!(
            "This is one of {pages} pages of a list of {}. Open them all together.",
            count(total, "item")
        );
        found.note(lines(list, 0), note);
    }
    for (index, item) in items.into_iter().enumerate() {
        let place = lines(list, index);
        match kind_of(&item) {
            Some(kind) => read_item(Entry::new(kind, item, place), found)?,
            None => found.left_out(
                place,
                "An item",
                "it is not a queue, exchange, binding or policy",
            ),
        }
    }
    Ok(())
}

fn read_item(mut entry: Entry, found: &mut Found) -> Result<(), ReadError> {
    let vhost = entry.text("vhost");
    let policy = entry.text("policy");
    if !policy.is_empty() {
        let in_force = &mut found.management.policies_in_force;
        in_force
            .entry((vhost.clone(), policy))
            .or_insert(entry.place);
    }
    // The rest is statistics, and who did what.
    let kept: &[&str] = match entry.kind {
        // The default exchange and its bindings are implied.
        Kind::Exchange if entry.text("name").is_empty() => return Ok(()),
        Kind::Binding if entry.text("source").is_empty() => return Ok(()),
        Kind::Queue if entry.get("exclusive") == Some(&Json::Bool(true)) => {
            found
                .management
                .exclusive_queues
                .insert((vhost, entry.text("name")));
            let reason =
                "it is exclusive to one connection, so definitions do not hold it or its bindings";
            found.left_out(entry.place, &entry.subject(), reason);
            return Ok(());
        }
        Kind::Exchange => &["type", "durable", "auto_delete", "internal", "arguments"],
        Kind::Queue => &["type", "durable", "auto_delete", "arguments"],
        Kind::Binding => &[
            "source",
            "destination",
            "destination_type",
            "routing_key",
            "arguments",
        ],
        Kind::Policy | Kind::OperatorPolicy => &["pattern", "apply-to", "priority", "definition"],
        Kind::Vhost => &["default_queue_type", "description", "tags"],
        Kind::Parameter => &["component"],
    };
    entry
        .fields
        .retain(|key, _| key == "name" || key == "vhost" || kept.contains(&&**key));
    // Nothing in the answer tells `/api/operator-policies` from `/api/policies`.
    if entry.kind == Kind::Policy
        && found.sources[entry.place.file]
            .file_name()
            .contains("operator")
    {
        entry.kind = Kind::OperatorPolicy;
    }
    found.declare(entry)
}

pub fn finish(entries: &mut Vec<Entry>, found: &mut Found) {
    let Remainder {
        exclusive_queues,
        mut policies_in_force,
    } = std::mem::take(&mut found.management);
    if exclusive_queues.is_empty() && policies_in_force.is_empty() {
        return;
    }
    let mut read_by_clients: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    entries.retain(|entry| {
        let key = |name| (entry.text("vhost"), entry.text(name));
        if entry.kind == Kind::Policy {
            policies_in_force.remove(&key("name"));
        }
        let to_queue = entry.kind == Kind::Binding && entry.destination_kind() == Kind::Queue;
        let is_exclusive = to_queue && exclusive_queues.contains(&key("destination"));
        if is_exclusive {
            let sources = read_by_clients.entry(entry.text("vhost")).or_default();
            sources.insert(entry.text("source"));
        }
        !is_exclusive
    });
    found.header.insert(RUNNING.into(), json!(read_by_clients));
    let mut missing: Vec<_> = policies_in_force
        .into_iter()
        .map(|((_, name), place)| (place, name))
        .collect();
    missing.sort();
    for (place, name) in missing {
        let note = format!(
            "The policy {} applies here, but is not in these files. Add the list from `/api/policies`.",
            code(&name)
        );
        found.note(place, note);
    }
}
