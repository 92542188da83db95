//! Texts that were probably meant to be the same.

use crate::broker::Map;

/// Shorter words are often a letter apart on purpose, and longer ones are not typed.
const LETTERS: std::ops::RangeInclusive<usize> = 4..=30;
/// The different words that are compared in one group of names or keys.
const MOST_WORDS: usize = 2_000;

/// They differ only in letter case, or by one letter added, changed or swapped with the next.
/// A digit is never a slip.
pub fn is_slip(a: &str, b: &str) -> bool {
    let (a, b, differ) = (a.as_bytes(), b.as_bytes(), a != b);
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let start = a.iter().zip(b).take_while(same).count();
    let end = a[start..]
        .iter()
        .rev()
        .zip(b[start..].iter().rev())
        .take_while(same)
        .count();
    let (x, y) = (&a[start..a.len() - end], &b[start..b.len() - end]);
    let is_one_edit = match (x, y) {
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => x.len().max(y.len()) <= 1,
    };
    differ && is_one_edit && start + end >= 2 && !x.iter().chain(y).any(u8::is_ascii_digit)
}

pub struct Stray<'a> {
    /// Of the text that has the word.
    pub place: usize,
    pub word: &'a str,
    pub usual: &'a str,
    /// How many times the others have the usual word.
    pub uses: usize,
}

/// The words that occur once, a slip away from a word that is more common or came earlier.
pub fn strays<'a>(texts: &[&'a str]) -> Vec<Stray<'a>> {
    let mut words: Vec<Stray> = Vec::new();
    let mut places: Map<&str, usize> = Map::default();
    for (place, text) in texts.iter().enumerate() {
        let is_word = |word: &&str| {
            LETTERS.contains(&word.len()) && word.bytes().all(|it| it.is_ascii_alphabetic())
        };
        for word in text.split(['.', '-', '_', ':', '/', ' ']).filter(is_word) {
            match places.get(word) {
                Some(known) => words[*known].uses += 1,
                None if words.len() < MOST_WORDS => {
                    places.insert(word, words.len());
                    words.push(Stray {
                        place,
                        word,
                        usual: word,
                        uses: 1,
                    });
                }
                None => {}
            }
        }
    }
    let stray = |it: &Stray<'a>| {
        // `light` and `night` are two words.
        let starts_alike =
            |other: &Stray| other.word.as_bytes()[0].eq_ignore_ascii_case(&it.word.as_bytes()[0]);
        let is_usual = |other: &&Stray| {
            starts_alike(other)
                && (other.uses > 1 || other.place < it.place)
                && is_slip(it.word, other.word)
        };
        let usual = words.iter().find(is_usual)?;
        Some(Stray {
            usual: usual.word,
            uses: usual.uses,
            ..*it
        })
    };
    words
        .iter()
        .filter(|it| it.uses == 1)
        .filter_map(stray)
        .collect()
}
