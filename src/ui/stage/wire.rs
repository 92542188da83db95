//! A wire and its labels, as elements.

use yew::prelude::*;

use super::Decorations;
use super::node::{emphasis_class, severity_class};
use crate::document::wiring::{EdgeKind, Label, Wire, binding_text, publish_texts};
use crate::document::{Id, Rect};
use crate::editor::{Editor, Emphasis};
use crate::ui::Cx;
use crate::ui::paint::wire_width;
use crate::ui::widgets::{icon, icons};

pub fn box_style(rect: Rect) -> String {
    let [x, y, width, height] =
        [rect.min.x, rect.min.y, rect.size().x, rect.size().y].map(|n| n.round() as i64);
    format!("left:{x}px;top:{y}px;width:{width}px;height:{height}px")
}

fn is_ghost(editor: &Editor, wire: &Wire, bindings: &[Id]) -> bool {
    let ghost = |id: &Id| editor.ghosts().contains_key(id);
    let ends = wire.edge.ends;
    ghost(&ends.from) || ghost(&ends.to) || (!bindings.is_empty() && bindings.iter().all(ghost))
}

pub fn line(cx: &Cx, decorations: &Decorations, index: usize) -> Html {
    let (wire, selection) = (&cx.editor.canvas.scene.wires[index], &cx.editor.selection);
    let selected = selection.wire == Some(wire.edge.ends)
        || selection
            .binding
            .is_some_and(|id| wire.edge.bindings.contains(&id));
    let class = classes!(
        "wire",
        kind_class(wire),
        emphasis_class(decorations.highlight.wire(index, wire.edge.ends)),
        selected.then_some("selected"),
        cx.editor.change_mark(&wire.edge.bindings),
        is_ghost(&cx.editor, wire, &wire.edge.bindings).then_some("ghost"),
    );
    let style = wire_width(&cx.editor, wire).map(|width| format!("stroke-width:{width:.1}px"));
    html! {
        <g {class}>
            <path d={wire.curve.svg_path_backwards()} {style} />
            <path class="arrow" d={wire.curve.svg_arrow()} />
        </g>
    }
}

fn kind_class(wire: &Wire) -> Option<&'static str> {
    match wire.edge.ends.kind {
        EdgeKind::Implicit => Some("implicit"),
        EdgeKind::DeadLetter => Some("dead-letter"),
        EdgeKind::Alternate => Some("alternate"),
        _ => None,
    }
}

/// All that a label stands for, if it shows less.
fn in_full(editor: &Editor, wire: &Wire, label: &Label) -> Option<String> {
    let document = editor.document();
    let keys = label.bindings.iter().take(20).filter_map(|id| {
        let binding = document.bindings.get(id)?;
        Some(binding_text(document.source_type(binding), binding))
    });
    let full = match wire.edge.ends.kind {
        EdgeKind::Implicit => document.name(wire.edge.ends.to).into(),
        EdgeKind::Publish => publish_texts(document, wire.edge.ends).join("\n"),
        _ => keys.collect::<Vec<_>>().join("\n"),
    };
    (!full.is_empty() && full != label.text).then_some(full)
}

pub fn labels(cx: &Cx, decorations: &Decorations, index: usize) -> Vec<Html> {
    let wire = &cx.editor.canvas.scene.wires[index];
    let on_wire = decorations.highlight.wire(index, wire.edge.ends);
    let views = wire.labels.iter().map(|label| {
        let emphasis = decorations
            .highlight
            .label(on_wire, &label.bindings, wire.labels.len());
        let problem = label.bindings.iter().find_map(|id| decorations.problem(id));
        let selected = cx
            .editor
            .selection
            .binding
            .is_some_and(|id| label.bindings.contains(&id));
        let class = classes!(
            "label",
            kind_class(wire),
            emphasis_class(emphasis),
            problem
                .as_ref()
                .map(|(severity, _)| severity_class(*severity)),
            label.ignored.then_some("ignored"),
            selected.then_some("selected"),
            cx.editor.change_mark(&label.bindings),
            is_ghost(&cx.editor, wire, &label.bindings).then_some("ghost"),
        );
        let mark = match emphasis {
            Emphasis::Hit => Some(icons::CHECK),
            Emphasis::Miss => Some(icons::CLOSE),
            _ => problem.as_ref().map(|_| icons::WARNING),
        };
        let title = problem.map(|(_, message)| message);
        html! {
            <div class="label-place" style={format!("{};--letters:{}", box_style(label.rect), label.text.len())}>
                <div {class} {title} data-full={in_full(&cx.editor, wire, label)}>{ mark.map(icon) }{ &label.text }</div>
            </div>
        }
    });
    views.collect()
}
