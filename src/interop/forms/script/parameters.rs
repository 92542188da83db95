//! `${name}` in its many forms, and patterns.

use std::rc::Rc;

use brush_parser::word::{
    Parameter, ParameterExpr, ParameterTestType, SpecialParameter, SubstringMatchKind,
};
use regex_lite::Regex;

use super::shell::{Outcome, Shell};
use super::variables::unknown_variable;
use crate::interop::forms::budget::STEP;
use crate::interop::forms::unknown;

/// What stands for arithmetic, which is not worked out.
pub const SUM: &str = "$((...))";

type Values = Vec<Rc<str>>;

fn name_of(parameter: &Parameter) -> String {
    match parameter {
        Parameter::Positional(number) => number.to_string(),
        Parameter::Special(_) => "@".into(),
        Parameter::Named(name)
        | Parameter::NamedWithIndex { name, .. }
        | Parameter::NamedWithAllIndices { name, .. } => name.clone(),
    }
}

impl Shell<'_, '_> {
    /// Nothing if the script has not set it.
    fn look_up(&mut self, parameter: &Parameter) -> Outcome<Option<Values>> {
        let join = |values: Values, joins: bool, gap: Rc<str>| match joins {
            true => vec![values.join(&gap.chars().take(1).collect::<String>()).into()],
            false => values,
        };
        let variable = self.variables.get(&*name_of(parameter)).cloned();
        self.budget
            .spend(variable.as_ref().map_or(0, |it| it.items.len()))?;
        let arguments = self.arguments.as_ref();
        let one = |value: Option<&Rc<str>>| value.map(|it| vec![it.clone()]);
        Ok(match parameter {
            Parameter::Positional(number) => arguments.and_then(|all| {
                // An unknown `"$@"` that was passed on may be any number of arguments.
                one(all
                    .get((*number as usize).checked_sub(1)?)
                    .filter(|it| unknown::label(it) != Some("$@")))
            }),
            Parameter::Special(SpecialParameter::AllPositionalParameters { concatenate }) => {
                arguments.map(|it| join(it.clone(), *concatenate, self.separators()))
            }
            Parameter::Special(SpecialParameter::PositionalParameterCount) => {
                let known =
                    arguments.filter(|all| all.iter().all(|it| unknown::label(it) != Some("$@")));
                known.map(|all| vec![all.len().to_string().into()])
            }
            Parameter::Special(_) => Some(vec![unknown::mark("$").into()]),
            Parameter::Named(_) => variable.and_then(|it| one(it.get("0"))),
            Parameter::NamedWithAllIndices { concatenate, .. } => variable.map(|it| {
                join(
                    it.items.iter().map(|(_, it)| it.clone()).collect(),
                    *concatenate,
                    self.separators(),
                )
            }),
            Parameter::NamedWithIndex { index, .. } => match variable {
                Some(variable) => match self.key(index, variable.has_names)? {
                    key if unknown::is_in(&key) => Some(vec![key.into()]),
                    key => one(variable.get(&key).or(variable.unknown_part())),
                },
                None => None,
            },
        })
    }

    /// A missing argument of a function, or a missing item of an array, is known to be empty.
    fn values(&mut self, parameter: &Parameter) -> Outcome<Values> {
        let name = name_of(parameter);
        let is_empty = match parameter {
            Parameter::Positional(_) => self
                .arguments
                .as_ref()
                .is_some_and(|all| all.iter().all(|it| unknown::label(it) != Some("$@"))),
            _ => self.variables.contains_key(&*name),
        };
        let missing = || {
            vec![if is_empty {
                "".into()
            } else {
                unknown_variable(&name).into()
            }]
        };
        Ok(self.look_up(parameter)?.unwrap_or_else(missing))
    }

    pub fn key(&mut self, index: &str, has_names: bool) -> Outcome<String> {
        let key = self.text(index)?;
        let is_plain = has_names || key.parse::<u32>().is_ok();
        Ok(if is_plain { key } else { unknown::mark(SUM) })
    }

    fn is_set(
        &mut self,
        parameter: &Parameter,
        test: &ParameterTestType,
    ) -> Outcome<Option<Values>> {
        let takes_empty = matches!(test, ParameterTestType::Unset);
        Ok(self
            .look_up(parameter)?
            .filter(|values| takes_empty || values.iter().any(|it| !it.is_empty())))
    }

