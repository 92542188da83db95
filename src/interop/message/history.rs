//! The `x-death` header in words, oldest first.

use serde_json::{Value as Json, json};

use super::{text, whole};
use crate::document::{code, count, exchange_name};

/// A broker keeps one entry for each queue and reason, so real histories are short.
const MOST_DEATHS: usize = 100;

/// The message as it was first published, if it has died since, and the steps of its way.
pub fn tell(message: &Json, deaths: &Json) -> (Json, Vec<Json>) {
    let listed = deaths.as_array().into_iter().flatten();
    let mut deaths: Vec<&Json> = listed
        .filter(|it| it.get("queue").is_some())
        .rev()
        .take(MOST_DEATHS)
        .collect();
    // A repeated death moves to the head of the list, so the last entry need not be the first death.
    let is_first = |death: &&Json| {
        ["queue", "reason"].iter().all(|field| {
            text(&death[field]) == text(&message["headers"][format!("x-first-death-{field}")])
        })
    };
    if let Some(first) = deaths.iter().position(is_first) {
        deaths[..=first].rotate_right(1);
    }
    let mut steps: Vec<Json> = Vec::new();
    for death in &deaths {
        let (arriving, queue) = (before(message, death), text(&death["queue"]));
        let sentence = format!(
            "{} It reached {}, where {}.",
            way(&arriving, steps.is_empty()),
            code(&queue),
            cause(death)
        );
        steps.push(json!({"text": sentence, "message": arriving, "queue": queue}));
    }
    let last = match deaths.is_empty() {
        true => way(message, true),
        false => format!("Last of all: {}", way(message, false).replacen('D', "d", 1)),
    };
    steps.push(json!({"text": last, "message": message}));
    let original = deaths.first().map(|first| before(message, first));
    (original.into(), steps)
}

/// The message as it came to the queue where it died.
fn before(message: &Json, death: &Json) -> Json {
    let keys = &death["routing-keys"];
    let mut earlier = message.clone();
    earlier["exchange"] = text(&death["exchange"]).into();
    earlier["routing_key"] = text(keys.get(0).unwrap_or(keys)).into();
    earlier["expiration"] = whole(&death["original-expiration"]).into();
    if let Some(headers) = earlier["headers"].as_object_mut() {
        headers.retain(|name, _| {
            !name.starts_with("x-first-death-") && !name.starts_with("x-last-death-")
        });
        // The further keys were its `CC`, which a dead-letter routing key takes away.
        if let Some([_, further @ ..]) =
            keys.as_array().map(Vec::as_slice).filter(|it| it.len() > 1)
        {
            headers.insert("CC".into(), further.iter().map(text).collect());
        }
    }
    earlier
}

fn way(message: &Json, is_publish: bool) -> String {
    let verb = if is_publish {
        "Published"
    } else {
        "Dead-lettered"
    };
    let key = match text(&message["routing_key"]).as_str() {
        "" => "an empty key".into(),
        key => format!("the key {}", code(key)),
    };
    format!(
        "{verb} to {} with {key}.",
        exchange_name(&text(&message["exchange"]))
    )
}

fn cause(death: &Json) -> String {
    let cause = match (
        &*text(&death["reason"]),
        whole(&death["original-expiration"]),
    ) {
        ("rejected", _) => "a consumer rejected it".into(),
        ("expired", None) => "it expired".into(),
        ("expired", Some(millis)) => format!("it expired, with an `expiration` of {millis} ms"),
        ("maxlen", _) => "it was pushed out of the full queue".into(),
        ("delivery_limit", _) => "it was returned more often than the delivery limit allows".into(),
        (other, _) => format!("it died for the reason {}", code(other)),
    };
    match whole(&death["count"]) {
        Some(times @ 2..) => format!("{cause} ({} in all)", count(times, "time")),
        _ => cause,
    }
}
