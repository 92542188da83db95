//! The links in whatever a teacher pastes or drops, and where each was.

use super::MOST_ENTRIES;
use crate::document::wiring::shortened;
use crate::document::{Document, link, saved};
use crate::lesson::limits;

/// A lesson with its answer, and the drawing that carries it.
const MOST_BYTES: usize = 2 * limits::BYTES;

pub struct Found {
    /// Enough for the teacher to tell whose it is.
    pub from: String,
    pub drawing: Result<Document, String>,
}

/// `file` is empty for pasted text. A text without a link is itself one entry, with a problem.
pub fn links(text: &str, file: &str) -> Vec<Found> {
    let whole = |drawing| {
        let from = if file.is_empty() { "Pasted text" } else { file }.into();
        vec![Found { from, drawing }]
    };
    if let Ok(restored) = saved::from_text(text) {
        return whole(Ok(restored.document));
    }
    // A saved email breaks its long lines with a `=`, which no link has within it.
    let text = text.replace("=\r\n", "").replace("=\n", "");
    let starts = link::starts(&text);
    let starts: Vec<usize> = starts.take(MOST_ENTRIES + 1).collect();
    if starts.is_empty() {
        let advice = "There is no link in it. From a spreadsheet or a document, copy the links and paste them.";
        return whole(Err(advice.into()));
    }
    let (mut found, mut sender, mut line, mut done) = (Vec::new(), "", 1, 0);
    for (place, start) in starts.iter().enumerate() {
        let before = &text[done..*start];
        line += before.matches('\n').count();
        let mut senders = before.lines().filter_map(|line| line.strip_prefix("From:"));
        sender = senders.next_back().map_or(sender, str::trim);
        // In a spreadsheet's row, the cells before the address.
        let row = before
            .rsplit_once('\n')
            .map_or(if place == 0 { before } else { "" }, |it| it.1);
        let cells = row
            .rsplit_once(['\t', ',', ';'])
            .map_or("", |it| it.0.trim());
        let whose = if sender.is_empty() { cells } else { sender };
        let parts = [
            shortened(&whose.replace('\t', " "), 60),
            file.into(),
            format!("line {line}"),
        ];
        let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        let end = starts.get(place + 1).copied().unwrap_or(text.len());
        let read = link::from_link_within(&text[*start..end], MOST_BYTES);
        found.push(Found {
            from: parts.join(", "),
            drawing: read.map(|it| it.document).map_err(|error| error.0),
        });
        done = *start;
    }
    found
}
