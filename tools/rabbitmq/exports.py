"""Prove the playground's exports on the RabbitMQ that `server.sh` started.

For every example, and for drawings with awkward names and with every kind of consumer, a fresh
virtual host is filled from the definitions, and by the program in each language. The broker must
end up with the exported topology, its firehose must show each publish routed as the playground
routes it, and each consumer must print what it receives in the playground, in the same order.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import pika
import requests

from cases import Json
from session import PORT, PROBE, Session

PROJECT = Path(__file__).resolve().parents[2]
FIELDS = {
    "exchanges": ["name", "type", "durable", "auto_delete", "internal", "arguments"],
    "queues": ["name", "durable", "auto_delete", "arguments"],
    "bindings": ["source", "destination", "destination_type", "routing_key", "arguments"],
    "policies": ["name", "pattern", "apply-to", "priority", "definition"],
}
JARS = ":".join(f"/usr/share/java/{jar}.jar" for jar in ("amqp-client", "slf4j-api", "slf4j-nop"))
# For each language, how its program is built and how it is run.
LANGUAGES = {
    "python": (None, [sys.executable, "topology.py"]),
    "javascript": (None, ["node", "topology.js"]),
    "java": (["javac", "-cp", JARS, "Topology.java"], ["java", "-cp", f"{JARS}:.", "Topology"]),
    "go": (["go", "build", "-o", "topology", "topology.go"], ["./topology"]),
}
ENVIRONMENT = {
    **os.environ,
    "LC_ALL": "C.UTF-8",
    "GO111MODULE": "off",
    "GOPATH": "/usr/share/gocode",
    "CGO_ENABLED": "0",
}
SERVER_NAME = re.compile(r"^queue (.*) is (amq\.gen-\S+)$", re.MULTILINE)
PATIENCE = 60  # seconds for one program


class Mismatch(Exception):
    """The broker did not do what the playground says."""


def upload(definitions: Json) -> None:
    """Import for the whole broker, as the management page does."""
    reply = requests.post(
        f"http://127.0.0.1:{PORT + 10000}/api/definitions",
        json=definitions,
        timeout=120,
        auth=("guest", "guest"),
        proxies={"http": "", "all": ""},
    )
    if not reply.ok:
        raise Mismatch(f"the import was refused: {reply.status_code} {reply.text}")


def canonical(value: Any) -> str:
    """As text, where 1, 1.0 and true differ."""
    return json.dumps(value, sort_keys=True)


def topology(definitions: Json, exclusive: list[str]) -> set[str]:
    entries = set()
    for kind, fields in FIELDS.items():
        for entry in definitions.get(kind, []):
            queue = entry.get("name" if kind == "queues" else "destination")
            if PROBE in (entry.get("name"), queue) or queue in exclusive:
                continue
            kept = {field: entry[field] for field in fields}
            if kind == "queues":  # the broker writes out the type that was left to it
                kept["arguments"] = {"x-queue-type": "classic", **kept["arguments"]}
            entries.add(canonical([kind, kept]))
    return entries


def routing(exchange: str, key: str, body: str, properties: Json, queues: list[str]) -> str:
    # A parked copy still has what the broker wrote when it died.
    added = ("BCC", "x-death", "x-first-death", "x-last-death", "x-stream-offset")
    headers = properties.get("headers") or {}
    headers = {k: v for k, v in headers.items() if not k.startswith(added)}
    given = {k: v for k, v in {**properties, "headers": headers}.items() if v}
    if given.get("delivery_mode") == 1:  # a stream spells out that a message is transient
        del given["delivery_mode"]
    return canonical([exchange, key, body, given, sorted(queues)])


class Witness(Session):
    """A virtual host that remembers every publish, and where it was routed."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: list[tuple[Json, bytes]] = []

    def on_trace(self, _channel: Any, _method: Any, properties: Any, body: bytes) -> None:
        self.seen.append((properties.headers, body))

    def exclusive_queues(self) -> list[str]:
        return [queue["name"] for queue in self.http("GET", "queues") if queue["exclusive"]]

    def routings(self, labels: dict[str, str]) -> list[str]:
        """With each name that the broker made up replaced by its label."""
        self.list_queues()
        found = []
        for trace, body in self.seen:
            # For the default exchange the firehose names a queue whether or not there is one.
            queues = [labels.get(it, it) for it in trace["routed_queues"] if it in self.queues]
            key, properties = trace["routing_keys"][0], dict(trace["properties"])
            if reply_to := properties.get("reply_to"):
                properties["reply_to"] = labels.get(reply_to, reply_to)
            exchange, key = trace["exchange_name"], labels.get(key, key)
            found.append(routing(exchange, key, body.decode(), properties, queues))
        return found


