//! A queue's limits, dead letters, type, lifetime and stack.

use yew::prelude::*;

use super::arguments::Arguments;
use super::{fields, help, more};
use crate::broker::ArgumentGroup;
use crate::document::{Id, Queue, stack};
use crate::editor::Action;
use crate::editor::edit::{Edit, NodeEdit, Recipe};
use crate::ui::Cx;
use crate::ui::widgets::{Field, Form, button, disclosure};

/// `only` is the queue, unless several are selected.
pub fn settings(form: &Form<NodeEdit>, only: Option<Id>, queue: &Queue) -> Html {
    let arguments = Arguments::new(form.part(NodeEdit::Arguments), &queue.arguments, only);
    let durable = Field::new("Durable").amqp("durable");
    let durable = durable.help("It survives a restart, with its persistent messages.");
    let auto_delete = Field::new("Auto-delete").amqp("auto_delete");
    let auto_delete = auto_delete.help("It is deleted when its last consumer leaves.");
    let exclusive = Field::new("Exclusive").amqp("exclusive");
    let exclusive = exclusive.help("Only the connection that declares it can read it. It is deleted when that closes, even if it is durable.");
    let server_named = Field::new("Named by the broker");
    let server_named = server_named.help("It is declared with an empty name, and gets one like `amq.gen-…`. The name here stands for that.");
    let lifetime = fields(&[
        form.toggle(durable, queue.durable, NodeEdit::Durable),
        form.toggle(auto_delete, queue.auto_delete, NodeEdit::AutoDelete),
        form.toggle(exclusive, queue.exclusive, NodeEdit::Exclusive),
        form.toggle(server_named, queue.server_named, NodeEdit::ServerNamed),
    ]);
    fields(&[
        arguments.sources(),
        more(&[
            arguments.group(ArgumentGroup::Limits),
            arguments.group(ArgumentGroup::DeadLetters),
            only.map(|id| disclosure("Retry and parking", retry(form.cx, id)))
                .unwrap_or_default(),
            arguments.group(ArgumentGroup::Delivery),
            disclosure("Lifetime", lifetime),
            only.map(|id| disclosure("Many like this", stack_size(form.cx, id)))
                .unwrap_or_default(),
            arguments.raw(),
        ]),
    ])
}

fn retry(cx: &Cx, id: Id) -> Html {
    let add = cx.on_edit(Edit::Recipe(id, Recipe::Retry));
    html! {
        <>
            { help("A rejected message waits 5 s and comes back. After 3 attempts, the consumer parks it.") }
            <div class="row">{ button("Add retry with delay and a parking queue", add) }</div>
        </>
    }
}

fn stack_size(cx: &Cx, id: Id) -> Html {
    let document = cx.editor.document();
    let lead = document.node(id).and_then(|node| node.stack);
    let size = lead.map_or(1, |lead| stack::members(document, lead).len());
    let form = Form::new(cx, move |size| Action::Edit(Edit::StackSize(id, size)));
    let field = Field::new("Queues in the stack");
    let field =
        field.help("Copies of this queue, each with its own bindings and consumers, drawn as one.");
    form.whole(field, Some(size as i64), |size| size)
}
