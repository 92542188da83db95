//! The form that opens beside a new or double-clicked node or binding.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::broker::{ExchangeType, Text};
use crate::document::{Binding, Point, Rect};
use crate::editor::edit::TableEdit;
use crate::editor::{Action, Editor, Prompt, PromptEdit};
use crate::explain::{binding_use, header_use};
use crate::ui::widgets::{Field, Form, icon, icons, prose, styled_button, value_of};
use crate::ui::{Cx, PageProps, dom, why};

const WIDTH: f64 = 300.0;

pub fn view(cx: &Cx) -> Html {
    let ids = |prompt: &Prompt| prompt.node.or(prompt.binding).map_or(0, |id| id.0);
    html! { <div>{ cx.editor.screen.prompt.as_ref().map(|prompt| html! { <PromptForm key={ids(prompt)} ..cx.props() /> }) }</div> }
}

#[component]
fn PromptForm(props: &PageProps) -> Html {
    use_effect_with((), |()| dom::focus_prompt());
    let cx = &props.handle.cx();
    let editor = &*cx.editor;
    let Some(prompt) = &editor.screen.prompt else {
        return Html::default();
    };
    let onsubmit = cx.run(|handle, event: SubmitEvent| {
        event.prevent_default();
        handle.settle();
    });
    // With no next element, it is the window that has lost the focus, and the prompt waits.
    let onfocusout = cx.run(|handle, event: FocusEvent| {
        let next = event.related_target();
        if next.is_some() && dom::closest(next, ".prompt").is_none() {
            handle.settle();
        }
    });
    let onkeydown = cx.run(|handle, event: KeyboardEvent| {
        if event.key() == "Escape" {
            event.prevent_default();
            handle.send(Action::Cancel);
        }
    });
    html! {
        <form class="prompt stack" style={position(editor, prompt)} aria-label="Name and binding"
            novalidate=true {onsubmit} {onkeydown} {onfocusout}>
            if prompt.node.is_some() { { input(cx, "field", "Name", &prompt.name, PromptEdit::Name) } }
            if let Some(kind) = prompt.kind { { types(cx, kind) } }
            if let Some(text) = &prompt.text { { Field::new("Text").area(text, Form::new(cx, Action::Fill).commit(PromptEdit::Text)) } }
            if prompt.binding.is_some() { { binding(cx, prompt) } }
            if prompt.publisher.is_some() {
                <div class="field">
                    { input(cx, "field mono", "Publish with the key", &prompt.key, PromptEdit::Key) }
                    <p class="field-help">{ prose("`{key}` is the incoming key, and `{1}` its first word.") }</p>
                </div>
            }
            if let Some(error) = &prompt.error { <p class="field-error" role="alert">{ prose(error) }</p> }
            <div class="row">
                <button type="submit" class="button small primary">{ "Done" }{ icon(icons::ENTER) }</button>
                { styled_button("button small quiet", None, "Cancel", cx.on(Action::Cancel)) }
            </div>
        </form>
    }
}

/// Under what it is about, or over it when that is low on the stage.
fn position(editor: &Editor, prompt: &Prompt) -> String {
    let view = editor.canvas.view;
    let binding = prompt
        .binding
        .and_then(|id| editor.document().bindings.get(&id));
    let subject = prompt
        .node
        .or(binding.map(|it| it.destination))
        .or(prompt.publisher);
    let anchor = subject.and_then(|id| editor.canvas.scene.node(id));
    let rect = anchor.map_or(Rect::around(view.size * 0.5, Point::default()), |placed| {
        Rect::spanning(
            view.to_screen(placed.rect.min),
            view.to_screen(placed.rect.max),
        )
    });
    let left = (rect.centre().x - WIDTH / 2.0)
        .min(view.size.x - WIDTH - 8.0)
        .max(8.0) as i64;
    let (above, below) = (rect.min.y - 14.0, view.size.y - rect.max.y - 14.0);
    match above.max(below) {
        room if room < 250.0 => format!("left:{left}px;top:8px;max-height:calc(100% - 16px)"),
        _ if below >= above.min(330.0) => format!(
            "left:{left}px;top:{}px;max-height:{}px",
            (view.size.y - below) as i64,
            below as i64 - 8
        ),
        _ => format!(
            "left:{left}px;bottom:{}px;max-height:{}px",
            (view.size.y - above) as i64,
            above as i64 - 8
        ),
    }
}

fn input(
    cx: &Cx,
    class: &'static str,
    label: &'static str,
    value: &str,
    edit: fn(Text) -> PromptEdit,
) -> Html {
    let oninput =
        cx.run(move |handle, event: InputEvent| handle.send(Action::Fill(edit(value_of(&event)))));
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <label {class}>
            <span class="field-label">{ label }</span>
            <input value={value.to_string()} autocomplete="off" autocapitalize="off" spellcheck="false" {oninput} {onfocus} />
        </label>
    }
}

fn types(cx: &Cx, chosen: ExchangeType) -> Html {
    let choice = |kind: ExchangeType| {
        let onchange = cx.run(move |handle, _| handle.send(Action::Fill(PromptEdit::Type(kind))));
        html! {
            <label class={classes!("choice", kind.name())}>
                <input type="radio" name="type" checked={kind == chosen} {onchange} />
                { icon(icons::of_exchange(kind)) }{ kind.name().trim_start_matches("x-consistent-") }
            </label>
        }
    };
    let help = match chosen {
        ExchangeType::Direct => "Sends a message to the queues bound with exactly its key.",
        ExchangeType::Fanout => "Sends every message to every bound queue.",
        ExchangeType::Topic => "Matches the key's words against each binding's pattern.",
        ExchangeType::Headers => "Ignores the key, and matches the message's headers.",
        _ => "Spreads keys over its queues, each key always to the same one.",
    };
    html! {
        <fieldset class="field">
            <legend class="field-label">{ "Type" }</legend>
            <div class="choices">{ for ExchangeType::ALL.map(choice) }</div>
            <p class="field-help">{ help }</p>
        </fieldset>
    }
}

/// Asks only for what the exchange reads.
fn binding(cx: &Cx, prompt: &Prompt) -> Html {
    let bindings = &cx.editor.document().bindings;
    let Some(drawn) = prompt.binding.and_then(|id| bindings.get(&id)) else {
        return Html::default();
    };
    let used = binding_use(Some(prompt.reads));
    if used.reads_arguments {
        let arguments = prompt.arguments.clone();
        return headers(
            cx,
            &Binding {
                arguments,
                ..Binding::clone(drawn)
            },
        );
    }
    let is_helped = prompt.reads == ExchangeType::Topic && !cx.editor.hides_preview();
    html! {
        <div class="field">
            { input(cx, "field mono", used.key_is.unwrap_or("Binding key"), &prompt.key, PromptEdit::Key) }
            <p class="field-help">{ prose(used.about_key) }</p>
            if is_helped { { why::pattern_help(cx, drawn.source, &prompt.key) } }
        </div>
    }
}

fn headers(cx: &Cx, typed: &Binding) -> Html {
    let form = Form::new(cx, |edit| Action::Fill(PromptEdit::Arguments(edit)));
    let document = cx.editor.document();
    let used = header_use(document, typed);
    let mode = Field::new("Must match")
        .amqp("x-match")
        .help(used.about_mode);
    let modes = document.settings.dialect.match_modes;
    html! {
        <>
            { Field::new("Headers").help(&used.about_pairs).pairs(&used.pairs, form.commit(TableEdit::Conditions)) }
            { form.select(mode, modes, used.mode, TableEdit::match_mode) }
        </>
    }
}
