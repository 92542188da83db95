use super::compare;
use crate::analysis::sketch::sketch;

/// The changes of settings and of dead letters, and what must be deleted, as sentences.
fn told(old: (&str, &str), new: (&str, &str)) -> Vec<String> {
    let found = compare(&sketch(old.0, old.1), &sketch(new.0, new.1));
    let settings = found.settings.iter().map(|it| it.sentence());
    let dead_letters = found.dead_letters.iter().map(|it| it.sentence());
    let recreations = found.recreations.iter().map(|it| it.sentence());
    settings.chain(dead_letters).chain(recreations).collect()
}

fn policy(definition: &str) -> String {
    format!(r#""policies": [{{"name": "p", "pattern": "^q", "definition": {{{definition}}}}}]"#)
}

#[test]
fn a_policy_and_an_argument_count_together() {
    let argument = r#""q": {"arguments": {"x-message-ttl": 5}}"#;
    let hidden = format!("{argument}, {}", policy(r#""message-ttl": 9"#));
    assert_eq!(told(("q", argument), ("q", &hidden)), [""; 0]);
    let lower = format!("{argument}, {}", policy(r#""message-ttl": 2"#));
    assert_eq!(
        told(("q", argument), ("q", &lower)),
        ["`message-ttl` of the queue `q` was `5`, and is now `2`."]
    );
}

#[test]
fn an_argument_that_moves_to_a_policy_changes_nothing_but_needs_a_new_queue() {
    let argument = r#""q": {"arguments": {"x-max-length": 5}}"#;
    assert_eq!(
        told(("q", argument), ("q", &policy(r#""max-length": 5"#))),
        [
            "The queue `q` already exists, with a different `x-max-length`. \
          It has to be deleted first, with its messages and bindings."
        ]
    );
}

#[test]
fn a_default_that_is_written_out_is_no_change() {
    let written = format!(
        r#""q": {{"arguments": {{"x-queue-type": "classic"}}}}, {}"#,
        policy(r#""overflow": "drop-head""#)
    );
    assert_eq!(told(("q", ""), ("q", &written)), [""; 0]);
}

#[test]
fn what_is_not_simulated_is_compared_too() {
    assert_eq!(
        told(
            ("q; x:topic", ""),
            ("q; x:fanout", &policy(r#""federation-upstream": "east""#))
        ),
        [
            "`type` of the exchange `x` was `topic`, and is now `fanout`.",
            "`federation-upstream` of the queue `q` was not set, and is now `east`.",
            "The exchange `x` already exists, with a different `type`. \
             It has to be deleted first, with its bindings."
        ]
    );
}

#[test]
fn dead_letters_are_followed_with_the_keys_that_their_queue_gets() {
    let details = format!(
        r#""dlx": {{"internal": true}}, {}"#,
        policy(r#""dead-letter-exchange": "dlx""#)
    );
    let base = "x:topic; dlx:topic; x -[a.*]-> q1; x -[b.*]-> q2; dlx -[a.#]-> parked";
    assert_eq!(
        told(
            (&format!("{base}; dlx -[*.eu]-> parked"), &details),
            (base, &details)
        ),
        ["Dead letters of `q2`, such as `b.eu`, went to `parked` and now go to no queue."]
    );
}

#[test]
fn a_new_dead_letter_key_is_followed() {
    let script = "dlx:direct; q; dlx -[a]-> first; dlx -[b]-> second";
    let [old, new] = ["a", "b"].map(|key| {
        policy(&format!(
            r#""dead-letter-exchange": "dlx", "dead-letter-routing-key": "{key}""#
        ))
    });
    assert_eq!(
        told((script, &old), (script, &new))[1],
        "Dead letters of `q`, such as `b`, went to `first` and now go to `second`."
    );
}

#[test]
fn a_dead_letter_exchange_that_comes_to_exist_is_a_change() {
    let details = policy(r#""dead-letter-exchange": "dlx""#);
    assert_eq!(
        told(
            ("q; parked", &details),
            ("q; dlx:fanout; dlx -[]-> parked", &details)
        ),
        ["Dead letters of `q`, such as `q`, went to no queue and now go to `parked`."]
    );
}
