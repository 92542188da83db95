"""Cases that mix durable and transient things, and then restart the broker."""

from .case import Case


def restarts(case: Case) -> None:
    kinds = ["direct", "fanout", "topic", "x-consistent-hash", "x-recent-history"]
    exchanges, queues = ["x1", "x2", "x3"], ["q3", "q1", "q2", "q4"]

    def bind() -> None:
        source = case.one(exchanges)
        later = exchanges[exchanges.index(source) + 1 :]
        kind, ends = ("exchange", later) if later and case.chance(0.3) else ("queue", queues)
        case.add(f"{kind}.bind", source=source, destination=case.one(ends), routing_key="1")

    def publish() -> None:
        key, persistent = case.one(["1", "1", "a", "b"]), case.maybe(0.6, "persistent", True)
        case.publish(exchange=case.one(exchanges), routing_key=key, **persistent)

    for name in exchanges:
        flags = case.maybe(0.35, "durable", False) | case.maybe(0.25, "auto_delete", True)
        case.add("exchange.declare", name=name, type=case.one(kinds), **flags)
    for name in queues:
        flags = case.one(
            [
                {},
                {},
                {"durable": False},
                {"exclusive": True},
                {"arguments": {"x-queue-type": "quorum"}},
                {"arguments": {"x-max-priority": 2}},
            ]
        )
        case.add("queue.declare", connection="A", name=name, **flags)
    case.play(8, (1, bind))
    case.play(6, (1, publish))
    if case.chance(0.5):
        case.add("basic.get", connection="A", consumer="g", queue=case.one(queues))
    case.add("broker.restart")
    case.play(6, (4, publish), (1, bind))
    case.add("basic.consume", consumer="c", queue=case.one(queues), prefetch=2)
