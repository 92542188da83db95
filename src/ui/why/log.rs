//! The Log panel: what happened, newest first.

use yew::prelude::*;

use super::{PartState, block, line, option, options};
use crate::document::seconds;
use crate::editor::Action;
use crate::explain::{Tone, describe, is_found, tone};
use crate::sim::Entry;
use crate::ui::Cx;
use crate::ui::widgets::{empty, prose};

const FILTERS: [(&str, Option<Tone>); 4] = [
    ("All", None),
    ("Routing", Some(Tone::Routing)),
    ("Deliveries", Some(Tone::Delivery)),
    ("Problems", Some(Tone::Trouble)),
];

pub fn view(cx: &Cx, state: &PartState) -> Html {
    let log = cx.editor.running().log();
    if log.len() == 0 {
        return empty(
            "Nothing has happened yet",
            "Send a message, and each thing that happens to it is written here.",
        );
    }
    let chosen = state.choices.picked.map_or(0, |picked| picked.1);
    let is_kept = |entry: &&Entry| {
        FILTERS[chosen].1.is_none_or(|wanted| tone(entry) == wanted)
            && is_found(entry, &state.choices.search)
    };
    let entries: Vec<&Entry> = log.rev().filter(is_kept).collect();
    let (shown, more) = state.page(0, entries.len(), 50, 100);
    let filter = |place: usize| {
        option(
            FILTERS[place].0,
            place == chosen,
            state.on(move |choices| choices.picked = Some((0, place))),
        )
    };
    let controls = [
        state.search_box("Filter by words, or #3 for a message"),
        options("Kind of event", (0..FILTERS.len()).map(filter).collect()),
        line(
            "muted",
            if entries.is_empty() {
                "No line of the log fits this filter."
            } else {
                ""
            },
        ),
    ];
    html! {
        <>
            { block("why-filters", &controls) }
            <ol class="why-log" aria-label="Events, newest first">{ for entries[..shown].iter().map(|entry| row(cx, entry)) }</ol>
            { more }
        </>
    }
}

fn row(cx: &Cx, entry: &Entry) -> Html {
    let is_selected = entry.serial.is_some() && entry.serial == cx.editor.screen.message;
    let class = classes!(
        (tone(entry) == Tone::Trouble).then_some("trouble"),
        is_selected.then_some("selected")
    );
    // A click on the button, by pointer or keyboard, bubbles up to the row.
    let onclick = entry
        .serial
        .map(|serial| cx.on(Action::SelectMessage(Some(serial))));
    html! {
        <li {class} {onclick}>
            <span class="why-time">{ seconds(entry.at) }</span>
            if let Some(serial) = entry.serial {
                <button type="button" aria-label={format!("Explain message {serial}")}>{ serial }</button>
            }
            <span class="why-event">{ prose(&describe(entry)) }</span>
        </li>
    }
}
