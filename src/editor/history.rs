//! Undo and redo, as snapshots of the drawing.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Editor;
use crate::document::{Document, Id, Point};

const MOST_STEPS: usize = 500;
/// Snapshots share their nodes but not the maps of them, so large drawings keep fewer.
const MOST_ENTRIES: usize = 3_000_000;

#[derive(Default)]
pub struct History {
    past: VecDeque<Rc<Document>>,
    future: Vec<Rc<Document>>,
    /// The nodes that the latest step nudged.
    nudged: Vec<Id>,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(super) fn record(&mut self, before: Rc<Document>) {
        let entries = 1 + before.nodes.len() + before.bindings.len();
        self.future.clear();
        self.nudged.clear();
        self.past.push_back(before);
        while self.past.len() > MOST_STEPS.min(MOST_ENTRIES / entries) {
            self.past.pop_front();
        }
    }
}

impl Editor {
    pub(super) fn undo(&mut self) {
        if let Some(earlier) = self.history.past.pop_back() {
            self.history.future.push(self.document().clone());
            self.screen.prompt = None;
            self.show(earlier);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(later) = self.history.future.pop() {
            self.history.past.push_back(self.document().clone());
            self.screen.prompt = None;
            self.show(later);
        }
    }

    /// A run of nudges of the same nodes is one step, or a held key would crowd out all others.
    pub(super) fn nudge(&mut self, step: Point) -> Result<(), String> {
        let document = self.moved(step);
        if self.history.nudged == self.selection.nodes && !self.history.can_redo() {
            return self.amend(document).map(drop);
        }
        if document != **self.document() {
            self.commit(document)?;
            self.history.nudged.clone_from(&self.selection.nodes);
        }
        Ok(())
    }

    /// Undoes the latest step as if it had never been made.
    pub(super) fn retract(&mut self) {
        self.undo();
        self.history.future.clear();
    }
}
