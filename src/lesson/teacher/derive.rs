//! The goals that a working drawing implies.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use crate::broker::{QueueId, Set, Text, Value};
use crate::document::json::object;
use crate::document::saved::{Fields, draft_to_json};
use crate::document::{Document, Draft, Id, Node};
use crate::lesson::grade::{DeclaredDrawing, tally};
use crate::lesson::hashed::behind_a_hash;
use crate::lesson::read::text_list;
use crate::lesson::{Script, change, limits};

/// Leaves room among a step's goals for those that are not about one message.
const MOST_MESSAGES: usize = limits::GOALS - limits::COSTLY_GOALS;
/// How many keys are sent to measure the shares of a hash.
const SAMPLE: u32 = limits::MESSAGES;

/// With `every_key`, all possible messages count, and not just the producers' own.
pub fn goals(solution: &Rc<Document>, every_key: bool) -> Result<Vec<Json>, String> {
    change::check_size(solution)?;
    let drafts: Vec<&Draft> = solution.drafts().take(MOST_MESSAGES + 1).collect();
    if drafts.is_empty() || drafts.len() > MOST_MESSAGES {
        return Err(format!(
            "What is checked comes from the producers' messages. In the solution, select a \
             producer and give it some: from 1 to {MOST_MESSAGES} in all."
        ));
    }
    let declared = DeclaredDrawing::new(solution);
    let hashed = behind_a_hash(declared.routes(), declared.routes().exchanges().collect());
    let live = |node: &Node| declared.routes().find_queue(&node.name);
    let queues: Vec<_> = solution
        .queues()
        .filter_map(|(id, node, _)| Some((id, &node.name, live(node)?)))
        .collect();

    let mut goals = Vec::new();
    let mut routed: Vec<Set<_>> = Vec::new();
    for draft in &drafts {
        let reached = declared.route(draft)?;
        let (mut reaches, mut misses, mut one_of, mut picks) = (vec![], vec![], vec![], 0);
        for (_, name, queue) in &queues {
            let list = match (hashed.contains(queue), reached.contains(queue)) {
                (true, picked) => {
                    picks += usize::from(picked);
                    &mut one_of
                }
                (false, true) => &mut reaches,
                (false, false) => &mut misses,
            };
            list.push(Text::clone(name));
        }
        match picks {
            0 => misses.append(&mut one_of),
            1 => {}
            _ => one_of.clear(),
        }
        let routable = Draft {
            body: "".into(),
            ..Draft::clone(draft)
        };
        let mut goal = object(vec![("message", draft_to_json(&routable))]);
        for (name, list) in [("reaches", reaches), ("misses", misses), ("one_of", one_of)] {
            if !list.is_empty() {
                goal[name] = text_list(&list);
            }
        }
        if !goals.contains(&goal) {
            goals.push(goal);
        }
        routed.push(reached);
    }

    let (shards, plain): (Vec<_>, Vec<_>) = queues.iter().partition(|it| hashed.contains(&it.2));
    let mut measured = Set::default();
    for (draft, reached) in drafts.iter().zip(&routed) {
        let is_hashed = reached.iter().any(|queue| hashed.contains(queue));
        if is_hashed && measured.insert(&draft.exchange) {
            goals.extend(shares(solution, draft, &shards));
        }
    }

    let plain = plain.into_iter();
    let wanted = plain.clone().map(|it| (&**it.1, "solution".into()));
    let wanted: Vec<_> = wanted.collect();
    if every_key && !wanted.is_empty() {
        let wanted = object(wanted);
        for draft in &drafts {
            let exchange = (&*draft.exchange).into();
            let goal = object(vec![("exchange", exchange), ("queues", wanted.clone())]);
            if !goals.contains(&goal) {
                goals.push(goal);
            }
        }
    }

    // What routing alone does not show: dead letters, and messages that consumers finish.
    let script = Script::publishing(drafts.iter().copied().cloned().collect());
    let finished = script.run(solution, None).ok().filter(|sim| sim.is_idle());
    let mut expect = Vec::new();
    for (id, name, queue) in plain {
        let Some(sim) = &finished else { break };
        let direct = routed.iter().filter(|it| it.contains(queue)).count() as u64;
        for (count, unremarkable) in [("enqueued", direct), ("acked", 0)] {
            let number = tally(sim, count, *id);
            if number != unremarkable {
                let (count, at) = (("count", count.into()), ("at", Json::from(&***name)));
                expect.push(object(vec![count, at, ("is", number.into())]));
            }
        }
    }
    if !expect.is_empty() {
        let cue = |draft: &&Draft| object(vec![("publish", draft_to_json(draft))]);
        let script = Json::Array(drafts.iter().map(cue).collect());
        goals.push(object(vec![("script", script), ("expect", expect.into())]));
    }
    Ok(goals)
}

/// A goal that each shard gets about what it does in the solution, of many messages like this one.
fn shares(solution: &Rc<Document>, like: &Draft, shards: &[&(Id, &Text, QueueId)]) -> Option<Json> {
    let mut draft = Draft {
        body: "".into(),
        ..like.clone()
    };
    let exchanges = solution.exchanges();
    let hashed_headers = exchanges.filter_map(|it| {
        it.2.arguments
            .text(solution.settings.dialect.hash_header_argument)
    });
    for name in hashed_headers {
        draft.headers.insert(name, Value::Text("{n}".into()));
    }
    // The way to the hash may ask for the key as it is, or for how it starts or ends.
    let key = &like.routing_key;
    let keys = [
        key.to_string(),
        format!("{key}{{n}}"),
        format!("{key}.{{n}}"),
        format!("{{n}}{key}"),
    ];
    keys.into_iter().find_map(|key| {
        draft.routing_key = key.into();
        let mut goal =
            json!({"script": [{"publish": draft_to_json(&draft), "times": SAMPLE, "every": 8}]});
        let script = Script::read(&mut Fields::new(&goal, String::new()).ok()?).ok()?;
        let sim = script.run(solution, None).ok()?;
        let mut expect = Vec::new();
        for (id, name, _) in shards {
            let (got, all) = (tally(&sim, "enqueued", *id) as f64, f64::from(SAMPLE));
            // Another order of binding gives another sample. Two differ by more than this less
            // than once in 10,000 times.
            let spread = 4.0 * (2.0 * got * (1.0 - got / all)).sqrt() + 4.0;
            if got > 0.0 && got < all {
                expect.push(json!({
                    "count": "enqueued", "at": &***name,
                    "least": (got - spread).max(0.0) as u64, "most": (got + spread) as u64,
                    "otherwise": "The keys are not shared out as they should be.",
                }));
            }
        }
        let is_spread = !expect.is_empty();
        goal["expect"] = expect.into();
        is_spread.then_some(goal)
    })
}
