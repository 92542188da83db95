//! What a node is connected to, and connecting it without a pointer.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlSelectElement};
use yew::prelude::*;

use super::{fields, help};

use crate::document::wiring::binding_text;
use crate::document::{Binding, Id, Node, grouped};
use crate::editor::edit::Edit;
use crate::editor::{Action, Port, feeds};
use crate::ui::widgets::{icon, icon_button, icons, section};
use crate::ui::{Cx, Handle};

const MOST_ROWS: usize = 40;
const MOST_OPTIONS: usize = 300;

enum Row<'a> {
    Binding(Id, &'a Binding),
    /// A producer and its exchange, or a consumer and its queue.
    Link(Id, Id),
}

pub fn view(cx: &Cx, id: Id, node: &Node) -> Html {
    let document = cx.editor.document();
    let own = node.links().iter().map(|other| Row::Link(id, *other));
    let bindings = document.bindings.iter().filter_map(|(own, binding)| {
        (binding.source == id || binding.destination == id).then_some(Row::Binding(*own, binding))
    });
    let owners = document
        .nodes
        .iter()
        .filter(|it| it.1.links().contains(&id));
    let others = owners.map(|(owner, _)| Row::Link(*owner, id));
    let mut all = own.chain(bindings).chain(others);
    let rows: Vec<Html> = all
        .by_ref()
        .take(MOST_ROWS)
        .map(|row| item(cx, id, &row))
        .collect();
    let unlisted = all.count() as u64;
    let listed = html! {
        <>
            if !rows.is_empty() { <ul class="entries">{ rows }</ul> }
            if unlisted > 0 { { help(&format!("And {} more.", grouped(unlisted))) } }
        </>
    };
    section("Connections", fields(&[listed, connector(cx, id, node)]))
}

fn item(cx: &Cx, id: Id, row: &Row) -> Html {
    let document = cx.editor.document();
    let (from, to, key, edit) = match *row {
        Row::Binding(own, binding) => {
            let key = binding_text(document.source_type(binding), binding);
            (binding.source, binding.destination, key, Edit::Unbind(own))
        }
        Row::Link(owner, other) => match document.nodes[&owner].producer() {
            Some(_) => (owner, other, String::new(), Edit::Unlink(owner, other)),
            None => (other, owner, String::new(), Edit::Unlink(owner, other)),
        },
    };
    let (outward, far) = (from == id, if from == id { to } else { from });
    let action = match *row {
        Row::Binding(own, _) => Action::SelectBinding(own),
        Row::Link(..) => Action::Reveal(vec![far]),
    };
    let far = &document.nodes[&far];
    html! {
        <li>
            <button type="button" class="entry" onclick={cx.on(action)}>
                <span class="entry-lead">{ if outward { "to " } else { "from " } }</span>
                { icon(icons::of_kind(&far.kind)) }
                <span>{ far.label() }{ " " }</span>
                if !key.is_empty() { <code>{ key }</code> }
            </button>
            { icon_button(icons::CLOSE, &format!("Disconnect {}", far.label()), cx.on_edit(edit)) }
        </li>
    }
}

/// It waits for its button, because arrow keys change a closed list's value at each step.
fn connector(cx: &Cx, id: Id, node: &Node) -> Html {
    let backwards = node.consumer().is_some();
    let offered = |(other, target): &(&Id, &std::rc::Rc<Node>)| {
        let fits = if backwards {
            feeds(target, node)
        } else {
            feeds(node, target)
        };
        let linked = || node.links().contains(other) || target.links().contains(&id);
        let shown = cx.editor.canvas.scene.node(**other);
        let hidden = || shown.is_some_and(|shown| shown.id != **other);
        fits && **other != id && !linked() && !hidden()
    };
    let option = |(other, target): (&Id, &std::rc::Rc<Node>)| {
        let label = format!("{} ({})", target.label(), target.kind.noun());
        html! { <option value={other.0.to_string()}>{ label }</option> }
    };
    let nodes = cx.editor.document().nodes.iter();
    let options: Vec<Html> = nodes
        .filter(offered)
        .take(MOST_OPTIONS)
        .map(option)
        .collect();
    if options.is_empty() {
        return Html::default();
    }
    let capped = options.len() == MOST_OPTIONS;
    let onsubmit = cx.run(move |handle, event| _ = connect(handle, &event, id));
    html! {
        <form class="field" {onsubmit}>
            <div class="field-label"><label for="connect-to">{ "Connect to" }</label></div>
            <div class="connector">
                <select id="connect-to" required=true>
                    <option value="" selected=true>{ "Choose…" }</option>
                    { options }
                </select>
                <button type="submit" class="button">{ "Connect" }</button>
            </div>
            if capped { { help("Only the first few hundred are listed. For any other, select both nodes.") } }
        </form>
    }
}

fn connect(handle: &Handle, event: &SubmitEvent, from: Id) -> Option<()> {
    event.prevent_default();
    let select = event
        .target_dyn_into::<Element>()?
        .query_selector("select")
        .ok()??;
    let select: HtmlSelectElement = select.unchecked_into();
    let to = Id(select.value().parse().ok()?);
    select.set_value("");
    handle.send(Action::Connect(from, to, Port::Out));
    Some(())
}
