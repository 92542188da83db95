//! Where the traffic comes from: each producer's rate and size, and a rate typed for an exchange.

use yew::prelude::*;

use super::parts::{LISTED, note, rest};
use super::{State, choose};
use crate::analysis::capacity::{DEFAULT_EXCHANGE, checked_rate, checked_size, mean_size, senders};
use crate::broker::{Map, Text};
use crate::document::{Document, Id, Node, code, count};
use crate::editor::Action;
use crate::editor::edit::{Edit, NodeEdit, ProducerEdit};
use crate::order::Order;
use crate::ui::Cx;
use crate::ui::dom::keep_focus_in_panel;
use crate::ui::widgets::{Field, disclosure, has_error, icons, section, styled_button};

/// The longest list of exchanges to choose from. Any other is chosen by selecting it.
const OFFERED: usize = 300;
const NEW_PRODUCER: &str = "This draws a producer of persistent messages, spread evenly over the keys \
    that the bindings ask for. It is an estimate, which exported code leaves out.";

pub struct Sources {
    producers: Vec<Id>,
    /// Most bindings first.
    exchanges: Vec<Id>,
}

impl Sources {
    pub fn of(document: &Document) -> Self {
        let mut bindings: Map<Id, usize> = Map::default();
        for binding in document.bindings.values() {
            *bindings.entry(binding.source).or_default() += 1;
        }
        let open = document
            .exchanges()
            .filter(|(.., x)| !x.internal && !x.undeclared);
        let size = |id: Id| bindings.get(&id).map_or(0.0, |count| *count as f64);
        let mut exchanges: Vec<Id> = open.map(|(id, ..)| id).collect();
        exchanges.order_by_score(|id| -size(*id));
        exchanges.truncate(OFFERED);
        if document.queues().next().is_some() && document.exchange_named("").is_none() {
            exchanges.push(DEFAULT_EXCHANGE);
        }
        let sending = document
            .producers()
            .filter(|(.., p)| !p.messages.is_empty());
        Self {
            producers: sending.map(|(id, ..)| id).collect(),
            exchanges,
        }
    }

    pub fn has_exchanges(&self) -> bool {
        !self.exchanges.is_empty()
    }
}

pub fn producers(cx: &Cx, state: &State, sources: &Sources) -> Html {
    section(
        "Traffic",
        html! {
            <>
                <div class="stack">{ for sources.producers.iter().take(LISTED).filter_map(|id| producer(cx, *id)) }</div>
                { rest(sources.producers.len()) }
                if sources.has_exchanges() { { disclosure("Type a rate for an exchange", add(cx, state, sources)) } }
            </>
        },
    )
}

fn producer(cx: &Cx, id: Id) -> Option<Html> {
    let node = cx.editor.document().node(id)?;
    let producer = node.producer()?;
    let commit = |edit: fn(Option<f64>) -> Result<ProducerEdit, String>| {
        let handle = cx.handle.clone();
        Callback::from(move |number| {
            let edit = NodeEdit::Producer(edit(number)?);
            handle.attempt(Action::Edit(Edit::Nodes(vec![id], edit)))
        })
    };
    let rate = commit(|rate| checked_rate(rate).map(|_| ProducerEdit::Rate(rate)));
    let size = commit(|size| checked_size(size).map(ProducerEdit::Size));
    let mut script = count(producer.messages.len() as u64, "message");
    if let [only] = producer.exchanges[..] {
        script += &format!(" to {}", cx.editor.document().node(only)?.label());
    }
    Some(html! {
        <fieldset key={id.0} class="source">
            <legend>{ &*node.name }<span class="muted small">{ format!(" repeats {script}") }</span></legend>
            <div class="two-up">
                { Field::new("Messages a second").number(Some(producer.rate), rate) }
                { Field::new("Bytes each").number(Some(mean_size(producer).round()), size) }
            </div>
        </fieldset>
    })
}

pub fn add(cx: &Cx, state: &State, sources: &Sources) -> Html {
    let document = cx.editor.document();
    let is_exchange = |id: &Id| document.node(*id).and_then(Node::exchange).is_some();
    let selected = cx.editor.selection.nodes.first();
    let selected = selected.copied().filter(is_exchange);
    let picked = state
        .exchange
        .filter(|id| is_exchange(id) || sources.exchanges.contains(id));
    let picked = picked.or(selected);
    let chosen = picked.unwrap_or(sources.exchanges[0]);
    let own = [chosen]
        .into_iter()
        .chain(selected.filter(|id| *id != chosen));
    let unlisted = own.filter(|id| !sources.exchanges.contains(id));
    let options: Vec<(String, String)> = unlisted
        .chain(sources.exchanges.iter().copied())
        .map(|id| {
            (
                id.0.to_string(),
                document.node(id).map_or("(default)", Node::label).into(),
            )
        })
        .collect();
    let sending = senders(document, document.node(chosen).map_or("", |it| &it.name));
    let (label, about) = match sending[..] {
        [] => ("Add traffic", NEW_PRODUCER.into()),
        [(only, _)] => (
            "Set traffic",
            format!(
                "This changes {}, which sends there already.",
                code(document.name(only))
            ),
        ),
        _ => (
            "Set traffic",
            "This is shared among the producers that send there already, as their rates are now."
                .into(),
        ),
    };
    let pick = choose(state, |choices, id: Text| {
        choices.exchange = id.parse().ok().map(Id);
        Ok(())
    });
    let rate = choose(state, |choices, rate| {
        checked_rate(rate).map(|rate| choices.rate = rate)
    });
    let size = choose(state, |choices, size| {
        checked_size(size).map(|size| choices.size = size)
    });
    let choices = **state;
    let submit = cx.run(move |handle, event: MouseEvent| {
        // A refused number stays in its field, and the last good one would be used in its place.
        if has_error(".new-traffic") {
            return;
        }
        let outcome = handle.attempt(Action::Edit(Edit::AddTraffic(
            chosen,
            choices.rate,
            choices.size,
        )));
        handle.report(outcome.map(|()| keep_focus_in_panel(&event)));
    });
    html! {
        <>
            { Field::new("Exchange").select(&options, &chosen.0.to_string(), pick) }
            <div class="two-up new-traffic">
                { Field::new("Messages a second").number(Some(choices.rate), rate) }
                { Field::new("Bytes each").number(Some(choices.size.into()), size) }
            </div>
            <div>{ styled_button("button", sending.is_empty().then_some(icons::PLUS), label, submit) }</div>
            { note(&about) }
        </>
    }
}
