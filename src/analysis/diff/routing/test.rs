//! What a binding asks of a message, apart from the exchange and the broker that it is on. Bindings
//! that ask the same have the same test, which settles most of a comparison without any search.

use crate::broker::{Dialect, HeaderRule, Message, Table, Text, Value};
use crate::pattern;

/// A place in the catalog's list of tests.
pub type TestId = usize;

/// The test that every message passes.
pub const ALWAYS: TestId = 0;

/// That a message passes a test, or that it fails it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claim {
    pub test: TestId,
    pub passes: bool,
}

impl Claim {
    pub fn passes(test: TestId) -> Self {
        Self { test, passes: true }
    }

    pub fn fails(test: TestId) -> Self {
        Self::passes(test).opposite()
    }

    pub fn opposite(mut self) -> Self {
        self.passes = !self.passes;
        self
    }
}

#[derive(Clone, PartialEq, Hash)]
pub enum Test {
    Always,
    Key(Text),
    /// With the place in `Dialect::ALL` of the first broker that splits keys as its own does.
    Pattern(Text, usize),
    Headers(Headers),
    /// The consistent-hash exchange with this signature chooses this node.
    Share(usize, usize),
    /// No message settles it: the exchange chooses at random, or its type is not simulated.
    /// The number is a signature.
    Unknown(usize),
}

/// Values come from JSON, so none is NaN.
impl Eq for Test {}

impl Test {
    pub fn topic(pattern: &Text, dialect: Dialect) -> Self {
        if &**pattern == "#" {
            return Self::Always;
        }
        if !dialect.ignores_final_dot && !pattern::has_wildcard(pattern) {
            return Self::Key(pattern.clone());
        }
        let splitting = |it: &Dialect| (it.ignores_final_dot, it.empty_key_is_a_word);
        let mut dialects = Dialect::ALL.iter();
        let first = dialects.position(|it| splitting(it) == splitting(&dialect));
        Self::Pattern(pattern.clone(), first.expect("every dialect is listed"))
    }

    pub fn headers(rule: HeaderRule) -> Self {
        let conditions = rule.conditions();
        let wanted = conditions.map(|(name, value)| (name.clone(), value.cloned()));
        let test = Headers {
            any: rule.any,
            wanted: wanted.collect(),
            passes_bare: rule.matches(&Message::default()),
        };
        match test.passes_bare && test.holds(&Table::default()) {
            true => Self::Always,
            false => Self::Headers(test),
        }
    }

    /// Nothing if it is not about keys.
    pub fn passes_key(&self, key: &str) -> Option<bool> {
        match self {
            Self::Key(wanted) => Some(&**wanted == key),
            Self::Pattern(words, dialect) => {
                Some(pattern::matches(words, key, Dialect::ALL[*dialect]))
            }
            _ => None,
        }
    }

    /// True if it is plain, without a search, that no key passes both.
    pub fn excludes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Key(a), Self::Key(b)) => a != b,
            (Self::Key(a) | Self::Pattern(a, _), Self::Key(b) | Self::Pattern(b, _)) => {
                start_apart(a, b)
            }
            _ => false,
        }
    }
}

/// Whether two patterns ask for different words before either has a `#`.
fn start_apart(a: &str, b: &str) -> bool {
    let pairs = a.split('.').zip(b.split('.'));
    let mut pairs = pairs.take_while(|(a, b)| *a != "#" && *b != "#");
    pairs.any(|(a, b)| a != b && a != "*" && b != "*")
}

#[derive(Clone, PartialEq, Hash)]
pub struct Headers {
    pub any: bool,
    /// With no value, the header need only be there.
    pub wanted: Vec<(Text, Option<Value>)>,
    /// A broker may have a rule of its own for a message without any headers.
    pub passes_bare: bool,
}

impl Headers {
    /// By the conditions alone, so that more headers never make it false.
    pub fn holds(&self, headers: &Table) -> bool {
        let is_met = |(name, wanted): &(Text, Option<Value>)| {
            let found = headers.get(name);
            found.is_some_and(|found| wanted.as_ref().is_none_or(|it| it.equals_header(found)))
        };
        match self.any {
            true => self.wanted.iter().any(is_met),
            false => self.wanted.iter().all(is_met),
        }
    }

    pub fn passes(&self, headers: &Table) -> bool {
        match headers.is_empty() {
            true => self.passes_bare,
            false => self.holds(headers),
        }
    }
}
