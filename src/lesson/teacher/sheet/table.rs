//! The marks as the page shows them, and as a file for a spreadsheet.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::marking::{Marks, Row};
use crate::document::count;
use crate::lesson::Exercise;

const MOST_MISTAKES: usize = 5;

pub fn title(exercise: &Exercise) -> &str {
    match &*exercise.lesson.title {
        "" => "Exercise",
        title => title,
    }
}

fn heading(marks: &Marks, at: usize) -> String {
    let step = &marks.exercise.lesson.steps[at];
    let name = if step.title.is_empty() {
        step.activity.label()
    } else {
        &step.title
    };
    format!("{}. {name}", at + 1)
}

/// What the teacher should know about a row's name.
fn note(marks: &Marks, place: usize) -> String {
    let row = &marks.rows[place];
    let neighbours = [place.wrapping_sub(1), place + 1].map(|at| marks.rows.get(at));
    let is_namesake = |other: &Row| other.name.to_lowercase() == row.name.to_lowercase();
    if row.name.is_empty() {
        format!("From {}", row.from)
    } else if neighbours.into_iter().flatten().any(is_namesake) {
        format!("Another answer has this name. From {}", row.from)
    } else {
        String::new()
    }
}

fn name<'a>(row: &'a Row) -> &'a str {
    if row.name.is_empty() {
        "No name"
    } else {
        &row.name
    }
}

pub fn view(marks: &Marks) -> Json {
    let task = |(column, at): (usize, &usize)| {
        let right = marks
            .rows
            .iter()
            .filter(|row| row.cells[column].standing.is_right());
        json!([
            heading(marks, *at),
            format!("{} of {} right", right.count(), marks.rows.len())
        ])
    };
    let row = |(place, row): (usize, &Row)| {
        let cells = row.cells.iter().map(|cell| {
            let why = cell.mistake.as_ref().map(|it| it.why.replace('`', ""));
            json!([cell.standing.tone(), cell.standing.words(), why])
        });
        json!({
            "entry": row.entry, "name": name(row), "note": note(marks, place),
            "score": format!("{} of {}", row.score(), marks.tasks.len()), "cells": cells.collect::<Json>(),
        })
    };
    let unmarked = marks.unmarked.iter();
    let mut summary = format!("{} marked", count(marks.rows.len() as u64, "answer"));
    if !marks.unmarked.is_empty() {
        summary += &format!(", {} not marked", marks.unmarked.len());
    }
    json!({
        "code": marks.exercise.code, "title": title(marks.exercise), "summary": summary,
        "tasks": marks.tasks.iter().enumerate().map(task).collect::<Json>(),
        "rows": marks.rows.iter().enumerate().map(row).collect::<Json>(),
        "mistakes": commonest_mistakes(marks),
        "unmarked": unmarked.map(|it| json!({"entry": it.entry, "from": it.from, "why": it.why})).collect::<Json>(),
    })
}

fn commonest_mistakes(marks: &Marks) -> Json {
    let mut tally: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for row in &marks.rows {
        for (cell, at) in row.cells.iter().zip(&marks.tasks) {
            if let Some(it) = &cell.mistake {
                tally
                    .entry((*at, &it.answer, &it.why))
                    .or_default()
                    .push(row.entry);
            }
        }
    }
    let mut tally: Vec<_> = tally.into_iter().collect();
    tally.sort_by_key(|(_, entries)| Reverse(entries.len()));
    let commonest = tally.into_iter().take(MOST_MISTAKES);
    commonest
        .map(|((at, answer, why), entries)| {
            json!({
                "students": count(entries.len() as u64, "student"), "task": heading(marks, at),
                "answer": answer, "why": why, "entry": entries[0],
            })
        })
        .collect()
}

/// With a byte order mark, without which Excel misreads names that are not ASCII.
pub fn csv(marks: &Marks) -> String {
    let mut head = vec![text("Name"), text("Right"), text("Out of")];
    let reported = |at: &usize| {
        text(&format!(
            "Step {} (tries as the student reports)",
            heading(marks, *at)
        ))
    };
    head.extend(marks.tasks.iter().map(reported));
    head.push(text("Note"));
    let mut lines = vec![head];
    for (place, row) in marks.rows.iter().enumerate() {
        let mut line = vec![
            text(name(row)),
            row.score().to_string(),
            marks.tasks.len().to_string(),
        ];
        line.extend(row.cells.iter().map(|cell| text(&cell.standing.words())));
        line.push(text(&note(marks, place)));
        lines.push(line);
    }
    for unmarked in &marks.unmarked {
        let mut line = vec![String::new(); 3 + marks.tasks.len()];
        line.push(text(&format!(
            "Not marked: {}. {}",
            unmarked.from,
            unmarked.why.replace('`', "")
        )));
        lines.push(line);
    }
    let lines: Vec<String> = lines.iter().map(|line| line.join(",") + "\r\n").collect();
    format!("\u{feff}{}", lines.concat())
}

/// A spreadsheet would run `=1+1` and turn `007` into 7. It leaves alone what follows a `'`.
fn text(cell: &str) -> String {
    let guard = if cell.starts_with(|first: char| !first.is_alphabetic()) {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", cell.replace('"', "\"\""))
}
