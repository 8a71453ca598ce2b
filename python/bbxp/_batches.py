"""One question for each row of a table."""

from dataclasses import dataclass, replace
from typing import Any, Generic

from . import _core
from ._engine import Rows, Scope
from ._errors import RowsError, reworded
from ._keywords import Table, Words
from ._result import Kind, Origin
from ._results import Counterfactual, Explanation, Range
from ._running import Progress, run
from ._sequences import Results
from ._tables import Floats


@dataclass(frozen=True)
class Outcome(Generic[Kind]):
    results: Results[Kind]
    failures: dict[int, str]
    notices: list[str]
    is_one_row: bool = False

    def value(self) -> Any:
        """The result of one row, or those of many."""
        if not self.failures:
            return self.results[0] if self.is_one_row else self.results
        row, cause = next(iter(self.failures.items()))
        more = len(self.failures) - 1
        tail = (
            f" ({more} more {'row has' if more == 1 else 'rows have'} no answer.)" if more else ""
        )
        error = RowsError(f"row {row}: {cause}{tail}")
        error.results, error.failures = self.results, self.failures
        raise error


@dataclass(frozen=True)
class Question(Generic[Kind]):
    """All but the rows. It can be sent to another machine."""

    kind: type[Kind]
    words: Words
    is_about_class: bool = False
    offset: Any = None
    id_column: str | None = None
    data: Floats | None = None

    def answer(
        self, scope: Scope, table: Table, progress: Progress = False, first: int = 0
    ) -> Outcome[Kind]:
        notices: list[str] = []
        rows = scope.read(table, notices, self.offset, self.id_column, first)
        scope = replace(scope, names=rows.names).about(self.is_about_class)
        oracle = scope.oracle()
        batch = _core.Batch(rows.values, rows.offsets, rows.ids, first, rows.booleans)
        origin, watch = Origin(scope, rows.values, self.data), _core.Watch()
        answers = run(
            lambda own: self._ask(oracle, batch, own),
            len(rows.values),
            progress,
            watch,
            salvage=lambda begun: self._sorted(begun, origin, rows, first)[0],
        )
        notices += map(reworded, watch.notices())
        return Outcome(*self._sorted(answers, origin, rows, first), notices, rows.is_one_row)

    def _ask(
        self, oracle: _core.Oracle, batch: _core.Batch, watch: _core.Watch
    ) -> list[_core.Answer]:
        kind: type = self.kind
        if kind is Explanation:
            return _core.explain(oracle, batch, self.words, self.data, watch)
        if kind is Range:
            return _core.range(oracle, batch, self.words, watch)
        if kind is Counterfactual:
            return _core.counterfactual(oracle, batch, self.words, self.data, watch)
        return _core.tradeoff(oracle, batch, self.words, watch)

    def _sorted(
        self, answers: list[_core.Answer], origin: Origin, rows: Rows, first: int
    ) -> tuple[Results[Kind], dict[int, str]]:
        good = [item for item, answer in enumerate(answers) if not answer.error]
        results = [self.kind(answers[item], origin, item) for item in good]
        failures = {first + item: reworded(it.error) for item, it in enumerate(answers) if it.error}
        has_index = rows.index is not None and not rows.is_one_row
        return Results(results, rows.index[good] if has_index else None), failures
