use super::*;
use crate::broker::ExchangeType;
use crate::editor::NewNode;

#[test]
fn the_topic_example_takes_at_most_35_gestures() {
    let mut user = User::new("");
    user.gestures += 1;
    user.act(Action::Pick(Some(NewNode::Producer)));
    user.click(Point::new(100.0, 340.0));
    user.fill(PromptEdit::Name("app".into()));
    let extend = |user: &mut User, from, x, y, name: &str| {
        user.act(Action::Confirm);
        user.drag(user.handle(from, Port::Out), Point::new(x, y))
            .unwrap();
        user.fill(PromptEdit::Name(name.into()));
    };
    extend(&mut user, "app", 300.0, 340.0, "home");
    user.fill(PromptEdit::Type(ExchangeType::Topic));
    extend(&mut user, "home", 620.0, 240.0, "lights");
    user.fill(PromptEdit::Key("#.light".into()));
    extend(&mut user, "home", 620.0, 440.0, "garage");
    user.fill(PromptEdit::Key("*.garage.*".into()));
    extend(&mut user, "lights", 890.0, 240.0, "lamp");
    extend(&mut user, "garage", 890.0, 440.0, "opener");
    user.act(Action::Confirm);
    for key in [
        "house.room1.light",
        "house.garage.light",
        "house.garage.door",
        "house.backyard.irrigation",
        "house.garage.light.desktopLamp",
    ] {
        user.publish(key, "On");
    }
    user.wait(3_000);
    assert_eq!(
        user.printed("lamp"),
        ["house.room1.light", "house.garage.light"]
    );
    assert_eq!(
        user.printed("opener"),
        ["house.garage.light", "house.garage.door"]
    );
    assert!(user.gestures <= 35, "{} gestures", user.gestures);
}

#[test]
fn a_new_binding_and_its_key_are_one_undo_step() {
    let mut user = User::new("x:direct; x -[a]-> q");
    user.connect("x", "q").unwrap();
    user.fill(PromptEdit::Key("b".into()));
    user.act(Action::Confirm);
    assert_eq!(user.bindings(), ["x -[a]-> q", "x -[b]-> q"]);
    user.act(Action::Undo);
    assert_eq!(user.bindings(), ["x -[a]-> q"]);
    user.act(Action::Redo);
    assert_eq!(user.bindings().len(), 2);
}

#[test]
fn cancelling_a_new_binding_takes_it_back() {
    let mut user = User::new("x:topic; q");
    user.connect("x", "q").unwrap();
    user.act(Action::Cancel);
    assert!(user.bindings().is_empty());
    assert!(!user.editor.history.can_undo() && !user.editor.history.can_redo());
}

