//! Rewinding: restore a checkpoint, then replay what the user did since.

use std::collections::VecDeque;
use std::rc::Rc;

use super::state::State;
use super::{Input, Sim};
use crate::broker::Millis;
use crate::document::Id;

/// What all checkpoints may weigh together, in the units of `State::weight`: about 50 bytes each.
const MOST_WEIGHT: usize = 1_200_000;
/// The least work between checkpoints, and the least that one is taken to weigh.
const LEAST_SPACING: usize = 4_000;
/// Stepping gives up on one millisecond after this much work, rather than hold up the page.
const STEP_BUDGET: usize = 2_000_000;

#[derive(Default)]
pub struct History {
    checkpoints: VecDeque<Checkpoint>,
    weight: usize,
    /// The value of `State::work` at which the next checkpoint is due.
    due: u64,
    /// Every input since the oldest checkpoint. Those beyond the present are played again.
    inputs: VecDeque<Recorded>,
    forgotten_inputs: usize,
    /// Scripts that have grown, oldest first, so that the past is played as it was.
    shorter: Vec<Shorter>,
    /// The furthest time reached on this branch.
    pub latest: Millis,
}

/// How long a producer's script was, up to an amount of `State::work`.
struct Shorter {
    producer: Id,
    length: usize,
    until: u64,
}

struct Checkpoint {
    state: State,
    journal: u64,
    weight: usize,
}

#[derive(Clone)]
pub struct Recorded {
    pub at: Millis,
    /// The work done before it, which places it exactly even within a millisecond.
    pub work: u64,
    pub delay: Option<Millis>,
    pub input: Rc<Input>,
}

impl History {
    /// The recorded input that comes next, if the present is in the past.
    pub fn upcoming(&self, state: &State) -> Option<&Recorded> {
        self.inputs.get(state.inputs - self.forgotten_inputs)
    }

    /// A new input ends whatever future there was.
    pub fn branch(&mut self, state: &State, input: Recorded) {
        self.end_future(state);
        self.inputs.push_back(input);
    }

    fn end_future(&mut self, state: &State) {
        self.inputs.truncate(state.inputs - self.forgotten_inputs);
        self.latest = state.now;
        for shorter in &mut self.shorter {
            shorter.until = shorter.until.min(state.work);
        }
    }

    /// Notes that a script has had this length until now, and is longer from here on.
    pub fn lengthen(&mut self, state: &State, producer: Id, length: usize) {
        self.end_future(state);
        let until = state.work;
        self.shorter.push(Shorter {
            producer,
            length,
            until,
        });
    }

    /// The length that a script had at this point of the past, if it has grown since.
    pub fn former_length(&self, state: &State, producer: Id) -> Option<usize> {
        let applies = |it: &&Shorter| it.producer == producer && state.work <= it.until;
        self.shorter.iter().find(applies).map(|it| it.length.max(1))
    }

    /// Starts afresh, with nothing before the present.
    pub fn starting_at(state: &State) -> Self {
        Self {
            forgotten_inputs: state.inputs,
            latest: state.now,
            ..Self::default()
        }
    }
}

impl Sim {
    /// The earliest and latest times that a jump can reach.
    pub fn span(&self) -> (Millis, Millis) {
        let oldest = self.history.checkpoints.front();
        let earliest = oldest.map_or(self.state.now, |oldest| oldest.state.now);
        (earliest, self.history.latest)
    }

    /// Goes back to a moment from which `advance` reaches `to`, or as near to it as history allows.
    /// Returns that time.
    pub fn go_before(&mut self, to: Millis) -> Millis {
        let (earliest, latest) = self.span();
        let to = to.clamp(earliest, latest);
        if to < self.state.now {
            self.restore_before(to);
        }
        to
    }

    /// Goes to the end of that millisecond, in one go.
    #[cfg(any(test, feature = "internals"))]
    pub fn seek(&mut self, to: Millis) {
        let to = self.go_before(to);
        self.advance(to, 8 * STEP_BUDGET);
    }

    /// Goes on to the next moment at which something happens.
    pub fn step_forward(&mut self) {
        if let Some(at) = self.next_time() {
            self.advance(at, STEP_BUDGET);
        }
    }

    /// The last moment before this one at which something happened.
    pub fn previous_moment(&self) -> Millis {
        let [last, before] = self.state.eventful;
        if last < self.state.now { last } else { before }
    }

    fn restore_before(&mut self, time: Millis) {
        let history = &mut self.history;
        while let Some(later) = history.checkpoints.back().filter(|c| c.state.now > time) {
            history.weight -= later.weight;
            history.checkpoints.pop_back();
        }
        let checkpoint = history.checkpoints.back();
        let checkpoint = checkpoint.expect("the time is within the span");
        history.due = checkpoint.state.work + 2 * checkpoint.weight as u64;
        self.journal.cut_back_to(checkpoint.journal);
        if !Rc::ptr_eq(&self.state.declarations, &checkpoint.state.declarations) {
            self.topology_revision += 1;
        }
        self.state = checkpoint.state.clone();
        self.revision += 1;
    }

    /// The larger the state, the rarer the checkpoints, so copying it is a fixed share of the work.
    #[inline]
    pub(super) fn checkpoint_if_due(&mut self) {
        if self.state.work >= self.history.due {
            self.checkpoint();
        }
    }

    fn checkpoint(&mut self) {
        let history = &mut self.history;
        let weight = self.state.weight().max(LEAST_SPACING);
        history.weight += weight;
        while history.weight > MOST_WEIGHT
            && let Some(oldest) = history.checkpoints.pop_front()
        {
            history.weight -= oldest.weight;
        }
        history.checkpoints.push_back(Checkpoint {
            state: self.state.clone(),
            journal: self.journal.written(),
            weight,
        });
        history.due = self.state.work + 2 * weight as u64;
        let needed_from = history.checkpoints[0].state.inputs;
        history
            .inputs
            .drain(..needed_from - history.forgotten_inputs);
        history.forgotten_inputs = needed_from;
    }
}
