"""The explainer, and the questions that it takes."""

# A path is also a sequence of strings, as one row may be.
# mypy: disable-error-code="overload-overlap"

import hashlib
import os
import pathlib
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _keywords
from ._batches import Question
from ._cluster import answer_on_cluster
from ._domain import Domain
from ._engine import Engine, File, Scope
from ._errors import Error, foreign_errors, notify, reworded
from ._habits import Habits
from ._keywords import OneRow, Path, Table, Words, given, texts_of, words_of
from ._live import Converted, convert, forms_for
from ._predicting import Predictions
from ._result import Kind, Origin
from ._results import (
    Counterfactual,
    Effects,
    Explanation,
    Finding,
    Range,
    SignOff,
    Summary,
    Tradeoff,
    Verdict,
)
from ._rows import Reader
from ._running import Progress, run
from ._self_check import SelfCheck
from ._sequences import Findings, Results
from ._tables import Floats, is_missing, library_of

INTERVALS = {"interval", "at_least", "at_most", "tolerance", "cutoff", "radius"}
COMPARING = {"effect", "from_", "to", "minus", "plus", "ratio", "increasing", "decreasing"}
NAMING = {"where", "keep", "free", "avoid", "only_up", "only_down", "effect", "from_", "to"}
MONOTONE = {"increasing": "at_least", "decreasing": "at_most"}


NO_OFFSET = (
    "this model has a log link, and its file cannot say whether it was trained on top of an "
    "offset, such as log(exposure). If it was, give it with `offset`."
)


