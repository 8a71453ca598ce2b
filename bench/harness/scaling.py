"""Threads, memory against rows, and how closely a time limit is met."""

import subprocess
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, geometric_mean, median
from tempfile import TemporaryDirectory

from .driver import peak_megabytes
from .report import Ratio, Report, mean_ratio
from .settings import Settings
from .suite import PAPER_RADIUS, Query, Subject

LONG_SECONDS = 1
SHORT_LIMITS = (0.01, 0.1, 1.0)
TABLE_SECONDS = 2
TABLE_MODELS = 3
TABLE_ROUNDS = 3


def single_queries(settings: Settings, report: Report) -> None:
    """Of the hard lines, those that take one thread over a second and that two threads close."""
    ratios = []
    for query in settings.suite.hard:
        with settings.timer(query.subject) as timer:
            two = timer.time(query, settings.limit, threads=2)
            if not two.done:
                continue
            one = timer.time(query, 2 * settings.limit)
        if one.seconds < LONG_SECONDS:
            continue
        ratios.append(Ratio(one.seconds / two.seconds, not one.done))
        line = {"model": query.subject.name, "query": query.name, "ratio": ratios[-1]}
        times = {"one thread, s": one.seconds, "two threads, s": two.seconds}
        report.add("Two threads on one query", {**line, **times})
    if ratios:
        report.add("Summary", {"measure": "two threads on one query", "value": mean_ratio(ratios)})


def limits(settings: Settings, report: Report) -> None:
    overshoots = []
    for query in settings.suite.hard:
        line: dict[str, object] = {"model": query.subject.name, "query": query.name}
        with settings.timer(query.subject) as timer:
            for limit in SHORT_LIMITS:
                timing = timer.time(query, limit, threads=2, repeat_seconds=0)
                overshoots.append(max(0.0, timing.seconds - limit) * 1e3)
                line[f"ms past {limit:g} s"] = overshoots[-1]
                width = timing.bounds[1] - timing.bounds[0]
                line[f"width at {limit:g} s"] = f"{width:.6g}" if query.radius is None else None
                if timing.done:
                    break
        report.add("Time limits, and the width of E's outer bounds", line)
    if overshoots:
        report.add("Summary", {"measure": "most ms past a limit", "value": max(overshoots)})


def explain_command(settings: Settings, subject: Subject, table: Path, rows: int) -> list[str]:
    """Repeats the subject's rows in `table`, and gives the command that explains them."""
    header, *lines = subject.rows.read_text(encoding="utf-8").splitlines()
    table.write_text("\n".join([header, *islice(cycle(lines), rows), ""]), encoding="utf-8")
    files = [str(settings.programs / "bbxp"), "explain", str(subject.model), str(table)]
    return [*files, "--radius", str(PAPER_RADIUS), "--format", "json"]


def seconds_of(command: list[str], threads: int) -> float:
    start = time.perf_counter()
    subprocess.run([*command, "--threads", str(threads)], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def megabytes_of(command: list[str]) -> float:
    peak = 0.0
    with subprocess.Popen([*command, "--threads", "2"], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.002)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def many_rows(settings: Settings, table: Path, report: Report) -> None:
    """Whole runs of the command, loading included, on tables that take a few seconds."""
    speedups = []
    paper = settings.suite.paper
    for subject in paper[:: max(1, len(paper) // TABLE_MODELS)]:
        with settings.timer(subject) as timer:
            count = len(timer.ask("describe")["rows"])
            queries = [Query(subject, row, PAPER_RADIUS) for row in range(count)]
            a_row = fmean(timer.time(q, settings.limit, repeat_seconds=0).seconds for q in queries)
        rows = min(max(round(TABLE_SECONDS / a_row / 100), 1), 1000) * 100
        command = explain_command(settings, subject, table, rows)
        rounds = [(seconds_of(command, 1), seconds_of(command, 2)) for _ in range(TABLE_ROUNDS)]
        one, two = (median(side) for side in zip(*rounds, strict=True))
        speedups.append(one / two)
        line = {"model": subject.name, "rows": rows, "ratio": Ratio(one / two)}
        report.add("Two threads on many rows", line | {"one thread, s": one, "two threads, s": two})
        for count in (rows // 10, rows, rows * 10):
            peak = megabytes_of(explain_command(settings, subject, table, count))
            report.add("Memory against rows", {"model": subject.name, "rows": count, "MB": peak})
    if speedups:
        mean = Ratio(geometric_mean(speedups))
        report.add("Summary", {"measure": "two threads on many rows", "value": mean})


def measure(settings: Settings) -> Report:
    report = Report({"Summary": []})
    with TemporaryDirectory() as folder:
        many_rows(settings, Path(folder) / "rows.csv", report)
    limits(settings, report)
    single_queries(settings, report)
    return report
