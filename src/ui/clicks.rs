//! A click does what the user aimed at, once, however the page moves under the pointer.

use std::cell::{Cell, RefCell};

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, MouseEvent};

use super::Handle;
use super::dom::{self, closest, within};
use crate::editor::Action;

const CONTROLS: &str = "button, a, summary, label, [type=checkbox], [type=radio]";
/// What tells one control from another that has the same label.
const SURROUNDINGS: &str = "li, .case, .finding";
/// In pixels. A pointer that strays further has been taken off its control on purpose.
const SLOP: i32 = 4;

#[derive(Clone)]
struct Press {
    control: Element,
    label: String,
    /// The control and its surroundings as markup, and whether a prompt is open.
    meaning: (String, bool),
    at: (i32, i32),
}

thread_local! {
    static PRESS: RefCell<Option<Press>> = const { RefCell::new(None) };
    /// The click that ends the present press is to do nothing.
    static SPENT: Cell<bool> = const { Cell::new(false) };
}

pub fn listen(handle: &Handle) {
    let handle = handle.clone();
    let down = move |event: &Event| press(&handle, event.unchecked_ref());
    dom::listen_first("mousedown", Box::new(down));
    dom::listen_first("mouseup", Box::new(|event| release(event.unchecked_ref())));
    for kind in ["click", "dblclick"] {
        dom::listen_first(kind, Box::new(|event| stop_if_spent(event.unchecked_ref())));
    }
}

fn press(handle: &Handle, event: &MouseEvent) {
    let asking = handle.editor().screen.prompt.is_some();
    let now = closest(event.target(), CONTROLS).map(|control| {
        let around = control.closest(SURROUNDINGS).ok().flatten();
        Press {
            label: label(&control),
            meaning: (around.as_ref().unwrap_or(&control).outer_html(), asking),
            at: (event.client_x(), event.client_y()),
            control,
        }
    });
    let on_drawing = now.is_none() && within(event, ".stage");
    let first = PRESS.replace(now.clone());
    let repeats = match (first, now) {
        (Some(first), Some(now)) => {
            first.control == now.control && first.meaning == now.meaning && !within(event, ".once")
        }
        (first, now) => first.is_none() && now.is_none(),
    };
    // The second click of a double click counts only on what the first one hit.
    let strays = event.detail() > 1 && !repeats;
    if strays && handle.editor().canvas.gesture.is_some() {
        handle.send(Action::Cancel);
    }
    let leaves_prompt = asking && !on_drawing && !within(event, ".prompt");
    SPENT.set(strays || (leaves_prompt && !handle.settle()));
    stop_if_spent(event);
}

/// Leaving a field, or a message that arrives, can move a control between press and release.
fn release(event: &MouseEvent) {
    let Some(press) = PRESS.with_borrow(Option::clone) else {
        return;
    };
    let strayed = (event.client_x() - press.at.0).abs() + (event.client_y() - press.at.1).abs();
    let under = closest(event.target(), "*");
    let has_moved = !press.control.contains(under.as_deref());
    let is_same = press.control.is_connected() && label(&press.control) == press.label;
    if has_moved && is_same && strayed <= SLOP && event.button() == 0 && !SPENT.replace(true) {
        press.control.unchecked_ref::<HtmlElement>().click();
    }
}

/// A click that no pointer made has no count, and always goes through.
fn stop_if_spent(event: &MouseEvent) {
    if SPENT.get() && event.detail() > 0 {
        event.prevent_default();
        event.stop_propagation();
    }
}

/// Without its counts, which an edit may change.
fn label(control: &Element) -> String {
    let mut text = control.text_content().unwrap_or_default();
    text.retain(|letter| letter.is_ascii_alphabetic());
    text
}