class Explainer:
    """Answers questions about a tree ensemble, with proof. Any threads may share one.

    `model` is a path, or a fitted model, pipeline or search of XGBoost, LightGBM, CatBoost or
    scikit-learn. It is copied, so later training does not reach the explainer. `data` is some of
    the training rows: CatBoost needs them for its labels, and a pipeline for 32-bit columns.
    `names` are for a model that has none. Unless `self_check` is false, bbxp compares its
    predictions with a live model's own. The other keywords are the command's flags.
    """

    def __init__(
        self,
        model: Any,
        data: Table = None,
        *,
        domain: Domain | Path | None = None,
        names: Iterable[str] | None = None,
        trees: Literal["all", "best"] | None = None,
        codes: bool = False,
        missing: float | None = None,
        transform: str | None = None,
        labelled: Iterable[str] | None = None,
        dart: Literal["dmatrix", "in-place"] | None = None,
        onnxruntime: str | None = None,
        self_check: bool = True,
    ) -> None:
        choices = {"trees": trees, "labelled": labelled, "dart": dart, "onnxruntime": onnxruntime}
        loading = words_of({"codes": codes} | {k: v for k, v in choices.items() if v is not None})
        file, is_live = None, False
        if isinstance(model, Converted):
            found, name = model, "the fitted model"
        elif isinstance(model, str | os.PathLike):
            loaded = run(lambda watch: _core.load_model(model, loading, watch))
            name, path = os.fspath(model), pathlib.Path(model).resolve()
            content = path.read_bytes() if path.is_file() else b""
            file = File(path, _sha256(content), loading) if content else None
            # LightGBM's own file is loaded as a Booster.
            found = Converted(loaded, Habits(narrows_objects=content.startswith(b"tree")))
        else:
            watch, name, is_live = _core.Watch(), type(model).__name__, True
            with foreign_errors(model, "Save the model to a file, or try another version."):
                found = convert(model, data, loading, watch)
            notify(map(reworded, watch.notices()))
        saved = found.model if names is None else found.model.with_names([str(it) for it in names])
        if own := _usage(found.missing, found.transform):
            saved = saved.with_own_usage(own)
        usage = _usage(missing, transform)
        self._engine = Engine(saved, usage, found.habits, name, file)
        # These two ask for something other than the object's own predictions.
        if is_live and self_check and trees is None and dart is None:
            plain = found.model.with_usage(own)
            reader = Reader(plain, found.habits)
            self._engine.self_check = SelfCheck(
                model, plain, reader, partial(forms_for, found, reader)
            )
        self._domain = _domain_of(domain)
        Scope(self._engine, self._domain).parsed_domain()

    def __repr__(self) -> str:
        info = self.info()
        origin = info.origin or self._engine.name
        return f"<bbxp.Explainer of {origin}: {info.trees} trees, {len(info.features)} features>"

    @property
    def features(self) -> list[str]:
        """The names of the features, in the order of a row's values."""
        return Scope(self._engine).feature_names()

    def info(self) -> Summary:
        return Summary(self._engine.model().info())

    def save(self, path: Path) -> None:
        """Writes the model in bbxp's own format, for the command, the checker and C++."""
        run(lambda _: self._engine.model().save(path))

    def predict(
        self,
        rows: Table,
        *,
        margin: bool = False,
        offset: float | str | Iterable[float] | None = None,
    ) -> NDArray[Any]:
        """What the model's own object gives or, for a file, numbers or a classifier's labels."""
        return self._predictions(rows, offset).as_predicted(margin)

    def predict_proba(
        self, rows: Table, *, offset: float | str | Iterable[float] | None = None
    ) -> Floats:
        """A classifier's probabilities, with a column for each class."""
        probabilities = self._predictions(rows, offset).probabilities()
        if probabilities is None:
            raise Error("this model gives no probabilities. Use predict().")
        return probabilities

    def _predictions(self, table: Table, offset: Any) -> Predictions:
        scope, offset = self._scope({"offset": offset}, has_rows=True)
        notices: list[str] = []
        rows = scope.read(table, notices, offset)
        notify(notices)
        model = scope.model()
        numbers = run(lambda watch: model.predict(rows.values, rows.offsets, watch))
        return Predictions(self._engine.reader, *numbers)

    def domain(self, data: Table) -> Domain:
        """Drafts assumptions that every row of the data satisfies. Review them before use."""
        notices: list[str] = []
        rows = Scope(self._engine).read(data, notices)
        notify(notices)
        saved, named = self._engine.model(), self._engine.model(rows.names)
        return Domain(
            run(lambda watch: _core.draft_domain(saved, named, rows.values, watch)), "draft"
        )

    @overload
    def explain(
        self, rows: Path, **keywords: Unpack[_keywords.Explain]
    ) -> Results[Explanation]: ...
    @overload
    def explain(self, rows: OneRow, **keywords: Unpack[_keywords.Explain]) -> Explanation: ...
    @overload
    def explain(
        self, rows: Table, **keywords: Unpack[_keywords.Explain]
    ) -> Results[Explanation]: ...
    def explain(self, rows: Table, **keywords: Unpack[_keywords.Explain]) -> Any:
        """Finds conditions of each row that guarantee its prediction. One row gives one result."""
        asked = given(keywords, _keywords.Explain, "explain")
        page = asked.pop("html", None)
        self._require_writable(page)
        if page is not None and library_of(rows) == "dask":
            raise Error("with a Dask frame, leave out `html`.")
        is_about_class = self._engine.is_classifier and not INTERVALS & asked.keys()
        # The library leaves some of the time for the page.
        found = self._for_rows(
            Explanation, rows, asked | {"html": page is not None}, is_about_class
        )
        if page is not None:
            _write_page(page, found if isinstance(found, Results) else [found], asked)
        return found

    @overload
    def range(self, rows: Path, **keywords: Unpack[_keywords.Range]) -> Results[Range]: ...
    @overload
    def range(self, rows: OneRow | None = None, **keywords: Unpack[_keywords.Range]) -> Range: ...
    @overload
    def range(self, rows: Table, **keywords: Unpack[_keywords.Range]) -> Results[Range]: ...
    def range(self, rows: Table = None, **keywords: Unpack[_keywords.Range]) -> Any:
        """Finds the lowest and the highest prediction, effect or difference under conditions."""
        asked = given(keywords, _keywords.Range, "range")
        if rows is not None:
            asked |= {key: texts_of(asked[key]) for key in ("keep", "free") if key in asked}
            if not (asked.get("keep") or asked.get("free")) or _compares(asked):
                raise Error(
                    "with rows, range needs features to `keep` or `free`, and compares nothing."
                )
            return self._for_rows(Range, rows, asked)
        if needing := sorted({"keep", "free", "id"} & asked.keys()):
            raise Error(f"`{needing[0]}` needs rows.")
        if _compares(asked):
            return self._compare(Range, asked)
        scope, progress = self._scope(asked)[0].about(False), asked.pop("progress", None)
        oracle, words = scope.oracle(), self._words(asked)
        return _once(
            Range, scope, lambda watch: _core.range(oracle, None, words, watch)[0], progress
        )

    def check(self, **keywords: Unpack[_keywords.Check]) -> Verdict:
        """Proves a claim about predictions, or shows a row that breaks it."""
        asked = given(keywords, _keywords.Check, "check")
        if not (INTERVALS | {"class_", *MONOTONE}) & asked.keys():
            raise Error(
                "check needs to know where the prediction is to stay. Add `interval`, `at_least`, "
                "`at_most`, `class_`, `increasing` or `decreasing`."
            )
        if _compares(asked):
            return self._compare(Verdict, asked)
        scope, progress = (
            self._scope(asked)[0].about("class_" in asked),
            asked.pop("progress", None),
        )
        oracle, words = scope.oracle(), self._words(asked)
        return _once(Verdict, scope, lambda watch: _core.check(oracle, words, watch)[0], progress)

    def effects(self, **keywords: Unpack[_keywords.Effects]) -> Effects:
        """Ranks the features by how far each alone can move the prediction."""
        asked = given(keywords, _keywords.Effects, "effects")
        scope, progress = self._scope(asked)[0].about(False), asked.pop("progress", None)
        oracle, ratio, words = scope.oracle(), bool(asked.pop("ratio", False)), self._words(asked)
        return _once(
            Effects, scope, lambda watch: _core.effects(oracle, words, ratio, watch), progress
        )

    @overload
    def counterfactual(
        self, rows: Path, **keywords: Unpack[_keywords.Counterfactual]
    ) -> Results[Counterfactual]: ...
    @overload
    def counterfactual(
        self, rows: OneRow, **keywords: Unpack[_keywords.Counterfactual]
    ) -> Counterfactual: ...
    @overload
    def counterfactual(
        self, rows: Table, **keywords: Unpack[_keywords.Counterfactual]
    ) -> Results[Counterfactual]: ...
    def counterfactual(self, rows: Table, **keywords: Unpack[_keywords.Counterfactual]) -> Any:
        """Finds the smallest change to each row that moves its prediction."""
        asked = given(keywords, _keywords.Counterfactual, "counterfactual")
        is_about_class = self._engine.is_classifier and not INTERVALS & asked.keys()
        return self._for_rows(Counterfactual, rows, asked, is_about_class)

    @overload
    def tradeoff(self, rows: Path, **keywords: Unpack[_keywords.Tradeoff]) -> Results[Tradeoff]: ...
    @overload
    def tradeoff(self, rows: OneRow, **keywords: Unpack[_keywords.Tradeoff]) -> Tradeoff: ...
    @overload
    def tradeoff(
        self, rows: Table, **keywords: Unpack[_keywords.Tradeoff]
    ) -> Results[Tradeoff]: ...
    def tradeoff(self, rows: Table, **keywords: Unpack[_keywords.Tradeoff]) -> Any:
        """Shows the range that 0, 1, 2, ... of each row's features guarantee."""
        return self._for_rows(Tradeoff, rows, given(keywords, _keywords.Tradeoff, "tradeoff"))

    def rules(self, rules: Path, **keywords: Unpack[_keywords.Rules]) -> SignOff:
        """Checks each rule of a file. Text of several lines stands for the file itself.

        `models` gives the models that the rules name after `minus` and `plus`, instead of files.
        """
        asked = given(keywords, _keywords.Rules, "rules")
        scope, progress = self._scope(asked)[0], asked.pop("progress", None)
        files = {form: asked.pop(form, None) for form in ("json", "junit", "html")}
        self._require_writable(*files.values())
        others = {name: self._second(it) for name, it in asked.pop("models", {}).items()}
        model, domain, words = scope.model(), scope.parsed_domain(), self._words(asked)
        mark = (scope.domain.name, _sha256(scope.domain.text.encode())) if scope.domain else None
        text = rules if isinstance(rules, str) and "\n" in rules else None
        record = run(
            lambda watch: _core.read_rules(
                model,
                (self._engine.name, self._engine.sha256),
                domain,
                mark,
                rules if text is None else None,
                text or "",
                {name: (other.model(), other.sha256) for name, other in others.items()},
                self._engine.usage,
                time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
                watch,
            )
        )

        def signed(answer: _core.Answer) -> SignOff:
            return SignOff(answer, record.html())

        answer = run(
            lambda watch: record.check(words, watch), record.size(), progress, salvage=signed
        )
        writers = {"json": answer.json, "junit": record.junit, "html": record.html}
        for form, file in files.items():
            if file is not None:
                _core.write_file(file, writers[form]().encode())
        return signed(answer)

    def verify(self, certificate: Path, *, second: Any = None) -> Findings:
        """Checks each claim of a certificate against the model's own trees, with no search.

        `second` is the other model of claims about two or, for several, a mapping from their names.
        """
        saved = self._engine.saved
        named = second if isinstance(second, Mapping) else {} if second is None else {"": second}
        others = {name: _explainer_of(model)._engine for name, model in named.items()}
        seconds = {name or other.name: other.saved for name, other in others.items()}
        answers, summary = run(lambda watch: _core.verify(saved, certificate, seconds, watch))
        return Findings([Finding(answer) for answer in answers], summary)

    def _second(self, model: Any) -> Engine:
        """`missing` and `transform` apply to it too, unless it is an explainer with its own."""
        if isinstance(model, Explainer):
            return model._engine
        usage: dict[str, Any] = {flag.removeprefix("--"): text for flag, text in self._engine.usage}
        return Explainer(model, **usage)._engine

    def _words(self, asked: dict[str, Any]) -> Words:
        if "certificate" not in asked:
            return words_of(asked)
        self._require_writable(asked["certificate"])
        return words_of(asked) + (self._engine.file.loading if self._engine.file else [])

    def _require_writable(self, *paths: Path | None) -> None:
        """A mistyped path should cost neither a long search nor the model."""
        for path in (pathlib.Path(path) for path in paths if path is not None):
            if not path.parent.is_dir():
                raise Error(f"{path}: cannot write it, as there is no such folder. Check the path.")
            if self._engine.file and path.resolve() == self._engine.file.path:
                raise Error(f"{path}: that is the model's file. Choose another.")

    def _scope(self, asked: dict[str, Any], has_rows: bool = False) -> tuple[Scope, Any]:
        """Takes its keywords out. An offset that differs from row to row comes back beside it."""
        offset, output = asked.pop("offset", None), asked.pop("output", None)
        has_log_link = self._engine.reader.header.get("link", {}).get("function") == "exp"
        if offset is None and has_log_link and self._engine.file:
            notify([NO_OFFSET])
        varies = isinstance(offset, Iterable)
        if varies and not has_rows:
            raise Error("`offset` must be one number, as there are no rows.")
        if output is not None and not (isinstance(output, int | np.integer) and output >= 0):
            raise Error("`output` must be a whole number, counted from 0.")
        scope = Scope(
            self._engine,
            _domain_of(asked.pop("domain", self._domain)),
            output=None if output is None else int(output),
            margin=bool(asked.pop("margin", self._predicts_margins and not asked.get("ratio"))),
            offset=None if varies or offset is None else float(offset),
        )
        names = self._engine.header_for(_naming_text(asked)) or scope.domain_names()
        scope = replace(scope, spare_names=names) if has_rows else replace(scope, names=names)
        return scope, offset if varies else None

    @property
    def _predicts_margins(self) -> bool:
        """Then claims about a number are about the margin too, as predict() is."""
        reader = self._engine.reader
        has_link = reader.header.get("link", {}).get("function", "identity") != "identity"
        return reader.habits.returns == "margins" and has_link and not self._engine.is_classifier

    def _for_rows(
        self, kind: type[Kind], rows: Table, asked: dict[str, Any], is_about_class: bool = False
    ) -> Any:
        scope, offset = self._scope(asked, has_rows=True)
        progress, data = asked.pop("progress", None), None
        if "data" in asked:
            notices: list[str] = []
            read = scope.read(asked["data"], notices)
            notify(notices)
            scope, data = replace(scope, names=read.names), read.values
            is_file = isinstance(asked["data"], str | os.PathLike)
            asked["data"] = os.fspath(asked["data"]) if is_file else "the data"
        question = Question(
            kind,
            is_about_class=is_about_class,
            offset=offset,
            id_column=asked.pop("id", None),
            data=data,
            words=self._words(asked),
        )
        if library_of(rows) == "dask":
            outcome = answer_on_cluster(question, scope, rows, progress)
        else:
            outcome = question.answer(scope, rows, progress)
        notify(outcome.notices)
        return outcome.value()

    def _compare(self, kind: type[Kind], asked: dict[str, Any]) -> Kind:
        ways = sorted({"effect", "minus", "plus", *MONOTONE} & asked.keys())
        if len(ways) != 1:
            raise Error("give one of `effect`, `minus`, `plus`, `increasing` and `decreasing`.")
        way, subject = ways[0], asked.pop(ways[0])
        excluded = {"class_"} | ({"from_", "to"} if way != "effect" else set())
        excluded |= INTERVALS | {"ratio"} if way in MONOTONE else set()
        if clashing := sorted(excluded & asked.keys()):
            raise Error(f"`{way}` excludes `{clashing[0]}`. Give only one of the two.")
        is_effect = way not in ("minus", "plus")
        asked |= {"effect": subject} if is_effect else {}
        scope, progress = self._scope(asked)[0].about(False), asked.pop("progress", None)
        oracle, ratio = scope.oracle(), bool(asked.pop("ratio", False))
        if not is_effect:
            second = self._second(subject)
            names = self._engine.name, second.name
            pair = run(
                lambda watch: _core.two_models(
                    oracle, second.model(), names, way == "plus", ratio, watch
                )
            )
        else:
            before, after = (texts_of(asked.pop(key, ())) for key in ("from_", "to"))
            features, rising = texts_of(asked.pop("effect")), way in MONOTONE
            pair = run(lambda _: _core.effect(oracle, features, before, after, rising, ratio))
            asked |= {MONOTONE[way]: 0} if rising else {}
        words = self._words(asked)
        return _once(kind, scope, lambda watch: pair.ask(words, watch), progress)


