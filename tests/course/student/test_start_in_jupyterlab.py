"""`textcat start` with a real JupyterLab."""

import sys

from playwright.sync_api import expect

from tests.support.browser import LAB, jupyter_page, reopen, run_cells
from tests.support.notebooks import FIRST, Notebook, textcat


def test_nbgraders_validate_button_is_gone(chromium, tmp_path, monkeypatch):
    monkeypatch.delenv("JUPYTER_CONFIG_PATH", raising=False)
    command = sys.executable, "-m", "textcat_exercises", "start", ".", "--", *LAB[2:]
    with jupyter_page(tmp_path, chromium, "api", command=command) as page:
        reopen(page, f"lab/tree/{FIRST}/{FIRST}.ipynb")
        has = "name => window.jupyterapp.isPluginActivated(`@jupyter/nbgrader:${name}`)"
        assert page.evaluate(has, "formgrader") and not page.evaluate(has, "validate-assignment")
        expect(page.locator(".jp-NotebookPanel-toolbar")).to_contain_text("Python 3")
        expect(page.locator(".jp-NotebookPanel-toolbar")).not_to_contain_text("Validate")


def test_the_hand_in_check_follows_a_renaming(chromium, tmp_path):
    notebook, old = Notebook(), f"{FIRST}/{FIRST}.ipynb"
    hand_in = notebook.cells[-1]
    notebook.without_demonstrations().cells.insert(0, hand_in)
    notebook.save(tmp_path / old)
    with jupyter_page(tmp_path, chromium, "api") as page:
        reopen(page, f"lab/tree/{old}")
        page.evaluate("window.jupyterapp.shell.currentWidget.context.rename('mine.ipynb')")
        session = "window.jupyterapp.shell.currentWidget.sessionContext.session"
        page.wait_for_function(f"{session}.path.endsWith('mine.ipynb')")
        textcat("start", tmp_path, "--no-launch")
        run_cells(page, "notebook:run-cell")
        output = page.locator(".jp-Cell-outputArea").first
        expect(output).to_contain_text("Automatic points: 10 of 10", timeout=120_000)
        expect(output).to_contain_text("Grading mine.ipynb")
