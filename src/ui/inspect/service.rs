//! What a consumer publishes, and when it gives up.

use yew::prelude::*;

use super::{fields, help};
use crate::broker::Text;
use crate::document::Consumer;
use crate::document::service::{Publish, When};
use crate::document::wiring::Ends;
use crate::editor::Action;
use crate::editor::edit::{ConsumerEdit, Edit, NodeEdit, PublishEdit, ServiceEdit, likely_publish};
use crate::ui::Cx;
use crate::ui::widgets::{Field, Form, disclosure, icon_button, icons, styled_button};

const MOST_QUEUES: usize = 300;

pub fn publishes(form: &Form<ServiceEdit>, consumer: &Consumer) -> Html {
    let editor = &form.cx.editor;
    let exchange = &editor.composer.draft.exchange;
    let publish = likely_publish(editor.document(), consumer, exchange);
    let reply = Publish {
        reply: true,
        ..Publish::to("", "")
    };
    let add = |label, publish| {
        let onclick = form.click(ServiceEdit::Add(publish));
        styled_button("button", Some(icons::PLUS), label, onclick)
    };
    html! {
        <>
            { for (0..consumer.publishes.len()).map(|index| card(form, consumer, index)) }
            if consumer.publishes.is_empty() {
                { help("When it has handled a message, it can publish another. Dragging from it to an exchange does the same.") }
            }
            <div class="row">{ add("Publish", publish) }{ add("Reply", reply) }</div>
        </>
    }
}

/// The settings that a wire from a consumer stands for.
pub fn along(cx: &Cx, ends: Ends) -> Option<Html> {
    let document = cx.editor.document();
    let (consumer, target) = (
        document.node(ends.from)?.consumer()?,
        document.node(ends.to)?,
    );
    let form = Form::new(cx, move |edit| {
        let edit = NodeEdit::Consumer(ConsumerEdit::Service(edit));
        Action::Edit(Edit::Nodes(vec![ends.from], edit))
    });
    let own = (0..consumer.publishes.len()).filter(|at| consumer.publishes[*at].goes_to(target));
    let parks = consumer.give_up.iter().filter(|it| it.goes_to(target));
    let parks = parks.map(|_| give_up(&form, consumer));
    Some(
        own.map(|index| card(&form, consumer, index))
            .chain(parks)
            .collect(),
    )
}

fn card(all: &Form<ServiceEdit>, consumer: &Consumer, index: usize) -> Html {
    let publish = &consumer.publishes[index];
    let form = all.part(move |edit| ServiceEdit::Change(index, edit));
    let times = ["It succeeds", "An attempt fails", "It gives up"];
    let times: Vec<_> = When::ALL.map(When::name).into_iter().zip(times).collect();
    let when = Field::new("When").help(match publish.when {
        When::Failure if consumer.nacked_percent(consumer.requeues()) == 0 => {
            "It never fails by itself. Choose how it does under Work and acks."
        }
        When::GivingUp if consumer.give_up.is_none() => {
            "It never gives up. Set when it does under Giving up."
        }
        _ => "",
    });
    let choose = |name: Text| PublishEdit::When(When::from_name(&name).unwrap_or_default());
    let address = match publish.reply {
        true => {
            help("It goes to the queue in the request's `reply_to`, with its `correlation_id`.")
        }
        false => {
            let exchanges = form.cx.editor.exchange_options(Some(&publish.exchange));
            let exchange = form.commit(PublishEdit::Exchange);
            let about = "`{key}` is the incoming key, and `{1}`, `{2}`… are its words.";
            let key = Field::exact("With the key", &publish.key, about).placeholder("empty");
            fields(&[
                Field::new("Exchange").select(&exchanges[..], &publish.exchange, exchange),
                form.text(key.amqp("routing_key"), &publish.key, PublishEdit::Key),
            ])
        }
    };
    let body = Field::new("With the body").help("`{body}` is the incoming body.");
    let headers = Field::new("With the headers");
    let headers = headers.pairs(&publish.headers, form.commit(PublishEdit::Headers));
    let title = if publish.reply { "Reply" } else { "Publish" };
    html! {
        <div class="inspect-card stack">
            <div class="inspect-title">
                <h3>{ title }</h3>
                { icon_button(icons::TRASH, &format!("Remove this {}", title.to_ascii_lowercase()), all.click(ServiceEdit::Remove(index))) }
            </div>
            { when.select(&times[..], publish.when.name(), form.commit(choose)) }
            { address }
            { form.text(body, &publish.body, PublishEdit::Body) }
            { disclosure("Headers", headers) }
        </div>
    }
}

pub fn give_up(form: &Form<ServiceEdit>, consumer: &Consumer) -> Html {
    let limit = consumer.give_up.as_ref();
    let after = Field::new("Give up after attempts").placeholder("never");
    let after = after
        .ignored(consumer.auto_ack)
        .help(match consumer.requeues() {
            true => "A requeue leaves no count on a message, so the consumer keeps its own.",
            false => {
                "It reads the count in `x-death`, and acks the last failure to end the retries."
            }
        });
    let chosen = limit.map_or("", |it| &it.queue);
    let queues = form.cx.editor.document().queues().take(MOST_QUEUES);
    let mut queues: Vec<(&str, &str)> = queues.map(|it| (&*it.1.name, &*it.1.name)).collect();
    queues.insert(0, ("", "No queue"));
    if !queues.iter().any(|it| it.0 == chosen) {
        queues.push((chosen, chosen));
    }
    let park = Field::new("Park it in").ignored(consumer.auto_ack);
    let park = park.help("The consumer publishes a copy there, through the default exchange.");
    fields(&[
        form.whole(
            after,
            limit.map(|it| it.after.into()),
            ServiceEdit::GiveUpAfter,
        ),
        park.select(&queues[..], chosen, form.commit(ServiceEdit::ParkIn)),
    ])
}
