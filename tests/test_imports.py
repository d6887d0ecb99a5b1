import ast
import subprocess
import sys
from collections import Counter
from importlib.util import resolve_name

import pytest

from tests.support.notebooks import ROOT
from textcat_exercises import cache

PACKAGE = ROOT / "textcat_exercises"
MAY_IMPORT = {
    "lessons": {"checking", "teaching", "reference", "audit"},
    "audit": set(),
    "reference": set(),
    "corpora": set(),
    "estimators": {"reference"},
    "experiments": {"estimators", "reference", "corpora", "display"},
    "explorers": {"experiments", "reference", "corpora", "display"},
    "checking": {"display"},
    "teaching": {"display"},
    "course": {"checking", "display"},
    "display": set(),
}
SUBJECT = MAY_IMPORT.keys() - {"checking", "teaching", "course", "display"}
IN_COURSE = {
    "notebook": set(),
    "runner": {"notebook"},
    "lms": {"notebook"},
    "ledger": {"notebook", "lms"},
    "policy": {"ledger", "notebook", "lms"},
    "reports": {"ledger", "notebook"},
    "marking": {"ledger", "notebook", "lms", "policy", "reports"},
    "grade": {"notebook", "runner", "lms", "ledger", "policy", "reports"},
    "student": {"notebook", "runner"},
    "author": {"notebook", "runner", "lms", "grade"},
}


def siblings_imported(folder):
    """The modules and packages beside `folder` that anything below it imports."""
    parent, imported = folder.parent.relative_to(ROOT).parts, set()
    paths = list(folder.rglob("*.py"))
    assert paths
    for path in paths:
        package = ".".join(path.parent.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                imported |= {(*module.split("."), alias.name) for alias in node.names}
    return {name[len(parent)] for name in imported if name[: len(parent)] == parent} - {folder.name}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    assert siblings_imported(PACKAGE / layer) & set(MAY_IMPORT) <= MAY_IMPORT[layer]


@pytest.mark.parametrize("part", IN_COURSE)
def test_imports_run_one_way_inside_course(part):
    assert siblings_imported(PACKAGE / "course" / part) <= IN_COURSE[part]


def test_imports_are_seen_at_any_depth():
    assert "checking" in siblings_imported(PACKAGE / "course")
    assert siblings_imported(PACKAGE / "course" / "runner") == {"notebook"}


def test_the_tools_load_nothing_of_the_subject():
    code = """
import sys
import textcat_exercises.checking.judging, textcat_exercises.course, textcat_exercises.teaching
print(*{name.split(".")[1] for name in sys.modules if name.startswith("textcat_exercises.")})
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "checking" in loaded and not loaded & SUBJECT


def test_no_two_classes_share_a_name():
    modules = (ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py"))
    names = Counter(n.name for tree in modules for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_change_at_any_depth_changes_the_code_version(tmp_path, monkeypatch):
    module = tmp_path / "course" / "runner" / "worker.py"
    module.parent.mkdir(parents=True)
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    versions = set()
    for text in ("old", "new"):
        module.write_text(text)
        versions.add(cache.code_version.__wrapped__())
    assert len(versions) == 2


@pytest.mark.slow
def test_a_check_loads_only_numpy_and_scipy():
    code = """
import sys
from textcat_exercises import check
from textcat_exercises.lessons import BUILT_IN
EXERCISES = BUILT_IN.exercises
# Lesson 6 has the student train scikit-learn's SVM.
for name in EXERCISES.keys() - {"linear_scores"}:
    check(name, EXERCISES[name].reference)._repr_html_()
    check(name, lambda *arguments: 0)
print({"sklearn", "matplotlib", "jinja2", "nbformat", "IPython", "pandas"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
