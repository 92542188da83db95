//! Expectations as JSON: a message, and `reaches`. A drawing and a file of them have the same.

use serde_json::Value as Json;

use super::fields::Fields;
use super::repair::Repairs;
use super::{ReadError, draft_to_json};
use crate::broker::Text;
use crate::document::{Expectation, limits};

pub fn read(top: &mut Fields, repairs: &mut Repairs) -> Result<Vec<Expectation>, ReadError> {
    let mut expectations = Vec::new();
    for json in top.list("expectations", limits::EXPECTATIONS)? {
        let mut fields = Fields::new(json, format!("expectation {}", expectations.len() + 1))?;
        let exchange = fields.short_text("exchange", "")?;
        expectations.push(Expectation {
            message: fields.draft(exchange)?,
            reaches: reaches(&mut fields)?,
        });
        fields.finish(repairs);
    }
    Ok(expectations)
}

pub fn reaches(fields: &mut Fields) -> Result<Vec<Text>, ReadError> {
    let names = fields.required("reaches")?.as_array();
    let names = names.and_then(|all| all.iter().map(|it| Some(it.as_str()?.into())).collect());
    names.ok_or_else(|| fields.must_be("reaches", "a list of the names of queues"))
}

pub fn to_json(expectation: &Expectation) -> Json {
    let mut json = draft_to_json(&expectation.message);
    json["exchange"] = (&*expectation.message.exchange).into();
    json["reaches"] = expectation.reaches.iter().map(|name| &**name).collect();
    json
}

/// The file that the command's `--expect` takes.
pub fn to_text(expectations: &[Expectation]) -> String {
    super::pretty::text(&expectations.iter().map(to_json).collect())
}
