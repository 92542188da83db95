//! The Code panel: the program for the selection or the whole drawing, as the tools module writes it.

use std::cell::Cell;
use std::rc::Rc;

use serde_json::Value as Json;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::tools::use_tool;
use super::widgets::{button, empty, icon_button, icons, prose};
use super::{Cx, PageProps, files};
use crate::document::json::items;
use crate::document::{Id, saved};
use crate::editor::Editor;
use crate::interop::Language;
use crate::tools::Request;

thread_local! {
    /// The language, and whether a selection narrows the program. They outlive the panel.
    static CHOICES: Cell<(Language, bool)> = const { Cell::new((Language::Python, true)) };
}

pub fn view(cx: &Cx) -> Html {
    match cx.editor.document().nodes.values().all(|it| it.is_aside()) {
        true => empty(
            "The drawing as a program",
            "Draw something, and this panel shows it in Python, JavaScript, Java or Go.",
        ),
        false => html! { <Code ..cx.props() /> },
    }
}

/// The nodes or the binding whose lines are marked.
fn selected(editor: &Editor) -> Vec<u32> {
    let (selection, document) = (&editor.selection, editor.document());
    let mut ids = editor.canvas.scene.with_members(document, &selection.nodes);
    ids.retain(|id| document.node(*id).is_some_and(|node| !node.is_aside()));
    ids.extend(selection.binding.or(selection.wire.map(|ends| ends.from)));
    ids.into_iter().map(|Id(id)| id).collect()
}

fn line(line: &Json, marked: &crate::broker::Set<u64>) -> Html {
    let mut owners = items(&line[0]).iter().filter_map(Json::as_u64);
    let span = |span: &Json| {
        let [colour, text] = [0, 1].map(|at| span[at].as_str().unwrap_or_default().to_string());
        html! { <span class={colour}>{ text }</span> }
    };
    let class = classes!(
        "code-line",
        owners.any(|id| marked.contains(&id)).then_some("marked")
    );
    let start = line[1][0][1].as_str().unwrap_or_default().bytes();
    let indent = start.take_while(u8::is_ascii_whitespace);
    let indent: u32 = indent.map(|it| if it == b'\t' { 4 } else { 1 }).sum();
    let style = format!("--indent:{indent}ch");
    html! { <span {class} {style}>{ for items(&line[1]).iter().map(span) }{ "\n" }</span> }
}

#[component]
fn Code(props: &PageProps) -> Html {
    let cx = &props.handle.cx();
    let (document, selected) = (cx.editor.document(), selected(&cx.editor));
    let ((language, narrows), update) = (CHOICES.get(), use_force_update());
    let (attempt, listing) = (use_state(|| 0), use_node_ref());
    let only = if narrows { &selected[..] } else { &[] };
    let subject = (Rc::as_ptr(document), language, only.to_vec(), *attempt);
    let answer = use_tool(subject, || Request::Code {
        drawing: saved::to_text(document),
        language,
        only: only.to_vec(),
    });
    let program = use_memo(answer.clone(), |answer| {
        serde_json::from_str::<Json>(answer.as_deref()?.as_ref().ok()?).ok()
    });
    let lines = use_memo((answer.clone(), selected.clone()), |(_, selected)| {
        let marked = selected.iter().map(|id| u64::from(*id)).collect();
        let lines = Option::iter(&program).flat_map(|it| items(&it["lines"]));
        lines.map(|it| line(it, &marked)).collect::<Html>()
    });
    // An edit leaves the view where it is. Another selection or language goes to its lines.
    let (sought, settled) = ((selected.clone(), language, narrows), use_mut_ref(|| None));
    let shown = Option::as_ref(&program).map(|it| it["asked"].clone());
    let is_current = shown == Some(serde_json::json!([language.label(), only]));
    use_effect({
        let listing = listing.clone();
        move || {
            if is_current && settled.replace(Some(sought.clone())) != Some(sought) {
                scroll_to_marks(&listing);
            }
        }
    });
    let choice = |label: &'static str, pressed: bool, choices: (Language, bool)| {
        let update = update.clone();
        let onclick = move |_| {
            CHOICES.set(choices);
            update.force_update();
        };
        html! { <button type="button" aria-pressed={pressed.to_string()} {onclick}>{ label }</button> }
    };
    let text = |program: &Option<Json>| {
        let text = program.as_ref().and_then(|it| it["text"].as_str());
        text.unwrap_or_default().to_string()
    };
    let (copied, saved) = (program.clone(), program.clone());
    let copy = cx.run(move |handle, _| handle.copy(&text(&copied), "The program"));
    let download = Callback::from(move |_| {
        let name = language.file_name();
        files::download(name, "text/plain", text(&saved).as_bytes());
    });
    let is_cut = Option::as_ref(&program).is_some_and(|it| it["cut"] == true);
    let body = match answer.as_deref() {
        None => html! { <p class="code-status muted">{ "Writing…" }</p> },
        Some(Err(reason)) => html! {
            <div class="code-status stack">
                <p class="field-error" role="alert">{ prose(reason) }</p>
                <div>{ button("Try again", Callback::from(move |_| attempt.set(*attempt + 1))) }</div>
            </div>
        },
        Some(Ok(_)) => html! {
            <pre ref={listing} class="code-listing" tabindex="0" role="region" aria-label="Program">
                <code>
                    { (*lines).clone() }
                    if is_cut { <span class="code-line comment">{ "… Copy and Download give all of it." }</span> }
                </code>
            </pre>
        },
    };
    html! {
        <div class="code">
            <div class="export-formats" role="group" aria-label="Language">
                { for Language::ALL.map(|it| choice(it.label(), it == language, (it, narrows))) }
            </div>
            <div class="code-tools">
                if selected.is_empty() {
                    <p class="muted small">{ "The whole drawing. Select a node for its own program." }</p>
                } else {
                    <div class="export-formats" role="group" aria-label="Program for">
                        { choice("Selection", narrows, (language, true)) }
                        { choice("Whole drawing", !narrows, (language, false)) }
                    </div>
                }
                if is_current {
                    { icon_button(icons::COPY, "Copy the program", copy) }
                    { icon_button(icons::DOWNLOAD, "Download the program", download) }
                }
            </div>
            { body }
        </div>
    }
}

fn scroll_to_marks(listing: &NodeRef) {
    if let Some(listing) = listing.cast::<HtmlElement>() {
        let first = listing.query_selector(".marked").ok().flatten();
        let top = first.map_or(0, |line| line.unchecked_into::<HtmlElement>().offset_top());
        listing.set_scroll_top(top - listing.client_height() / 4);
    }
}
