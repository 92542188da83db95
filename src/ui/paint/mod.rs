//! Keeps the canvas's layers up to date, repainting each as seldom as it can.

mod backdrop;
mod brush;
mod motion;
mod split;

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use web_sys::HtmlElement;
use yew::NodeRef;

pub use backdrop::wire_width;
pub use motion::short_serial;
pub use split::Split;

use crate::broker::Map;
use crate::document::{Point, Rect};
use crate::editor::{Editor, Gesture, Highlight, Viewport};
use crate::ui::storage;
use brush::{Brush, Palette};

/// While the view moves, what it uncovers is filled in no more often than this.
const REFILL_MS: f64 = 400.0;
/// The share of the view that is drawn beyond each of its edges.
const MARGIN: f64 = 0.15;
/// How far an overview's names stick out of the drawing, in screen pixels.
const OVERHANG: f64 = 110.0;
/// A canvas's edges move in steps of this many screen pixels, since resizing it is not free.
const STEP: f64 = 64.0;

/// The part of `area` that holds `content`. Without a GPU, a canvas costs its whole area on every
/// frame, however little is painted on it.
fn cropped(area: Rect, content: Option<Rect>, zoom: f64) -> Rect {
    let (content, step) = (content.unwrap_or(area), STEP / zoom);
    let corner = |at: Point, outwards: fn(f64) -> f64| {
        let along = |at: f64, least: f64, most: f64| {
            (least + outwards((at - least) / step) * step)
                .max(least)
                .min(most)
        };
        Point::new(
            along(at.x, area.min.x, area.max.x),
            along(at.y, area.min.y, area.max.y),
        )
    };
    Rect::spanning(
        corner(content.min, f64::floor),
        corner(content.max, f64::ceil),
    )
}

#[derive(Clone, Default)]
pub struct Layers {
    pub stage: NodeRef,
    pub world: NodeRef,
    pub backdrop: NodeRef,
    /// Over the backdrop: the selection, a message's path and queues' depths.
    pub glow: NodeRef,
    pub motion: NodeRef,
}

/// Everything that the backdrop's picture depends on.
#[derive(PartialEq)]
struct Painted {
    scene: u64,
    window: Rect,
    split: Rc<Split>,
    flags: [bool; 3],
}

#[derive(Default)]
pub struct Painter {
    pub layers: Layers,
    pub space_held: bool,
    /// The part of the drawing that is drawn, and the zoom that it was drawn for.
    window: (Rect, f64),
    /// The revision of the scene that `split` and `highlight` index.
    prepared: u64,
    /// What that scene covers.
    bounds: Option<Rect>,
    split: Rc<Split>,
    highlight: Rc<Highlight>,
    backdrop: Option<Painted>,
    glow: Option<backdrop::Glow>,
    palette: Option<(bool, Palette)>,
    /// Until the view rests, it moves by a transform alone.
    pub moving: Option<Timeout>,
    refilled_at: f64,
    placed: Option<(Viewport, bool)>,
    /// When each wire last carried a stream, so that sampling does not make it flicker.
    streams: Map<usize, f64>,
    frames: u64,
}

impl Painter {
    pub fn is_mounted(&self) -> bool {
        self.placed.is_some()
    }

    /// The drawing's centre and size, by which www/first-picture.js fits it.
    pub fn extent(&self) -> Option<String> {
        let (at, size) = self.bounds.map(|all| (all.centre(), all.size()))?;
        Some(format!("{} {} {} {}", at.x, at.y, size.x, size.y))
    }

    pub fn is_crowded(&self) -> bool {
        !self.split.whole
    }

    /// Before the stage is rendered: decides what becomes an element.
    pub fn prepare(&mut self, editor: &Editor, highlight: &Rc<Highlight>) -> Rc<Split> {
        let view = editor.canvas.view;
        if self.moving.is_none() {
            self.aim(view);
        }
        let backdrop = self.backdrop.as_ref();
        let same_scene = backdrop.is_some_and(|b| b.scene == editor.canvas.scene.revision);
        let dragging = matches!(editor.canvas.gesture, Some(Gesture::Move { .. }));
        let refilling = backdrop.is_none_or(|b| b.window != self.window.0);
        let lifted = backdrop.is_some_and(|b| b.flags[2]);
        if !same_scene || refilling || !(self.moving.is_some() || (dragging && lifted)) {
            self.split = Rc::new(Split::new(editor, self.window.0));
        }
        if self.prepared != editor.canvas.scene.revision {
            self.bounds = editor.canvas.scene.bounds();
        }
        self.prepared = editor.canvas.scene.revision;
        self.highlight = highlight.clone();
        self.split.clone()
    }

