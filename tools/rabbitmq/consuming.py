"""The steps in which a client receives messages and settles them."""

from contextlib import suppress
from typing import Any

from pika import exceptions as amqp

from cases import Json, from_wire, pick, to_wire
from labels import DIRECT_REPLY
from session import PROBE, Channel, Consumer, Held, Session

ADDED_BY_BROKER = (
    "x-death",
    "x-first-death-",
    "x-last-death-",
    "x-delivery-count",
    "x-stream-offset",
)
UNKNOWN_TAG = 10**9


def receive(session: Session, step: Json, method: Any, properties: Any) -> None:
    session.labels.note_delivery(properties.message_id, properties.reply_to)
    delivery = {"consumer": step["consumer"], "id": properties.message_id}
    delivery |= pick(vars(method), "exchange routing_key redelivered")
    for name in ("reply_to", "correlation_id"):
        if (value := getattr(properties, name)) is not None:
            delivery[name] = value
    headers = properties.headers or {}
    if "x-stream-offset" in headers:
        delivery["offset"] = headers["x-stream-offset"]
    if own := {k: v for k, v in headers.items() if not k.startswith(ADDED_BY_BROKER)}:
        delivery["headers"] = from_wire(own)
    if "x-death" in headers:
        delivery["deaths"] = [pick(death, "queue reason count") for death in headers["x-death"]]
    session.deliveries.append(delivery)
    if not step.get("no_ack"):
        held = Held(properties.message_id, method.delivery_tag, step["queue"])
        session.consumers[step["consumer"]].unacked.append(held)


def consume(session: Session, step: Json) -> None:
    channel = session.consumer_channel(step)
    channel.basic_qos(prefetch_count=step.get("prefetch", 0))
    channel.basic_consume(
        step["queue"],
        lambda _channel, method, properties, _body: receive(session, step, method, properties),
        auto_ack=step.get("no_ack", False),
        exclusive=step.get("exclusive", False),
        consumer_tag=step["consumer"],
        arguments=to_wire(step.get("arguments", {})),
    )
    session.consumers[step["consumer"]] = Consumer(channel)
    if step["queue"] == DIRECT_REPLY:
        session.labels.reply_consumers[step.get("connection", "")] += 1


def get(session: Session, step: Json) -> None:
    if step["consumer"] not in session.consumers:
        session.consumers[step["consumer"]] = Consumer(session.consumer_channel(step))
    channel = session.consumers[step["consumer"]].channel
    method, properties, _body = channel.basic_get(step["queue"], step.get("no_ack", False))
    if method:
        receive(session, step, method, properties)


def acknowledge(session: Session, step: Json) -> None:
    consumer, multiple = session.consumers[step["consumer"]], step.get("multiple", False)
    channel, requeue = consumer.channel, step.get("requeue", True)
    tag = next((held.tag for held in consumer.unacked if held.id == step["id"]), UNKNOWN_TAG)
    for other in session.consumers.values():
        if other.channel is channel:
            other.unacked = [
                held
                for held in other.unacked
                if held.tag > tag or (held.tag < tag and not multiple)
            ]
    match step["op"]:
        case "basic.ack":
            channel.basic_ack(tag, multiple)
        case "basic.nack":
            channel.basic_nack(tag, multiple, requeue)
        case _:
            channel.basic_reject(tag, requeue)
    channel.basic_qos()  # an ack has no reply; this round trip shows a refusal


def crash(channel: Channel) -> None:
    """Have the broker close a channel. pika's own close() would cancel its consumers first."""
    with suppress(amqp.ChannelClosedByBroker):
        channel.exchange_declare(PROBE, passive=True)
