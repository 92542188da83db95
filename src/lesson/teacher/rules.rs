//! What each queue gets from an exchange, as rules about the message, without the wiring.

use serde_json::{Value as Json, json};

use crate::broker::{BindingId, Destination, ExchangeId, ExchangeType, Map, Routes, Text};
use crate::document::json::table_to_json;
use crate::pattern::has_wildcard;

/// The ways through chained exchanges can multiply, so the search gives up after this many hops.
const HOPS: usize = 20_000;
const LONGEST_CHAIN: usize = 50;

struct Search<'a> {
    routes: &'a Routes,
    trail: Vec<ExchangeId>,
    /// What a message must meet to come this far.
    conditions: Vec<Json>,
    hops: usize,
    rules: Map<Text, Vec<Json>>,
}

/// By queue name. They may fall short of what the routes do, so the caller compares the two.
pub fn from_exchange(routes: &Routes, exchange: &str) -> Map<Text, Vec<Json>> {
    let mut search = Search {
        routes,
        trail: Vec::new(),
        conditions: Vec::new(),
        hops: 0,
        rules: Map::default(),
    };
    if let Some(start) = routes.find_exchange(exchange) {
        search.go(Destination::Exchange(start), Vec::new());
    }
    search.rules
}

impl Search<'_> {
    fn go(&mut self, to: Destination, conditions: Vec<Json>) {
        self.hops += 1;
        if self.hops > HOPS || self.trail.len() > LONGEST_CHAIN {
            return;
        }
        let before = self.conditions.len();
        self.conditions.extend(conditions);
        match to {
            Destination::Exchange(id) if self.trail.contains(&id) => {}
            Destination::Exchange(id) => {
                self.trail.push(id);
                self.leave(id);
                self.trail.pop();
            }
            Destination::Queue(_) => {
                let rules = self.rules.entry(self.routes.name(to).clone()).or_default();
                let rule = shortest(&self.conditions);
                if !rules.contains(&rule) {
                    rules.push(rule);
                }
            }
        }
        self.conditions.truncate(before);
    }

    fn leave(&mut self, id: ExchangeId) {
        let routes = self.routes;
        if id == ExchangeId::DEFAULT {
            for queue in routes.queues() {
                let by_name = json!({"type": "direct", "routing_key": &*routes.queue(queue).name});
                self.go(Destination::Queue(queue), vec![by_name]);
            }
        }
        let mut unmatched = Some(Vec::new());
        for binding in routes.bindings_from(id) {
            let condition = condition(routes, binding);
            self.go(
                routes.binding_ends(binding).1,
                Vec::from_iter(condition.clone()),
            );
            unmatched = unmatched.zip(condition).map(|(mut all, mut one)| {
                one["not"] = true.into();
                all.push(one);
                all
            });
        }
        if let Some((alternate, unmatched)) = routes.find_alternate(id).zip(unmatched) {
            self.go(Destination::Exchange(alternate), unmatched);
        }
    }
}

/// Nothing if the binding asks nothing of a message.
fn condition(routes: &Routes, id: BindingId) -> Option<Json> {
    let (key, arguments) = (
        &*routes.binding(id).routing_key,
        &routes.binding(id).arguments,
    );
    match routes.exchange(routes.source(id)).kind {
        ExchangeType::Topic => Some(json!({"routing_key": key})),
        ExchangeType::Direct if !has_wildcard(key) => Some(json!({"routing_key": key})),
        ExchangeType::Direct => Some(json!({"type": "direct", "routing_key": key})),
        ExchangeType::Headers => {
            Some(json!({"type": "headers", "arguments": table_to_json(arguments)}))
        }
        _ => None,
    }
}

fn shortest(conditions: &[Json]) -> Json {
    match conditions {
        [] => "#".into(),
        [only] if only["not"].is_null() && only["type"].is_null() => only["routing_key"].clone(),
        [only] if only["not"].is_null() && only["type"] == "headers" => only["arguments"].clone(),
        _ => conditions.into(),
    }
}
