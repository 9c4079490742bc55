#!/usr/bin/env python3
"""Draws the two charts from the measurements in results/. It needs matplotlib.

time.svg      from compare.json, table.json and sampled.json
threads.svg   from sweep.json and simulation.json

Any of the files may be missing. Measured points are filled and joined by solid lines. Extrapolated
and simulated ones are hollow and joined by dashes.
"""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine as Layout
from matplotlib.ticker import MultipleLocator, NullLocator

from measuring import RESULTS, Json

DEFAULT_ENGINE = "nq-par"

# Smaller boards show little but the time that a process takes to start.
SMALLEST_N = 15

# The palette of Okabe and Ito, whose colours stay apart for colour-blind readers.
COLOURS = ["#0072B2", "#56B4E9", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000"]
MARKERS = "os^DvPX"

MEASURED: dict[str, Any] = {"linestyle": "-", "markersize": 5}
PREDICTED: dict[str, Any] = {"linestyle": "--", "markersize": 6, "markerfacecolor": "white"}

DURATIONS = {
    "1 ms": 0.001,
    "10 ms": 0.01,
    "0.1 s": 0.1,
    "1 s": 1,
    "10 s": 10,
    "1 min": 60,
    "10 min": 600,
    "1 hour": 3600,
    "1 day": 86_400,
    "1 month": 2_629_800,
    "1 year": 31_557_600,
    "10 years": 315_576_000,
    "100 years": 3_155_760_000,
    "1,000 years": 31_557_600_000,
    "10,000 years": 315_576_000_000,
    "100,000 years": 3_155_760_000_000,
}


def load(directory: Path, name: str) -> Json:
    path = directory / name
    document: Json = json.loads(path.read_text("utf-8")) if path.exists() else {"rows": []}
    return document


def new_figure(title: str, width: float) -> Figure:
    """It has its own white ground and margin, so it reads the same on a dark page."""
    figure = Figure(figsize=(width, 5.8), facecolor="white", layout=Layout(w_pad=0.15, h_pad=0.1))
    figure.suptitle(title, fontsize=12)
    return figure


def dress(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    # Below the axes, where no line can run through it.
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.14), frameon=False, fontsize=9)


def paired_times(compare: Json) -> dict[str, dict[int, float]]:
    """CPU seconds by program and n."""
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in compare["rows"]:
        times[row["baseline"]][row["n"]].append(row["baseline_cpu_seconds"])
        times[row["counter"]][row["n"]].append(row["cpu_seconds"])
    return {
        name: {n: median(by_n[n]) for n in sorted(by_n) if n >= SMALLEST_N}
        for name, by_n in times.items()
    }


def whole_times(table: Json) -> dict[int, float]:
    """The default engine's CPU seconds by n."""
    rows = (row for row in table["rows"] if row["n"] >= SMALLEST_N)
    return {row["n"]: row.get("cpu_seconds", row.get("unit_seconds")) for row in rows}


def ours_first(name: str) -> tuple[bool, str]:
    return not name.startswith(DEFAULT_ENGINE), name.lower()


def draw_measured(axes: Axes, name: str, times: dict[int, float], style: dict[str, Any]) -> None:
    axes.plot(list(times), list(times.values()), label=name, **style, **MEASURED)


def draw_extrapolation(
    axes: Axes, measured: dict[int, float], samples: list[Json], style: dict[str, Any]
) -> None:
    """Goes on from the last measured point, with bars of one standard error."""
    last = max(measured, default=0)
    rows = sorted((row for row in samples if row["n"] > last), key=lambda row: row["n"])
    sizes, seconds = [row["n"] for row in rows], [row["core_seconds"] for row in rows]
    if rows and measured:
        axes.plot([last, sizes[0]], [measured[last], seconds[0]], "--", color=style["color"])
    errors = [row["core_seconds_error"] for row in rows]
    axes.errorbar(sizes, seconds, errors, capsize=4, **style, **PREDICTED)


