use serde_json::json;

use super::*;

const TOPIC: &str = include_str!("../../../www/examples/topic.json");
const DEFINITIONS: &str = r##"{
    "vhosts": [{"name": "/"}, {"name": "house"}],
    "exchanges": [{"vhost": "house", "name": "home", "type": "direct"}],
    "queues": [{"vhost": "house", "name": "see #v1.AAAA"}, {"vhost": "/", "name": "spare"}],
    "bindings": [{"vhost": "house", "source": "home", "destination": "see #v1.AAAA",
                  "destination_type": "queue", "routing_key": "#"}]
}"##;

fn parse(text: &str) -> Topology {
    Topology::parse(text, None).unwrap()
}

#[test]
fn a_file_a_fragment_and_a_url_are_one_drawing() {
    let link = parse(TOPIC).to_link();
    assert!(link.starts_with("#v1.") && link.len() < 1200, "{link}");
    let from_windows = format!("\u{feff}{}", TOPIC.replace('\n', "\r\n"));
    for text in [
        &link,
        &format!("https://example.org/?embed{link}\n"),
        &from_windows,
    ] {
        let topology = parse(text);
        assert_eq!(topology.to_link(), link);
        assert_eq!(
            (topology.vhosts(), topology.warnings()),
            (&["/".into()][..], &[][..])
        );
    }
}

#[test]
fn definitions_give_their_fullest_vhost_or_the_one_named() {
    let queue = |topology: Topology| {
        let outcome = topology.broker().apply(&json!({"op": "inspect"})).unwrap();
        outcome["queues"][0]["name"].clone()
    };
    assert_eq!(parse(DEFINITIONS).vhosts(), ["/", "house"]);
    assert_eq!(queue(parse(DEFINITIONS)), "see #v1.AAAA");
    assert_eq!(
        queue(Topology::parse(DEFINITIONS, Some("/")).unwrap()),
        "spare"
    );
}

#[test]
fn the_link_of_definitions_is_the_drawing_that_the_page_shows() {
    let topology = parse(DEFINITIONS);
    let Ok(open::Whole::Definitions(mut import)) = open::read_whole(DEFINITIONS) else {
        panic!("these are definitions");
    };
    import.tidy();
    let shown = import.drawing();
    assert_eq!(topology.to_link(), link::to_link(shown));
    assert_eq!(
        parse(&topology.to_link()).to_definitions(),
        topology.to_definitions()
    );
}

#[test]
fn each_broker_is_fresh() {
    let topology = parse(TOPIC);
    let publish =
        json!({"op": "basic.publish", "exchange": "home", "routing_key": "a.garage.light"});
    let mut first = topology.broker();
    assert_eq!(
        first.apply(&publish).unwrap()["routed"],
        json!(["garage", "lights"])
    );
    first
        .apply(&json!({"op": "queue.delete", "name": "lights"}))
        .unwrap();
    let queues = &topology.broker().apply(&json!({"op": "inspect"})).unwrap()["queues"];
    assert_eq!(
        [&queues[0]["message_count"], &queues[1]["message_count"]],
        [0, 0]
    );
}

#[test]
fn explains_every_queue() {
    let message = json!({"exchange": "home", "routing_key": "house.garage.door"});
    let why = parse(TOPIC).explain(&message).unwrap();
    let verdicts: Vec<_> = why.iter().map(|why| (&*why.queue, why.reached)).collect();
    assert_eq!(verdicts, [("garage", true), ("lights", false)]);
    assert!(why[1].reason.contains("#.light"), "{}", why[1].reason);
    let refused = parse(TOPIC)
        .explain(&json!({"exchange": "hme"}))
        .unwrap_err();
    assert!(refused.to_string().contains("`hme`"), "{refused}");
}

#[test]
fn findings_and_capacity_have_the_documented_fields() {
    let findings = serde_json::to_value(parse(DEFINITIONS).check()).unwrap();
    let fields: Vec<_> = findings[0].as_object().unwrap().keys().collect();
    assert_eq!(
        fields,
        ["message", "refused", "rule", "severity", "subject"]
    );
    assert!(["error", "warning"].contains(&findings[0]["severity"].as_str().unwrap()));

    // Five messages at one in two seconds make four copies.
    let capacity = parse(TOPIC).capacity();
    assert!((capacity.publishes_per_s - 0.5).abs() < 1e-9);
    assert!((capacity.amplification - 0.8).abs() < 1e-9);
    assert_eq!(capacity.exchanges[0].exchange, "home");
}

#[test]
fn errors_name_the_cause() {
    let link = parse(TOPIC).to_link();
    for (text, vhost, expected) in [
        ("", None, "empty"),
        ("hello", None, "line 1"),
        (
            "https://example.org/#example/topic",
            None,
            "holds no drawing",
        ),
        (&link[..200], None, "cut off"),
        (&link, Some("house"), "`/`, not `house`"),
        (DEFINITIONS, Some("shed"), "`shed`"),
    ] {
        let error = Topology::parse(text, vhost).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_reason_names_the_exchange_that_is_not_simulated() {
    let bind = |source, destination, kind| json!({"source": source, "destination": destination, "destination_type": kind});
    let definitions = json!({
        "exchanges": [{"name": "in", "type": "fanout"}, {"name": "dice", "type": "x-jms-topic"}],
        "queues": [{"name": "q"}],
        "bindings": [bind("in", "dice", "exchange"), bind("dice", "q", "queue")],
    });
    let reasons = parse(&definitions.to_string()).explain(&json!({"exchange": "in"}));
    assert_eq!(
        reasons.unwrap()[0].reason,
        "In the drawing, `q` is bound to `dice`. The type `x-jms-topic` is not simulated. \
         So what a real broker does there is not shown."
    );
}

#[test]
fn a_key_under_another_spelling_is_not_taken_for_an_empty_one() {
    let refused = parse(TOPIC).explain(&json!({"exchange": "home", "routingKey": "a"}));
    assert!(refused.unwrap_err().to_string().contains("routing_key"));
}

#[test]
fn a_name_from_a_file_in_another_encoding_is_warned_of() {
    let latin = String::from_utf8_lossy(b"{\"queues\": [{\"name\": \"caf\xe9\"}]}");
    assert!(parse(&latin).warnings()[0].contains("not UTF-8"));
}

#[test]
fn a_whole_rate_shared_among_messages_adds_up_exactly() {
    let messages: Vec<_> = (0..73)
        .map(|n| json!({"exchange": "", "routing_key": n.to_string()}))
        .collect();
    let producer = json!({"kind": "producer", "name": "p", "rate": 100, "messages": messages});
    let drawing = json!({"amqp_playground": 1, "nodes": [producer]});
    assert_eq!(
        parse(&drawing.to_string()).capacity().publishes_per_s,
        100.0
    );
}

#[test]
fn each_format_is_exported_by_its_name() {
    let topology = Topology::parse(TOPIC, None).unwrap();
    assert_eq!(
        topology.export("definitions"),
        Ok(topology.to_definitions())
    );
    assert!(topology.export(" Python").unwrap().contains("import pika"));
    assert!(topology.export("mermaid").unwrap().starts_with("flowchart"));
    let error = topology.export("cobol").unwrap_err().to_string();
    assert!(
        error.contains("`cobol`") && error.contains("`go`"),
        "{error}"
    );
}
