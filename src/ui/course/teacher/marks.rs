//! The mark sheet. A job outlives the dialog, so that closing it loses nothing that was pasted.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::file::File;
use gloo::utils::window;
use serde_json::Value as Json;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, FileList, HtmlInputElement};
use yew::prelude::*;

use super::{Reply, ask};
use crate::broker::Text;
use crate::document::json::{items, object, words};
use crate::document::{code, limits};
use crate::editor::{Action, Dialog};
use crate::ui::handle::Pace;
use crate::ui::tools::Job;
use crate::ui::widgets::{Field, dialog, disclosure, icon_button, icons, prose, styled_button};
use crate::ui::{Cx, Handle, dom, files, storage};

const KEPT: &str = "amqp-playground.marks";
/// In the tab's own storage, from one load to the next.
const WAS_OPEN: &str = "amqp-playground.marking";
const NO_ROOM: &str =
    "The browser's storage is full or blocked, so this sheet goes when the tab closes. Export it.";

#[derive(Default)]
struct State {
    /// The commands that have had no reply yet.
    pending: Vec<Json>,
    job: Option<Job>,
    reply: Rc<Json>,
    /// What storage had no room for.
    unsaved: Option<String>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

fn is_open(handle: &Handle) -> bool {
    handle.editor().screen.dialog == Some(Dialog::Marks)
}

pub fn listen(handle: &Handle) {
    if let Some(tab) = storage::session().filter(|_| !handle.embedded) {
        if tab
            .get_item(WAS_OPEN)
            .is_ok_and(|it| it.is_some_and(|it| it == "true"))
        {
            open(handle, None);
        }
        handle.listen("pagehide", |handle, _| {
            _ = storage::session().map(|tab| tab.set_item(WAS_OPEN, &is_open(handle).to_string()));
        });
    }
    // Before the page would open the file as a drawing.
    let handle = handle.clone();
    let dropped = move |event: &Event| {
        let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
        let files = transfer
            .and_then(|it| it.files())
            .filter(|it| it.length() > 0);
        if files.is_some() && is_open(&handle) {
            event.prevent_default();
            event.stop_immediate_propagation();
            add_files(&handle, files);
        }
    };
    dom::listen_first("drop", Box::new(dropped));
}

/// On the sheet of the exercise in this link, or else on the last one.
pub fn open(handle: &Handle, exercise: Option<&str>) {
    handle.send(Action::Dismiss);
    handle.send(Action::Dialog(Some(Dialog::Marks)));
    command(handle, object(vec![("exercise", exercise.into())]));
}

/// Whether the sheet has been open since the page was loaded.
pub fn is_in_use() -> bool {
    STATE.with_borrow(|state| !state.reply["sheet"].is_null())
}

fn kept() -> Json {
    STATE
        .with_borrow(|state| state.unsaved.clone())
        .or_else(|| storage::read(KEPT))
        .into()
}

/// A job that is under way starts again, with this command after its own.
fn command(handle: &Handle, command: Json) {
    let commands = STATE.with_borrow_mut(|state| {
        state.pending.push(command);
        state.job = None;
        Json::Array(state.pending.clone())
    });
    let request = object(vec![("kept", kept()), ("commands", commands)]);
    let own = handle.clone();
    let job = ask(
        "mark",
        request,
        Callback::from(move |reply| take_reply(&own, reply)),
    );
    STATE.with_borrow_mut(|state| state.job = job);
    handle.redraw(Pace::Panels);
}

fn take_reply(handle: &Handle, reply: Reply) {
    STATE.with_borrow_mut(|state| state.pending.clear());
    let reply = match reply {
        Ok(reply) => Rc::new(reply),
        Err(why) => return handle.complain(why),
    };
    let kept = words(&reply["kept"]);
    let unsaved = (!storage::write(KEPT, kept)).then(|| kept.to_string());
    let problem = reply["problem"]
        .as_str()
        .or(unsaved.as_ref().map(|_| NO_ROOM));
    STATE.with_borrow_mut(|state| (state.reply, state.unsaved) = (reply.clone(), unsaved));
    if let Some(csv) = reply["csv"].as_str() {
        let name = format!("marks-{}.csv", words(&reply["sheet"]["code"]));
        files::download(&name, "text/csv", csv.as_bytes());
    }
    match problem {
        Some(problem) => handle.complain(problem),
        None => handle.send(Action::Dismiss),
    }
}

fn add(handle: &Handle, file: &str, text: &str) {
    if !file.is_empty() || !text.trim().is_empty() {
        command(
            handle,
            object(vec![("add", text.into()), ("file", file.into())]),
        );
    }
}

fn add_files(handle: &Handle, list: Option<FileList>) {
    let files = list
        .iter()
        .flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
    let (handle, files): (_, Vec<File>) = (handle.clone(), files.map(File::from).collect());
    spawn_local(async move {
        let mut commands = Vec::new();
        for file in files {
            let text = match file.size() <= limits::FILE_BYTES as u64 {
                true => gloo::file::futures::read_as_text(&file).await.ok(),
                false => None,
            };
            let unread = || format!("{} is too large, or could not be read.", code(&file.name()));
            commands.push(match text {
                Some(text) => object(vec![("add", text.into()), ("file", file.name().into())]),
                None => object(vec![("unread", unread().into())]),
            });
        }
        STATE.with_borrow_mut(|state| state.pending.extend(commands));
        command(&handle, Json::Null);
    });
}

fn on(cx: &Cx, name: &'static str, value: Json) -> Callback<MouseEvent> {
    cx.run(move |handle, _| command(handle, object(vec![(name, value.clone())])))
}

/// Shows that entry's drawing.
fn opener(cx: &Cx, label: &str, entry: &Json) -> Html {
    let entry = entry.clone();
    let onclick = cx.run(move |handle, _| {
        let own = handle.clone();
        let done = move |reply: Reply| match reply {
            Ok(reply) => {
                own.send(Action::Dialog(None));
                _ = window().location().set_hash(words(&reply["link"]));
            }
            Err(why) => own.complain(why),
        };
        if STATE.with_borrow(|state| state.pending.is_empty()) {
            let job = ask(
                "open",
                object(vec![("kept", kept()), ("entry", entry.clone())]),
                done.into(),
            );
            STATE.with_borrow_mut(|state| state.job = job);
        }
    });
    styled_button("course-replay", None, label, onclick)
}

pub fn view(cx: &Cx) -> Html {
    let (reply, is_busy) =
        STATE.with_borrow(|state| (state.reply.clone(), !state.pending.is_empty()));
    let sheet = &reply["sheet"];
    let body = html! {
        <div class="marks stack" aria-busy={is_busy.to_string()}>
            { intake(cx, sheet.is_null()) }
            <div class="author-row">
                <strong role="status">{ if is_busy { "Marking…" } else { words(&sheet["summary"]) } }</strong>
                if !items(&sheet["rows"]).is_empty() { { styled_button("button", Some(icons::DOWNLOAD), "Export CSV", on(cx, "csv", true.into())) } }
            </div>
            { mistakes(cx, items(&sheet["mistakes"])) }
            { table(cx, sheet) }
            { unmarked(cx, items(&sheet["unmarked"])) }
            { other_sheets(cx, &reply) }
        </div>
    };
    let title = match sheet["title"].as_str() {
        Some(title) => format!("Marks: {title} ({})", words(&sheet["code"])),
        None => "Mark answers".into(),
    };
    dialog(cx, &title, body)
}

fn intake(cx: &Cx, needs_exercise: bool) -> Html {
    let (label, example) = match needs_exercise {
        true => (
            "Paste the link of your own exercise",
            "Answers are graded against it. Either of its links will do.",
        ),
        false => (
            "Paste anything that holds answer links",
            "Emails, a chat, a spreadsheet's column… or drop files here.",
        ),
    };
    // A paste never enters the box, where laying out its text would take long.
    let onpaste = cx.run(|handle, event: Event| {
        event.prevent_default();
        let transfer = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
        add(
            handle,
            "",
            &transfer
                .and_then(|it| it.get_data("text/plain").ok())
                .unwrap_or_default(),
        );
    });
    let typed = cx.run(|handle, event: Event| {
        let area: HtmlInputElement = event.target_unchecked_into();
        add(handle, "", &area.value());
        area.set_value("");
    });
    let picked = cx.run(|handle, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        add_files(handle, input.files());
        input.set_value("");
    });
    html! {
        <div class="marks-intake">
            <label class="field">
                <span class="field-label">{ label }</span>
                <textarea rows="2" placeholder={example} {onpaste} onchange={typed} />
            </label>
            <label class="button">{ "Choose files…" }<input type="file" class="sr-only" multiple=true onchange={picked} /></label>
        </div>
    }
}

