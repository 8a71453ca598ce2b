"""Results: the command's JSON fields as attributes, and its sentences as text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _notebook, _plots
from ._engine import UNSEEN, Scope
from ._errors import Error, reworded
from ._frames import Library, frame_of
from ._keywords import Label, Table
from ._running import run
from ._tables import Floats

Term = list[dict[str, Any]]
Witness = dict[str, Any]
Stop = Literal["done", "time", "work", "interrupt"]
MOST_PRINTED = 10


class Fields(dict[str, Any]):
    """A JSON object whose members are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class End(Fields):
    value: float
    bound: float
    witness: Witness


@dataclass(frozen=True)
class Written:
    """What is kept of an answer when it leaves the process."""

    _json: str
    _text: str
    term: list[_core.Condition] | None

    def json(self) -> str:
        return self._json

    def text(self) -> str:
        return self._text


@dataclass(frozen=True)
class Origin:
    """What was asked. The results of one call share it."""

    scope: Scope | None = None
    rows: Floats | None = None
    data: Floats | None = field(default=None, repr=False)


class Result:
    """Its attributes are the fields of the command's JSON."""

    def __init__(
        self, answer: _core.Answer | Written, origin: Origin | None = None, item: int = 0
    ) -> None:
        self._answer = answer
        self._origin = origin or Origin()
        self._item = item

    @cached_property
    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self._answer.json())
        return fields

    if not TYPE_CHECKING:  # A type checker is to know only the fields that are declared.

        def __getattr__(self, name: str) -> Any:
            key = name.removesuffix("_")
            if name.startswith("_") or key not in self._fields:
                raise AttributeError(f"this {type(self).__name__} has no field {name!r}")
            value = self._fields[key]
            if key in ("min", "max"):
                return End(value)
            if key in ("training", "held_out") and value:
                return Fields(value)
            is_table = key in ("steps", "effects", "rules", "features", "pruning_path")
            return [Fields(line) for line in value] if is_table else value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON object."""
        return dict(json.loads(json.dumps(self._fields)))

    def to_frame(self, library: Library | None = None) -> Any:
        """A pandas frame or, if only that is installed or `library` says so, a Polars one."""
        return frame_of(self._lines(), library)

    def _lines(self) -> list[dict[str, Any]]:
        return [self._line()]

    def _line(self) -> dict[str, Any]:
        line: dict[str, Any] = {}
        for name, value in self._fields.items():
            if name == "interval":
                lo, hi = value or (np.nan, np.nan)
                line |= {"lo": -np.inf if lo is None else float(lo)}
                line |= {"hi": np.inf if hi is None else float(hi)}
            elif name in ("min", "max"):
                line |= {name: value["value"], f"{name}_bound": value["bound"]}
            elif name == "term" and self._answer.term is not None:
                texts = [text for text, _ in self._described()]
                line |= {"conditions": len(texts), "term": " and ".join(texts)}
            else:
                line[name] = json.dumps(value) if isinstance(value, dict | list) else value
        return line

    def __str__(self) -> str:
        return self._answer.text().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return _notebook.sentences(str(self), getattr(self, "plot", None))

    def __getstate__(self) -> dict[str, Any]:
        answer = Written(self._answer.json(), self._answer.text(), self._answer.term)
        return {"_answer": answer, "_origin": self._origin, "_item": self._item}

    @property
    def _scope(self) -> Scope:
        assert self._origin.scope is not None
        return self._origin.scope

    @property
    def _row(self) -> list[float]:
        rows = self._origin.rows
        return [] if rows is None else rows[self._item].tolist()

    def _term(self) -> list[_core.Condition]:
        if self._answer.term is None:
            raise Error("this result has no term on the features of one model.")
        return self._answer.term

    def _described(self) -> list[tuple[str, str]]:
        """Each condition as text, with the row's value."""
        return self._scope.oracle().describe(self._term(), self._row)


class Query(Result):
    stop: Stop
    seconds: float
    calls: int
    nodes: int
    row: int
    id: str
    output: int
    margin: bool
    offset: float
    transform: str
    missing: float
    domain: str


class WithTerm(Result):
    @property
    def conditions(self) -> list[str]:
        """The term as text, which `where` takes."""
        return [text for text, _ in self._described()]

    def covers(self, rows: Table) -> NDArray[np.bool_]:
        """The mask of the rows that meet the term, and are in the domain."""
        values, term, oracle = self._scope.values(rows), self._term(), self._scope.oracle()
        return np.array(run(lambda _: oracle.covers(term, values)), np.bool_)


