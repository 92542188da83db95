//! The whole application without a browser. Pointer, keyboard, lessons and scripts all send it
//! an [`Action`]; the page shows its state.

mod action;
mod aim;
mod canvas;
mod comparison;
mod composer;
mod connect;
pub mod edit;
mod expectations;
mod gesture;
mod history;
pub mod house;
mod keys;
mod live;
mod losses;
mod outline;
mod playback;
mod prompt;
pub mod recent;
mod running;
mod screen;
mod selection;
mod story;
#[cfg(test)]
mod tests;
mod vhosts;

use std::cell::OnceCell;
use std::rc::Rc;

pub use action::Action;
pub use canvas::{
    Direction, Emphasis, Guess, Highlight, Placed, SLOTS, Token, TokenStyle, Traffic, Viewport,
};
pub use comparison::{ChangeRow, Changes, CompareAction, Comparison, Version};
pub use connect::{NewNode, Port, feeds};
pub use expectations::expectation;
pub use gesture::{Gesture, Pointer};
pub use keys::{Control, Key, SHORTCUTS};
pub use live::{Figures, Live};
pub use playback::SPEEDS;
pub use prompt::{Prompt, PromptEdit};
pub use running::Running;
pub use screen::{Dialog, Notice, Panel};
pub use selection::describe_wire;
pub use story::Step;

use crate::analysis::capacity::{Conversion, Totals};
use crate::analysis::expect::Verdict;
use crate::analysis::{self, Capacity, Finding};
use crate::broker::{Destination, Map, Routes};
use crate::document::{Document, Id, check_edit};
use crate::sim::Sim;
use crate::topology::Ghost;
use canvas::Canvas;
use composer::Composer;
use history::History;
use playback::Playback;
use screen::Screen;
use selection::Selection;
use vhosts::OpenImport;

/// A drawing with more parts than this is checked only when the Check panel asks.
const CHECKED_AS_DRAWN: usize = 3_000;
/// The nodes that can be taken in without a summary.
const AT_A_GLANCE: usize = 20;