#[test]
fn a_refused_answer_keeps_the_prompt_open_with_the_reason() {
    for (script, key, reason) in [
        ("x:x-consistent-hash; q", "#", "weight"),
        ("x:direct; x -[a]-> q", "a", "already has"),
        ("x:direct; q", &"k".repeat(256), "255 bytes"),
    ] {
        let mut user = User::new(script);
        user.connect("x", "q").unwrap();
        user.fill(PromptEdit::Key(key.into()));
        user.act(Action::Confirm);
        let error = user.editor.screen.prompt.clone().unwrap().error.unwrap();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn impossible_connections_say_why() {
    let mut user = User::new("x:fanout; x -[]-> q; q => c; app >> x k b");
    for (from, to, reason) in [
        ("x", "c", "Put a queue in between"),
        ("app", "c", "Put a queue in between"),
        ("q", "app", "Nothing flows into a producer"),
        ("app", "x", "already"),
        ("x", "q", "already has"),
    ] {
        let error = user.connect(from, to).unwrap_err();
        assert!(error.contains(reason), "{from} to {to}: {error}");
    }
}

#[test]
fn a_producer_reaches_a_queue_through_the_default_exchange() {
    let mut user = User::new("x:direct; app >> x k b; q => c; other");
    user.connect("app", "q").unwrap();
    user.act(Action::Publish(user.editor.composer.draft.clone()));
    user.wait(3_000);
    assert_eq!(user.printed("c"), ["q"]);
    let (from, to) = (user.id(""), user.id("other"));
    let error = user
        .attempt(Action::Connect(from, to, Port::Out))
        .unwrap_err();
    assert!(error.contains("default exchange"), "{error}");
}

#[test]
fn dead_letter_edges_are_dragged_renamed_and_deleted() {
    let mut user = User::new("d:fanout; q");
    let named = |user: &User| match user.kind("q") {
        Kind::Queue(queue) => queue
            .arguments
            .text("x-dead-letter-exchange")
            .map(String::from),
        _ => None,
    };
    user.drag(user.handle("q", Port::Spill), user.centre("d"))
        .unwrap();
    assert_eq!(named(&user).as_deref(), Some("d"));
    user.click(user.centre("d"));
    user.act(Action::DoubleClick(user.centre("d")));
    user.fill(PromptEdit::Name("dead".into()));
    user.act(Action::Confirm);
    assert_eq!(named(&user).as_deref(), Some("dead"));
    user.act(Action::SelectWire(
        user.editor.canvas.scene.wires[0].edge.ends,
    ));
    user.act(Action::Delete);
    assert_eq!(named(&user), None);
}

#[test]
fn names_are_unique_within_a_kind_only() {
    let mut user = User::new("x:direct; a; b");
    let rename = |user: &mut User, name: &str| user.edit(Edit::Rename(user.id("b"), name.into()));
    assert_eq!(
        rename(&mut user, "a"),
        Err("Another queue is called `a`.".into())
    );
    assert!(rename(&mut user, "amq.b").is_err());
    assert!(rename(&mut user, "").is_err());
    assert_eq!(rename(&mut user, "x"), Ok(()));
}

#[test]
fn a_duplicate_is_fed_like_its_original_and_a_paste_is_not() {
    let mut user = User::new("x:direct; x -[k]-> q; q => c");
    user.act(Action::Select(vec![user.id("q"), user.id("c")]));
    let copied = saved::from_text(&user.editor.copied().unwrap())
        .unwrap()
        .document;
    user.act(Action::Duplicate);
    user.act(Action::Paste(copied));
    assert_eq!(user.bindings(), ["x -[k]-> q", "x -[k]-> q2"]);
    assert_eq!(
        user.editor.document().nodes[&user.id("c3")].links(),
        [user.id("q3")]
    );
    let nodes = &user.editor.canvas.scene.nodes;
    assert!(nodes.iter().all(|a| {
        nodes
            .iter()
            .all(|b| a.id == b.id || !a.rect.overlaps(b.rect))
    }));
}

#[test]
fn a_box_selects_and_one_drag_is_one_step_unless_cancelled() {
    let mut user = User::new("x:direct; x -[k]-> q");
    let start = user.editor.document().clone();
    user.act(Action::Press(Pointer {
        extending: true,
        ..Pointer::default()
    }));
    user.act(Action::Release(user.editor.canvas.view.size));
    assert_eq!(user.editor.selection.nodes.len(), 2);
    let (x, step) = (user.centre("x"), Point::new(0.0, 55.0));
    user.act(Action::Press(Pointer {
        at: x,
        ..Pointer::default()
    }));
    user.act(Action::Drag(x + step));
    user.act(Action::Cancel);
    assert_eq!(user.centre("x"), x);
    let q = user.centre("q");
    user.drag(x, x + step).unwrap();
    assert!((user.centre("q") - q - step).length() < 1.0);
    user.act(Action::Undo);
    assert_eq!(*user.editor.document(), start);
}

#[test]
fn an_edit_elsewhere_closes_the_prompt_instead_of_being_undone_by_it() {
    let mut user = User::new("");
    user.act(Action::Add(NewNode::Queue));
    user.edit(Edit::Rename(user.id("queue"), "inbox".into()))
        .unwrap();
    user.click(Point::new(5.0, 5.0));
    assert!(user.editor.document().queue_named("inbox").is_some());
}

#[test]
fn a_run_of_nudges_is_one_undo_step() {
    let mut user = User::new("q");
    let start = user.editor.document().clone();
    user.act(Action::SelectAll);
    for _ in 0..3 {
        user.act(Action::Nudge(Point::new(12.0, 0.0)));
    }
    assert_ne!(*user.editor.document(), start);
    user.act(Action::Undo);
    assert_eq!(*user.editor.document(), start);
}

#[test]
fn binding_to_a_closed_stack_gives_every_member_the_key() {
    let mut user = User::new("x:direct; q");
    let (from, to) = (user.id("x"), user.id("q"));
    user.edit(Edit::StackSize(to, Some(3.0))).unwrap();
    user.act(Action::Connect(from, to, Port::Out));
    user.fill(PromptEdit::Key("typed".into()));
    user.act(Action::Confirm);
    let bindings = user.editor.document().bindings.values();
    assert_eq!(bindings.map(|b| &*b.key).collect::<Vec<_>>(), ["typed"; 3]);
}

#[test]
fn a_bound_exchange_cannot_become_the_default_one() {
    let mut user = User::new("x:direct; x -[k]-> q");
    user.act(Action::Select(vec![user.id("x")]));
    user.act(Action::Rename);
    user.fill(PromptEdit::Name("".into()));
    user.act(Action::Confirm);
    let error = user.editor.screen.prompt.unwrap().error.unwrap();
    assert!(error.contains("takes no bindings"), "{error}");
}
