//! A drawing inside a lesson: whole, or as a change to the one before it.

use std::rc::Rc;

use serde_json::Value as Json;

use super::limits;
use super::read::{finish, within};
use crate::broker::Set;
use crate::document::saved::{self, Fields, ReadError};
use crate::document::{Document, Id, Node, code, grouped, stack};

/// The drawing that a field gives, or `before` if it is left out.
pub fn field(
    fields: &mut Fields,
    name: &'static str,
    before: &Rc<Document>,
) -> Result<Rc<Document>, ReadError> {
    let Some(json) = fields.get(name) else {
        return Ok(before.clone());
    };
    let place = format!("the {name} of {}", fields.place);
    let drawing = apply(json, before).map_err(|error| within(&place, error))?;
    Ok(Rc::new(drawing))
}

pub fn apply(json: &Json, before: &Document) -> Result<Document, ReadError> {
    if saved::is_drawing(json) {
        return restore(json);
    }
    let mut change = Fields::new(json, "the change".into())?;
    let mut document = before.clone();
    let mut gone = Set::default();
    for json in change.list("remove", limits::NODES)? {
        let found = find(before, json);
        gone.insert(found.ok_or("`remove` needs the `kind` and `name` of a node that is there.")?);
    }
    for json in change.list("unbind", limits::GOALS)? {
        gone.extend(bindings_like(before, json)?);
    }
    document.remove(&gone);

    let mut whole = saved::to_json(&document);
    for json in change.list("nodes", limits::NODES)? {
        let place = find(&document, json).map(|id| document.nodes.range(..id).count());
        match (place, json.as_object()) {
            (Some(place), Some(fields)) => {
                for (name, value) in fields {
                    whole["nodes"][place][name] = value.clone();
                }
            }
            _ => append(&mut whole["nodes"], json),
        }
    }
    for json in change.list("bindings", limits::BINDINGS)? {
        append(&mut whole["bindings"], json);
    }
    for name in ["broker", "policies"] {
        if let Some(json) = change.get(name) {
            whole[name] = json.clone();
        }
    }
    let mut document = restore(&whole)?;
    if let Some(json) = change.get("stack") {
        grow_stack(&mut document, Fields::new(json, "the stack".into())?)?;
    }
    finish(&change)?;
    Ok(document)
}

/// What opening a drawing would repair is, in a lesson, a mistake for its author to mend.
fn restore(json: &Json) -> Result<Document, ReadError> {
    let mut restored = saved::restore(json)?;
    if let Some(warning) = restored.warnings.into_iter().next() {
        return Err(warning.into());
    }
    restored.document.exercise = None;
    check_size(&restored.document)?;
    Ok(restored.document)
}

pub fn check_size(document: &Document) -> Result<(), String> {
    if document.nodes.len() <= limits::NODES && document.bindings.len() <= limits::BINDINGS {
        return Ok(());
    }
    Err(format!(
        "A drawing in a lesson or exercise holds at most {} nodes and {} bindings.",
        grouped(limits::NODES as u64),
        grouped(limits::BINDINGS as u64)
    ))
}

fn append(list: &mut Json, item: &Json) {
    match list {
        Json::Array(items) => items.push(item.clone()),
        _ => *list = Json::Array(vec![item.clone()]),
    }
}

fn find(document: &Document, json: &Json) -> Option<Id> {
    let noun = json["kind"].as_str()?.trim().to_ascii_lowercase();
    document.named(&noun, json["name"].as_str().unwrap_or_default())
}

fn bindings_like(document: &Document, json: &Json) -> Result<Vec<Id>, ReadError> {
    let mut fields = Fields::new(json, "an entry of `unbind`".into())?;
    let source = fields.optional_text("source")?;
    let destination = fields.optional_text("destination")?;
    let key = fields.optional_text("routing_key")?;
    finish(&fields)?;
    let mut found = Vec::new();
    for (id, binding) in &document.bindings {
        if source.is_none_or(|name| name == document.name(binding.source))
            && destination.is_none_or(|name| name == document.name(binding.destination))
            && key.is_none_or(|key| key == &*binding.key)
        {
            found.push(*id);
        }
    }
    if found.is_empty() {
        return Err("An entry of `unbind` matches no binding.".into());
    }
    Ok(found)
}

fn grow_stack(document: &mut Document, mut fields: Fields) -> Result<(), ReadError> {
    let name = fields.short_text("queue", "")?;
    let count = fields.whole_up_to("count", limits::NODES as u32)?;
    let count = count.ok_or_else(|| fields.missing("count"))? as usize;
    let own_keys = fields.flag("own_keys", false)?;
    finish(&fields)?;
    let lead = document.queue_named(&name);
    let lead = lead.ok_or_else(|| format!("There is no queue {} to stack.", code(&name)))?;
    // Each member copies parts of the drawing, so this bounds the result before it is made.
    if saved::to_text(document).len().saturating_mul(count) > limits::BYTES {
        return Err("That stack could take the drawing past the limit of 2 MB.".into());
    }
    stack::resize(document, lead, count)?;
    check_size(document)?;
    if own_keys {
        name_keys_after_queues(document, lead);
    }
    Ok(())
}

fn name_keys_after_queues(document: &mut Document, lead: Id) {
    let before = document.clone();
    let is_member = |id: Id, node: &Node| id == lead || node.stack == Some(lead);
    let key = |id: Id| before.node(id).filter(|node| is_member(id, node));
    for binding in document.bindings.values_mut() {
        if let Some(queue) = key(binding.destination) {
            Rc::make_mut(binding).key = queue.name.clone();
        }
    }
    for (id, _, consumer) in before.consumers() {
        let queue = consumer.queues.iter().find_map(|id| key(*id));
        let consumer = queue.and_then(|_| document.node_mut(id)?.consumer_mut());
        if let (Some(queue), Some(consumer)) = (queue, consumer) {
            consumer.wants = vec![queue.name.clone()];
        }
    }
}
