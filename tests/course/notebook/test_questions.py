import pytest

from textcat_exercises.course.notebook.questions import rubric_items


def test_a_rubric_may_be_a_list():
    text = "**Rubric.**\n- 1,5 points: a measure, e.g. F1.\n- -0.5 points: no unit\n\nBe kind."
    assert rubric_items(text) == [("a measure, e.g. F1", 1.5), ("no unit", -0.5)]


@pytest.mark.parametrize(
    "item",
    [
        "proposes a repair, cf. chapter 4",
        "proposes a repair, cf. Chapter 4",
        "cites Galavotti et al. (2000), i.e. Fig. B",
        "cites Yang et al",
        "sees a lag in the U.S",
        "names the app",
        "compares SVM vs. Rocchio (see Manning. Chapter 14)",
        'quotes "It leaks. Badly" and `x. Y`',
        "says that it depends on k",
        "chooses C",
    ],
)
def test_an_item_is_its_whole_first_sentence(item):
    text = f"**Rubric.** 1 point: {item}. Be kind. 2 points: {item}."
    assert rubric_items(text) == [(item, 1), (item, 2)]
