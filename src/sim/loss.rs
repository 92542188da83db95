//! Every way to lose a message.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    NoRoute,
    Refused,
    Expired,
    Overflow,
    QueueFull,
    Rejected,
    DeliveryLimit,
    NoDeadLetterExchange,
    Cycle,
    Purged,
    QueueDeleted,
    Restart,
    ConsumerGone,
    Overload,
    NoReplyTo,
    TooLong,
    ChainCut,
}

impl Loss {
    /// A word or two, for the mark on the drawing.
    pub fn label(self) -> &'static str {
        match self {
            Self::NoRoute => "no route",
            Self::Refused => "refused",
            Self::Expired => "expired",
            Self::Overflow => "overflow",
            Self::QueueFull => "queue full",
            Self::Rejected => "rejected",
            Self::DeliveryLimit => "delivery limit",
            Self::NoDeadLetterExchange => "no such exchange",
            Self::Cycle => "dead-letter cycle",
            Self::Purged => "purged",
            Self::QueueDeleted => "queue deleted",
            Self::Restart => "restart",
            Self::ConsumerGone => "consumer gone",
            Self::Overload => "broker full",
            Self::NoReplyTo => "no reply_to",
            Self::TooLong => "too long",
            Self::ChainCut => "chain cut",
        }
    }

    /// A whole sentence about one message.
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoRoute => "It reached no queue, and an exchange keeps nothing.",
            Self::Refused => "The broker refused the publish.",
            Self::Expired => "Its time to live ran out, and the queue has no dead-letter exchange.",
            Self::Overflow => {
                "The queue was over its limit and dropped its head. It has no dead-letter exchange."
            }
            Self::QueueFull => "The queue was full and refused it (`reject-publish`).",
            Self::Rejected => {
                "A consumer rejected it without requeue, and the queue has no dead-letter exchange."
            }
            Self::DeliveryLimit => {
                "It came back more often than the delivery limit allows, and the queue has no \
                 dead-letter exchange."
            }
            Self::NoDeadLetterExchange => {
                "It died, and the queue's dead-letter exchange does not exist."
            }
            Self::Cycle => {
                "It had already died in this queue, and no consumer has rejected it since. The \
                 broker drops such a dead letter, so that it cannot go round for ever."
            }
            Self::Purged => "The queue was purged. A purge dead-letters nothing.",
            Self::QueueDeleted => "The queue was deleted, which dead-letters nothing.",
            Self::Restart => {
                "The broker restarted. Only a persistent message in a durable queue survives that."
            }
            Self::ConsumerGone => {
                "The consumer went away before its work was done. With auto-ack, the broker had \
                 already forgotten the message."
            }
            Self::Overload => {
                "The playground already held well over a million messages, and had no room for \
                 another."
            }
            Self::NoReplyTo => "The request has no `reply_to`, so its reply has nowhere to go.",
            Self::TooLong => {
                "The message that the consumer built from it has a key of more than 255 bytes, or \
                 a body of more than 16 KB."
            }
            Self::ChainCut => {
                "The playground ends a chain after 50 steps or 10,000 messages. A broker would let \
                 it go on."
            }
        }
    }
}
