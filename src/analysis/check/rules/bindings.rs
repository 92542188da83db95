//! Binding keys that do not do what they seem to.

use super::{Cases, Facts, Hint, Warning, graded};
use crate::analysis::check::facts::Link;
use crate::broker::ExchangeType::{Direct, Fanout, Headers, Topic};
use crate::document::code;
use crate::pattern;

pub fn wildcard_in_direct(facts: &Facts, cases: &mut Cases) {
    for Link { id, binding, kind } in &facts.links {
        if *kind != Direct || !pattern::has_wildcard(&binding.key) {
            continue;
        }
        let (source, key) = (binding.source, code(&binding.key));
        let message = format!(
            "{} is direct, so {key} matches only a key that is spelled {key}. Wildcards work only \
             on a topic exchange.",
            facts.name(source)
        );
        let case = cases.add(Warning, *id, message);
        if facts.is_own(source) {
            case.fix("Make it a topic exchange", move |r| {
                r.set_type(source, Topic)
            });
        }
    }
}

pub fn partial_wildcard(facts: &Facts, cases: &mut Cases) {
    for link in facts.links_of(Topic) {
        let is_partial = |word: &&str| word.contains(['*', '#']) && !pattern::is_wildcard(word);
        if let Some(word) = link.binding.key.split('.').find(is_partial)
            && super::spelling::meant_by(facts, link).is_none()
        {
            let message = format!(
                "In the binding to {}, {} is an ordinary word and matches only itself. `*` and \
                 `#` are wildcards only when they stand alone between dots.",
                facts.name(link.binding.destination),
                code(word)
            );
            cases.add(Warning, link.id, message);
        }
    }
}

pub fn narrow_pattern(facts: &Facts, cases: &mut Cases) {
    for link in facts.links_of(Topic) {
        let (id, key) = (link.id, &*link.binding.key);
        let matched = match key {
            "" => "the empty key",
            "*" => "keys of one word, so not `a.b`",
            _ => continue,
        };
        let message = format!(
            "{} is bound with {}, which on a topic exchange matches only {matched}. Use `#` to \
             match every key.",
            facts.name(link.binding.destination),
            code(key)
        );
        let case = cases.add(graded(key.is_empty(), Warning, Hint), id, message);
        case.fix("Bind with #", move |r| r.set_key(id, "#"));
    }
}

pub fn stray_space(facts: &Facts, cases: &mut Cases) {
    for link in &facts.links {
        let (id, key) = (link.id, link.binding.key.clone());
        if matches!(link.kind, Direct | Topic) && key.trim() != &*key {
            let message = format!(
                "The key of the binding to {} starts or ends with a space. Keys are compared \
                 exactly, so {} does not match it.",
                facts.name(link.binding.destination),
                code(key.trim())
            );
            let case = cases.add(Warning, id, message);
            case.fix("Remove the space", move |r| r.set_key(id, key.trim()));
        }
    }
}

pub fn ignored_key(facts: &Facts, cases: &mut Cases) {
    for link in &facts.links {
        let (id, binding) = (link.id, link.binding);
        let reads = match link.kind {
            // `#` says "everything", which is what happens.
            _ if matches!(&*binding.key, "" | "#") => continue,
            Fanout => "copies every message to every binding",
            Headers => "reads only headers",
            _ => continue,
        };
        let message = format!(
            "{} is a {} exchange, which {reads}: the key {} has no effect.",
            facts.name(binding.source),
            link.kind.name(),
            code(&binding.key)
        );
        let case = cases.add(Hint, id, message);
        case.fix("Remove the key", move |r| r.set_key(id, ""));
    }
}
