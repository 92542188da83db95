use super::{shortened_labels, truth};
use crate::broker::{ExchangeType, Set};
use crate::lesson::*;

#[test]
fn a_route_names_the_type_and_perhaps_the_seed() {
    let seed = |name| Practice::named(name, 9).map(|it| (it.kind, it.seed));
    assert_eq!(seed("practice-topic"), Some((ExchangeType::Topic, 9)));
    assert_eq!(
        seed("practice-hash-4"),
        Some((ExchangeType::ConsistentHash, 4))
    );
    for name in ["topic", "practice-", "practice-queue", "practice-topic-x"] {
        assert_eq!(seed(name), None);
    }
}

#[test]
fn questions_repeat_with_their_seed_and_vary_without_it() {
    for kind in ExchangeType::ALL {
        let practice = Practice { kind, seed: 1 };
        assert_eq!(practice.question(3), practice.question(3));
        let mut answers = Set::default();
        let mut differ = 0;
        for number in 0..100 {
            let step = practice.question(number);
            assert!(crate::topology::declare(&step.drawing).ghosts.is_empty());
            assert_eq!(shortened_labels(&step.drawing), [""; 0]);
            differ += usize::from(step != Practice { kind, seed: 2 }.question(number));
            answers.insert(truth(&step));
        }
        let least = if kind == ExchangeType::ConsistentHash {
            4
        } else {
            12
        };
        assert!(
            answers.len() >= least && differ > 90,
            "{kind:?}: {answers:?}"
        );
    }
}

#[test]
fn a_hash_question_shows_where_its_key_went_before() {
    let kind = ExchangeType::ConsistentHash;
    for number in 0..20 {
        let step = Practice { kind, seed: 1 }.question(number);
        let Activity::Predict(question) = &step.activity else {
            panic!("practice only asks");
        };
        let key = &question.script.only_message().unwrap().routing_key;
        let clue = format!("`{key}` went to `{}`.", truth(&step)[0]);
        assert!(step.text.contains(&clue), "{}", step.text);
    }
}
