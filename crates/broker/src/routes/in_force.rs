//! Which policies each queue and exchange is under, and the settings that follow.

use std::rc::Rc;

use super::Routes;
use crate::PolicyTier::{self, Operator, User};
use crate::policy::{Outline, Policy};
use crate::settings::Layers;
use crate::{
    ARGUMENTS, Destination, EXCHANGES, ExchangeId, PolicySpec, QUEUES, QueueId, QueueSettings,
    QueueType, Source, Text, Value,
};

const ALTERNATE: &str = "alternate-exchange";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InForce {
    pub winner: Option<Text>,
    /// Every policy that matches, the winner first.
    pub matching: Vec<Text>,
    /// As `winner` and `matching`, among the operator policies.
    pub operator: Option<Text>,
    pub operator_matching: Vec<Text>,
    /// The type that a queue has only because it is the vhost's default, unless that is classic.
    pub default_type: Option<QueueType>,
    /// The simulated settings, named as in a policy: without `x-`.
    pub settings: Vec<(&'static str, Value, Source)>,
}

impl Routes {
    /// Highest priority first.
    pub fn policies(&self, tier: PolicyTier) -> impl Iterator<Item = &PolicySpec> {
        self.policies[tier as usize]
            .iter()
            .map(|policy| &policy.spec)
    }

    /// The policy that it is under.
    pub fn policy(&self, of: Destination) -> Option<&PolicySpec> {
        self.policy_of(User, of)
    }

    /// An exchange has no operator policy: none of their keys means anything to it.
    pub fn policy_of(&self, tier: PolicyTier, of: Destination) -> Option<&PolicySpec> {
        Some(&self.winner(tier, of)?.spec)
    }

    /// The names of the policies that match, the winner first.
    pub fn matching_policies(
        &self,
        tier: PolicyTier,
        of: Destination,
    ) -> impl Iterator<Item = &Text> {
        self.matching(tier, of).map(|policy| &policy.spec.name)
    }

    /// The policy that the queue would be under if its type had one more key, and that key.
    pub fn policy_passing_over(&self, id: QueueId) -> Option<(&PolicySpec, &str)> {
        let (name, target) = (&self.queue(id).name, self.settings(id).kind.target());
        let winner = self.winner(User, Destination::Queue(id));
        let mut ahead = self.policies[User as usize]
            .iter()
            .take_while(|it| winner.is_none_or(|winner| it.spec.priority > winner.spec.priority));
        ahead.find_map(|it| Some((&it.spec, it.unfit_key(name, target, self.dialect)?)))
    }

    pub fn in_force(&self, of: Destination) -> InForce {
        let (mut settings, mut default_type) = (Vec::new(), None);
        let mut add = |key, found: Option<(&Value, Source)>| {
            settings.extend(found.map(|(value, source)| (key, value.clone(), source)));
        };
        match of {
            Destination::Exchange(id) => add(ALTERNATE, self.resolve_alternate(id)),
            Destination::Queue(id) => {
                let layers = self.layers(id);
                let of_queues = ARGUMENTS.iter().filter(|row| row.on & QUEUES != 0);
                for row in of_queues.filter(|row| row.simulated && row.name != "x-queue-type") {
                    add(row.key(), layers.resolve(row.name));
                }
                let is_asked_for =
                    layers.arguments.text("x-queue-type") == Some(layers.kind.name());
                default_type =
                    Some(layers.kind).filter(|kind| !is_asked_for && *kind != QueueType::Classic);
            }
        }
        let matching: Vec<Text> = self.matching_policies(User, of).cloned().collect();
        let operator_matching: Vec<Text> = self.matching_policies(Operator, of).cloned().collect();
        InForce {
            winner: matching.first().cloned(),
            matching,
            operator: operator_matching.first().cloned(),
            operator_matching,
            default_type,
            settings,
        }
    }

    /// Replaces or removes the policy of this name. Returns the queues whose policy changed, each
    /// with the settings that it had.
    pub(crate) fn put_policy(
        &mut self,
        tier: PolicyTier,
        name: &str,
        policy: Option<Policy>,
    ) -> Vec<(QueueId, QueueSettings)> {
        let policy = policy.map(Rc::new);
        let ranked = &mut self.policies[tier as usize];
        ranked.retain(|other| &*other.spec.name != name);
        if let Some(policy) = &policy {
            let at = ranked.partition_point(|other| other.rank() < policy.rank());
            ranked.insert(at, policy.clone());
        }
        let exchanges = self.exchanges().map(Destination::Exchange);
        let all: Vec<_> = exchanges
            .chain(self.queues().map(Destination::Queue))
            .collect();
        let mut changed = Vec::new();
        for target in all {
            // Only this policy changed, so the others are tried again only where it had won.
            let winner = match (self.winner(tier, target), &policy) {
                (Some(old), _) if &*old.spec.name == name => self.best_policy(tier, target),
                (Some(old), Some(new)) if old.rank() < new.rank() => continue,
                (_, Some(new)) if self.applies(tier, new, target) => Some(new.clone()),
                _ => continue,
            };
            if let Destination::Queue(id) = target {
                changed.push((id, self.settings(id).clone()));
            }
            self.put_under(tier, target, winner);
        }
        changed
    }

    pub(super) fn elect_policy(&mut self, target: Destination) {
        self.put_under(User, target, self.best_policy(User, target));
        if let Some(policy) = self.best_policy(Operator, target) {
            self.put_under(Operator, target, Some(policy));
        }
    }

    fn winner(&self, tier: PolicyTier, of: Destination) -> Option<&Policy> {
        match of {
            Destination::Exchange(id) => self
                .exchanges
                .at(id.0)
                .policy
                .as_deref()
                .filter(|_| tier == User),
            Destination::Queue(id) => self.queues.at(id.0).policies[tier as usize].as_deref(),
        }
    }

    fn applies(&self, tier: PolicyTier, policy: &Policy, to: Destination) -> bool {
        let target = match to {
            Destination::Exchange(_) if tier == Operator => return false,
            Destination::Exchange(_) => EXCHANGES,
            Destination::Queue(id) => self.settings(id).kind.target(),
        };
        policy.matches(self.name(to), target)
    }

    fn matching(&self, tier: PolicyTier, target: Destination) -> impl Iterator<Item = &Rc<Policy>> {
        let policies = self.policies[tier as usize].iter();
        let name = Outline::of(self.name(target));
        policies.filter(move |policy| policy.may_match(&name) && self.applies(tier, policy, target))
    }

    fn best_policy(&self, tier: PolicyTier, target: Destination) -> Option<Rc<Policy>> {
        self.matching(tier, target).next().cloned()
    }

    fn put_under(&mut self, tier: PolicyTier, target: Destination, policy: Option<Rc<Policy>>) {
        match target {
            Destination::Exchange(id) => {
                self.exchanges.at_mut(id.0).policy = policy;
                let name = self
                    .resolve_alternate(id)
                    .and_then(|(name, _)| name.as_str());
                self.exchanges.at_mut(id.0).alternate = name.map(Text::from);
            }
            Destination::Queue(id) => {
                self.queues.at_mut(id.0).policies[tier as usize] = policy;
                self.queues.at_mut(id.0).settings = self.layers(id).settings();
            }
        }
    }

    fn layers(&self, id: QueueId) -> Layers<'_> {
        let settings_of = |tier| Some(&self.winner(tier, Destination::Queue(id))?.settings);
        Layers {
            dialect: self.dialect,
            kind: self.settings(id).kind,
            arguments: &self.queue(id).arguments,
            policy: settings_of(User),
            operator_policy: settings_of(Operator),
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
        Some((policy.settings.get(ALTERNATE)?, Source::Policy))
    }
}
