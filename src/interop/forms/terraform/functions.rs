//! The functions that people build names and collections with. Any other gives an unknown.

use std::rc::Rc;

use regex_lite::Regex;

use super::value::{Fault, Outcome, Pairs, Value};
use crate::broker::Set;
use crate::interop::forms::budget::{Budget, Excess, REPEATS, STEP};
use crate::interop::forms::yaml;

pub fn call(name: &str, arguments: &[Value], budget: &Budget) -> Outcome {
    let call = Call {
        name,
        arguments,
        budget,
    };
    // These are called once for each instance, on the whole collection, and do not go through it.
    if !["lookup", "element", "length", "contains"].contains(&name) {
        budget.spend(
            arguments
                .iter()
                .fold(0, |sum, it| it.size().saturating_add(sum)),
        )?;
    }
    call.on_collections()
}

struct Call<'a> {
    name: &'a str,
    arguments: &'a [Value],
    budget: &'a Budget,
}

impl Call<'_> {
    fn invalid(&self) -> Fault {
        Fault::Invalid(format!("{}()", self.name))
    }

    fn unknown(&self) -> Fault {
        Fault::Unknown(format!("{}()", self.name))
    }

    fn at(&self, index: usize) -> Outcome<&Value> {
        self.arguments.get(index).ok_or_else(|| self.invalid())
    }

    fn text(&self, index: usize) -> Outcome<Rc<str>> {
        self.at(index)?.text()
    }

    fn items(&self, index: usize) -> Outcome<&[Value]> {
        self.at(index)?.items()
    }

    fn joined(&self) -> Outcome<Vec<Value>> {
        let lists = self.arguments.iter().map(Value::items);
        Ok(lists.collect::<Outcome<Vec<_>>>()?.concat())
    }

    fn position(&self) -> Outcome<Option<usize>> {
        let wanted = self.at(1)?.known()?;
        for (index, item) in self.items(0)?.iter().enumerate() {
            let is_equal = match (item.known()?, wanted) {
                (Value::Text(item), Value::Text(wanted)) => {
                    self.budget.spend(1 + item.len() / STEP)?;
                    item == wanted
                }
                _ => {
                    self.budget
                        .spend(item.size().saturating_add(wanted.size()))?;
                    item.equals(wanted)?
                }
            };
            if is_equal {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn on_collections(&self) -> Outcome {
        let list = |items: Vec<Value>| Value::from(items);
        Ok(match self.name {
            "sensitive" | "nonsensitive" | "tomap" => self.at(0)?.clone(),
            "tolist" => list(self.items(0)?.to_vec()),
            "toset" => Value::set(self.items(0)?),
            "setunion" => Value::set(&self.joined()?),
            "sort" => {
                let mut texts = self
                    .items(0)?
                    .iter()
                    .map(Value::text)
                    .collect::<Outcome<Vec<_>>>()?;
                texts.sort();
                list(texts.into_iter().map(Value::Text).collect())
            }
            "concat" => list(self.joined()?),
            "list" => list(self.arguments.to_vec()),
            "reverse" => list(self.items(0)?.iter().rev().cloned().collect()),
            "keys" => list(
                self.at(0)?
                    .pairs()?
                    .keys()
                    .cloned()
                    .map(Value::Text)
                    .collect(),
            ),
            "values" => list(self.at(0)?.pairs()?.values().cloned().collect()),
            "contains" => Value::Bool(self.position()?.is_some()),
            "index" => Value::Number(self.position()?.ok_or_else(|| self.invalid())?.into()),
            "length" => Value::Number(match self.at(0)?.known()? {
                Value::Text(text) => text.chars().count().into(),
                Value::Map(pairs) => pairs.content.len().into(),
                other => other.items()?.len().into(),
            }),
            "lookup" => match self.at(0)?.known()?.member(self.at(1)?) {
                Err(Fault::Invalid(_)) => self.at(2)?.clone(),
                member => member?,
            },
            "element" => {
                let (items, index) = (self.items(0)?, self.at(1)?.index()?);
                items[index
                    .checked_rem(items.len())
                    .ok_or_else(|| self.invalid())?]
                .clone()
            }
            "one" => match self.items(0)? {
                [] => Value::Null,
                [only] => only.clone(),
                _ => return Err(self.invalid()),
            },
            "slice" => {
                let part = self
                    .items(0)?
                    .get(self.at(1)?.index()?..self.at(2)?.index()?);
                list(part.ok_or_else(|| self.invalid())?.to_vec())
            }
            "coalesce" | "coalescelist" => {
                let is_given = |it: &&Value| {
                    !is_blank(it)
                        && !it
                            .items()
                            .is_ok_and(|it| it.is_empty() && self.name != "coalesce")
                };
                self.arguments
                    .iter()
                    .find(is_given)
                    .ok_or_else(|| self.invalid())?
                    .clone()
            }
            "compact" => list(
                self.items(0)?
                    .iter()
                    .filter(|it| !is_blank(it))
                    .cloned()
                    .collect(),
            ),
            "distinct" => {
                let mut seen = Set::default();
                list(
                    self.items(0)?
                        .iter()
                        .filter(|it| seen.insert(it.to_json()))
                        .cloned()
                        .collect(),
                )
            }
            "flatten" => {
                let mut flat = Vec::new();
                flatten(self.items(0)?, &mut flat);
                list(flat)
            }
            "merge" => {
                let mut merged = Pairs::new();
                for map in self.arguments.iter().filter(|it| !it.is_null()) {
                    merged.extend(map.pairs()?.clone());
                }
                merged.into()
            }
            "zipmap" => {
                let pairs = self.items(0)?.iter().zip(self.items(1)?);
                pairs
                    .map(|(key, it)| Ok((key.spelled()?, it.clone())))
                    .collect::<Outcome<Pairs>>()?
                    .into()
            }
            "map" => {
                let pairs = self.arguments.chunks_exact(2);
                pairs
                    .map(|it| Ok((it[0].spelled()?, it[1].clone())))
                    .collect::<Outcome<Pairs>>()?
                    .into()
            }
            "setproduct" => self.product()?,
            "range" => self.range()?,
            _ => return self.on_scalars(),
        })
    }

    fn on_scalars(&self) -> Outcome {
        let decoded = |json: Option<serde_json::Value>| {
            json.as_ref().map(Value::from).ok_or_else(|| self.invalid())
        };
        Ok(match self.name {
            "tostring" | "tonumber" | "tobool" if self.at(0)?.is_null() => Value::Null,
            "tostring" => Value::Text(self.at(0)?.spelled()?),
            "tonumber" => Value::number(self.at(0)?.float()?),
            "tobool" => Value::Bool(self.at(0)?.flag()?),
            "floor" => Value::number(self.at(0)?.float()?.floor()),
            "ceil" => Value::number(self.at(0)?.float()?.ceil()),
            "min" | "max" => {
                let numbers = self
                    .arguments
                    .iter()
                    .map(Value::float)
                    .collect::<Outcome<Vec<_>>>()?;
                let best = numbers.into_iter().reduce(if self.name == "min" {
                    f64::min
                } else {
                    f64::max
                });
                Value::number(best.ok_or_else(|| self.invalid())?)
            }
            // JSON is YAML too, and only what it decodes to matters here.
            "jsonencode" | "yamlencode" => self.at(0)?.to_json().to_string().into(),
            "jsondecode" => decoded(yaml::decode_json(&self.at(0)?.spelled()?, self.budget)?)?,
            "yamldecode" => decoded(yaml::decode(&self.at(0)?.spelled()?, self.budget)?)?,
            "lower" => self.text(0)?.to_lowercase().into(),
            "upper" => self.text(0)?.to_uppercase().into(),
            "trimspace" => self.at(0)?.spelled()?.trim().into(),
            "chomp" => self.at(0)?.spelled()?.trim_end_matches(['\r', '\n']).into(),
            "trim" | "trimprefix" | "trimsuffix" | "startswith" | "endswith" | "strcontains" => {
                let (text, part) = (&*self.text(0)?, &*self.text(1)?);
                match self.name {
                    "trim" => {
                        let letters: Set<char> = part.chars().collect();
                        text.trim_matches(|it| letters.contains(&it)).into()
                    }
                    "trimprefix" => text.strip_prefix(part).unwrap_or(text).into(),
                    "trimsuffix" => text.strip_suffix(part).unwrap_or(text).into(),
                    "startswith" => Value::Bool(text.starts_with(part)),
                    "endswith" => Value::Bool(text.ends_with(part)),
                    _ => Value::Bool(text.contains(part)),
                }
            }
            "substr" => {
                let (text, offset) = (self.text(0)?, self.at(1)?.float()?);
                let start = if offset < 0.0 {
                    text.chars().count() as f64 + offset
                } else {
                    offset
                };
                let length = self
                    .at(2)?
                    .index()
                    .or_else(|_| self.at(2)?.float().map(|_| usize::MAX))?;
                text.chars()
                    .skip(start as usize)
                    .take(length)
                    .collect::<String>()
                    .into()
            }
            "split" => {
                let (gap, text) = (self.text(0)?, self.text(1)?);
                self.budget.spend(text.len().saturating_mul(STEP))?;
                let parts = text
                    .split(&*gap)
                    .filter(|it| !gap.is_empty() || !it.is_empty());
                parts.map(Value::from).collect::<Vec<_>>().into()
            }
            "join" => {
                let parts = self
                    .items(1)?
                    .iter()
                    .map(Value::spelled)
                    .collect::<Outcome<Vec<_>>>()?;
                let gap = self.at(0)?.spelled()?;
                self.budget.spend(parts.len().saturating_mul(gap.len()))?;
                parts.join(&gap).into()
            }
            "replace" => self.replace()?.into(),
            "format" => self
                .format(self.arguments.get(1..).unwrap_or_default())?
                .into(),
            "formatlist" => {
                let given = self.arguments.get(1..).unwrap_or_default();
                let rows = given
                    .iter()
                    .find_map(|it| it.items().ok())
                    .map_or(1, <[_]>::len);
                let row = |row| {
                    given
                        .iter()
                        .map(|it| {
                            it.items()
                                .ok()
                                .and_then(|it| it.get(row))
                                .unwrap_or(it)
                                .clone()
                        })
                        .collect::<Vec<_>>()
                };
                (0..rows)
                    .map(|index| Ok(self.format(&row(index))?.into()))
                    .collect::<Outcome<Vec<_>>>()?
                    .into()
            }
            _ => return Err(self.unknown()),
        })
    }

    fn product(&self) -> Outcome {
        let mut rows = vec![Vec::new()];
        for factor in self.arguments {
            let items = factor.items()?;
            let count = rows.len().saturating_mul(items.len());
            if count > REPEATS {
                return Err(Excess::Repeats.into());
            }
            self.budget.spend(
                count
                    .saturating_mul(self.arguments.len())
                    .saturating_mul(STEP),
            )?;
            let extended =
                |row: &Vec<Value>, item: &Value| row.iter().chain([item]).cloned().collect();
            rows = rows
                .iter()
                .flat_map(|row| items.iter().map(move |it| extended(row, it)))
                .collect();
        }
        Ok(rows.into_iter().map(Value::from).collect::<Vec<_>>().into())
    }

    fn range(&self) -> Outcome {
        let numbers = self
            .arguments
            .iter()
            .map(Value::float)
            .collect::<Outcome<Vec<_>>>()?;
        let (start, end, step) = match numbers[..] {
            [end] => (0.0, end, end.signum()),
            [start, end] => (start, end, (end - start).signum()),
            [start, end, step] if step != 0.0 => (start, end, step),
            _ => return Err(self.invalid()),
        };
        let count = ((end - start) / step).ceil() as usize;
        if count > REPEATS {
            return Err(Excess::Repeats.into());
        }
        self.budget.spend(count * STEP)?;
        Ok((0..count)
            .map(|it| Value::number(start + step * it as f64))
            .collect::<Vec<_>>()
            .into())
    }

    fn replace(&self) -> Outcome<String> {
        let (text, old, new) = (self.text(0)?, self.text(1)?, self.text(2)?);
        let longest = (text.len() + 1).saturating_mul(new.len() + 1);
        match old.strip_prefix('/').and_then(|it| it.strip_suffix('/')) {
            Some(pattern) => {
                self.budget.spend(
                    longest
                        .saturating_mul(text.len() + pattern.len())
                        .saturating_add(1_000),
                )?;
                let pattern = regex_lite::RegexBuilder::new(pattern)
                    .size_limit(50_000)
                    .build();
                let pattern: Regex = pattern.map_err(|_| self.unknown())?;
                Ok(pattern.replace_all(&text, &*new).into())
            }
            None => {
                self.budget
                    .spend(text.matches(&*old).count().saturating_mul(new.len()))?;
                Ok(text.replace(&*old, &new))
            }
        }
    }

    /// `%s`, `%v`, `%d`, `%03d` and `%%`.
    fn format(&self, values: &[Value]) -> Outcome<String> {
        let pattern = self.text(0)?;
        self.budget.spend(
            values
                .iter()
                .fold(pattern.len(), |sum, it| sum.saturating_add(it.size())),
        )?;
        let (mut written, mut rest, mut values) = (String::new(), &*pattern, values.iter());
        while let Some((before, verb)) = rest.split_once('%') {
            written += before;
            let digits = verb.len()
                - verb
                    .trim_start_matches(|it: char| it.is_ascii_digit())
                    .len();
            let mut next = || values.next().ok_or_else(|| self.invalid());
            match (&verb[..digits], verb[digits..].chars().next()) {
                ("", Some('%')) => written.push('%'),
                ("", Some('s' | 'v' | 'd')) => written += &next()?.spelled()?,
                (width, Some('d')) if width.len() == 2 && width.starts_with('0') => {
                    let width = width.parse().unwrap_or(0);
                    written += &format!("{:0width$}", next()?.index()?);
                }
                _ => return Err(self.unknown()),
            }
            rest = &verb[digits + 1..];
        }
        Ok(written + rest)
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || matches!(value, Value::Text(text) if text.is_empty())
}

fn flatten(items: &[Value], flat: &mut Vec<Value>) {
    for item in items {
        match item {
            Value::List(inner) | Value::Set(inner) => flatten(&inner.content, flat),
            _ => flat.push(item.clone()),
        }
    }
}
