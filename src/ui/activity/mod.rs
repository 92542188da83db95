//! What a node is doing now. The inspector shows this with the node's settings.

mod chart;
mod consumer;
mod queue;

use yew::prelude::*;

use super::Cx;
use super::widgets::{prose, section, styled_button};
use crate::document::{Id, Kind, grouped};
use crate::editor::Action;
use crate::sim::Input;

pub fn view(cx: &Cx, id: Id) -> Html {
    let parts = match cx.editor.document().node(id).map(|node| &node.kind) {
        Some(Kind::Queue(_)) => queue::view(cx, id),
        Some(Kind::Consumer(settings)) => consumer::view(cx, id, settings),
        Some(Kind::Producer(_)) => producer(cx, id),
        Some(Kind::Exchange(_)) => exchange(cx, id),
        _ => Html::default(),
    };
    html! { <div class="live">{ ghost(cx, id) }{ parts }</div> }
}

fn ghost(cx: &Cx, id: Id) -> Option<Html> {
    let ghost = cx.editor.ghosts().get(&id)?;
    let body = html! {
        <>
            <p class="callout">{ prose(&ghost.reason) }</p>
            if ghost.redeclarable {
                <div class="row">{ run(cx, "button small primary", "Redeclare", Input::Redeclare(id)) }</div>
            }
        </>
    };
    Some(section("Not on the broker", body))
}

fn producer(cx: &Cx, id: Id) -> Html {
    let view = cx.editor.running().producer(id);
    if view.sent == 0 && !view.blocked {
        return Html::default();
    }
    let notes = [
        (
            view.blocked,
            "Blocked: the broker holds as many messages as it can. Consume or purge some.",
        ),
        (
            view.returned > 0,
            "A returned message was `mandatory`, and reached no queue.",
        ),
        (
            view.nacked > 0,
            "A nacked message was refused by a full queue. Other queues may still have it.",
        ),
    ];
    let body = html! {
        <>
            { counts(&[("sent", view.sent, ""), trouble("returned", view.returned), trouble("nacked", view.nacked)]) }
            { for notes.iter().filter(|(applies, _)| *applies).map(|(_, text)| note(text)) }
            { losses(cx, id) }
        </>
    };
    section("So far", body)
}

fn exchange(cx: &Cx, id: Id) -> Html {
    let (view, dropped) = (
        cx.editor.running().exchange(id),
        cx.editor.running().lost(id),
    );
    if view.received + dropped == 0 {
        return Html::default();
    }
    let mut shown = vec![
        ("received", view.received, ""),
        ("passed on", view.routed, ""),
        trouble("dropped", dropped),
    ];
    shown.extend((view.returned > 0).then_some(trouble("returned", view.returned)));
    section(
        "So far",
        html! { <>{ counts(&shown) }{ losses(cx, id) }</> },
    )
}

/// A label, a number and a class.
type Count = (&'static str, u64, &'static str);

fn trouble(label: &'static str, number: u64) -> Count {
    (label, number, if number > 0 { "bad" } else { "" })
}

fn counts(counts: &[Count]) -> Html {
    let count = |&(label, number, class): &Count| {
        html! { <div {class}><dt>{ label }</dt><dd>{ grouped(number) }</dd></div> }
    };
    html! { <dl class="live-counts">{ for counts.iter().map(count) }</dl> }
}

fn losses(cx: &Cx, id: Id) -> Option<Html> {
    let losses = cx.editor.running().losses(id);
    let items = losses.iter().map(|(loss, number)| {
        let label = format!("{}: {}", loss.label(), grouped(*number));
        html! { <li>{ badge("bad", &label) }{ prose(loss.reason()) }</li> }
    });
    (!losses.is_empty())
        .then(|| html! { <ul class="live-list small" aria-label="Lost here">{ for items }</ul> })
}

fn badge(tone: &'static str, text: &str) -> Html {
    html! { <span class={classes!("badge", tone)}>{ text }</span> }
}

fn note(text: &str) -> Html {
    html! { <p class="muted small">{ prose(text) }</p> }
}

fn run(cx: &Cx, class: &'static str, label: &str, input: Input) -> Html {
    styled_button(class, None, label, cx.on(Action::Run(input)))
}
