//! The dialog that asks what to compare the drawing with.

use std::rc::Rc;

use gloo::file::File;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::broker::Dialect;
use crate::document::{Document, code, json, limits, saved};
use crate::editor::{Action, Changes, CompareAction};
use crate::tools::Request;
use crate::ui::tools::{Answer, Job};
use crate::ui::widgets::{self, button, checked};
use crate::ui::{Cx, Handle, PageProps};

pub fn dialog(cx: &Cx) -> Html {
    widgets::dialog(cx, "Compare with…", html! { <Choose ..cx.props() /> })
}

/// The other side of a comparison.
#[derive(PartialEq)]
struct Other {
    /// What the two sides are, the older first.
    title: String,
    text: String,
    is_newer: bool,
}

impl Other {
    fn named(name: &str, text: String, is_newer: bool) -> Self {
        let title = match is_newer {
            true => format!("From your drawing to {name}"),
            false => format!("From {name} to your drawing"),
        };
        Self {
            title,
            text,
            is_newer,
        }
    }

    fn on_broker(document: &Document, dialect: Dialect) -> Self {
        let mut moved = document.clone();
        moved.settings.dialect = dialect;
        Self {
            title: format!(
                "From {} to {}",
                document.settings.dialect.label(),
                dialect.label()
            ),
            text: saved::to_text(&moved),
            is_newer: true,
        }
    }

    fn compare(&self, handle: Handle, finished: UseStateSetter<Option<Rc<Self>>>) -> Option<Job> {
        let request = Request::Compare {
            drawing: saved::to_text(handle.editor().own_document()),
            other: self.text.clone(),
            drawing_is_newer: !self.is_newer,
        };
        let title = self.title.clone();
        let done = move |answer: Answer| {
            finished.set(None);
            let too_large = "Together, the two are larger than a drawing can be.";
            let changes =
                answer.and_then(|it| Changes::read(title.clone(), &it).ok_or(too_large.into()));
            match changes {
                Ok(changes) => handle.send(Action::Compare(CompareAction::Start(changes.into()))),
                Err(reason) => handle.complain(reason),
            }
        };
        Job::start(&request, done.into())
    }
}

#[component]
fn Choose(props: &PageProps) -> Html {
    let cx = &props.handle.cx();
    let (chosen, is_newer) = (use_state(|| None::<Rc<Other>>), use_state(|| false));
    let (picker, link) = (use_node_ref(), use_node_ref());
    use_effect_with((*chosen).clone(), {
        let (handle, finished) = (cx.handle.clone(), chosen.setter());
        move |other| {
            let job = other.as_ref().and_then(|it| it.compare(handle, finished));
            move || drop(job)
        }
    });
    let setter = chosen.setter();
    let choose = Callback::from(move |other| setter.set(Some(Rc::new(other))));
    let newer = *is_newer;

    let opened = cx.editor.as_opened().clone();
    let is_edited = !Rc::ptr_eq(&opened, cx.editor.own_document());
    let as_opened = choose.reform(move |_| Other {
        title: "Since the drawing was opened".into(),
        text: saved::to_text(&opened),
        is_newer: false,
    });
    let on_file = {
        let choose = choose.clone();
        cx.run(move |handle, event: Event| {
            read_file(handle, event.target_unchecked_into(), newer, choose.clone())
        })
    };
    let pick = {
        let picker = picker.clone();
        Callback::from(move |_| _ = picker.cast::<HtmlInputElement>().map(|it| it.click()))
    };
    let on_link = {
        let link = link.clone();
        choose.reform(move |event: SubmitEvent| {
            event.prevent_default();
            let text = link.cast::<HtmlInputElement>().map(|it| it.value());
            Other::named("the link", text.unwrap_or_default(), newer)
        })
    };
    let document = cx.editor.own_document();
    let others = Dialect::ALL
        .into_iter()
        .filter(|it| *it != document.settings.dialect);
    let brokers = others.map(|dialect| {
        let document = document.clone();
        button(
            dialect.label(),
            choose.reform(move |_| Other::on_broker(&document, dialect)),
        )
    });
    html! {
        <div class="compare-choices stack">
            <p class="muted">{ "See which queues gain or lose messages, over every possible key. Your drawing stays as it is." }</p>
            if is_edited {
                <h3>{ "Your edits" }</h3>
                <div class="row">{ button("The drawing as it was opened", as_opened) }</div>
            }
            <h3>{ "A file or a link" }</h3>
            <div class="row">{ button("Choose a file…", pick) }</div>
            <input ref={picker} type="file" hidden=true aria-label="File to compare with" onchange={on_file} />
            <form class="row" onsubmit={on_link}>
                <input ref={link} type="text" required=true spellcheck="false" aria-label="Link" placeholder="Paste a link" />
                <button type="submit" class="button">{ "Compare" }</button>
            </form>
            <label class="row">
                <input type="checkbox" checked={newer} onchange={move |event| is_newer.set(checked(&event))} />
                { "It is newer than my drawing" }
            </label>
            <h3>{ "The same drawing on another broker" }</h3>
            <div class="row">{ brokers.collect::<Html>() }</div>
            if chosen.is_some() { <p class="muted" role="status">{ "Comparing…" }</p> }
        </div>
    }
}

fn read_file(handle: &Handle, input: HtmlInputElement, is_newer: bool, choose: Callback<Other>) {
    let Some(file) = input.files().and_then(|files| files.get(0)).map(File::from) else {
        return;
    };
    // So that picking the same file again is a change.
    input.set_value("");
    if file.size() > limits::FILE_BYTES as u64 {
        return handle.complain(json::too_large().0);
    }
    let (handle, name) = (handle.clone(), code(&file.name()));
    spawn_local(async move {
        match gloo::file::futures::read_as_text(&file).await {
            Ok(text) => choose.emit(Other::named(&name, text, is_newer)),
            Err(_) => handle.complain(format!("{name} could not be read.")),
        }
    });
}
