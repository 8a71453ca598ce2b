"""A mode's results, as JSON and as Markdown tables."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

Row = Mapping[str, object]


@dataclass(frozen=True)
class Ratio:
    """Another's time over ours. A side that reached its limit leaves only a bound on it."""

    value: float
    theirs_stopped: bool = False
    ours_stopped: bool = False

    def __str__(self) -> str:
        sign = ["", "≥ ", "≤ ", "? "][self.theirs_stopped + 2 * self.ours_stopped]
        return f"{sign}{text(self.value)}×"


def mean_ratio(ratios: Sequence[Ratio]) -> Ratio:
    return Ratio(
        geometric_mean(ratio.value for ratio in ratios),
        any(ratio.theirs_stopped for ratio in ratios),
        any(ratio.ours_stopped for ratio in ratios),
    )


def ratios_by_model(ratios: Iterable[tuple[str, Ratio]]) -> dict[str, Ratio]:
    groups = defaultdict(list)
    for model, ratio in ratios:
        groups[model].append(ratio)
    return {model: mean_ratio(group) for model, group in groups.items()}


def text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)


def markdown(rows: Sequence[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns)]
    lines += [[text(row.get(column)) for column in columns] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@dataclass
class Report:
    tables: dict[str, list[Row]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def add(self, title: str, row: Row) -> None:
        self.tables.setdefault(title, []).append(row)
        log(", ".join(f"{column}: {text(value)}" for column, value in row.items()))

    def fail(self, message: str) -> None:
        self.failures.append(message)
        log(f"FAILED: {message}")

    def save(self, stem: Path) -> str:
        """Writes both files, and returns the Markdown."""
        sections = [
            f"## {title}\n\n{markdown(rows)}" for title, rows in self.tables.items() if rows
        ]
        if self.failures:
            sections.append("## Failures\n\n" + "".join(f"- {line}\n" for line in self.failures))
        page = "\n".join(sections)
        stem.with_suffix(".md").write_text(page, encoding="utf-8")
        stem.with_suffix(".json").write_text(json.dumps(self, default=vars, indent=1) + "\n")
        return page
