"""Exceptions and warnings."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


class Error(ValueError):
    """Bad input. The message gives the place, the cause and, where there is one, the remedy."""


class RowsError(Error):
    """Some rows have no answer. The others have theirs in `results`."""

    results: Any
    failures: dict[int, str]
    """The cause for each row that has no answer, by its position."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `results` holds what had been found, which is still true."""

    results: Any = None


class Notice(UserWarning):
    """What a user should know, but that stops nothing."""


@contextmanager
def foreign_errors(thing: object, remedy: str) -> Iterator[None]:
    """Another version of a library may lack anything that is read from its objects."""
    try:
        yield
    except (Error, MemoryError, Warning):
        raise
    except Exception as error:
        package = type(thing).__module__.partition(".")[0]
        version = getattr(sys.modules.get(package), "__version__", None)
        of = f" of {package} {version}" if version else ""
        raise Error(
            f"this {type(thing).__name__}{of} cannot be read ({type(error).__name__}: {error}). "
            f"{remedy}"
        ) from error


def notify(messages: Iterable[str]) -> None:
    """Warns from the caller's own line."""
    for message in dict.fromkeys(messages):
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("bbxp."):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, Notice, stacklevel=level)
