//! Answers one question over all messages. It routes a message on both sides; if that proves
//! nothing, the routing says what a better one must do differently, and each of those ways is
//! tried in turn. Only the bindings that get in the way are ever looked at.

use std::cell::Cell;
use std::rc::Rc;

use super::Gap;
use super::catalog::{Catalog, Node};
use super::graph::{Edge, Graph};
use super::questions::{Question, Questions};
use super::sample::{Found, Sampler};
use super::test::{ALWAYS, Claim, TestId};
use super::trace::Trace;
use crate::broker::{Death, DeathReason, Map, Message, Set};

/// In hops of a routing, for a whole diff and for one question.
const WORK: usize = 40_000_000;
const QUESTION_WORK: usize = 4_000_000;
const STEP_COST: usize = 20;
/// Claims about one message.
const DEEPEST: usize = 200;
/// What is remembered is dropped after this much work, which bounds its size.
const REMEMBERED_WORK: usize = 500_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sender {
    Producer,
    /// A queue, with a dead letter. It may send to an internal exchange.
    Queue,
}

/// A message, and where it goes in the old topology and in the new.
pub struct Trial {
    pub message: Message,
    pub traces: [Trace; 2],
}

pub struct Search<'a> {
    pub graphs: &'a [Graph<'a>; 2],
    pub catalog: &'a Catalog<'a>,
    pub questions: &'a Questions,
    familiar: &'a [&'a str],
    work: Cell<usize>,
    /// The work at which the present question is given up.
    deadline: usize,
    memory: Memory,
}

/// Many questions try the same message: one that a fanout hands to every queue.
#[derive(Default)]
struct Memory {
    since: usize,
    trials: Map<(Node, Sender, Vec<Claim>), Found<Rc<Trial>>>,
    /// By side, the edges that lead to a node.
    leading: Map<(usize, Node), Rc<[Edge]>>,
}

struct Pursuit<'a> {
    question: &'a Question,
    sender: Sender,
    /// An exchange that the message has to come to.
    via: Node,
    claims: Vec<Claim>,
    /// Each of these, with the claims so far, has been searched in vain.
    refuted: Set<Claim>,
}

