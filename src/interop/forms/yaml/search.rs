//! Finds a topology anywhere in YAML: operator resources, definitions and scripts, as values or as
//! text, at any depth. So ConfigMaps, Secrets and any chart's values need no rule of their own.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use saphyr_parser::ScalarStyle;
use serde_json::Value as Json;

use super::template::{self, Template};
use super::tree::{self, Fault, Node, Value};
use super::{may_hold_topology, read, read_text};
use crate::document::code;
use crate::document::json::ReadError;
use crate::interop::forms::definitions::{self, LISTED, Trust};
use crate::interop::forms::entry::Fields;
use crate::interop::forms::found::Found;
use crate::interop::forms::source::{Origin, Place};
use crate::interop::forms::{operator, recognise, script, unknown};

pub struct Search<'a, 'f> {
    template: &'a Template,
    origin: Origin,
    found: &'a mut Found<'f>,
    /// Compose writes a shell's `$` as `$$`.
    is_compose: bool,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(template: &'a Template, origin: Origin, found: &'a mut Found<'f>) -> Self {
        Self {
            template,
            origin,
            found,
            is_compose: false,
        }
    }

    pub fn document(&mut self, text: &str, lines_before: usize) -> Result<(), ReadError> {
        match tree::parse(text, lines_before, self.found.budget) {
            Ok(roots) => roots.iter().try_for_each(|root| {
                self.is_compose = root.get("services").is_some();
                self.visit(root, "", false)
            }),
            Err((line, Fault::Excess(excess))) => {
                Err(self.found.refusal(excess, self.origin.at(line)))
            }
            Err((line, Fault::Syntax(cause))) => {
                let lower = text.to_ascii_lowercase();
                let matters = ["rabbit", "vhost", "\"queues\""]
                    .iter()
                    .any(|it| lower.contains(it))
                    && may_hold_topology(text);
                if matters || self.origin.depth == 0 && self.found.sources.len() == 1 {
                    let note = if unknown::is_in(text) {
                        "This template cannot be read before it is filled in. Render it, as with `helm template`, and open the result.".into()
                    } else if text.trim_start().starts_with('{') {
                        format!("This is not valid JSON, so it was left out: {cause}.")
                    } else {
                        format!("This document is not valid YAML, so it was left out: {cause}.")
                    };
                    self.found.note(self.origin.at(line), note);
                }
                Ok(())
            }
        }
    }

    fn visit(&mut self, node: &Node, key: &str, is_base64: bool) -> Result<(), ReadError> {
        let text = |key| node.get(key).and_then(Node::text).unwrap_or_default();
        let (group, kind) = (text("apiVersion"), text("kind"));
        if group.starts_with("rabbitmq.com/")
            && node.get("spec").is_some()
            && operator::declares(kind)
        {
            return self.resource(node, kind);
        }
        if group.contains("rabbitmq") && ["Queue", "Exchange", "Binding"].contains(&kind) {
            self.found
                .unread("A resource of another operator", self.origin.at(node.line));
        }
        if self.definitions(node, key)? || self.command(node, key)? {
            return Ok(());
        }
        match &node.value {
            Value::Scalar(text, style) => {
                let origin = self
                    .origin
                    .embedded(node.line, *style == ScalarStyle::Literal);
                self.scalar(node, text, origin, key, is_base64)
            }
            Value::List(items) => items.iter().try_for_each(|it| self.visit(it, key, false)),
            Value::Map(pairs) => pairs.iter().try_for_each(|(key, _, value)| {
                let holds_base64 = kind == "Secret" && &**key == "data" || &**key == "binaryData";
                self.visit(value, key, is_base64 || holds_base64)
            }),
        }
    }

    /// A node as JSON. What a template's condition decides within it is unknown.
    fn json(&self, node: &Node, line: usize) -> Json {
        let undecided = |inner| {
            let condition = self.template.condition_over(inner).filter(|it| *it > line);
            condition.map(|_| unknown::mark("template").into())
        };
        node.to_json(&undecided)
    }

