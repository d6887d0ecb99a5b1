"""What a site holds, and what stops it from being written. Few of these run a lesson."""

import shutil
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.support.notebooks import FIRST, ROOT, edit, graded_cell, release_untried, textcat
from textcat_exercises.course.author.archives import zipped
from textcat_exercises.course.author.site import publish

pytestmark = pytest.mark.slow
URL = "https://example.edu/~me/my course"
ANSWER = "The held-out labels take part in *choosing* the terms, so chance matches look real."
RUBRIC = "**Rubric.** 2 points: names the leak of labels into the selection of terms."
SCHEME = "Give nothing for a vague remark that the model has simply overfitted."
TEST = """assert f(1) == 2
### BEGIN HIDDEN TESTS
assert f(1) == 2
assert f(41) < int(open("bound.txt").read())
### END HIDDEN TESTS"""
BOUND = "1234567890123456789012345"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(publish, "run_for_reading", lambda c, name: c.as_handed_out(name).template)
    written = graded_cell("why", "", grade=True, solution=True, points=2).metadata
    task = graded_cell("task", "", task=True, locked=True, points=1).metadata
    scheme = f"Try it.\n=== BEGIN MARK SCHEME ===\n{SCHEME}\n=== END MARK SCHEME ==="
    lessons = {
        "1_open": [
            new_markdown_cell("# Open <b>&</b> shut\n\nAllow an hour.", id="text"),
            new_markdown_cell("See [the next](../2_later/2_later.ipynb), $x^2$ and notes.txt."),
            new_code_cell("'<script>'"),
        ],
        "2_later": [
            new_markdown_cell(f"{ANSWER}\n\n{RUBRIC}", metadata=written),
            new_markdown_cell(scheme, metadata=task),
            graded_cell("f-check", TEST, grade=True, points=1),
        ],
    }
    for name, cells in lessons.items():
        (tmp_path / "solutions" / name).mkdir(parents=True)
        nbformat.write(new_notebook(cells=cells), tmp_path / "solutions" / name / f"{name}.ipynb")
    (tmp_path / "solutions/1_open/notes.txt").write_text("Notes.")
    (tmp_path / "solutions/2_later/bound.txt").write_text(BOUND)
    release_untried(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def published(*options, url=URL, exit_code=0):
    return textcat("publish", "--url", url, "--out", "site", *options, exit_code=exit_code)


def in_wheel(site):
    (wheel,) = site.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    return {name.partition("/notebooks/")[2] for name in names if "/notebooks/" in name}


def test_week_by_week(course):
    site = course / "site"
    published("--lesson", "1", "2")
    first = (site / "requirements.txt").read_text()
    assert first.startswith("https://example.edu/~me/my%20course/textcat_exercises-")
    assert "2_later/2_later.ipynb" in in_wheel(site) and not list(site.rglob("bound.txt"))
    assert "lessons/2_later/index.html" in (site / "lessons/1_open/index.html").read_text("utf-8")
    (site / "mine.pdf").write_text("Slides")
    assert "2_later is no longer" in published("--lesson", "1")
    assert in_wheel(site) == {"1_open/1_open.ipynb", "1_open/notes.txt"}
    assert (site / "requirements.txt").read_text() != first and (site / "mine.pdf").exists()
    assert not list(site.rglob("2_later*"))
    assert not [page for page in site.rglob("*.html") if "2_later" in page.read_text("utf-8")]
    assert "my%20course/requirements.txt" in (site / "colab/1_open.ipynb").read_text("utf-8")


def test_the_pages_say_what_the_course_says(course):
    (course / "about.md").write_text("\ufeff# LING 42\n\nWelcome.\n\n## Thanks\n\nTo all.", "utf-8")
    published()
    index = BeautifulSoup((course / "site/index.html").read_bytes(), "html.parser")
    assert index.title.text == "LING 42" and index.select("h2")[-1].text == "Thanks"
    assert [one.text for one in index.select(".lessons h3")] == ["Open & shut", "2_later"]
    page = BeautifulSoup((course / "site/lessons/1_open/index.html").read_bytes(), "html.parser")
    assert page.select("math msup") and "'<script>'" in page.text and not page.select("script")


@pytest.mark.parametrize(
    ("text", "what"),
    [
        (ANSWER.replace(" the ", "\nthe  ").replace("*", ""), "the model answer of 2_later, why"),
        (RUBRIC.removeprefix("**Rubric.**"), "the rubric"),
        (SCHEME.upper(), "the mark scheme"),
        ("`assert f(41)<int(open('bound.txt').read())`", "a hidden test"),
        (BOUND, "the hidden file bound.txt"),
    ],
)
@pytest.mark.parametrize("place", ["cell", "file", "archive", "front page"])
def test_a_leak_stops_everything(text, what, place, course):
    master = course / "solutions/1_open/1_open.ipynb"
    if place == "cell":
        edit(master, lambda _, by_id: by_id["text"].update(source=text))
    elif place == "front page":
        (course / "about.md").write_text(text)
    else:
        content = zipped({"a.txt": text.encode()}) if place == "archive" else text.encode()
        master.with_name("notes.txt").write_bytes(content)
    release_untried(course)
    assert what in published("--lesson", "1", exit_code=1) and not (course / "site").exists()


@pytest.mark.parametrize(("quoted", "exit_code"), [(9, 0), (None, 1)])
def test_an_answer_may_quote_its_lesson_but_not_stand_in_it(quoted, exit_code, course):
    def quote(cells, _):
        cells[0].source = cells[0].source.replace(ANSWER, f"{ANSWER} {SCHEME[::-1]}")
        words = cells[0].source.partition("**Rubric")[0].split()
        cells.insert(0, new_markdown_cell(" ".join(words[:quoted])))

    edit(course / "solutions/2_later/2_later.ipynb", quote)
    release_untried(course)
    assert ("the model answer" in published(exit_code=exit_code)) == bool(exit_code)


def test_what_would_look_broken_is_named(course):
    (course / "logo.png").write_bytes(b"\0")
    links = "![A logo](logo.png) [plan](plan.pdf) [key](solutions/2_later/bound.txt) [x](#The-End)"
    (course / "about.md").write_text(links + " $\\R$\n\n## The End")
    warnings = [line for line in published().splitlines() if "Warning" in line]
    assert [line.split()[4].rstrip(",") for line in warnings[:2]] == [
        "plan.pdf",
        "solutions/2_later/bound.txt",
    ]
    assert len(warnings) == 3 and "raw TeX" in warnings[2] and (course / "site/logo.png").exists()
    assert 'href="#the-end"' in (course / "site/index.html").read_text("utf-8")


def test_masters_that_were_put_into_the_site_are_found(course):
    published()
    shutil.copytree(course / "solutions", course / "site/extra")
    assert "extra/2_later/2_later.ipynb has the model answer" in published(exit_code=1)


def test_the_author_can_say_that_something_is_no_secret(course):
    (course / "about.md").write_text(SCHEME)
    assert "`no-secret`" in published(exit_code=1)
    master = course / "solutions/2_later/2_later.ipynb"
    edit(master, lambda cells, _: cells[1].metadata.update(tags=["no-secret"]))
    release_untried(course)
    published()


def test_a_course_that_was_never_released_is_not_taken_for_the_installed_one(course):
    shutil.rmtree(course / "notebooks")
    assert "textcat release" in published(exit_code=1)


def test_only_a_published_lesson_must_be_released(course):
    edit(course / "solutions/2_later/2_later.ipynb", lambda cells, _: cells.pop())
    assert "textcat release" in published(exit_code=1)
    published("--lesson", "1")


@pytest.mark.parametrize(
    "url",
    ["", "example.edu", "site/", "ftp://a.example/", "https://me:pw@a.example", "http://a/?b"],
)
def test_an_address_that_students_cannot_use_is_refused(url, course):
    assert "--url" in published(url=url, exit_code=1)


def test_a_folder_with_other_things_is_not_made_a_site(course):
    said = textcat("publish", "--url", URL, "--out", ".", exit_code=1)
    assert "new or empty folder" in said and not (course / "index.html").exists()
    assert "Choose a lesson" in published("--lesson", "3", exit_code=1)


def test_a_lesson_too_large_for_colab_is_published_without(course, monkeypatch):
    monkeypatch.setattr("textcat_exercises.course.author.colab.MOST_PACKED", 10)
    assert "1_open gets no notebook for Colab" in published()
    assert [path.name for path in course.glob("site/colab/*")] == ["2_later.ipynb"]
    assert "colab/1_open" not in (course / "site/index.html").read_text("utf-8")


def test_the_practice_corpus_does_not_pass_for_a_real_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEXTCAT_DATA", str(tmp_path / "no data"))
    assert "textcat data" in published("--course", ROOT, "--lesson", FIRST, exit_code=1)


def test_a_cell_that_needs_an_answer_says_so(course, monkeypatch):
    monkeypatch.undo()
    monkeypatch.chdir(course)
    stub = "def f():\n    ### BEGIN SOLUTION\n    return 987\n    ### END SOLUTION"
    cells = [graded_cell("f", stub, solution=True), new_code_cell("f()"), new_code_cell("6 * 7")]
    edit(course / "solutions/1_open/1_open.ipynb", lambda own, _: own.extend(cells))
    release_untried(course)
    published("--lesson", "1")
    text = BeautifulSoup(
        (course / "site/lessons/1_open/index.html").read_bytes(), "html.parser"
    ).text
    assert "once you have solved" in text and "42" in text and "987" not in text