class Explanation(Query, WithTerm):
    prediction: float
    label: Label
    interval: list[float | None] | None
    term: Term
    minimal: bool
    keep: list[str]
    avoid: list[str]
    exists: bool | None
    witness: Witness | None
    within: float
    neighbourhood: Term
    local_term: Term
    smallest: bool
    total_weight: float
    bound: float
    sets: list[list[str]]
    complete: bool
    in_all: list[str]
    in_none: list[str]
    covered: int
    data_rows: int
    coverage: float
    most_general: bool

    def _lines(self) -> list[dict[str, Any]]:
        described = self._described() if self._answer.term is not None else []
        return [
            {"feature": entry["feature"], "condition": text, "value": value}
            for entry, (text, value) in zip(self.term or [], described, strict=True)
        ]

    def plot(self, ax: Any = None) -> Any:
        """Draws each condition as a band around the row's value, and returns matplotlib's axes."""
        values = self._scope.named(self._row)
        texts = self.conditions if self._answer.term is not None else []
        return _plots.bands(ax, self._fields, texts, values, self._scope.spans(self._origin.data))

    def _repr_html_(self) -> str:
        return _page_of([self]) or super()._repr_html_()


class Range(Query, WithTerm):
    term: Term
    min: End
    max: End
    exact: bool
    effect: list[str]
    from_: Term
    to: Term
    minus: str
    plus: str
    ratio: bool
    ratio_bounds: list[float | None]
    within_noise: bool

    def _lines(self) -> list[dict[str, Any]]:
        return [
            {"end": name, "value": end["value"], "bound": end["bound"]}
            | {f"witness.{feature}": value for feature, value in end["witness"].items()}
            for name, end in (("min", self.min), ("max", self.max))
        ]

    def plot(self, ax: Any = None) -> Any:
        return _plots.ranges(ax, [("", self.min, self.max)], "The range")


class Verdict(Query, WithTerm):
    """It is true if the claim is proven, and false if it is refuted or undecided."""

    term: Term
    interval: list[float | None] | None
    class_: Label
    holds: bool | None
    witness: Witness | None
    effect: list[str]
    from_: Term
    to: Term
    rising: bool
    minus: str
    plus: str
    ratio: bool
    other: Witness | None
    value: float | None
    bound: float | None
    sides: list[float] | None
    worst: bool

    def __bool__(self) -> bool:
        return self.holds is True


class Effects(WithTerm):
    effects: list[Fields]
    """The range of each feature's effect, the greatest first."""

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return {"effects": [json.loads(line) for line in self._answer.json().splitlines()]}

    def __str__(self) -> str:
        ranking, _, hint = super().__str__().rpartition("\n")
        return f"{ranking}\n{reworded(hint)}"

    def _lines(self) -> list[dict[str, Any]]:
        return [
            {"feature": it["effect"][0], "max": it["max"]["value"]}
            | {"max_bound": it["max"]["bound"], "within_noise": it["within_noise"]}
            for it in self.effects
        ]

    def plot(self, ax: Any = None) -> Any:
        lines = [(it["effect"][0], it["min"], it["max"]) for it in self.effects]
        return _plots.ranges(ax, lines, "How far one feature alone can move it")


class Counterfactual(Query):
    witness: Witness | None
    changed: list[str]
    prediction: float | None
    label: Label | None
    interval: list[float | None] | None
    class_: Label
    leave: bool
    cost: str
    distance: float | None
    scales: dict[str, float]
    bound: float | None
    optimal: bool

    def _lines(self) -> list[dict[str, Any]]:
        before, after = self._scope.named(self._row), self.witness or {}
        return [
            {"feature": name, "before": before[name], "after": value}
            for name, value in after.items()
            if name in self.changed or (value != before[name] and before[name] != UNSEEN)
        ]

    def plot(self, ax: Any = None) -> Any:
        return _plots.moves(ax, self._fields, self._lines(), self._scope.spans(self._origin.data))


class Tradeoff(Query):
    prediction: float
    steps: list[Fields]

    def _lines(self) -> list[dict[str, Any]]:
        return [
            {"kept": len(step["features"]), "features": ", ".join(step["features"])}
            | {name: step[name] for name in ("min", "max", "exact", "best")}
            for step in self.steps
        ]

    def plot(self, ax: Any = None) -> Any:
        return _plots.narrowing(ax, self.prediction, self.steps)


