//! What each kind of node shows.

use yew::prelude::*;

use crate::broker::Destination;
use crate::document::wiring::{name_lines, shortened, visible};
use crate::document::{Exchange, Id, Kind, Node, Point, duration, grouped, seconds};
use crate::editor::{Action, Editor, SLOTS};
use crate::sim::{ConsumerState, Held, Input, LogView, OutputLine, ProducerView, Settle};
use crate::ui::paint::short_serial;
use crate::ui::widgets::{icon, icons, prose, styled_button};
use crate::ui::{Cx, house};

/// The lines of a consumer's output that fit on its node.
const LINES: usize = 3;

/// The part of the simulation that a node shows.
#[derive(PartialEq)]
pub enum Status {
    Still,
    Producer(ProducerView),
    Queue(QueueStatus),
    Stream(LogView),
    Consumer(ConsumerStatus),
    House(Html),
}

#[derive(PartialEq)]
pub struct QueueStatus {
    ready: u64,
    unacked: u64,
    held: Vec<Held>,
    /// Until the next message to leave expires, in tenths of a second.
    countdown: Option<u64>,
    /// The time to live or length limit in force.
    limit: Option<String>,
}

#[derive(PartialEq)]
pub struct ConsumerStatus {
    state: ConsumerState,
    lines: Vec<OutputLine>,
    asking: bool,
    waiting: u64,
    on: bool,
    /// In the first stream that it reads.
    offset: Option<u64>,
}

impl Status {
    pub fn is_idle(&self) -> bool {
        matches!(self, Self::Consumer(status) if status.lines.is_empty())
    }

    pub fn of(editor: &Editor, id: Id, node: &Node) -> Self {
        let running = editor.running();
        match (&node.kind, running.consumer(id)) {
            (Kind::Producer(_), _) => Self::Producer(running.producer(id)),
            (Kind::Queue(_), _) => {
                if let Some(log) = running.stream(id, SLOTS) {
                    return Self::Stream(log);
                }
                let (view, mut held) = (running.queue(id), running.held(id, SLOTS));
                held.truncate(SLOTS);
                let due = held.iter().find(|it| !it.unacked).and_then(|it| it.due);
                Self::Queue(QueueStatus {
                    ready: view.ready,
                    unacked: view.unacked,
                    held,
                    countdown: due.map(|due| due.saturating_sub(running.clock().now) / 100),
                    limit: limit(editor, id),
                })
            }
            (Kind::Consumer(consumer), Some(view)) => {
                let first = view.output.len().saturating_sub(LINES);
                let actuator = consumer.actuator.as_ref();
                Self::Consumer(ConsumerStatus {
                    state: view.state,
                    lines: view.output.range(first..).cloned().collect(),
                    asking: view.asking,
                    waiting: view.waiting,
                    offset: consumer
                        .queues
                        .iter()
                        .find_map(|queue| running.stream(*queue, 0)?.offset_of(id)),
                    on: actuator.is_some_and(|it| running.house().is_on(&it.room, it.device)),
                })
            }
            (Kind::House, _) => Self::House(house::view(running.house())),
            _ => Self::Still,
        }
    }
}

fn limit(editor: &Editor, id: Id) -> Option<String> {
    let Destination::Queue(queue) = editor.declared(id)? else {
        return None;
    };
    let settings = editor.routes().settings(queue);
    let ttl = settings.ttl.map(|ttl| format!("TTL {}", duration(ttl)));
    ttl.or_else(|| Some(format!("max {}", grouped(settings.max_length?))))
}

/// A node's name, as it fits at some size of font.
pub struct Name {
    pub view: Html,
    /// It needs the room of the node's details.
    pub fills: bool,
    /// The whole of it, if it is shortened.
    pub full: Option<AttrValue>,
}

impl Name {
    pub fn of(node: &Node, font: f64) -> Self {
        let (label, size) = (node.label(), node.size());
        let shown = match label.trim() == label {
            true => label.into(),
            false => visible(label),
        };
        let rows = if size.y > 56.0 { 2 } else { 1 };
        let mut lines = name_lines(&shown, (size.x - node.name_margin()) / font + 0.01, rows);
        let fills = !node.is_aside() && font > 14.0 && (font > 21.0 || lines.concat() != shown);
        if fills {
            let (rows, margin) = (
                (size.y - 3.0) / (font * 1.08),
                node.name_margin().min(30.0) - 8.0,
            );
            lines = name_lines(&shown, (size.x - margin) / font, rows as usize);
        }
        let full = (lines.concat() != shown && !node.is_aside()).then(|| label.to_string().into());
        let lines = lines
            .into_iter()
            .map(|line| html! { <span>{ line }</span> });
        let view =
            html! { <span class="name" style={format!("font-size:{font}px")}>{ for lines }</span> };
        Self { view, fills, full }
    }
}

