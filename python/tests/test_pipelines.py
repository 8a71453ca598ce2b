"""A pipeline is explained in its own columns and units, and predicts as it does itself."""

import itertools
import json
import os
from pathlib import Path
from typing import Any

import bbxp
import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, feature_selection, tree
from sklearn.base import clone
from sklearn.compose import make_column_transformer as by_column
from sklearn.decomposition import PCA
from sklearn.impute import KNNImputer, MissingIndicator, SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline as chain
from sklearn.pipeline import make_union
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)
from support import (
    LABELS,
    NUMBERS,
    assert_same_predictions,
    at_thresholds,
    classes_of,
    command,
    people,
)

xgb = pytest.importorskip("xgboost")
lgb = pytest.importorskip("lightgbm")
catboost = pytest.importorskip("catboost")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FRAME, TARGET = people()
XGB = xgb.XGBRegressor(n_estimators=8, max_depth=4)
LGB = lgb.LGBMRegressor(n_estimators=8, num_leaves=9, min_child_samples=5, verbose=-1, n_jobs=1)
FOREST = ensemble.RandomForestRegressor(4, max_depth=5, random_state=0)
HISTOGRAM = ensemble.HistGradientBoostingRegressor(max_iter=8, min_samples_leaf=5, max_depth=4)
ONE_HOT = OneHotEncoder(handle_unknown="ignore")
ORDINAL = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)


def prepared(numbers: Any, labels: Any, sparse: bool = False) -> Any:
    return by_column((numbers, NUMBERS), (labels, LABELS), sparse_threshold=int(sparse))


def with_settings(model: Any, **settings: Any) -> Any:
    return clone(model).set_params(**settings)


PIPELINES = {
    "sparse one-hot": chain(prepared("passthrough", ONE_HOT, sparse=True), XGB),
    "sparse and centred": chain(prepared(RobustScaler(), ONE_HOT, sparse=True), XGB),
    "sparse and imputed": chain(
        prepared(chain(SimpleImputer(add_indicator=True), MinMaxScaler(clip=True)), ONE_HOT, True),
        XGB,
    ),
    "sparse, with gaps as the median": chain(
        prepared(SimpleImputer(strategy="median"), ONE_HOT, sparse=True), XGB
    ),
    "scaled when sparse": chain(prepared("passthrough", ONE_HOT, True), MaxAbsScaler(), XGB),
    "sparse for LightGBM": chain(prepared(StandardScaler(), ONE_HOT, sparse=True), LGB),
    "zero as missing": chain(
        prepared(RobustScaler(), ORDINAL), with_settings(LGB, zero_as_missing=True)
    ),
    "a number as missing": chain(prepared(MinMaxScaler(), ORDINAL), with_settings(XGB, missing=0)),
    "a sentinel": chain(
        prepared(
            chain(
                SimpleImputer(strategy="constant", fill_value=3),
                SimpleImputer(
                    missing_values=2, strategy="constant", fill_value=-4, add_indicator=True
                ),
            ),
            ORDINAL,
        ),
        FOREST,
    ),
    "imputed labels": chain(
        prepared(
            chain(SimpleImputer(), StandardScaler()),
            chain(SimpleImputer(strategy="most_frequent"), with_settings(ONE_HOT, drop="first")),
        ),
        ensemble.GradientBoostingRegressor(n_estimators=8),
    ),
    "rare labels": chain(
        prepared(
            "passthrough", OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=4)
        ),
        FOREST,
    ),
    "selected": chain(
        prepared(SimpleImputer(), ONE_HOT),
        feature_selection.SelectKBest(feature_selection.f_regression, k=5),
        FOREST,
    ),
    "a union": chain(
        prepared(make_union(MaxAbsScaler(), MissingIndicator(features="all")), ORDINAL), XGB
    ),
    "encoded for histogram boosting": chain(
        prepared(StandardScaler(), ORDINAL), with_settings(HISTOGRAM, categorical_features=[4, 5])
    ),
    "passed to histogram boosting": chain(
        by_column(
            (StandardScaler(), NUMBERS), remainder="passthrough", verbose_feature_names_out=False
        ).set_output(transform="pandas"),
        with_settings(HISTOGRAM, categorical_features=LABELS),
    ),
    "searched within": chain(
        prepared("passthrough", ONE_HOT, sparse=True),
        GridSearchCV(chain(MaxAbsScaler(), XGB), {"xgbregressor__max_depth": [3]}, cv=2),
    ),
}


@pytest.mark.parametrize("name", PIPELINES)
def test_a_pipeline_predicts_alike_at_its_thresholds(name: str) -> None:
    pipeline = clone(PIPELINES[name]).fit(FRAME, TARGET)
    explainer = bbxp.Explainer(pipeline)
    assert set(explainer.features) <= set(FRAME)
    rows = at_thresholds(explainer, FRAME)
    rows.loc[::11, "city"], rows.loc[::13, "plan"], rows.loc[::17, "age"] = "Rome", np.nan, np.nan
    assert_same_predictions(explainer, pipeline, rows)


