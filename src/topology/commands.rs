//! Declaring one drawn thing on a broker. An error is the reason that its ghost will give.

use crate::broker::{
    BindingId, Broker, Entity, PolicySpec, PolicyTier, Reading, Text, predeclared,
};
use crate::document::{Document, Id, code};
use crate::order::Order;

const UNDECLARED: &str = "A binding names it, but nothing declares it.";

pub fn declare_exchange(
    broker: &mut Broker,
    document: &Document,
    id: Id,
) -> Result<Entity, String> {
    let node = &document.nodes[&id];
    let exchange = node.exchange().expect("it is an exchange");
    let built_in = predeclared(&node.name);
    if exchange.undeclared && built_in.is_none() {
        return Err(UNDECLARED.into());
    }
    let spec = document.exchange_spec(id);
    let spec =
        spec.ok_or_else(|| format!("The type {} is not simulated.", code(&exchange.type_name)))?;
    let declared = match built_in == Some(spec.kind) {
        // Drawing one of the broker's own exchanges only shows it.
        true => broker.built_in_exchange(&node.name, spec.kind),
        false => broker.declare_exchange(spec)?,
    };
    if broker.routes().exchange(declared).tag == 0 {
        broker.tag_exchange(declared, id.0);
    }
    match broker.routes().exchange(declared).tag == id.0 {
        true => Ok(Entity::Exchange(declared)),
        false => Err("Another exchange has this name.".into()),
    }
}

pub fn declare_queue(broker: &mut Broker, document: &Document, id: Id) -> Result<Entity, String> {
    if document.nodes[&id].is_undeclared() {
        return Err(UNDECLARED.into());
    }
    let spec = document.queue_spec(id).expect("it is a queue");
    let declared = broker.declare_queue(spec)?;
    match broker.routes().queue(declared).tag == id.0 {
        true => Ok(Entity::Queue(declared)),
        false => Err("Another queue has this name.".into()),
    }
}

pub fn bind(broker: &mut Broker, document: &Document, id: Id) -> Result<BindingId, String> {
    let spec = document
        .binding_spec(id)
        .ok_or("One of its ends is missing.")?;
    let bound = broker.bind(spec)?;
    match broker.routes().binding(bound).tag == id.0 {
        true => Ok(bound),
        false => Err("Another binding is exactly the same, and a broker keeps only one.".into()),
    }
}

/// Sets from the top down and clears from the bottom up, so that no queue falls for a moment under
/// a policy that would trim it.
pub fn follow_policies(broker: &mut Broker, tier: PolicyTier, policies: &[PolicySpec]) {
    let mut in_force = Vec::new();
    let mut policies: Vec<&PolicySpec> = policies.iter().collect();
    policies.order_by(|a, b| (b.priority, &a.name).cmp(&(a.priority, &b.name)));
    for policy in policies {
        if broker
            .set_policy(tier, policy.clone(), Reading::Drawn)
            .is_ok()
        {
            in_force.push(&policy.name);
        }
    }
    let names = broker
        .routes()
        .policies(tier)
        .map(|policy| policy.name.clone());
    let outdated: Vec<Text> = names.filter(|name| !in_force.contains(&name)).collect();
    for name in outdated.iter().rev() {
        broker.clear_policy(tier, name).expect("it was just listed");
    }
}
