//! Headers are shared and not copied, and a policy's foreign keys are set aside.

use super::*;

fn numbers(pairs: &[(&str, i64)]) -> Vec<(Text, Value)> {
    let pair = |(name, number): &(&str, i64)| (Text::from(*name), Value::Int(*number));
    pairs.iter().map(pair).collect()
}

#[test]
fn an_overlaid_table_is_like_any_other() {
    let base = Table::from(numbers(&[("b", 1), ("d", 1), ("f", 1)]));
    let once = base.overlaid(numbers(&[("g", 2), ("d", 2), ("a", 2)]));
    let mut twice = once.overlaid(numbers(&[("a", 3)]));
    let flat = numbers(&[("a", 3), ("b", 1), ("d", 2), ("f", 1), ("g", 2)]);
    assert_eq!(twice, flat.into());
    assert_eq!((twice.len(), twice.int("d")), (5, Some(2)));
    assert_eq!(twice.remove("d"), Some(Value::Int(2)));
    twice.insert("a", Value::Int(4));
    assert_eq!(
        twice,
        numbers(&[("a", 4), ("b", 1), ("f", 1), ("g", 2)]).into()
    );
    assert_eq!(base, numbers(&[("b", 1), ("d", 1), ("f", 1)]).into());
}

#[test]
fn copies_and_dead_letters_share_their_headers() {
    let sent = Message {
        headers: table(&[("list", Value::List(vec![Value::Void; 9]))]),
        ..message("x", "k")
    };
    let die = |it: &Message, queue: &str| {
        it.dead_letter(&queue.into(), DeathReason::Expired, &"y".into(), None)
    };
    let letter = die(&die(&sent, "first"), "last");
    let address = |it: &Message| std::ptr::from_ref(it.header("list").unwrap());
    assert_eq!(address(&sent.clone()), address(&sent));
    assert_eq!(address(&letter), address(&sent));
    assert_eq!(letter.headers.text("x-first-death-queue"), Some("first"));
    assert_eq!(letter.headers.text("x-last-death-queue"), Some("last"));
}

#[test]
fn a_drawing_runs_a_policy_whose_other_keys_this_broker_refuses() {
    for (keys, drawn, as_written) in [
        (&[("max-length", -1), ("ha-params", 2)][..], false, false),
        (&[("max-length", 1), ("ha-params", 2)], true, false),
        (&[("delayed-retry-min", 2)], true, false),
        (&[("max-length", 1), ("queue-version", 2)], true, true),
        (&[], false, false),
    ] {
        let policy = PolicySpec {
            apply_to: "all".into(),
            definition: numbers(keys).into(),
            ..PolicySpec::default()
        };
        let (tier, dialect) = (PolicyTier::User, Dialect::RabbitMq);
        assert_eq!(
            validate_drawn_policy(&policy, tier, dialect).is_ok(),
            drawn,
            "{keys:?}"
        );
        assert_eq!(
            validate_policy(&policy, tier, dialect).is_ok(),
            as_written,
            "{keys:?}"
        );
    }
}
