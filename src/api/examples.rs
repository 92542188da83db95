//! The examples in `www/examples` open cleanly, and show what their notes say.

use std::rc::Rc;

use super::open::read;
use crate::analysis::{Severity, check};
use crate::document::{Device, Document, Id, link};
use crate::sim::{Input, Sim};
use crate::topology::declare;

fn file(name: &str) -> String {
    let folder = env!("CARGO_MANIFEST_DIR");
    std::fs::read_to_string(format!("{folder}/www/examples/{name}.json")).unwrap()
}

fn example(name: &str) -> Document {
    let opened = read(&file(name), None).unwrap();
    assert_eq!(opened.warnings, [""; 0], "{name}");
    opened.document
}

/// Each example's name and title.
fn index() -> Vec<(String, String)> {
    let index: Vec<serde_json::Value> = serde_json::from_str(&file("index")).unwrap();
    let text = |json: &serde_json::Value| json.as_str().unwrap().to_string();
    index
        .iter()
        .map(|entry| (text(&entry["name"]), text(&entry["title"])))
        .collect()
}

/// An example whose script has played to its end.
struct Played(Sim);

impl Played {
    fn new(name: &str) -> Self {
        let mut played = Self(Sim::new(Rc::new(example(name))));
        let (producer, ..) = played.0.document().producers().next().unwrap();
        played.then(Input::Play(producer));
        played
    }

    fn then(&mut self, input: Input) {
        self.0.input(input).unwrap();
        self.0.advance(self.0.now() + 60_000, 100_000);
        assert!(self.0.is_idle());
    }

    fn id(&self, kind: &str, name: &str) -> Id {
        let mut nodes = self.0.document().nodes.iter();
        *nodes
            .find(|(_, node)| node.kind.noun() == kind && &*node.name == name)
            .unwrap()
            .0
    }

    fn printed(&self, consumer: &str) -> Vec<String> {
        let view = self.0.consumer(self.id("consumer", consumer)).unwrap();
        let lines = view.output.iter().map(|line| {
            let again = if line.redelivered { " (again)" } else { "" };
            format!("{} {}{again}", line.message.routing_key, line.message.body)
        });
        lines.map(|line| line.trim().into()).collect()
    }

    fn held(&self, queue: &str) -> u64 {
        let view = self.0.queue(self.id("queue", queue)).unwrap();
        view.ready + view.unacked
    }
}

#[test]
fn the_index_lists_every_example_by_its_title() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/examples")).unwrap();
    assert_eq!(files.count(), index().len() + 1);
    for (name, title) in index() {
        assert_eq!(*example(&name).settings.title, title);
    }
}

#[test]
fn none_has_a_ghost_or_overlapping_nodes() {
    for (name, _) in index() {
        let document = example(&name);
        assert!(declare(&document).ghosts.is_empty(), "{name}");
        let drawn = document
            .nodes
            .iter()
            .filter(|(id, node)| node.stack.is_none_or(|lead| lead == **id));
        let drawn: Vec<_> = drawn.map(|(_, node)| node).collect();
        for (index, node) in drawn.iter().enumerate() {
            for other in &drawn[..index] {
                let overlap = node.rect().grown(8.0).overlaps(other.rect());
                assert!(!overlap, "{name}: {} and {}", node.name, other.name);
            }
        }
    }
}

#[test]
fn they_are_small_and_warn_only_on_purpose() {
    for (name, _) in index().iter().filter(|(name, _)| name != "capacity") {
        let document = example(name);
        let size = document.bounds().unwrap().size();
        assert!(size.x <= 1150.0 && size.y <= 600.0, "{name}");
        assert!(link::to_link(&document).len() < 1200, "{name}");
        // These two are about the very mistakes that Check warns of.
        let deliberate = name == "workers" || name == "restart";
        let worst = check(&document)
            .iter()
            .map(|finding| finding.severity)
            .min();
        let warns = worst.filter(|worst| *worst != Severity::Hint);
        assert_eq!(warns, deliberate.then_some(Severity::Warning), "{name}");
    }
}

