//! The Why and Log panels, and the explanations that the inspector embeds.

mod card;
mod log;
mod message;
mod panel;
mod patterns;
mod queues;
mod table;
mod trace;

use std::any::Any;
use std::rc::Rc;

use yew::prelude::*;

use super::widgets::{styled_button, value_of};
use super::{Cx, PageProps};
use crate::broker::Routes;
use crate::document::{Id, grouped};

pub use patterns::pattern_help;

pub fn view(cx: &Cx) -> Html {
    part(cx, Kind::Why)
}

pub fn log(cx: &Cx) -> Html {
    part(cx, Kind::Log)
}

pub fn table(cx: &Cx, producer: Id) -> Html {
    part(cx, Kind::Table(producer))
}

pub fn overlaps(cx: &Cx, exchange: Id) -> Html {
    part(cx, Kind::Overlaps(exchange))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Why,
    Log,
    Table(Id),
    Overlaps(Id),
}

/// What the user has typed and opened in one part.
#[derive(Clone, Default, PartialEq)]
struct Choices {
    search: String,
    /// For each of the part's lists, how many more of its items were asked for.
    more: [usize; 8],
    /// A message and one of its routings, a row and a queue, or a filter.
    picked: Option<(u64, usize)>,
    open: bool,
    /// The journey is told with its repeats.
    unfolded: bool,
}

/// What a costly view was made from. Holding the parts keeps their addresses from being reused.
struct Cached {
    routes: Rc<Routes>,
    subject: Rc<dyn Any>,
    choices: Choices,
    refusing: Vec<crate::broker::QueueId>,
    view: Html,
}

/// A part's own state.
struct PartState {
    choices: UseStateHandle<Choices>,
    cached: Rc<std::cell::RefCell<Option<Cached>>>,
}

impl PartState {
    fn on(&self, change: impl Fn(&mut Choices) + 'static) -> Callback<MouseEvent> {
        let state = self.choices.clone();
        Callback::from(move |_| {
            let mut choices = Choices::clone(&state);
            change(&mut choices);
            state.set(choices);
        })
    }

    /// Makes the view again only when the topology, the subject or a choice has changed.
    fn cached(&self, cx: &Cx, subject: Rc<dyn Any>, make: &dyn Fn() -> Html) -> Html {
        let (routes, choices) = (cx.editor.routes(), &*self.choices);
        let refusing = cx.editor.running().refusing(cx.editor.shown_message());
        let mut cached = self.cached.borrow_mut();
        cached.take_if(|cached| {
            !Rc::ptr_eq(&cached.routes, routes)
                || !Rc::ptr_eq(&cached.subject, &subject)
                || cached.choices != *choices
                || cached.refusing != refusing
        });
        let cached = cached.get_or_insert_with(|| Cached {
            routes: routes.clone(),
            subject,
            choices: choices.clone(),
            refusing,
            view: make(),
        });
        cached.view.clone()
    }

    fn search_box(&self, label: &'static str) -> Html {
        let state = self.choices.clone();
        let oninput = move |event: InputEvent| {
            state.set(Choices {
                search: value_of(&event).to_string(),
                ..Choices::clone(&state)
            });
        };
        let value = self.choices.search.clone();
        html! { <input type="search" class="why-search" aria-label={label} placeholder={label} {value} {oninput} /> }
    }

    /// How many of a list's items to show, and the button that shows `step` more.
    fn page(&self, list: usize, all: usize, first: usize, step: usize) -> (usize, Html) {
        let shown = all.min(first + self.choices.more[list]);
        let label = match all - shown {
            0 => return (shown, Html::default()),
            left if left <= step => format!("Show {left} more"),
            left => format!("Show {step} more of {}", grouped(left as u64)),
        };
        let onclick = self.on(move |choices| choices.more[list] += step);
        (
            shown,
            styled_button("button small quiet why-more", None, &label, onclick),
        )
    }
}

/// One of a row of buttons, of which one is pressed.
fn option(label: &str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" aria-pressed={pressed.to_string()} {onclick}>{ label }</button> }
}

fn options(label: &str, buttons: Vec<Html>) -> Html {
    html! { <div class="why-options" role="group" aria-label={label.to_string()}>{ buttons }</div> }
}

/// The elements that hold the panels' text. One function for each keeps the download small.
fn block(class: &'static str, content: &[Html]) -> Html {
    html! { <div {class}>{ for content.iter().cloned() }</div> }
}

fn line(class: &'static str, text: &str) -> Html {
    html! { if !text.is_empty() { <p {class}>{ super::widgets::prose(text) }</p> } }
}

fn part(cx: &Cx, kind: Kind) -> Html {
    let key = match kind {
        Kind::Table(id) | Kind::Overlaps(id) => id.0,
        Kind::Why | Kind::Log => 0,
    };
    html! { <div class="why"><Part {key} page={cx.props()} {kind} /></div> }
}

#[derive(PartialEq, Properties)]
struct PartProps {
    page: PageProps,
    kind: Kind,
}

#[component]
fn Part(props: &PartProps) -> Html {
    let state = PartState {
        choices: use_state(Choices::default),
        cached: use_mut_ref(|| None),
    };
    let cx = &props.page.handle.cx();
    let document = cx.editor.document().clone();
    match props.kind {
        Kind::Why => panel::view(cx, &state),
        Kind::Log => log::view(cx, &state),
        Kind::Table(_) if cx.editor.hides_preview() => line("muted", "Make your prediction first."),
        Kind::Table(producer) => state.cached(cx, document, &|| table::view(cx, &state, producer)),
        Kind::Overlaps(exchange) => {
            state.cached(cx, document, &|| patterns::overlaps(cx, &state, exchange))
        }
    }
}
