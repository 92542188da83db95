mod course;
mod format;
mod grading;
mod mutation;
mod practice;

pub use mutation::mutants;

use super::*;

pub fn load(name: &str) -> Lesson {
    let path = format!("{}/www/lessons/{name}.json", env!("CARGO_MANIFEST_DIR"));
    Lesson::from_text(&std::fs::read_to_string(path).unwrap())
        .unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The labels on the drawing's bindings that leave something out.
fn shortened_labels(drawing: &Document) -> Vec<String> {
    let mut editor = crate::editor::Editor::new(Document::default());
    editor.open(drawing.clone());
    let wires = editor.canvas.scene.wires.iter();
    let labels = wires
        .flat_map(|wire| &wire.labels)
        .map(|label| label.text.clone());
    labels.filter(|text| text.contains('\u{2026}')).collect()
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

fn task(step: &Step) -> &Task {
    match &step.activity {
        Activity::Build(task) => task,
        _ => panic!("{} is no task", step.title),
    }
}

/// The names of the nodes that a right answer marks, sorted.
fn truth(step: &Step) -> Vec<String> {
    let Activity::Predict(question) = &step.activity else {
        panic!("{} is no question", step.title);
    };
    let outcomes = question.judge(&step.drawing, &[]).unwrap();
    assert!(outcomes.iter().all(|outcome| !outcome.reason.is_empty()));
    let happened = outcomes.iter().filter(|outcome| outcome.happened);
    let mut names: Vec<String> = happened.map(|outcome| outcome.name.to_string()).collect();
    names.sort();
    names
}
