//! Check against what real brokers did with definitions files. `tests/imports/README.md` has the format.

use std::fs;
use std::path::{Path, PathBuf};

use amqp_playground::{Finding, Severity, Topology};
use serde_json::{Value, json};

const DIALECTS: [(&str, &str); 2] = [("4.2", "rabbitmq"), ("3.13", "rabbitmq-3.13")];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/imports")
        .join(name)
}

/// Each case, with its file's text.
fn cases() -> Vec<(Value, String)> {
    let lists =
        ["verdicts.jsonl", "relatives.jsonl"].map(|name| fs::read_to_string(path(name)).unwrap());
    let case = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = case["text"]
            .as_str()
            .map_or_else(|| case["file"].to_string(), String::from);
        (case, text)
    };
    lists
        .iter()
        .flat_map(|list| list.lines())
        .map(case)
        .collect()
}

fn parse(text: &str) -> Topology {
    Topology::parse(text, None).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn check(text: &str, dialect: &str) -> Vec<Finding> {
    parse(text).with_dialect(dialect).unwrap().check()
}

fn every_vhost(text: &str) -> Vec<Topology> {
    parse(text)
        .vhosts()
        .iter()
        .map(|name| Topology::parse(text, Some(name)).unwrap())
        .collect()
}

fn exported(topology: &Topology) -> Value {
    serde_json::from_str(&topology.to_definitions()).unwrap()
}

#[test]
fn a_file_has_a_refused_finding_exactly_when_the_broker_refused_it() {
    let (mut wrong, mut compared) = (Vec::new(), 0);
    for (case, text) in cases() {
        for (version, dialect) in DIALECTS {
            let Some(accepted) = case["verdicts"][version]["accepted"].as_bool() else {
                continue;
            };
            let findings = check(&text, dialect);
            let refusal = findings.iter().find(|it| it.refused);
            let is_right = match case.get("depends") {
                // Whatever else it needs, no broker takes a history of no length.
                Some(_) if case["name"] == "argument/history-length-zero" => refusal.is_some(),
                Some(_) => {
                    refusal.is_none()
                        && findings
                            .iter()
                            .any(|it| it.rule == "import-needs" && it.severity == Severity::Warning)
                }
                None => refusal.map(|it| it.severity) == (!accepted).then_some(Severity::Error),
            };
            compared += 1;
            wrong.extend(
                (!is_right).then(|| format!("{} on {version}: {findings:?}", case["name"])),
            );
        }
    }
    assert!(
        wrong.is_empty() && compared > 700,
        "of {compared}:\n{}",
        wrong.join("\n")
    );
}

/// Whether the broker ended up without an entry, or with another key or type than it gives.
fn differs(file: &Value, declared: &Value) -> bool {
    let entries = |json: &Value, list: &str| json[list].as_array().cloned().unwrap_or_default();
    let lacks = |list: &str, fields: &[&str]| {
        let is_there = |wanted: &Value| {
            let is_same = |it: &Value| {
                fields.iter().all(|field| {
                    it[field] == wanted[field] || *field == "type" && wanted[field].is_null()
                })
            };
            let is_built_in = ["", "amq.direct", "amq.topic", "amq.fanout"]
                .iter()
                .any(|name| wanted["name"] == *name);
            is_built_in || entries(declared, list).iter().any(is_same)
        };
        declared.get(list).is_some() && !entries(file, list).iter().all(is_there)
    };
    lacks("queues", &["name", "type"])
        || lacks("exchanges", &["name", "type"])
        || lacks("bindings", &["source", "routing_key"])
}

#[test]
fn what_a_broker_takes_but_declares_otherwise_is_a_finding() {
    let mut found = 0;
    for (case, text) in cases()
        .iter()
        .filter(|(case, _)| differs(&case["file"], &case["declared"]))
    {
        let findings = check(text, "rabbitmq");
        assert!(
            findings.iter().any(|it| it.severity != Severity::Hint),
            "{}",
            case["name"]
        );
        found += 1;
    }
    assert!(found > 15, "{found}");
}

#[test]
fn an_export_is_refused_only_for_what_the_drawing_shows() {
    let mut repaired = 0;
    for (case, text) in cases() {
        let export = parse(&text).to_definitions();
        let findings = parse(&export).check();
        let of_file = findings
            .iter()
            .find(|it| it.rule == "refused-file" && !text.contains("null"));
        assert!(of_file.is_none(), "{}: {of_file:?}", case["name"]);
        repaired += usize::from(
            case["verdicts"]["4.2"]["accepted"] == false && findings.iter().all(|it| !it.refused),
        );
    }
    assert!(repaired > 80, "{repaired}");
}

#[test]
fn healthy_brokers_are_quiet() {
    for (version, dialect) in DIALECTS {
        for way in ["management", "rabbitmqctl", "one-vhost"] {
            let text = fs::read_to_string(path(&format!("exports/{version}-{way}.json"))).unwrap();
            let mut incomplete = 0;
            for topology in every_vhost(&text) {
                assert_eq!(topology.dialect(), dialect);
                for finding in topology
                    .check()
                    .iter()
                    .filter(|it| it.severity != Severity::Hint)
                {
                    let said = (&*finding.rule, finding.severity, finding.refused);
                    assert_eq!(
                        said,
                        ("incomplete-export", Severity::Warning, true),
                        "{version} {way}: {finding:?}"
                    );
                    incomplete += 1;
                }
                let again = parse(&topology.to_definitions()).check();
                assert!(
                    again.iter().all(|it| !it.refused),
                    "{version} {way}: {again:?}"
                );
            }
            assert!(incomplete > 0, "{version} {way}");
        }
    }
}

#[test]
fn only_rabbitmqctl_may_leave_out_an_end() {
    let text = fs::read_to_string(path("exports/4.2-rabbitmqctl.json")).unwrap();
    let clients = Topology::parse(&text, Some("clients")).unwrap();
    let why = clients
        .explain(&json!({"exchange": "events", "routing_key": "order.new"}))
        .unwrap();
    let reached: Vec<_> = why
        .iter()
        .filter(|it| it.reached)
        .map(|it| &*it.queue)
        .collect();
    assert_eq!(reached, ["dashboard-17", "orders"]);

    let unmarked =
        Topology::parse(&text.replace("rabbit_version", "note"), Some("clients")).unwrap();
    let worst = &unmarked.check()[0];
    assert_eq!(
        (&*worst.rule, worst.severity, worst.refused),
        ("undeclared", Severity::Error, true)
    );
}

#[test]
fn a_newer_broker_says_what_an_upgrade_breaks() {
    let file = json!({
        "rabbit_version": "3.12.1",
        "queues": [
            {"vhost": "/", "name": "jobs", "arguments": {"x-queue-type": "quorum"}},
            {"vhost": "/", "name": "scratch", "durable": false},
        ],
        "policies": [{"vhost": "/", "name": "ha", "pattern": "", "definition": {"ha-mode": "all"}}],
    });
    let text = file.to_string();
    assert_eq!(parse(&text).dialect(), "rabbitmq-3.13");
    let above_hints = |dialect| {
        let findings = check(&text, dialect)
            .into_iter()
            .filter(|it| it.severity != Severity::Hint);
        findings
            .map(|it| format!("{} {}", it.rule, it.subject))
            .collect::<Vec<_>>()
    };
    assert_eq!(above_hints("rabbitmq-3.13"), [""; 0]);
    assert_eq!(
        above_hints("rabbitmq"),
        ["refused-policy ha", "delivery-limit jobs"]
    );
    assert_eq!(
        above_hints("rabbitmq-4.3"),
        [
            "refused scratch",
            "refused-policy ha",
            "delivery-limit jobs"
        ]
    );
    assert!(parse(&text).with_dialect("qpid").is_err());
    for (version, dialect) in [
        ("4.0.9", "rabbitmq"),
        ("4.2.5", "rabbitmq"),
        ("4.3.0", "rabbitmq-4.3"),
    ] {
        assert_eq!(parse(&text.replace("3.12.1", version)).dialect(), dialect);
    }
}

#[test]
fn an_export_overwrites_nothing_and_keeps_each_queues_type() {
    let metadata =
        json!({"description": "The shop", "tags": ["live"], "default_queue_type": "quorum"});
    let queues =
        json!([{"vhost": "shop", "name": "a"}, {"vhost": "shop", "name": "b", "durable": false}]);
    let types =
        |file: &Value| [0, 1].map(|it| file["queues"][it]["arguments"]["x-queue-type"].clone());

    let listed = parse(
        &json!({"vhosts": [{"name": "shop", "metadata": metadata}], "queues": queues}).to_string(),
    );
    let file = exported(&parse(&listed.to_link()));
    assert_eq!(
        file["vhosts"],
        json!([{"name": "shop", "metadata": metadata}])
    );
    assert_eq!(types(&file), ["quorum", "classic"]);

    let file = exported(&parse(&json!({"queues": queues}).to_string()));
    assert_eq!(file["vhosts"], json!([]));
    assert_eq!(types(&file), ["classic", "classic"]);
}

#[test]
fn explain_tells_the_whole_way() {
    let bind = |source, queue, key, arguments| json!({"source": source, "destination": queue, "routing_key": key, "arguments": arguments});
    let file = json!({
        "exchanges": [
            {"name": "x", "type": "direct", "arguments": {"alternate-exchange": "spare"}},
            {"name": "spare", "type": "direct"},
            {"name": "tags", "type": "headers", "arguments": {"x-match": "any"}},
            {"name": "ring", "type": "x-consistent-hash"},
        ],
        "queues": [{"name": "a"}, {"name": "b"}, {"name": "c"}, {"name": "d"}, {"name": "e"}],
        "bindings": [
            bind("x", "a", "k", json!({})),
            bind("spare", "b", "other", json!({})),
            bind("tags", "c", "", json!({"p": 1, "q": 2})),
            bind("ring", "d", "heavy", json!({})),
            bind("amq.topic", "e", "room/+", json!({})),
        ],
    });
    let topology = parse(&file.to_string());
    for (exchange, queue, words) in [
        ("x", 0, "went to its alternate exchange, `spare`"),
        ("x", 1, "went to its alternate exchange, `spare`"),
        ("tags", 2, "The `x-match` on the exchange is ignored"),
        ("ring", 3, "refuses that binding"),
        ("amq.topic", 4, "MQTT's spelling"),
    ] {
        let message =
            json!({"exchange": exchange, "routing_key": "room.lamp", "headers": {"p": 1}});
        let why = &topology.explain(&message).unwrap()[queue];
        assert!(!why.reached && why.reason.contains(words), "{}", why.reason);
    }
}

fn beside_another_file(text: &str) -> Vec<Topology> {
    let files = [("definitions.json", text), ("package.json", "{}")];
    every_vhost(&amqp_playground::convert(&files).unwrap().definitions)
}

#[test]
fn a_file_is_judged_alike_beside_another() {
    let has_error = |all: Vec<Topology>| {
        let mut findings = all.iter().flat_map(Topology::check);
        findings.find(|it| it.severity == Severity::Error)
    };
    for entry in fs::read_dir(path("exports")).unwrap() {
        let file = entry.unwrap().path();
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(has_error(beside_another_file(&text)), None, "{file:?}");
    }
    let quoted = r#"{"queues": [{"vhost": "/", "name": "q", "durable": "true"}]}"#;
    assert!(has_error(beside_another_file(quoted)).is_some_and(|it| it.refused));
}

#[test]
fn two_exports_of_one_broker_do_not_differ() {
    let read = |name: &str| every_vhost(&fs::read_to_string(path("exports").join(name)).unwrap());
    let sides = read("4.2-management.json")
        .into_iter()
        .zip(read("4.2-rabbitmqctl.json"));
    for (management, rabbitmqctl) in sides {
        let diff = management.diff(&rabbitmqctl);
        assert_eq!((diff.routing, diff.settings), (vec![], vec![]));
    }
}
