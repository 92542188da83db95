//! The one step by which a saved drawing becomes a document.

use std::rc::Rc;

use serde_json::Value as Json;

use super::fields::{Fields, whole_number};
use super::repair::{self, Directory, Ids, Repairs, absent, quoted};
use super::{KINDS, MARKER, ReadError, Restored, VERSION, default, parts, too_new};
use crate::broker::{Dialect, PolicySpec, PolicyTier, QueueType, Set, Text};
use crate::document::json::table_to_json;
use crate::document::{Binding, Document, Id, Node, Settings, limits};

/// Fills in defaults, repairs what can be repaired and refuses what is past a limit.
/// What a broker would refuse is kept.
pub fn restore(json: &Json) -> Result<Restored, ReadError> {
    check_version(json)?;
    let mut top = Fields::new(json, "the drawing".into())?;
    top.get(MARKER);
    let repairs = &mut Repairs::default();
    let mut document = Document {
        settings: settings(&mut top, repairs)?,
        policies: policies(&mut top, "policies", PolicyTier::User, repairs)?,
        operator_policies: policies(&mut top, "operator_policies", PolicyTier::Operator, repairs)?,
        exercise: top.get("exercise").cloned().map(Rc::new),
        expectations: super::expectations::read(&mut top, repairs)?,
        ..Document::default()
    };

    let nodes = top.list("nodes", limits::NODES)?;
    let bindings = top.list("bindings", limits::BINDINGS)?;
    let mut entries = Vec::with_capacity(nodes.len() + bindings.len());
    let mut names = Vec::with_capacity(nodes.len());
    for (index, json) in nodes.iter().enumerate() {
        let mut fields = Fields::new(json, format!("node {}", index + 1))?;
        names.push(kind_and_name(&mut fields)?);
        entries.push(fields);
    }
    for (index, json) in bindings.iter().enumerate() {
        entries.push(Fields::new(json, format!("binding {}", index + 1))?);
    }
    let directory = Directory::new(Ids::assign(&mut entries, repairs)?, names, repairs);
    let (nodes, bindings) = entries.split_at_mut(nodes.len());
    read_nodes(&mut document, nodes, &directory, repairs)?;
    read_bindings(&mut document, bindings, &directory, repairs)?;
    top.finish(repairs);

    let warnings = std::mem::take(repairs).into_warnings();
    Ok(Restored { document, warnings })
}

fn check_version(json: &Json) -> Result<(), ReadError> {
    let Some(version) = json.get(MARKER) else {
        return Err(format!("This is not a drawing: it has no `{MARKER}` field.").into());
    };
    match whole_number(version) {
        Some(version) if (1..=VERSION as i64).contains(&version) => Ok(()),
        Some(version) if version > 0 => Err(too_new("drawing", &version.to_string())),
        _ => {
            Err(format!("The field `{MARKER}` must be the format's number, 1 or {VERSION}.").into())
        }
    }
}

fn settings(top: &mut Fields, repairs: &mut Repairs) -> Result<Settings, ReadError> {
    let broker = top.word("broker", &Dialect::ALL.map(Dialect::name))?;
    let queue_type = top.word("default_queue_type", &QueueType::ALL.map(QueueType::name))?;
    Ok(Settings {
        title: top.text("title", "")?,
        dialect: broker.and_then(Dialect::from_name).unwrap_or_default(),
        vhost: top.text("vhost", default::VHOST)?,
        vhost_metadata: top
            .get("vhost_metadata")
            .is_some()
            .then(|| top.table("vhost_metadata"))
            .transpose()?,
        default_queue_type: queue_type
            .and_then(QueueType::from_name)
            .unwrap_or_default(),
        travel_ms: top.count("travel_ms", default::TRAVEL_MS, limits::TRAVEL_MS, repairs)?,
        seed: top.whole_up_to("seed", u32::MAX)?.unwrap_or(default::SEED),
    })
}

