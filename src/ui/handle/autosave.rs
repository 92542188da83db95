//! Saves the drawing as it changes: in local storage, and in this tab's history entry, so that Back
//! and a reload bring what this tab had whatever other tabs have done.

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use super::Handle;
use crate::course::{CourseAction, StepAction};
use crate::document::{Document, saved};
use crate::editor::Action;
use crate::editor::recent::{self, StoredDrawing};
use crate::ui::storage::{self, LocalStorage};

/// A drawing with more parts than this is saved once its edits pause.
const SAVED_AT_ONCE: usize = 1_000;
const PAUSE_MS: u32 = 800;

#[derive(Default)]
pub struct Autosave {
    last: Option<StoredDrawing>,
    /// The exercise being made, which is kept beside the drawing that it is made from.
    authored: Option<StoredDrawing>,
    waiting: Option<Timeout>,
    warned: bool,
    /// The fragment that the drawing on show was opened from, until it is edited.
    pub fragment: String,
    /// Counts navigations, so that a slow fetch cannot undo a later one.
    pub turn: u32,
}

impl Handle {
    /// Opens a drawing that has no address, in a history entry of its own.
    pub fn open(&self, document: Document) {
        self.autosave.borrow_mut().turn += 1;
        self.send(Action::Open(document));
        if !self.embedded {
            _ = history().push_state(&JsValue::NULL, "");
            self.save(true);
        }
    }

    pub fn open_stored(&self, stored: StoredDrawing) -> Result<(), String> {
        let restored = saved::from_text(&stored.text).map_err(|error| error.to_string())?;
        self.send(Action::Open(restored.document));
        self.in_course(CourseAction::Step(StepAction::CarryOn))?;
        self.autosave.borrow_mut().last = Some(stored);
        self.stamp_entry();
        Ok(())
    }

    /// Before another drawing is shown.
    pub fn leave_drawing(&self) {
        self.flush();
        let mut autosave = self.autosave.borrow_mut();
        (autosave.last, autosave.authored, autosave.warned) = (None, None, false);
        autosave.fragment.clear();
    }

    /// The history entry may have changed since, so only local storage is written.
    pub fn flush(&self) {
        if self.autosave.borrow().waiting.is_some() {
            self.save(false);
        }
    }

    /// `repeats` is for a change that a held key makes: browsers limit how often an entry is rewritten.
    pub fn save_soon(&self, repeats: bool) {
        let document = self.editor().document().clone();
        if !repeats && document.nodes.len() + document.bindings.len() <= SAVED_AT_ONCE {
            return self.save(true);
        }
        let handle = self.clone();
        self.autosave.borrow_mut().waiting =
            Some(Timeout::new(PAUSE_MS, move || handle.save(true)));
    }

    fn save(&self, in_history: bool) {
        let mut autosave = self.autosave.borrow_mut();
        autosave.waiting = None;
        let authoring = self.course().authoring.is_some();
        if self.embedded || !(authoring || self.course().keeps_drawing()) {
            return;
        }
        let document = self.shared_document();
        let now = js_sys::Date::now() as u64;
        if authoring {
            if document.exercise.is_some() {
                let stored =
                    StoredDrawing::next(&LocalStorage, autosave.authored.as_ref(), &document, now);
                stored.save(&LocalStorage);
                autosave.authored = Some(stored);
            }
            return;
        }
        autosave.authored = None;
        let stored = StoredDrawing::next(&LocalStorage, autosave.last.as_ref(), &document, now);
        let untouched = document.nodes.is_empty() && autosave.last.is_none();
        let failed = !untouched && !stored.save(&LocalStorage);
        let warn = !std::mem::replace(&mut autosave.warned, failed) && failed;
        if !in_history {
            _ = storage::session()
                .map(|tab| tab.set_item(&flushed_key(&stored.slot), &now.to_string()));
        }
        autosave.last = Some(stored);
        autosave.fragment.clear();
        drop(autosave);
        if in_history {
            self.stamp_entry();
        }
        if warn {
            self.complain(
                "The browser's storage is full or blocked, so this drawing goes when the tab closes. \
                 Keep it with File, Save as a file, or make room under File, Recent drawings.",
            );
        }
    }

    /// Makes the current history entry say what is on show.
    pub fn stamp_entry(&self) {
        let autosave = self.autosave.borrow();
        let location = window().location();
        let page = [location.pathname(), location.search()].map(Result::unwrap_or_default);
        let address = page.concat() + &autosave.fragment;
        let state =
            |text: String| history().replace_state_with_url(&text.into(), "", Some(&address));
        // A drawing too large for an entry is found again by its slot alone.
        _ = match &autosave.last {
            Some(stored) => state(format!("{}\n{}", stored.slot, stored.to_text()))
                .or_else(|_| state(format!("{}\n", stored.slot))),
            None => state(String::new()),
        };
    }
}

/// The drawing that the current history entry holds.
pub fn in_history_entry() -> Option<StoredDrawing> {
    let state = history().state().ok()?.as_string()?;
    let (slot, stored) = state.split_once('\n')?;
    let own = StoredDrawing::parse(slot, stored);
    let local = recent::find(&LocalStorage, slot);
    let flushed = storage::session().and_then(|tab| tab.get_item(&flushed_key(slot)).ok()?);
    let is_ours_and_later = |local: &StoredDrawing| {
        let is_later = |own: &StoredDrawing| own.saved_at < local.saved_at;
        flushed == Some(local.saved_at.to_string()) && own.as_ref().is_some_and(is_later)
    };
    local
        .filter(|local| own.is_none() || is_ours_and_later(local))
        .or(own)
}

/// Where a tab notes that its last edits reached only local storage.
fn flushed_key(slot: &str) -> String {
    format!("amqp-playground.flushed.{slot}")
}