@pytest.mark.parametrize("seed", range(int(os.environ.get("BBXP_PIPELINES", 6))))
def test_random_pipelines_agree_on_every_mix_of_special_values(seed: int) -> None:
    """Deep trees on few columns test each many times on a path, where runs interact."""
    random = np.random.default_rng(seed)

    def one_of(*choices: Any) -> Any:
        return choices[random.integers(len(choices))]

    def numbers() -> Any:
        sentinel = SimpleImputer(missing_values=one_of(0, -2), strategy="constant", fill_value=1.5)
        fill = SimpleImputer(
            strategy="constant", fill_value=one_of(0, 1, -9), add_indicator=one_of(True, False)
        )
        scaler = one_of("passthrough", RobustScaler(), MinMaxScaler(clip=True), MaxAbsScaler())
        return chain(
            *one_of([], [], [fill], [clone(fill).set_params(add_indicator=False), sentinel]), scaler
        )

    values = [-2, -1, 0, 1, 2, 3, np.nan]
    frame = pd.DataFrame(random.choice(values, (300, 3)), columns=list("abc"))
    branches = (numbers(), ["a"]), (numbers(), ["b", "a"]), (ONE_HOT, ["c"])
    model = one_of(
        with_settings(XGB, max_depth=7, missing=one_of(np.nan, np.nan, 0, 1)),
        with_settings(LGB, num_leaves=30, min_child_samples=2, zero_as_missing=one_of(True, False)),
    )
    pipeline = chain(by_column(*branches, sparse_threshold=one_of(0, 1, 1)), model)
    pipeline.fit(frame, random.normal(size=len(frame)))
    near = [value + step for value in values[:-1] for step in (-0.5, -1e-9, 0, 1e-9)]
    tried = [*near, np.nan, -1e-50, 1e-50, 9]
    rows = pd.DataFrame(itertools.product(tried, tried, [*values, 7]), columns=list("abc"))
    assert_same_predictions(bbxp.Explainer(pipeline), pipeline, rows)


def test_the_zeros_of_a_sparse_step_are_missing_to_xgboost() -> None:
    pipeline = clone(PIPELINES["sparse one-hot"]).fit(FRAME, TARGET)
    as_zeros = pipeline[-1].predict(pipeline[0].transform(FRAME).toarray())
    assert (as_zeros != pipeline.predict(FRAME)).any()
    assert_same_predictions(bbxp.Explainer(pipeline), pipeline, FRAME)


@pytest.mark.parametrize("name", ["sparse and centred", "imputed labels"])
def test_claims_hold_of_the_pipeline_itself(name: str, tmp_path: Path) -> None:
    pipeline = clone(PIPELINES[name]).fit(FRAME, TARGET)
    explainer = bbxp.Explainer(pipeline)
    others = at_thresholds(explainer, people(2000, seed=1)[0], copies=1)
    predictions, covered = pipeline.predict(others).astype(float), 0
    for result in explainer.explain(FRAME[:5], tolerance=1.5):
        mask, (lo, hi) = result.covers(others), result.interval
        assert ((lo <= predictions[mask]) & (predictions[mask] <= hi)).all()
        covered += mask.sum()
    assert covered > 100

    whole = explainer.range(where=["age > 30", "city in {Bern, Pune}"])
    witnesses = pd.DataFrame([whole.min.witness, whole.max.witness]).astype(FRAME.dtypes)
    assert pipeline.predict(witnesses).tolist() == [whole.min.value, whole.max.value]

    explainer.save(tmp_path / "model.json")
    FRAME.to_csv(tmp_path / "rows.csv", index=False)
    output = command("predict", tmp_path / "model.json", tmp_path / "rows.csv", "--format", "json")
    saved = [json.loads(line)["predictions"][0] for line in output.stdout.splitlines()]
    assert saved == pipeline.predict(FRAME).tolist()


def test_what_the_pipeline_refuses_is_refused() -> None:
    frame = people(gaps=False)[0]
    model = ensemble.GradientBoostingClassifier(n_estimators=3)
    pipeline = chain(prepared(StandardScaler(), OneHotEncoder()), model)
    explainer = bbxp.Explainer(pipeline.fit(frame, classes_of(TARGET, ["no", "yes"])))
    assert_same_predictions(explainer, pipeline, at_thresholds(explainer, frame), ulps=2)
    for change in ({"city": "Rome"}, {"city": None}, {"age": np.nan}):
        with pytest.raises(ValueError):
            pipeline.predict(frame.assign(**change))
        with pytest.raises(bbxp.Error, match=next(iter(change))):
            explainer.predict(frame.assign(**change))


