//! What an import of the file would do, as the file is written.

use super::{Cases, Error, Facts, Hint, Warning};
use crate::analysis::check::written::{Outcome, Part};
use crate::analysis::check::{Case, Severity};

/// Makes a refusal in the drawing say what an import does, which may be to pass over it.
pub fn settle(facts: &Facts, case: &mut Case) {
    facts.refused_parts.borrow_mut().insert(case.part.clone());
    if facts.written.is_none() {
        case.refused = true;
        return;
    }
    let flaws = facts
        .flaws_by_part
        .get(&case.part)
        .map_or(&[][..], Vec::as_slice);
    case.refused = flaws.iter().any(|flaw| flaw.outcome == Outcome::Invalid);
    if flaws.iter().any(|flaw| flaw.outcome == Outcome::Malformed) {
        return;
    }
    if let Some(skipped) = flaws.iter().find(|flaw| flaw.outcome == Outcome::Skipped) {
        case.message = match case.refused {
            true => format!("{} So its bindings are refused.", skipped.sentence),
            false => skipped.sentence.clone(),
        };
    }
}

fn report(facts: &Facts, cases: &mut Cases, wanted: &[(Outcome, Severity)]) {
    for flaw in &facts.flaws {
        let Some((outcome, severity)) = wanted.iter().find(|it| it.0 == flaw.outcome) else {
            continue;
        };
        let may_be_told = matches!(outcome, Outcome::Invalid | Outcome::Skipped);
        if may_be_told && facts.refused_parts.borrow().contains(&flaw.part) {
            continue;
        }
        let (broker, sentence) = (facts.dialect().label(), &flaw.sentence);
        let message = match outcome {
            Outcome::Invalid | Outcome::Malformed => {
                format!("{broker} refuses the file as it is written. {sentence}")
            }
            Outcome::Incomplete => {
                format!("An empty broker would not take this export back. {sentence}")
            }
            _ => sentence.clone(),
        };
        let case = cases.add_named(*severity, flaw.subject.clone(), message);
        (case.refused, case.part) = (outcome.is_refusal(), flaw.part.clone());
        if let Part::Drawn(id) = flaw.part {
            case.with(id);
        }
    }
}

pub fn refused(facts: &Facts, cases: &mut Cases) {
    report(
        facts,
        cases,
        &[(Outcome::Invalid, Error), (Outcome::Malformed, Error)],
    );
}

pub fn incomplete(facts: &Facts, cases: &mut Cases) {
    report(facts, cases, &[(Outcome::Incomplete, Warning)]);
}

pub fn misread(facts: &Facts, cases: &mut Cases) {
    report(
        facts,
        cases,
        &[(Outcome::Skipped, Error), (Outcome::Misread, Warning)],
    );
}

pub fn needs(facts: &Facts, cases: &mut Cases) {
    report(
        facts,
        cases,
        &[(Outcome::Needs, Warning), (Outcome::NeedsAsUsual, Hint)],
    );
}