class SignOff(Result):
    """It is true if every rule is proven."""

    holds: bool | None
    rules: list[Fields]
    model: dict[str, str]
    time: str

    def __init__(self, answer: _core.Answer, page: str) -> None:
        super().__init__(answer)
        self._page = page

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_page": self._page}

    def __bool__(self) -> bool:
        return self.holds is True

    def _lines(self) -> list[dict[str, Any]]:
        return [{name: rule[name] for name in ("name", "line", "holds")} for rule in self.rules]

    def _repr_html_(self) -> str:
        return _notebook.framed(self._page, 3 * len(self.rules))


class Finding(Result):
    """The checker's word on one claim. It is true if the claim is verified."""

    verified: bool
    fault: str | None
    id: str
    row: int
    term: Term
    interval: list[float | None] | None
    class_: Label
    holds: bool | None
    minimal: bool
    examples: list[dict[str, Any]]
    left_out: list[str]

    def __bool__(self) -> bool:
        return self.verified


class Summary(Result):
    """What a model is made of, or what fit() learned."""

    trees: int
    leaves: int
    depth: int
    features: list[Fields]
    classes: list[Label]
    origin: str
    outputs: int
    link: str
    transform: str
    missing: float
    target: str
    task: str
    learner: str
    alpha: float
    training: Fields
    held_out: Fields | None
    pruning_path: list[Fields]

    def _lines(self) -> list[dict[str, Any]]:
        return [
            {name: value for name, value in feature.items() if name != "labels"}
            for feature in self.features
        ]


Kind = TypeVar("Kind", bound=Result)


class Results(Sequence[Kind], Generic[Kind]):
    """The results of many rows, in the rows' order."""

    def __init__(self, results: list[Kind], index: Any = None) -> None:
        self._results = results
        self._index = index

    def __len__(self) -> int:
        return len(self._results)

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._results)

    @overload
    def __getitem__(self, at: int) -> Kind: ...
    @overload
    def __getitem__(self, at: slice) -> "Results[Kind]": ...
    def __getitem__(self, at: int | slice) -> "Kind | Results[Kind]":
        if isinstance(at, slice):
            return Results(self._results[at], None if self._index is None else self._index[at])
        return self._results[at]

    def to_frame(self, library: Library | None = None) -> Any:
        """A line for each result. A pandas frame gets the index of the rows."""
        return frame_of([result._line() for result in self], library, self._index)

    def plot(self, ax: Any = None) -> Any:
        """Draws how often each feature is in a term or, for counterfactuals, is changed."""
        named = [_features_in(result._fields) for result in self]
        return _plots.shares(ax, named)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self)) or "No rows."

    def __repr__(self) -> str:
        more = len(self) - MOST_PRINTED
        return str(self[:MOST_PRINTED]) + (f"\n\n... and {more} more." if more > 0 else "")

    def _repr_html_(self) -> str:
        more = len(self) - MOST_PRINTED
        page = _page_of(self._results[:MOST_PRINTED])
        if page is None:
            return _notebook.sentences(repr(self), None)
        return page + (f"<p>... and {more} more.</p>" if more > 0 else "")

    def _adopted_by(self, scope: Scope | None, data: Floats | None) -> "Results[Kind]":
        """Results travel between machines without their model."""
        if self._results:
            origin = replace(self._results[0]._origin, scope=scope, data=data)
            for result in self:
                result._origin = origin
        return self


class Findings(Results[Finding]):
    """The checker's word on each claim of a certificate. It is true if all are verified."""

    def __init__(self, findings: list[Finding], summary: str) -> None:
        super().__init__(findings)
        self._summary = summary.rstrip()

    def __bool__(self) -> bool:
        return all(self)

    def __str__(self) -> str:
        return f"{super().__str__()}\n\n{self._summary}"

    def __repr__(self) -> str:
        return self._summary


def _features_in(fields: Mapping[str, Any]) -> list[str]:
    if "steps" in fields:
        return list(fields["steps"][-1]["features"])
    term = fields.get("local_term", fields.get("term"))
    return list(fields.get("changed") or [entry["feature"] for entry in term or []])


def _page_of(results: Sequence[Result]) -> str | None:
    """The library's page, for explanations that have not left the process."""
    answers = [it._answer for it in results if isinstance(it._answer, _core.Answer)]
    if not results or len(answers) < len(results) or not isinstance(results[0], Explanation):
        return None
    scope, data = results[0]._scope, results[0]._origin.data
    page = run(lambda watch: _core.page(scope.oracle(), answers, scope.name, data, None, watch))
    return _notebook.framed(page, sum(len(answer.term or []) for answer in answers))
