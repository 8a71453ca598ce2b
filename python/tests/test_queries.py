"""Each query gives the fields and the sentences of the command."""

import json
import shlex
from pathlib import Path
from typing import Any

import bbxp
import numpy as np
import pandas as pd
import pytest
from support import EXAMPLES, LABELS, classes_of, command, people, steady

MODEL, ROWS, DATA = (EXAMPLES / f"diabetes{end}" for end in (".json", ".csv", "-all.csv"))
RULES = """bbxp rules 1
rule The well paid get a loan
  where income > 2000
  at least 1500
rule Nobody gets much
  at most 1000
"""
AGAINST_OLD = """bbxp rules 1
rule Little has changed
  minus old
  within 1
"""


@pytest.mark.parametrize(
    ("verb", "keywords", "flags"),
    [
        ("explain", {"tolerance": 25}, "--tolerance 25"),
        ("explain", {"tolerance": "20%", "order": "input"}, "--tolerance 20% --order input"),
        ("explain", {"cutoff": np.array([100, 240])}, "--cutoff 100 --cutoff 240"),
        ("explain", {"radius": 5, "work_limit": 3}, "--radius 5 --work-limit 3"),
        ("explain", {"interval": (70, None), "offset": 3}, "--at-least 70 --offset 3"),
        (
            "explain",
            {"at_least": 99, "id": "age", "keep": "sex"},
            "--at-least 99 --id age --keep sex",
        ),
        ("explain", {"cutoff": 150, "avoid": ["bmi"]}, "--cutoff 150 --avoid bmi"),
        (
            "explain",
            {"cutoff": 99, "all": 2, "weight": {"bmi": 3}},
            "--cutoff 99 --all 2 --weight bmi=3",
        ),
        (
            "explain",
            {"cutoff": 150, "data": DATA, "within": 10},
            f"--cutoff 150 --data {DATA} --within 10",
        ),
        (
            "explain",
            {"cutoff": 99, "data": DATA, "most_general": True},
            f"--cutoff 99 --data {DATA} --most-general",
        ),
        ("range", {"free": ["age", "bmi"]}, "--free age --free bmi"),
        ("counterfactual", {"at_most": 150, "keep": "bmi"}, "--at-most 150 --keep bmi"),
        (
            "counterfactual",
            {"tolerance": 20, "cost": "distance", "no_missing": True, "only_up": "age"},
            "--tolerance 20 --cost distance --no-missing --only-up age",
        ),
        ("tradeoff", {"max_features": 1, "best": True}, "--max-features 1 --best"),
    ],
)
def test_a_question_about_rows(
    diabetes: bbxp.Explainer, patients: pd.DataFrame, verb: str, keywords: Any, flags: str
) -> None:
    results = getattr(diabetes, verb)(patients[:2], threads=1, **keywords)
    line = [verb, MODEL, ROWS, "--row", "0-1", "--threads", 1, *shlex.split(flags)]
    expected = [json.loads(it) for it in command(*line, "--format", "json").stdout.splitlines()]
    assert len(expected) == 2
    assert steady([result.to_dict() for result in results]) == steady(expected)
    assert command(*line).stdout.startswith(str(results))


@pytest.mark.parametrize(
    ("verb", "keywords", "flags"),
    [
        (
            "range",
            {"where": "income > 2000 and married = 1"},
            "--where 'income > 2000 and married = 1'",
        ),
        (
            "range",
            {"effect": "income", "from_": "income < 9"},
            "--effect income --from 'income < 9'",
        ),
        ("range", {"plus": EXAMPLES / "loan.json"}, f"--plus {EXAMPLES}/loan.json"),
        (
            "check",
            {"at_least": 1500, "where": "income > 2000"},
            "--at-least 1500 --where income>2000",
        ),
        ("check", {"at_most": 1500}, "--at-most 1500"),
        ("check", {"increasing": "income"}, "--increasing income"),
        ("check", {"decreasing": "income"}, "--decreasing income"),
        ("check", {"effect": "married", "interval": (0, 1)}, "--effect married --interval 0,1"),
    ],
)
def test_a_question_about_the_model(
    loan: bbxp.Explainer, verb: str, keywords: Any, flags: str
) -> None:
    result = getattr(loan, verb)(threads=1, **keywords)
    line = [verb, EXAMPLES / "loan.json", "--threads", 1, *shlex.split(flags)]
    assert steady(result.to_dict()) == steady(json.loads(command(*line, "--format", "json").stdout))
    assert f"{result}\n" == command(*line).stdout
    assert bool(result) == (command(*line).returncode == 0)


