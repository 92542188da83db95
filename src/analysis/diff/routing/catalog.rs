//! Numbers for the exchanges, queues and tests of both topologies. What is the same in both has
//! the same number.

use std::hash::Hash;

use super::test::{Test, TestId};
use crate::broker::{DestinationKind, ExchangeId, Map, Routes, Text};

/// An exchange or a queue, by its name.
pub type Node = usize;

struct Numbered<T> {
    items: Vec<T>,
    numbers: Map<T, usize>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn new() -> Self {
        let (items, numbers) = Default::default();
        Self { items, numbers }
    }

    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

pub struct Catalog<'a> {
    nodes: Numbered<(DestinationKind, Text)>,
    tests: Numbered<Test>,
    signatures: Numbered<String>,
    /// By signature, a consistent-hash exchange that has it.
    pub rings: Map<usize, (&'a Routes, ExchangeId)>,
    /// One of them hashes `message_id`, so a witness has to name its own.
    pub hashes_ids: bool,
}

impl Catalog<'_> {
    pub fn new() -> Self {
        let mut tests = Numbered::new();
        tests.number(Test::Always);
        Self {
            nodes: Numbered::new(),
            tests,
            signatures: Numbered::new(),
            rings: Map::default(),
            hashes_ids: false,
        }
    }

    pub fn exchange(&mut self, name: &Text) -> Node {
        self.nodes.number((DestinationKind::Exchange, name.clone()))
    }

    pub fn queue(&mut self, name: &Text) -> Node {
        self.nodes.number((DestinationKind::Queue, name.clone()))
    }

    pub fn add_test(&mut self, test: Test) -> TestId {
        self.tests.number(test)
    }

    /// `text` spells all that decides how an exchange chooses.
    pub fn signature(&mut self, text: String) -> usize {
        self.signatures.number(text)
    }

    pub fn name(&self, node: Node) -> &Text {
        &self.nodes.items[node].1
    }

    pub fn is_queue(&self, node: Node) -> bool {
        self.nodes.items[node].0 == DestinationKind::Queue
    }

    pub fn test(&self, id: TestId) -> &Test {
        &self.tests.items[id]
    }
}
