"""Three forms of chart: rows of dots, rows of shares, and panels of lines.

Layout is by hand, in inches, because matplotlib's own would measure every label several times.
"""
import dataclasses
import math
import textwrap
from typing import Any, Optional, Sequence

import matplotlib
from matplotlib import ticker, transforms
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from report_cases import Estimate, grouped

matplotlib.rcParams.update({
    "font.size": 8, "axes.titlesize": 8, "axes.spines.top": False, "axes.spines.right": False,
    "axes.axisbelow": True, "axes.titley": 1.0, "grid.color": "#dddddd", "grid.linewidth": 0.5,
    "svg.fonttype": "none", "svg.hashsalt": "grayset", "savefig.dpi": 150,
})

# Okabe and Ito's colours, which colour-blind readers tell apart; shapes do the same in gray print.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#888888")
SHAPES = "os^DvP<>p"
FAILURE_COLOUR = "#b00020"
SHARE_COLOURS = {"busy": "#0072b2", "stealing": "#e69f00", "idle": "#cccccc"}
CHARACTER_INCHES = 0.066
LINE_INCHES = 0.15
LABEL_CHARACTERS = 48
PANEL_COLUMNS = 3


@dataclasses.dataclass(frozen=True)
class Scale:
    label: str
    logarithmic: bool = False
    reference: Optional[float] = None  # gets a line, and is always in view
    limits: Optional[tuple[float, float]] = None
    ticks: Optional[dict[float, str]] = None


@dataclasses.dataclass
class Point:
    series: str
    estimate: Estimate
    hollow: bool = False
    place: float = 0  # in a row, its panel; in a line, its x


@dataclasses.dataclass
class Item:
    """A row or a panel."""
    label: str
    points: list[Point] = dataclasses.field(default_factory=list)
    failures: list[str] = dataclasses.field(default_factory=list)
    shares: Sequence[Sequence[float]] = ()
    ideal: dict[float, float] = dataclasses.field(default_factory=dict)


def _wrap(text: str, width: int, most_lines: int = 3) -> list[str]:
    lines = textwrap.wrap(text, width, break_on_hyphens=False) or [""]
    if len(lines) > most_lines:  # names differ at their ends more often than in the middle
        lines = [*lines[:most_lines - 1], "…" + " ".join(lines[most_lines - 1:])[1 - width:]]
    return lines


def _literal(lines: Sequence[str]) -> str:
    """Between two dollar signs, matplotlib would read a formula."""
    return "\n".join(lines).replace("$", r"\$")


def _style(index: int, hollow: bool = False) -> dict[str, Any]:
    colour = COLOURS[index % len(COLOURS)]
    return {"color": colour, "marker": SHAPES[index % len(SHAPES)], "markersize": 4.5,
            "markerfacecolor": "white" if hollow else colour, "linestyle": "none"}


def _tick_text(value: float, _: object) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:g}"


def _apply_scale(axes: Any, name: str, scale: Scale, points: Sequence[Estimate]) -> None:
    """A very wide interval runs off the edge, and does not flatten everything else."""
    values = [point.value for point in points] + [scale.reference] * (scale.reference is not None)

    def forward(value: Any) -> float:
        return math.log10(value) if scale.logarithmic else float(value)

    least, most = forward(min(values, default=1)), forward(max(values, default=1))
    reach = 0.5 if scale.logarithmic else max(most - least, abs(most), 1e-9)
    low = max(min([least, *(forward(point.low or 1e-300) for point in points)]), least - reach)
    high = min(max([most, *(forward(point.high) for point in points)]), most + reach)
    margin = max((high - low) * 0.06, 0.03 if scale.logarithmic else 0) or 0.5
    low, high = map(forward, scale.limits) if scale.limits else (low - margin, high + margin)
    axis = getattr(axes, name + "axis")
    if scale.logarithmic:
        axes.set(**{name + "scale": "log"})
        steps = (1,) if high - low > 2.4 else (1, 3) if high - low > 1.6 else (1, 2, 5)
        axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=7) if high - low > 0.8
                               else ticker.MaxNLocator(4))
        axis.set_minor_locator(ticker.NullLocator())
        low, high = 10 ** low, 10 ** high
    else:
        axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(ticker.FuncFormatter(_tick_text))
    if scale.ticks:
        axis.set_ticks(list(scale.ticks), [_literal([text]) for text in scale.ticks.values()])
    axes.set(**{name + "lim": (low, high)})
    if scale.reference is not None:
        line = axes.axvline if name == "x" else axes.axhline
        line(scale.reference, color="#555555", linewidth=0.7)


