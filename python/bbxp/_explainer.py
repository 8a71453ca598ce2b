"""The explainer, and the questions that it takes."""

# A path is also a sequence of strings, as one row may be.
# mypy: disable-error-code="overload-overlap"

import hashlib
import os
import pathlib
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _keywords
from ._batches import Question
from ._cluster import answer_on_cluster
from ._domain import Domain
from ._engine import Engine, File, Scope
from ._errors import Error, notify, reworded
from ._keywords import OneRow, Path, Table, Words, given, texts_of, words_of
from ._live import Converted, convert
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
from ._rows import typed_label
from ._running import Progress, run
from ._sequences import Findings, Results
from ._tables import Floats, is_missing, library_of

INTERVALS = {"interval", "at_least", "at_most", "tolerance", "cutoff", "radius"}
COMPARING = {"effect", "from_", "to", "minus", "plus", "ratio", "increasing", "decreasing"}
MONOTONE = {"increasing": "at_least", "decreasing": "at_most"}


NO_OFFSET = (
    "this model has a log link, and its file cannot say whether it was trained on top of an "
    "offset, such as log(exposure). If it was, give it with `offset`."
)


class Explainer:
    """Answers questions about a tree ensemble, with proof. Any threads may share one.

    `model` is a path, or a fitted model, pipeline or search of XGBoost, LightGBM, CatBoost or
    scikit-learn. It is copied, so later training does not reach the explainer. Only CatBoost with
    categorical features needs `data`, for their labels. `names` are for a model that has none. The
    other keywords are the command's flags.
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
    ) -> None:
        loading = words_of({"codes": codes} | ({"trees": trees} if trees else {}))
        file = None
        if isinstance(model, Converted):
            found, name = model, "the fitted model"
        elif isinstance(model, str | os.PathLike):
            found = Converted(run(lambda watch: _core.load_model(model, loading, watch)))
            name, path = os.fspath(model), pathlib.Path(model).resolve()
            file = File(path, _sha256(path.read_bytes()), loading) if path.is_file() else None
        else:
            watch = _core.Watch()
            found, name = convert(model, data, loading, watch), type(model).__name__
            notify(map(reworded, watch.notices()))
        saved = found.model if names is None else found.model.with_names([str(it) for it in names])
        if own := _usage(found.missing, found.transform):
            saved = saved.with_own_usage(own)
        usage = _usage(missing, transform)
        self._engine = Engine(saved, usage, found.habits, name, file)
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
        """As a scikit-learn model does: numbers, or a classifier's labels. Or else the margins."""
        margins, values, classes = self._predictions(rows, offset)
        if margin or not self._engine.is_classifier:
            numbers = margins if margin else values
            return numbers[:, 0] if numbers.shape[1] == 1 else numbers
        entry = self._engine.reader.header["classes"]
        labels = [typed_label(text, entry.get("label_type", "text")) for text in entry["labels"]]
        return np.array(labels)[classes[:, 0].astype(np.intp)]

    def predict_proba(
        self, rows: Table, *, offset: float | str | Iterable[float] | None = None
    ) -> Floats:
        """A classifier's probabilities, with a column for each class."""
        header = self._engine.reader.header
        link = header.get("link", {}).get("function", "identity")
        is_raw = link == "identity" and self._engine.saved.outputs() == 1
        if not self._engine.is_classifier or is_raw or link in ("argmax", "step"):
            raise Error("this model gives no probabilities. Use predict().")
        values = self._predictions(rows, offset)[1]
        if values.shape[1] > 1:
            return values
        is_narrow = header.get("arithmetic", {}).get("output") == "f32"
        return np.hstack([1 - values.astype(np.float32 if is_narrow else np.float64), values])

    def _predictions(self, table: Table, offset: Any) -> tuple[Floats, Floats, Floats]:
        scope, offset = self._scope({"offset": offset}, has_rows=True)
        notices: list[str] = []
        rows = scope.read(table, notices, offset)
        notify(notices)
        model = scope.model()
        return run(lambda watch: model.predict(rows.values, rows.offsets, watch))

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
        found = self._for_rows(Explanation, rows, dict(asked), is_about_class)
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
            margin=bool(asked.pop("margin", False)),
            offset=None if varies or offset is None else float(offset),
        )
        return scope, offset if varies else None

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
        scope, progress = self._scope(asked)[0].about(False), asked.pop("progress", None)
        oracle, ratio = scope.oracle(), bool(asked.pop("ratio", False))
        if way in ("minus", "plus"):
            second = self._second(subject)
            names = self._engine.name, second.name
            pair = run(
                lambda watch: _core.two_models(
                    oracle, second.model(), names, way == "plus", ratio, watch
                )
            )
        else:
            before, after = (texts_of(asked.pop(key, ())) for key in ("from_", "to"))
            features, rising = texts_of(subject), way in MONOTONE
            pair = run(lambda _: _core.effect(oracle, features, before, after, rising, ratio))
            asked |= {MONOTONE[way]: 0} if rising else {}
        words = self._words(asked)
        return _once(kind, scope, lambda watch: pair.ask(words, watch), progress)


def _usage(missing: float | None, transform: str | None) -> Words:
    usage = {"missing": missing, "transform": transform}
    return words_of({key: value for key, value in usage.items() if not is_missing(value)})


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
