"""One pass over a list of steps, in real time."""

import time
from collections.abc import Iterator

from cases import Json, compact, pick
from session import CLOSED_BY_BROKER, Refused, Session
from steps import send

INSTANT = 0.6  # seconds: the most that the steps between two waits may really take
BACKGROUND = 0.05  # seconds: for what the broker does with no queue to ask about it
CHANGE_QUEUES = (
    "queue.declare",
    "queue.delete",
    "basic.cancel",
    "consumer.disconnect",
    "connection.close",
    "time.advance",
)


class TooSlow(Exception):
    """The machine stalled for long enough to disturb a case that has timers."""


class Run:
    def __init__(self, case: Json, end: int, skew: float) -> None:
        """Plays the steps before `end`. Every wait takes `skew` seconds longer than it says."""
        self.steps: list[Json] = case["steps"][:end]
        self.skew = skew
        self.timed = any(step["op"] == "time.advance" for step in self.steps)
        settings = compact(
            [pick(step, "op connection arguments definition") for step in self.steps]
            + [case.get("default_queue_type")]
        )
        self.queues_may_expire = "expires" in settings
        self.has_aftermath = any(
            word in settings
            for word in ("consume", "connection", "dead-letter", "policy", "quorum")
        )
        self.has_background = any(word in settings for word in ("at-least-once", '"stream"'))
        self.session = Session(case.get("default_queue_type"))
        self.instant_began = 0.0
        self.results: list[Json | None] = []  # None: the step was skipped
        self.failure: Exception | None = None
        self.remainder = self.play()

    def advance(self) -> bool:
        """Play on. True if the run now waits for the broker to be restarted."""
        return next(self.remainder, False)

    def play(self) -> Iterator[bool]:
        try:
            self.connect()
            for index, step in enumerate(self.steps):
                if step["op"] == "broker.restart":
                    time.sleep(0.5)  # acks reach the disk
                    yield True
                    self.connect()
                skip = step["op"] == "inspect" and index < len(self.steps) - 1
                self.results.append(None if skip or not self.can_send(step) else self.apply(step))
        except Exception as failure:
            self.failure = failure
        finally:
            self.session.close()

    def connect(self) -> None:
        self.session.connect()
        self.instant_began = time.monotonic()

    def can_send(self, step: Json) -> bool:
        consumer = self.session.consumers.get(step.get("consumer", ""))
        if self.session.labels.is_unknown_address(step):
            return False
        if "pick" in step:
            return bool(consumer and consumer.unacked)
        if "consumer" not in step or step["op"] == "basic.get":
            return True
        return consumer is None if step["op"] == "basic.consume" else consumer is not None

    def apply(self, step: Json) -> Json:
        session, op = self.session, step["op"]
        if "pick" in step:
            unacked = session.consumers[step["consumer"]].unacked
            step = step | {"id": unacked[step["pick"] % len(unacked)].id}
        if op == "time.advance":
            self.instant_began += step["ms"] / 1000 + self.skew
            session.listen(self.instant_began - time.monotonic())

        result = self.outcome(step)
        session.consumers = {n: c for n, c in session.consumers.items() if c.channel.is_open}
        reads_log = op == "basic.consume" and session.queue_type(step["queue"]) != "classic"
        if reads_log or (self.has_background and not op.endswith(("declare", "inspect"))):
            session.listen(BACKGROUND)
        if self.has_aftermath:
            session.settle(self.queues_may_expire)
        lost_consumers = not result["ok"] and ("consumer" in step or "connection" in step)
        if op in CHANGE_QUEUES or lost_consumers:
            session.list_queues()
        if self.timed and op != "inspect" and time.monotonic() - self.instant_began > INSTANT:
            raise TooSlow

        # Any deliveries during an `inspect` come from emptying the queues, not from the case.
        caused = [] if op == "inspect" else session.labels.to_labels(session.deliveries)
        result["deliveries"] = sorted(caused, key=lambda delivery: delivery["consumer"])
        session.deliveries = []
        return result | {"picked": step["id"]} if "pick" in step else result

    def outcome(self, step: Json) -> Json:
        try:
            return {"ok": True} | send(self.session, self.session.labels.to_names(step))
        except (*CLOSED_BY_BROKER, Refused) as refusal:
            code, text = refusal.args
            note = text.replace(f" in vhost '{self.session.vhost}'", "")
            for name, label in self.session.labels.labels.items():
                note = note.replace(name, label)
            return {"ok": False, "error": code, "note": note[:160]}
