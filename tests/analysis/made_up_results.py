"""Result folders with made-up rows, so that a test knows every right answer."""
import csv
import pathlib
import random

DEFAULTS = dict(workload="tree", objects=1000000, seed=1, layout="ordered", copies=1,
                marker="adaptive", threads=1, termination="", steal="", prefetch="", pin="cores",
                numa="interleave", pages="huge", allocator="jemalloc", mode="stw", barrier="",
                mutator="", mutators="", parameters="")
CONCURRENT = dict(mode="concurrent", barrier="satb", mutator="churn", mutators=1)


class Results:
    def __init__(self, path, **facts):
        self.path = pathlib.Path(path)
        self.facts = {"format": 1, "cpu": "Example CPU", "commit": "0123abc",
                      "started": "2027-01-01T00:00:00Z", **facts}
        self.rows = {name: [] for name in ("cases", "throughput", "pauses", "workers", "mutators")}

    def plan(self, **keys):
        keys = {**DEFAULTS, **keys}
        name = " ".join(str(value) for value in keys.values() if value != "")
        self.rows["cases"].append({"case": name, **keys})
        return self.rows["cases"][-1]

    def row(self, file, case, invocation, **cells):
        self.rows[file].append({**case, "invocation": invocation, **cells})

    def cycle(self, case, invocation, cycle, mark_ns, **cells):
        self.row("throughput", case, invocation, **{
            "cycle": cycle, "status": "ok", "live_objects": 1000000, "live_bytes": 32000000,
            "floating_objects": 0, "mark_ns": mark_ns, "flags": "", "detail": "", **cells})

    def pause(self, case, invocation, cycle, kind, start_ns, duration_ns, mutator=""):
        self.row("pauses", case, invocation, cycle=cycle, kind=kind, mutator_index=mutator,
                 start_ns=round(start_ns), duration_ns=round(duration_ns))

    def mutator(self, case, invocation, phase, wall_ns, **cells):
        self.row("mutators", case, invocation, **{
            "mutator_index": 0, "phase": phase, "loads": 3000000, "stores": 1000000,
            "slow_paths": 0, "wall_ns": round(wall_ns), "cpu_ns": round(wall_ns), "baseline_ns": "",
            "collector_cpu_ns": "", **cells})

    def timed(self, times, flags="", **keys):
        """A case with one time for each invocation, which is the median of its three cycles."""
        case = self.plan(**keys)
        for invocation, time in enumerate(times, 1):
            for cycle, factor in enumerate((3, 1, 0.9), 1):
                self.cycle(case, invocation, cycle, round(time * factor), flags=flags)
        return case

    def failed(self, status, **keys):
        case = self.timed([1e6], **keys)
        self.cycle(case, 2, "", "", status=status, detail=f"why it is {status}")
        return case

    def write(self):
        self.path.mkdir(parents=True, exist_ok=True)
        facts = [{"key": key, "value": value} for key, value in self.facts.items()]
        for name, rows in {**self.rows, "machine": facts}.items():
            if rows:
                with open(self.path / f"{name}.csv", "w", newline="", encoding="utf-8") as file:
                    writer = csv.DictWriter(file, rows[0])
                    writer.writeheader()
                    writer.writerows(rows)
        return self.path


def _add_marking(results, noise, invocations, workload, marker, threads, scale):
    is_peer = marker in ("boehm", "go")
    keys = dict(workload=workload, marker=marker, threads=threads,
                allocator="" if is_peer else "jemalloc")
    if (workload[-1], marker, threads) == ("1", "go", 2):
        results.failed("timeout", **keys)
        return
    time = scale * (1 + len(workload) % 3) * (5e7 if is_peer else 2e6) * len(marker) / threads**0.8
    times = [time * noise.lognormvariate(0, 0.05) for _ in range(invocations)]
    case = results.timed(times, "oversubscribed" * (threads > 4), **keys)
    for invocation, time in enumerate(times, 1):
        results.pause(case, invocation, 1, "full", 0, time)
        for worker in range(0 if is_peer else threads):
            results.row("workers", case, invocation, cycle=1, worker=worker, busy_ns=900,
                        stealing_ns=noise.randrange(200), idle_ns=30 * worker)


def _add_barrier(results, noise, invocations, workload, barrier):
    case = results.plan(**{**CONCURRENT, "workload": workload, "barrier": barrier})
    for invocation in range(1, invocations + 1):
        cost = len(barrier) * noise.lognormvariate(0, 0.1)
        for cycle in range(1, 4):
            results.cycle(case, invocation, cycle, 20000000, floating_objects=round(cost * 1e4))
            for step, kind in enumerate(("start", "assist", "final"), 1):
                results.pause(case, invocation, cycle, kind, cycle * 4e7 + step * 5e6,
                              cost * 5**step * noise.uniform(1e3, 2e3))
        results.mutator(case, invocation, "idle", 1e7 + cost * 5e4, baseline_ns=10**7)
        results.mutator(case, invocation, "marking", 1e7 + cost * 4e5, baseline_ns=10**7)
        results.mutator(case, invocation, "collecting", 2e8 + cost * 1e7, collector_cpu_ns=10**8)


def sweep(path, workloads, invocations=5, scale=1, **facts):
    """Twenty cases for each workload, of every kind that a report draws."""
    results, noise = Results(path, **facts), random.Random(scale)
    for workload in workloads:
        for marker in ("adaptive", "chase-lev", "boehm", "go"):
            for threads in (1, 2, 4, 8):
                _add_marking(results, noise, invocations, workload, marker, threads, scale)
        for barrier in ("satb", "yuasa", "dijkstra", "steele"):
            _add_barrier(results, noise, invocations, workload, barrier)
    return results.write()
