//! What Check finds in one drawing and not in the other, place by place.

use crate::analysis::Finding;
use crate::broker::Set;
use crate::document::{Document, Id, list};

/// One place, or several, at which only one drawing has this finding.
pub struct NewFinding<'a> {
    pub finding: &'a Finding,
    pub subject: String,
    pub message: String,
}

/// Those of `findings`, which are of `document`, that `others` lack. `counterpart` gives the id
/// that a part has in the other drawing.
pub fn new_findings<'a>(
    document: &Document,
    findings: &'a [Finding],
    others: &[Finding],
    counterpart: &dyn Fn(Id) -> Option<Id>,
) -> Vec<NewFinding<'a>> {
    let mut new = Vec::new();
    for finding in findings {
        let alike = |it: &&Finding| (it.rule, it.severity) == (finding.rule, finding.severity);
        let alike = others.iter().filter(alike);
        let marked: Set<Id> = alike.clone().flat_map(|it| &it.ids).copied().collect();
        let named: Set<&str> = alike
            .flat_map(|it| &it.cases)
            .map(|it| &*it.subject)
            .collect();
        let is_new = |id: &Id| !counterpart(*id).is_some_and(|id| marked.contains(&id));
        for case in &finding.cases {
            if !named.contains(&*case.subject) && case.ids.first().is_none_or(is_new) {
                let (subject, message) = (case.subject.clone(), case.message.clone());
                new.push(NewFinding {
                    finding,
                    subject,
                    message,
                });
            }
        }
        // Of the cases past the first few, a finding keeps only what they mark.
        let listed: Set<&Id> = finding.cases.iter().flat_map(|it| &it.ids).collect();
        let unlisted = finding
            .ids
            .iter()
            .filter(|id| !listed.contains(id) && is_new(id));
        let names: Vec<String> = unlisted.map(|id| name(document, *id)).collect();
        if !names.is_empty() {
            let (subject, message) = (list(&names), format!("{}.", finding.title));
            new.push(NewFinding {
                finding,
                subject,
                message,
            });
        }
    }
    new
}

fn name(document: &Document, id: Id) -> String {
    match document.bindings.get(&id) {
        Some(it) => format!(
            "{} → {}",
            document.name(it.source),
            document.name(it.destination)
        ),
        None => document.name(id).into(),
    }
}
