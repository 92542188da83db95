"""A vhost of its own on the live broker, with the connections that drive and watch it."""

import os
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote

import pika
import requests
from pika import exceptions as amqp

from cases import Json, pick
from labels import Labels

PORT = int(os.environ.get("RMQ_PORT", 5772))
PROBE = "recorder-probe"  # the queue that reads the firehose; hidden from results
TRACING = threading.Lock()  # the broker loses one of two simultaneous requests to trace a vhost
CLOSED_BY_BROKER = (amqp.ChannelClosedByBroker, amqp.ConnectionClosedByBroker)

Channel = Any  # pika has no types


class Refused(Exception):
    """The management API said no. Its arguments are the status and the reason."""


def management(method: str, path: str, body: Json | None = None) -> Any:
    reply = requests.request(
        method,
        f"http://127.0.0.1:{PORT + 10000}/api/{path}",
        json=body,
        timeout=60,
        auth=("guest", "guest"),
        proxies={"http": "", "all": ""},
    )
    if reply.status_code in (400, 404):
        raise Refused(reply.status_code, reply.json().get("reason", "").strip())
    reply.raise_for_status()
    return reply.json() if method == "GET" else None


def running_dialect() -> str:
    series = ".".join(management("GET", "overview")["rabbitmq_version"].split(".")[:2])
    return "rabbitmq" if series == "4.2" else f"rabbitmq-{series}"


class Held(NamedTuple):
    id: str
    tag: int
    queue: str | None  # None once that queue has been deleted


@dataclass
class Consumer:
    channel: Channel
    unacked: list[Held] = field(default_factory=list)


class Client:
    """A connection. A refusal closes it or its channel, so both reopen on demand."""

    def __init__(self, vhost: str) -> None:
        self.parameters = pika.ConnectionParameters("127.0.0.1", PORT, vhost, heartbeat=0)
        self.connection: Any = None
        self.current: Channel = None
        self.own: Channel = None

    @property
    def is_open(self) -> bool:
        return bool(self.connection and self.connection.is_open)

    def new_channel(self) -> Channel:
        if not self.is_open:
            self.connection = pika.BlockingConnection(self.parameters)
        return self.connection.channel()

    @property
    def channel(self) -> Channel:
        """The channel that a case's steps share."""
        if not (self.current and self.current.is_open):
            self.current = self.new_channel()
            self.current.confirm_delivery()
        return self.current

    @property
    def side_channel(self) -> Channel:
        """For the recorder's own questions, which must not disturb that channel."""
        if not (self.own and self.own.is_open):
            self.own = self.new_channel()
        return self.own

    def listen(self, seconds: float) -> None:
        # pika raises a second time, here, for each channel that the broker has closed.
        with suppress(*CLOSED_BY_BROKER):
            if self.is_open:
                self.connection.process_data_events(seconds)

    def close(self) -> None:
        with suppress(amqp.AMQPError):
            if self.is_open:
                self.connection.close()


