//! One declaration, with the fields that it has in definitions.

use serde_json::Value as Json;

use super::source::Place;
use super::unknown;
use crate::document::code;
use crate::document::json::table_from_json;
use crate::document::limits::NAME_BYTES;
use crate::interop::import::spelling::{alike, flag_of, without_logins};

pub type Fields = serde_json::Map<String, Json>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Vhost,
    Exchange,
    Queue,
    Binding,
    Policy,
    OperatorPolicy,
    /// A shovel or the like, of which only the name is kept.
    Parameter,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Vhost => "virtual host",
            Self::Exchange => "exchange",
            Self::Queue => "queue",
            Self::Binding => "binding",
            Self::Policy => "policy",
            Self::OperatorPolicy => "operator policy",
            Self::Parameter => "parameter",
        }
    }

    /// The list of a definitions file that holds it.
    pub(super) fn list(self) -> &'static str {
        match self {
            Self::Vhost => "vhosts",
            Self::Exchange => "exchanges",
            Self::Queue => "queues",
            Self::Binding => "bindings",
            Self::Policy => "policies",
            Self::OperatorPolicy | Self::Parameter => "parameters",
        }
    }

    /// The fields without which it cannot be drawn.
    fn required(self) -> &'static [&'static str] {
        match self {
            Self::Binding => &["source", "destination"],
            Self::Policy | Self::OperatorPolicy => &["name", "pattern"],
            _ => &["name"],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    pub fields: Fields,
    pub place: Place,
    /// A broker gets it just as it is written, so a quoted flag or number is for Check to find.
    pub(super) keeps_types: bool,
}

impl Entry {
    /// From a JSON object, in which `null` is as good as absent.
    pub(super) fn new(kind: Kind, object: Json, place: Place) -> Self {
        let mut fields = match object {
            Json::Object(fields) => fields,
            _ => Fields::new(),
        };
        fields.retain(|_, value| !value.is_null());
        Self {
            kind,
            fields,
            place,
            keeps_types: false,
        }
    }

    /// A field under any spelling that the importer takes.
    pub fn get(&self, name: &str) -> Option<&Json> {
        let similar = || Some(self.fields.iter().find(|(key, _)| alike(key, name))?.1);
        self.fields.get(name).or_else(similar)
    }

    /// A name or key as the importer reads it. A missing one is empty.
    pub fn text(&self, name: &str) -> String {
        match self.get(name) {
            Some(Json::String(text)) => without_logins(text).to_string(),
            Some(Json::Number(number)) => number.to_string(),
            _ => String::new(),
        }
    }

    /// Nothing if its file names none.
    pub fn vhost(&self) -> Option<String> {
        let field = if self.kind == Kind::Vhost {
            "name"
        } else {
            "vhost"
        };
        self.get(field).map(|_| self.text(field))
    }

    /// What a binding leads to.
    pub fn destination_kind(&self) -> Kind {
        match self
            .text("destination_type")
            .trim()
            .eq_ignore_ascii_case("exchange")
        {
            true => Kind::Exchange,
            false => Kind::Queue,
        }
    }

    pub(super) fn set(&mut self, name: &str, value: impl Into<Json>) {
        self.fields.insert(name.into(), value.into());
    }

    /// Sets the fields of `defaults` that it lacks.
    pub(super) fn default_to(&mut self, defaults: Json) {
        for (key, value) in Self::new(self.kind, defaults, self.place).fields {
            self.fields.entry(key).or_insert(value);
        }
    }

    pub(super) fn set_argument(&mut self, name: &str, value: Option<Json>) {
        if let (Some(Json::Object(arguments)), Some(value)) =
            (self.fields.get_mut("arguments"), value)
        {
            arguments.insert(name.into(), value);
        }
    }

    /// ``The queue `orders` ``
    pub(super) fn subject(&self) -> String {
        let shown = |name| {
            let text = unknown::stand_in(&self.text(name));
            code(&text.chars().take(NAME_BYTES).collect::<String>())
        };
        let noun = self.kind.noun();
        match self.kind {
            _ if self.get(self.kind.required()[0]).is_none() => format!("This {noun}"),
            Kind::Binding => format!(
                "The binding from {} to {}",
                shown("source"),
                shown("destination")
            ),
            _ => format!("The {noun} {}", shown("name")),
        }
    }

    /// Takes out whatever is unknown, and says what it took. An error is the reason why nothing
    /// can be drawn, which the importer would otherwise refuse the whole topology for.
    pub(super) fn resolve(&mut self) -> Result<Vec<String>, String> {
        if let Some(name) = self
            .kind
            .required()
            .iter()
            .find(|it| self.get(it).is_none())
        {
            return Err(format!("it has no `{name}`"));
        }
        let mut remarks = Vec::new();
        for (key, mut value) in std::mem::take(&mut self.fields) {
            if self.resolve_field(&key, &mut value, &mut remarks)? {
                self.fields.insert(key, value);
            }
        }
        Ok(remarks)
    }

    /// Whether the field stays.
    fn resolve_field(
        &self,
        key: &str,
        value: &mut Json,
        remarks: &mut Vec<String>,
    ) -> Result<bool, String> {
        let is = |names: &[&str]| names.iter().any(|name| alike(name, key));
        let is_table = is(&["arguments", "definition"]);
        let is_flag = is(&["durable", "auto_delete", "internal"]);
        let field = code(&unknown::stand_in(key));
        // Each of a binding's arguments changes what it matches, so none can be done without.
        if let (true, Json::Object(table)) = (is_table && self.kind != Kind::Binding, &mut *value) {
            let had_any = !table.is_empty();
            table.retain(|key, value| {
                let label = unknown::label(key).or_else(|| unknown::label_within(value));
                let key = || code(&without_logins(&unknown::stand_in(key)));
                remarks.extend(
                    label.map(|it| {
                        format!("is drawn without {}: it {}", key(), unknown::because(it))
                    }),
                );
                label.is_none()
            });
            if had_any && table.is_empty() && is(&["definition"]) {
                return Err(
                    "nothing in its `definition` can be worked out from these files".into(),
                );
            }
        }
        if let Some(label) = unknown::label_within(value) {
            let reason = format!("its {field} {}", unknown::because(label));
            let needs_stand_in = is(&["vhost"])
                || self.kind == Kind::Vhost && is(&["name"])
                || self.kind == Kind::Exchange && is(&["type"]);
            match value.as_str().map(unknown::stand_in) {
                Some(shown) if needs_stand_in => {
                    remarks.push(format!("is drawn with a stand-in: {reason}"));
                    *value = shown.into();
                }
                _ if self.kind == Kind::Binding
                    || is(&["name", "pattern", "apply-to", "definition"]) =>
                {
                    return Err(reason);
                }
                _ => {
                    remarks.push(format!("is drawn with a broker's default: {reason}"));
                    return Ok(false);
                }
            }
        }
        let text = match &*value {
            Json::String(text) => Some(text.clone()),
            Json::Number(number) => Some(number.to_string()),
            _ => None,
        };
        let written = (self.keeps_types && !is_table).then(|| value.clone());
        let must_be = |what: &str| format!("its {field} must be {what}");
        if is_flag && !value.is_boolean() {
            let flag = text.as_deref().and_then(flag_of);
            *value = flag.ok_or_else(|| must_be("true or false"))?.into();
        } else if is(&["priority"]) {
            let number = text.and_then(|text| text.trim().parse::<i64>().ok());
            *value = number.ok_or_else(|| must_be("a whole number"))?.into();
        } else if is_table && value.as_array().is_none_or(|items| !items.is_empty()) {
            if !value.is_object() {
                return Err(must_be("a JSON object, such as `{\"x-max-length\": 10}`"));
            }
            table_from_json(value)
                .map_err(|cause| format!("its {field} cannot be read: {cause}"))?;
        } else if is(&["destination_type"]) {
            let kind = text.unwrap_or_default().trim().to_ascii_lowercase();
            if kind != "queue" && kind != "exchange" {
                return Err(must_be("`queue` or `exchange`"));
            }
        } else if is(&[
            "name",
            "vhost",
            "source",
            "destination",
            "routing_key",
            "type",
            "apply-to",
            "pattern",
        ]) {
            let text = text.ok_or_else(|| must_be("text"))?;
            if text.len() > NAME_BYTES && !is(&["pattern"]) {
                return Err(must_be(&format!("at most {NAME_BYTES} bytes long")));
            }
            *value = text.into();
        }
        if let Some(written) = written {
            *value = written;
        }
        Ok(true)
    }
}
