//! A message from a real broker, as its management page, its API or `rabbitmqadmin get` shows it.

mod history;
mod page;
mod printed;
#[cfg(test)]
mod tests;

use serde_json::{Value as Json, json};

use crate::document::json::{ReadError, parse_json};
use crate::document::limits::NAME_BYTES;

/// A message in the shape that the management API gives it, and what its text could not say.
#[derive(Default)]
struct Shown {
    fields: Json,
    is_one_of_several: bool,
    notes: Vec<&'static str>,
}

const UNTYPED: &str =
    "This text does not tell the number 1 from the text \"1\". Check the headers if they matter.";

/// Nothing if the text is not a message. Otherwise `{ message, original, steps, notes }`, where the
/// first two can be published, and each step is `{ text, message, queue }`.
pub fn read(text: &str) -> Option<Result<Json, ReadError>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let shown = from_api(&text)
        .or_else(|| printed::read(&text))
        .or_else(|| page::read(&text))?;
    Some(describe(shown))
}

fn from_api(text: &str) -> Option<Shown> {
    let json = text
        .contains("\"payload\"")
        .then(|| parse_json(text).ok())??;
    let fields = json.get(0).unwrap_or(&json);
    fields.get("routing_key").and(fields.get("payload"))?;
    Some(Shown {
        fields: fields.clone(),
        is_one_of_several: json.get(1).is_some(),
        notes: Vec::new(),
    })
}

fn describe(
    Shown {
        fields,
        is_one_of_several,
        mut notes,
    }: Shown,
) -> Result<Json, ReadError> {
    let properties = &fields["properties"];
    let mut headers = properties["headers"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    let deaths = headers.remove("x-death").unwrap_or_default();
    let message = json!({
        "exchange": text(&fields["exchange"]),
        "routing_key": text(&fields["routing_key"]),
        "body": text(&fields["payload"]),
        "headers": headers,
        "persistent": whole(&properties["delivery_mode"]) == Some(2),
        "priority": whole(&properties["priority"]),
        "expiration": whole(&properties["expiration"]),
        "correlation_id": properties.get("correlation_id").map(text),
        "reply_to": properties.get("reply_to").map(text),
    });
    if text(&fields["routing_key"]).len() > NAME_BYTES {
        return Err(
            "This message cannot be read: its routing key is longer than AMQP allows.".into(),
        );
    }
    if fields["payload_encoding"] == "base64" {
        notes.push("Its body is not text, and is shown in base64.");
    }
    if is_one_of_several {
        notes.push("The text holds several messages. This is the first.");
    }
    let (original, steps) = history::tell(&message, &deaths);
    Ok(json!({"message": message, "original": original, "steps": steps, "notes": notes}))
}

fn text(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn whole(value: &Json) -> Option<u64> {
    text(value).parse().ok()
}

/// A header's value, from text that has lost its type.
fn guess(shown: &str) -> Json {
    match (shown, shown.parse::<i64>()) {
        ("true" | "True", _) => true.into(),
        ("false" | "False", _) => false.into(),
        (_, Ok(number)) if number.to_string() == shown => number.into(),
        _ => shown.into(),
    }
}
