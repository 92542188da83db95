//! The editor, driven as a user drives it. Every action is followed by a check of the invariants.

mod aiming;
mod changes;
mod costing;
mod drawing;
mod editing;
mod legible;
mod live;
mod looking;
mod losses;
mod playing;
mod prompting;
mod random;
mod recent;
mod services;

use super::edit::{Edit, NodeEdit, ProducerEdit};
use super::{Action, Editor, Pointer, Port, PromptEdit};
use crate::document::{Id, Kind, Point, saved};
use crate::testing::draw;

struct User {
    editor: Editor,
    /// Drags, clicks and fields so far.
    gestures: u32,
}

impl User {
    fn new(script: &str) -> Self {
        let mut document = draw(script);
        crate::interop::tidy(&mut document);
        let mut user = Self {
            editor: Editor::new(Default::default()),
            gestures: 0,
        };
        user.act(Action::Open(document));
        user
    }

    fn attempt(&mut self, action: Action) -> Result<(), String> {
        let before = self.editor.document().clone();
        // An open prompt is confirmed first, whatever becomes of the action.
        let was_asking = self.editor.screen.prompt.is_some();
        let outcome = self.editor.apply(action);
        assert!(
            outcome.is_ok() || was_asking || before == *self.editor.document(),
            "a refusal changed the drawing"
        );
        self.check_invariants();
        outcome
    }

    fn act(&mut self, action: Action) {
        self.attempt(action).unwrap();
    }

    fn check_invariants(&self) {
        let document = self.editor.document();
        let restored = saved::from_text(&saved::to_text(document)).unwrap();
        assert_eq!(restored.warnings, Vec::<String>::new(), "something dangles");
        assert_eq!(saved::to_text(&restored.document), saved::to_text(document));
        assert!(
            self.editor
                .selection
                .nodes
                .iter()
                .all(|id| document.node(*id).is_some())
        );
        self.editor.sim.assert_agrees_with_document();
        self.editor.highlight();
        self.editor.traffic();
    }

    fn id(&self, name: &str) -> Id {
        let nodes = &self.editor.document().nodes;
        *nodes
            .iter()
            .find(|(_, node)| &*node.name == name)
            .expect(name)
            .0
    }

    fn kind(&self, name: &str) -> &Kind {
        &self.editor.document().nodes[&self.id(name)].kind
    }

    fn centre(&self, name: &str) -> Point {
        let rect = self.editor.canvas.scene.node(self.id(name)).unwrap().rect;
        self.editor.canvas.view.to_screen(rect.centre())
    }

    fn handle(&self, name: &str, port: Port) -> Point {
        let scene = &self.editor.canvas.scene;
        self.editor
            .canvas
            .view
            .to_screen(scene.handle(scene.node(self.id(name)).unwrap().rect, port))
    }

    fn drag(&mut self, at: Point, to: Point) -> Result<(), String> {
        self.gestures += 1;
        self.act(Action::Press(Pointer {
            at,
            ..Pointer::default()
        }));
        self.act(Action::Drag(at.towards(to, 0.5)));
        self.attempt(Action::Release(to))
    }

    fn click(&mut self, at: Point) {
        self.drag(at, at).unwrap();
    }

    fn connect(&mut self, from: &str, to: &str) -> Result<(), String> {
        self.drag(self.handle(from, Port::Out), self.centre(to))
    }

    /// Fills one field of the prompt.
    fn fill(&mut self, edit: PromptEdit) {
        self.gestures += 1;
        assert!(self.editor.screen.prompt.is_some(), "a prompt is open");
        self.act(Action::Fill(edit));
    }

    fn edit(&mut self, edit: Edit) -> Result<(), String> {
        self.attempt(Action::Edit(edit))
    }

    fn publish(&mut self, key: &str, body: &str) {
        self.gestures += 3;
        let mut draft = self.editor.composer.draft.clone();
        (draft.routing_key, draft.body) = (key.into(), body.into());
        self.act(Action::Compose(draft.clone()));
        self.act(Action::Publish(draft));
    }

    fn wait(&mut self, millis: u32) {
        for _ in 0..millis / 50 {
            self.editor.tick(50.0);
        }
        self.check_invariants();
    }

    fn printed(&self, consumer: &str) -> Vec<String> {
        let lines = &self.editor.sim.consumer(self.id(consumer)).unwrap().output;
        lines
            .iter()
            .map(|line| line.message.routing_key.to_string())
            .collect()
    }

    /// Each binding, as `draw` would take it.
    fn bindings(&self) -> Vec<String> {
        let document = self.editor.document();
        let spelled = |b: &std::rc::Rc<crate::document::Binding>| {
            format!(
                "{} -[{}]-> {}",
                document.name(b.source),
                b.key,
                document.name(b.destination)
            )
        };
        document.bindings.values().map(spelled).collect()
    }
}
