//! Ties fields to the typed edits that they send.

use yew::prelude::*;

use super::Field;
use crate::broker::Text;
use crate::editor::Action;
use crate::editor::edit::Number;
use crate::ui::{Commit, Cx};

/// Its fields make edits of type `E`.
pub struct Form<'a, E> {
    pub cx: &'a Cx<'a>,
    action: Callback<E, Action>,
}

impl<'a, E: 'static> Form<'a, E> {
    pub fn new(cx: &'a Cx<'a>, action: impl Fn(E) -> Action + 'static) -> Self {
        let action = action.into();
        Self { cx, action }
    }

    /// A form for one part of what this one is about.
    pub fn part<P: 'static>(&self, edit: impl Fn(P) -> E + 'static) -> Form<'a, P> {
        let (cx, action) = (self.cx, self.action.reform(edit));
        Form { cx, action }
    }

    pub fn commit<T: 'static>(&self, edit: impl Fn(T) -> E + 'static) -> Commit<T> {
        let (handle, action) = (self.cx.handle.clone(), self.action.clone());
        Callback::from(move |value| handle.attempt(action.emit(edit(value))))
    }

    pub fn click(&self, edit: E) -> Callback<MouseEvent> {
        self.cx.on(self.action.emit(edit))
    }

    pub fn text(&self, field: Field, value: &str, edit: fn(Text) -> E) -> Html {
        field.text(value, self.commit(edit))
    }

    pub fn toggle(&self, field: Field, on: bool, edit: fn(bool) -> E) -> Html {
        field.toggle(on, self.commit(edit))
    }

    pub fn whole(&self, field: Field, value: Option<i64>, edit: fn(Number) -> E) -> Html {
        field.number(value.map(|number| number as f64), self.commit(edit))
    }

    /// A choice among names. One that is not known is offered too, if it is the chosen one.
    pub fn select(&self, field: Field, known: &[&str], chosen: &str, edit: fn(Text) -> E) -> Html {
        let unknown = (!known.contains(&chosen)).then_some(&chosen);
        let options: Vec<_> = known.iter().chain(unknown).map(|it| (*it, *it)).collect();
        field.select(&options, chosen, self.commit(edit))
    }
}
