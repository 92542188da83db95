//! Follows a script's lists, branches and loops.

use std::rc::Rc;

use brush_parser::ast::{
    self, AndOr, Command, CompoundCommand, CompoundList, ExtendedTestExpr, SourceLocation,
};

use super::shell::{Function, Jump, Outcome, Reach, Shell, Status};
use crate::interop::forms::budget::{Excess, REPEATS, STEP};
use crate::interop::forms::unknown;

impl Status {
    fn holds(self) -> Option<bool> {
        match self {
            Self::Is(holds) => Some(holds),
            Self::Presumed | Self::Unknown => None,
        }
    }

    pub fn negated(self) -> Self {
        self.holds().map(|it| !it).into()
    }
}

impl Shell<'_, '_> {
    pub fn list(&mut self, list: &CompoundList) -> Outcome {
        let mut status = Status::Presumed;
        for item in &list.0 {
            let next = self.unless_jumped(|shell| shell.and_or(&item.0))?;
            status = next.unwrap_or(status);
        }
        Ok(status)
    }

    /// Gives no status for what a jump has passed over.
    fn unless_jumped(
        &mut self,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<Option<Status>> {
        if self.jump.is_some() {
            return self.aside(Reach::Never, work).map(|_| None);
        }
        let Some(doubt) = self.doubt.take() else {
            return work(self).map(Some);
        };
        let status = self.aside(Reach::Perhaps, work)?;
        self.doubt = self.doubt.filter(|it| *it == Jump::Break).or(Some(doubt));
        Ok(Some(status))
    }

    fn and_or(&mut self, list: &ast::AndOrList) -> Outcome {
        let mut status = self.pipeline(&list.first)?;
        for next in &list.additional {
            let (AndOr::And(pipeline) | AndOr::Or(pipeline)) = next;
            let is_and = matches!(next, AndOr::And(_));
            let runs = match status {
                _ if self.jump.is_some() => Some(false),
                Status::Presumed if is_and && !only_jumps(pipeline) => Some(true),
                _ => status.holds().map(|holds| holds == is_and),
            };
            let next = self.branch(runs, |shell| shell.pipeline(pipeline))?;
            status = match (runs, status, next) {
                (Some(true), Status::Presumed, Status::Is(true)) => status,
                (Some(true), ..) => next,
                // `a || true` goes on as `a` would have.
                (Some(false), ..) | (None, Status::Presumed, _) => status,
                (None, ..) => Status::Unknown,
            };
        }
        Ok(status)
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Outcome {
        let status = match &pipeline.seq[..] {
            [only] => self.command(only)?,
            several => {
                // What each prints is what the next reads.
                let (input, output) = (self.input.clone(), self.output.take());
                self.budget.spend(input.as_ref().map_or(0, String::len))?;
                let mut status = Status::Unknown;
                for command in several {
                    self.output = Some(String::new());
                    status = self.subshell(|shell| shell.command(command))?;
                    self.input = self.output.take();
                }
                let printed = std::mem::replace(&mut self.input, input);
                self.output = output;
                self.print(&printed.unwrap_or_default());
                status
            }
        };
        Ok(if pipeline.bang {
            status.negated()
        } else {
            status
        })
    }

    fn command(&mut self, command: &Command) -> Outcome {
        if let Some(location) = command.location() {
            self.line = location.start.line;
        }
        match command {
            Command::Simple(simple) => self.simple(simple),
            Command::Compound(compound, redirections) => {
                let redirections: Vec<_> = redirections.iter().flat_map(|it| &it.0).collect();
                self.redirected(&redirections, |shell| shell.compound(compound))
            }
            Command::Function(function) => {
                let text = function.body.to_string();
                self.budget.spend(text.len())?;
                let defined = Function {
                    body: function.body.0.clone(),
                    origin: self.origin,
                    place: self.place(),
                    has_return: text.contains("return"),
                };
                self.functions
                    .insert(function.fname.value.clone(), Rc::new(defined));
                Ok(Status::Is(true))
            }
            Command::ExtendedTest(test) => Ok(self.extended_test(&test.expr)?.into()),
        }
    }

    pub fn compound(&mut self, compound: &CompoundCommand) -> Outcome {
        self.descend(|shell| match compound {
            CompoundCommand::BraceGroup(group) => shell.list(&group.list),
            CompoundCommand::Subshell(inner) => shell.subshell(|shell| shell.list(&inner.list)),
            CompoundCommand::Arithmetic(sum) => {
                shell.forget_names_in(&sum.expr.value);
                Ok(Status::Unknown)
            }
            CompoundCommand::IfClause(clause) => {
                let others = clause
                    .elses
                    .iter()
                    .flatten()
                    .map(|it| (it.condition.as_ref(), &it.body));
                let arms: Vec<_> = [(Some(&clause.condition), &clause.then)]
                    .into_iter()
                    .chain(others)
                    .collect();
                shell.first_of(
                    arms.len(),
                    |shell, arm| {
                        arms[arm]
                            .0
                            .map_or(Ok(Some(true)), |it| Ok(shell.list(it)?.holds()))
                    },
                    |arm| Some(arms[arm].1),
                )
            }
            CompoundCommand::CaseClause(clause) => {
                let value = shell.text(&clause.value.value)?;
                let matches = |shell: &mut Self, arm: usize| {
                    let mut any = Some(false);
                    for pattern in &clause.cases[arm].patterns {
                        any = either(any, shell.matches(&value, &pattern.value)?);
                    }
                    Ok(any)
                };
                shell.first_of(clause.cases.len(), matches, |arm| {
                    clause.cases[arm].cmd.as_ref()
                })
            }
            CompoundCommand::ForClause(clause) => shell.for_each(clause),
            CompoundCommand::WhileClause(clause) => {
                shell.repeat(&clause.1.list, is_constant(&clause.0), |shell, _| {
                    Ok(shell.list(&clause.0)?.holds())
                })
            }
            CompoundCommand::UntilClause(clause) => {
                shell.repeat(&clause.1.list, is_constant(&clause.0), |shell, _| {
                    Ok(shell.list(&clause.0)?.negated().holds())
                })
            }
            CompoundCommand::ArithmeticForClause(clause) => {
                shell.forget_names_in(clause.updater.as_ref().map_or("", |it| &it.value));
                shell.branch(None, |shell| shell.list(&clause.body.list))
            }
        })
    }

    /// The arms of an `if` or a `case`, of which the first that holds runs.
    fn first_of<'l>(
        &mut self,
        arms: usize,
        holds: impl Fn(&mut Self, usize) -> Outcome<Option<bool>>,
        body: impl Fn(usize) -> Option<&'l CompoundList>,
    ) -> Outcome {
        let (mut is_reached, mut status) = (Some(true), Status::Presumed);
        for arm in 0..arms {
            let mut own = None;
            self.branch(is_reached, |shell| {
                own = holds(shell, arm)?;
                Ok(Status::Unknown)
            })?;
            let runs = both(is_reached, own);
            let ran = self.branch(runs, |shell| {
                body(arm).map_or(Ok(Status::Presumed), |it| shell.list(it))
            })?;
            status = if runs == Some(true) { ran } else { status };
            is_reached = both(is_reached, own.map(|it| !it));
        }
        Ok(status)
    }

    fn for_each(&mut self, clause: &ast::ForClauseCommand) -> Outcome {
        let mut values = Vec::new();
        let words = clause.values.iter().flatten().map(|it| &*it.value);
        for word in words.chain(clause.values.is_none().then_some("\"$@\"")) {
            let lists_files = word.starts_with("*.") || word.contains('*') && word.contains('/');
            match self.fields(word) {
                // A long count is a load test's or a wait's, and matters only if it names something.
                Err(Excess::Repeats) if !super::declares(&clause.body.to_string()) => {
                    values.push(unknown::mark("$(seq)"))
                }
                _ if lists_files => values.push(unknown::mark("$(ls)")),
                fields => values.extend(fields?),
            }
        }
        self.repeat(&clause.body.list, false, |shell, turn| {
            let value = values.get(turn);
            shell.set(
                &clause.variable_name,
                value.or(values.last()).map_or("", |it| it),
            );
            Ok(Some(value.is_some()))
        })
    }

    /// Reads a loop's body for as long as it is known that it `goes_on`, and an endless one once.
    fn repeat(
        &mut self,
        body: &CompoundList,
        is_endless: bool,
        mut goes_on: impl FnMut(&mut Self, usize) -> Outcome<Option<bool>>,
    ) -> Outcome {
        let outer_doubt = self.doubt.take();
        for turn in 0.. {
            if turn > REPEATS {
                return Err(Excess::Repeats);
            }
            self.budget.spend(STEP)?;
            let holds = goes_on(self, turn)?;
            if holds == Some(false) && turn > 0 {
                break;
            }
            match holds {
                Some(true) => self.list(body)?,
                _ => self.branch(holds, |shell| shell.list(body))?,
            };
            self.doubt = self.doubt.filter(|it| *it == Jump::Break);
            let jump = self.jump;
            self.jump = jump.filter(|it| matches!(it, Jump::Return | Jump::Exit));
            if holds != Some(true) || jump.is_some_and(|it| it != Jump::Continue) || is_endless {
                break;
            }
        }
        self.doubt = outer_doubt;
        Ok(Status::Presumed)
    }

    fn extended_test(&mut self, test: &ExtendedTestExpr) -> Outcome<Option<bool>> {
        use ast::BinaryPredicate::{StringDoesNotExactlyMatchPattern, StringExactlyMatchesPattern};
        self.descend(|shell| {
            Ok(match test {
                ExtendedTestExpr::And(left, right) => {
                    both(shell.extended_test(left)?, shell.extended_test(right)?)
                }
                ExtendedTestExpr::Or(left, right) => {
                    either(shell.extended_test(left)?, shell.extended_test(right)?)
                }
                ExtendedTestExpr::Not(inner) => shell.extended_test(inner)?.map(|it| !it),
                ExtendedTestExpr::Parenthesized(inner) => shell.extended_test(inner)?,
                ExtendedTestExpr::UnaryTest(predicate, word) => {
                    super::builtins::test(&[&predicate.to_string(), &shell.text(&word.value)?])
                }
                ExtendedTestExpr::BinaryTest(predicate, left, right) => {
                    let left = shell.text(&left.value)?;
                    match predicate {
                        StringExactlyMatchesPattern => shell.matches(&left, &right.value)?,
                        StringDoesNotExactlyMatchPattern => {
                            shell.matches(&left, &right.value)?.map(|it| !it)
                        }
                        _ => super::builtins::test(&[
                            &left,
                            &predicate.to_string(),
                            &shell.text(&right.value)?,
                        ]),
                    }
                }
            })
        })
    }
}

/// As in `while true`, which waits for something outside the script.
fn is_constant(test: &CompoundList) -> bool {
    let text = test.to_string();
    !text.contains(['$', '(']) && !text.contains("read")
}

/// In `probe && break`, the command before is a test.
fn only_jumps(pipeline: &ast::Pipeline) -> bool {
    let name = match &pipeline.seq[..] {
        [Command::Simple(command)] => command.word_or_name.as_ref(),
        _ => None,
    };
    name.is_some_and(|it| ["break", "continue", "return", "exit"].contains(&&*it.value))
}

fn both(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => left.and(right),
    }
}

fn either(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    both(left.map(|it| !it), right.map(|it| !it)).map(|it| !it)
}
