"""Students' Markdown is shown as they meant it, and can do nothing else."""

from html.parser import HTMLParser

import pytest

from tests.support.notebooks import LESSONS, ROOT
from textcat_exercises.course.notebook import sanitize
from textcat_exercises.course.notebook.lessons import Course
from textcat_exercises.course.notebook.questions import model_answers, questions_of
from textcat_exercises.display.markdown import markdown_html


def tags_of(page):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


@pytest.mark.parametrize(
    ("source", "tag"),
    [
        (r"so $\frac{a_1}{b_1}$ holds", "mfrac"),
        (r"so $ x^2 $ holds", "msup"),
        ("so\n$$\n\\sqrt{2}\n$$\nholds", "msqrt"),
        ("\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}", "mtable"),
        ("| a |\n|---|\n| 1 |", "td"),
        (r"$\frac{$ and $x^$", "code"),
        (r"$\def\a{\a\a}\a$", "code"),
    ],
)
def test_formulas_and_tables_are_rendered(source, tag):
    assert tag in dict(tags_of(markdown_html(source)))


def test_a_formula_keeps_its_signs_after_sanitizing():
    page = markdown_html(**sanitize.markdown(r"$a<b \le \chi$", {}))
    assert all(sign in page for sign in ("&lt;", "≤", "χ"))


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "[a](javascript:alert(1)) <http://localhost> ![a](http://localhost/a.png)",
        r"$\text{<img src=x onerror=alert(1)>}$ $\text{&lt;script&gt;}$",
        r"$\href{javascript:alert(1)}{a}$ $\style{position:fixed}{a}$ $\hspace{900em}$",
        '![" onerror="alert(1)](attachment:missing)',
    ],
)
def test_text_stays_text(source):
    for tag, attributes in tags_of(markdown_html(source)):
        assert tag in ("p", "code") or tag.startswith("m")
        assert not {"href", "style", "src", "onerror", "width"} & set(attributes)


@pytest.mark.parametrize("name", ["my plot.png", "größe.png"])
def test_an_attachment_is_embedded(name):
    cell = sanitize.markdown(f"![a](attachment:{name})", {name: {"image/png": "AAAA\n"}})
    assert dict(tags_of(markdown_html(**cell)))["img"]["src"] == "data:image/png;base64,AAAA"


@pytest.mark.parametrize("name", LESSONS)
def test_every_question_has_a_title_and_a_rubric_that_adds_up(name):
    course = Course(ROOT)
    models = model_answers(course, name)
    for question in questions_of(course.lessons[name]):
        assert question.text and question.title != question.id and "points)" not in question.title
        assert sum(points for _, points in models[question.id].items) == question.points


def test_a_bracket_grows_only_where_it_would_in_tex():
    assert markdown_html(r"$\big(a\big)^2 \lVert w \rVert^2$").count('stretchy="false"') == 4
    tall = r"$\left(\frac ab\right) \binom ab \begin{pmatrix}1\\2\end{pmatrix}$"
    assert 'stretchy="false"' not in markdown_html(tall)


def test_formulas_side_by_side_are_parted_only_where_each_is_whole():
    assert markdown_html(r"$$a \qquad\qquad \frac{b}{c}$$").count("<math") == 2
    assert markdown_html(r"$$\frac{a \qquad b}{c}$$").count("<math") == 1
