//! The canvas shortens and folds labels, which a click shows whole. A picture has no click, so it
//! makes room for them, and writes out below the drawing what still does not fit.

use crate::document::wiring::{LONGEST, Wire, binding_text};
use crate::document::{Document, Id};
use crate::order::Order;

/// The most letters in a label of a picture.
const ROOM: usize = 72;
const LETTER_WIDTH: f64 = 7.8;
/// Nodes whose left sides are closer than this stand in one column.
const COLUMN: f64 = 100.0;

fn whole_text(document: &Document, id: &Id) -> String {
    let binding = &document.bindings[id];
    binding_text(document.source_type(binding), binding)
}

/// How much wider than on the canvas the label is, if it has room.
fn growth(text: &str) -> Option<f64> {
    let letters = text.chars().count();
    (letters <= ROOM).then(|| letters.saturating_sub(LONGEST) as f64 * LETTER_WIDTH)
}

/// The drawing with a wider gap in front of each column that long labels lead to.
pub fn with_room(document: &Document) -> Document {
    let mut needs: Vec<(f64, f64)> = Vec::new();
    for (id, binding) in &document.bindings {
        let left = document.nodes[&binding.destination].rect().min.x;
        let wider = growth(&whole_text(document, id)).filter(|it| *it > 0.0);
        needs.extend(wider.map(|by| (left, by)));
    }
    needs.order_by_score(|need| need.0);
    // Where each gap is, and how far all that is right of it moves.
    let (mut gaps, mut before): (Vec<(f64, f64)>, f64) = (Vec::new(), 0.0);
    for (left, by) in needs {
        match gaps.last_mut() {
            Some((at, shift)) if left - *at < COLUMN => *shift = shift.max(before + by),
            last => {
                before = last.map_or(0.0, |gap| gap.1);
                gaps.push((left, before + by));
            }
        }
    }
    let mut spread = document.clone();
    for (id, node) in &document.nodes {
        if let Some((_, shift)) = gaps[..gaps.partition_point(|gap| gap.0 <= node.at.x)].last() {
            spread.node_mut(*id).expect("it is a copy").at.x += shift;
        }
    }
    spread
}

/// Writes each label out where it has room. Returns a footnote for each of the others.
pub fn spell_out(document: &Document, wires: &mut [Wire]) -> Vec<String> {
    let mut footnotes = Vec::new();
    for wire in wires {
        let ends = [wire.edge.ends.from, wire.edge.ends.to];
        let [from, to] = ends.map(|id| document.nodes[&id].label());
        for label in wire.labels.iter_mut().filter(|it| !it.bindings.is_empty()) {
            let mut texts: Vec<String> = Vec::new();
            texts.extend(label.bindings.iter().map(|id| whole_text(document, id)));
            match growth(&texts[0]).filter(|_| texts.len() == 1) {
                Some(by) => {
                    (label.text, label.rect.min.x) = (texts.remove(0), label.rect.min.x - by)
                }
                None => footnotes.push(format!("{from} to {to}: {}", texts.join(", "))),
            }
        }
    }
    footnotes
}
