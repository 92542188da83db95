//! The few commands whose effect on a script's own values can be worked out.

use std::rc::Rc;

use super::shell::{Jump, Outcome, Reach, Shell, Status};
use super::variables::{Variable, unknown_variable};
use super::words::unescape;
use crate::interop::forms::budget::{Excess, STEP};
use crate::interop::forms::source::Origin;
use crate::interop::forms::unknown;

impl Shell<'_, '_> {
    /// Nothing for any other command.
    pub fn builtin(&mut self, words: &[String]) -> Outcome<Option<Status>> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        match words[..] {
            ["true" | ":", ..] => {}
            ["false", ..] => return Ok(Some(Status::Is(false))),
            ["test", ref operands @ ..] | ["[", ref operands @ .., "]"] => {
                return Ok(Some(test(operands).into()));
            }
            ["break", ..] => self.jump = Some(Jump::Break),
            ["continue", ..] => self.jump = Some(Jump::Continue),
            [name @ ("return" | "exit"), ref code @ ..] => {
                let succeeds = matches!(code, [] | ["0"]);
                if self.reach == Reach::Perhaps && succeeds {
                    self.changes.may_end_at(
                        self.origin.at(self.line),
                        if name == "exit" { 0 } else { self.calls.len() },
                    );
                }
                // An `exit` in a branch guards against what the environment lacks, which is not known here.
                self.jump = match name {
                    "return" => Some(Jump::Return),
                    _ => (self.branches == 0).then_some(Jump::Exit),
                };
                return Ok(Some(Status::Is(succeeds)));
            }
            ["shift", ref count @ ..] => {
                let count = count.first().map_or(Some(1), |it| it.parse().ok());
                self.arguments = self
                    .arguments
                    .take()
                    .zip(count)
                    .map(|(all, count)| all.into_iter().skip(count).collect());
            }
            ["set", "--", ref arguments @ ..] => {
                self.arguments = Some(arguments.iter().map(|it| Rc::from(*it)).collect())
            }
            ["unset", ref names @ ..] => names
                .iter()
                .for_each(|name| _ = self.variables.remove(*name)),
            ["let", sum] => self.forget_names_in(sum),
            ["echo", "-n", ref rest @ ..] => self.print(&rest.join(" ")),
            ["echo", "-e", ref rest @ ..] => self.print(&(unescape(&rest.join(" ")) + "\n")),
            ["echo", ref rest @ ..] => self.print(&(rest.join(" ") + "\n")),
            ["printf", "-v", name, ..] => self.set(name, &unknown_variable(name)),
            ["cat"] => {
                let input = self.input.replace(String::new());
                self.print(&input.unwrap_or_else(|| unknown::mark("$(cat)")));
            }
            ["seq", ref bounds @ ..] => self.seq(bounds)?,
            ["read", ref rest @ ..] => return self.read_line(rest).map(Some),
            ["mapfile" | "readarray" | "getopts", .., name] => {
                self.set(name, &unknown_variable(name))
            }
            ["eval", ref rest @ ..] => {
                return self
                    .read(&rest.join(" "), self.origin.embedded(self.line, false))
                    .map(Some);
            }
            ["source" | ".", path, ..] => {
                if let Some(file) = self.given_file(path)? {
                    let sources = self.found.sources;
                    let origin = Origin {
                        depth: self.origin.depth + 1,
                        ..Origin::start_of(file)
                    };
                    self.read(sources[file].take(), origin)?;
                    self.jump = self.jump.filter(|it| *it == Jump::Exit);
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(Status::Is(true)))
    }

    /// Arithmetic is not worked out, and may have changed any variable that it names.
    pub fn forget_names_in(&mut self, sum: &str) {
        for name in sum.split(|it: char| !it.is_alphanumeric() && it != '_') {
            if self.variables.contains_key(name) && sum.contains(['=', '+', '-']) {
                self.set(name, &unknown_variable(name));
            }
        }
    }

    fn seq(&mut self, bounds: &[&str]) -> Outcome<()> {
        let bounds: Option<Vec<i64>> = bounds.iter().map(|it| it.parse().ok()).collect();
        let numbers = match bounds.as_deref() {
            Some(&[end]) => Some((1, 1, end)),
            Some(&[start, end]) => Some((start, 1, end)),
            Some(&[start, step, end]) => Some((start, step, end)),
            _ => None,
        };
        let numbers =
            numbers.map(
                |(start, step, end)| match (start <= end) == (step > 0) || start == end {
                    true => self.sequence(start, end, step),
                    false => Ok(Vec::new()),
                },
            );
        match numbers {
            None | Some(Err(Excess::Repeats)) => self.print(&unknown::mark("$(seq)")),
            Some(numbers) => self.print(
                &numbers?
                    .iter()
                    .map(|it| format!("{it}\n"))
                    .collect::<String>(),
            ),
        }
        Ok(())
    }

    /// `read`, from a here-document, a here-string or a file that was given.
    fn read_line(&mut self, words: &[&str]) -> Outcome {
        let is_array = words
            .iter()
            .any(|it| it.starts_with('-') && it.ends_with('a'));
        let reads_all = words.contains(&"-d");
        let names: Vec<_> = words
            .iter()
            .filter(|it| !it.starts_with('-') && !it.is_empty())
            .collect();
        let is_known = |input: &String| {
            unknown::label(input)
                .is_none_or(|it| !it.starts_with("$(") && unknown::mark(it) != input.trim())
        };
        let Some(input) = self.input.take().filter(is_known) else {
            names
                .iter()
                .for_each(|name| self.set(name, &unknown_variable(name)));
            return Ok(Status::Unknown);
        };
        self.budget.spend(input.len() / STEP)?;
        let (line, rest) = input
            .split_once('\n')
            .filter(|_| !reads_all)
            .unwrap_or((&input, ""));
        self.budget.spend(line.len() * STEP)?;
        self.input = Some(rest.into());
        let separators = self.separators();
        let is_blank = |it: char| it.is_whitespace() && separators.contains(it);
        let mut rest = line.trim_matches(is_blank);
        let mut next = |is_last: bool| {
            let split = rest
                .split_once(|it| separators.contains(it))
                .filter(|_| !is_last);
            let (field, after) = split.unwrap_or((rest, ""));
            let has_field = !rest.is_empty();
            rest = after.trim_start_matches(is_blank);
            has_field.then_some(field)
        };
        for (index, name) in names.iter().enumerate() {
            let mut variable = Variable::default();
            match is_array {
                true => std::iter::from_fn(|| next(false)).for_each(|it| variable.push(it)),
                false => variable.push(next(index + 1 == names.len()).unwrap_or_default()),
            }
            self.variables.insert((**name).into(), Rc::new(variable));
        }
        Ok(Status::Is(!input.is_empty()))
    }
}

/// `[ … ]` on text and numbers. Nothing is known of files.
pub fn test(operands: &[&str]) -> Option<bool> {
    if operands.iter().any(|it| unknown::is_in(it)) {
        return None;
    }
    match *operands {
        [] => Some(false),
        [text] | ["-n", text] => Some(!text.is_empty()),
        ["-z", text] => Some(text.is_empty()),
        [left, "=" | "==", right] => Some(left == right),
        ["!", ref rest @ ..] if rest.len() < 4 => test(rest).map(|it| !it),
        [left, "!=", right] => Some(left != right),
        [left, operator, right] => {
            let order = left.parse::<i64>().ok()?.cmp(&right.parse().ok()?);
            match operator {
                "-eq" => Some(order.is_eq()),
                "-ne" => Some(order.is_ne()),
                "-lt" => Some(order.is_lt()),
                "-le" => Some(order.is_le()),
                "-gt" => Some(order.is_gt()),
                "-ge" => Some(order.is_ge()),
                _ => None,
            }
        }
        _ => None,
    }
}
