//! The Why panel: the selected message, or else the latest.

use std::rc::Rc;

use yew::prelude::*;

use super::{PartState, block, card, line, message, option, options, queues};
use crate::document::wiring::shortened;
use crate::document::{Id, code, grouped};
use crate::editor::Action;
use crate::explain::{Attempt, cause_of_death, exchange_name, summary};
use crate::sim::{Record, Routed};
use crate::ui::Cx;
use crate::ui::widgets::{empty, icon, icon_button_if, icons, key_text, styled_button};

const LEFT: &str = "m12.5 5.5-5 4.5 5 4.5";

pub fn view(cx: &Cx, state: &PartState) -> Html {
    let editor = &*cx.editor;
    let serial = editor.shown_message();
    let body = match (
        serial,
        serial.and_then(|serial| editor.running().record(serial)),
    ) {
        (Some(serial), Some(record)) => explanation(cx, state, serial, &record),
        (Some(_), None) if editor.screen.message.is_some() => {
            let text = "It is not in the history: it is too old, came in heavy traffic, or has not been sent at this moment.";
            let parts = [empty("No record of that message", text), follow_button(cx)];
            block("why-empty", &parts)
        }
        _ => invitation(cx),
    };
    [body, table(cx, state)].into_iter().collect()
}

fn invitation(cx: &Cx) -> Html {
    let editor = &*cx.editor;
    let is_drawn = editor.document().queues().next().is_some();
    let text = match is_drawn {
        true => "Send a message, and this panel shows for each queue why it got a copy or did not.",
        false => {
            "Draw an exchange and a queue, bind them and send a message. This panel then shows why the queue got it or did not."
        }
    };
    let draft = editor.composer.draft.clone();
    let label = if draft.routing_key.is_empty() {
        "a message".into()
    } else {
        code(&draft.routing_key)
    };
    let is_offered = is_drawn && !editor.hides_preview();
    let parts = [
        html! {
            <svg class="why-art" viewBox="0 0 168 76" aria-hidden="true">
                <path class="exchange" d="M14 22h30l11 16-11 16H14L3 38Z" />
                <path class="good" d="M55 38c30 0 26-21 56-21m0-13h54v26h-54Zm20 13 5 5 9-10" />
                <path class="miss" d="M55 38c30 0 26 21 56 21m0-13h54v26h-54Z" />
                <path class="bad" d="m133 54 10 10m0-10-10 10" />
            </svg>
        },
        empty("Where does a message go, and why?", text),
        if is_offered {
            card::send_button(cx, "Send", Attempt { draft, label })
        } else {
            Html::default()
        },
    ];
    block("why-empty", &parts)
}

fn follow_button(cx: &Cx) -> Html {
    styled_button(
        "button small quiet",
        None,
        "Show latest",
        cx.on(Action::SelectMessage(None)),
    )
}

fn explanation(cx: &Cx, state: &PartState, serial: u64, record: &Record) -> Html {
    let picked = state.choices.picked.filter(|picked| picked.0 == serial);
    let last = record.routings.len().saturating_sub(1);
    let place = picked.map_or(last, |picked| picked.1.min(last));
    let routed = record.routings.get(place);
    let shown = routed.map_or(&record.message, |routed| &routed.message);
    let exchange = exchange_name(&shown.exchange);
    let origin = match shown.extra.deaths.first() {
        Some(death) => format!(
            "Dead-lettered by {} to {exchange}{}",
            code(&death.queue),
            cause_of_death(shown)
        ),
        None => format!("Published to {exchange}"),
    };
    let has_next = Some(serial) < cx.editor.running().latest_serial();
    let select = |serial: u64| cx.on(Action::SelectMessage(Some(serial)));
    let heading = html! {
        <div class="why-title">
            <h2 class="muted small">{ format!("Message {}", grouped(serial)) }</h2>
            if cx.editor.screen.message.is_some() { { follow_button(cx) } }
            { icon_button_if(serial > 1, LEFT, "Previous message", select(serial.saturating_sub(1))) }
            { icon_button_if(has_next, icons::RIGHT, "Next message", select(serial + 1)) }
        </div>
    };
    let body = html! { <span class="muted">{ shortened(&shown.body, 40) }</span> };
    let head = [
        heading,
        line(
            "why-summary",
            &routed.map(|routed| answer(cx, routed)).unwrap_or_default(),
        ),
        block("why-key", &[key_text(&shown.routing_key), body]),
        line("muted", &origin),
        routings(state, serial, record, place),
        message::losses(record),
    ];
    let parts = [
        block("why-head", &head),
        super::trace::view(cx, record),
        match routed {
            Some(routed) => state.cached(cx, routed.clone(), &|| queues::view(cx, state, routed)),
            None => block("why-outcome", &[line("muted", "It has not been routed.")]),
        },
        routed
            .map(|routed| crate::ui::expectations::pin_button(cx, routed))
            .unwrap_or_default(),
        message::journey(cx, state, record),
        message::properties(shown),
    ];
    parts.into_iter().collect()
}

fn answer(cx: &Cx, routed: &Routed) -> String {
    let (editor, document) = (&*cx.editor, cx.editor.document());
    let is_absent = |id: &&Id| {
        Rc::ptr_eq(&routed.routes, editor.routes())
            && document.node(**id).is_some_and(|it| it.queue().is_some())
    };
    summary(
        &routed.routes,
        &routed.routing,
        editor.ghosts().keys().filter(is_absent).count(),
    )
}

/// A choice among the first routing, the chosen one and its neighbours, and the last.
fn routings(state: &PartState, serial: u64, record: &Record, chosen: usize) -> Html {
    let all = record.routings.len();
    if all < 2 {
        return Html::default();
    }
    let places = (0..all)
        .filter(|place| all <= 4 || place.abs_diff(chosen) <= 1 || [0, all - 1].contains(place));
    let button = |place: usize| {
        let deaths: u64 = record.routings[place]
            .message
            .extra
            .deaths
            .iter()
            .map(|death| death.count)
            .sum();
        let label = match (deaths, all) {
            _ if place > 0 && !record.routings[place - 1].routing.delayed.is_empty() => {
                "After the delay".into()
            }
            (0, _) => "As sent".into(),
            (_, 2) => "As a dead letter".into(),
            _ => format!("Death {deaths}"),
        };
        option(
            &label,
            place == chosen,
            state.on(move |choices| choices.picked = Some((serial, place))),
        )
    };
    options("Which routing", places.map(button).collect())
}

/// It keeps to the foot of the panel, so that a replay does not move it. It is made only while open.
fn table(cx: &Cx, state: &PartState) -> Html {
    let editor = &*cx.editor;
    let (document, composer) = (editor.document(), &editor.composer);
    let script = |id: Id| Some(&document.node(id)?.producer()?.messages);
    let sender = composer.producer_for(document, &composer.draft.exchange);
    let mut producers = sender
        .into_iter()
        .chain(document.producers().map(|it| it.0));
    let Some(producer) = producers.find(|id| script(*id).is_some_and(|it| !it.is_empty())) else {
        return Html::default();
    };
    let open = state.choices.open;
    html! {
        <section class="why-fold">
            <button type="button" aria-expanded={open.to_string()} onclick={state.on(|choices| choices.open ^= true)}>
                { icon(icons::RIGHT) }{ "Routing table and what if" }
            </button>
            if open { { super::table(cx, producer) } }
        </section>
    }
}
