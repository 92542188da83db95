use serde_json::json;

use super::*;

const SHOP: &str = r##"{"amqp_playground": 2,
    "nodes": [{"kind": "exchange", "name": "orders", "type": "topic"},
              {"kind": "queue", "name": "billing"}, {"kind": "queue", "name": "audit"}],
    "bindings": [{"source": "orders", "destination": "billing", "routing_key": "*.paid"},
                 {"source": "orders", "destination": "audit", "routing_key": "#"}],
    "expectations": [{"exchange": "orders", "routing_key": "eu.paid", "reaches": ["billing", "audit"]}]
}"##;

#[test]
fn pinned_expectations_travel_in_a_link_and_are_tested_by_default() {
    let link = Topology::parse(SHOP, None).unwrap().to_link();
    assert!(link.starts_with("#v2."));
    let results = Topology::parse(&link, None).unwrap().test(None).unwrap();
    let reason = "Sent to `orders`, `eu.paid` reaches `audit` and `billing`.";
    assert_eq!((results[0].passed, &*results[0].reason), (true, reason));
}

#[test]
fn a_failed_expectation_says_what_happens_and_why() {
    let shop = Topology::parse(SHOP, None).unwrap();
    for (exchange, reaches, expected) in [
        (
            "orders",
            json!([]),
            "reaches `audit`, and should not. `audit` is bound",
        ),
        (
            "orders",
            json!(["audit", "billing"]),
            "should reach `billing`, and does not. `billing` is bound",
        ),
        (
            "orders",
            json!(["audti"]),
            "and reaches `audit` instead. The broker has no queue `audti`.",
        ),
        ("order", json!([]), "is refused."),
    ] {
        let list = json!([{"exchange": exchange, "routing_key": "eu", "reaches": reaches}]);
        let result = &shop.test(Some(&list)).unwrap()[0];
        assert!(
            !result.passed && result.reason.contains(expected),
            "{result:?}"
        );
    }
}

#[test]
fn a_malformed_expectation_is_an_error_that_names_it() {
    let shop = Topology::parse(SHOP, None).unwrap();
    for (list, expected) in [
        (json!({}), "must be a list"),
        (
            json!([{"exchange": ""}]),
            "Expectation 1: The field `reaches` is missing.",
        ),
        (
            json!([{"exchange": "", "reaches": "audit"}]),
            "a list of the names of queues",
        ),
        (json!([{"reaches": []}]), "`exchange` is missing"),
    ] {
        let error = shop.test(Some(&list)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_diff_lists_parts_and_findings_beside_its_witnesses() {
    let old = Topology::parse(SHOP, None).unwrap();
    let new = Topology::parse(&SHOP.replace("*.paid", "paid*"), None).unwrap();
    let diff = old.diff(&new);
    let witness = json!({"exchange": "orders", "routing_key": "eu.paid"});
    assert_eq!(
        (diff.routing[0].change, &diff.routing[0].message),
        (Change::Lost, &witness)
    );
    assert_eq!(
        (&*diff.removed[0].name, &*diff.added[0].name),
        ("*.paid", "paid*")
    );
    let subjects = Vec::from_iter(diff.new_findings.iter().map(|it| &*it.subject));
    assert_eq!(subjects, ["orders → billing"]);
    assert_eq!(new.diff(&old).resolved_findings, diff.new_findings);
    assert!(diff.complete && new.diff(&new).new_findings.is_empty());
}

fn by_token(tokens: [(&str, &str); 2]) -> Topology {
    let binding = |(queue, token)| json!({"source": "amq.match", "destination": queue, "arguments": {"token": token}});
    let file = json!({"queues": [{"name": "a"}, {"name": "b"}], "bindings": tokens.map(binding)});
    Topology::parse(&file.to_string(), None).unwrap()
}

#[test]
fn removed_secrets_are_compared_and_tested_by_what_they_were() {
    let old = by_token([("a", "s3cret-1"), ("b", "s3cret-2")]);
    let reordered = by_token([("b", "s3cret-2"), ("a", "s3cret-1")]);
    assert!(old.diff(&reordered).routing.is_empty());
    let changed = old.diff(&by_token([("a", "s3cret-3"), ("b", "s3cret-2")]));
    assert!(changed.routing.iter().map(|it| &it.queue).eq(["a", "a"]));

    let wanted =
        json!([{"exchange": "amq.match", "headers": {"token": "s3cret-2"}, "reaches": ["b"]}]);
    let results = old.test(Some(&wanted)).unwrap();
    assert!(results[0].passed);
    assert!(!format!("{changed:?}{results:?}").contains("s3cret"));
}

#[test]
fn an_expectation_cannot_pass_by_chance_or_by_a_slip() {
    let bind = |queue| json!({"source": "dice", "destination": queue});
    let file = json!({"exchanges": [{"name": "dice", "type": "x-random"}],
        "queues": [{"name": "a"}, {"name": "b"}], "bindings": [bind("a"), bind("b")]});
    let dice = Topology::parse(&file.to_string(), None).unwrap();
    let either = json!(["a", "b"].map(|it| json!({"exchange": "dice", "reaches": [it]})));
    assert!(
        dice.test(Some(&either))
            .unwrap()
            .iter()
            .all(|it| !it.passed)
    );
    let slip = json!([{"exchange": "", "key": "a", "reaches": []}]);
    assert!(
        dice.test(Some(&slip))
            .unwrap_err()
            .to_string()
            .contains("`routing_key`")
    );
}
