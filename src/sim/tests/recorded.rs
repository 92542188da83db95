//! The recordings of RabbitMQ, played as users watch them: on a drawing, with time between the
//! halves of each message's life. `tests/conformance.rs` replays them all with none.

use serde_json::{Value as Json, json};

use super::*;
use crate::broker::Map;
use crate::document::saved::draft_from_json;
use crate::interop::import;

/// The declarations with which a case begins, as a drawing, and the steps after them.
fn drawing(steps: &[Json]) -> Option<(Document, &[Json])> {
    let mut file = json!({"exchanges": [], "queues": [], "bindings": [], "policies": []});
    let mut rest = steps;
    while let [step, later @ ..] = rest {
        let mut entry = step.clone();
        let list = match step["op"].as_str()? {
            _ if step["expect"]["ok"] == false || step["passive"] == true || step["name"] == "" => {
                break;
            }
            "exchange.declare" => "exchanges",
            "queue.declare" => "queues",
            "policy.set" => "policies",
            "queue.bind" => "bindings",
            "exchange.bind" => {
                entry["destination_type"] = "exchange".into();
                "bindings"
            }
            _ => break,
        };
        file[list].as_array_mut()?.push(entry);
        rest = later;
    }
    let mut document = import(&file, None).ok()?.document;
    document.settings.travel_ms = 0;
    let producer = crate::document::Kind::Producer(Producer::default());
    document.add(Node::new("app", Default::default(), producer));
    Some((document, rest))
}

/// Lets dead letters and returns finish their legs, which take a millisecond each.
fn land(sim: &mut Sim) {
    sim.wait(0);
    while sim.flight_count() > 0 {
        sim.wait(1);
    }
}

/// Plays steps up to the first that a drawing cannot express, and counts in `seen` what it compared.
fn play(case: &Json, seen: &mut Map<&str, usize>) -> Option<()> {
    if case.get("default_queue_type").is_some() {
        return None;
    }
    let (document, steps) = drawing(case["steps"].as_array()?)?;
    // A drawing numbers its own messages, and a hash may read that number.
    let hashes_properties = |node: &Rc<Node>| node.argument("hash-property").is_some();
    if document.nodes.values().any(hashes_properties) {
        return None;
    }
    let mut sim = Sim::new(Rc::new(document));
    let (app, name) = (sim.document.producers().next()?.0, &case["name"]);
    let (mut ids, mut clock) = (Vec::new(), 0);
    for step in steps {
        let expect = Some(&step["expect"]).filter(|expect| expect["ok"] == true)?;
        match step["op"].as_str()? {
            "basic.publish" => {
                let before = sim.producer(app)?;
                sim.send(draft_from_json(step).ok()?);
                land(&mut sim);
                ids.push(step["id"].clone());
                let after = sim.producer(app)?;
                let returned = after.returned > before.returned;
                let nacked = after.nacked > before.nacked;
                for (field, happened) in [("returned", returned), ("nacked", nacked)] {
                    assert_eq!(expect[field], happened, "{name}: {field} in {step}");
                    *seen.entry(field).or_default() += usize::from(happened);
                }
            }
            "time.advance" => {
                clock += step["ms"].as_u64()?;
                sim.wait(clock.saturating_sub(sim.now()));
                land(&mut sim);
            }
            "inspect" => {
                for queue in expect["queues"].as_array()? {
                    let id = sim.document.queue_named(queue["name"].as_str()?)?;
                    let held = sim.queue_messages(id, usize::MAX);
                    let ready = held
                        .iter()
                        .map(|it| ids[it.message.serial as usize - 1].clone());
                    // A stream's count is not recorded.
                    if let Some(count) = queue.get("message_count") {
                        assert_eq!(*count, held.len(), "{name}: {queue}");
                    }
                    // Only the last look of a case lists them, as reading them takes them out.
                    if let Some(recorded) = queue.get("ready") {
                        assert_eq!(*recorded, ready.collect::<Json>(), "{name}: {queue}");
                    }
                    let dead = held.iter().filter(|it| !it.message.extra.deaths.is_empty());
                    *seen.entry("dead letters").or_default() += dead.count();
                }
            }
            _ => return None,
        }
    }
    Some(())
}

#[test]
fn returns_nacks_and_dead_letters_are_as_recorded() {
    let mut seen = Map::default();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance");
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "jsonl") {
            for line in std::fs::read_to_string(path).unwrap().lines() {
                play(&serde_json::from_str(line).unwrap(), &mut seen);
            }
        }
    }
    println!("compared {seen:?}");
    for kind in ["returned", "nacked", "dead letters"] {
        assert!(seen[kind] >= 10, "too few were compared: {seen:?}");
    }
}
