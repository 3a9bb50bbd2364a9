#!/usr/bin/env python3
"""Pauses and the pacer, with one marker and one mutator. Needs two idle CPUs."""
import argparse
import math
import random
import statistics

from measured import Row, run

PAUSE_BUDGET_NS = 500_000
ROUNDS = 10
# An interrupt hits up to one pause in a hundred, so a p99 needs a thousand pauses or more.
CYCLES_PER_ROUND = "150"
RESAMPLES = 1000
ONE_MARKER = ["--marker", "chase-lev", "--threads", "1"]
END_TO_END = [*ONE_MARKER, "--barrier", "satb", "--mutator", "churn", "--overhead-blocks", "0"]


def durations(pauses: list[Row], kind: str) -> list[int]:
    return sorted(int(row["duration_ns"]) for row in pauses if row["kind"] == kind)


def p99(ordered: list[int]) -> int:
    return ordered[math.ceil(0.99 * len(ordered)) - 1]


def describe(ordered: list[int]) -> str:
    return (f"{len(ordered)} pauses; median {statistics.median(ordered) / 1e3:.1f} us, "
            f"p99 {p99(ordered) / 1e3:.1f} us, longest {ordered[-1] / 1e3:.1f} us")


def growth(small: list[int], large: list[int]) -> str:
    """The ratio of the p99s, with a 95% bootstrap interval."""
    draw = random.Random(1).choices
    ratios = [p99(sorted(draw(large, k=len(large)))) / p99(sorted(draw(small, k=len(small))))
              for _ in range(RESAMPLES)]
    low, *_, high = statistics.quantiles(ratios, n=40)
    return f"{p99(large) / p99(small):.2f}x ({low:.2f} to {high:.2f})"


def lengths(options: argparse.Namespace) -> None:
    """satb's start and final pauses, against a stop-the-world pause and across heap sizes."""
    workloads = [f"{options.shape}:objects={objects}" for objects in options.objects]
    sizes: list[list[Row]] = [[] for _ in workloads]
    # `run` measures one graph after another, so here the sizes take turns: drift is not growth.
    for _ in range(ROUNDS):
        for workload, pauses in zip(workloads, sizes):
            pauses += run(workload, "--mode", "concurrent", *END_TO_END, "--heap-growth", "0.25",
                          "--invocations", "1", "--cycles",
                          options.cycles or CYCLES_PER_ROUND)["pauses"]
    small, middle, large = sizes
    full = statistics.median(durations(run(workloads[1], *ONE_MARKER)["pauses"], "full"))
    print(f"stw on {workloads[1]}: median {full / 1e6:.2f} ms")
    for kind in ("start", "final"):
        for workload, pauses in zip(workloads, sizes):
            print(f"{kind} on {workload}: {describe(durations(pauses, kind))}")
        print(f"{kind}: p99 is 1/{full / p99(durations(middle, kind)):.0f} of the stw pause, and "
              f"grows {growth(durations(small, kind), durations(large, kind))} "
              f"from {options.objects[0]} to {options.objects[2]} objects")


def budget(options: argparse.Namespace) -> None:
    """Slices and assists against the default budget, in a heap so tight that there are many."""
    pauses = run(f"{options.shape}:objects={options.objects[1]},layout=shuffled", *END_TO_END,
                 "--mode", "incremental,concurrent", "--heap-growth", "0.1",
                 "--cycles", options.cycles or "3")["pauses"]
    for kind in ("slice", "assist"):
        ordered = durations(pauses, kind)
        over = sum(duration > PAUSE_BUDGET_NS for duration in ordered)
        print(f"{kind}: {describe(ordered)}; {over} over budget" if ordered else f"{kind}: none")


def memory(options: argparse.Namespace) -> None:
    """The heap against the pacer's goal, and the allocator's footprint, over many cycles."""
    for mode in ("concurrent", "incremental"):
        rows = run(f"{options.shape}:objects={options.objects[0]}", "--mode", mode, *END_TO_END,
                   "--allocator", "jemalloc", "--invocations", "1",
                   "--cycles", options.cycles or "1000")
        goals, footprints = ([int(row["value"]) for row in rows["counters"] if row["name"] == name]
                             for name in ("goal_bytes", "footprint_bytes"))
        peaks = [int(row["heap_bytes"]) / goals[0] for row in rows["throughput"]]
        print(f"{mode}: over {len(peaks)} cycles the heap peaks at {min(peaks):.1%} to "
              f"{max(peaks):.1%} of the goal; the footprint is {footprints[0] / 1e6:.1f} MB in the "
              f"first and {footprints[-1] / 1e6:.1f} MB in the last")


def main() -> None:
    parts = {part.__name__: part for part in (lengths, budget, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="default: all")
    parser.add_argument("--shape", default="tree")
    parser.add_argument("--objects", nargs=3, default=["1m", "8m", "10m"],
                        metavar=("SMALL", "MIDDLE", "LARGE"))
    parser.add_argument("--cycles", help="in each invocation")
    options = parser.parse_args()
    for name in [options.part] if options.part else parts:
        parts[name](options)


if __name__ == "__main__":
    main()
