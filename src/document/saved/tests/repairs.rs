use super::*;
use crate::document::{Id, limits};

const X: &str = "{'kind': 'exchange', 'name': 'x'}";
const Q: &str = "{'kind': 'queue', 'name': 'q'}";

/// `broken` opens as `mended` does, and says so once.
#[track_caller]
fn check(broken: &str, mended: &str, warning: &str) {
    let expand = |fields: &str| read(&fields.replace('X', X).replace('Q', Q)).unwrap();
    let (broken, mended) = (expand(broken), expand(mended));
    assert_eq!(broken.document, mended.document);
    assert_eq!(mended.warnings, [""; 0]);
    assert_eq!(broken.warnings.len(), 1, "{:?}", broken.warnings);
    assert!(
        broken.warnings[0].contains(warning),
        "{:?}",
        broken.warnings
    );
}

#[test]
fn references_never_dangle() {
    for (binding, warning) in [
        (
            "'source': 'x', 'destination': 'z'",
            "no queue or exchange named `z`",
        ),
        ("'source': 'q', 'destination': 'x'", "no exchange named `q`"),
        (
            "'source': 9, 'destination': 'q'",
            "no exchange with the id `9`",
        ),
        (
            "'id': 3, 'source': 'x', 'destination': 3",
            "with the id `3`",
        ),
    ] {
        let nodes = "'nodes': [{'id': 1, 'kind': 'exchange', 'name': 'x'},
                               {'id': 2, 'kind': 'queue', 'name': 'q'}]";
        check(
            &format!("{nodes}, 'bindings': [{{{binding}}}]"),
            nodes,
            warning,
        );
    }
    check(
        "'nodes': [X, Q, {'kind': 'consumer', 'queues': ['x', 'q']}]",
        "'nodes': [X, Q, {'kind': 'consumer', 'queues': ['q']}]",
        "no queue named `x`",
    );
}

#[test]
fn nothing_repeats() {
    let binding = "{'source': 'x', 'destination': 'q'}";
    check(
        &format!("'nodes': [X, Q], 'bindings': [{binding}, {binding}]"),
        &format!("'nodes': [X, Q], 'bindings': [{binding}]"),
        "Removed binding 2: it repeats",
    );
    check(
        "'nodes': [X, {'kind': 'producer', 'exchanges': ['x', 'x']}]",
        "'nodes': [X, {'kind': 'producer', 'exchanges': ['x']}]",
        "repeats `x`",
    );
    check(
        "'nodes': [Q, Q, {'kind': 'queue', 'name': 'q-2'}]",
        "'nodes': [Q, {'kind': 'queue', 'name': 'q-3'}, {'kind': 'queue', 'name': 'q-2'}]",
        "one is now `q-3`",
    );
    check(
        "'nodes': [{'id': 4, 'kind': 'house'}, {'id': 4, 'kind': 'note'}]",
        "'nodes': [{'id': 4, 'kind': 'house'}, {'id': 5, 'kind': 'note'}]",
        "id 4 was used twice",
    );
    check(
        "'policies': [{'name': 'p', 'priority': 1}, {'name': 'p'}]",
        "'policies': [{'name': 'p'}]",
        "later one stays",
    );
}

#[test]
fn ids_out_of_range_are_renumbered_in_order() {
    check(
        "'nodes': [{'id': 4294967295, 'kind': 'consumer', 'queues': [0]},
                   {'id': 0, 'kind': 'queue', 'name': 'q'}]",
        "'nodes': [Q, {'kind': 'consumer', 'queues': ['q']}]",
        "renumbered",
    );
}

#[test]
fn broken_stacks_come_apart() {
    let mended = "'nodes': [X, Q, {'kind': 'queue', 'name': 'r'}]";
    for lead in ["q", "x"] {
        let broken = mended.replace("'r'", &format!("'r', 'stack': '{lead}'"));
        check(&broken, mended, "stack");
    }
}

