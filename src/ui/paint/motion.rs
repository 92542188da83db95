//! What is painted on every frame: messages, their endings, work in hand and the gesture under way.

use super::backdrop::{paint_nodes, paint_wires};
use super::brush::{Brush, Ink};
use super::split::Split;
use crate::broker::Millis;
use crate::document::wiring::{Curve, shortened, visible};
use crate::document::{Id, Point, Rect};
use crate::editor::{Editor, Gesture, Port, Token, TokenStyle, Traffic};
use crate::order::Order;
use crate::sim::{MARK_MS, Mark, MarkKind};

/// With more tokens than these, first their keys and then their numbers are left off.
const MOST_CAPTIONS: usize = 10;
const MOST_NUMBERS: usize = 120;
const MOST_MARKS: usize = 40;

pub struct Picture<'a> {
    editor: &'a Editor,
    now: Millis,
    split: &'a Split,
    traffic: Traffic,
    /// The latest at each node.
    marks: Vec<&'a Mark>,
    /// A consumer's place, and the share of its work that is done.
    work: Vec<(Rect, f64)>,
}

impl<'a> Picture<'a> {
    pub fn new(editor: &'a Editor, split: &'a Split, traffic: Traffic) -> Self {
        let (running, now) = (editor.running(), editor.running().clock().now);
        let recent = running.marks().rev().filter(|mark| now < mark.at + MARK_MS);
        let mut marks: Vec<&Mark> = recent.take(MOST_MARKS).collect();
        let shown_as = |id: Id| editor.canvas.scene.node(id).map(|placed| placed.id);
        marks.order_by_key(|mark| shown_as(mark.node));
        marks.dedup_by_key(|mark| shown_as(mark.node));
        let work = split.nodes.iter().filter_map(|place| {
            let placed = editor.canvas.scene.nodes.get(*place)?;
            let (from, until) = running.consumer(placed.id)?.working?;
            Some((
                placed.rect,
                now.saturating_sub(from) as f64 / (until - from).max(1) as f64,
            ))
        });
        let travels = !editor.playback.still || editor.playback.paused;
        Self {
            editor,
            now,
            split,
            traffic: if travels { traffic } else { Traffic::default() },
            marks,
            work: work.collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        let gesture = match self.editor.canvas.gesture {
            Some(Gesture::Box(..) | Gesture::Connect { .. }) => true,
            Some(Gesture::Move { .. }) => !self.split.whole,
            _ => false,
        };
        self.traffic.tokens.is_empty()
            && self.traffic.streams.is_empty()
            && self.marks.is_empty()
            && self.work.is_empty()
            && !gesture
    }

    /// All that it paints on, unless a gesture may take it anywhere.
    pub fn bounds(&self) -> Option<Rect> {
        let (scene, pixel) = (
            &self.editor.canvas.scene,
            1.0 / self.editor.canvas.view.zoom,
        );
        let captioned = self.traffic.tokens.len() <= MOST_CAPTIONS;
        let reach = if captioned {
            Point::new(260.0, 160.0)
        } else {
            Point::new(36.0, 36.0)
        } * pixel.max(1.0);
        let Traffic { tokens, streams } = &self.traffic;
        let tokens = tokens.iter().map(|token| Rect::around(token.at, reach));
        let stream = |wire: &usize| scene.wires[*wire].curve.bounds().grown(4.0);
        let streams = streams.iter().map(stream);
        let marked = self.marks.iter().filter_map(|mark| scene.node(mark.node));
        let nodes = marked
            .map(|placed| placed.rect.grown(50.0 * pixel.max(1.0)))
            .chain(self.work.iter().map(|work| work.0));
        let all = tokens.chain(streams).chain(nodes).reduce(Rect::union);
        all.filter(|_| matches!(self.editor.canvas.gesture, None | Some(Gesture::Pan(_))))
    }

    pub fn paint(&self, brush: &Brush) {
        self.gesture(brush);
        self.streams(brush);
        brush.ink(Ink::Unacked, 1.0);
        for (rect, done) in &self.work {
            let start = Point::new(rect.min.x + 12.0, rect.max.y - 6.0);
            let extent = Point::new((rect.size().x - 24.0) * done.min(1.0), 3.0);
            brush.block(Rect::spanning(start, start + extent));
        }
        self.marks.iter().for_each(|mark| self.mark(brush, mark));
        self.tokens(brush);
    }

    fn gesture(&self, brush: &Brush) {
        let scene = &self.editor.canvas.scene;
        match &self.editor.canvas.gesture {
            Some(Gesture::Box(a, b)) => {
                brush.ink(Ink::Accent, 0.08);
                brush.block(Rect::spanning(*a, *b));
                brush.ink(Ink::Accent, 0.8);
                brush.outline(Rect::spanning(*a, *b), brush.pixel);
            }
            Some(Gesture::Connect {
                from,
                port,
                to,
                target,
            }) => self.connection(brush, *from, *port, *to, target.is_none()),
            Some(Gesture::Move { nodes, wires, .. }) => {
                let mut wires = wires.clone();
                wires.retain(|place| !self.split.has_wire(*place));
                brush.ink(Ink::Wire, 0.8);
                paint_wires(brush, self.editor, &wires[..wires.len().min(200)]);
                if self.split.wires.is_empty() && nodes.len() > 1 {
                    let nodes: Vec<_> = nodes.iter().filter_map(|id| scene.node(*id)).collect();
                    paint_nodes(brush, self.editor, &nodes);
                }
            }
            _ => {}
        }
    }

    fn connection(&self, brush: &Brush, from: Id, port: Port, to: Point, onto_nothing: bool) {
        let (scene, document) = (&self.editor.canvas.scene, self.editor.document());
        let Some((placed, node)) = scene.node(from).zip(document.node(from)) else {
            return;
        };
        let start = scene.handle(placed.rect, port);
        let outward = start - placed.rect.centre();
        let lead = outward * ((to - start).length().min(160.0) * 0.5 / outward.length());
        brush.ink(Ink::Accent, 1.0);
        brush.dashes(&[6.0, 5.0], 0.0);
        brush.curve(&Curve::from(start).bend(start + lead, to - lead, to), 2.0);
        brush.dashes(&[], 0.0);
        brush.disc(to, 4.0);
        if onto_nothing {
            brush.font(13.0, false);
            let hint = format!("new {}", port.leads_to(node).kind().noun());
            brush.caption(&hint, to - Point::new(0.0, 18.0), Ink::Accent, 1.0);
        }
    }

    fn streams(&self, brush: &Brush) {
        let streams = &self.traffic.streams;
        brush.ink(Ink::Accent, 0.9);
        if streams.len() > 60 {
            return paint_wires(brush, self.editor, &streams[..streams.len().min(400)]);
        }
        brush.dashes(&[5.0, 9.0], -((self.now % 14_000) as f64) * 0.11);
        for place in streams {
            brush.curve(&self.editor.canvas.scene.wires[*place].curve, 5.0);
        }
        brush.dashes(&[], 0.0);
    }

    fn mark(&self, brush: &Brush, mark: &Mark) {
        let Some(placed) = self.editor.canvas.scene.node(mark.node) else {
            return;
        };
        let age = self.now.saturating_sub(mark.at) as f64 / MARK_MS as f64;
        let opacity = ((1.0 - age) * 4.0).min(1.0);
        let rise = if self.editor.playback.still {
            0.0
        } else {
            8.0 * age
        };
        let at = Point::new(placed.rect.centre().x, placed.rect.min.y - 18.0 - rise);
        let ink = match mark.kind {
            MarkKind::Acked => Ink::Good,
            MarkKind::Lost => Ink::Bad,
            MarkKind::Returned | MarkKind::Nacked => Ink::Warn,
        };
        let half = mark.label.len() as f64 * 3.4 + 6.0;
        brush.font(13.0, false);
        brush.caption(mark.label, at + Point::new(12.0, 0.0), ink, opacity);
        let at = at - Point::new(half, 0.0);
        numbered(brush, mark.serial, at, 9.0, ink, opacity);
    }

    fn tokens(&self, brush: &Brush) {
        let window = self.editor.canvas.view.visible().grown(20.0);
        let all = self.traffic.tokens.iter();
        let tokens: Vec<&Token> = all.filter(|t| window.contains(t.at)).collect();
        let ink = |token: &Token| match token.style {
            TokenStyle::Plain => Ink::Accent,
            TokenStyle::Redelivered => Ink::Unacked,
            TokenStyle::DeadLetter => Ink::Warn,
            TokenStyle::Unrouted => Ink::Bad,
        };
        if tokens.len() > MOST_NUMBERS || brush.pixel > 3.0 {
            let size = Point::new(1.0, 1.0) * (4.0 * brush.pixel).max(9.0);
            for group in tokens.chunk_by(|a, b| a.style == b.style) {
                brush.ink(ink(group[0]), 1.0);
                group
                    .iter()
                    .for_each(|token| brush.block(Rect::around(token.at, size)));
            }
            return;
        }
        let radius = 11.0_f64.max(8.0 * brush.pixel);
        if tokens.len() <= MOST_CAPTIONS {
            brush.font(12.0_f64.max(10.0 * brush.pixel), true);
            let mut taken: Vec<Point> = Vec::new();
            for token in tokens.iter().filter(|token| !token.inside) {
                let at =
                    token.at + Point::new(0.0, if token.cramped { 56.0 } else { radius + 17.0 });
                if taken
                    .iter()
                    .all(|other| (other.y - at.y).abs() > 22.0 || (other.x - at.x).abs() > 130.0)
                {
                    brush.caption(&caption(token), at, ink(token), 1.0);
                    taken.push(at);
                }
            }
        }
        for token in tokens {
            let picked = self.editor.screen.message;
            let faded = picked.is_some_and(|serial| serial != token.message.serial);
            let opacity = if faded {
                0.3
            } else if token.inside {
                0.75
            } else {
                1.0
            };
            brush.ink(ink(token), 0.2 * opacity);
            brush.disc(token.at, radius + 5.0);
            let serial = token.message.serial;
            numbered(brush, serial, token.at, radius, ink(token), opacity);
        }
    }
}

/// Only the last three digits fit.
pub fn short_serial(serial: u64) -> String {
    (serial % 1000).to_string()
}

fn numbered(brush: &Brush, serial: u64, at: Point, radius: f64, ink: Ink, opacity: f64) {
    let number = &short_serial(serial);
    brush.ink(ink, opacity);
    brush.disc(at, radius);
    brush.ink(Ink::OnAccent, opacity);
    brush.font(radius * if number.len() > 2 { 0.9 } else { 1.15 }, false);
    brush.text(number, at + Point::new(0.0, 0.5));
}

fn caption(token: &Token) -> String {
    let message = &token.message;
    match (token.style, message.extra.deaths.first()) {
        (TokenStyle::DeadLetter, Some(death)) => {
            format!("{} ×{}", death.reason.name(), death.count)
        }
        (TokenStyle::Redelivered, _) => "redelivered".into(),
        _ => shortened(&visible(&message.routing_key), 32),
    }
}
