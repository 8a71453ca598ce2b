"""Matches a table's columns to a model's features, and turns its cells into the trees' numbers."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Number
from typing import Any

import numpy as np

from . import _core
from ._errors import Error
from ._tables import Column, Columns, Floats, columns_of, label_text, library_of

MOST_NOTICES = 20


@dataclass(frozen=True)
class Habits:
    """How a live model reads tables, beyond what a model file can say."""

    columns: list[str] | None = None
    """All that it takes, if the features are only some of them."""
    absent: float | None = 0.0
    """What an entry that a sparse matrix leaves out means. None if that is not known."""
    category_lists: list[list[Any]] | None = None
    """LightGBM's labels for the category columns of a frame, in their order."""
    rescales: bool = False
    """It does arithmetic on its inputs, in their own precision."""


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str = "numerical"
    labels: list[str] = field(default_factory=list)
    label_type: str = "text"
    unseen: str = "error"
    never_missing: bool = False

    @classmethod
    def all_in(cls, header: Mapping[str, Any]) -> list["Feature"]:
        return [
            cls(**{"name": f"f{at}"} | ({"kind": "categorical"} if "labels" in it else {}) | it)
            for at, it in enumerate(header["features"])
        ]


def typed_label(text: str, label_type: str) -> Any:
    if label_type == "boolean":
        return text.lower() not in ("false", "0")
    if label_type == "text":
        return text
    return int(text) if text.lstrip("-").isdigit() else float(text)


class Reader:
    def __init__(self, model: _core.Model, habits: Habits) -> None:
        self.header: dict[str, Any] = json.loads(model.header())
        self.features = Feature.all_in(self.header)
        self.has_names = any("name" in entry for entry in self.header["features"])
        self.framework: str = re.split(r"\W", self.header.get("origin", ""))[0]
        self.habits = habits

    def columns(self, table: Any) -> Columns:
        if library_of(table) == "scipy":
            if self.habits.absent is None:
                raise Error("this pipeline is explained for dense rows. Call toarray() first.")
            return columns_of(dense(table, self.habits.absent))
        if self.framework == "LightGBM" and isinstance(table, np.ndarray):
            is_narrowed = table.dtype.kind in "iu"
            return columns_of(table.astype(np.float32) if is_narrowed else table)
        return columns_of(table)

    def positions(
        self, table: Columns, carried: list[int], names: Sequence[str] | None
    ) -> list[int]:
        """The column of each feature. Those in `carried` are features only if named so."""
        wanted = list(names or (feature.name for feature in self.features))
        if table.names is not None and (self.has_names or names or set(wanted) <= set(table.names)):
            return _positions_by_name(wanted, table.names)
        spare = [at for at in range(len(table.columns)) if at not in carried]
        if self.habits.columns and len(spare) == len(self.habits.columns):
            return [spare[self.habits.columns.index(name)] for name in wanted]
        if len(spare) != len(self.habits.columns or wanted):
            raise Error(
                f"the rows have {len(spare)} columns, and the model takes "
                f"{len(self.habits.columns or wanted)}. Without names on both sides, they are "
                "matched by position."
            )
        return spare

    def values(
        self,
        table: Columns,
        positions: list[int],
        domain_labels: Mapping[int, Mapping[str, int]],
        notices: list[str],
        first: int = 0,
    ) -> Floats:
        rows = np.empty((table.height, len(positions)))
        lists = self._category_lists(table, positions)
        for at, (feature, position) in enumerate(zip(self.features, positions, strict=True)):
            column = table.columns[position]
            cells = Cells(feature, domain_labels.get(at, {}), notices)
            if feature.labels and "missing" in self.header:
                missing = float(self.header["missing"])
                cells.codes = dict.fromkeys((missing, label_text(missing)), np.nan) | cells.codes
            if column.categories is not None and not cells.codes:
                column = self._as_framework_reads(feature, column, lists.get(position), notices)
            rows[:, at] = cells.read(column, first)
            if self.habits.rescales and column.values.dtype == np.float32:
                notices.append(
                    "the pipeline would scale 32-bit columns in 32 bits. Results are for the same "
                    "rows in 64 bits, and can differ from its own at a threshold."
                )
        return rows

    def _category_lists(self, table: Columns, positions: list[int]) -> dict[int, list[Any]]:
        owners = [at for at in positions if table.columns[at].categories is not None]
        lists = self.habits.category_lists or []
        return dict(zip(owners, lists, strict=True)) if len(owners) == len(lists) else {}

    def _as_framework_reads(
        self, feature: Feature, column: Column, labels: list[Any] | None, notices: list[str]
    ) -> Column:
        """XGBoost and LightGBM take the codes of a category column, and the others its values."""
        if self.framework not in ("XGBoost", "LightGBM"):
            return column
        if labels is None:
            labels = column.categories or []
            notices.append(
                f'the model has no labels for "{feature.name}", so the codes of its column are '
                "used. Its categories must be in the order that they had in training."
            )
        codes = {label: float(code) for code, label in enumerate(labels)}
        distinct, places = column.distinct()
        return Column(np.array([codes.get(cell, np.nan) for cell in distinct])[places])


