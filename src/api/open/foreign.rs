//! Words for a text that is not what it was taken for: what was found, and what can be opened.

use crate::document::json::ReadError;
use crate::document::{code, limits};

const WHAT_OPENS: &str = "The playground opens definitions, Terraform, Kubernetes YAML, a `rabbitmqadmin` script, a saved drawing or a link to one.";
/// How much of a line is quoted.
const QUOTED: usize = 60;

/// A comment such as `#v2 of our queues` is no link. Every link's data starts with `e`, as zlib's
/// first byte does in base64.
pub fn is_meant_as_link(text: &str) -> bool {
    let has_data = |after: &str| {
        let data = after.trim_start_matches(|it: char| it.is_ascii_digit());
        data.len() < after.len() && data.starts_with(".e")
    };
    is_one_word(text) || text.split('v').skip(1).any(has_data)
}

fn is_one_word(text: &str) -> bool {
    text.split_whitespace().nth(1).is_none()
}

/// Keeps the parser's own `error` for what sets out as JSON and goes wrong further in.
pub fn explain(text: &str, error: ReadError) -> ReadError {
    let parser_knows = ["\0", "```", "//", "/*"];
    if text.is_empty()
        || text.len() > limits::FILE_BYTES
        || parser_knows.iter().any(|lead| text.starts_with(lead))
    {
        return error;
    }
    if starts_as_json(text) {
        return words_after_json(text).map_or(error, ReadError);
    }
    let starts = |leads: &[&str]| leads.iter().any(|lead| text.starts_with(lead));
    if is_one_word(text) && starts(&["http://", "https://", "#example/", "#lesson/"]) {
        return "This link holds no drawing: it has no `#v1.`. Share makes one that does.".into();
    }
    let first = quote(text);
    let json_below = text.lines().position(|line| line.starts_with('{'));
    let found = if starts(&["\u{1f}\u{fffd}", "\u{1f}\u{8b}"]) {
        "This file is compressed with gzip: unpack it first.".into()
    } else if starts(&["PK\u{3}\u{4}"]) {
        "This file is a zip archive: unpack it first.".into()
    } else if starts(&["<"]) {
        format!(
            "This is HTML or XML, such as a login page or an error page: it starts with {first}."
        )
    } else if text.chars().take(QUOTED).any(is_binary) {
        format!("This file is not text: it starts with {first}.")
    } else if let Some(above) = json_below {
        let line = above + 1;
        format!(
            "This starts with {first}, and its JSON only at line {line}: remove what is above that."
        )
    } else {
        format!("This is not JSON: line 1 starts with {first}.")
    };
    format!("{found} {WHAT_OPENS}").into()
}

/// A log line such as `[warning] …` does not.
fn starts_as_json(text: &str) -> bool {
    let in_list = text.strip_prefix('[').map(str::trim_start);
    let is_word = |rest: &str| rest.starts_with(char::is_alphanumeric);
    text.starts_with('{') || in_list.is_some_and(|rest| !is_word(rest))
}

/// What a command printed below the JSON.
fn words_after_json(text: &str) -> Option<String> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    values.next()?.ok()?;
    let rest = text[values.byte_offset()..].trim_start();
    let line = 1 + text[..text.len() - rest.len()].matches('\n').count();
    let found = Some(quote(rest)).filter(|_| !rest.is_empty())?;
    Some(format!(
        "The JSON is followed by {found} at line {line}: remove what comes after it."
    ))
}

fn is_binary(letter: char) -> bool {
    letter.is_control() && !letter.is_whitespace() && letter != '\u{1b}'
}

/// The start of the first line, with nothing that a terminal would obey.
fn quote(text: &str) -> String {
    let mut letters = text.lines().next().unwrap_or_default().trim_end().chars();
    let shown: String = letters.by_ref().take(QUOTED).collect();
    let more = if letters.next().is_some() { "…" } else { "" };
    code(&(shown.replace(char::is_control, "\u{fffd}") + more))
}

/// Whoever turned a file into text left a mark for each byte that was not UTF-8.
pub fn misread_bytes(text: &str) -> Option<String> {
    let word = text.split(['"', ' ']).find(|it| it.contains('\u{fffd}'))?;
    Some(format!(
        "Bytes that are not UTF-8 were read as \u{fffd}, as in {}. Save the file as UTF-8 to keep them.",
        quote(word)
    ))
}
