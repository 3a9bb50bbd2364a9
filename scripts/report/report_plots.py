"""Which plots a report has, and which columns of the summary each one shows."""
import dataclasses
import functools
from operator import itemgetter
from typing import Any, Callable, Iterable, Optional, Sequence

from report_cases import (ALL_KEYS, GRAPH_KEYS, SETTING_KEYS, Case, Estimate, Namer, Run, chunks,
                          estimate, grouped, has_failed, is_oversubscribed)
from report_charts import COLOURS, Item, Point, Scale, dot_rows, line_panels, share_rows

PAUSE_KINDS = ("full", "start", "final", "handshake", "slice", "assist", "stall")
RANKS = ("p50", "p99", "max")
PERCENTILES = "Percentiles over the pauses of all invocations."
# What fits on a page of a paper.
ROWS_PER_PAGE = 40
PANELS_PER_PAGE = 12


@dataclasses.dataclass
class Plot:
    name: str
    title: str
    caption: str
    pages: list[Callable[[], Any]]
    pages_left_out: int = 0


def _plot(name: str, title: str, caption: str, items: Sequence[Item], per_page: int,
          draw: Callable[..., Any], *arguments: Any) -> Optional[Plot]:
    if not any(item.points or item.shares for item in items):
        return None
    parts = chunks(items, per_page)
    titles = [f"{title} ({number} of {len(parts)})" for number in range(1, len(parts) + 1)]
    pages: list[Callable[[], Any]] = [
        functools.partial(draw, heading if len(parts) > 1 else title, part, *arguments)
        for heading, part in zip(titles, parts)]
    return Plot(name, title, caption, pages)


def _without(keys: Sequence[str], *left_out: str) -> list[str]:
    return [key for key in keys if key not in left_out]


def _failures(cases: Iterable[Case], name: Callable[[Case], str]) -> list[str]:
    """Names the failed cases, or counts them where there is no room for names."""
    notes = []
    for status, same in grouped(filter(has_failed, cases), itemgetter("status")).items():
        names = " and ".join(map(name, same))
        notes.append(f"{len(same)} cases: {status}" if len(same) > 1 and len(names) > 50
                     else f"{names}: {status}".lstrip(": "))
    return notes


def _points(case: Case, series: str,
            estimates: Iterable[tuple[float, Optional[Estimate]]]) -> list[Point]:
    return [Point(series, known, is_oversubscribed(case), place)
            for place, known in estimates if known]


def _series(items: Sequence[Item]) -> list[str]:
    return list(dict.fromkeys(point.series for item in items for point in item.points))


def _dots(name: str, title: str, caption: str, cases: Sequence[Case], series_key: str,
          panels: Sequence[tuple[str, float, Scale]],
          markers: Sequence[str] = ()) -> Optional[Plot]:
    """A panel is a column, the factor to its unit, and its scale."""
    namer = Namer(cases, ["barrier", "threads" if series_key else ""])
    rows = []
    for label, same in grouped(cases, lambda c: namer(c, _without(ALL_KEYS, series_key))).items():
        rows.append(Item(label, failures=_failures(same, lambda c: c.get(series_key, ""))))
        for case in same:
            rows[-1].points += _points(case, case.get(series_key, ""), enumerate(
                estimate(case, column, factor) for column, factor, _ in panels))
    rows = [row for row in rows if row.points or row.failures]
    return _plot(name, title, caption, rows, ROWS_PER_PAGE, dot_rows, markers or _series(rows),
                 [scale for _, _, scale in panels])


def _panels(cases: Sequence[Case], panel_name: Callable[[Case], str],
            line_name: Callable[[Case], str], point_name: Callable[[Case], str],
            points: Callable[[Case], Iterable[tuple[float, Optional[Estimate]]]]
            ) -> list[tuple[Item, list[Case]]]:
    """A panel with more lines than there are colours is split."""
    panels = []
    for label, same in grouped(cases, panel_name).items():
        for lines in chunks(list(grouped(same, line_name).values()), len(COLOURS)):
            drawn = [case for line in lines for case in line]
            marks = [mark for case in drawn
                     for mark in _points(case, line_name(case), points(case))]
            panels.append((Item(label, marks, _failures(drawn, point_name)), drawn))
    return [(panel, drawn) for panel, drawn in panels if panel.points or panel.failures]


