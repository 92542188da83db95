//! What opens on a 1440 by 900 screen can be read. `tools/legibility.js` measures the page itself.

use super::*;

use crate::document::{Document, Rect};
use crate::interop::{LEGIBLE_ZOOM, samples, tidy};

fn opened(document: Document) -> Editor {
    let mut editor = Editor::new(Document::default());
    editor.open(document);
    editor
}

/// Whatever overlaps, and each wire that passes through a node.
fn faults(editor: &Editor) -> Vec<String> {
    let (scene, name) = (&editor.canvas.scene, |id| editor.document().name(id));
    let nodes = scene.nodes.iter().map(|it| (name(it.id), it.rect));
    let labels = scene.wires.iter().flat_map(|wire| &wire.labels);
    let boxes: Vec<(&str, Rect)> = nodes.chain(labels.map(|it| (&*it.text, it.rect))).collect();
    let mut faults = Vec::new();
    for (index, a) in boxes.iter().enumerate() {
        let under = boxes[..index].iter().filter(|b| a.1.overlaps(b.1));
        faults.extend(under.map(|b| format!("{} is on {}", a.0, b.0)));
    }
    for wire in &scene.wires {
        let crossed = scene
            .nodes
            .iter()
            .filter(|it| wire.curve.crosses(&[it.rect.grown(-2.0)]));
        let (from, to) = (name(wire.edge.ends.from), name(wire.edge.ends.to));
        faults.extend(crossed.map(|it| format!("{from} to {to} crosses {}", name(it.id))));
    }
    faults
}

/// Drawings of 30 nodes, in the shapes that are hardest to fit.
fn shapes() -> Vec<(String, Document)> {
    let each = |n, line: &dyn Fn(usize) -> String| (0..n).map(line).collect::<Vec<_>>().join(";");
    let scripts = [
        (
            "skip",
            "x:topic; y:topic; x -[a]-> y; y -[b]-> q; x -[c]-> q".into(),
        ),
        (
            "fan",
            format!(
                "events:topic; {}",
                each(29, &|n| format!(
                    "events -[order.created.eu{n}.#]-> billing.invoices.region{n}"
                ))
            ),
        ),
        (
            "workers",
            format!(
                "x:direct; app >> x k; {}",
                each(14, &|n| format!(
                    "x -[task.kind{n}]-> tasks.kind{n}; tasks.kind{n} => worker{n}"
                ))
            ),
        ),
        (
            "pairs",
            each(15, &|n| {
                format!(
                    "service{n}.events:topic; service{n}.events -[entity.changed.#]-> service{n}.inbox"
                )
            }),
        ),
        (
            "chain",
            each(30, &|n| format!("stage{n}:topic"))
                + ";"
                + &each(29, &|n| format!("stage{n} -[next]-> stage{}", n + 1)),
        ),
        (
            "funnel",
            each(12, &|n| {
                format!("source{n}:topic; source{n} -[audit.{n}]-> audit")
            }),
        ),
        (
            "mesh",
            each(4, &|n| format!("x{n}:topic"))
                + ";"
                + &each(28, &|n| {
                    format!("x{} -[key.{n}]-> queue{}", n % 4, n * 5 % 17)
                }),
        ),
        (
            "retries",
            format!(
                "x:direct; {}",
                each(7, &|n| format!(
                    "x -[job{n}]-> job{n}; retry{n}:direct; retry{n} -[job{n}]-> job{n}.wait; retry{n} -[park]-> job{n}.parked"
                ))
            ),
        ),
    ];
    let drawn = scripts.map(|(name, script)| {
        let mut document = draw(&script);
        for n in 0..7 {
            for (queue, exchange) in [
                (format!("job{n}"), format!("retry{n}")),
                (format!("job{n}.wait"), "x".into()),
            ] {
                let node = document
                    .queue_named(&queue)
                    .and_then(|id| document.node_mut(id));
                if let Some((arguments, key)) = node.and_then(|node| node.spill_argument()) {
                    arguments.insert(key, exchange.as_str().into());
                }
            }
        }
        (name.to_string(), document)
    });
    drawn.into()
}