    fn note_condition(&mut self, line: usize) {
        if let Some(condition) = self.template.condition_over(line) {
            let note = "What follows hangs on a template's condition or loop. It is drawn as if that ran once.";
            self.found.note(self.origin.at(condition), note.into());
        }
    }

    fn note_insertions(&mut self, first: usize, last: usize) {
        for line in self.template.insertions(first, last) {
            let reason = "it cannot be worked out from these files";
            self.found.left_out(
                self.origin.at(*line),
                "What the template inserts here",
                reason,
            );
        }
    }

    fn resource(&mut self, node: &Node, kind: &str) -> Result<(), ReadError> {
        let (line, spec) = node
            .pair("spec")
            .map_or((node.line, None), |(line, it)| (line, Some(it)));
        self.note_condition(line);
        self.note_insertions(line, spec.map_or(line, |it| it.last_line));
        let json = spec.map_or(Json::Null, |it| self.json(it, line));
        let named_at = spec.and_then(name_line).unwrap_or(node.line);
        operator::read(kind, json, self.origin.at(named_at), self.found)
    }

    /// Definitions as YAML's own lists, or as the pieces of JSON that some charts join.
    fn definitions(&mut self, node: &Node, key: &str) -> Result<bool, ReadError> {
        let lists = || {
            LISTED
                .iter()
                .filter_map(|kind| Some((kind.list(), node.pair(kind.list())?)))
        };
        if lists().next().is_none() {
            return Ok(false);
        }
        let (mut file, mut places) = (Fields::new(), Vec::new());
        for (name, (line, list)) in lists() {
            let (json, lines) = self.entries(list, line)?;
            file.insert(name.into(), json);
            places.push((name, line, lines));
        }
        let has_vhosts = |it: &Json| {
            it.as_array()
                .is_some_and(|it| it.iter().any(|it| it.get("vhost").is_some()))
        };
        let is_broker_like = file.values().any(has_vhosts) && !file.values().any(has_own_fields);
        let is_named = key.to_ascii_lowercase().contains("definition");
        for name in definitions::VERSIONS
            .iter()
            .chain(&["original_vhost_name", "users"])
        {
            file.extend(
                node.get(name)
                    .map(|it| (name.to_string(), self.json(it, it.line))),
            );
        }
        let file = Json::Object(file);
        if !definitions::are(&file) {
            return Ok(false);
        }
        if !(is_named
            || is_broker_like
            || key.is_empty() && self.template.text.trim_start().starts_with('{'))
        {
            let Some((_, line, _)) = places
                .iter()
                .find(|(name, ..)| ["queues", "exchanges"].contains(name))
            else {
                return Ok(false);
            };
            self.found.unread(
                "A list of queues or exchanges in an application's or a chart's own form",
                self.origin.at(*line),
            );
            return Ok(true);
        }
        for (_, (line, list)) in lists() {
            self.note_insertions(line, list.last_line);
            for entry in list.items() {
                self.note_condition(entry.line);
            }
        }
        let origin = self.origin;
        let place = |list: &str, index: usize| -> Place {
            let listed = places.iter().find(|(name, ..)| *name == list);
            origin.at(listed.map_or(node.line, |(_, line, lines)| {
                *lines.get(index).unwrap_or(line)
            }))
        };
        definitions::read(file, &place, Trust::Checked, self.found)?;
        Ok(true)
    }

    /// A list's entries, and the line of each.
    fn entries(&mut self, list: &Node, line: usize) -> Result<(Json, Vec<usize>), ReadError> {
        self.found.spend(list.size, self.origin.at(line))?;
        let each = |list: &Node| {
            let entries = list.items().iter();
            let lines = entries.clone().map(|it| name_line(it).unwrap_or(it.line));
            (
                entries.map(|it| self.json(it, it.line)).collect(),
                lines.collect(),
            )
        };
        let piece = list.text().map(str::trim_start);
        Ok(match (&list.value, piece) {
            (Value::List(_), _) => each(list),
            (_, Some("")) => (Json::Null, Vec::new()),
            (_, Some(piece)) if piece.starts_with(['{', '[']) => {
                let piece = template::mark_variables(piece);
                let whole = if piece.starts_with('{') {
                    format!("[{piece}]")
                } else {
                    piece
                };
                match tree::parse(&whole, list.line - 1, self.found.budget).as_deref() {
                    Ok([parsed]) => each(parsed),
                    _ => (self.json(list, line), Vec::new()),
                }
            }
            _ => (self.json(list, line), Vec::new()),
        })
    }

