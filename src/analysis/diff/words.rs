//! Each change as a sentence.

use super::{DeadLetterChange, Recreation, RoutingChange, SettingChange};
use crate::analysis::expect::queue_names;
use crate::broker::{Message, Value};
use crate::document::json::show_value;
use crate::document::{code, message_name};

fn named(message: &Message) -> String {
    message_name(&message.routing_key, &message.headers)
}

impl RoutingChange {
    pub fn sentence(&self) -> String {
        let verb = if self.gained { "now" } else { "no longer" };
        format!(
            "{} {verb} gets {}.",
            code(&self.queue),
            named(&self.witness)
        )
    }
}

impl DeadLetterChange {
    pub fn sentence(&self) -> String {
        let (queue, example) = (code(&self.queue), named(&self.witness));
        let (before, after) = (queue_names(&self.before), queue_names(&self.after));
        format!(
            "Dead letters of {queue}, such as {example}, went to {before} and now go to {after}."
        )
    }
}

impl SettingChange {
    pub fn sentence(&self) -> String {
        let shown = |value: &Option<Value>| match value {
            Some(value) => code(&show_value(value)),
            None => "not set".into(),
        };
        let (kind, subject, setting) = (self.kind, code(&self.subject), code(&self.setting));
        let (before, after) = (shown(&self.before), shown(&self.after));
        format!("{setting} of the {kind} {subject} was {before}, and is now {after}.")
    }
}

impl Recreation {
    pub fn sentence(&self) -> String {
        let lost = if self.kind == "queue" {
            "its messages and bindings"
        } else {
            "its bindings"
        };
        format!("{} It has to be deleted first, with {lost}.", self.reason)
    }
}