pub fn view(cx: &Cx, id: Id, node: &Node, name: Html, status: &Status) -> Html {
    match (&node.kind, status) {
        (Kind::Exchange(exchange), _) => hexagon(node, exchange, node.size(), name),
        (Kind::Note(text), _) => {
            html! { <><strong>{ node.name.clone() }</strong><p>{ prose(text) }</p></> }
        }
        (_, Status::House(picture)) => picture.clone(),
        (_, Status::Producer(view)) => {
            html! { <><span class="kind">{ producer_state(view) }</span>{ name }</> }
        }
        (_, Status::Stream(log)) => stream(log, name),
        (_, Status::Queue(queue)) => html! {
            <>
                { name }
                <span class={classes!("counts", queue.held.is_empty().then_some("idle"))}>
                    <span>{ format!("{} ready", grouped(queue.ready)) }</span>
                    if queue.unacked > 0 { <span class="unacked">{ format!("{} unacked", grouped(queue.unacked)) }</span> }
                    if let Some(tenths) = queue.countdown { <span class="countdown">{ seconds(tenths * 100) }</span> }
                    else if let Some(limit) = queue.limit.as_ref().filter(|_| queue.unacked == 0) { <span class="limit">{ limit }</span> }
                </span>
                <span class="slots" aria-hidden="true">{ for queue.held.iter().map(slot) }</span>
            </>
        },
        (Kind::Consumer(consumer), Status::Consumer(status)) => {
            let device = consumer.actuator.as_ref().map(|it| it.device);
            let mark = device.map_or(icons::of_kind(&node.kind), icons::of_device);
            let run =
                |class, label, input| styled_button(class, None, label, cx.on(Action::Run(input)));
            let settle =
                |label, how| run("button small", label, Input::Settle { consumer: id, how });
            html! {
                <>
                    <span class={classes!("heading", status.on.then_some("on"))}>{ icon(mark) }{ name }{ consumer_state(status) }</span>
                    <span class="screen">{ for status.lines.iter().map(line) }</span>
                    <span class="actions">
                        if status.asking {
                            { settle("Ack", Settle::Ack) }{ settle("Nack", Settle::Requeue) }{ settle("Reject", Settle::Reject) }
                        } else if status.state == ConsumerState::Crashed {
                            { run("button small", "Reconnect", Input::Reconnect(id)) }
                        } else {
                            { run("button small crash", "Crash", Input::Crash(id)) }
                        }
                    </span>
                </>
            }
        }
        _ => name,
    }
}

fn producer_state(view: &ProducerView) -> String {
    match (view.returned, view.nacked) {
        _ if view.blocked => "blocked".into(),
        (0, 0) => "producer".into(),
        (returned, 0) => format!("{} returned", grouped(returned)),
        (0, nacked) => format!("{} nacked", grouped(nacked)),
        (returned, nacked) => format!("{} came back", grouped(returned + nacked)),
    }
}

fn consumer_state(status: &ConsumerStatus) -> Option<Html> {
    let waiting = status.waiting;
    let (tone, text) = match status.state {
        ConsumerState::Paused => ("warn", "paused".into()),
        ConsumerState::Crashed => ("bad", "crashed".into()),
        ConsumerState::Standby => ("", "standby".into()),
        _ if waiting > 1 && status.offset.is_none() => ("", format!("holds {}", grouped(waiting))),
        _ => ("", format!("reads {} next", grouped(status.offset?))),
    };
    Some(html! { <span class={classes!("badge", tone)}>{ text }</span> })
}

fn hexagon(node: &Node, exchange: &Exchange, size: Point, name: Html) -> Html {
    let (width, height) = (size.x as i64, size.y as i64);
    let outline = format!(
        "M14 0H{}l14 {half}-14 {half}H14L0 {half}Z",
        width - 14,
        half = height / 2
    );
    let kind = match exchange.type_name.trim_start_matches("x-") {
        _ if node.is_default_exchange() => "by queue name".into(),
        "consistent-hash" | "modulus-hash" | "local-random" | "recent-history" => exchange
            .type_name
            .trim_start_matches("x-")
            .replace('-', " "),
        "delayed-message" => format!(
            "delayed {}",
            shortened(
                exchange
                    .arguments
                    .text("x-delayed-type")
                    .unwrap_or("exchange"),
                10
            )
        ),
        name if name.len() > 8 => shortened(name, 16),
        name if exchange.internal => format!("{name}, internal"),
        name => format!("{name} exchange"),
    };
    html! {
        <>
            <svg class="shape" aria-hidden="true"><path d={outline} /></svg>
            <span class="kind">{ icon(exchange.routes_as().map_or(icons::HELP, icons::of_exchange)) }{ kind }</span>
            { name }
        </>
    }
}

/// The end of the log, by offset. The last entry that each consumer was sent is marked.
fn stream(log: &LogView, name: Html) -> Html {
    let entry = |offset: u64| {
        let is_marked = log.readers.iter().any(|(_, next)| *next == offset + 1);
        let class =
            (offset < log.end()).then_some(if is_marked { "logged read" } else { "logged" });
        html! { <span {class}>{ class.map(|_| short_serial(offset)) }</span> }
    };
    html! {
        <>
            { name }
            <span class="counts"><span>{ format!("stream of {}", grouped(log.end())) }</span></span>
            <span class="slots log" aria-hidden="true">{ for (log.first..).take(SLOTS).map(entry) }</span>
        </>
    }
}

fn slot(held: &Held) -> Html {
    let class = match (held.unacked, held.redelivered) {
        (true, _) => "unacked",
        (false, true) => "ready again",
        (false, false) => "ready",
    };
    html! { <span {class}>{ short_serial(held.message.serial) }</span> }
}

fn line(line: &OutputLine) -> Html {
    let ending = match line.settled {
        _ if line.given_up => Some("gave up"),
        Some(Settle::Requeue) => Some("requeued"),
        Some(Settle::Reject) => Some("rejected"),
        _ => line.redelivered.then_some("again"),
    };
    let message = &line.message;
    html! {
        <span class="line">
            <span class="line-key">{ message.routing_key.clone() }</span>
            { (!message.routing_key.is_empty()).then_some(" ") }
            <span class="line-body">{ shortened(&message.body, 60) }</span>
            if let Some(ending) = ending { { " " }<em>{ ending }</em> }
        </span>
    }
}
