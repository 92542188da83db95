//! Every lesson of the course, against `course.json`: for each step, what a watch shows, the
//! answer that a prediction's text relies on, or a task's other right and tempting wrong answers.
//! Every mutant of a solution must fail too, but for those that are listed as `also_right`.

use serde_json::{Value as Json, json};

use super::{json, load, mutants, shortened_labels, truth};
use crate::document::saved::Fields;
use crate::document::{Document, Rect};
use crate::lesson::*;

fn check(name: &str) {
    let (lesson, expected) = (load(name), json(include_str!("course.json")));
    let expected = expected[name].as_array().unwrap();
    assert_eq!(lesson.steps.len(), expected.len());
    let mut faults = Vec::new();
    for (step, expected) in lesson.steps.iter().zip(expected) {
        let mut found = layout_faults(&step.drawing);
        found.extend(shortened_labels(&step.drawing));
        found.extend(absent_in_an_embed(step));
        match &step.activity {
            Activity::Watch(script) => found.extend(unseen(step, script, &expected["shows"])),
            Activity::Predict(_) if json!(truth(step)) == expected["answer"] => {}
            Activity::Predict(_) => found.push(format!("the answer is {:?}", truth(step))),
            Activity::Build(task) => found.extend(task_faults(step, task, expected)),
        }
        faults.extend(found.iter().map(|it| format!("{}: {it}", step.title)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The compact player has no tabs, and a narrow canvas turns the drawing.
fn absent_in_an_embed(step: &Step) -> Option<String> {
    let hints = step
        .task()
        .map(|task| task.hints.join(" "))
        .unwrap_or_default();
    let said = format!("{} {} {hints}", step.text, step.after);
    let absent = [
        " tab ",
        " tab,",
        " tab.",
        "under Why",
        "right side",
        "left side",
        "above the drawing",
    ];
    absent
        .iter()
        .find(|it| said.contains(*it))
        .map(|it| format!("it says `{it}`"))
}

fn unseen(step: &Step, script: &Script, shows: &Json) -> Option<String> {
    let goal = json!({"script": [], "expect": shows});
    let Ok(Goal::Run(mut run)) = Goal::read(Fields::new(&goal, String::new()).unwrap()) else {
        panic!("{goal}");
    };
    run.script = script.clone();
    let task = Task {
        is_fix: false,
        goals: vec![Goal::Run(run)],
        hints: Vec::new(),
        solution: step.drawing.clone(),
        offer_solution: false,
    };
    task.grade(&step.drawing, &step.drawing)
        .err()
        .map(|failure| failure.message)
}

fn task_faults(step: &Step, task: &Task, expected: &Json) -> Vec<String> {
    let mut attempts = vec![
        ("the start".to_string(), step.drawing.clone(), false),
        ("the solution".to_string(), task.solution.clone(), true),
    ];
    for (list, passes) in [("right", true), ("wrong", false)] {
        for change in expected[list].as_array().unwrap() {
            let drawing = change::apply(change, &step.drawing).unwrap();
            assert_ne!(drawing, *task.solution);
            attempts.push((change.to_string(), Rc::new(drawing), passes));
        }
    }
    let mutants = mutants(&step.drawing, &task.solution);
    let also_right = crate::document::json::items(&expected["also_right"]);
    assert!(
        !mutants.is_empty()
            && also_right
                .iter()
                .all(|it| mutants.iter().any(|mutant| *it == mutant.0))
    );
    for (label, drawing) in mutants {
        let passes = also_right.contains(&json!(label));
        attempts.push((label, drawing, passes));
    }
    assert!(!task.hints.is_empty() && expected["wrong"] != json!([]));
    assert!(!task.demonstration().is_empty());
    let mut faults = layout_faults(&task.solution);
    for (label, drawing, passes) in attempts {
        let result = task.grade(&step.drawing, &drawing);
        if result.is_ok() != passes {
            faults.push(format!(
                "{label} gives {:?}",
                result.map_err(|it| it.message)
            ));
        }
    }
    faults
}

fn layout_faults(drawing: &Document) -> Vec<String> {
    let shown = drawing
        .nodes
        .iter()
        .filter(|(id, node)| node.stack.is_none_or(|it| it == **id));
    let nodes: Vec<_> = shown.map(|(_, node)| node).collect();
    let mut faults = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let touched = nodes[..index]
            .iter()
            .find(|it| it.rect().grown(8.0).overlaps(node.rect()));
        faults.extend(touched.map(|other| format!("{} touches {}", node.name, other.name)));
    }
    let rects = nodes.iter().map(|node| node.rect());
    let size = rects.reduce(Rect::union).unwrap().size();
    if size.x > 1_100.0 || size.y > 560.0 {
        faults.push(format!("the drawing is {} by {}", size.x, size.y));
    }
    for binding in drawing.bindings.values() {
        let [from, to] = [binding.source, binding.destination].map(|id| &drawing.nodes[&id]);
        if to.rect().min.x - from.rect().max.x < 170.0 {
            faults.push(format!("no room for a key before {}", to.name));
        }
    }
    faults
}

macro_rules! lessons {
    ($($name:ident)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*
    };
}

lessons!(default fanout direct topic headers hash chains unroutable workers retry rpc streams lifecycle cost);

#[test]
fn the_index_lists_each_lesson_and_each_mixes_the_three_kinds_of_step() {
    let listings = catalogue();
    assert!(
        listings
            .iter()
            .map(|it| &*it.name)
            .eq(NAMES.iter().copied())
    );
    for listing in listings {
        let Lesson { title, steps, .. } = load(&listing.name);
        assert_eq!((title, steps.len()), (listing.title, listing.steps));
        for labels in [&["Watch"][..], &["Predict"], &["Build", "Fix"]] {
            assert!(steps.iter().any(|it| labels.contains(&it.activity.label())));
        }
    }
}

#[test]
fn progress_survives_as_text_and_shrugs_off_damage() {
    let mut progress = Progress::default();
    progress.finish_step("topic", 0);
    progress.note_streak("practice-topic", 5);
    progress.note_streak("practice-topic", 1);
    let mut other_tab = Progress::default();
    other_tab.finish_step("topic", 2);
    other_tab.note_streak("practice-topic", 2);
    progress.merge(&other_tab);
    let progress = Progress::from_text(&progress.to_text());
    assert_eq!(progress.steps_done("topic", 7), 2);
    assert!(progress.is_done("topic", 2) && !progress.is_done("topic", 1));
    assert_eq!(progress.best_streak("practice-topic"), 5);
    for damaged in ["", "[1]", "{\"topic\": \"x\"}", "{\"topic\": -1"] {
        assert_eq!(Progress::from_text(damaged).steps_done("topic", 7), 0);
    }
}

#[test]
fn progress_moves_by_link_with_how_each_step_went() {
    // As the first release stored it.
    let mut progress = Progress::from_text(r#"{"practice-topic":5,"topic":7,"gone":1}"#);
    let mut effort = Effort::default();
    effort.note_check(false);
    progress.note_effort("topic", 2, effort);
    assert_eq!(progress.missed("topic", 7), 1);
    let link = progress.to_link();
    let mut moved = Progress::from_link(&link).unwrap().unwrap();
    assert_eq!(
        moved.to_text(),
        r#"{"practice-topic":5,"topic":7,"topic.2":8}"#
    );

    effort.note_check(true);
    moved.note_effort("topic", 2, effort);
    moved.merge(&progress);
    assert_eq!(moved.effort("topic", 2).standing(false), Standing::Right(2));
    for end in "#progress/x".len()..link.len() {
        assert!(Progress::from_link(&link[..end]).unwrap().is_err());
    }
}
