//! A message's keys by their words, as `CC` can add thousands and each binding looks for its own.

use crate::broker::Map;
use crate::pattern::is_wildcard;

pub(super) struct KeyIndex<'a> {
    /// The places of the keys that have each word, in order.
    with_word: Map<&'a str, Vec<usize>>,
    all: Vec<usize>,
}

impl<'a> KeyIndex<'a> {
    pub fn new(keys: &[&'a str]) -> Self {
        let mut with_word: Map<&str, Vec<usize>> = Map::default();
        for (place, key) in keys.iter().enumerate() {
            for word in key.split('.') {
                let places = with_word.entry(word).or_default();
                if places.last() != Some(&place) {
                    places.push(place);
                }
            }
        }
        let all = (0..keys.len()).collect();
        Self { with_word, all }
    }

    /// The places, in order, of the only keys that could equal or match `wanted`.
    pub fn candidates(&self, wanted: &str) -> &[usize] {
        let words = wanted.split('.');
        let plain = words.filter(|word| !word.is_empty() && !is_wildcard(word));
        let places = plain.map(|word| self.with_word.get(word).map_or(&[][..], Vec::as_slice));
        places.min_by_key(|it| it.len()).unwrap_or(&self.all)
    }
}
