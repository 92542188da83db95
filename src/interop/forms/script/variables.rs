//! A script's variables. One that is not here comes from the environment, and is unknown.

use std::rc::Rc;

use crate::broker::Map;
use crate::interop::forms::unknown;

/// Keys and values. A plain variable is an array with one value, under `0`.
#[derive(Clone, Default, PartialEq)]
pub struct Variable {
    pub items: Vec<(Rc<str>, Rc<str>)>,
    /// Whether its keys are words, as `declare -A` makes them, and not numbers.
    pub has_names: bool,
}

impl Variable {
    pub fn of(text: &str) -> Self {
        Self {
            items: vec![("0".into(), text.into())],
            has_names: false,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Rc<str>> {
        self.items
            .iter()
            .find(|(it, _)| **it == *key)
            .map(|(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: &str) {
        match self.items.iter_mut().find(|(it, _)| **it == *key) {
            Some(item) => item.1 = value.into(),
            None => self.items.push((key.into(), value.into())),
        }
    }

    pub fn push(&mut self, value: &str) {
        let last = self
            .items
            .last()
            .and_then(|(key, _)| key.parse::<u32>().ok());
        let key = last.map_or(0, |it| u64::from(it) + 1);
        self.items.push((key.to_string().into(), value.into()));
    }

    /// The mark of a value that could be any number of items.
    pub fn unknown_part(&self) -> Option<&Rc<str>> {
        self.items
            .iter()
            .flat_map(|(key, value)| [key, value])
            .find(|it| unknown::is_in(it))
    }
}

pub type Variables = Map<Rc<str>, Rc<Variable>>;

pub fn unknown_variable(name: &str) -> String {
    unknown::mark(&format!("${name}"))
}

/// Makes unknown whatever has changed since `before`, in commands that may not have run.
pub fn forget_changes(variables: &mut Variables, before: &Variables) {
    for (name, variable) in variables.iter_mut() {
        if before
            .get(name)
            .is_none_or(|old| !Rc::ptr_eq(old, variable) && old != variable)
        {
            *variable = Rc::new(Variable::of(&unknown_variable(name)));
        }
    }
    for name in before.keys() {
        variables
            .entry(name.clone())
            .or_insert_with(|| Rc::new(Variable::of(&unknown_variable(name))));
    }
}
