"""Cases on which arguments and policies a broker takes, and which of them then apply."""

from typing import Any

from cases import Json

from .case import Case

TYPES = ["classic", "quorum", "stream"]
# The first value of each is an ordinary one.
VALUES: dict[str, list[Any]] = {
    "message-ttl": [600_000, -1, "1"],
    "expires": [600_000, 0],
    "max-length": [2, 0, 1, 3, -1],
    "max-length-bytes": [10**6, 4, "4"],
    "max-priority": [5, 0, 256],
    "overflow": ["reject-publish", "drop-head", "reject-publish-dlx", "drop"],
    "dead-letter-exchange": ["nowhere", 1],
    "dead-letter-routing-key": ["k", 1],
    "dead-letter-strategy": ["at-most-once", "twice"],
    "delivery-limit": [3, 0, -1, "3"],
    "single-active-consumer": [True, False, "true"],
    "consumer-timeout": [600_000, -1],
    "max-in-memory-length": [5, -1],
    "queue-mode": ["lazy", "default", "eager"],
    "queue-version": [2, 1, 3],
    "queue-leader-locator": ["balanced", "client-local", "random", "least-leaders", "min-masters"],
    "queue-master-locator": ["min-masters", "client-local", "random", "balanced", "x"],
    "quorum-initial-group-size": [1, 0],
    "target-group-size": [1, 0],
    "initial-cluster-size": [1, 0],
    "max-age": ["7D", "0s", "7d"],
    "stream-max-segment-size-bytes": [10**6, -1, 4 * 10**9],
    "stream-filter-size-bytes": [32, 8],
    "ha-mode": ["all", "exactly", "nodes", "some"],
    "ha-params": [2, 0, ["rabbit@a"], []],
    "ha-sync-mode": ["automatic", "manual", "never"],
    "ha-sync-batch-size": [10, 0],
    "ha-promote-on-shutdown": ["always", "when-synced", "never"],
    "ha-promote-on-failure": ["always", "when-synced", "never"],
    "alternate-exchange": ["amq.fanout", 1],
}
NAMES = ["work", "work.wait", "work.error", "eu.work", "Work"]
PATTERNS = [".*", "", "work", "^work$", r"^.*(?<!\.error)$", r"^work(?!\.wait)", "(?i)^work$", "("]
APPLY_TO = ["all", "queues", "queues", "classic_queues", "quorum_queues", "streams", "exchanges"]


def some_settings(case: Case, keys: list[str]) -> Json:
    chosen = case.random.choices(keys, k=case.one([1, 1, 2]))
    return {key: VALUES[key][0] if case.chance(0.5) else case.one(VALUES[key]) for key in chosen}


def arguments(case: Case) -> None:
    case.vhost = case.maybe(0.6, "default_queue_type", "quorum", "quorum", "stream", "classic")
    keys = [key for key in VALUES if not key.startswith("ha-")]
    for number in range(14):
        settings = some_settings(case, keys) if case.chance(0.7) else {}
        settings |= case.maybe(0.5, "queue-type", *TYPES, *TYPES, "undefined", "", "Quorum")
        fields: Json = {"arguments": {f"x-{key}": value for key, value in settings.items()}}
        fields |= case.maybe(0.12, "durable", False) | case.maybe(0.08, "auto_delete", True)
        fields |= case.maybe(0.08, "exclusive", True)
        name = {"name": "", "as": f"s{number}"} if case.chance(0.1) else {"name": f"q{number // 2}"}
        case.add("queue.declare", connection="A", **name, **fields)


def policies(case: Case) -> None:
    ranks = case.random.sample(range(30), 30)  # no ties
    common = ["max-length", "max-length", "overflow", "delivery-limit", "ha-mode"]

    def put() -> None:
        definition = some_settings(case, case.one([common, list(VALUES)]))
        if any(key.startswith("ha-") for key in definition) and case.chance(0.7):
            definition["ha-mode"] = case.one(["all", "all", "exactly", "nodes"])
        case.add(
            case.one(["policy.set", "operator_policy.set"]),
            name=case.one(["a", "b", "c"]),
            pattern=case.one(PATTERNS),
            priority=ranks.pop(),
            definition=definition,
            **case.maybe(0.6, "apply-to", *APPLY_TO),
        )

    def clear() -> None:
        case.add(case.one(["policy.clear", "operator_policy.clear"]), name=case.one("abc"))

    case.add("exchange.declare", name="x", type="fanout")
    for name in case.random.sample(NAMES, 3):
        own = case.maybe(0.6, "x-queue-type", *TYPES) | case.maybe(0.2, "x-max-length", 2)
        case.add("queue.declare", name=name, arguments=own)
        case.add("queue.bind", source="x", destination=name)
    case.play(10, (6, put), (1, clear))
    for _ in range(5):
        case.publish(exchange="x", body="xx")
