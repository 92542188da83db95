//! Where the work, the backlog and the waste are.

use yew::prelude::*;

use super::parts::{LISTED, line, link, note, per_second, rest};
use crate::analysis::capacity::{Backlog, Capacity, ExchangeLoad, Unit, Waste};
use crate::broker::ExchangeType;
use crate::document::count;
use crate::editor::Action;
use crate::ui::Cx;
use crate::ui::widgets::{Field, section};

pub fn exchanges(cx: &Cx, capacity: &Capacity) -> Option<Html> {
    let most = capacity.exchanges.first()?.enqueues_per_s;
    let bar = |load: &ExchangeLoad| {
        let kind = match load.kind {
            kind if kind.picks_one() => "hash",
            ExchangeType::RecentHistory => "fanout",
            kind => kind.name(),
        };
        let working = format!(
            "{} in × {} · {kind}, {}",
            per_second(load.messages_per_s),
            Unit::Plain.of(load.enqueues_per_s / load.messages_per_s),
            count(load.bindings as u64, "binding")
        );
        let share = if most > 0.0 {
            load.enqueues_per_s / most
        } else {
            0.0
        };
        let value = per_second(load.enqueues_per_s).to_string();
        line(
            link(cx, load.id, &load.name),
            value,
            Some((share, kind)),
            &working,
        )
    };
    let handle = cx.handle.clone();
    let weigh = Callback::from(move |on| handle.attempt(Action::Weigh(on)));
    Some(section(
        "Exchanges, by the enqueues they cause",
        html! {
            <>
                { for capacity.exchanges.iter().take(LISTED).map(bar) }
                { rest(capacity.exchanges.len()) }
                { Field::new("Weight edges by rate").toggle(cx.editor.canvas.weighted, weigh) }
            </>
        },
    ))
}

pub fn backlogs(cx: &Cx, capacity: &Capacity) -> Html {
    let all = capacity.backlogs.iter();
    let slow: Vec<&Backlog> = all.clone().filter(|b| b.consumers > 0).collect();
    let unread = all.filter(|b| b.consumers == 0);
    let (queues, rate) = unread.fold((0, 0.0), |(queues, rate), b| {
        (queues + 1, rate + b.arriving_per_s)
    });
    let bar = |backlog: &&Backlog| {
        let growth = backlog.growth_per_s();
        let working = format!(
            "{} arrive − {} finished{}",
            per_second(backlog.arriving_per_s),
            per_second(backlog.leaving_per_s),
            match backlog.is_limited {
                true => ", until its TTL or limit".into(),
                false => format!(": {} more each hour", Unit::Plain.of(growth * 3600.0)),
            }
        );
        let share = Some((growth / slow[0].growth_per_s(), "over"));
        line(
            link(cx, Some(backlog.queue), &backlog.name),
            format!("+{}", per_second(growth)),
            share,
            &working,
        )
    };
    section(
        "Backlog",
        html! {
            <>
                { for slow.iter().take(LISTED).map(bar) }
                { rest(slow.len()) }
                if queues > 0 {
                    { line(
                        format!("{} with no consumer", count(queues, "queue")).into(),
                        format!("+{}", per_second(rate)),
                        None,
                        "Nothing drawn reads these. Add a consumer and give it a work time, to see whether it keeps up.",
                    ) }
                }
                if capacity.backlogs.is_empty() { { note("None: at their work times, the consumers finish all that arrives.") } }
            </>
        },
    )
}

pub fn waste(cx: &Cx, capacity: &Capacity) -> Html {
    let all = &capacity.waste;
    let bar = |name: Html, wanted: f64, received: f64| {
        let value = format!("{}% wanted", Unit::Plain.of(wanted / received * 100.0));
        let working = format!(
            "{} wanted ÷ {} received and paid for",
            per_second(wanted),
            per_second(received)
        );
        line(name, value, Some((wanted / received, "wanted")), &working)
    };
    let one = |w: &Waste| {
        bar(
            link(cx, Some(w.consumer), &w.name),
            w.wanted_per_s,
            w.received_per_s,
        )
    };
    let (wanted, received) = all.iter().fold((0.0, 0.0), |sum, w| {
        (sum.0 + w.wanted_per_s, sum.1 + w.received_per_s)
    });
    section(
        "Waste",
        match all.len() {
            0 => note(
                "None known. Select a consumer and list the keys it really wants, to see how much it gets for nothing.",
            ),
            1..=LISTED => all.iter().map(one).collect(),
            many => html! {
                <>
                    { bar(count(many as u64, "consumer").into(), wanted, received) }
                    { one(&all[0]) }
                </>
            },
        },
    )
}
