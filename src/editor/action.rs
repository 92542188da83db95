//! Everything that a user can ask for.

use super::edit::{Edit, MessageEdit};
use super::{Dialog, Direction, Editor, NewNode, Notice, Panel, Pointer, Port, PromptEdit};
use crate::broker::Millis;
use crate::document::wiring::Ends;
use crate::document::{Document, Draft, Id, Point};
use crate::interop::{self, Import};
use crate::sim::Input;

#[derive(Clone)]
pub enum Action {
    /// Shows another drawing in place of this one.
    Open(Document),
    /// Says which import the drawing on show is part of.
    Imported(Option<Import>),
    /// Shows the import's virtual host at this place.
    VisitVhost(usize),
    /// What a running broker has just reported.
    Live(super::Live),
    TakeRates,
    TakeConsumers(serde_json::Value),
    /// Shows a message that was pasted from a broker.
    Tell(serde_json::Value),
    Edit(Edit),
    Undo,
    Redo,
    Tidy,
    Compare(super::CompareAction),

    Pick(Option<NewNode>),
    /// Adds a node in view, for those who have no pointer to say where.
    Add(NewNode),
    /// From the first node, by this handle, to the second.
    Connect(Id, Id, Port),
    /// Opens the prompt for the selected node or binding.
    Rename,
    Fill(PromptEdit),
    Confirm,
    /// Backs out of whatever is going on, one layer at a time.
    Cancel,

    Select(Vec<Id>),
    SelectAll,
    SelectBinding(Id),
    /// A wire that is not a binding.
    SelectWire(Ends),
    /// Selects nodes or a binding, and brings them into view.
    Reveal(Vec<Id>),
    /// What a click on the node would do.
    Activate(Id),
    Delete,
    Duplicate,
    Paste(Document),
    Nudge(Point),

    /// The canvas has this size now.
    Resize(Point),
    Fit,
    Pan(Point),
    /// By a factor, about a point on the screen or else the middle.
    Zoom(f64, Option<Point>),
    Press(Pointer),
    Drag(Point),
    Release(Point),
    DoubleClick(Point),
    ToggleStack(Id),
    Focus(Option<(Id, Direction)>),
    /// Opens the group at this place, or with none goes back up.
    OpenGroup(Option<usize>),
    /// Whether what is too large to read is shown as groups.
    Group(bool),
    Weigh(bool),

    /// Puts a message in the publish bar.
    Compose(Draft),
    /// Changes the one that is there.
    Revise(MessageEdit),
    /// Whether the user is in the publish bar, where matches show before anything is sent.
    Preview(bool),
    Publish(Draft),
    /// Publishes the command that switches this one of `house::SWITCHES`.
    Switch(usize),
    /// Adds the message in the publish bar to its producer's script.
    Keep,
    Run(Input),
    /// Plays every producer's script, or stops them if they are playing.
    PlayAll,
    /// Plays the scripts until the user publishes something.
    Demonstrate,
    Replay,
    Pause(bool),
    Speed(f64),
    StepForward,
    StepBack,
    Seek(Millis),
    Restart,

    SelectMessage(Option<u64>),
    Show(Panel),
    RaisePanel(bool),
    ClosePanel(bool),
    Present(bool),
    Dialog(Option<Dialog>),
    Notify(Notice),
    Dismiss,
}

impl Action {
    /// Whether it reads the drawing, changes it or turns elsewhere, so that an open prompt's
    /// answers must be in it first.
    fn follows_prompt(&self) -> bool {
        use Action::*;
        let edits = matches!(self, Edit(_) | Tidy | Add(_) | Connect(..) | Rename | Keep);
        let on_selection = matches!(self, Delete | Duplicate | Paste(_) | Nudge(_));
        let selects = matches!(
            self,
            Select(_) | SelectAll | SelectBinding(_) | SelectWire(_)
        );
        let turns = matches!(
            self,
            Reveal(_) | Activate(_) | ToggleStack(_) | Focus(_) | VisitVhost(_)
        );
        let shows = matches!(
            self,
            Publish(_) | PlayAll | Replay | Present(_) | Dialog(Some(_))
        );
        edits || on_selection || selects || turns || shows
    }
}

