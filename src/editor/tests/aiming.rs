//! A click does what the user aimed at, and what it adds can be seen.

use super::*;
use crate::editor::{Direction, NewNode};

impl User {
    fn assert_nothing_is_covered(&self) {
        let nodes = &self.editor.canvas.scene.nodes;
        for (place, a) in nodes.iter().enumerate() {
            let covered = nodes[..place].iter().find(|b| a.rect.overlaps(b.rect));
            assert_eq!(covered, None, "under {a:?}");
        }
    }

    fn fix(&mut self, label: &str) {
        let mut fixes = self
            .editor
            .findings()
            .iter()
            .filter_map(|it| it.fix.clone());
        let fix = fixes.find(|fix| fix.label == label).expect(label);
        self.edit(Edit::Fix(fix)).unwrap();
    }
}

#[test]
fn a_label_that_a_message_is_passing_opens_its_own_binding() {
    let mut user = User::new("x:direct; x -[a]-> first; x -[b]-> second; app >> x b body");
    let labels = |user: &User, wire: usize| user.editor.canvas.scene.wires[wire].labels[0].clone();
    let (other, label) = (labels(&user, 1), labels(&user, 2));
    let at = user.editor.canvas.view.to_screen(label.rect.centre());
    user.act(Action::SelectBinding(other.bindings[0]));
    user.act(Action::PlayAll);
    while user.editor.message_at(label.rect.centre(), true).is_none() {
        assert!(user.editor.is_moving(), "no message passed the label");
        user.editor.tick(5.0);
    }
    user.click(at);
    assert_eq!(user.editor.selection.binding, Some(label.bindings[0]));

    // At rest it is the message that a click picks.
    user.act(Action::SelectBinding(other.bindings[0]));
    user.act(Action::Pause(true));
    user.click(at);
    assert_eq!(user.editor.screen.message, Some(1));
    user.act(Action::DoubleClick(at));
    assert_eq!(&*user.editor.screen.prompt.unwrap().key, "b");
}

#[test]
fn a_new_node_lands_on_no_other() {
    for width in [1060.0, 390.0] {
        for new in NewNode::ALL {
            let mut user = User::new("x:direct; x -[k]-> q; q => c");
            user.act(Action::Resize(Point::new(width, 600.0)));
            user.act(Action::Pick(Some(new)));
            user.click(user.centre("q"));
            assert_eq!(user.editor.document().nodes.len(), 4);
            user.assert_nothing_is_covered();
        }
    }
}

#[test]
fn a_new_node_keeps_clear_of_an_open_stack_and_as_its_name_grows() {
    let mut user = User::new("q");
    let lead = user.id("q");
    user.edit(Edit::StackSize(lead, Some(3.0))).unwrap();
    user.act(Action::ToggleStack(lead));
    let beside = user.centre("q") + Point::new(200.0 * user.editor.canvas.view.zoom, 0.0);
    for at in [beside, user.centre("q")] {
        user.act(Action::Pick(Some(NewNode::Queue)));
        user.click(at);
        user.fill(PromptEdit::Name(format!("{:.>40}", at.x).into()));
        user.act(Action::Confirm);
        user.assert_nothing_is_covered();
    }
}

#[test]
fn what_a_fix_adds_is_in_view() {
    let mut user = User::new("x:direct; app >> x lost body");
    user.act(Action::Pan(Point::new(5_000.0, 0.0)));
    user.fix("Bind a new queue");
    let canvas = &user.editor.canvas;
    let (visible, added) = (canvas.view.visible(), canvas.scene.node(user.id("x.queue")));
    assert_eq!(visible.union(added.unwrap().rect), visible);
}