class Cells:
    """Reads the cells of one feature."""

    def __init__(self, feature: Feature, domain: Mapping[str, int], notices: list[str]) -> None:
        self.feature = feature
        self.notices = notices
        self.codes: dict[Any, float] = {text: code for code, text in enumerate(feature.labels)}
        for text, code in list(self.codes.items()):
            self.codes[typed_label(text, feature.label_type)] = code
        self.codes = self.codes or dict(domain)
        # Codes may stand for a domain's labels, unless they could be taken for them.
        self.takes_numbers = not feature.labels and not any(map(_is_number, domain))

    def read(self, column: Column, first: int = 0) -> Floats:
        if column.holds_numbers and self.takes_numbers:
            return column.values.astype(np.float64)
        if column.values.dtype.kind in "mMc":
            raise Error(
                f'"{self.feature.name}" holds {column.values.dtype}. Convert it to numbers.'
            )
        distinct, places = column.distinct()
        numbers = np.empty(len(distinct))
        for place, cell in enumerate(distinct):
            try:
                numbers[place] = self._number(cell)
            except Error as error:
                row = first + int(np.argmax(places == place))
                raise Error(f'row {row}, column "{self.feature.name}": {error}') from None
        return numbers[places]

    def _number(self, cell: Any) -> float:
        if cell is None:
            return np.nan
        code = self.codes.get(cell, self.codes.get(label_text(cell)))
        if code is not None:
            return code
        if self.takes_numbers and (isinstance(cell, Number | np.bool_) or _is_number(cell)):
            return float(cell)
        if not self.codes:
            raise Error(f"{cell!r} is not a number, and the model has no labels for this feature.")
        labels = [label for label in self.codes if isinstance(label, str)]
        owner = "model" if self.feature.labels else "domain"
        cause = f"{cell!r} is none of the {owner}'s labels"
        if self.feature.unseen == "error" or not self.feature.labels:
            raise Error(f"{cause}. {_core.suggest_nearest(label_text(cell), labels)}")
        as_missing = self.feature.unseen == "missing"
        if len(self.notices) < MOST_NOTICES:
            self.notices.append(
                f'column "{self.feature.name}": {cause}, so it '
                f"{'counts as missing' if as_missing else 'fails every test'}. "
                f"{_core.suggest_nearest(label_text(cell), labels)}"
            )
        return np.nan if as_missing else len(self.feature.labels)


def dense(matrix: Any, absent: float) -> Floats:
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    array = np.full(entries.shape, absent)
    array[(entries.col,) if array.ndim == 1 else (entries.row, entries.col)] = entries.data
    return array


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError):
        return False
    return isinstance(cell, str) and "_" not in cell


def _positions_by_name(wanted: list[str], names: list[str]) -> list[int]:
    matches = _core.match_names(wanted, names)
    taken = {found[0] for found in matches if found}
    for name, found in zip(wanted, matches, strict=True):
        if len(found) > 1:
            raise Error(f'several columns match the feature "{name}". Keep one.')
        if not found:
            unused = [other for at, other in enumerate(names) if at not in taken]
            remedy = _core.suggest_nearest(name, unused) or "Add it to the table."
            raise Error(f'no column matches the feature "{name}". {remedy}')
    if len(taken) < len(wanted):
        raise Error("a column matches two features. Give each a column with its exact name.")
    return [found[0] for found in matches]
