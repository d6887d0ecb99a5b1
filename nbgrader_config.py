"""nbgrader's settings for this course. nbgrader reads the file from the folder it is run in."""

from pathlib import Path

from textcat_exercises.course.nbgrader_steps import configure

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "textcat"
configure(c, Path(__file__).parent)
