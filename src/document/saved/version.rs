//! Which version of the format a drawing needs.
//!
//! A reader of version 1 ignores fields that it does not know, and would misread a drawing that
//! has any. These lists are all that it knows. They are frozen, so any new field means version 2.

use serde_json::Value as Json;

const DRAWING: &str = "title broker vhost travel_ms seed nodes bindings policies exercise";
const BINDING: &str = "id source destination routing_key arguments";
const POLICY: &str = "name pattern apply-to priority definition";
const MESSAGE: &str = "exchange routing_key body headers mandatory persistent priority \
                       expiration correlation_id size";
const ATTEMPT: &str = "marked drawing";
const ACTUATOR: &str = "room device";
const NODE: &str = "kind id name at stack";
/// Each kind of node, and its fields beside those of `NODE`.
const KINDS: [(&str, &str); 6] = [
    ("queue", "durable auto_delete arguments undeclared"),
    (
        "exchange",
        "type durable auto_delete internal arguments undeclared",
    ),
    ("producer", "exchanges messages rate repeat"),
    (
        "consumer",
        "queues work_ms auto_ack prefetch priority reaction fail_percent fail_requeue actuator wants",
    ),
    ("note", "text"),
    ("house", ""),
];
const BROKERS: &str = "rabbitmq lavinmq";
const REACTIONS: &str = "ack reject requeue ask fail";

/// The lowest version that can say all of this drawing, which has no version yet.
pub fn needed(drawing: &Json) -> u64 {
    let is_first = has_only(drawing, &[DRAWING])
        && is_among(&drawing["broker"], BROKERS)
        && items(&drawing["exercise"]["answer"]["steps"]).all(|step| has_only(step, &[ATTEMPT]))
        && items(&drawing["nodes"]).all(is_first_node)
        && items(&drawing["bindings"]).all(|binding| has_only(binding, &[BINDING]))
        && items(&drawing["policies"]).all(|policy| has_only(policy, &[POLICY]));
    if is_first { 1 } else { 2 }
}

fn is_first_node(node: &Json) -> bool {
    let kind = KINDS.iter().find(|(kind, _)| node["kind"] == *kind);
    kind.is_some_and(|(_, fields)| has_only(node, &[NODE, fields]))
        && is_among(&node["reaction"], REACTIONS)
        && has_only(&node["actuator"], &[ACTUATOR])
        && items(&node["messages"]).all(|message| has_only(message, &[MESSAGE]))
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn has_only(object: &Json, known: &[&str]) -> bool {
    let mut names = object.as_object().into_iter().flat_map(|it| it.keys());
    names.all(|name| known.iter().any(|words| lists(words, name)))
}

fn is_among(word: &Json, words: &str) -> bool {
    word.as_str().is_none_or(|word| lists(words, word))
}

fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::{MARKER, from_text, to_json};
    use super::needed;

    #[test]
    fn everything_in_the_first_release_stays_version_1() {
        let read = from_text(include_str!("samples/every-field.json")).unwrap();
        assert_eq!(to_json(&read.document)[MARKER], 1);
    }

    #[test]
    fn anything_else_is_version_2() {
        for drawing in [
            json!({"new": 1}),
            json!({"broker": "rabbitmq-3.13"}),
            json!({"nodes": [{"kind": "new"}]}),
            json!({"nodes": [{"kind": "queue", "rate": 1}]}),
            json!({"nodes": [{"kind": "consumer", "reaction": "new"}]}),
            json!({"nodes": [{"kind": "consumer", "actuator": {"new": 1}}]}),
            json!({"nodes": [{"kind": "producer", "messages": [{"new": 1}]}]}),
            json!({"bindings": [{"new": 1}]}),
            json!({"policies": [{"new": 1}]}),
        ] {
            assert_eq!(needed(&drawing), 2, "{drawing}");
        }
    }
}
