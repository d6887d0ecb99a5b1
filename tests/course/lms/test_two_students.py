"""Two students never become one."""

import io
import random
from pathlib import Path, PurePosixPath

import pytest

from tests.support.notebooks import FIRST, LESSONS, ROOT, Notebook, grades, make_zip, textcat
from textcat_exercises.course.grade.intake import take_in
from textcat_exercises.course.lms.download import File
from textcat_exercises.course.lms.owner import UnclearDownload
from textcat_exercises.course.lms.systems import owners_of
from textcat_exercises.course.notebook.lessons import Course
from textcat_exercises.errors import TextcatError

SMALL = Notebook()
SMALL.cells[:] = [SMALL["kl_divergence"]]
COURSE = Course(ROOT)
NAMES = "ann", "bo", "cy", "dee", "eli", "fay", "zoë", "li_wei"


def file(path, content=b""):
    return File(PurePosixPath(path), len(content), 0, lambda: io.BytesIO(content))


def students(paths):
    found = owners_of([file(path) for path in paths], LESSONS, is_zip=True)
    return [owner and (owner.system, owner.id) for owner in found.values()]


def layout(rng):
    """A way to name a class's files: the student's name, somewhere among numbers and words."""
    parts = [
        "lab",
        "Lab",
        "hw1",
        FIRST,
        "final",
        "1",
        "2",
        "17",
        "2026_10_15",
        "15_10_2026",
        "LATE",
    ]
    parts += [
        "20261015_1430",
        "question_7001",
        "poging_2026-09-20-10-35-00",
        "{number}",
        "{day}_10",
    ]
    chosen = rng.sample(parts, rng.randrange(5))
    chosen.insert(rng.randrange(len(chosen) + 1), "{name}")
    joints = rng.choices(["_", "/", "-", " "], [8, 2, 1, 1], k=len(chosen))
    return "".join(part + joint for part, joint in zip(chosen, joints, strict=True)) + "lab.ipynb"


def test_files_whose_names_point_to_different_people_are_never_one_students():
    rng, graded = random.Random(0), 0
    for _ in range(300):
        pattern, names = layout(rng), rng.sample(NAMES, rng.randrange(2, 5))
        # Students may be known by a number alone.
        names = rng.choice(
            [
                names,
                names,
                [str(n + 1) for n in range(len(names))],
                [*map(str, range(400100, 400104))],
            ]
        )
        paths = [
            pattern.format(name=name, number=400100 + place, day=rng.randrange(1, 4))
            for place, name in enumerate(names)
        ]
        try:
            intake = take_in(Path(__file__), [file(p, SMALL.bytes()) for p in paths], COURSE, None)
        except TextcatError:
            continue
        graded += 1
        merged = {one.owner.id for own in intake.candidates for one in own[1:]}
        assert all(one.doubts for one in intake.submissions if one.owner.id in merged), paths
        assert 2 * len(merged) < len(intake.submissions), paths
    assert graded > 20


@pytest.mark.parametrize(
    "pattern",
    [
        "{}_2026_10_15_lab.ipynb",
        "{}_15_10_2026_lab.ipynb",
        "{}_1_2_lab.ipynb",
        "lab_1_2_{}.ipynb",
        "submissions/{}.ipynb",
        "section/lab/{}/lab.ipynb",
        "Lab_1_{}_poging_2026-09-20-10-35-00_lab.ipynb",
    ],
)
def test_a_download_that_is_not_certain_is_refused(pattern, tmp_path):
    archive = make_zip(tmp_path / "a.zip", {pattern.format(n): SMALL.bytes() for n in NAMES[:3]})
    output = textcat("grade", archive, "--out", tmp_path / "out", exit_code=1)
    assert "a folder of their own" in output or "one folder a student" in output
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "paths",
    [
        ("all/student_1", "all/student_2"),
        ("all/wang_li", "all/li_wang"),
        ("all/ann", "all/ann_lee"),
        ("nlp_101_400101_lab", "nlp_101_400102_lab", "nlp_102_400103_lab"),
        ("project_1_1_5001_90001_lab", "project_1_2_5002_90002_lab"),
    ],
)
def test_people_who_differ_only_a_little(paths):
    files = [file(f"{path}.ipynb", SMALL.bytes()) for path in paths]
    with pytest.raises(UnclearDownload, match="different people"):
        take_in(Path(__file__), files, COURSE, None)


def test_canvas_loses_nobody_for_an_unusual_name():
    names = "शर्माराहुल", "mu\u0308ller", "lab_pair_a", "O'Neil"
    paths = [f"{name}_{n}_50{n}_hw1_question_1_2_x.ipynb" for n, name in enumerate(names, 11)]
    assert students(paths) == [("Canvas", str(n)) for n in range(11, 15)]


def test_two_uploads_by_one_of_canvass_students_are_no_doubt():
    names = "ann_11_500_lab", "bo_12_501_lab_first", "bo_12_502_lab_corrected"
    intake = take_in(
        Path(__file__), [file(f"{n}.ipynb", SMALL.bytes()) for n in names], COURSE, None
    )
    assert [one.doubts for one in intake.submissions] == [[], []]


def test_one_odd_folder_among_many_is_held(tmp_path, quick_runner):
    for name in ("a/lab", "b/lab", "b/lab (1)", "b/Copy of lab_final_v2", "c/cy", "c/dee"):
        Notebook().save(tmp_path / "class" / f"{name}.ipynb")
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    doubts = [row["doubt"] for row in grades(tmp_path / "out").values()]
    assert doubts == ["", "", "c/cy.ipynb and c/dee.ipynb may be different people's work"]


def test_a_date_is_no_canvas_id():
    assert students([f"alice/{FIRST}_2026_10_15.ipynb"]) == [("folders", "alice")]
    assert students(["alice/alice_2026_10_15_lab.ipynb"]) == [("folders", "alice")]
    with pytest.raises(UnclearDownload, match="may be one student's folder"):
        students(["alice/alice_11_500_lab.ipynb"])


def test_a_canvas_quiz():
    paths = ["ann11_question_7001_9011_lab.ipynb", "bo12_question_7001_9012_lab.ipynb"]
    assert students(paths) == [("Canvas", "11"), ("Canvas", "12")]


@pytest.mark.parametrize(
    ("word", "receipt"), [("poging", "Naam: A ({})"), ("尝试", "姓名：A（{}）")]
)
def test_blackboard_in_another_language(word, receipt):
    stems = {user: f"Lab_1_{user}_{word}_2026-09-20-10-35-00" for user in ("400101", "400102")}
    files = [file(f"{stem}.txt", receipt.format(user).encode()) for user, stem in stems.items()]
    files += [file(f"{stem}_lab.ipynb") for stem in stems.values()]
    assert [owner.id for owner in owners_of(files, LESSONS, True).values()] == [*stems] * 2
