//! Topic: a trie of pattern words. A key moves through every branch that fits at once, so a match
//! costs at most words × nodes, however many `#` there are.

use super::{Link, Links, Marks};
use crate::{Dialect, Map, Text};

/// The root is nobody's child, so its number also stands for "no child".
const ROOT: u32 = 0;
const NONE: u32 = ROOT;

#[derive(Clone, Default)]
struct Node {
    words: Map<Text, u32>,
    star: u32,
    hash: u32,
    /// It is reached by `#`, and so takes any further word.
    repeats: bool,
    links: Links,
}

impl Node {
    fn child(&self, word: &str) -> u32 {
        match word {
            "*" => self.star,
            "#" => self.hash,
            _ => self.words.get(word).copied().unwrap_or(NONE),
        }
    }

    fn set_child(&mut self, word: &str, child: u32) {
        match word {
            "*" => self.star = child,
            "#" => self.hash = child,
            _ if child == NONE => drop(self.words.remove(word)),
            _ => drop(self.words.insert(word.into(), child)),
        }
    }

    fn is_unused(&self) -> bool {
        self.links.is_empty() && self.words.is_empty() && self.star == NONE && self.hash == NONE
    }
}

#[derive(Clone)]
pub struct Topic {
    dialect: Dialect,
    nodes: Vec<Node>,
    free: Vec<u32>,
}

#[derive(Default)]
pub struct TopicScratch {
    current: Vec<u32>,
    next: Vec<u32>,
    /// The `#` nodes reached so far. They stay active to the end of the key.
    repeating: Marks,
}

impl Topic {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            nodes: vec![Node::default()],
            free: Vec::new(),
        }
    }

    pub fn bind(&mut self, link: Link, pattern: &str) {
        let mut at = ROOT as usize;
        for word in self.dialect.pattern_words(pattern) {
            let mut child = self.nodes[at].child(word);
            if child == NONE {
                child = self.free.pop().unwrap_or_else(|| {
                    self.nodes.push(Node::default());
                    self.nodes.len() as u32 - 1
                });
                self.nodes[child as usize].repeats = word == "#";
                self.nodes[at].set_child(word, child);
            }
            at = child as usize;
        }
        self.nodes[at].links.push(link);
    }

    pub fn unbind(&mut self, link: Link, pattern: &str) {
        let mut path = Vec::new();
        let mut at = ROOT;
        for word in self.dialect.pattern_words(pattern) {
            path.push((at, word));
            at = self.nodes[at as usize].child(word);
        }
        self.nodes[at as usize].links.remove(link.binding);
        for (parent, word) in path.into_iter().rev() {
            if !self.nodes[at as usize].is_unused() {
                break;
            }
            self.nodes[parent as usize].set_child(word, NONE);
            self.free.push(at);
            at = parent;
        }
    }

    /// Returns how many nodes it tried.
    pub fn find(&self, key: &str, scratch: &mut TopicScratch, hits: &mut Vec<Link>) -> usize {
        let TopicScratch {
            current,
            next,
            repeating,
        } = scratch;
        repeating.reset(self.nodes.len() as u32);
        current.clear();
        self.enter(ROOT, current, repeating);
        let mut tried = 0;
        for word in self.dialect.key_words(key) {
            tried += current.len();
            next.clear();
            for &at in current.iter() {
                let node = &self.nodes[at as usize];
                if node.repeats {
                    next.push(at);
                }
                if node.star != NONE {
                    self.enter(node.star, next, repeating);
                }
                if let Some(&child) = node.words.get(word) {
                    self.enter(child, next, repeating);
                }
            }
            std::mem::swap(current, next);
        }
        for &at in current.iter() {
            self.nodes[at as usize].links.append_to(hits);
        }
        tried
    }

    /// Activates a node, and the run of `#` after it, each of which may take no word.
    #[inline]
    fn enter(&self, mut at: u32, active: &mut Vec<u32>, repeating: &mut Marks) {
        loop {
            active.push(at);
            at = self.nodes[at as usize].hash;
            if at == NONE || !repeating.insert(at) {
                return;
            }
        }
    }
}
