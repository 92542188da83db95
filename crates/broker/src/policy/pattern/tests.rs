//! What recordings cannot show. `tests/conformance/generated-patterns.jsonl` holds the syntax.

use super::*;

fn pattern(text: &str) -> NamePattern {
    NamePattern::new(text).unwrap()
}

#[test]
fn syntax_that_is_not_modelled_is_unreadable_rather_than_refused() {
    let long = "a".repeat(PATTERN_BYTES + 1);
    for text in [
        r"(a)\1", "a++", "(?>a)", r"\p{L}", "(?x) a", "(*UTF8)a", &long,
    ] {
        assert!(
            NamePattern::new(text).err().unwrap().is_not_implemented(),
            "{text}"
        );
    }
}

#[test]
fn real_patterns_finish_on_the_longest_name() {
    let name = "a.b".repeat(85);
    for text in [
        r"^.*(?<!\.error)$",
        "^((?!error).)*$",
        r"(?!.*x)(\w+\.)+\w+$",
        "^(a|b|.)*.*.*$",
    ] {
        assert!(pattern(text).matches(&name), "{text}");
    }
}

#[test]
fn nested_repeats_stop_at_the_bound() {
    let nested = format!("^{}a?{}b", "(".repeat(200), "){2,9}a?".repeat(200));
    assert!(!pattern(&nested).matches(&"a".repeat(255)));
    assert!(NamePattern::new(&"(".repeat(3_000)).is_err());
}

#[test]
fn an_outline_rules_out_names_that_lack_the_text_or_the_kind_of_byte() {
    for text in ["^(queue-12|team-12)$", r"^\w+\W[A-Z]{2}", "(?i)ORDERS"] {
        assert!(!pattern(text).may_match(&Outline::of("queue-31")), "{text}");
    }
}

#[test]
fn an_outline_never_rules_out_a_match() {
    const PIECES: [&str; 22] = [
        "a", "b", "A", "1", "-", ".", "^", "$", "|", "(", ")", "(a|b1)", "?", "*", "+", "{2}",
        "(?i)", r"\d", r"\b", "[aA]", "(?=a)", "(?<!b)",
    ];
    let pick = |from: &[&str], seed: u64, most: u64| -> String {
        let drawn = |index| crate::random::splitmix64(seed, index);
        let pieces = (1..=drawn(0) % most).map(|index| from[drawn(index) as usize % from.len()]);
        pieces.collect()
    };
    let names: Vec<_> = (0..200).map(|seed| pick(&PIECES[..5], seed, 6)).collect();
    let mut matched = 0;
    for text in (0..3_000).map(|seed| pick(&PIECES, seed, 9)) {
        let Ok(pattern) = NamePattern::new(&text) else {
            continue;
        };
        for name in names.iter().filter(|name| pattern.matches(name)) {
            assert!(pattern.may_match(&Outline::of(name)), "{text} on {name}");
            matched += 1;
        }
    }
    assert!(matched > 10_000);
}
