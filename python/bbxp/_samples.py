"""A few of the user's rows, in the container and the types that they came in."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._cells import Feature
from ._rows import Reader
from ._tables import Columns, Floats, library_of

MOST_SEARCHED = 10_000


def form_of(table: Any, columns: Columns, positions: list[int]) -> Hashable:
    """Tables of one form are read in one way, by bbxp and by a framework."""
    used = (columns.columns[at] for at in positions)
    form: tuple[object, ...] = (
        type(table),
        getattr(table, "dtype", None),
        tuple((it.values.dtype, it.is_extension, hash(tuple(it.categories or ()))) for it in used),
    )
    return form


def chosen_rows(rows: Floats, features: Sequence[Feature], count: int) -> NDArray[np.intp]:
    """Rows from all over the table, and as many again with each gap and each category."""
    searched = rows[:MOST_SEARCHED]
    telling = [np.isnan(searched).argmax(axis=0)]
    for at, feature in enumerate(features):
        if feature.kind == "categorical":
            telling.append(np.unique(searched[:, at], return_index=True)[1])
    spread = np.linspace(0, len(rows) - 1, count).astype(np.intp)
    return np.union1d(spread, np.unique(np.concatenate(telling))[:count])


def sample_of(
    table: Any, columns: Columns, positions: list[int], chosen: NDArray[np.intp], reader: Reader
) -> Any:
    """With the model's columns in its order. None for a form that no framework takes."""
    library, rows = library_of(table), chosen.tolist()
    if columns.is_one_row:
        return np.asarray(table)[None] if columns.is_array and library == "" else None
    if library in ("xgboost", "catboost"):
        return table.slice(rows)
    if library == "scipy":
        return table.tocsr()[rows].asformat(table.format)
    if columns.names is None and library == "":
        return table[rows] if isinstance(table, np.ndarray) else [table[row] for row in rows]

    # A pipeline also wants the columns that it drops.
    names = columns.names or []
    if reader.habits.columns and set(reader.habits.columns) <= set(names):
        positions = [names.index(name) for name in reader.habits.columns]
    if library == "pandas":
        return table.iloc[rows, positions]
    # LightGBM ends the process on an Arrow column that holds anything but plain numbers.
    holds_numbers = all(columns.columns[at].holds_numbers for at in positions)
    if library == "polars" and (holds_numbers or reader.framework != "LightGBM"):
        return table[rows, positions]
    if hasattr(table, "column_names"):
        sample = table.select(positions).take(rows)
        is_plain = holds_numbers and not any(
            hasattr(kind, "index_type") for kind in sample.schema.types
        )
        return sample if is_plain or reader.framework != "LightGBM" else None
    return None