/// Of two policies with one name the later stays, as on a broker.
fn policies(
    top: &mut Fields,
    list: &'static str,
    tier: PolicyTier,
    repairs: &mut Repairs,
) -> Result<Vec<PolicySpec>, ReadError> {
    let mut policies: Vec<PolicySpec> = Vec::new();
    for (index, json) in top.list(list, limits::POLICIES)?.iter().enumerate() {
        let mut fields = Fields::new(json, format!("{} {}", tier.noun(), index + 1))?;
        fields.required("name")?;
        let policy = PolicySpec {
            name: fields.text("name", "")?,
            pattern: fields.text("pattern", "")?,
            apply_to: fields.text("apply-to", default::APPLY_TO)?,
            priority: fields.whole("priority")?.unwrap_or(0),
            definition: fields.table("definition")?,
        };
        fields.finish(repairs);
        if let Some(earlier) = policies.iter().position(|other| other.name == policy.name) {
            let name = quoted(&policies.remove(earlier).name);
            repairs.note(format!(
                "Two policies were named {name}. The later one stays."
            ));
        }
        policies.push(policy);
    }
    Ok(policies)
}

fn kind_and_name(fields: &mut Fields) -> Result<(&'static str, Text), ReadError> {
    let kind = fields.word("kind", &KINDS)?;
    let kind = kind.ok_or_else(|| fields.missing("kind"))?;
    let name = match kind {
        "exchange" | "queue" => {
            fields.required("name")?;
            fields.short_text("name", "")?
        }
        _ => fields.text("name", "")?,
    };
    fields.place = format!("{kind} {} ({})", quoted(&name), fields.place);
    Ok((kind, name))
}

fn read_nodes(
    document: &mut Document,
    entries: &mut [Fields],
    directory: &Directory,
    repairs: &mut Repairs,
) -> Result<(), ReadError> {
    let mut unplaced = Set::default();
    for (index, fields) in entries.iter_mut().enumerate() {
        let id = directory.ids.assigned[index];
        let (kind, name) = &directory.nodes[index];
        let at = repair::position(fields, repairs);
        if at.is_none() {
            unplaced.insert(id);
        }
        let node = Node {
            name: name.clone(),
            at: at.unwrap_or_default(),
            stack: stack(fields, kind, directory, repairs),
            frame: fields.short_text("frame", "")?,
            about: about(fields, kind, directory, repairs),
            kind: parts::kind(kind, fields, directory, repairs)?,
        };
        fields.finish(repairs);
        document.nodes.insert(id, Rc::new(node));
    }
    repair::place(document, &unplaced);
    repair::mend_stacks(document, repairs);
    Ok(())
}

fn stack(
    fields: &mut Fields,
    kind: &'static str,
    directory: &Directory,
    repairs: &mut Repairs,
) -> Option<Id> {
    let reference = fields.get("stack")?;
    let lead = directory.find(reference, &[kind]);
    if lead.is_none() {
        let cause = absent(reference, kind);
        repairs.note(format!("Took {} out of its stack: {cause}.", fields.place));
    }
    Some(lead?.0)
}

fn about(
    fields: &mut Fields,
    kind: &str,
    directory: &Directory,
    repairs: &mut Repairs,
) -> Option<Id> {
    let reference = (kind == "note").then(|| fields.get("about"))??;
    let node = directory.find(reference, &["queue", "exchange", "consumer", "producer"]);
    if node.is_none() {
        let cause = absent(reference, "node");
        repairs.note(format!("Detached {}: {cause}.", fields.place));
    }
    Some(node?.0)
}

fn read_bindings(
    document: &mut Document,
    entries: &mut [Fields],
    directory: &Directory,
    repairs: &mut Repairs,
) -> Result<(), ReadError> {
    let mut seen = Set::default();
    let ids = &directory.ids.assigned[directory.nodes.len()..];
    for (fields, id) in entries.iter_mut().zip(ids) {
        let (source, destination) = (fields.required("source")?, fields.required("destination")?);
        let key = fields.short_text("routing_key", "")?;
        let arguments = fields.table("arguments")?;
        fields.finish(repairs);
        let ends = (
            directory.find(source, &["exchange"]),
            directory.find(destination, &["queue", "exchange"]),
        );
        let cause = match ends {
            (None, _) => absent(source, "exchange"),
            (_, None) => absent(destination, "queue or exchange"),
            (Some((source, _)), Some((destination, _))) => {
                let spelled = table_to_json(&arguments).to_string();
                if seen.insert((source, destination, key.clone(), spelled)) {
                    let binding = Binding {
                        source,
                        destination,
                        key,
                        arguments,
                    };
                    document.bindings.insert(*id, Rc::new(binding));
                    continue;
                }
                "it repeats an earlier one".into()
            }
        };
        repairs.note(format!("Removed {}: {cause}.", fields.place));
    }
    Ok(())
}
