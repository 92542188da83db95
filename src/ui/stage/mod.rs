//! The canvas. What is in view is drawn as elements, up to a cap; the rest is painted on a
//! backdrop; and whatever moves is painted on a layer of its own.

mod controls;
mod groups;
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
use crate::broker::{Map, Set, Text};
use crate::document::wiring::{Curve, Flow};
use crate::document::{Id, Rect};
use crate::editor::{Gesture, Highlight};

/// Names and keys grow as the view zooms out, so as to stay this large on the screen.
const LEAST_TEXT: f64 = 11.05;
/// More frames or attached notes than this are no help to the eye.
const MOST_FRAMES: usize = 200;

/// What nodes and wires look up as they are drawn.
struct Decorations<'a> {
    highlight: Rc<Highlight>,
    selected: Set<Id>,
    problems: Map<Id, &'a Finding>,
    /// The font size of a name, in the drawing's units.
    font: f64,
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
            font: ((LEAST_TEXT * 2.0 / editor.canvas.view.zoom).ceil() / 2.0).clamp(14.0, 36.0),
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
    let turned = editor.canvas.scene.projection.flow == Flow::Down;
    let style = format!("--least:{}px", LEAST_TEXT / editor.canvas.view.zoom);
    let dimmed = decorations.highlight.dims.then_some("dimmed");
    html! {
        <section ref={layers.stage} class={classes!("stage", mode, turned.then_some("turned"), dimmed)} {style}
            aria-label="Drawing" tabindex="-1">
            { controls::palette(cx) }
            <div ref={layers.world} class="world" data-bounds={painter.borrow().extent()}>
                <canvas ref={layers.backdrop} class="backdrop" width="0" height="0" />
                <canvas ref={layers.glow} width="0" height="0" />
                { elements(cx, &split, &decorations) }
            </div>
            <canvas ref={layers.motion} class="motion" />
            { groups::view(cx, &decorations) }
            { controls::welcome(cx) }
            { controls::view_buttons(cx) }
            { controls::banners(cx) }
            { prompt::view(cx) }
        </section>
    }
}

fn elements(cx: &Cx, split: &Split, decorations: &Decorations) -> Html {
    let scene = &cx.editor.canvas.scene;
    let frame = |(name, outline, _): (&Text, Rect, Id)| {
        html! { <div class="frame" style={wire::box_style(outline)}><span title={name.clone()}>{ name.clone() }</span></div> }
    };
    let tether = |(note, about): &(Id, Id)| {
        let start = Curve::from(scene.node(*note)?.rect.centre());
        Some(start.line(scene.node(*about)?.rect.centre()).svg_path())
    };
    html! {
        <>
            <div>{ for scene.frames().take(MOST_FRAMES).map(frame) }</div>
            <svg class="wires" aria-hidden="true">
                <path class="tether" d={scene.notes.iter().take(MOST_FRAMES).filter_map(tether).collect::<String>()} />
                { for split.wires.iter().map(|index| wire::line(cx, decorations, *index)) }
            </svg>
            <div aria-hidden="true">{ for split.wires.iter().flat_map(|index| wire::labels(cx, decorations, *index)) }</div>
            <div>{ for split.nodes.iter().map(|index| node::view(cx, decorations, &scene.nodes[*index])) }</div>
        </>
    }
}
