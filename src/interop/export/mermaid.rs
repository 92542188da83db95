//! A Mermaid flowchart, for Markdown.

use super::literal::one_line;
use crate::broker::Map;
use crate::document::wiring::{Edge, EdgeKind, binding_text, edges, publish_texts, visible};
use crate::document::{Document, Exchange, Id, Kind, Node, grouped};
use crate::interop::drawn_as;
use crate::topology::declare;

/// Keys that are listed on one arrow.
const MOST_KEYS: usize = 8;
/// Past either, Mermaid shows an error in place of the chart.
const MOST_EDGES: u64 = 500;
const MOST_LETTERS: u64 = 50_000;

pub fn to_mermaid(document: &Document) -> String {
    let declared = declare(document);
    let mut sizes: Map<Id, u64> = Map::default();
    for id in document.nodes.keys() {
        *sizes.entry(drawn_as(document, *id)).or_default() += 1;
    }
    let (mut text, mut arrows) = (String::new(), 0);
    for (id, node) in &document.nodes {
        if let Some(shape) = sizes.get(id).and_then(|size| shape(node, *size)) {
            let ghost = declared.ghosts.contains_key(id);
            let class = if ghost { "ghost" } else { node.kind.noun() };
            text += &format!("    n{}{shape}:::{class}\n", id.0);
        }
    }
    let routes = declared.broker.routes();
    for edge in edges(document, routes, &|id| drawn_as(document, id)) {
        let arrow = if edge.ends.kind.spills() {
            "-.->"
        } else {
            "-->"
        };
        let label = match label(document, &edge).as_str() {
            "" => String::new(),
            label => format!("|\"{label}\"|"),
        };
        arrows += 1;
        let (from, to) = (edge.ends.from.0, edge.ends.to.0);
        text += &format!("    n{from} {arrow}{label} n{to}\n");
    }
    text += "    classDef exchange fill:#f0eaff,stroke:#6d3fd1,color:#1c2130
    classDef queue fill:#ffffff,stroke:#1f5fd0,color:#1c2130
    classDef producer,consumer fill:#ffffff,stroke:#7d8599,color:#1c2130
    classDef ghost fill:none,stroke:#7d8599,stroke-dasharray:4 4
";
    const HEAD: &str = "flowchart LR\n";
    let letters = (HEAD.len() + text.encode_utf16().count()) as u64;
    if arrows <= MOST_EDGES && letters <= MOST_LETTERS {
        return format!("{HEAD}{text}");
    }
    let [most_edges, most_letters, arrows, letters] =
        [MOST_EDGES, MOST_LETTERS, arrows, letters].map(grouped);
    format!(
        "{HEAD}%% Mermaid gives up past {most_edges} edges or {most_letters} characters, and this chart has {arrows} and {letters}. Focus on a part of the drawing, and export that.\n{text}"
    )
}

fn shape(node: &Node, stacked: u64) -> Option<String> {
    let mut name = escaped(node.label());
    if stacked > 1 {
        name += &format!("<br>and {} more", grouped(stacked - 1));
    }
    Some(match &node.kind {
        Kind::Producer(_) => format!("([\"{name}\"])"),
        Kind::Exchange(it) => format!("{{{{\"{name}<br>{}\"}}}}", escaped(&it.type_name)),
        Kind::Queue(_) => format!("[[\"{name}\"]]"),
        Kind::Consumer(_) => format!("(\"{name}\")"),
        Kind::Note(_) | Kind::House => return None,
    })
}

fn label(document: &Document, edge: &Edge) -> String {
    match edge.ends.kind {
        EdgeKind::Consume => String::new(),
        EdgeKind::Publish => {
            let texts = publish_texts(document, edge.ends);
            let texts: Vec<String> = texts.iter().map(|it| escaped(it)).collect();
            texts.join("<br>")
        }
        EdgeKind::DeadLetter => "dead letters".into(),
        EdgeKind::Alternate => "alternate".into(),
        EdgeKind::Implicit => escaped(&visible(document.name(edge.ends.to))),
        EdgeKind::Binding => {
            let source = document.node(edge.ends.from).and_then(Node::exchange);
            let kind = source.and_then(Exchange::routes_as);
            let keys = edge.bindings.iter().take(MOST_KEYS);
            let keys = keys.map(|id| binding_text(kind, &document.bindings[id]));
            let mut keys: Vec<_> = keys
                .filter(|it| !it.is_empty())
                .map(|it| escaped(&it))
                .collect();
            if edge.bindings.len() > MOST_KEYS && !keys.is_empty() {
                keys.push(format!("and {} more", edge.bindings.len() - MOST_KEYS));
            }
            keys.join("<br>")
        }
    }
}

/// Labels are read as Markdown and then as HTML, so all punctuation that either could take for
/// markup is written as a character code.
pub(super) fn escaped(text: &str) -> String {
    let text = one_line(if text.is_empty() { "\"\"" } else { text });
    let letters: Vec<char> = text.chars().collect();
    let within_word = |index: usize| {
        let is_plain = |at: usize| letters.get(at).is_some_and(|it| it.is_alphanumeric());
        index > 0 && is_plain(index - 1) && is_plain(index + 1)
    };
    let spelled = letters.iter().enumerate().map(|(index, letter)| {
        let plain = !letter.is_ascii() || letter.is_ascii_alphanumeric();
        match plain || ".-_/= ".contains(*letter) && within_word(index) {
            true => letter.to_string(),
            false => format!("#{};", *letter as u32),
        }
    });
    spelled.collect()
}
