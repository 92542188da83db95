//! The Inspect panel: a form for whatever is selected, or for the drawing when nothing is.
//!
//! Name, type and key are in plain view. Everything else is behind one disclosure.

mod arguments;
mod binding;
mod connections;
mod consumer;
mod drawing;
mod exchange;

mod node;
mod policies;
mod producer;
mod queue;
mod service;

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::widgets::{icon, icon_button, icons, prose, section, styled_button};
use super::{Cx, PageProps};
use crate::broker::Text;
use crate::editor::{Action, describe_wire};

pub fn view(cx: &Cx) -> Html {
    let selection = &cx.editor.selection;
    if let Some(ends) = selection.wire {
        let body = html! {
            <>
                <p>{ prose(&describe_wire(cx.editor.document(), ends)) }</p>
                if let Some(settings) = service::along(cx, ends) {
                    <div><div key={format!("{} {}", ends.from.0, ends.to.0)} class="stack">{ settings }</div></div>
                }
                <div>{ styled_button("button danger", Some(icons::TRASH), "Disconnect", cx.on(Action::Delete)) }</div>
            </>
        };
        return section("Connection", body);
    }
    // A new key starts afresh, so that half-typed text never moves to another node.
    let subject = selection.binding.or(selection.nodes.first().copied());
    let key = format!("{} {}", subject.map_or(0, |id| id.0), selection.nodes.len());
    html! { <Inspect {key} ..cx.props() /> }
}

/// What the panel keeps for as long as the selection stays.
#[derive(Default)]
struct Memory {
    /// The message or policy whose form is shown.
    chosen: Option<usize>,
    /// How many times the user asked for more rows of that list.
    pages: usize,
    /// A binding key that is being typed, after the key that it is typed over.
    typing: Option<(Text, Text)>,
    reach: Option<policies::Cached>,
}

#[derive(Clone)]
struct PanelState {
    memory: Rc<RefCell<Memory>>,
    update: UseForceUpdateHandle,
}

impl PanelState {
    const PAGE: usize = 50;

    fn change(&self, change: impl FnOnce(&mut Memory)) {
        change(&mut self.memory.borrow_mut());
        self.update.force_update();
    }

    fn chosen(&self) -> Option<usize> {
        self.memory.borrow().chosen
    }

    /// A click that does `first`, and then shows this row's form.
    fn choose(&self, row: Option<usize>, first: Callback<MouseEvent>) -> Callback<MouseEvent> {
        let state = self.clone();
        Callback::from(move |event| {
            first.emit(event);
            state.change(|memory| memory.chosen = row);
        })
    }

    /// A list from which one row is chosen. Each row is its label and what stands beside it.
    fn list(&self, length: usize, row: &dyn Fn(usize) -> (Html, Html)) -> Html {
        let shown = length.min((self.memory.borrow().pages + 1) * Self::PAGE);
        let item = |index: usize| {
            let (label, beside) = row(index);
            let open = self.chosen() == Some(index);
            let onclick = self.choose((!open).then_some(index), Callback::noop());
            html! {
                <li>
                    <button type="button" class="entry" aria-expanded={open.to_string()} {onclick}>{ label }</button>
                    { beside }
                </li>
            }
        };
        let state = self.clone();
        let more = move |_| state.change(|memory| memory.pages += 1);
        html! {
            if length > 0 {
                <ul class="entries">
                    { for (0..shown).map(item) }
                    if shown < length {
                        <li><button type="button" class="entry muted" onclick={more}>{ "Show more" }</button></li>
                    }
                </ul>
            }
        }
    }
}

#[component]
fn Inspect(props: &PageProps) -> Html {
    let state = PanelState {
        memory: use_mut_ref(Memory::default),
        update: use_force_update(),
    };
    // A new selection's form is read from its top.
    let root = use_node_ref();
    use_effect_with(root.clone(), |root| {
        if let Some(scroller) = root.get().and_then(|root| root.parent_element()) {
            scroller.set_scroll_top(0);
        }
    });
    let cx = &props.handle.cx();
    let editor = &*cx.editor;
    let body = match (editor.selection.binding, &editor.selection.nodes[..]) {
        (Some(id), _) => binding::view(cx, id, &state),
        (None, []) => Some(drawing::view(cx, &state)),
        (None, [id]) => node::view(cx, *id, &state),
        (None, ids) => Some(node::several(cx, ids)),
    };
    html! { <div ref={root} class="inspect">{ body }</div> }
}

/// The first block of a selection's form: what it is, and its plainest fields.
fn opening(cx: &Cx, mark: &'static str, title: &str, body: Html) -> Html {
    let nodes = !cx.editor.selection.nodes.is_empty();
    html! {
        <section class="section stack">
            <div class="inspect-title">
                { icon(mark) }
                <h2>{ title }</h2>
                if nodes { { icon_button(icons::COPY, "Duplicate", cx.on(Action::Duplicate)) } }
                { icon_button(icons::TRASH, "Delete", cx.on(Action::Delete)) }
            </div>
            { body }
        </section>
    }
}

/// A block of disclosures.
fn more(disclosures: &[Html]) -> Html {
    html! { <div class="section inspect-more">{ for disclosures.iter().cloned() }</div> }
}

/// Fields, one below the other.
fn fields(fields: &[Html]) -> Html {
    fields.iter().cloned().collect()
}

fn help(text: &str) -> Html {
    html! { <p class="field-help">{ prose(text) }</p> }
}
