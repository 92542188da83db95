//! Keeps logins and addresses out of the drawing, which ends up in links and in storage.

use crate::broker::{ARGUMENTS, Map, Table, Text, Value, ValueType};

const PLACEHOLDER: &str = "(removed ";

/// A key that holds one of these names a secret, wherever it is.
const SECRET_WORDS: [&str; 8] = [
    "passw",
    "pwd",
    "secret",
    "credential",
    "authoriz",
    "api-key",
    "api_key",
    "apikey",
];

/// Whether its value is a name or a routing key, and so has to stay equal to it.
fn is_reference(key: &str) -> bool {
    ARGUMENTS.iter().any(|row| {
        matches!(row.value, ValueType::Exchange | ValueType::RoutingKey) && key.ends_with(row.key())
    })
}

/// `amqp://user:password@host?query#fragment` as `amqp://host`, wherever it stands in a name or key.
pub fn without_logins(text: &str) -> Text {
    if !text.contains("://") {
        return text.into();
    }
    let words: Vec<String> = text.split(' ').map(bare_address).collect();
    words.join(" ").into()
}

fn bare_address(word: &str) -> String {
    let Some((scheme, rest)) = word.split_once("://") else {
        return word.into();
    };
    let (address, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
    let mut parts = vec![scheme];
    parts.extend(
        address
            .split("://")
            .filter_map(|part| part.rsplit('@').next()),
    );
    // The `?` or `#` may be within a password, and then what looks like the host is its start.
    if query.contains('@') {
        parts.pop();
        parts.push("");
    }
    parts.join("://")
}

/// Replaces secrets with numbered placeholders, so that values that differed still differ.
#[derive(Default)]
pub struct Scrubber {
    numbers: Map<Text, usize>,
}

impl Scrubber {
    /// In a binding's arguments, `user` is a header to route by, and not a login.
    pub fn table(&mut self, table: &Table, of_binding: bool) -> Table {
        self.entries(table, of_binding, false)
    }

    fn entries(&mut self, table: &Table, of_binding: bool, secret: bool) -> Table {
        let entries = table.iter().map(|(key, value)| {
            let secret = secret || names_a_secret(key, of_binding);
            let value = match value {
                Value::Text(name) if !secret && is_reference(key) => {
                    Value::Text(without_logins(name))
                }
                _ => self.value(value, of_binding, secret),
            };
            (self.text(key, false), value)
        });
        entries.collect::<Vec<_>>().into()
    }

    fn value(&mut self, value: &Value, of_binding: bool, secret: bool) -> Value {
        match value {
            Value::Text(text) => Value::Text(self.text(text, secret)),
            Value::Int(number) if secret => {
                Value::Text(self.text(&number.to_string().into(), true))
            }
            Value::Table(table) => Value::Table(self.entries(table, of_binding, secret)),
            Value::List(items) => {
                let items = items.iter().map(|it| self.value(it, of_binding, secret));
                Value::List(items.collect())
            }
            _ => value.clone(),
        }
    }

    fn text(&mut self, text: &Text, secret: bool) -> Text {
        let is_placeholder = text
            .strip_prefix(PLACEHOLDER)
            .and_then(|rest| rest.strip_suffix(')'))
            .is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
        if is_placeholder || !(secret || text.contains("://")) {
            return text.clone();
        }
        let next = self.numbers.len() + 1;
        let number = self.numbers.entry(text.clone()).or_insert(next);
        format!("{PLACEHOLDER}{number})").into()
    }
}

fn names_a_secret(key: &str, of_binding: bool) -> bool {
    let key = key.to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
    has(&SECRET_WORDS) || !of_binding && has(&["user", "token", "login"])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::interop::import;

    #[test]
    fn an_address_keeps_only_its_host_and_path() {
        for (written, expected) in [
            ("why? a.#", "why? a.#"),
            ("to amqp://h/v?password=s3cret now?", "to amqp://h/v now?"),
            ("amqp://ada:s3cret@h#s3cret", "amqp://h"),
            ("amqp://a:b@h,amqp://c:d@i", "amqp://h,amqp://i"),
            ("amqp://h?next=http://i&password=s3cret", "amqp://h"),
            ("amqp://h?user=a@b&password=s3cret", "amqp://"),
            ("amqp://ada:s3#cret@h", "amqp://"),
        ] {
            assert_eq!(&*without_logins(written), expected);
        }
    }

    #[test]
    fn a_removed_query_is_reported() {
        let file = json!({"queues": [{"name": "amqp://h?password=s3cret"}]});
        assert_eq!(
            import(&file, None).unwrap().report.lines(),
            ["Repaired: A login, query or fragment was removed from a name or key (`amqp://h`)."]
        );
    }

    #[test]
    fn keys_and_passwords_are_secret_even_in_a_binding() {
        for key in ["X-Api-Key", "api_key", "apiKey", "db_pwd", "Authorization"] {
            let table = Table::from(vec![(key.into(), "s3cret".into())]);
            let scrubbed = Scrubber::default().table(&table, true);
            assert_eq!(scrubbed.text(key), Some("(removed 1)"));
        }
    }
}
