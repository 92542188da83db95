//! When the focused element leaves the page, the focus goes somewhere near, never to the body.

use std::cell::RefCell;

use gloo::utils::document;
use web_sys::Element;

use super::dom::{self, closest, within};

/// For a control in each part of the page, what stands in for it. Elsewhere it is the drawing.
const STAND_INS: [(&str, &str); 2] = [(".course", ".course-body"), (".panel", "[role=tabpanel]")];

#[derive(Clone, Default)]
struct Trail {
    last: Option<Element>,
    /// The last outside a prompt or a dialog, and so what opened it.
    opener: Option<Element>,
    stand_in: Option<&'static str>,
}

thread_local! {
    static TRAIL: RefCell<Trail> = RefCell::default();
}

pub fn listen() {
    let follow = |event: &web_sys::Event| {
        TRAIL.with_borrow_mut(|trail| {
            trail.last = closest(event.target(), "*");
            if !within(event, ".prompt, dialog") {
                let part = STAND_INS.iter().find(|part| within(event, part.0));
                (trail.opener, trail.stand_in) = (trail.last.clone(), part.map(|part| part.1));
            }
        })
    };
    dom::listen_first("focusin", Box::new(follow));
}

/// Called after the page is drawn.
pub fn rescue() {
    let is_lost = || {
        let focused = document().active_element();
        focused.is_none_or(|it| it.tag_name() == "BODY")
    };
    let trail = TRAIL.with_borrow(Trail::clone);
    // A player must not take the focus from the page around it.
    if trail.last.is_none_or(|it| it.is_connected()) || document().has_focus() != Ok(true) {
        return;
    }
    let stand_in = trail.stand_in.and_then(dom::find);
    for place in [
        dom::find("dialog[open] button"),
        trail.opener,
        stand_in,
        dom::find(".stage"),
    ] {
        if is_lost() {
            dom::focus(place);
        }
    }
}
