//! The Check panel: likely mistakes, worst first.

use yew::prelude::*;

use super::Cx;
use super::dom::keep_focus_in_panel;
use super::widgets::{Field, Form, disclosure, empty, icon, icons, prose, styled_button};
use crate::analysis::{Finding, Fix, Severity};
use crate::broker::Dialect;
use crate::document::{Id, count, grouped};
use crate::editor::Action;
use crate::editor::edit::{Edit, SettingsEdit};

const ERROR: &str = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15ZM7.3 7.3l5.4 5.4m0-5.4-5.4 5.4";
const HINT: &str = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15ZM10 9.5V14m0-7.5h.01";
const TARGET: &str = "M10 5a5 5 0 1 0 0 10 5 5 0 0 0 0-10Zm0-3v4m0 8v4m-8-8h4m8 0h4";

/// The most nodes and bindings that one click selects.
const REVEALED: usize = 200;

pub fn view(cx: &Cx) -> Html {
    if cx.editor.document().nodes.is_empty() {
        return empty(
            "Nothing to check yet",
            "Draw something, or open a broker's definitions. Likely mistakes are listed here as you go.",
        );
    }
    let findings = cx.editor.findings();
    let is_sound = findings.iter().all(|f| f.severity == Severity::Hint);
    html! {
        <div class="check">
            { super::expectations::list(cx) }
            if is_sound && super::expectations::broken(cx) == 0 {
                <div class="check-clear">
                    { icon(icons::CHECK) }
                    <div>
                        <h2>{ "No mistakes found" }</h2>
                        <p class="muted small">{ match findings.len() {
                            0 => "Check looks again after every edit.",
                            _ => "Hints are worth knowing, and often deliberate.",
                        } }</p>
                    </div>
                </div>
            } else if !findings.is_empty() {
                <h2 class="check-tally row">{ for Severity::ALL.map(|severity| tally(findings, severity)) }</h2>
            }
            if cx.editor.import().is_some() {
                <div class="check-broker">{ broker_chooser(cx, Field::new("Check against").help("Choose a newer version to see what an upgrade breaks.")) }</div>
            }
            { for findings.iter().map(|found| finding(cx, found)) }
        </div>
    }
}

pub fn broker_chooser(cx: &Cx, field: Field) -> Html {
    let form = Form::new(cx, |edit| Action::Edit(Edit::Settings(edit)));
    let dialects = Dialect::ALL.map(|dialect| (dialect.name(), dialect.label()));
    let chosen = cx.editor.document().settings.dialect;
    field.select(&dialects, chosen.name(), form.commit(SettingsEdit::Dialect))
}

fn tally(findings: &[Finding], severity: Severity) -> Html {
    let number = findings.iter().filter(|f| f.severity == severity).count();
    html! {
        if number > 0 {
            <span class={severity.name()}>{ mark(severity) }{ count(number as u64, severity.name()) }</span>
        }
    }
}

fn mark(severity: Severity) -> Html {
    icon(match severity {
        Severity::Error => ERROR,
        Severity::Warning => icons::WARNING,
        Severity::Hint => HINT,
    })
}

fn finding(cx: &Cx, finding: &Finding) -> Html {
    let severity = finding.severity.name();
    let unlisted = finding.count - finding.cases.len();
    let each = finding.cases.iter().map(|case| {
        html! {
            <div class="case">
                <p>{ prose(&case.message) }</p>
                { actions(cx, &case.ids, &case.fix) }
            </div>
        }
    });
    html! {
        <article key={format!("{}/{severity}", finding.rule)} class={classes!("finding", severity)}>
            { mark(finding.severity) }
            <h3><span class="sr-only">{ format!("{severity}: ") }</span>{ finding.title }</h3>
            <p>{ prose(&finding.message) }</p>
            { actions(cx, &finding.ids, &finding.fix) }
            if finding.count > 1 {
                { disclosure(&count(finding.count as u64, "place"), html! {
                    <>
                        { for each }
                        if unlisted > 0 { <p class="muted">{ format!("And {} more.", grouped(unlisted as u64)) }</p> }
                    </>
                }) }
            }
        </article>
    }
}

fn actions(cx: &Cx, ids: &[Id], fix: &Option<Fix>) -> Html {
    let reveal = Action::Reveal(ids.iter().take(REVEALED).copied().collect());
    html! {
        <div class="row">
            { fix.as_ref().map(|fix| styled_button("button small", Some(icons::CHECK), &fix.label, apply(cx, fix.clone()))) }
            if !ids.is_empty() { { styled_button("button small quiet", Some(TARGET), "Show", cx.on(reveal)) } }
        </div>
    }
}

fn apply(cx: &Cx, fix: Fix) -> Callback<MouseEvent> {
    cx.run(move |handle, event: MouseEvent| {
        keep_focus_in_panel(&event);
        handle.send(Action::Edit(Edit::Fix(fix.clone())));
    })
}
