//! A message like this one that would reach a queue that it missed. Each is proved by routing it.

use super::Why;
use crate::broker::{
    BindingId, Budget, Destination, ExchangeId, ExchangeType, HashSource, HeaderRule, Map, QueueId,
    Table, Text, Value,
};
use crate::document::json::show_value;
use crate::document::{Draft, code, list};
use crate::pattern::{Keys, nearest_match};

/// The bindings on the ways to a queue that are looked at for ideas.
const BINDINGS: usize = 48;
/// The budget for proving one kind of idea.
const WORK: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub draft: Draft,
    /// What is different about it, to follow the word "Try".
    pub label: String,
}

/// What could take a message from one exchange to one queue.
#[derive(Default)]
struct Ideas<'a> {
    keys: Vec<Text>,
    /// The binding keys that decide, those that a key has to miss among them.
    patterns: Vec<&'a str>,
    headers: Vec<Table>,
    /// What a hash on the way reads, and how many other values of it are worth a try.
    hashed: Option<(HashSource, usize)>,
}

impl<'a> Why<'a> {
    /// On the same exchange if possible, else on one that the queue is bound to, else the default one.
    pub fn attempt(&self, queue: QueueId) -> Option<Attempt> {
        let message = self.message;
        let original = Draft {
            exchange: message.exchange.clone(),
            routing_key: message.routing_key.clone(),
            body: message.body.clone(),
            headers: message.headers.clone(),
            mandatory: message.mandatory,
            persistent: message.persistent,
            priority: message.priority,
            expiration: message.extra.expiration,
            correlation_id: message.extra.correlation_id.clone(),
            reply_to: message.extra.reply_to.clone(),
            size: None,
        };
        let bindings = self.routes.bindings_to(Destination::Queue(queue)).take(3);
        let sources = bindings.map(|id| self.routes.source(id));
        let sources = sources.chain([ExchangeId::DEFAULT]);
        let mut starts = std::iter::once(self.routing.start).chain(sources);
        let draft = starts.find_map(|start| self.attempt_on(start, queue, &original))?;
        let label = changes(&original, &draft);
        Some(Attempt { draft, label })
    }

    fn attempt_on(&self, start: ExchangeId, queue: QueueId, original: &Draft) -> Option<Draft> {
        let ideas = self.ideas(start, queue)?;
        let base = Draft {
            exchange: self.routes.exchange(start).name.clone(),
            ..original.clone()
        };
        let with_keys = |keys: &[Text]| {
            let mut drafts = (0..keys.len() * ideas.headers.len()).map(|number| Draft {
                routing_key: keys[number % keys.len()].clone(),
                headers: ideas.headers[number / keys.len()].clone(),
                ..base.clone()
            });
            self.first_reaching(queue, &mut drafts)
        };
        let by_hash = ideas.hashed.as_ref().and_then(|(hashed, tries)| {
            let mut drafts = (1..*tries).map_while(|number| renumbered(&base, hashed, number));
            self.first_reaching(queue, &mut drafts)
        });
        by_hash.or_else(|| with_keys(&ideas.keys)).or_else(|| {
            let known = Keys {
                dialect: self.routes.dialect(),
                like: &self.keys,
            };
            let keys = known.explore(&ideas.patterns).ok()?;
            with_keys(&keys.into_iter().map(Text::from).collect::<Vec<_>>())
        })
    }

    fn first_reaching(
        &self,
        queue: QueueId,
        drafts: &mut dyn Iterator<Item = Draft>,
    ) -> Option<Draft> {
        let budget = Budget::new(WORK);
        loop {
            let draft = drafts.next()?;
            let routing = budget.route(self.routes, &draft.to_message(0))?;
            if routing.is_ok_and(|routing| routing.queues.contains(&queue)) {
                return Some(draft);
            }
        }
    }

