//! What a history entry holds: a slot and its drawing, or a lesson's step.

use gloo::utils::{history, window};

use crate::broker::crc32;
use crate::editor::recent::{self, StoredDrawing};
use crate::ui::storage::{self, LocalStorage};

const STEP: &str = "step ";
/// In session storage, from a page that is going to the one that reloads it.
const NOTE: &str = "amqp-playground.left";

/// Best first. A drawing too large for an entry is found again by its slot alone.
pub(super) fn states(stored: Option<&StoredDrawing>, step: Option<usize>) -> Vec<String> {
    match (step, stored) {
        (Some(step), _) => vec![format!("{STEP}{step}")],
        (None, Some(stored)) => {
            let slot = format!("{}\n", stored.slot);
            vec![slot.clone() + &stored.to_text(), slot]
        }
        (None, None) => vec![String::new()],
    }
}

pub(super) fn write(states: &[String], fragment: &str) {
    let location = window().location();
    let mut page = [location.pathname(), location.search()].map(Result::unwrap_or_default);
    // It was asked for a link, and not for what the visitor goes on to draw or learn.
    if page[1] == "?play" && (fragment.is_empty() || fragment.starts_with("#lesson")) {
        page[1].clear();
    }
    let address = page.concat() + fragment;
    let write =
        |state: &String| history().replace_state_with_url(&state.into(), "", Some(&address));
    _ = states.iter().any(|state| write(state).is_ok());
}

fn state() -> String {
    let state = history().state().ok().and_then(|it| it.as_string());
    state.unwrap_or_default()
}

/// The step that the current entry's lesson was at.
pub fn step() -> Option<usize> {
    state().strip_prefix(STEP)?.parse().ok()
}

/// The drawing that the current entry holds.
pub fn drawing() -> Option<StoredDrawing> {
    let state = state();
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

/// Notes that this tab's last edits reached local storage, and not the entry that they belong to.
pub(super) fn note_later_save(stored: &StoredDrawing) {
    let (key, time) = (flushed_key(&stored.slot), stored.saved_at.to_string());
    _ = storage::session().map(|tab| tab.set_item(&key, &time));
}

fn flushed_key(slot: &str) -> String {
    format!("amqp-playground.flushed.{slot}")
}

/// Tells one entry from another.
fn mark() -> String {
    let address = window().location().href().unwrap_or_default();
    format!("{} ", crc32(&(address + &state())))
}

/// Leaves what `write` would have written.
pub(super) fn leave_note(states: &[String], fragment: &str) {
    if let Some(tab) = storage::session() {
        let write = |state: &String| tab.set_item(NOTE, &format!("{}{fragment}\n{state}", mark()));
        _ = states.iter().any(|state| write(state).is_ok());
    }
}

/// Brings the entry up to date, if the note is for this one.
pub fn take_note() -> Option<()> {
    let tab = storage::session()?;
    let note = tab.get_item(NOTE).ok()??;
    tab.remove_item(NOTE).ok()?;
    let (fragment, state) = note.strip_prefix(&mark())?.split_once('\n')?;
    write(&[state.into()], fragment);
    Some(())
}
