//! One queue's reason, with what was compared drawn above the words.

use yew::prelude::*;

use super::{block, line};
use crate::broker::{Value, Via};
use crate::document::code;
use crate::document::json::show_value;
use crate::document::wiring::visible;

use crate::explain::{
    Attempt, Evidence, Pair, PairStanding, Reason, Share, Step, common_start, type_name,
};
use crate::pattern::{Fit, Piece};
use crate::ui::Cx;
use crate::ui::widgets::{icon, icons, prose};

/// A tick or a cross, with its meaning for those who do not see it.
pub fn mark(good: bool, meaning: &str) -> Html {
    let (class, path) = if good {
        ("why-mark good", icons::CHECK)
    } else {
        ("why-mark bad", icons::CLOSE)
    };
    html! { <span {class} role="img" aria-label={meaning.to_string()}>{ icon(path) }</span> }
}

/// `start` is the exchange that the message was sent to: a step from there needs no introduction.
pub fn view(cx: &Cx, reason: &Reason, start: &str, attempt: Option<Attempt>) -> Html {
    let is_chain = reason
        .steps
        .iter()
        .any(|step| &*step.from != start || step.to != reason.queue);
    let steps = reason.steps.iter().map(|step| self::step(step, is_chain));
    html! {
        <article class="why-card" aria-label={reason.queue.clone()}>
            <h3>{ mark(reason.reached, if reason.reached { "Reached" } else { "Not reached" }) }{ &*reason.queue }</h3>
            { line("", &reason.opening) }
            { block(if is_chain { "why-steps chain" } else { "why-steps" }, &[steps.collect()]) }
            { line("", &reason.closing) }
            { attempt.map(|attempt| send_button(cx, "Try", attempt)) }
        </article>
    }
}

pub fn send_button(cx: &Cx, verb: &str, Attempt { draft, label }: Attempt) -> Html {
    let onclick = cx.on_send(draft);
    html! {
        <button type="button" class="why-try" {onclick}>
            { icon(icons::PLAY) }<span>{ prose(&format!("{verb} {label}")) }</span>
        </button>
    }
}

fn step(step: &Step, is_chain: bool) -> Html {
    let hop = match step.via {
        _ if !is_chain => String::new(),
        Via::Default => format!("The default exchange to {}", code(&step.to)),
        Via::Alternate => format!("{} to its alternate", code(&step.from)),
        Via::Binding(_) => format!(
            "{} ({}) to {}",
            code(&step.from),
            type_name(step.kind),
            code(&step.to)
        ),
    };
    let evidence = match &step.evidence {
        Evidence::Words(pieces) => columns("binding", pieces.iter().map(column).collect()),
        Evidence::Equality { key, wanted, label } => columns(label, equality(key, wanted)),
        Evidence::Pairs(pairs) if !pairs.is_empty() => self::pairs(pairs),
        Evidence::Buckets { shares, position } if !shares.is_empty() => buckets(shares, *position),
        _ => Html::default(),
    };
    let parts = [line("why-hop", &hop), evidence, line("", &step.text)];
    block(
        if step.matched {
            "why-step good"
        } else {
            "why-step bad"
        },
        &parts,
    )
}

/// The sentence beneath says all that this shows.
fn columns(label: &str, columns: Html) -> Html {
    let labels = [line("", "key"), line("", label)].into_iter().collect();
    html! { <div class="why-words" aria-hidden="true">{ block("why-labels", &[labels]) }{ block("why-columns", &[columns]) }</div> }
}

fn word(class: &'static str, text: &str) -> Html {
    html! { <span class={classes!("why-word", class)}>{ text }</span> }
}

fn column(piece: &Piece) -> Html {
    let class = if piece.fit.is_match() { "" } else { "fault" };
    let taken = match piece.taken[..] {
        [] => word("none", "no word"),
        _ => piece
            .taken
            .iter()
            .map(|taken| word(class, &visible(taken)))
            .collect(),
    };
    let wanted = match piece.fit {
        Fit::Extra => word("none", "left over"),
        fit => word(
            if fit.is_match() { "good" } else { "bad" },
            &visible(piece.wanted),
        ),
    };
    block("why-column", &[block("why-taken", &[taken]), wanted])
}

fn equality(key: &str, wanted: &str) -> Html {
    let shared = common_start(key, wanted);
    let shown = |part: &str| {
        if part.is_empty() {
            String::new()
        } else {
            visible(part)
        }
    };
    let marked = |class: &'static str, text: &str| {
        html! {
            <span class={classes!("why-word", "whole", class)}>
                { if text.is_empty() { visible(text) } else { shown(&text[..shared]) } }
                <mark>{ shown(&text[shared..]) }</mark>
            </span>
        }
    };
    let rows = [
        marked("", key),
        marked(if key == wanted { "good" } else { "bad" }, wanted),
    ];
    block("why-column", &rows)
}

fn pairs(pairs: &[Pair]) -> Html {
    const MOST: usize = 12;
    let value = |class, value: &Option<Value>, absent| match value {
        Some(value) => word(class, &show_value(value)),
        None => word("none", absent),
    };
    let mut cells: Vec<Html> = ["header", "message", "binding", ""]
        .map(|label| word("why-caption", label))
        .into();
    for pair in pairs.iter().take(MOST) {
        let tone = match pair.standing {
            PairStanding::Matched => "good",
            PairStanding::Ignored => "ignored",
            _ => "bad",
        };
        cells.extend([
            word("why-header", &pair.name),
            value("", &pair.found, "none"),
            value(tone, &pair.wanted, "any value"),
            word("why-caption", pair.standing.label()),
        ]);
    }
    html! { <div class="why-pairs" aria-hidden="true">{ cells }</div> }
}

fn buckets(shares: &[Share], position: Option<f64>) -> Html {
    let share = |share: &Share| {
        let class = classes!(share.chosen.then_some("chosen"), share.own.then_some("own"));
        let label = format!(
            "{} ×{}",
            share.owner.as_deref().unwrap_or("others"),
            share.weight
        );
        html! { <span {class} title={label.clone()} style={format!("flex-grow:{}", share.weight)}>{ label }</span> }
    };
    let pin =
        |position: f64| html! { <i style={format!("left:{}%", (position * 100.0) as u32)} /> };
    html! { <div class="why-buckets" aria-hidden="true">{ for shares.iter().map(share) }{ position.map(pin) }</div> }
}
