use super::*;
use crate::analysis::sketch::{example, project_file, sketch};
use crate::document::{
    Binding, Consumer, Draft, Exchange, Kind, Node, Point, Producer, Queue, check_edit, saved,
    stack,
};
use crate::testing::draw;

/// A hundred kinds of event, and two hundred services that each need one kind.
fn capacity_example() -> Document {
    let mut document = Document::default();
    document.settings.title = "Capacity: one fanout, 200 queues".into();
    let key = |number: usize| Text::from(format!("event.{:02}", number % 100));
    let mut add = |name, x, y, kind| document.add(Node::new(name, Point::new(x, y), kind));
    let exchange = add(
        "events",
        290.0,
        200.0,
        Kind::Exchange(Exchange::new(ExchangeType::Fanout)),
    );
    let draft = |number| Draft {
        exchange: "events".into(),
        routing_key: key(number),
        body: "2 KB".into(),
        persistent: true,
        size: Some(2000),
        ..Draft::default()
    };
    let producer = Producer {
        exchanges: vec![exchange],
        messages: (0..100).map(draft).collect(),
        rate: 1000.0,
        repeat: true,
        estimate: false,
    };
    add("app", 70.0, 200.0, Kind::Producer(producer));
    let queue = add("inbox-001", 580.0, 200.0, Kind::Queue(Queue::default()));
    let consumer = Consumer {
        queues: vec![queue],
        ..Consumer::default()
    };
    add("service-001", 860.0, 200.0, Kind::Consumer(consumer));
    let note = "1,000 messages a second, 2 KB each, are copied to 200 queues. Each service needs \
        1% of them and pays for all.\nSee what that costs under Capacity.";
    add(
        "One publish, 200 copies",
        168.0,
        370.0,
        Kind::Note(note.into()),
    );
    document.bind(Binding::new(exchange, queue, ""));
    stack::resize(&mut document, queue, 200).unwrap();
    let consumers: Vec<Id> = document.consumers().map(|(id, ..)| id).collect();
    for (number, id) in consumers.into_iter().enumerate() {
        document.node_mut(id).unwrap().consumer_mut().unwrap().wants = vec![key(number)];
    }
    document
}

#[test]
fn the_example_file_is_fresh() {
    let path = project_file("www/examples/capacity.json");
    let text = saved::to_pretty_text(&capacity_example());
    if std::env::var_os("UPDATE_EXAMPLES").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    let is_fresh = std::fs::read_to_string(path).unwrap() == text;
    assert!(is_fresh, "run the tests once with UPDATE_EXAMPLES=1");
}

fn headline(c: &Capacity) -> [f64; 6] {
    [
        c.publishes_per_s,
        c.enqueues_per_s,
        c.amplification,
        c.egress_bytes_per_s,
        c.body_bytes_per_s,
        c.index_writes_per_s,
    ]
}

fn lines(figures: &[Figure]) -> Vec<String> {
    let line =
        |figure: &Figure| format!("{}: {} = {}", figure.name, figure.amount, figure.working());
    figures.iter().map(line).collect()
}

fn loads(capacity: &Capacity) -> Vec<(&str, f64, f64)> {
    capacity
        .exchanges
        .iter()
        .map(|x| (&*x.name, x.messages_per_s, x.enqueues_per_s))
        .collect()
}

fn queue_rates(document: &Document) -> Vec<f64> {
    let rates = capacity(document).rates;
    let rate = |id: Id| (rates.get(&id).unwrap_or(&0.0) * 1e6).round() / 1e6;
    document.queues().map(|(id, ..)| rate(id)).collect()
}

