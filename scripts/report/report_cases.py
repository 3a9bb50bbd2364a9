"""Cases as report.json gives them: the columns of summary.csv, by name."""
from operator import itemgetter
from typing import Any, Callable, Hashable, Iterable, NamedTuple, Optional, Sequence, TypeVar

Case = dict[str, Any]
Run = dict[str, Any]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

GRAPH_KEYS = ("workload", "objects", "seed", "layout", "copies")
SETTING_KEYS = ("marker", "termination", "steal", "prefetch", "pin", "numa", "pages", "allocator",
                "mode", "barrier", "mutator", "mutators", "parameters")
ALL_KEYS = GRAPH_KEYS + SETTING_KEYS + ("threads",)

# The values of these keys do not say what they are.
_PHRASES = {"objects": "{} objects", "seed": "seed {}", "copies": "{} copies",
            "prefetch": "prefetch {}", "pin": "pin {}", "steal": "steal {}", "pages": "{} pages",
            "mutators": "{} mutators", "threads": "{} threads"}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def estimate(case: Case, column: str, factor: float = 1) -> Optional[Estimate]:
    """A column with its interval, which is a point if there is none."""
    value = case.get(column)
    if value is None:
        return None
    bounds = (case.get(column + suffix) for suffix in ("", "_low", "_high"))
    return Estimate(*(factor * (value if bound is None else bound) for bound in bounds))


def has_failed(case: Case) -> bool:
    return case["status"] not in ("ok", "unsafe")


def is_oversubscribed(case: Case) -> bool:
    return "oversubscribed" in case["flags"].split()


def had_busy_host(case: Case) -> bool:
    return "host-busy" in case["flags"].split()


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def chunks(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few parts as `most` allows, of about equal length."""
    count = -(-len(items) // most)
    return [items[len(items) * i // count:len(items) * (i + 1) // count] for i in range(count)]


def _phrase(key: str, value: str) -> str:
    phrase = _PHRASES.get(key, "{}")
    if value == "1" and phrase.startswith("{} "):
        phrase = phrase.replace("ies", "y").rstrip("s")
    if key == "objects":
        value = f"{int(value):,}"
    return phrase.replace(" ", "\N{NO-BREAK SPACE}").format(value)


class Namer:
    """Names cases by the keys that tell them apart."""

    def __init__(self, cases: Sequence[Case], always: Sequence[str] = ()) -> None:
        def varies(key: str, among: Sequence[Case]) -> bool:
            return len({case[key] for case in among if case[key] or key == "parameters"}) > 1

        workloads = grouped(cases, itemgetter("workload")).values()
        self.shown = {"workload", *always}
        self.shown |= {key for key in GRAPH_KEYS if any(varies(key, same) for same in workloads)}
        self.shown |= {key for key in SETTING_KEYS + ("threads",) if varies(key, cases)}

    def __call__(self, case: Case, keys: Sequence[str]) -> str:
        return ", ".join(_phrase(key, case[key]) for key in keys if key in self.shown and case[key])
