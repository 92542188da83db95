//! Syntax colour for the programs written here, in which no string or comment spans lines.

use super::template::Template;

/// The line in pieces, each with its colour's name or `""`.
pub fn spans<'a>(line: &'a str, template: &Template) -> Vec<(&'static str, &'a str)> {
    let mut spans: Vec<(&str, &str)> = Vec::new();
    let mut at = 0;
    while at < line.len() {
        let (colour, length) = token(&line[at..], template);
        let merged = spans.pop_if(|last| last.0 == colour);
        let start = at - merged.map_or(0, |last| last.1.len());
        at += length;
        spans.push((colour, &line[start..at]));
    }
    spans
}

fn token(rest: &str, template: &Template) -> (&'static str, usize) {
    let first = rest.chars().next().expect("the line goes on");
    let in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (word, after) = rest.split_at(rest.find(|it| !in_word(it)).unwrap_or(rest.len()));
    match first {
        '"' | '\'' | '`' => ("string", string_length(rest, first)),
        '#' | '/' if rest.starts_with(template.comment_mark()) => ("comment", rest.len()),
        _ if word.is_empty() => ("", first.len_utf8()),
        '0'..='9' => ("number", word.len()),
        _ if template.is_keyword(word) => ("keyword", word.len()),
        _ if after.starts_with('(') => ("call", word.len()),
        _ => ("", word.len()),
    }
}

fn string_length(rest: &str, quote: char) -> usize {
    let mut letters = rest.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            _ if letter == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}