def _usage(missing: float | None, transform: str | None) -> Words:
    usage = {"missing": missing, "transform": transform}
    return words_of({key: value for key, value in usage.items() if not is_missing(value)})


def _naming_text(asked: dict[str, Any]) -> str:
    """All that may name a feature. An iterator can be read only once, so a list takes its place."""
    asked |= {key: texts_of(asked[key]) for key in NAMING & asked.keys()}
    weighed = texts_of(asked["weight"].keys()) if hasattr(asked.get("weight"), "keys") else []
    return "\n".join([*(text for key in NAMING for text in asked.get(key, ())), *weighed])


def _compares(asked: dict[str, Any]) -> bool:
    if not asked.get("ratio"):
        asked.pop("ratio", None)
    return bool(COMPARING & asked.keys())


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _domain_of(domain: Domain | Path | None) -> Domain | None:
    return domain if domain is None or isinstance(domain, Domain) else Domain.load(domain)


def _explainer_of(model: Any) -> Explainer:
    return model if isinstance(model, Explainer) else Explainer(model)


def _once(
    kind: type[Kind],
    scope: Scope,
    work: Callable[[_core.Watch], _core.Answer],
    progress: Progress,
) -> Kind:
    def result(answer: _core.Answer) -> Kind:
        return kind(answer, Origin(scope))

    return result(run(work, progress=progress, salvage=result))


def _write_page(path: Path, results: Sequence[Explanation], asked: Mapping[str, Any]) -> None:
    shown = results[: _core.most_page_sections]
    if len(shown) < len(results):
        notify([f"the page holds only the first {len(shown)} of {len(results)} rows."])
    if not shown:
        raise Error("a page needs at least one row.")
    answers = [it._answer for it in shown if isinstance(it._answer, _core.Answer)]
    limits = words_of(
        {key: asked[key] for key in ("threads", "time_limit", "work_limit") if key in asked}
    )
    scope, data = shown[0]._scope, shown[0]._origin.data
    oracle = scope.oracle()
    page = run(
        lambda watch: _core.page(oracle, answers, scope.name, data, limits, watch),
        len(answers),
        asked.get("progress"),
        salvage=lambda _: results,
    )
    _core.write_file(path, page.encode())
