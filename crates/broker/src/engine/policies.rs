//! Setting and clearing policies, and what a queue does when its own changes.

use super::Broker;
use crate::policy::Policy;
use crate::{PolicySpec, PolicyTier, QueueSettings, Reading, Refusal};

impl Broker {
    pub fn set_policy(
        &mut self,
        tier: PolicyTier,
        spec: PolicySpec,
        reading: Reading,
    ) -> Result<(), Refusal> {
        if !self.routes.policies(tier).any(|existing| *existing == spec) {
            let name = spec.name.clone();
            let policy = Policy::new(spec, tier, self.routes.dialect(), reading)?;
            self.put_policy(tier, &name, Some(policy));
        }
        Ok(())
    }

    pub fn clear_policy(&mut self, tier: PolicyTier, name: &str) -> Result<(), Refusal> {
        if !self
            .routes
            .policies(tier)
            .any(|policy| &*policy.name == name)
        {
            return Err(Refusal::not_found(tier.noun(), name));
        }
        self.put_policy(tier, name, None);
        Ok(())
    }

    fn put_policy(&mut self, tier: PolicyTier, name: &str, policy: Option<Policy>) {
        let changed = self.routes_mut().put_policy(tier, name, policy);
        let routes = self.routes.clone();
        for (id, old) in changed {
            let new = routes.settings(id);
            self.renew_lease(id);
            if !new.is_quorum() {
                // A classic queue takes on one setting at a time, and trims after each limit.
                let mut partial = QueueSettings {
                    max_length_bytes: old.max_length_bytes,
                    overflow: old.overflow,
                    ..new.clone()
                };
                self.trim(id, &partial);
                partial.max_length_bytes = new.max_length_bytes;
                self.trim(id, &partial);
            }
            self.trim(id, new);
            self.expire_due(id, new);
            self.review(id, new);
        }
    }
}
