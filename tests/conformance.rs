//! Replays what RabbitMQ was recorded doing. `conformance/README.md` describes the cases.

use std::path::{Path, PathBuf};
use std::{env, fs};

use amqp_playground::{Broker, Topology};
use serde_json::{Value, json};

/// `exact` is true inside `arguments` and `headers`, where no further key is allowed.
fn matches(expected: &Value, actual: &Value, exact: bool) -> bool {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => {
            (!exact || expected.len() == actual.len())
                && expected.iter().all(|(key, expected)| {
                    let exact = exact || key == "arguments" || key == "headers";
                    actual
                        .get(key)
                        .is_some_and(|actual| matches(expected, actual, exact))
                })
        }
        (Value::Array(expected), Value::Array(actual)) => {
            expected.len() == actual.len()
                && expected
                    .iter()
                    .zip(actual)
                    .all(|(a, b)| matches(a, b, exact))
        }
        _ => expected == actual,
    }
}

/// A case leaves out a delivery's `headers` and `deaths` when they are empty. Putting them back
/// makes a stray header or death fail.
fn complete(expected: &mut Value) {
    for delivery in expected["deliveries"].as_array_mut().unwrap() {
        let delivery = delivery.as_object_mut().unwrap();
        delivery.entry("headers").or_insert(json!({}));
        delivery.entry("deaths").or_insert(json!([]));
    }
    expected.as_object_mut().unwrap().remove("note");
}

/// A vhost with another default queue type can be had only from definitions.
fn broker_for(case: &Value, dialect: &str) -> Broker {
    let Some(kind) = case.get("default_queue_type") else {
        return Broker::with_dialect(dialect).unwrap();
    };
    let drawing = json!({"amqp_playground": 2, "broker": dialect, "default_queue_type": kind});
    Topology::parse(&drawing.to_string(), None)
        .unwrap()
        .broker()
}

fn run(case: &mut Value, dialect: &str) -> Result<(), String> {
    let mut broker = broker_for(case, dialect);
    for (index, step) in case["steps"].as_array_mut().unwrap().iter_mut().enumerate() {
        let mut expected = step.as_object_mut().unwrap().remove("expect").unwrap();
        complete(&mut expected);
        let actual = broker
            .apply(step)
            .unwrap_or_else(|error| error.to_string().into());
        if !matches(&expected, &actual, false) {
            return Err(format!(
                "step {index}: {step}\n  expected {expected}\n  actual   {actual}"
            ));
        }
    }
    Ok(())
}

fn folder() -> PathBuf {
    env::var_os("CONFORMANCE_DIR").map_or_else(
        || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/conformance"),
        PathBuf::from,
    )
}

fn case_files() -> Vec<PathBuf> {
    let paths = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "jsonl"))
        .collect()
}

fn lines_of(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().filter(|line| !line.is_empty());
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Each case, with the dialect to run it on.
fn assert_all_pass(cases: Vec<(Value, String)>) {
    let (count, mut failures) = (cases.len(), Vec::new());
    for (mut case, dialect) in cases {
        if let Err(failure) = run(&mut case, &dialect) {
            failures.push(format!("{} on {dialect}, {failure}", case["name"]));
        }
    }
    println!("{} of {count} cases pass", count - failures.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_recorded_case_passes() {
    let with_dialect = |case: Value| {
        let dialect = case["dialect"].as_str().unwrap_or("rabbitmq").to_string();
        (case, dialect)
    };
    let cases: Vec<_> = case_files()
        .iter()
        .flat_map(|path| lines_of(path))
        .map(with_dialect)
        .collect();
    assert!(!cases.is_empty(), "no cases in {}", folder().display());
    assert_all_pass(cases);
}

/// `changes` has, by step number, the fields that differ. A null is a field or a step that is gone.
fn apply_changes(case: &mut Value, changes: &Value) {
    let mut number = 0;
    case["steps"].as_array_mut().unwrap().retain_mut(|step| {
        let change = changes.get(number.to_string());
        number += 1;
        let expected = step["expect"].as_object_mut().unwrap();
        for (name, value) in change.and_then(Value::as_object).into_iter().flatten() {
            match value {
                Value::Null => expected.remove(name),
                _ => expected.insert(name.clone(), value.clone()),
            };
        }
        change != Some(&Value::Null)
    });
}

/// A file that was played on 3.13 has a namesake in that folder, with what went differently.
#[test]
fn every_case_recorded_on_3_13_passes() {
    const DIALECT: &str = "rabbitmq-3.13";
    let mut cases = Vec::new();
    for path in case_files() {
        let differences = folder().join(DIALECT).join(path.file_name().unwrap());
        if !differences.exists() {
            continue;
        }
        let differences = lines_of(&differences);
        for mut case in lines_of(&path) {
            match differences.iter().find(|it| it["name"] == case["name"]) {
                Some(entry) if entry["unstable"] == true => continue,
                Some(entry) => apply_changes(&mut case, &entry["steps"]),
                None => {}
            }
            cases.push((case, DIALECT.to_string()));
        }
    }
    assert!(!cases.is_empty() || env::var_os("CONFORMANCE_DIR").is_some());
    assert_all_pass(cases);
}

#[test]
fn the_matcher_allows_extra_keys_only_outside_headers_and_arguments() {
    let check = |expected: Value, actual: Value| matches(&expected, &actual, false);
    assert!(check(json!({"a": 1}), json!({"a": 1, "b": 2})));
    assert!(!check(json!({"a": null}), json!({})));
    assert!(!check(json!({"a": [1]}), json!({"a": [1, 2]})));
    assert!(!check(
        json!({"headers": {"a": {}}}),
        json!({"headers": {"a": {"b": 1}}})
    ));
}