/// The public fields are what the user has open, chosen and typed. The drawing and what runs on it
/// change only through an [`Action`].
pub struct Editor {
    pub canvas: Canvas,
    pub selection: Selection,
    pub composer: Composer,
    pub playback: Playback,
    pub screen: Screen,
    /// To a running broker. It outlasts the drawing on show.
    pub connection: Option<Live>,
    /// Also holds the drawing.
    sim: Sim,
    history: History,
    as_opened: Rc<Document>,
    comparison: Option<Comparison>,
    verdicts: OnceCell<Vec<Verdict>>,
    baseline: Option<Rc<Routes>>,
    import: Option<OpenImport>,
    findings: OnceCell<Vec<Finding>>,
    capacity: OnceCell<Capacity>,
    /// The offer that was last taken up, with the totals from before it.
    converted: Option<(Totals, Conversion)>,
    /// How many drawings were open before this one.
    opened: u32,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        let document = Rc::new(document);
        Self {
            canvas: Canvas::default(),
            selection: Selection::default(),
            composer: Composer::for_drawing(&document),
            playback: Playback::default(),
            screen: Screen::default(),
            connection: None,
            as_opened: document.clone(),
            comparison: None,
            verdicts: OnceCell::new(),
            sim: Sim::new(document),
            history: History::default(),
            baseline: None,
            import: None,
            findings: OnceCell::new(),
            capacity: OnceCell::new(),
            converted: None,
            opened: 0,
        }
    }

    pub fn document(&self) -> &Rc<Document> {
        self.sim.document()
    }

    pub fn running(&self) -> Running<'_> {
        Running(&self.sim)
    }

    /// What of the drawing is on the broker.
    pub fn routes(&self) -> &Rc<Routes> {
        self.sim.routes()
    }

    /// What of it is not, and why.
    pub fn ghosts(&self) -> &Map<Id, Ghost> {
        self.sim.ghosts()
    }

    /// A drawn queue or exchange in the routes.
    pub fn declared(&self, id: Id) -> Option<Destination> {
        let node = self.document().node(id)?;
        match node.exchange() {
            Some(_) => self
                .routes()
                .find_exchange(&node.name)
                .map(Destination::Exchange),
            None => self.sim.queue_id(id).map(Destination::Queue),
        }
    }

    /// The routes from before an exchange's type was last changed, to compare with.
    pub fn baseline(&self) -> Option<&Routes> {
        self.baseline.as_deref()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn findings(&self) -> &[Finding] {
        let written = self.import().and_then(|it| it.report().written.as_deref());
        let check = || analysis::check_file(self.document(), written);
        self.findings.get_or_init(check)
    }

    /// The findings, if they are known or cheap to work out.
    pub fn quick_findings(&self) -> &[Finding] {
        match self.is_checked() {
            true => self.findings(),
            false => &[],
        }
    }

    pub fn is_checked(&self) -> bool {
        let parts = self.document().nodes.len() + self.document().bindings.len();
        parts <= CHECKED_AS_DRAWN || self.findings.get().is_some()
    }

    pub fn capacity(&self) -> &Capacity {
        let work_out = || analysis::capacity(self.document());
        self.capacity.get_or_init(work_out)
    }

    /// What making an exchange direct changed, for as long as those figures hold.
    pub fn converted(&self) -> Option<&(Totals, Conversion)> {
        let holds = |(_, it): &&(Totals, Conversion)| only_moves(&it.document, self.document());
        self.converted.as_ref().filter(holds)
    }

    /// Tells this drawing from the others that have been open, whatever its edits.
    pub fn opened(&self) -> u32 {
        self.opened
    }

    /// The message that the user picked or has just sent, or else the latest that was routed.
    pub fn shown_message(&self) -> Option<u64> {
        let [publishes, ..] = self.sim.lanes();
        let newest = publishes.back().map(|flight| flight.message.serial);
        let sent = self.playback.sent.filter(|serial| Some(*serial) <= newest);
        self.screen.message.or(sent.max(self.sim.latest_serial()))
    }

    /// Whether showing matches before a publish would give an answer away.
    pub fn hides_preview(&self) -> bool {
        self.canvas.guess.is_some()
    }

    /// Shows another drawing, at rest and with nothing to undo.
    pub fn open(&mut self, document: Document) {
        let old = std::mem::replace(self, Self::new(document));
        (self.canvas.view, self.canvas.scene) = (old.canvas.view, old.canvas.scene);
        self.connection = old.connection;
        (self.playback.speed, self.playback.still) = (old.playback.speed, old.playback.still);
        self.playback.stopwatch = old.playback.stopwatch;
        (self.screen.panel, self.screen.presenting) = (old.screen.panel, old.screen.presenting);
        self.opened = old.opened + 1;
        self.canvas.fit(&self.sim);
        if self.canvas.shows_groups() {
            self.screen.panel = Panel::Summary;
        } else if self.screen.panel == Panel::Summary {
            self.screen.panel = Panel::Why;
        }
    }

    /// Whether there is more to the drawing than meets the eye.
    pub fn needs_overview(&self) -> bool {
        self.import().is_some() || self.document().nodes.len() > AT_A_GLANCE
    }

    /// One undo step. It is not checked as an edit is, since a task may start from a refused drawing.
    pub fn restore(&mut self, drawing: Rc<Document>) {
        if drawing != *self.document() {
            self.history.record(self.document().clone());
            self.restart();
            self.show(drawing);
        }
    }

    /// A copy of the drawing, to change and commit.
    fn copy(&self) -> Document {
        Document::clone(self.document())
    }

    /// Makes a change as one undo step, or says why not and changes nothing.
    fn commit(&mut self, document: Document) -> Result<(), String> {
        let before = self.document().clone();
        if self.amend(document)? {
            self.history.record(before);
            // Its answers are older than this change, and would undo it.
            self.screen.prompt = None;
        }
        Ok(())
    }

    /// Makes a change within the latest undo step. True if it was one.
    fn amend(&mut self, document: Document) -> Result<bool, String> {
        self.check_editable()?;
        check_edit(self.document(), &document)?;
        let changed = **self.document() != document;
        if changed {
            self.show(Rc::new(document));
        }
        Ok(changed)
    }

    /// Brings everything that depends on the drawing up to date with this one.
    fn show(&mut self, document: Rc<Document>) {
        let (before, verdicts) = (self.document().clone(), self.verdicts().to_vec());
        self.verdicts.take();
        if retypes_an_exchange(&before, &document) {
            self.baseline = Some(self.sim.routes().clone());
        }
        if !only_moves(&before, &document) {
            self.findings.take();
            self.capacity.take();
        }
        if let Some(open) = &mut self.import {
            open.import.set_drawing(document.clone());
        }
        self.run_instead(document.clone());
        self.notice_broken(&before, &verdicts);
        self.canvas.gesture = None;
        self.selection.keep_within(&document);
        self.composer.follow(&before, &document);
        self.screen
            .prompt
            .take_if(|prompt| !prompt.applies_to(&document));
        self.canvas.rebuild(&self.sim);
        let scene = &self.canvas.scene;
        (self.selection.wire).take_if(|ends| scene.wire_index(*ends).is_none());
    }
}

fn retypes_an_exchange(before: &Document, after: &Document) -> bool {
    after.exchanges().any(|(id, _, exchange)| {
        let old = before.node(id).and_then(|node| node.exchange());
        old.is_some_and(|old| old.type_name != exchange.type_name)
    })
}

/// Whether two drawings differ in no more than where their nodes are.
pub fn only_moves(before: &Document, after: &Document) -> bool {
    let mut pairs = before.nodes.iter().zip(&after.nodes);
    before.nodes.len() == after.nodes.len()
        && pairs.all(|((a, old), (b, new))| {
            a == b && (Rc::ptr_eq(old, new) || (old.name == new.name && old.kind == new.kind))
        })
        && before.bindings == after.bindings
        && before.has_same_policies(after)
        && before.settings == after.settings
}
