"""A number that means missing, and a transform: in a file, and beside a second model."""

from pathlib import Path

import bbxp
import pandas as pd
import pytest
from support import EXAMPLES

LOAN = EXAMPLES / "loan.json"


@pytest.mark.parametrize("missing", [-999, 0, 1])
def test_a_fit_keeps_the_missing_number(missing: int, tmp_path: Path) -> None:
    rows = pd.DataFrame({"x": [5, 5, 5, 5, missing, -1000], "c": [*"abc", str(missing), *"aa"]})
    target = [10, 20, 30, 40, 50, 60]
    bbxp.fit(rows, target, learner="tree", missing=missing).save(tmp_path / "model.json")
    assert bbxp.Explainer(tmp_path / "model.json").predict(rows).tolist() == target


def test_a_boolean_column_is_not_emptied() -> None:
    with pytest.raises(bbxp.Error, match="is Boolean"):
        bbxp.fit(pd.DataFrame({"b": [True, False]}), [3, 4], missing=0)


def test_a_transform_applies_to_a_second_model_that_is_no_explainer() -> None:
    doubled = bbxp.Explainer(LOAN, transform="linear:2,0")
    assert doubled.range(minus=LOAN).max.value == 0
    assert doubled.range(minus=bbxp.Explainer(LOAN)).max.value == 2500
    rule = "bbxp rules 1\nrule Same\nminus {}\nwithin 0\n"
    assert doubled.rules(rule.format(LOAN))
    assert doubled.rules(rule.format("old"), models={"old": LOAN})
    assert not doubled.rules(rule.format("old"), models={"old": bbxp.Explainer(LOAN)})
