//! The dialog that draws the picked message's trace as a sequence diagram.

use gloo::file::{Blob, ObjectUrl};
use yew::prelude::*;

use crate::editor::Editor;
use crate::explain;
use crate::tools::Request;
use crate::ui::tools::use_tool;
use crate::ui::widgets::{dialog, icon, icons, prose};
use crate::ui::{Cx, PageProps, files};

const SVG: &str = "image/svg+xml";

pub fn sequence(cx: &Cx) -> Html {
    dialog(cx, "Sequence diagram", html! { <Diagram ..cx.props() /> })
}

fn diagram(editor: &Editor) -> crate::interop::Sequence {
    let serial = editor.shown_message().unwrap_or_default();
    explain::sequence(&editor.running().trace(serial))
}

#[component]
fn Diagram(props: &PageProps) -> Html {
    let cx = &props.handle.cx();
    let sequence = diagram(&cx.editor);
    // Its text is asked for too, since a browser lets a page copy only during the click.
    let answer = use_tool(sequence.clone(), || Request::Sequence(sequence));
    let written = use_memo(answer.clone(), |answer| {
        let text = answer.as_deref()?.as_ref().ok()?;
        let (mermaid, svg) = text.split_at(text.find("<svg")?);
        let url = ObjectUrl::from(Blob::new_with_options(svg, Some(SVG)));
        Some((mermaid.to_string(), svg.to_string(), url))
    });
    let Some((mermaid, svg, url)) = (*written).clone() else {
        return match answer.as_deref() {
            Some(Err(reason)) => {
                html! { <p class="field-error" role="alert">{ prose(reason) }</p> }
            }
            _ => html! { <p class="muted">{ "Drawing…" }</p> },
        };
    };
    let download = move |_| files::download("sequence.svg", SVG, svg.as_bytes());
    let copy = cx.run(move |handle, _| handle.copy(&mermaid, "Mermaid"));
    html! {
        <>
            <div class="sequence" tabindex="0" role="region" aria-label="Diagram">
                <img src={url.to_string()} alt="Who sent which message to whom, in order. The Log has the same steps in words." />
            </div>
            <div class="row">
                <button type="button" class="button primary" onclick={download}>{ icon(icons::DOWNLOAD) }{ "Download SVG" }</button>
                <button type="button" class="button" onclick={copy}>{ icon(icons::COPY) }{ "Copy for Mermaid" }</button>
            </div>
        </>
    }
}
