"""How far each command runs past its time limit, and past Ctrl-C, on models of awkward shapes."""

import json
import random
import shlex
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .driver import peak_megabytes
from .report import Report
from .settings import Settings

PATIENCE = 30
DATA_ROWS = 200
SEARCHES_OF_DIALOGUE = 3  # An explanation, its range, and the cheapest drop.
RULES = "bbxp rules 1\nrule Rising\nincreasing x0\n"

ROW = "m.json row.csv"
COMMANDS = [
    f"explain {ROW}",
    f"explain {ROW} --certificate proof",
    f"explain {ROW} --html page.html",
    f"explain {ROW} --html page.html --certificate proof",
    f"explain {ROW} --smallest",
    f"explain {ROW} --all --certificate proof",
    f"explain {ROW} --most-general --data data.csv",
    f"explain {ROW} --within 10 --data data.csv",
    f"counterfactual {ROW} --radius 30",
    f"counterfactual {ROW} --radius 30 --cost distance --certificate proof",
    f"tradeoff {ROW}",
    f"tradeoff {ROW} --best --certificate proof",
    f"explore {ROW} --do cheapest",
    "range m.json",
    "range m.json --certificate proof",
    "check m.json --interval -1,1 --certificate proof",
    "range m.json --effect x0",
    "range m.json --effect x0 --certificate proof",
    "check m.json --increasing x0 --certificate proof",
    "range m.json --minus m.json --certificate proof",
    "check m.json --rules m.rules --certificate proof",
    "range m.json --effects",
]


def random_trees(generator: random.Random, features: int, count: int, depth: int) -> list[Any]:
    def tree(levels: int) -> Any:
        if levels == 0:
            return generator.gauss(0, 1)
        test = {"if": generator.randrange(features), "<=": generator.randrange(1, 20) / 20}
        return test | {"then": tree(levels - 1), "else": tree(levels - 1)}

    return [tree(depth) for _ in range(count)]


def forest(generator: random.Random, features: int, count: int, leaves: int) -> list[Any]:
    """Like an unpruned random forest: each split divides its own box, and leaves follow a trend."""

    def tree(box: list[tuple[float, float]], size: int) -> Any:
        if size == 1:
            return round(sum(lo + hi for lo, hi in box) + generator.gauss(0, 0.3), 4) / count
        feature, share = generator.randrange(features), generator.uniform(0.15, 0.85)
        lo, hi = box[feature]
        cut, first = round(lo + share * (hi - lo), 4), min(max(round(size * share), 1), size - 1)
        left, right = (
            [*box[:feature], part, *box[feature + 1 :]] for part in ((lo, cut), (cut, hi))
        )
        return {
            "if": feature,
            "<=": cut,
            "then": tree(left, first),
            "else": tree(right, size - first),
        }

    return [tree([(0.0, 1.0)] * features, leaves) for _ in range(count)]


@dataclass(frozen=True)
class Shape:
    name: str
    features: int
    trees: Callable[[random.Random], list[Any]]


SHAPES = [
    Shape("wide", 5000, lambda generator: random_trees(generator, 5000, 1000, 4)),
    Shape("deep", 8, lambda generator: forest(generator, 8, 100, 10_000)),
    Shape("long", 30, lambda generator: random_trees(generator, 30, 20_000, 4)),
]


def write_inputs(shape: Shape, folder: Path) -> None:
    generator = random.Random(0)
    names = [f"x{at}" for at in range(shape.features)]
    model = {"bbxp_model": 1, "features": names, "trees": shape.trees(generator)}
    (folder / "m.json").write_text(json.dumps(model))
    lines = [",".join(f"{generator.random():.3f}" for _ in names) for _ in range(DATA_ROWS)]
    (folder / "row.csv").write_text("\n".join([",".join(names), lines[0], ""]))
    (folder / "data.csv").write_text("\n".join([",".join(names), *lines, ""]))
    (folder / "m.rules").write_text(RULES)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    status: int


def run(command: list[str], folder: Path, give_up: float, interrupt: float | None = None) -> Run:
    start, peak, quiet = time.perf_counter(), 0.0, subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            seconds = time.perf_counter() - start
            if interrupt is not None and seconds >= interrupt:
                process.send_signal(signal.SIGINT)
                interrupt = None
            if seconds > give_up:
                process.kill()
            time.sleep(0.002)
    return Run(time.perf_counter() - start, peak, process.returncode)


def measure_shape(settings: Settings, shape: Shape, folder: Path, report: Report) -> None:
    program = (settings.programs / "bbxp").resolve()

    def words(command: str, limit: float) -> list[str]:
        return [str(program), *shlex.split(command), "--time-limit", str(limit)]

    write_inputs(shape, folder)
    limit = settings.limit
    loaded = run(words(f"predict {ROW}", 0)[:-2], folder, PATIENCE)
    ready = run(words("check m.json --at-most 1e30", 0), folder, PATIENCE)
    line = {"model": shape.name, "loaded, s": loaded.seconds, "compiled, s": ready.seconds}
    report.add("Before any query", line | {"MB": ready.megabytes})
    worst = [0.0, 0.0]
    for command in COMMANDS:
        start = ready.seconds + (loaded.seconds if "--minus" in command else 0)
        # Each effect of a ranking has the whole limit, and so has each search of the dialogue.
        has_one_limit = "--effects" not in command
        give_up = start + limit + PATIENCE
        timed = run(words(command, limit), folder, give_up) if has_one_limit else None
        stopped = run(words(command, 0), folder, give_up, interrupt=start + limit)
        allowed = limit * (SEARCHES_OF_DIALOGUE if command.startswith("explore") else 1)
        past = [
            max(timed.seconds - start - allowed, 0) if timed else 0,
            max(stopped.seconds - start - limit, 0),
        ]
        worst = list(map(max, worst, past))
        runs = [it for it in (timed, stopped) if it]
        report.add(
            "Seconds past the limit",
            {
                "model": shape.name,
                "command": command.replace(f" {ROW}", "").replace(" m.json", "", 1),
            }
            | {"--time-limit": past[0] if timed else None, "Ctrl-C": past[1]}
            | {"MB": max(it.megabytes for it in runs), "status": runs[0].status},
        )
        if any(it.status < 0 for it in runs):
            report.fail(f"{shape.name}: {command} was killed")
    report.add("Summary", {"model": shape.name, "--time-limit": worst[0], "Ctrl-C": worst[1]})


def measure(settings: Settings, only: list[str] | None) -> Report:
    report = Report({"Summary": []})
    for shape in SHAPES:
        if not only or shape.name in only:
            with TemporaryDirectory() as folder:
                measure_shape(settings, shape, Path(folder), report)
    return report
