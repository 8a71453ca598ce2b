"""The keywords of the queries, and the command's flags that they stand for."""

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypedDict

import numpy as np

from . import _core
from ._errors import Error
from ._running import Progress

if TYPE_CHECKING:
    from ._domain import Domain

Path = str | os.PathLike[str]
Names = str | Iterable[str]
Conditions = str | Iterable[str]
Label = str | int | float | bool
Table = Any
"""A pandas or Polars frame, an array, a mapping of columns, a CSV file, or one row."""
Words = list[tuple[str, str]]


class Series(Protocol):
    @property
    def name(self) -> Any: ...
    def to_list(self) -> list[Any]: ...


OneRow = Series | Mapping[str, str | float | None] | Sequence[str | float | None]


class Running(TypedDict, total=False):
    threads: int
    time_limit: float
    work_limit: int
    progress: Progress


class Setting(Running, total=False):
    domain: "Domain | Path | None"
    output: int | None
    margin: bool
    offset: float | str | Iterable[float] | None


class GivenInterval(TypedDict, total=False):
    interval: Sequence[float | None]
    at_least: float
    at_most: float


class IntervalFromRow(TypedDict, total=False):
    tolerance: float | str
    cutoff: float | Iterable[float]
    radius: float


class OnRows(Setting, total=False):
    id: str
    certificate: Path


class Comparing(TypedDict, total=False):
    where: Conditions
    effect: Names
    from_: Conditions
    to: Conditions
    minus: Any
    plus: Any
    ratio: bool


class Explain(OnRows, GivenInterval, IntervalFromRow, total=False):
    order: Literal["auto", "input"]
    smallest: bool
    weight: Mapping[str, float]
    all: bool | int
    keep: Names
    avoid: Names
    data: Table
    most_general: bool
    within: float | str
    html: Path


class Range(OnRows, Comparing, total=False):
    keep: Names
    free: Names


class Check(Setting, GivenInterval, Comparing, total=False):
    certificate: Path
    class_: Label
    increasing: str
    decreasing: str


class Effects(Setting, total=False):
    certificate: Path
    where: Conditions
    ratio: bool


class Counterfactual(OnRows, GivenInterval, IntervalFromRow, total=False):
    class_: Label
    leave: bool
    where: Conditions
    keep: Names
    only_up: Names
    only_down: Names
    no_missing: bool
    cost: Literal["features", "distance"]
    data: Table


class Tradeoff(OnRows, total=False):
    max_features: int
    best: bool


class Rules(Running, total=False):
    domain: "Domain | Path | None"
    offset: float
    models: Mapping[str, Any]
    certificate: Path
    json: Path
    junit: Path
    html: Path


class Fit(TypedDict, total=False):
    task: Literal["regression", "classification"]
    ignore: Names
    numerical: Names
    categorical: Names
    boolean: Names
    missing: float
    learner: Literal["boosting", "tree"]
    max_depth: int
    min_split: int
    min_leaf: int
    min_improvement: float
    criterion: Literal["squared-error", "gini", "entropy"]
    alpha: float | Literal["cv"]
    folds: int
    pruning_path: bool
    surrogates: bool | int
    rounds: int
    learning_rate: float
    max_leaves: int
    subsample: float
    early_stopping: int
    validation: float
    holdout: float
    no_refit: bool
    seed: int
    threads: int
    progress: Progress


_SWITCHES = {
    "codes",
    "html",
    "smallest",
    "most_general",
    "best",
    "leave",
    "no_missing",
    "pruning_path",
    "no_refit",
}
_NO_KEYWORDS = {
    "rules": "Call rules().",
    "effects": "Call effects().",
    "row": "Give only that row.",
    "as_rows": "Each new row is a result's `witness`.",
    "format": "Use print(), to_dict() or to_frame() on the result.",
}
_COUNT_IS_OPTIONAL = {"all", "surrogates"}
_REPEATABLE = {"where", "keep", "free", "avoid", "only_up", "only_down", "cutoff"} | {
    "labelled",
    "ignore",
    "numerical",
    "categorical",
    "boolean",
}


def given(keywords: Mapping[str, Any], known: Any, function: str) -> dict[str, Any]:
    """The keywords that are not None. One that `known` lacks is a TypeError, as in any call."""
    for name in keywords:
        if name not in known.__optional_keys__:
            nearest = _core.suggest_nearest(name, sorted(known.__optional_keys__))
            hint = _NO_KEYWORDS.get(name, nearest)
            raise TypeError(f"{function}() has no keyword {name!r}. {hint}")
    return {name: value for name, value in keywords.items() if value is not None}


def text_of(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Integral):
        return str(int(value))
    return repr(float(value)) if isinstance(value, Real) else str(value)


def texts_of(value: Any) -> list[str]:
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    return [text_of(item) for item in ([value] if is_one else value)]


def words_of(keywords: Mapping[str, Any]) -> Words:
    words = []
    for name, value in keywords.items():
        flag = f"--{name.removesuffix('_').replace('_', '-')}"
        words += [(flag, text) for text in _flag_texts(name, value)]
    return words


def _flag_texts(name: str, value: Any) -> list[str]:
    if name in _SWITCHES or (name in _COUNT_IS_OPTIONAL and isinstance(value, bool)):
        return [""] if value else []
    if name in _REPEATABLE:
        return texts_of(value)
    if name == "weight":
        if not hasattr(value, "keys"):
            raise Error('`weight` takes a mapping. Write it as in {"age": 2.5}.')
        return [f"{feature}={text_of(weight)}" for feature, weight in dict(value).items()]
    if name == "interval" and not isinstance(value, str):
        if not isinstance(value, Iterable) or len(ends := list(value)) != 2:
            raise Error("`interval` takes two numbers. Write it as in (100, 250.5).")
        lo, hi = ends
        return [f"{'-inf' if lo is None else text_of(lo)},{'inf' if hi is None else text_of(hi)}"]
    return [text_of(value)]
