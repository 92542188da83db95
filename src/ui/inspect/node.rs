//! What the forms of all nodes share, and the form for several at once.

use yew::prelude::*;

use super::{
    PanelState, connections, consumer, exchange, fields, help, more, opening, producer, queue,
};
use crate::broker::Text;
use crate::document::{Id, Kind, Node, code, count, grouped, list};
use crate::editor::edit::{Edit, NodeEdit};
use crate::editor::{Action, Port, feeds};
use crate::ui::widgets::{Field, Form, button, disclosure, icons, prose, section};
use crate::ui::{Cx, activity, survey};

const SEVERAL: &str = "M3 3h9v9H3Zm5 12v2h9V8h-2";

fn nodes_form<'a>(cx: &'a Cx, ids: Vec<Id>) -> Form<'a, NodeEdit> {
    Form::new(cx, move |edit| Action::Edit(Edit::Nodes(ids.clone(), edit)))
}

pub fn view(cx: &Cx, id: Id, state: &PanelState) -> Option<Html> {
    let node = cx.editor.document().node(id)?;
    let form = nodes_form(cx, vec![id]);
    let rename = Form::new(cx, Action::Edit).commit(move |name| Edit::Rename(id, name));
    let name = Field::exact("Name", &node.name, "").text(&node.name, rename);
    let nothing = Html::default;
    // What a beginner sees, what follows its activity, and what follows the connections.
    let (plain, main, rest) = match &node.kind {
        Kind::Producer(part) => {
            let form = form.part(NodeEdit::Producer);
            (
                name,
                producer::script(&form, id, part, state),
                producer::settings(&form, id, part),
            )
        }
        Kind::Exchange(part) => {
            let plain = match node.is_default_exchange() {
                true => help(
                    "The default exchange has no name and takes no bindings. It delivers to the queue that the key names.",
                ),
                false => fields(&[name, exchange::kind(&form, part)]),
            };
            (
                plain,
                exchange::comparison(cx, id),
                exchange::settings(&form, id, node, part),
            )
        }
        Kind::Queue(part) => (
            name,
            surroundings(cx, id),
            queue::settings(&form, Some(id), part),
        ),
        Kind::Consumer(part) => (
            name,
            nothing(),
            consumer::settings(&form.part(NodeEdit::Consumer), Some(id), part),
        ),
        Kind::Note(text) => {
            let commit = form.commit(NodeEdit::NoteText);
            let heading = form.text(Field::new("Heading"), &node.name, NodeEdit::NoteHeading);
            let text = Field::new("Text").area(text, commit);
            let body = fields(&[
                heading,
                text,
                attachment(cx, &form, node),
                frame(&form, node),
            ]);
            return Some(opening(cx, icons::of_kind(&node.kind), "Note", body));
        }
        Kind::House => {
            let body = fields(&[
                help("The house shows what consumers do with the messages they receive."),
                help(
                    "A key such as `house.garage.light` says where and what. With any other key, a consumer switches its own actuator. The body gives the order: `On`, `Off`, `Open` or `Close`.",
                ),
                crate::ui::house::switches(cx),
            ]);
            return Some(opening(cx, icons::of_kind(&node.kind), "House", body));
        }
    };
    let noun = node.kind.noun();
    let title = noun[..1].to_ascii_uppercase() + &noun[1..];
    let declare = html! {
        if node.is_undeclared() { <div class="row">{ button("Declare it", form.click(NodeEdit::Declare)) }</div> }
    };
    let plain = fields(&[plain, declare, stacked(cx, id, node)]);
    let opening = opening(cx, icons::of_kind(&node.kind), &title, plain);
    let (activity, connections) = (activity::view(cx, id), connections::view(cx, id, node));
    let rest = fields(&[rest, more(&[disclosure("Frame", frame(&form, node))])]);
    // A task is solved in the settings, and its card leaves little room.
    Some(fields(&match cx.course.builds() {
        Some(true) => [opening, main, rest, connections, activity],
        _ => [opening, activity, main, connections, rest],
    }))
}