def test_columns_of_other_types_and_dropped_ones() -> None:
    frame = FRAME.assign(
        note="any text", rich=FRAME["income"] > 900, band=(FRAME["age"] // 20).astype(int) * 10
    )
    frame["city"] = frame["city"].astype(object).where(frame["city"].notna(), None)
    steps = by_column((ONE_HOT, ["band", "rich", "city"]), ("passthrough", ["visits"]))
    pipeline = chain(steps.set_params(sparse_threshold=0), FOREST).fit(frame, TARGET)
    explainer = bbxp.Explainer(pipeline)
    assert explainer.features == ["city", "visits", "rich", "band"]
    frame.loc[::5, "band"] = 7
    assert_same_predictions(explainer, pipeline, frame)
    np.testing.assert_array_equal(explainer.predict(frame.to_numpy()), pipeline.predict(frame))


def test_a_pipeline_of_polars_frames() -> None:
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame(FRAME.astype(object).where(FRAME.notna(), None).to_dict("list"))
    steps = prepared(
        chain(SimpleImputer(), StandardScaler()), with_settings(ONE_HOT, sparse_output=False)
    )
    pipeline = chain(steps.set_output(transform="polars"), clone(HISTOGRAM)).fit(frame, TARGET)
    assert_same_predictions(bbxp.Explainer(pipeline), pipeline, frame)


def test_a_pipeline_of_arrays_with_codes_for_lightgbm() -> None:
    array = FRAME.assign(**{it: FRAME[it].astype("category").cat.codes for it in LABELS}).to_numpy()
    steps = by_column(("passthrough", [1, 4]), (StandardScaler(), [0, 2, 3]))
    pipeline = chain(steps, with_settings(LGB, min_data_per_group=5))
    pipeline.fit(array, TARGET, lgbmregressor__categorical_feature=[0, 1])
    explainer = bbxp.Explainer(pipeline)
    rows = at_thresholds(explainer, pd.DataFrame(array)).to_numpy(copy=True)
    rows[::9, 1] = 40
    assert explainer.info().features[1].splits > 0
    assert_same_predictions(explainer, pipeline, rows)


def test_a_pipeline_in_front_of_catboost() -> None:
    steps = prepared(StandardScaler(), SimpleImputer(strategy="constant", fill_value="none"))
    model = catboost.CatBoostRegressor(
        8, depth=4, one_hot_max_size=9, verbose=0, allow_writing_files=False, thread_count=1
    )
    pipeline = chain(steps, model).fit(FRAME, TARGET, catboostregressor__cat_features=[4, 5])
    explainer = bbxp.Explainer(pipeline, data=FRAME)
    assert_same_predictions(explainer, pipeline, at_thresholds(explainer, FRAME))


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([PCA(2)], "step PCA"),
        ([KNNImputer()], "step KNNImputer"),
        ([by_column((FunctionTransformer(np.abs), ["age"]))], "step FunctionTransformer"),
        ([StandardScaler(), OrdinalEncoder()], "after it is scaled"),
        ([by_column((ONE_HOT, ["visits"]), ("passthrough", ["visits"]))], "both as categories"),
    ],
)
def test_any_other_step_is_refused_by_name(steps: list[Any], cause: str) -> None:
    pipeline = chain(*steps, tree.DecisionTreeRegressor(max_depth=2))
    with pytest.raises(bbxp.Error, match=cause):
        bbxp.Explainer(pipeline.fit(people(gaps=False)[0][NUMBERS], TARGET))


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize("scaler", [StandardScaler(), MinMaxScaler(), RobustScaler()])
def test_a_scaler_is_followed_in_the_precision_of_the_data(dtype: str, scaler: Any) -> None:
    frame = FRAME[NUMBERS].astype(dtype)
    for rows in frame, frame.to_numpy():
        pipeline = clone(chain(scaler, XGB)).fit(rows, TARGET)
        with pytest.raises(bbxp.Error, match=f"in {dtype}.*data=X"):
            bbxp.Explainer(pipeline, self_check=False).predict(rows)
        explainer = bbxp.Explainer(pipeline, data=rows)
        edges = at_thresholds(explainer, FRAME[NUMBERS]).astype(dtype)
        assert_same_predictions(explainer, pipeline, edges if rows is frame else edges.to_numpy())
        with pytest.raises(bbxp.Error, match="in float64"):
            explainer.predict(rows.astype(float))


@pytest.mark.parametrize("trained", [[None, np.nan], [None], [np.nan]])
@pytest.mark.parametrize("imputer", [SimpleImputer(strategy="constant", fill_value="?"), None])
def test_none_and_nan_go_their_own_ways(trained: list[Any], imputer: Any) -> None:
    def frame_of(cells: list[Any]) -> pd.DataFrame:
        return pd.DataFrame({"c": pd.Series(cells * 9, dtype=object)})

    cells = ["a", "b", *trained]
    pipeline = clone(chain(imputer, ONE_HOT, tree.DecisionTreeRegressor()))
    pipeline.fit(frame_of(cells), list(range(len(cells))) * 9)
    rows = frame_of(["a", None, np.nan])
    try:
        assert_same_predictions(bbxp.Explainer(pipeline, self_check=False), pipeline, rows)
    except bbxp.Error as error:
        assert "None" in str(error)
        assert len(trained) == 2 or imputer is not None
