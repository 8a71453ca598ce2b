"""Labels are never taken for codes, nor codes for labels."""

import json
from pathlib import Path
from typing import Any

import bbxp
import numpy as np
import pandas as pd
import pytest
from support import assert_same_predictions, command

xgb = pytest.importorskip("xgboost")
lgb = pytest.importorskip("lightgbm")
catboost = pytest.importorskip("catboost")

RANDOM = np.random.default_rng(0)
CODES, OTHERS = RANDOM.integers(0, 4, (2, 400))
TARGET = np.array([0, 5, -5, 3])[OTHERS] + 3 * CODES + RANDOM.normal(size=400)
WORDS = np.array(["red", "green", "blue", "grey"])
LGB = {"n_estimators": 8, "verbose": -1, "min_data_per_group": 5, "n_jobs": 1}
XGB = {"n_estimators": 6, "enable_categorical": True}


def printed(folder: Path, rows: pd.DataFrame, *flags: str) -> Any:
    """The command's predictions, or its error."""
    rows.to_csv(folder / "rows.csv", index=False)
    done = command("predict", folder / "model", folder / "rows.csv", "--format", "json", *flags)
    lines = map(json.loads, done.stdout.splitlines())
    return done.stderr if done.returncode else [line["predictions"][0] for line in lines]


@pytest.mark.parametrize(
    ("columns", "categorical"),
    [
        ({"a": pd.Categorical(CODES + 1, ordered=True), "b": OTHERS - 1.5}, "auto"),
        ({"a": pd.Categorical(WORDS[CODES], WORDS, ordered=True), "b": OTHERS % 2}, "auto"),
        ({"a": OTHERS * 2, "b": pd.Categorical(WORDS[CODES])}, ["a", "b"]),
        ({"a": pd.Categorical(CODES + 1), "b": OTHERS % 2}, "auto"),
        ({"a": pd.Categorical(WORDS[CODES]), "b": OTHERS}, "auto"),
        ({"a": pd.Categorical(WORDS[CODES]), "b": pd.Categorical(OTHERS * 7)}, ["b"]),
    ],
)
def test_the_one_pairing_that_fits_is_used(columns: Any, categorical: Any, tmp_path: Path) -> None:
    frame = pd.DataFrame(columns)
    model = lgb.LGBMRegressor(**LGB).fit(frame, TARGET, categorical_feature=categorical)
    model.booster_.save_model(tmp_path / "model")
    expected = model.predict(frame).tolist()
    assert printed(tmp_path, frame) == expected
    explainer = bbxp.Explainer(model)
    assert [explainer.predict(frame.iloc[at])[0] for at in range(9)] == expected[:9]


def test_a_table_of_codes_is_not_read_as_unseen_words(tmp_path: Path) -> None:
    for ordered in True, False:
        frame = pd.DataFrame({"a": pd.Categorical(WORDS[CODES], WORDS, ordered), "b": OTHERS / 3})
        model = lgb.LGBMRegressor(**LGB).fit(frame, TARGET)
        model.booster_.save_model(tmp_path / "model")
        found, expected = printed(tmp_path, frame.assign(a=CODES)), model.predict(frame).tolist()
        assert found == expected if ordered else "--codes" in found


def test_a_pairing_in_doubt_is_refused_until_it_is_settled(tmp_path: Path) -> None:
    frame = pd.DataFrame({"rating": pd.Categorical(CODES + 1, ordered=True), "region": OTHERS})
    model = lgb.LGBMRegressor(**LGB).fit(frame, TARGET, categorical_feature=["region"])
    model.booster_.save_model(tmp_path / "model")
    expected = model.predict(frame).tolist()
    assert "--labelled" in printed(tmp_path, frame)
    assert printed(tmp_path, frame, "--labelled", "rating") == expected
    assert printed(tmp_path, frame.assign(rating=CODES), "--codes") == expected

    with pytest.warns(bbxp.Notice, match="`labelled`"):
        unsure = bbxp.Explainer(model)
    assert unsure.predict(frame).tolist() == expected
    with pytest.raises(bbxp.Error, match="data=X"):
        unsure.predict(frame.iloc[0])
    unsure.save(tmp_path / "model")
    assert "--codes" in printed(tmp_path, frame)
    for settled in bbxp.Explainer(model, data=frame), bbxp.Explainer(model, labelled=["rating"]):
        assert settled.predict(frame.iloc[0]).tolist() == expected[:1]


@pytest.mark.filterwarnings("ignore:X does not have")
@pytest.mark.parametrize("model", [lgb.LGBMRegressor(**LGB), xgb.XGBRegressor(**XGB)])
def test_an_array_holds_codes_and_a_series_labels(model: Any) -> None:
    frame = pd.DataFrame({"x": OTHERS / 3, "grade": pd.Categorical(CODES + 1)})
    explainer = bbxp.Explainer(model.fit(frame, TARGET))
    with pytest.warns(bbxp.Notice, match="read as codes"):
        assert_same_predictions(explainer, model, frame.assign(grade=CODES).to_numpy())
    assert explainer.predict(frame.iloc[0]) == model.predict(frame)[0]


@pytest.mark.filterwarnings("ignore::bbxp.Notice")
def test_labels_that_xgboost_cuts_short(tmp_path: Path) -> None:
    def fitted(labels: Any) -> tuple[Any, pd.DataFrame]:
        frame = pd.DataFrame({"place": pd.Categorical(np.array(labels)[CODES])})
        return xgb.XGBRegressor(**XGB).fit(frame, TARGET), frame

    model, frame = fitted(["Bern", "Zürich", "Genève", "Basel"])
    assert_same_predictions(bbxp.Explainer(model), model, frame)
    model.save_model(tmp_path / "model.json")
    merged, days = fitted(list("あいうえ"))
    for source, rows in (tmp_path / "model.json", frame), (merged, days):
        with pytest.raises(bbxp.Error, match="cuts the labels"):
            bbxp.Explainer(source).predict(rows)


def test_the_booleans_of_catboost(tmp_path: Path) -> None:
    frame = pd.DataFrame({"member": CODES > 1, "said": np.where(OTHERS > 1, "True", "False")})
    pool = catboost.Pool(frame, TARGET, cat_features=list(frame))
    model = catboost.CatBoostRegressor(8, depth=2, verbose=0, allow_writing_files=False).fit(pool)
    assert_same_predictions(bbxp.Explainer(model, data=frame), model, frame)
    model.save_model(tmp_path / "model", format="json", pool=pool)
    assert printed(tmp_path, frame) == model.predict(frame).tolist()


def test_the_value_in_a_frame_is_the_label_itself() -> None:
    labels = ["< 100 DM", 'a "b", c']
    frame = pd.DataFrame({"s": pd.Categorical(labels * 50)})
    explainer = bbxp.Explainer(lgb.LGBMRegressor(**LGB).fit(frame, [0, 10] * 50))
    assert [it.to_frame()["value"][0] for it in explainer.explain(frame[:2], cutoff=5)] == labels
