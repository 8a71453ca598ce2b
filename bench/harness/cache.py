"""Keeps the peers' results, so that a run can be resumed."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any


def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def cached(folder: Path, key: object, compute: Callable[[], object]) -> Any:
    """`key` holds all that the result depends on. Both go through JSON."""
    name = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
    file = folder / f"{name}.json"
    if not file.exists():
        result = compute()
        folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            json.dump(result, draft)
        Path(draft.name).replace(file)
    return json.loads(file.read_text())
