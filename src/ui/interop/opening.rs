//! Opens a link, a drawing or definitions. A big one goes in stages, with its progress shown.

use std::cell::Cell;
use std::rc::Rc;

use gloo::file::File;
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::FileList;
use yew::prelude::*;

use super::report::summary;
use crate::api;
use crate::document::{code, limits};
use crate::editor::{Action, Dialog, Import, Notice};
use crate::interop::tidy;
use crate::ui::Handle;
use crate::ui::handle::Pace;

/// Below this, all the stages together take less time than it takes to notice them.
const BIG_BYTES: usize = 100_000;
/// Long enough for the browser to paint.
const PAUSE_MS: u32 = 40;
const STAGES: [&str; 3] = ["Reading", "Laying out", "Checking and drawing"];

thread_local! {
    static STAGE: Cell<Option<usize>> = const { Cell::new(None) };
    /// A later opening takes over from an earlier one.
    static LATEST: Cell<u32> = const { Cell::new(0) };
}

/// Opens a file dropped anywhere on the page.
pub fn listen(handle: &Handle) {
    for kind in ["dragover", "drop"] {
        handle.listen(kind, |handle, event| {
            let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
            if let Some(transfer) = transfer.filter(|t| t.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                open_first(handle, transfer.files());
            }
        });
    }
}

pub fn open_first(handle: &Handle, files: Option<FileList>) {
    let Some(file) = files.and_then(|files| files.get(0)).map(File::from) else {
        return;
    };
    let name = code(&file.name());
    if file.size() > limits::FILE_BYTES as u64 {
        let most = limits::FILE_BYTES / 1_000_000;
        return handle.complain(format!(
            "{name} is larger than {most} MB, the most that can be opened."
        ));
    }
    let handle = handle.clone();
    spawn_local(async move {
        match gloo::file::futures::read_as_text(&file).await {
            Ok(text) => open_text(&handle, text),
            Err(_) => handle.complain(format!("{name} could not be read.")),
        }
    });
}

pub fn open_text(handle: &Handle, text: String) {
    open_vhost(handle, text.into(), None);
}

pub(super) fn open_vhost(handle: &Handle, text: Rc<str>, vhost: Option<String>) {
    let (handle, turn) = (handle.clone(), LATEST.get() + 1);
    LATEST.set(turn);
    let opening = Opening { handle, text, turn };
    spawn_local(async move {
        opening.run(vhost.as_deref()).await;
        if opening.is_latest() {
            opening.show(None);
        }
    });
}

struct Opening {
    handle: Handle,
    text: Rc<str>,
    turn: u32,
}

impl Opening {
    fn is_latest(&self) -> bool {
        LATEST.get() == self.turn
    }

    fn show(&self, stage: Option<usize>) {
        if STAGE.replace(stage) != stage {
            self.handle.redraw(Pace::Panels);
        }
    }

    /// Nothing if something else has been opened meanwhile.
    async fn reach(&self, stage: usize) -> Option<()> {
        if self.text.len() > BIG_BYTES && self.is_latest() {
            // A dialog would hide the progress.
            self.handle.send(Action::Dialog(None));
            self.show(Some(stage));
            TimeoutFuture::new(PAUSE_MS).await;
        }
        self.is_latest().then_some(())
    }

    /// Nothing if it was refused or taken over.
    async fn run(&self, vhost: Option<&str>) -> Option<()> {
        let handle = &self.handle;
        self.reach(0).await?;
        let opened = api::read(&self.text, vhost);
        let mut opened = opened.map_err(|error| handle.complain(error.0)).ok()?;
        if opened.report.is_some() {
            self.reach(1).await?;
            tidy(&mut opened.document);
        }
        self.reach(2).await?;
        let asks =
            opened.report.is_some() && !(opened.warnings.is_empty() && opened.vhosts.len() == 1);
        show_opened(handle, opened, self.text.clone());
        if asks {
            let notice = handle.editor().screen.notice.clone();
            if notice.is_some_and(|notice| !notice.problem) {
                handle.send(Action::Dismiss);
            }
            handle.send(Action::Dialog(Some(Dialog::Report)));
        }
        Some(())
    }
}

/// Shows the drawing and a word on how it was read, with no dialog in the way.
pub fn show_opened(handle: &Handle, opened: api::Opened, text: Rc<str>) {
    handle.open(opened.document);
    let Some(report) = opened.report else {
        if !opened.warnings.is_empty() {
            handle.complain(opened.warnings.join(" "));
        }
        return;
    };
    let mut said = summary(&report);
    if !opened.warnings.is_empty() || opened.vhosts.len() > 1 {
        said += " There is more under File, Import report and vhosts.";
    }
    handle.send(Action::Imported(Import {
        text,
        vhosts: opened.vhosts,
        report: Rc::new(report),
    }));
    // A warning that it could not be stored matters more.
    if handle.editor().screen.notice.is_none() {
        handle.send(Action::Notify(Notice::info(said)));
    }
}

pub fn progress() -> Html {
    let Some(stage) = STAGE.get() else {
        return Html::default();
    };
    html! {
        <div class="opening" role="status">
            <label>
                { STAGES[stage] }{ "…" }
                <progress max="4" value={(stage + 1).to_string()} />
            </label>
        </div>
    }
}
