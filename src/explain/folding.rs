//! Says once what would be said many times: of queues with one reason, and of a message that goes round.

use std::mem::discriminant;

use super::{Standing, Tone, Why, describe, exchange_name, queue_names, tone};
use crate::broker::{Destination, ExchangeId, Map, Millis, QueueId};
use crate::document::{code, count};
use crate::order::Order;
use crate::sim::Entry;

/// The exchanges that get a line of their own.
const MOST_LINES: usize = 3;
/// The most steps in one round of a journey.
const LONGEST_ROUND: usize = 16;

impl Why<'_> {
    /// A line for each reason that these queues, all of one standing, share.
    pub fn folded(&self, standing: Standing, queues: &[QueueId]) -> Vec<String> {
        let (mut places, mut shared) = (Map::<ExchangeId, usize>::default(), Vec::new());
        for queue in queues {
            let exchange = self.deciding_exchange(standing, *queue);
            let place = *places.entry(exchange).or_insert(shared.len());
            if place == shared.len() {
                shared.push((exchange, Vec::new()));
            }
            shared[place].1.push(*queue);
        }
        shared.order_by_score(|it| -(it.1.len() as f64));
        let line = |(exchange, queues): &(ExchangeId, Vec<QueueId>)| {
            let exchange = exchange_name(&self.routes.exchange(*exchange).name);
            let reason = match standing {
                Standing::Reached => format!("a copy from {exchange}"),
                Standing::Cut => "it has already died there".into(),
                Standing::Missed => format!("no match in {exchange}"),
                Standing::Beyond => format!("the message never got to {exchange}"),
                Standing::Elsewhere => format!("nothing leads there from {exchange}"),
                Standing::Unbound => "not bound to any exchange".into(),
            };
            match queues.len() {
                ..=2 => format!("{}: {reason}.", queue_names(self.routes, queues, code)),
                all => format!("{}: {reason}.", count(all as u64, "queue")),
            }
        };
        let mut lines: Vec<String> = shared.iter().take(MOST_LINES).map(line).collect();
        let rest: usize = shared.iter().skip(MOST_LINES).map(|it| it.1.len()).sum();
        lines.extend(
            (rest > 0).then(|| format!("And {} at other exchanges.", count(rest as u64, "queue"))),
        );
        lines
    }

    fn deciding_exchange(&self, standing: Standing, queue: QueueId) -> ExchangeId {
        let to = Destination::Queue(queue);
        let mut sources = self.routes.bindings_to(to).map(|id| self.routes.source(id));
        let found = match standing {
            Standing::Reached => Some(self.routing.hops[self.arrivals[&to][0]].from),
            Standing::Missed => sources.find(|it| self.exits.contains_key(it)),
            Standing::Beyond => sources.find(|it| self.stops.contains_key(it)),
            _ => None,
        };
        found.unwrap_or(self.routing.start)
    }
}

pub struct Moment {
    pub at: Millis,
    pub text: String,
    pub trouble: bool,
    /// It stands for steps that are left out.
    pub folds: bool,
}

/// With `fold`, steps that repeat are told once, and then counted.
pub fn folded_journey(journey: &[Entry], fold: bool) -> Vec<Moment> {
    let texts: Vec<String> = journey.iter().map(describe).collect();
    let gists: Vec<String> = texts.iter().map(|text| gist(text)).collect();
    let again = |a: usize, b: usize| gists[a] == gists[b];
    let is_plain = |at: usize| tone(&journey[at]) != Tone::Trouble;
    let alike = |a: usize, b: usize| {
        discriminant(&journey[a].what) == discriminant(&journey[b].what)
            && is_plain(a)
            && is_plain(b)
    };
    let (mut moments, mut at) = (Vec::new(), 0);
    while at < journey.len() {
        let rounds = repeats(at, journey.len(), LONGEST_ROUND, 2, &again).map(|it| (it, "time"));
        let copies = || repeats(at, journey.len(), 2, 4, &alike).map(|it| (it, "copy"));
        let ((steps, times), unit) = rounds
            .or_else(copies)
            .filter(|_| fold)
            .unwrap_or(((1, 1), ""));
        for place in at..at + steps {
            let (at, text) = (journey[place].at, texts[place].clone());
            moments.push(Moment {
                at,
                text,
                trouble: !is_plain(place),
                folds: false,
            });
        }
        at += steps * times;
        if times > 1 {
            let more = count(times as u64 - 1, &format!("more {unit}"));
            let text = match (unit, steps) {
                ("copy", _) => format!("The same for {more}."),
                (_, 1) => format!("That happened {more}."),
                _ => format!("Those {steps} steps happened {more}."),
            };
            moments.push(Moment {
                at: journey[at - 1].at,
                text,
                trouble: false,
                folds: true,
            });
        }
    }
    moments
}

/// A line without what counts its rounds: numbers outside names, and asides in brackets.
fn gist(text: &str) -> String {
    let (mut in_name, mut in_aside) = (false, false);
    let is_kept = |letter: &char| {
        in_name ^= *letter == '`';
        in_aside = !in_name && (in_aside || *letter == '(');
        in_name || (!in_aside && letter.is_alphabetic())
    };
    text.chars().filter(is_kept).collect()
}

/// The shortest run of steps from `at` that comes at least `least` times: its length, and how often.
fn repeats(
    at: usize,
    end: usize,
    longest: usize,
    least: usize,
    same: &dyn Fn(usize, usize) -> bool,
) -> Option<(usize, usize)> {
    (1..=longest).find_map(|steps| {
        let matched = (at + steps..end)
            .take_while(|it| same(it - steps, *it))
            .count();
        let times = matched / steps + 1;
        // A line in the place of one line saves nothing.
        (times >= least && steps * (times - 1) > 1).then_some((steps, times))
    })
}
