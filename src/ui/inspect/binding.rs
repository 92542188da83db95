//! A binding: what its exchange reads of it comes first, and what it ignores is dimmed.

use yew::prelude::*;

use super::arguments::Arguments;
use super::{PanelState, fields, help, more, opening};
use crate::broker::{ExchangeType, Text};
use crate::document::wiring::binding_text;
use crate::document::{Binding, Id};
use crate::editor::edit::{Edit, TableEdit};
use crate::editor::{Action, Port};
use crate::explain::{binding_use, header_use};
use crate::ui::widgets::{Field, Form, disclosure, icon, icons, section, styled_button};
use crate::ui::{Cx, activity, why};

const MARK: &str = "M2.5 15C10 15 9 6 17 6m-3.5-3.5L17 6l-3.5 3.5";
const MOST_SIBLINGS: usize = 40;

pub fn view(cx: &Cx, id: Id, state: &PanelState) -> Option<Html> {
    let document = cx.editor.document();
    let binding = document.bindings.get(&id)?;
    let kind = document.source_type(binding);
    let used = binding_use(kind);
    let form = Form::new(cx, Action::Edit);
    let table = form.part(move |edit| Edit::BindingArguments(id, edit));
    let arguments = Arguments::new(table, &binding.arguments, None);

    let typed = typed_key(binding, state);
    let label = used.key_is.unwrap_or("Binding key");
    let mut key = Field::exact(label, &typed, used.about_key).placeholder("empty");
    if used.key_is.is_none() || kind == Some(ExchangeType::ConsistentHash) {
        key = key.amqp("routing_key").ignored(used.key_is.is_none());
    }
    let mut examples = Html::default();
    if kind == Some(ExchangeType::Topic) {
        let (state, over) = (state.clone(), binding.key.clone());
        let on_type = move |typed| state.change(|it| it.typing = Some((over.clone(), typed)));
        key = key.on_type(on_type.into());
        examples = why::pattern_help(cx, binding.source, &typed);
    }
    let commit = form.commit(move |key| Edit::BindingKey(id, key));
    let key = fields(&[key.text(&binding.key, commit), examples]);
    let unread = Field::new("Arguments").ignored(true);
    let unread = unread.help("Only a headers exchange reads these. Any other just keeps them.");
    let (read, ignored) = match (used.key_is, used.reads_arguments) {
        (_, true) => (headers(&arguments.form, binding), key),
        (Some(_), false) => (key, arguments.pairs(unread)),
        (None, false) => (
            help(
                "A fanout exchange sends every message along every binding, so there is nothing to set.",
            ),
            fields(&[key, arguments.pairs(unread)]),
        ),
    };
    let end = |id: Id| {
        let node = &document.nodes[&id];
        styled_button(
            "chip",
            Some(icons::of_kind(&node.kind)),
            node.label(),
            cx.on(Action::Reveal(vec![id])),
        )
    };
    let ends = html! {
        <div class="row">
            { end(binding.source) }{ icon(icons::RIGHT) }<span class="sr-only">{ "to" }</span>{ end(binding.destination) }
        </div>
    };
    Some(fields(&[
        opening(cx, MARK, "Binding", fields(&[ends, read])),
        activity::view(cx, id),
        siblings(cx, id, binding, kind),
        more(&[disclosure("What this exchange ignores", ignored)]),
    ]))
}

/// The help for a pattern follows it as it is typed, before it is committed.
fn typed_key(binding: &Binding, state: &PanelState) -> Text {
    let typing = &mut state.memory.borrow_mut().typing;
    typing.take_if(|(over, _)| *over != binding.key);
    typing.as_ref().map_or(&binding.key, |it| &it.1).clone()
}

fn headers(form: &Form<TableEdit>, binding: &Binding) -> Html {
    let document = form.cx.editor.document();
    let used = header_use(document, binding);
    let pairs = Field::new("Headers to match").help(&used.about_pairs);
    let mode = Field::new("Match").amqp("x-match").help(used.about_mode);
    let modes = document.settings.dialect.match_modes;
    fields(&[
        pairs.pairs(&used.pairs, form.commit(TableEdit::Conditions)),
        form.select(mode, modes, used.mode, TableEdit::match_mode),
    ])
}

/// The other bindings between the same two nodes, and a way to add one.
fn siblings(cx: &Cx, id: Id, binding: &Binding, kind: Option<ExchangeType>) -> Html {
    let (from, to) = (binding.source, binding.destination);
    let bindings = cx.editor.document().bindings.iter();
    let others =
        bindings.filter(|(other, it)| **other != id && (it.source, it.destination) == (from, to));
    let chips = others.take(MOST_SIBLINGS).map(|(other, sibling)| {
        let text = binding_text(kind, sibling);
        let text = if text.is_empty() { "no key" } else { &text };
        styled_button("chip", None, text, cx.on(Action::SelectBinding(*other)))
    });
    let others: Vec<Html> = chips.collect();
    let useful = binding_use(kind).may_repeat;
    if others.is_empty() && !useful {
        return Html::default();
    }
    let add = cx.on(Action::Connect(from, to, Port::Out));
    let body = html! {
        <>
            <div class="row">
                { others }
                if useful { { styled_button("button small", Some(icons::PLUS), "Add another binding", add) } }
            </div>
            { help("A queue gets one copy of a message, however many bindings match it.") }
        </>
    };
    section("Between the same two", body)
}