def _figure(title: str, legend: dict[str, dict[str, Any]], width: float, body: float) -> Any:
    """A figure with its title and legend above a body of this height."""
    labels = [_wrap(label, int(width / CHARACTER_INCHES) - 12, 1) for label in legend]
    entry = max((len(label[0]) for label in labels), default=0) * CHARACTER_INCHES + 0.55
    columns = max(1, int((width - 0.1) / entry))
    heading = _wrap(title, int(width / CHARACTER_INCHES / 1.4), 2)
    top = 0.15 + 0.18 * len(heading)
    height = body + top + 0.18 * math.ceil(len(legend) / columns) + 0.05
    figure = Figure((width, height))
    figure.text(0.1 / width, 1 - 0.1 / height, _literal(heading), size=10, weight="bold", va="top")
    if legend:
        figure.legend([Line2D([], [], **style) for style in legend.values()],
                      [_literal(label) for label in labels], ncol=columns, frameon=False,
                      loc="upper left", bbox_to_anchor=(0.05 / width, 1 - top / height),
                      borderaxespad=0, borderpad=0.2, columnspacing=1.2, handletextpad=0.4)
    return figure


def _axes(figure: Any, left: float, bottom: float, width: float, height: float) -> Any:
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def _legend(items: Sequence[Item], series: Sequence[str]) -> dict[str, dict[str, Any]]:
    points = [point for item in items for point in item.points]
    present = {point.series for point in points}
    legend = {name: _style(i) for i, name in enumerate(series) if name and name in present}
    if any(point.hollow for point in points):
        legend["hollow: oversubscribed"] = {**_style(0, hollow=True), "color": "#555555"}
    if any(item.ideal for item in items):
        legend["ideal limit"] = {"color": "#555555", "linestyle": "--", "linewidth": 0.8}
    return legend


def _row_frame(title: str, legend: dict[str, dict[str, Any]], rows: Sequence[Item],
               heights: Sequence[float], panels: int) -> tuple[Any, list[Any], list[float]]:
    """Labelled rows across some panels, whose y is in inches from the top. Returns the rows' edges.
    """
    labels = [_wrap(row.label, LABEL_CHARACTERS) for row in rows]
    notes = [_wrap("; ".join(row.failures), 30) for row in rows]
    edges = [0.0]
    for label, note, height in zip(labels, notes, heights):
        edges.append(edges[-1] + max(height, LINE_INCHES * max(len(label), len(note)) + 0.05))
    left, right = (max(len(line) for lines in texts for line in lines) * CHARACTER_INCHES + 0.25
                   for texts in (labels, notes))
    panel = max(4.6 / panels, 2.1)
    figure = _figure(title, legend, left + panels * (panel + 0.25) + right - 0.15, edges[-1] + 0.6)
    all_axes = [_axes(figure, left + i * (panel + 0.25), 0.55, panel, edges[-1])
                for i in range(panels)]
    for axes in all_axes:
        axes.set(ylim=(edges[-1], 0), yticks=[])
        axes.grid(axis="x")
        bands = [[(0, top), (1, top), (1, bottom), (0, bottom)]
                 for top, bottom in zip(edges[1::2], edges[2::2])]
        axes.add_collection(PolyCollection(bands, facecolor="#f3f3f3", zorder=0,
                                           transform=axes.get_yaxis_transform()), autolim=False)
    across, up = figure.get_size_inches()
    for label, note, top, bottom in zip(labels, notes, edges, edges[1:]):
        y = (0.55 + edges[-1] - (top + bottom) / 2) / up
        figure.text((left - 0.08) / across, y, _literal(label), ha="right", va="center")
        if note[0]:
            figure.text(1 - (right - 0.02) / across, y, _literal(note), va="center",
                        color=FAILURE_COLOUR)
    return figure, all_axes, edges