class Export:
    """One drawing's exported files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.definitions: Json = json.loads((folder / "definitions.json").read_bytes())
        expected = json.loads((folder / "expected.json").read_bytes())
        self.published: list[Json] = expected["published"]
        self.received: list[tuple[str, list[str]]] = expected["received"]
        self.exclusive: list[str] = expected["exclusive"]

    def build(self, language: str) -> None:
        if command := LANGUAGES[language][0]:
            subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, check=True)

    def upload(self, vhost: str, *kinds: str) -> None:
        upload({kind: [{**it, "vhost": vhost} for it in self.definitions[kind]] for kind in kinds})

    def by_definitions(self, witness: Witness) -> None:
        self.upload(witness.vhost, *FIELDS)
        # Definitions hold no exclusive queue, since it would have no connection.
        script = [
            {**message, "queues": [it for it in message["queues"] if it not in self.exclusive]}
            for message in self.published
            if message["scripted"]
        ]
        for message in script:
            properties = pika.BasicProperties(**message["properties"])
            with suppress(pika.exceptions.NackError):
                witness.channel.basic_publish(
                    message["exchange"], message["routing_key"], message["body"], properties
                )
        deadline = time.monotonic() + PATIENCE
        while len(witness.seen) < len(script) and time.monotonic() < deadline:
            witness.listen(0.1)
        self.compare_broker(witness, script, {})

    def by_program(self, witness: Witness, language: str) -> None:
        # A program says that it cannot set policies, and leaves them to the definitions.
        self.upload(witness.vhost, "policies")
        url = f"amqp://guest:guest@127.0.0.1:{PORT}/{witness.vhost}"
        log = self.folder / f"{language}.log"
        with log.open("wb") as output:
            program = subprocess.Popen(
                LANGUAGES[language][1],
                cwd=self.folder,
                env={**ENVIRONMENT, "AMQP_URL": url},
                stdout=output,
                stderr=output,
            )
        try:
            deadline = time.monotonic() + PATIENCE
            while program.poll() is None and time.monotonic() < deadline:
                witness.listen(0.2)
                if len(witness.seen) >= len(self.published) and self.has_printed_all(log):
                    break
            witness.listen(1)  # so that one too many is seen as well
            if program.poll():
                raise Mismatch(f"exit code {program.returncode}\n{read(log)}")
            printed = read(log)
            labels = {name: label for label, name in SERVER_NAME.findall(printed)}
            for name, label in labels.items():
                printed = printed.replace(name, label)
            self.compare_consumers(printed)
            self.compare_broker(witness, self.published, labels)
            exclusive = {labels.get(it, it) for it in witness.exclusive_queues()} - {PROBE}
            if exclusive != set(self.exclusive):
                raise Mismatch(f"exclusive are {exclusive}, not {self.exclusive}")
        finally:
            program.kill()
            program.wait()

    def has_printed_all(self, log: Path) -> bool:
        printed = read(log)
        return all(printed.count(f"[{name}] ") >= len(lines) for name, lines in self.received)

    def compare_consumers(self, printed: str) -> None:
        for name, lines in self.received:
            tails = printed.split(f"[{name}] ")[1:]
            alike = (tail.startswith(f"{line}\n") for tail, line in zip(tails, lines, strict=True))
            if len(tails) != len(lines) or not all(alike):
                got = [tail.partition("\n")[0] for tail in tails]
                raise Mismatch(f"{name} received\nplayground: {lines}\nRabbitMQ:   {got}")

    def compare_broker(
        self, witness: Witness, messages: list[Json], labels: dict[str, str]
    ) -> None:
        left_out = [*self.exclusive, *labels]
        declared = topology(witness.http("GET", "definitions"), left_out)
        if differences := declared ^ topology(self.definitions, left_out):
            raise Mismatch("the topologies differ in\n" + "\n".join(sorted(differences)))
        fields = ("exchange", "routing_key", "body", "properties", "queues")
        expected = Counter(routing(*(message[k] for k in fields)) for message in messages)
        seen = Counter(witness.routings(labels))
        if seen != expected:
            raise Mismatch(f"playground: {expected - seen}\nRabbitMQ:   {seen - expected}")

    def prove(self, way: str) -> bool:
        witness = Witness()
        try:
            witness.connect()
            if way in LANGUAGES:
                self.by_program(witness, way)
            else:
                self.by_definitions(witness)
        except Mismatch as mismatch:
            print(f"FAIL  {self.folder.name} by {way}: {mismatch}", flush=True)
            return False
        finally:
            witness.close()
        return True


def read(log: Path) -> str:
    return log.read_bytes().decode(errors="replace")


def write_exports(folder: Path) -> None:
    command = ["cargo", "test", "--locked", "--lib", "write_exports", "--", "--ignored"]
    environment = {**os.environ, "EXPORTS_DIR": str(folder)}
    subprocess.run(command, cwd=PROJECT, env=environment, check=True)


def prove_all(folder: Path, only: list[str]) -> int:
    folders = [path.parent for path in sorted(folder.glob("*/expected.json"))]
    exports = [Export(it) for it in folders if not only or it.name in only]
    ways, failures = ["definitions", *LANGUAGES], 0
    for export in exports:
        # Built beforehand, since a compiler at work would upset the programs' timing.
        for language in LANGUAGES:
            export.build(language)
        with ThreadPoolExecutor(len(ways)) as pool:
            failed = list(pool.map(export.prove, ways)).count(False)
        failures += failed
        if not failed:
            deliveries = sum(len(lines) for _, lines in export.received)
            counts = f"{len(export.published)} publishes, {deliveries} deliveries"
            print(f"ok    {export.folder.name}: {counts}", flush=True)
    print(f"{len(exports)} drawings in {len(ways)} ways, {failures} failures")
    return 1 if failures or not exports else 0


def main() -> int:
    warnings.filterwarnings("ignore", "BlockingConnection is deprecated")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="exports that are already written")
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME", help="of these drawings")
    arguments = parser.parse_args()
    if arguments.folder:
        return prove_all(arguments.folder, arguments.only)
    with tempfile.TemporaryDirectory() as scratch:
        write_exports(Path(scratch))
        return prove_all(Path(scratch), arguments.only)


if __name__ == "__main__":
    sys.exit(main())
