//! A diff as the page shows it: three drawings, what to mark on them, and a row for each change.
//! `editor/comparison.rs` reads it.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use crate::analysis::diff::{self, Overlay, RoutingChange};
use crate::api::{self, Topology};
use crate::broker::Map;
use crate::document::json::table_to_json;
use crate::document::{Document, Id, code, count, exchange_name, grouped, saved};
use crate::interop::tidy;

/// Under one heading, and in all.
const MOST_ROWS: usize = 40;
const MOST_ROUTING_ROWS: usize = 200;

/// Of several virtual hosts in `text`, it takes the drawing's, or else the fullest.
pub fn compare(drawing: Document, text: &str, drawing_is_newer: bool) -> Result<String, String> {
    let read = |vhost| Topology::parse(text, vhost);
    let other = read(Some(&*drawing.settings.vhost)).or_else(|_| read(None));
    let other = other.map_err(|error| error.to_string())?;
    let own = Topology::from_document(Rc::new(drawing), None);
    let [old, new] = if drawing_is_newer {
        [&other, &own]
    } else {
        [&own, &other]
    };

    let found = diff::diff(old.side(), new.side());
    let told = old.describe(new, &found);
    let mut overlay = Overlay::new(old.side().document, new.side().document, &found.parts);
    let removes_nodes = overlay
        .removed
        .iter()
        .any(|id| overlay.both.nodes.contains_key(id));
    if !new.is_laid_out() || (removes_nodes && !(old.is_laid_out() && overlay.has_room())) {
        tidy(&mut overlay.both);
    }
    let (before, removed_before) = overlay.before(old.side().document);
    let nodes = overlay.both.nodes.iter();
    let mut rows = Rows {
        ids: nodes
            .map(|(id, it)| ((it.kind.noun(), &*it.name), id.0))
            .collect(),
        rows: Vec::new(),
    };
    rows.add_routing(&found.routing, [old, new]);
    rows.add_the_rest(&told);
    let changed = told
        .settings
        .iter()
        .flat_map(|it| rows.id(&it.kind, &it.subject));
    let numbers = |ids: &[Id]| Vec::from_iter(ids.iter().map(|id| id.0));
    let reply = json!({
        "headline": headline(&told),
        "before": saved::to_json(&before),
        "both": saved::to_json(&overlay.both),
        "after": saved::to_json(&overlay.after()),
        "added": numbers(&overlay.added),
        "removed": numbers(&[&overlay.removed[..], &removed_before].concat()),
        "changed": Vec::from_iter(changed),
        "rows": rows.rows,
    });
    Ok(reply.to_string())
}

fn headline(diff: &api::Diff) -> String {
    let routing = count(diff.routing.len() as u64, "routing change");
    let settings = count(diff.settings.len() as u64, "changed setting");
    match (diff.routing.len(), diff.settings.len(), diff.complete) {
        (0, 0, true) => "No change of routing or settings".into(),
        (0, 0, false) => "No change found, but not all was compared".into(),
        (_, 0, _) => routing,
        (0, ..) => settings,
        _ => format!("{routing} and {settings}"),
    }
}

struct Rows<'a> {
    ids: Map<(&'a str, &'a str), u32>,
    rows: Vec<Json>,
}

impl Rows<'_> {
    fn id(&self, kind: &str, name: &str) -> Option<u32> {
        self.ids.get(&(kind, name)).copied()
    }

    fn add(&mut self, heading: &str, all: usize, rows: Vec<Json>) {
        let more = (all > rows.len()).then(|| {
            let more = grouped((all - rows.len()) as u64);
            json!({"text": format!("And {more} more, which the command `diff` lists.")})
        });
        for mut row in rows.into_iter().chain(more) {
            row["heading"] = heading.into();
            self.rows.push(row);
        }
    }

    fn add_list<T>(&mut self, heading: &str, items: &[T], row: impl Fn(&Self, &T) -> Json) {
        let rows = items.iter().take(MOST_ROWS).map(|item| row(self, item));
        self.add(heading, items.len(), rows.collect());
    }

    /// Every queue that comes or goes shows at the default exchange, so that comes last.
    fn add_routing(&mut self, changes: &[RoutingChange], sides: [&Topology; 2]) {
        let by_name = changes.partition_point(|it| it.witness.exchange.is_empty());
        let alike = |a: &RoutingChange, b: &RoutingChange| a.witness.exchange == b.witness.exchange;
        let mut left = changes.len();
        for changes in changes[by_name..]
            .chunk_by(alike)
            .chain([&changes[..by_name]])
        {
            let Some(first) = changes
                .first()
                .filter(|_| self.rows.len() < MOST_ROUTING_ROWS)
            else {
                break;
            };
            let heading = format!("Published to {}", exchange_name(&first.witness.exchange));
            self.add_list(&heading, changes, |rows, change| {
                rows.routing(change, sides)
            });
            left -= changes.len();
        }
        self.add("Published to other exchanges", left, Vec::new());
    }

    fn routing(&self, change: &RoutingChange, sides: [&Topology; 2]) -> Json {
        let witness = &change.witness;
        let [before, after] = sides.map(|side| side.cause(witness, &change.queue));
        let exchanges = change.path.iter().map(|name| self.id("exchange", name));
        let ids = exchanges.chain([self.id("queue", &change.queue)]).flatten();
        // The page gives each message an id of its own, and no timestamp.
        let is_playable = witness.message_id.is_none() && witness.extra.timestamp.is_none();
        json!({
            "tone": if change.gained { "added" } else { "removed" },
            "text": change.sentence(),
            "before": before,
            "after": after,
            "ids": Vec::from_iter(ids),
            "message": is_playable.then(|| json!({
                "exchange": &*witness.exchange,
                "routing_key": &*witness.routing_key,
                "headers": table_to_json(&witness.headers),
                "correlation_id": witness.extra.correlation_id.as_deref(),
            })),
        })
    }

    fn add_the_rest(&mut self, diff: &api::Diff) {
        let row = |tone: &str, text: &str, ids: &[Option<u32>]| json!({"tone": tone, "text": text, "ids": ids});
        self.add_list("Not compared", &diff.unfinished, |rows, it| {
            row("problem", &it.reason, &[rows.id("exchange", &it.exchange)])
        });
        self.add_list("Settings and dead letters", &diff.settings, |rows, it| {
            row("changed", &it.summary, &[rows.id(&it.kind, &it.subject)])
        });
        self.add_list("Cannot be applied in place", &diff.recreate, |rows, it| {
            row("problem", &it.reason, &[rows.id(&it.kind, &it.subject)])
        });
        for (heading, tone, findings) in [
            ("New findings", "problem", &diff.new_findings),
            ("Findings that are gone", "added", &diff.resolved_findings),
        ] {
            self.add_list(heading, findings, |_, it| row(tone, &it.message, &[]));
        }
        for (heading, tone, parts) in [
            ("Removed", "removed", &diff.removed),
            ("Added", "added", &diff.added),
        ] {
            self.add_list(heading, parts, |rows, it| {
                let (Some(from), Some(to), Some(kind)) =
                    (&it.source, &it.destination, &it.destination_type)
                else {
                    let text = format!("The {} {}", it.kind, code(&it.name));
                    return row(tone, &text, &[rows.id(&it.kind, &it.name)]);
                };
                let key = if it.name.is_empty() {
                    String::new()
                } else {
                    code(&it.name) + " "
                };
                let text = format!("The binding {key}from {} to {}", code(from), code(to));
                row(tone, &text, &[rows.id("exchange", from), rows.id(kind, to)])
            });
        }
    }
}
