//! The Export dialog: a preview of each format, to copy or download.

use std::rc::Rc;

use gloo::file::{Blob, ObjectUrl};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{part, png};
use crate::document::{Document, code, saved};
use crate::interop::{Format, all_definitions, cautions};
use crate::tools::Request;
use crate::ui::tools::{Answer, Job};
use crate::ui::widgets::{Field, button, dialog, icon, icons, prose};
use crate::ui::{Cx, Handle, PageProps, files};

/// Beyond these, laying out a preview would hold up the page.
const PREVIEW_LETTERS: usize = 20_000;
const PREVIEW_PICTURE_BYTES: usize = 2_000_000;
const MOST_CAUTIONS: usize = 6;

pub fn export(cx: &Cx) -> Html {
    dialog(cx, "Export", html! { <Export ..cx.props() /> })
}

fn label(format: Format) -> &'static str {
    match format {
        Format::Definitions => "Definitions",
        Format::Code(language) => language.label(),
        Format::Mermaid => "Mermaid",
        Format::Svg => "Picture",
        Format::Terraform => "Terraform",
        Format::Operator => "Operator",
    }
}

fn media_type(format: Format) -> &'static str {
    match format {
        Format::Definitions => "application/json",
        Format::Svg => "image/svg+xml",
        _ => "text/plain",
    }
}

fn about(format: Format, document: &Document, hosts: usize) -> String {
    match format {
        Format::Definitions => format!(
            "A whole-broker file for RabbitMQ or LavinMQ, with {}. \
             Upload it on the management page, under Import definitions.",
            match hosts {
                1 => format!("the virtual host {}", code(&document.settings.vhost)),
                _ => format!("{hosts} virtual hosts"),
            }
        ),
        Format::Code(language) => format!(
            "Declares the topology on the broker at `AMQP_URL`, starts the consumers, then sends \
             each producer's messages once. It needs `{}`.",
            language.client()
        ),
        Format::Mermaid => "A flowchart for Markdown: paste it into a `mermaid` block.".into(),
        Format::Svg => "The drawing on white, for slides.".into(),
        Format::Terraform => "Resources for the `cyrilgdn/rabbitmq` provider.".into(),
        Format::Operator => "Kubernetes resources for the Messaging Topology Operator. Set `rabbitmqClusterReference` to your cluster.".into(),
    }
}

fn caution(format: Format) -> Option<&'static str> {
    match format {
        Format::Definitions => {
            Some("Existing queues keep their old arguments: delete them first, or use a policy.")
        }
        Format::Code(_) => Some(
            "A broker refuses to declare an existing queue with other arguments: delete it first, or use a policy.",
        ),
        Format::Terraform => Some(
            "To change a queue, Terraform deletes it with its messages. Read the plan, or use a policy.",
        ),
        Format::Operator => {
            Some("The operator refuses to change the arguments of an existing queue: use a policy.")
        }
        Format::Mermaid | Format::Svg => None,
    }
}

struct Written {
    format: Format,
    text: String,
    cautions: Vec<String>,
    picture: Option<ObjectUrl>,
}

impl Written {
    fn new(format: Format, text: String, mut cautions: Vec<String>) -> Self {
        // A chart that is too large says so itself, in a comment.
        let comment = text
            .lines()
            .nth(1)
            .and_then(|line| line.strip_prefix("%% "));
        cautions.extend(comment.map(String::from));
        let blob = || Blob::new_with_options(text.as_bytes(), Some(media_type(format)));
        Self {
            format,
            cautions,
            picture: (format == Format::Svg).then(|| blob().into()),
            text,
        }
    }

    fn preview(&self) -> Html {
        let cut = self.text.char_indices().nth(PREVIEW_LETTERS);
        match &self.picture {
            Some(_) if self.text.len() > PREVIEW_PICTURE_BYTES => {
                html! { <p class="muted">{ "This drawing is too large to preview." }</p> }
            }
            Some(url) => {
                html! { <img class="export-preview" src={url.to_string()} alt="The drawing" /> }
            }
            None => html! {
                <pre class="export-preview terminal" tabindex="0" role="region" aria-label="Preview">
                    { &self.text[..cut.map_or(self.text.len(), |(end, _)| end)] }
                    if cut.is_some() { { "\n… Copy and Download give all of it." } }
                </pre>
            },
        }
    }
}

fn copy(handle: &Handle, written: &Rc<Written>) {
    handle.copy(&written.text, label(written.format));
}

fn download(handle: &Handle, written: &Rc<Written>) {
    let Written { format, text, .. } = &**written;
    match format {
        Format::Definitions => files::download_json(handle, format.file_name(), text),
        _ => files::download(format.file_name(), media_type(*format), text.as_bytes()),
    }
}

fn download_png(handle: &Handle, written: &Rc<Written>) {
    let (handle, written) = (handle.clone(), written.clone());
    spawn_local(async move {
        match png::from_svg(written.picture.as_deref().unwrap_or_default()).await {
            Some(bytes) => files::download("topology.png", "image/png", &bytes),
            None => handle.complain("The browser could not make a PNG of this. Download the SVG."),
        }
    });
}

