//! How far a few lines may expand. `docs/other-forms.md` lists the same figures.

use std::cell::Cell;

/// Lists, maps and blocks within each other.
pub const NESTING: usize = 64;
/// Texts within texts, such as a script in YAML in a script.
pub const EMBEDDING: usize = 8;
/// Turns of one loop, and instances of one `count` or `for_each`.
pub const REPEATS: usize = 100_000;

/// Work is counted in bytes of text. This is what one expression, command or node counts for.
pub const STEP: usize = 16;
/// And this, one queue, exchange, binding or policy.
pub const ENTRY: usize = 200;
const ALLOWANCE: usize = 40_000_000;
const ALLOWANCE_PER_BYTE: usize = 32;

/// A limit that was passed. Nothing is read then.
#[derive(Clone, Copy, Debug)]
pub enum Excess {
    Work,
    Nesting,
    Repeats,
    Keys,
}

impl Excess {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Work => {
                "This expands past the limit: its aliases, loops or references multiply into far more than a drawing holds."
            }
            Self::Nesting => "This is nested too deeply, past the limit of what can be read.",
            Self::Repeats => "This repeats more than the limit of 100,000 times.",
            Self::Keys => "This map has more than the limit of 20,000 keys.",
        }
    }
}

/// The work that is left for all the files together.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(input_bytes: usize) -> Self {
        Self(Cell::new(ALLOWANCE + ALLOWANCE_PER_BYTE * input_bytes))
    }

    pub fn spend(&self, work: usize) -> Result<(), Excess> {
        let left = self.0.get().checked_sub(work);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(Excess::Work)
    }
}
