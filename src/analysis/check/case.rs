//! One place where a rule found something.

use std::rc::Rc;

use super::fix::Repair;
use super::{Fix, Part, Severity};
use crate::broker::{PolicyTier, Text};
use crate::document::{Document, Id};

#[derive(Clone, PartialEq)]
pub struct Case {
    pub severity: Severity,
    pub subject: String,
    pub message: String,
    pub refused: bool,
    pub part: Part,
    pub ids: Vec<Id>,
    pub fix: Option<Fix>,
}

impl Case {
    /// Marks another node or binding too.
    pub(super) fn with(&mut self, id: Id) -> &mut Self {
        self.ids.push(id);
        self
    }

    pub(super) fn fix(&mut self, label: &str, edit: impl Fn(&mut Repair) + 'static) {
        self.fix = Some(Fix::new(label, Rc::new(edit)));
    }
}

/// What a rule reports to.
pub struct Cases<'a> {
    document: &'a Document,
    pub by_severity: [Vec<Case>; 3],
}

impl<'a> Cases<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            by_severity: Default::default(),
        }
    }

    /// A case about a node or a binding.
    pub fn add(&mut self, severity: Severity, id: Id, message: String) -> &mut Case {
        let label = |id| self.document.node(id).map_or("", |node| node.label());
        let subject = match self.document.bindings.get(&id) {
            Some(binding) => format!("{} → {}", label(binding.source), label(binding.destination)),
            None => label(id).into(),
        };
        let case = self.add_named(severity, subject, message);
        case.part = Part::Drawn(id);
        case.with(id)
    }

    pub fn add_policy(
        &mut self,
        severity: Severity,
        tier: PolicyTier,
        name: &Text,
        message: String,
    ) -> &mut Case {
        let case = self.add_named(severity, name.to_string(), message);
        case.part = Part::policy(tier, name);
        case
    }

    /// A case about something that is neither drawn nor a policy.
    pub fn add_named(&mut self, severity: Severity, subject: String, message: String) -> &mut Case {
        let cases = &mut self.by_severity[severity as usize];
        cases.push(Case {
            severity,
            subject,
            message,
            refused: false,
            part: Part::Other,
            ids: Vec::new(),
            fix: None,
        });
        cases.last_mut().expect("just pushed")
    }
}
