"""Assumptions on the inputs."""

import os
import pathlib
from dataclasses import dataclass

from . import _core
from ._errors import Error

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Domain:
    """The text of a domain file, and what results call it."""

    text: str
    name: str = "domain"

    @classmethod
    def load(cls, path: Path) -> "Domain":
        try:
            return cls(pathlib.Path(path).read_bytes().decode(), os.fspath(path))
        except OSError as error:
            remedy = "For the text of a domain, write bbxp.Domain(text)."
            raise Error(f"{error.filename!r}: {error.strerror}. {remedy}") from error
        except UnicodeDecodeError as error:
            raise Error(f"{path}: the file is not UTF-8. Save it as UTF-8.") from error

    def save(self, path: Path) -> None:
        _core.write_file(path, self.text.encode())

    def __str__(self) -> str:
        return self.text

    def _parsed(self, model: _core.Model) -> _core.Domain:
        try:
            return _core.parse_domain(self.text.encode(), model)
        except Error as error:
            raise Error(f"{self.name}: {error}") from None
