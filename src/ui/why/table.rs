//! A producer's messages against queues, and what another type of exchange would change.

use yew::prelude::*;

use super::{PartState, block, card, line, option, options, queues};
use crate::broker::{ExchangeType, Message, QueueId};
use crate::document::json::show_value;
use crate::document::wiring::{name_lines, shortened, visible};
use crate::document::{Id, Node, code, count};
use crate::editor::Action;
use crate::editor::edit::{Edit, NodeEdit};
use crate::explain::{Cell, Row, routing_table, type_name, why};
use crate::ui::Cx;
use crate::ui::widgets::{icons, styled_button};

const COLUMNS: usize = 8;

pub fn view(cx: &Cx, state: &PartState, producer: Id) -> Html {
    let (editor, routes) = (&*cx.editor, cx.editor.routes());
    let drafts = editor.document().node(producer).and_then(Node::producer);
    let drafts = drafts.map_or(&[][..], |producer| &producer.messages);
    if drafts.is_empty() {
        return line(
            "muted",
            "Once this producer has messages, a table shows where each would go.",
        );
    }
    let (shown, more) = state.page(0, drafts.len(), 12, 25);
    let messages: Vec<Message> = drafts
        .iter()
        .zip(1..=shown as u64)
        .map(|(draft, serial)| draft.to_message(serial))
        .collect();
    let search = &state.choices.search;
    let table = routing_table(routes, &messages, editor.baseline(), search, COLUMNS);
    let names: Vec<&str> = table
        .queues
        .iter()
        .map(|queue| &*routes.queue(*queue).name)
        .collect();

    let row = |(message, row): (&Message, &Row)| {
        let label = row_label(message);
        let cell = |(column, Cell { reached, changed }): (usize, &Cell)| {
            let place = Some((message.serial, table.queues[column].0 as usize));
            let is_open = state.choices.picked == place;
            let verb = if *reached { "reaches" } else { "misses" };
            let meaning = format!(
                "{label} {verb} {}{}",
                names[column],
                if *changed { ", changed" } else { "" }
            );
            html! {
                <td class={changed.then_some("changed")}>
                    <button type="button" aria-pressed={is_open.to_string()}
                        onclick={state.on(move |choices| choices.picked = place.filter(|_| !is_open))}>
                        { card::mark(*reached, &meaning) }
                    </button>
                </td>
            }
        };
        html! {
            <tr>
                <th scope="row" class={(row.outcome == Ok(0)).then_some("lost")}>{ &label }</th>
                { for row.cells.iter().enumerate().map(cell) }
            </tr>
        }
    };
    let grid = html! {
        <table aria-label="Routing table">
            <tr>
                <th scope="col">{ "Message" }</th>
                for name in &names { <th scope="col" title={name.to_string()}>{ name_lines(name, 7.0, 3).join("\n") }</th> }
            </tr>
            { for messages.iter().zip(&table.rows).map(row) }
        </table>
    };

    let mut captions = Vec::new();
    if table.hidden > 0 {
        captions.push(format!(
            "There is no room for {}.",
            count(table.hidden as u64, "more queue")
        ));
    }
    let refusal = table.rows.iter().find_map(|row| row.outcome.as_ref().err());
    captions.extend(refusal.map(|reason| format!("A message would be refused. {reason}")));
    let opened = state.choices.picked.and_then(|(serial, queue)| {
        let (message, queue) = (messages.get(serial as usize - 1)?, QueueId(queue as u32));
        let routing = routes
            .route(message)
            .ok()
            .filter(|_| table.queues.contains(&queue))?;
        let why = why(routes, message, &routing);
        Some(queues::explained(cx, &why, Some(&why), message, queue))
    });
    if opened.is_none() {
        captions.push(
            if names.is_empty() {
                "No queue to show."
            } else {
                "Choose a cell to see its reason."
            }
            .into(),
        );
    }
    let rows = match shown < drafts.len() {
        true => format!("the first {shown} messages"),
        false => "these messages".into(),
    };
    let changes = match (editor.baseline(), table.changes) {
        (None, _) => String::new(),
        (Some(_), 0) => format!("The last change of type made no difference to {rows}."),
        (Some(_), changes) => format!(
            "{} changed with the last change of type, for {rows}.",
            count(changes as u64, "cell")
        ),
    };
    let parts = [
        what_if(cx, &messages),
        if table.hidden > 0 || !search.is_empty() {
            state.search_box("Find a queue in the table")
        } else {
            Html::default()
        },
        block("why-grid", &[grid]),
        more,
        line(
            if table.changes > 0 {
                "why-changes"
            } else {
                "muted"
            },
            &changes,
        ),
        line("muted", &captions.join(" ")),
        opened.unwrap_or_default(),
        styled_button(
            "button small",
            Some(icons::RESTART),
            "Replay",
            cx.on(Action::Replay),
        ),
    ];
    block("why-table", &parts)
}

/// The key; with headers too, or else the body, where there is no key to tell messages apart.
fn row_label(message: &Message) -> String {
    let mut parts = vec![message.routing_key.to_string()];
    parts.extend(
        message
            .headers
            .iter()
            .take(3)
            .map(|(name, value)| format!("{name}={}", show_value(value))),
    );
    parts.retain(|part| !part.is_empty());
    match &parts[..] {
        [] => format!("{} {}", visible(""), shortened(&message.body, 24)),
        [key] if message.headers.is_empty() => visible(key),
        _ => shortened(&parts.join(" "), 80),
    }
}

/// A switch of type for the first few drawn exchanges that the messages go to.
fn what_if(cx: &Cx, messages: &[Message]) -> Html {
    let document = cx.editor.document();
    let switch = |(id, node, kind): (Id, &Node, ExchangeType)| {
        // Binding keys are no weights, so consistent hash is only ever a type to come back to.
        let was_hash = cx.editor.baseline().is_some_and(|routes| {
            let earlier = routes.find_exchange(&node.name);
            earlier.is_some_and(|id| routes.exchange(id).kind == ExchangeType::ConsistentHash)
        });
        let offered = ExchangeType::ALL
            .into_iter()
            .filter(|other| *other != ExchangeType::ConsistentHash || *other == kind || was_hash);
        let button = |other: ExchangeType| {
            let retype = NodeEdit::ExchangeType(other.name().into());
            let onclick = cx.on_edit(Edit::Nodes(vec![id], retype));
            option(type_name(other), other == kind, onclick)
        };
        let question = line("", &format!("What if {} were…", code(&node.name)));
        let buttons = options(
            &format!("What if {} were", node.name),
            offered.map(button).collect(),
        );
        [question, buttons]
    };
    let used = document.exchanges().filter_map(|(id, node, exchange)| {
        let is_used = messages.iter().any(|message| message.exchange == node.name);
        let is_own = crate::broker::predeclared(&node.name).is_none();
        Some((id, node, ExchangeType::from_name(&exchange.type_name)?))
            .filter(|_| is_used && is_own)
    });
    used.take(3).flat_map(switch).collect()
}
