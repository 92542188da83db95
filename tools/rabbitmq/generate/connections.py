"""Cases in which connections share a channel, own queues, get messages and ask for replies."""

from cases import Json
from labels import DIRECT_REPLY

from .case import Case


def connections(case: Case) -> None:
    # Each message goes to one queue, as two would race for the order of a channel's deliveries.
    clients = ["A", "B", "C"][: case.one([2, 2, 3])]
    owners: dict[str, str] = {}
    queues = ["q1", "q2"]
    consumers: list[str] = []
    addresses: list[str] = []

    def on(queue: str) -> Json:
        """Mostly the queue's owner, if it has one."""
        owner = owners.get(queue) if case.chance(0.85) else None
        return {"connection": owner or case.one(clients)}

    def declare() -> None:
        name = case.one(["e1", "e2", f"s{len(queues)}", f"s{len(queues)}"])
        fields = {"name": "", "as": name} if name[0] == "s" else {"name": name}
        fields |= on(name) | case.maybe(0.75, "exclusive", True)
        fields |= case.maybe(0.5, "durable", False) | case.maybe(0.2, "auto_delete", True)
        case.add("queue.declare", **fields)
        queues.append(name)
        if "exclusive" in fields:
            owners.setdefault(name, fields["connection"])

    def manage() -> None:
        queue = case.one(queues)
        steps: list[tuple[str, Json]] = [
            ("queue.bind", {"source": "x", "destination": queue, "routing_key": queue}),
            ("queue.bind", {"source": "x", "destination": queue, "routing_key": queue}),
            ("queue.unbind", {"source": "x", "destination": queue, "routing_key": queue}),
            ("queue.declare", {"name": queue, "passive": True}),
            ("queue.declare", {"name": "missing", "passive": True}),
            ("queue.purge", {"name": queue}),
            ("queue.delete", {"name": queue}),
        ]
        op, fields = case.one(steps)
        case.add(op, **fields, **(on(queue) if case.chance(0.9) else {}))

    def consume() -> None:
        queue = case.one(queues)
        consumers.append(f"c{len(consumers) + 1}")
        mode = {"no_ack": True} if case.chance(0.1) else case.maybe(0.8, "prefetch", 1, 1, 2)
        mode |= case.maybe(0.05, "exclusive", True) | (on(queue) if case.chance(0.9) else {})
        case.add("basic.consume", consumer=consumers[-1], queue=queue, **mode)

    def get() -> None:
        queue = case.one(queues)
        connection = on(queue) if case.chance(0.8) else {}
        consumers.append("g" + connection.get("connection", ""))
        no_ack = case.maybe(0.2, "no_ack", True)
        case.add("basic.get", consumer=consumers[-1], queue=queue, **connection, **no_ack)

    def publish() -> None:
        fields = case.maybe(0.25, "reply_to", *queues) | case.maybe(0.2, "correlation_id", "7")
        fields |= case.maybe(0.3, "mandatory", True) | case.maybe(0.5, "connection", *clients)
        exchange = case.one(["", "", "", "x"])
        case.publish(exchange=exchange, routing_key=case.one(queues + queues[:2]), **fields)

    def request() -> None:
        client = case.one(clients)
        address = f"{DIRECT_REPLY}.{client}"
        if case.chance(0.1 if address in addresses else 0.9):
            consumers.append(f"r{len(consumers) + 1}")
            fields = {"consumer": consumers[-1], "queue": DIRECT_REPLY, "no_ack": case.chance(0.95)}
            case.add("basic.consume", connection=client, **fields)
        addresses.append(address)
        case.publish(connection=client, exchange="", routing_key="q1", reply_to=DIRECT_REPLY)

    def reply() -> None:
        if addresses:
            mandatory = case.maybe(0.5, "mandatory", True)
            case.publish(exchange="", routing_key=case.one(addresses), **mandatory)

    case.add("exchange.declare", name="x", type="direct", **case.maybe(0.3, "auto_delete", True))
    for queue in queues:
        arguments = case.maybe(0.3, "x-queue-type", "quorum") | case.maybe(0.2, "x-max-length", 2)
        arguments |= case.maybe(0.15, "x-single-active-consumer", True)
        arguments |= {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": f"{queue}.dead"}
        case.add("queue.declare", name=queue, arguments=arguments)
        case.add("queue.declare", name=f"{queue}.dead")
    replies = 3 * case.chance(0.35)
    case.play(
        30,
        (10, publish),
        (2, declare),
        (2, manage),
        (4, consume),
        (3, get),
        (8, lambda: case.settle(consumers)),
        (1, lambda: case.leave(consumers)),
        (1, lambda: case.add("connection.close", connection=case.one(clients))),
        (replies, request),
        (replies, reply),
    )