def test_effects_are_ranked(loan: bbxp.Explainer) -> None:
    ranking = loan.effects(threads=1)
    line = ["range", EXAMPLES / "loan.json", "--effects", "--threads", 1]
    expected = [json.loads(it) for it in command(*line, "--format", "json").stdout.splitlines()]
    assert steady(ranking.effects) == steady(expected)
    assert f"{ranking}\n" == command(*line).stdout.replace("--effect", "`effect`")


def test_a_class_is_explained_and_checked() -> None:
    frame, target = people()
    explainer = bbxp.fit(frame, classes_of(target, ["low", "mid", "top"]), rounds=5, holdout=0)
    result = explainer.explain(frame.iloc[0])
    assert result.interval is None
    assert result.label == explainer.predict(frame)[0]
    assert explainer.check(where=result.conditions, class_=result.label)
    assert explainer.check(where=result.conditions[1:], class_=result.label).holds is False
    other = "top" if result.label != "top" else "low"
    moved = explainer.counterfactual(frame.iloc[0], class_=other)
    assert explainer.predict(moved.witness).tolist() == [other]
    with pytest.raises(bbxp.Error, match="`output`"):
        explainer.range()


def test_a_domain_is_drafted_saved_and_used(
    diabetes: bbxp.Explainer, patients: pd.DataFrame, tmp_path: Path
) -> None:
    domain = diabetes.domain(patients)
    assert str(domain) == command("domain", MODEL, ROWS).stdout
    domain.save(tmp_path / "patients.domain")
    bounded = bbxp.Explainer(MODEL, domain=tmp_path / "patients.domain")
    inside = bounded.range(patients.iloc[0], free="age")
    assert inside.domain == str(tmp_path / "patients.domain")
    assert inside.min.value == diabetes.range(patients.iloc[0], free="age", domain=domain).min.value
    assert patients["age"].min() <= inside.min.witness["age"] <= patients["age"].max()
    with pytest.raises(bbxp.RowsError, match="row 0"):
        bounded.explain(patients.assign(age=-1))
    with pytest.raises(bbxp.Error, match=r"domain: .*agee"):
        diabetes.range(domain=bbxp.Domain("bbxp domain 1\nagee: integer"))


def test_the_labels_of_a_domain_can_stand_in_rows(
    diabetes: bbxp.Explainer, patients: pd.DataFrame
) -> None:
    domain = bbxp.Domain("bbxp domain 1\nsex: in {1 = f, 2 = m}")
    named = patients.assign(sex=patients["sex"].map({1: "f", 2: "m"}))
    results = diabetes.explain(named[:4], domain=domain, tolerance=50)
    assert [result.prediction for result in results] == diabetes.predict(patients[:4]).tolist()


def test_rules_sign_a_model_off(loan: bbxp.Explainer, tmp_path: Path) -> None:
    text = RULES
    (tmp_path / "loan.rules").write_text(text)
    record = loan.rules(tmp_path / "loan.rules", threads=1, junit=tmp_path / "out.xml")
    line = ["check", EXAMPLES / "loan.json", "--rules", tmp_path / "loan.rules", "--threads", 1]
    assert steady(record.to_dict()) == steady(json.loads(command(*line, "--format", "json").stdout))
    assert not record
    assert record.to_frame()["holds"].tolist() == [True, False]
    assert "<failure" in (tmp_path / "out.xml").read_text()
    assert loan.rules(AGAINST_OLD, models={"old": loan}, certificate=tmp_path / "proofs")
    (finding,) = loan.verify(tmp_path / "proofs", second={"old": loan})
    assert (finding.verified, finding.id) == (True, "Little has changed")
    with pytest.raises(bbxp.Error, match="incme"):
        loan.rules(text.replace("income", "incme"))


