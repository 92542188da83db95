//! One key against one pattern: whether it matches, and how their words line up.

use super::examples::filler;
use super::{key_words, pattern_words, spell};
use crate::broker::Dialect;

/// The plain matcher. It only ever returns to the latest `#`, so it is at worst quadratic.
pub fn matches(pattern: &str, key: &str, dialect: Dialect) -> bool {
    let (pattern, key) = (pattern_words(pattern, dialect), key_words(key, dialect));
    let (mut wanted, mut read) = (0, 0);
    let mut latest_hash = None;
    while read < key.len() {
        match (pattern.get(wanted), latest_hash) {
            (Some(&"#"), _) => latest_hash = Some((wanted, read)),
            (Some(&word), _) if word == "*" || word == key[read] => read += 1,
            (_, Some((hash, taken))) => {
                (wanted, read) = (hash, taken + 1);
                latest_hash = Some((wanted, read));
            }
            (_, None) => return false,
        }
        wanted += 1;
    }
    pattern[wanted..].iter().all(|word| *word == "#")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Same,
    Star,
    Hash,
    /// The pattern wants another word here.
    Different,
    /// The key has no word for this one of the pattern's.
    Missing,
    /// The pattern has no word for these of the key's.
    Extra,
}

impl Fit {
    pub fn is_match(self) -> bool {
        matches!(self, Self::Same | Self::Star | Self::Hash)
    }
}

/// A word of the pattern, and the words of the key that it stands against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    /// Empty for `Fit::Extra`.
    pub wanted: &'a str,
    pub taken: Vec<&'a str>,
    pub fit: Fit,
}

// An extra word is the mildest fault, so that `#.light` finds the `light` in `hall.light.lamp`.
const EXTRA: u32 = 3;
const DIFFERENT: u32 = 4;
const MISSING: u32 = 5;

/// Lines the words up with the fewest faults. There are none exactly when the key matches.
pub fn align<'a>(pattern: &'a str, key: &'a str, dialect: Dialect) -> Vec<Piece<'a>> {
    let (pattern, key) = (pattern_words(pattern, dialect), key_words(key, dialect));
    let (moves, width) = (best_moves(&pattern, &key), key.len() + 1);
    let mut pieces: Vec<Piece> = Vec::new();
    let (mut wanted, mut read, mut open) = (0, 0, false);
    while let Some((fit, down, right)) = moves[wanted * width + read] {
        let (down, right) = (usize::from(down), usize::from(right));
        let taken = &key[read..read + right];
        match pieces.last_mut() {
            Some(last) if open && last.fit == fit => last.taken.extend(taken),
            _ => pieces.push(Piece {
                wanted: if fit == Fit::Extra {
                    ""
                } else {
                    pattern[wanted]
                },
                taken: taken.to_vec(),
                fit,
            }),
        }
        (wanted, read, open) = (wanted + down, read + right, down == 0);
    }
    pieces
}

/// A fit, and whether it uses up a word of the pattern and one of the key.
type Move = (Fit, bool, bool);

/// For each count of pattern words and key words used, the move that leads to the fewest faults.
/// Long patterns make this the inner loop of an explanation, so it is written with plain numbers.
fn best_moves(pattern: &[&str], key: &[&str]) -> Vec<Option<Move>> {
    let width = key.len() + 1;
    let mut moves = vec![Some((Fit::Extra, false, true)); (pattern.len() + 1) * width];
    moves[pattern.len() * width + key.len()] = None;
    // The cost from each key word on: for the next word of the pattern up to `read`, then for this one.
    let mut costs: Vec<u32> = (0..width as u32).rev().map(|left| left * EXTRA).collect();
    for (wanted, &word) in pattern.iter().enumerate().rev() {
        let (is_hash, is_star) = (word == "#", word == "*");
        let skip = match () {
            _ if is_hash => (Fit::Hash, 0),
            _ if is_star => (Fit::Missing, DIFFERENT),
            _ => (Fit::Missing, MISSING),
        };
        let (mut read, mut diagonal) = (width, 0);
        while read > 0 {
            read -= 1;
            let below = costs[read];
            let mut best = (below + skip.1, (skip.0, true, false));
            // Ties go to the later of these.
            if read < key.len() {
                let stay = match is_hash {
                    true => (costs[read + 1], (Fit::Hash, false, true)),
                    false => (costs[read + 1] + EXTRA, (Fit::Extra, false, true)),
                };
                let pair = match () {
                    _ if is_hash => stay,
                    _ if is_star => (diagonal, (Fit::Star, true, true)),
                    _ if word == key[read] => (diagonal, (Fit::Same, true, true)),
                    _ => (diagonal + DIFFERENT, (Fit::Different, true, true)),
                };
                best = if stay.0 <= best.0 { stay } else { best };
                best = if pair.0 <= best.0 { pair } else { best };
            }
            (costs[read], diagonal) = (best.0, below);
            moves[wanted * width + read] = Some(best.1);
        }
    }
    moves
}

/// The key that matches the pattern and keeps the most of this one.
pub fn nearest_match(pattern: &str, key: &str, dialect: Dialect) -> Option<String> {
    let any = filler(&[], 0, false, &|_| true);
    let mut words = Vec::new();
    for piece in align(pattern, key, dialect) {
        match piece.fit {
            Fit::Same | Fit::Star | Fit::Hash => words.extend(piece.taken),
            Fit::Missing if piece.wanted == "*" => words.push(&any),
            Fit::Different | Fit::Missing => words.push(piece.wanted),
            Fit::Extra => {}
        }
    }
    spell(&words, dialect)
}
