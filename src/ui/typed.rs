//! Text that is in a field but not yet in the drawing: it is handed over, or refused in words.
//!
//! A field marks a refusal with the browser's own validity, which is true at once. What Yew
//! renders may lag behind the key that submits a form.

use std::cell::RefCell;

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement};
use yew::Callback;

use super::dom;

const TEXT_FIELD: &str = ".field :is(input:not([type]), textarea)";
const REFUSED: &str = ":is(input, textarea):invalid";

thread_local! {
    static ON_DROPPED: RefCell<Callback<String>> = RefCell::default();
}

/// Has the focused field commit its text, as leaving it would.
pub fn hand_over() {
    let focused = document().active_element();
    if let Some(field) = focused.filter(|it| it.matches(TEXT_FIELD) == Ok(true)) {
        offer(&field);
    }
}

/// Refused text may have been waiting for another setting, as a dead-letter key for its exchange.
pub fn offer_again(scope: &str) {
    if let Ok(fields) = document().query_selector_all(&format!("{scope} {REFUSED}")) {
        let fields = (0..fields.length()).filter_map(|at| fields.get(at));
        fields.for_each(|field| offer(field.unchecked_ref()));
    }
}

fn offer(field: &Element) {
    _ = Event::new("change").map(|event| field.dispatch_event(&event));
}

/// `field` is an input or a text area.
pub fn mark(field: &Element, refusal: Option<&str>) {
    let field: &HtmlInputElement = field.unchecked_ref();
    field.set_custom_validity(refusal.unwrap_or_default());
}

/// For a button that acts on the fields within `scope`. If one of them refuses its text, this
/// unfolds it, puts the focus there and is true.
pub fn stops_at_refusal(scope: &str) -> bool {
    hand_over();
    offer_again(scope);
    let Some(field) = dom::find(&format!("{scope} {REFUSED}")) else {
        return false;
    };
    while let Ok(Some(fold)) = field.closest("details:not([open])") {
        _ = fold.set_attribute("open", "");
    }
    dom::focus(Some(field));
    true
}

/// Who is told, in a sentence, when a form goes while it holds refused text.
pub fn on_dropped(tell: Callback<String>) {
    ON_DROPPED.set(tell);
}

pub fn dropped(refusal: &str) {
    let tell = ON_DROPPED.with_borrow(Callback::clone);
    tell.emit(format!("What you typed was not kept. {refusal}"));
}
