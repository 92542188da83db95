//! Reading a step or a message. Fields that nobody asks for are ignored.

use serde_json::Value as Json;

use super::Error;
use crate::broker::{BindingSpec, DestinationKind, Message, PolicySpec};
use crate::document::Draft;
use crate::document::saved::{Fields, ReadError};

/// `what` is the subject of an error's sentence.
pub fn fields<'a>(json: &'a Json, what: &str) -> Result<Fields<'a>, ReadError> {
    let fields = Fields::of_call(json, what)?;
    // JavaScript's AMQP clients spell it so, and ignoring it would send an empty key.
    if json.get("routingKey").is_some() && json.get("routing_key").is_none() {
        return Err(fields.must_be("routingKey", "spelt `routing_key`"));
    }
    Ok(fields)
}

pub fn binding(
    step: &mut Fields,
    destination_kind: DestinationKind,
) -> Result<BindingSpec, ReadError> {
    Ok(BindingSpec {
        tag: 0,
        source: step.required_text("source")?.into(),
        destination_kind,
        destination: step.required_text("destination")?.into(),
        routing_key: step.text("routing_key", "")?,
        arguments: step.table("arguments")?,
    })
}

pub fn policy(step: &mut Fields) -> Result<PolicySpec, ReadError> {
    Ok(PolicySpec {
        name: step.required_text("name")?.into(),
        pattern: step.required_text("pattern")?.into(),
        apply_to: step.text("apply-to", "all")?,
        priority: step.whole("priority")?.unwrap_or(0),
        definition: step.table("definition")?,
    })
}

fn draft(step: &mut Fields) -> Result<Draft, ReadError> {
    let exchange = step.required_text("exchange")?;
    step.draft(exchange.into())
}

/// Without an `id`, the message takes its serial number as one.
pub fn message(step: &mut Fields, serial: u64) -> Result<Message, ReadError> {
    let mut message = draft(step)?.to_message(serial);
    if let Some(id) = step.optional_text("id")? {
        message.message_id = Some(id.into());
    }
    if let Some(seconds) = step.whole_within("timestamp", 0, i64::MAX)? {
        message.extra.timestamp = Some(seconds as u64);
    }
    Ok(message)
}

/// `{ exchange, routing_key?, body?, headers?, … }`, as a producer would send it.
pub fn read_draft(json: &Json) -> Result<Draft, Error> {
    let read = fields(json, "A message").and_then(|mut fields| draft(&mut fields));
    read.map_err(Error::unreadable)
}

/// As `read_draft`, with `id` and `timestamp` as well.
pub fn read_message(json: &Json) -> Result<Message, Error> {
    let read = fields(json, "A message").and_then(|mut fields| message(&mut fields, 1));
    read.map_err(Error::unreadable)
}
