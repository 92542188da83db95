//! A sequence diagram as a picture, and for Mermaid.

use super::sequence::{Arrow, Sequence, Stroke};
use super::{mermaid, svg};
use crate::document::wiring::shortened;

const ABRIDGED: &str = "Some steps are left out: there were too many.";
const LONGEST: usize = 40;
/// The width of a letter, in the 12 px monospaced font and in the 13 px bold one.
const LETTER: f64 = 7.3;
const NAME_LETTER: f64 = 7.8;
const MARGIN: f64 = 16.0;
const HEAD: f64 = 44.0;
const ROW: f64 = 28.0;
const INK: &str = "#1c2130";
const FAINT: &str = "#5d6578";
const TROUBLE: &str = "#b42318";

fn label(name: &str) -> String {
    shortened(if name.is_empty() { "(default)" } else { name }, LONGEST)
}

/// For Mermaid. Word by word, so that the spaces between them stay readable in its source.
fn spoken(text: &str) -> String {
    Vec::from_iter(text.split_whitespace().map(mermaid::escaped)).join(" ")
}

fn width(text: &str, letter: f64) -> f64 {
    text.chars().count().min(LONGEST) as f64 * letter + 20.0
}

impl Sequence {
    pub fn to_mermaid(&self) -> String {
        let mut text = String::from("sequenceDiagram\n");
        for (index, (kind, name)) in self.parties.iter().enumerate() {
            let name = mermaid::escaped(&label(name));
            text += &format!("    participant p{index} as {name}<br>{kind}\n");
        }
        for arrow in &self.arrows {
            let (from, to, said) = (arrow.from, arrow.to, spoken(&arrow.text));
            text += &match arrow.stroke {
                _ if from == to => format!("    Note over p{from}: {said}\n"),
                Stroke::Message => format!("    p{from}->>p{to}: {said}\n"),
                Stroke::Answer => format!("    p{from}-->>p{to}: {said}\n"),
                Stroke::Trouble => format!("    p{from}--xp{to}: {said}\n"),
            };
        }
        if self.abridged {
            text += &format!("    Note over p0: {}\n", spoken(ABRIDGED));
        }
        text
    }

    /// Where each party's line runs: far enough apart for the names, and for what passes between.
    fn columns(&self) -> Vec<f64> {
        let mut columns: Vec<f64> = Vec::new();
        let mut edge = MARGIN;
        for index in 0..self.parties.len() {
            let half = self.head_width(index) / 2.0;
            let mut x = edge + half;
            for arrow in self.arrows.iter().filter(|it| it.from.max(it.to) == index) {
                let room = width(&arrow.text, LETTER);
                x = x.max(match columns.get(arrow.from.min(arrow.to)) {
                    Some(left) => left + room,
                    None => MARGIN + room / 2.0,
                });
            }
            columns.push(x.round());
            edge = x + half + 10.0;
        }
        columns
    }

    fn head_width(&self, party: usize) -> f64 {
        width(&label(&self.parties[party].1), NAME_LETTER).max(76.0)
    }

    pub fn to_svg(&self) -> String {
        let columns = self.columns();
        let bottom = MARGIN + HEAD + ROW * (self.arrows.len() as f64 + 0.7);
        let (mut body, mut right) = (String::new(), MARGIN);
        for (index, ((kind, name), x)) in self.parties.iter().zip(&columns).enumerate() {
            let wide = self.head_width(index).round();
            let (stroke, fill, radius) = match kind.as_str() {
                "exchange" => ("#6534d0", "#f0eaff", 0),
                "queue" => ("#1f5fd0", "#e9eff9", 6),
                _ => ("#7d8599", "#fff", 16),
            };
            let (left, kind) = (x - wide / 2.0, svg::escaped(kind));
            let (name, first, second) = (svg::escaped(&label(name)), MARGIN + 17.0, MARGIN + 34.0);
            body += &format!(
                r##"<path d="M{x} {MARGIN}V{bottom}" stroke="#d5d8e0"/>
<rect x="{left}" y="{MARGIN}" width="{wide}" height="{HEAD}" rx="{radius}" stroke="{stroke}" fill="{fill}"/>
<text x="{x}" y="{first}" font-size="11" fill="{FAINT}">{kind}</text>
<text x="{x}" y="{second}" font-size="13" font-weight="600" fill="{INK}">{name}</text>
"##
            );
            right = right.max(x + wide / 2.0);
        }
        for (row, arrow) in self.arrows.iter().enumerate() {
            body += &draw(arrow, &columns, MARGIN + HEAD + ROW * (row + 1) as f64);
            if arrow.from == arrow.to {
                right = right.max(columns[arrow.to] + width(&arrow.text, LETTER) / 2.0);
            }
        }
        let (wide, mut high) = ((right + MARGIN).ceil(), (bottom + MARGIN).ceil());
        if self.abridged {
            body += &format!(
                "<text x=\"{MARGIN}\" y=\"{high}\" text-anchor=\"start\" font-size=\"12\" fill=\"{FAINT}\">{ABRIDGED}</text>\n"
            );
            high += MARGIN;
        }
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="0 0 {wide} {high}" role="img" font-family="Inter, 'Segoe UI', Helvetica, Arial, sans-serif" text-anchor="middle" stroke-width="1.5">
<title>Sequence diagram</title>
<rect width="{wide}" height="{high}" fill="#fff"/>
{body}</svg>
"##
        )
    }
}

fn draw(arrow: &Arrow, columns: &[f64], y: f64) -> String {
    let (from, to) = (columns[arrow.from], columns[arrow.to]);
    let (colour, dashes) = match arrow.stroke {
        Stroke::Message => (INK, "none"),
        Stroke::Answer => (FAINT, "4 4"),
        Stroke::Trouble => (TROUBLE, "4 4"),
    };
    let wide = width(&arrow.text, LETTER).round() - 12.0;
    let (middle, baseline) = ((from + to) / 2.0, y - 6.0);
    let left = middle - wide / 2.0;
    // The text lies on white, since lines run behind it.
    let shape = match arrow.from == arrow.to {
        true => format!(
            r##"<rect x="{left}" y="{}" width="{wide}" height="20" rx="4" stroke="#e8d894" fill="#fff8d9"/>"##,
            y - 20.0
        ),
        false => {
            let back = 8.0_f64.copysign(from - to);
            format!(
                r##"<rect x="{left}" y="{}" width="{wide}" height="16" fill="#fff"/><path d="M{from} {y}H{to}" stroke="{colour}" stroke-dasharray="{dashes}"/><path d="M{to} {y}l{back} -4v8Z" fill="{colour}"/>"##,
                y - 18.0
            )
        }
    };
    let text = svg::escaped(&shortened(&arrow.text, LONGEST));
    format!(
        "{shape}<text x=\"{middle}\" y=\"{baseline}\" font-size=\"12\" font-family=\"Menlo, Consolas, monospace\" fill=\"{colour}\">{text}</text>\n"
    )
}
