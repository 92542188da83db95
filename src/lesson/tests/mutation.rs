//! Near misses, made by changing one thing in what a solution does to its start.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use crate::document::json::{items, words};
use crate::document::{Document, saved};

/// What does not change how a drawing behaves.
const LOOKS: [&str; 9] = [
    "id",
    "kind",
    "name",
    "at",
    "stack",
    "actuator",
    "body",
    "size",
    "correlation_id",
];

/// Each has a label that says what was changed.
pub fn mutants(start: &Document, solution: &Document) -> Vec<(String, Rc<Document>)> {
    let (before, after) = (saved::to_json(start), saved::to_json(solution));
    let mut found = Vec::new();
    for list in ["nodes", "bindings"] {
        let (old, new) = (items(&before[list]), items(&after[list]));
        for (at, part) in new.iter().enumerate() {
            let (label, mut changes) = (label(part), Vec::new());
            match old.iter().find(|it| is_same(it, part)) {
                Some(was) => vary(was, part, String::new(), &mut changes),
                None => {
                    changes.push((String::new(), Json::Null));
                    vary(&json!({}), part, String::new(), &mut changes);
                }
            }
            for (path, value) in changes {
                let mut mutant = after.clone();
                let label = format!("{label}{path} = {value}");
                set(&mut mutant[list], &format!("/{at}{path}"), value);
                found.push((label, mutant));
            }
        }
        for part in old
            .iter()
            .filter(|it| !new.iter().any(|new| is_same(it, new)))
        {
            let (mut mutant, mut kept) = (after.clone(), part.clone());
            kept["id"] = Json::Null;
            mutant[list] = [new, &[kept]].concat().into();
            found.push((format!("{} kept", label(part)), mutant));
        }
    }
    let restored = |(label, json)| Some((label, Rc::new(saved::restore(&json).ok()?.document)));
    let drawings = found.into_iter().filter_map(restored);
    drawings.filter(|it| *it.1 != *solution).collect()
}

fn label(part: &Json) -> String {
    match part.get("source") {
        Some(source) => format!("{} > {}", words(source), words(&part["destination"])),
        None => words(&part["name"]).into(),
    }
}

fn is_same(a: &Json, b: &Json) -> bool {
    let is_node = a.get("kind").is_some();
    let mut names = ["kind", "name", "source", "destination", "routing_key"].iter();
    names.all(|name| a[name] == b[name]) && (is_node || a["arguments"] == b["arguments"])
}

fn set(json: &mut Json, path: &str, value: Json) {
    let (parent, last) = path.rsplit_once('/').unwrap();
    match (json.pointer_mut(parent).unwrap(), value) {
        (Json::Array(list), Json::Null) => _ = list.remove(last.parse().unwrap()),
        (Json::Array(list), value) => list[last.parse::<usize>().unwrap()] = value,
        (Json::Object(fields), Json::Null) => _ = fields.remove(last),
        (fields, value) => fields[last] = value,
    }
}

/// Each value that differs goes back to what it was, and to its near misses.
fn vary(was: &Json, now: &Json, path: String, changes: &mut Vec<(String, Json)>) {
    let field = path.rsplit('/').next().unwrap();
    if was == now || LOOKS.contains(&field) || ["source", "destination"].contains(&field) {
        return;
    }
    if let Some(fields) = now.as_object() {
        let gone = was.as_object().into_iter().flat_map(|it| it.keys());
        for name in fields
            .keys()
            .chain(gone.filter(|name| !fields.contains_key(*name)))
        {
            vary(&was[name], &now[name], format!("{path}/{name}"), changes);
        }
    } else if items(now).first().is_some_and(Json::is_object)
        && items(was).len() == items(now).len()
    {
        for (at, item) in items(now).iter().enumerate() {
            vary(&was[at], item, format!("{path}/{at}"), changes);
        }
    } else {
        let mut values = vec![was.clone()];
        for value in near_misses(field, now) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        changes.extend(values.into_iter().map(|value| (path.clone(), value)));
    }
}

fn near_misses(field: &str, value: &Json) -> Vec<Json> {
    let all = |words: &[&str]| words.iter().map(|word| json!(word)).collect();
    match (field, value) {
        ("type", _) => all(&["direct", "fanout", "topic", "headers"]),
        ("x-match", _) => all(&["all", "any", "all-with-x", "any-with-x"]),
        (_, Json::Number(number)) => {
            let number = number.as_i64().unwrap_or(1);
            let step = (number / 5).max(1);
            vec![json!(number - step), json!(number + step)]
        }
        (_, Json::String(text)) => match text.parse::<i64>() {
            Ok(weight) => vec![
                json!((weight - 1).to_string()),
                json!((weight + 1).to_string()),
            ],
            Err(_) if field == "routing_key" => {
                near_keys(text).into_iter().map(Json::from).collect()
            }
            Err(_) => vec![json!(text.to_uppercase())],
        },
        _ => Vec::new(),
    }
}

/// A word replaced, left out or added.
fn near_keys(key: &str) -> Vec<String> {
    let words: Vec<&str> = key.split('.').collect();
    let mut keys = vec![key.to_uppercase()];
    let mut splice = |range: std::ops::Range<usize>, new: &[&str]| {
        keys.push(
            [&words[..range.start], new, &words[range.end..]]
                .concat()
                .join("."),
        );
    };
    for at in 0..=words.len() {
        splice(at..at, &["*"]);
        if at < words.len() {
            for new in [&["*"][..], &["#"], &[]] {
                splice(at..at + 1, new);
            }
        }
    }
    keys.retain(|key| !key.is_empty());
    keys
}
