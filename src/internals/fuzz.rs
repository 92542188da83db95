//! One function for each reader of outside input. Each may refuse anything, and must never panic
//! or hang. What it accepts is then used as the page would use it.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::json;

use crate::api::Broker;
use crate::document::json::parse_json;
use crate::document::{Document, link, saved};
use crate::lesson::{Activity, Exercise, teacher};
use crate::sim::{Input, Sim};
use crate::{analysis, explain, interop};

/// One step a line, in each dialect. A line that is not a step is skipped, so that a mutation
/// spoils one step and not the case.
pub fn steps(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.lines();
    let steps: Vec<_> = lines.filter_map(|line| parse_json(line).ok()).collect();
    for dialect in ["rabbitmq", "rabbitmq-3.13", "rabbitmq-4.3", "lavinmq"] {
        let mut broker = Broker::with_dialect(dialect).expect("a known dialect");
        for step in &steps {
            _ = broker.apply(step);
        }
    }
}

/// The bytes as a link, and as the compressed payload of one.
pub fn link(bytes: &[u8]) {
    let encoded = format!("#v1.{}", URL_SAFE_NO_PAD.encode(bytes));
    for text in [&*String::from_utf8_lossy(bytes), &encoded] {
        if let Ok(restored) = link::from_link(text) {
            link::from_link(&link::to_link(&restored.document)).expect("our own link opens");
        }
    }
}

/// A saved drawing.
pub fn drawing(bytes: &[u8]) {
    if let Ok(restored) = saved::from_text(&String::from_utf8_lossy(bytes)) {
        put_to_use(restored.document);
    }
}

/// A broker's definitions.
pub fn definitions(bytes: &[u8]) {
    if let Ok(json) = parse_json(&String::from_utf8_lossy(bytes))
        && let Ok(mut imported) = interop::import(&json, None)
    {
        imported.report.lines();
        analysis::check_file(&imported.document, imported.report.written.as_deref());
        interop::tidy(&mut imported.document);
        put_to_use(imported.document);
    }
}

/// A file of another form. Its name chooses the reader, and the empty name leaves that to its text.
pub fn form(name: &str, bytes: &[u8]) {
    if let Ok(converted) = crate::convert(&[(name, &String::from_utf8_lossy(bytes))]) {
        _ = crate::Topology::parse(&converted.definitions, None);
    }
}

/// A message as a broker's tools show it.
pub fn message(bytes: &[u8]) {
    _ = interop::message::read(&String::from_utf8_lossy(bytes));
}

/// What a teacher pastes: each line as it is and, if it is a drawing, as its link.
pub fn answers(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let drawings = text.lines().filter_map(|line| saved::from_text(line).ok());
    let links: Vec<_> = drawings.map(|it| link::to_link(&it.document)).collect();
    let pasted = links.iter().map(String::as_str).chain([&*text]);
    let mut commands: Vec<_> = pasted.map(|text| json!({"add": text})).collect();
    commands.push(json!({"csv": true}));
    _ = teacher::run(&json!({"mark": {"commands": commands}}).to_string());
    _ = teacher::run(&json!({"seal": links.first()}).to_string());
}

/// A lesson, as the `exercise` of an empty drawing.
pub fn exercise(bytes: &[u8]) {
    let Ok(json) = parse_json(&String::from_utf8_lossy(bytes)) else {
        return;
    };
    let carrier = Document {
        exercise: Some(Rc::new(json)),
        ..Document::default()
    };
    let Ok((exercise, _)) = Exercise::carried_by(&carrier) else {
        return;
    };
    for step in &exercise.lesson.steps {
        match &step.activity {
            Activity::Build(task) => {
                _ = task.grade(&step.drawing, &step.drawing);
                _ = task.grade(&step.drawing, &task.solution);
            }
            Activity::Watch(script) => {
                let mut sim = Sim::new(step.drawing.clone());
                _ = script.start(&mut sim);
                sim.advance(20_000, 1_000);
            }
            Activity::Predict(_) => {}
        }
    }
}

fn put_to_use(document: Document) {
    saved::from_text(&saved::to_text(&document)).expect("our own file opens");
    analysis::capacity(&document);
    for fix in analysis::check(&document)
        .iter()
        .filter_map(|finding| finding.fix.as_ref())
        .take(3)
    {
        fix.apply(&document);
    }
    for format in interop::Format::ALL {
        format.write(&document);
    }

    let document = Rc::new(document);
    let mut sim = Sim::new(document.clone());
    for id in document.nodes.keys() {
        _ = sim.input(Input::Play(*id));
    }
    sim.advance(12_000, 500);
    _ = sim.input(Input::RestartBroker);
    sim.advance(sim.now() + 3_000, 100);
    let record = sim.latest_serial().and_then(|serial| sim.record(serial));
    for routed in record.iter().flat_map(|record| &record.routings) {
        explain::reasons(&explain::why(
            &routed.routes,
            &routed.message,
            &routed.routing,
        ));
    }
    sim.log()
        .take(50)
        .for_each(|entry| drop(explain::describe(entry)));
    sim.seek(sim.now() / 2);
}
