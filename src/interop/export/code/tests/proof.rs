//! Writes the exports that `tools/rabbitmq/exports.py` runs against a real broker, each with what
//! the simulation says will happen.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::super::program::reads_message_ids;
use super::drawings;
use crate::document::{Document, Id};
use crate::interop::export::literal::JSON;
use crate::interop::{Format, Language, samples};
use crate::sim::{Input, Sim};

/// Each script is played once, as a program does.
fn played(document: &Document) -> Sim {
    let mut once = document.clone();
    for (id, ..) in document.producers() {
        once.node_mut(id).unwrap().producer_mut().unwrap().repeat = false;
    }
    let mut sim = Sim::new(Rc::new(once));
    for (id, ..) in document.producers() {
        sim.input(Input::Play(id)).unwrap();
        assert!(sim.advance(sim.now() + 120_000, usize::MAX));
    }
    sim
}

/// Each consumer's name, and the key and body of all that it was given.
fn received(sim: &Sim) -> Json {
    let lines = |id: Id| {
        let given = sim.given(id).into_iter();
        Vec::from_iter(given.map(|it| format!("{}: {}", it.routing_key, it.body)))
    };
    let consumers = sim.document().consumers();
    consumers
        .map(|(id, node, _)| json!([node.name, lines(id)]))
        .collect()
}

fn published(sim: &Sim) -> Json {
    let numbered = reads_message_ids(sim.document());
    let records = (1..).map_while(|serial| sim.record(serial));
    let routed = records.filter_map(|record| {
        let (message, routed) = (&record.message, record.routings.first()?);
        let queues = routed.routing.queues.iter();
        Some(json!({
            "scripted": message.extra.lineage.is_none(),
            "exchange": message.exchange,
            "routing_key": message.routing_key,
            "body": message.body,
            "queues": Vec::from_iter(queues.map(|id| &routed.routes.queue(*id).name)),
            "properties": {
                "headers": serde_json::from_str::<Json>(&JSON.table(&message.headers)).unwrap(),
                "delivery_mode": message.persistent.then_some(2),
                "priority": message.priority,
                "expiration": message.extra.expiration.map(|it| it.to_string()),
                "reply_to": message.extra.reply_to,
                "correlation_id": message.extra.correlation_id,
                "message_id": numbered.then(|| message.id()),
            },
        }))
    });
    routed.collect()
}

/// A real broker has no travel time, so an example must not owe its outcome to it.
#[test]
fn each_example_gives_its_consumers_the_same_with_no_travel_time() {
    let mut differences = Vec::new();
    for (name, mut document) in samples::examples()
        .into_iter()
        .filter(|it| it.0 != "capacity")
    {
        let drawn = received(&played(&document));
        document.settings.travel_ms = 0;
        let at_once = received(&played(&document));
        if drawn != at_once {
            differences.push(format!("{name}:\n{drawn}\n{at_once}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
#[ignore = "writes into the folder EXPORTS_DIR, for `./dev rabbitmq exports`"]
fn write_exports() {
    let root = PathBuf::from(std::env::var_os("EXPORTS_DIR").expect("EXPORTS_DIR is set"));
    for (name, document) in drawings() {
        let folder = root.join(name);
        fs::create_dir_all(&folder).unwrap();
        for format in Language::ALL
            .map(Format::Code)
            .into_iter()
            .chain([Format::Definitions])
        {
            fs::write(folder.join(format.file_name()), format.write(&document)).unwrap();
        }
        let sim = played(&document);
        let exclusive = document.queues().filter(|it| it.2.exclusive);
        let expected = json!({
            "published": published(&sim),
            "received": received(&sim),
            "exclusive": Vec::from_iter(exclusive.map(|it| &it.1.name)),
        });
        fs::write(folder.join("expected.json"), expected.to_string()).unwrap();
    }
}
