//! A queue's counters, its messages and its last minute.

use yew::prelude::*;

use super::{badge, chart, counts, losses, note, run, trouble};
use crate::document::json::show_value;
use crate::document::wiring::shortened;
use crate::document::{Id, code, count, grouped, seconds};
use crate::editor::Action;
use crate::sim::{Held, Input, LogView};
use crate::ui::Cx;
use crate::ui::widgets::{key_text, section};

/// Of the unacked messages, and again of the ready ones.
const LISTED: usize = 25;

pub fn view(cx: &Cx, id: Id) -> Html {
    let running = cx.editor.running();
    let view = running.queue(id);
    if view.enqueued + view.turned_away == 0 {
        return Html::default();
    }
    let held = running.held(id, LISTED);
    if let Some(log) = running.stream(id, LISTED) {
        return section("Log", stream(cx, &log, &held));
    }
    let unlisted = view.ready + view.unacked - held.len() as u64;
    let body = html! {
        <>
            { counts(&[
                ("ready", view.ready, "ready"),
                ("unacked", view.unacked, "unacked"),
                ("enqueued", view.enqueued, ""),
                ("acked", view.acked, ""),
                ("dead-lettered", view.dead_lettered, ""),
                trouble("lost", view.lost),
            ]) }
            { losses(cx, id) }
            { chart::view(running.samples(id), &view) }
            <ul class="live-list live-held" aria-label="Messages, the next to leave first">
                { for held.iter().map(|held| message(cx, held, None)) }
                if held.is_empty() { <li class="live-none">{ note("It is empty.") }</li> }
                if unlisted > 0 { <li>{ note(&format!("And {} more.", grouped(unlisted))) }</li> }
            </ul>
            <div class="row">
                { run(cx, "button small danger", "Purge", Input::Purge(id)) }
                { note("Drops the ready messages, not the unacked.") }
            </div>
        </>
    };
    section("Messages", body)
}

fn stream(cx: &Cx, log: &LogView, held: &[Held]) -> Html {
    let reader = |(id, next): &(Id, u64)| {
        let (name, left) = (
            code(cx.editor.document().name(*id)),
            log.end().saturating_sub(*next),
        );
        note(&format!(
            "{name} is at offset {}, with {} yet to be sent.",
            grouped(*next),
            count(left, "message")
        ))
    };
    html! {
        <>
            { note("Reading removes nothing. Each consumer keeps its own place.") }
            { for log.readers.iter().take(LISTED).map(reader) }
            <ul class="live-list live-held" aria-label="The latest messages, oldest first">
                if log.first > 0 { <li>{ note(&format!("{} before these.", count(log.first, "message"))) }</li> }
                { for held.iter().zip(log.first..).map(|(held, offset)| message(cx, held, Some(offset))) }
            </ul>
        </>
    }
}

fn message(cx: &Cx, held: &Held, offset: Option<u64>) -> Html {
    let message = &held.message;
    let now = cx.editor.running().clock().now;
    let state = match held.due {
        _ if held.unacked => badge("", "unacked"),
        Some(due) if due > now => badge("warn", &format!("expires in {}", seconds(due - now))),
        Some(_) => badge("bad", "overdue"),
        None => badge(
            "",
            &offset.map_or("ready".into(), |at| format!("offset {}", grouped(at))),
        ),
    };
    let open = cx.on(Action::SelectMessage(Some(message.serial)));
    html! {
        <li>
            <button type="button" class={classes!("live-message", held.unacked.then_some("unacked"))}
                title="Show its journey" onclick={open}>
                <span class="live-number">{ message.serial }</span>
                <span class="live-what">{ shortened(&message.body, 200) }{ " " }{ key_text(&message.routing_key) }</span>
                { state }
                <span class="muted small">{ properties(held, now) }</span>
            </button>
        </li>
    }
}

fn properties(held: &Held, now: u64) -> String {
    let message = &held.message;
    let flags = [
        (
            held.due.is_some_and(|due| due <= now),
            "expires once it is at the head",
        ),
        (held.redelivered, "redelivered"),
        (message.persistent, "persistent"),
    ];
    let flags = flags.iter().filter(|(set, _)| *set);
    let mut parts: Vec<String> = flags.map(|(_, name)| name.to_string()).collect();
    parts.extend(
        message
            .priority
            .map(|priority| format!("priority {priority}")),
    );
    parts.extend(
        message
            .extra
            .expiration
            .map(|millis| format!("expiration {millis} ms")),
    );
    parts.extend(
        message
            .extra
            .correlation_id
            .iter()
            .map(|id| format!("correlation_id {id}")),
    );
    for death in message.extra.deaths.iter().take(3) {
        let times = count(death.count, "time");
        parts.push(format!(
            "{} in {} {times}",
            death.reason.name(),
            death.queue
        ));
    }
    let headers = message
        .headers
        .iter()
        .filter(|(name, _)| message.header(name).is_some() && !repeats_deaths(name));
    parts.extend(
        headers
            .take(8)
            .map(|(name, value)| format!("{name}: {}", show_value(value))),
    );
    shortened(&parts.join(" · "), 300)
}

/// The broker's own headers that say again what the deaths do.
fn repeats_deaths(header: &str) -> bool {
    header.starts_with("x-first-death-") || header.starts_with("x-last-death-")
}
