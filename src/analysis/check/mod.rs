//! Likely mistakes in a drawing. `rules` lists what is looked for.

mod case;
mod dead_letter;
mod facts;
mod fix;
mod plugins;
mod rules;
mod slips;
#[cfg(test)]
mod tests;
mod written;

pub use case::Case;
pub use fix::{Fix, set_type};
pub use plugins::{plugin_of_policy_key, policy_verdict};
pub use written::{Brokers, Flaw, Outcome, Part, Written, only};

use crate::broker::Map;
use crate::broker::Set;
use crate::document::{Document, Id, code, list};
use case::Cases;
use facts::Facts;
use rules::{RULES, Rule};

/// How many of a finding's cases are kept in full.
const LISTED_CASES: usize = 20;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Messages are lost, or a broker refuses something.
    Error,
    /// Probably not what was meant.
    Warning,
    /// Worth knowing, and often deliberate.
    Hint,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Hint];

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

/// Everything that one rule found at one severity.
#[derive(Clone, PartialEq)]
pub struct Finding {
    pub rule: &'static str,
    pub title: &'static str,
    pub severity: Severity,
    /// The names of what it is about, as plain text.
    pub subject: String,
    /// The first case in full, then where else it was found.
    pub message: String,
    /// Whether the broker would refuse to import the file, or to declare the drawing, over this.
    pub refused: bool,
    /// What each case is about.
    pub parts: Vec<Part>,
    /// The nodes and bindings to mark.
    pub ids: Vec<Id>,
    /// Mends every case that has a fix.
    pub fix: Option<Fix>,
    /// The first few of `count`.
    pub cases: Vec<Case>,
    pub count: usize,
}

/// Worst first, then in the order of the rules.
pub fn check(document: &Document) -> Vec<Finding> {
    check_file(document, None)
}

/// As `check`, with what is known of the file that the drawing was imported from.
pub fn check_file(document: &Document, written: Option<&Written>) -> Vec<Finding> {
    let facts = Facts::new(document, written);
    let mut by_severity = Severity::ALL.map(|_| Vec::new());
    for rule in RULES {
        let mut cases = Cases::new(document);
        (rule.find)(&facts, &mut cases);
        for (findings, cases) in by_severity.iter_mut().zip(cases.by_severity) {
            findings.extend(group(rule, cases));
        }
    }
    by_severity.into_iter().flatten().collect()
}

fn group(rule: &Rule, mut cases: Vec<Case>) -> Option<Finding> {
    // The message is that of the first case, and should say why the finding is a refusal.
    if let Some(place) = cases.iter().position(|case| case.refused) {
        cases.swap(0, place);
    }
    let first = cases.first()?;
    let mut named = Set::default();
    let subjects: Vec<String> = cases
        .iter()
        .map(|case| &*case.subject)
        .filter(|subject| named.insert(*subject))
        .map(String::from)
        .collect();
    let others: Vec<String> = subjects[1..].iter().map(|name| code(name)).collect();
    let mut marked = Set::default();
    let mut finding = Finding {
        rule: rule.name,
        title: rule.title,
        severity: first.severity,
        subject: list(&subjects),
        message: match others.len() {
            0 => first.message.clone(),
            _ => format!("{} Also found at {}.", first.message, list(&others)),
        },
        refused: cases.iter().any(|case| case.refused),
        parts: cases.iter().map(|case| case.part.clone()).collect(),
        ids: cases
            .iter()
            .flat_map(|case| &case.ids)
            .copied()
            .filter(|id| marked.insert(*id))
            .collect(),
        fix: Fix::all(cases.iter().filter_map(|case| case.fix.as_ref()).collect()),
        count: cases.len(),
        cases: Vec::new(),
    };
    finding.cases.extend(cases.drain(..).take(LISTED_CASES));
    Some(finding)
}

/// For each node and binding with an error or a warning, the first of those findings.
pub fn problems(findings: &[Finding]) -> Map<Id, &Finding> {
    let mut problems = Map::default();
    for finding in findings
        .iter()
        .rev()
        .filter(|it| it.severity != Severity::Hint)
    {
        problems.extend(finding.ids.iter().map(|id| (*id, finding)));
    }
    problems
}

#[cfg(feature = "tools")]
pub fn rule_names() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|rule| rule.name)
}
