//! Suggestions, overlaps, the routing table, and large topologies.

use insta::assert_snapshot;

use super::{message, topology};
use crate::broker::Dialect::RabbitMq;
use crate::explain::{
    Evidence, Standing, overlaps, preview, reasons, routing_table, saved_keys, suggest_keys, why,
};
use crate::testing::draw;

const HOME: &str = "x:topic; x -[#.light]-> lights; x -[*.garage.*]-> garage";
const KNOWN: &[&str] = &["house.room1.light"];

fn many(exchange: &str, queues: usize, key: fn(usize) -> String) -> String {
    let bindings = (0..queues).map(|number| format!("; x -[{}]-> q{number}", key(number)));
    format!("x:{exchange}{}", bindings.collect::<String>())
}

#[test]
fn suggests_keys_that_go_on_from_what_is_typed() {
    let routes = topology(
        &format!("{HOME}; y:direct; x -[#]-> y; y -[hall.fan]-> fans"),
        RabbitMq,
    );
    for (exchange, typed, expected) in [
        ("x", "", "house.light house.garage.light house hall.fan"),
        ("x", "house.g", "house.g.light house.garage.light"),
        ("x", "flat.attic.li", "flat.attic.light"),
        ("y", "ha", "hall.fan"),
        ("y", "hall.fan", ""),
        ("", "g", "garage"),
        ("missing", "", ""),
    ] {
        let expected: Vec<_> = expected.split_whitespace().collect();
        assert_eq!(
            suggest_keys(&routes, exchange, typed, KNOWN, 5),
            expected,
            "{typed}"
        );
    }
    assert_eq!(suggest_keys(&routes, "x", "", KNOWN, 1).len(), 1);
}

#[test]
fn previews_name_a_few_queues() {
    let previewed = |script: &str, sent| {
        let routes = topology(script, RabbitMq);
        preview(&routes, &routes.route(&message(sent)).unwrap())
    };
    assert_eq!(
        previewed(HOME, "x a.garage.light"),
        "would reach lights and garage"
    );
    assert_eq!(previewed(HOME, "x a"), "would reach no queue");
    assert_eq!(
        previewed(&many("fanout", 9, |_| String::new()), "x a"),
        "would reach q0, q1, q2 and 6 more"
    );
}

#[test]
fn overlaps_on_a_topic_exchange() {
    let told = |script: &str| {
        let routes = topology(script, RabbitMq);
        let found = overlaps(&routes, routes.find_exchange("x").unwrap(), KNOWN, 3);
        let lines: String = found
            .pairs
            .iter()
            .map(|pair| format!("{}\n", pair.text))
            .collect();
        format!("{lines}({})\n", found.rest)
    };
    let scripts = [
        HOME,
        "x:topic; x -[a.#]-> a; x -[a]-> b; x -[a.*.#]-> b; x -[c]-> c",
        "x:topic; x -[a.*]-> a; x -[a.#]-> b",
        &many("topic", 200, |number| format!("house.room{number}.#")),
        &many("topic", 200, |_| "#".into()),
        &format!("x:topic; x -[#.a{}]-> a; x -[b]-> b", ".*".repeat(40)),
    ];
    assert_snapshot!(scripts.map(told).join("\n"));
}

#[test]
fn the_table_marks_what_a_change_of_type_changed() {
    let before = topology(&format!("{HOME}; apart"), RabbitMq);
    let after = topology(
        &format!("{HOME}; apart").replace("topic", "fanout"),
        RabbitMq,
    );
    let messages = ["x a.b.light", "x a.garage.light", "nowhere k"].map(message);
    let table = routing_table(&after, &messages, Some(&before), "", 8);
    let cells = |row: usize| {
        table.rows[row]
            .cells
            .iter()
            .map(|cell| (cell.reached, cell.changed))
            .collect::<Vec<_>>()
    };
    assert_eq!(cells(0), [(true, false), (true, true)]);
    assert_eq!(cells(1), [(true, false), (true, false)]);
    assert!(table.rows[2].outcome.is_err());
    assert_eq!((table.changes, table.hidden), (1, 0));

    let narrow = routing_table(&after, &messages, Some(&before), "", 1);
    assert_eq!(
        (narrow.queues, narrow.hidden),
        (vec![after.find_queue("garage").unwrap()], 1)
    );
    let searched = routing_table(&after, &messages, None, "LIGHT", 8);
    assert_eq!(searched.queues, [after.find_queue("lights").unwrap()]);
}

#[test]
fn among_many_misses_the_nearest_comes_first_and_any_can_be_found() {
    let routes = topology(
        &many("direct", 1000, |number| format!("room{number}.light")),
        RabbitMq,
    );
    let sent = message("x Room731.light");
    let routing = routes.route(&sent).unwrap();
    let why = why(&routes, &sent, &routing);
    let groups = why.groups("");
    assert_eq!(
        (groups.len(), groups[0].standing, groups[0].queues.len()),
        (1, Standing::Missed, 1000)
    );
    assert_eq!(groups[0].queues[0], routes.find_queue("q731").unwrap());
    assert_eq!(why.groups(" Q99")[0].queues.len(), 11);
}

#[test]
fn many_buckets_are_drawn_as_a_few_stretches() {
    let routes = topology(&many("x-consistent-hash", 1000, |_| "1".into()), RabbitMq);
    let sent = message("x house.garage.light");
    let routing = routes.route(&sent).unwrap();
    let why = why(&routes, &sent, &routing);
    let queue = routes.find_queue("q100").unwrap();
    let Evidence::Buckets { shares, .. } = &why.reason(queue).steps[0].evidence else {
        panic!("a hash has buckets");
    };
    assert_eq!(
        shares.iter().map(|share| share.weight).collect::<Vec<_>>(),
        [100, 1, 470, 1, 428]
    );
    assert!(shares[1].own && shares[3].chosen);
    assert_eq!(&*why.attempt(queue).unwrap().draft.exchange, "x");
}

#[test]
fn a_long_chain_is_told_from_its_end() {
    let links =
        (1..40).map(|number| format!("; x{number}:fanout; x{} -[]-> x{number}", number - 1));
    let routes = topology(
        &format!("x0:fanout{}; x39 -[]-> q", links.collect::<String>()),
        RabbitMq,
    );
    let sent = message("x0 k");
    let reason = &reasons(&why(&routes, &sent, &routes.route(&sent).unwrap()))[0].reason;
    assert!(
        reason.starts_with("The message came to `x32` through a longer chain."),
        "{reason}"
    );
}

#[test]
fn saved_keys_are_those_sent_to_the_exchange_or_else_all() {
    let document =
        draw("x:topic; y:topic; inner:topic; app >> x a; app >> y b; app >> x a; app >> x c");
    assert_eq!(saved_keys(&document, "x"), ["a", "c"]);
    assert_eq!(saved_keys(&document, "inner"), ["a", "b", "c"]);
}
