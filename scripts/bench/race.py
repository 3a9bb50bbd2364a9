#!/usr/bin/env python3
"""A race's result folder as a Markdown table: a row for each heap, a column for each marker.

The fastest peer is bold, and a dagger marks a case with the flag host-busy.
"""
import argparse
import pathlib

from measured import Row, markdown_table, read_results

HEAP_KEYS = ("workload", "objects", "seed", "threads")


def milliseconds(row: Row) -> str:
    if not row["mark_ns"]:
        return "too fast to time" if "too-fast-to-time" in row["flags"] else row["status"]
    time = float(row["mark_ns"]) / 1e6
    dagger = "†" if "host-busy" in row["flags"] else ""
    return (f"{time:.1f}" if time >= 1 else f"{time:.2f}") + dagger


def speedup(row: Row) -> str:
    """There is no ratio without a peer, and no interval from one invocation."""
    ratio, low, high = (row[f"speedup_vs_peers{end}"] for end in ("", "_low", "_high"))
    interval = f" ({float(low):.1f} to {float(high):.1f})" if low else ""
    return f"{float(ratio):.1f}{interval}" if ratio else "none"


def line(workload: str, cases: dict[str, Row], markers: list[str]) -> list[str]:
    """The ratio and its interval are the first marker's."""
    first = cases[markers[0]]
    times = [("**{}**" if marker == first["fastest_peer"] else "{}").format(
        milliseconds(cases[marker])) for marker in markers]
    return [f"`{workload}`", *times, speedup(first)]


def title(heap: tuple[str, ...], heaps: list[tuple[str, ...]]) -> str:
    """The workload, and whatever tells it from its other rows."""
    return heap[0] + "".join(
        f" {key}={heap[i]}" for i, key in enumerate(HEAP_KEYS)
        if any(other[0] == heap[0] and other[i] != heap[i] for other in heaps))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    folder = parser.parse_args().folder
    rows = read_results(folder).get("summary")
    if rows is None:
        parser.error(f"{folder} has no summary.csv; finish its run with --resume")
    markers = list(dict.fromkeys(row["marker"] for row in rows))
    heaps: dict[tuple[str, ...], dict[str, Row]] = {}
    for row in rows:
        heap = tuple(row[key] for key in HEAP_KEYS)
        heaps.setdefault(heap, {})[row["marker"]] = row
    print(markdown_table(["Heap", *(f"`{marker}`" for marker in markers), "Speed-up"],
                         [line(title(heap, list(heaps)), cases, markers)
                          for heap, cases in heaps.items()]))


if __name__ == "__main__":
    main()
