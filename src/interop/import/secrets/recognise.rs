//! What looks like a secret. Where it is in doubt, it is one: the import report can put it back.

use std::ops::Range;

/// A key that holds one of these names a secret.
const PARTS: [&str; 16] = [
    "dbpass",
    "encryptionkey",
    "signingkey",
    "sharedkey",
    "passw",
    "passphrase",
    "passcode",
    "pwd",
    "secret",
    "credential",
    "authoriz",
    "token",
    "apikey",
    "accesskey",
    "accountkey",
    "privatekey",
];
/// These only as whole words: `x-db-pass` and `dbPass`, but not `passenger`.
const WORDS: [&str; 6] = ["pass", "pw", "auth", "sig", "signature", "jwt"];
/// `scheme:ada@example.org` is an address, and no login.
const SCHEMES: [&str; 6] = ["mailto", "sip", "sips", "xmpp", "acct", "urn"];
/// A run of letters and digits this long in an address is taken for a token.
const TOKEN_LETTERS: usize = 20;

/// In a binding's arguments, `user` is a header to route by, and not a login.
pub fn names_a_secret(key: &str, in_binding: bool) -> bool {
    let mut spaced = String::with_capacity(key.len());
    for (letter, before) in key.chars().zip(" ".chars().chain(key.chars())) {
        if letter.is_ascii_uppercase() && before.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() {
            letter.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    let joined = spaced.replace(' ', "");
    let has = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    has(&PARTS)
        || spaced.split(' ').any(|word| WORDS.contains(&word))
        || !in_binding && has(&["user", "login"])
}

/// The name that ends where `text` does.
fn last_name(text: &str) -> &str {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "._-%".contains(letter);
    &text[text.trim_end_matches(is_in_name).len()..]
}

/// Where the passwords are in `Password=x;` and in `user:x@host`, in order.
pub fn password_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    if !text.contains(['=', '@']) {
        return spans;
    }
    // Up to here, it is known that no word has an `@` still to come.
    let mut searched = 0;
    for (at, sign) in text.match_indices(['=', ':']) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        if spans.last().is_some_and(|last| at < last.end) {
            continue;
        }
        if sign == "=" && names_a_secret(last_name(before.trim_end_matches(' ')), true) {
            let start = text.len() - after.trim_start_matches(' ').len();
            let end = start + value_length(&text[start..], text.contains(';'));
            spans.extend((start < end).then_some(start..end));
        } else if sign == ":" && at >= searched && !after.starts_with("//") {
            let user = last_name(before);
            if (user.is_empty() && !before.is_empty()) || SCHEMES.contains(&user) {
                continue;
            }
            let word = after.split(' ').next().unwrap_or_default();
            searched = at + word.len();
            let length = word
                .rfind('@')
                .filter(|length| *length > 0 && is_host(&word[length + 1..]) && !is_port(word));
            spans.extend(length.map(|length| at + 1..at + 1 + length));
        }
    }
    spans
}

/// Up to its closing quote or brace, or else to the next setting.
fn value_length(rest: &str, has_semicolons: bool) -> usize {
    let quoted = [('"', '"'), ('\'', '\''), ('{', '}')].into_iter();
    let mut quoted =
        quoted.filter_map(|(open, close)| Some(rest.strip_prefix(open)?.find(close)? + 2));
    let next = rest.find(if has_semicolons { ';' } else { '&' });
    quoted.next().or(next).unwrap_or(rest.len())
}

/// `order:created@v2` names a version.
fn is_host(name: &str) -> bool {
    let number = name.strip_prefix('v').unwrap_or(name);
    !number.bytes().all(|byte| byte.is_ascii_digit())
}

/// As in `example.org:8443/@ada`.
fn is_port(rest: &str) -> bool {
    rest.split_once('/')
        .is_some_and(|(port, _)| port.parse::<u16>().is_ok())
}

fn is_token(run: &str) -> bool {
    let digits = run.bytes().filter(u8::is_ascii_digit).count();
    run.len() >= TOKEN_LETTERS && digits >= 3 && digits < run.len()
}

pub fn holds_a_secret(text: &str) -> bool {
    let is_secret_address = |(_, rest): (&str, &str)| {
        let has_login = rest
            .split(['/', ' '])
            .next()
            .is_some_and(|host| host.contains('@'));
        has_login
            || rest.contains("key=")
            || rest
                .split(|it: char| !it.is_ascii_alphanumeric())
                .any(is_token)
    };
    // `"password": "x"` and `password: x`, as in a piece of configuration.
    let mut settings = text.match_indices(": ").chain(text.match_indices("\":"));
    let is_encoded = |rest: &str| {
        rest.len() >= 8
            && rest.len().is_multiple_of(4)
            && rest.contains(|it: char| !it.is_ascii_lowercase())
    };
    let lower = text.to_ascii_lowercase();
    [
        "eyJ",
        "-----BEGIN",
        "ghp_",
        "github_pat_",
        "glpat-",
        "xoxb-",
        "sk_live_",
    ]
    .iter()
    .any(|start| text.starts_with(start))
        || ["bearer ", "password:"]
            .iter()
            .any(|start| lower.starts_with(start))
        || lower.contains("--password ")
        || text.strip_prefix("Basic ").is_some_and(is_encoded)
        || !password_spans(text).is_empty()
        || text.split_once("://").is_some_and(is_secret_address)
        || settings.any(|(at, _)| names_a_secret(last_name(&text[..at]), true))
}
