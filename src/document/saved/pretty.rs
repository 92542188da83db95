//! JSON laid out for people and for diffs: what a thing is comes first, and each has a line.

use serde_json::Value as Json;

const FIRST: [&str; 19] = [
    super::MARKER,
    "title",
    "broker",
    "vhost",
    "travel_ms",
    "seed",
    "nodes",
    "bindings",
    "policies",
    "id",
    "kind",
    "name",
    "type",
    "at",
    "source",
    "destination",
    "exchange",
    "routing_key",
    "exchanges",
];

pub fn text(json: &Json) -> String {
    let mut out = String::new();
    write(&mut out, json, 0);
    out + "\n"
}

fn write(out: &mut String, json: &Json, depth: usize) {
    let mut entries: Vec<(Option<&str>, &Json)> = Vec::new();
    let (open, close, on_lines) = match json {
        Json::Array(items) => {
            entries.extend(items.iter().map(|item| (None, item)));
            // Indenting deeper would let a small, deeply nested value make a huge file.
            ('[', ']', depth < 4 && items.iter().any(Json::is_object))
        }
        Json::Object(fields) => {
            for name in FIRST {
                entries.extend(fields.get(name).map(|field| (Some(name), field)));
            }
            let rest = fields
                .iter()
                .filter(|(name, _)| !FIRST.contains(&name.as_str()));
            entries.extend(rest.map(|(name, field)| (Some(name.as_str()), field)));
            ('{', '}', depth == 0)
        }
        _ => return out.push_str(&json.to_string()),
    };
    let new_line = |out: &mut String, depth: usize| {
        out.push('\n');
        out.push_str(&"  ".repeat(depth));
    };
    out.push(open);
    for (index, (name, entry)) in entries.into_iter().enumerate() {
        if index > 0 {
            out.push_str(if on_lines { "," } else { ", " });
        }
        if on_lines {
            new_line(out, depth + 1);
        }
        if let Some(name) = name {
            out.push_str(&format!("{}: ", Json::from(name)));
        }
        write(out, entry, depth + usize::from(on_lines));
    }
    if on_lines {
        new_line(out, depth);
    }
    out.push(close);
}
