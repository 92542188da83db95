//! What happened at the exchanges, where no single queue's reason tells it.

use super::{Why, exchange_name, type_name};
use crate::broker::{Destination, ExchangeId, ExchangeType, Hop, Via};
use crate::document::{code, count, duration, list};

const MOST: usize = 5;

impl Why<'_> {
    /// Further keys, dead ends and cycles; and for a message that reached no queue, its fate.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let [_, further @ ..] = &self.keys[..]
            && !further.is_empty()
        {
            let keys: Vec<_> = further.iter().map(|key| code(key)).collect();
            notes.push(format!(
                "Through its `CC` or `BCC` header, it was also routed with {}.",
                list(&keys)
            ));
        }
        notes.extend(self.dead_end(self.routing.start));
        for hop in &self.routing.hops {
            match hop.to {
                Destination::Exchange(_) if notes.len() == MOST => break,
                Destination::Exchange(to) if hop.first => notes.extend(self.dead_end(to)),
                Destination::Exchange(_) => notes.push(self.second_visit(hop)),
                Destination::Queue(_) => {}
            }
        }
        if self.routing.queues.is_empty() {
            notes.push(self.fate().into());
        }
        notes
    }

    fn fate(&self) -> &'static str {
        let is_delayed = !self.routing.delayed.is_empty();
        let died_in = self
            .message
            .extra
            .deaths
            .first()
            .and_then(|death| self.routes.find_queue(&death.queue));
        match (self.message.extra.deaths.is_empty(), self.message.mandatory) {
            (_, true) if is_delayed && !self.routes.dialect().delays_on_publish => {
                "It is `mandatory` and has reached no queue yet, so the producer gets it back as well."
            }
            _ if is_delayed => "It goes on when its time is up, by the bindings that exist then.",
            _ if died_in.is_some_and(|id| self.routes.settings(id).at_least_once) => {
                "The queue where it died is `at-least-once`, so that keeps it and tries again."
            }
            (false, _) => "The dead letter is lost, and nobody is told.",
            (true, true) => "It is `mandatory`, so it goes back to the producer.",
            (true, false) => {
                "Only queues keep messages, so it is dropped. The producer sees no error."
            }
        }
    }

    /// Says so if the message got no further than this exchange, or only went to a dead end from it.
    fn dead_end(&self, id: ExchangeId) -> Option<String> {
        let (exchange, exits) = (self.routes.exchange(id), self.exits[&id]);
        let (name, alternate) = (code(&exchange.name), self.routes.alternate(id));
        if let Some(delay) = self
            .message
            .delay()
            .filter(|_| self.routing.delayed.contains(&id))
        {
            return Some(format!(
                "{name} holds it for {}, as its `x-delay` asks.",
                duration(delay)
            ));
        }
        if let Some(to) = exits.matched {
            let is_lost = self.routing.queues.is_empty() && self.routing.cut.is_empty();
            let unused = alternate.filter(|name| {
                is_lost && !exits.fell_back && self.routes.find_exchange(name).is_some()
            })?;
            return Some(format!(
                "{name} did not use its alternate exchange, {}: the binding to {} matched, even though that led to no queue.",
                exchange_name(unused),
                code(self.routes.name(to))
            ));
        }
        if id == ExchangeId::DEFAULT {
            return Some(match self.went_by_name() {
                true => format!(
                    "The default exchange routes to the queue that the key names, and none is named {}.",
                    code(self.keys[0])
                ),
                false => "As an alternate exchange, the default exchange routes nothing.".into(),
            });
        }
        let ghost = self.ghosts.after_exchange.get(&exchange.name);
        let mut note = match self.routes.bindings_from(id).count() {
            0 if ghost.is_some() => format!("{name} had no binding that is in force here."),
            0 => format!("Nothing was bound to {name} when the message arrived."),
            1 => format!("The only binding of {name} did not match."),
            2 => format!("Neither binding of {name} matched."),
            all => format!(
                "None of the {} of {name} matched.",
                count(all as u64, "binding")
            ),
        };
        note.extend(ghost.map(|ghost| format!(" {ghost}")));
        let arrival = self.arrivals.get(&Destination::Exchange(id));
        let is_alternate =
            arrival.is_some_and(|hops| self.routing.hops[hops[0]].via == Via::Alternate);
        match alternate {
            // The reasons of the queues that it reached tell this.
            Some(_) if exits.fell_back && !self.routing.queues.is_empty() => return None,
            Some(alternate) if exits.fell_back => {
                note += &format!(
                    " It passed the message to its alternate exchange, {}.",
                    exchange_name(alternate)
                );
            }
            Some(alternate) if self.routes.find_exchange(alternate).is_none() => {
                note += &match self.ghosts.exchanges.get(alternate) {
                    Some(ghost) => format!(" Its alternate exchange is {ghost}"),
                    None => format!(
                        " Its alternate exchange, {}, does not exist.",
                        code(alternate)
                    ),
                };
            }
            _ if is_alternate && exchange.kind != ExchangeType::Fanout => {
                let kind = type_name(exchange.kind);
                note += &format!(
                    " An alternate exchange routes by its own type, here {kind}. Make it a fanout to catch everything."
                );
            }
            _ => {}
        }
        Some(note)
    }

    fn second_visit(&self, hop: &Hop) -> String {
        let from = code(&self.routes.exchange(hop.from).name);
        let to = exchange_name(self.routes.name(hop.to));
        format!(
            "{from} leads on to {to}, which had the message already. Each exchange routes a message once, so a cycle ends here and makes no second copy."
        )
    }
}
