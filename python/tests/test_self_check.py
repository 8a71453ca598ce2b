"""A live model that predicts otherwise than bbxp reads it is an error, and no other is."""

import os
import pickle
from typing import Any

import bbxp
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestRegressor
from support import NUMBERS, classes_of, people, python

FRAME, TARGET = people()
ROWS = FRAME[NUMBERS]


def forest_that(change: Any) -> Any:
    """Its predict() passes the rows through `change` first, which no reader can see."""
    model = RandomForestRegressor(5, max_depth=5, random_state=0).fit(ROWS, TARGET)
    plain, model.calls = model.predict, []

    def predict(rows: Any) -> Any:
        model.calls.append(len(rows))
        return plain(change(rows))

    model.predict = predict
    return model


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows.fillna(1e9), "missing value"),
        (lambda rows: rows * (1 + 3e-7), "a setting or a step"),
    ],
)
def test_probes_find_a_difference_at_loading(change: Any, cause: str) -> None:
    model = forest_that(change)
    shown = r"predict\(\) gives [\d.]+, and bbxp gives [\d.]+:\n  \{'age': "
    with pytest.raises(bbxp.Error, match=f"(?s){shown}.*{cause}.*self_check=False"):
        bbxp.Explainer(model)
    model.calls.clear()
    bbxp.Explainer(model, self_check=False).predict(ROWS)
    assert not model.calls


def test_probabilities_are_compared_where_the_classes_agree() -> None:
    model = GradientBoostingClassifier(n_estimators=3).fit(
        ROWS.fillna(0), classes_of(TARGET, [0, 1])
    )
    plain = model.predict_proba
    model.predict_proba = lambda rows: plain(rows) ** 1.001
    with pytest.raises(bbxp.Error, match=r"predict_proba\(\) gives"):
        bbxp.Explainer(model)


def shifts_narrow_columns(rows: pd.DataFrame) -> pd.DataFrame:
    return rows + 1 if (rows.dtypes == np.float32).all() else rows


def test_each_form_of_rows_is_checked_once() -> None:
    model = forest_that(shifts_narrow_columns)
    explainer = bbxp.Explainer(model)
    for rows in ROWS[:1], ROWS[1:2], ROWS, ROWS[::-1]:
        explainer.predict(rows)
    assert len(model.calls) == 3  # The probes, the first row, and the first large table.
    for query in explainer.predict, explainer.explain:
        with pytest.raises(bbxp.Error, match=r'(?s)For row \d+, .*astype\("float64"\)'):
            query(ROWS.astype(np.float32))


def test_a_dask_frame_is_checked_before_it_is_sent() -> None:
    frame = pytest.importorskip("dask.dataframe").from_pandas(ROWS.astype(np.float32), 2)
    with pytest.raises(bbxp.Error, match="does not agree"):
        bbxp.Explainer(forest_that(shifts_narrow_columns)).explain(frame)


def test_later_training_is_no_mismatch() -> None:
    model = RandomForestRegressor(3, max_depth=3).fit(ROWS, TARGET)
    before, explainer = model.predict(ROWS), bbxp.Explainer(model)
    model.fit(ROWS, -TARGET)
    with pytest.warns(bbxp.Notice, match="has changed"):
        np.testing.assert_array_equal(explainer.predict(ROWS), before)


def test_a_pickle_needs_no_framework(tmp_path: Any) -> None:
    model = RandomForestRegressor(3, max_depth=3).fit(ROWS, TARGET)
    (tmp_path / "it").write_bytes(pickle.dumps(bbxp.Explainer(model)))
    code = f"""
import pickle, sys
sys.modules["sklearn"] = None
explainer = pickle.load(open({str(tmp_path / "it")!r}, "rb"))
print(explainer.predict([{ROWS.fillna(0).iloc[0].tolist()}])[0])
"""
    assert float(python(code).communicate()[0]) == model.predict(ROWS.fillna(0))[0]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_does_not_call_the_framework() -> None:
    model = forest_that(lambda rows: rows)
    explainer = bbxp.Explainer(model)
    if (child := os.fork()) == 0:
        try:
            explainer.predict(ROWS)
        finally:
            os._exit(len(model.calls))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1
