//! Where one tab saves one drawing. It takes a new slot rather than write over what only its old
//! one has: another tab's changes, or a drawing that was mostly deleted.

use super::{Store, StoredDrawing, Work, all, find, forget};
use crate::interop::Import;

#[derive(Default)]
pub struct Slot {
    /// The latest state, whether or not the store took it.
    last: Option<StoredDrawing>,
    /// What this tab knows its slot to hold.
    written: Option<StoredDrawing>,
    unsaved: bool,
    previous: Work,
    /// How it stood before the deletions that are going on, and whether that has been set aside.
    before_deleting: Option<(Work, bool)>,
    /// What was last set aside, which Undo may bring back.
    set_aside: Option<StoredDrawing>,
}

impl Slot {
    /// For work that has not been stored, such as a link's.
    pub fn new(work: Work) -> Self {
        Self {
            previous: work,
            ..Self::default()
        }
    }

    /// For work that comes from the store or from a tab's history, which may be ahead of the store.
    pub fn resume(store: &dyn Store, stored: StoredDrawing, work: Work) -> Self {
        let found = find(store, &stored.slot);
        let is_behind = found
            .as_ref()
            .is_none_or(|it| it.saved_at < stored.saved_at);
        Self {
            unsaved: is_behind && !work.is_blank(),
            written: found.filter(|found| is_behind || *found == stored),
            last: Some(stored),
            ..Self::new(work)
        }
    }

    pub fn last(&self) -> Option<&StoredDrawing> {
        self.last.as_ref()
    }

    /// As it was last saved, or else as it was opened.
    pub fn work(&self) -> &Work {
        &self.previous
    }

    /// Whether the store lacks the latest state.
    pub fn is_unsaved(&self) -> bool {
        self.unsaved
    }

    pub fn save(&mut self, store: &dyn Store, work: Work, now: u64) {
        self.keep_what_is_deleted(store, &work, now);
        self.write(store, &work, now);
        self.previous = work;
    }

    /// Undo does not outlive a reload, so deleting most of a drawing leaves it in its slot, and what
    /// remains goes on in a new one.
    fn keep_what_is_deleted(&mut self, store: &dyn Store, work: &Work, now: u64) {
        let host = |work: &Work| work.import.as_ref().map(Import::shown);
        let size = |work: &Work| work.document.nodes.len();
        let deletes = size(work) < size(&self.previous) && host(work) == host(&self.previous);
        if !deletes || work.making.is_some() {
            self.before_deleting = None;
            return;
        }
        let run = self.before_deleting.take();
        let (before, was_kept) = run.unwrap_or_else(|| (self.previous.clone(), false));
        let keeps = !was_kept && 2 * size(work) < size(&before);
        if keeps {
            self.write(store, &before, now - 1);
            self.set_aside = self.written.take();
        }
        self.before_deleting = Some((before, was_kept || keeps));
    }

    fn write(&mut self, store: &dyn Store, work: &Work, now: u64) {
        let text = work.to_text();
        let is_untouched = |ours: &StoredDrawing| find(store, &ours.slot).as_ref() == Some(ours);
        let mut ours = self.written.take().filter(is_untouched);
        let undone = self.set_aside.take_if(|aside| aside.text == text);
        if let Some(needless) = ours.take_if(|_| work.is_blank() || undone.is_some()) {
            forget(store, &needless.slot);
        }
        let twin = || {
            all(store)
                .into_iter()
                .find(|it| work.is_in(&text, &it.text))
        };
        self.written = ours.or_else(twin);
        let unused = || {
            (now..)
                .map(|n| n.to_string())
                .find(|slot| find(store, slot).is_none())
        };
        let slot = self.written.as_ref().map(|ours| ours.slot.clone());
        let stored = StoredDrawing {
            slot: slot.or_else(unused).unwrap_or_default(),
            saved_at: now,
            nodes: work.nodes(),
            title: work.title(),
            text,
        };
        self.unsaved = !work.is_blank() && !stored.save(store);
        if !work.is_blank() && !self.unsaved {
            self.written = Some(stored.clone());
        }
        self.last = Some(stored);
    }
}
