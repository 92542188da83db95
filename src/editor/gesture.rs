//! Presses, drags and releases on the canvas. Points come in as screen positions.

use super::canvas::{Canvas, Hit};
use super::selection::toggle;
use super::{Editor, Port};
use crate::broker::Set;
use crate::document::{Document, Id, Point, Rect};

/// A press that strays no further than this is a click.
const SLOP: f64 = 4.0;
/// How near a dragged node must come to another's centre line to settle on it.
const SNAP: f64 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    pub at: Point,
    /// Shift: adds to the selection, or starts a box.
    pub extending: bool,
    /// Space or the middle button: pans, whatever is under it.
    pub panning: bool,
    /// A finger, which needs larger targets.
    pub coarse: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// Not yet a drag. With the message under it, which will have moved on by the release.
    Press(Pointer, Option<Hit>, Option<u64>),
    Pan(Point),
    /// Two corners, on the canvas.
    Box(Point, Point),
    Move {
        /// The node under the pointer, and where on the canvas it was grabbed.
        grabbed: (Id, Point),
        moved: Point,
        nodes: Set<Id>,
        wires: Vec<usize>,
    },
    Connect {
        from: Id,
        port: Port,
        to: Point,
        target: Option<Id>,
    },
}

impl Editor {
    pub(super) fn press(&mut self, pointer: Pointer) {
        self.confirm();
        if self.canvas.gesture.take().is_some() {
            self.canvas.rebuild(&self.sim);
        }
        if pointer.panning {
            self.canvas.gesture = Some(Gesture::Pan(pointer.at));
        } else if self.screen.prompt.is_none() {
            let hit = self.canvas.hit(self.document(), pointer);
            let point = self.canvas.view.to_world(pointer.at);
            // Whoever presses a node or a label means that, and not a message that is passing over it.
            let passing = self.is_moving() && self.canvas.has_words_at(point);
            let message = self.message_at(point, !passing);
            self.canvas.gesture = Some(Gesture::Press(pointer, hit, message));
        }
    }

    pub(super) fn drag(&mut self, screen: Point) {
        if let Some(Gesture::Press(pointer, hit, _)) = self.canvas.gesture {
            let slop = if pointer.coarse { 2.0 * SLOP } else { SLOP };
            if (screen - pointer.at).length() <= slop {
                return;
            }
            self.canvas.gesture = Some(self.begin(pointer, hit));
        }
        self.canvas.drag(screen);
    }

    fn begin(&mut self, pointer: Pointer, hit: Option<Hit>) -> Gesture {
        let point = self.canvas.view.to_world(pointer.at);
        match hit.filter(|_| self.comparison.is_none()) {
            Some(Hit::Handle(from, port)) => Gesture::Connect {
                from,
                port,
                to: point,
                target: None,
            },
            Some(Hit::Frame(id)) => {
                self.select(self.canvas.scene.framed_with(id));
                self.begin(pointer, Some(Hit::Node(id)))
            }
            Some(Hit::Node(id)) if self.canvas.is_free(id) => {
                if !self.selection.nodes.contains(&id) {
                    self.select(vec![id]);
                }
                let selected = self.selection.nodes.iter().copied();
                let mut nodes = self.canvas.scene.with_notes(selected.collect());
                nodes.retain(|id| self.canvas.is_free(*id));
                Gesture::Move {
                    grabbed: (id, point),
                    moved: Point::default(),
                    wires: self.canvas.scene.wires_at(&nodes),
                    nodes,
                }
            }
            _ if pointer.extending => Gesture::Box(point, point),
            _ => Gesture::Pan(pointer.at),
        }
    }

    pub(super) fn release(&mut self, screen: Point) -> Result<(), String> {
        self.drag(screen);
        match self.canvas.gesture.take() {
            Some(Gesture::Press(pointer, hit, message)) => {
                return self.click(pointer, hit, message);
            }
            Some(Gesture::Box(a, b)) => {
                let nodes = self.canvas.scene.nodes.iter();
                let inside = nodes.filter(|n| n.rect.overlaps(Rect::spanning(a, b)));
                self.select(inside.map(|placed| placed.id).collect());
            }
            Some(Gesture::Move { moved, .. }) => {
                self.canvas.view.fitted = false;
                let revision = self.canvas.scene.revision;
                self.commit(self.moved(moved))?;
                if revision == self.canvas.scene.revision {
                    self.canvas.rebuild(&self.sim);
                }
            }
            Some(Gesture::Connect {
                from,
                port,
                to,
                target,
            }) => match target {
                // Letting go where it began calls it off.
                Some(target) if target == from => {}
                Some(target) => self.connect(from, target, port)?,
                None if self.canvas.view.visible().contains(to) => self.extend(from, port, to)?,
                None => {}
            },
            Some(Gesture::Pan(_)) | None => {}
        }
        Ok(())
    }