    fn aim(&mut self, view: Viewport) {
        let visible = view.visible();
        self.window = (
            Rect::around(visible.centre(), visible.size() * (1.0 + 2.0 * MARGIN)),
            view.zoom,
        );
    }

    fn palette(&mut self) -> Option<Palette> {
        let dark = storage::is_dark();
        if self.palette.as_ref().is_none_or(|known| known.0 != dark) {
            self.palette = Some((dark, Palette::read(&self.layers.motion.cast()?)));
        }
        self.palette.as_ref().map(|(_, palette)| palette.clone())
    }

    /// After the stage is rendered: repaints the still layers, if what they show has changed.
    pub fn repaint(&mut self, editor: &Editor) {
        self.place(editor.canvas.view);
        // An action may come between a render and this. Another render then follows.
        let current = self.prepared == editor.canvas.scene.revision;
        let Some(palette) = self.palette().filter(|_| current) else {
            return;
        };
        let (window, zoom) = self.window;
        let dragging = matches!(editor.canvas.gesture, Some(Gesture::Move { .. }));
        let painted = Some(Painted {
            scene: editor.canvas.scene.revision,
            window,
            split: self.split.clone(),
            flags: [storage::is_dark(), editor.canvas.weighted, dragging],
        });
        let repaint = self.backdrop != painted;
        let needed = !self.split.whole;
        let content = self.bounds.map(|all| all.grown(OVERHANG / zoom));
        let area = cropped(window, content, zoom);
        if repaint {
            self.backdrop = painted;
            if let Some(brush) =
                Brush::on_window(&self.layers.backdrop, needed, area, zoom, &palette)
            {
                backdrop::paint(&brush, editor, &self.split, window);
            }
        }
        let glow =
            needed.then(|| backdrop::Glow::new(editor, &self.split, window, &self.highlight));
        if repaint || self.glow != glow {
            let needed = glow.as_ref().is_some_and(|glow| !glow.is_empty());
            if let Some((brush, glow)) =
                Brush::on_window(&self.layers.glow, needed, area, zoom, &palette).zip(glow.as_ref())
            {
                glow.paint(&brush, editor);
            }
            self.glow = glow;
        }
    }

    fn place(&mut self, view: Viewport) {
        let placed = Some((view, self.moving.is_some()));
        let world = self.layers.world.cast::<HtmlElement>();
        let Some(world) = world.filter(|_| self.placed != placed) else {
            return;
        };
        self.placed = placed;
        let (x, y, zoom) = (view.offset.x.round(), view.offset.y.round(), view.zoom);
        // Its own layer moves cheaply but blurs, so it has one only while it moves.
        let layer = if self.moving.is_some() {
            "transform"
        } else {
            "auto"
        };
        let style = format!("transform:translate({x}px,{y}px) scale({zoom});will-change:{layer}");
        _ = world.set_attribute("style", &style);
    }

    /// Paints what moves. True if the view has left what is drawn, and the stage must be rendered.
    pub fn frame(&mut self, editor: &Editor, now: f64) -> bool {
        let view = editor.canvas.view;
        self.place(view);
        self.frames += 1;
        if let Some(stage) = self.layers.stage.cast::<HtmlElement>() {
            _ = stage.set_attribute("data-frames", &self.frames.to_string());
        }
        let mut traffic = editor.traffic();
        self.streams
            .extend(traffic.streams.iter().map(|wire| (*wire, now)));
        let flowing = editor.running().clock().in_flight > 0;
        self.streams.retain(|wire, at| {
            flowing && now - *at < 400.0 && *wire < editor.canvas.scene.wires.len()
        });
        traffic.streams = self.streams.keys().copied().collect();
        let palette = self.palette();
        let picture = motion::Picture::new(editor, &self.split, traffic);
        if let Some(palette) = palette
            && let Some(brush) = Brush::on_screen(
                &self.layers.motion,
                !picture.is_empty(),
                cropped(view.visible(), picture.bounds(), view.zoom),
                view,
                &palette,
            )
        {
            picture.paint(&brush);
        }
        let (visible, (window, zoom)) = (view.visible(), self.window);
        let covered =
            window.contains(visible.min) && window.contains(visible.max) && view.zoom < 3.0 * zoom;
        let refill = !covered && !self.split.whole && now - self.refilled_at > REFILL_MS;
        if refill {
            self.refilled_at = now;
            self.aim(view);
        }
        refill
    }
}
