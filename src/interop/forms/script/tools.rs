//! The command lines of `rabbitmqadmin`, in both its generations, and of `rabbitmqctl`.

use serde_json::{Value as Json, json};

use super::changes::Change;
use super::shell::{Outcome, Shell, Status};
use crate::broker::Map;
use crate::document::code;
use crate::interop::forms::entry::{Entry, Kind};
use crate::interop::forms::source::file_name;
use crate::interop::forms::{unknown, yaml};

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Admin,
    Ctl,
}

impl Tool {
    pub fn named(word: &str) -> Option<Self> {
        let name = Some(file_name(word)).filter(|it| !it.contains(char::is_whitespace))?;
        match name {
            _ if name.starts_with("rabbitmqadmin") && !name.ends_with(".conf") => Some(Self::Admin),
            _ if name.starts_with("rabbitmqctl") || name == "lavinmqctl" => Some(Self::Ctl),
            _ => None,
        }
    }

    /// Its options that take no value.
    fn switches(self) -> &'static [&'static str] {
        match self {
            Self::Admin => &[
                "q",
                "s",
                "k",
                "v",
                "R",
                "quiet",
                "verbose",
                "ssl",
                "ssl-insecure",
                "insecure",
                "use-tls",
                "sort-reverse",
                "ssl-disable-hostname-verification",
                "non-interactive",
                "idempotently",
                "tracing",
                "stdin",
            ],
            Self::Ctl => &[
                "q",
                "s",
                "l",
                "quiet",
                "silent",
                "longnames",
                "dry-run",
                "no-table-headers",
            ],
        }
    }
}

/// A command line, with v1's `name=value` and v2's `--name value` alike as options.
struct Line<'a> {
    words: Vec<&'a str>,
    /// With `-` for `_`.
    options: Map<String, &'a str>,
    /// Unknown words that may stand for any options.
    unknown: Vec<&'a str>,
    /// Whether it has v1's `name=value`.
    is_first_generation: bool,
}

impl<'a> Line<'a> {
    fn new(tool: Tool, words: &'a [String]) -> Self {
        let mut line = Self {
            words: Vec::new(),
            options: Map::default(),
            unknown: Vec::new(),
            is_first_generation: false,
        };
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (name, value) = match (word.strip_prefix("--"), word.strip_prefix('-')) {
                (Some(""), _) => continue,
                (Some(long), _) => long
                    .split_once('=')
                    .map_or((long, None), |(name, it)| (name, Some(it))),
                (_, Some(short)) if short.starts_with(|it: char| it.is_ascii_alphabetic()) => (
                    &short[..1],
                    Some(&short[1..])
                        .filter(|it| !it.is_empty())
                        .map(|it| it.strip_prefix('=').unwrap_or(it)),
                ),
                _ => {
                    match word.split_once('=').filter(|_| tool == Tool::Admin) {
                        Some((name, value)) => {
                            line.is_first_generation = true;
                            line.options.insert(name.replace('_', "-"), value);
                        }
                        None if unknown::is_in(word)
                            && (tool == Tool::Admin || line.words.is_empty()) =>
                        {
                            line.unknown.push(word)
                        }
                        None => line.words.push(word),
                    }
                    continue;
                }
            };
            let name = name.replace('_', "-");
            if !tool.switches().contains(&&*name) {
                let is_vhost = name == if tool == Tool::Admin { "V" } else { "p" };
                line.options.extend(
                    value
                        .or_else(|| words.next())
                        .map(|it| (if is_vhost { "vhost".into() } else { name }, it)),
                );
            }
        }
        line
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.options.get(name).copied()
    }
}

/// The tool may come after `docker exec …`, `sudo` or the like, or be in an unknown variable.
fn find_tool(words: &[String]) -> Option<(Tool, &[String])> {
    let is_mention = [
        "which", "type", "chmod", "man", "logger", "cp", "mv", "wget", "curl",
    ]
    .contains(&&*words[0]);
    if let Some((index, tool)) = words
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, it)| Some((index, Tool::named(it)?)))
    {
        return (!is_mention).then_some((tool, &words[index + 1..]));
    }
    let tool = words.iter().find_map(|word| match &**word {
        "declare" => Some(Tool::Admin),
        "set_policy" => Some(Tool::Ctl),
        _ => None,
    });
    tool.filter(|_| unknown::is_in(&words[0]))
        .map(|tool| (tool, &words[1..]))
}

