//! A consumer's state, the buttons that change it, and all that it printed.

use yew::prelude::*;

use super::{badge, counts, losses, note, run, trouble};
use crate::document::wiring::{shortened, visible};
use crate::document::{Consumer, Id, count};
use crate::editor::Action;
use crate::sim::{ConsumerState, ConsumerView, Input, OutputLine, Settle};
use crate::ui::Cx;
use crate::ui::widgets::section;

/// The latest lines open their message's journey. Older ones are one block of text, which is cheap.
const LINKED_LINES: usize = 40;

pub fn view(cx: &Cx, id: Id, settings: &Consumer) -> Html {
    let Some(view) = cx.editor.running().consumer(id) else {
        return Html::default();
    };
    let button = |label, input| run(cx, "button small", label, input);
    let (pause, crash) = match view.state {
        ConsumerState::Crashed => (None, button("Reconnect", Input::Reconnect(id))),
        ConsumerState::Paused => (
            Some(button("Resume", Input::Resume(id))),
            button("Crash", Input::Crash(id)),
        ),
        _ => (
            Some(button("Pause", Input::Pause(id))),
            button("Crash", Input::Crash(id)),
        ),
    };
    let (tone, state, help) = standing(view, settings);
    let totals = [
        ("received", view.received, ""),
        ("holds", view.waiting, "unacked"),
        match settings.auto_ack {
            true => ("done", view.handled, ""),
            false => ("acked", view.acked, ""),
        },
        trouble("nacked", view.nacked),
    ];
    let body = html! {
        <>
            <div class="row">{ badge(tone, state) }{ pause }{ crash }</div>
            if !help.is_empty() { { note(help) } }
            if view.asking { { question(cx, id) } }
            if view.received > 0 { { counts(&totals[..if view.nacked > 0 { 4 } else { 3 }]) } }
            if settings.work_ms > 0 { { progress(cx, view) } }
            { losses(cx, id) }
            { output(cx, view) }
        </>
    };
    section("Now", body)
}

/// A badge's tone and text, and a line of help.
fn standing(
    view: &ConsumerView,
    settings: &Consumer,
) -> (&'static str, &'static str, &'static str) {
    match view.state {
        ConsumerState::Crashed if settings.auto_ack => (
            "bad",
            "crashed",
            "With auto-ack, whatever it had not finished is lost.",
        ),
        ConsumerState::Crashed => (
            "bad",
            "crashed",
            "Whatever it had not acked goes back to its queue, marked redelivered.",
        ),
        ConsumerState::Paused => (
            "warn",
            "paused",
            "It is still subscribed, so the broker goes on delivering to it.",
        ),
        ConsumerState::Standby => (
            "",
            "standby",
            "It takes over when the single active consumer leaves.",
        ),
        ConsumerState::Detached => (
            "",
            "no queue",
            "It reads from no queue that is on the broker.",
        ),
        ConsumerState::Running if view.asking => ("warn", "asking", ""),
        ConsumerState::Running if view.working.is_some() => ("good", "working", ""),
        ConsumerState::Running => ("good", "listening", ""),
    }
}

fn question(cx: &Cx, consumer: Id) -> Option<Html> {
    let message = cx.editor.running().in_hand(consumer)?;
    let answer = |class, label, how| run(cx, class, label, Input::Settle { consumer, how });
    Some(html! {
        <div class="callout stack">
            <p>{ format!("What becomes of message {}?", message.serial) }</p>
            <div class="row">
                { answer("button small primary", "Ack", Settle::Ack) }
                { answer("button small", "Nack and requeue", Settle::Requeue) }
                { answer("button small", "Reject", Settle::Reject) }
            </div>
        </div>
    })
}

fn progress(cx: &Cx, view: &ConsumerView) -> Html {
    let now = cx.editor.running().clock().now;
    let percent = view
        .working
        .map_or(0, |(began, ends)| (now - began) * 100 / (ends - began));
    html! { <div class="live-progress"><div style={format!("width:{percent}%")} /></div> }
}

fn output(cx: &Cx, view: &ConsumerView) -> Html {
    let plain = view.output.len().saturating_sub(LINKED_LINES);
    let mut older = match view.handled - view.output.len() as u64 {
        _ if view.handled == 0 => "Nothing yet.".into(),
        0 => String::new(),
        dropped => format!("({} no longer kept)\n", count(dropped, "earlier line")),
    };
    for line in view.output.range(..plain) {
        older.extend(parts(line));
        older.push('\n');
    }
    let linked = view.output.range(plain..).map(|line| {
        let [heading, body, ending] = parts(line);
        let open = cx.on(Action::SelectMessage(Some(line.message.serial)));
        html! {
            <button type="button" title="Show its journey" onclick={open}>
                <span class="dim">{ heading }</span>{ body }<em>{ ending }</em>
            </button>
        }
    });
    html! {
        <div class="terminal live-output" role="group" aria-label="Output" tabindex="0">
            <div><div class="dim">{ older }</div>{ for linked }</div>
        </div>
    }
}

fn parts(line: &OutputLine) -> [String; 3] {
    let message = &line.message;
    let again = if line.redelivered { " redelivered" } else { "" };
    let ending = match line.settled {
        Some(Settle::Requeue) => " requeued",
        Some(Settle::Reject) => " rejected",
        _ => "",
    };
    [
        format!("{} {} ", message.serial, visible(&message.routing_key)),
        shortened(&message.body, 500),
        format!("{again}{ending}"),
    ]
}
