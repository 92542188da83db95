//! The side panel's edge, which sets its width by a drag or the arrow keys. The styles limit it.

use gloo::utils::document_element;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

const KEY_STEP: i32 = 40;

pub fn view() -> Html {
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        _ = edge(&event).set_pointer_capture(event.pointer_id());
    };
    let onpointermove = |event: PointerEvent| {
        if edge(&event).has_pointer_capture(event.pointer_id()) {
            resize(&event, event.client_x());
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" => -KEY_STEP,
            "ArrowRight" => KEY_STEP,
            _ => return,
        };
        resize(
            &event,
            edge(&event).get_bounding_client_rect().left() as i32 + step,
        );
    };
    html! {
        <div class="resizer" role="separator" aria-orientation="vertical" aria-label="Width of the panel"
            aria-valuenow="25" tabindex="0" {onpointerdown} {onpointermove} {onkeydown} />
    }
}

fn edge(event: &Event) -> Element {
    event.target_unchecked_into()
}

fn resize(event: &Event, left: i32) {
    let page: HtmlElement = document_element().unchecked_into();
    let whole = page.client_width().max(1);
    let width = (whole - left).clamp(0, whole);
    _ = page.style().set_property("--panel", &format!("{width}px"));
    _ = edge(event).set_attribute("aria-valuenow", &(width * 100 / whole).to_string());
}
