"""Cases on the exchange types that hash by modulus, keep a history, or pick at random."""

from cases import Json

from .case import Case

RANDOM = ["x-random", "x-local-random"]


def plugins(case: Case) -> None:
    kinds = ["x-modulus-hash", "x-modulus-hash", "x-recent-history", "x-recent-history", *RANDOM]
    types = {"x1": case.one(kinds), "x2": case.one([*kinds, "fanout", "topic", "direct"])}
    queues = ["q3", "q1", "q10", "q2"]
    bindings: list[tuple[str, Json]] = []

    def bind() -> None:
        source = case.one(["x1", "x1", "x2"])
        kind = "exchange" if source == "x1" and case.chance(0.2) else "queue"
        destination = "x2" if kind == "exchange" else case.one(queues)
        if types[source] in RANDOM:  # a recording cannot hold a real choice
            earlier = [binding for binding in bindings if binding[1]["source"] == source]
            if earlier:
                kind, destination = earlier[0][0], earlier[0][1]["destination"]
        fields = {"source": source, "destination": destination}
        fields |= case.maybe(0.4, "routing_key", "a", "b", "#")
        bindings.append((kind, fields | case.maybe(0.1, "arguments", {"tag": 1})))
        case.add(f"{kind}.bind", **bindings[-1][1])

    def unbind() -> None:
        if bindings:
            kind, fields = case.one(bindings)
            case.add(f"{kind}.unbind", **fields)

    def publish() -> None:
        headers = case.maybe(0.1, case.one(["CC", "BCC"]), ["a"], ["b", "a.c"])
        headers |= case.maybe(0.15, "x-recent-history-no-store", True, True, False, "true")
        case.publish(
            exchange=case.one(["x1", "x1", "x1", "x2"]),
            routing_key=case.key(["a", "b", "c", "", "order-17", "é"]),
            **({"headers": headers} if headers else {}),
            **case.maybe(0.3, "mandatory", True),
        )

    def declare(name: str) -> None:
        arguments = case.maybe(0.2, "alternate-exchange", "amq.fanout")
        if types[name] == "x-recent-history":
            arguments |= case.maybe(0.7, "x-recent-history-length", 1, 2, 3)
        case.add("exchange.declare", name=name, type=types[name], arguments=arguments)

    def renew() -> None:
        name = case.one(list(types))
        case.add("exchange.delete", name=name)
        declare(name)

    for name in types:
        declare(name)
    for name in [*queues, "spare"]:
        case.add("queue.declare", name=name)
    case.add("queue.bind", source="amq.fanout", destination="spare")
    if case.chance(0.3):
        case.add("basic.consume", consumer="c", queue=case.one(queues), no_ack=True)
    case.play(22, (10, publish), (7, bind), (1.5, unbind), (0.3, renew))
