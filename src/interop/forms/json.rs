//! JSON files, and the line of each entry in them, which the JSON parser does not keep.

use std::ops::Range;

use serde_json::Value as Json;

use super::definitions::{self, Trust};
use super::found::Found;
use super::source::Origin;
use super::{management, yaml};
use crate::broker::Map;
use crate::document::json::{ReadError, parse_json};
use crate::document::{link, saved};
use crate::interop::import::spelling::alike;
use crate::interop::to_definitions;

/// One top-level value of a text.
#[derive(Default)]
pub struct Outline {
    range: Range<usize>,
    /// For each list of objects, the line of each one's name. The top-level list is `""`.
    lines: Map<String, Vec<usize>>,
}

impl Outline {
    pub fn line(&self, list: &str, index: usize) -> usize {
        let lines = self.lines.get(list);
        lines
            .and_then(|lines| lines.get(index))
            .copied()
            .unwrap_or(1)
    }
}

/// Several lists may have been pasted or printed one after another.
fn outlines(text: &str) -> Vec<Outline> {
    let (mut all, mut outline) = (Vec::new(), Outline::default());
    let (mut line, mut depth, mut entry_depth) = (1, 0_usize, 0);
    let (mut list, mut string, mut string_start, mut escaped) = ("", "", None, false);
    for (at, byte) in text.bytes().enumerate() {
        line += usize::from(byte == b'\n');
        match (byte, string_start) {
            _ if escaped => escaped = false,
            (b'\\', Some(_)) => escaped = true,
            (b'"', Some(start)) => (string, string_start) = (&text[start..at], None),
            (_, Some(_)) => {}
            (b'"', None) => string_start = Some(at + 1),
            (b':', _) if depth == 1 => list = string,
            (b':', _)
                if depth == entry_depth && (alike(string, "name") || alike(string, "source")) =>
            {
                if let Some(last) = outline.lines.get_mut(list).and_then(|it| it.last_mut()) {
                    *last = line;
                }
            }
            (b'{' | b'[', _) => {
                depth += 1;
                if depth == 1 {
                    (list, entry_depth) = ("", if byte == b'[' { 2 } else { 3 });
                } else if depth == entry_depth && byte == b'{' {
                    outline.lines.entry(list.into()).or_default().push(line);
                }
            }
            (b'}' | b']', _) => {
                depth = depth.saturating_sub(1);
                if depth == 0 && all.len() < MOST_VALUES {
                    outline.range.end = at + 1;
                    all.push(std::mem::take(&mut outline));
                    outline.range.start = at + 1;
                }
            }
            _ => {}
        }
    }
    all
}

/// Top-level values in one text.
const MOST_VALUES: usize = 1_000;

fn parse_all(text: &str) -> Result<Vec<(Json, Outline)>, ReadError> {
    let mut outlines = outlines(text);
    let whole = match parse_json(text) {
        Ok(json) => return Ok(vec![(json, outlines.pop().unwrap_or_default())]),
        Err(error) => error,
    };
    let covers_text = outlines
        .last()
        .is_some_and(|it| text[it.range.end..].trim().is_empty());
    if outlines.len() < 2 || !covers_text || !whole.0.contains("trailing characters") {
        return Err(whole);
    }
    let parse = |it: Outline| Some((parse_json(&text[it.range.clone()]).ok()?, it));
    outlines
        .into_iter()
        .map(parse)
        .collect::<Option<_>>()
        .ok_or(whole)
}

pub fn read_file(file: usize, found: &mut Found) -> Result<(), ReadError> {
    let (source, origin) = (&found.sources[file], Origin::start_of(file));
    let (text, is_alone) = (&*source.text, found.sources.len() == 1);
    let named = |error: ReadError| match source.name {
        "" => error,
        name => format!("{name}: {error}").into(),
    };
    if !text.trim_start().starts_with(['{', '[']) && link::is_link(text) {
        return read_drawing(&link::from_link(text).map_err(named)?, origin, found);
    }
    let values = match parse_all(text) {
        Ok(values) => values,
        Err(_) if yaml::is_template(text) && yaml::may_hold_topology(text) => {
            return yaml::read(text, origin, found);
        }
        Err(error)
            if is_alone
                || text.contains("\"vhost")
                || text.contains("\"durable\"")
                || text.contains("\"queues\"") =>
        {
            return Err(named(error));
        }
        Err(_) => return Ok(()),
    };
    for (json, outline) in values {
        let line = |list: &str, index| origin.at(outline.line(list, index));
        if saved::is_drawing(&json) {
            read_drawing(&saved::restore(&json).map_err(named)?, origin, found)?;
        } else if management::is_list(&json) {
            management::read(json, &line, found)?;
        } else if definitions::are(&json) || is_alone && definitions::have_a_list(&json) {
            let trust = if is_alone {
                Trust::AsWritten
            } else {
                Trust::Checked
            };
            definitions::read(json, &line, trust, found).map_err(named)?;
        } else if outline.range.start == 0 {
            // JSON is YAML, and `kubectl get -o json` writes resources in it.
            yaml::read(text, origin, found)?;
        }
    }
    Ok(())
}

fn read_drawing(
    drawing: &saved::Restored,
    origin: Origin,
    found: &mut Found,
) -> Result<(), ReadError> {
    for warning in &drawing.warnings {
        found.note(origin.place, warning.clone());
    }
    let json = parse_json(&to_definitions(&drawing.document))?;
    definitions::read(json, &|_, _| origin.place, Trust::AsWritten, found)
}

/// Reads definitions that are part of another file. False if they are not valid JSON.
pub fn read_embedded(text: &str, origin: Origin, found: &mut Found) -> Result<bool, ReadError> {
    let Ok(json) = parse_json(text) else {
        return Ok(false);
    };
    if definitions::are(&json) {
        let outline = outlines(text).pop().unwrap_or_default();
        let line = |list: &str, index| origin.at(outline.line(list, index));
        definitions::read(json, &line, Trust::Checked, found)?;
    }
    Ok(true)
}
