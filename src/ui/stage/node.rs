//! A node on the canvas: its frame, handles and badges. `node_body` fills it.

use std::rc::Rc;

use yew::prelude::*;

use super::Decorations;
use super::node_body::{self, Name, Status};
use super::wire::box_style;
use crate::analysis::Severity;
use crate::document::{Node, Point, Rect, grouped};
use crate::editor::{Action, Emphasis, Gesture, Panel, Placed, Port};
use crate::sim::Input;
use crate::topology::Ghost;
use crate::ui::dom::within;
use crate::ui::widgets::{icon, icons, styled_button};
use crate::ui::{Cx, Handle};

pub fn emphasis_class(emphasis: Emphasis) -> Option<&'static str> {
    match emphasis {
        Emphasis::Plain => None,
        Emphasis::Hit => Some("hit"),
        Emphasis::Miss => Some("miss"),
        Emphasis::Dim => Some("dim"),
    }
}

pub fn severity_class(severity: Severity) -> &'static str {
    if severity == Severity::Error {
        "error"
    } else {
        "warning"
    }
}

/// All that a node's look depends on, so that one left alone is not drawn again.
#[derive(PartialEq, Properties)]
struct Props {
    handle: Handle,
    node: Rc<Node>,
    placed: Placed,
    states: [Option<&'static str>; 4],
    ghost: Option<Ghost>,
    problem: Option<(Severity, AttrValue)>,
    lost: u64,
    /// What a running broker reports of it.
    real: Option<String>,
    /// Whether the stack that it leads is open.
    stack: Option<bool>,
    status: Status,
    font: f64,
}

pub fn view(cx: &Cx, decorations: &Decorations, placed: &Placed) -> Html {
    let (editor, id) = (&*cx.editor, placed.id);
    let node = editor.document().nodes[&id].clone();
    let target = matches!(editor.canvas.gesture, Some(Gesture::Connect { from, target, .. }) if target == Some(id) && from != id);
    let props = Props {
        handle: cx.handle.clone(),
        placed: *placed,
        states: [
            emphasis_class(decorations.highlight.node(id)).filter(|_| !node.is_aside()),
            decorations.selected.contains(&id).then_some("selected"),
            target.then_some("target"),
            cx.course
                .node_class(editor, id)
                .or(editor.change_mark(&[id])),
        ],
        ghost: editor.ghosts().get(&id).cloned(),
        problem: decorations.problem(&id),
        real: crate::ui::live::caption(editor, &node),
        lost: editor.running().lost(id),
        stack: (node.stack == Some(id)).then(|| editor.canvas.filter.is_open(id)),
        status: Status::of(editor, id, &node),
        font: decorations.font,
        node,
    };
    html! { <NodeView key={id.0} ..props /> }
}

#[component]
fn NodeView(props: &Props) -> Html {
    let cx = &props.handle.cx();
    let (node, id) = (&props.node, props.placed.id);
    let name = Name::of(node, props.font);
    // A consumer takes the room for its output only once it has some.
    let mut rect = props.placed.rect;
    if props.status.is_idle() || name.fills {
        rect = Rect::around(rect.centre(), Point::new(rect.size().x, node.size().y));
    }
    let class = classes!(
        "node",
        name.fills.then_some("far"),
        node.kind.noun(),
        node.exchange()
            .and_then(|exchange| exchange.routes_as())
            .map(|kind| kind.name()),
        props.states.iter().flatten().copied().collect::<Classes>(),
        props.ghost.as_ref().map(|_| "ghost"),
        (props.placed.members > 1).then_some("stacked"),
    );
    let onkeydown = cx.run(move |handle, event: KeyboardEvent| {
        let selected = handle.editor().selection.nodes.contains(&id);
        let key = event.key();
        if (key == " " || key == "Enter")
            && !selected
            && !within(&event, "button")
            && !handle.editor().screen.presenting
        {
            event.prevent_default();
            let nodes = [&handle.editor().selection.nodes[..], &[id]].concat();
            handle.send(if event.shift_key() {
                Action::Select(nodes)
            } else {
                Action::Activate(id)
            });
        }
    });
    let onfocus = cx.run(move |handle, _| {
        let placed = handle.editor().canvas.scene.node(id).copied();
        let visible = handle.editor().canvas.view.visible();
        if placed.is_some_and(|placed| !visible.overlaps(placed.rect)) {
            handle.send(Action::Reveal(vec![id]));
        }
    });
    let handle = |port: &Port| match port {
        Port::Out => html! { <span class="handle out" title="Drag to connect" /> },
        Port::Spill if node.queue().is_some() => {
            html! { <span class="handle spill" title="Drag to a dead-letter exchange" /> }
        }
        Port::Spill => {
            html! { <span class="handle spill" title="Drag to an alternate exchange" /> }
        }
    };
    html! {
        <div {class} style={box_style(rect)} data-full={name.full.clone()} role="group" tabindex="0"
            aria-label={format!("{} {}", node.kind.noun(), node.label()).trim().to_string()} {onkeydown} {onfocus}>
            { node_body::view(cx, id, node, name.view, &props.status) }
            { for Port::of(node).iter().map(handle) }
            { for props.real.iter().flat_map(|it| it.lines()).map(|line| html! { <span class="real">{ line }</span> }) }
            { badges(cx, props) }
        </div>
    }
}

fn badges(cx: &Cx, props: &Props) -> Html {
    let id = props.placed.id;
    let show = |panel| {
        cx.run(move |handle, _| {
            handle.send(Action::Select(vec![id]));
            handle.send(Action::Show(panel));
        })
    };
    let stack = props.stack.map(|open| match open {
        true => "Close stack".into(),
        false => format!("× {}", grouped(props.placed.members.into())),
    });
    html! {
        <>
            <div class="badges">
                if let Some(label) = stack { { styled_button("badge", None, &label, cx.on(Action::ToggleStack(id))) } }
                if props.lost > 0 { { styled_button("badge bad", None, &format!("{} lost", grouped(props.lost)), show(Panel::Inspect)) } }
                if let Some((severity, message)) = &props.problem {
                    <button type="button" class={classes!("badge", "problem", severity_class(*severity))}
                        title={message} aria-label={message} onclick={show(Panel::Check)}>{ icon(icons::WARNING) }</button>
                }
            </div>
            if let Some(ghost) = &props.ghost {
                <div class="ghost-note">
                    <span title={ghost.reason.replace('`', "")}>{ ghost.reason.replace('`', "") }</span>
                    if ghost.redeclarable { { styled_button("button small", None, "Redeclare", cx.on(Action::Run(Input::Redeclare(id)))) } }
                </div>
            }
        </>
    }
}
