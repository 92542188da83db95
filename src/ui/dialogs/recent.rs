//! The drawings kept in this browser.

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::document::count;
use crate::editor::recent::{self, StoredDrawing};
use crate::editor::{Action, Notice};
use crate::ui::Cx;
use crate::ui::storage::LocalStorage;
use crate::ui::widgets::{dialog, empty, icon_button, icons};

pub fn view(cx: &Cx) -> Html {
    let all = recent::all(&LocalStorage);
    let body = match all.is_empty() {
        true => empty(
            "None yet",
            "A drawing is kept here, in this browser, from your first change to it.",
        ),
        false => {
            html! { <ul class="recent">{ for all.into_iter().map(|stored| row(cx, stored)) }</ul> }
        }
    };
    dialog(cx, "Recent drawings", body)
}

fn row(cx: &Cx, stored: StoredDrawing) -> Html {
    let title = if stored.title.is_empty() {
        "Empty drawing".into()
    } else {
        stored.title.clone()
    };
    let when = Date::new(&(stored.saved_at as f64).into())
        .to_locale_string("default", &JsValue::UNDEFINED);
    let about = format!("{}, {}", count(stored.nodes, "node"), String::from(when));
    let (slot, question) = (
        stored.slot.clone(),
        format!("Delete “{title}” from this browser?"),
    );
    let forget = cx.run(move |handle, _| {
        if gloo::utils::window().confirm_with_message(&question) == Ok(true) {
            recent::forget(&LocalStorage, &slot);
            handle.send(Action::Notify(Notice::info("Deleted.")));
        }
    });
    let open = cx.run(move |handle, _| {
        _ = gloo::utils::history().push_state(&JsValue::NULL, "");
        handle.report(handle.open_stored(stored.clone()));
    });
    html! {
        <li>
            <button type="button" class="menu-item" onclick={open}>{ &title }<small>{ about }</small></button>
            { icon_button(icons::TRASH, &format!("Delete {title}"), forget) }
        </li>
    }
}
