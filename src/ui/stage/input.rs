//! Turns the stage's pointer, wheel and size events into actions.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Event, HtmlElement, MouseEvent, PointerEvent, ResizeObserver, WheelEvent};

use crate::document::Point;
use crate::editor::{Action, Pointer};
use crate::ui::Handle;
use crate::ui::dom::{self, within};

/// What sits on the stage but is not part of the drawing.
const CONTROLS: &str = "button, a, form, .banner, .groups, .palette, .view-buttons";

struct Input {
    handle: Handle,
    stage: HtmlElement,
    /// The pointers that are down, and where. Two make a pinch.
    down: RefCell<Vec<(i32, Point)>>,
}

/// The stage lasts as long as the page, and so do these listeners.
pub fn listen(handle: &Handle) {
    let Some(stage) = handle.painter.borrow().layers.stage.cast::<HtmlElement>() else {
        return;
    };
    let input = Rc::new(Input {
        handle: handle.clone(),
        stage,
        down: RefCell::default(),
    });
    let on = |kind: &'static str, work: fn(&Input, &Event)| {
        let own = input.clone();
        dom::listen(&input.stage, kind, Box::new(move |event| work(&own, event)));
    };
    on("pointerdown", |input, event| {
        input.press(event.unchecked_ref())
    });
    on("pointermove", |input, event| {
        input.drag(event.unchecked_ref())
    });
    on("pointerup", |input, event| {
        input.release(event.unchecked_ref(), true)
    });
    on("pointercancel", |input, event| {
        input.release(event.unchecked_ref(), false)
    });
    on("wheel", |input, event| input.wheel(event.unchecked_ref()));
    on("dblclick", |input, event| {
        if !within(event, CONTROLS) {
            let at = input.point(event.unchecked_ref());
            input.handle.send(Action::DoubleClick(at));
        }
    });
    // A tap's mouse events come after its release, and would take the focus from a new prompt.
    on("mousedown", |_, event| {
        // So would a press between the prompt's fields, which closes it.
        let is_margin =
            within(event, ".prompt") && !within(event, "input, textarea, select, button");
        _ = (is_margin || !within(event, CONTROLS)).then(|| event.prevent_default())
    });
    input.measure();
    let own = input.clone();
    let resized = Closure::<dyn Fn()>::new(move || own.measure()).into_js_value();
    _ = ResizeObserver::new(resized.unchecked_ref()).map(|observer| observer.observe(&input.stage));
    if let Ok(Some(scheme)) = window().match_media("(prefers-color-scheme: dark)") {
        dom::listen(&scheme, "change", Box::new(move |_| input.measure()));
    }
}

impl Input {
    fn measure(&self) {
        let size = Point::new(
            self.stage.client_width().into(),
            self.stage.client_height().into(),
        );
        self.handle.send(Action::Resize(size));
    }

    fn point(&self, event: &MouseEvent) -> Point {
        let bounds = self.stage.get_bounding_client_rect();
        Point::new(
            f64::from(event.client_x()) - bounds.left(),
            f64::from(event.client_y()) - bounds.top(),
        )
    }

    fn press(&self, event: &PointerEvent) {
        if within(event, CONTROLS) || event.button() > 1 || !self.handle.settle() {
            return;
        }
        _ = self.stage.focus();
        _ = window()
            .get_selection()
            .map(|selection| selection.map(|it| it.remove_all_ranges()));
        _ = self.stage.set_pointer_capture(event.pointer_id());
        let at = self.point(event);
        let mut down = self.down.borrow_mut();
        down.retain(|_| !event.is_primary());
        down.push((event.pointer_id(), at));
        let pointer = Pointer {
            at,
            extending: event.shift_key() || event.ctrl_key() || event.meta_key(),
            panning: down.len() > 1
                || event.button() == 1
                || self.handle.painter.borrow().space_held,
            coarse: event.pointer_type() == "touch",
        };
        self.handle.send(Action::Press(pointer));
    }

    fn drag(&self, event: &PointerEvent) {
        let mut down = self.down.borrow_mut();
        let Some(place) = down.iter().position(|(id, _)| *id == event.pointer_id()) else {
            return;
        };
        let at = self.point(event);
        let was = std::mem::replace(&mut down[place].1, at);
        match down[..] {
            [_] => self.handle.send(Action::Drag(at)),
            [a, b] => {
                let other = if place == 0 { b.1 } else { a.1 };
                let factor = (at - other).length().max(1.0) / (was - other).length().max(1.0);
                self.handle.send(Action::Pan((at - was) * 0.5));
                self.handle
                    .send(Action::Zoom(factor, Some(at.towards(other, 0.5))));
            }
            _ => {}
        }
    }

    fn release(&self, event: &PointerEvent, completed: bool) {
        let mut down = self.down.borrow_mut();
        if !down.iter().any(|(id, _)| *id == event.pointer_id()) {
            return;
        }
        // Lifting one finger ends a pinch.
        let alone = std::mem::take(&mut *down).len() == 1;
        if alone && completed {
            let chosen = self.handle.editor().selection.binding;
            self.handle.send(Action::Release(self.point(event)));
            // The compact player has no panel to edit a binding in.
            let editor = self.handle.editor();
            let binding = editor.selection.binding.filter(|id| Some(*id) != chosen);
            let asks = self.handle.embedded && editor.screen.prompt.is_none() && binding.is_some();
            drop(editor);
            if asks {
                self.handle.send(Action::Rename);
            }
        } else if self.handle.editor().canvas.gesture.is_some() {
            self.handle.send(Action::Cancel);
        }
    }

    fn wheel(&self, event: &WheelEvent) {
        // Browsers report a trackpad's pinch as the wheel with Ctrl.
        let pinch = event.ctrl_key() || event.meta_key();
        if (self.handle.embedded && !pinch) || within(event, "form, .groups, .palette") {
            return;
        }
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
            1.0
        } else {
            30.0
        };
        let step = Point::new(event.delta_x(), event.delta_y()) * -unit;
        self.handle.send(if step.x != 0.0 && !pinch {
            Action::Pan(step)
        } else {
            let amount = (step.y * if pinch { 0.01 } else { 0.0018 }).clamp(-0.3, 0.3);
            Action::Zoom(amount.exp(), Some(self.point(event)))
        });
    }
}
