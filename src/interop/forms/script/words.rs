//! Expands a script's words: quotes, braces, variables and the splitting into fields.

use std::rc::Rc;

use brush_parser::word::{
    BraceExpressionMember, BraceExpressionOrText, WordPiece, WordPieceWithSource,
};

use super::parameters::SUM;
use super::parse;
use super::shell::{Outcome, Shell};
use crate::interop::forms::budget::{Excess, REPEATS, STEP};
use crate::interop::forms::unknown;

/// What one word has expanded to so far.
#[derive(Default)]
struct Fields {
    done: Vec<String>,
    current: Option<String>,
    /// What unquoted values are split at. Nothing, in an assignment.
    separators: Option<Rc<str>>,
    /// In a pattern, quoted text must match only itself.
    is_pattern: bool,
}

impl Fields {
    fn push(&mut self, text: &str) {
        self.current.get_or_insert_default().push_str(text);
    }

    fn push_quoted(&mut self, text: &str) {
        match self.is_pattern {
            true => self.push(&text.chars().flat_map(|it| ['\\', it]).collect::<String>()),
            false => self.push(text),
        }
    }

    fn push_split(&mut self, text: &str) {
        let separators = self.separators.clone().unwrap_or_default();
        for (index, part) in text.split(|it| separators.contains(it)).enumerate() {
            if index > 0 {
                self.done.extend(self.current.take());
            }
            if !part.is_empty() {
                self.push(part);
            }
        }
    }

    /// The values of `"$@"` or of an array are fields of their own.
    fn push_values(&mut self, values: &[Rc<str>], is_quoted: bool) {
        for (index, value) in values.iter().enumerate() {
            match self.separators {
                _ if index == 0 => {}
                Some(_) => self.done.extend(self.current.take()),
                None => self.push(" "),
            }
            match is_quoted {
                true => self.push_quoted(value),
                false => self.push_split(value),
            }
        }
    }
}

impl Shell<'_, '_> {
    /// A word as the arguments that it gives a command.
    pub fn fields(&mut self, word: &str) -> Outcome<Vec<String>> {
        let mut fields = Fields {
            separators: Some(self.separators()),
            ..Fields::default()
        };
        let words = match parse::braces(word, self.budget)? {
            Some(parts) => self.braces(&parts)?,
            None => vec![word.into()],
        };
        for word in words {
            self.expand(&word, false, &mut fields)?;
            fields.done.extend(fields.current.take());
        }
        self.budget.spend(fields.done.len() * STEP)?;
        Ok(fields.done)
    }

    /// A word as the one text that it gives an assignment.
    pub fn text(&mut self, word: &str) -> Outcome<String> {
        let mut fields = Fields::default();
        self.expand(word, false, &mut fields)?;
        Ok(fields.current.unwrap_or_default())
    }

    pub fn pattern(&mut self, word: &str) -> Outcome<String> {
        let mut fields = Fields {
            is_pattern: true,
            ..Fields::default()
        };
        self.expand(word, false, &mut fields)?;
        Ok(fields.current.unwrap_or_default())
    }

    /// A here-document, in which quotes are plain text.
    pub fn document(&mut self, text: &str) -> Outcome<String> {
        let mut expanded = String::new();
        for line in text.replace("\\\n", "").split_inclusive('\n') {
            expanded += &self.text(&format!(
                "\"{}\"",
                line.replace("\\\"", "\\\\\"").replace('"', "\\\"")
            ))?;
        }
        Ok(expanded)
    }

    pub fn separators(&self) -> Rc<str> {
        let own = self.variables.get("IFS").and_then(|it| it.get("0"));
        own.filter(|it| it.len() < STEP && !unknown::is_in(it))
            .cloned()
            .unwrap_or(" \t\n".into())
    }

    fn expand(&mut self, word: &str, is_quoted: bool, fields: &mut Fields) -> Outcome<()> {
        self.budget.spend(STEP + word.len())?;
        if !word.contains(['$', '`', '"', '\'', '\\']) {
            fields.push(word);
            return Ok(());
        }
        match parse::word(word, self.budget)? {
            Some(pieces) => self.descend(|shell| shell.pieces(&pieces, is_quoted, fields)),
            None => {
                fields.push(&unknown::mark("$(...)"));
                Ok(())
            }
        }
    }

