use super::check;

fn resource(kind: &str, spec: &str) -> String {
    format!("---\napiVersion: rabbitmq.com/v1beta1\nkind: {kind}\nspec: {{{spec}}}\n")
}

#[test]
fn the_operators_own_defaults_apply() {
    let text = [
        resource("Exchange", "name: x"),
        resource("Queue", "name: a, durable: false"),
        resource("Queue", "name: b, type: quorum"),
        resource(
            "Binding",
            "source: x, destination: a, destinationType: queue",
        ),
        resource(
            "Policy",
            "name: p, pattern: ^a, definition: {max-length: 1}",
        ),
        resource("User", "tags: [management]"),
    ];
    let entries = [
        "exchange / x direct transient",
        "queue / a transient",
        r#"queue / b {"x-queue-type":"quorum"}"#,
        "binding / x a",
        r#"policy / p ^a all 0 {"max-length":1}"#,
    ];
    check(
        &[("a.yaml", &text.concat())],
        &entries,
        &["a.yaml:12: The queue `b` does not say `durable`"],
    );
}

#[test]
fn a_misspelt_field_is_named_and_a_broken_document_spoils_no_other() {
    let text = resource("Queue", "name: [")
        + &resource("Exchange", "name: x, durable: true, auto_delete: true");
    check(
        &[("a.yaml", &text)],
        &["exchange / x direct"],
        &["a.yaml:4: … not valid YAML", "a.yaml:8: … no such field"],
    );
}

#[test]
fn anchors_are_merged_and_a_list_of_resources_is_read() {
    let text = "apiVersion: v1\nkind: List\nitems:
- {apiVersion: rabbitmq.com/v1beta1, kind: Queue, spec: &usual {name: a, vhost: v, durable: yes}}
- {apiVersion: rabbitmq.com/v1beta1, kind: Queue, spec: {<<: *usual, name: b}}";
    check(&[("a.yml", text)], &["queue v a", "queue v b"], &[]);
}

#[test]
fn a_super_stream_is_an_exchange_and_its_partitions() {
    let entries = [
        "exchange / s direct",
        r#"queue / s-eu {"x-queue-type":"stream"}"#,
        r#"binding / s eu s-eu {"x-stream-partition-order":0}"#,
    ];
    check(
        &[(
            "a.yaml",
            &resource("SuperStream", "name: s, routingKeys: [eu]"),
        )],
        &entries,
        &[],
    );
}

#[test]
fn a_templated_vhost_gets_a_stand_in() {
    let text = "apiVersion: rabbitmq.com/v1beta1\nkind: Queue\nspec:\n  name: a\n  durable: true\n  vhost: {{ .Values.vhost }}\n";
    check(
        &[("a.yaml", text)],
        &["queue (unknown: .Values.vhost) a"],
        &["a.yaml:4: … stand-in"],
    );
}

#[test]
fn a_kind_that_the_operator_lacks_is_listed() {
    check(
        &[("a.yaml", &resource("Exchnage", "name: x"))],
        &[],
        &["a.yaml:4: … no `kind` `Exchnage`"],
    );
}
