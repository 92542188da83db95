//! The messages of one chain, each under the one that caused it.

use yew::prelude::*;

use super::line;
use crate::broker::{Message, Text};
use crate::document::grouped;
use crate::editor::{Action, Dialog};
use crate::sim::Record;
use crate::ui::Cx;
use crate::ui::widgets::{key_text, styled_button};

const MOST_ROWS: usize = 12;
const DEEPEST_INDENT: u32 = 6;

/// Nothing for a message that went one way and caused no other.
pub fn view(cx: &Cx, record: &Record) -> Html {
    let serial = record.message.serial;
    if record.routings.len() < 2 && !cx.editor.document().has_services() {
        return Html::default();
    }
    let trace = cx.editor.running().trace(serial);
    let messages = trace.messages();
    if record.routings.len() < 2 && messages.len() < 2 {
        return Html::default();
    }
    let row = |message: &Message, sender: Option<&Text>| {
        let depth = message
            .extra
            .lineage
            .map_or(0, |it| it.depth)
            .min(DEEPEST_INDENT);
        let onclick = cx.on(Action::SelectMessage(Some(message.serial)));
        html! {
            <li style={format!("--depth:{depth}")}>
                <button type="button" aria-current={(message.serial == serial).then_some("true")} {onclick}>
                    <span class="muted">{ sender.map_or("You", |name| name) }{ " " }</span>
                    { key_text(&message.routing_key) }
                </button>
            </li>
        }
    };
    let rows = messages.iter().take(MOST_ROWS);
    let unlisted = match messages.len().saturating_sub(MOST_ROWS) as u64 {
        0 => String::new(),
        more if trace.abridged => format!("And over {} more.", grouped(more)),
        more => format!("And {} more.", grouped(more)),
    };
    let open = cx.run(move |handle, _| {
        handle.send(Action::SelectMessage(Some(serial)));
        handle.send(Action::Dialog(Some(Dialog::Sequence)));
    });
    html! {
        <section class="why-trace">
            <div class="why-title">
                <h2>{ "Trace" }</h2>
                { styled_button("button small", None, "Sequence diagram", open) }
            </div>
            if messages.len() > 1 { <ol>{ for rows.map(|(message, sender)| row(message, *sender)) }</ol> }
            { line("muted", &unlisted) }
        </section>
    }
}
