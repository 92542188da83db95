//! Writes the model in a language. `templates/common.txt` describes the format.

use std::cell::Cell;

use super::part::Part;
use crate::document::Id;
use crate::interop::export::Language;
use crate::interop::export::literal::{one_line, quoted};

#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    pub owners: Vec<Id>,
}

struct Section {
    name: &'static str,
    needs: Vec<&'static str>,
    lines: Vec<&'static str>,
    used: Cell<bool>,
}

pub struct Template {
    language: Language,
    /// The language's own, then the common ones.
    sections: Vec<Section>,
}

impl Template {
    pub fn of(language: Language) -> Self {
        let own = match language {
            Language::Python => include_str!("templates/python.txt"),
            Language::JavaScript => include_str!("templates/javascript.txt"),
            Language::Java => include_str!("templates/java.txt"),
            Language::Go => include_str!("templates/go.txt"),
        };
        let texts = [own, include_str!("templates/common.txt")];
        let section = |text: &'static str| {
            let mut lines = text.lines();
            let mut heading = lines.next()?.split(' ');
            Some(Section {
                name: heading.next()?,
                needs: heading.collect(),
                lines: lines.collect(),
                used: Cell::new(false),
            })
        };
        let sections = texts.into_iter().flat_map(sections);
        let sections = sections.filter_map(section).collect();
        Self { language, sections }
    }

    fn section(&self, name: &str) -> &Section {
        let found = self.sections.iter().find(|section| section.name == name);
        found.expect("every template has every section, as the tests hold")
    }

    fn need(&self, name: &str) -> &Section {
        let section = self.section(name);
        if !section.used.replace(true) {
            section.needs.iter().for_each(|name| _ = self.need(name));
        }
        section
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        let keywords = self.section("keywords").lines[0];
        keywords.split(' ').any(|keyword| keyword == word)
    }

    pub fn comment_mark(&self) -> &'static str {
        self.section("comment").lines[0].trim_end_matches(" «text»")
    }

    /// Imports and helpers come last, when it is known which are used.
    pub fn write(&self, holes: &[(&'static str, Part)]) -> Vec<Line> {
        let mut holes = self.holes(holes);
        self.need("program");
        for (hole, prefix) in [("imports", "import."), ("helpers", "helper.")] {
            let sections = self.sections.iter();
            let used = sections.filter(|it| it.used.get() && it.name.starts_with(prefix));
            holes.push((hole, used.flat_map(|it| self.fill(it.name, &[])).collect()));
        }
        self.fill("program", &holes)
    }

    fn holes(&self, holes: &[(&'static str, Part)]) -> Vec<(&'static str, Vec<Line>)> {
        let holes = holes.iter();
        holes
            .map(|(name, part)| (*name, self.lines(part)))
            .collect()
    }

    fn lines(&self, part: &Part) -> Vec<Line> {
        let each = |parts: &[Part]| parts.iter().flat_map(|part| self.lines(part)).collect();
        let joined = |parts: &[Part], between: &str| {
            let lines: Vec<Line> = each(parts);
            let texts: Vec<String> = lines.into_iter().map(|line| line.text).collect();
            texts.join(between)
        };
        match part {
            Part::Code(code) => line(code.clone()),
            Part::Text(text) => line(self.literal(text)),
            Part::Prose(text) => line(self.prose(text)),
            Part::Function(words) => line(self.function(words)),
            Part::Section(name, holes) => self.fill(name, &self.holes(holes)),
            Part::Unset(name) => self.fill(&format!("{name}.no"), &[]),
            Part::Joined(between, parts) => line(joined(parts, between)),
            Part::Properties(parts) => match joined(parts, "").trim_start_matches(", ") {
                "" => self.fill("properties.no", &[]),
                list => self.fill("properties", &[("list", line(list.into()))]),
            },
            Part::Block(parts) => each(parts),
            Part::Owned(owners, part) => {
                let mut lines = self.lines(part);
                for line in lines.iter_mut().skip_while(|line| line.text.is_empty()) {
                    line.owners.extend(owners);
                }
                lines
            }
            Part::Commented(part) => {
                let lines = self.lines(part).into_iter();
                let commented = |line| self.fill("comment", &[("text", vec![line])]);
                lines.flat_map(commented).collect()
            }
        }
    }

    /// Only the template is searched for holes, never what fills them.
    fn fill(&self, name: &str, holes: &[(&str, Vec<Line>)]) -> Vec<Line> {
        let hole = |name: &str| {
            let found = holes.iter().find(|hole| hole.0 == name);
            &found.expect("the model fills every hole").1
        };
        let mut lines = Vec::new();
        for pattern in &self.need(name).lines {
            match pattern.split(['«', '»']).collect::<Vec<_>>()[..] {
                [indent, name, ""] if indent.trim().is_empty() => {
                    lines.extend(hole(name).iter().cloned().map(|mut line| {
                        if !line.text.is_empty() {
                            line.text.insert_str(0, indent);
                        }
                        line
                    }));
                }
                ref pieces => {
                    let mut line = Line::default();
                    for pair in pieces.chunks(2) {
                        line.text += pair[0];
                        let filling = pair.get(1).into_iter().flat_map(|name| hole(name));
                        line.text.extend(filling.map(|it| it.text.as_str()));
                    }
                    lines.push(line);
                }
            }
        }
        lines
    }

    fn function(&self, words: &[String]) -> String {
        if self.language == Language::Python {
            return words.join("_");
        }
        let capital = |word: &String| word[..1].to_ascii_uppercase() + &word[1..];
        let rest: String = words[1..].iter().map(capital).collect();
        format!("{}{rest}", words[0])
    }

    fn literal(&self, text: &str) -> String {
        match self.language {
            // Java reads a `\u` escape before it reads the line, so that of a return would end it.
            Language::Java => {
                let parts = text.split('\r').map(quoted);
                let parts: Vec<_> = parts.map(|it| ascii(&it[1..it.len() - 1])).collect();
                format!("\"{}\"", parts.join("\\r"))
            }
            _ => quoted(text),
        }
    }

    fn prose(&self, text: &str) -> String {
        match self.language {
            // Even in a comment.
            Language::Java => ascii(&one_line(text).replace('\\', "\\\\")),
            _ => one_line(text),
        }
    }
}

/// Each section's text, from its name on.
fn sections(text: &'static str) -> Vec<&'static str> {
    let marks = text.match_indices("@@ ").map(|(at, _)| at);
    let opens_line = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    let starts: Vec<usize> = marks.filter(opens_line).chain([text.len()]).collect();
    starts
        .windows(2)
        .map(|at| &text[at[0] + 3..at[1]])
        .collect()
}

fn line(text: String) -> Vec<Line> {
    let owners = Vec::new();
    vec![Line { text, owners }]
}

/// Before version 18, Java reads its source in the machine's own encoding.
fn ascii(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(unit).collect()
}
