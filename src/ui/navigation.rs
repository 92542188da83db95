//! What the address asks for: a link's drawing, an example, a lesson, or where the user left off.

use gloo::utils::window;
use wasm_bindgen_futures::spawn_local;

use super::handle::entry;
use super::storage::LocalStorage;
use super::{Handle, course, crash, dom, files};
use crate::document::saved::{self, Restored};
use crate::document::{code, link, list, wiring::shortened};
use crate::editor::{Action, Notice, Panel, recent};
use crate::lesson::Progress;

const FIRST_EXAMPLE: &str = "#example/topic";

pub fn listen(handle: &Handle) {
    handle.listen("popstate", |handle, _| {
        handle.without_entry(|| _ = handle.settle());
        handle.flush();
        spawn_local(follow(handle.clone(), false));
    });
    handle.listen("pagehide", |handle, _| {
        // After a panic the course may still be borrowed.
        let is_sound = handle.course.try_borrow_mut().is_ok();
        handle.unload(|| _ = is_sound && handle.settle());
    });
    // A page that comes back from the browser's cache is not loaded again.
    handle.listen("pageshow", |_, _| _ = entry::take_note());
    handle.listen("beforeunload", |handle, event| {
        if handle.is_unsaved() {
            event.prevent_default();
        }
    });
}

/// An address that cannot be opened leaves the drawing alone, and says why.
pub async fn follow(handle: Handle, loading: bool) {
    if loading {
        entry::take_note();
    }
    let fragment = window().location().hash().unwrap_or_default();
    handle.autosave.borrow_mut().turn += 1;
    if loading && crash::just_happened() {
        handle.stamp_entry();
        let text =
            "The page started afresh. Drawings that you changed are under File, Recent drawings.";
        return handle.send(Action::Notify(Notice::problem(text)));
    }
    let outcome = match entry::drawing() {
        Some(stored) if fragment.is_empty() => handle.open_stored(stored),
        _ if fragment.is_empty() => resume(&handle, loading).await,
        _ => open_fragment(&handle, &fragment).await,
    };
    if let Err(reason) = outcome {
        if loading && !handle.embedded {
            _ = resume(&handle, false).await;
        }
        handle.stamp_entry();
        handle.complain(reason);
    } else if loading && dom::address_asks("play") && !handle.editor().is_playing() {
        // A drawing with no script has nothing to play, which is no fault of the visitor's.
        _ = handle.attempt(Action::Demonstrate);
    }
}

/// The latest drawing or, on a first visit, an example.
async fn resume(handle: &Handle, play: bool) -> Result<(), String> {
    let latest = (!handle.embedded).then(|| recent::all(&LocalStorage).into_iter().next());
    if let Some(stored) = latest.flatten() {
        return handle.open_stored(stored);
    }
    open_fragment(handle, FIRST_EXAMPLE).await?;
    if play && !handle.embedded {
        handle.attempt(Action::Demonstrate)?;
    }
    Ok(())
}

async fn open_fragment(handle: &Handle, fragment: &str) -> Result<(), String> {
    let turn = handle.autosave.borrow().turn;
    let plain = fragment.trim_end_matches('/').to_lowercase();
    if let Some(name) = plain.strip_prefix("#lesson/") {
        course::open(handle, name).await?;
    } else if let Some(progress) = Progress::from_link(&plain) {
        let progress = progress?;
        Box::pin(resume(handle, false)).await?;
        return course::take_progress(handle, &progress);
    } else if let Some(name) = plain.strip_prefix("#example/") {
        let restored = example(name).await?;
        if handle.autosave.borrow().turn != turn {
            return Ok(());
        }
        show(handle, restored);
        let panel = match name {
            "capacity" => Panel::Capacity,
            _ => Panel::Why,
        };
        handle.send(Action::Show(panel));
        handle.send(Action::RaisePanel(false));
    } else {
        show(handle, link::from_link(fragment).map_err(|error| error.0)?);
    }
    if handle.autosave.borrow().turn == turn {
        handle.autosave.borrow_mut().fragment = fragment.into();
        handle.stamp_entry();
    }
    Ok(())
}

async fn example(name: &str) -> Result<Restored, String> {
    let missing = || {
        format!(
            "There is no example called {}, or it could not be loaded.",
            code(&shortened(name, 40))
        )
    };
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
    if !name.chars().all(is_plain) {
        return Err(missing());
    }
    let text = files::fetch(&format!("examples/{name}.json")).await;
    saved::from_text(&text.ok_or_else(missing)?).map_err(|_| missing())
}

fn show(handle: &Handle, restored: Restored) {
    handle.send(Action::Open(restored.document));
    if !restored.warnings.is_empty() {
        handle.complain(format!(
            "The drawing needed repairs. {}",
            list(&restored.warnings)
        ));
    }
}
