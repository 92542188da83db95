//! Small services of the browser's window and document.

use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, EventTarget, HtmlElement};

/// The whole address of this page with that fragment, which may start with a query.
pub fn address(fragment: &str) -> String {
    let location = window().location();
    let parts = [location.origin(), location.pathname()];
    parts.map(Result::unwrap_or_default).concat() + fragment
}

/// Whether the address has this word in its query, as `?embed` has.
pub fn address_asks(word: &str) -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&', '=']).any(|part| part == word)
}

/// For as long as the page lives. The listener may prevent the default.
pub fn listen(target: &EventTarget, kind: &'static str, work: Box<dyn Fn(&Event)>) {
    add_listener(target, kind, work, false);
}

/// On the window, before any element hears the event.
pub fn listen_first(kind: &'static str, work: Box<dyn Fn(&Event)>) {
    add_listener(&window(), kind, work, true);
}

/// A listener that moves the focus may be called again before it returns, which gloo's cannot be.
fn add_listener(target: &EventTarget, kind: &str, work: Box<dyn Fn(&Event)>, capture: bool) {
    let work = Closure::wrap(work).into_js_value();
    _ = target.add_event_listener_with_callback_and_bool(kind, work.unchecked_ref(), capture);
}

pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

pub fn focus(element: Option<Element>) {
    _ = element.map(|element| element.unchecked_into::<HtmlElement>().focus());
}

/// Does nothing until the outline is shown.
pub fn focus_search() {
    focus(document().get_element_by_id("find-node"));
}

/// Its first field, unless the focus is in it already.
pub fn focus_prompt() {
    if closest(document().active_element().map(Into::into), ".prompt").is_none() {
        focus(find(".prompt input"));
    }
}

/// For a button that is about to vanish, which would leave the keyboard at the top of the page.
pub fn keep_focus_in_panel(event: &Event) {
    focus(closest(event.target(), "[role=tabpanel]"));
}

/// The target itself or its nearest ancestor, if it matches the selector.
pub fn closest(target: Option<EventTarget>, selector: &str) -> Option<Element> {
    target?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Whether an event came from inside something that matches the selector.
pub fn within(event: &Event, selector: &str) -> bool {
    closest(event.target(), selector).is_some()
}
