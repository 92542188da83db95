//! Opens a link, a drawing or definitions. A big one goes in stages, with its progress shown.

use std::cell::Cell;

use gloo::file::File;
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::FileList;
use yew::prelude::*;

use super::forms;
use crate::api::{self, Whole};
use crate::document::json::parse_json;
use crate::document::saved::Restored;
use crate::document::{Document, code, limits};
use crate::editor::{Action, Dialog};
use crate::interop::{Import, Section};
use crate::tools::MESSAGE;
use crate::ui::handle::Pace;
use crate::ui::widgets::styled_button;
use crate::ui::{Cx, Handle};

/// Below this, all the stages together take less time than it takes to notice them.
const BIG_BYTES: usize = 100_000;
/// Long enough for the browser to paint, and to pass on a click that came during the last stage.
const PAUSE_MS: u32 = 40;
const STAGES: [&str; 3] = ["Reading", "Laying out", "Checking and drawing"];
const BLANK: &str = "There is nothing to draw in it: no exchange, queue, binding or policy. \
    Your drawing is as it was.";

thread_local! {
    static STAGE: Cell<Option<usize>> = const { Cell::new(None) };
    /// A later opening takes over from an earlier one.
    static LATEST: Cell<u32> = const { Cell::new(0) };
}

/// Opens the files or the folder dropped anywhere on the page.
pub fn listen(handle: &Handle) {
    for kind in ["dragover", "drop"] {
        handle.listen(kind, |handle, event| {
            let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
            if let Some(transfer) = transfer.filter(|t| t.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                if event.type_() == "drop" && !forms::open_several(handle, &transfer) {
                    open_first(handle, transfer.files());
                }
            }
        });
    }
}

pub fn open_picked(handle: &Handle, files: Option<FileList>) {
    if !files
        .as_ref()
        .is_some_and(|it| forms::open_several(handle, it))
    {
        open_first(handle, files);
    }
}

fn open_first(handle: &Handle, files: Option<FileList>) {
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
            Ok(text) => open_named(&handle, file.name(), text),
            Err(_) => handle.complain(format!("{name} could not be read.")),
        }
    });
}

pub fn open_text(handle: &Handle, text: String) {
    open_named(handle, String::new(), text);
}

/// `file` names an import in the top bar and in Recent drawings.
pub fn open_named(handle: &Handle, file: String, text: String) {
    start(handle, file, text, false);
}

/// Shows that something is being read elsewhere. `finish` takes the turn that this gives.
pub fn begin(handle: &Handle) -> u32 {
    LATEST.set(LATEST.get() + 1);
    STAGE.set(Some(0));
    handle.redraw(Pace::Panels);
    LATEST.get()
}

pub(super) fn is_latest(turn: u32) -> bool {
    LATEST.get() == turn
}

/// Opens what was read elsewhere: definitions, or a message.
pub fn finish(handle: &Handle, turn: u32, file: String, read: Result<String, String>) {
    if !is_latest(turn) {
        return;
    }
    STAGE.set(None);
    match read {
        Ok(text) => match text.strip_prefix(MESSAGE) {
            Some(json) => handle.send(Action::Tell(parse_json(json).unwrap_or_default())),
            None => start(handle, file, text, true),
        },
        Err(reason) => handle.complain(reason),
    }
    handle.redraw(Pace::Panels);
}

fn start(handle: &Handle, file: String, text: String, is_converted: bool) {
    let (handle, turn) = (handle.clone(), LATEST.get() + 1);
    LATEST.set(turn);
    let opening = Opening {
        handle,
        file,
        text,
        is_converted,
        turn,
    };
    spawn_local(async move {
        opening.run().await;
        if opening.is_latest() {
            opening.show(None);
        }
    });
}

struct Opening {
    handle: Handle,
    file: String,
    text: String,
    is_converted: bool,
    turn: u32,
}

impl Opening {
    fn is_latest(&self) -> bool {
        is_latest(self.turn)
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

    /// What is no link and no drawing may be in one of the other forms.
    fn refuse(&self, reason: String) {
        let is_word = !self.text.trim().contains([' ', '\n', '"']);
        if self.is_converted || is_word || self.text.contains("\"amqp_playground\"") {
            return self.handle.complain(reason);
        }
        let files = serde_json::json!([[*self.file, *self.text]]).to_string();
        forms::convert(&self.handle, self.file.clone(), files);
    }

    /// Nothing if it was refused or taken over.
    async fn run(&self) -> Option<()> {
        let handle = &self.handle;
        self.reach(0).await?;
        let whole = api::read_whole(&self.text);
        let mut whole = whole.map_err(|error| self.refuse(error.0)).ok()?;
        if whole.is_blank() {
            handle.complain(BLANK);
            return None;
        }
        let mut asks = false;
        if let Whole::Definitions(import) = &mut whole {
            self.reach(1).await?;
            import.tidy();
            import.file = self.file.as_str().into();
            asks = has_more_to_say(import);
        }
        self.reach(2).await?;
        show(handle, whole);
        if asks {
            handle.send(Action::Dialog(Some(Dialog::Report)));
        }
        Some(())
    }
}

/// What is merely not simulated waits in the report, and does not cover the summary.
fn has_more_to_say(import: &Import) -> bool {
    let is_told = |section| import.report().notes(section).next().is_some();
    import.has_several()
        || Section::ALL
            .into_iter()
            .any(|it| it != Section::NotSimulated && is_told(it))
}

/// For a script, which may well clear the page with an empty drawing, and wants no dialog.
pub fn show_at_once(handle: &Handle, mut whole: Whole) {
    let is_blank = whole.is_blank();
    match &mut whole {
        Whole::Definitions(_) if is_blank => return handle.complain(BLANK),
        Whole::Definitions(import) => import.tidy(),
        Whole::Drawing(..) => {}
    }
    show(handle, whole);
}

fn show(handle: &Handle, whole: Whole) {
    match whole {
        Whole::Drawing(Restored { document, warnings }, import) => {
            handle.open_with(document, import);
            if !warnings.is_empty() {
                handle.complain(warnings.join(" "));
            }
        }
        Whole::Definitions(import) => {
            handle.open_with(Document::clone(import.drawing()), Some(import));
        }
    }
}

fn cancel(handle: &Handle) {
    LATEST.set(LATEST.get() + 1);
    STAGE.set(None);
    forms::cancel();
    handle.redraw(Pace::Panels);
}

pub fn progress(cx: &Cx) -> Html {
    let Some(stage) = STAGE.get() else {
        return Html::default();
    };
    html! {
        <div class="opening" role="status">
            <div>
                <label>
                    { STAGES[stage] }{ "…" }
                    <progress max="4" value={(stage + 1).to_string()} />
                </label>
                { styled_button("button small", None, "Cancel", cx.run(|handle, _| cancel(handle))) }
            </div>
        </div>
    }
}
