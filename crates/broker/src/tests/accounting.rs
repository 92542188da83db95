//! No copy is ever unaccounted for, whatever is done to a broker.

use std::collections::BTreeMap;
use std::rc::Rc;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::config;

/// What the events alone say that the broker holds: ready and unacked copies by queue and serial.
#[derive(Default)]
struct Ledger(BTreeMap<(QueueId, u64), i64>);

impl Ledger {
    fn record(&mut self, broker: &mut Broker) {
        let mut events = broker.take_events();
        while !events.is_empty() {
            let mut refused = false;
            for event in events {
                let Event::Copy {
                    queue,
                    message,
                    fate,
                    ..
                } = event
                else {
                    continue;
                };
                let change = match &fate {
                    Fate::Enqueued => 1,
                    Fate::Died(_) if refused => 0,
                    Fate::Delivered(delivery) => -i64::from(delivery.no_ack),
                    Fate::Refused { .. } | Fate::TurnedAway(_) | Fate::Requeued => 0,
                    Fate::Acked(_) | Fate::Died(_) | Fate::Dropped(_) => -1,
                };
                refused = fate
                    == Fate::Refused {
                        dead_lettered: true,
                    };
                *self.0.entry((queue, message.serial)).or_default() += change;
                if let Fate::Died(letter) = fate {
                    let routing = broker.route(&letter).unwrap();
                    broker.enqueue(&letter, &routing);
                }
            }
            events = broker.take_events();
        }
        self.0.retain(|_, copies| *copies != 0);
    }

    fn check(&self, broker: &Broker) {
        let mut found = BTreeMap::new();
        for id in broker.routes().queues() {
            let counts = broker.counts(id);
            assert_eq!(counts.ready, broker.ready(id).count() as u64);
            assert_eq!(counts.unacked, broker.unacked(id).count() as u64);
            let bytes: usize = broker.ready(id).map(|copy| copy.message.body.len()).sum();
            assert_eq!(counts.ready_bytes, bytes as u64);
            for copy in broker
                .ready(id)
                .chain(broker.unacked(id).map(|(_, copy)| copy))
            {
                *found.entry((id, copy.message.serial)).or_default() += 1;
            }
            if let Some(due) = broker.ready(id).next().and_then(QueuedCopy::due) {
                assert!(broker.next_deadline().is_some_and(|next| next <= due));
            }
        }
        assert_eq!(found, self.0);
        assert_eq!(broker.held() as i64, found.values().sum::<i64>());
    }
}

/// One setting for each bit that is set.
fn settings(prefix: &str, bits: u32) -> Table {
    let overflow = ["drop-head", "reject-publish", "reject-publish-dlx"][(bits >> 16) as usize % 3];
    let choices = [
        ("max-length", Value::Int((bits >> 18 & 3).into())),
        ("max-length-bytes", Value::Int(5)),
        ("overflow", overflow.into()),
        ("message-ttl", Value::Int((bits >> 20 & 3).into())),
        ("dead-letter-exchange", "amq.fanout".into()),
        ("expires", Value::Int(9)),
        ("single-active-consumer", Value::Bool(true)),
        ("max-priority", Value::Int(3)),
    ];
    let mut table = Table::default();
    let known = if prefix.is_empty() { 6 } else { 8 };
    for (bit, (name, value)) in choices.into_iter().take(known).enumerate() {
        table.set(
            &format!("{prefix}{name}"),
            (bits >> bit & 1 == 1).then_some(value),
        );
    }
    table
}

/// Refusals are part of the test, so they are ignored.
fn act(broker: &mut Broker, serial: u64, action: u8, bits: u32) {
    let flag = |bit: u32| bits >> bit & 1 == 1;
    let name = ["a", "b", "c"][(bits >> 24) as usize % 3];
    let consumer = ConsumerId(bits >> 28 & 7);
    let held = broker.held_by(consumer).nth(bits as usize % 2);
    let tag = held.map(|(tag, _)| tag).or(flag(9).then_some(0));
    match (action, tag) {
        (0..5, _) => {
            let mut arguments = settings("x-", bits);
            arguments.set(
                "x-queue-type",
                (flag(8) && !flag(7)).then(|| "quorum".into()),
            );
            let (durable, auto_delete) = (flag(9) || flag(10), flag(11) && flag(12));
            _ = broker.declare_queue(QueueSpec {
                arguments,
                durable,
                auto_delete,
                ..queue(name)
            });
            _ = broker.bind(binding("amq.fanout", "", name));
        }
        (5..9, _) => {
            _ = broker.consume(ConsumerSpec {
                queue: name.into(),
                prefetch: bits & 3,
                no_ack: flag(2) && flag(3),
                arguments: table(&[("x-priority", Value::Int(flag(4).into()))]),
                ..ConsumerSpec::default()
            });
        }
        (9..13, Some(tag)) => _ = broker.settle(consumer, tag, flag(1), Settle::Ack),
        (13..21, Some(tag)) => {
            let how = if flag(2) {
                Settle::Requeue
            } else {
                Settle::Reject
            };
            _ = broker.settle(consumer, tag, flag(1), how);
        }
        (21, _) => broker.cancel(consumer),
        (22, _) => broker.disconnect(consumer),
        (23, _) if flag(0) => _ = broker.purge(name),
        (23, _) => _ = broker.delete_queue(name, false, false),
        (24, _) if flag(0) => broker.restart(),
        (25, _) => {
            _ = broker.set_policy(
                PolicyTier::User,
                PolicySpec {
                    pattern: name.into(),
                    apply_to: "all".into(),
                    definition: settings("", bits),
                    ..PolicySpec::default()
                },
                Reading::AsWritten,
            );
        }
        (26..29, _) => broker.advance_to(broker.now() + u64::from(bits % 5)),
        _ => {
            let message = Rc::new(Message {
                serial,
                body: "xx".into(),
                persistent: flag(0),
                priority: Some(bits as u8 >> 1 & 7),
                extra: crate::ExtraFields {
                    expiration: (flag(5) && flag(6)).then_some(2),
                    ..Default::default()
                }
                .into(),
                ..message("amq.fanout", "")
            });
            let routing = broker.route(&message).unwrap();
            broker.enqueue(&message, &routing);
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_copy_is_accounted_for(actions in vec((0..40u8, any::<u32>()), 1..90)) {
        let (mut broker, mut ledger) = (Broker::new(Dialect::RabbitMq), Ledger::default());
        for (serial, (action, bits)) in (0..).zip(actions) {
            // A clone shares its queues with the original, and must not disturb them.
            let mut clone = broker.clone();
            act(&mut clone, serial, action, bits);
            ledger.check(&broker);
            act(&mut broker, serial, action, bits);
            prop_assert_eq!(clone.take_events(), broker.clone().take_events());
            ledger.record(&mut broker);
            ledger.check(&broker);
        }
    }
}