    /// What the environment could override is taken to be its default.
    pub fn parameter(&mut self, expression: &ParameterExpr) -> Outcome<Values> {
        use ParameterExpr as Form;
        let or_empty = |word: &Option<String>| word.clone().unwrap_or_default();
        Ok(match expression {
            Form::Parameter {
                parameter,
                indirect: false,
            }
            | Form::IndicateErrorIfNullOrUnset {
                parameter,
                indirect: false,
                ..
            } => self.values(parameter)?,
            Form::UseDefaultValues {
                parameter,
                indirect: false,
                test_type,
                default_value,
            }
            | Form::AssignDefaultValues {
                parameter,
                indirect: false,
                test_type,
                default_value,
            } => match self.is_set(parameter, test_type)? {
                Some(values) => values,
                None => {
                    let default = self.text(&or_empty(default_value))?;
                    if let Form::AssignDefaultValues { .. } = expression {
                        self.set(&name_of(parameter), &default);
                    }
                    vec![default.into()]
                }
            },
            Form::UseAlternativeValue {
                parameter,
                indirect: false,
                test_type,
                alternative_value,
            } => match self.is_set(parameter, test_type)? {
                Some(values) if values.iter().any(|it| unknown::is_in(it)) => values,
                Some(_) => vec![self.text(&or_empty(alternative_value))?.into()],
                None => vec!["".into()],
            },
            Form::MemberKeys { variable_name, .. } => match self.variables.get(&**variable_name) {
                Some(variable) => variable.items.iter().map(|(key, _)| key.clone()).collect(),
                None => vec![unknown_variable(variable_name).into()],
            },
            Form::ParameterLength {
                parameter: parameter @ Parameter::NamedWithAllIndices { .. },
                ..
            } => {
                let values = self.values(parameter)?;
                vec![
                    values
                        .iter()
                        .find(|it| unknown::is_in(it))
                        .cloned()
                        .unwrap_or(values.len().to_string().into()),
                ]
            }
            Form::UppercasePattern {
                parameter,
                indirect: false,
                pattern: _,
            } => self.each(parameter, 1, &str::to_uppercase)?,
            Form::LowercasePattern {
                parameter,
                indirect: false,
                pattern: _,
            } => self.each(parameter, 1, &str::to_lowercase)?,
            Form::RemoveSmallestPrefixPattern {
                parameter,
                indirect: false,
                pattern,
            } => self.replace(parameter, &or_empty(pattern), ("^", ""), true, "", 1)?,
            Form::RemoveLargestPrefixPattern {
                parameter,
                indirect: false,
                pattern,
            } => self.replace(parameter, &or_empty(pattern), ("^", ""), false, "", 1)?,
            Form::RemoveSmallestSuffixPattern {
                parameter,
                indirect: false,
                pattern,
            } => self.replace(parameter, &or_empty(pattern), ("^(.*)", "$"), false, "", 1)?,
            Form::RemoveLargestSuffixPattern {
                parameter,
                indirect: false,
                pattern,
            } => self.replace(parameter, &or_empty(pattern), ("", "$"), false, "", 1)?,
            Form::ReplaceSubstring {
                parameter,
                indirect: false,
                pattern,
                replacement,
                match_kind,
            } => {
                let (around, most) = match match_kind {
                    SubstringMatchKind::Prefix => (("^", ""), 1),
                    SubstringMatchKind::Suffix => (("", "$"), 1),
                    SubstringMatchKind::FirstOccurrence => (("", ""), 1),
                    SubstringMatchKind::Anywhere => (("", ""), 0),
                };
                let replacement = self.text(&or_empty(replacement))?;
                self.replace(parameter, pattern, around, false, &replacement, most)?
            }
            _ => vec![unknown::mark("$(...)").into()],
        })
    }

    /// Changes each known value, at a cost of `weight` for each of its bytes.
    fn each(
        &mut self,
        parameter: &Parameter,
        weight: usize,
        change: &dyn Fn(&str) -> String,
    ) -> Outcome<Values> {
        let (values, budget) = (self.values(parameter)?, self.budget);
        let changed = |value: Rc<str>| {
            budget.spend(weight.saturating_mul(value.len() + 1))?;
            Ok(if unknown::is_in(&value) {
                value
            } else {
                change(&value).into()
            })
        };
        values.into_iter().map(changed).collect()
    }

    /// Replaces `most` matches, or with 0 all. What `around` captures before a match is kept.
    fn replace(
        &mut self,
        parameter: &Parameter,
        pattern: &str,
        around: (&str, &str),
        is_lazy: bool,
        new: &str,
        most: usize,
    ) -> Outcome<Values> {
        let pattern = self.pattern(pattern)?;
        let Some(regex) = self.glob(&pattern, around, is_lazy)? else {
            return Ok(vec![unknown_variable(&name_of(parameter)).into()]);
        };
        let new = format!("${{1}}{}", new.replace('$', "$$"));
        self.each(parameter, pattern.len() + new.len(), &|it| {
            regex.replacen(it, most, &*new).into()
        })
    }

    pub fn matches(&mut self, text: &str, pattern: &str) -> Outcome<Option<bool>> {
        let pattern = self.pattern(pattern)?;
        self.budget
            .spend(text.len().saturating_mul(pattern.len()))?;
        let regex = self.glob(&pattern, ("^", "$"), false)?;
        Ok(regex
            .filter(|_| pattern == "*" || !unknown::is_in(text))
            .map(|it| it.is_match(text)))
    }

    fn glob(
        &self,
        pattern: &str,
        (before, after): (&str, &str),
        is_lazy: bool,
    ) -> Outcome<Option<Regex>> {
        self.budget.spend(STEP * (STEP + pattern.len()))?;
        let (mut regex, mut letters, mut in_class) =
            (format!("(?s){before}"), pattern.chars(), false);
        while let Some(letter) = letters.next() {
            match letter {
                '*' if !in_class => regex += if is_lazy { ".*?" } else { ".*" },
                '?' if !in_class => regex.push('.'),
                '[' | ']' => {
                    in_class = letter == '[';
                    regex.push(letter);
                }
                '!' | '^' if in_class && regex.ends_with('[') => regex.push('^'),
                '-' if in_class => regex.push('-'),
                '(' => return Ok(None),
                '\\' => regex += &regex_lite::escape(&letters.next().unwrap_or(letter).to_string()),
                _ => regex += &regex_lite::escape(&letter.to_string()),
            }
        }
        Ok(Regex::new(&(regex + after))
            .ok()
            .filter(|_| !unknown::is_in(pattern)))
    }
}
