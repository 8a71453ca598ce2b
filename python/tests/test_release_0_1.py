"""A program against the package of release 0.1. Never edit it: it must always pass."""

import pickle
from pathlib import Path

import bbxp
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

EXAMPLES = Path(__file__).parents[2] / "examples"
LOAN = EXAMPLES / "loan.json"
PEOPLE = pd.DataFrame(
    {
        "name": ["Ada", "Bo", "Cy"],
        "income": [2200, 3500, 500],
        "status": ["self-employed", "employed", "unemployed"],
        "married": [1, 0, 0],
    }
)
ADA = PEOPLE.iloc[0]
RUNNING = {"threads": 1, "time_limit": 0, "work_limit": 10_000, "progress": False}


@pytest.fixture
def loan() -> bbxp.Explainer:
    return bbxp.Explainer(LOAN)


def test_models(loan: bbxp.Explainer, tmp_path: Path) -> None:
    assert bbxp.__version__
    assert loan.features == ["income", "status", "married"]
    assert (loan.info().trees, loan.info().features[0].name) == (3, "income")
    assert loan.predict(PEOPLE, margin=True, offset=1).tolist() == [2001, 2501, -99]
    doubled = bbxp.Explainer(
        LOAN, None, domain=None, trees="all", codes=False, missing=-9, transform="linear:2,0"
    )
    doubled.save(tmp_path / "doubled.json")
    assert bbxp.Explainer(tmp_path / "doubled.json").predict(PEOPLE)[0] == 4000

    tree = DecisionTreeClassifier().fit([[1.0], [3.0]], ["low", "high"])
    live = bbxp.Explainer(tree, names=["x"])
    assert live.predict_proba([[3.0]]).tolist() == [[1, 0]]
    assert live.explain({"x": 3.0}).label == "high"
    assert live.check(where="x > 2", class_="high").class_ == "high"
    assert live.counterfactual({"x": 3.0}, class_="low").label == "low"
    assert live.range(output=0, margin=True).max.value == 1


def test_explanations(loan: bbxp.Explainer, tmp_path: Path) -> None:
    results = loan.explain(PEOPLE, cutoff=2000, id="name", order="input", **RUNNING)
    assert isinstance(results, bbxp.Results)
    why = pickle.loads(pickle.dumps(results))[0]
    assert isinstance(why, bbxp.Explanation)
    assert isinstance(why, bbxp.Result)
    assert (why.row, why.id, why.prediction, why.interval) == (0, "Ada", 2000, [2000, None])
    assert (why.minimal, why.stop, why.to_dict()["term"]) == (True, "done", why.term)
    assert why.term[0] == {"feature": "income", "gt": 2000, "missing": False}
    assert why.conditions == ["income > 2000", "status in {employed, self-employed}"]
    assert why.covers(PEOPLE).tolist() == [True, True, False]
    assert why.to_frame()["feature"].tolist() == ["income", "status"]
    assert results.to_frame("pandas")["prediction"].tolist() == [2000, 2500, -100]
    assert "income > 2000" in str(why)
    assert why.plot(ax=None).figure and results.plot().figure

    assert loan.explain(ADA, tolerance="10%").interval == [1800, 2200]
    assert loan.explain(ADA, radius=10).interval == [1740, 2260]
    assert loan.explain(ADA, interval=(None, 2500)).term == []
    best = loan.explain(
        ADA,
        at_least=2000,
        at_most=2500,
        smallest=True,
        all=5,
        weight={"status": 2},
        keep="income",
        avoid=["married"],
        data=PEOPLE,
        most_general=True,
        html=tmp_path / "page.html",
    )
    assert (best.smallest, best.total_weight, best.bound, best.exists) == (True, 3, 3, True)
    assert (best.sets, best.complete, best.in_none) == ([["income", "status"]], True, ["married"])
    assert (best.covered, best.data_rows, best.most_general) == (2, 3, True)
    assert (tmp_path / "page.html").exists()
    assert best and not loan.explain(ADA, at_least=2000, avoid="income")
    near = loan.explain(ADA, at_least=2000, within=1, data=PEOPLE)
    assert (near.neighbourhood[0]["feature"], near.local_term[0]["feature"]) == ("income", "status")


