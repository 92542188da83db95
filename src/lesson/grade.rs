//! Judging a drawing by what the broker does with it.

use std::rc::Rc;

use super::change::check_size;
use super::goal::{Delivery, Expect, Run, names};
use super::hashed::behind_a_hash;
use super::script::{describe, named};
use super::{Goal, Script, Task, every_key};
use crate::broker::{Destination, Map, QueueId, Routes, Set, Text};
use crate::document::{Document, Draft, Id, code, grouped, seconds};
use crate::sim::Sim;
use crate::topology::{Declared, declare};

/// The first goal that a drawing misses.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub message: String,
    /// Plays what goes wrong. Empty when there is nothing to see.
    pub script: Script,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        let script = Script::default();
        Self { message, script }
    }
}

impl Failure {
    fn shown_by(draft: &Draft, message: String) -> Self {
        let script = Script::publishing(vec![draft.clone()]);
        Self { message, script }
    }

    pub(super) fn misrouted(draft: &Draft, queue: &str, arrived: bool) -> Self {
        let (message, queue) = (describe(draft), code(queue));
        let said = match arrived {
            true => format!("Yours also lets {message} through to the queue {queue}."),
            false => format!("The queue {queue} should get {message}, but does not."),
        };
        Self::shown_by(draft, said)
    }

    /// Asked to change a producer's message, people change its copy in the publish bar.
    pub fn mind_publish_bar(&mut self, typed: &Draft, start: &Document, drawing: &Document) {
        let is_saved = start.drafts().chain(drawing.drafts()).any(|it| it == typed);
        if let Some(producer) = self.script.producer().filter(|_| !is_saved) {
            self.message += &format!(
                " The check ignores the publish bar: select {} to edit its own message.",
                code(producer)
            );
        }
    }
}

/// A drawing on a broker of its own, asked by name and answering in a learner's words.
pub struct DeclaredDrawing<'a> {
    drawing: &'a Document,
    declared: Declared,
}

impl<'a> DeclaredDrawing<'a> {
    pub fn new(drawing: &'a Document) -> Self {
        let declared = declare(drawing);
        Self { drawing, declared }
    }

    pub fn routes(&self) -> &Routes {
        self.declared.routes()
    }

    pub fn queue(&self, name: &str) -> Result<QueueId, String> {
        if let Some(queue) = self.routes().find_queue(name) {
            return Ok(queue);
        }
        let id = named(self.drawing, "queue", name)?;
        let ghost = self.declared.ghosts.get(&id);
        let reason = ghost.map_or("", |ghost| &ghost.reason);
        Err(format!("The broker refuses {}. {reason}", code(name)))
    }

    pub fn route(&self, draft: &Draft) -> Result<Set<QueueId>, String> {
        let routing = self.routes().route(&draft.to_message(1))?;
        Ok(routing.queues.into_iter().collect())
    }

    /// The first of `one_of` that has no share of a hash that the message passes.
    pub fn left_out<'g>(&self, goal: &'g Delivery) -> Option<&'g Text> {
        let mut passed = Vec::new();
        if let Ok(routing) = self.routes().route(&goal.draft.to_message(1)) {
            passed.push(routing.start);
            for hop in &routing.hops {
                if let Destination::Exchange(id) = hop.to {
                    passed.push(id);
                }
            }
        }
        let sharing = behind_a_hash(self.routes(), passed);
        let has_share = |name: &str| {
            self.routes()
                .find_queue(name)
                .is_some_and(|id| sharing.contains(&id))
        };
        goal.one_of.iter().find(|name| !has_share(name))
    }
}

impl Task {
    /// `start` is the drawing that the step opened on.
    pub fn grade(&self, start: &Document, drawing: &Rc<Document>) -> Result<(), Failure> {
        check_size(drawing)?;
        if drawing.settings.dialect != start.settings.dialect {
            let broker = start.settings.dialect.label();
            return Err(format!("This task is set on {broker}. Switch the broker back.").into());
        }
        let declared = DeclaredDrawing::new(drawing);
        let mut solution = None;
        for goal in &self.goals {
            match goal {
                Goal::Delivery(goal) => {
                    deliver(goal, &declared)?;
                    if let Some(name) = declared.left_out(goal) {
                        let solution =
                            solution.get_or_insert_with(|| DeclaredDrawing::new(&self.solution));
                        if goal.shared || solution.left_out(goal).is_none() {
                            let said = format!(
                                "The queue {} should get a share of the keys, but gets none.",
                                code(name)
                            );
                            return Err(Failure::shown_by(&goal.draft, said));
                        }
                    }
                }
                Goal::EveryKey(goal) => every_key::grade(goal, &declared, &self.solution)?,
                Goal::Run(goal) => run(goal, start, drawing)?,
                Goal::Keep(consumers) => keep(consumers, start, drawing)?,
            }
        }
        Ok(())
    }

