//! The files that are being read, and places in them.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

const FENCE: &str = "```";

pub struct Source<'a> {
    /// As it was given. Pasted text has none.
    pub name: &'a str,
    /// The name with `/` for `\`, and without `.` and `..`.
    pub path: String,
    /// Without a byte order mark, and with `\n` at the ends of its lines.
    pub text: Cow<'a, str>,
    line_starts: OnceCell<Vec<usize>>,
    taken: Cell<bool>,
}

impl<'a> Source<'a> {
    pub fn new(&(name, text): &(&'a str, &'a str)) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text: Cow<str> = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            false => text.into(),
        };
        let is_markdown = text.trim_start().starts_with(FENCE)
            || name.to_ascii_lowercase().ends_with(".md") && text.contains(FENCE);
        Self {
            name,
            path: resolve("", name),
            text: if is_markdown {
                fenced_code(&text).into()
            } else {
                text
            },
            line_starts: OnceCell::new(),
            taken: Cell::new(false),
        }
    }

    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn file_name(&self) -> &str {
        file_name(&self.path)
    }

    /// Its text, as the data of another file. It is then not read again by itself.
    pub fn take(&self) -> &str {
        self.taken.set(true);
        &self.text
    }

    pub fn is_taken(&self) -> bool {
        self.taken.get()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = self.text.match_indices('\n').map(|(at, _)| at + 1);
            [0].into_iter().chain(ends).collect()
        })
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|start| *start <= offset)
    }

    pub fn line_above(&self, line: usize) -> Option<&str> {
        let index = line.checked_sub(2)?;
        let bounds = self.line_starts().get(index..index + 2)?;
        Some(&self.text[bounds[0]..bounds[1]])
    }
}

/// The code of a Markdown text, with every line where it was.
fn fenced_code(text: &str) -> String {
    let mut is_inside = false;
    let keep = |line: &str| {
        let is_fence = line.trim_start().starts_with(FENCE);
        is_inside ^= is_fence;
        String::from(if is_inside && !is_fence { line } else { "\n" })
    };
    text.split_inclusive('\n').map(keep).collect()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Where `path` leads from `folder`.
pub fn resolve(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// Its position among the files that were given.
    pub file: usize,
    /// From 1.
    pub line: usize,
}

/// Where a text begins that may be embedded in another.
#[derive(Clone, Copy)]
pub struct Origin {
    pub place: Place,
    /// Whether its lines are lines of the file, as those of base64 or of a quoted string are not.
    pub keeps_lines: bool,
    /// How many texts it lies within.
    pub depth: usize,
}

impl Origin {
    pub fn start_of(file: usize) -> Self {
        Self {
            place: Place { file, line: 1 },
            keeps_lines: true,
            depth: 0,
        }
    }

    pub fn at(self, line: usize) -> Place {
        let further = if self.keeps_lines {
            line.saturating_sub(1)
        } else {
            0
        };
        Place {
            file: self.place.file,
            line: self.place.line + further,
        }
    }

    /// Of a text that begins at `line` of this one.
    pub fn embedded(self, line: usize, keeps_lines: bool) -> Self {
        Self {
            place: self.at(line),
            keeps_lines: self.keeps_lines && keeps_lines,
            depth: self.depth + 1,
        }
    }
}
