"""Writes a report's plots, page, Markdown summary and benchmark.json from its report.json."""
import base64
import concurrent.futures
import dataclasses
import json
import os
import pathlib
import re
import sys
import warnings
from typing import Any, Callable, Optional, Sequence

import jinja2

from report_cases import Run, estimate, had_busy_host, has_failed, is_oversubscribed
from report_plots import Plot, headline_column, history, plots_of_run, run_label

# Each process that draws holds its own matplotlib.
MOST_PROCESSES = 8
# Enough for 200 cases. More would take long to draw and would not be read; --only picks cases.
MOST_PAGES = 20


@dataclasses.dataclass
class Section:
    run: Optional[Run]  # the history has none
    prefix: str
    plots: list[Plot]

    def stems(self, plot: Plot) -> list[str]:
        return [self.prefix + plot.name + (f"-{page + 1}" if page else "")
                for page in range(len(plot.pages))]


def _sections(runs: Sequence[Run], only: str) -> list[Section]:
    chosen = [{**run, "cases": [case for case in run["cases"] if only in case["case"]]}
              for run in runs]
    if only and not any(run["cases"] for run in chosen):
        raise UserWarning(f"--only: no case's key contains '{only}'")
    sections = [Section(run, f"run{number}-" if number < len(runs) else "",
                        plots_of_run(drawn["cases"], run["baseline"]))
                for number, (run, drawn) in enumerate(zip(runs, chosen), 1) if "tables" in run]
    return sections[::-1] + ([Section(None, "", history(chosen))] if len(runs) > 1 else [])


def _limit_pages(plots: Sequence[Plot]) -> None:
    """Every plot keeps its first page, and the longest give way first."""
    for _ in range(sum(len(plot.pages) for plot in plots) - max(MOST_PAGES, len(plots))):
        longest = max(plots, key=lambda plot: len(plot.pages))
        longest.pages.pop()
        longest.pages_left_out += 1


def _save(draw: Callable[[], Any], stem: pathlib.Path) -> None:
    warnings.filterwarnings("ignore", "Glyph .* missing")  # the SVG still has the text
    figure = draw()
    figure.savefig(f"{stem}.svg", metadata={"Date": None})
    figure.savefig(f"{stem}.png", pil_kwargs={"compress_level": 3})


def _draw(sections: Sequence[Section], folder: pathlib.Path) -> None:
    pages = {stem: page for section in sections for plot in section.plots
             for stem, page in zip(section.stems(plot), plot.pages)}
    # An earlier report's plots would pass for this one's. The list says which files are ours.
    folder.mkdir(exist_ok=True)
    listing = folder / ".drawn"
    earlier = listing.read_text().split() if listing.exists() else []
    for path in list(folder.iterdir()):
        if path.stem in earlier and path.suffix in (".svg", ".png"):
            path.unlink()
    listing.write_text("\n".join(pages))
    processes = max(1, min(len(pages), len(os.sched_getaffinity(0)), MOST_PROCESSES))
    with concurrent.futures.ProcessPoolExecutor(processes) as pool:
        list(pool.map(_save, pages.values(), [folder / stem for stem in pages]))


def _title(run: Run) -> str:
    paths = [folder["path"] for folder in run["folders"]]
    return str(paths[0] if len(paths) == 1 else f"{len(paths)} shards, from {paths[0]}")


def _origin(run: Run) -> str:
    facts = run["folders"][0]["facts"]
    return ", ".join(f"{key} {facts[key]}" for key in ("cpu", "commit", "started") if key in facts)


def _warnings(run: Run) -> list[str]:
    total = len(run["cases"])
    failed = sum(map(has_failed, run["cases"]))
    crowded = sum(map(is_oversubscribed, run["cases"]))
    disturbed = sum(map(had_busy_host, run["cases"]))
    found = [
        (failed, f"No result for {failed} of {total} cases."),
        (crowded, f"Oversubscribed, with more threads than CPUs: {crowded} of {total} cases."),
        (disturbed, f"Disturbed by a busy host: {disturbed} of {total} cases."),
        (run["missing_shard"], f"Shard {run['missing_shard']} is not in this report."),
    ]
    return [text for count, text in found if count]


def _benchmarks(run: Run) -> list[dict[str, Any]]:
    """For github-action-benchmark's tool `customSmallerIsBetter`."""
    return [{"name": case["case"], "unit": "ns", "value": time.value,
             "range": f"± {time.high - time.value:.0f}",
             "extra": f"{headline_column(case)}, {case['invocations']} invocations {case['flags']}"
                      .strip()}
            for case in run["cases"] if (time := estimate(case, headline_column(case)))]


def write_all(out: str, only: str) -> pathlib.Path:
    """Returns the page's path."""
    folder = pathlib.Path(out)
    runs = json.loads((folder / "report.json").read_text("utf-8", errors="replace"))
    sections = _sections(runs, only)
    plots = [plot for section in sections for plot in section.plots]
    _limit_pages(plots)
    for plot in plots:
        if plot.pages_left_out:
            print(f"grayset: {plot.name}: drew {len(plot.pages)} of"
                  f" {len(plot.pages) + plot.pages_left_out} pages; --only TEXT picks the cases",
                  file=sys.stderr)
    _draw(sections, folder / "plots")
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(pathlib.Path(__file__).parent),
                                   autoescape=jinja2.select_autoescape(["html"]), trim_blocks=True,
                                   lstrip_blocks=True, undefined=jinja2.StrictUndefined)
    templates.globals.update(
        zip=zip, title=_title, origin=_origin, warnings=_warnings, run_label=run_label,
        plain=lambda text: re.sub(r"[^\w ,.:/=-]", lambda found: f"&#{ord(found[0])};", text),
        embedded=lambda stem: base64.b64encode((folder / f"plots/{stem}.svg").read_bytes()).decode()
    )
    for name in ("report.html", "summary.md"):
        text = templates.get_template(name).render(sections=sections, runs=runs)
        (folder / name).write_text(text + "\n", "utf-8")
    (folder / "benchmark.json").write_text(json.dumps(_benchmarks(runs[-1]), indent=1) + "\n")
    return folder / "report.html"
