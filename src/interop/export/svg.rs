//! A picture for slides: one SVG file that needs no style sheet, font or script from elsewhere.

use std::collections::BTreeMap;

use super::literal::one_line;
use super::whole_labels::{spell_out, with_room};
use crate::broker::{ExchangeType, Map, Routes};
use crate::document::wiring::{Flow, Wire, edges, name_lines, shortened, wires};
use crate::document::{
    Document, Exchange, Id, Kind, Node, Point, Rect, count, duration, frame_outline,
};
use crate::interop::drawn_as;
use crate::topology::declare;

const MARGIN: f64 = 32.0;
const INK: &str = "#1c2130";
const FAINT: &str = "#5d6578";
const LINE: &str = "#7d8599";
const SPILL: &str = "#b4420e";

const HEADING: &str = r#"font-size="14" font-weight="600""#;
const CENTRED_HEADING: &str = r#"font-size="14" font-weight="600" text-anchor="middle""#;
const CENTRED_CAPTION: &str = r#"font-size="11" text-anchor="middle""#;
const KEY: &str = r#"font-size="12" font-family="Menlo, Consolas, monospace" text-anchor="middle""#;

/// Stacks are drawn closed. The house shows only what is running, so it is left out.
pub fn to_svg(document: &Document) -> String {
    let document = &with_room(document);
    let declared = declare(document);
    let routes = declared.broker.routes();
    let mut sizes: Map<Id, u64> = Map::default();
    for id in document.nodes.keys() {
        *sizes.entry(drawn_as(document, *id)).or_default() += 1;
    }
    let nodes = document.nodes.iter();
    let nodes = nodes.filter(|(id, node)| sizes.contains_key(*id) && node.kind != Kind::House);
    let rect_of = |id| document.node(id).map(Node::rect).unwrap_or_default();
    let edges = edges(document, routes, &|id| drawn_as(document, id));
    let rects: Vec<Rect> = nodes.clone().map(|(_, node)| node.rect()).collect();
    let mut wires = wires(document, edges, &rect_of, Flow::Across, Some(&rects));
    let footnotes = spell_out(document, &mut wires);

    let mut picture = Picture(String::new());
    let mut frames: BTreeMap<&str, Rect> = BTreeMap::new();
    for (_, node) in nodes.clone() {
        if let Some(about) = node.about {
            let ([x, y], [to_x, to_y]) = (
                whole(node.at),
                whole(rect_of(drawn_as(document, about)).centre()),
            );
            picture.0 += &format!(
                "<path d=\"M{x} {y}L{to_x} {to_y}\" stroke=\"#c9b560\" stroke-dasharray=\"2 4\"/>\n"
            );
        }
        if !node.frame.is_empty() {
            let outline = frame_outline(node.rect());
            let frame = frames.entry(&node.frame).or_insert(outline);
            *frame = frame.union(outline);
        }
    }
    for (name, outline) in &frames {
        picture.rect(*outline, 14, "#d5d8e0", "none");
        picture.text(outline.min + Point::new(14.0, 22.0), HEADING, FAINT, name);
    }
    wires.iter().for_each(|wire| picture.wire(wire));
    for (id, node) in nodes.clone() {
        match declared.ghosts.contains_key(id) {
            true => picture.0 += "<g opacity=\"0.6\" stroke-dasharray=\"5 4\">\n",
            false => picture.0 += "<g>\n",
        }
        picture.node(node, sizes[id], routes);
        picture.0 += "</g>\n";
    }
    wires.iter().for_each(|wire| picture.labels(wire));

    let bounds = rects
        .into_iter()
        .chain(frames.into_values())
        .chain(wires.iter().map(Wire::bounds));
    let bounds = bounds.reduce(Rect::union).unwrap_or_default();
    let bounds = picture.footnotes(&footnotes, bounds).grown(MARGIN);
    let ([x, y], [width, height]) = (whole(bounds.min), whole(bounds.size()));
    let title = match &*document.settings.title {
        "" => "AMQP topology".into(),
        title => escaped(title),
    };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" role="img" font-family="Inter, 'Segoe UI', Helvetica, Arial, sans-serif" stroke-width="1.5">
<title>{title}</title>
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#fff"/>
{}</svg>
"##,
        picture.0
    )
}

