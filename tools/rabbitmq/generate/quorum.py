"""Cases on one quorum queue, with every way in which it can dead-letter."""

from cases import Json

from .case import Case


def quorum(case: Case) -> None:
    # TTLs are odd numbers of seconds and waits even ones, so that no timer is a close call.
    timed, single, ranked = case.chance(0.15), case.chance(0.2), case.chance(0.3)
    consumers: list[str] = []

    def limits() -> Json:
        chosen = case.maybe(0.35, "max-length", 0, 1, 2, 3, 5)
        chosen |= case.maybe(0.1, "max-length-bytes", 4, 6, 9)
        chosen |= case.maybe(0.5, "delivery-limit", -1, 0, 1, 1, 2)
        return chosen | case.maybe(0.6 * timed, "message-ttl", 1000, 3000)

    def policy() -> None:
        kind = case.one(["policy", "operator_policy"])
        if case.chance(0.75):
            definition = limits() or {"delivery-limit": 1}
            case.add(f"{kind}.set", name="p", pattern="^q$", definition=definition)
        else:
            case.add(f"{kind}.clear", name="p")

    def consume() -> None:
        consumers.append(f"c{len(consumers) + 1}")
        case.add(
            "basic.consume",
            consumer=consumers[-1],
            queue="q",
            **({"no_ack": True} if case.chance(0.05) else case.maybe(0.85, "prefetch", 1, 1, 2, 3)),
            **case.maybe(0.2, "arguments", {"x-priority": 5}),
        )

    def get() -> None:
        consumers.append("g")
        case.add("basic.get", consumer="g", queue="q", **case.maybe(0.2, "no_ack", True))

    def publish() -> None:
        priority = case.maybe(0.6 * ranked, "priority", 1, 5, 9)
        expiration = case.maybe(0.25 * timed, "expiration", 1000, 3000)
        body = "x" * case.one([1, 2, 3])
        case.publish(exchange="", routing_key="q", body=body, **priority, **expiration)

    settings = limits() | case.maybe(0.3, "overflow", "reject-publish", "reject-publish-dlx")
    settings |= {"dead-letter-exchange": "", "dead-letter-routing-key": "dead"}
    if not timed and case.chance(0.25):
        settings |= {"dead-letter-strategy": "at-least-once", "overflow": "reject-publish"}
    settings |= {"queue-type": "quorum"} | case.maybe(single, "single-active-consumer", True)
    case.add("queue.declare", name="q", arguments={f"x-{k}": v for k, v in settings.items()})
    target = case.maybe(0.3, "x-queue-type", "quorum") or case.maybe(0.2, "x-max-length", 1)
    target |= case.maybe(0.8 * ("x-max-length" in target), "x-overflow", "reject-publish")
    if case.chance(0.9):
        case.add("queue.declare", name="dead", arguments=target)
    for _ in range(case.random.randint(1, 4)):
        publish()
    for _ in range(3 if timed else 1):
        case.play(
            6 if timed else 24,
            (8, publish),
            (2, consume),
            (1.5, get),
            (10, lambda: case.settle(consumers)),
            (1.5, lambda: case.leave(consumers)),
            (1, policy),
            (0.2, lambda: case.add("queue.purge", name="q")),
        )
        if timed:
            case.add("time.advance", ms=2000)
    case.add("basic.consume", consumer="reader", queue="dead", no_ack=True)