impl Editor {
    /// An error says why the action cannot be done, and the drawing is then as it was.
    pub fn apply(&mut self, action: Action) -> Result<(), String> {
        if action.follows_prompt() {
            self.settle()?;
        }
        match action {
            Action::Open(document) => self.open(document),
            Action::Imported(import) => self.belong_to(import),
            Action::VisitVhost(place) => self.visit_vhost(place)?,
            Action::Live(live) => self.connection = Some(live),
            Action::TakeRates => self.take_rates()?,
            Action::TakeConsumers(listed) => self.take_consumers(&listed)?,
            Action::Tell(read) => self.tell(&read)?,
            Action::Edit(edit) => self.edit(edit)?,
            Action::Compare(action) => self.compare(action)?,
            Action::Undo | Action::Redo | Action::Rename if self.comparison.is_some() => {
                self.check_editable()?
            }
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::Tidy => self.tidy()?,

            Action::Pick(new) => self.canvas.placing = new,
            Action::Add(new) => self.add(new, None)?,
            Action::Connect(from, to, port) => self.connect(from, to, port)?,
            Action::Rename => self.prompt_for_selection(),
            Action::Fill(edit) => {
                if let Some(prompt) = &mut self.screen.prompt {
                    prompt.fill(edit)?;
                }
            }
            Action::Confirm => self.confirm(),
            Action::Cancel => self.cancel(),

            Action::Select(nodes) => self.select(nodes),
            Action::SelectAll => {
                self.select(self.canvas.scene.nodes.iter().map(|n| n.id).collect())
            }
            Action::SelectBinding(id) => self.select_binding(id),
            Action::SelectWire(ends) => self.select_wire(ends),
            Action::Reveal(ids) => {
                self.reveal(&ids);
                ids.iter().take(1).for_each(|id| self.aim_towards(*id));
            }
            Action::Activate(id) => self.activate(id),
            Action::Delete => self.delete()?,
            Action::Duplicate => self.duplicate()?,
            Action::Paste(part) => self.paste(&part)?,
            Action::Nudge(step) => self.nudge(step)?,

            Action::Resize(size) => self.canvas.resize(&self.sim, size),
            Action::Fit => self.canvas.fit(&self.sim),
            Action::Pan(step) => self.canvas.view.pan(step),
            Action::Zoom(factor, about) => self.canvas.view.zoom_by(factor, about),
            Action::Press(pointer) => self.press(pointer),
            Action::Drag(to) => self.drag(to),
            Action::Release(at) => self.release(at)?,
            Action::DoubleClick(at) => self.double_click(at),
            Action::ToggleStack(id) => {
                self.selection = Default::default();
                self.canvas.toggle_stack(&self.sim, id);
            }
            Action::Focus(on) => {
                self.canvas.focus(&self.sim, on);
                on.inspect(|(id, _)| self.aim_towards(*id));
            }
            Action::OpenGroup(place) => self.canvas.open_group(&self.sim, place),
            Action::Group(on) => self.canvas.group(&self.sim, on),
            Action::Weigh(on) => self.canvas.weighted = on,

            Action::Compose(draft) => {
                (self.composer.draft, self.composer.previewing) = (draft, true)
            }
            Action::Revise(edit) => {
                self.composer.previewing = true;
                edit.apply(&mut self.composer.draft)?;
            }
            Action::Preview(on) => self.composer.previewing = on,
            Action::Publish(draft) => self.publish(draft)?,
            Action::Switch(place) => self.switch(place)?,
            Action::Keep => self.keep()?,
            Action::Run(input) => self.run(input)?,
            Action::PlayAll => self.play_all()?,
            Action::Demonstrate => self.demonstrate()?,
            Action::Replay => self.replay()?,
            Action::Pause(paused) => self.pause(paused),
            Action::Speed(speed) => self.playback.speed = speed,
            Action::StepForward => self.step_forward()?,
            Action::StepBack => self.jump(self.sim.previous_moment()),
            Action::Seek(time) => self.jump(time),
            Action::Restart => self.restart(),

            Action::SelectMessage(serial) => self.select_message(serial),
            Action::Show(panel) => self.screen.show(panel),
            Action::ClosePanel(closed) => self.screen.panel_closed = closed,
            Action::RaisePanel(raised) => self.screen.panel_raised = raised,
            Action::Present(on) => self.present(on),
            Action::Dialog(dialog) => self.screen.dialog = dialog,
            Action::Notify(notice) => self.screen.notice = Some(notice),
            Action::Dismiss => self.screen.notice = None,
        }
        Ok(())
    }

    fn tidy(&mut self) -> Result<(), String> {
        let mut document = self.copy();
        interop::tidy(&mut document);
        self.commit(document)?;
        self.canvas.fit(&self.sim);
        Ok(())
    }

    fn present(&mut self, on: bool) {
        self.screen.presenting = on;
        self.selection = Default::default();
        self.canvas.view.magnified = on;
        self.canvas.fit(&self.sim);
    }

    fn cancel(&mut self) {
        if self.canvas.gesture.take().is_some() {
            self.canvas.rebuild(&self.sim);
        } else if self.screen.prompt.is_some() {
            self.abandon_prompt();
        } else if self.screen.presenting {
            self.present(false);
        } else if self.canvas.placing.is_some() || self.screen.notice.is_some() {
            (self.canvas.placing, self.screen.notice) = (None, None);
        } else if !self.selection.is_empty() || self.screen.message.is_some() {
            (self.selection, self.screen.message) = Default::default();
        } else if self.screen.story.take().is_none() && self.canvas.filter.focused().is_some() {
            self.canvas.focus(&self.sim, None);
        } else if !self.canvas.filter.trail.is_empty() {
            self.canvas.open_group(&self.sim, None);
        } else {
            self.end_comparison();
        }
    }
}
