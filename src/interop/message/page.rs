//! The text that a browser copies from "Get messages" on the management page. Its tables lie within
//! each other, and the text does not show where one ends, so the names of the fields have to.

use serde_json::{Value as Json, json};

use super::{Shown, UNTYPED, guess};

const PROPERTIES: [&str; 13] = [
    "content_type",
    "content_encoding",
    "delivery_mode",
    "priority",
    "correlation_id",
    "reply_to",
    "expiration",
    "message_id",
    "timestamp",
    "type",
    "user_id",
    "app_id",
    "cluster_id",
];
const OF_A_DEATH: [&str; 7] = [
    "count",
    "exchange",
    "queue",
    "reason",
    "routing-keys",
    "time",
    "original-expiration",
];

pub fn read(text: &str) -> Option<Shown> {
    let lines: Vec<&str> = text.lines().collect();
    let row = |label: &str, from: usize| {
        let starts = |line: &&str| {
            line.trim_start()
                .strip_prefix(label)
                .is_some_and(|it| it.is_empty() || it.starts_with(char::is_whitespace))
        };
        let at = from + lines[from..].iter().position(starts)?;
        Some((at, lines[at].trim_start()[label.len()..].trim()))
    };
    let (key_row, key) = row("Routing Key", 0)?;
    let (_, exchange) =
        row("Exchange", key_row.saturating_sub(2)).filter(|(at, _)| *at < key_row)?;
    let (first, beside) = row("Properties", key_row)?;
    let end = row("Payload", first).map_or(lines.len(), |(at, _)| at);
    let properties = properties(
        [beside]
            .into_iter()
            .chain(lines[first + 1..end].iter().copied()),
    );
    let below = lines[end..].join("\n");
    let (about, rest) = below.split_once("Encoding: ").unwrap_or_default();
    let (encoding, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let rest = rest.trim_start_matches(['\t', '\n']);
    let (payload, is_one_of_several) = rest
        .split_once("\nMessage 2\n")
        .map_or((rest, false), |it| (it.0, true));
    // Whatever else was selected on the page follows the payload.
    let size = about
        .split_whitespace()
        .find_map(|word| word.parse().ok())
        .filter(|_| encoding == "string");
    let payload = size
        .and_then(|size: usize| payload.get(..size))
        .unwrap_or(payload.trim_end());
    let has_headers = properties["headers"]
        .as_object()
        .is_some_and(|it| it.values().any(|it| it.is_number() || it.is_boolean()));
    Some(Shown {
        fields: json!({
            "exchange": if exchange == "(AMQP default)" { "" } else { exchange },
            "routing_key": key,
            "properties": properties,
            "payload": payload,
            "payload_encoding": encoding,
        }),
        is_one_of_several,
        notes: has_headers.then_some(UNTYPED).into_iter().collect(),
    })
}

/// Each name with its value, which is a list if it goes on in further lines.
fn pairs<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut pairs: Vec<(&str, Vec<&str>)> = Vec::new();
    for mut line in lines.map(str::trim).filter(|line| !line.is_empty()) {
        // Some browsers begin an inner table on the line of its name.
        for outer in ["headers:", "x-death:"] {
            if let Some(rest) = line.strip_prefix(outer) {
                pairs.push((outer.trim_end_matches(':'), Vec::new()));
                line = rest.trim_start();
            }
        }
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let named = line
            .split_once(":\t")
            .or(first.strip_suffix(':').map(|name| (name, rest)));
        match (named, pairs.last_mut()) {
            (Some((name, value)), _) => pairs.push((name, vec![value.trim()])),
            (None, Some((_, values))) if !line.is_empty() => values.push(line),
            _ => {}
        }
    }
    pairs
}

fn properties<'a>(lines: impl Iterator<Item = &'a str>) -> Json {
    let mut properties = json!({"headers": {}});
    let (mut deaths, mut in_deaths) = (Vec::<Json>::new(), false);
    for (name, values) in pairs(lines) {
        let as_written = || values.first().copied().unwrap_or_default().into();
        in_deaths = name == "x-death" || in_deaths && OF_A_DEATH.contains(&name);
        match name {
            "headers" | "x-death" => {}
            _ if in_deaths => {
                if deaths.last().is_none_or(|death| death.get(name).is_some()) {
                    deaths.push(json!({}));
                }
                let last = deaths.len() - 1;
                deaths[last][name] = if name == "routing-keys" {
                    json!(values)
                } else {
                    as_written()
                };
            }
            _ if PROPERTIES.contains(&name) => properties[name] = as_written(),
            "CC" => properties["headers"][name] = json!(values),
            _ if values.len() == 1 => properties["headers"][name] = guess(values[0]),
            _ => properties["headers"][name] = values.iter().map(|it| guess(it)).collect(),
        }
    }
    properties["headers"]["x-death"] = deaths.into();
    properties
}