fn mistakes(cx: &Cx, mistakes: &[Json]) -> Html {
    let line = |it: &Json| {
        html! {
            <li>
                <span class="badge bad">{ words(&it["students"]) }</span>
                <p><strong>{ words(&it["task"]) }{ ". " }</strong>{ prose(words(&it["answer"])) }{ " " }{ prose(words(&it["why"])) }{ " " }{ opener(cx, "Open one", &it["entry"]) }</p>
            </li>
        }
    };
    html! { if !mistakes.is_empty() { <h3>{ "Commonest wrong answers" }</h3><ul class="marks-list">{ for mistakes.iter().map(line) }</ul> } }
}

fn remover(cx: &Cx, what: &Json, entry: &Json) -> Html {
    icon_button(
        icons::CLOSE,
        &format!("Remove {}", words(what)),
        on(cx, "remove", entry.clone()),
    )
}

fn table(cx: &Cx, sheet: &Json) -> Html {
    let task = |it: &Json| html! { <th scope="col">{ words(&it[0]) }<small>{ words(&it[1]) }</small></th> };
    let cell = |it: &Json| html! { <td title={it[2].as_str().map(String::from)}><span class={classes!("standing", words(&it[0]).to_string())}>{ words(&it[1]) }</span></td> };
    let row = |it: &Json| {
        html! {
            <tr>
                <th scope="row">{ opener(cx, words(&it["name"]), &it["entry"]) }<small>{ words(&it["note"]) }</small></th>
                <td>{ words(&it["score"]) }</td>
                { for items(&it["cells"]).iter().map(cell) }
                <td>{ remover(cx, &it["name"], &it["entry"]) }</td>
            </tr>
        }
    };
    let rows = items(&sheet["rows"]);
    html! {
        if !rows.is_empty() {
            <p class="muted small">{ "Right and wrong were graded just now, against your exercise. Tries and “solution shown” are the student’s own report." }</p>
            <div class="marks-table" tabindex="0" role="group" aria-label="Mark sheet"><table>
                <thead><tr>
                    <th scope="col">{ "Student" }</th><th scope="col">{ "Right" }</th>
                    { for items(&sheet["tasks"]).iter().map(task) }<td />
                </tr></thead>
                <tbody>{ for rows.iter().map(row) }</tbody>
            </table></div>
        }
    }
}

