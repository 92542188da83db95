//! Each rule, on drawings that it must find and on look-alikes that it must leave alone.

use super::Severity::{Error, Hint, Warning};
use super::*;

const FIX: bool = true;
const NO_FIX: bool = false;

/// The rule, its severity, whether it has a fix, the drawing, and words from its message.
#[rustfmt::skip]
const FOUND: &[(&str, Severity, bool, &str, &str, &str)] = &[
    ("default-exchange-binding", Error, FIX, ":direct; x:direct; x -[k]-> q", r#""0": {"source": ""}"#, "queue's name as the key"),
    ("hash-weight", Error, FIX, "x:x-consistent-hash; x -[#]-> a; x -[]-> a; x -[0]-> b", "", "refuses `#`"),
    ("undeclared", Error, FIX, "x:direct; x -[k]-> q", r#""q": {"undeclared": true}"#, "the queue `q`"),
    ("refused", Error, NO_FIX, "q", r#""q": {"arguments": {"x-message-ttl": -1}}"#, "x-message-ttl"),
    ("refused", Error, NO_FIX, "x:direct", r#""x": {"type": "Topic"}"#, "`x` is refused"),
    ("refused-policy", Error, NO_FIX, "q", r#""policies": [{"name": "p", "pattern": "(", "definition": {"max-length": 1}}]"#, "`p`"),
    ("refused-policy", Error, FIX, "q", r#""policies": [{"name": "p", "definition": {"ha-mode": "all", "max-length": 1}}]"#, "`ha-mode` in RabbitMQ 4.2"),
    ("refused-policy", Error, NO_FIX, "q", r#""operator_policies": [{"name": "p", "definition": {"dead-letter-exchange": ""}}]"#, "operator policy `p`"),
    ("refused-publish", Error, NO_FIX, "app >> gone k", "", "`gone`"),
    ("refused-publish", Error, NO_FIX, "x:fanout; x -[]-> q; app >> x k", r#""x": {"internal": true}"#, "internal"),
    ("not-simulated", Hint, NO_FIX, "x:direct; x -[k]-> q", r#""x": {"type": "x-jms-topic"}"#, "`x-jms-topic`"),

    ("dead-end-exchange", Error, FIX, "x:direct; app >> x k", "", "from `x` to a queue"),
    ("dead-end-exchange", Warning, FIX, "x:fanout; y:topic; x -[]-> y; y -[#]-> x", "", "Also found at `y`"),
    ("dead-end-exchange", Hint, FIX, "x:x-consistent-hash", "", "dropped"),
    ("missing-alternate", Error, FIX, "x:direct; x -[k]-> q", r#""x": {"arguments": {"alternate-exchange": "ae"}}"#, "does not exist"),
    ("missing-alternate", Error, NO_FIX, "x:direct; x -[k]-> q", r#""x": {"arguments": {"alternate-exchange": ""}}"#, "routes nothing"),
    ("selective-alternate", Warning, FIX, "x:direct; ae:direct; ae -[spare]-> q", r#""x": {"arguments": {"alternate-exchange": "ae"}}"#, "any direct exchange"),

    ("unroutable-message", Error, FIX, "x:direct; x -[k]-> q; app >> x k; app >> x K", "", "1 message from `app` to `x` would reach no queue: `K`"),
    ("unroutable-message", Error, FIX, "x:topic; x -[#.lights]-> q; app >> x a.light", "", "sees no error"),
    ("unroutable-message", Error, NO_FIX, "q; app >>  Q", "", "the default exchange"),
    ("unroutable-message", Hint, FIX, "x:topic; x -[a.*]-> q; app >> x a.b; app >> x b.b", "", "`b.b`"),
    ("unroutable-message", Hint, FIX, "x:direct; x -[k]-> q; app >> x", r#""app": {"messages": [{"mandatory": true}]}"#, "comes back"),
    ("wildcard-in-message", Warning, NO_FIX, "x:topic; x -[job.1]-> q; app >> x job.*", "", "patterns go on the binding"),
    ("one-hash-key", Warning, NO_FIX, "x:x-consistent-hash; x -[1]-> a; x -[1]-> b; app >> x k; app >> x k", "", "the key `k`"),
    ("expiry-behind-head", Warning, NO_FIX, "wait; app >> x", r#""app": {"messages": [{"routing_key": "wait", "expiration": 10000}, {"routing_key": "wait", "expiration": 1000}]}"#, "after 1.0 s"),
    ("coupled-to-queue", Hint, FIX, ":direct; a; b; app >>  a; app >>  b", "", "`a` and `b` by name"),

    ("wildcard-in-direct", Warning, FIX, "x:direct; x -[#]-> q", "", "`x` is direct"),
    ("wildcard-in-direct", Warning, FIX, "x:direct; x -[a.*]-> q", r#""x": {"type": "x-delayed-message", "arguments": {"x-delayed-type": "direct"}}"#, "`a.*`"),
    ("wildcard-in-direct", Warning, NO_FIX, "amq.direct:direct; amq.direct -[#]-> q", "", "is direct"),
    ("partial-wildcard", Warning, NO_FIX, "x:topic; x -[a.order*]-> q", "", "`order*` is an ordinary word"),
    ("narrow-pattern", Warning, FIX, "x:topic; x -[]-> q; x -[#]-> q", "", "only the empty key"),
    ("narrow-pattern", Hint, FIX, "x:topic; x -[*]-> q", "", "one word"),
    ("stray-space", Warning, FIX, "x:direct; x -[k ]-> q", "", "`k` does not match"),
    ("mqtt-spelling", Warning, FIX, "amq.topic:topic; amq.topic -[room/lamp]-> q", "", "Bind with `room.lamp`"),
    ("mqtt-spelling", Warning, FIX, "x:topic; x -[room/+/#]-> q", "", "Bind with `room.*.#`"),
    ("near-miss", Warning, NO_FIX, "x:topic; x -[order.new]-> q; x -[ordre.paid]-> q; x -[order.sent]-> q", "", "has `ordre` where"),
    ("near-miss", Hint, NO_FIX, "x:direct; x -[order.created]-> p; x -[order.creatd]-> q", "", "`created`"),
    ("near-miss", Hint, NO_FIX, "billing.in; billing.out; biling.dead", "", "`biling.dead`"),
    ("ignored-key", Hint, FIX, "x:fanout; x -[red]-> q; x -[blue]-> q", "", "`red` has no effect"),
    ("ignored-key", Hint, FIX, "x:headers; x -[red]-> q", "", "reads only headers"),
    ("covered-binding", Hint, FIX, "x:topic; x -[a.*.c]-> q; x -[a.#]-> q; x -[a.b]-> q", "", "`a.#` already"),
    ("covered-binding", Hint, FIX, "x:topic; x -[*.#]-> q; x -[#.*]-> q", "", "that `#.*` matches"),
    ("covered-binding", Hint, FIX, "x:fanout; x -[a]-> q; x -[b]-> q", "", "arrives once"),
    ("covered-binding", Hint, FIX, "x:headers; x -[1]-> q; x -[2]-> q", r#""0": {"arguments": {"a": 1, "b": 2}}, "1": {"arguments": {"x-match": "any", "a": null, "c": 3}}"#, "arrives once"),
    ("covered-binding", Hint, NO_FIX, "x:x-consistent-hash; x -[1]-> q; x -[2]-> q", "", "first weight"),

    ("ignored-arguments", Warning, FIX, "x:direct; x -[]-> q", r#""0": {"arguments": {"x-match": "any", "a": 1}}"#, "everything whose key matches `\"\"`"),
    ("ignored-arguments", Hint, NO_FIX, "x:fanout; x -[]-> q", r#""0": {"arguments": {"owner": "billing"}}"#, "`owner`"),
    ("ignored-header", Warning, FIX, "x:headers; x -[]-> q", r#""0": {"arguments": {"x-level": 1}}"#, "matches every message"),
    ("no-header-pairs", Warning, FIX, "x:headers; x -[]-> q", r#""0": {"arguments": {"x-match": "any"}}"#, "matches no message"),
    ("no-header-pairs", Hint, NO_FIX, "x:headers; x -[]-> q", "", "matches every message"),
    ("misplaced-x-match", Warning, NO_FIX, "x:headers; x -[]-> q", r#""x": {"arguments": {"x-match": "any"}}"#, "on `x`"),
    ("misplaced-x-match", Hint, FIX, "app >> x", r#""app": {"messages": [{"headers": {"x-match": "any"}}]}"#, "messages from `app`"),

    ("unread-argument", Warning, FIX, "q; d:fanout; d -[]-> kept", r#""q": {"arguments": {"dead-letter-exchange": "d"}}"#, "spelled `x-dead-letter-exchange`"),
    ("unread-argument", Warning, FIX, "x:direct; d:fanout; d -[]-> q", r#""x": {"arguments": {"x-alternate-exchange": "d"}}"#, "spelled `alternate-exchange`"),
    ("unread-argument", Warning, FIX, "q", r#""q": {"arguments": {"x-max-lenght": 5}}"#, "`x-max-length`"),
    ("unread-argument", Warning, NO_FIX, "q", r#""q": {"arguments": {"x_message_ttl": "soon"}}"#, "`x-message-ttl`"),
    ("unread-argument", Warning, NO_FIX, "x:direct", r#""x": {"arguments": {"x-dead-letter-exchange": "d"}}"#, "Only a queue takes"),
    ("idle-setting", Warning, NO_FIX, "q", r#""q": {"arguments": {"x-queue-type": "quorum", "x-overflow": "reject-publish-dlx"}}"#, "drops its oldest"),
    ("idle-setting", Warning, NO_FIX, "q", r#""q": {"arguments": {"x-queue-type": "quorum", "x-dead-letter-strategy": "at-least-once"}}"#, "needs the overflow"),
    ("idle-setting", Warning, NO_FIX, "q", r#""policies": [{"name": "p", "definition": {"dead-letter-routing-key": "k"}}]"#, "no dead-letter exchange"),

    ("missing-dead-letter-exchange", Error, FIX, "q; dead:fanout", r#""q": {"arguments": {"x-dead-letter-exchange": "daed"}}"#, "Is `dead` meant?"),
    ("missing-dead-letter-exchange", Error, FIX, "q", r#""q": {"arguments": {"x-dead-letter-exchange": "d"}}"#, "to `d`"),
    ("missing-dead-letter-exchange", Error, FIX, "q", r#""policies": [{"name": "p", "pattern": "^q$", "definition": {"dead-letter-exchange": "d"}}]"#, "to `d`"),
    ("unroutable-dead-letter", Error, FIX, "q; d:direct; d -[q]-> dead", r#""q": {"arguments": {"x-dead-letter-exchange": "d", "x-dead-letter-routing-key": "failed"}}"#, "the key `failed`"),
    ("unroutable-dead-letter", Error, FIX, "x:direct; x -[k]-> q; d:direct; d -[q]-> dead", r#""q": {"arguments": {"x-dead-letter-exchange": "d"}}"#, "the key `k`"),
    ("unroutable-dead-letter", Error, FIX, "q", r#""q": {"arguments": {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "out"}}"#, "no queue's name"),
    ("unroutable-dead-letter", Error, FIX, "q; d:headers", r#""q": {"arguments": {"x-dead-letter-exchange": "d"}}"#, "leads to no queue"),
    ("unroutable-dead-letter", Warning, FIX, "x:topic; x -[a.*]-> q; d:topic; d -[b.#]-> dead", r#""q": {"arguments": {"x-dead-letter-exchange": "d"}}"#, "keys such as"),
    ("unroutable-dead-letter", Error, FIX, "x:direct; x -[job]-> work; r:fanout; r -[]-> wait", r#""work": {"arguments": {"x-dead-letter-exchange": "r", "x-dead-letter-routing-key": "later"}}, "wait": {"arguments": {"x-message-ttl": 9, "x-dead-letter-exchange": "x"}}"#, "from `wait` go to `x` with the key `later`"),
    ("expiry-loop", Hint, NO_FIX, "work; wait", TTL_LOOP, "before it expires"),
    ("expiry-loop", Hint, NO_FIX, "work => c; wait", TTL_LOOP, "before it expires"),
    ("expiry-loop", Error, NO_FIX, "work; wait; app >>  work", TTL_LOOP, "expires in `work` would return to it from `wait`"),
    ("dead-letter-to-itself", Warning, NO_FIX, "d:topic; d -[#]-> q", r#""q": {"arguments": {"x-dead-letter-exchange": "d"}}"#, "straight back"),
    ("copied-dead-letter", Warning, NO_FIX, "x:direct; x -[k]-> a; x -[k]-> b; d:direct; d -[k]-> a.dead; d -[k]-> b.dead", r#""policies": [{"name": "p", "pattern": "^.$", "definition": {"dead-letter-exchange": "d"}}]"#, "2 queues: `a.dead` and `b.dead`"),

    ("copied-dead-letter", Warning, NO_FIX, "x:topic; x -[a.*]-> work; x -[#]-> audit; r:fanout; r -[]-> wait", r#""work": {"arguments": {"x-dead-letter-exchange": "r"}}, "wait": {"arguments": {"x-message-ttl": 9, "x-dead-letter-exchange": "x"}}"#, "as a duplicate"),
    ("delivery-limit", Hint, FIX, "q", r#""q": {"arguments": {"x-queue-type": "quorum"}}"#, "failed 21 deliveries is dropped"),
    ("delivery-limit", Warning, FIX, "q => c", r#""q": {"arguments": {"x-queue-type": "quorum"}}, "c": {"auto_ack": false, "reaction": "requeue"}"#, "limit of 20"),
    ("misdirected-retry", Warning, NO_FIX, "a; b; wait", r#""policies": [{"name": "p", "pattern": "^.$", "definition": {"dead-letter-exchange": "", "dead-letter-routing-key": "wait"}}], "wait": {"arguments": {"x-message-ttl": 9, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "a"}}"#, "What `b` rejects"),
    ("lossy-wait", Warning, NO_FIX, "jobs.retry", r#""jobs.retry": {"arguments": {"x-message-ttl": 9}}"#, "never retried"),
    ("lossy-wait", Warning, NO_FIX, "a; b", r#""b": {"arguments": {"x-message-ttl": 9, "x-expires": 9, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "a"}}"#, "not dead-lettered"),
    ("lossy-wait", Hint, NO_FIX, "a; wait", r#""wait": {"arguments": {"x-message-ttl": 9, "x-max-length": 9, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "a"}}"#, "before its delay is over"),

    ("self-feeding-chain", Warning, NO_FIX, "x:topic; x -[job.#]-> q; q => c", r#""c": {"publishes": [{"exchange": "x", "routing_key": "{key}.done"}]}"#, "`c` → `c`"),
    ("self-feeding-chain", Warning, NO_FIX, "a => ping; b => pong", r#""ping": {"publishes": [{"routing_key": "b"}]}, "pong": {"publishes": [{"routing_key": "a"}]}"#, "`ping` → `pong` → `ping`"),
    ("lost-follow-up", Error, NO_FIX, "q => c", r#""c": {"publishes": [{"exchange": "gone"}]}"#, "`gone`"),
    ("lost-follow-up", Error, NO_FIX, "x:direct; x -[a.b]-> q; q => c; app >> x a.b", r#""c": {"publishes": [{"exchange": "x", "routing_key": "done.{2}"}]}"#, "`done.b`"),
    ("missing-reply-to", Warning, NO_FIX, "x:direct; x -[k]-> q; q => c; app >> x k", r#""c": {"publishes": [{"reply": true}]}"#, "nowhere to go"),
    ("endless-requeue", Warning, FIX, "q => c", r#""c": {"auto_ack": false, "reaction": "requeue"}"#, "never gives up"),
    ("discarded-rejection", Warning, FIX, "q => c", r#""c": {"auto_ack": false, "reaction": "fail"}"#, "no dead-letter exchange"),
    ("unlimited-prefetch", Warning, FIX, "q => slow; q => fast", r#""slow": {"auto_ack": false, "work_ms": 900}"#, "prefetch 0 means unlimited"),
    ("ignored-prefetch", Hint, FIX, "q => c", r#""c": {"prefetch": 1}"#, "prefetch of 1 is ignored"),
    ("shared-queue", Hint, FIX, "x:fanout; x -[]-> q; q => a; q => b; q => c", "", "3 consumers share `q`"),
    ("shared-queue", Hint, NO_FIX, "q => a; q => b", "", "2 consumers share `q`"),

    ("policy-tie", Warning, NO_FIX, "q", r#""policies": [{"name": "a", "definition": {"max-length": 1}}, {"name": "b", "definition": {"max-length": 2}}]"#, "both with priority 0"),
    ("shadowed-policy", Warning, FIX, "q; d:fanout; d -[]-> kept", r#""policies": [{"name": "dead", "pattern": "q", "definition": {"dead-letter-exchange": "d"}}, {"name": "ttl", "pattern": "q", "priority": 1, "definition": {"message-ttl": 1000}}]"#, "does not get `dead-letter-exchange` from `dead`"),
    ("policy-tie", Warning, FIX, "work; work.wait", r#""policies": [{"name": "a", "pattern": "work", "definition": {"max-length": 1}}, {"name": "b", "pattern": "work.wait", "definition": {"max-length": 2}}]"#, "write `^work$` in place of `work`"),
    ("policy-tie", Warning, NO_FIX, "", r#""policies": [{"name": "a", "pattern": ".*", "definition": {"max-length": 1}}, {"name": "b", "pattern": ".*", "definition": {"max-length": 2}}]"#, "both with priority 0"),
    ("shadowed-policy", Warning, FIX, "work; work.wait", r#""policies": [{"name": "a", "pattern": "^work", "priority": 1, "definition": {"max-length": 1}}, {"name": "b", "pattern": "work.wait", "definition": {"max-length": 2}}]"#, "anchors"),
    ("shadowed-policy", Warning, NO_FIX, "", r#""policies": [{"name": "a", "pattern": ".*", "priority": 1, "definition": {"max-length": 1}}, {"name": "b", "pattern": ".*", "definition": {"expires": 2}}]"#, "Whatever matches `b`"),
    ("skipped-policy", Warning, NO_FIX, "q", r#""broker": "rabbitmq-3.13", "q": {"arguments": {"x-queue-type": "quorum"}}, "policies": [{"name": "p", "definition": {"ha-mode": "all", "max-length": 1}}]"#, "does not get `max-length`"),
    ("fixed-arguments", Hint, NO_FIX, "q", r#""q": {"arguments": {"x-message-ttl": 1000}}, "policies": [{"name": "p", "definition": {"message-ttl": 2000}}]"#, "an import leaves it"),

    ("persistent-in-transient", Warning, FIX, "q; app >> x", r#""q": {"durable": false}, "app": {"messages": [{"routing_key": "q", "persistent": true}]}"#, "`q` is not durable"),
    ("lost-on-restart", Warning, FIX, "x:direct; x -[a]-> q; x -[b]-> q", r#""q": {"durable": false}"#, "its 2 bindings"),
    ("lost-on-restart", Warning, FIX, "x:direct; x -[a]-> q", r#""broker": "lavinmq", "x": {"durable": false}"#, "`x` is not durable"),

    ("other-broker-routing", Hint, NO_FIX, "x:topic; x -[a]-> q; app >> x a.", "", "no queue here. On LavinMQ it would reach `q`"),
    ("other-broker-binding", Hint, NO_FIX, "x:headers; x -[]-> q", r#""0": {"arguments": {"x-match": "all-with-x", "x-a": 1}}"#, "LavinMQ has no"),
    ("other-broker-exchange", Hint, NO_FIX, "x:direct", r#""x": {"durable": false}"#, "LavinMQ deletes it"),
    ("later-rabbitmq", Hint, NO_FIX, "x:topic; x -[#.a.#.b.#]-> q", "", "more than two"),
];

const TTL_LOOP: &str = r#"
    "work": {"arguments": {"x-message-ttl": 1000, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "wait"}},
    "wait": {"arguments": {"x-message-ttl": 1000, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "work"}}"#;

/// Sound drawings, and the only rules that may mention them, as hints.
#[rustfmt::skip]
const QUIET: &[(&str, &str, &[&str])] = &[
    ("x:topic; x -[job.*]-> q; x -[done.*]-> q; x -[end]-> last; q => c; app >> x job.1", r#""c": {"publishes": [{"exchange": "x", "routing_key": "end"}]}"#, &[]),
    ("", "", &[]),
    ("unbound; other => c", "", &[]),
    (":direct; amq.topic:topic", "", &[]),
    ("x:topic; x -[a.*]-> q; x -[*.b]-> q; x -[a.*]-> other", "", &[]),
    ("x:fanout; x -[#]-> q; app >> x a.*", "", &[]),
    ("x:headers; x -[]-> q; x -[#]-> q", r#""0": {"arguments": {"a": 1}}, "1": {"arguments": {"a": "1"}}"#, &[]),
    ("x:direct; ae:topic; ae -[#]-> q; app >> x k", r#""x": {"arguments": {"alternate-exchange": "ae"}}"#, &[]),
    ("x:fanout; y:direct; x -[]-> y; app >> x k", r#""y": {"type": "x-jms-topic"}"#, &["not-simulated"]),
    ("x:x-consistent-hash; x -[1]-> a; x -[1]-> b; app >> x k; app >> x k", r#""x": {"arguments": {"hash-property": "message_id"}}"#, &["other-broker-exchange"]),
    ("x:topic; x -[a/b]-> q; x -[light.on]-> q; x -[light.off]-> q; x -[night.on]-> q; shard1; shard2", "", &[]),
    ("q", r#""q": {"arguments": {"owner": "billing", "x-internal-purpose": "federation"}}"#, &[]),
    ("x:direct; d:fanout; d -[]-> q", r#""broker": "lavinmq", "x": {"arguments": {"x-alternate-exchange": "d"}}"#, &[]),
    ("work; wait", r#""work": {"arguments": {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "wait"}},
        "wait": {"arguments": {"x-message-ttl": 1000, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "work"}}"#, &[]),
    ("x:fanout; x -[]-> q; d:direct; d -[k]-> dead", r#""q": {"arguments": {"x-dead-letter-exchange": "d"}}"#, &[]),
    ("q => c", r#""q": {"arguments": {"x-queue-type": "quorum", "x-delivery-limit": -1}}, "c": {"auto_ack": false, "reaction": "requeue"}"#, &[]),
    ("q => a; q => b", r#""q": {"arguments": {"x-single-active-consumer": true}}"#, &[]),
    ("q", r#""broker": "rabbitmq-3.13", "policies": [{"name": "a", "definition": {"max-length": 1, "ha-mode": "all"}}, {"name": "b", "priority": 1, "definition": {"max-length": 2}}, {"name": "c", "priority": -1, "definition": {"ha-mode": "all"}}]"#, &["later-rabbitmq"]),
];

#[test]
fn each_rule_finds_its_mistake_and_its_fix_removes_it() {
    for &(rule, severity, has_fix, script, details, words) in FOUND {
        let document = sketch(script, details);
        let finding = found(&document, rule).unwrap_or_else(|| panic!("no {rule} in {script}"));
        let message = &finding.message;
        assert!(message.contains(words), "{rule}: {message}");
        assert_eq!(
            (finding.severity, finding.fix.is_some()),
            (severity, has_fix),
            "{rule}: {message}"
        );
        if let Some(fix) = finding.fix {
            let errors =
                |findings: Vec<Finding>| findings.iter().filter(|f| f.severity == Error).count();
            let after = mended(&document, &fix);
            let left = found(&after, rule).filter(|left| left.severity <= severity);
            assert!(left.is_none(), "{rule} is still in {script}");
            assert!(
                errors(check(&after)) <= errors(check(&document)),
                "{rule}: {script}"
            );
        }
    }
}

#[test]
fn sound_drawings_are_left_alone() {
    for &(script, details, allowed) in QUIET {
        let findings = check(&sketch(script, details));
        let rules: Vec<_> = findings.iter().map(|f| (f.rule, f.severity)).collect();
        let expected: Vec<_> = allowed.iter().map(|rule| (*rule, Hint)).collect();
        assert_eq!(rules, expected, "{script}");
    }
}

#[test]
fn every_rule_has_a_row() {
    // The first four need a file, and `tests/imports.rs` has them.
    let elsewhere = [
        "refused-file",
        "incomplete-export",
        "misread-file",
        "import-needs",
        "partly-checked",
    ];
    for rule in RULES.iter().filter(|rule| !elsewhere.contains(&rule.name)) {
        assert!(FOUND.iter().any(|row| row.0 == rule.name), "{}", rule.name);
    }
}
