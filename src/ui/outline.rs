//! The drawing as a list: to search it, focus on a part, and edit it without seeing the canvas.

use yew::prelude::*;

use super::dom::focus_search;
use super::widgets::{Field, empty, icon, icons, prose, section, styled_button, value_of};
use super::{Cx, PageProps, survey};
use crate::broker::Text;
use crate::document::wiring::{Edge, binding_text, shortened};
use crate::document::{Id, Node, code, count, grouped};
use crate::editor::{Action, Direction, NewNode, Panel, Port, describe_wire};

const MOST_ROWS: usize = 40;
const MOST_OPTIONS: usize = 300;

#[component]
pub fn Outline(props: &PageProps) -> Html {
    let search = use_state(Text::default);
    let cx = &props.handle.cx();
    let (editor, panel) = (&*cx.editor, cx.editor.screen.panel);
    use_effect_with((), move |()| {
        _ = (panel == Panel::Outline).then(focus_search)
    });
    let found = editor.find(&search);
    let mut groups = NewNode::ALL.map(|new| (new.kind().noun(), Vec::new()));
    for id in &found {
        let node = &*editor.document().nodes[id];
        if let Some(group) = groups.iter_mut().find(|group| group.0 == node.kind.noun()) {
            group.1.push((*id, node));
        }
    }
    let first = found.first().copied();
    let (takers, show_takers) = survey::takers(cx, &search, first.is_some()).unwrap_or_default();
    let is_taken = !show_takers.is_empty();
    let onkeydown = cx.run(move |handle, event: KeyboardEvent| {
        if event.key() == "Enter" && first.is_none() {
            show_takers
                .iter()
                .for_each(|action| handle.send(action.clone()));
        }
        let best = || handle.editor().find(&value_of(&event)).first().copied();
        let action = match event.key().as_str() {
            "Enter" => best().map(|id| Action::Reveal(vec![id])),
            "Escape" => Some(Action::Show(Panel::Inspect)),
            _ => None,
        };
        _ = action.map(|action| handle.send(action));
    });
    let oninput = {
        let search = search.clone();
        move |event: InputEvent| search.set(value_of(&event))
    };
    let add = |new: &NewNode| {
        let label = format!("Add {}", new.kind().noun());
        styled_button("button small", None, &label, cx.on(Action::Add(*new)))
    };
    let list = || {
        html! {
            <>
                for (noun, found) in groups.iter().filter(|group| !group.1.is_empty()) {
                    { section(&count(found.len() as u64, noun), html! {
                        <ul class="outline">
                            <>{ for found.iter().take(MOST_ROWS).map(|(id, node)| row(cx, *id, node)) }</>
                            if found.len() > MOST_ROWS {
                                <li class="muted small">{ format!("{} more: type part of a name.", grouped((found.len() - MOST_ROWS) as u64)) }</li>
                            }
                        </ul>
                    }) }
                }
                { takers.clone() }
                if search.trim().is_empty() {
                    { section("", html! { <div class="row">{ for NewNode::ALL[..4].iter().map(add) }</div> }) }
                } else if first.is_none() && !is_taken {
                    { empty("No such node", "Nothing has that in its name, and no binding takes it as a key.") }
                }
            </>
        }
    };
    let body = match panel {
        Panel::Table(sheet) => {
            html! { <survey::Table key={sheet.name()} page={cx.props()} {sheet} search={(*search).clone()} /> }
        }
        Panel::Summary if search.is_empty() => survey::summary(cx),
        _ => list(),
    };
    html! {
        <>
            <div class="section stack survey-head">
                <input id="find-node" type="search" aria-label="Find a node" placeholder="Find a name or a routing key"
                    autocomplete="off" autocapitalize="off" spellcheck="false" value={(*search).clone()} {oninput} {onkeydown} />
                { survey::switcher(cx) }
            </div>
            <>{ body }</>
        </>
    }
}

fn row(cx: &Cx, id: Id, node: &Node) -> Html {
    let open = cx.editor.selection.only_node() == Some(id);
    let onclick = cx.on(if open {
        Action::Select(Vec::new())
    } else {
        Action::Reveal(vec![id])
    });
    let name = if node.label().is_empty() {
        node.kind.noun()
    } else {
        node.label()
    };
    html! {
        <li key={id.0}>
            <button type="button" class={classes!("outline-name", node.kind.noun())} aria-expanded={open.to_string()} {onclick}>
                { icon(icons::of_kind(&node.kind)) }<span>{ name }</span>
                if let Some(exchange) = node.exchange() { <small>{ exchange.type_name.clone() }</small> }
                if let Some(stack) = cx.editor.canvas.scene.node(id).filter(|placed| placed.id == id && placed.members > 1) {
                    <small>{ format!("a stack of {}", grouped(stack.members.into())) }</small>
                }
            </button>
            if open { { details(cx, id, node) } }
        </li>
    }
}

