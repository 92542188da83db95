//! Inputs that would overflow the stack, fill the memory or never end, were the engine naive.

use std::rc::Rc;

use super::*;

#[test]
fn a_long_chain_routes_and_auto_deletes_without_recursion() {
    const LENGTH: usize = 15_000;
    for dialect in Dialect::ALL {
        let mut broker = Broker::new(dialect);
        let target = broker.declare_queue(queue("q")).unwrap();
        let mut next = (DestinationKind::Queue, "q".to_owned());
        for number in 0..LENGTH {
            let name = number.to_string();
            let spec = ExchangeSpec {
                auto_delete: true,
                ..exchange(&name, ExchangeType::Fanout)
            };
            broker.declare_exchange(spec).unwrap();
            let spec = BindingSpec {
                destination_kind: next.0,
                ..binding(&name, "", &next.1)
            };
            broker.bind(spec).unwrap();
            next = (DestinationKind::Exchange, name);
        }
        let routing = broker.route(&message(&next.1, "")).unwrap();
        assert_eq!((routing.hops.len(), routing.queues), (LENGTH, vec![target]));
        broker.delete_queue("q", false, false).unwrap();
        assert_eq!(broker.routes().exchanges().count(), PREDECLARED.len());
    }
}

#[test]
fn many_wildcards_stay_polynomial() {
    let mut broker = Broker::new(Dialect::RabbitMq);
    broker.declare_queue(queue("q")).unwrap();
    for repeated in ["#.", "#.a.", "#.*."] {
        let pattern = repeated.repeat(254 / repeated.len()) + "z";
        broker.bind(binding("amq.topic", &pattern, "q")).unwrap();
    }
    let hops = |last| {
        broker
            .route(&message("amq.topic", &("a.".repeat(127) + last)))
            .unwrap()
            .hops
    };
    assert_eq!((hops("y").len(), hops("z").len()), (0, 3));
}

#[test]
fn huge_weights_share_the_keys_in_proportion() {
    let mut broker = Broker::new(Dialect::RabbitMq);
    broker
        .declare_exchange(exchange("x", ExchangeType::ConsistentHash))
        .unwrap();
    let small = broker.declare_queue(queue("small")).unwrap();
    broker.declare_queue(queue("large")).unwrap();
    broker.bind(binding("x", "250000000000", "small")).unwrap();
    broker.bind(binding("x", "750000000000", "large")).unwrap();
    let is_small = |key: &u32| {
        broker
            .route(&message("x", &key.to_string()))
            .unwrap()
            .queues
            == [small]
    };
    assert!((200..300).contains(&(0..1000).filter(is_small).count()));
    let refusal = broker
        .bind(binding("x", &"9".repeat(200), "small"))
        .unwrap_err();
    assert_eq!(refusal.code, 406);
}

#[test]
fn large_interleaved_requeues_restore_the_order() {
    let mut broker = Broker::new(Dialect::RabbitMq);
    let id = broker.declare_queue(queue("q")).unwrap();
    let spec = ConsumerSpec {
        queue: "q".into(),
        ..ConsumerSpec::default()
    };
    let consumers = [(); 3].map(|()| broker.consume(spec.clone()).unwrap());
    let routing = broker.route(&message("", "q")).unwrap();
    for serial in 0..3000 {
        broker.enqueue(
            &Rc::new(Message {
                serial,
                ..message("", "q")
            }),
            &routing,
        );
    }
    consumers
        .iter()
        .for_each(|consumer| broker.cancel(*consumer));
    consumers
        .iter()
        .for_each(|consumer| broker.disconnect(*consumer));
    assert!(broker.ready(id).map(|copy| copy.message.serial).eq(0..3000));
}
