//! Saves the work as it changes: in local storage, and in this tab's history entry, so that Back
//! and a reload bring what this tab had whatever other tabs have done.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::history;
use wasm_bindgen::JsValue;

use super::{Handle, Pace, entry};
use crate::course::{CourseAction, StepAction};
use crate::document::Document;
use crate::editor::Action;
use crate::editor::recent::{self, Slot, StoredDrawing, Work};
use crate::interop::Import;
use crate::ui::storage::LocalStorage;

/// Work with more parts than this is saved once its edits pause.
const SAVED_AT_ONCE: usize = 1_000;
const PAUSE_MS: u32 = 800;
/// Beside an exercise in the making, the slot of the drawing that it is made from.
const MADE_FROM: &str = "made_from";

const NO_ROOM: &str = "The browser's storage is full or blocked, so this drawing goes when the tab \
    closes. Keep it with File, Save as a file, or make room under File, Recent drawings.";

#[derive(Default)]
pub struct Autosave {
    drawing: Slot,
    /// The exercise being made, which is kept beside the drawing that it is made from.
    making: Option<Slot>,
    waiting: Option<Timeout>,
    unsaved: bool,
    /// While the history entry is another's already, or can no longer be rewritten.
    leaving: bool,
    /// The fragment that the drawing on show was opened from, until it is edited.
    pub fragment: String,
    /// Counts navigations, so that a slow fetch cannot undo a later one.
    pub turn: u32,
}

impl Autosave {
    fn slot(&self) -> &Slot {
        self.making.as_ref().unwrap_or(&self.drawing)
    }
}

impl Handle {
    /// Opens a drawing that has no address, in a history entry of its own.
    pub fn open(&self, document: Document) {
        self.open_with(document, None);
    }

    /// As `open`, with the import that the drawing is part of.
    pub fn open_with(&self, document: Document, import: Option<Import>) {
        self.autosave.borrow_mut().turn += 1;
        self.send(Action::Open(document));
        self.send(Action::Imported(import));
        if !self.embedded {
            _ = history().push_state(&JsValue::NULL, "");
            self.save();
        }
    }

    pub fn open_stored(&self, stored: StoredDrawing) -> Result<(), String> {
        let work = Work::from_text(&stored.text).map_err(|error| error.0)?;
        self.send(Action::Open(Document::clone(&work.document)));
        self.send(Action::Imported(work.import.clone()));
        let making = work.making.clone();
        let slot = Slot::resume(&LocalStorage, stored, work);
        let mut autosave = self.autosave.borrow_mut();
        autosave.unsaved = slot.is_unsaved();
        let mut own = None;
        match &making {
            None => autosave.drawing = slot,
            Some(making) => {
                let from = making[MADE_FROM].as_str().and_then(resume_slot);
                own = from.as_ref().map(|it| it.work().document.clone());
                (autosave.drawing, autosave.making) = (from.unwrap_or_default(), Some(slot));
            }
        }
        drop(autosave);
        self.in_course(match making {
            Some(making) => CourseAction::ResumeAuthoring(making, own),
            None => CourseAction::Step(StepAction::CarryOn),
        })?;
        self.stamp_entry();
        Ok(())
    }

    /// Whether closing the tab would lose something.
    pub fn is_unsaved(&self) -> bool {
        self.autosave.try_borrow().is_ok_and(|it| it.unsaved)
    }

    /// The slot of what is on show.
    pub fn shown_slot(&self) -> Option<String> {
        let autosave = self.autosave.borrow();
        autosave.slot().last().map(|last| last.slot.clone())
    }

    /// Tries again to save what could not be, and says why if it still cannot.
    pub fn save_again(&self) {
        if std::mem::take(&mut self.autosave.borrow_mut().unsaved) {
            self.save();
            self.redraw(Pace::Panels);
        }
    }

    /// What Save as a file gives.
    pub fn work(&self) -> Work {
        Work {
            document: self.shared_document(),
            import: self.editor().import().cloned(),
            making: None,
        }
    }

    /// Once another drawing or a lesson is on show, and nothing of the last one waits to be saved.
    pub fn start_afresh(&self) {
        let mut autosave = self.autosave.borrow_mut();
        autosave.drawing = Slot::new(Work {
            document: self.shared_document(),
            ..Work::default()
        });
        (autosave.making, autosave.unsaved) = (None, false);
        autosave.fragment.clear();
    }

