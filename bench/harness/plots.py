"""The two figures of the paper's experiments."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from .driver import Timing

BLUE, ORANGE, GREY = "#2166ac", "#d95f02", "#666666"
matplotlib.rcParams.update(
    {
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "font.size": 9,
        "grid.color": "#e8e8e8",
        "svg.fonttype": "none",
        "svg.hashsalt": "bbxp",
    }
)


@dataclass(frozen=True)
class Narrowing:
    per_tree: tuple[float, float]
    runs: list[Timing]

    def percent(self, run: Timing) -> float:
        return 100 * (run.bounds[1] - run.bounds[0]) / (self.per_tree[1] - self.per_tree[0])


def save(figure: Any, file: Path) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    figure.savefig(file, metadata={"Date": None})


def radius(models: dict[str, dict[float, list[Timing]]], file: Path) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    time, size = figure.subplots(1, 2)
    for (name, runs), colour in zip(models.items(), (BLUE, ORANGE), strict=False):
        seconds = [[run.seconds for run in rows] for rows in runs.values()]
        features = [[len(run.term) for run in rows] for rows in runs.values()]
        for axes, samples in ((time, seconds), (size, features)):
            axes.plot(list(runs), list(map(fmean, samples)), "o-", color=colour, ms=4, label=name)
            least, most = list(map(min, samples)), list(map(max, samples))
            axes.fill_between(list(runs), least, most, color=colour, alpha=0.12, lw=0)
            axes.set_xlabel("radius, %")
        if stopped := [at for at, rows in runs.items() if not all(run.done for run in rows)]:
            means = [fmean(run.seconds for run in runs[at]) for at in stopped]
            time.plot(stopped, means, "^", color=colour, ms=8, label="some rows met the limit")
    time.set(title="G's time a row: mean and extremes", yscale="log")
    time.yaxis.set(major_formatter=EngFormatter("s"), minor_formatter=NullFormatter())
    size.set(title="Features in the explanation", ylim=(0, None))
    save(figure, file)


def narrowing(models: dict[str, Narrowing], file: Path) -> None:
    """Each end has a panel of its own, as it moves little beside the distance to the other."""
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    columns = figure.subplots(2, len(models), sharex="col", squeeze=False).T
    for (name, model), (top, bottom) in zip(models.items(), columns, strict=True):
        runs = sorted(model.runs, key=lambda run: run.seconds)
        times = [run.seconds for run in runs]
        for end, axes in enumerate((bottom, top)):
            bounds, reached = [r.bounds[end] for r in runs], [r.reached[end] for r in runs]
            axes.axhline(model.per_tree[end], color=GREY, ls=":", label="per-tree extremes")
            axes.plot(times, bounds, ".-", color=BLUE, label="proved bound")
            axes.plot(times, reached, ".-", color=ORANGE, label="reached by a witness")
            axes.fill_between(times, bounds, reached, color=BLUE, alpha=0.1, lw=0)
            axes.yaxis.set_major_formatter(EngFormatter(sep=""))
            # The first witnesses can be far off, and would flatten all the rest.
            if room := model.per_tree[end] - reached[-1]:
                axes.set_ylim(sorted((model.per_tree[end] + room / 8, reached[-1] - room / 2)))
        top.set(title=f"E on all of {name}", xscale="log")
        bottom.xaxis.set(major_formatter=EngFormatter("s"), minor_formatter=NullFormatter())
    columns[0][0].set_ylabel("greatest prediction")
    columns[0][1].set_ylabel("least prediction")
    save(figure, file)
