//! Tells which form a file has, by its name or else by its text.

use super::source::Source;
use super::{script, yaml};
use crate::document::link;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Json,
    Yaml,
    Terraform,
    Script,
    /// A form that is recognised and not read, as the subject of a sentence.
    Unread(&'static str),
    /// Nothing to do with a topology.
    Other,
}

const SOURCE_CODE: Form = Form::Unread("Source code");

/// Forms that are YAML or JSON, each with words that give it away.
const UNREAD_DATA: [(&str, &[&str]); 4] = [
    (
        "Ansible",
        &[
            "rabbitmq_queue:",
            "rabbitmq_exchange:",
            "rabbitmq_binding:",
            "rabbitmq_policy:",
            "rabbitmq_vhost:",
            "community.rabbitmq.",
        ],
    ),
    ("AsyncAPI", &["\nasyncapi:", "\"asyncapi\":"]),
    (
        "Spring configuration",
        &[
            "\nspring:",
            "spring.rabbitmq.",
            "spring.cloud.stream.",
            "<rabbit:",
        ],
    ),
    (
        "Terraform in JSON, or its state or plan,",
        &["\"rabbitmq_queue\"", "\"rabbitmq_exchange\""],
    ),
];

/// Calls of the client libraries, in lower case and without `_`.
const DECLARING_CALLS: [&str; 15] = [
    "queuedeclare",
    "exchangedeclare",
    "declarequeue",
    "declareexchange",
    "queuebind",
    "bindqueue",
    "assertqueue",
    "assertexchange",
    "springframework.amqp",
    "rabbitlistener",
    "bindingbuilder",
    "masstransit",
    "bunny.new",
    "kombu",
    "pulumi/rabbitmq",
];

/// A file that is `one_of` several is passed over more readily than one that was chosen.
pub fn form(source: &Source, one_of: usize) -> Form {
    let text = &*source.text;
    let name = source.file_name().to_ascii_lowercase();
    // What a template gives is named before its own ending: `values.yaml.j2`.
    let name = [
        ".j2",
        ".tpl",
        ".tmpl",
        ".template",
        ".gotmpl",
        ".erb",
        ".example",
        ".dist",
        ".txt",
    ]
    .iter()
    .fold(&*name, |name, ending| {
        name.strip_suffix(ending).unwrap_or(name)
    });
    let start = text.trim_start();
    let is_json = start.starts_with(['{', '['])
        && !["{{", "{%", "{#", "[ -", "[[ "]
            .iter()
            .any(|it| start.starts_with(it));
    match name.rsplit_once('.').map_or("", |(_, ending)| ending) {
        _ if name.ends_with(".tfvars.json") => Form::Terraform,
        _ if is_json && text.contains('"') && !name.ends_with("sh") => {
            unread_data(text).unwrap_or(Form::Json)
        }
        "tf" | "tofu" | "tfvars" => Form::Terraform,
        "sh" | "bash" | "zsh" | "ksh" => Form::Script,
        "yaml" | "yml" => unread_data(text).unwrap_or(Form::Yaml),
        "md" | "markdown" | "rst" | "adoc" | "html" if one_of > 1 => Form::Other,
        "bat" | "cmd" | "ps1" if script::declares(text) => Form::Unread("A Windows script"),
        "" | "mk" if name.starts_with("makefile") || name.ends_with(".mk") => {
            match script::declares(text) {
                true => Form::Unread("A Makefile"),
                false => Form::Other,
            }
        }
        "pp" | "sls" if text.contains("rabbitmq") => Form::Unread("Puppet or Salt"),
        "java" | "kt" | "scala" | "groovy" | "py" | "js" | "mjs" | "cjs" | "ts" | "go" | "cs"
        | "fs" | "rb" | "php" | "rs" | "ex" | "exs" | "erl" | "c" | "cpp" | "clj" | "jsonnet" => {
            match one_of == 1 || has_declaring_call(text) || script::declares(text) {
                true => SOURCE_CODE,
                false => Form::Other,
            }
        }
        _ => match by_text(text) {
            Form::Other if name.ends_with(".json") || is_json => Form::Json,
            form => form,
        },
    }
}

fn by_text(text: &str) -> Form {
    let lines = || text.lines().map(str::trim_start);
    let opens_block = |line: &str| {
        let word = line.split([' ', '\t', '"']).next();
        matches!(
            word,
            Some("resource" | "variable" | "locals" | "module" | "provider" | "terraform")
        ) && line.contains('{')
    };
    let is_yaml = is_yaml(text);
    if text.starts_with("#!") && text.lines().next().is_some_and(|it| it.contains("sh")) {
        Form::Script
    } else if !is_yaml && lines().any(opens_block) {
        Form::Terraform
    } else if let Some(form) = unread_data(text) {
        form
    } else if is_yaml {
        Form::Yaml
    } else if script::declares(text) {
        Form::Script
    } else if has_declaring_call(text) {
        SOURCE_CODE
    } else if !text.trim().contains(char::is_whitespace) && link::is_link(text) {
        Form::Json
    } else if yaml::may_hold_topology(text) {
        Form::Yaml
    } else {
        Form::Other
    }
}

pub fn is_yaml(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(['#', '{']));
    let word = first.and_then(|line| line.split_whitespace().next());
    word.is_some_and(|word| word.ends_with(':') || word == "---" || word == "-")
}

fn unread_data(text: &str) -> Option<Form> {
    // A manifest or definitions may well have a queue, or carry a file, with one of those words.
    if ["rabbitmq.com/v1", "\"vhost", "\"auto_delete\""]
        .iter()
        .any(|it| text.contains(it))
        && !text.contains("\"terraform_version\"")
        && !text.contains("\"resource\"")
    {
        return None;
    }
    let has = |word: &&str| text.contains(word) || text.starts_with(word.trim_start());
    let is_about_amqp = ["rabbit", "amqp", "asyncapi"].iter().any(has);
    let (name, _) = UNREAD_DATA
        .iter()
        .find(|(_, words)| words.iter().any(has))?;
    is_about_amqp.then_some(Form::Unread(name))
}

fn has_declaring_call(text: &str) -> bool {
    let plain = text.to_ascii_lowercase().replace('_', "");
    DECLARING_CALLS.iter().any(|call| plain.contains(call))
}
