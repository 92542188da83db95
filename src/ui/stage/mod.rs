//! The canvas. What is in view is drawn as elements, up to a cap; the rest is painted on a
//! backdrop; and whatever moves is painted on a layer of its own.

mod controls;
mod input;
mod node;
mod node_body;
mod prompt;
mod wire;

use std::rc::Rc;

use yew::prelude::*;

use super::handle::{Pace, use_pace};
use super::paint::Split;
use super::{Cx, PageProps};
use crate::analysis::{Finding, Severity, problems};
use crate::broker::{Map, Set};
use crate::document::Id;
use crate::editor::{Gesture, Highlight};

/// Below this zoom, the nodes of a larger drawing show their names alone.
const FAR: f64 = 0.58;

/// What nodes and wires look up as they are drawn.
struct Decorations<'a> {
    highlight: Rc<Highlight>,
    selected: Set<Id>,
    problems: Map<Id, &'a Finding>,
}

impl<'a> Decorations<'a> {
    fn new(cx: &'a Cx) -> Self {
        let editor = &*cx.editor;

        let quiet =
            editor.screen.prompt.is_some() || editor.screen.presenting || cx.handle.embedded;
        let findings = if quiet || editor.comparison().is_some() {
            &[]
        } else {
            cx.course.findings(editor)
        };
        Self {
            highlight: Rc::new(editor.highlight()),
            selected: editor.selection.nodes.iter().copied().collect(),
            problems: problems(findings),
        }
    }

    /// Its severity, and its message as plain text.
    fn problem(&self, id: &Id) -> Option<(Severity, AttrValue)> {
        let finding = self.problems.get(id)?;
        Some((finding.severity, finding.message.replace('`', "").into()))
    }
}

#[component]
pub fn Stage(props: &PageProps) -> Html {
    let handle = &props.handle;
    use_pace(handle, Pace::Stage);
    use_effect_with(handle.clone(), input::listen);
    let cx = &handle.cx();
    let editor = &*cx.editor;
    let decorations = Decorations::new(cx);
    let painter = &handle.painter;
    let split = painter.borrow_mut().prepare(editor, &decorations.highlight);
    let layers = handle.painter.borrow().layers.clone();
    use_effect({
        let handle = handle.clone();
        move || handle.painter.borrow_mut().repaint(&handle.editor())
    });
    let mode = match (&editor.canvas.gesture, editor.canvas.placing) {
        (Some(Gesture::Connect { .. }), _) => Some("connecting"),
        (Some(Gesture::Move { .. } | Gesture::Pan(_)), _) => Some("dragging"),
        (_, Some(_)) => Some("placing"),
        _ => None,
    };
    let turned = editor.canvas.scene.projection.flow == crate::document::wiring::Flow::Down;
    let far =
        (editor.canvas.view.zoom < FAR && editor.canvas.scene.nodes.len() > 16).then_some("far");
    let dimmed = decorations.highlight.dims.then_some("dimmed");
    html! {
        <section ref={layers.stage} class={classes!("stage", mode, turned.then_some("turned"), dimmed, far)}
            aria-label="Drawing" tabindex="-1">
            { controls::palette(cx) }
            <div ref={layers.world} class="world">
                <canvas ref={layers.backdrop} class="backdrop" width="0" height="0" />
                <canvas ref={layers.glow} width="0" height="0" />
                { elements(cx, &split, &decorations) }
            </div>
            <canvas ref={layers.motion} class="motion" />
            { controls::welcome(cx) }
            { controls::view_buttons(cx) }
            { controls::banners(cx) }
            { prompt::view(cx) }
        </section>
    }
}

fn elements(cx: &Cx, split: &Split, decorations: &Decorations) -> Html {
    let scene = &cx.editor.canvas.scene;
    html! {
        <>
            <svg class="wires" aria-hidden="true">{ for split.wires.iter().map(|index| wire::line(cx, decorations, *index)) }</svg>
            <div aria-hidden="true">{ for split.wires.iter().flat_map(|index| wire::labels(cx, decorations, *index)) }</div>
            <div>{ for split.nodes.iter().map(|index| node::view(cx, decorations, &scene.nodes[*index])) }</div>
        </>
    }
}
