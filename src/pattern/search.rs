//! A breadth-first walk over all keys, which treats alike the words that no pattern tells apart.

use std::fmt;

use super::examples::{KEY_BYTES, filler};
use super::spell;
use super::trie::{State, Trie};
use crate::broker::{Budget, Dialect, Set};

/// The automaton nodes that one search may touch. The worst case is exponential.
const WORK: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooComplex;

impl fmt::Display for TooComplex {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("These patterns combine in too many ways to compare over every key.")
    }
}

/// All the keys there are, as one broker reads them.
#[derive(Clone, Copy, Default)]
pub struct Keys<'a> {
    pub dialect: Dialect,
    /// Keys that the user knows. Where any word would do, a witness borrows one of theirs.
    pub like: &'a [&'a str],
}

/// The keys that match exactly these patterns, and a shortest one of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub key: String,
    /// Places in the list of patterns, sorted.
    pub patterns: Vec<usize>,
}

struct Visit {
    state: State,
    /// The visit before, and the word read since. No word stands for one that no pattern names there.
    from: Option<(usize, Option<usize>)>,
}

impl Keys<'_> {
    /// Reports each class, shortest key first, for as long as `found` asks for more.
    pub fn search(
        self,
        patterns: &[&str],
        found: &mut dyn FnMut(Class) -> bool,
    ) -> Result<(), TooComplex> {
        let trie = Trie::new(patterns, self.dialect);
        let mut visits = vec![Visit {
            state: trie.start(),
            from: None,
        }];
        let (mut states, mut classes) = (Set::<State>::default(), Set::<Vec<usize>>::default());
        let budget = Budget::new(WORK);
        let mut at = 0;
        while let Some(visit) = visits.get(at) {
            let patterns = trie.matched(&visit.state);
            budget.spend(patterns.len());
            if !classes.contains(&patterns)
                && let Some(key) = self.witness(&trie, &visits, at, &budget)
            {
                classes.insert(patterns.clone());
                if !found(Class { key, patterns }) {
                    break;
                }
            }
            let after_any = trie.after_any_word(&visit.state);
            let literals = trie.literals(&visit.state);
            // The unnamed word goes first, so that a witness uses a pattern's word only where it must.
            for group in std::iter::once(&[][..]).chain(literals.chunk_by(|a, b| a.0 == b.0)) {
                let word = group.first().map(|literal| literal.0);
                let mut state = after_any.clone();
                state.extend(group.iter().map(|literal| literal.1));
                let state = trie.closed(state);
                if !budget.spend(state.len() + 1) {
                    return Err(TooComplex);
                }
                // One empty word may be no key, so it must not hide a longer way to the same state.
                let lone_empty = at == 0 && word.is_some_and(|word| trie.words[word].is_empty());
                if lone_empty || states.insert(state.clone()) {
                    let from = Some((at, word));
                    visits.push(Visit { state, from });
                }
            }
            at += 1;
        }
        Ok(())
    }

    fn witness(
        self,
        trie: &Trie,
        visits: &[Visit],
        mut at: usize,
        budget: &Budget,
    ) -> Option<String> {
        let mut steps = Vec::new();
        while let Some((before, word)) = visits[at].from {
            // An unnamed word has to differ from those that the patterns name at that point.
            let named = word.map_or_else(|| trie.literals(&visits[before].state), |_| Vec::new());
            budget.spend(named.len() + 1);
            steps.push((word, named));
            at = before;
        }
        let spelled = |terse: bool| {
            let mut words = Vec::new();
            for (place, (word, named)) in steps.iter().rev().enumerate() {
                let is_free = |word: &str| named.iter().all(|named| trie.words[named.0] != word);
                words.push(match word {
                    Some(word) => trie.words[*word].to_string(),
                    None => filler(self.like, place, terse, &is_free),
                });
            }
            spell(
                &words.iter().map(String::as_str).collect::<Vec<_>>(),
                self.dialect,
            )
        };
        spelled(false)
            .filter(|key| key.len() <= KEY_BYTES)
            .or_else(|| spelled(true))
    }
}
