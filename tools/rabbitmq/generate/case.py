"""A case under construction, with its seeded dice."""

from collections.abc import Callable
from random import Random
from typing import Any

from cases import Json

VALUES = [1, 1, "1", "a", "a", True, {"$float": 1}, None]


class Case:
    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.one = self.random.choice
        self.steps: list[Json] = []
        self.published = 0
        self.vhost: Json = {}  # what the case says of its virtual host

    def chance(self, p: float) -> bool:
        return self.random.random() < p

    def maybe(self, p: float, key: str, *values: Any) -> Json:
        return {key: self.one(values)} if self.chance(p) else {}

    def add(self, op: str, **fields: Any) -> None:
        self.steps.append({"op": op, **fields})

    def publish(self, **fields: Any) -> None:
        self.published += 1
        self.add("basic.publish", id=f"m{self.published}", **fields)

    def play(self, count: int, *moves: tuple[float, Callable[[], object]]) -> None:
        """Make about this many moves, each as often as its weight says."""
        weights, actions = zip(*moves, strict=True)
        for action in self.random.choices(actions, weights, k=count + self.random.randint(-3, 3)):
            action()

    def settle(self, consumers: list[str]) -> None:
        """One of the consumers acks, nacks or rejects something that it holds."""
        op = self.one(["basic.ack", "basic.nack", "basic.nack", "basic.reject"])
        self.add(
            op,
            consumer=self.one(consumers[-3:] or ["nobody"]),
            pick=self.one([0, 0, 1, 2]),
            **self.maybe(0.4 * (op != "basic.ack"), "requeue", False),
            **self.maybe(0.3 * (op != "basic.reject"), "multiple", True),
        )

    def leave(self, consumers: list[str]) -> None:
        op = self.one(["basic.cancel", "consumer.disconnect"])
        self.add(op, consumer=self.one(consumers or ["nobody"]))

    def key(self, words: list[str]) -> str:
        return ".".join(self.random.choices(words, k=self.one([1, 1, 2, 2, 3])))

    def table(self) -> Json:
        return {k: self.one(VALUES) for k in ("k", "n", "x-k") if self.chance(0.5)}