#[test]
fn up_to_thirty_nodes_open_legible_with_nothing_in_the_way() {
    let mut drawings = [shapes(), samples::real_drawings(), samples::examples()].concat();
    drawings.iter_mut().for_each(|(_, document)| tidy(document));
    let as_drawn = samples::examples()
        .into_iter()
        .map(|it| (it.0 + " as drawn", it.1));
    let mut found = Vec::new();
    for (name, document) in drawings.into_iter().chain(as_drawn) {
        let editor = opened(document);
        let (zoom, nodes) = (editor.canvas.view.zoom, editor.canvas.scene.nodes.len());
        if nodes <= 30 {
            found.extend((zoom < LEGIBLE_ZOOM).then(|| format!("{name}: zoom {zoom:.2}")));
            found.extend(
                faults(&editor)
                    .iter()
                    .map(|fault| format!("{name}: {fault}")),
            );
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_wire_goes_round_a_node_that_is_dropped_on_it() {
    let mut user = User::new("x:direct; x -[k]-> q; y:direct");
    let far = user.centre("q") + Point::new(400.0, 0.0);
    user.drag(user.centre("q"), far).unwrap();
    user.drag(user.centre("y"), user.centre("x").towards(far, 0.5))
        .unwrap();
    assert_eq!(faults(&user.editor), Vec::<String>::new());
}

#[test]
fn a_frame_holds_only_its_own_nodes_and_moves_them_with_their_notes() {
    let mut user = User::new("x:topic; x -[a]-> a; x -[b]-> b; x -[c]-> c; a => p; c => r");
    let members = ["a", "c", "p", "r"].map(|name| user.id(name));
    user.edit(Edit::Nodes(
        members.into(),
        NodeEdit::Frame(" billing ".into()),
    ))
    .unwrap();
    user.act(Action::Add(crate::editor::NewNode::Note));
    user.act(Action::Confirm);
    let note = user.id("Note");
    user.edit(Edit::Nodes(
        vec![note],
        NodeEdit::NoteAbout(Some(members[0])),
    ))
    .unwrap();
    user.act(Action::Tidy);
    let canvas = &user.editor.canvas;
    let (name, outline, _) = canvas.scene.frames().next().unwrap();
    assert_eq!(&**name, "billing");
    for placed in &canvas.scene.nodes {
        assert_eq!(outline.overlaps(placed.rect), members.contains(&placed.id));
    }
    let title = canvas.view.to_screen(outline.min + Point::new(30.0, 10.0));
    let before = user.editor.document().clone();
    user.drag(title, title + Point::new(50.0, 0.0)).unwrap();
    for (id, node) in &user.editor.document().nodes {
        assert_eq!(
            node.at != before.nodes[id].at,
            members.contains(id) || *id == note
        );
    }
    user.act(Action::Select(vec![members[0]]));
    user.act(Action::Delete);
    assert_eq!(user.editor.document().nodes[&note].about, None);
}

/// Twelve services of ten queues, which share a dead-letter exchange.
fn large() -> User {
    let queues = |n| (0..10).map(move |q| format!("s{n} -[k{q}]-> s{n}.q{q};"));
    let services = (0..12).map(|n| format!("s{n}:direct;") + &queues(n).collect::<String>());
    let mut user = User::new(&(services.collect::<String>() + "dead:fanout; dead -[]-> parked"));
    let mut document = Document::clone(user.editor.document());
    for id in document
        .queue_ids()
        .into_iter()
        .filter(|it| it.0 != "parked")
        .map(|it| it.1)
        .collect::<Vec<_>>()
    {
        let (arguments, key) = document.node_mut(id).unwrap().spill_argument().unwrap();
        arguments.insert(key, "dead".into());
    }
    user.act(Action::Open(document));
    user
}

fn shown(user: &User) -> Vec<&str> {
    let nodes = user.editor.canvas.scene.nodes.iter();
    nodes.map(|it| user.editor.document().name(it.id)).collect()
}

#[test]
fn what_cannot_be_read_opens_as_groups_that_can() {
    let mut user = large();
    assert!(user.editor.canvas.shows_groups());
    assert_eq!(user.editor.canvas.groups.len(), 13);
    user.act(Action::OpenGroup(Some(0)));
    assert_eq!(shown(&user).len(), 11);
    assert!(!user.editor.canvas.shows_groups() && user.editor.canvas.view.zoom >= LEGIBLE_ZOOM);
    user.act(Action::Cancel);
    assert!(user.editor.canvas.shows_groups());
    user.act(Action::Group(false));
    user.act(Action::Fit);
    assert!(!user.editor.canvas.shows_groups());
}

#[test]
fn a_queue_found_among_groups_is_shown_with_its_feed_and_its_failures() {
    let mut user = large();
    user.act(Action::Reveal(vec![user.id("s3.q4")]));
    assert_eq!(shown(&user), ["s3", "s3.q4", "dead", "parked"]);
    user.act(Action::Reveal(vec![user.id("s5.q1")]));
    assert_eq!(shown(&user), ["s5", "s5.q1", "dead", "parked"]);
}
