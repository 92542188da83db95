use super::{message, topology};
use crate::broker::Dialect;
use crate::explain::{folded_journey, why};
use crate::sim::{Entry, LogEvent};

#[test]
fn forty_queues_missed_for_one_reason_take_one_line() {
    let bindings: String = (0..40).map(|n| format!("x -[k{n}]-> q{n};")).collect();
    let routes = topology(&format!("x:direct; {bindings}"), Dialect::default());
    let message = message("x other");
    let routing = routes.route(&message).unwrap();
    let why = why(&routes, &message, &routing);
    let group = &why.groups("")[0];
    assert_eq!(
        why.folded(group.standing, &group.queues),
        ["40 queues: no match in `x`."]
    );
}

#[test]
fn rounds_and_copies_are_told_once_and_counted() {
    let arrived = |queue: &str| LogEvent::Enqueued {
        queue: queue.into(),
    };
    let back = LogEvent::Requeued {
        queue: "work".into(),
    };
    let told = |events: Vec<LogEvent>| {
        let journey: Vec<Entry> = events
            .into_iter()
            .map(|what| Entry {
                at: 0,
                serial: None,
                what,
            })
            .collect();
        assert_eq!(folded_journey(&journey, false).len(), journey.len());
        folded_journey(&journey, true)
            .into_iter()
            .map(|it| it.text)
            .collect::<Vec<_>>()
    };
    let rounds = (0..5).flat_map(|_| [arrived("work"), back.clone()]);
    let lines = told(rounds.chain([arrived("parked")]).collect());
    assert_eq!(
        lines[2..],
        [
            "Those 2 steps happened 4 more times.",
            "A copy arrived in `parked`."
        ]
    );
    let copies = told((0..40).map(|n| arrived(&format!("q{n}"))).collect());
    assert_eq!(
        copies,
        ["A copy arrived in `q0`.", "The same for 39 more copies."]
    );
}
