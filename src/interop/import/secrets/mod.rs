//! Keeps logins and addresses out of the drawing, which ends up in links and in storage.

mod recognise;
mod removed;

use recognise::{holds_a_secret, names_a_secret, password_spans};
#[cfg(feature = "tools")]
pub use removed::number_alike;
pub use removed::{Removed, hide_in, holds_placeholder};

use crate::broker::{ARGUMENTS, Map, Table, Text, Value, ValueType};
use crate::document::code;
use crate::document::json::value_to_json;

const PLACEHOLDER: &str = "(removed ";

/// Whether its value is a name or a routing key, and so has to stay equal to it.
fn is_reference(key: &str) -> bool {
    ARGUMENTS.iter().any(|row| {
        matches!(row.value, ValueType::Exchange | ValueType::RoutingKey) && key.ends_with(row.key())
    })
}

/// `amqp://user:password@host?query#fragment` as `amqp://host`, wherever it stands in a name or key.
pub fn without_logins(text: &str) -> Text {
    // A web address is a common name for a type of message.
    if !text.contains("://")
        || text.starts_with("http") && !text.contains('@') && !holds_a_secret(text)
    {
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

fn is_placeholder(text: &str) -> bool {
    let number = text
        .strip_prefix(PLACEHOLDER)
        .and_then(|rest| rest.strip_suffix(')'));
    number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Replaces secrets with numbered placeholders, so that values that differed still differ.
#[derive(Default)]
pub struct Scrubber {
    places: Map<Text, usize>,
    removed: Vec<Removed>,
}

/// Where a value is.
#[derive(Clone, Copy)]
struct Site<'a> {
    owner: &'a str,
    key: &'a str,
    /// There, `user` and a plain address are headers to route by.
    in_binding: bool,
    under_secret_key: bool,
}

impl Scrubber {
    pub fn into_removed(self) -> Vec<Removed> {
        self.removed
    }

    /// Replaces only the passwords in a name or key, so that the rest still tells what it is.
    pub fn name(&mut self, text: &Text) -> Text {
        let spans = password_spans(text);
        if spans.is_empty() {
            return text.clone();
        }
        let (mut kept, mut done) = (String::new(), 0);
        for span in spans
            .into_iter()
            .filter(|span| !text[span.start..].starts_with(PLACEHOLDER))
        {
            if span.start >= done {
                kept += &text[done..span.start];
                done = span.end;
                kept += &self.hide(text[span].into(), "a password in a name or key".into());
            }
        }
        (kept + &text[done..]).into()
    }

    pub fn table(&mut self, table: &Table, in_binding: bool, owner: &str) -> Table {
        self.entries(
            table,
            Site {
                owner,
                key: "",
                in_binding,
                under_secret_key: false,
            },
        )
    }

    fn entries(&mut self, table: &Table, site: Site) -> Table {
        let entries = table.iter().map(|(key, value)| {
            let shown = self.text(
                key,
                Site {
                    key: "a key",
                    under_secret_key: false,
                    ..site
                },
            );
            let under_secret_key = site.under_secret_key || names_a_secret(key, site.in_binding);
            let value = match value {
                Value::Text(name) if !under_secret_key && is_reference(key) => {
                    Value::Text(self.name(&without_logins(name)))
                }
                _ => self.value(
                    value,
                    Site {
                        key: &code(&shown),
                        under_secret_key,
                        ..site
                    },
                ),
            };
            (shown, value)
        });
        entries.collect::<Vec<_>>().into()
    }

    fn value(&mut self, value: &Value, site: Site) -> Value {
        match value {
            Value::Text(text) => Value::Text(self.text(text, site)),
            Value::Int(_) if site.under_secret_key => {
                Value::Text(self.hide(value.clone(), site.describe()))
            }
            Value::Table(table) => Value::Table(self.entries(table, site)),
            Value::List(items) => {
                Value::List(items.iter().map(|it| self.value(it, site)).collect())
            }
            _ => value.clone(),
        }
    }

    fn text(&mut self, text: &Text, site: Site) -> Text {
        let is_address = !site.in_binding && text.contains("://");
        match (site.under_secret_key || is_address || holds_a_secret(text)) && !is_placeholder(text)
        {
            true => self.hide(Value::Text(text.clone()), site.describe()),
            false => text.clone(),
        }
    }

    fn hide(&mut self, value: Value, place: String) -> Text {
        let next = self.removed.len();
        let index = *self
            .places
            .entry(value_to_json(&value).to_string().into())
            .or_insert(next);
        if index == next {
            let placeholder = format!("{PLACEHOLDER}{})", next + 1).into();
            self.removed.push(Removed {
                placeholder,
                place,
                value,
            });
        }
        self.removed[index].placeholder.clone()
    }
}

impl Site<'_> {
    fn describe(self) -> String {
        format!("{} of {}", self.key, self.owner)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::document::saved::to_text;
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
        for key in [
            "X-Api-Key",
            "api_key",
            "apiKey",
            "db_pwd",
            "Authorization",
            "x-db-pass",
            "dbPass",
            "x-auth-token",
        ] {
            let table = Table::from(vec![(key.into(), "s3cret".into())]);
            let scrubbed = Scrubber::default().table(&table, true, "");
            assert_eq!(scrubbed.text(key), Some("(removed 1)"));
        }
    }

    #[test]
    fn secrets_go_and_harmless_header_values_stay() {
        for (value, is_secret) in [
            ("Server=db;User Id=ada;Password=s3cret;", true),
            ("host=db pwd = s3cret", true),
            ("AccountKey=s3cret;EndpointSuffix=x", true),
            ("{\"password\": \"s3cret\"}", true),
            ("ada:s3cret@db.internal:5432", true),
            ("ada:p@ss/word@db", true),
            ("https://ada:s3cret@example.org/a", true),
            ("https://t0ken@example.org/a", true),
            ("https://example.org/a?access_token=s3cret", true),
            ("https://example.org/a?sv=1&sig=s3cret", true),
            (
                "https://hooks.example.org/T01/B02/x7Kq9ZpL2mN8vR4tY6wB3cD5",
                true,
            ),
            ("bearer s3cret", true),
            ("Basic YWRhOnMzY3JldA==", true),
            (":s3cret@redis:6379", true),
            ("adé:s3cret@h", true),
            ("run --password s3cret", true),
            ("Basic plan", false),
            ("order:created@v2", false),
            ("https://example.org:8443/@ada", false),
            ("https://schemas.example.org/orders/v2/OrderPlaced", false),
            ("https://example.org/a?type=order&v=2#top", false),
            ("urn:message:Shop:OrderPlaced", false),
            ("ada@example.org", false),
            ("mailto:ada@example.org", false),
            ("passenger=1;bypass=no", false),
            ("password.reset", false),
        ] {
            let table = Table::from(vec![("source".into(), value.into())]);
            let scrubbed = Scrubber::default().table(&table, true, "");
            assert_eq!(scrubbed != table, is_secret, "{value}");
        }
        for key in [
            "passenger",
            "x-bypass",
            "author",
            "user",
            "routing-key",
            "x-partition-key",
        ] {
            let table = Table::from(vec![(key.into(), "a".into())]);
            assert_eq!(Scrubber::default().table(&table, true, ""), table, "{key}");
        }
    }

    #[test]
    fn a_quoted_password_goes_whole() {
        for password in ["'a;s3cret'", "{a;s3cret}", "a&s3cret"] {
            let name = Scrubber::default().name(&format!("Password={password};x").into());
            assert_eq!(&*name, "Password=(removed 1);x");
        }
    }

    #[test]
    fn a_password_leaves_a_name_and_can_be_put_back() {
        let names = [
            "sync ada:s3cret@db",
            "sync ada:other@db",
            "to Server=db;Password=s3cret;x",
        ];
        let queues = names.map(|name| json!({"name": name, "arguments": {"x-db-pass": 1234}}));
        let binding = json!({"source": "amq.match", "destination": names[0], "routing_key": names[2], "arguments": {"x-token": "t0ken"}});
        let imported = import(&json!({"queues": queues, "bindings": [binding]}), None).unwrap();
        let mut document = imported.document;
        let shown = to_text(&document)
            + &imported.report.lines().concat()
            + &imported.report.written.unwrap().to_json().to_string();
        for secret in ["s3cret", "other", "1234", "t0ken"] {
            assert!(!shown.contains(secret), "{secret} in {shown}");
        }
        for removed in &imported.report.removed {
            assert!(removed.is_in(&document));
            removed.put_back(&mut document);
            assert!(!removed.is_in(&document));
        }
        let queues: Vec<_> = document
            .queues()
            .map(|(_, node, it)| (&*node.name, it.arguments.int("x-db-pass")))
            .collect();
        assert_eq!(queues, names.map(|name| (name, Some(1234))));
        let binding = document.bindings.values().next().unwrap();
        assert_eq!(
            (&*binding.key, binding.arguments.text("x-token")),
            (names[2], Some("t0ken"))
        );
    }
}