#[test]
fn numbers_come_within_range() {
    for at in [
        "[1e300, 0]",
        "[null, 0]",
        "['NaN', 0]",
        "[1]",
        "[1, 2, 3]",
        "7",
    ] {
        let broken = format!("'nodes': [{{'kind': 'house', 'at': {at}}}]");
        check(&broken, "'nodes': [{'kind': 'house'}]", "Moved house");
    }
    for (kind, field, broken, mended) in [
        ("producer", "rate", "1e300", "1000000"),
        ("producer", "rate", "-1", "0.001"),
        ("consumer", "prefetch", "70000", "65535"),
        ("consumer", "work_ms", "-5", "0"),
    ] {
        let drawing = |value| format!("'nodes': [{{'kind': '{kind}', '{field}': {value}}}]");
        check(
            &drawing(broken),
            &drawing(mended),
            &format!("is now {mended}."),
        );
    }
}

#[test]
fn a_misspelt_field_is_reported() {
    check(
        "'nodes': [{'kind': ' queUE', 'name': 'q', 'durabel': false}]",
        "'nodes': [Q]",
        "unknown field `durabel` of queue `q` (node 1)",
    );
    let message = serde_json::json!({"exchange": "x", "routingKey": "a"});
    assert!(
        draft_from_json(&message)
            .unwrap_err()
            .0
            .contains("`routing_key`")
    );
}

#[test]
fn nodes_without_a_position_overlap_nothing() {
    let fields = format!(
        "'nodes': [{X}, {Q}, {{'kind': 'queue', 'name': 'r'}},
        {{'kind': 'note'}}, {{'kind': 'house', 'at': [440, 20]}}]"
    );
    let document = read(&fields).unwrap().document;
    for (a, first) in &document.nodes {
        for (_, second) in document.nodes.range(Id(a.0 + 1)..) {
            assert!(!first.rect().overlaps(second.rect()));
        }
    }
}

#[test]
fn many_repairs_are_counted() {
    let restored = read(&format!("'nodes': [{}]", [Q; 1001].join(","))).unwrap();
    assert_eq!(restored.document.queue_ids().len(), 1001);
    assert_eq!(restored.warnings[20..], ["And 980 more repairs."]);
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    let node = |fields: &str| format!("'nodes': [{X}, {{{fields}}}]");
    let many = |name, count| format!("'{name}': [{}]", vec!["0"; count].join(","));
    let long = "é".repeat(128);
    let deep = "[".repeat(33) + &"]".repeat(33);
    for (fields, expected) in [
        (node("'name': 'q'"), "`kind` of node 2 is missing"),
        (node("'kind': 'exchange'"), "`name` of node 2 is missing"),
        (node("'kind': 'cue'"), "`house`, not `cue`"),
        (
            node("'kind': 'queue', 'name': 'q', 'durable': 'no'"),
            "`durable` of queue `q` (node 2)",
        ),
        (
            node(&format!("'kind': 'queue', 'name': '{long}'")),
            "255 bytes long, not 256",
        ),
        (
            node("'kind': 'producer', 'messages': [{'priority': 256}]"),
            "from 0 to 255",
        ),
        (
            node(&format!(
                "'kind': 'queue', 'name': '', 'arguments': {{'a': {deep}}}"
            )),
            "32 levels",
        ),
        ("'nodes': [1]".into(), "an object in braces for node 1"),
        ("'nodes': {}".into(), "a list"),
        (
            "'bindings': [{'source': 'x'}]".into(),
            "`destination` of binding 1 is missing",
        ),
        ("'amqp_playground': 3".into(), "newer"),
        ("'amqp_playground': '1'".into(), "the format's number"),
        (many("nodes", limits::NODES + 1), "100,001 nodes"),
        (many("bindings", limits::BINDINGS + 1), "limit is 200,000"),
    ] {
        let message = read(&fields).unwrap_err().0;
        assert!(message.contains(expected), "{message}");
    }
}
