"""The paper's experiments: G against the radius, and E against time."""

import json
from pathlib import Path
from statistics import fmean

from . import plots
from .driver import Timing
from .report import Report
from .settings import Settings
from .suite import Query, Subject

RADII = (0.5, 1, 2.5, 5, 7.5, 10)
MOMENTS = (0.001, 0.01, 0.1, 1)
PLOTTED = ("houses", "diabetes")


def against_radius(settings: Settings, subject: Subject, rows: int) -> dict[float, list[Timing]]:
    with settings.timer(subject) as timer:
        return {
            radius: [
                timer.time(Query(subject, row, radius), settings.limit, repeat_seconds=0.01)
                for row in settings.first_rows(subject, rows)
            ]
            for radius in RADII
        }


def against_time(settings: Settings, subject: Subject) -> plots.Narrowing:
    """E on the whole model, run afresh with limits that double, from 0.125 ms."""
    with settings.timer(subject) as timer:
        per_tree = timer.ask("per_tree", row=0, keep=[], present=False)
        runs: list[Timing] = []
        limit = 0.000125
        while not runs or (not runs[-1].done and limit < 2 * settings.limit):
            runs.append(timer.time(Query(subject), min(limit, settings.limit), repeat_seconds=0))
            limit *= 2
    return plots.Narrowing(per_tree, runs)


def report_radii(name: str, runs: dict[float, list[Timing]], report: Report) -> None:
    times: dict[str, object] = {"model": name}
    sizes: dict[str, object] = {"model": name}
    for radius, timings in runs.items():
        times[f"{radius:g}"] = fmean(timing.seconds for timing in timings) * 1e3
        sizes[f"{radius:g}"] = fmean(len(timing.term) for timing in timings)
    stopped = sum(not timing.done for timings in runs.values() for timing in timings)
    report.add("G: mean ms a row, by radius", times | {"stopped": stopped})
    report.add("G: mean features in an explanation, by radius", sizes)


def report_narrowing(name: str, narrowing: plots.Narrowing, report: Report) -> None:
    line: dict[str, object] = {"model": name}
    for moment in MOMENTS:
        so_far = [run for run in narrowing.runs if run.seconds <= moment * 1.1]
        line[f"{moment:g} s"] = narrowing.percent(so_far[-1]) if so_far else 100.0
    last = narrowing.runs[-1]
    line |= {"at the end": narrowing.percent(last), "seconds": last.seconds, "exact": last.done}
    report.add("E on the whole model: proved width, in % of the per-tree interval", line)


def measure(settings: Settings, rows: int, plot_folder: Path) -> Report:
    report = Report()
    radii, narrowings = {}, {}
    for subject in settings.suite.paper:
        radii[subject.name] = against_radius(settings, subject, rows)
        report_radii(subject.name, radii[subject.name], report)
        narrowings[subject.name] = against_time(settings, subject)
        report_narrowing(subject.name, narrowings[subject.name], report)
    runs = json.dumps({"G": radii, "E": narrowings}, default=vars)
    (settings.out / "paper-runs.json").write_text(runs)

    if names := [name for name in radii if name.startswith(PLOTTED)]:
        plot_folder.mkdir(parents=True, exist_ok=True)
        plots.radius({name: radii[name] for name in names}, plot_folder / "radius.svg")
        plots.narrowing({name: narrowings[name] for name in names}, plot_folder / "narrowing.svg")
    return report
