//! Names and values as literals, so that whatever they hold stays data.

use crate::broker::{Table, Value};

/// Whether a character would end a line, or hide or reorder the text around it.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(letter, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A string literal on one line, which JSON, Python, JavaScript and Go all read alike.
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            '\n' => literal += "\\n",
            _ if is_unprintable(letter) => literal += &format!("\\u{:04x}", letter as u32),
            _ => literal.push(letter),
        }
    }
    literal + "\""
}

/// For a comment or a label, which a line break would end. Joiners and direction marks stay, since
/// Persian, Hebrew and emoji are spelled with them.
pub fn one_line(text: &str) -> String {
    let is_spelling = |letter| matches!(letter, '\u{200c}'..='\u{200f}' | '\u{2060}');
    text.replace(|it| is_unprintable(it) && !is_spelling(it), "\u{fffd}")
}

/// How a language spells what differs between them.
pub struct Syntax {
    void: &'static str,
    flags: [&'static str; 2],
    list: [&'static str; 2],
    table: &'static str,
    integer: [&'static str; 2],
}

pub const JSON: Syntax = Syntax {
    void: "null",
    flags: ["false", "true"],
    list: ["[", "]"],
    table: "{",
    integer: ["", ""],
};

impl Syntax {
    pub fn flag(&self, flag: bool) -> &'static str {
        self.flags[usize::from(flag)]
    }

    pub fn table(&self, table: &Table) -> String {
        let pairs = table.iter();
        let pairs = pairs.map(|(name, value)| format!("{}: {}", quoted(name), self.value(value)));
        format!("{}{}}}", self.table, pairs.collect::<Vec<_>>().join(", "))
    }

    fn value(&self, value: &Value) -> String {
        match value {
            Value::Void => self.void.into(),
            Value::Bool(flag) => self.flag(*flag).into(),
            Value::Int(number) => format!("{}{number}{}", self.integer[0], self.integer[1]),
            // Always with a point or an exponent, so that it stays a double.
            Value::Float(number) => serde_json::Value::from(*number).to_string(),
            Value::Text(text) => quoted(text),
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.value(item)).collect();
                format!("{}{}{}", self.list[0], items.join(", "), self.list[1])
            }
            Value::Table(table) => self.table(table),
        }
    }
}
