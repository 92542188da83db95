use proptest::prelude::*;

use super::tidy;
use crate::broker::ExchangeType;
use crate::document::{Binding, Document, Exchange, Id, Kind, Node, Point, Queue, Rect};
use crate::interop::samples;
use crate::testing::{config, draw};

/// Lays the drawing out, and checks what has to hold for any drawing.
fn check(mut document: Document) -> Document {
    tidy(&mut document);
    let mut nodes: Vec<_> = document.nodes.values().collect();
    nodes.sort_by(|a, b| a.rect().min.y.total_cmp(&b.rect().min.y));
    for (index, node) in nodes.iter().enumerate() {
        assert!(node.at.length().is_finite());
        let level = nodes[index + 1..].iter();
        for other in level.take_while(|other| other.rect().min.y < node.rect().max.y) {
            let overlap = node.rect().overlaps(other.rect());
            assert!(!overlap, "{} and {}", node.name, other.name);
        }
    }
    let mut again = document.clone();
    tidy(&mut again);
    assert!(again == document, "a second tidy moved something");
    document
}

fn rect(document: &Document, name: &str) -> Rect {
    let node = document.nodes.values().find(|node| &*node.name == name);
    node.unwrap().rect()
}

fn assert_left_to_right(document: &Document, names: &[&str]) {
    for pair in names.windows(2) {
        let (left, right) = (rect(document, pair[0]), rect(document, pair[1]));
        assert!(left.max.x < right.min.x, "{pair:?}");
    }
}

fn aspect(document: &Document) -> f64 {
    let rects = document.nodes.values().map(|node| node.rect());
    let size = rects.reduce(Rect::union).unwrap().size();
    size.x / size.y
}

fn add(document: &mut Document, name: &str, is_exchange: bool) -> Id {
    let kind = match is_exchange {
        true => Kind::Exchange(Exchange::new(ExchangeType::Topic)),
        false => Kind::Queue(Queue::default()),
    };
    document.add(Node::new(name, Point::default(), kind))
}

fn dead_letter(document: &mut Document, queue: Id, exchange: &str) {
    let queue = document.node_mut(queue).unwrap().queue_mut().unwrap();
    queue
        .arguments
        .insert("x-dead-letter-exchange", exchange.into());
}

/// `exchanges` exchanges, each with `each` queues of its own, and `loose` unbound queues.
fn fans(exchanges: usize, each: usize, loose: usize) -> Document {
    let mut document = Document::default();
    for x in 0..exchanges {
        let source = add(&mut document, &format!("x{x}"), true);
        for q in 0..each {
            let queue = add(&mut document, &format!("q{x}.{q}"), false);
            document.bind(Binding::new(source, queue, "some.key"));
        }
    }
    for q in 0..loose {
        add(&mut document, &format!("loose{q}"), false);
    }
    document
}

#[test]
fn flows_left_to_right_with_room_for_keys() {
    let key = "a.key.of.twenty.chars";
    let document = check(draw(&format!(
        "q => c; x:topic; y:topic; x -[#]-> y; y -[{key}]-> q; x -[a]-> r; app >> x k body"
    )));
    assert_left_to_right(&document, &["app", "x", "y", "q", "c"]);
    let room = rect(&document, "q").min.x - rect(&document, "y").max.x;
    assert!(room > key.len() as f64 * 7.3 + 60.0);
    assert_eq!(
        rect(&document, "q").centre().y,
        rect(&document, "c").centre().y
    );
}

#[test]
fn a_retry_loop_turns_back_at_a_dead_letter_edge() {
    let mut document = draw("retry:fanout; retry -[]-> wait; x:direct; x -[k]-> work; app >> x k");
    for (queue, exchange) in [("work", "retry"), ("wait", "x")] {
        let queue = document.queue_named(queue).unwrap();
        dead_letter(&mut document, queue, exchange);
    }
    let document = check(document);
    assert_left_to_right(&document, &["app", "x", "work"]);
    assert_left_to_right(&document, &["retry", "wait"]);
    assert_left_to_right(&document, &["x", "wait"]);
}

#[test]
fn a_queue_has_its_retry_and_parking_queues_beside_it() {
    let mut document = draw("x:direct; x -[a]-> mail; x -[b]-> orders");
    for name in ["another", "orders.retry", "orders_parked"] {
        add(&mut document, name, false);
    }
    let document = check(document);
    for name in ["orders.retry", "orders_parked"] {
        let apart = rect(&document, name).centre() - rect(&document, "orders").centre();
        assert!(apart.x < 260.0 && apart.y.abs() < 40.0, "{name}");
    }
}