fn details(cx: &Cx, id: Id, node: &Node) -> Html {
    let small = |label: &str, action| styled_button("button small", None, label, cx.on(action));
    html! {
        <div class="stack outline-details">
            { survey::surroundings(cx, id) }
            <Connections page={cx.props()} {id} />
            if !Port::of(node).is_empty() { { connect_field(cx, id) } }
            <div class="row">
                { small("Rename", Action::Rename) }
                { small("Settings", Action::Show(Panel::Inspect)) }
                { small("Upstream", Action::Focus(Some((id, Direction::Upstream)))) }
                { small("Downstream", Action::Focus(Some((id, Direction::Downstream)))) }
                { styled_button("button small danger", None, "Delete", cx.on(Action::Delete)) }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ConnectionsProps {
    page: PageProps,
    id: Id,
}

#[component]
fn Connections(props: &ConnectionsProps) -> Html {
    let cx = &props.page.handle.cx();
    let revision = cx.editor.canvas.scene.revision;
    let edges = use_memo((props.id, revision), |_| cx.editor.connections(props.id));
    let shown = use_state(|| MOST_ROWS);
    // Each binding has a line of its own, so that each can be edited.
    let lines = edges.iter().flat_map(|edge| {
        (0..edge.bindings.len().max(1)).map(move |at| (edge, edge.bindings.get(at).copied()))
    });
    let left = lines.clone().count().saturating_sub(*shown);
    let more = {
        let shown = shown.clone();
        Callback::from(move |_| shown.set(*shown * 2))
    };
    html! {
        <>
            <ul class="outline-wires small">{ for lines.take(*shown).map(|(edge, binding)| connection(cx, edge, binding)) }</ul>
            if left > 0 {
                <div>{ styled_button("button small quiet", None, &format!("Show more: {} not listed", count(left as u64, "connection")), more) }</div>
            }
        </>
    }
}

fn connection(cx: &Cx, edge: &Edge, binding: Option<Id>) -> Html {
    let (document, ends) = (cx.editor.document(), edge.ends);
    let mut sentence = describe_wire(document, ends);
    let drawn = binding.and_then(|id| document.bindings.get(&id));
    let key = drawn.map(|it| binding_text(document.source_type(it), it));
    if let Some(key) = key.filter(|key| !key.is_empty()) {
        let key = code(&shortened(&key, 80));
        sentence = format!("{} with {key}.", sentence.trim_end_matches('.'));
    }
    let edit = cx.run(move |handle, _| {
        if handle.editor().canvas.scene.wire_index(ends).is_none() {
            handle.send(Action::Reveal(vec![ends.from, ends.to]));
        }
        handle.send(binding.map_or(Action::SelectWire(ends), Action::SelectBinding));
        handle.send(Action::Show(Panel::Inspect));
    });
    html! { <li><span>{ prose(&sentence) }</span>{ styled_button("button small quiet", None, "Edit", edit) }</li> }
}

fn connect_field(cx: &Cx, from: Id) -> Html {
    let document = cx.editor.document();
    let source = document.nodes[&from].queue();
    let takes = |node: &Node| {
        node.exchange().is_some()
            || if source.is_some() {
                node.consumer().is_some()
            } else {
                node.queue().is_some()
            }
    };
    let targets = document
        .nodes
        .iter()
        .filter(|(id, node)| **id != from && takes(node));
    let mut options = vec![(String::new(), "Choose…".to_string())];
    options.extend(targets.take(MOST_OPTIONS).map(|(id, node)| {
        (
            id.0.to_string(),
            format!("{} ({})", node.label(), node.kind.noun()),
        )
    }));
    html! { <Connect page={cx.props()} {from} {options} /> }
}

#[derive(PartialEq, Properties)]
struct ConnectProps {
    page: PageProps,
    from: Id,
    options: Vec<(String, String)>,
}

/// Choosing and connecting are two steps, since arrow keys change a closed list's choice.
#[component]
fn Connect(props: &ConnectProps) -> Html {
    let chosen = use_state(Text::default);
    let (handle, from, to) = (
        props.page.handle.clone(),
        props.from,
        chosen.parse().ok().map(Id),
    );
    let connect = Callback::from(move |_| match to {
        Some(to) => handle.send(Action::Connect(from, to, Port::Out)),
        None => handle.complain("Choose what to connect it to first."),
    });
    let setter = chosen.setter();
    let choose = Callback::from(move |id| {
        setter.set(id);
        Ok(())
    });
    let help = match props.options.len() > MOST_OPTIONS {
        true => "Only the first few hundred are listed. For any other, select both nodes.",
        false => "",
    };
    html! {
        <div class="outline-connect">
            { Field::new("Connect to").help(help).select(&props.options, &chosen, choose) }
            { styled_button("button", None, "Connect", connect) }
        </div>
    }
}
