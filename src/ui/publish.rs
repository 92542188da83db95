//! The one place to publish from, with the producer's script beside it.

use yew::prelude::*;

use super::widgets::{
    Field, Form, close_menus, counted, has_error, icon, icons, menu, styled_button, value_of,
};
use super::{Cx, dom};
use crate::broker::{Text, predeclared};
use crate::document::json::show_value;
use crate::document::wiring::{shortened, visible};
use crate::document::{Draft, grouped};
use crate::editor::Action;
use crate::editor::edit::MessageEdit;
use crate::explain;
use crate::order::Order;

const MOST_CHIPS: usize = 24;

pub fn view(cx: &Cx) -> Html {
    let draft = &cx.editor.composer.draft;
    let onsubmit = cx.run(|handle, event: SubmitEvent| {
        event.prevent_default();
        if has_error(".publish") {
            return;
        }
        let draft = handle.editor().composer.draft.clone();
        close_menus(None);
        handle.send(Action::Publish(draft));
    });
    let onfocusout = cx.run(|handle, event: FocusEvent| {
        if dom::closest(event.related_target(), ".publish").is_none()
            && dom::within(&event, ".publish")
        {
            handle.send(Action::Preview(false));
        }
    });
    let typing = |edit: fn(Text) -> MessageEdit| {
        cx.run(move |handle, event: InputEvent| handle.send(Action::Revise(edit(value_of(&event)))))
    };
    let form = &Form::new(cx, Action::Revise);
    let forecast = cx.editor.forecast();
    let padded = draft.routing_key.trim() != &*draft.routing_key;
    html! {
        <>
            <form class="publish" novalidate=true {onsubmit} {onfocusout}>
                <div class="publish-exchange">{ exchange_field(form) }</div>
                <div class="field mono publish-key">
                    <div class="field-label">
                        <label for="routing-key">{ "Routing key" }</label>
                        <span id="forecast" class={classes!("forecast", forecast.as_ref().map(|f| if f.0 { "good" } else { "bad" }))}>
                            { padded.then_some("has a stray space; ") }{ forecast.map(|f| f.1) }
                        </span>
                    </div>
                    <input id="routing-key" value={draft.routing_key.clone()} placeholder="empty"
                        aria-describedby="forecast" autocomplete="off" autocapitalize="off" spellcheck="false"
                        enterkeyhint="send" onfocus={cx.run(|handle, _| handle.send(Action::Preview(true)))}
                        oninput={typing(MessageEdit::Key)} />
                </div>
                <div class="field publish-body">
                    <div class="field-label"><label for="body">{ "Body" }</label></div>
                    <input id="body" value={draft.body.clone()} autocomplete="off" enterkeyhint="send"
                        oninput={typing(MessageEdit::Body)} />
                </div>
                { options(form) }
                <button type="submit" class="button primary">{ "Publish" }{ icon(icons::ENTER) }</button>
                if cx.editor.composer.previewing { { suggestions(cx) } }
            </form>
            { script(cx) }
        </>
    }
}

fn exchange_field<'a>(form: &Form<'a, MessageEdit>) -> Html {
    let cx = form.cx;
    let chosen = &*cx.editor.composer.draft.exchange;
    let mut names = cx.editor.exchange_choices(Some(chosen));
    names.order_by_key(|name| (predeclared(name).is_some(), *name));
    let option = |name: &&'a str| (*name, if name.is_empty() { "(default)" } else { *name });
    let options: Vec<_> = names.iter().map(option).collect();
    Field::new("To exchange").select(&options, chosen, form.commit(MessageEdit::Exchange))
}

fn options(form: &Form<MessageEdit>) -> Html {
    let draft = &form.cx.editor.composer.draft;
    let flags = [
        draft.mandatory,
        draft.persistent,
        draft.priority.is_some(),
        draft.expiration.is_some(),
        draft.reply_to.is_some(),
        draft.correlation_id.is_some(),
    ];
    let set = draft.headers.len() + flags.iter().filter(|set| **set).count();
    let fields = html! {
        <div class="stack">
            { Field::new("Headers").help("`1` is a number and `\"1\"` is text. `CC` and `BCC` take a list of further keys.")
                .pairs(&draft.headers, form.commit(MessageEdit::Headers)) }
            { Field::new("Mandatory").amqp("mandatory").help("If it reaches no queue, send it back.")
                .toggle(draft.mandatory, form.commit(MessageEdit::Mandatory)) }
            { Field::new("Persistent").amqp("delivery_mode 2").help("In a durable queue, it survives a restart.")
                .toggle(draft.persistent, form.commit(MessageEdit::Persistent)) }
            <div class="two-up">
                { form.whole(Field::new("Expiration, ms").placeholder("never"), draft.expiration, MessageEdit::Expiration) }
                { form.whole(Field::new("Priority").placeholder("0"), draft.priority.map(i64::from), MessageEdit::Priority) }
            </div>
            <div class="two-up">
                { form.text(Field::new("Reply to").mono(), draft.reply_to.as_deref().unwrap_or_default(), MessageEdit::ReplyTo) }
                { form.text(Field::new("Correlation id").mono(), draft.correlation_id.as_deref().unwrap_or_default(), MessageEdit::CorrelationId) }
            </div>
        </div>
    };
    html! { <div class="publish-options">{ menu(&counted("Headers, options", set).replace(" (", "\u{a0}("), fields) }</div> }
}

