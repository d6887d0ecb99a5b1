"""What a check and `use` put into a notebook's cells."""

import sys

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from tests.checking.test_search import FEATURES, KL, SELECTOR, SET_UP, TABLE
from tests.support.browser import LAB, jupyter_page, reopen, run_cells, write_notebook

NOISE = "    print('noise'); display('noise'); plt.figure()\n"


def outputs(*sources):
    set_up = f"{SET_UP}\nimport matplotlib.pyplot as plt\nfrom scipy import sparse"
    cells = [nbformat.v4.new_code_cell(source) for source in (set_up, *sources)]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=120).execute()
    return [cell.outputs for cell in cells[1:]]


@pytest.mark.slow
def test_what_an_answer_shows_is_held_back():
    noisy = KL.replace("    total = 0\n", f"{NOISE}    total = 0\n")
    selector = SELECTOR.replace(
        "        return self", "        print('noise')\n        return self"
    )
    _, wrong, _, right, used, _, fitted, by_hand = outputs(
        noisy.replace("+=", "="),
        "check('kl_divergence')",
        noisy,
        "check('kl_divergence')",
        "use('kl_divergence')(np.ones(1), np.ones(1) / 4).item()",
        TABLE + FEATURES + selector,
        "use('MutualInformation')(1).fit(sparse.eye(2).tocsr(), np.arange(2)).k_features",
        "kl_divergence(np.ones(1), np.ones(1));",
    )
    first_look, result = wrong
    assert not any(first_look.data.values()) and result.data["text/plain"] == "1.33"
    assert "noise\n&#x27;noise&#x27;" in result.data["text/html"]
    texts = [[one.data["text/plain"] for one in cell] for cell in (right, used, fitted)]
    assert texts == [["2.0"], ["2.0"], ["1"]]
    assert len(by_hand) == 3


def test_the_failing_input_comes_first_and_the_line_follows(chromium, tmp_path, monkeypatch):
    monkeypatch.delenv("JUPYTER_CONFIG_PATH", raising=False)
    # The search waits for a file, so that no clock decides what is seen.
    waiting = """\
import os, time
from textcat_exercises.checking.student import state
def wait(_):
    while not os.path.exists("go"):
        time.sleep(0.05)
    return True
state.before_search = wait"""
    cells = [SET_UP, waiting, KL.replace("+=", "="), "check('kl_divergence')"]
    write_notebook(tmp_path / "mine.ipynb", cells)
    command = sys.executable, "-m", "textcat_exercises", "start", ".", "--", *LAB[2:]
    with jupyter_page(tmp_path, chromium, "api", command=command) as page:
        reopen(page, "lab/tree/mine.ipynb")
        expect(page.locator(".jp-CodeCell .cm-lineNumbers").first).to_be_visible()
        run_cells(page)
        panel = page.locator(".textcat-feedback")
        expect(panel).to_contain_text("not right yet", timeout=120_000)
        expect(panel).to_contain_text("[0.75, 0.25]")
        (tmp_path / "go").touch()
        expect(page.get_by_text("One small change to line 5")).to_be_visible(timeout=120_000)
        expect(panel).to_have_count(1)
