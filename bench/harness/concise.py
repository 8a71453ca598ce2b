"""Shorter and more general explanations: what each method keeps, covers and costs."""

import json
import subprocess
from dataclasses import dataclass
from statistics import fmean, geometric_mean, median
from typing import Any

from .held_out import Halves, cut_in_two, dataset_of
from .report import Ratio, Report
from .settings import Settings
from .suite import Subject

RADII = (2.5, 10)
MOST_NARROW_FEATURES = 15
WIDE_ROWS = 2
DATA_ROWS = 10
METHODS = (
    "",
    "--smallest",
    "--data",
    "--smallest --data",
    "--within 10 --data",
    "--within 5 --data",
)
WIDE_METHODS = ("", "--smallest", "--data", "--within 10 --data")

Answer = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """One model at one radius, with each method's answers."""

    subject: Subject
    radius: float
    is_narrow: bool
    halves: Halves | None
    answers: dict[str, list[Answer]]

    def compared(self, method: str) -> list[Answer]:
        """The answers for the rows that every method was given."""
        return self.answers[method][:DATA_ROWS]

    def held_out(self, method: str) -> list[float]:
        """The percentage that each answer covers."""
        assert self.halves
        table = self.halves.held_out
        return [
            100 * table.covered(answer["term"]) / table.size for answer in self.compared(method)
        ]

    def slowdowns(self) -> list[float]:
        pairs = zip(self.answers["--smallest"], self.answers[""], strict=True)
        return [smallest["seconds"] / plain["seconds"] for smallest, plain in pairs]


def ask(settings: Settings, *arguments: object) -> list[Answer]:
    command = [settings.programs / "bbxp", *arguments, "--format", "json"]
    done = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def runs_of(settings: Settings, subject: Subject) -> list[Run]:
    [info] = ask(settings, "info", subject.model)
    is_narrow = len(info["features"]) <= MOST_NARROW_FEATURES
    row_count = len(ask(settings, "predict", subject.model, subject.rows))
    dataset = dataset_of(subject)
    in_floats = not info["origin"].startswith("LightGBM")
    halves = cut_in_two(subject, dataset, in_floats, settings.out) if dataset else None

    def explain(radius: float, method: str) -> list[Answer]:
        flags: list[object] = ["--radius", radius, "--time-limit", settings.limit]
        # Each of a wide model's rows gets a thread of its own.
        flags += ["--threads", 1 if is_narrow else WIDE_ROWS, *method.split()]
        rows = row_count if is_narrow else WIDE_ROWS
        if halves and method.endswith("--data"):
            flags.append(halves.file)
            rows = min(rows, DATA_ROWS)
        flags += ["--row", f"0-{min(rows, row_count) - 1}"]
        return ask(settings, "explain", subject.model, subject.rows, *flags)

    methods = [m for m in (METHODS if is_narrow else WIDE_METHODS) if halves or "--data" not in m]
    return [
        Run(subject, radius, is_narrow, halves, {m: explain(radius, m) for m in methods})
        for radius in RADII
    ]


def cross_check(run: Run, report: Report) -> None:
    for method, answers in run.answers.items():
        for answer, plain in zip(answers, run.answers[""], strict=False):
            where = f"{run.subject.name}, radius {run.radius:g}, row {answer['row']}, {method}"
            if answer.get("bound", 0) > len(plain["term"]):
                report.fail(f"{where}: G's explanation is under the lower bound")
            if run.halves and "covered" in answer:
                count = run.halves.given.covered(answer["term"])
                if count != answer["covered"]:
                    report.fail(f"{where}: it covers {count} rows, not {answer['covered']}")


def smallest_line(runs: list[Run]) -> dict[str, object]:
    answers = [answer for run in runs for answer in run.answers["--smallest"]]
    return {
        "proven": f"{sum(answer['smallest'] for answer in answers)} of {len(answers)}",
        "G's features": fmean(len(plain["term"]) for run in runs for plain in run.answers[""]),
        "fewest found": fmean(answer["total_weight"] for answer in answers),
        "lower bound": fmean(answer["bound"] for answer in answers),
        "median time over G's": Ratio(median(ratio for run in runs for ratio in run.slowdowns())),
        "longest, s": max(answer["seconds"] for answer in answers),
    }


def coverage_line(runs: list[Run]) -> dict[str, object]:
    plain, widened = (fmean(fmean(run.held_out(m)) for run in runs) for m in ("", "--data"))
    answers = [answer for run in runs for answer in run.answers["--data"]]
    return {
        "G, % held out": plain,
        "--data, % held out": widened,
        "ratio": Ratio(widened / plain) if plain else None,
        "proven": f"{sum(answer['most_general'] for answer in answers)} of {len(answers)}",
        "longest, s": max(answer["seconds"] for answer in answers),
    }


def method_line(runs: list[Run], method: str) -> dict[str, object]:
    line: dict[str, object] = {"method": method or "G"}
    for radius in RADII:
        alike = [run for run in runs if run.radius == radius]
        answers = [answer for run in alike for answer in run.compared(method)]
        kept = [len(answer["local_term" if "within" in answer else "term"]) for answer in answers]
        line[f"features at {radius:g}"] = fmean(kept)
        line[f"% held out at {radius:g}"] = fmean(p for run in alike for p in run.held_out(method))
        line[f"ms at {radius:g}"] = 1000 * geometric_mean(answer["seconds"] for answer in answers)
    return line


def summarise(runs: list[Run], report: Report) -> None:
    for is_narrow, models in ((True, "up to 15 features"), (False, "more than 15 features")):
        group = [run for run in runs if run.is_narrow == is_narrow]
        for radius in RADII if group else ():
            line = smallest_line([run for run in group if run.radius == radius])
            report.add("Smallest", {"models": models, "radius": radius} | line)
        if with_data := [run for run in group if run.halves]:
            for method in with_data[0].answers:
                report.add(f"Methods, {models}", method_line(with_data, method))
        if widest := [run for run in with_data if run.radius == RADII[-1]]:
            report.add("Coverage at radius 10", {"models": models} | coverage_line(widest))
    if widest := [run for run in runs if run.halves and run.radius == RADII[-1]]:
        report.add("Coverage at radius 10", {"models": "all"} | coverage_line(widest))


def measure(settings: Settings) -> Report:
    report = Report({"Smallest": [], "Coverage at radius 10": []})
    runs = []
    for subject in settings.suite.paper:
        for run in runs_of(settings, subject):
            runs.append(run)
            cross_check(run, report)
            name = {"model": subject.name, "radius": run.radius}
            report.add("Smallest, by model", name | smallest_line([run]))
            if run.halves:
                report.add("Coverage, by model", name | coverage_line([run]))
    summarise(runs, report)
    return report