fn suggestions(cx: &Cx) -> Html {
    let draft = &cx.editor.composer.draft;
    if cx.editor.hides_preview() {
        return Html::default();
    }
    let producers = cx.editor.document().producers();
    let scripts = producers.flat_map(|it| &it.2.messages).take(MOST_CHIPS);
    let known: Vec<&str> = scripts.map(|draft| &*draft.routing_key).collect();
    let routes = cx.editor.routes();
    let keys = explain::suggest_keys(routes, &draft.exchange, &draft.routing_key, &known, 4);
    let keys = keys.into_iter().filter(|key| *key != *draft.routing_key);
    let chips: Vec<Html> = keys
        .map(|key| {
            let label = shortened(&visible(&key), 40);
            let choose = cx.on(Action::Revise(MessageEdit::Key(key.into())));
            styled_button("chip", None, &label, choose)
        })
        .collect();
    html! {
        if !chips.is_empty() {
            // The field keeps the focus, so that Enter still sends.
            <div class="suggestions" role="group" aria-label="Suggested keys" onmousedown={|event: MouseEvent| event.prevent_default()}>
                <span class="muted small">{ "Bound keys" }</span>
                { chips }
            </div>
        }
    }
}

/// What tells one message of a script from the next.
fn chip_label(draft: &Draft, script: &[Draft]) -> String {
    let others = script.iter().take(MOST_CHIPS);
    let namesakes = others.filter(|it| it.routing_key == draft.routing_key);
    let namesakes: Vec<&Draft> = namesakes.collect();
    let mut headers = draft.headers.iter();
    let own_header = headers.find(|(name, value)| {
        namesakes
            .iter()
            .any(|it| it.headers.get(name) != Some(value))
    });
    let detail = match own_header {
        _ if namesakes.iter().any(|it| it.body != draft.body) => draft.body.to_string(),
        Some((name, value)) => format!("{name} = {}", show_value(value)),
        None if draft.routing_key.is_empty() => draft.body.to_string(),
        None => String::new(),
    };
    let parts = [&*draft.routing_key, &detail].map(|part| shortened(part, 32));
    match parts.join(" ").trim() {
        "" => visible(""),
        label => label.into(),
    }
}

fn script(cx: &Cx) -> Html {
    let editor = &*cx.editor;
    let (document, composer) = (editor.document(), &editor.composer);
    let id = composer.producer_for(document, &composer.draft.exchange);
    let producer = id.and_then(|id| document.node(id)?.producer());
    let messages = producer.map_or(&[][..], |producer| &producer.messages);
    let view = id
        .map(|id| editor.running().producer(id))
        .unwrap_or_default();
    let chip = |(place, draft): (usize, &Draft)| {
        let latest = view.sent > 0
            && (view.playing || editor.screen.presenting)
            && (place + 1) % messages.len() == view.next % messages.len();
        let onclick = cx.on_send(draft.clone());
        html! {
            <button type="button" class={classes!("chip", latest.then_some("current"))} title={format!("Send “{}”", shortened(&draft.body, 80))} {onclick}>
                { chip_label(draft, messages) }
            </button>
        }
    };
    let scripted = document.producers().any(|it| !it.2.messages.is_empty());
    let (mark, label) = if editor.is_playing() {
        (icons::STOP, "Stop")
    } else {
        (icons::PLAY, "Play")
    };
    let keep = cx.run(|handle, _| {
        if !has_error(".publish") {
            handle.send(Action::Keep);
        }
    });
    let chips = html! {
        <div class="script-messages">
            { for messages.iter().enumerate().take(MOST_CHIPS).map(chip) }
            if messages.len() > MOST_CHIPS {
                <span class="muted small">{ format!("and {} more", grouped((messages.len() - MOST_CHIPS) as u64)) }</span>
            }
            { styled_button("chip keep", Some(icons::PLUS), if messages.is_empty() { "Keep this message in a script" } else { "Keep" }, keep) }
        </div>
    };
    html! {
        <div class="script">
            if scripted { { styled_button("button play", Some(mark), label, cx.on(Action::PlayAll)) } }
            { if editor.screen.presenting { chips } else { menu("Script", chips) } }
        </div>
    }
}
