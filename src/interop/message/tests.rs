//! The samples are one message as RabbitMQ 4.2.5 and its `rabbitmqadmin` showed it.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

const WHOLE: [&str; 3] = [
    include_str!("samples/api.json"),
    include_str!("samples/v1-deep.txt"),
    include_str!("samples/v1-long.txt"),
];

fn read(text: &str) -> Json {
    super::read(text).expect("it is a message").unwrap()
}

fn words(read: &Json) -> Vec<&str> {
    let steps = read["steps"].as_array().unwrap().iter();
    steps.map(|it| it["text"].as_str().unwrap()).collect()
}

#[test]
fn one_message_reads_alike_however_it_is_shown() {
    let windows = |it: &str| format!("\u{feff}{}", it.replace('\n', "\r\n"));
    for text in WHOLE.iter().flat_map(|it| [it.to_string(), windows(it)]) {
        let read = read(&text);
        let (message, original) = (&read["message"], &read["original"]);
        for (field, value) in [
            ("exchange", json!("")),
            ("routing_key", json!("work")),
            ("body", json!("{\n  \"id\": 7\n}")),
            ("persistent", json!(true)),
            ("priority", json!(3)),
            ("correlation_id", json!("42")),
        ] {
            assert_eq!(message[field], value, "{field} of {text}");
        }
        assert_eq!(message["headers"]["attempt"], 1);
        assert_eq!(message["headers"]["urgent"], true);
        assert_eq!(original["exchange"], "orders");
        assert_eq!(original["routing_key"], "order.eu.paid");
        assert_eq!(original["expiration"], 60_000);
        assert_eq!(original["headers"]["CC"], json!(["order.copy", "b"]));
        assert_eq!(original["headers"].get("x-first-death-queue"), None);
        assert_eq!(
            words(&read),
            [
                "Published to `orders` with the key `order.eu.paid`. It reached `work`, where a consumer rejected it (2 times in all).",
                "Dead-lettered to `retry` with the key `order.eu.paid`. It reached `wait`, where it expired (2 times in all).",
                "Last of all: dead-lettered to the default exchange with the key `work`.",
            ]
        );
    }
}

#[test]
fn a_table_says_what_it_lacks() {
    let short = read(include_str!("samples/v1-table.txt"));
    assert_eq!(short["message"]["body"], "{\n  \"id\": 7\n}");
    assert!(short["original"].is_null() && short["notes"][0].to_string().contains("pretty_json"));
    let two = read(include_str!("samples/v1-plain.txt"));
    assert_eq!(two["message"]["body"], "a | b");
    assert_eq!(
        two["notes"],
        json!(["The text holds several messages. This is the first."])
    );
}

/// Written after that tool's source, not recorded.
#[test]
fn the_second_generation_goes_on_in_the_rows_below() {
    let read = read(
        r#"
┌───────────────┬──────────┬─────────────┬────────────┬─────────┬──────────────────┐
│ payload_bytes │ exchange │ routing_key │ properties │ payload │ payload_encoding │
├───────────────┼──────────┼─────────────┼────────────┼─────────┼──────────────────┤
│ 2             │ dead     │ a.b         │ delivery_mode: 2 │ hi │ string │
│               │          │             │ headers: {"x-death":[{"count":1,"exchange":"x","queue":"q","reason":"maxlen","routing-keys":["a"]}]} │ │ │
└───────────────┴──────────┴─────────────┴────────────┴─────────┴──────────────────┘"#,
    );
    assert_eq!(read["message"]["persistent"], true);
    assert!(words(&read)[0].ends_with("`q`, where it was pushed out of the full queue."));
}

#[test]
fn a_topology_is_no_message() {
    for text in [
        r#"{"bindings": [{"routing_key": "payload"}]}"#,
        "rabbitmqadmin publish routing_key=a payload=b",
        "",
    ] {
        assert!(super::read(text).is_none(), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::testing::config(300))]

    #[test]
    fn a_damaged_message_never_panics(sample in 0..WHOLE.len(), at: prop::sample::Index, length in 0..400_usize, new in "[|:é\n\t ]{0,3}") {
        let mut letters: Vec<char> = WHOLE[sample].chars().collect();
        let at = at.index(letters.len());
        letters.splice(at..letters.len().min(at + length), new.chars());
        if let Some(Ok(read)) = super::read(&String::from_iter(letters)) {
            prop_assert!(!words(&read).is_empty());
        }
    }
}
