//! The drawings kept in this browser.

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::editor::recent::{self, StoredDrawing, Thumbnail, Work};
use crate::editor::{Action, Notice};
use crate::ui::storage::LocalStorage;
use crate::ui::widgets::{dialog, empty, icon_button, icons};
use crate::ui::{Cx, PageProps};

pub fn view(cx: &Cx) -> Html {
    dialog(cx, "Recent drawings", html! { <Recent ..cx.props() /> })
}

struct Entry {
    stored: StoredDrawing,
    about: String,
    thumbnail: Thumbnail,
}

impl Entry {
    fn new(stored: StoredDrawing) -> Self {
        let (about, thumbnail) = match Work::from_text(&stored.text) {
            Ok(work) => (work.describe(), Thumbnail::of(&work.document)),
            Err(error) => (error.0, Thumbnail::of(&Default::default())),
        };
        Self {
            stored,
            about,
            thumbnail,
        }
    }
}

#[component]
fn Recent(props: &PageProps) -> Html {
    let cx = &props.handle.cx();
    let deleted = use_state(|| 0);
    let entries = use_memo(*deleted, |_| {
        let all = recent::all(&LocalStorage).into_iter();
        all.map(Entry::new).collect::<Vec<_>>()
    });
    if entries.is_empty() {
        return empty(
            "None yet",
            "A drawing is kept here, in this browser, from your first change to it.",
        );
    }
    let on_delete = Callback::from(move |()| deleted.set(*deleted + 1));
    html! { <ul class="recent">{ for entries.iter().map(|entry| row(cx, entry, on_delete.clone())) }</ul> }
}

fn row(cx: &Cx, entry: &Entry, on_delete: Callback<()>) -> Html {
    let Entry { stored, about, .. } = entry;
    let title = match &*stored.title {
        "" => "Untitled",
        title => title,
    };
    let date = Date::new(&(stored.saved_at as f64).into());
    let date = String::from(date.to_locale_string("default", &JsValue::UNDEFINED));
    let when = format!("{} · {date}", stored.age(Date::now() as u64));
    let is_shown = cx.handle.shown_slot().as_ref() == Some(&stored.slot);
    let question = format!("Delete “{title}” from this browser?");
    let slot = stored.slot.clone();
    let forget = cx.run(move |handle, _| {
        if gloo::utils::window().confirm_with_message(&question) == Ok(true) {
            recent::forget(&LocalStorage, &slot);
            handle.send(Action::Notify(Notice::info("Deleted.")));
            if !is_shown {
                handle.save_again();
            }
            on_delete.emit(());
        }
    });
    let slot = stored.slot.clone();
    let open = cx.run(move |handle, _| {
        handle.flush();
        match recent::find(&LocalStorage, &slot) {
            Some(stored) => {
                _ = gloo::utils::history().push_state(&JsValue::NULL, "");
                handle.report(handle.open_stored(stored));
            }
            None => handle.complain("That drawing has been deleted in another tab."),
        }
    });
    html! {
        <li key={&*stored.slot}>
            <button type="button" class="menu-item" onclick={open}>
                { picture(&entry.thumbnail) }
                <span>
                    <b>{ title }</b>
                    if is_shown { { " " }<span class="badge">{ "open now" }</span> }
                    <small>{ about }</small>
                    <small>{ when }</small>
                </span>
            </button>
            { icon_button(icons::TRASH, &format!("Delete {title}"), forget) }
        </li>
    }
}

fn picture(thumbnail: &Thumbnail) -> Html {
    let path = |class: &'static str, path: &String| html! { <path {class} d={path.clone()} /> };
    html! {
        <svg class="thumbnail" viewBox={thumbnail.view_box.clone()} aria-hidden="true">
            { path("lines", &thumbnail.wires) }
            { path("others", &thumbnail.others) }
            { path("queues", &thumbnail.queues) }
            { path("exchanges", &thumbnail.exchanges) }
        </svg>
    }
}
