//! One simple command: its assignments, its input, and what its words turn out to call.

use std::rc::Rc;

use brush_parser::ast::{
    self, AssignmentName, AssignmentValue, CommandPrefixOrSuffixItem as Item, IoFileRedirectKind,
    IoFileRedirectTarget, IoRedirect,
};

use super::shell::{Call, Jump, Outcome, Reach, Shell, Status};
use super::variables::Variable;
use super::{declares, tools};
use crate::interop::forms::source::file_name;
use crate::interop::forms::{unknown, yaml};

const DECLARING: [&str; 5] = ["export", "local", "declare", "readonly", "typeset"];
const SHELLS: [&str; 6] = ["sh", "bash", "ash", "dash", "zsh", "ssh"];
/// Commands that run another with their input in place of `{}`.
const FEEDERS: [&str; 3] = ["xargs", "parallel", "find"];
/// Commands whose success is a question, so that `a && b` hangs on it.
const PROBES: [&str; 6] = ["grep", "egrep", "which", "type", "cmp", "diff"];

impl Shell<'_, '_> {
    pub fn simple(&mut self, command: &ast::SimpleCommand) -> Outcome {
        let prefix = command.prefix.iter().flat_map(|it| &it.0);
        let suffix = command.suffix.iter().flat_map(|it| &it.0);
        let name = command.word_or_name.as_ref().map(|it| &*it.value);
        let mut words = name.map_or(Ok(Vec::new()), |it| self.fields(it))?;
        if let Some(name) = name.filter(|it| DECLARING.contains(it)) {
            return self.declare_variables(name, suffix);
        }
        for item in suffix.clone() {
            if let Item::Word(word) | Item::AssignmentWord(_, word) = item {
                words.extend(self.fields(&word.value)?);
            }
        }
        // An assignment before a command is for that command alone.
        let mut hidden = Vec::new();
        for item in prefix.clone() {
            if let Item::AssignmentWord(assignment, _) = item {
                let name = assigned_name(assignment);
                hidden.push((name, self.variables.get(name).cloned()));
                self.assign(assignment)?;
            }
        }
        if words.is_empty() {
            return Ok(Status::Presumed);
        }
        let redirections = prefix.chain(suffix).filter_map(|item| match item {
            Item::IoRedirect(it) => Some(it),
            _ => None,
        });
        let redirections: Vec<_> = redirections.collect();
        let status = self.redirected(&redirections, |shell| shell.run(&words, &redirections))?;
        hidden
            .into_iter()
            .rev()
            .for_each(|(name, old)| self.reveal(name, old));
        Ok(status)
    }

    fn reveal(&mut self, name: &str, old: Option<Rc<Variable>>) {
        match old {
            Some(old) => self.variables.insert(name.into(), old),
            None => self.variables.remove(name),
        };
    }

