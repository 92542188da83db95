//! Runtime parameters. Their values are where addresses and logins live, so of those only an
//! operator policy and the name of the exchange that a shovel drains are read.

use super::entry::{Entry, text_of};
use super::report::Section;
use super::spelling::field;
use super::topology::Builder;
use crate::analysis::Part;
use crate::broker::PolicyTier;
use crate::document::code;
use crate::document::json::ReadError;

pub fn read(builder: &mut Builder, entry: &mut Entry) -> Result<Part, ReadError> {
    let (component, name) = (entry.text("component")?, entry.text("name")?);
    let (name, value) = (name.unwrap_or_default(), field(entry.json, "value"));
    let sentence = match (component.as_deref().unwrap_or_default(), value) {
        ("operator_policy", Some(value)) => {
            entry.json = value;
            let known = ["pattern", "apply-to", "priority", "definition"];
            entry.introduce(format!("operator policy {}", code(&name)), &known);
            return builder.set_policy(PolicyTier::Operator, name, entry);
        }
        ("shovel", _) => {
            let drained = value.and_then(|it| text_of(field(it, "src-exchange")?));
            builder
                .unseen
                .extend(drained.map(|name| entry.scrubber.name(&name)));
            "Shovels, which move messages between queues, were left out".into()
        }
        ("vhost-limits", _) => "Limits on the virtual host were left out".into(),
        (other, _) if other.starts_with("federation") => "Federation was left out".into(),
        (other, _) => format!("Parameters of {} were left out", code(other)),
    };
    entry
        .notes
        .add(Section::NotSimulated, &sentence, code(&name));
    Ok(Part::Other)
}
