//! The small parts that every panel is made of. `www/css/widgets.css` styles them.

mod field;
mod form;
pub mod icons;
mod overlay;
mod pairs;

use std::str::FromStr;

use wasm_bindgen::JsValue;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub use field::Field;
pub use form::Form;
pub use icons::icon;
pub use overlay::{close_menus, dialog, menu};

pub use super::typed::stops_at_refusal as has_error;
use crate::broker::Text;
use crate::document::wiring::visible;

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    styled_button("button", None, label, onclick)
}

/// `class` is the whole class list, such as `"button primary"` or `"menu-item"`.
pub fn styled_button(
    class: &'static str,
    path: Option<&'static str>,
    label: &str,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! { <button type="button" {class} {onclick}>{ path.map(icon) }{ label }</button> }
}

pub fn icon_button(path: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    icon_button_if(true, path, label, onclick)
}

/// When it can do nothing it looks so, but keeps the focus.
pub fn icon_button_if(
    enabled: bool,
    path: &'static str,
    label: &str,
    onclick: Callback<MouseEvent>,
) -> Html {
    let label = AttrValue::from(label.to_string());
    // A double click must not delete the next thing too.
    let once = (path == icons::TRASH).then_some("once");
    html! {
        <button type="button" class={classes!("icon-button", once)} title={&label} aria-label={&label}
            aria-disabled={(!enabled).then_some("true")} onclick={enabled.then_some(onclick)}>
            { icon(path) }
        </button>
    }
}

/// A sentence in which `backticks` mark code.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html! { { part } },
        _ => html! { <code>{ part }</code> },
    };
    text.split('`').enumerate().map(part).collect()
}

/// A name that wraps at its joints.
pub fn breakable(name: &str) -> Html {
    let parts = name.split_inclusive(['.', '_', ':', '/']);
    parts.map(|part| html! { <>{ part }<wbr /></> }).collect()
}

pub fn key_text(key: &str) -> Html {
    html! { <code class="key">{ visible(key) }</code> }
}

pub fn disclosure(summary: &str, body: Html) -> Html {
    html! {
        <details class="disclosure">
            <summary>{ icon(icons::RIGHT) }{ summary }</summary>
            <div class="stack">{ body }</div>
        </details>
    }
}

/// A title that says how many of the things under it are set.
pub fn counted(title: &str, set: usize) -> String {
    match set {
        0 => title.into(),
        _ => format!("{title} ({set})"),
    }
}

pub fn section(title: &str, body: Html) -> Html {
    html! {
        <section class="section stack">
            if !title.is_empty() { <h2>{ prose(title) }</h2> }
            { body }
        </section>
    }
}

pub fn empty(title: &str, text: &str) -> Html {
    html! { <div class="empty"><h2>{ title }</h2><p>{ prose(text) }</p></div> }
}

/// What the input, select or text area that an event came from holds.
pub fn value_of(event: &Event) -> Text {
    let value = |control| js_sys::Reflect::get(&JsValue::from(control), &"value".into()).ok();
    let text = event
        .target()
        .and_then(|control| value(control)?.as_string());
    text.unwrap_or_default().into()
}

/// A finite number. The browser reads it, because Rust's own reader brings a 10 KB table with it.
pub fn parse_number(text: &str) -> Option<f64> {
    let number = js_sys::Number::from_str(text).ok()?.value_of();
    // JavaScript also reads `0x10`, and takes nothing for zero.
    let is_decimal = !text.is_empty() && text.chars().all(|it| "0123456789.+-eE".contains(it));
    (is_decimal && number.is_finite()).then_some(number)
}

pub fn checked(event: &Event) -> bool {
    event
        .target_dyn_into::<HtmlInputElement>()
        .is_some_and(|input| input.checked())
}
