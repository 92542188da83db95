//! The totals: messages, network, disk and memory.

use yew::prelude::*;

use super::parts::{figure, line, note, per_second};
use super::{State, choose};
use crate::analysis::capacity::{Capacity, Totals, Unit, routing_cost};
use crate::broker::{ExchangeType, Text};
use crate::ui::widgets::{Field, disclosure, icon, icons, parse_number, section};

const INTERFACES: [(&str, &str); 5] = [
    ("0.1", "100 Mb/s"),
    ("1", "1 Gb/s"),
    ("10", "10 Gb/s"),
    ("25", "25 Gb/s"),
    ("100", "100 Gb/s"),
];

pub fn headline(capacity: &Capacity, totals: &Totals) -> Html {
    let term = |value: f64, name: &'static str| {
        html! { <span><b>{ Unit::Plain.of(value).to_string() }</b>{ " " }<small>{ name }</small></span> }
    };
    let unrouted = capacity.unrouted_per_s;
    section(
        "Messages",
        html! {
            <>
                <p class="equation">
                    { term(totals.publishes, "publishes/s") }{ " × " }
                    { term(totals.amplification(), "amplification") }{ " = " }
                    { term(totals.enqueues, "enqueues/s") }
                </p>
                { note("Amplification is how many queues get a copy of each message, on average.") }
                if unrouted > 0.0 { { note(&format!("Of the publishes, {} reach no queue.", per_second(unrouted))) } }
                if capacity.sampled { { note("There was too much to route, so these figures come from a sample of the messages.") } }
            </>
        },
    )
}

pub fn network(state: &State, totals: &Totals) -> Html {
    let [bits, filled] = totals.interface(state.interface_gb * 1e9);
    let share = filled.amount.value;
    let value = match share > 1.0 {
        true => format!("{} times over", filled.amount),
        false => format!("{}%", Unit::Plain.of(share * 100.0)),
    };
    let working = match share > 1.0 {
        true => format!("{}. One carries the solid part.", filled.working()),
        false => filled.working(),
    };
    let pick = choose(state, |choices, gigabits: Text| {
        choices.interface_gb = parse_number(&gigabits).unwrap_or(choices.interface_gb);
        Ok(())
    });
    // Past full, the bar is the whole egress, and its first part is what one interface carries.
    let bar = Some(if share > 1.0 {
        (1.0 / share, "carried")
    } else {
        (share, "plain")
    });
    section(
        "Network",
        html! {
            <>
                { figure(&totals.egress()) }
                { figure(&bits) }
                { line("Fills the interface".into(), value, bar, &working) }
                <div class="beside">{ Field::new("Interface speed").select(&INTERFACES, &state.interface_gb.to_string(), pick) }</div>
            </>
        },
    )
}

pub fn disk(totals: &Totals) -> Html {
    let [once, by_default, index] = totals.disk();
    section(
        "Disk",
        match totals.stored > 0.0 {
            false => {
                note("Nothing has to be written: no persistent message reaches a durable queue.")
            }
            true => html! {
                <>
                    { figure(&once) }
                    { figure(&by_default) }
                    { note("By default, RabbitMQ's classic queues store a message under 4 KB once per queue, and a larger one once in all. A quorum queue always keeps its own.") }
                    { figure(&index) }
                </>
            },
        },
    )
}

pub fn memory(totals: &Totals) -> Html {
    section("Memory", figure(&totals.memory()))
}

pub fn routing() -> Html {
    let kind = |kind: ExchangeType| {
        line(
            html! { <>{ icon(icons::of_exchange(kind)) }{ kind.name() }</> },
            String::new(),
            None,
            routing_cost(kind),
        )
    };
    section(
        "",
        html! {
            <>
                { disclosure("What makes routing cost more", ExchangeType::ALL.into_iter().map(kind).collect()) }
                { note("This is arithmetic, not a verdict on whether a broker will cope. A KB is 1,000 bytes. Headers, acks, dead letters and replicas are not counted.") }
            </>
        },
    )
}
