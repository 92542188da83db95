//! How views reach the editor: to read it, and to send it actions.

mod autosave;
pub mod entry;
mod frames;
mod settle;

use std::cell::{Cell, Ref, RefCell};
use std::mem::discriminant;
use std::rc::Rc;

use gloo::utils::window;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::paint::Painter;
use super::{crash, dom, storage};
use crate::course::{AuthorAction, Course, CourseAction, StepAction};
use crate::document::{Document, Draft};
use crate::editor::edit::Edit;
use crate::editor::{Action, CompareAction, Editor, Gesture, Notice, Panel};
use autosave::Autosave;
use frames::Frames;

/// A field's way to hand over its value. An error is shown beside the field.
pub type Commit<T> = Callback<T, Result<(), String>>;

/// How often a part of the page is drawn again while time runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Panels,
    Stage,
}

pub struct Page {
    editor: RefCell<Editor>,
    pub(super) course: RefCell<Course>,
    frames: RefCell<Frames>,
    pub(super) painter: RefCell<Painter>,
    pub(super) autosave: RefCell<Autosave>,
    /// The compact player, which stores nothing.
    pub embedded: bool,
    revision: Cell<u64>,
    listeners: RefCell<Vec<(Pace, UseForceUpdateHandle)>>,
}

#[derive(Clone)]
pub struct Handle(Rc<Page>);

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::ops::Deref for Handle {
    type Target = Page;
    fn deref(&self) -> &Page {
        &self.0
    }
}

/// What a view is given.
pub struct Cx<'a> {
    pub editor: Ref<'a, Editor>,
    pub course: Ref<'a, Course>,
    pub handle: &'a Handle,
}

/// Props for a component with state of its own, which is drawn again whenever its parent is.
#[derive(Clone, PartialEq, Properties)]
pub struct PageProps {
    pub handle: Handle,
    revision: u64,
}

/// For the few components that live as long as the page and are redrawn by the frame loop.
#[hook]
pub fn use_pace(handle: &Handle, pace: Pace) {
    let update = use_force_update();
    let handle = handle.clone();
    use_effect_with((), move |()| {
        handle.listeners.borrow_mut().push((pace, update))
    });
}

impl Handle {
    pub(super) fn new(embedded: bool) -> Self {
        let mut editor = Editor::new(Document::default());
        editor.canvas.view.bare = embedded;
        editor.playback.stopwatch = js_sys::Date::now;
        editor.playback.still = storage::prefers("(prefers-reduced-motion: reduce)");
        Self(Rc::new(Page {
            editor: RefCell::new(editor),
            course: RefCell::default(),
            frames: RefCell::default(),
            painter: RefCell::default(),
            autosave: RefCell::default(),
            embedded,
            revision: Cell::new(0),
            listeners: RefCell::default(),
        }))
    }