class Session:
    def __init__(self, default_queue_type: str | None = None) -> None:
        self.vhost = f"case-{uuid.uuid4().hex}"
        self.settings = {"default_queue_type": default_queue_type} if default_queue_type else {}
        self.labels = Labels()
        self.queues: dict[str, Json] = {}
        self.owners: dict[str, Client] = {}  # of exclusive queues
        self.consumers: dict[str, Consumer] = {}
        self.deliveries: list[Json] = []
        self.traces: list[list[str]] = []  # for each publish, the queues that routing chose
        self.control = Client(self.vhost)  # for steps that name no connection and no consumer
        self.watch = Client(self.vhost)  # for the probe, and most consumers that name none
        self.clients: dict[str, Client] = {}

    def http(self, method: str, kind: str, name: str = "", body: Json | None = None) -> Any:
        return management(method, f"{kind}/{self.vhost}/{quote(name, safe='')}".rstrip("/"), body)

    def connect(self) -> None:
        """Create the vhost, or come back to it after a restart."""
        self.hang_up()
        with TRACING:
            self.http("PUT", "vhosts", body={"tracing": True} | self.settings)
        shield = {"pattern": f"^{PROBE}$", "priority": 10**6, "definition": {"max-length": 10**6}}
        for kind in ("policies", "operator-policies"):  # keeps a case's own off the probe
            self.http("PUT", kind, PROBE, shield | {"apply-to": "queues"})
        self.control, self.watch = Client(self.vhost), Client(self.vhost)
        self.clients, self.consumers, self.traces = {}, {}, []
        probe = self.watch.side_channel
        probe.queue_declare(PROBE, exclusive=True, arguments={"x-queue-type": "classic"})
        probe.queue_bind(PROBE, "amq.rabbitmq.trace", "publish.#")
        probe.basic_consume(PROBE, self.on_trace, auto_ack=True)
        self.channel.basic_qos()  # connects now, before any timer runs
        self.list_queues()

    def on_trace(self, _channel: Channel, _method: Any, properties: Any, _body: bytes) -> None:
        self.traces.append(properties.headers["routed_queues"])

    def hang_up(self) -> None:
        for client in (self.watch, self.control, *self.clients.values()):
            client.close()

    def close(self) -> None:
        self.hang_up()
        self.http("DELETE", "vhosts")

    @property
    def channel(self) -> Channel:
        return self.control.channel

    def client(self, label: str | None) -> Client:
        return self.control if label is None else self.clients.setdefault(label, Client(self.vhost))

    def consumer_channel(self, step: Json) -> Channel:
        """For a consumer that is new."""
        if "connection" in step:
            return self.client(step["connection"]).channel
        if self.queue_type(step["queue"]) == "classic":
            return self.watch.new_channel()
        # The other types refuse some steps by closing the whole connection.
        return self.client(f"consumer {step['consumer']}").channel

    def queue_type(self, name: str) -> str:
        return str(self.queues.get(name, {}).get("type", "classic"))

    def list_queues(self) -> None:
        self.queues = {q["name"]: q for q in self.http("GET", "queues") if q["name"] != PROBE}
        self.owners = {name: owner for name, owner in self.owners.items() if name in self.queues}
        for consumer in self.consumers.values():
            consumer.unacked = [
                held if held.queue in self.queues else held._replace(queue=None)
                for held in consumer.unacked
            ]

    def reader(self, queue: str) -> Channel:
        """A channel that is allowed to look at this queue."""
        return self.owners.get(queue, self.control).side_channel

    def counts_in(self, reply: Any) -> Json:
        """A stream's message count is left out: the broker refreshes it only every few seconds."""
        is_stream = self.queue_type(reply.method.queue) == "stream"
        return pick(vars(reply.method), "message_count " * (not is_stream) + "consumer_count")

    def counts(self, queue: str) -> Json:
        """Empty if the queue has gone."""
        with suppress(amqp.ChannelClosedByBroker):
            return self.counts_in(self.reader(queue).queue_declare(queue, passive=True))
        return {}

    def listen(self, seconds: float) -> None:
        """Take in deliveries for this long."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self.watch.listen(left)
        for client in (self.watch, *self.clients.values()):
            client.listen(0)

    def settle(self, queues_may_expire: bool) -> None:
        """Wait until deliveries and dead-lettering have stopped."""
        before = None
        while True:
            # Asking a queue for its counts renews its x-expires lease, so then only wait.
            self.listen(0.03 if queues_may_expire else 0.004)
            counts = [] if queues_may_expire else [self.counts(queue) for queue in self.queues]
            for client in (self.watch, *self.clients.values()):
                if client.is_open:
                    client.side_channel.basic_qos()  # a round trip behind its deliveries
            self.listen(0)
            now = (counts, len(self.deliveries))
            if now == before:
                return
            before = now
