"""Each step of a case, as the calls that a real client makes."""

import time
from contextlib import suppress

import pika
from pika import exceptions as amqp

from cases import Json, compact, pick, to_wire
from consuming import acknowledge, consume, crash, get
from labels import DIRECT_REPLY
from session import CLOSED_BY_BROKER, PROBE, Session


def send(session: Session, step: Json) -> Json:
    """Carry out a step, and return what it adds to the result."""
    field, name, arguments = step.get, step.get("name", ""), to_wire(step.get("arguments", {}))
    client = session.client(field("connection"))
    policies = "operator-policies" if step["op"].startswith("operator") else "policies"
    flags = {
        "passive": field("passive", False),
        "durable": field("durable", True),
        "auto_delete": field("auto_delete", False),
        "arguments": arguments,
    }
    match step["op"]:
        case "exchange.declare":
            kind, internal = field("type", "direct"), field("internal", False)
            client.channel.exchange_declare(name, kind, internal=internal, **flags)
        case "exchange.delete":
            client.channel.exchange_delete(name, field("if_unused", False))
        case "exchange.bind" | "exchange.unbind" | "queue.bind" | "queue.unbind" as op:
            method = getattr(client.channel, op.replace(".", "_"))
            method(step["destination"], step["source"], field("routing_key", ""), arguments)
        case "queue.declare":
            reply = client.channel.queue_declare(name, exclusive=field("exclusive", False), **flags)
            if "as" in step:
                session.labels.add(step["as"], reply.method.queue)
            if field("exclusive") and not field("passive"):
                session.owners[reply.method.queue] = client
            return session.counts_in(reply)
        case "queue.delete":
            conditions = field("if_unused", False), field("if_empty", False)
            reply = client.channel.queue_delete(name, *conditions)
            return pick(vars(reply.method), "message_count")
        case "queue.purge":
            return pick(vars(client.channel.queue_purge(name).method), "message_count")
        case "policy.set" | "operator_policy.set":
            session.http("PUT", policies, name, pick(step, "pattern apply-to priority definition"))
        case "policy.clear" | "operator_policy.clear":
            session.http("DELETE", policies, name)
        case "basic.publish":
            return publish(session, step)
        case "basic.consume":
            consume(session, step)
        case "basic.get":
            get(session, step)
        case "basic.cancel":
            session.consumers[step["consumer"]].channel.basic_cancel(step["consumer"])
        case "basic.ack" | "basic.nack" | "basic.reject":
            acknowledge(session, step)
        case "consumer.disconnect":
            crash(session.consumers[step["consumer"]].channel)
        case "connection.close":
            crash(client.channel)
            client.close()
        case "inspect":
            return inspect(session)
        case "time.advance" | "broker.restart":
            pass  # no client sends these: `Run` has waited or restarted already
        case op:
            raise ValueError(f"unknown op {op}")
    return {}


def publish(session: Session, step: Json) -> Json:
    properties = pika.BasicProperties(
        message_id=step["id"],
        headers=to_wire(step.get("headers")),
        delivery_mode=2 if step.get("persistent") else 1,
        expiration=str(step["expiration"]) if "expiration" in step else None,
        **pick(step, "priority correlation_id reply_to timestamp"),
    )
    if step.get("reply_to") == DIRECT_REPLY:
        session.labels.note_request(step["id"], step.get("connection", ""))
    returned = nacked = False
    try:
        session.client(step.get("connection")).channel.basic_publish(
            step["exchange"],
            step.get("routing_key", ""),
            step.get("body", "").encode(),
            properties,
            step.get("mandatory", False),
        )
    except amqp.UnroutableError:
        returned = True
    except amqp.NackError:
        nacked = True
    deadline = time.monotonic() + 10
    while not session.traces and time.monotonic() < deadline:
        session.listen(0.001)
    routed = session.labels.to_labels(list(set(session.traces.pop()) & session.queues.keys()))
    return {"routed": sorted(routed), "returned": returned, "nacked": nacked}


def inspect(session: Session) -> Json:
    """Describe the vhost. This empties the queues, so it can only end a run."""
    session.list_queues()
    queues: list[Json] = [
        pick(queue, "name durable auto_delete")
        | {"policy": queue.get("policy") or None}
        | {key: queue[key] for key in ("exclusive", "operator_policy") if queue.get(key)}
        | ({"type": queue["type"]} if session.settings else {})
        | session.counts(name)
        for name, queue in session.queues.items()
    ]
    exchanges = [
        pick(exchange, "name type durable auto_delete internal arguments")
        for exchange in session.http("GET", "exchanges")
        if exchange["name"] and not exchange["name"].startswith("amq.")
    ]
    bindings = [
        pick(binding, "source destination_type destination routing_key arguments")
        for binding in session.http("GET", "bindings")
        if binding["source"] and binding["destination"] != PROBE
    ]
    for queue in queues:
        # Not if readers are locked out, or some messages were past their TTL.
        if "message_count" in queue:
            ready = drain(session, queue["name"])
            if len(ready) == queue["message_count"]:
                queue["ready"] = ready
        queue["unacked"] = [
            held.id
            for _, consumer in sorted(session.consumers.items())
            for held in consumer.unacked
            if held.queue == queue["name"]
        ]
    queues, bindings = session.labels.to_labels([queues, bindings])
    for named in (exchanges, queues):
        named.sort(key=lambda item: item["name"])
    bindings.sort(key=lambda b: [v if isinstance(v, str) else compact(v, True) for v in b.values()])
    return {"exchanges": exchanges, "queues": queues, "bindings": bindings}


def drain(session: Session, queue: str) -> list[str]:
    ids = []
    with suppress(*CLOSED_BY_BROKER):  # an exclusive or single active consumer locks readers out
        while (properties := session.reader(queue).basic_get(queue)[1]) is not None:
            ids.append(properties.message_id)
    return ids