    /// Walks back from the queue. `None` if nothing that a publisher chooses leads there from `start`.
    fn ideas(&self, start: ExchangeId, queue: QueueId) -> Option<Ideas<'a>> {
        let routes = self.routes;
        let mut ideas = Ideas {
            keys: vec![self.message.routing_key.clone()],
            headers: vec![self.message.headers.clone()],
            ..Ideas::default()
        };
        if start == ExchangeId::DEFAULT {
            ideas.keys = vec![routes.queue(queue).name.clone()];
            return Some(ideas);
        }
        let mut relying: Map<ExchangeId, Vec<ExchangeId>> = Map::default();
        for id in routes.exchanges() {
            if let Some(alternate) = routes.find_alternate(id) {
                relying.entry(alternate).or_default().push(id);
            }
        }
        let is_ahead = |id: &ExchangeId| match start == self.routing.start {
            true => self.exits.contains_key(id) || self.stops.contains_key(id),
            false => *id == start,
        };
        // Each place on a way to the queue, with headers that suit the rest of that way.
        let mut places = vec![(Destination::Queue(queue), Table::default())];
        let (mut done, mut left) = (0, BINDINGS);
        while let Some((place, needed)) = places.get(done).cloned() {
            let mut ways = Vec::new();
            for id in routes.bindings_to(place) {
                let source = routes.source(id);
                if left > 0 && is_ahead(&source) {
                    left -= 1;
                    ways.push((source, self.learn(id, &needed, &mut ideas)?));
                }
            }
            if let Destination::Exchange(id) = place {
                let sources = relying.get(&id).into_iter().flatten();
                for source in sources.filter(|id| is_ahead(id)).take(left) {
                    left -= 1;
                    let to_miss = routes.bindings_from(*source).take(BINDINGS);
                    ideas
                        .patterns
                        .extend(to_miss.map(|id| &*routes.binding(id).routing_key));
                    ideas.keys.push("unmatched".into());
                    ways.push((*source, needed.clone()));
                }
            }
            for (source, needed) in ways {
                let source = Destination::Exchange(source);
                if source == Destination::Exchange(start) {
                    let kept = self.message.headers.iter().chain(needed.iter());
                    let merged: Vec<_> = kept
                        .map(|(name, value)| (name.clone(), value.clone()))
                        .collect();
                    ideas.headers.extend([merged.into(), needed]);
                } else if places.iter().all(|known| known.0 != source) {
                    places.push((source, needed));
                }
            }
            done += 1;
        }
        ideas.headers.dedup();
        let nearest = (1..ideas.keys.len())
            .min_by_key(|place| super::nearness::of_text(self.keys[0], &ideas.keys[*place]));
        if let Some(nearest) = nearest {
            ideas.keys.swap(1, nearest);
        }
        Some(ideas)
    }

    /// Notes what one binding asks for, and returns the headers needed from its exchange on.
    fn learn(&self, id: BindingId, needed: &Table, ideas: &mut Ideas<'a>) -> Option<Table> {
        let (binding, source) = (self.routes.binding(id), self.routes.source(id));
        let (exchange, dialect) = (self.routes.exchange(source), self.routes.dialect());
        let mut needed = needed.clone();
        match exchange.kind {
            ExchangeType::Fanout | ExchangeType::RecentHistory => {}
            ExchangeType::Random | ExchangeType::LocalRandom => return None,
            ExchangeType::Direct => {
                ideas.keys.push(binding.routing_key.clone());
                ideas.patterns.push(&binding.routing_key);
            }
            ExchangeType::Topic => {
                let nearest = nearest_match(&binding.routing_key, self.keys[0], dialect);
                ideas.keys.extend(nearest.map(Text::from));
                ideas.patterns.push(&binding.routing_key);
            }
            ExchangeType::Headers => {
                let rule = HeaderRule::new(&binding.arguments, &exchange.arguments, dialect);
                let conditions = rule.conditions();
                for (name, wanted) in conditions.take(if rule.any { 1 } else { usize::MAX }) {
                    let present = needed.get(name).or(self.message.header(name));
                    needed.insert(name, wanted.or(present).cloned().unwrap_or("yes".into()));
                }
                if needed.is_empty()
                    && dialect.bare_message_needs_bare_binding
                    && !binding.arguments.is_empty()
                {
                    needed.insert("any", "yes".into());
                }
            }
            ExchangeType::ConsistentHash | ExchangeType::ModulusHash => {
                let hash = self.routes.hash_choice(source, self.message)?;
                // The playground numbers messages itself, so the proof would not hold for the real one.
                if hash.source == HashSource::Property("message_id".into()) {
                    return None;
                }
                ideas.hashed = Some((hash.source, 100 + 10 * hash.buckets.len()));
            }
        }
        Some(needed)
    }
}

/// The draft with another number at the end of the value that is hashed.
fn renumbered(original: &Draft, hashed: &HashSource, number: usize) -> Option<Draft> {
    let numbered = |value: Option<&str>| -> Text {
        let stem = value
            .unwrap_or_default()
            .trim_end_matches(|letter: char| letter.is_ascii_digit());
        format!("{stem}{number}").into()
    };
    let mut draft = original.clone();
    match hashed {
        HashSource::RoutingKey => draft.routing_key = numbered(Some(&original.routing_key)),
        HashSource::Header(name) => draft
            .headers
            .insert(name, Value::Text(numbered(original.headers.text(name)))),
        HashSource::Property(name) if &**name == "correlation_id" => {
            draft.correlation_id = Some(numbered(original.correlation_id.as_deref()));
        }
        HashSource::Property(_) => return None,
    }
    Some(draft)
}

fn changes(original: &Draft, draft: &Draft) -> String {
    let mut changes = Vec::new();
    if draft.routing_key != original.routing_key {
        changes.push(code(&draft.routing_key));
    }
    for (name, value) in draft.headers.iter() {
        if original.headers.get(name) != Some(value) {
            changes.push(code(&format!("{name} = {}", show_value(value))));
        }
    }
    let mut names = original.headers.iter().map(|(name, _)| name);
    if names.any(|name| draft.headers.get(name).is_none()) {
        let other = if draft.headers.is_empty() {
            ""
        } else {
            "other "
        };
        changes.push(format!("no {other}headers"));
    }
    if let Some(id) = &draft.correlation_id
        && draft.correlation_id != original.correlation_id
    {
        changes.push(code(&format!("correlation_id = {id}")));
    }
    let exchange = super::exchange_name(&draft.exchange);
    match (changes.is_empty(), draft.exchange == original.exchange) {
        (true, true) => "it afresh".into(),
        (true, false) => format!("it on {exchange}"),
        (false, true) => list(&changes),
        (false, false) => format!("{} on {exchange}", list(&changes)),
    }
}
