//! The side panel of a comparison: the answer, which side is on show, and each change.

use yew::prelude::*;

use crate::editor::{Action, ChangeRow, CompareAction, Comparison, Version};
use crate::ui::Cx;
use crate::ui::widgets::{icon, icons, prose, styled_button};

const CHANGED: &str = "M3.5 11.5c2-4.5 4.5-4.5 6.5-1.5s4.5 3 6.5-1.5";
const VERSIONS: [(Version, &str); 3] = [
    (Version::Before, "Before"),
    (Version::Both, "Both"),
    (Version::After, "After"),
];

pub fn view(cx: &Cx, comparison: &Comparison) -> Html {
    let changes = &comparison.changes;
    let on = |action| cx.on(Action::Compare(action));
    let version = |(version, label): (Version, &'static str)| {
        let pressed = (version == comparison.version).to_string();
        html! { <button type="button" aria-pressed={pressed} onclick={on(CompareAction::Show(version))}>{ label }</button> }
    };
    let rows = changes.rows.iter().enumerate().map(|(place, it)| {
        let starts = place == 0 || changes.rows[place - 1].heading != it.heading;
        let picked = comparison.picked == Some(place);
        html! {
            <>
                if starts { <h3>{ prose(&it.heading) }</h3> }
                { row(it, picked, on(CompareAction::Pick(place))) }
                if picked { { reasons(it, comparison.version) } }
            </>
        }
    });
    html! {
        <section class="changes" aria-label="Changes">
            <div class="changes-head">
                <h2>{ &changes.headline }</h2>
                { styled_button("button small", None, "Close comparison", on(CompareAction::End)) }
                <p class="muted small">{ prose(&changes.title) }</p>
                <div class="why-options" role="group" aria-label="What is drawn">{ VERSIONS.map(version).to_vec() }</div>
            </div>
            { rows.collect::<Html>() }
        </section>
    }
}

fn row(row: &ChangeRow, picked: bool, onclick: Callback<MouseEvent>) -> Html {
    let mark = match &*row.tone {
        "added" => icons::PLUS,
        "removed" => icons::MINUS,
        "changed" => CHANGED,
        "problem" => icons::WARNING,
        _ => return html! { <p class="change muted">{ prose(&row.text) }</p> },
    };
    html! {
        <button type="button" class={classes!("change", row.tone.clone())} aria-pressed={picked.to_string()} {onclick}>
            { icon(mark) }<span>{ prose(&row.text) }</span>
            if row.message.is_some() { { icon(icons::PLAY) } }
        </button>
    }
}

fn reasons(row: &ChangeRow, shown: Version) -> Html {
    let reason = |(version, label): (Version, &'static str), text: &str| {
        html! {
            if !text.is_empty() {
                <p class={classes!("change-reason", (version == shown).then_some("shown"))}>
                    <b>{ label }</b>{ prose(text) }
                </p>
            }
        }
    };
    [
        reason(VERSIONS[0], &row.reasons[0]),
        reason(VERSIONS[2], &row.reasons[1]),
    ]
    .into_iter()
    .collect()
}
