//! Writes the exports that `tools/rabbitmq/exports.py` runs against a real broker.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::Format;
use super::literal::JSON;
use crate::document::Document;
use crate::interop::samples;
use crate::topology::declare;

/// Each message of the scripts, with the queues that the playground routes it to.
fn script(document: &Document) -> Json {
    let broker = declare(document).broker;
    let routes = broker.routes();
    let drafts = document.producers().flat_map(|(.., it)| &it.messages);
    let messages = drafts
        .zip(1..)
        .map(|(draft, serial)| draft.to_message(serial));
    let routed = messages.filter_map(|message| {
        let queues = routes.route(&message).ok()?.queues;
        let queues: Vec<_> = queues.iter().map(|id| &routes.queue(*id).name).collect();
        Some(json!({
            "exchange": message.exchange,
            "routing_key": message.routing_key,
            "body": message.body,
            "queues": queues,
            "properties": {
                "headers": serde_json::from_str::<Json>(&JSON.table(&message.headers)).unwrap(),
                "delivery_mode": message.persistent.then_some(2),
                "priority": message.priority,
                "expiration": message.expiration.map(|it| it.to_string()),
                "correlation_id": message.correlation_id,
                "message_id": message.message_id,
            },
        }))
    });
    routed.collect()
}

#[test]
#[ignore = "writes into the folder EXPORTS_DIR, for `./dev rabbitmq exports`"]
fn write_exports() {
    let root = PathBuf::from(std::env::var_os("EXPORTS_DIR").expect("EXPORTS_DIR is set"));
    let mut drawings = samples::examples();
    assert!(!drawings.is_empty(), "there are no examples");
    drawings.push(("awkward-names".into(), samples::awkward()));
    for (name, mut document) in drawings {
        document.settings.vhost = format!("export-{name}").into();
        let folder = root.join(name);
        fs::create_dir_all(&folder).unwrap();
        for format in Format::ALL {
            fs::write(folder.join(format.file_name()), format.write(&document)).unwrap();
        }
        fs::write(folder.join("script.json"), script(&document).to_string()).unwrap();
    }
}
