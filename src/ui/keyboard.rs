//! Shortcuts and the clipboard, wherever no field or dialog wants them.

use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Event, KeyboardEvent};

use super::dom::{self, within};
use super::widgets::close_menus;
use super::{Handle, course, interop};
use crate::document::saved;
use crate::editor::{Action, Control, Key};

/// What takes typed text for itself.
const TYPING: &str =
    "input:not([type=checkbox], [type=radio], [type=range]), textarea, select, dialog";

pub fn listen(handle: &Handle) {
    handle.listen("keydown", key_down);
    handle.listen("keyup", |handle, _| {
        handle.painter.borrow_mut().space_held = false
    });
    handle.listen("pointerdown", |_, event| _ = close_menus(Some(event)));
    handle.listen("focusin", |_, event| _ = close_menus(Some(event)));
    if !handle.embedded {
        handle.listen("copy", |handle, event| _ = copy(handle, event));
        handle.listen("cut", |handle, event| {
            _ = copy(handle, event).map(|()| handle.send(Action::Delete))
        });
        handle.listen("paste", paste);
    }
}

fn key_down(handle: &Handle, event: &Event) {
    let Some(event) = event.dyn_ref::<KeyboardEvent>() else {
        return;
    };
    let name = event.key();
    if event.default_prevented() || event.alt_key() || (name == "Escape" && close_menus(None)) {
        return;
    }
    if handle.editor().screen.dialog.is_some() {
        return;
    }
    if !within(event, "textarea") && course::take_clicker(handle, &name) {
        return event.prevent_default();
    }
    let presenting = handle.editor().screen.presenting;
    let activates =
        matches!(name.as_str(), "Enter" | " ") && within(event, "button, a, summary, input");
    let steers = name.starts_with("Arrow")
        && (within(event, "input")
            || !(presenting || within(event, ".stage") || !within(event, "#app")));
    let on = match () {
        () if within(event, "select:not(dialog *)") => Control::List,
        () if within(event, TYPING) || activates || steers => return,
        () if within(event, "input, .inspect") => Control::Setting,
        () => Control::None,
    };
    // Drawing the page may have put off the focus, and this key is the answer's first.
    if handle.editor().screen.prompt.is_some() {
        dom::focus_prompt();
    }
    handle.painter.borrow_mut().space_held = name == " ";
    // Shift+1 and other layouts' digit rows do not give a digit as the key.
    let digit = event.code().strip_prefix("Digit").map(String::from);
    let key = Key {
        name: digit
            .filter(|digit| (digit == "1" || !event.shift_key()) && name != "+" && name != "-")
            .unwrap_or(name),
        control: event.ctrl_key() || event.meta_key(),
        shift: event.shift_key(),
        on,
    };
    let action = handle.editor().shortcut(&key);
    if let Some(action) = action {
        event.prevent_default();
        // Or the Enter that follows would press whichever button had the focus.
        if matches!(action, Action::Pick(_)) {
            dom::focus(dom::find(".stage"));
        }
        handle.send(action);
    }
}

fn copy(handle: &Handle, event: &Event) -> Option<()> {
    let text_selected = window().get_selection().ok()??.type_() == "Range";
    if within(event, TYPING) || text_selected {
        return None;
    }
    let text = handle.editor().copied()?;
    event.prevent_default();
    let transfer = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?;
    transfer.set_data("text/plain", &text).ok()
}

/// Copied nodes join the drawing. Anything else is a link, a topology or a message to open.
fn paste(handle: &Handle, event: &Event) {
    let transfer = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    let text = transfer.and_then(|transfer| transfer.get_data("text/plain").ok());
    if let Some(text) = text
        .as_ref()
        .filter(|it| within(event, ".publish") && interop::is_message(it))
    {
        event.prevent_default();
        return interop::open_text(handle, text.clone());
    }
    let Some(text) = text.filter(|text| !text.trim().is_empty() && !within(event, TYPING)) else {
        return;
    };
    let part = saved::from_text(&text)
        .ok()
        .map(|restored| restored.document);
    let bare = |part: &crate::document::Document| {
        part.settings == Default::default()
            && part.has_same_policies(&Default::default())
            && part.exercise.is_none()
    };
    match part.filter(bare) {
        Some(part) => handle.send(Action::Paste(part)),
        None => interop::open_text(handle, text),
    }
}