def test_certificates_verify_here_and_in_the_command(tmp_path: Path) -> None:
    frame, target = people()
    explainer, other = (bbxp.fit(frame, it, rounds=4, holdout=0) for it in (target, -target))
    explainer.save(tmp_path / "model.json")
    file = tmp_path / "certificate"
    for ask in (
        lambda: explainer.explain(frame[:3], tolerance=0.5, certificate=file),
        lambda: explainer.explain(frame[:2], cutoff=11, offset=[0.5, 1], certificate=file),
        lambda: explainer.range(where="age > 40", certificate=file),
        lambda: explainer.check(at_least=5, certificate=file),
        lambda: explainer.check(increasing="age", certificate=file),
        lambda: explainer.effects(certificate=file),
        lambda: explainer.counterfactual(frame[:1], tolerance=0.2, certificate=file),
        lambda: explainer.tradeoff(frame[:1], max_features=1, certificate=file),
    ):
        ask()
        findings = explainer.verify(file)
        assert findings
        assert f"{findings}\n" == command("verify", tmp_path / "model.json", file).stdout
        file.rename(tmp_path / "last")
    assert not other.verify(tmp_path / "last")
    explainer.range(minus=other, certificate=file)
    assert explainer.verify(file, second=other)
    assert not explainer.verify(file, second=explainer)
    with pytest.raises(bbxp.Error, match="would replace another file"):
        bbxp.Explainer(tmp_path / "model.json").range(certificate=tmp_path / "model.json")


def test_a_page_is_written(
    diabetes: bbxp.Explainer, patients: pd.DataFrame, tmp_path: Path
) -> None:
    diabetes.explain(patients[:2], cutoff=150, html=tmp_path / "page.html", work_limit=2000)
    assert "2 predictions, explained" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"rounds": 5, "seed": 3}, "--rounds 5 --seed 3"),
        (
            {"learner": "tree", "alpha": "cv", "folds": 2, "max_depth": 3, "ignore": "age"},
            "--learner tree --alpha cv --folds 2 --max-depth 3 --ignore age",
        ),
        (
            {"rounds": 2, "categorical": ["visits"], "no_refit": True},
            "--rounds 2 --categorical visits --no-refit",
        ),
    ],
)
def test_fit_learns_the_model_that_the_command_does(
    keywords: Any, flags: str, tmp_path: Path
) -> None:
    frame, target = people()
    frame = frame.assign(rich=frame["income"] > 900, old=1 * (frame["age"] > 50), y=target).astype(
        {LABELS[1]: "category"}
    )
    frame.to_csv(tmp_path / "data.csv", index=False)
    line = ["fit", tmp_path / "data.csv", "--target", "y", "-o", tmp_path / "theirs.json"]
    report = json.loads(command(*line, *flags.split(), "--format", "json").stdout)
    for data in (frame, tmp_path / "data.csv"):
        fitted = bbxp.fit(data, "y", **keywords)
        fitted.save(tmp_path / "ours.json")
        assert (tmp_path / "ours.json").read_text() == (tmp_path / "theirs.json").read_text()
        assert fitted.report.held_out == report["held_out"]


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"tolerence": 2}, TypeError, "tolerance"),
        ({"tolerance": -2}, bbxp.Error, "`tolerance`.* negative"),
        ({"tolerance": float("nan")}, bbxp.Error, "`tolerance`.* not a number"),
        ({"tolerance": 2, "at_least": 1}, bbxp.Error, "`tolerance` excludes `at_least`"),
        ({"interval": 3}, bbxp.Error, "two numbers"),
        ({"keep": "bmii"}, bbxp.Error, '"bmi"'),
        ({"within": 5}, bbxp.Error, "`data`"),
        ({"output": 2}, bbxp.Error, "no output 2"),
        ({"offset": [1]}, bbxp.Error, "1 numbers for 20 rows"),
        ({"id": "name"}, bbxp.Error, "no column"),
        ({"domain": "no-such.domain"}, bbxp.Error, "no-such.domain"),
    ],
)
def test_a_mistake_is_an_exception_that_names_it(
    diabetes: bbxp.Explainer,
    patients: pd.DataFrame,
    keywords: Any,
    error: type[Exception],
    cause: str,
) -> None:
    with pytest.raises(error, match=cause):
        diabetes.explain(patients, **keywords)


def test_rows_with_no_answer_cost_no_other_its_own(
    diabetes: bbxp.Explainer, patients: pd.DataFrame
) -> None:
    is_high = diabetes.predict(patients) >= 150
    with pytest.raises(bbxp.RowsError) as raised:
        diabetes.explain(patients, at_least=150)
    assert list(raised.value.failures) == np.flatnonzero(~is_high).tolist()
    assert raised.value.results.to_frame().index.tolist() == np.flatnonzero(is_high).tolist()
