//! What happened at a question or task, in the words of a result.

/// How a learner has fared at one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// Which try this is: each check that fails begins another. 0 if nobody has counted.
    pub tries: u32,
    /// They asked for the solution before they had it right.
    pub shown: bool,
    /// Never read from a link.
    pub right: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// At which try, or 0.
    Right(u32),
    Shown,
    Wrong,
    NotDone,
}

impl Effort {
    pub const MOST_TRIES: u32 = 9_999;

    /// Once it is right, further checks change nothing.
    pub fn note_check(&mut self, right: bool) {
        if !self.right {
            self.tries = (self.tries.max(1) + u32::from(!right)).min(Self::MOST_TRIES);
            self.right = right;
        }
    }

    /// `is_given` says that there is an answer, though the learner may never have had it checked.
    pub fn standing(self, is_given: bool) -> Standing {
        match self.right {
            true if self.shown => Standing::Shown,
            true => Standing::Right(self.tries),
            false if is_given || self.tries > 1 => Standing::Wrong,
            false => Standing::NotDone,
        }
    }
}

impl Standing {
    pub fn is_right(self) -> bool {
        matches!(self, Self::Right(_))
    }

    pub fn words(self) -> String {
        match self {
            Self::Right(0) => "right".into(),
            Self::Right(1) => "right first time".into(),
            Self::Right(tries) => format!("right after {tries} tries"),
            Self::Shown => "solution shown".into(),
            Self::Wrong => "wrong".into(),
            Self::NotDone => "not done".into(),
        }
    }

    /// One word, for a style sheet.
    pub fn tone(self) -> &'static str {
        match self {
            Self::Right(_) => "right",
            Self::Shown => "shown",
            Self::Wrong => "wrong",
            Self::NotDone => "open",
        }
    }
}
