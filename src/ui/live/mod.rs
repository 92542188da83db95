//! A running broker, as the `amqp-playground` command relays it.

mod panel;
mod relay;

use yew::prelude::*;

pub use panel::section;
pub use relay::connect;

use super::Cx;
use super::widgets::{prose, styled_button};
use crate::document::{Id, Node, count, grouped};
use crate::editor::{Editor, Figures};

pub fn banner(cx: &Cx) -> Option<Html> {
    let editor = &*cx.editor;
    let connection = editor.connection.as_ref()?;
    let is_shown = editor.live_vhost().is_some();
    let undrawn = editor.live().map_or(0, |it| it.undrawn(editor.document()));
    let (tone, mark, text) = match &connection.problem {
        Some(problem) => ("bad", "Not live", problem.to_string()),
        None if !is_shown => ("", "Not live", "This is not the broker's drawing.".into()),
        None if undrawn > 0 => (
            "good",
            "Live",
            format!(
                "{} not drawn. Publishing and editing act on a copy.",
                count(undrawn as u64, "queue"),
            ),
        ),
        None => (
            "good",
            "Live",
            "Read-only. Publishing and editing act on a copy.".into(),
        ),
    };
    let label = if is_shown {
        "Read again"
    } else {
        "Open the broker"
    };
    Some(html! {
        <div class={classes!("broker-banner", tone)} role="status">
            <span class={classes!("badge", tone)} title={connection.broker.to_string()}>{ mark }</span>
            <p>{ prose(&text) }</p>
            { styled_button("button small", None, label, cx.run(|handle, _| relay::open(handle))) }
        </div>
    })
}

/// The lines on a node's rims. Rates show only while there are any.
pub fn caption(editor: &Editor, node: &Node) -> Option<String> {
    let figures = editor.live()?.of(node)?;
    if node.queue().is_none() {
        return figures.incoming.filter(|it| *it > 0.0).map(per_second);
    }
    let [mut caption, consumers, rates] = lines(figures);
    if !consumers.is_empty() {
        caption = format!("{caption} · {consumers}");
    }
    let is_busy = figures.incoming > Some(0.0) || figures.outgoing > Some(0.0);
    Some(if is_busy {
        format!("{caption}\n{rates}")
    } else {
        caption
    })
}

/// What the broker holds in the queues of a group.
pub fn held_in(cx: &Cx, members: &[Id]) -> Option<Html> {
    let (live, document) = (cx.editor.live()?, cx.editor.document());
    let figures = members.iter().filter_map(|id| live.of(document.node(*id)?));
    let held = Some(figures.map(Figures::depth).sum()).filter(|held| *held > 0)?;
    Some(html! { <span class="badge real">{ count(held, "message") }</span> })
}

/// `1,204/s`, or `0.4/s`.
fn per_second(rate: f64) -> String {
    match (rate * 10.0).round() as u64 {
        tenths @ 1..100 if tenths % 10 != 0 => format!("{}.{}/s", tenths / 10, tenths % 10),
        _ => format!("{}/s", grouped(rate.round() as u64)),
    }
}

/// A queue's figures in three short lines, of which any may be empty.
fn lines(figures: Figures) -> [String; 3] {
    let pair = |a: Option<String>, b: Option<String>| match (a, b) {
        (Some(a), Some(b)) => format!("{a} · {b}"),
        (a, b) => a.or(b).unwrap_or_default(),
    };
    let ready = figures.ready.map(|it| format!("{} ready", grouped(it)));
    let unacked = figures.unacked.filter(|it| *it > 0);
    [
        pair(
            ready.or(Some("no statistics".into())),
            unacked.map(|it| format!("{} unacked", grouped(it))),
        ),
        figures
            .consumers
            .map(|it| count(it, "consumer"))
            .unwrap_or_default(),
        pair(
            figures.incoming.map(|it| format!("{} in", per_second(it))),
            figures.outgoing.map(|it| format!("{} out", per_second(it))),
        ),
    ]
}
