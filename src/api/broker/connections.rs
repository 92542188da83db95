//! Connections. Each has one channel, which a refusal closes and the next step opens again.

use super::Broker;
use crate::broker::{ConsumerId, QueueId, Refusal, Text};
use crate::document::code;

/// The queue name by which a client asks for direct reply-to.
pub const DIRECT_REPLY: &str = "amq.rabbitmq.reply-to";

#[derive(Clone, Default)]
pub struct Connection {
    /// The names of the consumers on its channel.
    pub consumers: Vec<Text>,
    /// The one that takes direct replies, and its address.
    pub replies: Option<(Text, Text)>,
    addresses_used: u32,
    exclusive_queues: Vec<QueueId>,
}

impl Broker {
    pub(super) fn connection(&mut self, label: &str) -> &mut Connection {
        self.connections.entry(label.into()).or_default()
    }

    pub(super) fn own(&mut self, queue: QueueId, connection: Option<&str>) {
        if self
            .owners
            .insert(queue, connection.map(Text::from))
            .is_none()
            && let Some(label) = connection
        {
            self.connection(label).exclusive_queues.push(queue);
        }
    }

    pub(super) fn check_access(
        &self,
        queue: &str,
        connection: Option<&str>,
    ) -> Result<(), Refusal> {
        let id = self
            .core
            .routes()
            .find_queue(&queue.replace(['\r', '\n'], ""));
        match id.and_then(|id| self.owners.get(&id)) {
            Some(owner) if owner.as_deref() != connection => Err(Refusal::locked(format!(
                "The queue {} is exclusive to another connection.",
                code(queue)
            ))),
            _ => Ok(()),
        }
    }

    /// The address is made of the connection's label, so that a recorded case can name it.
    pub(super) fn listen_for_replies(
        &mut self,
        label: &str,
        consumer: Text,
    ) -> Result<(), Refusal> {
        let connection = self.connection(label);
        if connection.replies.is_some() {
            return Err(Refusal::precondition(
                "The channel already has a consumer of direct replies.".into(),
            ));
        }
        connection.addresses_used += 1;
        let address: Text = match connection.addresses_used {
            1 => format!("{DIRECT_REPLY}.{label}").into(),
            number => format!("{DIRECT_REPLY}.{label}.{number}").into(),
        };
        connection.replies = Some((consumer, address.clone()));
        self.addresses.insert(address, Some(label.into()));
        Ok(())
    }

    pub(super) fn stop_replies(&mut self, label: &str) {
        if let Some((_, address)) = self.connection(label).replies.take() {
            self.addresses.insert(address, None);
        }
    }

    /// The model's own refusals, such as that of a full broker, close nothing.
    pub(super) fn after_refusal(&mut self, label: &str, refusal: &Refusal) {
        if refusal.closes_connection() {
            self.close_connection(label);
        } else if refusal.code < 500 {
            self.close_channel(label);
        }
    }

    pub(super) fn close_connection(&mut self, label: &str) {
        self.close_channel(label);
        for queue in std::mem::take(&mut self.connection(label).exclusive_queues) {
            self.owners.remove(&queue);
            self.core.disown(queue);
        }
    }

    fn close_channel(&mut self, label: &str) {
        self.stop_replies(label);
        let names = std::mem::take(&mut self.connection(label).consumers);
        self.disconnect(&names);
    }

    /// The consumer's own channel, or the one that it shares.
    pub(super) fn close_channel_of(&mut self, name: &str) {
        match self.consumers[name].connection.clone() {
            Some(label) => self.close_channel(&label),
            None => self.disconnect(&[name.into()]),
        }
    }

    pub(super) fn disconnect(&mut self, names: &[Text]) {
        let clients = names.iter().filter_map(|name| self.consumers.remove(name));
        let ids: Vec<ConsumerId> = clients.flat_map(|client| client.ids).collect();
        self.core.disconnect_together(&ids);
        for id in ids {
            self.consumer_names.remove(&id);
        }
    }

    /// After a restart, which has disconnected them all.
    pub(super) fn forget_clients(&mut self) {
        let labels: Vec<Text> = self.connections.keys().cloned().collect();
        labels.iter().for_each(|label| self.close_connection(label));
        self.consumers.clear();
        self.consumer_names.clear();
        self.owners.clear();
    }
}