/// Nothing if the words call neither tool.
pub fn read(words: &[String], shell: &mut Shell) -> Outcome<Option<Status>> {
    let Some((tool, arguments)) = find_tool(words) else {
        let writes = words
            .iter()
            .any(|it| ["PUT", "POST"].iter().any(|verb| it.ends_with(verb)));
        let is_topology = |it: &String| {
            ["queues", "exchanges", "bindings", "policies", "definitions"]
                .iter()
                .any(|list| it.contains(&format!("api/{list}")))
                && !it.ends_with("/publish")
                && !it.ends_with("/get")
        };
        if writes && words.iter().any(is_topology) {
            let place = shell.place();
            shell.found.unread("A call of the management API", place);
        }
        note_if_garbled(words, shell);
        return Ok(None);
    };
    shell.print(&unknown::mark("$(rabbitmqadmin)"));
    let target = shell
        .variables
        .get("RABBITMQADMIN_TARGET_VHOST")
        .and_then(|it| it.get("0"))
        .cloned();
    let mut line = Line::new(tool, arguments);
    let Some((verb, noun)) = action(tool, &mut line) else {
        if let (None, Some(label)) = (
            line.words.get(1),
            line.unknown.first().and_then(|it| unknown::label(it)),
        ) && line.words.first().is_none_or(|it| *it == "declare")
        {
            shell.leave_out("This command", &format!("it {}", unknown::because(label)));
        }
        note_if_garbled(words, shell);
        return Ok(Some(Status::Presumed));
    };
    let kind = match (noun, verb) {
        ("definitions", _) => {
            let path = line
                .get("file")
                .or(line.words.last().copied())
                .or(line.unknown.last().copied())
                .unwrap_or_default();
            if shell.given_file(path)?.is_none() && !shell.changes.has_embedded() {
                shell.leave_out("What this imports", "its file is not among these files");
            }
            return Ok(Some(Status::Presumed));
        }
        (_, "change") => {
            shell.leave_out(
                "This command",
                &format!("{} is not read", code(&unknown::stand_in(noun))),
            );
            return Ok(Some(Status::Presumed));
        }
        ("vhost", _) => Kind::Vhost,
        ("exchange", _) => Kind::Exchange,
        ("queue" | "stream", _) => Kind::Queue,
        ("binding", _) => Kind::Binding,
        ("policy", _) => Kind::Policy,
        ("operator_policy", _) => Kind::OperatorPolicy,
        ("parameter", _) => Kind::Parameter,
        _ => return Ok(Some(Status::Presumed)),
    };
    if let Some(vhost) = target
        .as_deref()
        .filter(|_| tool == Tool::Admin && !line.is_first_generation)
    {
        line.options.entry("vhost".into()).or_insert(vhost);
    }
    let entry = entry(kind, noun, &line, shell)?;
    let change = match verb {
        "delete" => Change::Delete(entry),
        _ => Change::Declare(entry),
    };
    let options = line
        .unknown
        .first()
        .and_then(|it| unknown::label(it))
        .filter(|it| *it != "$@");
    shell.change(change, options)?;
    Ok(Some(Status::Is(true)))
}

/// A line that was copied from a web page or a terminal may only look like a declaration.
fn note_if_garbled(words: &[String], shell: &mut Shell) {
    let unseen = ['\u{a0}', '\u{202f}', '\u{200b}', '\u{1b}'];
    if words.iter().any(|it| it.contains(unseen))
        && super::declares(&words.join(" ").replace(unseen, " "))
    {
        shell.leave_out(
            "This command",
            "it has a no-break space or another character that cannot be seen",
        );
    }
}

