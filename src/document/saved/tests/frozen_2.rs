//! Version 2 as released. Its samples, and what they mean, never change.

use super::*;
use crate::broker::{Dialect, QueueType, StreamOffset};
use crate::document::link::from_link;
use crate::document::service::When;
use crate::document::*;

const FILE: &str = include_str!("../samples/version-2.json");

#[test]
fn the_file_and_the_link_open_whole() {
    let Restored { document, warnings } = from_text(FILE).unwrap();
    assert_eq!(warnings, [""; 0]);
    assert_eq!(to_json(&document), json::parse_json(FILE).unwrap());
    let linked = from_link(include_str!("../samples/version-2.link")).unwrap();
    assert_eq!(linked.document, document);
}

#[test]
fn its_fields_keep_their_meaning() {
    let document = from_text(FILE).unwrap().document;
    let node = |name: &str| {
        document
            .nodes
            .values()
            .find(|it| *it.name == *name)
            .unwrap()
    };
    let settings = &document.settings;
    assert_eq!(settings.dialect, Dialect::RabbitMq313);
    assert_eq!(settings.default_queue_type, QueueType::Quorum);
    assert_eq!(&*document.operator_policies[0].name, "cap");

    let answers = node("answers").queue().unwrap();
    assert!(answers.exclusive && answers.server_named);
    assert_eq!(document.name(node("Why").about.unwrap()), "log");
    let offsets = ["auditor", "resumer"].map(|name| node(name).consumer().unwrap().offset);
    assert_eq!(offsets, [StreamOffset::First, StreamOffset::At(7)]);

    let worker = node("worker").consumer().unwrap();
    let reaction = Reaction::FailFirst {
        attempts: 2,
        requeue: true,
    };
    assert_eq!(worker.reaction, reaction);
    assert!(worker.gives_up_at(3) && !worker.gives_up_at(2));
    let publishes = worker.publishes.iter().map(|it| (it.when, it.reply));
    assert!(publishes.eq(When::ALL.into_iter().zip([true, false, false])));
}

#[test]
fn a_template_has_a_limit() {
    let long = FILE.replace("done {body}", &"{9}".repeat(1_000));
    let error = from_text(&long).err().unwrap().0;
    assert!(error.contains("at most 2000 bytes"), "{error}");
}

#[test]
fn what_names_a_queue_outlives_its_renaming_and_its_deletion() {
    let mut document = from_text(FILE).unwrap().document;
    let id = |name: &str| {
        *document
            .nodes
            .iter()
            .find(|it| *it.1.name == *name)
            .unwrap()
            .0
    };
    let (answers, parking, worker) = (id("answers"), id("parking"), id("worker"));
    document.rename(answers, "mine");
    let request = document.drafts().next().unwrap();
    assert_eq!(request.reply_to.as_deref(), Some("mine"));

    document.stop_sending_to(&[parking].into_iter().collect());
    let give_up = document.nodes[&worker].consumer().unwrap().give_up.clone();
    assert!(give_up.is_some_and(|it| it.after == 3 && it.queue.is_empty()));
}
