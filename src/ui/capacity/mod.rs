//! The Capacity panel: what the drawing's traffic costs, with the working shown.

mod costs;
mod parts;
mod rankings;
mod traffic;
mod what_if;

use std::rc::Rc;

use yew::prelude::*;

use super::widgets::{empty, section};
use super::{Commit, Cx, PageProps};
use crate::analysis::capacity::{WhatIf, conversion};
use crate::document::{Document, Id};

/// What the user has chosen in the panel. None of it is part of the drawing.
#[derive(Clone, Copy)]
struct Choices {
    interface_gb: f64,
    what_if: WhatIf,
    /// For traffic that is yet to be added.
    exchange: Option<Id>,
    rate: f64,
    size: u32,
}

type State = UseStateHandle<Choices>;

/// A field's way to change one choice.
fn choose<T: 'static>(
    state: &State,
    change: impl Fn(&mut Choices, T) -> Result<(), String> + 'static,
) -> Commit<T> {
    let state = state.clone();
    Callback::from(move |value| {
        let mut choices = *state;
        change(&mut choices, value).map(|()| state.set(choices))
    })
}

/// Equal until the next edit, without comparing drawings.
struct Version(Rc<Document>);

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

pub fn view(cx: &Cx) -> Html {
    html! { <Panel ..cx.props() /> }
}

#[component]
fn Panel(props: &PageProps) -> Html {
    let state = use_state(|| Choices {
        interface_gb: 1.0,
        what_if: WhatIf::default(),
        exchange: None,
        rate: 100.0,
        size: 1000,
    });
    let cx = &props.handle.cx();
    let (editor, capacity) = (&cx.editor, cx.editor.capacity());
    let derived = use_memo(Version(editor.document().clone()), |Version(document)| {
        let totals = capacity.totals(WhatIf::default());
        (
            totals,
            conversion(document, capacity),
            traffic::Sources::of(document),
        )
    });
    let (totals, conversion, sources) = &*derived;
    if totals.publishes == 0.0 {
        return html! {
            <div class="capacity">
                { empty("No traffic yet", match sources.has_exchanges() {
                    true => "Type a rate for an exchange, to see what it costs in copies, network, disk and memory.",
                    false => "Draw a queue, or open a broker's definitions, to see what traffic costs in copies, network, disk and memory.",
                }) }
                if sources.has_exchanges() { { section("", traffic::add(cx, &state, sources)) } }
            </div>
        };
    }
    html! {
        <div class="capacity">
            { costs::headline(capacity, totals) }
            { traffic::producers(cx, &state, sources) }
            { costs::network(&state, totals) }
            { costs::disk(totals) }
            { costs::memory(totals) }
            { rankings::exchanges(cx, capacity) }
            { rankings::backlogs(cx, capacity) }
            { rankings::waste(cx, capacity) }
            if let Some((before, made)) = editor.converted() { { what_if::converted(cx, before, made) } }
            if let Some(conversion) = conversion { { what_if::direct(cx, totals, conversion) } }
            if totals.enqueues > 0.0 { { what_if::sliders(&state, capacity, totals) } }
            { costs::routing() }
        </div>
    }
}
