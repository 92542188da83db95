use super::check;

#[track_caller]
fn script(text: &str, entries: &[&str], notes: &[&str]) {
    check(&[("a.sh", text)], entries, notes);
}

#[test]
fn each_tool_has_its_own_options_and_defaults() {
    let text = r#"docker exec mq rabbitmqadmin -p secret declare queue name=a queue_type=quorum
rabbitmqadmin declare queue --vhost=v name=b durable=false auto_delete=true
rabbitmqadmin declare binding source=x destination=a
rabbitmqadmin -V v exchanges declare --name x
rabbitmqadmin declare queue --name c --type quorum --auto_delete false
rabbitmqadmin bindings declare --source x --destination-type exchange --destination y --routing-key '#'
sudo rabbitmqctl set_policy -p v ttl '.*' '{"message-ttl":1}'
echo rabbitmqadmin declare queue name=said # rabbitmqadmin declare queue name=remark"#;
    let entries = [
        r#"queue / a {"x-queue-type":"quorum"}"#,
        "queue v b transient auto-delete",
        "binding / x a",
        "exchange v x direct",
        r#"queue / c {"x-queue-type":"quorum"}"#,
        "binding / x # y",
        r#"policy v ttl .* all 0 {"message-ttl":1}"#,
    ];
    script(text, &entries, &[]);
}

#[test]
fn variables_loops_and_helper_functions_are_followed() {
    let text = r#"ADMIN="rabbitmqadmin -V ${VHOST:-v}"
queue() { local name=$1; $ADMIN declare queue name="$name"; }
NAMES=(a "b c")
for name in "${NAMES[@]}" d{1..2}; do queue "$name"; done
for pair in e:1; do queue "${pair%%:*}.${pair#*:}"; done
for n in $(seq 2); do queue "f$n"; done"#;
    let names = ["a", "b c", "d1", "d2", "e.1", "f1", "f2"].map(|it| format!("queue v {it}"));
    script(text, &names.each_ref().map(String::as_str), &[]);
}

#[test]
fn what_hangs_on_a_condition_or_on_a_command_is_listed() {
    let text = r#"until rabbitmqctl status; do sleep 1; done
if [ "$STAGE" = live ]; then
  rabbitmqadmin declare queue name=audit
fi
rabbitmqadmin declare queue name="$(hostname)"
for ((i = 0; i < 3; i++)); do rabbitmqadmin declare queue name=q$i; done
rabbitmqadmin -V "$VHOST" declare queue name=a
curl -X PUT localhost:15672/api/queues/%2f/b"#;
    let notes = [
        "a.sh:3: The queue `audit` was left out: it hangs on a condition",
        "a.sh:5: … `$(hostname)`",
        "a.sh:6: … left out",
        "a.sh:7: … stand-in",
        "a.sh:8: A call of the management API is not read",
    ];
    script(text, &["queue (unknown: $VHOST) a"], &notes);
}

#[test]
fn a_counter_is_not_taken_for_its_first_value() {
    let text =
        "n=1\n((n++))\nrabbitmqadmin declare queue name=q$n\nrabbitmqadmin declare queue name=a";
    script(text, &["queue / a"], &["a.sh:3: … `$n`"]);
}

#[test]
fn a_delete_takes_back_only_what_came_before_it() {
    let text = "rabbitmqadmin delete queue name=a
rabbitmqadmin declare queue name=a
rabbitmqadmin declare queue name=b
rabbitmqadmin delete queue name=b";
    script(
        text,
        &["queue / a"],
        &["a.sh:4: The queue `b` … deletes it"],
    );
}

#[test]
fn a_script_is_found_in_a_compose_file_and_within_another_shell() {
    let compose = "services:\n  setup:\n    command: |\n      for q in a; do rabbitmqadmin declare queue name=$$q; done\n";
    check(&[("compose.yaml", compose)], &["queue / a"], &[]);
    script(
        "ssh mq 'rabbitmqadmin declare queue name=a'",
        &["queue / a"],
        &[],
    );
}

#[test]
fn a_line_that_only_looks_like_a_declaration_is_listed() {
    let text = "rabbitmqadmin\u{a0}declare queue name=a\nrabbitmqadmin declare\u{a0}queue name=b";
    script(
        text,
        &[],
        &["a.sh:1: … no-break space", "a.sh:2: … no-break space"],
    );
}