impl<'a> Search<'a> {
    pub fn new(
        graphs: &'a [Graph<'a>; 2],
        catalog: &'a Catalog<'a>,
        questions: &'a Questions,
        familiar: &'a [&'a str],
    ) -> Self {
        Self {
            graphs,
            catalog,
            questions,
            familiar,
            work: Cell::new(0),
            deadline: 0,
            memory: Memory::default(),
        }
    }

    /// Whether there is work left for more.
    pub fn spend(&self, units: usize) -> bool {
        self.work.set(self.work.get().saturating_add(units));
        self.work.get() < WORK
    }

    /// A witness that also passes the test that is `given`.
    pub fn answer(
        &mut self,
        question: &Question,
        sender: Sender,
        given: TestId,
    ) -> Found<Rc<Trial>> {
        if !self.spend(STEP_COST) {
            return Err(Gap::TooComplex);
        }
        self.deadline = WORK.min(self.work.get() + QUESTION_WORK);
        self.check_certainty(question)?;
        let graph = &self.graphs[usize::from(question.gained)];
        let mut outcome = Ok(None);
        for (via, test) in self.questions.leads(question, graph) {
            self.spend(1);
            if self.catalog.test(test).excludes(self.catalog.test(given)) {
                continue;
            }
            let tests = [test, given].into_iter().filter(|test| *test != ALWAYS);
            let pursuit = &mut Pursuit {
                question,
                sender,
                via,
                claims: tests.map(Claim::passes).collect(),
                refuted: Set::default(),
            };
            match self.pursue(pursuit) {
                Ok(None) => {}
                Err(gap) => outcome = Err(gap),
                found => return found,
            }
        }
        outcome
    }

    /// Our broker's routing proves nothing if a real one may find another way to the queue.
    fn check_certainty(&mut self, question: &Question) -> Result<(), Gap> {
        let graphs = self.graphs.iter().enumerate();
        for (side, graph) in graphs.filter(|(_, graph)| !graph.uncertain.is_empty()) {
            let leading = self.leading(side, question.queue);
            self.spend(leading.len());
            for edge in leading.iter() {
                if let Some(blamed) = graph.uncertain.get(edge) {
                    let before = self.leading(side, edge.from);
                    self.spend(before.len());
                    if before
                        .iter()
                        .chain([edge])
                        .any(|it| it.from == question.start)
                    {
                        return Err(Gap::Unpredictable(*blamed));
                    }
                }
            }
        }
        Ok(())
    }

    fn pursue(&mut self, pursuit: &mut Pursuit) -> Found<Rc<Trial>> {
        self.spend(STEP_COST + pursuit.claims.len());
        if self.work.get() > self.deadline || pursuit.claims.len() > DEEPEST {
            return Err(Gap::TooComplex);
        }
        let Question {
            start,
            queue,
            gained,
            ..
        } = *pursuit.question;
        let Some(trial) = self.trial(start, pursuit.sender, &pursuit.claims)? else {
            return Ok(None);
        };
        let (own, other) = (usize::from(gained), usize::from(!gained));
        let reaches = |side: usize, node| trial.traces[side].visits(node);
        let ways = if reaches(other, queue) && reaches(own, queue) {
            trial.traces[other].ways_out(&self.graphs[other], queue)
        } else if reaches(own, queue) {
            return Ok(Some(trial));
        } else if reaches(own, start) {
            let goal = if reaches(own, pursuit.via) {
                queue
            } else {
                pursuit.via
            };
            let leading = self.leading(own, goal);
            self.spend(leading.len());
            trial.traces[own].ways_in(&self.graphs[own], self.catalog, &leading)
        } else {
            // This message was refused, which says nothing of the others.
            return Err(Gap::TooComplex);
        };
        self.spend(ways.len());
        self.try_each(ways, pursuit)
    }

    fn try_each(&mut self, ways: Vec<Claim>, pursuit: &mut Pursuit) -> Found<Rc<Trial>> {
        let (mut outcome, mut refuted) = (Ok(None), Vec::new());
        for way in ways {
            let test = self.catalog.test(way.test);
            let rules_out = |claim: &Claim| {
                *claim == way.opposite()
                    || (claim.passes && way.passes && self.catalog.test(claim.test).excludes(test))
            };
            let is_ruled_out = way == Claim::fails(ALWAYS)
                || pursuit.claims.iter().any(rules_out)
                || pursuit.refuted.contains(&way);
            if is_ruled_out {
                continue;
            }
            pursuit.claims.push(way);
            let found = self.pursue(pursuit);
            pursuit.claims.pop();
            match found {
                Ok(None) => refuted.extend(pursuit.refuted.insert(way).then_some(way)),
                Err(gap) if self.work.get() <= self.deadline => outcome = Err(gap),
                _ => return found,
            }
        }
        for way in refuted {
            pursuit.refuted.remove(&way);
        }
        outcome
    }

    /// Routes a message of which the claims are true, if there is one.
    pub fn trial(&mut self, start: Node, sender: Sender, claims: &[Claim]) -> Found<Rc<Trial>> {
        let key = (start, sender, claims.to_vec());
        if let Some(known) = self.memory.trials.get(&key) {
            return known.clone();
        }
        let trial = self.sample(claims).map(|message| {
            let mut message = message?;
            message.exchange = self.catalog.name(start).clone();
            let message = if sender == Sender::Queue {
                dead(message)
            } else {
                message
            };
            let traces = self.graphs.each_ref().map(|it| self.trace(it, &message));
            Some(Rc::new(Trial { message, traces }))
        });
        self.memory().trials.insert(key, trial.clone());
        trial
    }

    pub fn sample(&self, claims: &[Claim]) -> Found<Message> {
        let sampler = Sampler {
            catalog: self.catalog,
            familiar: self.familiar,
            work: &self.work,
        };
        sampler.message(claims)
    }

    fn trace(&self, graph: &Graph, message: &Message) -> Trace {
        let Ok(routing) = graph.routes.route(message) else {
            return Trace::default();
        };
        self.spend(routing.cost());
        Trace::new(graph, &routing)
    }

    fn leading(&mut self, side: usize, node: Node) -> Rc<[Edge]> {
        if let Some(known) = self.memory.leading.get(&(side, node)) {
            return known.clone();
        }
        let edges: Rc<[Edge]> = self.graphs[side].upstream(vec![node]).edges.into();
        self.spend(edges.len());
        self.memory().leading.insert((side, node), edges.clone());
        edges
    }

    fn memory(&mut self) -> &mut Memory {
        if self.work.get() - self.memory.since > REMEMBERED_WORK {
            self.memory = Memory::default();
            self.memory.since = self.work.get();
        }
        &mut self.memory
    }
}

/// The message as one that was rejected, so that no queue is closed to it.
pub fn dead(mut message: Message) -> Message {
    message.extra.deaths.push(Death {
        queue: "".into(),
        reason: DeathReason::Rejected,
        count: 1,
    });
    message
}
