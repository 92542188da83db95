"""Cases in which consumers read a stream, each from its own offset."""

from cases import Json

from .case import Case

OFFSETS = ["first", "first", "last", "last", "next", 0, 1, 2, 3, 5, 40, -1, "1h", "soon"]


def streams(case: Case) -> None:
    consumers: list[str] = []

    def publish() -> None:
        headers = case.table() | case.maybe(0.1, case.one(["CC", "BCC"]), ["b"])
        case.publish(
            **case.one(
                [{"exchange": "", "routing_key": "s"}, {"exchange": "x", "routing_key": "a"}]
            ),
            **case.maybe(0.4, "headers", headers),
            **case.maybe(0.1, "priority", 9),
            **case.maybe(0.1, "expiration", 0),
            **case.maybe(0.1, "reply_to", "q"),
            **case.maybe(0.1, "correlation_id", "7"),
        )

    def consume() -> None:
        consumers.append(f"c{len(consumers) + 1}")
        arguments = case.maybe(0.85, "x-stream-offset", *OFFSETS) | case.maybe(
            0.03, "x-priority", 1
        )
        case.add(
            "basic.consume",
            consumer=consumers[-1],
            queue="s",
            arguments=arguments,
            **case.maybe(0.95, "prefetch", 1, 2, 3, 10),
            **case.maybe(0.03, "no_ack", True),
            **case.maybe(0.05, "exclusive", True),
            **case.maybe(0.2, "connection", "A"),
        )

    def dead_letter() -> None:
        case.publish(exchange="", routing_key="q")

    def misuse() -> None:
        steps: list[tuple[str, Json]] = [
            ("queue.purge", {"name": "s"}),
            ("basic.get", {"consumer": "g", "queue": "s"}),
            ("queue.declare", {"name": "s", "passive": True}),
            ("queue.delete", {"name": "s"} | case.maybe(0.5, "if_empty", True)),
        ]
        op, fields = case.one(steps)
        case.add(op, **fields, **case.maybe(0.3, "connection", "A"))

    case.add("exchange.declare", name="x", type="fanout")
    case.add("queue.declare", name="s", arguments={"x-queue-type": "stream"})
    case.add(
        "queue.declare", name="q", arguments={"x-max-length": 0, "x-dead-letter-exchange": "x"}
    )
    case.add("queue.bind", source="x", destination="s")
    case.play(
        20,
        (8, publish),
        (1, dead_letter),
        (4, consume),
        (6, lambda: case.settle(consumers)),
        (1, lambda: case.leave(consumers)),
        (0.5, misuse),
    )
