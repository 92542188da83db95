use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{check, convert, refusal};
use crate::interop::{samples, to_definitions};

const QUEUE: &str = r#"{"queues": [{"name": "a", "vhost": "/"}]}"#;

#[test]
fn definitions_alone_import_as_they_would_without_being_converted() {
    let mut drawings = samples::examples();
    drawings.push(("awkward".into(), samples::awkward()));
    let own = drawings
        .iter()
        .map(|(name, it)| (name.clone(), to_definitions(it)));
    for (name, text) in own.chain(samples::real_files()) {
        let Ok(direct) = crate::Topology::parse(&text, None) else {
            continue;
        };
        let converted = convert(&[(&name, &text)]).unwrap().definitions;
        for vhost in direct.vhosts() {
            let [before, after] =
                [&text, &converted].map(|it| crate::Topology::parse(it, Some(vhost)).unwrap());
            assert_eq!(before.to_definitions(), after.to_definitions(), "{name}");
        }
    }
}

#[test]
fn several_files_are_one_topology_and_the_rest_of_a_folder_is_passed_over() {
    let bindings = "{\"bindings\": [\n{\"vhost\": \"/\",\n\"source\": \"x\", \"destination\": \"a\"},\n{\"source\": \"x\"}]}";
    let files = [
        ("a.json", QUEUE),
        ("package.json", r#"{"name": "app"}"#),
        ("ci.yml", "on: push"),
        ("b.json", bindings),
    ];
    check(
        &files,
        &["queue / a", "binding / x a"],
        &["b.json:4: … it has no `destination`"],
    );
    let sources = crate::convert(&files).unwrap().sources;
    assert_eq!((&*sources[1].file, sources[1].line), ("b.json", 3));
}

#[test]
fn a_damaged_file_among_several_is_named() {
    let said = refusal(&[("a.json", QUEUE), ("b.json", &QUEUE[..38])]);
    assert!(
        said.starts_with("b.json: The JSON ends too early"),
        "{said}"
    );
}

#[test]
fn definitions_are_found_in_a_config_map_a_secret_and_plain_yaml() {
    let encoded = STANDARD.encode(QUEUE);
    for text in [
        format!("kind: ConfigMap\ndata:\n  anything: |\n    {QUEUE}\n"),
        format!(
            "kind: ConfigMap\ndata:\n  definitions.json: {}\n",
            serde_json::json!(QUEUE)
        ),
        format!("kind: Secret\nstringData:\n  definitions.json: '{QUEUE}'\n"),
        format!("kind: Secret\ndata:\n  password: czNjcmV0\n  definitions.json: {encoded}\n"),
        "definitions:\n  queues:\n    - name: a\n      vhost: /\n".into(),
        "definitions:\n  users: |-\n  queues: |-\n    {\"name\": \"a\", \"vhost\": \"/\"}\n".into(),
    ] {
        check(&[("a.yaml", &text)], &["queue / a"], &[]);
    }
}

#[test]
fn what_a_template_fills_in_is_listed_and_the_rest_is_read() {
    let text = r#"kind: ConfigMap
data:
  definitions.json: |
    {"queues": [
      {"name": "a", "vhost": "/", "arguments": {"x-max-length": {{ .Values.most }}}},
      {"name": "{{ .Values.name }}", "vhost": "/"}
    ]}
"#;
    check(
        &[("a.yaml", text)],
        &["queue / a"],
        &["a.yaml:5: … .Values.most", "a.yaml:6: … left out"],
    );
}

#[test]
fn the_lists_say_what_they_lack() {
    let queues = r#"[{"name": "a", "vhost": "/", "durable": true, "policy": "ttl"},
        {"name": "amq.gen-1", "vhost": "/", "durable": false, "exclusive": true}]"#;
    let bindings = r#"[{"source": "x", "vhost": "/", "destination": "amq.gen-1", "destination_type": "queue"}]"#;
    let notes = [
        "queues.json:1: The policy `ttl` … /api/policies",
        "queues.json:2: … exclusive",
    ];
    check(
        &[("queues.json", queues), ("bindings.json", bindings)],
        &["queue / a"],
        &notes,
    );
    let page = r#"{"items": [{"name": "a", "vhost": "/"}], "page": 1, "page_count": 2, "filtered_count": 2}"#;
    check(
        &[("", page)],
        &["queue / a"],
        &["Line 1: This is one of 2 pages"],
    );
}
