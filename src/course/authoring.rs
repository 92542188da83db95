//! A lesson in the making. The canvas shows one step's drawing, and forms edit the rest.
//!
//! Its steps are kept as the JSON of the lesson format. The tools module reviews them, and writes
//! the lesson out.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Course, Session};
use crate::document::json::{items, object};
use crate::document::{Document, saved};
use crate::editor::{Editor, Notice, Panel};
use crate::lesson::{Exercise, Lesson, limits};

pub struct Authoring {
    pub title: Json,
    /// Never empty.
    pub steps: Vec<Sketch>,
    pub at: usize,
    /// The canvas shows the step's solution, and not its start.
    pub on_solution: bool,
    /// The steps that were deleted, the latest last, and where each was.
    pub deleted: Vec<(usize, Sketch)>,
    /// Counts changes.
    pub revision: u32,
    /// The latest review, and the revision that it is of.
    pub review: (u32, Rc<Json>),
    /// The teacher's own drawing, which comes back when they are done.
    own: Rc<Document>,
    awaits_preview: bool,
}

#[derive(Clone)]
pub struct Sketch {
    pub fields: Json,
    pub drawing: Rc<Document>,
    pub solution: Rc<Document>,
}

#[derive(Clone)]
pub enum AuthorAction {
    /// From a copy of the lesson, or else from the drawing on show.
    Start(Option<Rc<Lesson>>),
    Title(Json),
    /// Of the step on show, at this path of fields and places in lists.
    Change(Vec<String>, Change),
    GoTo(usize),
    ShowSolution(bool),
    /// After the step on show, and of this kind.
    Add(&'static str),
    MoveTo(usize),
    Delete,
    Undelete,
    Reviewed(u32, Rc<Json>),
    /// From the step on show, as soon as the review is in.
    Preview,
    StopPreview,
    Stop,
}

#[derive(Clone)]
pub enum Change {
    /// `null` removes the field, or the item from its list.
    Set(Json),
    Append(Json),
    /// Swaps an item with the one before it.
    Raise,
}

impl Sketch {
    fn new(kind: &str, drawing: &Rc<Document>) -> Self {
        Self {
            fields: object(vec![
                ("kind", kind.into()),
                ("derive", "messages".into()),
                ("offer_solution", false.into()),
            ]),
            drawing: drawing.clone(),
            solution: drawing.clone(),
        }
    }

    pub fn is_task(&self) -> bool {
        matches!(self.fields["kind"].as_str(), Some("build" | "fix"))
    }

    fn leaves(&self) -> &Rc<Document> {
        if self.is_task() {
            &self.solution
        } else {
            &self.drawing
        }
    }
}

impl Authoring {
    fn new(title: Json, steps: Vec<Sketch>, own: Rc<Document>) -> Self {
        Self {
            title,
            steps,
            at: 0,
            on_solution: false,
            deleted: Vec::new(),
            revision: 1,
            review: Default::default(),
            own,
            awaits_preview: false,
        }
    }

    fn start(lesson: Option<Rc<Lesson>>, own: Rc<Document>) -> Self {
        let Some(lesson) = lesson else {
            let kind = if own.drafts().next().is_some() {
                "build"
            } else {
                "watch"
            };
            return Self::new(
                (&*own.settings.title).into(),
                vec![Sketch::new(kind, &own)],
                own,
            );
        };
        let mut steps = Vec::new();
        for (step, fields) in lesson.steps.iter().zip(items(&lesson.source["steps"])) {
            let mut fields = fields.clone();
            fields["kind"] = match step.activity.label() {
                "Read" => "watch".into(),
                kind => kind.to_ascii_lowercase().into(),
            };
            (fields["drawing"], fields["solution"]) = (Json::Null, Json::Null);
            let (drawing, solution) = (step.drawing.clone(), step.leaves().clone());
            steps.push(Sketch {
                fields,
                drawing,
                solution,
            });
        }
        Self::new((&*lesson.title).into(), steps, own)
    }

    pub fn step(&self) -> &Sketch {
        &self.steps[self.at]
    }

    pub fn is_reviewed(&self) -> bool {
        self.review.0 == self.revision
    }