    fn declare_variables<'i>(
        &mut self,
        builtin: &str,
        items: impl Iterator<Item = &'i Item>,
    ) -> Outcome {
        let mut has_names = false;
        for item in items {
            let (name, assignment) = match item {
                Item::Word(word) if word.value.starts_with('-') => {
                    has_names |= word.value.contains('A');
                    continue;
                }
                Item::Word(word) => (&*word.value, None),
                Item::AssignmentWord(assignment, _) => {
                    (assigned_name(assignment), Some(assignment))
                }
                _ => continue,
            };
            let is_new = !["export", "readonly"].contains(&builtin);
            if let Some(call) = self.calls.last_mut().filter(|_| is_new) {
                call.hidden
                    .entry(name.into())
                    .or_insert(self.variables.get(name).cloned());
            }
            if has_names || is_new && assignment.is_none() {
                self.variables.insert(
                    name.into(),
                    Rc::new(Variable {
                        has_names,
                        items: Vec::new(),
                    }),
                );
            }
            assignment.map_or(Ok(()), |it| self.assign(it))?;
        }
        Ok(Status::Is(true))
    }

    fn assign(&mut self, assignment: &ast::Assignment) -> Outcome<()> {
        let name = assigned_name(assignment);
        let mut variable = self
            .variables
            .get(name)
            .map(|it| Variable::clone(it))
            .unwrap_or_default();
        self.budget.spend(variable.items.len())?;
        match &assignment.value {
            AssignmentValue::Scalar(word) => {
                let key = match &assignment.name {
                    AssignmentName::ArrayElementName(_, index) => {
                        self.key(index, variable.has_names)?
                    }
                    AssignmentName::VariableName(_) => "0".into(),
                };
                let before = variable
                    .get(&key)
                    .filter(|_| assignment.append)
                    .map_or("", |it| it);
                self.budget.spend(before.len())?;
                let text = format!("{before}{}", self.text(&word.value)?);
                // The variable's name says more of what is unknown than the command that fills it.
                let is_output = unknown::label(&text)
                    .is_some_and(|it| it.starts_with("$(") && unknown::mark(it) == text);
                variable.set(
                    &key,
                    &if is_output {
                        super::variables::unknown_variable(name)
                    } else {
                        text
                    },
                );
            }
            AssignmentValue::Array(items) => {
                if !assignment.append {
                    variable.items.clear();
                }
                for (key, word) in items {
                    match key {
                        Some(key) => {
                            self.budget.spend(variable.items.len())?;
                            variable.set(
                                &self.key(&key.value, variable.has_names)?,
                                &self.text(&word.value)?,
                            );
                        }
                        None => self
                            .fields(&word.value)?
                            .iter()
                            .for_each(|it| variable.push(it)),
                    }
                }
            }
        }
        self.variables.insert(name.into(), Rc::new(variable));
        Ok(())
    }

    /// Reads commands with the input and output that their redirections give them.
    pub fn redirected(
        &mut self,
        redirections: &[&IoRedirect],
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let (mut input, mut is_silenced) = (None, false);
        for redirection in redirections {
            match redirection {
                IoRedirect::HereString(_, word) => input = Some(self.text(&word.value)? + "\n"),
                IoRedirect::HereDocument(_, here) if here.requires_expansion => {
                    input = Some(self.document(&here.doc.value)?)
                }
                IoRedirect::HereDocument(_, here) => input = Some(here.doc.value.clone()),
                IoRedirect::File(_, IoFileRedirectKind::Read, target) => {
                    let name = match target {
                        IoFileRedirectTarget::Filename(word) => self.text(&word.value)?,
                        _ => String::new(),
                    };
                    input = Some(self.given_file(&name)?.map_or_else(
                        || unknown::mark("$(cat)"),
                        |it| self.found.sources[it].text.to_string(),
                    ));
                }
                IoRedirect::File(None | Some(1), ..) | IoRedirect::OutputAndError(..) => {
                    is_silenced = true
                }
                IoRedirect::File(..) => {}
            }
        }
        self.budget.spend(input.as_ref().map_or(0, String::len))?;
        let outer_input = input.map(|input| self.input.replace(input));
        let outer_output = is_silenced.then(|| self.output.take());
        let status = work(self)?;
        if let Some(input) = outer_input {
            self.input = input;
        }
        if let Some(output) = outer_output {
            self.output = output;
        }
        Ok(status)
    }

    /// The file of that name among those given, from the script's own folder if there are several.
    pub fn given_file(&self, path: &str) -> Outcome<Option<usize>> {
        let sources = self.found.sources;
        self.budget.spend(sources.len())?;
        let named = (0..sources.len())
            .filter(|it| !path.is_empty() && sources[*it].file_name() == file_name(path));
        Ok(
            named
                .min_by_key(|it| sources[*it].folder() != sources[self.origin.place.file].folder()),
        )
    }

    fn run(&mut self, words: &[String], redirections: &[&IoRedirect]) -> Outcome {
        if self.functions.contains_key(&words[0]) {
            return self.call(&words[0], &words[1..]);
        }
        let has_document = redirections
            .iter()
            .any(|it| matches!(it, IoRedirect::HereDocument(..)));
        let document = self.input.clone().filter(|_| has_document);
        let below = self.origin.embedded(self.line + 1, true);
        let is_shell = words.iter().any(|word| SHELLS.contains(&file_name(word)));
        match document {
            Some(script) if is_shell => return self.subshell(|shell| shell.read(&script, below)),
            // Definitions or resources that the script writes out, or applies.
            Some(text)
                if yaml::may_hold_topology(&text)
                    && !declares(&text)
                    && text.contains(['{', ':']) =>
            {
                self.changes.embed(text, below, self.reach)
            }
            _ => {}
        }
        if let Some(status) = self.builtin(words)? {
            return Ok(status);
        }
        let filled;
        let words = match words.iter().any(|it| FEEDERS.contains(&file_name(it))) {
            true => {
                let unknown = unknown::mark("{}");
                filled = Vec::from_iter(words.iter().map(|it| it.replace("{}", &unknown)));
                &filled
            }
            false => words,
        };
        if let Some(status) = tools::read(words, self)? {
            return Ok(status);
        }
        // `sh -c '…'`, `ssh host '…'` and `su -c '…'` take a script as one word.
        let takes_script = is_shell || words.iter().any(|it| it == "-c");
        if let Some(script) = words
            .iter()
            .find(|it| takes_script && it.contains(' ') && declares(it))
        {
            let origin = self.origin.embedded(self.line, true);
            return self.subshell(|shell| shell.read(script, origin));
        }
        self.print(&unknown::mark(&format!("$({})", file_name(&words[0]))));
        Ok(if PROBES.contains(&&*words[0]) || words[0] == "command" {
            Status::Unknown
        } else {
            Status::Presumed
        })
    }

    pub fn call(&mut self, name: &str, arguments: &[String]) -> Outcome {
        let is_recursive = self.calls.iter().any(|call| call.name == name);
        let Some(function) = self
            .functions
            .get(name)
            .cloned()
            .filter(|_| !is_recursive || self.reach == Reach::Always)
        else {
            return Ok(Status::Unknown);
        };
        self.called.insert(name.into());
        let arguments: Vec<Rc<str>> = arguments.iter().map(|it| it.as_str().into()).collect();
        let outer = (
            self.origin,
            self.line,
            self.arguments.replace(arguments.clone()),
        );
        self.calls.push(Call {
            name: name.into(),
            place: self.place(),
            arguments,
            hidden: Default::default(),
        });
        self.origin = function.origin;
        let status = self.compound(&function.body)?;
        (self.origin, self.line, self.arguments) = outer;
        self.jump = self.jump.filter(|it| *it == Jump::Exit);
        for (name, old) in self.calls.pop().into_iter().flat_map(|call| call.hidden) {
            self.reveal(&name, old);
        }
        self.changes.returned_to(self.calls.len());
        // A function may have left early, in a branch that could not be worked out.
        Ok(match status {
            Status::Is(_) if function.has_return => Status::Presumed,
            status => status,
        })
    }
}

fn assigned_name(assignment: &ast::Assignment) -> &str {
    let (AssignmentName::VariableName(name) | AssignmentName::ArrayElementName(name, _)) =
        &assignment.name;
    name
}
