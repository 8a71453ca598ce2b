"""Tries an installed package, for scripts/wheel. It needs no other package but NumPy."""

import importlib.metadata
import json
import re
import subprocess
import sys
from pathlib import Path

import bbxp

RUNTIME = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")

examples, package = Path(sys.argv[1]), Path(bbxp.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert (package / "_core.pyi").exists()
assert bbxp.__version__ == importlib.metadata.version("bbxp")

model, rows = examples / "diabetes.json", examples / "diabetes.csv"
results = bbxp.Explainer(model).explain(rows, cutoff=150)
line = ["bbxp", "explain", str(model), str(rows), "--cutoff", "150", "--format", "json"]
output = subprocess.check_output(line, env={"PATH": str(Path(sys.prefix, "bin"))})
assert [json.loads(it)["term"] for it in output.splitlines()] == [it.term for it in results]
assert len(results) == 20

if "--self-contained" in sys.argv:
    for program in (package / "bbxp", *package.glob("*.so")):
        found = re.findall(r"(\S+) => (\S+)", subprocess.check_output(["ldd", program], text=True))
        outside = [name for name, path in found if not path.startswith(sys.prefix)]
        assert len(outside) < len(found)
        assert all(map(RUNTIME.match, outside)), outside
    files = importlib.metadata.files("bbxp") or []
    licences = " ".join(file.name for file in files if "third-party" in file.parts)
    assert "LGPL-2.1" in licences
    for library in package.with_suffix(".libs").iterdir():
        assert library.name.partition("-")[0] in licences, library
one: bbxp.Explanation = bbxp.Explainer(examples / "loan.json").explain(
    (2200, "employed", 1), tolerance=25
)
assert one.minimal
print(one)
