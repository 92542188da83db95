//! How a consumer works and acks, what it switches, and which keys it wants.

use std::mem::discriminant;

use yew::prelude::*;

use super::{fields, more, service};
use crate::broker::{StreamOffset, Text};
use crate::document::{Consumer, Device, Id, Reaction};
use crate::editor::edit::{ConsumerEdit, Edit, ROOMS, Recipe};
use crate::ui::widgets::{Field, Form, button, counted, disclosure};

const REACTIONS: [(&str, Reaction); 6] = [
    ("Ack", Reaction::Ack),
    ("Reject: nack without requeue", Reaction::Reject),
    ("Requeue: nack with requeue", Reaction::Requeue),
    (
        "Fail some of them",
        Reaction::Fail {
            percent: 50,
            requeue: false,
        },
    ),
    (
        "Fail the first attempts",
        Reaction::FailFirst {
            attempts: 2,
            requeue: false,
        },
    ),
    ("Wait for me to ack or nack", Reaction::Ask),
];

/// `only` is the consumer, unless several are selected.
pub fn settings(form: &Form<ConsumerEdit>, only: Option<Id>, consumer: &Consumer) -> Html {
    let service = form.part(ConsumerEdit::Service);
    let publishes = counted("Publishes and replies", consumer.publishes.len());
    let in_house = form.cx.editor.document().has_house() || consumer.actuator.is_some();
    let confirm = |id| {
        let onclick = form.cx.on_edit(Edit::Recipe(id, Recipe::Confirm));
        html! { <div class="row">{ button("Confirm to a status queue", onclick) }</div> }
    };
    let house = || {
        fields(&[
            actuator(form, consumer),
            only.map(confirm).unwrap_or_default(),
        ])
    };
    more(&[
        offset(form, consumer),
        disclosure("Work and acks", work(form, consumer)),
        disclosure(&publishes, service::publishes(&service, consumer)),
        disclosure("Giving up", service::give_up(&service, consumer)),
        disclosure("Prefetch and priority", turns(form, consumer)),
        html! { if in_house { { disclosure("In the house", house()) } } },
        disclosure("Wanted keys", wants(form, consumer)),
    ])
}

/// Only for a consumer that reads a stream.
fn offset(form: &Form<ConsumerEdit>, consumer: &Consumer) -> Html {
    let running = form.cx.editor.running();
    if consumer
        .queues
        .iter()
        .all(|id| running.stream(*id, 0).is_none())
    {
        return Html::default();
    }
    let options = [
        ("next", "next: only new messages"),
        ("first", "first: the whole log"),
        ("last", "last: the latest, then new ones"),
        ("", "An offset"),
    ];
    let chosen = consumer.offset.value();
    let choose = form.commit(|word: Text| {
        ConsumerEdit::Offset(StreamOffset::from_word(&word).unwrap_or(StreamOffset::At(0)))
    });
    let start = Field::new("Starts at").amqp("x-stream-offset");
    let start = start.help("It starts here each time it connects. A stream needs acks and a prefetch, so it always acks, with a prefetch of 100 unless you set one. A nack brings nothing back.");
    let number = chosen.as_int().map(|at| {
        form.whole(
            Field::new("Offset").help("The first message is 0."),
            Some(at),
            ConsumerEdit::OffsetNumber,
        )
    });
    let body = fields(&[
        start.select(&options, chosen.as_str().unwrap_or_default(), choose),
        number.unwrap_or_default(),
    ]);
    disclosure("Place in the stream", body)
}

