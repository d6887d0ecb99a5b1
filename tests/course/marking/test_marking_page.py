"""`textcat mark` in Chromium."""

import json
import random
import socket
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.support.marking import IDEAS, QUESTION, picture, stored_marks, with_outputs, wording
from tests.support.marking_page import go_to, laptops, opened, press, served, settled, student
from tests.support.notebooks import FIRST, KL_IN_NATS, Notebook, grades, make_zip, mark, textcat
from textcat_exercises.course.ledger.marks import Entry, Item, merged, points_in
from textcat_exercises.course.marking.page_html import PAGE

RICH = (
    r"With $k = 412$ terms, $\frac{1}{n}\sum_i \chi^2_i$ is *biased*."
    " ![plot](attachment:my plot.png)"
    r" <img src=x onerror='window.ran=1'> $\text{<script>window.ran=1</script>}$"
)
NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))
KL = "kl_divergence"
expect.set_options(timeout=60_000)


@pytest.fixture
def laptop(chromium):
    with laptops(chromium) as laptop:
        yield laptop


@pytest.fixture
def address(out):
    with served(out) as address:
        yield address


@pytest.fixture
def page(laptop, address):
    page = opened(laptop(), address)
    go_to(page, "a")
    assert student(page) == "a"
    return page


def test_a_class_is_marked_by_keys(tmp_path, quick_runner, laptop):
    image, files, out = picture(), {}, tmp_path / "out"
    for number, idea in enumerate([*IDEAS] * 20):
        notebook = with_outputs(wording(idea, number) if number > 1 else RICH, image)
        notebook.change(QUESTION, attachments={"my plot.png": {"image/png": image}})
        name = f"Person {number}" if number else "<img src=x onerror=ran=1> Doe"
        files[f"{name}_{1000 + number}_assignsubmission_file/{FIRST}.ipynb"] = notebook.bytes()
    textcat("grade", make_zip(tmp_path / "class.zip", files), "--out", out)
    with served(out) as address:
        page = opened(laptop(), address)
        assert "token" not in page.url and page.inner_text("#count") == "0 of 60 marked"
        _one_screen_holds_everything(page)
        _names_can_be_hidden(page)
        _typed_marks_are_checked(page, out)
        _two_keys_mark_an_answer(page, out)
        _an_item_is_changed_everywhere(page, out)


def _one_screen_holds_everything(page):
    page.locator("#rows button", has_text="Doe").click()
    settled(page)
    parts = "#question-text", "#answer mfrac", "#answer img", "#outputs img", "#items", "#note"
    for part in parts:
        expect(page.locator(part)).to_be_in_viewport()
    assert page.evaluate("document.querySelector('#answer img').naturalWidth") == 600
    assert "Nearly the same words as Person 1: unmarked" in page.text_content("#remarks")
    assert "onerror" in page.inner_text("#answer") and "<img" in page.inner_text("#name")
    assert page.evaluate("window.ran") is None


def _names_can_be_hidden(page):
    press(page, "h")
    page.reload()
    shown = settled(page).inner_text("body") + page.url
    assert "Doe" not in shown and "Person" not in shown and "(1000)" not in shown
    press(page, "h")
    assert student(page) == "1000"


def _typed_marks_are_checked(page, out):
    for typed, refusal in (("3", "from 0 to 2, not 3"), ("1,500", "not a number")):
        press(page, "Escape", "m", *typed, "Enter")
        assert refusal in page.inner_text("#message") and student(page) == "1000"
    press(page, "Escape", "m", *"1,5", "Enter")
    assert stored_marks(out)["1000"].score == 1.5 and student(page) != "1000"


def _two_keys_mark_an_answer(page, out):
    press(page, "a", *"Why?", "Enter", "Escape")
    first = student(page)
    # No key waits for the page, and none may go astray.
    press(page, "q", *["f", "Enter", "1", "Enter"] * 29, "0", "Enter")
    assert "Every answer is marked" in page.inner_text("#message")
    marks = stored_marks(out)
    assert sorted(mark.score for mark in marks.values()) == [0, *[1] * 29, 1.5, *[2] * 29]
    assert marks[first].comment == "Why?" and len(marks[first].items) == 2


