import ast
import subprocess
import sys

import pytest

from tests.support.notebooks import ROOT

PACKAGE = ROOT / "textcat_exercises"
MAY_IMPORT = {
    "reference": set(),
    "corpora": set(),
    "display": set(),
    "checking": set(),
    "estimators": {"reference"},
    "experiments": {"estimators", "reference", "corpora", "display"},
    "explorers": {"experiments", "reference", "corpora", "display"},
    "exercises": {"checking", "reference"},
    "course": {"exercises", "checking", "display"},
}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    imported = set()
    for path in (PACKAGE / layer).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level == 2:
                imported |= (
                    {node.module.split(".")[0]} if node.module else {n.name for n in node.names}
                )
    assert imported & set(MAY_IMPORT) <= MAY_IMPORT[layer]


def test_a_check_loads_only_numpy_and_scipy():
    code = """
import sys
from textcat_exercises import check, reference
from textcat_exercises.exercises.registry import BUILT_IN
for name in BUILT_IN:
    check(name, getattr(reference, name))._repr_html_()
    check(name, lambda *arguments: 0)
print({"sklearn", "matplotlib", "jinja2", "nbformat", "IPython", "pandas"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
