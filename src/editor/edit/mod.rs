//! What forms and buttons can change in a drawing, and what each field accepts.

mod node;
mod recipe;
pub(super) mod service;
mod table;

use std::ops::RangeInclusive;

pub use node::{ConsumerEdit, MessageEdit, NodeEdit, ProducerEdit, ROOMS};
pub use recipe::Recipe;
pub use service::{PublishEdit, ServiceEdit, likely_publish};
pub use table::TableEdit;

use super::{Editor, Notice};
use crate::analysis::Fix;
use crate::analysis::capacity::{add_traffic, conversion};
use crate::broker::{Dialect, PolicySpec, PolicyTier, QueueType, Table, Text, Value};
use crate::document::{Document, Expectation, Id, Settings, grouped, limits, stack};
use crate::interop::Removed;

/// What a number field holds. An empty one is `None`.
pub type Number = Option<f64>;

/// One undo step. An edit of something that has since been deleted changes nothing.
#[derive(Clone)]
pub enum Edit {
    Settings(SettingsEdit),
    Rename(Id, Text),
    /// Also changes the nodes that are hidden in their stacks.
    Nodes(Vec<Id>, NodeEdit),
    StackSize(Id, Number),
    /// Parts a producer from an exchange, or a consumer from a queue.
    Unlink(Id, Id),
    BindingKey(Id, Text),
    BindingArguments(Id, TableEdit),
    Unbind(Id),
    AddPolicy(PolicyTier),
    Policy(PolicyTier, usize, PolicyEdit),
    RemovePolicy(PolicyTier, Text),
    Fix(Fix),
    Recipe(Id, Recipe),
    Pin(Expectation),
    Unpin(usize),
    /// Replaces a placeholder with the value that the import took for a secret.
    PutBack(Removed),
    /// So many messages a second for this exchange, of so many bytes.
    AddTraffic(Id, f64, u32),
    /// Takes up Capacity's offer to make a fanout exchange direct.
    ConvertToDirect,
}

#[derive(Clone)]
pub enum SettingsEdit {
    Title(Text),
    Dialect(Text),
    Vhost(Text),
    DefaultQueueType(Text),
    TravelMs(Number),
    Seed(Number),
}

#[derive(Clone)]
pub enum PolicyEdit {
    Name(Text),
    Pattern(Text),
    ApplyTo(Text),
    Priority(Number),
    Definition(TableEdit),
}

impl Editor {
    pub(super) fn edit(&mut self, edit: Edit) -> Result<(), String> {
        let mut document = self.copy();
        let (mut refits, mut notice) = (false, None);
        let mended = matches!(edit, Edit::Fix(_)).then(|| self.document().clone());
        match edit {
            Edit::Settings(edit) => edit.apply(&mut document.settings)?,
            Edit::Rename(_, name) if name.is_empty() => return Err("It needs a name.".into()),
            Edit::Rename(id, name) => document.rename(id, &name),
            Edit::Nodes(ids, edit) => {
                for id in self.canvas.scene.with_members(&document, &ids) {
                    let node = document.node_mut(id).expect("it was just listed");
                    edit.clone().apply(node)?;
                }
                if matches!(edit, NodeEdit::Consumer(ConsumerEdit::Device(Some(_)))) {
                    refits = node::add_house(&mut document);
                }
            }
            Edit::StackSize(id, size) => {
                let size = whole(size, 1..=stack::MOST as i64)?.unwrap_or(1);
                stack::resize(&mut document, id, size as usize)?;
            }
            Edit::Unlink(owner, other) => _ = unlink(&mut document, owner, other),
            Edit::BindingKey(id, key) => {
                if let Some(binding) = document.binding_mut(id) {
                    binding.key = key;
                }
            }
            Edit::BindingArguments(id, edit) => {
                if let Some(binding) = document.binding_mut(id) {
                    edit.apply(&mut binding.arguments)?;
                }
            }
            Edit::Unbind(id) => _ = document.bindings.remove(&id),
            Edit::AddPolicy(tier) => add_policy(document.policies_of_mut(tier)),
            Edit::Policy(tier, place, edit) => {
                if let Some(policy) = document.policies_of_mut(tier).get_mut(place) {
                    edit.apply(policy)?;
                }
            }
            Edit::RemovePolicy(tier, name) => document
                .policies_of_mut(tier)
                .retain(|policy| policy.name != name),
            Edit::Recipe(id, recipe) => {
                notice = Some(Notice::info(recipe.apply(&mut document, id)?));
                refits = self.canvas.view.fitted;
            }
            Edit::Pin(expectation) => self.pin(&mut document, expectation)?,
            Edit::Unpin(place) => {
                if place < document.expectations.len() {
                    document.expectations.remove(place);
                }
            }
            Edit::Fix(fix) => {
                document = fix.knowing(self.lost_keys()).apply(&document);
                notice = Some(Notice::info("Fixed. Undo takes it back."));
            }
            Edit::PutBack(removed) => removed.put_back(&mut document),
            Edit::AddTraffic(exchange, rate, size) => {
                document = add_traffic(&document, exchange, rate, size)?;
                refits = self.canvas.view.fitted;
            }
            Edit::ConvertToDirect => {
                if let Some(offer) = conversion(&document, self.capacity()) {
                    document = Document::clone(&offer.document);
                    self.converted = Some((self.capacity().totals(Default::default()), offer));
                }
            }
        }
        let said = self.screen.notice.clone();
        self.commit(document)?;
        // What the edit cost matters more than that it worked.
        if self.screen.notice == said && self.verdicts().iter().all(|it| it.passed) {
            self.screen.notice = notice.or(said);
        }
        mended.inspect(|before| self.show_added_since(before));
        if refits {
            self.canvas.fit(&self.sim);
        }
        Ok(())
    }
}