    fn pieces(
        &mut self,
        pieces: &[WordPieceWithSource],
        is_quoted: bool,
        fields: &mut Fields,
    ) -> Outcome<()> {
        for piece in pieces {
            let values: Vec<Rc<str>> = match &piece.piece {
                WordPiece::Text(text) if !is_quoted => {
                    fields.push(text);
                    continue;
                }
                WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => {
                    fields.push_quoted(text);
                    continue;
                }
                WordPiece::EscapeSequence(text) => {
                    fields.push_quoted(&text[1..]);
                    continue;
                }
                WordPiece::AnsiCQuotedText(text) => {
                    fields.push_quoted(&unescape(text));
                    continue;
                }
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    if inner.is_empty() {
                        fields.push("");
                    }
                    self.pieces(inner, true, fields)?;
                    continue;
                }
                WordPiece::TildePrefix(_) => vec![unknown::mark("$HOME").into()],
                WordPiece::ParameterExpansion(expression) => self.parameter(expression)?,
                WordPiece::CommandSubstitution(script)
                | WordPiece::BackquotedCommandSubstitution(script) => {
                    vec![self.substitute(script)?.into()]
                }
                WordPiece::ArithmeticExpression(_) => vec![unknown::mark(SUM).into()],
            };
            self.budget
                .spend(values.iter().map(|it| STEP + 2 * it.len()).sum())?;
            fields.push_values(&values, is_quoted);
        }
        Ok(())
    }

    fn braces(&mut self, parts: &[BraceExpressionOrText]) -> Outcome<Vec<String>> {
        let mut words = vec![String::new()];
        for part in parts {
            let mut endings = Vec::new();
            match part {
                BraceExpressionOrText::Text(text) => endings.push(text.clone()),
                BraceExpressionOrText::Expr(members) => {
                    for member in members {
                        endings.extend(match *member {
                            BraceExpressionMember::Child(ref parts) => self.braces(parts)?,
                            BraceExpressionMember::NumberSequence {
                                start,
                                end,
                                increment,
                            } => self
                                .sequence(start, end, increment)?
                                .iter()
                                .map(i64::to_string)
                                .collect(),
                            BraceExpressionMember::CharSequence {
                                start,
                                end,
                                increment,
                            } => {
                                let codes = self.sequence(start as i64, end as i64, increment)?;
                                codes
                                    .iter()
                                    .map(|it| char::from(*it as u8).into())
                                    .collect()
                            }
                        });
                    }
                }
            }
            let bytes = |all: &[String]| all.iter().map(|it| STEP + it.len()).sum::<usize>();
            self.budget
                .spend(bytes(&words).saturating_mul(endings.len()))?;
            self.budget
                .spend(bytes(&endings).saturating_mul(words.len()))?;
            words = words
                .iter()
                .flat_map(|word| endings.iter().map(move |it| format!("{word}{it}")))
                .collect();
        }
        Ok(words)
    }

    /// From `start` to `end`, up or down.
    pub fn sequence(&self, start: i64, end: i64, step: i64) -> Outcome<Vec<i64>> {
        let step = step.unsigned_abs().max(1);
        let steps = start.abs_diff(end) / step;
        if steps >= REPEATS as u64 {
            return Err(Excess::Repeats);
        }
        self.budget.spend(steps as usize * STEP)?;
        let nth = |index: u64| {
            if start <= end {
                start.wrapping_add_unsigned(index * step)
            } else {
                start.wrapping_sub_unsigned(index * step)
            }
        };
        Ok((0..=steps).map(nth).collect())
    }
}

pub fn unescape(text: &str) -> String {
    let parts = text.split(r"\\").map(|it| {
        it.replace(r"\n", "\n")
            .replace(r"\t", "\t")
            .replace(r"\'", "'")
            .replace("\\\"", "\"")
    });
    parts.collect::<Vec<_>>().join("\\")
}