    fn click(
        &mut self,
        pointer: Pointer,
        hit: Option<Hit>,
        message: Option<u64>,
    ) -> Result<(), String> {
        let point = self.canvas.view.to_world(pointer.at);
        if let Some(new) = self.canvas.placing {
            return self.add(new, Some(point));
        }
        if message.is_some() {
            self.select_message(message);
            return Ok(());
        }
        if let Some(Hit::Node(id)) = hit.filter(|_| !pointer.extending)
            && let Some(place) = self.switch_at(id, point)
        {
            return self.switch(place);
        }
        match hit {
            Some(Hit::Node(id) | Hit::Handle(id, _)) if pointer.extending => {
                let mut nodes = self.selection.nodes.clone();
                toggle(&mut nodes, id);
                self.select(nodes);
            }
            Some(Hit::Node(id) | Hit::Handle(id, _)) => self.activate(id),
            Some(Hit::Frame(id)) => self.select(self.canvas.scene.framed_with(id)),
            Some(Hit::Wire(_, Some(binding))) => self.select_binding(binding),
            Some(Hit::Wire(ends, None)) => self.select_wire(ends),
            None => {
                self.select(Vec::new());
                self.screen.panel_raised = false;
            }
        }
        Ok(())
    }

    /// The clicks before it may have picked a message instead of what is there.
    pub(super) fn double_click(&mut self, at: Point) {
        let pointer = Pointer {
            at,
            ..Pointer::default()
        };
        let guess = self.canvas.guess.as_ref();
        let is_choice = |id| guess.is_some_and(|guess| guess.choices.contains(&id));
        match self.canvas.hit(self.document(), pointer) {
            _ if self.screen.prompt.is_some() => return,
            Some(Hit::Node(id) | Hit::Handle(id, _)) if !is_choice(id) => self.select(vec![id]),
            Some(Hit::Wire(_, Some(binding))) => self.select_binding(binding),
            _ => return,
        }
        self.prompt_for_selection();
    }
}

impl Canvas {
    /// Whether a node or a wire's label is there.
    fn has_words_at(&self, point: Point) -> bool {
        let mut labels = self.scene.wires.iter().flat_map(|wire| &wire.labels);
        self.scene.node_at(point, 0.0).is_some() || labels.any(|it| it.rect.contains(point))
    }

    fn hit(&self, document: &Document, pointer: Pointer) -> Option<Hit> {
        let reach = if pointer.coarse { 24.0 } else { 14.0 } / self.view.zoom;
        self.scene
            .hit(document, self.view.to_world(pointer.at), reach)
    }

    /// Whether a drag can move this node.
    fn is_free(&self, id: Id) -> bool {
        self.scene.node(id).is_some_and(|n| n.id == id && !n.pinned)
    }

    fn drag(&mut self, screen: Point) {
        let point = self.view.to_world(screen);
        match &mut self.gesture {
            Some(Gesture::Pan(last)) => self.view.pan(screen - std::mem::replace(last, screen)),
            Some(Gesture::Box(_, corner)) => *corner = point,
            Some(Gesture::Connect { to, target, .. }) => {
                (*to, *target) = (point, self.scene.node_at(point, 12.0));
            }
            Some(Gesture::Move {
                grabbed,
                moved,
                nodes,
                wires,
            }) => {
                let mut step = point - grabbed.1 - *moved;
                let rect = |id| self.scene.node(id).map(|n| n.rect).unwrap_or_default();
                let centre = |id| rect(id).centre();
                let ends = wires.iter().map(|index| self.scene.wires[*index].edge.ends);
                let others = ends
                    .flat_map(|e| [e.from, e.to])
                    .filter(|id| !nodes.contains(id));
                let mut off_level = others.map(|id| centre(id).y - centre(grabbed.0).y - step.y);
                step.y += off_level.find(|off| off.abs() < SNAP).unwrap_or(0.0);
                *moved = *moved + step;
                self.scene.shift(nodes, wires, step);
            }
            Some(Gesture::Press(..)) | None => {}
        }
    }
}
