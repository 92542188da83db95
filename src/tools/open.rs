//! What the page cannot read by itself: the other forms of a topology, and a broker's message.

use serde_json::json;

use crate::api;
use crate::document::count;
use crate::document::json::parse_json;
use crate::interop::forms::{Converted, Kind};
use crate::interop::message;

/// The report is stored with the drawing, so it lists no more than this.
const MOST_NOTES: usize = 200;

/// Gives a message's JSON, or else definitions with what could not be worked out in `unresolved`.
pub fn open(files: &str) -> Result<String, String> {
    let files: Vec<(String, String)> = serde_json::from_str(files).map_err(|it| it.to_string())?;
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .collect();
    if let [(_, text)] = files[..]
        && let Some(message) = message::read(text)
    {
        return Ok(format!("{}{}", super::MESSAGE, message.map_err(|it| it.0)?));
    }
    let Converted {
        definitions,
        mut notes,
        entries,
    } = api::read_forms(&files).map_err(|it| it.0)?;
    if !notes.is_empty() && entries.iter().all(|it| it.kind == Kind::Vhost) {
        notes.truncate(3);
        return Err(format!("Nothing could be drawn. {}", notes.join(" ")));
    }
    if notes.len() > MOST_NOTES {
        let rest = count(notes.split_off(MOST_NOTES).len() as u64, "more remark");
        notes.push(format!("And {rest}, which `amqp-playground check` lists."));
    }
    let mut definitions = parse_json(&definitions).map_err(|it| it.0)?;
    definitions["unresolved"] = json!(notes);
    Ok(definitions.to_string())
}