/// Definitions are how a drawing gets to a broker, so they do not depend on the tools module.
fn write(format: Format, documents: &[&Document], done: Callback<Answer>) -> Option<Job> {
    if format == Format::Definitions {
        done.emit(Ok(all_definitions(documents)));
        return None;
    }
    let drawings = documents.iter().map(|it| saved::to_text(it)).collect();
    Job::start(&Request::Export { drawings, format }, done)
}

#[component]
fn Export(props: &PageProps) -> Html {
    let chosen = use_state(Format::default);
    let cx = &props.handle.cx();
    let editor = &*cx.editor;
    let (format, document) = (*chosen, editor.document());
    let (attempt, answer) = (use_state(|| 0), use_state(|| None));
    let is_drawn = matches!(format, Format::Mermaid | Format::Svg);
    let is_focused = is_drawn && editor.canvas.filter.hides_some();
    let focused = editor.canvas.filter.focused();
    let wants_all = use_state(|| true);
    let import = editor
        .import()
        .filter(|it| it.has_several() && format.holds_several_vhosts());
    let all = import.filter(|_| *wants_all);
    let all: Option<Vec<_>> = all.map(|it| it.drawings().cloned().collect());
    let hosts = all.as_ref().map_or(1, Vec::len);
    let subject = (format, Rc::as_ptr(document), focused, hosts, *attempt);
    use_effect_with(subject, {
        let (document, answer) = (document.clone(), answer.setter());
        let handle = props.handle.clone();
        move |_| {
            let part = is_focused.then(|| handle.editor().canvas.focused_part(&document));
            let document = part.flatten().map_or(document, Rc::new);
            let documents = all.unwrap_or_else(|| vec![document]);
            let documents: Vec<&Document> = documents.iter().map(Rc::as_ref).collect();
            let declared = documents.iter().filter(|_| format.holds_several_vhosts());
            let mut cautions: Vec<_> = declared.flat_map(|it| cautions(it)).collect();
            cautions.dedup();
            cautions.truncate(MOST_CAUTIONS);
            let written = move |text| Rc::new(Written::new(format, text, cautions.clone()));
            let done = move |text: Answer| answer.set(Some((subject, text.map(&written))));
            let job = write(format, &documents, done.into());
            move || drop(job)
        }
    });
    let answer = answer.as_ref().filter(|it| it.0 == subject).map(|it| &it.1);
    let preview = match answer {
        Some(Ok(written)) => written.preview(),
        Some(Err(reason)) => html! {
            <div class="export-preview waiting">
                <p class="field-error" role="alert">{ prose(reason) }</p>
                { button("Try again", Callback::from(move |_| attempt.set(*attempt + 1))) }
            </div>
        },
        None => {
            html! { <div class="export-preview waiting"><p class="muted">{ "Writing…" }</p></div> }
        }
    };
    let tab = |option: &Format| {
        let (option, chosen) = (*option, chosen.setter());
        html! {
            <button type="button" aria-pressed={(option == format).to_string()}
                onclick={move |_| chosen.set(option)}>{ label(option) }</button>
        }
    };
    let action = |class: &'static str, mark, label: &str, work: fn(&Handle, &Rc<Written>)| {
        let written = answer.and_then(|it| it.clone().ok());
        let onclick = written.map(|it| cx.run(move |handle, _| work(handle, &it)));
        html! { <button type="button" {class} disabled={onclick.is_none()} {onclick}>{ icon(mark) }{ label }</button> }
    };
    let cautions = answer
        .and_then(|it| it.as_ref().ok())
        .map_or(&[][..], |it| &it.cautions);
    let offers_focus = format == Format::Mermaid && (focused.is_some() || !cautions.is_empty());
    let choose_all = {
        let wants_all = wants_all.setter();
        Callback::from(move |all| {
            wants_all.set(all);
            Ok(())
        })
    };
    let is_picture = format == Format::Svg;
    let (get, take) = match is_picture {
        true => ("Download SVG", "Copy SVG"),
        false => ("Download", "Copy"),
    };
    html! {
        <>
            <div class="export-formats" role="group" aria-label="Format">
                { Format::ALL.iter().map(tab).collect::<Html>() }
            </div>
            <p>{ prose(&about(format, document, hosts)) }</p>
            if import.is_some() { { Field::new("Every virtual host of the import").toggle(*wants_all, choose_all) } }
            if is_focused { <p class="muted small">{ "It has only the part that the canvas shows now." }</p> }
            { cautions.iter().map(|text| html! { <p class="callout small" role="note">{ prose(text) }</p> }).collect::<Html>() }
            if offers_focus { { part::chooser(cx) } }
            { preview }
            if let Some(text) = caution(format) { <p class="callout small">{ text }</p> }
            <div class="row">
                { action("button primary", icons::DOWNLOAD, get, download) }
                if is_picture { { action("button", icons::DOWNLOAD, "Download PNG", download_png) } }
                { action("button", icons::COPY, take, copy) }
            </div>
        </>
    }
}
