//! Definitions as Terraform for the `rabbitmq` provider, laid out as `terraform fmt` would.

use serde_json::Value as Json;

use super::{Names, prepare, quoted, unsaid};
use crate::broker::Map;
use crate::document::Document;
use crate::interop::forms::entry::{Entry, Kind};
use crate::interop::forms::operator::through_go;
use crate::interop::forms::terraform::provider::{RESOURCES, as_sent, field_name};

const PREAMBLE: &str = r#"# The provider reads RABBITMQ_ENDPOINT, RABBITMQ_USERNAME and RABBITMQ_PASSWORD.
terraform {
  required_providers {
    rabbitmq = {
      source = "cyrilgdn/rabbitmq"
    }
  }
}
"#;

/// The resource that declares each name, by kind, virtual host and name.
type Addresses = Map<(Kind, String, String), String>;

pub fn to_terraform(documents: &[&Document]) -> String {
    let (mut hcl, entries) = prepare(documents);
    hcl += PREAMBLE;
    let (mut names, mut addresses) = (Names::default(), Addresses::default());
    for resource in &RESOURCES {
        for entry in entries.iter().filter(|entry| entry.kind == resource.kind) {
            let name = names.of(entry, "_");
            let (block, block_attributes) = resource.block;
            let takes_json = matches!(entry.kind, Kind::Queue | Kind::Binding);
            let sent = |attribute: &str, table: &Json| match takes_json {
                true => through_go(table),
                false => as_sent(attribute, &as_text(table)),
            };
            hcl += &format!(
                "\n{}resource \"{}\" \"{name}\" {{\n",
                unsaid(entry, sent, ""),
                resource.name
            );
            hcl += &aligned(&attributes(entry, resource.attributes, &addresses), "  ");
            if !block.is_empty() {
                let lines = aligned(&attributes(entry, block_attributes, &addresses), "    ");
                hcl += &format!("\n  {block} {{\n{lines}  }}\n");
            }
            hcl += "}\n";
            let key = (entry.kind, entry.text("vhost"), entry.text("name"));
            addresses.insert(key, format!("{}.{name}.name", resource.name));
        }
    }
    hcl
}

/// A name that another resource declares is a reference, so that Terraform creates that one first.
fn attributes(entry: &Entry, names: &[&str], addresses: &Addresses) -> Vec<(String, String)> {
    let attribute = |name: &&str| {
        let value = entry.get(field_name(name))?;
        let declared = |kind, vhost| addresses.get(&(kind, vhost, entry.text(name))).cloned();
        let reference = match *name {
            "vhost" => declared(Kind::Vhost, String::new()),
            "destination" => declared(entry.destination_kind(), entry.text("vhost")),
            "source" => declared(Kind::Exchange, entry.text("vhost")),
            _ => None,
        };
        Some(match value.as_object() {
            Some(table) if table.is_empty() && *name == "arguments" => return None,
            Some(table)
                if names.contains(&"arguments_json") && !table.values().all(Json::is_string) =>
            {
                (
                    "arguments_json".into(),
                    format!("jsonencode({})", map(value)),
                )
            }
            Some(_) => (name.to_string(), map(&as_text(value))),
            None => (
                name.to_string(),
                reference.unwrap_or_else(|| expression(value)),
            ),
        })
    };
    names.iter().filter_map(attribute).collect()
}

/// What a map of text can hold of a table. The provider takes a list of nodes with commas.
fn as_text(table: &Json) -> Json {
    let mut pairs = table.as_object().cloned().unwrap_or_default();
    if let Some(Json::Array(nodes)) = pairs.get("ha-params") {
        let nodes: Vec<_> = nodes.iter().filter_map(Json::as_str).collect();
        pairs.insert("ha-params".into(), nodes.join(",").into());
    }
    pairs.retain(|_, value| value.is_string() || value.is_number() || value.is_boolean());
    pairs.into()
}

fn map(table: &Json) -> String {
    let pairs = table.as_object().into_iter().flatten();
    let pairs: Vec<_> = pairs
        .map(|(key, value)| (string(key), expression(value)))
        .collect();
    if pairs.is_empty() {
        "{}".into()
    } else {
        format!("{{\n{}}}", aligned(&pairs, "  "))
    }
}

fn expression(value: &Json) -> String {
    match value {
        Json::String(text) => string(text),
        Json::Array(items) => format!(
            "[{}]",
            items.iter().map(expression).collect::<Vec<_>>().join(", ")
        ),
        Json::Object(fields) if !fields.is_empty() => {
            let pairs: Vec<_> = fields
                .iter()
                .map(|(key, it)| format!("{} = {}", string(key), expression(it)))
                .collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

/// With its `{` escaped, neither `${` nor `%{` begins a template.
fn string(text: &str) -> String {
    quoted(text, |before, letter| {
        letter == '{' && matches!(before, '$' | '%')
    })
}

/// The `=` of one-line attributes stand under each other. One that spans lines comes last.
fn aligned(attributes: &[(String, String)], indent: &str) -> String {
    let one_line = attributes.iter().filter(|(_, value)| !value.contains('\n'));
    let widest = one_line
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0);
    let line = |(name, value): &(String, String)| {
        let width = if value.contains('\n') {
            0
        } else {
            widest.min(200)
        };
        format!(
            "{indent}{name:width$} = {}\n",
            value.replace('\n', &format!("\n{indent}"))
        )
    };
    attributes.iter().map(line).collect()
}
