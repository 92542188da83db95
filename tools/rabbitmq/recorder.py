"""Recording and checking many cases at once."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import Json, compact, matches
from run import Run
from session import running_dialect

SKEW = 0.15  # seconds: the two recordings shorten and lengthen every wait by this much
JOBS = 4
ATTEMPTS = 3

Recording = Json | Exception


def record(cases: list[Json]) -> list[Json]:
    """The cases with every `expect` filled in, without those that went two different ways."""
    kept, dialect = [], running_dialect()
    version = {} if dialect == "rabbitmq" else {"dialect": dialect}
    for case, (early, late) in zip(cases, observe(cases, [-SKEW, SKEW]), strict=True):
        if problem := difference(early, late):
            print(f"UNSTABLE {case['name']}: {problem}", file=sys.stderr)
        elif not isinstance(early, Exception):
            kept.append(early | version)
    return kept


def check(cases: list[Json]) -> int:
    """How many of these recorded cases the broker plays out as they expect."""
    matching = 0
    for case, (seen,) in zip(cases, observe(cases, [0]), strict=True):
        if problem := difference(case, seen):
            print(f"DIFFERS {case['name']}: {problem}", file=sys.stderr)
        else:
            matching += 1
    return matching


def observe(cases: list[Json], skews: list[float]) -> list[list[Recording]]:
    """For each case, one recording for each skew. Runs that fail are tried again, fewer at once."""
    found: dict[tuple[int, float], Recording] = {}
    todo = [(index, skew) for index in range(len(cases)) for skew in skews]
    for attempt in range(ATTEMPTS):
        plans = {(index, skew): plan(cases[index], skew) for index, skew in todo}
        execute([run for runs in plans.values() for run in runs], max(1, JOBS >> attempt))
        for (index, skew), runs in plans.items():
            failure = next((run.failure for run in runs if run.failure), None)
            found[index, skew] = failure or merge(cases[index], runs)
        todo = [key for key in todo if isinstance(found[key], Exception)]
    return [[found[index, skew] for skew in skews] for index in range(len(cases))]


def plan(case: Json, skew: float) -> list[Run]:
    """An `inspect` disturbs the queues, so each one gets a replay of the steps that lead to it."""
    steps = case["steps"]
    ends = {i + 1 for i, step in enumerate(steps) if step["op"] == "inspect"} | {len(steps)}
    return [Run(case, end, skew) for end in sorted(ends)]


def execute(runs: list[Run], jobs: int) -> None:
    """Play all the runs. Those that need a restart wait for each other and share it."""
    while runs:
        with ThreadPoolExecutor(jobs) as pool:
            waiting = list(pool.map(Run.advance, runs))
        if runs := [run for run, waits in zip(runs, waiting, strict=True) if waits]:
            subprocess.run([Path(__file__).with_name("server.sh"), "restart"], check=True)


def merge(case: Json, runs: list[Run]) -> Json:
    results = list(runs[-1].results)
    for run in runs:
        results[len(run.steps) - 1] = run.results[-1]
    steps = []
    for step, result in zip(case["steps"], results, strict=True):
        if result is not None:
            fields = {key: value for key, value in step.items() if key not in ("pick", "expect")}
            picked = {"id": result.pop("picked")} if "pick" in step else {}
            steps.append(fields | picked | {"expect": result})
    return case | {"steps": steps}


def difference(want: Recording, got: Recording) -> str | None:
    if isinstance(want, Exception) or isinstance(got, Exception):
        return f"could not be run: {want if isinstance(want, Exception) else got!r}"
    for index, (wanted, seen) in enumerate(zip(want["steps"], got["steps"], strict=False)):
        if not matches(wanted, seen):
            return f"step {index}\n  want {compact(wanted)}\n  got  {compact(seen)}"
    return None if len(want["steps"]) == len(got["steps"]) else "some steps could not be sent"