#[test]
fn the_example_shows_its_working() {
    let capacity = capacity(&example("capacity"));
    assert_eq!(headline(&capacity), [1e3, 200e3, 200.0, 400e6, 2e6, 200e3]);
    let interface = capacity.totals(WhatIf::default()).interface(1e9);
    assert_eq!(
        lines(&[&capacity.figures()[1..], &interface].concat()),
        [
            "Enqueues: 200,000/s = 1,000/s published × 200 copies each",
            "Amplification: 200 = 200,000/s enqueued ÷ 1,000/s published",
            "Network egress: 400 MB/s = 200,000/s delivered × 2 KB each",
            "Bodies, stored once: 2 MB/s = 1,000/s stored × 2 KB each",
            "Bodies, RabbitMQ's default: 400 MB/s = 200,000/s written × 2 KB each",
            "Index writes: 200,000/s = 1,000/s stored × 200 durable copies each",
            "Memory per message: 149 KB = 200 copies × 736 B of bookkeeping + 2 KB of shared body",
            "In bits: 3.2 Gb/s = 400 MB/s out × 8 bits a byte",
            "Interfaces filled: 3.2 = 3.2 Gb/s out ÷ 1 Gb/s of interface",
        ]
    );
    assert!(capacity.backlogs.is_empty() && !capacity.sampled);
    assert_eq!(capacity.waste.len(), 200);
    assert!(
        capacity
            .waste
            .iter()
            .all(|w| (w.wanted_per_s, w.received_per_s) == (10.0, 1000.0))
    );
}

#[test]
fn a_direct_exchange_sends_each_service_only_what_it_wants() {
    let document = example("capacity");
    let converted = conversion(&document, &capacity(&document)).unwrap();
    assert_eq!(headline(&converted.after), [1e3, 2e3, 2.0, 4e6, 2e6, 2e3]);
    assert!(converted.after.waste.is_empty() && !converted.lists_known_keys);
    assert_eq!(check_edit(&document, &converted.document), Ok(()));
    assert_eq!(conversion(&converted.document, &converted.after), None);
}

#[test]
fn a_conversion_keeps_what_patterns_and_other_readers_want() {
    let document = sketch(
        "x:fanout; x -[]-> some; x -[]-> all; some => c; app >> x a.1; app >> x a.2; app >> x b.1",
        r#""app": {"rate": 3}, "c": {"wants": ["a.*"]}"#,
    );
    let converted = conversion(&document, &capacity(&document)).unwrap();
    assert_eq!(queue_rates(&converted.document), [2.0, 3.0]);
    assert!(converted.lists_known_keys);
}

#[test]
fn what_if_moves_only_the_costs_that_depend_on_it() {
    let capacity = capacity(&example("capacity"));
    let costs = |queues, rate, size| {
        let t = capacity.totals(WhatIf { queues, rate, size });
        [
            t.enqueues,
            t.index_writes,
            t.egress_bytes,
            t.body_bytes,
            t.default_body_bytes,
        ]
    };
    assert_eq!(costs(2.0, 1.0, 1.0), [400e3, 400e3, 800e6, 2e6, 800e6]);
    assert_eq!(costs(1.0, 0.5, 1.0), [100e3, 100e3, 200e6, 1e6, 200e6]);
    assert_eq!(costs(1.0, 1.0, 0.5), [200e3, 200e3, 200e6, 1e6, 200e6]);
    // From 4,096 bytes RabbitMQ stores the body once.
    assert_eq!(costs(1.0, 1.0, 2.5), [200e3, 200e3, 1000e6, 5e6, 5e6]);
}

