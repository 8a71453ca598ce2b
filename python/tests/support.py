"""Seeded data, rows at a model's thresholds, and the command."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bbxp
import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
NUMBERS = ["age", "income", "debt ratio", "visits"]
LABELS = ["city", "plan"]


def people(height: int = 300, gaps: bool = True, seed: int = 0) -> tuple[pd.DataFrame, Any]:
    """Mixed columns, and a target that depends on each of them and on their gaps."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.integers(18, 70, height).astype(float),
            "city": random.choice(["Oslo", "Bern", "Lima", "Pune", "Nice", "Kobe"], height),
            "income": random.lognormal(7, 1, height).round(2),
            "debt ratio": random.normal(0, 1, height),
            "plan": random.choice(["basic", "plus", "pro"], height),
            "visits": random.poisson(1, height).astype(float),
        }
    )
    target = (
        frame["age"] / 20
        + np.log(frame["income"])
        + frame["debt ratio"]
        + 2 * (frame["visits"] == 0)
        + 2 * frame["city"].isin(["Oslo", "Lima"])
        + (frame["plan"] == "plus")
    )
    for name in ["income", "city", "visits"] if gaps else []:
        is_gap = random.random(height) < 0.12
        frame.loc[is_gap, name] = np.nan
        target += 1.5 * is_gap
    return frame, target.to_numpy()


def classes_of(target: Any, labels: list[Any]) -> Any:
    cuts = np.quantile(target, np.linspace(0, 1, len(labels) + 1)[1:-1])
    return np.array(labels)[np.digitize(target, cuts)]


def _splits(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield from [node] if "if" in node else []
        for key in ("tree", "then", "else"):
            yield from _splits(node.get(key))


def at_thresholds(explainer: bbxp.Explainer, frame: pd.DataFrame, copies: int = 3) -> pd.DataFrame:
    """The frame, and rows of it with one value on a threshold, or on a float next to it."""
    saved = json.loads(explainer._engine.saved.to_json())
    edges = set()
    for split in (split for tree in saved["trees"] for split in _splits(tree)):
        threshold = split.get("<", split.get("<="))
        if not isinstance(threshold, str | None) and abs(threshold) < 1e30:
            is_numbered = isinstance(split["if"], int)
            name = frame.columns[split["if"]] if is_numbered else split["if"]
            edges.add((name if name in frame else name.replace("_", " "), threshold))
    cells = []
    for name, threshold in sorted(edges):
        narrow = np.float32(threshold)
        sides = [float(np.nextafter(narrow, np.float32(way))) for way in (-np.inf, np.inf)]
        middles = [threshold, *((float(narrow) + side) / 2 for side in sides)]
        near = [np.nextafter(middle, way) for middle in middles for way in (-np.inf, np.inf)]
        cells += [(name, value) for value in {float(narrow), *sides, *middles, *near}] * copies
    assert cells
    chosen = np.random.default_rng(1).integers(0, len(frame), len(cells))
    rows = frame.iloc[chosen].reset_index(drop=True)
    names, values = (np.array(part) for part in zip(*cells, strict=True))
    for name in set(names):
        rows[name] = np.where(names == name, values.astype(float), rows[name])
    return pd.concat([frame, rows], ignore_index=True)


def assert_same_predictions(
    explainer: bbxp.Explainer, model: Any, rows: Any, ulps: int = 0
) -> None:
    """`ulps` is for a link such as exp, which each library rounds in its own way."""
    ours, theirs = explainer.predict(rows), np.asarray(model.predict(rows))
    if ulps and theirs.dtype.kind == "f":
        np.testing.assert_allclose(ours, theirs, rtol=ulps * np.finfo(theirs.dtype).eps)
    else:
        np.testing.assert_array_equal(ours, theirs)
    if hasattr(model, "predict_proba"):
        theirs = model.predict_proba(rows)
        noise = ulps * np.finfo(theirs.dtype).eps
        np.testing.assert_allclose(explainer.predict_proba(rows), theirs, rtol=0, atol=noise)


def command(*arguments: object) -> subprocess.CompletedProcess[str]:
    program = Path(bbxp.__file__).with_name("bbxp")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)


def python(code: str) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", code], stdout=pipe, stderr=pipe, text=True)


def steady(fields: Any) -> Any:
    """Without the fields that differ from run to run."""
    if isinstance(fields, list):
        return [steady(item) for item in fields]
    if isinstance(fields, dict):
        return {key: steady(it) for key, it in fields.items() if key not in ("seconds", "time")}
    return fields


def hard_model(path: Path) -> Path:
    """Random trees, whose range takes far longer than any test waits."""
    random = np.random.default_rng(0)

    def tree(depth: int) -> Any:
        if depth == 0:
            return random.normal()
        test = {"if": int(random.integers(40)), "<=": round(random.random(), 1)}
        return test | {"then": tree(depth - 1), "else": tree(depth - 1)}

    trees = [tree(5) for _ in range(300)]
    path.write_text(json.dumps({"bbxp_model": 1, "features": [{}] * 40, "trees": trees}))
    return path
