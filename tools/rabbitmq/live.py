"""The command against a real broker: 2,000 queues, traffic, and a user with the least rights."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pika

PORT = int(os.environ.get("RMQ_PORT", "5772"))
HOST = f"127.0.0.1:{PORT + 10000}"
ADDRESS = f"http://watcher@{HOST}"
COMMAND = ["node", "npm/cli.js"]
ENVIRONMENT = os.environ | {"AMQP_PLAYGROUND_PASSWORD": "only looks"}
QUEUES = ["billing", "audit"] + [f"tenant-{number}" for number in range(1998)]
RATE = 50


def topology() -> dict[str, Any]:
    usual = {"vhost": "shop", "durable": True, "auto_delete": False, "arguments": {}}
    keys = {"billing": "order.*.paid", "audit": "order.#"}
    binding = {"vhost": "shop", "source": "orders", "destination_type": "queue", "arguments": {}}
    limit = {"vhost": "shop", "name": "limit", "pattern": "^audit$", "apply-to": "queues"}
    return {
        "vhosts": [{"name": "shop"}],
        "exchanges": [usual | {"name": "orders", "type": "topic"}],
        "queues": [usual | {"name": name} for name in QUEUES],
        "bindings": [
            binding | {"destination": name, "routing_key": keys.get(name, name)} for name in QUEUES
        ],
        "policies": [limit | {"priority": 1, "definition": {"max-length": 100000}}],
    }


def load(definitions: dict[str, Any]) -> None:
    request = urllib.request.Request(
        f"http://{HOST}/api/definitions",
        json.dumps(definitions).encode(),
        {"Content-Type": "application/json", "Authorization": "Basic Z3Vlc3Q6Z3Vlc3Q="},
    )
    urllib.request.urlopen(request, timeout=600).close()


def logins() -> dict[str, Any]:
    def rights(user: str, pattern: str) -> dict[str, str]:
        return {"user": user, "vhost": "shop"} | dict.fromkeys(
            ("configure", "write", "read"), pattern
        )

    return {
        "users": [{"name": "watcher", "password": "only looks", "tags": ["management"]}],
        "permissions": [rights("watcher", "^$"), rights("guest", ".*")],
    }


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    started = time.monotonic()
    result = subprocess.run([*COMMAND, *arguments], env=ENVIRONMENT, capture_output=True, text=True)
    print(f"{arguments[0]}: exit {result.returncode} in {time.monotonic() - started:.1f} s")
    print(result.stderr, end="")
    return result


@contextmanager
def relay() -> Iterator[str]:
    """The address that the page's reads are under."""
    with subprocess.Popen(
        [*COMMAND, ADDRESS, "--port", "0"], env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as command:
        try:
            assert command.stdout
            yield command.stdout.readline().split()[-1].replace("?broker=", "broker/")
        finally:
            command.terminate()


def ask(address: str, what: str) -> Any:
    with urllib.request.urlopen(f"{address}/{what}?vhost=shop", timeout=120) as response:
        return json.load(response)


def check_drift(file: Path) -> None:
    file.write_text(json.dumps(topology()))
    same = run("diff", str(file), ADDRESS, "--json")
    assert same.returncode == 0 and "tenant" not in same.stdout, same.stdout
    assert "limit" not in same.stdout and "max-length" not in same.stdout, same.stdout
    load({"bindings": [topology()["bindings"][0] | {"routing_key": "refund.#"}]})
    assert "refund" in run("diff", str(file), ADDRESS, "--json").stdout
    exported = json.loads(run("export", ADDRESS, "--to", "definitions").stdout)
    assert sorted(queue["name"] for queue in exported["queues"]) == sorted(QUEUES)
    assert run("check", ADDRESS).returncode == 0


def check_figures(address: str) -> None:
    parameters = pika.ConnectionParameters("127.0.0.1", PORT, "shop")
    with pika.BlockingConnection(parameters) as connection:
        channel = connection.channel()
        channel.basic_qos(prefetch_count=7)
        channel.basic_consume("billing", lambda *_: None)
        started, sent = time.monotonic(), 0
        while time.monotonic() - started < 20:
            channel.basic_publish("orders", "order.eu.paid", b"{}")
            sent += 1
            connection.sleep(max(0, started + sent / RATE - time.monotonic()))
        rate = ask(address, "figures")["exchanges"]["orders"]["incoming"]
        assert RATE / 2 < rate < RATE * 2, rate
        connection.sleep(12)
        started = time.monotonic()
        queues = ask(address, "figures")["queues"]
        print(f"figures: {len(queues)} queues in {time.monotonic() - started:.1f} s, {rate}/s")
        assert len(queues) == len(QUEUES) and queues["audit"]["ready"] == sent, queues["audit"]
        billing = [queues["billing"][name] for name in ("ready", "unacked", "consumers")]
        assert billing == [sent - 7, 7, 1], billing
        consumer = {"queue": "billing", "auto_ack": False, "prefetch": 7, "priority": 0}
        assert ask(address, "consumers") == [consumer]


def main() -> int:
    load(topology() | logins())
    with tempfile.TemporaryDirectory() as folder:
        check_drift(Path(folder, "definitions.json"))
    with relay() as address:
        check_figures(address)
    print("The command reads a live broker as it is.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
