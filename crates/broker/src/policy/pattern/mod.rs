//! A policy's regular expression, as RabbitMQ reads it: PCRE, byte by byte.
//!
//! A name has at most 256 positions, so matching carries the set of all those reached, and never
//! backtracks. The libraries that have lookaround do, and are many times the size.

mod bits;
mod classes;
mod outline;
mod parse;
#[cfg(test)]
mod tests;

use bits::Bits;
pub use outline::Outline;
use parse::Problem;

use crate::Refusal;

const PATTERN_BYTES: usize = 4_000;
/// The work that one name may cost. Past it there is no match, as past PCRE's own limit.
const STEPS: u32 = 50_000;

enum Part {
    /// One of these bytes.
    Byte(Bits),
    Sequence(Vec<Part>),
    Either(Vec<Part>),
    Repeat {
        part: Box<Part>,
        least: u32,
        most: u32,
    },
    Anchor(Anchor),
    Look {
        number: usize,
        part: Box<Part>,
        ahead: bool,
        wanted: bool,
    },
}

#[derive(Clone, Copy)]
enum Anchor {
    Start,
    End,
    WordEdge(bool),
}

pub struct NamePattern {
    whole: Part,
    lookarounds: usize,
    needs_one_of: Vec<Outline>,
}

impl NamePattern {
    pub fn new(pattern: &str) -> Result<Self, Refusal> {
        let parsed = match pattern.len() {
            0..=PATTERN_BYTES => parse::parse(pattern.as_bytes()),
            _ => Err(Problem::Unreadable("more than 4,000 bytes")),
        };
        parsed.map_err(|problem| match problem {
            Problem::Invalid(cause) => {
                Refusal::bad_policy(format!("The pattern is not a regular expression: {cause}."))
            }
            Problem::Unreadable(what) => Refusal::not_implemented(format!(
                "The pattern has {what}, which a broker may take but the playground cannot read."
            )),
        })
    }

    #[inline(always)]
    pub fn may_match(&self, name: &Outline) -> bool {
        self.needs_one_of.iter().any(|needed| name.has(needed))
    }

    pub fn matches(&self, name: &str) -> bool {
        let name = searched(name);
        let mut search = Search {
            name,
            everywhere: Bits::up_to(name.len() as u8),
            lookarounds: vec![None; self.lookarounds],
            steps_left: STEPS,
        };
        let ends = search.reach(&self.whole, search.everywhere, true);
        !ends.is_empty() && search.steps_left > 0
    }
}

fn searched(name: &str) -> &[u8] {
    &name.as_bytes()[..name.len().min(u8::MAX.into())]
}

struct Search<'a> {
    name: &'a [u8],
    everywhere: Bits,
    /// Where each one's pattern is found, once that has been worked out.
    lookarounds: Vec<Option<Bits>>,
    steps_left: u32,
}

impl Search<'_> {
    /// Where `part` can end if it starts at any of `from` or, going backwards, the reverse.
    fn reach(&mut self, part: &Part, from: Bits, forwards: bool) -> Bits {
        if from.is_empty() || self.steps_left == 0 {
            return Bits::NONE;
        }
        self.steps_left -= 1;
        match part {
            Part::Byte(bytes) => self.step(*bytes, from, forwards),
            Part::Sequence(parts) => {
                let (mut parts, mut reached) = (parts.iter(), from);
                while !reached.is_empty()
                    && let Some(part) = if forwards {
                        parts.next()
                    } else {
                        parts.next_back()
                    }
                {
                    reached = self.reach(part, reached, forwards);
                }
                reached
            }
            Part::Either(parts) => parts.iter().fold(Bits::NONE, |all, part| {
                all | self.reach(part, from, forwards)
            }),
            Part::Repeat { part, least, most } => {
                self.repeat(part, (*least, *most), from, forwards)
            }
            Part::Anchor(anchor) => from & self.places_of(*anchor),
            Part::Look {
                number,
                part,
                ahead,
                wanted,
            } => {
                let found = match self.lookarounds[*number] {
                    Some(found) => found,
                    None => self.reach(part, self.everywhere, !ahead),
                };
                self.lookarounds[*number] = Some(found);
                from & if *wanted { found } else { !found }
            }
        }
    }

    fn step(&mut self, bytes: Bits, from: Bits, forwards: bool) -> Bits {
        self.steps_left = self.steps_left.saturating_sub(from.len());
        let moved = from.iter().filter_map(|at| {
            let next = if forwards {
                at.checked_add(1)
            } else {
                at.checked_sub(1)
            }?;
            bytes
                .contains(*self.name.get(usize::from(at.min(next)))?)
                .then_some(next)
        });
        moved.collect()
    }

    fn repeat(
        &mut self,
        part: &Part,
        (least, most): (u32, u32),
        from: Bits,
        forwards: bool,
    ) -> Bits {
        let mut newest = from;
        for _ in 0..least {
            let next = self.reach(part, newest, forwards);
            if std::mem::replace(&mut newest, next) == next {
                break;
            }
        }
        let (mut reached, mut turns) = (newest, least);
        while turns < most && !newest.is_empty() {
            newest = self.reach(part, newest, forwards) & !reached;
            (reached, turns) = (reached | newest, turns + 1);
        }
        reached
    }

    fn places_of(&mut self, anchor: Anchor) -> Bits {
        match anchor {
            Anchor::Start => Bits::of(0),
            Anchor::End => Bits::of(self.name.len() as u8),
            Anchor::WordEdge(wanted) => {
                let (word, everywhere) = (classes::word(), self.everywhere);
                let (after, before) = (
                    self.step(word, everywhere, true),
                    self.step(word, everywhere, false),
                );
                let edges = (after | before) & !(after & before);
                if wanted { edges } else { !edges }
            }
        }
    }
}
