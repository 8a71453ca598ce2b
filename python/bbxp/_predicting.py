"""Predictions in the form that the model's own object gives them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._cells import typed_label
from ._rows import Reader
from ._tables import Floats


class Predictions(NamedTuple):
    reader: Reader
    margins: Floats
    values: Floats
    classes: Floats

    def as_predicted(self, margin: bool = False) -> NDArray[Any]:
        habits, entry = self.reader.habits, self.reader.header.get("classes")
        if margin or habits.returns == "margins":
            numbers = self._for_every_class(self.margins, -np.inf)
            return numbers[:, 0] if numbers.shape[1] == 1 else numbers
        if habits.returns == "flags":
            return (self.values > 0.5).astype(np.int64)
        found: NDArray[Any] = self.values
        if entry and habits.returns == "classes":
            labels = [
                typed_label(text, entry.get("label_type", "text")) for text in entry["labels"]
            ]
            found = np.array(labels)[self.classes.astype(np.intp)]
        return found[:, 0] if found.shape[1] == 1 and not habits.is_column else found

    def probabilities(self) -> Floats | None:
        """With a column for each class or flag. None if the model gives none."""
        header = self.reader.header
        link = header.get("link", {}).get("function", "identity")
        if "classes" not in header:
            is_multilabel = link == "logistic" and self.reader.habits.returns == "flags"
            return self.values if is_multilabel else None
        if link == "argmax":
            powers: Floats = np.exp(self.margins - self.margins.max(axis=1, keepdims=True))
            powers /= powers.sum(axis=1, keepdims=True)
            return powers
        if self.values.shape[1] > 1:
            return self._for_every_class(self.values, 0)
        if link not in ("logistic", "softplus"):
            return None
        is_narrow = header.get("arithmetic", {}).get("output") == "f32"
        first = 1 - self.values.astype(np.float32 if is_narrow else np.float64)
        return np.hstack([first, self.values])

    def _for_every_class(self, numbers: Floats, unseen: float) -> Floats:
        if (seen := self.reader.habits.class_columns) is None:
            return numbers
        full = np.full((len(numbers), len(seen)), unseen, np.float64)
        full[:, seen] = numbers
        return full
