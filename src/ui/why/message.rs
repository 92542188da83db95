//! What became of one message, and what it carries.

use yew::prelude::*;

use super::{PartState, block, line};
use crate::broker::Message;
use crate::document::json::show_value;
use crate::document::wiring::shortened;
use crate::document::{count, seconds};
use crate::explain::{Moment, describe, folded_journey, remedy};
use crate::sim::{LogEvent, Loss, Record};
use crate::ui::Cx;
use crate::ui::widgets::{disclosure, prose, styled_button};

/// The journey's place among the part's lists, after the groups of queues.
const JOURNEY: usize = 7;

/// Each way in which a copy was lost, and what would have kept it. The routing tells of no route.
pub fn losses(record: &Record) -> Html {
    let (mut told, mut boxes) = (vec![Loss::NoRoute], Vec::new());
    for entry in &record.journey {
        let loss = match entry.what {
            LogEvent::Lost { loss, .. } => loss,
            LogEvent::Refused { .. } => Loss::Refused,
            _ => continue,
        };
        if !told.contains(&loss) {
            told.push(loss);
            let lines = [line("", &describe(entry)), line("", remedy(loss))];
            boxes.push(block("why-loss", &lines));
        }
    }
    boxes.into_iter().collect()
}

pub fn journey(cx: &Cx, state: &PartState, record: &Record) -> Html {
    let moment = |class: &'static str, time: &str, text: &str| {
        html! {
            <li {class}><span class="why-time">{ time }</span><span>{ prose(text) }</span></li>
        }
    };
    let told = folded_journey(&record.journey, !state.choices.unfolded);
    let (shown, more) = state.page(JOURNEY, told.len(), 20, 50);
    let mut moments = Vec::new();
    for Moment {
        at,
        text,
        trouble,
        folds,
    } in &told[..shown]
    {
        let class = if *folds {
            "folds"
        } else if *trouble {
            "trouble"
        } else {
            ""
        };
        moments.push(moment(class, &seconds(*at), text));
    }
    moments.extend(
        cx.editor
            .running()
            .underway(record.message.serial)
            .map(|text| moment("now", "now", text)),
    );
    html! {
        <section class="why-journey">
            <h2>{ "Journey" }</h2>
            <ol>{ moments }</ol>
            { more }
            if told.len() < record.journey.len() {
                { styled_button("button small quiet why-more", None, "Show every step", state.on(|choices| choices.unfolded = true)) }
            }
            { line("muted", if record.abridged { "Some steps are left out: there were too many to keep." } else { "" }) }
        </section>
    }
}

pub fn properties(message: &Message) -> Html {
    const MOST_LETTERS: usize = 4_000;
    let mut rows = Vec::new();
    let mut row = |name: &str, value: Option<&str>| {
        if let Some(value) = value {
            rows.push(html! { <><dt>{ name }</dt><dd>{ shortened(value, MOST_LETTERS) }</dd></> });
        }
    };
    row(
        "body",
        Some(if message.body.is_empty() {
            "(empty)"
        } else {
            &message.body
        }),
    );
    row(
        "delivery_mode",
        Some(if message.persistent {
            "2 (persistent)"
        } else {
            "1 (transient)"
        }),
    );
    row("mandatory", message.mandatory.then_some("true"));
    row(
        "priority",
        message.priority.map(|rank| rank.to_string()).as_deref(),
    );
    row(
        "expiration",
        message
            .extra
            .expiration
            .map(|ms| format!("{ms} ms"))
            .as_deref(),
    );
    row("message_id", Some(&message.id()));
    row("reply_to", message.extra.reply_to.as_deref());
    row("correlation_id", message.extra.correlation_id.as_deref());
    for (name, value) in message.headers.iter().take(100) {
        row(name, Some(&show_value(value)));
    }
    for death in message.extra.deaths.iter().take(100) {
        let (reason, times) = (death.reason.name(), count(death.count, "time"));
        row(
            "x-death",
            Some(&format!("{reason} in {}, {times}", death.queue)),
        );
    }
    block(
        "why-properties",
        &[disclosure(
            "Body and properties",
            html! { <dl>{ rows }</dl> },
        )],
    )
}
