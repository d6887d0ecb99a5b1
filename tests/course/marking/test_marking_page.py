"""`textcat mark` in Chromium, on a class of 300."""

import os
import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import FLAGS
from tests.support.marking import IDEAS, QUESTION, picture, stored_marks, with_outputs, wording
from tests.support.notebooks import FIRST, make_zip, textcat

STUDENTS = 300
RICH = (
    r"With $k = 412$ terms, $\frac{1}{n}\sum_i \chi^2_i$ is *biased*."
    " ![plot](attachment:my plot.png)"
    r" <img src=x onerror='window.ran=1'> $\text{<script>window.ran=1</script>}$"
)
NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture
def out(tmp_path, quick_runner):
    image, files = picture(), {}
    for number, idea in enumerate([*IDEAS] * (STUDENTS // len(IDEAS))):
        notebook = with_outputs(wording(idea, number) if number > 1 else RICH, image)
        notebook.change(QUESTION, attachments={"my plot.png": {"image/png": image}})
        name = f"Student {number}" if number else "<img src=x onerror=ran=1> Doe"
        files[f"{name}_{1000 + number}_assignsubmission_file/{FIRST}.ipynb"] = notebook.bytes()
    textcat("grade", make_zip(tmp_path / "class.zip", files), "--out", tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def address(out, tmp_path):
    home = tmp_path / "jupyter"
    home.mkdir()
    (home / "jupyter_server_config.py").write_text("c.IdentityProvider.token = ''")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR")
    command = [sys.executable, "-m", "textcat_exercises", "mark", out, "--no-browser", "--port=0"]
    environment = os.environ | dict.fromkeys(folders, str(home))
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/mark\?token=\w+", server.stdout.readline())[0]
        finally:
            server.terminate()
            server.communicate()


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def student(page):
    return re.search(r"\((\d+)\)$", page.inner_text("#name"))[1]


def test_a_class_is_marked_by_keys(out, address, chromium):
    origin, requests, errors = address.partition("/mark")[0], [], []

    def new_page():
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        settled(page)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = new_page()
        assert "token" not in page.url and page.inner_text("#count") == "0 of 300 marked"
        _one_screen_holds_everything(page)
        _names_can_be_hidden(page)
        _typed_marks_are_checked(page, out)
        _two_markers_lose_nothing(page, new_page(), out)
        _two_keys_mark_an_answer(page, out)
        _an_item_is_changed_everywhere(page, out)
        page.goto(f"{origin}/report.html")
        page.evaluate(f"location.href = 'feedback/1001/{FIRST}/{FIRST}.html'")
        expect(page.locator("body")).to_contain_text("kl_divergence", timeout=300_000)
    assert not errors and all(url.startswith((origin, "data:")) for url in requests)
    _nothing_is_served_without_the_token(origin, address.partition("?")[2])


def _one_screen_holds_everything(page):
    page.locator("#rows button", has_text="Doe").click()
    settled(page)
    parts = "#question-text", "#answer mfrac", "#answer img", "#outputs img", "#items", "#note"
    for part in parts:
        expect(page.locator(part)).to_be_in_viewport()
    assert page.evaluate("document.querySelector('#answer img').naturalWidth") == 600
    assert "Nearly the same words as Student 1: unmarked" in " ".join(
        page.text_content("#remarks").split()
    )
    assert "onerror" in page.inner_text("#answer") and "<img" in page.inner_text("#name")
    assert page.evaluate("window.ran") is None


def _names_can_be_hidden(page):
    press(page, "h")
    page.reload()
    settled(page)
    assert not re.search(r"Doe|Student \d|\b1000\b", page.inner_text("body") + page.url)
    press(page, "h")
    assert student(page) == "1000"


def _typed_marks_are_checked(page, out):
    press(page, "m", "3", "Enter")
    assert "from 0 to 2, not 3" in page.inner_text("#message") and student(page) == "1000"
    press(page, "m", *"1,5", "Enter")
    assert stored_marks(out)["1000"].score == 1.5 and student(page) != "1000"


def _two_markers_lose_nothing(page, second, out):
    shared = student(page)
    assert student(second) != shared
    second.locator("#rows button").nth(_place(page)).click()
    press(second, "c", *"Mine", "Enter", "0")
    press(page, "c", *"Ours", "Enter")
    assert "changed elsewhere" in page.inner_text("#message") and student(page) == shared
    press(page, "Enter")
    assert stored_marks(out)[shared][:3] == (0, True, "Mine\n\nOurs")
    second.locator("#rows button", has_text="Doe").click()
    settled(second)
    second.close()


def _place(page):
    return page.evaluate("[...rows.children].findIndex(row => row.ariaCurrent === 'true')")


def _two_keys_mark_an_answer(page, out):
    press(page, "a", *"Why?", "Enter")
    first = student(page)
    # No key waits for the page, and none may go astray.
    press(page, "q", *["f", "Enter", "1", "Enter"] * (STUDENTS // 2 - 1))
    assert "Every answer" in page.inner_text("#message")
    marks = stored_marks(out)
    assert sorted(mark.score for mark in marks.values()) == [0, *[1] * 149, 1.5, *[2] * 149]
    assert marks[first].comment == "Why?" and len(marks[first].items) == 2


def _an_item_is_changed_everywhere(page, out):
    page.locator("#items .edit").first.click()
    page.fill("#item-points", "0,25")
    press(page, "Enter")
    scores = sorted(mark.score for mark in stored_marks(out).values())
    assert scores == [0, *[0.25] * 149, *[1.25] * 149, 1.5]
    assert page.input_value("#score") == "0.25"


def _nothing_is_served_without_the_token(origin, token):
    for path in ("mark", "report.html", f"feedback/1001/{FIRST}/{FIRST}.html"):
        with NO_PROXY.open(f"{origin}/{path}") as response:
            assert "/login" in response.url
    for path, body, status in [
        ("mark/questions", b"{}", 403),
        (f"api/kernels?{token}", None, 404),
        (f"files/gradebook.db?{token}", None, 404),
    ]:
        with pytest.raises(urllib.error.HTTPError) as refusal:
            NO_PROXY.open(f"{origin}/{path}", body)
        assert refusal.value.code == status


def test_a_busy_port_is_named(tmp_path, quick_runner):
    with_outputs("A leak.", "AAAA").submit(tmp_path / "class", "a")
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        output = textcat("mark", tmp_path / "out", "--no-browser", "--port", port, exit_code=1)
    assert f"Port {port} cannot be used" in output
