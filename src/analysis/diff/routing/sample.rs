//! A message of which given claims are true, or the proof that there is none.

use std::cell::Cell;

use super::Gap;
use super::catalog::Catalog;
use super::test::{Claim, Headers, Test};
use crate::broker::{Dialect, HashSource, Message, Table, Text, Value};
use crate::document::limits::NAME_BYTES;
use crate::pattern::{self, Keys};

/// In units of work: a search over keys, for each pattern, and one that gave up.
const PATTERN_COST: usize = 50;
const FAILED_SEARCH_COST: usize = 500_000;
/// Sets of headers that are tried for one message.
const HEADER_TRIES: usize = 10_000;
/// Values that are tried for one message that has to hash a certain way.
const HASH_TRIES: usize = 1_500;

pub type Found<T> = Result<Option<T>, Gap>;

pub struct Sampler<'a> {
    pub catalog: &'a Catalog<'a>,
    /// Keys that the user knows. They are tried first, and other keys borrow their words.
    pub familiar: &'a [&'a str],
    pub work: &'a Cell<usize>,
}

impl Sampler<'_> {
    pub fn message(&self, claims: &[Claim]) -> Found<Message> {
        let test_of = |claim: &Claim| (self.catalog.test(claim.test), claim.passes);
        let claims: Vec<(&Test, bool)> = claims.iter().map(test_of).collect();
        if claims.iter().any(|it| matches!(it.0, Test::Unknown(_))) {
            return Err(Gap::TooComplex);
        }
        let Some(routing_key) = self.key(&claims, self.familiar)? else {
            return Ok(None);
        };
        let Some(headers) = self.headers(&claims)? else {
            return Ok(None);
        };
        let message = Message {
            routing_key,
            headers,
            message_id: self.catalog.hashes_ids.then(|| "1".into()),
            ..Message::default()
        };
        self.hashed(&claims, message)
    }

    fn spend(&self, units: usize) {
        self.work.set(self.work.get().saturating_add(units));
    }

    fn key(&self, claims: &[(&Test, bool)], like: &[&str]) -> Found<Text> {
        let holds = |key: &str| {
            let agrees = |(test, passes): &(&Test, bool)| test.passes_key(key) != Some(!passes);
            key.len() <= NAME_BYTES && claims.iter().all(agrees)
        };
        let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
        for (test, passes) in claims {
            match (test, passes) {
                (Test::Key(key), true) => return Ok(holds(key).then(|| key.clone())),
                // A key that is found has no wildcard for a word.
                (Test::Key(key), false) if !pattern::has_wildcard(key) => {
                    unwanted.push((&**key, false));
                }
                (Test::Pattern(words, dialect), _) => {
                    let list = if *passes { &mut wanted } else { &mut unwanted };
                    list.push((&**words, Dialect::ALL[*dialect].ignores_final_dot));
                }
                _ => {}
            }
        }
        let keys = Keys {
            like,
            ..Keys::default()
        };
        let example = wanted
            .first()
            .map_or("some.key".into(), |it| keys.example(it.0));
        if let Some(key) = like.iter().chain([&&*example]).find(|key| holds(key)) {
            return Ok(Some((*key).into()));
        }
        for ends_in_dot in [false, true] {
            match self.search(keys, &wanted, &unwanted, ends_in_dot)? {
                Some(key) if holds(&key) => return Ok(Some(key.into())),
                Some(_) => return Err(Gap::TooComplex),
                None => {}
            }
        }
        Ok(holds("").then(|| "".into()))
    }

    /// Brokers differ only over the empty key and a final dot. So each kind of key is searched
    /// alone, with a final dot added to the patterns whose broker would ignore it.
    fn search(
        &self,
        keys: Keys,
        wanted: &[(&str, bool)],
        unwanted: &[(&str, bool)],
        ends_in_dot: bool,
    ) -> Found<String> {
        let spelled = |(words, ignores_dot): &(&str, bool)| match ends_in_dot && *ignores_dot {
            true => format!("{words}."),
            false => words.to_string(),
        };
        let mut patterns = vec![String::from(if ends_in_dot { "*.#." } else { "*.#" })];
        patterns.extend(wanted.iter().chain(unwanted).map(spelled));
        patterns.extend((!ends_in_dot).then(|| "#.".into()));
        let patterns: Vec<&str> = patterns.iter().map(String::as_str).collect();
        let mut found = None;
        let outcome = keys.search(&patterns, &mut |class| {
            self.spend(PATTERN_COST);
            found = class
                .patterns
                .into_iter()
                .eq(0..=wanted.len())
                .then_some(class.key);
            found.is_none()
        });
        self.spend(outcome.map_or(FAILED_SEARCH_COST, |()| PATTERN_COST * patterns.len()));
        outcome.map(|()| found).map_err(|_| Gap::TooComplex)
    }

    fn headers(&self, claims: &[(&Test, bool)]) -> Found<Table> {
        let claims = claims.iter().filter_map(|(test, passes)| match test {
            Test::Headers(test) => Some((test, *passes)),
            _ => None,
        });
        let claims: Vec<(&Headers, bool)> = claims.collect();
        if claims.iter().all(|it| it.0.passes_bare == it.1) {
            return Ok(Some(Table::default()));
        }
        let asked = || claims.iter().flat_map(|it| &it.0.wanted);
        let mut other = String::from("other");
        while asked().any(|it| *it.0 == other || it.1 == Some(other.as_str().into())) {
            other.push('!');
        }
        let (filler, mut pending) = (Value::from(other.as_str()), vec![Table::default()]);
        for _ in 0..HEADER_TRIES {
            let Some(mut headers) = pending.pop() else {
                return Ok(None);
            };
            self.spend(asked().count());
            if claims.iter().any(|it| !it.1 && it.0.holds(&headers)) {
                continue;
            }
            if let Some((unmet, _)) = claims.iter().find(|it| it.1 && !it.0.holds(&headers)) {
                let ways = unmet
                    .wanted
                    .chunks(if unmet.any { 1 } else { unmet.wanted.len() });
                pending.extend(ways.rev().filter_map(|way| with(&headers, way, &filler)));
                continue;
            }
            if headers.is_empty() {
                headers.insert(&other, filler);
            }
            // These two are further routing keys, and no plain headers.
            return match headers.get("CC").or(headers.get("BCC")) {
                Some(_) => Err(Gap::TooComplex),
                None => Ok(Some(headers)),
            };
        }
        Err(Gap::TooComplex)
    }

    /// No binding says how a value hashes, so values are tried until one hashes as claimed.
    fn hashed(&self, claims: &[(&Test, bool)], first: Message) -> Found<Message> {
        let shares = claims.iter().filter_map(|(test, passes)| match test {
            Test::Share(ring, to) => Some((*ring, *to, *passes)),
            _ => None,
        });
        let shares: Vec<(usize, usize, bool)> = shares.collect();
        let chosen = || shares.iter().filter(|it| it.2);
        if chosen().any(|a| chosen().any(|b| a.0 == b.0 && a.1 != b.1)) {
            return Ok(None);
        }
        let (mut message, mut tried) = (first.clone(), Vec::new());
        for attempt in 1..=HASH_TRIES {
            let mut holds = claims.iter().all(|(test, passes)| match test {
                Test::Headers(test) => test.passes(&message.headers) == *passes,
                _ => true,
            });
            let mut sources = Vec::new();
            for (ring, to, passes) in &shares {
                let (routes, exchange) = self.catalog.rings[ring];
                let choice = routes.hash_choice(exchange, &message).ok_or(Gap::Hashed)?;
                let chosen = choice.chosen.map(|it| routes.name(it));
                holds &= (chosen == Some(self.catalog.name(*to))) == *passes;
                self.spend(PATTERN_COST + choice.buckets.len());
                sources.push(choice.source);
            }
            if holds {
                return Ok(Some(message));
            }
            let word = format!("k{attempt}");
            let only_keys = sources.iter().all(|it| *it == HashSource::RoutingKey);
            for source in sources {
                match source {
                    HashSource::RoutingKey => {
                        tried.push(Test::Key(message.routing_key.clone()));
                        match self.other_key(claims, &tried, &word)? {
                            Some(key) => message.routing_key = key,
                            None if only_keys => return Ok(None),
                            None => {}
                        }
                    }
                    HashSource::Header(name) if first.headers.get(&name).is_some() => {}
                    HashSource::Header(name) => message.headers.insert(&name, word[..].into()),
                    HashSource::Property(name) => match &*name {
                        "message_id" => message.message_id = Some(word[..].into()),
                        "correlation_id" => message.extra.correlation_id = Some(word[..].into()),
                        _ => message.extra.timestamp = Some(attempt as u64),
                    },
                }
            }
        }
        Err(Gap::Hashed)
    }

    /// One that is not among those `tried`, with `word` wherever any will do.
    fn other_key(&self, claims: &[(&Test, bool)], tried: &[Test], word: &str) -> Found<Text> {
        let mut claims = claims.to_vec();
        while let Some(key) = self.key(&claims, &[word, &[word; 4].join(".")])? {
            self.spend(tried.len() / 16);
            match tried.iter().find(|it| it.passes_key(&key) == Some(true)) {
                Some(repeat) => claims.push((repeat, false)),
                None => return Ok(Some(key)),
            }
        }
        Ok(None)
    }
}

/// Nothing if a header has another value already. `filler` stands for any, and gives way.
fn with(headers: &Table, more: &[(Text, Option<Value>)], filler: &Value) -> Option<Table> {
    let mut headers = headers.clone();
    for (name, wanted) in more {
        match (headers.get(name).filter(|it| *it != filler), wanted) {
            (Some(given), Some(wanted)) if !wanted.equals_header(given) => return None,
            (Some(_), _) => {}
            (None, _) => headers.insert(name, wanted.as_ref().unwrap_or(filler).clone()),
        }
    }
    Some(headers)
}
