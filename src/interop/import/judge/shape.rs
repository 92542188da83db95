//! What a field must look like.

use serde_json::Value as Json;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Text,
    Flag,
    Number,
    Object,
    /// An object without `null` in it, or the `[]` of old brokers.
    Arguments,
    List,
}

/// Fields and their shapes. A name that ends in `?` may be left out.
pub type Form = &'static [(&'static str, Shape)];

fn has_null(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.iter().any(has_null),
        Json::Object(fields) => fields.values().any(has_null),
        _ => value.is_null(),
    }
}

impl Shape {
    fn fits(self, value: &Json) -> bool {
        match self {
            Self::Text => value.is_string(),
            Self::Flag => value.is_boolean(),
            Self::Number => value.is_number(),
            Self::Object => value.is_object(),
            Self::Arguments => value.is_object() && !has_null(value) || value.is_array(),
            Self::List => value.is_array(),
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Text => "text in quotes",
            Self::Flag => "`true` or `false`, without quotes",
            Self::Number => "a number, without quotes",
            Self::Object => "an object",
            Self::Arguments => "an object, with no `null` in it",
            Self::List => "a list",
        }
    }
}

/// A sentence about the first field that is missing or has another shape.
pub fn misfit(json: &Json, form: Form) -> Option<String> {
    form.iter().find_map(|(spelled, shape)| {
        let name = spelled.trim_end_matches('?');
        match json.get(name) {
            None if name.len() == spelled.len() => Some(format!("`{name}` is missing.")),
            Some(value) if !shape.fits(value) => {
                Some(format!("`{name}` must be {}.", shape.describe()))
            }
            _ => None,
        }
    })
}
