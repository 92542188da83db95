//! YAML as a tree that keeps its lines. An alias shares its node, and is charged for its size.

use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value as Json;

use crate::broker::Map;
use crate::interop::forms::budget::{Budget, Excess, NESTING, STEP};
use crate::interop::forms::entry::Fields;

pub struct Node {
    pub line: usize,
    pub last_line: usize,
    pub value: Value,
    /// With every alias expanded.
    pub size: usize,
    depth: usize,
}

pub enum Value {
    Scalar(String, ScalarStyle),
    List(Vec<Rc<Node>>),
    /// Each value with its key and the key's line.
    Map(Vec<(Rc<str>, usize, Rc<Node>)>),
}

pub enum Fault {
    Syntax(String),
    Excess(Excess),
}

impl Node {
    fn new(line: usize, last_line: usize, value: Value) -> Self {
        let (mut size, mut depth) = (STEP, 0);
        let mut count = |bytes: usize, node: &Node| {
            size = size.saturating_add(bytes).saturating_add(node.size);
            depth = depth.max(node.depth + 1);
        };
        match &value {
            Value::Scalar(text, _) => size += text.len(),
            Value::List(items) => items.iter().for_each(|item| count(0, item)),
            Value::Map(pairs) => pairs.iter().for_each(|(key, _, it)| count(key.len(), it)),
        }
        Self {
            line,
            last_line,
            value,
            size,
            depth,
        }
    }

    pub fn pairs(&self) -> &[(Rc<str>, usize, Rc<Node>)] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Rc<Node>] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pair(key).map(|(_, node)| node)
    }

    /// The key's line, and its value.
    pub fn pair(&self, key: &str) -> Option<(usize, &Node)> {
        let (_, line, node) = self.pairs().iter().rfind(|(it, ..)| **it == *key)?;
        Some((*line, node))
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// `replace` may put something else in the place of whatever begins at a line.
    pub fn to_json(&self, replace: &dyn Fn(usize) -> Option<Json>) -> Json {
        let child = |line, node: &Node| replace(line).unwrap_or_else(|| node.to_json(replace));
        match &self.value {
            Value::Scalar(text, ScalarStyle::Plain) => plain_scalar(text),
            Value::Scalar(text, _) => text.as_str().into(),
            Value::List(items) => items.iter().map(|it| child(it.line, it)).collect(),
            Value::Map(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|(key, line, it)| (key.to_string(), child(*line, it)));
                pairs.collect::<Fields>().into()
            }
        }
    }
}

/// As Kubernetes reads it, for which `yes` and `off` are booleans and `1_000` is a number.
fn plain_scalar(text: &str) -> Json {
    let number = || {
        let digits = text.strip_prefix('+').unwrap_or(text);
        let is_numeric = digits.starts_with(|it: char| it.is_ascii_digit() || it == '-');
        is_numeric.then(|| digits.replace('_', "").parse().ok().map(Json::Number))?
    };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Json::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => true.into(),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => false.into(),
        _ => number().unwrap_or_else(|| text.into()),
    }
}

/// A list or map whose end has not come yet.
struct Open {
    line: usize,
    anchor: usize,
    is_map: bool,
    children: Vec<Rc<Node>>,
}

impl Open {
    fn close(self, last_line: usize) -> Node {
        if !self.is_map {
            return Node::new(self.line, last_line, Value::List(self.children));
        }
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        for pair in self.children.chunks_exact(2) {
            let (key, value) = (&pair[0], &pair[1]);
            match &key.value {
                // Later pairs win, so what is merged in goes first, its first map last.
                Value::Scalar(text, ScalarStyle::Plain) if text == "<<" => {
                    let maps = value.items().iter().rev().chain([value]);
                    merged.extend(maps.flat_map(|map| map.pairs().iter().cloned()));
                }
                _ => own.push((
                    key.text().unwrap_or_default().into(),
                    key.line,
                    value.clone(),
                )),
            }
        }
        merged.append(&mut own);
        Node::new(self.line, last_line, Value::Map(merged))
    }
}

/// The documents of a text. An error comes with its line.
pub fn parse(
    text: &str,
    lines_before: usize,
    budget: &Budget,
) -> Result<Vec<Rc<Node>>, (usize, Fault)> {
    let (mut documents, mut open) = (Vec::new(), Vec::<Open>::new());
    let mut anchors: Map<usize, Rc<Node>> = Map::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let fault = match error.info() {
                "recursion limit exceeded" => Fault::Excess(Excess::Nesting),
                cause => Fault::Syntax(cause.into()),
            };
            (lines_before + error.marker().line(), fault)
        })?;
        let line = lines_before + span.start.line();
        let past = |excess| (line, Fault::Excess(excess));
        budget.spend(STEP).map_err(past)?;
        let (anchor, node) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() == NESTING {
                    return Err(past(Excess::Nesting));
                }
                let is_map = matches!(event, Event::MappingStart(..));
                open.push(Open {
                    line,
                    anchor,
                    is_map,
                    children: Vec::new(),
                });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                Some(ended) => (ended.anchor, Rc::new(ended.close(line))),
                None => continue,
            },
            Event::Scalar(text, style, anchor, tag) => {
                // A block's text begins below its `|` or `>`.
                let line =
                    line + usize::from(matches!(style, ScalarStyle::Literal | ScalarStyle::Folded));
                let is_text =
                    tag.is_some_and(|tag| tag.suffix == "str") && style == ScalarStyle::Plain;
                let style = if is_text {
                    ScalarStyle::DoubleQuoted
                } else {
                    style
                };
                (
                    anchor,
                    Rc::new(Node::new(
                        line,
                        lines_before + span.end.line(),
                        Value::Scalar(text.into(), style),
                    )),
                )
            }
            Event::Alias(anchor) => {
                let cyclic = || {
                    (
                        line,
                        Fault::Syntax("an alias is inside its own anchor".into()),
                    )
                };
                let node = anchors.get(&anchor).ok_or_else(cyclic)?;
                // Each expanded node is later a JSON value, which takes far more than its text.
                budget.spend(node.size.saturating_mul(4)).map_err(past)?;
                (0, node.clone())
            }
            _ => continue,
        };
        if open.len() + node.depth > NESTING {
            return Err(past(Excess::Nesting));
        }
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        open.last_mut()
            .map_or(&mut documents, |it| &mut it.children)
            .push(node);
    }
    Ok(documents)
}