fn whole(point: Point) -> [i64; 2] {
    [point.x.round() as i64, point.y.round() as i64]
}

pub(super) fn escaped(text: &str) -> String {
    let text = one_line(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

/// The outline and the fill.
fn exchange_colours(exchange: &Exchange) -> (&'static str, &'static str) {
    match exchange.routes_as() {
        Some(ExchangeType::Direct) => ("#0b6e69", "#e4f4f2"),
        Some(ExchangeType::Fanout | ExchangeType::RecentHistory) => ("#b01f6b", "#fceaf3"),
        Some(ExchangeType::Topic) => ("#6534d0", "#f0eaff"),
        Some(ExchangeType::Headers) => ("#7d5a07", "#f9f1dc"),
        Some(_) => ("#44681a", "#edf5e2"),
        None => (FAINT, "#f1f2f5"),
    }
}

/// The settings in force that change what a queue does with a message.
fn queue_caption(name: &str, routes: &Routes) -> String {
    let Some(settings) = routes.find_queue(name).map(|id| routes.settings(id)) else {
        return "queue".into();
    };
    let parts = [
        Some(
            if settings.is_quorum() {
                "quorum"
            } else {
                "queue"
            }
            .into(),
        ),
        settings.ttl.map(|ttl| format!("TTL {}", duration(ttl))),
        settings.max_length.map(|most| format!("max {most}")),
    ];
    parts
        .into_iter()
        .flatten()
        .collect::<Vec<String>>()
        .join(", ")
}

/// Breaks at spaces where it can.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for line in text.lines() {
        let letters: Vec<char> = line.chars().collect();
        let mut rest = &letters[..];
        while rest.len() > width {
            let space = rest[..=width].iter().rposition(|letter| *letter == ' ');
            let (row, after) = rest.split_at(space.map_or(width, |at| at + 1));
            rows.push(row.iter().collect());
            rest = after;
        }
        rows.push(rest.iter().collect());
    }
    rows
}

struct Picture(String);