def _an_item_is_changed_everywhere(page, out):
    page.locator("#items .edit").first.click()
    page.click("#item-remove")
    assert "still use this item (58)" in page.inner_text("#message")
    for points, message in (("1,5", "outside 0 to 2 (29 of them)"), ("0,25", "Saved")):
        page.fill("#item-points", points)
        press(page, "Enter")
        assert message in page.inner_text("#message")
    scores = sorted(mark.score for mark in stored_marks(out).values())
    assert scores == [0, *[0.25] * 29, *[1.25] * 29, 1.5]


def test_words_never_run_as_commands_or_reach_another_student(page, out):
    mark(out, "b", QUESTION, 1)
    expect(page.locator("#count")).to_have_text("2 of 4 marked")
    page.evaluate(
        "() => { const real = fetch;"
        "fetch = (...all) => new Promise((go) => setTimeout(go, 400)).then(() => real(...all)); }"
    )
    page.keyboard.type("cGood.\nNext time 2*3")
    press(page, "Escape", "f", "Enter", "Shift+N", *"ext one", "Escape")
    marks = stored_marks(out)
    assert [(marks[s].score, marks[s].comment) for s in "abc"] == [
        (2, "Good.\nNext time 2*3"),
        (1, ""),
        (None, "Next one"),
    ]


def test_deductions_undo_and_history(page, out):
    for text, points in (("half of it", "0.5"), ("vague", "-0.5")):
        page.fill("#item-text", text)
        page.fill("#item-points", points)
        press(page, "Enter", "Escape")
    press(page, "f", "4")
    assert [points for _, points in stored_marks(out)["a"].items] == [1, 1, -0.5]
    press(page, "x", "Enter", "4")
    other = student(page)
    assert [stored_marks(out)[s].score for s in ("a", other)] == [None, 1.5]
    press(page, "z", "z")
    assert [stored_marks(out)[s].score for s in ("a", other)] == [1.5, None] and student(
        page
    ) == "a"
    mark(out, "a", QUESTION, 2, "On appeal.", marker="dean")
    expect(page.locator("#history")).to_contain_text("dean: 2 (On appeal.)")
    assert "prof: 1.5" in page.text_content("#history") and page.input_value("#score") == "2"


def test_a_resubmission_reaches_an_open_page(page, out, hand_in, address):
    press(page, *["f", "Enter"] * 3)
    assert "Every answer is marked" in page.inner_text("#message")
    hand_in(**{"a" if student(page) != "a" else "b": "Second try."})
    expect(page.locator("#message")).to_contain_text("new answer to mark")
    press(page, "Enter", "c", *"Too ")
    name = student(page)
    hand_in(**{name: "Third try."})
    expect(page.locator("#message")).to_contain_text("stays with the old one")
    press(page, *"short", "Escape")
    assert (
        page.inner_text("#answer").strip() == "Third try." and not stored_marks(out)[name].comment
    )
    hand_in(**{name: "Second try."})
    expect(page.locator("#answer")).to_have_text("Second try.")
    assert page.input_value("#note") == "Too short"
    for path in ("report.html", f"feedback/c/{FIRST}/{FIRST}.html"):
        page.goto(address.replace("mark?", f"{path}?"))
        before = page.inner_text("body")
        hand_in(c=Notebook().answer(KL, KL_IN_NATS) if "report" in path else Notebook())
        page.reload()
        assert page.inner_text("body") != before


def test_two_markers_get_different_answers_and_overwrite_nothing(page, laptop, address, out):
    second = opened(laptop(), address)
    second.fill("#marker", "ann")
    press(second, "Enter")
    assert student(second) != "a"
    go_to(second, "a")
    # Neither hears of the other's mark before giving their own.
    second.route("**/sync", lambda route: route.abort())
    second.keyboard.type("0cTheirs.")
    expect(second.locator("#message")).to_contain_text("NOT SAVED")
    press(page, "f")
    second.unroute("**/sync")
    second.reload()
    expect(page.locator("#dispute")).to_contain_text("ann: 0 (Theirs.)")
    press(page, "c", *"Hi", "Escape", "+", "1", "Enter", "Escape")
    assert "First take one" in page.inner_text("#message") and stored_marks(out)["a"].dispute
    assert stored_marks(out)["a"].score is None and page.inner_text("#held") == "Held: 1"
    page.locator("#dispute button", has_text="prof: 2").click()
    press(page)
    assert stored_marks(out)["a"][:3] == (2, 0, "")
    press(page, "z")
    assert "ann gave 0 of 2" in stored_marks(out)["a"].dispute