def _lines(name: str, title: str, caption: str, panels: Sequence[Item], x: Scale, y: Scale,
           first_series: Sequence[str] = ()) -> Optional[Plot]:
    series = list(dict.fromkeys([*first_series, *_series(panels)]))
    return _plot(name, title, caption, panels, PANELS_PER_PAGE, line_panels, series, x, y)


def _speedup(cases: Sequence[Case], markers: Sequence[str]) -> Optional[Plot]:
    namer = Namer(cases, ["marker", "threads"])
    curves = grouped(cases, lambda case: namer(case, GRAPH_KEYS + SETTING_KEYS)).values()
    swept = [case for curve in curves if len(curve) > 1 for case in curve]
    panels = _panels(swept, lambda case: namer(case, GRAPH_KEYS),
                     lambda case: namer(case, SETTING_KEYS),
                     lambda case: namer(case, SETTING_KEYS + ("threads",)),
                     lambda case: [(int(case["threads"]), estimate(case, "speedup"))])
    for panel, drawn in panels:
        panel.ideal = {count: count for count in sorted(int(case["threads"]) for case in drawn)}
    counts = sorted({int(case["threads"]) for case in swept}) or [1]
    wide = counts[-1] > 16 and len(counts) < counts[-1] / 2
    ticks = [count for count in counts if not wide or count & (count - 1) == 0] or counts
    x = Scale("threads", wide, ticks={count: str(count) for count in ticks[::len(ticks) // 9 + 1]})
    return _lines("speedup", "Speed-up over the same marker on one thread",
                  "Bars are 95% intervals.", [panel for panel, _ in panels], x,
                  Scale("speed-up (×)", wide, None if wide else 0), markers)


def _workers(cases: Sequence[Case]) -> Optional[Plot]:
    ours = [case for case in cases if not case["is_peer"] and int(case["threads"] or 1) > 1]
    namer = Namer(ours, ["marker", "threads"])
    rows = [Item(namer(case, ALL_KEYS), shares=case["worker_shares"],
                 failures=_failures([case], lambda _: "")
                 + ["oversubscribed"] * is_oversubscribed(case))
            for case in ours]
    return _plot("workers", "Each worker's busy, stealing and idle time",
                 "A bar for each worker, over all timed cycles, with the first worker on top.",
                 [row for row in rows if row.shares or row.failures], ROWS_PER_PAGE, share_rows,
                 "share of the worker's time (%)")


def _pauses(cases: Sequence[Case]) -> Optional[Plot]:
    namer = Namer(cases, ["barrier"])
    rows = [Item(namer(case, ALL_KEYS), failures=_failures([case], lambda _: "")) for case in cases]
    for row, case in zip(rows, cases):
        for kind in PAUSE_KINDS:
            row.points += _points(case, kind, enumerate(
                estimate(case, f"pause_{kind}_{rank}_ns", 1e-6) for rank in RANKS))
    values = [point.estimate.value or 1 for row in rows for point in row.points] or [1]
    scales = [Scale(f"{rank} (ms)", True, limits=(min(values) / 2, max(values) * 2))
              for rank in RANKS]
    return _plot("pauses", "Pauses by kind", PERCENTILES, rows, ROWS_PER_PAGE, dot_rows,
                 PAUSE_KINDS, scales)


def _utilisation(cases: Sequence[Case]) -> Optional[Plot]:
    namer = Namer(cases, ["barrier"])
    panels = _panels(cases, lambda case: namer(case, _without(ALL_KEYS, "barrier")),
                     itemgetter("barrier"), itemgetter("barrier"),
                     lambda case: [(window / 1e6, Estimate(*[100 * share] * 3))
                                   for window, share in case["utilisation"]])
    return _lines("utilisation", "Minimum mutator utilisation",
                  "The least share of any window of this length in which a mutator could run.",
                  [panel for panel, _ in panels], Scale("window (ms)", True),
                  Scale("utilisation (%)", limits=(-3, 103)))


def plots_of_run(cases: Sequence[Case], baseline: str) -> list[Plot]:
    alone = [case for case in cases if not case["barrier"]]
    beside = [case for case in cases if case["barrier"]]
    with_mutators = {case["workload"] for case in beside}
    markers = list(dict.fromkeys(case["marker"] for case in cases))
    intervals = "Bars are 95% intervals."
    plots = [
        _dots("baseline", f"Time over that of the baseline {baseline}",
              "Left of the line is faster. Bars are 95% intervals, each on its own.",
              [case for case in cases if case["baseline_case"] not in ("", case["case"])], "marker",
              [("baseline_ratio", 1, Scale("time / baseline's time (×)", True, 1))], markers),
        _dots("throughput", "Marking throughput", intervals, alone, "marker",
              [("objects_per_s", 1e-6, Scale("live objects marked per second (millions)", True))],
              markers),
        _dots("peers", "Speed-up over the fastest peer at equal threads", intervals, alone,
              "marker",
              [("speedup_vs_peers", 1, Scale("fastest peer's time / marker's time (×)", True, 1))],
              markers),
        _speedup(alone, markers),
        _workers(cases),
        _dots("overhead", "The barrier alone: extra time over no barrier", intervals, beside, "",
              [("overhead_idle", 1, Scale("marking off (%)", reference=0)),
               ("overhead_marking", 1, Scale("marking on, marker parked (%)", reference=0))]),
        _dots("end-to-end", "Fixed work beside the collector",
              f"{intervals} The barrier none is left out, because it marks less.",
              [case for case in beside if case["barrier"] != "none"], "",
              [("mutator_ns", 1e-6, Scale("wall time (ms)", reference=0)),
               ("total_cpu_ns", 1e-6, Scale("CPU time, with the collector's (ms)", reference=0))]),
        _pauses([case for case in cases if case["workload"] in with_mutators]) if beside else
        _dots("pauses", "Stop-the-world pauses", PERCENTILES, alone, "marker",
              [(f"pause_{rank}_ns", 1e-6, Scale(f"{rank} (ms)", True)) for rank in RANKS], markers),
        _utilisation(beside),
        _dots("floating", "Floating garbage: marked, but unreachable when the cycle ends",
              intervals, beside, "",
              [("floating_percent", 1, Scale("share of live objects (%)", reference=0))]),
    ]
    return [plot for plot in plots if plot]


def headline_column(case: Case) -> str:
    return "mutator_ns" if case["barrier"] else "mark_ns"


def run_label(run: Run) -> str:
    facts = run["folders"][0]["facts"]
    return str(run["side"] or facts.get("commit", "")[:7] or facts.get("started", "")[:10])


def history(runs: Sequence[Run]) -> list[Plot]:
    cases = [{**case, "run": number} for number, run in enumerate(runs, 1) for case in run["cases"]]
    repeated = [case for same in grouped(cases, itemgetter("case")).values()
                if len(same) > 1 for case in same]
    namer = Namer(repeated, ["marker", "barrier"])

    def line_name(case: Case) -> str:
        return namer(case, SETTING_KEYS + ("threads",))

    panels = _panels(repeated, lambda case: namer(case, GRAPH_KEYS)
                     + (": mutator time" if case["barrier"] else ": mark time"),
                     line_name, lambda case: f"{line_name(case)}, run {case['run']}",
                     lambda case: [(case["run"], estimate(case, headline_column(case), 1e-6))])
    ticks: dict[float, str] = {number: f"{number}: {run_label(runs[number - 1])}"
                               for number in range(len(runs), 0, -(len(runs) // 9 + 1))}
    plot = _lines("history", "History",
                  "Bars are 95% intervals within each run. They leave out drift between runs.",
                  [panel for panel, _ in panels], Scale("run", ticks=ticks),
                  Scale("time (ms)", True))
    return [plot] if plot else []
