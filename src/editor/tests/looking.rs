use super::*;

use crate::document::wiring::Flow;
use crate::editor::{Direction, Key, NewNode};

fn shown(user: &User) -> Vec<&str> {
    let nodes = user.editor.canvas.scene.nodes.iter();
    nodes
        .map(|placed| user.editor.document().name(placed.id))
        .collect()
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let mut user = User::new("x:direct; x -[k]-> q");
    let at = user.centre("q");
    user.act(Action::Zoom(1.7, Some(at)));
    assert!((user.centre("q") - at).length() < 1e-6);
}

#[test]
fn focus_shows_only_what_is_up_or_downstream() {
    let mut user = User::new("x:direct; x -[a]-> a; x -[b]-> b; a => c");
    user.act(Action::Focus(Some((user.id("a"), Direction::Upstream))));
    assert_eq!(shown(&user), ["x", "a"]);
    user.act(Action::Focus(Some((user.id("a"), Direction::Downstream))));
    assert_eq!(shown(&user), ["a", "c"]);
    user.act(Action::Reveal(vec![user.id("b")]));
    assert_eq!(shown(&user).len(), 4);
}

#[test]
fn a_stack_is_drawn_as_one_until_it_is_opened() {
    let mut user = User::new("x:fanout; x -[]-> q; q => c");
    let queue = user.id("q");
    user.edit(Edit::StackSize(queue, Some(20.0))).unwrap();
    assert_eq!(
        (shown(&user).len(), user.editor.canvas.scene.wires.len()),
        (3, 2)
    );
    user.act(Action::ToggleStack(queue));
    assert_eq!(shown(&user).len(), 41);
    user.act(Action::ToggleStack(queue));
    user.act(Action::Select(vec![queue]));
    user.act(Action::Delete);
    assert_eq!(user.editor.document().queues().count(), 0);
}

#[test]
fn on_a_phone_the_drawing_flows_down_and_is_unchanged() {
    let mut user = User::new("x:topic; x -[a.#]-> a; x -[b.#]-> b; a => c; b => d; app >> x k b");
    let before = user.editor.document().clone();
    user.act(Action::Resize(Point::new(390.0, 560.0)));
    assert_eq!(user.editor.canvas.scene.projection.flow, Flow::Down);
    assert!(user.centre("app").y < user.centre("x").y && user.centre("x").y < user.centre("a").y);
    assert!(user.editor.canvas.view.zoom > 0.6);
    assert_eq!(*user.editor.document(), before);
}

#[test]
fn on_a_phone_a_dead_letter_line_passes_behind_no_node() {
    let lesson = crate::lesson::Lesson::from_text(include_str!("../../../www/lessons/retry.json"));
    let mut user = User::new("");
    user.act(Action::Resize(Point::new(390.0, 560.0)));
    for step in lesson.unwrap().steps {
        user.act(Action::Open((*step.drawing).clone()));
        let scene = &user.editor.canvas.scene;
        for wire in scene.wires.iter().filter(|it| it.edge.ends.kind.spills()) {
            let points = (1..20).map(|at| wire.curve.at(f64::from(at) / 20.0));
            let crossed: Vec<_> = points.filter_map(|at| scene.node_at(at, 0.0)).collect();
            assert_eq!(crossed, [], "{}", step.title);
        }
    }
}

#[test]
fn labels_into_one_queue_do_not_overlap() {
    let user =
        User::new("x:direct; y:direct; x -[a]-> q; x -[b]-> q; y -[c]-> q; y -[d]-> q; y -[e]-> q");
    let labels: Vec<_> = user
        .editor
        .canvas
        .scene
        .wires
        .iter()
        .flat_map(|wire| &wire.labels)
        .collect();
    let texts: Vec<&str> = labels.iter().map(|label| &*label.text).collect();
    assert_eq!(texts, ["a", "b", "c", "d +1"]);
    assert!(
        labels
            .iter()
            .all(|a| labels.iter().all(|b| a == b || !a.rect.overlaps(b.rect)))
    );
}

#[test]
fn a_number_and_enter_add_a_node() {
    let mut user = User::new("");
    for name in ["3", "Enter"] {
        let action = user.editor.shortcut(&Key {
            name: name.into(),
            ..Key::default()
        });
        user.act(action.unwrap());
    }
    assert_eq!(*user.kind("queue"), NewNode::Queue.kind());
}

#[test]
fn a_focus_on_many_queues_opens_readable_with_its_subject_in_view() {
    let bindings: Vec<String> = (0..50).map(|n| format!("x -[k{n}]-> q{n}")).collect();
    let mut user = User::new(&format!("x:direct; {}", bindings.join(";")));
    let exchange = user.editor.document().exchange_named("x").unwrap();
    user.act(Action::Focus(Some((exchange, Direction::Downstream))));
    let (view, placed) = (
        user.editor.canvas.view,
        user.editor.canvas.scene.node(exchange).unwrap(),
    );
    assert!(view.zoom > 0.5 && view.visible().contains(placed.rect.centre()));
}
