//! PCRE's syntax. Names hold no line breaks, so the flags and anchors for lines make no difference.

use super::{Anchor, Bits, NamePattern, Part, classes, outline};
use Problem::{Invalid, Unreadable};

const MOST_NESTED: u32 = 250;
const MOST_REPEATS: u32 = 65_535;

pub enum Problem {
    /// A broker refuses it, for this cause.
    Invalid(&'static str),
    /// It has this piece of syntax, which is not modelled.
    Unreadable(&'static str),
}

type Parsed<T> = Result<T, Problem>;

/// What a member of a class, or a backslash, stands for.
enum Member {
    Byte(u8),
    Set(Bits),
}

struct Parser<'a> {
    rest: &'a [u8],
    ignores_case: bool,
    /// Between `\Q` and `\E`.
    is_quoting: bool,
    depth: u32,
    lookarounds: usize,
}

pub fn parse(pattern: &[u8]) -> Parsed<NamePattern> {
    let mut parser = Parser {
        rest: pattern,
        ignores_case: false,
        is_quoting: false,
        depth: 0,
        lookarounds: 0,
    };
    let whole = Part::Either(parser.alternatives()?);
    match parser.rest {
        [] => Ok(NamePattern {
            needs_one_of: outline::needed_by(&whole),
            whole,
            lookarounds: parser.lookarounds,
        }),
        _ => Err(Invalid("a `)` closes nothing")),
    }
}

impl<'a> Parser<'a> {
    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text.as_bytes());
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self, otherwise: &'static str) -> Parsed<u8> {
        self.rest
            .split_off_first()
            .copied()
            .ok_or(Invalid(otherwise))
    }

    fn take_while(&mut self, most: usize, wanted: fn(&u8) -> bool) -> &'a [u8] {
        let length = self
            .rest
            .iter()
            .take(most)
            .take_while(|byte| wanted(byte))
            .count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn alternatives(&mut self) -> Parsed<Vec<Part>> {
        let mut all = vec![self.sequence()?];
        while self.eat("|") {
            all.push(self.sequence()?);
        }
        Ok(all)
    }

    fn sequence(&mut self) -> Parsed<Part> {
        let (mut parts, mut may_repeat) = (Vec::new(), false);
        loop {
            if self.eat(r"\E") {
                self.is_quoting = false;
            } else if self.is_quoting
                && let Some(byte) = self.rest.split_off_first()
            {
                parts.push(self.one_of(Bits::of(*byte)));
                may_repeat = true;
            } else if self.eat(r"\Q") {
                self.is_quoting = true;
            } else if self.eat("(?#") {
                self.take_while(usize::MAX, |byte| *byte != b')');
                self.next("a comment is never closed")?;
            } else if matches!(self.rest, [] | [b'|' | b')', ..]) {
                return Ok(Part::Sequence(parts));
            } else if let Some((least, most)) = self.quantifier()? {
                let part = parts.pop().filter(|_| may_repeat);
                let part = Box::new(part.ok_or(Invalid(
                    "a `*`, `+`, `?` or count has nothing before it to repeat",
                ))?);
                parts.push(Part::Repeat { part, least, most });
                may_repeat = false;
            } else {
                let part = self.atom()?;
                may_repeat = !matches!(part, None | Some(Part::Anchor(_)));
                parts.extend(part);
            }
        }
    }

    fn quantifier(&mut self) -> Parsed<Option<(u32, u32)>> {
        let range = match () {
            _ if self.eat("*") => (0, u32::MAX),
            _ if self.eat("+") => (1, u32::MAX),
            _ if self.eat("?") => (0, 1),
            _ => match self.counts()? {
                Some(range) => range,
                None => return Ok(None),
            },
        };
        if self.eat("+") {
            return Err(Unreadable("a possessive quantifier"));
        }
        // Laziness changes which match is found, not whether one is.
        self.eat("?");
        Ok(Some(range))
    }

    /// `{2}`, `{2,}` or `{2,5}`. Any other brace is an ordinary character.
    fn counts(&mut self) -> Parsed<Option<(u32, u32)>> {
        let before = self.rest;
        if self.eat("{")
            && let Some(least) = self.count()
        {
            let most = if self.eat(",") {
                self.count()
            } else {
                Some(least)
            };
            if self.eat("}") {
                return match most.unwrap_or(least) {
                    greatest if greatest < least => {
                        Err(Invalid("the counts in braces are out of order"))
                    }
                    0..=MOST_REPEATS => Ok(Some((least, most.unwrap_or(u32::MAX)))),
                    _ => Err(Invalid("a count in braces is too large")),
                };
            }
        }
        self.rest = before;
        Ok(None)
    }

    fn count(&mut self) -> Option<u32> {
        let digits = self.take_while(usize::MAX, u8::is_ascii_digit);
        (!digits.is_empty()).then(|| number(digits, 10))
    }

    fn one_of(&self, bytes: Bits) -> Part {
        Part::Byte(self.folded(bytes))
    }

    fn folded(&self, bytes: Bits) -> Bits {
        match self.ignores_case {
            true => classes::in_both_cases(bytes),
            false => bytes,
        }
    }

    /// Nothing for `(?i)`, which only changes how the rest is read.
    fn atom(&mut self) -> Parsed<Option<Part>> {
        Ok(Some(match () {
            _ if self.eat("(") => return self.group(),
            _ if self.eat("^") || self.eat(r"\A") || self.eat(r"\G") => Part::Anchor(Anchor::Start),
            _ if self.eat("$") || self.eat(r"\Z") || self.eat(r"\z") => Part::Anchor(Anchor::End),
            _ if self.eat(r"\b") => Part::Anchor(Anchor::WordEdge(true)),
            _ if self.eat(r"\B") => Part::Anchor(Anchor::WordEdge(false)),
            _ if self.eat(".") || self.eat(r"\N") => Part::Byte(!Bits::NONE),
            _ if self.named_class()?.is_some() => {
                return Err(Invalid(
                    "a class such as `[:alpha:]` needs brackets around it",
                ));
            }
            _ if self.eat("[") => Part::Byte(self.class()?),
            _ => match self.member()? {
                Member::Byte(byte) => self.one_of(Bits::of(byte)),
                Member::Set(bytes) => Part::Byte(bytes),
            },
        }))
    }

    fn group(&mut self) -> Parsed<Option<Part>> {
        let outer_case = self.ignores_case;
        let looks = [
            ("?=", true, true),
            ("?!", true, false),
            ("?<=", false, true),
            ("?<!", false, false),
        ];
        let look = looks.into_iter().find(|(mark, ..)| self.eat(mark));
        if look.is_none() && !self.opening()? {
            return Ok(None);
        }
        self.depth += 1;
        if self.depth > MOST_NESTED {
            return Err(Invalid("its groups are nested too deeply"));
        }
        let alternatives = self.alternatives()?;
        self.next("a `(` is never closed")?;
        (self.depth, self.ignores_case) = (self.depth - 1, outer_case);
        let Some((_, ahead, wanted)) = look else {
            return Ok(Some(Part::Either(alternatives)));
        };
        if !ahead && alternatives.iter().any(|part| length(part).is_none()) {
            return Err(Invalid("a lookbehind must have a fixed length"));
        }
        let (number, part) = (self.lookarounds, Box::new(Part::Either(alternatives)));
        self.lookarounds += 1;
        Ok(Some(Part::Look {
            number,
            part,
            ahead,
            wanted,
        }))
    }

    /// Reads what follows the `(` of a group that is no lookaround. Returns whether a body follows.
    fn opening(&mut self) -> Parsed<bool> {
        if matches!(self.rest, [b'*', b'A'..=b'Z' | b':', ..]) {
            return Err(Unreadable("a verb such as `(*UTF8)`"));
        }
        if !self.eat("?") || self.eat("|") {
            return Ok(true);
        }
        if self.eat("<") || self.eat("P<") || self.eat("'") {
            let name = self.take_while(32, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            return match name.first().is_some_and(|first| !first.is_ascii_digit())
                && (self.eat(">") || self.eat("'"))
            {
                true => Ok(true),
                false => Err(Invalid("a group's name is malformed")),
            };
        }
        let mut turns_on = true;
        loop {
            match self.next("a `(` is never closed")? {
                b':' => return Ok(true),
                b')' => return Ok(false),
                b'-' => turns_on = false,
                b'i' => self.ignores_case = turns_on,
                b'm' | b's' | b'U' | b'J' => {}
                b'x' | b'X' => return Err(Unreadable("the flag `x`")),
                b'>' | b'(' | b'R' | b'P' | b'C' | b'&' | b'+' | b'0'..=b'9' => {
                    return Err(Unreadable("an atomic, conditional or recursive group"));
                }
                _ => return Err(Invalid("a `(?` is followed by no known kind of group")),
            }
        }
    }

    fn class(&mut self) -> Parsed<Bits> {
        let is_negated = self.eat("^");
        let (mut bytes, mut is_first) = (Bits::NONE, true);
        while std::mem::take(&mut is_first) || !self.eat("]") {
            bytes = bytes | self.class_item()?;
        }
        Ok(if is_negated { !bytes } else { bytes })
    }

    fn class_item(&mut self) -> Parsed<Bits> {
        if let Some(bytes) = self.named_class()? {
            return Ok(self.folded(bytes));
        }
        let first = match self.member()? {
            Member::Byte(byte) => byte,
            Member::Set(bytes) => return Ok(bytes),
        };
        let is_range = !self.rest.starts_with(b"-]") && self.eat("-");
        match if is_range {
            self.member()?
        } else {
            Member::Byte(first)
        } {
            Member::Byte(last) if first <= last => Ok(self.folded((first..=last).collect())),
            _ => Err(Invalid("a range in brackets is out of order")),
        }
    }

    fn named_class(&mut self) -> Parsed<Option<Bits>> {
        let before = self.rest;
        if self.eat("[:") {
            let is_negated = self.eat("^");
            let name = self.take_while(usize::MAX, u8::is_ascii_alphabetic);
            if self.eat(":]") {
                let bytes = classes::named(name).ok_or(Invalid("a class has an unknown name"))?;
                return Ok(Some(if is_negated { !bytes } else { bytes }));
            }
        }
        self.rest = before;
        Ok(None)
    }

    fn member(&mut self) -> Parsed<Member> {
        if !self.eat(r"\") {
            return self.next("a `[` is never closed").map(Member::Byte);
        }
        let letter = self.next("it ends with a backslash")?;
        if let Some(bytes) = classes::escaped(letter) {
            return Ok(Member::Set(bytes));
        }
        Ok(Member::Byte(match letter {
            b'a' => 0x07,
            b'b' => 0x08,
            b'e' => 0x1B,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'0' => number(self.take_while(2, |byte| matches!(byte, b'0'..=b'7')), 8) as u8,
            b'x' if !self.rest.starts_with(b"{") => {
                number(self.take_while(2, u8::is_ascii_hexdigit), 16) as u8
            }
            b'1'..=b'9' | b'g' | b'k' => return Err(Unreadable("a backreference")),
            b'c' | b'o' | b'p' | b'x' | b'C' | b'E' | b'K' | b'P' | b'Q' | b'R' | b'X' => {
                return Err(Unreadable("a rare escape"));
            }
            b'l' | b'u' | b'L' | b'N' | b'U' => {
                return Err(Invalid("it has an escape that PCRE lacks"));
            }
            other => other,
        }))
    }
}

fn number(digits: &[u8], radix: u32) -> u32 {
    let values = digits
        .iter()
        .filter_map(|digit| char::from(*digit).to_digit(radix));
    values.fold(0, |sum, value| {
        sum.saturating_mul(radix).saturating_add(value)
    })
}

/// How many bytes it takes, if that is always the same.
fn length(part: &Part) -> Option<u32> {
    match part {
        Part::Byte(_) => Some(1),
        Part::Anchor(_) | Part::Look { .. } => Some(0),
        Part::Sequence(parts) => parts
            .iter()
            .try_fold(0u32, |sum, part| sum.checked_add(length(part)?)),
        Part::Either(parts) => parts
            .iter()
            .map(length)
            .reduce(|a, b| a.filter(|_| a == b))?,
        Part::Repeat { part, least, most } => {
            length(part)?.checked_mul(*least).filter(|_| least == most)
        }
    }
}
