//! Drawing services, the recipes, and switching things in the house.

use super::*;
use crate::document::wiring::EdgeKind;
use crate::document::{Device, Reaction};
use crate::editor::edit::{ConsumerEdit, Recipe};
use crate::editor::house::SWITCHES;

const SHOP: &str =
    "x:direct; y:direct; x -[new]-> a; y -[paid]-> b; a => pay; b => ship; app >> x new";

fn example(name: &str) -> User {
    let mut user = User::new("");
    let examples = crate::interop::samples::examples();
    user.act(Action::Open(
        examples.into_iter().find(|it| it.0 == name).unwrap().1,
    ));
    user
}

impl User {
    fn publishes(&self, consumer: &str) -> Vec<String> {
        let node = &self.editor.document().nodes[&self.id(consumer)];
        let publishes = node.consumer().unwrap().publishes.iter();
        publishes
            .map(|it| format!("{} {}", it.exchange, it.key))
            .collect()
    }

    fn click_switch(&mut self, room: &str, device: Device) {
        let switch = SWITCHES
            .iter()
            .find(|it| (it.room, it.device) == (room, device));
        let mut nodes = self.editor.document().nodes.iter();
        let house = *nodes.find(|it| it.1.kind == Kind::House).unwrap().0;
        let corner = self.editor.canvas.scene.node(house).unwrap().rect.min;
        let at = corner + switch.unwrap().area.centre();
        self.click(self.editor.canvas.view.to_screen(at));
        self.wait(5_000);
    }
}

#[test]
fn a_drag_from_a_consumer_makes_a_service_whose_whole_trace_is_lit() {
    let mut user = User::new(SHOP);
    user.connect("pay", "y").unwrap();
    assert_eq!(user.publishes("pay"), ["y paid"]);
    assert_eq!(user.editor.selection.wire.unwrap().kind, EdgeKind::Publish);
    user.edit(Edit::Rename(user.id("ship"), "send".into()))
        .unwrap();
    assert!(user.editor.selection.wire.is_some(), "it outlasts an edit");
    user.publish("new", "tea");
    user.wait(6_000);
    assert_eq!(user.printed("send"), ["paid"]);
    user.act(Action::SelectMessage(Some(2)));
    let (lit, scene) = (user.editor.highlight(), &user.editor.canvas.scene);
    assert_eq!(
        (lit.nodes.len(), lit.wires.len()),
        (scene.nodes.len(), scene.wires.len())
    );
}

#[test]
fn a_publish_follows_a_rename_and_goes_with_its_wire_or_its_exchange() {
    let mut user = User::new(SHOP);
    user.connect("pay", "y").unwrap();
    user.act(Action::Delete);
    assert_eq!(user.publishes("pay"), [""; 0]);
    user.act(Action::Undo);
    user.edit(Edit::Rename(user.id("y"), "z".into())).unwrap();
    assert_eq!(user.publishes("pay"), ["z paid"]);
    user.act(Action::Select(vec![user.id("z")]));
    user.act(Action::Delete);
    assert_eq!(user.publishes("pay"), [""; 0]);
}

#[test]
fn the_retry_recipe_is_one_step_keeps_the_key_and_parks() {
    let mut user = User::new(SHOP);
    let before = user.editor.document().clone();
    user.edit(Edit::Recipe(user.id("a"), Recipe::Retry))
        .unwrap();
    assert!(
        user.edit(Edit::Recipe(user.id("a"), Recipe::Retry))
            .is_err()
    );
    user.act(Action::Undo);
    assert_eq!(*user.editor.document(), before);
    user.act(Action::Redo);
    user.edit(Edit::Rename(user.id("a.parking"), "kept".into()))
        .unwrap();
    let fail = NodeEdit::Consumer(ConsumerEdit::Reaction(Reaction::Reject));
    user.edit(Edit::Nodes(vec![user.id("pay")], fail)).unwrap();
    user.publish("new", "tea");
    user.wait(30_000);
    assert_eq!(user.printed("pay"), ["new"; 3]);
    assert_eq!(user.editor.running().queue(user.id("kept")).ready, 1);
    let mut findings = user.editor.findings().iter();
    assert!(findings.all(|it| it.severity == crate::analysis::Severity::Hint));
}

#[test]
fn a_click_on_a_lamp_publishes_the_command_that_this_drawing_understands() {
    for (name, room, key) in [
        ("topic", "room1", "house.room1.light"),
        ("topic", "backyard", "house.backyard.light"),
        ("direct", "room1", "second_room"),
        ("default", "room0", "room0"),
        ("fanout", "room0", ""),
    ] {
        let mut user = example(name);
        for on in [true, false] {
            user.click_switch(room, Device::Light);
            assert_eq!(&*user.editor.composer.draft.routing_key, key);
            assert_eq!(user.editor.running().house().is_on(room, Device::Light), on);
        }
    }
}

#[test]
fn a_device_confirms_to_a_status_queue() {
    let mut user = example("topic");
    user.edit(Edit::Recipe(user.id("garage actuator"), Recipe::Confirm))
        .unwrap();
    user.click_switch("garage", Device::Door);
    let status = user.editor.document().queue_named("status").unwrap();
    let held = user.editor.running().held(status, 9);
    let held = held
        .iter()
        .map(|it| (&*it.message.routing_key, &*it.message.body));
    assert_eq!(Vec::from_iter(held), [("house.garage.door.done", "Open")]);
}

#[test]
fn on_a_first_visit_the_suggested_message_changes_something_and_any_other_shows() {
    let mut user = example("topic");
    user.act(Action::Demonstrate);
    user.wait(15_000);
    let latest = |user: &User| {
        let (fixture, changed) = user.editor.running().house().latest().unwrap();
        (fixture.room.to_string(), fixture.on, changed)
    };
    user.act(Action::Publish(user.editor.composer.draft.clone()));
    user.wait(3_000);
    assert_eq!(latest(&user), ("room1".into(), false, true));
    user.publish("house.garage.light", "On");
    user.wait(3_000);
    assert_eq!(latest(&user), ("garage".into(), true, false));
}
