"""Rows in every form give the same answers, and a doubtful form gives an error."""

from pathlib import Path
from typing import Any

import bbxp
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor
from support import EXAMPLES, people

pl = pytest.importorskip("polars")

FRAME, TARGET = people(60)
FRAME["rich"] = FRAME["income"] > 900


@pytest.fixture(scope="module")
def mixed() -> bbxp.Explainer:
    return bbxp.fit(FRAME, TARGET, learner="tree", holdout=0)


def as_polars(frame: pd.DataFrame) -> Any:
    return pl.DataFrame(frame.astype(object).where(frame.notna(), None).to_dict("list"))


FORMS = {
    "reordered, with more": lambda frame: frame[frame.columns[::-1]].assign(extra="x"),
    "other spellings": lambda frame: frame.rename(columns=lambda it: it.upper().replace(" ", "_")),
    "nullable": lambda frame: frame.convert_dtypes(),
    "categories": lambda frame: frame.astype({"city": "category", "visits": "category"}),
    "objects": lambda frame: frame.astype(object),
    "numbered": lambda frame: pd.DataFrame(frame.to_numpy()),
    "array": lambda frame: frame.to_numpy(),
    "lists": lambda frame: frame.to_numpy().tolist(),
    "mapping": lambda frame: frame.to_dict("list"),
    "records": lambda frame: frame.to_dict("records"),
    "fields": lambda frame: frame[frame.columns[::-1]].to_records(),
    "arrow": lambda frame: pytest.importorskip("pyarrow").table(frame[frame.columns[::-1]]),
    "polars": as_polars,
    "polars categories": lambda frame: as_polars(frame).cast(
        {"city": pl.Categorical, "visits": pl.Int8}
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_in_another_form(mixed: bbxp.Explainer, form: str) -> None:
    # The tree has a leaf for each row, so any cell that is misread shows.
    np.testing.assert_allclose(mixed.predict(FORMS[form](FRAME)), TARGET)


def test_a_file_of_rows(mixed: bbxp.Explainer, tmp_path: Path) -> None:
    FRAME.to_csv(tmp_path / "rows.csv", sep=";", decimal=",")
    np.testing.assert_allclose(mixed.predict(tmp_path / "rows.csv"), TARGET)


def test_one_row_gives_one_result_and_a_table_gives_many(mixed: bbxp.Explainer) -> None:
    row = FRAME.iloc[3]
    (expected,) = mixed.explain(FRAME[3:4])
    for form in (row, row.to_dict(), row.tolist(), row.to_numpy(), as_polars(FRAME).row(3)):
        assert mixed.explain(form).term == expected.term
    assert len(mixed.explain(FRAME[:0])) == len(mixed.predict(FRAME[:0])) == 0


def test_a_model_without_names_takes_those_of_the_frame() -> None:
    frame = FRAME[["age", "debt ratio"]]
    model = DecisionTreeRegressor(max_depth=4).fit(frame.to_numpy(), TARGET)
    explainer = bbxp.Explainer(model)
    result = explainer.explain(frame.iloc[0], tolerance=0)
    assert [entry["feature"] for entry in result.term] == list(frame)
    assert result.covers(frame[frame.columns[::-1]]).tolist() == result.covers(frame).tolist()
    assert explainer.explain(frame.to_numpy()[0], tolerance=0).term[0]["feature"] == "f0"
    assert bbxp.Explainer(model, names=frame.columns).range(where="age > 30").exact


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ({"incme": 1, "status": "employed", "married": 1}, 'feature "income".*"incme"'),
        ([1, "employed"], "2 columns, and the model takes 3"),
        ([[1, "employed", 1], [1, "employd", 1]], 'row 1, column "status".*"employed"'),
        ([1, 0, 1], "0 is none of the model's labels"),
        (["1,5", "employed", 1], "'1,5' is not a number"),
        ([None, "employed", 1], "is missing"),
        ([1, "employed", 2], "0 or 1"),
        ([[1, "employed", 1], [1]], "differ in length"),
        (np.zeros((1, 1, 3)), "no table"),
        ({"income": pd.to_datetime(["2020"]), "status": ["employed"], "married": [1]}, "datetime"),
        (
            pd.DataFrame(
                [[1, 1, "employed", 1]], columns=["income", "income", "status", "married"]
            ),
            "several",
        ),
        (pl.DataFrame({"income": [1]}).lazy(), "collect"),
        (
            pd.DataFrame(
                {"income": [pd.Timestamp(0, tz="UTC")], "status": "employed", "married": 1}
            ),
            "datetime",
        ),
        (
            type("OtherFrame", (list,), {"columns": []})([[1, "employed", 1]]),
            "OtherFrame is not read",
        ),
        (EXAMPLES / "no-such.csv", "no-such.csv"),
    ],
)
def test_bad_rows_are_refused_with_their_place(loan: bbxp.Explainer, rows: Any, cause: str) -> None:
    for query in (loan.explain, loan.predict):
        with pytest.raises(bbxp.Error, match=cause):
            query(rows)


def test_the_conditions_of_a_model_without_names_paste_back() -> None:
    frame = FRAME[["age", "debt ratio"]]
    model = DecisionTreeRegressor(max_depth=4).fit(frame.to_numpy(), TARGET)
    for names in ["age", "debt ratio"], ["f1", "f2"]:
        explainer = bbxp.Explainer(model)
        why = explainer.explain(frame.set_axis(names, axis=1).iloc[0], tolerance=0)
        assert explainer.range(where=why.conditions).max.value == why.prediction
        assert explainer.check(increasing=names[1]).effect == [names[1]]
        assert list(explainer.range().max.witness) == ["f0", "f1"]
    explainer.predict(frame.set_axis(["f2", "f1"], axis=1))
    with pytest.raises(bbxp.Error, match="names=X.columns"):
        explainer.range(where="f1 > 30")


def test_a_domain_names_the_columns_of_a_model_without_names() -> None:
    frame = FRAME[["age", "debt ratio"]]
    model = DecisionTreeRegressor(max_depth=4).fit(frame.to_numpy(), TARGET)
    domain = bbxp.Domain("bbxp domain 1\ncolumns {age, debt ratio}\n")
    explainer = bbxp.Explainer(model, domain=domain)
    assert list(explainer.range(where="age > 30").max.witness) == list(frame)
    assert (explainer.predict(frame[frame.columns[::-1]]) == model.predict(frame.to_numpy())).all()


def test_a_column_of_booleans_reads_as_one() -> None:
    frame = pd.DataFrame({"member": [True, False]})
    why = bbxp.Explainer(DecisionTreeRegressor().fit(frame, [1, 0])).explain(frame.iloc[0])
    assert "member = true   true" in str(why)
    assert why.conditions == ["member > 0.5"]
