//! A key against a topic pattern, in words.

use crate::broker::Dialect;
use crate::document::{code, list};
use crate::pattern::{Fit, MQTT_SPELLING, Piece, from_mqtt, has_wildcard, is_wildcard, matches};

use super::direct::slip;

pub fn sentence(pattern: &str, key: &str, pieces: &[Piece], dialect: Dialect) -> String {
    let mut text = match pieces.iter().position(|piece| !piece.fit.is_match()) {
        None if has_wildcard(pattern) => format!("{} matches: {}.", code(pattern), takings(pieces)),
        None => format!(
            "{} has no wildcard, and the key is the same word for word.",
            code(pattern)
        ),
        Some(at) => format!("{} does not match: {}.", code(pattern), fault(pieces, at)),
    };
    let matched = pieces.iter().all(|piece| piece.fit.is_match());
    let splits_otherwise = dialect.empty_key_is_a_word || dialect.ignores_final_dot;
    if splits_otherwise && matched != matches(pattern, key, Dialect::RabbitMq) {
        text += match key {
            "" => " Unlike RabbitMQ, LavinMQ reads the empty key as one empty word.",
            _ => " Unlike RabbitMQ, LavinMQ ignores a dot at the end of a key.",
        };
    } else if !matched {
        text += tip(pattern, key, pieces);
    }
    text
}

/// For a miss on the exchange that MQTT clients use, or one that AMQP's spelling would mend.
pub fn mqtt_tip(exchange: &str, pattern: &str, key: &str, dialect: Dialect) -> Option<String> {
    let [new_pattern, new_key] = [pattern, key].map(from_mqtt);
    let would_match = matches(
        new_pattern.as_deref().unwrap_or(pattern),
        new_key.as_deref().unwrap_or(key),
        dialect,
    );
    let (written, meant) = new_pattern
        .map(|it| (pattern, it))
        .or(new_key.map(|it| (key, it)))?;
    (would_match || exchange == "amq.topic").then(|| {
        format!(
            " {} is read letter for letter.{MQTT_SPELLING} Write {}.",
            code(written),
            code(&meant)
        )
    })
}

fn words(words: &[&str]) -> String {
    match words {
        [] => "no word".into(),
        [""] => "an empty word".into(),
        _ => code(&words.join(".")),
    }
}

/// What each wildcard took.
fn takings(pieces: &[Piece]) -> String {
    let wildcards = pieces.iter().filter(|piece| is_wildcard(piece.wanted));
    let taken = wildcards.map(|piece| format!("`{}` takes {}", piece.wanted, words(&piece.taken)));
    list(&taken.collect::<Vec<_>>())
}

fn fault(pieces: &[Piece], at: usize) -> String {
    let (before, piece, after) = (&pieces[..at], &pieces[at], &pieces[at + 1..]);
    let has_hash = |part: &[Piece]| part.iter().any(|piece| piece.fit == Fit::Hash);
    let is_spent = |part: &[Piece]| part.iter().all(|piece| piece.taken.is_empty());
    let (wanted, found) = (words(&[piece.wanted]), words(&piece.taken));
    if is_spent(pieces) {
        return "the key is empty, so it has no words at all".into();
    }
    let is_absent = pieces
        .iter()
        .all(|other| !other.taken.contains(&piece.wanted));
    if piece.fit != Fit::Extra
        && piece.wanted != "*"
        && is_absent
        && has_hash(before)
        && has_hash(after)
    {
        return format!("it wants {wanted} somewhere in the key, and no word of the key is that");
    }
    let fault = match piece.fit {
        Fit::Extra if after.is_empty() => format!("{found} is left over"),
        Fit::Extra => format!("the binding has no place for {found}"),
        Fit::Missing if piece.wanted == "*" => {
            "the key is a word short, and each `*` needs one".into()
        }
        Fit::Missing if is_spent(after) => format!("the key ends where the binding wants {wanted}"),
        Fit::Missing => format!("the key leaves out {wanted}"),
        _ => {
            let place = match before.iter().map(|piece| piece.taken.len()).sum::<usize>() {
                0 if is_spent(after) => "the only word".into(),
                0 => "the first word".into(),
                _ if is_spent(after) => "the last word".into(),
                passed => format!("word {}", passed + 1),
            };
            format!("{place} is {found} where the binding wants {wanted}")
        }
    };
    match takings(before) {
        taken if taken.is_empty() => fault,
        taken => format!("{taken}, but {fault}"),
    }
}

/// The likely misunderstanding behind a miss, if there is one.
fn tip(pattern: &str, key: &str, pieces: &[Piece]) -> &'static str {
    let mut faults = pieces.iter().filter(|piece| !piece.fit.is_match());
    let is_glob = |piece: &Piece| !is_wildcard(piece.wanted) && piece.wanted.contains(['*', '#']);
    if pattern.is_empty() {
        " An empty binding key matches only the empty key. Use `#` to match every key."
    } else if pattern == "*" {
        " `*` is exactly one word. Use `#` to match every key."
    } else if faults.clone().any(is_glob) {
        " `*` and `#` are wildcards only as whole words, between dots."
    } else if has_wildcard(key) {
        " Patterns go on the binding: in a message's key, `*` and `#` are ordinary characters."
    } else if let (Some(only), None) = (faults.next(), faults.next())
        && only.fit == Fit::Different
    {
        slip(only.wanted, only.taken[0]).unwrap_or_default()
    } else {
        ""
    }
}