def dot_rows(title: str, rows: Sequence[Item], series: Sequence[str],
             scales: Sequence[Scale]) -> Any:
    """Each row has a dot with its interval for each of its series, in a panel for each scale."""
    lanes = [sorted({point.series for point in row.points}, key=series.index) for row in rows]
    figure, all_axes, edges = _row_frame(title, _legend(rows, series), rows,
                                         [0.12 + 0.055 * len(lane) for lane in lanes], len(scales))
    placed = [(point, top + (bottom - top) * (lane.index(point.series) + 1) / (len(lane) + 1))
              for row, lane, top, bottom in zip(rows, lanes, edges, edges[1:])
              for point in row.points]
    for panel, (axes, scale) in enumerate(zip(all_axes, scales)):
        here = [(point, y) for point, y in placed
                if point.place == panel and (point.estimate.value > 0 or not scale.logarithmic)]
        _apply_scale(axes, "x", scale, [point.estimate for point, _ in here])
        axes.set_xlabel(_literal(_wrap(scale.label, 72 // len(scales), 2)))
        for (name, hollow), same in grouped(here, lambda at: (at[0].series, at[0].hollow)).items():
            style = _style(series.index(name), hollow)
            values, lows, highs = zip(*(point.estimate for point, _ in same))
            heights = [y for _, y in same]
            axes.hlines(heights, lows, highs, color=style["color"], linewidth=1)
            axes.plot(values, heights, **style)
    return figure


def share_rows(title: str, rows: Sequence[Item], label: str) -> Any:
    """Each row is a stack of thin bars that add up to 100%."""
    legend = {name: {"color": colour, "marker": "s", "markersize": 8, "linestyle": "none"}
              for name, colour in SHARE_COLOURS.items()}
    heights = [0.08 + min(0.07 * len(row.shares), 0.7) for row in rows]
    figure, (axes,), edges = _row_frame(title, legend, rows, heights, 1)
    axes.set(xlim=(0, 100), xlabel=label)
    bars: list[list[Any]] = [[] for _ in SHARE_COLOURS]
    for row, top, bottom in zip(rows, edges, edges[1:]):
        pitch = (bottom - top - 0.06) / max(len(row.shares), 1)
        for index, shares in enumerate(row.shares):
            x, y = 0.0, top + 0.03 + index * pitch
            lower = y + pitch * (0.85 if pitch > 0.03 else 1)
            for part, share in zip(bars, shares):
                part.append([(x, y), (x + 100 * share, y), (x + 100 * share, lower), (x, lower)])
                x += 100 * share
    for part, colour in zip(bars, SHARE_COLOURS.values()):
        axes.add_collection(PolyCollection(part, facecolor=colour, linewidth=0, antialiased=False,
                                           rasterized=len(part) > 1000), autolim=False)
    return figure


def _draw_lines(axes: Any, panel: Item, series: Sequence[str], x: Scale, y: Scale) -> None:
    places = [*(point.place for point in panel.points), *panel.ideal, *(x.ticks or ())]
    _apply_scale(axes, "x", x, [Estimate(place, place, place) for place in places])
    _apply_scale(axes, "y", y, [point.estimate for point in panel.points]
                 + [Estimate(limit, limit, limit) for limit in panel.ideal.values()])
    axes.grid(axis="y")
    axes.plot(list(panel.ideal), list(panel.ideal.values()), "--", color="#555555", linewidth=0.8)
    lines = grouped(panel.points, lambda point: point.series)
    axes.autoscale(False)
    for index, (name, points) in enumerate(lines.items()):
        # At fixed ticks, lines step aside, so that one interval does not hide another.
        aside = transforms.offset_copy(axes.transData, axes.figure, units="points",
                                       x=1.5 * (index - (len(lines) - 1) / 2) if x.ticks else 0)
        points.sort(key=lambda point: point.place)
        style = {**_style(series.index(name)), "markersize": 3.5, "transform": aside}
        across = [point.place for point in points]
        values, lows, highs = zip(*(point.estimate for point in points))
        axes.add_collection(LineCollection(
            [[(at, low), (at, high)] for at, low, high in zip(across, lows, highs)],
            color=style["color"], linewidth=1, transform=aside), autolim=False)
        axes.plot(across, values, **{**style, "linestyle": "-"}, linewidth=1)
        hollow = [(point.place, point.estimate.value) for point in points if point.hollow]
        if hollow:
            axes.plot(*zip(*hollow), **{**style, "markerfacecolor": "white"}, zorder=3)


def line_panels(title: str, panels: Sequence[Item], series: Sequence[str], x: Scale,
                y: Scale) -> Any:
    """A small chart for each panel, with a line for each of its series."""
    columns = min(len(panels), 2 if len(panels) == 4 else PANEL_COLUMNS)
    width, height = (4.4, 2.5) if columns == 1 else (2.4, 1.6)
    characters = int((width + 0.4) / CHARACTER_INCHES)
    titles = [_wrap(panel.label, characters) for panel in panels]
    notes = [_wrap("; ".join(panel.failures), characters, 2) if panel.failures else []
             for panel in panels]
    slanted = any(len(text) > 5 for text in (x.ticks or {}).values())
    below = 0.9 if slanted else 0.5
    pitch = below + height + 0.15 + LINE_INCHES * max(len(a + b) for a, b in zip(titles, notes))
    lines = math.ceil(len(panels) / columns)
    figure = _figure(title, _legend(panels, series), columns * (width + 0.75) + 0.2, lines * pitch)
    for index, panel in enumerate(panels):
        line, column = divmod(index, columns)
        axes = _axes(figure, 0.7 + column * (width + 0.75), below + (lines - 1 - line) * pitch,
                     width, height)
        _draw_lines(axes, panel, series, x, y)
        axes.set_title(_literal(titles[index]), pad=4 + 72 * LINE_INCHES * len(notes[index]))
        axes.text(0.5, 1.03, _literal(notes[index]), transform=axes.transAxes, ha="center",
                  va="bottom", color=FAILURE_COLOUR)
        axes.set(xlabel=x.label, ylabel="" if column else y.label)
        axes.xaxis.set_label_coords(0.5, (0.25 - below) / height)
        axes.yaxis.set_label_coords(-0.48 / width, 0.5)
        for label in axes.get_xticklabels() if slanted else ():
            label.set(rotation=40, ha="right", rotation_mode="anchor")
    return figure
