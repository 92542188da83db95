use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::testing::config;

/// The rule as the specification words it, with no care for speed.
fn by_definition(pattern: &[&str], key: &[&str]) -> bool {
    match (pattern, key) {
        ([], _) => key.is_empty(),
        (["#", rest @ ..], _) => (0..=key.len()).any(|taken| by_definition(rest, &key[taken..])),
        ([word, rest @ ..], [first, others @ ..]) => {
            (*word == "*" || word == first) && by_definition(rest, others)
        }
        (_, []) => false,
    }
}

/// Every key of up to `most` parts: those that the patterns use, and one that they do not.
fn all_keys(most: usize) -> Vec<String> {
    let words = ["a", "b", "", "z"];
    let mut keys = words.map(String::from).to_vec();
    let mut from = 0;
    for _ in 1..most {
        let longer = keys[from..]
            .iter()
            .flat_map(|key| words.map(|word| format!("{key}.{word}")));
        let longer: Vec<_> = longer.collect();
        from = keys.len();
        keys.extend(longer);
    }
    keys
}

fn dotted(words: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(words), 0..=most).prop_map(|words| words.join("."))
}

fn pattern(most: usize) -> impl Strategy<Value = String> {
    dotted(&["a", "b", "", "*", "#"], most)
}

fn dialect() -> impl Strategy<Value = Dialect> {
    select(&[Dialect::RabbitMq, Dialect::LavinMq][..])
}