    /// Why it should not be shared: each is a step's place, or none, and a sentence.
    pub fn problems(&self) -> &[Json] {
        items(&self.review.1["problems"])
    }

    /// Whether a file or a link would have the lesson as it is now.
    pub fn is_written_out(&self) -> bool {
        self.is_reviewed() && !self.review.1["exercise"].is_null()
    }

    /// The drawing that carries the lesson, as last reviewed.
    pub(super) fn carrier(&self) -> Option<Document> {
        Some(saved::restore(&self.review.1["exercise"]).ok()?.document)
    }

    /// For the review and the browser's storage. Recent drawings lists it by its `title`.
    pub fn to_json(&self) -> Json {
        let mut drawings = vec![self.own.clone()];
        let mut place = |drawing: &Rc<Document>| {
            let known = drawings.iter().position(|it| Rc::ptr_eq(it, drawing));
            drawings.extend(known.is_none().then(|| drawing.clone()));
            Json::from(known.unwrap_or(drawings.len() - 1))
        };
        let mut steps = Vec::new();
        for step in &self.steps {
            let mut fields = step.fields.clone();
            (fields["drawing"], fields["solution"]) = (place(&step.drawing), place(&step.solution));
            steps.push(fields);
        }
        object(vec![
            ("title", self.title.clone()),
            ("at", self.at.into()),
            ("steps", Json::Array(steps)),
            (
                "drawings",
                Json::Array(drawings.iter().map(|it| saved::to_json(it)).collect()),
            ),
        ])
    }

    fn from_json(json: &Json) -> Option<Self> {
        let (mut drawings, mut steps) = (Vec::new(), Vec::new());
        for drawing in items(&json["drawings"]) {
            drawings.push(Rc::new(saved::restore(drawing).ok()?.document));
        }
        for fields in items(&json["steps"]) {
            let drawing = |name: &str| drawings.get(fields[name].as_u64()? as usize).cloned();
            let (drawing, solution) = (drawing("drawing")?, drawing("solution")?);
            steps.push(Sketch {
                fields: fields.clone(),
                drawing,
                solution,
            });
        }
        let at = (json["at"].as_u64()? as usize).min(steps.len().checked_sub(1)?);
        Some(Self {
            at,
            ..Self::new(json["title"].clone(), steps, drawings.first()?.clone())
        })
    }

    /// Takes an edit of the canvas. Later steps that went on from the same drawing keep doing so.
    pub(super) fn follow(&mut self, drawing: &Rc<Document>) {
        self.revision += 1;
        let step = &mut self.steps[self.at];
        if step.is_task() && !self.on_solution {
            step.drawing = drawing.clone();
            return;
        }
        let before = step.leaves().clone();
        for (place, step) in self.steps[self.at..].iter_mut().enumerate() {
            if place > 0 || !step.is_task() {
                if !Rc::ptr_eq(&step.drawing, &before) {
                    break;
                }
                step.drawing = drawing.clone();
            }
            if Rc::ptr_eq(&step.solution, &before) {
                step.solution = drawing.clone();
            } else if step.is_task() {
                break;
            }
        }
    }

    fn show(&mut self, editor: &mut Editor, at: usize, on_solution: bool) {
        self.at = at.min(self.steps.len() - 1);
        self.on_solution = on_solution && self.step().is_task();
        let step = self.step();
        editor.open(Document::clone(if self.on_solution {
            &step.solution
        } else {
            &step.drawing
        }));
        editor.screen.panel = Panel::Inspect;
    }

    fn insert(&mut self, editor: &mut Editor, at: usize, step: Sketch) -> Result<(), String> {
        if self.steps.len() >= limits::STEPS {
            return Err(format!("A lesson has at most {} steps.", limits::STEPS));
        }
        let at = at.min(self.steps.len());
        self.steps.insert(at, step);
        self.show(editor, at, false);
        Ok(())
    }

