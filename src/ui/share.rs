//! The drawing as a link, a QR code and an iframe.

use std::fmt::Write;
use std::rc::Rc;

use qrcodegen::{QrCode, QrCodeEcc};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::course::{Course, Material, Session};
use crate::document::{code, grouped, link};
use crate::editor::edit::{Edit, SettingsEdit};
use crate::editor::{Action, Dialog};
use crate::ui::widgets::{Field, dialog, disclosure, icons, prose, styled_button};
use crate::ui::{Cx, Handle, PageProps, dom, files};

/// Chat apps cut longer links.
const CHAT_LENGTH: usize = 2_000;

/// A lesson is shared by its own address.
fn fragment(handle: &Handle) -> String {
    let opened_from = handle.autosave.borrow().fragment.clone();
    match !handle.course().keeps_drawing() && opened_from.starts_with("#lesson/") {
        true => opened_from,
        false => link::to_link(&handle.shared_document()),
    }
}

/// The dialog's title, and what to know about the link.
fn wording(course: &Course) -> (&'static str, &'static str) {
    let session = course.session.as_ref();
    match session.map(|session| &session.source) {
        Some(Material::Exercise(_)) if session.is_some_and(Session::is_answered) => (
            "Send this answer",
            "The answer is in the link. Send it to the teacher, who sees whether it passes.",
        ),
        Some(Material::Exercise(_)) => ("Send this exercise", "The whole exercise is in the link."),
        Some(_) => (
            "Send this lesson",
            "The link opens the lesson, without your answers.",
        ),
        None => (
            "Send this drawing",
            "The whole drawing is in the link. No server sees it, and it does not expire.",
        ),
    }
}

/// Copies the link at once, and offers the other ways.
pub fn share(handle: &Handle) {
    // An exercise has two links, and it matters which one is sent.
    if !handle.course().shares_exercise() {
        handle.copy(&dom::address(&fragment(handle)), "Link");
    }
    handle.send(Action::Dismiss);
    handle.send(Action::Dialog(Some(Dialog::Share)));
}

#[component]
pub fn Share(props: &PageProps) -> Html {
    let drawing = Rc::as_ptr(props.handle.editor().document());
    let plays = use_state(|| false);
    let made = use_memo((drawing, *plays), |_| {
        let fragment = fragment(&props.handle);
        (qr_code(&full_link(&fragment, *plays)), fragment)
    });
    let (qr, fragment) = &*made;
    let cx = &props.handle.cx();
    let editor = &*cx.editor;
    let address = full_link(fragment, *plays);
    let iframe = embed_code(fragment, *plays);
    let (title, about) = wording(&cx.course);
    let body = html! {
        <div class="share">
            <div class="stack">
                if cx.course.title().is_none() && cx.course.authoring.is_none() { { choices(cx, &plays) } }
                { copyable(cx, "Link", &address) }
                <p class="muted small">{ about }</p>
                if address.len() > CHAT_LENGTH {
                    <p class="callout small">
                        { format!("At {} characters, a chat app may cut this link. A file is safer.", grouped(address.len() as u64)) }
                    </p>
                }
                if let Some(draft) = editor.composer.unkept(editor.document()).filter(|_| cx.course.session.is_none()) {
                    <div class="callout small stack">
                        <p>{ prose(&format!("Your message {} is not part of the drawing, so it is not in the link.", code(&draft.routing_key))) }</p>
                        <div>{ styled_button("button small", Some(icons::PLUS), "Add it, and copy the link again", cx.run(|handle, _| {
                            handle.send(Action::Keep);
                            share(handle);
                        })) }</div>
                    </div>
                }
                { disclosure("Other ways to share", html! {
                    <>
                        { copyable(cx, "Embed code", &iframe) }
                        <div>{ styled_button("button", Some(icons::DOWNLOAD), "Save as a file", cx.run(|handle, _| files::save_drawing(handle))) }</div>
                    </>
                }) }
            </div>
            { qr.clone() }
        </div>
    };
    dialog(cx, title, body)
}

fn full_link(fragment: &str, plays: bool) -> String {
    dom::address(&format!("{}{fragment}", if plays { "?play" } else { "" }))
}

/// What the author decides. Each change copies the link again, so that the clipboard is never stale.
fn choices(cx: &Cx, plays: &UseStateHandle<bool>) -> Html {
    let copy = |handle: &Handle, plays| handle.copy(&full_link(&fragment(handle), plays), "Link");
    let (handle, playing) = (cx.handle.clone(), **plays);
    let retitle = Callback::from(move |title| {
        handle.attempt(Action::Edit(Edit::Settings(SettingsEdit::Title(title))))?;
        copy(&handle, playing);
        Ok(())
    });
    let (handle, setter) = (cx.handle.clone(), plays.setter());
    let toggle = Callback::from(move |on| {
        setter.set(on);
        copy(&handle, on);
        Ok(())
    });
    let document = cx.editor.document();
    html! {
        <>
            { Field::new("Title").placeholder("Untitled").text(&document.settings.title, retitle) }
            if document.drafts().next().is_some() { { Field::new("Play when it is opened").toggle(playing, toggle) } }
        </>
    }
}

pub fn embed_code(fragment: &str, plays: bool) -> String {
    let query = if plays { "?embed&play" } else { "?embed" };
    let embedded = dom::address(&format!("{query}{fragment}"))
        .replace('&', "&amp;")
        .replace('"', "&quot;");
    format!(
        r#"<iframe src="{embedded}" title="AMQP Playground" width="600" height="400" loading="lazy" allow="clipboard-write" style="border:1px solid #ccc;max-width:100%"></iframe>"#
    )
}

pub fn copyable(cx: &Cx, label: &'static str, text: &str) -> Html {
    let copied = text.to_string();
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="copyable">
            <label class="field mono">
                <span class="field-label">{ label }</span>
                <input readonly=true value={text.to_string()} {onfocus} />
            </label>
            { styled_button("button", Some(icons::COPY), "Copy", cx.run(move |handle, _| handle.copy(&copied, label))) }
        </div>
    }
}

/// Nothing if the text is too long for one.
pub fn qr_code(text: &str) -> Option<Html> {
    let symbol = QrCode::encode_binary(text.as_bytes(), QrCodeEcc::Low).ok()?;
    let mut path = String::new();
    for (x, y) in (0..symbol.size()).flat_map(|y| (0..symbol.size()).map(move |x| (x, y))) {
        if symbol.get_module(x, y) {
            _ = write!(path, "M{x} {y}h1v1h-1z");
        }
    }
    Some(html! {
        <svg class="qr" role="img" aria-label="QR code" viewBox={format!("-4 -4 {0} {0}", symbol.size() + 8)}>
            <path d={path} />
        </svg>
    })
}