def test_ranges_and_checks(loan: bbxp.Explainer) -> None:
    whole = loan.range()
    assert isinstance(whole, bbxp.Range)
    assert (whole.min.value, whole.max.bound, whole.exact) == (-100, 2500, True)
    assert whole.max.witness["status"] == "employed"
    assert loan.range(ADA, keep="income").max.value == 2250
    assert loan.range(PEOPLE, free=["income"])[0].min.value == 500
    verdict = loan.check(where=["income > 2000"], at_least=2000)
    assert isinstance(verdict, bbxp.Verdict)
    assert (bool(verdict), verdict.holds, verdict.witness["status"]) == (False, False, "unemployed")

    marriage = loan.range(effect="married", from_="married = 0", to="married = 1", ratio=False)
    assert (marriage.min.value, marriage.max.value, marriage.within_noise) == (-250, 400, True)
    assert marriage.max.other["married"] == 1
    assert loan.check(increasing="income")
    assert loan.check(decreasing="income").worst
    assert loan.check(minus=LOAN, interval=(0, 0))
    assert loan.range(plus=loan).max.value == 5000
    effects = loan.effects(where="married = 1")
    assert isinstance(effects, bbxp.Effects)
    assert effects.effects[0].effect == ["income"]


def test_changes(loan: bbxp.Explainer) -> None:
    found = loan.counterfactual(
        ADA,
        at_least=2000,
        leave=True,
        keep="status",
        only_up="married",
        only_down="income",
        where="income > 0",
        no_missing=True,
        cost="features",
        data=PEOPLE,
    )
    assert isinstance(found, bbxp.Counterfactual)
    assert (found.changed, found.prediction, found.optimal) == (["income"], 1500, True)
    assert (found.witness["income"], found.bound, found.scales) == (2000, 1, {"income": 3000})
    assert found and not loan.counterfactual(ADA, at_least=9000)
    curve = loan.tradeoff(ADA, max_features=1, best=True)
    assert isinstance(curve, bbxp.Tradeoff)
    assert [(step.min, step.max) for step in curve.steps] == [(-100, 2500), (1500, 2250)]


def test_what_is_kept(loan: bbxp.Explainer, tmp_path: Path) -> None:
    loan.domain(PEOPLE[:2]).save(tmp_path / "rich.domain")
    domain = bbxp.Domain.load(tmp_path / "rich.domain")
    assert loan.range(domain=bbxp.Domain(domain.text, name="rich")).min.value >= 1500
    with pytest.raises(bbxp.RowsError) as raised:
        loan.explain(PEOPLE, domain=domain)
    assert (len(raised.value.results), list(raised.value.failures)) == (2, [2])

    files = {form: tmp_path / form for form in ("json", "junit", "html", "certificate")}
    rules = "bbxp rules 1\nrule Same\nminus old\nwithin 0\n"
    record = loan.rules(rules, models={"old": loan}, **files)
    assert isinstance(record, bbxp.SignOff)
    assert (bool(record), record.holds, record.rules[0].name) == (True, True, "Same")
    assert all(file.exists() for file in files.values())
    findings = loan.verify(files["certificate"], second=loan)
    assert isinstance(findings, bbxp.Findings)
    assert isinstance(findings[0], bbxp.Finding)
    assert (bool(findings), findings[0].verified, findings[0].id) == (True, True, "Same")


def test_fit() -> None:
    kinds = {"ignore": "name", "numerical": "income", "categorical": "status", "boolean": "married"}
    tree = bbxp.fit(
        PEOPLE,
        [1, 2, 3],
        **kinds,
        task="regression",
        missing=-9,
        learner="tree",
        max_depth=2,
        min_split=2,
        min_leaf=1,
        min_improvement=0,
        criterion="squared-error",
        alpha=0,
        pruning_path=True,
        surrogates=True,
        holdout=0,
    )
    assert isinstance(tree, bbxp.Fitted)
    assert isinstance(tree.report, bbxp.Summary)
    assert (tree.predict(PEOPLE).tolist(), tree.report.training.rows) == ([1, 2, 3], 3)
    table = EXAMPLES / "diabetes-all.csv"
    assert bbxp.fit(table, "progression", learner="tree", alpha="cv", folds=3).report.alpha > 0
    boosted = bbxp.fit(
        table,
        target="progression",
        rounds=5,
        learning_rate=0.5,
        max_leaves=4,
        subsample=0.9,
        early_stopping=2,
        validation=0.2,
        holdout=0.5,
        no_refit=True,
        seed=1,
        threads=1,
    )
    assert boosted.report.held_out.rows == 221


def test_errors(loan: bbxp.Explainer) -> None:
    assert issubclass(bbxp.Error, ValueError)
    assert issubclass(bbxp.Interrupted, KeyboardInterrupt)
    assert issubclass(bbxp.Notice, UserWarning)
    with pytest.raises(bbxp.Error, match="salary"):
        loan.range(where="salary > 1")
