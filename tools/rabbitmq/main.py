"""The recorder's commands. `./dev rabbitmq` runs them with a broker started."""

import argparse
import json
import secrets
import sys
import warnings
from pathlib import Path

from cases import compact, read_cases, write_cases
from differences import cases_for, record_differences
from generate import TIERS, generate
from recorder import check, record
from session import Refused, Session, running_dialect
from steps import inspect


def fresh(seed: str, count: int, tiers: list[str], output: Path) -> bool:
    for index, tier in enumerate(tiers):
        cases = generate(tier, seed, len(range(index, count, len(tiers))))
        print(f"Recording {len(cases)} {tier} cases with seed {seed}", flush=True)
        kept = record(cases)
        path = output / f"fresh-{tier}.jsonl"
        write_cases(path, kept)
        print(f"Kept {len(kept)} in {path}")
        if cases and not kept:
            return False
    return True


def record_file(file: Path, output: Path) -> bool:
    cases = read_cases(file)
    kept = record(cases)
    print(f"{len(kept)} of {len(cases)} cases recorded")
    complete = len(kept) == len(cases)
    if complete or output.resolve() != file.resolve():  # never lose a case in place
        write_cases(output, kept)
    return complete


def recorded_files() -> list[Path]:
    return sorted(Path("tests/conformance").glob("*.jsonl"))


def compare_versions(files: list[Path]) -> bool:
    if (dialect := running_dialect()) == "rabbitmq":
        print("The cases are from this version. Choose another with RMQ_VERSION.", file=sys.stderr)
        return False
    for file in files or recorded_files():
        entries = record_differences(file, dialect)
        unstable = sum("unstable" in entry for entry in entries)
        print(f"{file}: {len(entries) - unstable} differ, {unstable} unstable", flush=True)
    return True


def check_files(files: list[Path]) -> bool:
    all_match = True
    for file in files or recorded_files():
        cases = cases_for(file, running_dialect())
        matching = check(cases)
        print(f"{file}: {matching} of {len(cases)} cases match", flush=True)
        all_match &= matching == len(cases)
    return all_match


def import_definitions(file: Path) -> bool:
    definitions, session = json.loads(file.read_bytes()), Session()
    body = {
        kind: [item | {"vhost": session.vhost} for item in definitions.get(kind, [])]
        for kind in ("exchanges", "queues", "bindings", "policies")
    }
    try:
        session.connect()
        session.http("POST", "definitions", body=body)
        print(compact(inspect(session)))
        return True
    except Refused as refusal:
        print(f"refused: {refusal.args[1]}", file=sys.stderr)
        return False
    finally:
        session.close()


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev rabbitmq")
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("fresh")
    command.set_defaults(run=fresh)
    command.add_argument("--seed", default=str(secrets.randbelow(10**9)))
    command.add_argument("--count", type=int, default=100)
    command.add_argument("--tiers", nargs="+", choices=TIERS, default=list(TIERS))
    command.add_argument("--output", type=Path, required=True)

    command = commands.add_parser("record")
    command.set_defaults(run=record_file)
    command.add_argument("file", type=Path)
    command.add_argument("-o", "--output", type=Path, required=True)

    command = commands.add_parser("check")
    command.set_defaults(run=check_files)
    command.add_argument("files", type=Path, nargs="*")

    command = commands.add_parser("differences")
    command.set_defaults(run=compare_versions)
    command.add_argument("files", type=Path, nargs="*")

    command = commands.add_parser("import")
    command.set_defaults(run=import_definitions)
    command.add_argument("file", type=Path)

    options = vars(parser.parse_args())
    warnings.filterwarnings("ignore", "BlockingConnection is deprecated")
    return 0 if options.pop("run")(**options) else 1


if __name__ == "__main__":
    sys.exit(main())