    /// Let go of it before sending an action.
    pub fn editor(&self) -> Ref<'_, Editor> {
        self.0.editor.borrow()
    }

    pub fn course(&self) -> Ref<'_, Course> {
        self.0.course.borrow()
    }

    pub fn cx(&self) -> Cx<'_> {
        Cx {
            editor: self.editor(),
            course: self.course(),
            handle: self,
        }
    }

    /// What Share and Save give.
    pub fn shared_document(&self) -> Rc<Document> {
        self.course().shared_document(&self.editor())
    }

    /// Shows a refusal over the drawing.
    pub fn send(&self, action: Action) {
        self.report(self.attempt(action));
    }

    pub fn report(&self, outcome: Result<(), String>) {
        _ = outcome.map_err(|reason| self.complain(reason));
    }

    pub fn complain(&self, reason: impl AsRef<str>) {
        self.send(Action::Notify(Notice::problem(reason)));
    }

    /// Leaves a refusal to the caller.
    pub fn attempt(&self, action: Action) -> Result<(), String> {
        let opens = matches!(action, Action::Open(_));
        let repeats = matches!(action, Action::Nudge(_));
        if matches!(action, Action::Show(Panel::Outline)) {
            dom::focus_search();
        }
        let continuous = matches!(action, Action::Drag(_) | Action::Pan(_) | Action::Zoom(..));
        if opens || matches!(action, Action::Delete | Action::VisitVhost(_)) {
            self.flush();
        }
        let mut editor = self.0.editor.borrow_mut();
        let before = editor.own_document().clone();
        let gesture = editor.canvas.gesture.as_ref().map(discriminant);
        let outcome = self.course.borrow_mut().relay(&mut editor, action);
        let changed = !Rc::ptr_eq(&before, editor.own_document());
        let goes_on = continuous && gesture == editor.canvas.gesture.as_ref().map(discriminant);
        let only_view = matches!(
            editor.canvas.gesture,
            None | Some(Gesture::Pan(_) | Gesture::Press(..))
        );
        crash::remember(editor.own_document());
        drop(editor);
        if opens {
            self.start_afresh();
        } else if changed {
            self.save_soon(repeats);
        }
        match (goes_on, only_view) {
            (true, true) => self.view_is_moving(),
            (true, false) => self.redraw(Pace::Stage),
            (false, _) => self.redraw(Pace::Panels),
        }
        self.request_frame();
        outcome
    }

    /// As `attempt`, for the course.
    pub fn in_course(&self, action: CourseAction) -> Result<(), String> {
        use {CourseAction::*, StepAction::*};
        _ = self
            .0
            .editor
            .borrow_mut()
            .apply(Action::Compare(CompareAction::End));
        let answers = matches!(action, Step(Submit | Sign(_)) | Author(_));
        let (begins, stops) = (
            matches!(action, Begin(..)),
            matches!(action, Author(AuthorAction::Stop)),
        );
        self.flush();
        let before = self.editor().document().clone();
        let outcome = self
            .course
            .borrow_mut()
            .apply(&mut self.editor.borrow_mut(), action);
        if begins && !self.embedded {
            let (course, editor) = (&mut self.course.borrow_mut(), &mut self.editor.borrow_mut());
            course.resume_lesson(editor, &storage::LocalStorage, entry::step());
        }
        let makes = self.course().authoring.is_some();
        if makes || stops {
            self.follow_making(makes);
        }
        crash::remember(self.editor().document());
        if answers || !Rc::ptr_eq(&before, self.editor().document()) {
            self.save_soon(false);
        }
        self.redraw(Pace::Panels);
        self.request_frame();
        outcome
    }

    /// The panels' pace redraws the whole page.
    pub(super) fn redraw(&self, pace: Pace) {
        self.revision.set(self.revision.get() + 1);
        for (own, update) in self.listeners.borrow().iter() {
            if *own == pace {
                update.force_update();
            }
        }
    }

    /// Listens on the window.
    pub fn listen(&self, kind: &'static str, work: fn(&Self, &Event)) {
        let handle = self.clone();
        dom::listen(&window(), kind, Box::new(move |event| work(&handle, event)));
    }

    /// Says whether it worked. `what` starts a sentence: "Link".
    pub fn copy(&self, text: &str, what: &'static str) {
        let (handle, text) = (self.clone(), text.to_string());
        spawn_local(async move {
            handle.send(Action::Notify(match write_clipboard(&text).await {
                true => Notice::info(format!("{what} copied.")),
                false => Notice::problem(
                    "The browser would not copy it. Select the text and press Ctrl+C.",
                ),
            }));
        });
    }
}

async fn write_clipboard(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

impl Cx<'_> {
    pub fn props(&self) -> PageProps {
        PageProps {
            handle: self.handle.clone(),
            revision: self.handle.revision.get(),
        }
    }

    pub fn on(&self, action: Action) -> Callback<MouseEvent> {
        self.run(move |handle, _| handle.send(action.clone()))
    }

    /// A callback that is given the handle.
    pub fn run<T>(&self, work: impl Fn(&Handle, T) + 'static) -> Callback<T> {
        let handle = self.handle.clone();
        Callback::from(move |value| work(&handle, value))
    }

    /// Publishes by way of the publish bar.
    pub fn on_send(&self, draft: Draft) -> Callback<MouseEvent> {
        self.run(move |handle, _| {
            handle.send(Action::Compose(draft.clone()));
            handle.send(Action::Publish(draft.clone()));
        })
    }

    pub fn on_edit(&self, edit: Edit) -> Callback<MouseEvent> {
        self.on(Action::Edit(edit))
    }
}
