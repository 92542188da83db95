//! Helm, Jinja and `envsubst` templates, made into YAML by marking what they would fill in.

use crate::interop::forms::unknown;

const DELIMITERS: [(&str, &str); 4] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>")];

/// A text with its actions taken out, and every line where it was.
#[derive(Default)]
pub struct Template {
    pub text: String,
    /// For each line, the line of the innermost `if`, `else` or `range` that it is under, or 0.
    conditions: Vec<usize>,
    /// The lines at which an action would insert whole lines.
    insertions: Vec<usize>,
}

enum Action {
    Opens,
    Else,
    Closes,
    /// A comment or an assignment.
    Silent,
    Writes,
}

impl Template {
    pub fn new(source: &str) -> Self {
        let mut template = Self::default();
        let (mut open, mut rest) = (Vec::new(), source);
        let mut delimiters = DELIMITERS.to_vec();
        while !rest.is_empty() {
            let line = template.conditions.len() + 1;
            let (pieces, length) = split_line(rest, &mut delimiters);
            let is_comment = rest.trim_start_matches([' ', '\t']).starts_with('#');
            // An action that has a line to itself stands for lines, and any other for a value.
            let is_alone = pieces
                .iter()
                .step_by(2)
                .all(|text| text.trim().trim_matches(',').is_empty());
            template.conditions.push(open.last().copied().unwrap_or(0));
            for (index, piece) in pieces.iter().enumerate() {
                if index % 2 == 0 {
                    template.text += piece;
                    continue;
                }
                let action = action(piece);
                match action {
                    _ if is_comment => {}
                    Action::Opens => open.push(line),
                    Action::Else => open.last_mut().into_iter().for_each(|it| *it = line),
                    Action::Closes => _ = open.pop(),
                    Action::Writes if is_alone => template.insertions.push(line),
                    Action::Writes | Action::Silent => {}
                }
                if !is_alone && !matches!(action, Action::Silent) {
                    template.text += &unknown::mark(label(piece));
                }
            }
            for _ in pieces
                .iter()
                .skip(1)
                .step_by(2)
                .flat_map(|it| it.matches('\n'))
            {
                template.text.push('\n');
                template.conditions.push(open.last().copied().unwrap_or(0));
            }
            rest = &rest[length..];
        }
        template
    }

    pub fn condition_over(&self, line: usize) -> Option<usize> {
        self.conditions
            .get(line.checked_sub(1)?)
            .copied()
            .filter(|it| *it != 0)
    }

    pub fn insertions(&self, first: usize, last: usize) -> &[usize] {
        let before = |line| self.insertions.partition_point(|it| *it < line);
        self.insertions
            .get(before(first)..before(last + 1))
            .unwrap_or_default()
    }
}

/// One line, as text and actions by turns, and its length. An action may span lines.
fn split_line<'a>(text: &'a str, delimiters: &mut Vec<(&str, &str)>) -> (Vec<&'a str>, usize) {
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(step) = text[at..].find(['{', '<', '\n']) {
        at += step;
        if text[at..].starts_with('\n') {
            pieces.push(&text[start..=at]);
            return (pieces, at + 1);
        }
        // `${#name}` is a shell's.
        let opens = |(open, _): &(&str, &str)| {
            text[at..].starts_with(open) && !(*open == "{#" && text[..at].ends_with('$'))
        };
        if let Some(index) = delimiters.iter().position(opens) {
            if let Some(length) = text[at + 2..].find(delimiters[index].1) {
                pieces.extend([&text[start..at], &text[at..at + 2 + length]]);
                at += length + 4;
                start = at;
                continue;
            }
            // It closes nowhere, and looking again would take quadratic time.
            delimiters.remove(index);
        }
        at += 1;
    }
    pieces.push(&text[start..]);
    (pieces, text.len())
}

fn words(action: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter.is_whitespace() || "()|".contains(letter);
    action[2..]
        .trim_matches(['-', '+', '='])
        .split(is_gap)
        .filter(|it| !it.is_empty())
}

fn action(text: &str) -> Action {
    let mut words = words(text);
    match (words.next().unwrap_or_default(), words.next()) {
        _ if text.starts_with("{#") => Action::Silent,
        ("if" | "range" | "with" | "define" | "block" | "for" | "macro", _) => Action::Opens,
        ("else" | "elif" | "elsif", _) => Action::Else,
        ("end" | "endif" | "endfor" | "endmacro" | "endblock", _) => Action::Closes,
        ("set", _) | (_, Some(":=" | "=")) => Action::Silent,
        (first, _) if first.starts_with("/*") => Action::Silent,
        _ => Action::Writes,
    }
}

/// The value that an action names. Never a quoted word, which could be a default password.
fn label(action: &str) -> &str {
    let unquoted = action.split(['"', '\'', '`']).next().unwrap_or(action);
    let path = words(unquoted).find(|word| word.len() > 1 && word.contains(['.', '$']));
    path.or(words(unquoted).next()).unwrap_or("template")
}

/// Marks each `${NAME}`, which `envsubst`, Flux, OpenShift or Terraform would fill in.
pub fn mark_variables(text: &str) -> String {
    let mut parts = text.split("${");
    let mut marked = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match part
            .split_once('}')
            .filter(|(inner, _)| !inner.contains('\n'))
        {
            Some((inner, rest)) => {
                let name = inner.split([':', '=', '-', ' ']).next().unwrap_or_default();
                marked += &unknown::mark(&format!("${name}"));
                marked += rest;
            }
            None => marked.extend(["${", part]),
        }
    }
    marked
}
