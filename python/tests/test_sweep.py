"""Estimator by objective by container by dtype: bbxp agrees with the framework, or refuses."""

import os
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import bbxp
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn import ensemble, tree
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, StandardScaler

xgb = pytest.importorskip("xgboost")
lgb = pytest.importorskip("lightgbm")
catboost = pytest.importorskip("catboost")
pl = pytest.importorskip("polars")
pa = pytest.importorskip("pyarrow")
pytestmark = pytest.mark.filterwarnings("ignore")

SEEDS = range(int(os.environ.get("BBXP_SWEEPS", 1)))
HEIGHT = 240
NUMBERS = ["stamp", "share", "count"]
XGB = {"n_estimators": 5, "max_depth": 4, "n_jobs": 1, "enable_categorical": True}
LGB = {"n_estimators": 5, "n_jobs": 1, "verbose": -1, "min_child_samples": 3}
LGB |= {"min_data_per_group": 3, "cat_smooth": 1}
CAT = {"iterations": 5, "depth": 4, "thread_count": 1, "verbose": 0, "one_hot_max_size": 9}
CAT |= {"allow_writing_files": False}


def data_of(seed: int, labels: str) -> tuple[pd.DataFrame, Any]:
    """`stamp` loses digits in 32 bits, and the labels of `grade` can be taken for codes."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "stamp": 2**25 + random.integers(0, 40, HEIGHT),
            "share": random.integers(0, 30, HEIGHT) / 10,
            "count": random.integers(0, 60, HEIGHT),
        }
    )
    score = np.sin(frame["stamp"]) + np.sin(4 * frame["share"]) + np.sin(frame["count"] / 4)
    if labels:
        codes = random.integers(0, 4, HEIGHT)
        names = {"words": list("dbca"), "flags": [False, True] * 2}.get(labels, [1, 2, 3, 4])
        frame["grade"] = pd.Categorical(np.array(names)[codes], ordered=labels == "ordered")
        score += np.array([1, -1, 2, 0])[codes]
    return frame, score.to_numpy()


TARGETS: dict[str, Callable[[Any], Any]] = {
    "number": lambda score: score,
    "positive": lambda score: np.exp(score / 2),
    "share": lambda score: 1 / (1 + np.exp(-score)),
    "two": lambda score: (score > 0.3).astype(int),
    "three": lambda score: np.digitize(score, [-0.5, 1]),
    "flags": lambda score: np.column_stack([score > 0, score > 1]).astype(int),
    "numbers": lambda score: np.column_stack([score, score**2]),
}


def steps(numbers: Any, labels: Any = None) -> Any:
    return make_column_transformer((numbers, NUMBERS), *([(labels, ["grade"])] if labels else []))


def cat(kind: Any, loss: str, **more: Any) -> Any:
    settings = CAT | {"loss_function": loss} | more
    return kind(settings) if kind is catboost.CatBoost else kind(**settings)


def cases() -> Iterator[tuple[Any, str, str]]:
    """An estimator, its target, and its kind of labels."""
    regressions = {
        "reg:squarederror": "number",
        "reg:absoluteerror": "number",
        "count:poisson": "positive",
        "reg:gamma": "positive",
        "reg:tweedie": "positive",
        "survival:cox": "positive",
        "reg:logistic": "share",
        "binary:logistic": "two",
        "binary:hinge": "two",
    }
    for objective, target in regressions.items():
        yield xgb.XGBRegressor(**XGB, objective=objective), target, ""
    for objective in "binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic":
        yield xgb.XGBClassifier(**XGB, objective=objective), "two", ""
        yield xgb.XGBClassifier(**XGB, objective=objective), "flags", ""
    yield xgb.XGBClassifier(**XGB, objective="reg:squarederror"), "two", ""
    for objective in "multi:softprob", "multi:softmax":
        yield xgb.XGBClassifier(**XGB, objective=objective), "three", ""
        yield xgb.XGBClassifier(**XGB, objective=objective, num_class=2), "two", ""
    yield xgb.XGBRegressor(**XGB, multi_strategy="multi_output_tree"), "numbers", ""
    yield xgb.XGBRFClassifier(**XGB), "three", ""
    yield xgb.XGBRegressor(**XGB, booster="dart", rate_drop=0.4), "positive", ""
    yield xgb.XGBClassifier(**XGB, booster="dart", rate_drop=0.4), "three", ""

    for objective in "regression", "huber", "quantile", "mape", "poisson", "gamma", "tweedie":
        yield lgb.LGBMRegressor(**LGB, objective=objective), "positive", ""
    for objective in "binary", "cross_entropy", "cross_entropy_lambda", "regression":
        yield lgb.LGBMRegressor(**LGB, objective=objective), "two", ""
        yield lgb.LGBMClassifier(**LGB, objective=objective), "two", ""
    for objective in "multiclass", "multiclassova":
        yield lgb.LGBMClassifier(**LGB, objective=objective), "three", ""
    yield lgb.LGBMClassifier(**LGB, objective="multiclass", num_class=2), "two", ""
    yield lgb.LGBMClassifier(**LGB, objective=lambda y, raw: (raw - y, 1 + 0 * y)), "two", ""
    yield (
        lgb.LGBMRegressor(**LGB, boosting_type="rf", subsample=0.7, subsample_freq=1),
        "number",
        "",
    )
    yield lgb.LGBMRegressor(**LGB, reg_sqrt=True, zero_as_missing=True), "number", ""

    for kind in catboost.CatBoost, catboost.CatBoostRegressor:
        for loss in "RMSE", "MAE", "Poisson", "Tweedie:variance_power=1.5":
            yield cat(kind, loss), "positive", ""
        yield cat(kind, "MultiRMSE"), "numbers", ""
    classifying = {"Logloss": "two", "CrossEntropy": "share", "MultiLogloss": "flags"}
    for kind in catboost.CatBoost, catboost.CatBoostClassifier:
        for loss, target in classifying.items():
            yield cat(kind, loss), target, ""
        for loss in "MultiClass", "MultiClassOneVsAll":
            yield cat(kind, loss), "three", ""
        yield cat(kind, "MultiClass", classes_count=5), "three", ""

    small = {"n_estimators": 4, "max_depth": 5, "random_state": 0}
    yield tree.DecisionTreeClassifier(random_state=0), "three", ""
    yield ensemble.RandomForestClassifier(**small), "two", ""
    yield ensemble.ExtraTreesRegressor(**small), "numbers", ""
    yield ensemble.GradientBoostingClassifier(**small), "three", ""
    yield ensemble.HistGradientBoostingRegressor(max_iter=4, loss="gamma"), "positive", ""
    logged = {"func": np.log, "inverse_func": np.exp}
    yield TransformedTargetRegressor(lgb.LGBMRegressor(**LGB), **logged), "positive", ""

    for labels in "numbers", "words", "ordered", "flags":
        yield lgb.LGBMRegressor(**LGB), "number", labels
        yield cat(catboost.CatBoostRegressor, "RMSE", cat_features=["grade"]), "number", labels
        yield ensemble.HistGradientBoostingRegressor(max_iter=4), "number", labels
        if labels != "flags":
            yield xgb.XGBRegressor(**XGB), "number", labels
    for last in xgb.XGBRegressor, lgb.LGBMRegressor:
        settings = XGB if last is xgb.XGBRegressor else LGB
        for first in StandardScaler(), MinMaxScaler(), SimpleImputer(), steps("passthrough"):
            yield make_pipeline(first, last(**settings)), "number", ""
        yield (
            make_pipeline(steps(StandardScaler(), OneHotEncoder()), last(**settings)),
            "number",
            "words",
        )
        yield (
            make_pipeline(steps("passthrough", OrdinalEncoder()), last(**settings)),
            "number",
            "numbers",
        )


def name_of(case: tuple[Any, str, str]) -> str:
    model, target, labels = case
    last = model[-1] if hasattr(model, "steps") else model
    settings = last.get_params()
    objective = settings.get("objective") or settings.get("loss_function")
    words = type(model).__name__, objective if isinstance(objective, str) else "", target, labels
    return "-".join(filter(None, words))


def typed(frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "as trained", frame
    small = frame.assign(stamp=frame["stamp"] % 100)
    for dtype in "float64", "float32", "int64", "int32", "uint32", "Int64", "Float32", "object":
        whole = frame.assign(share=frame["share"].round()) if "nt" in dtype else frame
        yield dtype, whole.astype(dict.fromkeys(NUMBERS, dtype))
    for dtype in "float16", "int8":
        yield dtype, small.astype(dict.fromkeys(NUMBERS, dtype))
    yield "mixed", small.astype({"stamp": "int16", "share": "float32", "count": "bool"})
    yield "gaps", frame.mask(np.arange(frame.size).reshape(frame.shape) % 7 == 0)
    if "grade" in frame:
        grade = frame["grade"].cat
        yield "reversed", frame.assign(grade=grade.reorder_categories(grade.categories[::-1]))
        yield (
            "fewer",
            frame.assign(grade=grade.set_categories(grade.categories[1:]))[grade.codes > 0],
        )
        yield "plain", frame.assign(grade=frame["grade"].astype(grade.categories.dtype))
        yield "codes", frame.assign(grade=grade.codes)


def plain_only(convert: Callable[[pd.DataFrame], Any]) -> Callable[[pd.DataFrame], Any]:
    """LightGBM ends the process on other Arrow columns."""
    return lambda frame: convert(frame) if all(it.kind in "iuf" for it in frame.dtypes) else None


CONTAINERS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "frame": lambda frame: frame,
    "array": lambda frame: frame.to_numpy(),
    "lists": lambda frame: frame.to_numpy().tolist(),
    "sparse": plain_only(lambda frame: scipy.sparse.csr_matrix(frame.to_numpy())),
    "polars": plain_only(pl.from_pandas),
    "arrow": plain_only(lambda frame: pa.table(frame.reset_index(drop=True))),
}


def tables_for(thing: Any, frame: pd.DataFrame, random: Any) -> Iterator[tuple[str, Any]]:
    """All of them for a model that reads rows in a way of its own, and otherwise a few."""
    every = [(types, rows, name) for types, rows in typed(frame) for name in CONTAINERS]
    is_special = "grade" in frame or hasattr(thing, "steps")
    count = len(every) if is_special else 10
    for at in [0, *random.choice(len(every), count, replace=False)]:
        types, rows, name = every[at]
        try:
            table = CONTAINERS[name](rows)
            if isinstance(thing, xgb.Booster) and table is not None:
                table = xgb.DMatrix(table, enable_categorical=True, feature_names=list(frame))
        except Exception:
            continue
        if table is not None:
            yield f"{name} of {types}", table


def assert_alike(ours: Any, theirs: Any, place: str) -> None:
    assert ours.shape == theirs.shape, place
    if theirs.dtype.kind == "f":
        np.testing.assert_allclose(ours, theirs, rtol=5e-7, atol=2e-7, err_msg=place)
    else:
        np.testing.assert_array_equal(ours, theirs, err_msg=place)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("case", list(cases()), ids=name_of)
def test_no_difference_is_silent(case: tuple[Any, str, str], seed: int) -> None:
    model, target, labels = case
    frame, score = data_of(seed, labels)
    model.fit(frame, TARGETS[target](score))
    inner = (
        model.get_booster() if hasattr(model, "get_booster") else getattr(model, "booster_", None)
    )
    random = np.random.default_rng([seed, *name_of(case).encode()])
    for thing in [model] if inner is None else [model, inner]:
        with warnings.catch_warnings():
            warnings.simplefilter("error", bbxp.Notice)
            checked = bbxp.Explainer(thing, data=frame)
        # Without the self-check, which would turn a misreading into a refusal.
        unchecked = bbxp.Explainer(thing, data=frame, self_check=False)
        for place, table in tables_for(thing, frame, random):
            try:
                theirs = np.asarray(thing.predict(table))
            except Exception:
                assert place != "frame of as trained"
                continue
            try:
                ours = unchecked.predict(table)
            except bbxp.Error as error:
                assert place != "frame of as trained"
                assert any(word in str(error) for word in ("data=X", "codes", "toarray")), place
                continue
            assert_alike(ours, theirs, place)
            assert_alike(checked.predict(table), theirs, place)
