//! Making an exercise from a drawing that works.

use std::rc::Rc;

use serde_json::Value as Json;

use super::answer::{bare, carrying};
use super::grade::{DeclaredDrawing, tally};
use super::read::{MARKER, VERSION, text_list};
use super::{Attempt, Exercise, Goal, Script, change, limits};
use crate::broker::{ExchangeType, Set, Text};
use crate::document::json::object;
use crate::document::saved::{Fields, draft_to_json};
use crate::document::{Document, Draft, Id, Node};

/// Leaves room among a step's goals for those that are not about one message.
const MOST_MESSAGES: usize = limits::GOALS - limits::COSTLY_GOALS;

/// What the teacher writes and chooses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub title: String,
    pub task: String,
    /// One a line.
    pub hints: String,
    /// Grade every possible message against the working drawing, and not just its own.
    pub every_key: bool,
    pub offer_solution: bool,
}

impl Recipe {
    /// Refuses an exercise that its own solution fails, or that needs no work.
    pub fn make(&self, solution: &Rc<Document>, start: &Rc<Document>) -> Result<Exercise, String> {
        if self.task.trim().is_empty() {
            return Err("Write the task first.".into());
        }
        let hints = self.hints.lines().map(str::trim);
        let hints: Vec<Text> = hints.filter(|it| !it.is_empty()).map(Text::from).collect();
        let step = object(vec![
            ("kind", "build".into()),
            ("text", self.task.trim().into()),
            ("goals", Json::Array(goals(solution, self.every_key)?)),
            ("hints", text_list(&hints)),
            ("solution", bare(solution)),
            ("offer_solution", self.offer_solution.into()),
        ]);
        let lesson = object(vec![
            (MARKER, VERSION.into()),
            ("title", self.title.trim().into()),
            ("steps", Json::Array(vec![step])),
        ]);
        let (exercise, _) = Exercise::carried_by(&carrying(start, lesson)).map_err(|it| it.0)?;
        let step = &exercise.lesson.steps[0];
        if let Err(failure) = step.mark(&Attempt::Drew(solution.clone())) {
            return Err(format!("The working drawing fails. {}", failure.message));
        }
        if step.mark(&Attempt::Drew(start.clone())).is_ok() {
            let advice = "This drawing already passes. Remove or break what learners must supply.";
            return Err(advice.into());
        }
        Ok(exercise)
    }
}

/// What an exercise made from this drawing would check, in sentences.
pub fn expected_deliveries(solution: &Rc<Document>) -> Result<Vec<String>, String> {
    let describe = |json: &Json| Ok(Goal::read(Fields::new(json, "a goal".into())?)?.describe());
    let lines: Result<_, crate::document::saved::ReadError> =
        goals(solution, false)?.iter().map(describe).collect();
    lines.map_err(|error| error.0)
}

fn goals(solution: &Rc<Document>, every_key: bool) -> Result<Vec<Json>, String> {
    change::check_size(solution)?;
    let drafts: Vec<&Draft> = solution.drafts().take(MOST_MESSAGES + 1).collect();
    if drafts.is_empty() || drafts.len() > MOST_MESSAGES {
        return Err(format!(
            "The expected deliveries come from the producers' messages. Select a producer and \
             give it some: from 1 to {MOST_MESSAGES} in all."
        ));
    }
    let declared = DeclaredDrawing::new(solution);
    let hashed = behind_a_hash(solution);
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
        for (id, name, queue) in &queues {
            let list = match (hashed.contains(id), reached.contains(queue)) {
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

    let plain = queues.iter().filter(|(id, ..)| !hashed.contains(id));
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

/// Which of these gets a message depends on the order of binding, which a learner cannot guess.
fn behind_a_hash(drawing: &Document) -> Set<Id> {
    let mut found = Set::default();
    let exchanges = drawing.exchanges();
    let mut pending: Vec<Id> = exchanges
        .filter(|(_, _, exchange)| exchange.routes_as().is_some_and(ExchangeType::picks_one))
        .map(|(id, ..)| id)
        .collect();
    while let Some(source) = pending.pop() {
        for binding in drawing.bindings.values() {
            if binding.source == source && found.insert(binding.destination) {
                pending.push(binding.destination);
            }
        }
    }
    found
}
