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