#[test]
fn consumers_print_what_routing_gives_them() {
    let bulb = "Light bulb On, Light bulb Off, Light bulb On, Light bulb Off, Light bulb On";
    for (name, consumer, expected) in [
        ("fanout", "room0 actuator", bulb),
        ("fanout", "room1 actuator", bulb),
        (
            "direct",
            "room0 actuator",
            "all_rooms Light bulb On, first_room Light bulb Off",
        ),
        (
            "direct",
            "room1 actuator",
            "all_rooms Light bulb On, second_room Light bulb Off",
        ),
        (
            "topic",
            "light actuator",
            "house.room1.light On, house.garage.light On",
        ),
        (
            "topic",
            "garage actuator",
            "house.garage.light On, house.garage.door Open",
        ),
        ("headers", "room1 actuator", "On"),
        ("headers", "garden actuator", "On, Off"),
        (
            "chains",
            "alarm panel",
            "house.garage.door Open, house.garage.light On, house.garage.door Close",
        ),
        (
            "default",
            "room0 actuator",
            "room0 Light bulb On, room0 Light bulb Off",
        ),
        (
            "alternate",
            "handyman",
            "house.backyard.irrigation On, house.garage.door Open",
        ),
        ("tutorial-1", "receiver", "hello Hello, world"),
        ("tutorial-2", "slow worker", "tasks job 1"),
        (
            "tutorial-3",
            "archive",
            "started, disk is 90% full, stopped",
        ),
        ("tutorial-4", "pager", "error disk is full"),
        (
            "tutorial-5",
            "on call",
            "db.critical no space left, web.critical timed out",
        ),
        (
            "tutorial-6",
            "client's inbox",
            "replies price of tea: 3, replies price of coffee: 3",
        ),
        (
            "saga",
            "courier",
            "reserved.book order 1, reserved.lamp order 3",
        ),
        ("saga", "refunder", "missing.piano order 2"),
        (
            "house",
            "phone",
            "house.room0.light.done On, house.garage.door.done Open, house.room0.light.done Off",
        ),
        ("bounded", "room0 actuator", "1 On, 5 On, 6 Off, 7 On"),
        ("bounded", "room1 actuator", "1 On, 2 Off, 3 On, 4 Off"),
    ] {
        assert_eq!(
            Played::new(name).printed(consumer).join(", "),
            expected,
            "{name}"
        );
    }
}

#[test]
fn the_topic_example_lights_two_rooms_and_leaves_the_sprinkler_dry() {
    let played = Played::new("topic");
    let house = played.0.house();
    assert!(house.is_on("room1", Device::Light) && house.is_on("garage", Device::Light));
    assert!(house.is_on("garage", Device::Door));
    assert!(!house.is_on("backyard", Device::Irrigation));
}

#[test]
fn the_hash_example_uses_both_queues_and_keeps_each_key_in_one() {
    let played = Played::new("hash");
    for consumer in ["actuator 0", "actuator 1"] {
        let lines = played.printed(consumer);
        let (on, off) = lines.split_at(lines.len() / 2);
        assert!(!on.is_empty());
        assert_eq!(on.join(",").replace("On", "Off"), off.join(","));
    }
}

#[test]
fn prefetch_moves_work_to_the_fast_worker() {
    let shares = |name| {
        let played = Played::new(name);
        ["slow actuator", "fast actuator"].map(|worker| played.printed(worker).len())
    };
    assert_eq!(shares("workers"), [4, 4]);
    assert_eq!(shares("prefetch"), [2, 6]);
}

#[test]
fn a_crash_hands_unacked_messages_to_the_spare() {
    let mut played = Played::new("crash");
    assert_eq!(
        (
            played.held("lights"),
            played.printed("spare actuator").len()
        ),
        (3, 0)
    );
    played.then(Input::Crash(played.id("consumer", "stuck actuator")));
    let again = ["room0", "room1", "garage"].map(|room| format!("house.{room}.light On (again)"));
    assert_eq!(played.printed("spare actuator"), again);
    assert_eq!(played.held("lights"), 0);
}

#[test]
fn the_retry_example_shows_a_success_a_second_try_and_a_parked_message() {
    let played = Played::new("retry");
    let lines = played.printed("jammed door");
    let retried = lines
        .iter()
        .filter(|line| line.starts_with("again"))
        .count();
    assert_eq!((lines.len(), retried, played.held("parking")), (6, 2, 1));
}

#[test]
fn a_restart_keeps_only_persistent_messages_in_the_durable_queue() {
    let mut played = Played::new("restart");
    assert_eq!((played.held("durable"), played.held("transient")), (4, 4));
    played.then(Input::RestartBroker);
    assert_eq!(played.held("durable"), 2);
    assert!(played.0.ghost(played.id("queue", "transient")).is_some());
}

#[test]
fn each_reader_of_the_stream_starts_again_from_its_own_offset() {
    let mut played = Played::new("stream");
    for (reader, at_first, again) in [("display", 5, 0), ("auditor", 5, 5), ("billing", 2, 2)] {
        let id = played.id("consumer", reader);
        assert_eq!(played.printed(reader).len(), at_first, "{reader}");
        played.then(Input::Crash(id));
        played.then(Input::Reconnect(id));
        assert_eq!(played.printed(reader).len(), at_first + again, "{reader}");
    }
}
