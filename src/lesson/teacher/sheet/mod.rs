//! The mark sheet: the answers that a teacher has collected, graded against their own exercise.
//!
//! What the browser keeps is `{current, sheets}`, with a sheet for each exercise's code. A sheet
//! has its `title`, the link of its `exercise`, and `entries`: each says where it came `from`, and
//! has a `link` or a `problem`. It holds no mark, and nothing else of the text that was pasted.

mod difference;
mod finding;
mod marking;
mod table;

use serde_json::{Value as Json, json};

use crate::document::json::{items, words};
use crate::document::link::{from_link, to_link};
use crate::document::{Document, grouped};
use crate::lesson::{Answer, Exercise};
use finding::Found;
use marking::Marks;

const MOST_ENTRIES: usize = 5_000;
const NO_EXERCISE: &str = "First give the link of your own exercise, without an answer in it. \
    Answers are graded against that, and never against the copy inside them.";

/// Takes what was `kept` and some `commands`. Gives what is now to be `kept`, the `sheets` to
/// choose from, the current `sheet` as it is shown, and what the commands made or refused.
pub fn run(request: &Json) -> Json {
    let kept = serde_json::from_str::<Json>(words(&request["kept"])).ok();
    let kept = kept.filter(|kept| kept["sheets"].is_object());
    let mut book = Book(kept.unwrap_or_else(|| json!({"sheets": {}})));
    let mut reply = json!({});
    let commands = items(&request["commands"]);
    for command in commands {
        if let Err(problem) = book.apply(command) {
            reply["problem"] = problem.into();
        }
    }
    if let Some(exercise) = book.exercise() {
        let entries = items(&book.sheet()["entries"]);
        let marks = Marks::new(&exercise, entries);
        if commands.iter().any(|command| command["csv"] == true) {
            reply["csv"] = table::csv(&marks).into();
        }
        reply["sheet"] = table::view(&marks);
    }
    let sheets = book.0["sheets"].as_object().into_iter().flatten();
    let label = |(code, sheet): (&String, &Json)| {
        json!([code, format!("{} ({code})", words(&sheet["title"]))])
    };
    reply["sheets"] = sheets.map(label).collect();
    reply["kept"] = book.0.to_string().into();
    reply
}

/// The link that shows one entry's answer, within the teacher's own exercise.
pub fn open(request: &Json) -> Result<Json, String> {
    let book = Book(serde_json::from_str(words(&request["kept"])).unwrap_or_default());
    let gone = "That answer is no longer on the sheet.";
    let exercise = book.exercise().ok_or(gone)?;
    let entry =
        items(&book.sheet()["entries"]).get(request["entry"].as_u64().ok_or(gone)? as usize);
    let (_, answer) = read(words(&entry.ok_or(gone)?["link"]))?;
    let answer = answer.ok_or(gone)?;
    // The teacher may send this link back to the student.
    let exercise = super::seal::seal(&exercise).unwrap_or(exercise);
    let link = to_link(&exercise.answered(&answer, &exercise.lesson.steps[0].drawing));
    Ok(json!({"link": link}))
}

fn read(link: &str) -> Result<(Exercise, Option<Answer>), String> {
    carried(&from_link(link).map_err(|error| error.0)?.document)
}

fn carried(drawing: &Document) -> Result<(Exercise, Option<Answer>), String> {
    if drawing.exercise.is_none() {
        return Err(
            "This is a plain drawing, not an answer. Ask for the link from “Get my answer link”."
                .into(),
        );
    }
    Exercise::carried_by(drawing).map_err(|error| error.0)
}

struct Book(Json);

impl Book {
    fn code(&self) -> String {
        words(&self.0["current"]).into()
    }

    fn sheet(&self) -> &Json {
        &self.0["sheets"][self.code()]
    }

    fn exercise(&self) -> Option<Exercise> {
        Some(read(self.sheet()["exercise"].as_str()?).ok()?.0)
    }

    fn apply(&mut self, command: &Json) -> Result<(), String> {
        let code = self.code();
        if let Some(code) = command.get("show") {
            self.0["current"] = code.clone();
        } else if let Some(link) = command["exercise"].as_str() {
            self.turn_to(read(link)?.0);
        } else if let Some(text) = command["add"].as_str() {
            self.add(finding::links(text, words(&command["file"])))?;
        } else if let Some(problem) = command["unread"].as_str() {
            let (from, drawing) = ("A file".into(), Err(problem.into()));
            self.add(vec![Found { from, drawing }])?;
        } else if command["delete"] == true {
            self.0["sheets"]
                .as_object_mut()
                .and_then(|it| it.remove(&code));
        } else if let Some(at) = command["remove"].as_u64() {
            // Its place stays, so that a click on a row that is still on show finds that row.
            if let Some(entry) = self.0.pointer_mut(&format!("/sheets/{code}/entries/{at}")) {
                *entry = Json::Null;
            }
        }
        Ok(())
    }

    /// Goes to its sheet, which keeps the answers that it has.
    fn turn_to(&mut self, exercise: Exercise) {
        self.0["current"] = exercise.code.as_str().into();
        let known = self.exercise();
        if known.is_none() || exercise.lesson.has_solutions() {
            let entries = items(&self.sheet()["entries"]).to_vec();
            self.0["sheets"][&exercise.code] = json!({
                "title": table::title(&exercise), "exercise": to_link(&exercise.blank()), "entries": entries,
            });
        }
    }

    fn add(&mut self, mut found: Vec<Found>) -> Result<(), String> {
        if self.exercise().is_none() {
            let blank = |found: &Found| match carried(found.drawing.as_ref().ok()?) {
                Ok((exercise, None)) => Some(exercise),
                _ => None,
            };
            let own = found
                .iter()
                .enumerate()
                .find_map(|(at, it)| Some((at, blank(it)?)));
            let damage = || found.first().and_then(|it| it.drawing.clone().err());
            let (at, exercise) = own.ok_or_else(|| damage().unwrap_or(NO_EXERCISE.into()))?;
            found.remove(at);
            self.turn_to(exercise);
        }
        let mut entries = items(&self.sheet()["entries"]).to_vec();
        if entries.len() + found.len() > MOST_ENTRIES {
            let most = grouped(MOST_ENTRIES as u64);
            return Err(format!(
                "A sheet holds at most {most} links, so none of these were added."
            ));
        }
        entries.extend(
            found
                .into_iter()
                .map(|Found { from, drawing }| match drawing {
                    Ok(drawing) => json!({"from": from, "link": to_link(&drawing)}),
                    Err(problem) => json!({"from": from, "problem": problem}),
                }),
        );
        let code = self.code();
        self.0["sheets"][code]["entries"] = entries.into();
        Ok(())
    }
}
