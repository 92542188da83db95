//! Edits of arguments, and of a policy's definition.

use super::{ANY, Number, whole};
use crate::broker::{Table, Text, Value, set_argument};

#[derive(Clone)]
pub enum TableEdit {
    /// `None` removes it.
    Set(&'static str, Option<Value>),
    Number(&'static str, Number),
    /// The table that a form showed, and what the user made of it. Only the difference is written,
    /// as the form may stand for several nodes.
    Rewrite(Table, Table),
    /// The headers that a binding matches. Its `x-match` stays, unless they have one.
    Conditions(Table),
}

impl TableEdit {
    pub fn match_mode(mode: Text) -> Self {
        Self::Set("x-match", Some(Value::Text(mode)))
    }

    pub(in crate::editor) fn apply(self, table: &mut Table) -> Result<(), String> {
        match self {
            Self::Set(name, value) => set_argument(table, name, value),
            Self::Number(name, number) => table.set(name, whole(number, ANY)?.map(Value::Int)),
            Self::Rewrite(before, after) => {
                for (name, _) in before.iter().chain(after.iter()) {
                    if before.get(name) != after.get(name) {
                        table.set(name, after.get(name).cloned());
                    }
                }
            }
            Self::Conditions(mut pairs) => {
                if pairs.get("x-match").is_none() {
                    pairs.set("x-match", table.remove("x-match"));
                }
                *table = pairs;
            }
        }
        Ok(())
    }
}
