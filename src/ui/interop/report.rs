//! What an import found, and the choice among a file's virtual hosts.

use yew::prelude::*;

use super::vhosts::chooser;
use crate::analysis::Outcome;
use crate::document::{code, count, list};
use crate::editor::Action;
use crate::editor::edit::Edit;
use crate::interop::{Removed, Report, Section};
use crate::ui::Cx;
use crate::ui::widgets::{dialog, disclosure, prose, styled_button};

pub fn summary(report: &Report) -> String {
    let counts = report.counts;
    let parts = [
        (counts.exchanges, "exchange"),
        (counts.queues, "queue"),
        (counts.bindings, "binding"),
        (counts.policies, "policy"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> = parts
        .map(|(number, noun)| count(*number as u64, noun))
        .collect();
    match parts.is_empty() {
        true => "This virtual host is empty.".into(),
        false => format!("Imported {}.", list(&parts)),
    }
}

pub fn report(cx: &Cx) -> Html {
    let Some(import) = cx.editor.import() else {
        return Html::default();
    };
    let report = &**import.report();
    let document = cx.editor.document();
    let broker = document.settings.dialect.label();
    let flaws = report.written.iter().flat_map(|it| it.flaws_of(document));
    let is_refused = flaws
        .into_iter()
        .any(|it| matches!(it.outcome, Outcome::Invalid | Outcome::Malformed));
    let body = html! {
        <>
            if import.has_several() { { chooser(cx, import) } }
            <p class="import-summary" aria-live="polite">{ summary(report) }</p>
            if report.ghosts > 0 {
                <p>{ format!(
                    "The drawing has {}: drawn dashed, with no part in routing. Select one to see why.",
                    count(report.ghosts as u64, "ghost"),
                ) }</p>
            }
            if is_refused {
                <p>{ format!("{broker} would refuse this file as it is written. Check says why, and Export writes what is drawn.") }</p>
            }
            { Section::ALL.iter().map(|section| notes(report, *section)).collect::<Html>() }
            { secrets(cx, report) }
            <p class="muted small">
                { format!("It follows the rules of {broker}: change that in Check. ") }
                { "The file stays in this browser." }
                if report.has_users { { " Its users, passwords and permissions were left out." } }
            </p>
            <div class="row">
                { styled_button("button primary", None, "Show the drawing", cx.on(Action::Dialog(None))) }
            </div>
        </>
    };
    dialog(cx, "Import report", body)
}

/// More take their place as these are put back.
const SECRETS_SHOWN: usize = 30;

fn secrets(cx: &Cx, report: &Report) -> Html {
    let left = report
        .removed
        .iter()
        .filter(|it| it.is_in(cx.editor.document()));
    let row = |removed: &Removed| {
        let put_back = cx.on(Action::Edit(Edit::PutBack(removed.clone())));
        html! {
            <li key={&*removed.placeholder} class="import-secret">
                { disclosure(&removed.placeholder, prose(&code(&removed.shown_value()))) }
                <span>{ prose(&removed.place) }</span>
                { styled_button("button small", None, "Put back", put_back) }
            </li>
        }
    };
    let rows: Vec<Html> = left.take(SECRETS_SHOWN).map(row).collect();
    html! {
        if !rows.is_empty() {
            <section class="import-notes" data-tone="warn">
                <h3>{ "Removed as secrets" }</h3>
                <p class="muted small">{ "What you put back goes into links and exports. These values are forgotten when the page closes." }</p>
                <ul>{ for rows }</ul>
            </section>
        }
    }
}

fn notes(report: &Report, section: Section) -> Html {
    if report.notes(section).next().is_none() {
        return Html::default();
    }
    let items = report
        .notes(section)
        .map(|note| html! { <li>{ prose(note) }</li> });
    let tone = match section {
        Section::Refused => "bad",
        Section::Unresolved | Section::Repaired => "warn",
        Section::NotSimulated => "plain",
    };
    html! {
        <section class="import-notes" data-tone={tone}>
            <h3>{ section.heading() }</h3>
            <ul>{ items.collect::<Html>() }</ul>
        </section>
    }
}
