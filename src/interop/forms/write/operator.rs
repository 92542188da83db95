//! Definitions as resources of the Messaging Topology Operator.

use serde_json::Value as Json;

use super::{Names, literal, prepare, unsaid};
use crate::document::Document;
use crate::interop::forms::entry::Kind;
use crate::interop::forms::operator::{RESOURCES, through_go};

pub fn to_operator(documents: &[&Document]) -> String {
    let (mut yaml, entries) = prepare(documents);
    yaml += "# Set each rabbitmqClusterReference to the name of your RabbitmqCluster.\n";
    let mut names = Names::default();
    for resource in &RESOURCES {
        for entry in entries.iter().filter(|entry| entry.kind == resource.kind) {
            let name = literal(&names.of(entry, "-").into());
            yaml += &format!(
                "---\napiVersion: rabbitmq.com/v1beta1\nkind: {}\nmetadata:\n  name: {name}\nspec:\n",
                resource.name
            );
            let mut written = entry.clone();
            if entry.kind == Kind::Queue
                && let Some(Json::Object(arguments)) = written.fields.get_mut("arguments")
                && arguments
                    .get("x-queue-type")
                    .is_some_and(|kind| kind.is_string() && kind != "")
            {
                let kind = arguments.remove("x-queue-type");
                written.set("type", kind);
            }
            yaml += &unsaid(entry, |_, table| through_go(table), "  ");
            for (key, field) in resource.fields {
                match written.get(field) {
                    Some(Json::Object(table)) if !table.is_empty() => {
                        yaml += &format!("  {key}:\n");
                        for (name, value) in table {
                            yaml += &format!("    {}: {}\n", mapping_key(name), literal(value));
                        }
                    }
                    Some(Json::Object(_)) if *key == "arguments" => {}
                    Some(value) => yaml += &format!("  {key}: {}\n", literal(value)),
                    None => {}
                }
            }
            yaml += "  rabbitmqClusterReference:\n    name: rabbitmq\n";
        }
    }
    yaml
}

/// A word with a dash in it is text to every YAML, as `on` and `null` are not.
fn mapping_key(name: &str) -> String {
    let is_plain = name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.contains('-')
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '-');
    match literal(&name.into()) {
        _ if is_plain => name.into(),
        // A key on its value's line may be 1,024 characters long at most.
        long if long.len() > 1_000 => format!("? {long}\n    "),
        quoted => quoted,
    }
}
