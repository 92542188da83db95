"""Cases on which policy patterns a broker takes, and which names they match."""

from .case import Case

NAMES = ["a", "ab", "a.b", "a.error", "ab.ab.1", "A-b", "b_2", "aab", "é.a", "a{", "b a"]
ATOMS = [
    *["a", "a", "b", "ab", ".", ".", r"\.", "error", "-", "é", "{", "]"],
    *[
        r"\w",
        r"\d",
        r"\W",
        r"\s",
        r"\x61",
        r"\Qa.\E",
        "[ab]",
        "[^.]",
        "[a-z]",
        r"[\w-.]",
        "[[:upper:]]",
    ],
]
MARKS = ["^", "$", r"\b", r"\B", r"\A", r"\z", "(?i)", "(?#note)"]
GROUPS = ["(", "(", "(?:", "(?i:", "(?=", "(?!", "(?<=", "(?<!"]
COUNTS = ["*", "*", "+", "?", "*?", "{2}", "{1,2}", "{2,}"]
MISTAKES = ["(", ")", "[", "[]", "[z-a]", "a{2,1}", "**", "^*", "(?z)"]


def pattern(case: Case, depth: int = 0) -> str:
    def piece() -> str:
        if case.chance(0.15):
            return case.one(MARKS)
        if depth < 2 and case.chance(0.3):
            opening = case.one(GROUPS)
            count = case.one(COUNTS) if opening in ("(", "(?:") and case.chance(0.4) else ""
            return f"{opening}{pattern(case, depth + 1)}){count}"
        return case.one(ATOMS) + (case.one(COUNTS) if case.chance(0.3) else "")

    branches = range(case.one([1, 1, 1, 2]))
    return "|".join("".join(piece() for _ in range(case.one([1, 1, 2, 3]))) for _ in branches)


def patterns(case: Case) -> None:
    """A queue that the policy matches is always full, so it nacks."""
    names = case.random.sample(NAMES, 4)
    for name in names:
        case.add("queue.declare", name=name)
    for _ in range(8):
        text = case.one(["", "^", "^.*"]) + pattern(case) + case.one(["", "", "$"])
        text += case.one(MISTAKES) if case.chance(0.08) else ""
        definition = {"max-length": 0, "overflow": "reject-publish"}
        case.add("policy.set", name="p", pattern=text, definition=definition)
        for name in names:
            case.publish(exchange="", routing_key=name)
