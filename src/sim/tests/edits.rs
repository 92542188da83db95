//! Editing while messages flow.

use super::*;
use crate::broker::{Dialect, PolicySpec, Table};
use crate::document::{Binding, Kind, Point};
use crate::topology::declare;

#[test]
fn only_an_edit_that_can_change_an_outcome_ends_history() {
    let mut sim = run("q => c");
    sim.send_to("q", "a");
    sim.wait(5_000);
    let topology = sim.topology_revision();
    sim.change_node("q", |node| node.at = Point::new(9.0, 9.0));
    sim.change_node("c", |node| node.name = "d".into());
    sim.change(|document| {
        document.settings.title = "Title".into();
        document.add(Node::new(
            "note",
            Point::default(),
            Kind::Note("text".into()),
        ));
    });
    assert_eq!(
        (sim.span(), sim.topology_revision()),
        ((0, 5_000), topology)
    );
    sim.manual("d", |_| {});
    assert_eq!((sim.span(), &*sim.printed("d")), ((5_000, 5_000), "a"));
}

#[test]
fn renaming_a_queue_costs_its_messages_and_keeps_its_bindings() {
    let mut sim = run("x:fanout; x -[]-> q");
    sim.change_node("x", |x| x.exchange_mut().unwrap().auto_delete = true);
    sim.send_to("q", "a b");
    sim.wait(LEG);
    sim.send_to("q", "travelling");
    sim.wait(LEG);
    assert_eq!(sim.change_node("q", |q| q.name = "r".into()), 2);
    sim.send(draft("x", "", "after"));
    sim.wait(2 * LEG);
    assert_eq!(
        (sim.counts("r").ready, sim.lost("r")),
        (1, &[(Loss::QueueDeleted, 3)][..])
    );
}

#[test]
fn an_auto_delete_exchange_outlives_a_new_key_but_not_its_last_binding() {
    let mut sim = run("x:direct; x -[a]-> q");
    sim.change_node("x", |x| x.exchange_mut().unwrap().auto_delete = true);
    let binding = *sim.document.bindings.keys().next().unwrap();
    sim.change(|document| document.binding_mut(binding).unwrap().key = "b".into());
    assert!(sim.ghosts().is_empty());
    sim.change(|document| document.bindings.clear());
    assert!(
        sim.ghost(sim.id("x"))
            .unwrap()
            .reason
            .contains("last binding")
    );
    sim.press(Input::Redeclare, "x");
    assert!(sim.ghosts().is_empty());
}

#[test]
fn an_auto_delete_queue_outlives_a_new_prefetch_but_not_a_crash() {
    let mut sim = run("q => c");
    sim.change_queue("q", |queue| queue.auto_delete = true);
    sim.manual("c", |c| c.prefetch = 3);
    assert!(sim.ghosts().is_empty());
    sim.press(Input::Crash, "c");
    assert!(
        sim.ghost(sim.id("q"))
            .unwrap()
            .reason
            .contains("last consumer")
    );
}

#[test]
fn a_type_change_makes_ghosts_of_bindings_until_it_is_undone() {
    let mut sim = run("x:direct; x -[a]-> q; x -[2]-> q");
    let mut retype = |name: &str| {
        sim.change_node("x", |x| x.exchange_mut().unwrap().type_name = name.into());
        sim.ghosts()
            .values()
            .map(|ghost| ghost.redeclarable)
            .collect::<Vec<_>>()
    };
    assert_eq!(retype("x-consistent-hash"), [false]);
    assert_eq!(retype("x-jms-topic"), [false; 3]);
    assert_eq!(retype("direct"), [false; 0]);
}

#[test]
fn a_twin_binding_takes_over_when_the_first_is_removed() {
    let mut sim = run("x:direct; x -[a]-> q; x -[a]-> q");
    assert_eq!(sim.ghosts().len(), 1);
    sim.change(|document| drop(document.bindings.pop_first()));
    assert!(sim.ghosts().is_empty());
}

#[test]
fn a_hash_exchange_routes_the_same_however_it_was_edited() {
    let mut sim = run("x:x-consistent-hash; x -[1]-> a; x -[1]-> b; x -[1]-> c");
    let first = *sim.document.bindings.keys().next().unwrap();
    sim.change(|document| document.binding_mut(first).unwrap().key = "2".into());
    sim.arguments("b", "x-max-length=9");
    let fresh = declare(&sim.document).broker;
    for key in 0..50 {
        let message = draft("x", &key.to_string(), "").to_message(1);
        let [edited, fresh] = [sim.routes(), fresh.routes()]
            .map(|routes| routes.queue(routes.route(&message).unwrap().queues[0]).tag);
        assert_eq!(edited, fresh);
    }
}

#[test]
fn the_brokers_own_exchanges_can_be_drawn_bound_and_removed() {
    let mut sim = run(":direct; amq.topic:topic; amq.topic -[#]-> q");
    assert!(sim.ghosts().is_empty());
    sim.send(draft("", "nobody", ""));
    sim.wait(2 * LEG);
    assert_eq!(sim.lost(""), [(Loss::NoRoute, 1)]);
    let (topic, q) = (sim.id("amq.topic"), sim.id("q"));
    sim.change(|document| _ = document.bind(Binding::new(topic, q, "a")));
    sim.change(|document| *document = Document::default());
    assert_eq!(sim.routes().bindings().count(), 0);
}

#[test]
fn another_dialect_is_another_broker() {
    let mut sim = run("x:topic; x -[*]-> q");
    sim.send_to("q", "a");
    sim.wait(2 * LEG);
    assert_eq!(
        sim.change(|document| document.settings.dialect = Dialect::LavinMq),
        1
    );
    sim.send(draft("x", "", "the empty key is one word here"));
    sim.wait(2 * LEG);
    assert_eq!(sim.counts("q").ready, 1);
}

#[test]
fn a_policy_acts_at_once_unless_one_with_only_foreign_keys_hides_it() {
    let policy = |key: &str, priority| PolicySpec {
        name: key.into(),
        pattern: "q".into(),
        apply_to: "queues".into(),
        priority,
        definition: Table::from(vec![(key.into(), Value::Int(1))]),
    };
    let mut sim = run("q");
    sim.send_to("q", "a b c");
    sim.wait(2 * LEG);
    let both = vec![policy("max-length", 0), policy("ha-params", 1)];
    assert_eq!(sim.change(|document| document.policies = both), 0);
    assert_eq!(sim.change(|document| drop(document.policies.pop())), 2);
}
