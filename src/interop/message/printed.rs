//! What `rabbitmqadmin get` prints: a table in either generation, or the first one's `-f long`.

use serde_json::{Value as Json, json};

use super::{Shown, UNTYPED, guess};

type Cells<'a> = Vec<(&'a str, String)>;

const NO_HEADERS: &str = "`rabbitmqadmin` did not print its headers, so any history is missing. Run it with `-f pretty_json`.";

pub fn read(text: &str) -> Option<Shown> {
    let cells = table(text).or_else(|| long(text))?;
    let mut shown = Shown {
        fields: json!({"properties": {"headers": {}}}),
        ..Shown::default()
    };
    if !cells.iter().any(|(name, _)| name.starts_with("properties")) {
        shown.notes.push(NO_HEADERS);
    }
    shown.is_one_of_several = text.matches(" string ").count()
        + text.matches(" base64 ").count()
        + text.matches("payload_bytes: ").count()
        > 1;
    for (name, cell) in cells {
        let properties = &mut shown.fields["properties"];
        if let Some(header) = name.strip_prefix("properties.headers.") {
            properties["headers"][header] = match header {
                "x-death" => serde_json::from_str(&cell).unwrap_or_default(),
                "CC" => cell.split(' ').collect(),
                _ => guess(&cell),
            };
            if !shown.notes.contains(&UNTYPED) {
                shown.notes.push(UNTYPED);
            }
        } else if let Some(property) = name
            .strip_prefix("properties.")
            .filter(|it| *it != "headers")
        {
            properties[property] = cell.into();
        } else if name == "properties" {
            // The second generation has a line for each, with its value in JSON.
            for (property, value) in cell.lines().filter_map(|line| line.split_once(": ")) {
                let value: Json = serde_json::from_str(value).unwrap_or_else(|_| value.into());
                if property != "headers" || value.is_object() {
                    properties[property] = value;
                }
            }
        } else {
            shown.fields[name] = cell.into();
        }
    }
    Some(shown)
}

fn table(text: &str) -> Option<Cells<'_>> {
    let mut lines = text.lines();
    let heading = lines
        .find(|line| line.contains(" routing_key ") && line.contains(" payload_bytes "))?
        .trim();
    let bar = heading
        .chars()
        .next()
        .filter(|it| ['|', '│'].contains(it))?;
    let names: Vec<&str> = heading
        .trim_matches(bar)
        .split(bar)
        .map(str::trim)
        .collect();
    let place = |wanted| names.iter().position(|name| *name == wanted);
    let (payload, size) = (place("payload")?, place("payload_bytes")?);
    let mut cells: Option<Vec<String>> = None;
    let (mut row, mut bars) = (String::new(), 0);
    for line in lines {
        if row.is_empty() && !line.trim_start().starts_with(bar)
            || row.is_empty()
                && line.contains("|--")
                && line.trim_matches(['|', '-', ' ']).is_empty()
        {
            continue;
        }
        // In the first generation, a line break in the payload breaks the row itself.
        row.extend([line, "\n"]);
        bars += line.matches(bar).count();
        if bars <= names.len() || !line.trim_end().ends_with(bar) {
            continue;
        }
        let parts = split_row(&row, bar, names.len(), payload)?;
        match &mut cells {
            None => cells = Some(parts.iter().map(|it| it.trim().into()).collect()),
            // In the second, a cell goes on in the rows below.
            Some(cells) if parts[size].trim().is_empty() => {
                for (cell, part) in cells
                    .iter_mut()
                    .zip(parts)
                    .filter(|(_, it)| !it.trim().is_empty())
                {
                    cell.extend(["\n", part.strip_prefix(' ').unwrap_or(part).trim_end()]);
                }
            }
            Some(_) => break,
        }
        (row, bars) = (String::new(), 0);
    }
    Some(names.into_iter().zip(cells?).collect())
}

/// Any bars beyond the table's own belong to the payload.
fn split_row(row: &str, bar: char, columns: usize, payload: usize) -> Option<Vec<&str>> {
    let inner = row.trim().strip_prefix(bar)?.strip_suffix(bar)?;
    let mut parts: Vec<&str> = inner.splitn(payload + 1, bar).collect();
    let rest: Vec<&str> = parts.pop()?.rsplitn(columns - payload, bar).collect();
    parts.extend(rest.into_iter().rev());
    Some(parts).filter(|parts| parts.len() == columns)
}

fn long(text: &str) -> Option<Cells<'_>> {
    let start = text
        .find("routing_key: ")
        .filter(|_| text.contains("payload_bytes: "))?;
    let mut cells = Cells::new();
    for line in text[start..].lines() {
        let in_payload = cells.last().is_some_and(|(name, _)| *name == "payload");
        match (line.trim_start().split_once(':'), cells.last_mut()) {
            (Some((name, value)), _) if !in_payload || name == "payload_bytes" => {
                cells.push((name, value.strip_prefix(' ').unwrap_or(value).into()));
            }
            (_, Some((_, payload))) if in_payload => payload.extend(["\n", line]),
            _ => break,
        }
    }
    Some(cells)
}