impl SettingsEdit {
    fn apply(self, settings: &mut Settings) -> Result<(), String> {
        let usual = Settings::default();
        match self {
            Self::Title(title) => settings.title = title,
            Self::Dialect(name) => settings.dialect = Dialect::from_name(&name).unwrap_or_default(),
            Self::Vhost(vhost) => {
                let vhost = if vhost.is_empty() { usual.vhost } else { vhost };
                // In an export, it would overwrite that of the other host.
                settings.vhost_metadata.take_if(|_| vhost != settings.vhost);
                settings.vhost = vhost;
            }
            Self::DefaultQueueType(name) => {
                settings.default_queue_type = QueueType::from_name(&name).unwrap_or_default()
            }
            Self::TravelMs(ms) => {
                settings.travel_ms = up_to(ms, limits::TRAVEL_MS)?.unwrap_or(usual.travel_ms);
            }
            Self::Seed(seed) => settings.seed = up_to(seed, u32::MAX)?.unwrap_or(usual.seed),
        }
        Ok(())
    }
}

impl PolicyEdit {
    fn apply(self, policy: &mut PolicySpec) -> Result<(), String> {
        match self {
            Self::Name(name) => policy.name = name,
            Self::Pattern(pattern) => policy.pattern = pattern,
            Self::ApplyTo(target) => policy.apply_to = target,
            Self::Priority(priority) => policy.priority = whole(priority, ANY)?.unwrap_or(0),
            Self::Definition(edit) => edit.apply(&mut policy.definition)?,
        }
        Ok(())
    }
}

/// A broker refuses an empty definition. A TTL leaves the messages already queued alone.
fn add_policy(policies: &mut Vec<PolicySpec>) {
    let mut names = (policies.len() + 1..).map(|number| format!("policy{number}"));
    let name = names.find(|name| policies.iter().all(|policy| *policy.name != *name));
    let mut definition = Table::default();
    definition.insert("message-ttl", Value::Int(60_000));
    policies.push(PolicySpec {
        name: name.unwrap_or_default().into(),
        pattern: ".*".into(),
        apply_to: "all".into(),
        priority: 0,
        definition,
    });
}

/// A producer's messages for that exchange go too, or they would keep the two connected.
/// Returns how many did.
pub(super) fn unlink(document: &mut Document, owner: Id, other: Id) -> Option<usize> {
    let name = document.node(other)?.name.clone();
    let node = document.node_mut(owner)?;
    node.links_mut()?.retain(|link| *link != other);
    let script = &mut node.producer_mut()?.messages;
    let before = script.len();
    script.retain(|draft| draft.exchange != name);
    Some(before - script.len())
}

/// The whole numbers that a double holds exactly.
const ANY: RangeInclusive<i64> = -(1 << 53)..=1 << 53;

fn whole(number: Number, range: RangeInclusive<i64>) -> Result<Option<i64>, String> {
    match number {
        Some(number) if number.fract() != 0.0 => Err("This must be a whole number.".into()),
        Some(number) if !range.contains(&(number as i64)) => Err(match range == ANY {
            true => "That number is too large.".into(),
            false => out_of_range(*range.start() as f64, *range.end() as u64),
        }),
        _ => Ok(number.map(|number| number as i64)),
    }
}

fn up_to(number: Number, most: u32) -> Result<Option<u32>, String> {
    Ok(whole(number, 0..=most.into())?.map(|number| number as u32))
}

fn out_of_range(least: f64, most: u64) -> String {
    format!("This must be from {least} to {}.", grouped(most))
}
