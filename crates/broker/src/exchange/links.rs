//! The two small collections that routing is made of.

use crate::{BindingId, Destination};

/// A binding with its destination, so that routing need not look the binding up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub binding: BindingId,
    pub to: Destination,
}

/// Links, oldest first. Removing one leaves a gap, and gaps are closed once they are the majority.
#[derive(Clone, Default)]
pub struct Links {
    entries: Vec<(BindingId, Option<Destination>)>,
    gaps: usize,
}

impl Links {
    /// `link` must be the newest. Adding it twice adds it once.
    pub fn push(&mut self, link: Link) {
        let entry = (link.binding, Some(link.to));
        if self.entries.is_empty() {
            // Most lists never get a second link.
            self.entries.reserve_exact(1);
        }
        if self.entries.last() != Some(&entry) {
            self.entries.push(entry);
        }
    }

    pub fn remove(&mut self, binding: BindingId) {
        if let Ok(at) = self.entries.binary_search_by_key(&binding, |entry| entry.0) {
            self.gaps += usize::from(self.entries[at].1.take().is_some());
        }
        if self.gaps * 2 > self.entries.len() {
            self.entries.retain(|(_, to)| to.is_some());
            self.gaps = 0;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.gaps
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Link> {
        let entries = self.entries.iter();
        entries.filter_map(|&(binding, to)| Some(Link { binding, to: to? }))
    }

    #[inline]
    pub fn append_to(&self, hits: &mut Vec<Link>) {
        for link in self.iter() {
            hits.push(link);
        }
    }
}

/// A set of small numbers that empties in constant time.
#[derive(Default)]
pub struct Marks {
    /// The round in which each number was last inserted.
    rounds: Vec<u64>,
    round: u64,
}

impl Marks {
    /// Empties the set, and makes room for the numbers below `bound`.
    #[inline]
    pub fn reset(&mut self, bound: u32) {
        self.round += 1;
        if self.rounds.len() < bound as usize {
            self.rounds.resize(bound as usize, 0);
        }
    }

    /// Whether `number` is new.
    #[inline]
    pub fn insert(&mut self, number: u32) -> bool {
        std::mem::replace(&mut self.rounds[number as usize], self.round) != self.round
    }
}