/// `declare` or `delete`, and the singular noun. `rabbitmqctl`'s positional words become options.
fn action<'a>(tool: Tool, line: &mut Line<'a>) -> Option<(&'a str, &'a str)> {
    if tool == Tool::Ctl {
        let (verb, noun, names): (_, _, &[&str]) = match *line.words.first()? {
            "set_policy" => (
                "declare",
                "policy",
                &["name", "pattern", "definition", "priority"],
            ),
            "set_operator_policy" => (
                "declare",
                "operator_policy",
                &["name", "pattern", "definition"],
            ),
            "set_parameter" => ("declare", "parameter", &["component", "name"]),
            "add_vhost" => ("declare", "vhost", &["name"]),
            "clear_policy" => ("delete", "policy", &["name"]),
            "clear_operator_policy" => ("delete", "operator_policy", &["name"]),
            "delete_queue" => ("delete", "queue", &["name"]),
            "delete_vhost" => ("delete", "vhost", &["name"]),
            "import_definitions" => ("import", "definitions", &[]),
            "eval"
                if line
                    .words
                    .iter()
                    .any(|it| it.contains(":declare") || it.contains("binding:add")) =>
            {
                ("change", "eval", &[])
            }
            _ => return None,
        };
        line.options.extend(
            names
                .iter()
                .map(|it| it.to_string())
                .zip(line.words[1..].iter().copied()),
        );
        return Some((verb, noun));
    }
    let singular = |group: &'a str| match group {
        "policies" => "policy",
        "operator_policies" => "operator_policy",
        _ => group.strip_suffix('s').unwrap_or(group),
    };
    Some(match line.words[..] {
        ["import", ..] | ["definitions", "import" | "import_into_vhost", ..] => {
            ("import", "definitions")
        }
        [verb @ ("declare" | "delete"), noun, ..] => (verb, noun),
        ["exchanges", "bind", ..] => ("declare", "binding"),
        ["exchanges", "unbind", ..] => ("delete", "binding"),
        ["shovels" | "federation", verb, ..] if verb.starts_with("declare") => {
            line.options.insert(
                "component".into(),
                if line.words[0] == "shovels" {
                    "shovel"
                } else {
                    "federation-upstream"
                },
            );
            ("declare", "parameter")
        }
        [group, "declare" | "set" | "update", ..] => ("declare", singular(group)),
        [group, "delete", ..] => ("delete", singular(group)),
        [
            "policies" | "operator_policies" | "queues" | "vhosts",
            verb,
            ..,
        ] if ["declare_", "delete_", "update_", "patch"]
            .iter()
            .any(|it| verb.starts_with(it)) =>
        {
            ("change", verb)
        }
        _ => return None,
    })
}

fn entry(kind: Kind, noun: &str, line: &Line, shell: &Shell) -> Outcome<Entry> {
    let text = |name, default: &str| Json::from(line.get(name).unwrap_or(default));
    // A table that is not JSON stays text, for which the entry is left out.
    let table = |name| {
        Outcome::Ok(
            yaml::decode_json(line.get(name).unwrap_or("{}"), shell.budget)?.unwrap_or("".into()),
        )
    };
    let (name, vhost) = (
        line.get("name"),
        line.get("vhost").filter(|it| !it.is_empty()).unwrap_or("/"),
    );
    let (durable, auto_delete) = (text("durable", "true"), text("auto-delete", "false"));
    let fields = match kind {
        Kind::Vhost => json!({"name": name, "default_queue_type": line.get("default-queue-type")}),
        Kind::Exchange => json!({
            "name": name, "vhost": vhost, "type": text("type", "direct"), "durable": durable,
            "auto_delete": auto_delete, "internal": text("internal", "false"), "arguments": table("arguments")?,
        }),
        Kind::Queue => {
            json!({"name": name, "vhost": vhost, "durable": durable, "auto_delete": auto_delete, "arguments": table("arguments")?})
        }
        Kind::Binding => json!({
            "source": line.get("source"), "vhost": vhost, "destination": line.get("destination"),
            "destination_type": match line.get("destination-type").unwrap_or("queue") {
                // v1 looks only at the first letter.
                kind if kind.starts_with('q') => "queue",
                kind if kind.starts_with('e') => "exchange",
                kind => kind,
            },
            "routing_key": line.get("routing-key").or(line.get("properties-key").filter(|it| *it != "~")).unwrap_or_default(),
            "arguments": table("arguments")?,
        }),
        Kind::Policy | Kind::OperatorPolicy => json!({
            "name": name, "vhost": vhost, "pattern": line.get("pattern"), "priority": text("priority", "0"),
            "apply-to": line.get("apply-to").or(line.get("applies-to")).unwrap_or(if kind == Kind::Policy { "all" } else { "queues" }),
            "definition": table("definition")?,
        }),
        Kind::Parameter => {
            json!({"name": name, "vhost": vhost, "component": line.get("component")})
        }
    };
    let mut entry = Entry::new(kind, fields, shell.place());
    if kind == Kind::Queue {
        // v2 declares a classic queue even where the host's default is another type.
        let default = (!line.is_first_generation && shell.changes.has_default_queue_type())
            .then_some("classic");
        let queue_type = (noun == "stream")
            .then_some(noun)
            .or(line.get("queue-type"))
            .or(line.get("type"))
            .or(default);
        if entry.fields["arguments"].get("x-queue-type").is_none() || line.is_first_generation {
            entry.set_argument("x-queue-type", queue_type.map(Json::from));
        }
        entry.set_argument("x-max-age", line.get("expiration").map(Json::from));
        for option in ["max-length-bytes", "stream-max-segment-size-bytes"] {
            let bytes = line
                .get(option)
                .map(|it| it.parse::<i64>().map_or(it.into(), Json::from));
            entry.set_argument(&format!("x-{option}"), bytes);
        }
    }
    Ok(entry)
}
