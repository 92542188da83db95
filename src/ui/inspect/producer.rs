//! A producer's script: its messages, their order and its pace.

use yew::prelude::*;

use super::{PanelState, fields, help, more};
use crate::document::wiring::shortened;
use crate::document::{Draft, Id, Producer, grouped, limits};
use crate::editor::Action;
use crate::editor::edit::{MessageEdit, ProducerEdit};
use crate::sim::Input;
use crate::ui::why;
use crate::ui::widgets::{
    Field, Form, disclosure, icon_button, icon_button_if, icons, key_text, section, styled_button,
};

const SEND: &str = "M17 3 3 8.5l5.5 3L11.5 17Zm0 0-8.5 8.5";

pub fn script(form: &Form<ProducerEdit>, id: Id, producer: &Producer, state: &PanelState) -> Html {
    let (cx, messages) = (form.cx, &producer.messages);
    let row = |index: usize| {
        let draft = &messages[index];
        let label = html! {
            <>
                <span class="entry-lead">{ index + 1 }{ " " }</span>
                { key_text(&draft.routing_key) }
                <span class="muted">{ " " }{ shortened(&draft.body, 60) }</span>
            </>
        };
        let publish = Input::Publish {
            producer: Some(id),
            draft: draft.clone(),
        };
        let send = cx.run(move |handle, _| {
            handle.send(Action::Pause(false));
            handle.send(Action::Run(publish.clone()));
        });
        (
            label,
            icon_button(SEND, &format!("Send message {}", index + 1), send),
        )
    };
    let first = producer.exchanges.first();
    let fresh = messages.last().cloned().unwrap_or_else(|| Draft {
        exchange: first.map_or("", |id| cx.editor.document().name(*id)).into(),
        ..Draft::default()
    });
    let add = form.click(ProducerEdit::AddMessage(fresh));
    let add = state.choose(Some(messages.len()), add);
    let chosen = state.chosen().filter(|index| *index < messages.len());
    let body = html! {
        <>
            { state.list(messages.len(), &row) }
            if messages.is_empty() { { help("Its messages can be sent one by one, in order, or over and over.") } }
            if let Some(index) = chosen { { message(form, messages, index, state) } }
            if messages.len() < limits::SCRIPT_MESSAGES {
                <div class="row">{ styled_button("button", Some(icons::PLUS), "Add a message", add) }</div>
            }
        </>
    };
    section("Script", body)
}

fn message(
    script: &Form<ProducerEdit>,
    messages: &[Draft],
    index: usize,
    state: &PanelState,
) -> Html {
    let draft = &messages[index];
    let form = script.part(move |edit| ProducerEdit::Message(index, edit));
    let length = messages.len();
    let shift = |to: usize, mark, label| {
        let swap = script.click(ProducerEdit::SwapMessages(index, to));
        icon_button_if(to < length, mark, label, state.choose(Some(to), swap))
    };
    let remove = script.click(ProducerEdit::RemoveMessage(index));
    let remove = state.choose(Some(index.min(length.saturating_sub(2))), remove);
    let exchanges = form.cx.editor.exchange_options(Some(&draft.exchange));
    let exchange = form.commit(MessageEdit::Exchange);
    let key = Field::exact("Key", &draft.routing_key, "")
        .amqp("routing_key")
        .placeholder("empty");
    let body = fields(&[
        Field::new("Exchange").select(&exchanges[..], &draft.exchange, exchange),
        form.text(key, &draft.routing_key, MessageEdit::Key),
        form.text(Field::new("Message body"), &draft.body, MessageEdit::Body),
        disclosure("Headers and properties", properties(&form, draft)),
    ]);
    html! {
        <div class="inspect-card stack">
            <div class="inspect-title">
                <h3>{ format!("Message {}", index + 1) }</h3>
                { shift(index.wrapping_sub(1), icons::UP, "Move earlier") }
                { shift(index + 1, icons::DOWN, "Move later") }
                { icon_button(icons::TRASH, "Remove the message", remove) }
            </div>
            <div><div key={index} class="stack">{ body }</div></div>
        </div>
    }
}

fn properties(form: &Form<MessageEdit>, draft: &Draft) -> Html {
    let headers = Field::new("Message headers");
    let headers = headers
        .help("`1` is a number and `\"1\"` is text. `CC` and `BCC` take a list of further keys.");
    let mandatory = Field::new("Mandatory")
        .amqp("mandatory")
        .help("If it reaches no queue, it comes back.");
    let persistent = Field::new("Persistent").amqp("delivery_mode 2");
    let persistent = persistent.help("In a durable queue, it survives a restart.");
    let expiration = Field::new("Expiration, ms")
        .amqp("expiration")
        .placeholder("never");
    let expiration =
        expiration.help("Its own TTL. It leaves only once it is at the head of its queue.");
    let priority = Field::new("Priority").amqp("priority").placeholder("0");
    let priority = priority.help("Counts only in a queue that has `x-max-priority`.");
    let correlation = Field::new("Correlation id").amqp("correlation_id").mono();
    let correlation =
        correlation.help("A reply carries it back. A consistent-hash exchange can hash it.");
    let reply_to = Field::new("Reply to").amqp("reply_to").mono();
    let reply_to = reply_to.help("The queue that a consumer sends its reply to.");
    let size = Field::new("Size, bytes").placeholder(&grouped(draft.body.len() as u64));
    let size = size.help("What Capacity counts for it, in place of the body's length.");
    let rank = draft.priority.map(i64::from);
    let id = draft.correlation_id.as_deref().unwrap_or_default();
    fields(&[
        headers.pairs(&draft.headers, form.commit(MessageEdit::Headers)),
        form.toggle(mandatory, draft.mandatory, MessageEdit::Mandatory),
        form.toggle(persistent, draft.persistent, MessageEdit::Persistent),
        form.whole(expiration, draft.expiration, MessageEdit::Expiration),
        form.whole(priority, rank, MessageEdit::Priority),
        form.text(
            reply_to,
            draft.reply_to.as_deref().unwrap_or_default(),
            MessageEdit::ReplyTo,
        ),
        form.text(correlation, id, MessageEdit::CorrelationId),
        form.whole(size, draft.size.map(i64::from), MessageEdit::Size),
    ])
}

pub fn settings(form: &Form<ProducerEdit>, id: Id, producer: &Producer) -> Html {
    let rate =
        Field::new("Messages a second").help("The pace of its script, here and in Capacity.");
    let repeat = Field::new("Repeat").help("The script starts again when it ends.");
    let estimate =
        Field::new("Only an estimate").help("Capacity counts it, and exported code leaves it out.");
    let pace = fields(&[
        rate.number(Some(producer.rate), form.commit(ProducerEdit::Rate)),
        form.toggle(repeat, producer.repeat, ProducerEdit::Repeat),
        form.toggle(estimate, producer.estimate, ProducerEdit::Estimate),
    ]);
    fields(&[
        more(&[disclosure("Rate and repeat", pace)]),
        routing(form, id, producer),
    ])
}

fn routing(form: &Form<ProducerEdit>, id: Id, producer: &Producer) -> Html {
    match producer.messages.is_empty() {
        true => Html::default(),
        false => section("Where its messages go", why::table(form.cx, id)),
    }
}
