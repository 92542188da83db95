use super::table;
use crate::document::Node;
use crate::explain::{around, takers};
use crate::testing::draw;
use crate::topology::declare;

const SCRIPT: &str = "x:topic; x -[order.*]-> work; x -[bill]-> bills; retry:direct; \
    retry -[later]-> wait; retry -[other]-> unrelated; all:fanout; all -[]-> bills.error";

#[test]
fn failures_are_followed_by_their_keys() {
    let mut document = draw(SCRIPT);
    for (name, arguments) in [
        (
            "work",
            r#"{"x-dead-letter-exchange": "retry", "x-dead-letter-routing-key": "later"}"#,
        ),
        (
            "wait",
            r#"{"x-dead-letter-exchange": "x", "x-dead-letter-routing-key": "order.again", "x-message-ttl": 5000}"#,
        ),
    ] {
        let id = document.queue_named(name).unwrap();
        document
            .node_mut(id)
            .and_then(Node::queue_mut)
            .unwrap()
            .arguments = table(arguments);
    }
    let broker = declare(&document).broker;
    let of = |name| around(broker.routes(), broker.routes().find_queue(name).unwrap());
    assert_eq!(
        of("work").reached_by,
        [
            "The topic exchange `x` sends it what matches `order.*`.",
            "It gets the dead letters of `wait`."
        ]
    );
    assert_eq!(
        of("work").failures,
        [
            "What is rejected or expires goes to `retry` as `later`, and on to `wait`.",
            "After 5 s in `wait`, it goes to `x` as `order.again`, and back to `work`.",
        ]
    );
    assert_eq!(of("unrelated").reached_by.len(), 1);
    let failures = of("bills").failures.concat();
    assert!(failures.contains("no dead-letter exchange") && failures.contains("`bills.error`"));
}

#[test]
fn a_key_is_tried_on_the_exchanges_that_read_keys() {
    let broker = declare(&draw(SCRIPT)).broker;
    let routes = broker.routes();
    let taken = |key| {
        let routings = takers(routes, key).routings.into_iter();
        routings
            .map(|it| {
                format!(
                    "{} {}",
                    routes.exchange(it.start).name,
                    routes.queue(it.queues[0]).name
                )
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(taken("order.paid"), ["x work"]);
    assert_eq!(taken("later"), ["retry wait"]);
    assert!(taken("order").is_empty());
}
