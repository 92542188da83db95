//! The Overview tab's parts beside the outline: the summary, the tables, and answers to a search.

mod summary;
mod table;

use yew::prelude::*;

pub use summary::view as summary;
pub use table::Table;

use super::Cx;
use super::widgets::{breakable, icon, icons, prose, section};
use crate::analysis::survey::Sheet;
use crate::broker::{Destination, Routing};
use crate::document::{Draft, Id, count};
use crate::editor::{Action, Panel};
use crate::explain;

const MOST_TAKERS: usize = 12;

pub fn switcher(cx: &Cx) -> Html {
    let option = |panel: Panel, label: &str| {
        let pressed = cx.editor.screen.panel == panel;
        html! { <button type="button" aria-pressed={pressed.to_string()} onclick={cx.on(Action::Show(panel))}>{ label }</button> }
    };
    html! {
        <div class="why-options survey-views" role="group" aria-label="View">
            { option(Panel::Summary, "Summary") }
            { option(Panel::Outline, "List") }
            { for Sheet::ALL.map(|sheet| option(Panel::Table(sheet), sheet.name())) }
        </div>
    }
}

/// What reaches a queue and where its failures go. Nothing for any other node.
pub fn surroundings(cx: &Cx, id: Id) -> Html {
    let Some(Destination::Queue(queue)) = cx
        .editor
        .declared(id)
        .filter(|_| !cx.editor.hides_preview())
    else {
        return Html::default();
    };
    let around = explain::around(cx.editor.routes(), queue);
    let part = |title: &str, lines: &[String]| html! { <><dt>{ title }</dt><dd>{ prose(&lines.join(" ")) }</dd></> };
    html! {
        <dl class="surroundings">
            { part("What reaches it", &around.reached_by) }
            { part("Where its failures go", &around.failures) }
        </dl>
    }
}

/// Who would get what was typed, as a routing key; and what shows the first of them.
/// Beside the nodes that have it in their names, exchanges that take any key would be noise.
pub fn takers(cx: &Cx, key: &str, is_name: bool) -> Option<(Html, Vec<Action>)> {
    let routes = cx.editor.routes();
    let found =
        (!key.is_empty() && !cx.editor.hides_preview()).then(|| explain::takers(routes, key))?;
    let mut routings = found.routings;
    if !is_name {
        routings.extend(found.indifferent);
    }
    let show = |routing: &Routing| {
        let exchange = routes.exchange(routing.start).name.clone();
        let passed = routing.exchanges().filter_map(|id| {
            cx.editor
                .document()
                .exchange_named(&routes.exchange(id).name)
        });
        let queues = routing.queues.iter().map(|id| Id(routes.queue(*id).tag));
        let ids = passed.take(MOST_TAKERS).chain(queues).collect();
        let draft = Draft {
            exchange,
            routing_key: key.into(),
            ..cx.editor.composer.draft.clone()
        };
        vec![
            Action::Reveal(ids),
            Action::Select(Vec::new()),
            Action::Compose(draft),
        ]
    };
    let first = show(routings.first()?);
    let row = |routing: &Routing| {
        let (exchange, actions) = (routes.exchange(routing.start), show(routing));
        let onclick =
            cx.run(move |handle, _| actions.iter().for_each(|it| handle.send(it.clone())));
        let label = html! {
            <>{ breakable(&exchange.name) }{ " " }<span class="taken">{ breakable(&explain::preview(routes, routing)) }</span></>
        };
        entry(icons::of_exchange(exchange.kind), label, "", onclick)
    };
    let more = routings.len().saturating_sub(MOST_TAKERS) as u64;
    let body = html! {
        <ul class="outline">
            { for routings.iter().take(MOST_TAKERS).map(row) }
            if more > 0 { <li class="muted small">{ format!("And {}.", count(more, "more exchange")) }</li> }
            if found.stopped_short { <li class="muted small">{ "There were too many exchanges to try them all." }</li> }
        </ul>
    };
    Some((section("As a routing key", body), first))
}

fn entry(mark: &'static str, label: Html, aside: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <li><button type="button" class="outline-name" {onclick}>{ icon(mark) }<span>{ label }</span><small>{ aside }</small></button></li>
    }
}