fn compare(a: &[&str], b: &[&str]) -> Result<Comparison, TooComplex> {
    Keys::default().compare(a, b)
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn matching_and_alignment_follow_the_definition(
        pattern in pattern(5), key in dotted(&["a", "b", "", "*"], 5), dialect in dialect(),
    ) {
        let (wanted, words) = (pattern_words(&pattern, dialect), key_words(&key, dialect));
        let expected = by_definition(&wanted, &words);
        prop_assert_eq!(matches(&pattern, &key, dialect), expected);

        let pieces = align(&pattern, &key, dialect);
        prop_assert_eq!(pieces.iter().all(|piece| piece.fit.is_match()), expected);
        let taken: Vec<_> = pieces.iter().flat_map(|piece| piece.taken.clone()).collect();
        prop_assert_eq!(taken, words);
        let shown = pieces.iter().filter(|piece| piece.fit != Fit::Extra);
        prop_assert_eq!(shown.map(|piece| piece.wanted).collect::<Vec<_>>(), wanted);
        if let Some(nearest) = nearest_match(&pattern, &key, dialect) {
            prop_assert!(matches(&pattern, &nearest, dialect));
        }
    }

    #[test]
    fn examples_match_and_near_misses_do_not(pattern in pattern(5), dialect in dialect()) {
        let keys = Keys { dialect, like: &["a.b.c"] };
        prop_assert!(matches(&pattern, &keys.example(&pattern), dialect));
        for miss in keys.near_misses(&pattern) {
            prop_assert!(!matches(&pattern, &miss, dialect));
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn classes_are_those_that_brute_force_finds(
        patterns in prop::collection::vec(pattern(3), 0..4), dialect in dialect(),
    ) {
        let patterns = borrowed(&patterns);
        let matched = |key: &str| -> Vec<usize> {
            (0..patterns.len()).filter(|&at| matches(patterns[at], key, dialect)).collect()
        };
        let mut lengths = BTreeMap::new();
        let keys = Keys { dialect, like: &["a.z"] };
        let mut classes = Vec::new();
        keys.search(&patterns, &mut |class| {
            classes.push(class);
            true
        }).unwrap();
        for class in classes {
            prop_assert_eq!(&matched(&class.key), &class.patterns);
            let repeated = lengths.insert(class.patterns, key_words(&class.key, dialect).len());
            prop_assert_eq!(repeated, None);
        }
        for key in all_keys(5) {
            let length = lengths.get(&matched(&key));
            prop_assert!(length.is_some_and(|&found| found <= key_words(&key, dialect).len()), "{key}");
        }
    }

    #[test]
    fn comparison_agrees_with_brute_force(
        a in prop::collection::vec(pattern(3), 0..3), b in prop::collection::vec(pattern(3), 0..3),
    ) {
        let dialect = Dialect::RabbitMq;
        let hit = |set: &[String], key: &str| set.iter().any(|one| matches(one, key, dialect));
        let found = compare(&borrowed(&a), &borrowed(&b)).unwrap();
        let witnesses = BTreeMap::from([
            ((true, true), found.both), ((true, false), found.only_a), ((false, true), found.only_b),
        ]);
        for (sides, key) in &witnesses {
            prop_assert!(key.iter().all(|key| (hit(&a, key), hit(&b, key)) == *sides));
        }
        let length = |key: &str| key_words(key, dialect).len();
        for key in all_keys(5) {
            if let Some(witness) = witnesses.get(&(hit(&a, &key), hit(&b, &key))) {
                prop_assert!(witness.as_ref().is_some_and(|found| length(found) <= length(&key)), "{key}");
            }
        }
    }
}

#[test]
fn names_each_relation() {
    for (a, b, expected) in [
        ("#.*", "*.#", Relation::Equal),
        ("a.#", "a a.*.#", Relation::Equal),
        ("#", "*.#", Relation::Covers),
        ("a.*", "a.#", Relation::CoveredBy),
        ("#.light", "*.garage.*", Relation::Overlap),
        ("a.*", "*", Relation::Disjoint),
        // Only a key of one empty word would match both, and there is no such key.
        ("*", ".#", Relation::Disjoint),
    ] {
        let set = |text: &'static str| text.split(' ').collect::<Vec<_>>();
        assert_eq!(
            compare(&set(a), &set(b)).unwrap().relation,
            expected,
            "{a} and {b}"
        );
    }
}

#[test]
fn witnesses_borrow_known_words() {
    let keys = Keys {
        like: &["house.room1.light"],
        ..Keys::default()
    };
    let found = keys.compare(&["#.light"], &["*.garage.*"]).unwrap();
    assert_eq!(found.both.as_deref(), Some("house.garage.light"));
    assert_eq!(
        keys.examples("#.light"),
        ["house.light", "house.room1.light", "light"]
    );
    assert_eq!(
        keys.near_misses("*.garage.*"),
        [
            "house.room1.light",
            "house.garage.light.more",
            "house.garage"
        ]
    );
}

#[test]
fn a_witness_fits_in_a_key() {
    let stars = ["*"; 128].join(".");
    assert_eq!(compare(&[&stars], &["#"]).unwrap().both.unwrap().len(), 255);
    assert_eq!(example(&stars).len(), 255);
}

#[test]
fn work_is_bounded_but_allows_many_plain_patterns() {
    let exponential = format!("#.a{}", ".*".repeat(40));
    assert_eq!(Keys::default().explore(&[&exponential]), Err(TooComplex));
    let hashes = ["#"; 128].join(".");
    assert_eq!(
        compare(&[&hashes], &["#"]).unwrap().relation,
        Relation::Equal
    );
    let rooms: Vec<_> = (0..5000)
        .map(|room| format!("house.room{room}.#"))
        .collect();
    assert_eq!(
        Keys::default().explore(&borrowed(&rooms)).unwrap().len(),
        5001
    );
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn two_patterns_overlap_when_the_search_finds_a_key_for_both(
        a in "[ab*#](\\.[ab*#]){0,3}",
        b in "[ab*#](\\.[ab*#]){0,3}",
    ) {
        let keys = Keys { dialect: Dialect::default(), like: &[] };
        let both = keys.compare(&[&a], &[&b]).ok().unwrap().both;
        prop_assert_eq!(super::overlap(&a, &b), both.is_some());
    }
}
