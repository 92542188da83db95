//! Runs a drawing on a broker, in virtual time. `docs/simulation.md` has the rules.
//!
//! `State` is all that a rewind restores. `Sim` adds the drawing, the journal and the history,
//! and each file here gives it one group of methods.

mod clock;
mod connections;
mod consumers;
mod cost;
mod edit;
mod events;
mod flight;
mod history;
pub mod house;
mod input;
mod inspect;
mod journal;
mod log_event;
mod loss;
mod producers;
mod schedule;
mod services;
mod state;
mod tally;
#[cfg(test)]
mod tests;
mod trace;
mod travel;
mod views;

use std::rc::Rc;

pub use flight::{Flight, Leg, MARK_MS, Mark, MarkKind, Routed};
pub use house::{Fixture, House};
pub use input::Input;
pub use log_event::{Entry, LogEvent, Record};
pub use loss::Loss;
pub use trace::Trace;
pub use views::{
    ConsumerState, ConsumerView, ExchangeView, Held, LogView, OutputLine, ProducerView, QueueView,
    Sample,
};

use crate::broker::Event;
pub use crate::broker::Settle;
use crate::document::Document;

pub struct Sim {
    document: Rc<Document>,
    /// During an edit, the drawing before it, which has the names of what is being deleted.
    former: Option<Rc<Document>>,
    /// What the latest edit lost.
    cost: Vec<(Loss, u64)>,
    state: state::State,
    journal: journal::Journal,
    history: history::History,
    revision: u64,
    topology_revision: u64,
    /// Kept for its capacity.
    events: Vec<Event>,
}

impl Sim {
    pub fn new(document: Rc<Document>) -> Self {
        let mut sim = Self {
            document: Rc::default(),
            former: None,
            cost: Vec::new(),
            state: state::State::new(),
            journal: journal::Journal::default(),
            history: history::History::default(),
            revision: 0,
            topology_revision: 0,
            events: Vec::new(),
        };
        sim.edit(document);
        sim
    }

    /// Back to time 0, with everything declared and empty.
    pub fn restart(&mut self) {
        *self = Self {
            revision: self.revision + 1,
            topology_revision: self.topology_revision + 1,
            ..Self::new(self.document.clone())
        };
    }

    pub fn document(&self) -> &Rc<Document> {
        &self.document
    }

    /// Changes whenever anything but the time does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes whenever the routes or the ghosts do.
    pub fn topology_revision(&self) -> u64 {
        self.topology_revision
    }
}
