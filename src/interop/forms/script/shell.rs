//! What is known at one point of a script, and how sure it is that the point is reached.

use std::rc::Rc;

use brush_parser::ast::CompoundCommand;

use super::changes::Changes;
use super::parse::{self, Fault};
use super::variables::{Variable, Variables, forget_changes};
use crate::broker::{Map, Set};
use crate::interop::forms::budget::{Budget, EMBEDDING, Excess, STEP};
use crate::interop::forms::found::Found;
use crate::interop::forms::source::{Origin, Place};
use crate::interop::forms::unknown;

/// Blocks, calls and expansions within each other. The stack has room for this many.
const DEPTH: usize = 64;

pub type Outcome<T = Status> = Result<T, Excess>;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Is(bool),
    /// Of an ordinary command. `a && b` takes it to succeed, and an `if` cannot.
    Presumed,
    /// Of a test that cannot be worked out.
    Unknown,
}

impl From<Option<bool>> for Status {
    fn from(holds: Option<bool>) -> Self {
        holds.map_or(Self::Unknown, Self::Is)
    }
}

/// Whether a command runs. The later, the less so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Always,
    /// Under a condition that cannot be worked out.
    Perhaps,
    /// Under a condition that fails with the script's own values.
    Never,
    Uncalled,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Continue,
    Break,
    Return,
    Exit,
}

pub struct Function {
    pub body: CompoundCommand,
    pub origin: Origin,
    pub place: Place,
    pub has_return: bool,
}

/// A call of a function that has not returned yet.
pub struct Call {
    pub name: String,
    pub place: Place,
    pub arguments: Vec<Rc<str>>,
    /// What its `local` variables were before.
    pub hidden: Map<Rc<str>, Option<Rc<Variable>>>,
}

pub struct Shell<'a, 'f> {
    pub found: &'a mut Found<'f>,
    pub budget: &'f Budget,
    pub changes: Changes,
    /// Of the text that is being read, and of the command in it.
    pub origin: Origin,
    pub line: usize,
    pub variables: Variables,
    /// Those of the script itself are unknown.
    pub arguments: Option<Vec<Rc<str>>>,
    pub functions: Map<String, Rc<Function>>,
    pub called: Set<String>,
    pub calls: Vec<Call>,
    pub reach: Reach,
    /// A jump that is on its way out.
    pub jump: Option<Jump>,
    /// A `break` or `continue` that may have been taken.
    pub doubt: Option<Jump>,
    /// How many branches the command is in.
    pub branches: usize,
    /// What is left of a here-document or here-string, for `read` and `cat`.
    pub input: Option<String>,
    /// What the command substitution that is being read has printed.
    pub output: Option<String>,
    depth: usize,
}

impl<'a, 'f> Shell<'a, 'f> {
    pub fn new(origin: Origin, found: &'a mut Found<'f>) -> Self {
        Self {
            budget: found.budget,
            found,
            changes: Changes::default(),
            origin,
            line: 1,
            variables: Variables::default(),
            arguments: None,
            functions: Map::default(),
            called: Set::default(),
            calls: Vec::new(),
            reach: Reach::Always,
            jump: None,
            doubt: None,
            branches: 0,
            input: None,
            output: None,
            depth: 0,
        }
    }

    pub fn place(&self) -> Place {
        self.origin.at(self.line)
    }

    pub fn set(&mut self, name: &str, text: &str) {
        self.variables
            .insert(name.into(), Rc::new(Variable::of(text)));
    }

    pub fn print(&mut self, text: &str) {
        if let Some(output) = &mut self.output {
            output.push_str(text);
        }
    }

    pub fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.budget.spend(STEP)?;
        if self.depth == DEPTH {
            return Err(Excess::Nesting);
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    /// Reads a text as a script, with the variables as they are.
    pub fn read(&mut self, text: &str, origin: Origin) -> Outcome {
        if origin.depth > EMBEDDING {
            return Err(Excess::Nesting);
        }
        let outer = (self.origin, self.line);
        self.origin = origin;
        let mut status = Status::Unknown;
        match parse::script(text, self.budget) {
            Ok(program) => {
                for list in &program.complete_commands {
                    status = self.list(list)?;
                }
            }
            Err(Fault::Excess(line, excess)) => {
                self.line = line;
                return Err(excess);
            }
            Err(Fault::Syntax(line)) => {
                self.print(&unknown::mark("$(...)"));
                if super::declares(text) {
                    let note =
                        "This script was left out, as it cannot be read as a shell script here.";
                    self.found.note(origin.at(line), note.into());
                }
            }
        }
        (self.origin, self.line) = outer;
        Ok(status)
    }

    pub fn snapshot(&self) -> Outcome<Variables> {
        self.budget.spend(self.variables.len() * 2)?;
        Ok(self.variables.clone())
    }

    /// In a shell of its own, whose variables and `exit` stay there.
    pub fn subshell(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = (self.snapshot()?, self.arguments.clone(), self.jump.take());
        self.budget.spend(outer.1.as_ref().map_or(0, Vec::len))?;
        let status = self.descend(work)?;
        (self.variables, self.arguments, self.jump) = outer;
        Ok(status)
    }

    /// What `$(script)` gives.
    pub fn substitute(&mut self, script: &str) -> Outcome<String> {
        let outer = self.output.replace(String::new());
        let origin = self.origin.embedded(self.line, true);
        self.subshell(|shell| shell.read(script, origin))?;
        let output = std::mem::replace(&mut self.output, outer);
        Ok(output.unwrap_or_default().trim_end_matches('\n').into())
    }

    /// Reads commands that run if something `holds`. If that is not known, neither is what they set.
    pub fn branch(
        &mut self,
        holds: Option<bool>,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.branches += 1;
        let status = match holds {
            Some(true) => work(self),
            Some(false) => self.aside(Reach::Never, work),
            None => self.aside(Reach::Perhaps, work),
        };
        self.branches -= 1;
        status
    }

    /// Commands that do not surely run are read all the same, so that what they declare is listed.
    pub fn aside(&mut self, reach: Reach, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (variables, arguments) = (self.snapshot()?, self.arguments.clone());
        self.budget.spend(arguments.as_ref().map_or(0, Vec::len))?;
        let (outer, jump, doubt) = (self.reach, self.jump.take(), self.doubt);
        let printed = self.output.as_ref().map_or(0, String::len);
        self.reach = outer.max(reach);
        work(self)?;
        let has_printed = self.output.as_ref().is_some_and(|it| it.len() > printed);
        if let Some(output) = &mut self.output {
            output.truncate(printed);
        }
        if reach == Reach::Perhaps {
            forget_changes(&mut self.variables, &variables);
            if self.arguments != arguments {
                self.arguments = None;
            }
            if has_printed {
                self.print(&unknown::mark("$(...)"));
            }
            self.doubt = self
                .jump
                .filter(|it| matches!(it, Jump::Break | Jump::Continue))
                .or(self.doubt);
        } else {
            (self.variables, self.arguments, self.doubt) = (variables, arguments, doubt);
        }
        (self.reach, self.jump) = (outer, jump);
        Ok(Status::Unknown)
    }
}
