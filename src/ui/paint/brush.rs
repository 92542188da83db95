//! Painting on a canvas in the drawing's own units, with the page's colours.

use std::f64::consts::TAU;
use std::rc::Rc;

use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement};
use yew::NodeRef;

use crate::document::wiring::Curve;
use crate::document::{Point, Rect};
use crate::editor::Viewport;

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Surface,
    Text,
    Wire,
    Accent,
    OnAccent,
    Good,
    Bad,
    Warn,
    Queue,
    Unacked,
    Note,
    Direct,
    Fanout,
    Topic,
    Headers,
    Hash,
}

/// The CSS variable of each [`Ink`], in order.
const VARIABLES: [&str; 16] = [
    "surface",
    "text",
    "wire",
    "accent",
    "on-accent",
    "good",
    "bad",
    "warn",
    "queue",
    "unacked",
    "note-line",
    "direct",
    "fanout",
    "topic",
    "headers",
    "hash",
];

#[derive(Clone)]
pub struct Palette(Rc<[String]>);

impl Palette {
    /// A variable holds both themes' colours, so each is resolved by applying it to an element.
    pub fn read(probe: &HtmlElement) -> Self {
        let resolve = |name: &str| {
            probe
                .style()
                .set_property("color", &format!("var(--{name})"))
                .ok()?;
            window()
                .get_computed_style(probe)
                .ok()??
                .get_property_value("color")
                .ok()
        };
        Self(
            VARIABLES
                .iter()
                .map(|name| resolve(name).unwrap_or_default())
                .collect(),
        )
    }
}

pub struct Brush<'a> {
    pub context: CanvasRenderingContext2d,
    palette: &'a Palette,
    /// The size of a screen pixel, in the drawing's units.
    pub pixel: f64,
}

impl<'a> Brush<'a> {
    /// Clears a canvas that lies on the stage, over `area` of the drawing.
    pub fn on_screen(
        canvas: &NodeRef,
        needed: bool,
        area: Rect,
        view: Viewport,
        palette: &'a Palette,
    ) -> Option<Self> {
        let canvas = shown(canvas, needed)?;
        let (at, size) = (area.min * view.zoom + view.offset, area.size() * view.zoom);
        let [x, y, width, height] = [at.x, at.y, size.x, size.y].map(f64::round);
        let style = format!("left:{x}px;top:{y}px;width:{width}px;height:{height}px");
        if canvas.get_attribute("style").as_ref() != Some(&style) {
            canvas.set_attribute("style", &style).ok()?;
        }
        Self::new(&canvas, area, view.zoom, palette)
    }

    /// Clears a canvas that lies in the drawing, and moves with it.
    pub fn on_window(
        canvas: &NodeRef,
        needed: bool,
        window: Rect,
        zoom: f64,
        palette: &'a Palette,
    ) -> Option<Self> {
        let canvas = shown(canvas, needed)?;
        let (at, size) = (window.min, window.size() * zoom);
        let style = format!(
            "width:{}px;height:{}px;transform:translate({}px,{}px) scale({})",
            size.x.round(),
            size.y.round(),
            at.x,
            at.y,
            1.0 / zoom
        );
        canvas.set_attribute("style", &style).ok()?;
        Self::new(&canvas, window, zoom, palette)
    }

    fn new(
        canvas: &HtmlCanvasElement,
        area: Rect,
        zoom: f64,
        palette: &'a Palette,
    ) -> Option<Self> {
        let scale = zoom * window().device_pixel_ratio().min(2.0);
        let (width, height) = (
            (area.size().x * scale).round() as u32,
            (area.size().y * scale).round() as u32,
        );
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.reset_transform().ok()?;
        context.clear_rect(0.0, 0.0, width.into(), height.into());
        let origin = area.min * -scale;
        context
            .set_transform(scale, 0.0, 0.0, scale, origin.x, origin.y)
            .ok()?;
        context.set_text_align("center");
        context.set_text_baseline("middle");
        context.set_line_join("round");
        Some(Self {
            context,
            palette,
            pixel: 1.0 / zoom,
        })
    }

    pub fn ink(&self, ink: Ink, opacity: f64) {
        let colour = &self.palette.0[ink as usize];
        self.context.set_fill_style_str(colour);
        self.context.set_stroke_style_str(colour);
        self.context.set_global_alpha(opacity);
    }

    pub fn block(&self, rect: Rect) {
        let size = rect.size();
        self.context.fill_rect(
            rect.min.x,
            rect.min.y,
            size.x.max(self.pixel),
            size.y.max(self.pixel),
        );
    }

    pub fn outline(&self, rect: Rect, width: f64) {
        self.context.set_line_width(width);
        self.context
            .stroke_rect(rect.min.x, rect.min.y, rect.size().x, rect.size().y);
    }

    pub fn disc(&self, centre: Point, radius: f64) {
        self.context.begin_path();
        _ = self.context.arc(centre.x, centre.y, radius, 0.0, TAU);
        self.context.fill();
    }

    /// Each is stroked alone: one path with many crossings is far slower to fill.
    pub fn curve(&self, curve: &Curve, width: f64) {
        let context = &self.context;
        context.set_line_width(width);
        context.begin_path();
        context.move_to(curve.start().x, curve.start().y);
        for p in curve.segments() {
            context.bezier_curve_to(p[1].x, p[1].y, p[2].x, p[2].y, p[3].x, p[3].y);
        }
        context.stroke();
    }

    /// Lengths of dash and gap, or none for solid lines.
    pub fn dashes(&self, pattern: &[f64], offset: f64) {
        let pattern: js_sys::Array = pattern
            .iter()
            .map(|n| wasm_bindgen::JsValue::from(*n))
            .collect();
        _ = self.context.set_line_dash(&pattern);
        self.context.set_line_dash_offset(offset);
    }

    pub fn font(&self, size: f64, mono: bool) {
        let family = match mono {
            true => "ui-monospace, 'JetBrains Mono', Menlo, Consolas, monospace",
            false => "Inter, system-ui, sans-serif",
        };
        self.context.set_font(&format!("600 {size}px {family}"));
    }

    pub fn text(&self, text: &str, at: Point) {
        _ = self.context.fill_text(text, at.x, at.y);
    }

    /// Text that can be read over whatever it crosses.
    pub fn caption(&self, text: &str, at: Point, ink: Ink, opacity: f64) {
        let width = self
            .context
            .measure_text(text)
            .map_or(0.0, |metrics| metrics.width());
        let half = Point::new(width / 2.0 - 3.0, 0.0);
        // A line with round ends is a pill.
        let pill = Curve::from(at - half).line(at + half);
        let height = 20.0_f64.max(15.0 * self.pixel);
        self.context.set_line_cap("round");
        self.ink(ink, opacity * 0.5);
        self.curve(&pill, height + 2.0);
        self.ink(Ink::Surface, opacity);
        self.curve(&pill, height);
        self.context.set_line_cap("butt");
        self.ink(ink, opacity);
        self.text(text, at);
    }
}

/// An empty layer is hidden, which spares the compositor.
fn shown(canvas: &NodeRef, needed: bool) -> Option<HtmlCanvasElement> {
    let canvas: HtmlCanvasElement = canvas.cast()?;
    if canvas.hidden() == needed {
        canvas.set_hidden(!needed);
    }
    needed.then_some(canvas)
}
