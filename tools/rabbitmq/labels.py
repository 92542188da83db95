"""Names that the broker makes up differ in each run, so a case uses labels in their place."""

from collections import Counter
from typing import Any

from cases import Json

DIRECT_REPLY = "amq.rabbitmq.reply-to"
NEVER_NAMES = ("op", "as", "connection", "consumer", "id", "body")


class Labels:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # by label
        self.labels: dict[str, str] = {}  # by name
        self.reply_consumers: Counter[str] = Counter()  # how many each connection has had
        self.requests: dict[str, str] = {}  # by message id, the label of its reply address

    def add(self, label: str, name: str) -> None:
        self.names[label], self.labels[name] = name, label

    def note_request(self, message_id: str, connection: str) -> None:
        """The address itself is known only once the message is delivered."""
        count = self.reply_consumers[connection]
        self.requests[message_id] = f"{DIRECT_REPLY}.{connection}" + f".{count}" * (count > 1)

    def note_delivery(self, message_id: str, reply_to: str | None) -> None:
        if reply_to and message_id in self.requests:
            self.add(self.requests[message_id], reply_to)

    def is_unknown_address(self, step: Json) -> bool:
        """No client could send to a reply address before some request has brought it."""
        label = step.get("routing_key") or step.get("name", "")
        return label.startswith(f"{DIRECT_REPLY}.") and label not in self.names

    def to_names(self, value: Any) -> Any:
        return replace(value, self.names)

    def to_labels(self, value: Any) -> Any:
        return replace(value, self.labels)


def replace(value: Any, by: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {k: item if k in NEVER_NAMES else replace(item, by) for k, item in value.items()}
    if isinstance(value, list):
        return [replace(item, by) for item in value]
    return by.get(value, value) if isinstance(value, str) else value