fn work(form: &Form<ConsumerEdit>, consumer: &Consumer) -> Html {
    let time = Field::new("Work time, ms").help("It works on one message at a time.");
    let auto_ack = Field::new("Automatic acks").amqp("no_ack");
    let auto_ack =
        auto_ack.help("The broker forgets a message as it sends it, so a crash loses it.");
    let reaction = Field::new("When the work is done").ignored(consumer.auto_ack);
    let reaction = reaction.help(match consumer.auto_ack {
        true => "Choosing anything but Ack turns automatic acks off.",
        false => {
            "A rejected message is dead-lettered or lost. A requeued one goes back to its place."
        }
    });
    let is_chosen = |other: &Reaction| discriminant(other) == discriminant(&consumer.reaction);
    let chosen = REACTIONS.iter().find(|option| is_chosen(&option.1));
    let options = REACTIONS.map(|(label, _)| (label, label));
    let choose = form.commit(|label: Text| {
        let option = REACTIONS.iter().find(|option| *option.0 == *label);
        ConsumerEdit::Reaction(option.map_or(Reaction::Ack, |option| option.1))
    });
    fields(&[
        form.whole(time, Some(consumer.work_ms.into()), ConsumerEdit::WorkMs),
        form.toggle(auto_ack, consumer.auto_ack, ConsumerEdit::AutoAck),
        reaction.select(&options, chosen.map_or("", |option| option.0), choose),
        failures(form, consumer),
    ])
}

fn failures(form: &Form<ConsumerEdit>, consumer: &Consumer) -> Html {
    let how_many = match consumer.reaction {
        Reaction::Fail { percent, .. } => {
            let share = Field::new("Failures, %").ignored(consumer.auto_ack);
            let share = share.help("The drawing's seed picks them, so every run is the same.");
            form.whole(share, Some(percent.into()), ConsumerEdit::FailPercent)
        }
        Reaction::FailFirst { attempts, .. } => {
            let first = Field::new("Attempts that fail").ignored(consumer.auto_ack);
            let first = first.help(
                "For each message. It gets another if it is requeued, or dead-lettered back.",
            );
            form.whole(first, Some(attempts.into()), ConsumerEdit::FailAttempts)
        }
        _ => return Html::default(),
    };
    let again = Field::new("Requeue the failures").amqp("requeue");
    let again = again
        .help("Otherwise they are rejected.")
        .ignored(consumer.auto_ack);
    fields(&[
        how_many,
        form.toggle(again, consumer.requeues(), ConsumerEdit::FailRequeue),
    ])
}

fn turns(form: &Form<ConsumerEdit>, consumer: &Consumer) -> Html {
    let prefetch = Field::new("Prefetch")
        .amqp("prefetch_count")
        .placeholder("0: unlimited");
    let prefetch = prefetch
        .ignored(consumer.auto_ack)
        .help(match consumer.auto_ack {
            true => "No effect while acks are automatic. Turn them off under Work and acks.",
            false => "The most unacked messages that it may hold from each queue.",
        });
    let priority = Field::new("Consumer priority").amqp("x-priority");
    let priority = priority.help("Lower ones get a message only when the higher ones are full.");
    let limit = Some(consumer.prefetch.into()).filter(|limit| *limit > 0);
    fields(&[
        form.whole(prefetch, limit, ConsumerEdit::Prefetch),
        form.whole(priority, Some(consumer.priority), ConsumerEdit::Priority),
    ])
}

fn actuator(form: &Form<ConsumerEdit>, consumer: &Consumer) -> Html {
    let mut devices = vec![("", "Nothing")];
    devices.extend(Device::ALL.map(|device| (device.name(), device.name())));
    let actuator = consumer.actuator.as_ref();
    let chosen = actuator.map_or("", |own| own.device.name());
    let commit = form.commit(|name: Text| {
        ConsumerEdit::Device(Device::ALL.into_iter().find(|it| *it.name() == *name))
    });
    let device = Field::new("Switches");
    let device = device.help("A key such as `house.garage.light` names its own room and device. The body says `On` or `Off`.");
    let room =
        actuator.map(|own| form.select(Field::new("Room"), &ROOMS, &own.room, ConsumerEdit::Room));
    fields(&[
        device.select(&devices[..], chosen, commit),
        room.unwrap_or_default(),
    ])
}

fn wants(form: &Form<ConsumerEdit>, consumer: &Consumer) -> Html {
    let field = Field::new("Keys it really wants")
        .mono()
        .placeholder("all of them");
    let field = field.help("One topic pattern on each line. Routing ignores this: Capacity uses it to show what is delivered in vain.");
    field.area(&consumer.wants.join("\n"), form.commit(ConsumerEdit::Wants))
}
