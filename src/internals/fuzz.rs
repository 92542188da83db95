//! One function for each reader of outside input. Each may refuse anything, and must never panic
//! or hang. What it accepts is then used as the page would use it.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::api::Broker;
use crate::document::json::parse_json;
use crate::document::{Document, link, saved};
use crate::lesson::{Activity, Exercise};
use crate::sim::{Input, Sim};
use crate::{analysis, explain, interop};

/// One step a line, in both dialects. A line that is not a step is skipped, so that a mutation
/// spoils one step and not the case.
pub fn steps(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.lines();
    let steps: Vec<_> = lines.filter_map(|line| parse_json(line).ok()).collect();
    for dialect in ["rabbitmq", "lavinmq"] {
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
        interop::tidy(&mut imported.document);
        put_to_use(imported.document);
    }
}

/// The bytes as a file of each other form, and as a pasted message.
#[cfg(feature = "tools")]
pub fn forms(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    _ = crate::interop::message::read(&text);
    for name in ["", "a.yaml", "a.tf", "a.sh"] {
        if let Ok(converted) = crate::convert(&[(name, &text)]) {
            _ = crate::Topology::parse(&converted.definitions, None);
        }
    }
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