    /// What to play on a drawing that passes.
    pub fn demonstration(&self) -> Script {
        let mut drafts = Vec::new();
        for goal in &self.goals {
            match goal {
                Goal::Run(goal) => return goal.script.clone(),
                Goal::Delivery(goal) => drafts.push(goal.draft.clone()),
                _ => {}
            }
        }
        if drafts.is_empty() {
            drafts.extend(self.solution.drafts().take(6).cloned());
        }
        Script::publishing(drafts)
    }
}

fn deliver(goal: &Delivery, declared: &DeclaredDrawing) -> Result<(), Failure> {
    let reached = declared.route(&goal.draft)?;
    for name in &goal.reaches {
        if !reached.contains(&declared.queue(name)?) {
            return Err(Failure::misrouted(&goal.draft, name, false));
        }
    }
    let is_reached = |name: &&Text| {
        let queue = declared.routes().find_queue(name);
        queue.is_some_and(|id| reached.contains(&id))
    };
    if let Some(name) = goal.misses.iter().find(is_reached) {
        return Err(Failure::misrouted(&goal.draft, name, true));
    }
    let chosen = goal.one_of.iter().filter(is_reached).count();
    if chosen != 1 && !goal.one_of.is_empty() {
        let (message, queues) = (describe(&goal.draft), names(&goal.one_of));
        let said = format!("Yours gets {message} to {chosen} of {queues}, not to exactly one.");
        return Err(Failure::shown_by(&goal.draft, said));
    }
    Ok(())
}

fn run(goal: &Run, start: &Document, drawing: &Rc<Document>) -> Result<(), Failure> {
    let timing = |drawing: &Document| (drawing.settings.travel_ms, drawing.settings.seed);
    if timing(drawing) != timing(start) {
        let (travel, seed) = timing(start);
        let said = format!("This task needs a travel time of {travel} ms and seed {seed}.");
        return Err(said.into());
    }
    let sim = goal.script.run(drawing, goal.until)?;
    let mut totals = Map::default();
    for expect in &goal.expect {
        let found = measure(expect, &sim, &mut totals)?;
        if !(expect.least..=expect.most).contains(&found) {
            let when = goal
                .until
                .map_or(String::new(), |at| format!(" within {}", seconds(at)));
            let (wanted, found, why) = (expect.describe(), grouped(found), &expect.otherwise);
            let message = format!("{why} Wanted: {wanted}{when}. Got: {found}.");
            return Err(Failure {
                message: message.trim_start().into(),
                script: goal.script.clone(),
            });
        }
    }
    Ok(())
}

/// `totals` remembers each count over the whole drawing.
fn measure(expect: &Expect, sim: &Sim, totals: &mut Map<&str, u64>) -> Result<u64, String> {
    let at = |id: Id| tally(sim, expect.count, id);
    Ok(match &expect.at {
        Some(name) => at(named(sim.document(), expect.noun(), name)?),
        None => *totals
            .entry(expect.count)
            .or_insert_with(|| sim.document().nodes.keys().copied().map(at).sum()),
    })
}

/// One of the format's counts at one node. A node of another kind has none.
pub fn tally(sim: &Sim, count: &str, id: Id) -> u64 {
    let queue = || sim.queue(id).unwrap_or_default();
    match count {
        "enqueued" => queue().enqueued,
        "held" => queue().ready + queue().unacked,
        "acked" => queue().acked,
        "used" => queue().enqueued.min(1),
        "received" => sim.consumer(id).map_or(0, |consumer| consumer.received),
        _ => sim.producer(id).map_or(0, |producer| producer.returned),
    }
}

fn keep(consumers: &[Text], start: &Document, drawing: &Document) -> Result<(), String> {
    for name in consumers {
        let habits = |drawing: &Document| -> Result<_, String> {
            let node = &drawing.nodes[&named(drawing, "consumer", name)?];
            Ok(node.consumer().map(|it| (it.work_ms, it.reaction)))
        };
        if habits(start)? != habits(drawing)? {
            return Err(format!(
                "Leave the work time of {}, and what it does with a message, as they were.",
                code(name)
            ));
        }
    }
    Ok(())
}
