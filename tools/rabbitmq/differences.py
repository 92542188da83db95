"""What another version of RabbitMQ did with the recorded cases, stored as only what differs."""

from pathlib import Path

from cases import Json, read_cases, write_cases
from recorder import SKEW, Recording, difference, observe


def path_for(file: Path, dialect: str) -> Path:
    return file.parent / dialect / file.name


def record_differences(file: Path, dialect: str) -> list[Json]:
    """A case that goes as it did on 4.2 is played once. Any other must go the same way twice."""
    cases = read_cases(file)
    firsts = [first for (first,) in observe(cases, [-SKEW])]
    suspects = [
        (case, first)
        for case, first in zip(cases, firsts, strict=True)
        if isinstance(first, Exception) or changes(case, first)
    ]
    again = observe([case for case, _ in suspects], [SKEW])
    entries = [entry(case, a, b) for (case, a), (b,) in zip(suspects, again, strict=True)]
    write_cases(path_for(file, dialect), entries)  # even an empty one says that they were played
    return entries


def entry(case: Json, first: Recording, second: Recording) -> Json:
    if isinstance(first, Exception) or difference(first, second):
        return {"name": case["name"], "unstable": True}
    return {"name": case["name"], "steps": changes(case, first)}


def changes(case: Json, seen: Json) -> Json:
    """By step number: the fields that differ, with null for one that is gone or a step not sent."""
    changed: Json = {}
    rest = list(seen["steps"])
    for index, step in enumerate(case["steps"]):
        if not rest or rest[0] | {"expect": None} != step | {"expect": None}:
            changed[str(index)] = None
            continue
        old, new = step["expect"], rest.pop(0)["expect"]
        fields = {k: new.get(k) for k in old | new if k != "note" and old.get(k) != new.get(k)}
        if fields:
            changed[str(index)] = fields | ({"note": new.get("note")} if "error" in fields else {})
    return changed


def cases_for(file: Path, dialect: str) -> list[Json]:
    """The cases of a file, as this dialect played them."""
    path = path_for(file, dialect)
    entries = {entry["name"]: entry for entry in read_cases(path)} if path.exists() else {}
    return [
        case | {"steps": changed_steps(case, entries.get(case["name"], {}).get("steps", {}))}
        for case in read_cases(file)
        if "unstable" not in entries.get(case["name"], {})
    ]


def changed_steps(case: Json, changed: Json) -> list[Json]:
    return [
        step | {"expect": {k: v for k, v in (step["expect"] | fields).items() if v is not None}}
        for index, step in enumerate(case["steps"])
        if (fields := changed.get(str(index), {})) is not None
    ]
