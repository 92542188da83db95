//! Which policy each queue and exchange is under, and the settings that follow.

use std::rc::Rc;

use super::{Queue, Routes};
use crate::broker::policy::Policy;
use crate::broker::settings::Layers;
use crate::broker::{
    ARGUMENTS, Destination, EXCHANGES, ExchangeId, PolicySpec, QUEUES, QueueId, QueueSettings,
    Source, Text, Value,
};

const ALTERNATE: &str = "alternate-exchange";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InForce {
    pub winner: Option<Text>,
    /// Every policy that matches, the winner first.
    pub matching: Vec<Text>,
    /// The simulated settings, named as in a policy: without `x-`.
    pub settings: Vec<(&'static str, Value, Source)>,
}

impl Queue {
    fn layers(&self) -> Layers<'_> {
        Layers {
            kind: self.settings.kind,
            arguments: &self.spec.arguments,
            policy: self.policy.as_ref().map(|policy| &policy.spec.definition),
        }
    }
}

impl Routes {
    /// Highest priority first.
    pub fn policies(&self) -> impl Iterator<Item = &PolicySpec> {
        self.policies.iter().map(|policy| &policy.spec)
    }

    /// The policy that it is under.
    pub fn policy(&self, of: Destination) -> Option<&PolicySpec> {
        Some(&self.winner(of)?.spec)
    }

    pub fn in_force(&self, of: Destination) -> InForce {
        let mut settings = Vec::new();
        let mut add = |key, found: Option<(&Value, Source)>| {
            settings.extend(found.map(|(value, source)| (key, value.clone(), source)));
        };
        match of {
            Destination::Exchange(id) => add(ALTERNATE, self.resolve_alternate(id)),
            Destination::Queue(id) => {
                let layers = self.queues.at(id.0).layers();
                let of_queues = ARGUMENTS.iter().filter(|row| row.on & QUEUES != 0);
                for row in of_queues.filter(|row| row.simulated && row.name != "x-queue-type") {
                    add(row.key(), layers.resolve(row.name));
                }
            }
        }
        let policies = self.policies.iter();
        let matching = policies.filter(|policy| self.applies(policy, of));
        InForce {
            winner: self.policy(of).map(|policy| policy.name.clone()),
            matching: matching.map(|policy| policy.spec.name.clone()).collect(),
            settings,
        }
    }

    /// Replaces or removes the policy of this name. Returns the queues whose policy changed, each
    /// with the settings that it had.
    pub(in crate::broker) fn put_policy(
        &mut self,
        name: &str,
        policy: Option<Policy>,
    ) -> Vec<(QueueId, QueueSettings)> {
        let policy = policy.map(Rc::new);
        self.policies.retain(|other| &*other.spec.name != name);
        if let Some(policy) = &policy {
            let at = self
                .policies
                .partition_point(|other| other.rank() < policy.rank());
            self.policies.insert(at, policy.clone());
        }
        let exchanges = self.exchanges().map(Destination::Exchange);
        let all: Vec<_> = exchanges
            .chain(self.queues().map(Destination::Queue))
            .collect();
        let mut changed = Vec::new();
        for target in all {
            // Only this policy changed, so the others are tried again only where it had won.
            let winner = match (self.winner(target), &policy) {
                (Some(old), _) if &*old.spec.name == name => self.best_policy(target),
                (Some(old), Some(new)) if old.rank() < new.rank() => continue,
                (_, Some(new)) if self.applies(new, target) => Some(new.clone()),
                _ => continue,
            };
            if let Destination::Queue(id) = target {
                changed.push((id, self.settings(id).clone()));
            }
            self.put_under(target, winner);
        }
        changed
    }

    pub(super) fn elect_policy(&mut self, target: Destination) {
        self.put_under(target, self.best_policy(target));
    }

    fn winner(&self, of: Destination) -> Option<&Policy> {
        match of {
            Destination::Exchange(id) => self.exchanges.at(id.0).policy.as_deref(),
            Destination::Queue(id) => self.queues.at(id.0).policy.as_deref(),
        }
    }

    fn applies(&self, policy: &Policy, to: Destination) -> bool {
        let target = match to {
            Destination::Exchange(_) => EXCHANGES,
            Destination::Queue(id) => self.settings(id).kind.target(),
        };
        policy.matches(self.name(to), target)
    }

    fn best_policy(&self, target: Destination) -> Option<Rc<Policy>> {
        let mut policies = self.policies.iter();
        policies
            .find(|policy| self.applies(policy, target))
            .cloned()
    }

    fn put_under(&mut self, target: Destination, policy: Option<Rc<Policy>>) {
        match target {
            Destination::Exchange(id) => {
                self.exchanges.at_mut(id.0).policy = policy;
                let name = self
                    .resolve_alternate(id)
                    .and_then(|(name, _)| name.as_str());
                self.exchanges.at_mut(id.0).alternate = name.map(Text::from);
            }
            Destination::Queue(id) => {
                let queue = self.queues.at_mut(id.0);
                queue.policy = policy;
                queue.settings = queue.layers().settings();
            }
        }
    }

    fn resolve_alternate(&self, id: ExchangeId) -> Option<(&Value, Source)> {
        let exchange = self.exchanges.at(id.0);
        let mut names = self.dialect.alternate_arguments.iter();
        if let Some(own) = names.find_map(|name| exchange.spec.arguments.get(name)) {
            return Some((own, Source::Argument));
        }
        let policy = exchange.policy.as_ref();
        let policy = policy.filter(|_| id != ExchangeId::DEFAULT)?;
        Some((policy.spec.definition.get(ALTERNATE)?, Source::Policy))
    }
}