def dress_times(axes: Axes, title: str, sizes_per_tick: int) -> None:
    axes.set_title(title, loc="left", fontsize=10)
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    ticks = {label: seconds for label, seconds in DURATIONS.items() if low <= seconds <= high}
    axes.set_yticks(list(ticks.values()), list(ticks))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_locator(MultipleLocator(sizes_per_tick))
    dress(axes, "n", "")


def time_chart(compare: Json, table: Json, sampled: Json) -> Figure | None:
    """Paired runs get a panel of their own: on the scale of the samples their lines would merge."""
    paired, whole = paired_times(compare), {DEFAULT_ENGINE: whole_times(table)}
    samples: dict[str, list[Json]] = defaultdict(list)
    for row in sampled["rows"]:
        samples[row["counter"]].append(row)
    panels = [any(paired.values()), bool(whole[DEFAULT_ENGINE] or samples)]
    if not any(panels):
        return None
    names = sorted({*paired, *whole, *samples}, key=ours_first)
    styles: dict[str, dict[str, Any]] = {
        name: {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}
        for index, name in enumerate(names)
    }
    figure = new_figure("CPU time to count every solution", width=10)
    if panels[0]:
        axes = figure.add_subplot(1, sum(panels), 1)
        for name in sorted(paired, key=ours_first):
            draw_measured(axes, name, paired[name], styles[name])
        dress_times(axes, "Paired runs on one core", sizes_per_tick=1)
    if panels[1]:
        axes = figure.add_subplot(1, sum(panels), sum(panels))
        for name in sorted({*whole, *samples}, key=ours_first):
            draw_measured(axes, name, whole.get(name, {}), styles[name])
            draw_extrapolation(axes, whole.get(name, {}), samples[name], styles[name])
        label = "extrapolated, ± one standard error"
        axes.plot([], [], marker="o", color="grey", label=label, **PREDICTED)
        dress_times(axes, "Whole counts, and samples of large boards", sizes_per_tick=2)
    return figure


def speed_ups(rows: list[Json]) -> tuple[list[int], list[float]]:
    return [row["threads"] for row in rows], [row["speed_up"] for row in rows]


def threads_chart(sweep: Json, simulation: Json) -> Figure | None:
    rows = sweep["rows"] + simulation["rows"]
    if not rows:
        return None
    cpu = (sweep if sweep["rows"] else simulation)["machine"]["cpu"]
    figure = new_figure(f"Speed-up over one thread ({cpu})", width=8)
    axes = figure.add_subplot()
    most = max(row["threads"] for row in rows)
    axes.plot([1, most], [1, most], color="#b0b0b0", linewidth=1, label="perfect")
    if simulation["rows"]:
        label = f"simulated from tile times: n = {simulation['n']}, one core for each thread"
        points = speed_ups(simulation["rows"])
        axes.plot(*points, marker="o", color=COLOURS[2], label=label, **PREDICTED)
    if sweep["rows"]:
        label = f"measured: n = {sweep['n']}, on {sweep['machine']['cpus']} CPUs"
        axes.plot(*speed_ups(sweep["rows"]), marker="o", color=COLOURS[0], label=label, **MEASURED)

    ticks = [1 << power for power in range(most.bit_length())]
    axes.set_xscale("log", base=2)
    axes.set_yscale("log", base=2)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ticks, [str(tick) for tick in ticks])
        axis.set_minor_locator(NullLocator())
    dress(axes, "threads", "speed-up")
    return figure


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument(
        "directory", nargs="?", type=Path, default=RESULTS, help="default: results/"
    )
    directory = options.parse_args().directory

    compare, table, sampled, sweep, simulation = (
        load(directory, f"{name}.json")
        for name in ("compare", "table", "sampled", "sweep", "simulation")
    )
    charts = {
        "time.svg": time_chart(compare, table, sampled),
        "threads.svg": threads_chart(sweep, simulation),
    }
    if not any(charts.values()):
        sys.exit(f"{directory} holds no measurements; run table.py or sweep.py first")
    # With a fixed salt and no date, the same figures give the same bytes.
    mpl.rcParams["svg.hashsalt"] = "nq-par"
    for name, figure in charts.items():
        if figure:
            figure.savefig(directory / name, metadata={"Date": None, "Creator": None})
            print(directory / name)


if __name__ == "__main__":
    main()
