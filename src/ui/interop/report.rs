//! What an import found, and the choice among a file's virtual hosts.

use yew::prelude::*;

use super::vhosts::chooser;
use crate::document::{count, list};
use crate::editor::Action;
use crate::interop::{Report, Section};
use crate::ui::Cx;
use crate::ui::widgets::{dialog, prose, styled_button};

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
            { Section::ALL.iter().map(|section| notes(report, *section)).collect::<Html>() }
            <p class="muted small">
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

fn notes(report: &Report, section: Section) -> Html {
    if report.notes(section).next().is_none() {
        return Html::default();
    }
    let items = report
        .notes(section)
        .map(|note| html! { <li>{ prose(note) }</li> });
    let tone = match section {
        Section::Refused => "bad",
        Section::Repaired => "warn",
        Section::NotSimulated => "plain",
    };
    html! {
        <section class="import-notes" data-tone={tone}>
            <h3>{ section.heading() }</h3>
            <ul>{ items.collect::<Html>() }</ul>
        </section>
    }
}