    /// The history entry may have changed since, so only local storage is written.
    pub fn flush(&self) {
        if self.autosave.borrow().waiting.is_some() {
            self.without_entry(|| self.save());
        }
    }

    /// Saves what `edit` changes in local storage alone.
    pub fn without_entry(&self, edit: impl FnOnce()) {
        let was_leaving = std::mem::replace(&mut self.autosave.borrow_mut().leaving, true);
        edit();
        self.autosave.borrow_mut().leaving = was_leaving;
    }

    /// As the page goes. A reload has by then taken its copy of the history entry, so what
    /// `last_edits` changes is left for it in a note.
    pub fn unload(&self, last_edits: impl FnOnce()) {
        let before = self.entry_states();
        self.without_entry(last_edits);
        self.flush();
        let after = self.entry_states();
        if after != before {
            entry::leave_note(&after, &self.autosave.borrow().fragment);
        }
    }

    /// `repeats` is for a change that a held key makes: browsers limit how often an entry is rewritten.
    pub fn save_soon(&self, repeats: bool) {
        let size = |it: &Rc<Document>| it.nodes.len() + it.bindings.len();
        let parts = match self.editor().import() {
            Some(import) => import.drawings().map(|it| 1 + size(it)).sum(),
            None => size(self.editor().document()),
        };
        if !repeats && parts <= SAVED_AT_ONCE {
            return self.save();
        }
        let handle = self.clone();
        self.autosave.borrow_mut().waiting = Some(Timeout::new(PAUSE_MS, move || handle.save()));
    }

    fn save(&self) {
        self.autosave.borrow_mut().waiting = None;
        if self.embedded {
            return;
        }
        let in_lesson = !self.course().keeps_drawing() && self.course().authoring.is_none();
        let unsaved = match in_lesson {
            true => !self.course().keep_step(&self.editor(), &LocalStorage),
            false => self.save_in_slot(),
        };
        self.stamp_entry();
        if std::mem::replace(&mut self.autosave.borrow_mut().unsaved, unsaved) != unsaved {
            self.redraw(Pace::Panels);
            if unsaved {
                self.complain(NO_ROOM);
            }
        }
    }

    /// True if there was no room.
    fn save_in_slot(&self) -> bool {
        let (now, making) = (js_sys::Date::now() as u64, self.course().making());
        let autosave = &mut *self.autosave.borrow_mut();
        if let Some(mut making) = making {
            making[MADE_FROM] = autosave.drawing.last().map(|it| &*it.slot).into();
            let work = Work {
                document: self.editor().document().clone(),
                import: None,
                making: Some(Rc::new(making)),
            };
            let slot = autosave.making.get_or_insert_default();
            slot.save(&LocalStorage, work, now);
        } else {
            autosave.making = None;
            autosave.drawing.save(&LocalStorage, self.work(), now);
        }
        autosave.fragment.clear();
        if let Some(last) = autosave.slot().last().filter(|_| autosave.leaving) {
            entry::note_later_save(last);
        }
        autosave.slot().is_unsaved()
    }

    /// An exercise is made from one virtual host, which is part of its import again afterwards.
    pub(super) fn follow_making(&self, makes: bool) {
        let import = self.autosave.borrow().drawing.work().import.clone();
        self.send(Action::Imported(import.filter(|_| !makes)));
    }

    /// What the history entry should hold, and then what will do if that is too large for it.
    fn entry_states(&self) -> Vec<String> {
        // After a panic the course may still be borrowed.
        let step = self
            .course
            .try_borrow()
            .ok()
            .and_then(|it| it.lesson_step());
        entry::states(self.autosave.borrow().slot().last(), step)
    }

    /// Makes the current history entry say what is on show.
    pub fn stamp_entry(&self) {
        let autosave = self.autosave.borrow();
        if !autosave.leaving {
            entry::write(&self.entry_states(), &autosave.fragment);
        }
    }
}

fn resume_slot(slot: &str) -> Option<Slot> {
    let stored = recent::find(&LocalStorage, slot)?;
    let work = Work::from_text(&stored.text).ok()?;
    Some(Slot::resume(&LocalStorage, stored, work))
}
