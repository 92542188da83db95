//! The drawing as a list: to search it, focus on a part, and edit it without seeing the canvas.

use yew::prelude::*;

use super::dom::focus_search;
use super::widgets::{Field, empty, icon, icons, prose, section, styled_button, value_of};
use super::{Cx, PageProps, survey};
use crate::broker::Text;
use crate::document::wiring::Wire;
use crate::document::{Id, Node, code, count, grouped, list, name_search};
use crate::editor::{Action, Direction, NewNode, Panel, Port, describe_wire};

const MOST_ROWS: usize = 40;

#[component]
pub fn Outline(props: &PageProps) -> Html {
    let search = use_state(Text::default);
    let cx = &props.handle.cx();
    let (editor, panel) = (&*cx.editor, cx.editor.screen.panel);
    use_effect_with((), move |()| {
        _ = (panel == Panel::Outline).then(focus_search)
    });
    let is_wanted = name_search(&search);
    let mut groups = NewNode::ALL.map(|new| (new.kind().noun(), Vec::new()));
    for (id, node) in &editor.document().nodes {
        if is_wanted(node.label())
            && let Some(group) = groups.iter_mut().find(|group| group.0 == node.kind.noun())
        {
            group.1.push((*id, &**node));
        }
    }
    let first = groups
        .iter()
        .find_map(|group| group.1.first())
        .map(|found| found.0);
    let (takers, show_takers) = survey::takers(cx, &search, first.is_some()).unwrap_or_default();
    let is_taken = !show_takers.is_empty();
    let onkeydown = cx.run(move |handle, event: KeyboardEvent| {
        if event.key() == "Enter" && first.is_none() {
            show_takers
                .iter()
                .for_each(|action| handle.send(action.clone()));
        }
        let action = match event.key().as_str() {
            "Enter" => first.map(|id| Action::Reveal(vec![id])),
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
                            { for found.iter().take(MOST_ROWS).map(|(id, node)| row(cx, *id, node)) }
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
        <li>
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
    let wires = cx.editor.canvas.scene.wires.iter();
    let shown = cx
        .editor
        .canvas
        .scene
        .node(id)
        .map_or(id, |placed| placed.id);
    let wires = wires.filter(|wire| wire.edge.ends.from == shown || wire.edge.ends.to == shown);
    html! {
        <div class="stack outline-details">
            { survey::surroundings(cx, id) }
            <ul class="outline-wires small">{ for wires.take(MOST_ROWS).map(|wire| connection(cx, wire)) }</ul>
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

fn connection(cx: &Cx, wire: &Wire) -> Html {
    let keys = wire
        .labels
        .iter()
        .filter(|label| !label.bindings.is_empty());
    let keys: Vec<String> = keys.map(|label| code(&label.text)).collect();
    let mut sentence = describe_wire(cx.editor.document(), wire.edge.ends);
    if !keys.is_empty() {
        sentence = format!("{} with {}.", sentence.trim_end_matches('.'), list(&keys));
    }
    let ends = wire.edge.ends;
    let binding = wire.edge.bindings.first().copied();
    let edit = cx.run(move |handle, _| {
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
    options.extend(targets.take(300).map(|(id, node)| {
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
    html! {
        <div class="outline-connect">
            { Field::new("Connect to").select(&props.options, &chosen, choose) }
            { styled_button("button", None, "Connect", connect) }
        </div>
    }
}
