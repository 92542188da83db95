//! Shell scripts of `rabbitmqadmin` and `rabbitmqctl` lines. This is a reader, not a shell: nothing
//! is run, and only the script's own values are known.

mod builtins;
mod changes;
mod flow;
mod parameters;
mod parse;
mod shell;
mod simple;
mod tools;
mod variables;
mod words;

use super::found::Found;
use super::source::{Origin, file_name};
use crate::broker::Set;
use crate::document::json::ReadError;
use shell::{Outcome, Reach, Shell, Status};

/// Whether a text is worth reading as a script.
pub fn declares(text: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    has(&[
        "set_policy",
        "set_operator_policy",
        "declare queue",
        "declare exchange",
        "declare binding",
    ]) || has(&["rabbitmqadmin"]) && has(&["declare", " bind ", "import"])
        || has(&["rabbitmqctl"]) && has(&["add_vhost", "import_definitions", ":declare"])
}

pub fn is_tool(word: &str) -> bool {
    tools::Tool::named(word).is_some()
}

/// The names of the files that a script takes in.
fn sourced(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.lines().filter_map(|line| {
        line.trim()
            .strip_prefix("source ")
            .or(line.trim().strip_prefix(". "))
    });
    paths.map(|path| file_name(path).trim_matches(['"', '\'']))
}

pub fn read(files: &[usize], found: &mut Found) -> Result<(), ReadError> {
    let sources = found.sources;
    let declaring: Set<_> = files
        .iter()
        .map(|it| &sources[*it])
        .filter(|it| declares(&it.text))
        .map(|it| it.file_name())
        .collect();
    let libraries: Set<_> = files
        .iter()
        .flat_map(|it| sourced(&sources[*it].text))
        .collect();
    // A file that another takes in is read there, with that one's variables.
    let mut files = files.to_vec();
    files.sort_by_key(|it| libraries.contains(sources[*it].file_name()));
    for file in files {
        let text = &*sources[file].text;
        let uses_api = ["api/queues", "api/exchanges", "api/definitions"]
            .iter()
            .any(|it| text.contains(it));
        if !sources[file].is_taken()
            && (declares(text) || uses_api || sourced(text).any(|it| declaring.contains(it)))
        {
            read_embedded(text, Origin::start_of(file), found)?;
        }
    }
    Ok(())
}

pub fn read_embedded(text: &str, origin: Origin, found: &mut Found) -> Result<(), ReadError> {
    let mut shell = Shell::new(origin, found);
    let outcome = shell
        .read(text, origin)
        .and_then(|_| list_uncalled(&mut shell));
    let (place, changes) = (shell.place(), shell.changes);
    outcome.map_err(|excess| found.refusal(excess, place))?;
    changes.finish(found)
}

fn list_uncalled(shell: &mut Shell) -> Outcome {
    let mut names: Vec<_> = shell.functions.keys().cloned().collect();
    // Callers tend to come after what they call, and know its arguments.
    names.sort_by_key(|name| std::cmp::Reverse((shell.functions[name].place, name.clone())));
    for name in names {
        if !shell.called.contains(&name) {
            let arguments = [super::unknown::mark("$@")];
            shell.aside(Reach::Uncalled, |shell| shell.call(&name, &arguments))?;
        }
    }
    Ok(Status::Unknown)
}
