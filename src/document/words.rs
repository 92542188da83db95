//! Small parts of sentences, so that every module spells names and numbers alike.

use super::code;

/// An exchange's name within a sentence.
pub fn exchange_name(name: &str) -> String {
    match name {
        "" => "the default exchange".into(),
        _ => code(name),
    }
}

/// `1,000,000`
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 queue`, `2 queues`, `3 copies`
pub fn count(number: u64, noun: &str) -> String {
    let plural = match noun.strip_suffix('y') {
        _ if number == 1 => noun.into(),
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{stem}ies"),
        _ => format!("{noun}s"),
    };
    format!("{} {plural}", grouped(number))
}

/// `a, b and c`, or `a, b, c and 7 more`.
pub fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] if items.len() <= 4 => format!("{} and {last}", most.join(", ")),
        _ => format!(
            "{} and {} more",
            items[..3].join(", "),
            grouped(items.len() as u64 - 3)
        ),
    }
}

/// `4.2 s`
pub fn seconds(millis: u64) -> String {
    format!("{}.{} s", grouped(millis / 1000), millis % 1000 / 100)
}

/// In the largest unit that leaves no fraction.
pub fn duration(millis: u64) -> String {
    let mut units = [(3_600_000, "h"), (60_000, "min"), (1000, "s")].into_iter();
    let fitting = units.find(|(unit, _)| millis >= *unit && millis.is_multiple_of(*unit));
    let (unit, name) = fitting.unwrap_or((1, "ms"));
    format!("{} {name}", millis / unit)
}

/// Sorts names as people do: in any letter case, and with `q2` before `q10`.
pub fn name_order(name: &str) -> String {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    format!("{} {:0>12}", stem.to_ascii_lowercase(), &name[stem.len()..])
}

/// Whether a name holds what was typed in a search box, in any letter case.
pub fn name_search(typed: &str) -> impl Fn(&str) -> bool + use<> {
    let wanted = typed.trim().to_lowercase();
    move |name| wanted.is_empty() || name.to_lowercase().contains(&wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_numbers_and_lists() {
        assert_eq!(count(1, "queue"), "1 queue");
        assert_eq!(count(2, "key"), "2 keys");
        assert_eq!(count(1_002_030, "copy"), "1,002,030 copies");
        assert_eq!(seconds(4_290), "4.2 s");
        let names = ["a", "b", "c", "d", "e"].map(String::from);
        assert_eq!(list(&names[..2]), "a and b");
        assert_eq!(list(&names), "a, b, c and 2 more");
    }

    #[test]
    fn a_name_cannot_end_its_code_span() {
        assert_eq!(code("a`b").matches('`').count(), 2);
    }
}