fn unmarked(cx: &Cx, entries: &[Json]) -> Html {
    let line = |it: &Json| {
        html! {
            <li><p><strong>{ words(&it["from"]) }{ ". " }</strong>{ prose(words(&it["why"])) }</p>{ remover(cx, &it["from"], &it["entry"]) }</li>
        }
    };
    html! { if !entries.is_empty() { <h3>{ "Not marked" }</h3><ul class="marks-list">{ for entries.iter().map(line) }</ul> } }
}

fn other_sheets(cx: &Cx, reply: &Json) -> Html {
    let sheets = items(&reply["sheets"]).iter();
    let mut options: Vec<(&str, &str)> = sheets.map(|it| (words(&it[0]), words(&it[1]))).collect();
    if options.is_empty() {
        return Html::default();
    }
    options.push(("", "A new sheet, for another exercise"));
    let handle = cx.handle.clone();
    let show = Callback::from(move |code: Text| {
        command(&handle, object(vec![("show", (&*code).into())]));
        Ok(())
    });
    let current = words(&reply["sheet"]["code"]);
    let delete = cx.run(|handle, _| {
        let question = "Delete this sheet and all its answers from this browser?";
        if gloo::utils::window().confirm_with_message(question) == Ok(true) {
            command(handle, object(vec![("delete", true.into())]));
        }
    });
    let body = html! {
        <>
            { Field::new("Sheet").select(&options, current, show) }
            if !current.is_empty() { <div>{ styled_button("button danger", Some(icons::TRASH), "Delete this sheet for good", delete) }</div> }
        </>
    };
    disclosure("Sheets in this browser", body)
}
