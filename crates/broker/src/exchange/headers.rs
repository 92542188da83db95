//! Headers: each binding is filed under the conditions that could make it match, so that a message
//! is compared only with the bindings that share a header with it.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::{Link, Links};
use crate::{BindingId, Dialect, ExchangeSpec, Map, Message, Table, Text, Value};

/// How the arguments of one binding are read.
#[derive(Clone, Copy)]
pub struct HeaderRule<'a> {
    /// One condition is enough.
    pub any: bool,
    /// Names that start with `x-` are conditions too.
    pub with_x: bool,
    arguments: &'a Table,
    dialect: Dialect,
}

impl<'a> HeaderRule<'a> {
    /// From the arguments of the binding and of its exchange.
    pub fn new(arguments: &'a Table, exchange: &Table, dialect: Dialect) -> Self {
        let inherited = || {
            exchange
                .text("x-match")
                .filter(|_| dialect.exchange_sets_match_mode)
        };
        let own = arguments.text("x-match");
        let mode = own.or_else(inherited).unwrap_or("all");
        let (any, with_x) = (mode.starts_with("any"), mode.ends_with("-with-x"));
        Self {
            any,
            with_x,
            arguments,
            dialect,
        }
    }

    /// Each header that is asked for, with its value, or with `None` if any value will do.
    pub fn conditions(self) -> impl Iterator<Item = (&'a Text, Option<&'a Value>)> {
        let counts =
            move |name: &str| !name.starts_with("x-") || (self.with_x && name != "x-match");
        let presence = self.dialect.void_asks_for_presence;
        self.arguments
            .iter()
            .filter(move |(name, _)| counts(name))
            .map(move |(name, value)| {
                (
                    name,
                    Some(value).filter(|value| !(presence && matches!(value, Value::Void))),
                )
            })
    }

    pub fn matches(self, message: &Message) -> bool {
        if self.dialect.bare_message_needs_bare_binding && message.headers.is_empty() {
            return self.arguments.is_empty();
        }
        for (name, wanted) in self.conditions() {
            let found = message.header(name);
            let holds = found.is_some_and(|found| wanted.is_none_or(|it| it.equals_header(found)));
            if holds == self.any {
                return holds;
            }
        }
        !self.any
    }
}

#[derive(Clone)]
pub struct Headers {
    dialect: Dialect,
    exchange_arguments: Table,
    hasher: RandomState,
    /// By the hash of a condition. A collision only adds a candidate.
    filed: Map<u64, Links>,
    unconditional: Links,
    /// How many conditions accept any value. With none, a header needs one lookup, not two.
    presence_conditions: usize,
}

impl Headers {
    pub fn new(spec: &ExchangeSpec, dialect: Dialect) -> Self {
        Self {
            dialect,
            exchange_arguments: spec.arguments.clone(),
            hasher: RandomState::default(),
            filed: Map::default(),
            unconditional: Links::default(),
            presence_conditions: 0,
        }
    }

    fn rule<'a>(&self, arguments: &'a Table) -> HeaderRule<'a> {
        HeaderRule::new(arguments, &self.exchange_arguments, self.dialect)
    }

    fn file_of(&self, name: &str, value: Option<&Value>) -> u64 {
        self.hasher.hash_one((name, value))
    }

    pub fn bind(&mut self, link: Link, arguments: &Table) {
        let rule = self.rule(arguments);
        let mut files = Vec::new();
        for (name, value) in rule.conditions() {
            self.presence_conditions += usize::from(value.is_none());
            files.push(self.file_of(name, value));
        }
        let size = |file: &u64| self.filed.get(file).map_or(0, Links::len);
        match files.iter().copied().min_by_key(size) {
            None => self.unconditional.push(link),
            // Every condition must hold, so the rarest is enough to find it by.
            Some(rarest) if !rule.any => files = vec![rarest],
            Some(_) => {}
        }
        for file in files {
            self.filed.entry(file).or_default().push(link);
        }
    }

    pub fn unbind(&mut self, link: Link, arguments: &Table) {
        self.unconditional.remove(link.binding);
        for (name, value) in self.rule(arguments).conditions() {
            self.presence_conditions -= usize::from(value.is_none());
            let file = self.file_of(name, value);
            if let Some(links) = self.filed.get_mut(&file) {
                links.remove(link.binding);
                if links.is_empty() {
                    self.filed.remove(&file);
                }
            }
        }
    }

    /// A binding in `any` mode is found once for each condition that holds. Returns how many
    /// headers and arguments it looked at, at most.
    pub fn find<'a>(
        &self,
        message: &Message,
        arguments_of: impl Fn(BindingId) -> &'a Table,
        hits: &mut Vec<Link>,
    ) -> usize {
        let mut tried = message.headers.len();
        let mut consider = |links: Option<&Links>| {
            for link in links.iter().flat_map(|links| links.iter()) {
                let arguments = arguments_of(link.binding);
                tried += 1 + arguments.len();
                if self.rule(arguments).matches(message) {
                    hits.push(link);
                }
            }
        };
        consider(Some(&self.unconditional));
        for (name, value) in message.headers.iter() {
            consider(self.filed.get(&self.file_of(name, Some(value))));
            if self.presence_conditions > 0 {
                consider(self.filed.get(&self.file_of(name, None)));
            }
        }
        tried
    }
}