    /// For the actions that change the lesson.
    fn edit(&mut self, editor: &mut Editor, action: AuthorAction) -> Result<(), String> {
        self.revision += 1;
        match action {
            AuthorAction::Title(title) => self.title = title,
            AuthorAction::Change(path, change) => {
                apply(&mut self.steps[self.at].fields, &path, change);
                if self.on_solution && !self.step().is_task() {
                    self.show(editor, self.at, false);
                }
            }
            AuthorAction::Add(kind) => {
                self.insert(editor, self.at + 1, Sketch::new(kind, self.step().leaves()))?;
            }
            AuthorAction::MoveTo(to) if to < self.steps.len() => {
                let step = self.steps.remove(self.at);
                self.steps.insert(to, step);
                self.at = to;
            }
            AuthorAction::Delete if self.steps.len() > 1 => {
                self.deleted.push((self.at, self.steps.remove(self.at)));
                self.show(editor, self.at, false);
            }
            AuthorAction::Undelete => {
                if let Some((at, step)) = self.deleted.last().cloned() {
                    self.insert(editor, at, step)?;
                    self.deleted.pop();
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// A path into a list that no longer has that place changes nothing.
fn apply(mut json: &mut Json, path: &[String], change: Change) -> Option<()> {
    let (last, way) = path.split_last()?;
    for part in way {
        json = match json {
            Json::Array(list) => list.get_mut(part.parse::<usize>().ok()?)?,
            Json::Object(_) | Json::Null => &mut json[part.as_str()],
            _ => return None,
        };
    }
    match (json, change) {
        (Json::Array(list), change) => {
            let at = last.parse::<usize>().ok().filter(|at| *at < list.len())?;
            match change {
                Change::Set(Json::Null) => _ = list.remove(at),
                Change::Set(value) => list[at] = value,
                Change::Raise => list.swap(at.checked_sub(1)?, at),
                Change::Append(_) => {}
            }
        }
        (Json::Object(fields), Change::Set(Json::Null)) => _ = fields.remove(last),
        (json @ (Json::Object(_) | Json::Null), Change::Set(value)) => json[last.as_str()] = value,
        (json @ Json::Object(_), Change::Append(item)) => {
            let mut list = items(&json[last.as_str()]).to_vec();
            list.push(item);
            json[last.as_str()] = Json::Array(list);
        }
        _ => {}
    }
    Some(())
}

impl Course {
    pub(super) fn author(
        &mut self,
        editor: &mut Editor,
        action: AuthorAction,
    ) -> Result<(), String> {
        if let AuthorAction::Start(lesson) = action {
            self.take_up(editor, Authoring::start(lesson, editor.document().clone()));
            return Ok(());
        }
        let Some(authoring) = &mut self.authoring else {
            return Ok(());
        };
        match action {
            AuthorAction::GoTo(at) => authoring.show(editor, at, false),
            AuthorAction::ShowSolution(on) => authoring.show(editor, authoring.at, on),
            AuthorAction::Reviewed(revision, review) => authoring.review = (revision, review),
            AuthorAction::Preview => authoring.awaits_preview = true,
            AuthorAction::StopPreview => {
                let at = self
                    .session
                    .take()
                    .map_or(authoring.at, |session| session.at);
                authoring.show(editor, at, false);
            }
            AuthorAction::Stop => {
                editor.open(Document::clone(&authoring.own));
                let said = "The lesson is kept under File, Recent drawings.";
                editor.screen.notice = Some(Notice::info(said));
                (self.session, self.authoring) = (None, None);
                return Ok(());
            }
            action => authoring.edit(editor, action)?,
        }
        if !authoring.is_reviewed() || !std::mem::take(&mut authoring.awaits_preview) {
            return Ok(());
        }
        let carrier = authoring
            .carrier()
            .ok_or("There is no preview until the problems below are mended.")?;
        let (exercise, _) = Exercise::carried_by(&carrier).map_err(|error| error.0)?;
        let at = authoring.at;
        self.start(editor, Session::solving(exercise, None), at);
        Ok(())
    }

    pub(super) fn resume_authoring(
        &mut self,
        editor: &mut Editor,
        json: &Json,
        own: Option<Rc<Document>>,
    ) -> Result<(), String> {
        let mut authoring =
            Authoring::from_json(json).ok_or("The lesson in the making could not be read.")?;
        authoring.own = own.unwrap_or(authoring.own);
        self.take_up(editor, authoring);
        Ok(())
    }

    fn take_up(&mut self, editor: &mut Editor, mut authoring: Authoring) {
        authoring.show(editor, authoring.at, false);
        (self.session, self.authoring) = (None, Some(authoring));
    }
}
