//! The history of a message that was pasted from a real broker.

use yew::prelude::*;

use crate::editor::{Action, Step};
use crate::ui::Cx;
use crate::ui::widgets::{button, prose, section, styled_button};

pub fn story(cx: &Cx) -> Option<Html> {
    let editor = &*cx.editor;
    let story = editor.screen.story.as_ref()?;
    let step = |step: &Step| {
        let mismatch = step.mismatch(editor.routes());
        html! {
            <li>{ prose(&step.text) }if let Some(it) = mismatch { <p class="callout">{ prose(&it) }</p> }</li>
        }
    };
    let (label, draft) = match &story.original {
        Some(original) => ("Publish it as it began", original),
        None => ("Publish it", &story.steps.last()?.message),
    };
    let body = html! {
        <>
            <ol class="story">{ story.steps.iter().map(step).collect::<Html>() }</ol>
            <p class="muted small">{ prose(&format!("It is in the publish bar as it is now. {}", story.notes.join(" "))) }</p>
            <div class="row">
                { styled_button("button primary", None, label, cx.on_send(draft.clone())) }
                { button("Close", cx.on(Action::SelectMessage(None))) }
            </div>
        </>
    };
    Some(section("A message from a broker", body))
}