#[test]
fn a_new_queue_is_bound_with_the_keys_that_are_being_lost() {
    for (script, sent, keys) in [
        (
            "x:direct; app >> x a 1; app >> x b 2; app >> x a 3",
            None,
            &["a", "b"][..],
        ),
        (
            "in:fanout; x:direct; in -[]-> x; in -[]-> q; app >> in paid 1",
            None,
            &["paid"],
        ),
        (
            "in:topic; x:direct; in -[paid]-> x; in -[#]-> q",
            None,
            &["paid"],
        ),
        ("x:direct", Some("by.hand"), &["by.hand"]),
        ("x:direct", None, &["x.queue"]),
    ] {
        let mut user = User::new(script);
        if let Some(key) = sent {
            user.publish(key, "");
            user.wait(2_000);
            user.editor.composer.draft.routing_key = "since".into();
        }
        user.fix("Bind a new queue");
        let mut bound = user.bindings();
        bound.retain(|binding| binding.ends_with("x.queue"));
        let wanted = keys.iter().map(|key| format!("x -[{key}]-> x.queue"));
        assert_eq!(bound, wanted.collect::<Vec<_>>(), "{script}");
    }
}

#[test]
fn there_is_never_a_second_house() {
    let mut user = User::new("q");
    user.act(Action::Add(NewNode::House));
    assert!(
        user.attempt(Action::Duplicate)
            .unwrap_err()
            .contains("house")
    );
    user.act(Action::SelectAll);
    user.act(Action::Paste(user.editor.copy()));
    user.act(Action::SelectAll);
    user.act(Action::Duplicate);
    let document = user.editor.document();
    assert_eq!((document.queues().count(), document.nodes.len()), (4, 5));
}

#[test]
fn a_search_puts_the_very_name_first() {
    let user = User::new("old.orders:direct; orders.dlq; Orders; orders; other");
    let found = user.editor.find("orders").into_iter();
    let names: Vec<&str> = found.map(|id| user.editor.document().name(id)).collect();
    assert_eq!(names, ["orders", "Orders", "orders.dlq", "old.orders"]);
}

#[test]
fn the_publish_bar_follows_a_search_or_a_focus() {
    let script =
        "a:direct; b:direct; c:direct; a -[k]-> qa; b -[k]-> c; c -[k]-> qc; qc => reader; alone";
    for (from, name, to) in [
        ("a", "qc", "c"),
        ("a", "reader", "c"),
        ("a", "b", "b"),
        ("b", "qc", "b"),
        ("a", "alone", ""),
    ] {
        let mut user = User::new(script);
        let id = user.id(name);
        for action in [
            Action::Reveal(vec![id]),
            Action::Focus(Some((id, Direction::Upstream))),
        ] {
            user.editor.composer.draft.exchange = from.into();
            user.act(action);
            assert_eq!(
                &*user.editor.composer.draft.exchange, to,
                "from {from} to {name}"
            );
        }
    }
}

#[test]
fn the_outline_has_the_connections_that_a_focus_hides() {
    let bindings: Vec<String> = (0..50).map(|n| format!("x -[k]-> q{n}")).collect();
    let mut user = User::new(&format!("x:direct; app >> x k b; {}", bindings.join(";")));
    user.act(Action::Focus(Some((user.id("x"), Direction::Upstream))));
    assert_eq!(user.editor.connections(user.id("x")).len(), 51);
}

#[test]
fn a_picture_of_a_focus_has_what_the_canvas_has() {
    let mut user = User::new("a:direct; b:direct; a -[k]-> qa; b -[k]-> qb");
    assert_eq!(
        user.editor.canvas.focused_part(user.editor.document()),
        None
    );
    user.act(Action::Focus(Some((user.id("b"), Direction::Downstream))));
    let canvas = &user.editor.canvas;
    let part = canvas.focused_part(user.editor.document()).unwrap();
    let drawn: Vec<_> = part.nodes.iter().map(|(id, it)| (*id, it.rect())).collect();
    let shown: Vec<_> = canvas
        .scene
        .nodes
        .iter()
        .map(|it| (it.id, it.rect))
        .collect();
    assert_eq!((drawn, part.bindings.len()), (shown, 1));
}