def test_the_page_does_what_the_formgrader_did(hand_in, laptop, tmp_path):
    out, saved = (
        tmp_path / "out",
        [{"output_type": "execute_result", "data": {"text/plain": "2.0"}}],
    )
    doubtful = Notebook().answer(KL, KL_IN_NATS).change(f"{KL}-check", outputs=saved)
    Notebook().submit(tmp_path / "class", "pdf").with_name("mine.pdf").write_bytes(b"%PDF")
    hand_in(keep=doubtful, lift=doubtful, long="\n\n".join(map(str, range(200))))
    with served(out) as address:
        page = opened(laptop(), address)
        assert page.inner_text("#held") == "Held: 4"
        with page.expect_download() as download:
            page.get_by_role("button", name="mine.pdf").click()
        assert download.value.path().read_bytes() == b"%PDF"
        press(page, "f", "]", "k")
        go_to(page, "long")
        press(page, "ArrowDown", "PageDown")
        assert page.evaluate("document.getElementById('answer-box').scrollTop") > 200
        press(page, "0")
        go_to(page, "keep", KL)
        assert "np.log(" in page.inner_text("#answer") and "shows 2" in page.inner_text("#answer")
        press(page, "k", "Enter", "m", *"1.5", "Escape", "m", *"1.5", "Tab", *"0.25", "Enter")
        expect(page.locator("#held")).to_be_hidden()
    rows = grades(out)
    assert [rows[name]["grade"] for name in ("keep", "lift", "pdf")] == ["8", "9.75", "12"]


@pytest.mark.slow
def test_nothing_is_served_without_the_token(address):
    origin, token = address.partition("/mark")[0], address.partition("?")[2]
    for path in ("mark", "report.html", f"feedback/a/{FIRST}/{FIRST}.html"):
        with NO_PROXY.open(f"{origin}/{path}") as response:
            assert "/login" in response.url
    for path, body, status in [
        ("mark/sync", b"{}", 403),
        (f"api/kernels?{token}", None, 404),
        (f"files/gradebook.db?{token}", None, 404),
    ]:
        with pytest.raises(urllib.error.HTTPError) as refusal:
            NO_PROXY.open(f"{origin}/{path}", body)
        assert refusal.value.code == status


def test_a_busy_port_is_named(out):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        output = textcat("mark", out, "--no-browser", "--port", port, exit_code=1)
    assert f"Port {port} cannot be used" in output


def test_the_page_and_the_ledger_read_a_log_alike(laptop):
    chance, cases = random.Random(0), []
    values = {"one": 1, "half": 0.5, "less": -0.5, "words": None}
    rubric = {id: Item(id, "", "", 2, id, points, "", 0, 0) for id, points in values.items()}
    for _ in range(300):
        entries = []
        for number in range(chance.randrange(5)):
            adjustment = chance.choice([None, 0, 0, 0.5, 2])
            offered = ["words"] if adjustment is None else [*values]
            entry = Entry(
                str(number),
                "answer",
                "",
                chance.randrange(3),
                [earlier.id for earlier in entries if chance.random() < 0.3],
                [id for id in offered if chance.random() < 0.3],
                adjustment,
                *map(chance.choice, ([0, 0, 0, 1], ["", "A", "B "], ["", "seen"])),
            )
            entries.append(entry)
        cases.append(entries)
    page = laptop().new_page()
    page.add_script_tag(path=PAGE / "marks.js")
    page.evaluate("(items) => takeIn({ items })", [item._asdict() for item in rubric.values()])
    logs = [[entry._asdict() for entry in entries] for entries in cases]
    in_page = page.evaluate("(logs) => logs.map((entries) => merged(entries, 2))", logs)
    for entries, theirs in zip(cases, in_page, strict=True):
        entry, dispute = merged(entries, rubric, 2)
        ours = json.loads(json.dumps(entry._asdict())) | {"given": points_in(entry, rubric)}
        assert bool(theirs.pop("dispute")) == bool(dispute) and theirs.items() <= ours.items()