#[test]
fn separate_parts_share_their_columns() {
    let document = check(draw(
        "x:direct; a_longer_named_exchange:topic; x -[a]-> q; a_longer_named_exchange -[a.long.key]-> r",
    ));
    assert_eq!(rect(&document, "q").min.x, rect(&document, "r").min.x);
}

#[test]
fn policies_connect_nodes() {
    let file = r#"{"queues": [{"name": "q"}], "exchanges": [{"name": "dead", "type": "fanout"}],
        "policies": [{"name": "p", "pattern": "q", "definition": {"dead-letter-exchange": "dead"}}]}"#;
    assert_left_to_right(&check(samples::read(file, None).document), &["q", "dead"]);
}

#[test]
fn edges_to_a_wrapped_layer_pass_between_its_nodes() {
    let document = check(fans(1, 47, 0));
    let queues: Vec<_> = document.queues().map(|(_, node, _)| node.rect()).collect();
    assert!(queues.iter().any(|queue| queue.min.x > queues[0].max.x));
    for far in &queues {
        let level = far.centre().y;
        let mut nearer = queues.iter().filter(|near| near.max.x < far.min.x);
        assert!(nearer.all(|near| level < near.min.y || level > near.max.y));
    }
}

#[test]
fn large_drawings_are_shaped_like_a_screen() {
    for (exchanges, each, loose) in [(1, 1000, 0), (0, 0, 1000), (200, 3, 0), (20, 10, 100)] {
        let aspect = aspect(&check(fans(exchanges, each, loose)));
        assert!(
            (1.0..2.6).contains(&aspect),
            "{exchanges} {each} {loose}: {aspect}"
        );
    }
}

#[test]
fn a_stacks_members_go_below_everything_else() {
    let mut document = fans(1, 30, 0);
    let members: Vec<_> = document.queues().map(|(id, ..)| id).collect();
    for id in &members {
        document.node_mut(*id).unwrap().stack = Some(members[0]);
    }
    document.add(Node::new(
        "note",
        Point::default(),
        Kind::Note("Hello".into()),
    ));
    let document = check(document);
    let [x, lead, note, member] = ["x0", "q0.0", "note", "q0.1"].map(|it| rect(&document, it));
    assert_eq!(x.centre().y, lead.centre().y);
    assert!(lead.max.y.max(note.max.y) < member.min.y);
}

#[test]
fn a_long_ring_needs_no_deep_stack() {
    let mut document = Document::default();
    let ids: Vec<_> = (0..20_000)
        .map(|it| add(&mut document, &it.to_string(), true))
        .collect();
    for (from, to) in ids.iter().zip(ids.iter().cycle().skip(1)) {
        document.bind(Binding::new(*from, *to, &"k".repeat(28)));
    }
    tidy(&mut document);
    let limit = crate::document::limits::COORDINATE;
    assert!(
        document
            .nodes
            .values()
            .all(|node| node.at.x.max(node.at.y) <= limit)
    );
}

#[test]
fn real_files_and_examples_do_not_overlap() {
    for (_, document) in [samples::real_drawings(), samples::examples()].concat() {
        check(document);
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn any_graph_is_laid_out(
        exchanges in 1..12usize,
        queues in 0..40usize,
        links in prop::collection::vec((0..99usize, 0..99usize, 0..40usize), 0..90),
    ) {
        let mut document = Document::default();
        let name = |index: usize| format!("{index}{}", "n".repeat(index * 7 % 60));
        let ids: Vec<_> = (0..exchanges + queues)
            .map(|index| add(&mut document, &name(index), index < exchanges))
            .collect();
        for (from, to, letters) in links {
            let (from, to) = (from % exchanges, to % ids.len());
            if letters < 6 && to >= exchanges {
                dead_letter(&mut document, ids[to], &name(from));
            } else {
                document.bind(Binding::new(ids[from], ids[to], &"k".repeat(letters)));
            }
        }
        check(document);
    }
}

#[test]
fn a_queue_outside_its_exchanges_frame_stays_downstream() {
    let mut document =
        crate::testing::draw("x:direct; x -[a]-> inside; x -[b]-> outside; app >> x a");
    let id = |name: &str| {
        *document
            .nodes
            .iter()
            .find(|it| *it.1.name == *name)
            .unwrap()
            .0
    };
    let [x, inside, outside] = ["x", "inside", "outside"].map(id);
    for framed in [x, inside] {
        document.node_mut(framed).unwrap().frame = "Billing".into();
    }
    tidy(&mut document);
    let across = |id| document.nodes[&id].at.x;
    assert!(across(x) < across(outside) && across(outside) == across(inside));
}
