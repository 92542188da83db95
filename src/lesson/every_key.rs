//! Grading over every possible message: the drawing is compared with one that is known to be right.

use super::Failure;
use super::goal::{Condition, EveryKey, Wanted};
use super::grade::DeclaredDrawing;
use crate::analysis::compare::{Scope, Side, differences};
use crate::broker::{ExchangeType, Text};
use crate::document::{Binding, Document, Draft, Exchange, Id, Kind, Node, Point, Queue};

const TOO_MANY: &str = "These bindings combine in too many ways to try every message. Use fewer.";
/// The exchange at which a goal's own rules start.
const RULES: &str = "rules";

pub fn grade(
    goal: &EveryKey,
    declared: &DeclaredDrawing,
    solution: &Document,
) -> Result<(), Failure> {
    let (mut by_solution, mut by_rules) = (Vec::new(), Vec::new());
    for (name, wanted) in &goal.queues {
        declared.queue(name)?;
        match wanted {
            Wanted::AsInSolution => by_solution.push(name),
            Wanted::Matching(..) => by_rules.push(name),
        }
    }
    let familiar = solution
        .drafts()
        .filter(|draft| draft.exchange == goal.exchange);
    let familiar: Vec<Draft> = familiar.take(100).cloned().collect();
    let scope = Scope {
        within: &goal.within,
        familiar: &familiar,
    };
    let yours = Side {
        routes: declared.routes(),
        exchange: &goal.exchange,
    };
    let rules = rules_as_drawing(goal, solution);
    compare(yours, &rules, &RULES.into(), &by_rules, scope)?;
    compare(yours, solution, &goal.exchange, &by_solution, scope)
}

/// Fails unless each of `queues` gets what it does in the drawing that is `right`.
fn compare(
    yours: Side,
    right: &Document,
    exchange: &Text,
    queues: &[&Text],
    scope: Scope,
) -> Result<(), Failure> {
    if queues.is_empty() {
        return Ok(());
    }
    let right = DeclaredDrawing::new(right);
    for name in queues {
        right.queue(name)?;
    }
    let routes = right.routes();
    let found = differences(Side { routes, exchange }, yours, scope);
    for difference in found.map_err(|_| TOO_MANY.to_string())? {
        if let Some(refusal) = difference.refusal {
            return Err(refusal.reason.into());
        }
        for name in queues {
            let arrived = difference.gained.contains(name);
            if arrived || difference.lost.contains(name) {
                return Err(Failure::misrouted(&difference.witness, name, arrived));
            }
        }
    }
    Ok(())
}

/// Lets the broker itself say what the goal's patterns and header rules match.
fn rules_as_drawing(goal: &EveryKey, solution: &Document) -> Document {
    let mut drawing = Document {
        settings: solution.settings.clone(),
        ..Document::default()
    };
    let [start, by_key, by_headers] = [
        (RULES, ExchangeType::Fanout),
        ("keys", ExchangeType::Topic),
        ("headers", ExchangeType::Headers),
    ]
    .map(|(name, kind)| {
        let kind = Kind::Exchange(Exchange::new(kind));
        drawing.add(Node::new(name, Point::default(), kind))
    });
    drawing.bind(Binding::new(start, by_key, ""));
    drawing.bind(Binding::new(start, by_headers, ""));
    for (name, wanted) in &goal.queues {
        let Wanted::Matching(patterns, tables, lists) = wanted else {
            continue;
        };
        let kind = Kind::Queue(Queue::default());
        let queue = drawing.add(Node::new(name, Point::default(), kind));
        for pattern in patterns {
            drawing.bind(Binding::new(by_key, queue, pattern));
        }
        for table in tables {
            drawing.bind(Binding {
                arguments: table.clone(),
                ..Binding::new(by_headers, queue, "")
            });
        }
        for conditions in lists {
            chain(&mut drawing, start, conditions, queue);
        }
    }
    drawing
}

/// An exchange for each condition. One that must not hold passes on to its alternate.
fn chain(drawing: &mut Document, start: Id, conditions: &[Condition], queue: Id) {
    let add = |drawing: &mut Document, exchange| {
        let name = drawing.next_id().0.to_string();
        drawing.add(Node::new(&name, Point::default(), Kind::Exchange(exchange)))
    };
    let mut next = add(drawing, Exchange::new(ExchangeType::Fanout));
    drawing.bind(Binding::new(next, queue, ""));
    for condition in conditions {
        let mut exchange = Exchange::new(condition.kind);
        if condition.negated {
            let alternate = drawing.name(next).into();
            exchange.arguments.insert("alternate-exchange", alternate);
            // The message has been there already, so a match leads nowhere.
            next = start;
        }
        let source = add(drawing, exchange);
        drawing.bind(Binding {
            arguments: condition.arguments.clone(),
            ..Binding::new(source, next, &condition.key)
        });
        next = source;
    }
    drawing.bind(Binding::new(start, next, ""));
}