impl Picture {
    fn rect(&mut self, rect: Rect, radius: u32, stroke: &str, fill: &str) {
        let ([x, y], [width, height]) = (whole(rect.min), whole(rect.size()));
        self.0 += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" stroke=\"{stroke}\" fill=\"{fill}\"/>\n"
        );
    }

    fn text(&mut self, at: Point, style: &str, fill: &str, text: &str) {
        let ([x, y], text) = (whole(at), escaped(text));
        self.0 += &format!("<text x=\"{x}\" y=\"{y}\" {style} fill=\"{fill}\">{text}</text>\n");
    }

    /// Writes them below `drawing`, and returns the bounds of it all.
    fn footnotes(&mut self, footnotes: &[String], drawing: Rect) -> Rect {
        let style = r#"font-size="12" font-family="Menlo, Consolas, monospace""#;
        let (width, mut bounds) = (drawing.size().x.max(400.0), drawing);
        let mut at = Point::new(drawing.min.x, drawing.max.y + 18.0);
        for row in footnotes
            .iter()
            .flat_map(|it| wrapped(&one_line(it), (width / 7.8) as usize))
        {
            at.y += 18.0;
            self.text(at, style, FAINT, &row);
            bounds = bounds.union(Rect::spanning(at, at + Point::new(width, 4.0)));
        }
        bounds
    }

    fn wire(&mut self, wire: &Wire) {
        let (colour, dashes) = match wire.edge.ends.kind.spills() {
            true => (SPILL, " stroke-dasharray=\"6 5\""),
            false => (LINE, ""),
        };
        let (path, arrow) = (wire.curve.svg_path(), wire.curve.svg_arrow());
        self.0 += &format!("<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\"{dashes}/>\n");
        self.0 += &format!("<path d=\"{arrow}\" fill=\"{colour}\"/>\n");
    }

    fn labels(&mut self, wire: &Wire) {
        for label in &wire.labels {
            self.rect(label.rect, 11, "#d5d8e0", "#fff");
            let at = label.rect.centre() + Point::new(0.0, 4.0);
            self.text(at, KEY, if label.ignored { LINE } else { INK }, &label.text);
        }
    }

    fn node(&mut self, node: &Node, stacked: u64, routes: &Routes) {
        let rect = node.rect();
        let inside = |x, y| rect.min + Point::new(x, y);
        let behind = [8.0, 4.0].into_iter().filter(|_| stacked > 1);
        for shift in behind.map(|shift| Point::new(shift, shift)) {
            self.rect(Rect::around(node.at + shift, rect.size()), 10, LINE, "#fff");
        }
        let (colour, caption) = match &node.kind {
            Kind::Producer(_) => {
                self.rect(rect, 23, LINE, "#fff");
                (FAINT, "producer".into())
            }
            Kind::Exchange(exchange) => {
                let (stroke, fill) = exchange_colours(exchange);
                let [x, y] = whole(Point::new(rect.min.x, node.at.y));
                let [side, rise] = whole(Point::new(rect.size().x - 40.0, rect.size().y / 2.0));
                self.0 += &format!(
                    "<path d=\"M{x} {y}l20 -{rise}h{side}l20 {rise}l-20 {rise}h-{side}Z\" stroke=\"{stroke}\" fill=\"{fill}\"/>\n"
                );
                let kind = match exchange.type_name.len() {
                    ..=8 => format!("{} exchange", exchange.type_name),
                    _ => shortened(&exchange.type_name, 22),
                };
                (stroke, kind)
            }
            Kind::Queue(_) => {
                self.rect(rect, 10, "#1f5fd0", "#fff");
                match stacked {
                    1 => (FAINT, queue_caption(&node.name, routes)),
                    _ => (FAINT, format!("one of {}", count(stacked, "queue"))),
                }
            }
            Kind::Consumer(consumer) => {
                self.rect(rect, 4, INK, "#fff");
                let caption = match (stacked, consumer.auto_ack, consumer.prefetch) {
                    (2.., ..) => format!("one of {}", count(stacked, "consumer")),
                    (_, true, _) => "consumer, automatic acks".into(),
                    (_, false, 0) => "consumer, manual acks".into(),
                    (_, false, prefetch) => format!("consumer, prefetch {prefetch}"),
                };
                (FAINT, caption)
            }
            Kind::Note(text) => {
                self.rect(rect, 8, "#e8d894", "#fff8d9");
                self.text(inside(14.0, 26.0), HEADING, INK, &shortened(&node.name, 38));
                let room = ((rect.size().y - 30.0) / 18.0) as usize;
                for (row, text) in wrapped(text, 46).iter().take(room).enumerate() {
                    let at = inside(14.0, 46.0 + 18.0 * row as f64);
                    self.text(at, r#"font-size="12.5""#, "#4d4526", text);
                }
                return;
            }
            Kind::House => return,
        };
        let (width, rows) = (rect.size().x, if rect.size().y > 56.0 { 2 } else { 1 });
        let top = node.at - Point::new(0.0, 8.0 * rows as f64 - 2.0);
        let caption = shortened(&caption, ((width - 12.0) / 5.6) as usize);
        self.text(top, CENTRED_CAPTION, colour, &caption);
        let lines = name_lines(
            node.label(),
            (width - node.name_margin()) / 14.0 + 0.01,
            rows,
        );
        for (row, line) in lines.iter().enumerate() {
            let at = top + Point::new(0.0, 17.0 + 16.0 * row as f64);
            self.text(at, CENTRED_HEADING, INK, line);
        }
    }
}