    /// A container's command, written as a list of words.
    fn command(&mut self, node: &Node, key: &str) -> Result<bool, ReadError> {
        let lists = match key {
            "command" | "entrypoint" | "test" => [Some(node), None],
            _ if node.get("args").is_some() => [node.get("command"), node.get("args")],
            _ => return Ok(false),
        };
        let words = lists
            .into_iter()
            .flatten()
            .flat_map(Node::items)
            .filter_map(|it| it.text());
        if !words.clone().any(script::is_tool) {
            return Ok(false);
        }
        // In double quotes, Kubernetes' `$(NAME)` and Compose's `${NAME}` are unknown to a shell too.
        let quote = |word: &str| format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\""));
        let quoted: Vec<_> = words.map(quote).collect();
        let line = lists
            .into_iter()
            .flatten()
            .next()
            .map_or(node.line, |it| it.line);
        script::read_embedded(
            &quoted.join(" "),
            self.origin.embedded(line, false),
            self.found,
        )?;
        Ok(true)
    }

    fn scalar(
        &mut self,
        node: &Node,
        text: &str,
        origin: Origin,
        key: &str,
        is_base64: bool,
    ) -> Result<(), ReadError> {
        let decoded = is_base64
            .then(|| STANDARD.decode(text.replace(char::is_whitespace, "")).ok())
            .flatten();
        let decoded = decoded.as_deref().map(String::from_utf8_lossy);
        let (text, origin) = match &decoded {
            Some(text) => (
                text.trim_start_matches('\u{feff}'),
                self.origin.embedded(node.line, false),
            ),
            None => (text, origin),
        };
        let start = text.trim_start();
        let is_named = key.contains("def") && (key.ends_with(".json") || is_base64);
        if start.starts_with('{') && may_hold_topology(text) {
            let entries_before = self.found.entry_count();
            read_text(text, origin, self.found)?;
            if self.found.entry_count() > entries_before {
                self.note_condition(node.line);
                self.note_template_within(node);
            }
        } else if text.contains('\n') && may_hold_topology(text) && recognise::is_yaml(text) {
            read(text, origin, self.found)?;
        } else if script::declares(text) && !["description", "message", "summary"].contains(&key) {
            self.note_condition(node.line);
            self.note_template_within(node);
            let text = if self.is_compose {
                text.replace("$$", "$")
            } else {
                text.into()
            };
            script::read_embedded(&text, origin, self.found)?;
        } else if is_named && !start.starts_with(['{', '[', '/']) {
            let inserted = self.template.insertions(node.line, node.last_line + 1);
            let reason = match unknown::label(text) {
                Some(label) => format!("it {}", unknown::because(label)),
                None if !inserted.is_empty() => "a template inserts it".into(),
                None if start.is_empty() => return Ok(()),
                None => "it is not JSON, and may be encrypted".into(),
            };
            self.found
                .left_out(origin.place, &code(&unknown::stand_in(key)), &reason);
        }
        Ok(())
    }

    fn note_template_within(&mut self, node: &Node) {
        self.note_insertions(node.line, node.last_line.saturating_sub(1));
        (node.line..node.last_line).for_each(|line| self.note_condition(line));
    }
}

fn name_line(entry: &Node) -> Option<usize> {
    entry
        .pair("name")
        .or(entry.pair("source"))
        .map(|(line, _)| line)
}

/// Whether a list's entries say more than definitions can, such as bindings within a queue.
fn has_own_fields(list: &Json) -> bool {
    let entries = list.as_array().into_iter().flatten();
    let mut keys = entries.filter_map(Json::as_object).flat_map(|it| it.keys());
    keys.any(|key| {
        [
            "bindings",
            "binding",
            "exchange",
            "queue",
            "queues",
            "state",
            "routing_keys",
            "routingKeys",
        ]
        .contains(&&**key)
    })
}
