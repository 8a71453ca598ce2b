"""The steps of explore."""

from collections.abc import Sequence
from typing import Literal

from . import _core
from ._errors import Error
from ._keywords import Conditions, Label
from ._options import given, text_of, texts_of, words_of
from ._result import Fields, Origin, Query, Term, WithTerm, Witness
from ._running import Progress, run

Side = Literal["up", "down"]


class Step(Query, WithTerm):
    """Where a dialogue stands. It is true if the conditions are proven to keep the target."""

    command: str
    term: Term
    interval: list[float | None] | None
    class_: Label
    holds: bool | None
    minimal: bool
    min: float | None
    max: float | None
    exact: bool | None
    witness: Witness | None
    min_witness: Witness
    max_witness: Witness
    drops: list[Fields]

    def __bool__(self) -> bool:
        return self.holds is True


class Dialogue:
    """Conditions on one row, which change step by step. A step that fails changes nothing."""

    def __init__(self, steps: _core.Dialogue, origin: Origin, progress: Progress) -> None:
        self._steps = steps
        self._origin = origin
        self._progress = progress

    def __repr__(self) -> str:
        return str(self.show())

    def do(self, command: str) -> Step:
        """Obeys a line as `bbxp explore` takes it."""
        answer = run(lambda watch: self._steps.obey(command, watch), progress=self._progress)
        if answer is None:
            raise Error(f"{command!r} asks nothing.")
        return Step(answer, self._origin)

    def show(self) -> Step:
        """The conditions, and what they guarantee."""
        return self.do("show")

    def drop(self, feature: str) -> Step:
        return self.do(f"drop {feature}")

    def restore(self, feature: str) -> Step:
        """Brings back its first condition or, if it had none, holds it as in the row."""
        return self.do(f"restore {feature}")

    def widen(self, what: str, side: Side | None = None, by: int | None = None) -> Step:
        """Moves a feature's bounds out by so many thresholds, or admits a condition too."""
        return self.do(f"widen {what} {side or ''} {'' if by is None else text_of(by)}")

    def narrow(self, what: str, side: Side | None = None, by: int | None = None) -> Step:
        """Moves a feature's bounds towards the row, or requires a condition too."""
        return self.do(f"narrow {what} {side or ''} {'' if by is None else text_of(by)}")

    def set(self, conditions: Conditions) -> Step:
        """Replaces the conditions on their features."""
        return self.do("set " + " and ".join(texts_of(conditions)))

    def target(self, **keyword: Label | Sequence[float | None]) -> Step:
        """Replaces the target, as one keyword of explore() gives it: `at_least=5`."""
        words = words_of("explore", given("explore", keyword))
        if len(words) != 1:
            raise Error("target() takes one keyword, with one value.")
        return self.do(f"{words[0][0].replace('_', '-')} {words[0][1]}")

    def explain(self) -> Step:
        """Finds minimal conditions for the present target."""
        return self.do("explain")

    def range(self) -> Step:
        """The range, searched for again if it was cut short."""
        return self.do("range")

    def cheapest(self) -> Step:
        """Its `drops` has the range without each condition, best first."""
        return self.do("cheapest")

    def witness(self) -> Step:
        """A nearby row that leaves the target, or else the rows at the ends of the range."""
        return self.do("witness")

    def undo(self) -> Step:
        return self.do("undo")
