"""Random cases without `expect`, for the recorder to fill in. A seed always gives the same ones."""

from cases import Json

from .case import Case
from .connections import connections
from .patterns import patterns
from .plugins import plugins
from .queues import queues
from .quorum import quorum
from .restarts import restarts
from .routing import routing
from .settings import arguments, policies
from .streams import streams

TIERS = {
    tier.__name__: tier
    for tier in (
        routing,
        queues,
        quorum,
        connections,
        streams,
        plugins,
        policies,
        patterns,
        arguments,
        restarts,
    )
}


def generate(tier: str, seed: str, count: int) -> list[Json]:
    cases = []
    for number in range(1, count + 1):
        case = Case(f"{tier} {seed} {number}")
        TIERS[tier](case)
        case.add("inspect")
        name = f"generated-{tier}/seed {seed} case {number}"
        cases.append({"name": name, **case.vhost, "steps": case.steps})
    return cases
