"""`textcat start` with a real JupyterLab."""

import sys

from playwright.sync_api import expect

from tests.support.browser import LAB, jupyter_page, reopen
from tests.support.notebooks import FIRST


def test_nbgraders_validate_button_is_gone(chromium, tmp_path, monkeypatch):
    monkeypatch.delenv("JUPYTER_CONFIG_PATH", raising=False)
    command = sys.executable, "-m", "textcat_exercises", "start", ".", "--", *LAB[2:]
    with jupyter_page(tmp_path, chromium, "api", command=command) as page:
        reopen(page, f"lab/tree/{FIRST}/{FIRST}.ipynb")
        has = "name => window.jupyterapp.isPluginActivated(`@jupyter/nbgrader:${name}`)"
        assert page.evaluate(has, "formgrader") and not page.evaluate(has, "validate-assignment")
        expect(page.locator(".jp-NotebookPanel-toolbar")).to_contain_text("Python 3")
        expect(page.locator(".jp-NotebookPanel-toolbar")).not_to_contain_text("Validate")
