"""Record what the RabbitMQ that `server.sh` started does with each definitions file of a list.

`tests/imports/README.md` describes the cases. Every virtual host is deleted, again and again.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from cases import Json
from session import PORT

SERVER = Path(__file__).with_name("server.sh")
REFERENCE = "4.2"  # the version that a case's own `declared` describes
PLUGINS = ["random_exchange", "recent_history_exchange", "sharding", "federation", "shovel"]
REASON_LENGTH = 200
BUILT_IN = ["direct", "fanout", "topic", "headers", "match", "rabbitmq.trace", "rabbitmq.log"]
LIFE: Json = {"vhost": "/", "name": None, "durable": True, "auto_delete": False, "arguments": {}}
# For each section, the fields that are compared, and what a reader assumes without them.
FIELDS: dict[str, Json] = {
    "exchanges": {**LIFE, "type": None, "internal": False},
    "queues": {**LIFE, "type": "classic"},
    "bindings": {
        **dict.fromkeys(["source", "destination_type", "destination", "routing_key"]),
        "vhost": "/",
        "arguments": {},
    },
    "policies": {
        **dict.fromkeys(["name", "pattern", "apply-to", "priority", "definition"]),
        "vhost": "/",
    },
}
POLICY_FIELDS = ("policy", "operator_policy", "effective_policy_definition")


def compact(value: Any, sort: bool = False) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, sort_keys=sort)


def call(method: str, path: str, text: str = "") -> requests.Response:
    return requests.request(
        method,
        f"http://127.0.0.1:{PORT + 10000}/api/{path}",
        data=text.encode(),
        timeout=60,
        headers={"content-type": "application/json"},
        auth=("guest", "guest"),
        proxies={"http": "", "all": ""},
    )


def get(path: str) -> Any:
    reply = call("GET", path)
    reply.raise_for_status()
    return reply.json()


def server(*arguments: str) -> None:
    subprocess.run([SERVER, *arguments], check=True, stdout=subprocess.DEVNULL)


def enable_plugins(plugins: list[str], first: str = "ok") -> None:
    names = ",".join(
        f"rabbitmq_{it}" for it in ["management", "consistent_hash_exchange", *plugins]
    )
    file = "F = rabbit_plugins:enabled_plugins_file()"
    write = f"ok = rabbit_file:write_term_file(F, [[{names}]])"
    server("ctl", "eval", f"{first}, {file}, {write}, {{ok, _, _}} = rabbit_plugins:ensure(F).")


def series() -> str:
    return ".".join(get("overview")["rabbitmq_version"].split(".")[:2])


def clean() -> None:
    """Leave an empty `/` and nothing else. Some files break a broker, which is then replaced."""
    try:
        for vhost in get("vhosts"):
            call("DELETE", f"vhosts/{quote(vhost['name'], safe='')}").raise_for_status()
        call("PUT", "vhosts/%2F").raise_for_status()
    except requests.RequestException:
        server("stop")
        server("start")
        enable_plugins(PLUGINS)
        clean()


def shorten(reply: requests.Response) -> str:
    """The broker's reason on one line, without Erlang's quoting."""
    try:
        reason = str(reply.json()["reason"])
    except (ValueError, KeyError):
        return f"HTTP {reply.status_code}"
    reason = re.sub(r'<<("[^"]*")(?:/utf8)?>>', r"\1", " ".join(reason.split()))
    return reason if len(reason) <= REASON_LENGTH else reason[: REASON_LENGTH - 1] + "…"


def normal(section: str, entry: Json) -> Json:
    """The compared fields of an entry. A queue's type stands in for its `x-queue-type`."""
    fields = {key: entry.get(key, default) for key, default in FIELDS[section].items()}
    if section == "queues" and isinstance(fields["arguments"], dict):
        fields["arguments"] = dict(fields["arguments"])
        fields["type"] = fields["arguments"].pop("x-queue-type", fields["type"])
    return fields


def on_broker(section: str) -> list[Json]:
    """What the broker has, apart from what it makes by itself."""
    entries = get(section)
    if section == "exchanges":
        entries = [it for it in entries if it["name"] not in ["", *(f"amq.{n}" for n in BUILT_IN)]]
    if section == "bindings":
        entries = [it for it in entries if it["source"]]
    found = [
        normal(section, it) | {key: it[key] for key in ("type", *POLICY_FIELDS) if it.get(key)}
        for it in entries
    ]
    return sorted(found, key=lambda entry: compact(entry, True))


def surprises(file: Json) -> Json:
    """Each section that differs from the file's word, or whose queues the file only implies."""
    implied = file.get("policies") or file.get("parameters") or "default_queue_type" in str(file)
    declared = {}
    for section in FIELDS:
        found = on_broker(section)
        written = sorted(compact(normal(section, it), True) for it in file.get(section) or [])
        differs = [compact(it, True) for it in found] != written
        if differs or (section == "queues" and found and implied):
            declared[section] = found
    return declared


def observe(case: Json) -> Json | None:
    """Nothing if the broker can no longer say what it has."""
    text = case["text"] if "text" in case else compact(case["file"])
    clean()
    try:
        reply = call(
            "POST", f"definitions/{quote(case.get('into', ''), safe='')}".rstrip("/"), text
        )
        if not reply.ok:
            return {"accepted": False, "reason": shorten(reply)}
        declared = surprises(json.loads(text.removeprefix("\ufeff")))
    except requests.RequestException:
        return None
    return {"accepted": True, "reason": "", "declared": declared}


def recorded(case: Json, version: str) -> Json | None:
    """A stored verdict, in the shape that `observe` returns."""
    verdict: Json | None = case.get("verdicts", {}).get(version)
    if verdict and verdict["accepted"]:
        return {"declared": case.get("declared", {}), **verdict}
    return verdict


def store(case: Json, version: str, seen: Json) -> Json:
    """The case with this verdict. Another version has its own `declared` only where it differs."""
    verdicts = {v: recorded(case, v) or {} for v in case.get("verdicts", {})} | {version: seen}
    declared = verdicts.get(REFERENCE, {}).get("declared", {})
    for verdict in verdicts.values():
        if verdict.get("declared") == declared:
            del verdict["declared"]
    rest = {key: value for key, value in case.items() if key not in ("verdicts", "declared")}
    return rest | {"verdicts": verdicts} | ({"declared": declared} if declared else {})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="cases without this version's verdict get it")
    parser.add_argument("--check", action="store_true", help="compare the recorded verdicts")
    args = parser.parse_args()
    cases = [json.loads(line) for line in args.file.read_text("utf-8").split("\n") if line.strip()]
    version, differences = series(), 0
    enable_plugins(PLUGINS)
    for index, case in enumerate(cases):
        want = recorded(case, version)
        if want and args.check:
            if (seen := observe(case)) != want:
                differences += 1
                print(f"DIFFERS {case['name']}\n  {compact(want)}\n  {compact(seen)}")
        elif not want and not args.check and (seen := observe(case)):
            cases[index] = store(case, version, seen)
            args.file.write_text("".join(compact(it) + "\n" for it in cases), "utf-8")
    print(f"{len(cases)} cases on {version}, {differences} differ")
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
