//! Pinned expectations: the button in Why, and their list in Check.

use yew::prelude::*;

use super::dom::keep_focus_in_panel;
use super::widgets::{disclosure, icon, icons, prose, styled_button};
use super::{Cx, files};
use crate::document::{count, grouped, saved};
use crate::editor::edit::Edit;
use crate::editor::{Action, expectation};
use crate::sim::Routed;

const PIN: &str = "M7 3h6m-5 0v5l-3 4h10l-3-4V3m-2 9v5";
/// Of those that are broken, and of those that hold.
const SHOWN: usize = 100;

/// Nothing for a dead letter, which nobody publishes, for a message that is still held back, or in a lesson.
pub fn pin_button(cx: &Cx, routed: &Routed) -> Html {
    let is_held = !routed.routing.delayed.is_empty();
    if !routed.message.extra.deaths.is_empty() || is_held || cx.course.title().is_some() {
        return Html::default();
    }
    let new = expectation(&routed.routes, &routed.message, &routed.routing);
    let mut pinned = cx.editor.document().expectations.iter();
    let (label, note, edit) = match pinned.position(|it| *it == new) {
        Some(place) => (
            "Unpin",
            "Pinned. It is checked at every edit.",
            Edit::Unpin(place),
        ),
        None if new.reaches.is_empty() => ("Pin: this reaches no queue", "", Edit::Pin(new)),
        None => ("Pin: this reaches exactly these queues", "", Edit::Pin(new)),
    };
    html! {
        <div class="why-pin row">
            { styled_button("button small quiet", Some(PIN), label, cx.on_edit(edit)) }
            <span class="muted small" role="status">{ note }</span>
        </div>
    }
}

pub fn broken(cx: &Cx) -> usize {
    cx.editor.verdicts().iter().filter(|it| !it.passed).count()
}

pub fn list(cx: &Cx) -> Html {
    let (verdicts, broken) = (cx.editor.verdicts(), broken(cx));
    if verdicts.is_empty() {
        return Html::default();
    }
    let rows = |passed: bool| -> Html {
        let places = (0..verdicts.len()).filter(|place| verdicts[*place].passed == passed);
        places.take(SHOWN).map(|place| row(cx, place)).collect()
    };
    let save = cx.run(|handle, _| {
        let text = saved::expectations::to_text(&handle.editor().document().expectations);
        files::download("expectations.json", "application/json", text.as_bytes());
    });
    let all = count(verdicts.len() as u64, "expectation");
    let title = match broken {
        0 => format!("{all}, none broken"),
        _ => format!("{} of {all} broken", grouped(broken as u64)),
    };
    let save = styled_button(
        "button small",
        Some(icons::DOWNLOAD),
        "Save as a file for CI",
        save,
    );
    html! {
        <section class="expectations" aria-label="Expectations">
            { disclosure(&title, html! { <>{ rows(true) }<div class="row">{ save }</div></> }) }
            { rows(false) }
        </section>
    }
}

fn row(cx: &Cx, place: usize) -> Html {
    let draft = &cx.editor.document().expectations[place].message;
    let verdict = &cx.editor.verdicts()[place];
    let button = |label, edit: Edit| {
        let onclick = cx.run(move |handle, event: MouseEvent| {
            keep_focus_in_panel(&event);
            handle.send(Action::Edit(edit.clone()));
        });
        styled_button("button small quiet", None, label, onclick)
    };
    let now = (!verdict.passed)
        .then(|| cx.editor.as_it_goes(draft))
        .flatten();
    let (class, mark) = match verdict.passed {
        true => ("finding holds", icons::CHECK),
        false => ("finding error", icons::WARNING),
    };
    html! {
        <article {class}>
            { icon(mark) }
            <p>{ prose(&verdict.reason) }</p>
            <div class="row">
                { styled_button("button small quiet", Some(icons::PLAY), "Send", cx.on_send(draft.clone())) }
                { now.map(|now| button("Accept the change", Edit::Pin(now))) }
                { button("Unpin", Edit::Unpin(place)) }
            </div>
        </article>
    }
}
