//! What is in a topology, what is wrong with it, and where to start.

use yew::prelude::*;

use super::entry;
use crate::analysis::survey::{Sheet, busiest};
use crate::analysis::{Finding, Severity};
use crate::document::{Draft, Id, code, count, grouped};
use crate::editor::{Action, Dialog, Panel};
use crate::explain::suggest_keys;
use crate::ui::widgets::{breakable, icons, prose, section};
use crate::ui::{Cx, interop};

const MOST_ROWS: usize = 4;

pub fn view(cx: &Cx) -> Html {
    let mut busiest = busiest(cx.editor.document());
    busiest.truncate(MOST_ROWS);
    let exchange = |(id, bindings): &(Id, u64)| {
        let node = &cx.editor.document().nodes[id];
        let mark = node
            .exchange()
            .and_then(|it| it.routes_as())
            .map_or(icons::HELP, icons::of_exchange);
        entry(
            mark,
            breakable(node.label()),
            &count(*bindings, "binding"),
            cx.on(Action::Reveal(vec![*id])),
        )
    };
    html! {
        <>
            { tallies(cx) }
            { listed("Worst findings", findings(cx)) }
            { listed("Busiest exchanges", busiest.iter().filter(|it| it.1 > 1).map(exchange).collect()) }
            { listed("Where to start", first_steps(cx, busiest.first().map(|it| it.0))) }
        </>
    }
}

fn listed(title: &str, rows: Vec<Html>) -> Html {
    html! { if !rows.is_empty() { { section(title, html! { <ul class="outline">{ rows }</ul> }) } } }
}

fn tallies(cx: &Cx) -> Html {
    let document = cx.editor.document();
    let tally = |number: usize, noun: &str, panel: Panel| {
        let said = count(number as u64, noun);
        let (number, noun) = said.split_once(' ').unwrap_or_default();
        let onclick = cx.run(move |handle, _| {
            handle.send(Action::Select(Vec::new()));
            handle.send(Action::Show(panel));
        });
        html! { <button type="button" {onclick}><strong>{ number }</strong>{ " " }{ noun }</button> }
    };
    html! {
        <div class="section tallies">
            { tally(document.exchanges().count(), "exchange", Panel::Table(Sheet::Exchanges)) }
            { tally(document.queues().count(), "queue", Panel::Table(Sheet::Queues)) }
            { tally(document.bindings.len(), "binding", Panel::Table(Sheet::Bindings)) }
            { tally(document.policies.len(), "policy", Panel::Inspect) }
        </div>
    }
}

fn findings(cx: &Cx) -> Vec<Html> {
    let (check, found) = (
        cx.on(Action::Show(Panel::Check)),
        cx.course.findings(&cx.editor),
    );
    let row = |it: &Finding| {
        let places = if it.count > 1 {
            format!(" × {}", grouped(it.count as u64))
        } else {
            String::new()
        };
        entry(
            icons::WARNING,
            prose(it.title),
            &format!("{}{places}", it.severity.name()),
            check.clone(),
        )
    };
    let problems = found.iter().filter(|it| it.severity != Severity::Hint);
    let mut rows: Vec<Html> = problems.take(MOST_ROWS).map(row).collect();
    if rows.is_empty() {
        rows.push(
            match cx.editor.is_checked() && cx.course.session.is_none() {
                true => entry(icons::CHECK, prose("No mistakes found"), "", check),
                false => entry(icons::SEARCH, prose("Look for mistakes"), "", check),
            },
        );
    }
    rows
}

fn first_steps(cx: &Cx, busiest: Option<Id>) -> Vec<Html> {
    let mut rows = Vec::new();
    if let Some(id) = busiest {
        let exchange = cx.editor.document().name(id);
        let key = suggest_keys(cx.editor.routes(), exchange, "", &[], 1).concat();
        let what = if key.is_empty() {
            "a message".into()
        } else {
            code(&key)
        };
        let said = format!("Send {what} to {}", code(exchange));
        let draft = Draft {
            exchange: exchange.into(),
            routing_key: key.into(),
            ..Draft::default()
        };
        rows.push(entry(icons::PLAY, prose(&said), "", cx.on_send(draft)));
    }
    let find = prose("Find a queue, to see what reaches it and where its failures go");
    rows.push(entry(
        icons::SEARCH,
        find,
        "",
        cx.on(Action::Show(Panel::Outline)),
    ));
    if let Some(import) = cx.editor.import() {
        let said = format!(
            "{} See how the file was read",
            interop::summary(import.report())
        );
        let report = cx.on(Action::Dialog(Some(Dialog::Report)));
        rows.push(entry(icons::DOWNLOAD, prose(&said), "", report));
    }
    rows
}