/// In a small drawing, the canvas says as much.
fn surroundings(cx: &Cx, id: Id) -> Html {
    html! { if cx.editor.needs_overview() { { section("", survey::surroundings(cx, id)) } } }
}

fn frame(form: &Form<NodeEdit>, node: &Node) -> Html {
    let field = Field::new("Service or team").placeholder("No frame");
    let field = field.help("Nodes that give the same name are framed together. Drag the frame's name to move them all.");
    form.text(field, &node.frame, NodeEdit::Frame)
}

fn attachment(cx: &Cx, form: &Form<NodeEdit>, note: &Node) -> Html {
    let nodes = cx.editor.document().nodes.iter().enumerate();
    let mut options = vec![(String::new(), "Nothing".to_string())];
    for (_, (id, node)) in nodes.filter(|it| it.0 < 300 || note.about == Some(*it.1.0)) {
        let label = format!("{} ({})", node.label(), node.kind.noun());
        options.extend((!node.is_aside()).then(|| (id.0.to_string(), label)));
    }
    let chosen = note.about.map(|id| id.0.to_string()).unwrap_or_default();
    let commit = form.commit(|id: Text| NodeEdit::NoteAbout(id.parse().ok().map(Id)));
    Field::new("Attached to").select(&options, &chosen, commit)
}

fn stacked(cx: &Cx, id: Id, node: &Node) -> Html {
    let Some(lead) = node.stack else {
        return Html::default();
    };
    let placed = cx.editor.canvas.scene.node(id).filter(|it| it.id == id);
    let (said, label) = match placed.map_or(1, |placed| placed.members) {
        1 => ("This one is part of a stack.".into(), "Close the stack"),
        all => (
            format!(
                "A stack of {}. Settings apply to them all.",
                grouped(all.into())
            ),
            "Open the stack",
        ),
    };
    html! { <div class="row">{ help(&said) }{ button(label, cx.on(Action::ToggleStack(lead))) }</div> }
}

pub fn several(cx: &Cx, ids: &[Id]) -> Html {
    let document = cx.editor.document();
    let nodes: Vec<&Node> = ids.iter().filter_map(|id| document.node(*id)).collect();
    let Some(first) = nodes.first() else {
        return Html::default();
    };
    let alike = nodes
        .iter()
        .all(|node| node.kind.noun() == first.kind.noun());
    let form = nodes_form(cx, ids.to_vec());
    let shared = match &first.kind {
        Kind::Queue(part) if alike => Some(queue::settings(&form, None, part)),
        Kind::Consumer(part) if alike => Some(consumer::settings(
            &form.part(NodeEdit::Consumer),
            None,
            part,
        )),
        _ => None,
    };
    // `list` spells out only the first few.
    let mut names: Vec<String> = nodes
        .iter()
        .take(4)
        .map(|node| code(node.label()))
        .collect();
    names.resize(nodes.len(), String::new());
    let body = html! {
        <>
            <p>{ prose(&list(&names)) }</p>
            if let [a, b] = *ids { { connect_pair(cx, a, b) } }
            { frame(&form, first) }
            if shared.is_some() {
                { help(&format!("Below are the settings of {}. A change applies to all that are selected.", names[0])) }
            }
        </>
    };
    let title = count(
        nodes.len() as u64,
        if alike { first.kind.noun() } else { "node" },
    );
    fields(&[
        opening(cx, SEVERAL, &title, body),
        shared.unwrap_or_default(),
    ])
}

fn connect_pair(cx: &Cx, a: Id, b: Id) -> Html {
    let nodes = &cx.editor.document().nodes;
    let offer = |(from, to): (Id, Id)| {
        let (source, target) = (nodes.get(&from)?, nodes.get(&to)?);
        let label = format!("Connect {} to {}", source.label(), target.label());
        let connect = Action::Connect(from, to, Port::Out);
        feeds(source, target).then(|| button(&label, cx.on(connect)))
    };
    html! { <div class="row">{ for [(a, b), (b, a)].into_iter().filter_map(offer) }</div> }
}