#[test]
fn a_diamond_gives_one_copy_and_the_first_exchange_answers_for_it() {
    let script = "b:fanout; a:fanout; top:fanout; top -[]-> a; top -[]-> b; a -[]-> q; b -[]-> q; \
        app >> top k four; app >> gone k four";
    let document = sketch(script, r#""app": {"rate": 20}"#);
    let capacity = capacity(&document);
    assert_eq!(headline(&capacity), [20.0, 10.0, 0.5, 40.0, 0.0, 0.0]);
    assert_eq!(capacity.unrouted_per_s, 10.0);
    let loads = loads(&capacity);
    assert!(loads.contains(&("top", 10.0, 10.0)));
    assert_eq!(
        loads.iter().map(|load| load.2).collect::<Vec<_>>(),
        [10.0, 10.0, 0.0]
    );
    assert!(
        document
            .bindings
            .keys()
            .all(|id| capacity.rates[id] == 10.0)
    );
}

#[test]
fn disk_counts_persistent_copies_in_durable_queues_and_all_in_quorum_queues() {
    let document = sketch(
        "x:fanout; x -[]-> durable; x -[]-> transient; x -[]-> quorum; app >> x",
        r#""transient": {"durable": false}, "quorum": {"arguments": {"x-queue-type": "quorum"}},
        "app": {"rate": 2, "messages": [{"persistent": true, "size": 5000}, {"size": 100}]}"#,
    );
    let capacity = capacity(&document);
    assert_eq!(headline(&capacity), [2.0, 6.0, 3.0, 15_300.0, 5_100.0, 3.0]);
    assert_eq!(
        capacity.totals(WhatIf::default()).default_body_bytes,
        10_100.0
    );
    for figure in capacity.figures() {
        let worked = figure
            .terms
            .iter()
            .fold(1.0, |so_far, term| match term.sign {
                '×' => so_far * term.amount.value,
                '÷' => so_far / term.amount.value,
                _ => so_far + term.amount.value,
            });
        assert!(
            (worked - figure.amount.value).abs() < 1e-6,
            "{}",
            figure.name
        );
    }
}

#[test]
fn hashing_message_ids_divides_by_weight_and_hashing_one_key_does_not() {
    let script = "x:x-consistent-hash; x -[1]-> a; x -[3]-> b; app >> x k";
    let by_id = r#""app": {"rate": 100}, "x": {"arguments": {"hash-property": "message_id"}}"#;
    assert_eq!(queue_rates(&sketch(script, by_id)), [25.0, 75.0]);
    assert!(queue_rates(&sketch(script, r#""app": {"rate": 100}"#)).contains(&100.0));
}

#[test]
fn a_backlog_grows_by_what_consumers_leave_undone() {
    let document = sketch(
        "x:fanout; x -[]-> slow; x -[]-> fine; x -[]-> idle; x -[]-> stuck; \
        slow => a; slow => both; fine => both; fine => b; stuck => c; app >> x",
        r#""app": {"rate": 100}, "a": {"work_ms": 100}, "both": {"work_ms": 50},
        "c": {"auto_ack": false, "reaction": "fail", "fail_requeue": true, "work_ms": 10}"#,
    );
    let backlogs = capacity(&document).backlogs;
    let growth: Vec<_> = backlogs
        .iter()
        .map(|b| (&*b.name, b.growth_per_s()))
        .collect();
    assert_eq!(growth, [("idle", 100.0), ("slow", 70.0), ("stuck", 50.0)]);
}

#[test]
fn a_typed_rate_is_shared_among_the_bindings() {
    for (script, details, expected) in [
        (
            "x:direct; x -[a]-> p; x -[a]-> q; x -[b]-> q",
            "",
            [6.0, 12.0],
        ),
        (
            "x:fanout; y:topic; x -[]-> y; y -[a.*]-> p; y -[b.#]-> q",
            "",
            [6.0, 6.0],
        ),
        (
            "x:x-consistent-hash; x -[1]-> p; x -[5]-> q",
            "",
            [2.0, 10.0],
        ),
        (
            "x:x-consistent-hash; x -[1]-> p; x -[2]-> q",
            r#""x": {"arguments": {"hash-header": "h"}}"#,
            [4.0, 8.0],
        ),
        (
            "x:headers; x -[]-> p; x -[]-> q",
            r#""0": {"arguments": {"a": 1}}, "1": {"arguments": {"b": null}}"#,
            [6.0, 6.0],
        ),
        (":direct; p; q", "", [6.0, 6.0]),
        ("x:topic; p; q", "", [0.0, 0.0]),
    ] {
        let document = sketch(script, details);
        let fed = add_traffic(&document, Id(1), 12.0, 100).unwrap();
        assert_eq!(check_edit(&document, &fed), Ok(()));
        assert_eq!(queue_rates(&fed), expected, "{script}");
    }
}

#[test]
fn a_typed_rate_is_refused_with_its_cause() {
    let internal = sketch("x:direct", r#""x": {"internal": true}"#);
    assert!(
        add_traffic(&internal, Id(1), 1.0, 1)
            .unwrap_err()
            .contains("internal")
    );
    for rate in [0.0, -1.0, f64::NAN, 1e12] {
        assert!(
            add_traffic(&draw("x:direct"), Id(1), rate, 1)
                .unwrap_err()
                .starts_with("A rate")
        );
    }
}

#[test]
fn a_typed_size_is_a_whole_number_of_bytes() {
    assert_eq!(checked_size(Some(0.0)), Ok(0));
    for size in [None, Some(-1.0), Some(1.5), Some(5e9)] {
        assert!(checked_size(size).is_err());
    }
}

#[test]
fn too_much_to_route_is_sampled_and_keeps_its_rate() {
    let mut document = sketch(
        "x:fanout; x -[]-> q; q => c; app >> x",
        r#""app": {"rate": 640}"#,
    );
    let consumer = document.node_mut(Id(4)).unwrap().consumer_mut().unwrap();
    consumer.wants = vec!["".into(); 1000];
    let producer = document.node_mut(Id(5)).unwrap().producer_mut().unwrap();
    producer.messages = vec![producer.messages[0].clone(); 5120];
    let capacity = capacity(&document);
    assert!(capacity.sampled);
    assert_eq!(headline(&capacity)[..3], [640.0, 640.0, 1.0]);
}

#[test]
fn sampling_keeps_producers_apart_until_there_are_too_many() {
    let mut document = sketch(
        "x:fanout; x -[]-> q; q => c; app >> x; y:fanout; y -[]-> r; busy >> y",
        r#""app": {"rate": 5121}, "busy": {"rate": 100000}"#,
    );
    let consumer = document.node_mut(Id(4)).unwrap().consumer_mut().unwrap();
    consumer.wants = vec!["".into(); 1000];
    let mut crowded = document.clone();
    let producer = document.node_mut(Id(5)).unwrap().producer_mut().unwrap();
    producer.messages = vec![producer.messages[0].clone(); 5121];
    assert!(capacity(&document).sampled);
    assert_eq!(queue_rates(&document), [5121.0, 100_000.0]);

    for _ in 0..4999 {
        crowded.add(crowded.node(Id(5)).unwrap().clone());
    }
    let pooled = capacity(&crowded);
    assert!(pooled.sampled);
    assert_eq!(headline(&pooled)[0], 5000.0 * 5121.0 + 100_000.0);
}

#[test]
fn an_idle_drawing_costs_nothing() {
    assert_eq!(capacity(&draw("x:fanout; x -[]-> q")), Capacity::default());
}

#[test]
fn amounts_are_short() {
    for (amount, text) in [
        (Unit::Plain.of(0.0), "0"),
        (Unit::Plain.of(0.0125), "0.0125"),
        (Unit::Plain.of(2.0 / 3.0), "0.667"),
        (Unit::PerSecond.of(99.97), "100/s"),
        (Unit::PerSecond.of(1234.5), "1,235/s"),
        (Unit::Bytes.of(999_600.0), "1 MB"),
        (Unit::BitsPerSecond.of(3.2e9), "3.2 Gb/s"),
    ] {
        assert_eq!(amount.to_string(), text);
    }
}

#[test]
fn a_chain_is_counted_with_its_failures() {
    let script = "x:topic; x -[new.*]-> a; x -[paid.*]-> b; x -[paid.eu]-> c; x -[failed]-> d
        a => pay; b => ship; app >> x new.eu";
    let details = r#""app": {"rate": 100},
        "pay": {"auto_ack": false, "reaction": "fail", "fail_percent": 25, "publishes": [
            {"exchange": "x", "routing_key": "paid.{2}"},
            {"on": "failure", "exchange": "x", "routing_key": "failed"}]},
        "ship": {"auto_ack": false, "reaction": "requeue", "give_up": {"after": 3, "queue": "d"}}"#;
    let document = sketch(script, details);
    let found = capacity(&document);
    assert_eq!(
        (found.publishes_per_s, found.enqueues_per_s),
        (275.0, 350.0)
    );
    assert_eq!(found.rates[&document.queue_named("d").unwrap()], 100.0);
    let working = found.figures()[0].working();
    assert_eq!(working, "100/s from all producers + 175/s from services");
}

#[test]
fn a_chain_that_feeds_itself_is_counted_as_far_as_it_runs() {
    let once = r#"{"routing_key": "q"}"#;
    let publishes = |list: String| {
        let details = format!(r#""app": {{"rate": 1}}, "c": {{"publishes": [{list}]}}"#);
        capacity(&sketch("q => c; app >>  q", &details)).publishes_per_s
    };
    assert_eq!(publishes(once.into()), 51.0);
    assert_eq!(publishes(format!("{once}, {once}")), 10_003.0);
}
