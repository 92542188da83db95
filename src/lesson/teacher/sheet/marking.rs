//! Grades a sheet's entries, and sets aside those that are no new answer to its exercise.

use serde_json::Value as Json;

use super::{difference, read};
use crate::broker::Map;
use crate::document::json::words;
use crate::document::{code, list};
use crate::lesson::answer::bare;
use crate::lesson::{Attempt, Exercise, Standing, Step};

pub struct Marks<'a> {
    pub exercise: &'a Exercise,
    /// The places of the steps that are graded.
    pub tasks: Vec<usize>,
    /// By name.
    pub rows: Vec<Row<'a>>,
    pub unmarked: Vec<Unmarked<'a>>,
}

pub struct Row<'a> {
    pub entry: usize,
    pub name: String,
    pub from: &'a str,
    /// One for each task.
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub standing: Standing,
    pub mistake: Option<Mistake>,
}

#[derive(Clone)]
pub struct Mistake {
    /// What the student did, and what then goes wrong.
    pub answer: String,
    pub why: String,
}

pub struct Unmarked<'a> {
    pub entry: usize,
    pub from: &'a str,
    pub why: String,
}

impl Row<'_> {
    pub fn score(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| cell.standing.is_right())
            .count()
    }
}

impl<'a> Marks<'a> {
    pub fn new(exercise: &'a Exercise, entries: &'a [Json]) -> Self {
        let steps = &exercise.lesson.steps;
        let tasks: Vec<usize> = (0..steps.len())
            .filter(|at| steps[*at].is_graded())
            .collect();
        let (mut rows, mut unmarked) = (Vec::new(), Vec::new());
        let (mut seen, mut graded) = (Map::default(), Map::default());
        for (entry, json) in entries.iter().enumerate().filter(|it| !it.1.is_null()) {
            let (from, link) = (words(&json["from"]), words(&json["link"]));
            let answer = match (json["problem"].as_str(), seen.get(link)) {
                (Some(problem), _) => Err(problem.to_string()),
                (None, Some(again)) => Err(String::clone(again)),
                (None, None) => read(link).and_then(|(theirs, answer)| match answer {
                    _ if theirs.code != exercise.code
                        || theirs.lesson.steps.len() != steps.len() =>
                    {
                        let name = answer.map_or("".into(), |it| it.name);
                        let by = if name.is_empty() {
                            String::new()
                        } else {
                            format!(", answered by {}", code(&name))
                        };
                        Err(format!(
                            "This is another exercise: {} ({}){by}.",
                            super::table::title(&theirs),
                            theirs.code
                        ))
                    }
                    None => Err("This is the exercise itself, with no answer in it.".into()),
                    Some(answer) => Ok(answer),
                }),
            };
            let mut answer = match answer {
                Ok(answer) => answer,
                Err(why) => {
                    unmarked.push(Unmarked { entry, from, why });
                    continue;
                }
            };
            let name = answer.name.trim().to_string();
            let whose = if name.is_empty() {
                format!("the unsigned answer from {from}")
            } else {
                format!("the answer of {}", code(&name))
            };
            seen.insert(link, format!("This is a duplicate of {whose}."));
            let cell = |at: &usize| {
                // A class gives the same few answers many times.
                let key = (*at, key_of(&answer.attempts[*at]));
                let grade = || mistake(&steps[*at], &answer.attempts[*at]);
                let mistake = graded.entry(key).or_insert_with(grade).clone();
                answer.efforts[*at].right = mistake.is_none();
                let standing = answer.standing(*at);
                let mistake = mistake.filter(|_| standing == Standing::Wrong);
                Cell { standing, mistake }
            };
            let cells = tasks.iter().map(cell).collect();
            rows.push(Row {
                entry,
                name,
                from,
                cells,
            });
        }
        rows.sort_by_cached_key(|row| (row.name.is_empty(), row.name.to_lowercase()));
        Self {
            exercise,
            tasks,
            rows,
            unmarked,
        }
    }
}

fn key_of(attempt: &Attempt) -> Json {
    match attempt {
        Attempt::None => Json::Null,
        Attempt::Marked(names) => names.iter().map(|name| &**name).collect(),
        Attempt::Drew(drawing) => bare(drawing).to_string().into(),
    }
}

fn mistake(step: &Step, attempt: &Attempt) -> Option<Mistake> {
    let why = step.mark(attempt).err()?.message;
    let answer = match attempt {
        Attempt::Drew(drawing) => difference::describe(&step.drawing, drawing),
        Attempt::Marked(names) if !names.is_empty() => {
            let mut names: Vec<String> = names.iter().map(|name| code(name)).collect();
            names.sort();
            format!("Marked {}.", list(&names))
        }
        _ => "Marked nothing.".into(),
    };
    let why = why
        .strip_prefix("Yours")
        .map_or(why.clone(), |rest| format!("It{rest}"));
    Some(Mistake { answer, why })
}
