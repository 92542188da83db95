//! The bar across the top: menus, the title, undo and Share.

use serde_json::Value as Json;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::widgets::{icon, icon_button, icon_button_if, icons, menu, styled_button};
use super::{Cx, course, dom, files, interop, share, storage};
use crate::document::json::parse_json;
use crate::document::{Document, link};
use crate::editor::{Action, Dialog, Panel};
use crate::sim::Input;

pub fn view(cx: &Cx, title: &str) -> Html {
    let history = cx.editor.history();
    let brand = html! {
        <h1 class="brand">
            <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M7 4h10l6 8-6 8H7l-6-8Zm5 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7Z" /></svg>
            <span>{ "AMQP Playground" }</span>
        </h1>
    };
    let title = html! { <p class="title">{ title }</p> };
    if cx.handle.embedded {
        let undo = history
            .can_undo()
            .then(|| icon_button(icons::UNDO, "Undo", cx.on(Action::Undo)));
        return html! { <header class="topbar">{ brand }{ title }{ undo }{ way_out(cx) }</header> };
    }
    if cx.editor.screen.presenting {
        let quiet = |mark, label, action| styled_button("button quiet", mark, label, cx.on(action));
        let restart = quiet(None, "Restart broker", Action::Run(Input::RestartBroker));
        let keys = if cx.course.session.is_some() {
            "Page Down goes on"
        } else {
            "Arrow keys step"
        };
        let leave = quiet(
            Some(icons::CLOSE),
            "Stop presenting",
            Action::Present(false),
        );
        return html! { <header class="topbar">{ brand }{ title }<p class="stepping muted">{ keys }</p>{ restart }{ leave }</header> };
    }
    html! {
        <header class="topbar">
            { styled_button("button skip", None, "Go to the outline of the drawing", cx.on(Action::Show(Panel::Outline))) }
            { brand }
            <nav aria-label="Menus">
                <Examples />
                { course::menu(cx) }
                { file_menu(cx) }
            </nav>
            { title }
            { interop::vhost_menu(cx) }
            if cx.handle.is_unsaved() {
                <div class="unsaved">{ styled_button("button small", Some(icons::WARNING), "Not saved", cx.run(|handle, _| handle.save_again())) }</div>
            }
            <div class="undo">
                { icon_button_if(history.can_undo(), icons::UNDO, "Undo", cx.on(Action::Undo)) }
                { icon_button_if(history.can_redo(), icons::REDO, "Redo", cx.on(Action::Redo)) }
            </div>
            <div class="extras">
                { icon_button(icons::THEME, "Switch between light and dark", toggle_theme(cx)) }
                { icon_button(icons::HELP, "Help and shortcuts", cx.on(Action::Dialog(Some(Dialog::Help)))) }
            </div>
            { styled_button("button primary", None, "Share", cx.run(|handle, _| share::share(handle))) }
        </header>
    }
}

fn toggle_theme(cx: &Cx) -> Callback<MouseEvent> {
    cx.run(|handle, _| {
        storage::toggle_theme();
        handle.send(Action::Dismiss);
    })
}

/// From the compact player to the whole page, with the same drawing.
fn way_out(cx: &Cx) -> Html {
    let opened_from = cx.handle.autosave.borrow().fragment.clone();
    let is_answered = cx
        .course
        .session
        .as_ref()
        .is_some_and(|it| it.is_answered());
    let edited = (is_answered || cx.editor.history().can_undo()) && cx.course.keeps_drawing();
    let fragment = if edited {
        link::to_link(&cx.handle.shared_document())
    } else {
        opened_from
    };
    html! {
        <a class="button small quiet" target="_blank" rel="noopener" href={dom::address(&fragment)}>
            { "Open in the playground" }{ icon(icons::LEAVE) }
        </a>
    }
}

fn file_menu(cx: &Cx) -> Html {
    let item = |label, onclick| styled_button("menu-item", None, label, onclick);
    let dialog = |dialog| cx.on(Action::Dialog(Some(dialog)));
    let onchange = cx.run(|handle, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        interop::open_picked(handle, input.files());
        // So that picking the same file again is a change.
        input.set_value("");
    });
    let pick = |id: &'static str| {
        Callback::from(move |_| {
            let input = gloo::utils::document().get_element_by_id(id);
            _ = input
                .map(|it| wasm_bindgen::JsCast::unchecked_into::<HtmlInputElement>(it).click());
        })
    };
    let items = html! {
        <>
            { item("New drawing", cx.run(|handle, _| handle.open(Document::default()))) }
            { item("Open a drawing or definitions…", pick("file")) }
            { item("Read a folder…", pick("folder")) }
            { item("Paste a topology or a message…", dialog(Dialog::Paste)) }
            { item("Recent drawings…", dialog(Dialog::Recent)) }
            if cx.editor.import().is_some() { { item("Import report and vhosts…", dialog(Dialog::Report)) } }
            <hr />
            { item("Save as a file", cx.run(|handle, _| files::save_drawing(handle))) }
            { item("Export definitions, code or a picture…", dialog(Dialog::Export)) }
            if cx.course.title().is_none() && cx.course.authoring.is_none() { { item("Compare with…", dialog(Dialog::Compare)) } }
            <hr />
            { item("Present", cx.on(Action::Present(true))) }
            <div class="narrow-only">
                <hr />
                { item("Light or dark", toggle_theme(cx)) }
                { item("Help", dialog(Dialog::Help)) }
            </div>
        </>
    };
    html! {
        <>
            { menu("File", items) }
            <input id="file" type="file" multiple=true hidden=true aria-label="File to open" onchange={&onchange} />
            <input id="folder" type="file" webkitdirectory=true hidden=true aria-label="Folder to read" {onchange} />
        </>
    }
}

#[component]
fn Examples() -> Html {
    let index = use_state(|| Json::Null);
    use_effect_with((), {
        let index = index.clone();
        move |()| {
            spawn_local(async move {
                let text = files::fetch("examples/index.json").await;
                index.set(parse_json(&text.unwrap_or_default()).unwrap_or_default());
            });
        }
    });
    let text = |example: &Json, key: &str| example[key].as_str().unwrap_or_default().to_string();
    let item = |example: &Json| {
        html! {
            <a class="menu-item" href={format!("#example/{}", text(example, "name"))}>
                { text(example, "label") }<small>{ text(example, "summary") }</small>
            </a>
        }
    };
    let all = index.as_array().map_or(&[][..], Vec::as_slice);
    let items = all.chunk_by(|a, b| a["group"] == b["group"]).map(|group| {
        html! { <><p class="menu-heading">{ text(&group[0], "group") }</p>{ for group.iter().map(item) }</> }
    });
    let items: Html = items.collect();
    menu("Examples", html! { <div class="examples">{ items }</div> })
}
