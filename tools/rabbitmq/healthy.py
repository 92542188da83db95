"""Fill the RabbitMQ that `server.sh` started as working systems do, and save each of its exports.

Each virtual host is one kind of system. Shovels and federation link the broker to itself.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pika

from cases import Json
from imports import call, enable_plugins, get, series, server
from session import PORT

Channel = Any  # pika has no types
QUORUM = {"x-queue-type": "quorum"}


def put(path: str, body: Json) -> None:
    call("PUT", path, json.dumps(body)).raise_for_status()


def exchange(channel: Channel, name: str, kind: str, **more: Any) -> None:
    channel.exchange_declare(name, kind, durable=True, **more)


def queue(
    channel: Channel, name: str, source: str, key: str = "", args: Json | None = None
) -> None:
    channel.queue_declare(name, durable=True, arguments=args)
    if source:
        channel.queue_bind(name, source, key)


def dies_to(target: str, key: str | None = None, ttl: int | None = None) -> Json:
    given = {
        "x-dead-letter-exchange": target,
        "x-dead-letter-routing-key": key,
        "x-message-ttl": ttl,
    }
    return {name: value for name, value in given.items() if value is not None}


def clients(channel: Channel) -> None:
    exchange(channel, "events", "topic")
    exchange(channel, "inner", "topic", internal=True)
    exchange(channel, "unrouted", "fanout", internal=True)
    exchange(channel, "dead", "direct", internal=True)
    exchange(channel, "commands", "direct", arguments={"alternate-exchange": "unrouted"})
    channel.exchange_bind("inner", "events", "order.#")
    queue(channel, "orders", "inner", "order.*", dies_to("dead", "orders"))
    queue(channel, "orders.dead", "dead", "orders")
    queue(channel, "strays", "unrouted")
    channel.queue_declare("dashboard-17", exclusive=True)
    channel.queue_bind("dashboard-17", "events", "#")
    for is_exclusive in (True, False):
        name = channel.queue_declare("", exclusive=is_exclusive, auto_delete=True).method.queue
        channel.queue_bind(name, "events", "order.paid")


def retries(channel: Channel) -> None:
    exchange(channel, "work", "direct")
    exchange(channel, "retry", "direct")
    queue(channel, "jobs", "work", "job", dies_to("retry"))
    queue(channel, "jobs.wait", "retry", "job", dies_to("work", ttl=5000))
    queue(channel, "mail", "", "", QUORUM | dies_to("", "mail.wait", 86_400_000))
    queue(channel, "mail.wait", "", "", QUORUM | dies_to("", "mail", 30_000))
    for seconds in (1, 10, 60):
        queue(channel, f"jobs.wait.{seconds}s", "", "", dies_to("work", "job", seconds * 1000))


def masstransit(channel: Channel) -> None:
    types = ["Shop.Events:OrderPlaced", "Shop.Events:IOrderEvent", "Shop.Events:IEvent"]
    for name in [*types, "Shop.Events:OrderLost", "MassTransit:Fault"]:
        exchange(channel, name, "fanout")
    for endpoint in ("billing", "billing_error", "billing_skipped", "audit"):
        exchange(channel, endpoint, "fanout")
        queue(channel, endpoint, endpoint)
    fault = "MassTransit:Fault--Shop.Events:OrderPlaced--"
    exchange(channel, fault, "fanout")
    channel.exchange_bind("MassTransit:Fault", fault)
    for child, parent in [(0, 1), (0, 2), (1, 2)]:
        channel.exchange_bind(types[parent], types[child])
    channel.exchange_bind("billing", types[0])
    channel.exchange_bind("audit", types[1])


def nservicebus(channel: Channel) -> None:
    """Its delay is written in binary in the key, and each level waits for one digit."""
    levels, below = 6, "nsb.v2.delay-delivery"
    exchange(channel, below, "topic")
    for level in range(levels):
        name, skipped = f"nsb.v2.delay-level-{level:02}", "*." * (levels - 1 - level)
        exchange(channel, name, "topic")
        safely = {"x-dead-letter-strategy": "at-least-once", "x-overflow": "reject-publish"}
        arguments = QUORUM | safely | dies_to(below, ttl=1000 * 2**level)
        queue(channel, name, name, f"{skipped}1.#", arguments)
        channel.exchange_bind(below, name, f"{skipped}0.#")
        below = name
    for name in ("Sales", "error", "audit"):
        exchange(channel, name, "fanout")
        queue(channel, name, name, "", QUORUM)
    channel.exchange_bind("Sales", "nsb.v2.delay-delivery", "#.Sales")
    types = ["Messages:OrderPlaced", "NServiceBus:IEvent", "NServiceBus:IMessage", "System:Object"]
    for child, parent in zip(types, types[1:], strict=False):
        exchange(channel, child, "fanout")
        exchange(channel, parent, "fanout")
        channel.exchange_bind(parent, child)
    channel.exchange_bind("Sales", types[0])


def upstream(channel: Channel) -> None:
    exchange(channel, "prices", "topic")
    exchange(channel, "outbound", "topic")
    queue(channel, "exports", "", "", dies_to("outbound"))
    for name, source in [("drain", "src-exchange"), ("move", "src-queue")]:
        value = {"src-uri": "amqp:///upstream", "dest-uri": "amqp:///downstream"}
        value |= {source: "outbound" if name == "drain" else "exports", "dest-queue": "inbox"}
        value |= {"src-exchange-key": "#"} if name == "drain" else {}
        put(f"parameters/shovel/upstream/{name}", {"value": value})


def downstream(channel: Channel) -> None:
    exchange(channel, "prices", "topic")
    queue(channel, "tickers", "prices", "eur.*")
    put("parameters/federation-upstream/downstream/far", {"value": {"uri": "amqp:///upstream"}})
    policy = {"pattern": "^prices$", "definition": {"federation-upstream": "far"}}
    put("policies/downstream/federate", policy | {"apply-to": "exchanges"})
    cap = {"pattern": ".*", "apply-to": "queues", "definition": {"max-length": 100_000}}
    put("operator-policies/downstream/cap", cap)
    put("vhost-limits/downstream/max-queues", {"value": 50})


def watching(channel: Channel) -> None:
    for name in ("log", "event", "trace"):
        if call("GET", f"exchanges/%2F/amq.rabbitmq.{name}").ok:
            queue(channel, f"{name}s", f"amq.rabbitmq.{name}", "#")
    parts = ",".join(f'<<"invoices-{it}">>' for it in range(3))
    given = f'<<"/">>, <<"invoices">>, [{parts}], #{{}}, [<<"0">>,<<"1">>,<<"2">>], <<"guest">>'
    server("ctl", "eval", f"ok = rabbit_stream_manager:create_super_stream({given}).")


def main() -> None:
    folder = Path(sys.argv[1])
    no_listener = "application:set_env(rabbitmq_stream, tcp_listeners, [], [{persistent, true}])"
    enable_plugins(["federation", "shovel", "event_exchange", "stream"], no_listener)
    put("cluster-name", {"name": "playground"})
    systems = [clients, retries, masstransit, nservicebus, downstream, upstream]
    hosts = {"/": watching} | {system.__name__: system for system in systems}
    for system in systems:
        default = {"default_queue_type": "quorum"} if system is nservicebus else {}
        put(f"vhosts/{system.__name__}", {"description": "In use", "tags": "live"} | default)
        put(
            f"permissions/{system.__name__}/guest",
            dict.fromkeys(["configure", "write", "read"], ".*"),
        )
    connections = []  # exclusive queues last as long as these
    for vhost, fill in hosts.items():
        parameters = pika.ConnectionParameters("127.0.0.1", PORT, vhost, heartbeat=0)
        connections.append(pika.BlockingConnection(parameters))
        fill(connections[-1].channel())
    time.sleep(15)  # links that started before their upstream existed try again
    exports = {"management": get("definitions"), "one-vhost": get("definitions/clients")}
    with tempfile.TemporaryDirectory() as scratch:
        server("ctl", "export_definitions", f"{scratch}/all.json")
        exports["rabbitmqctl"] = json.loads(Path(scratch, "all.json").read_bytes())
    for way, export in exports.items():
        (folder / f"{series()}-{way}.json").write_text(json.dumps(export) + "\n")


if __name__ == "__main__":
    main()
