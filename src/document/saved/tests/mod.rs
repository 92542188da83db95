mod frozen;
mod frozen_2;
mod properties;
mod repairs;

use super::*;

const SAMPLE: &str = include_str!("../samples/every-field.json");

/// Reads a drawing from its fields, written with `'` for `"`.
fn read(fields: &str) -> Result<Restored, ReadError> {
    from_text(&format!("{{'amqp_playground': 1, {fields}}}").replace('\'', "\""))
}
