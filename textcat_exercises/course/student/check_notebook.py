"""The hand-in check, from inside a notebook."""

import os
import sys
import time
from pathlib import Path

NO_REPLY = (
    "Colab did not hand over the notebook. Run this cell again. Or download the notebook, upload "
    'it in the Files pane, and name it: check_notebook("my notebook.ipynb")'
)


def check_notebook(path: str | Path | None = None, course: str | Path | None = None) -> None:
    """Grade this notebook as it was last saved, as the instructor will, and show the result.

    `path` names another notebook. `course` is a course folder, in place of the remembered one.
    """
    if os.environ.get("NBGRADER_EXECUTION"):
        return
    from IPython.display import display

    from ..notebook.lessons import Course
    from .check import check_file, check_notebook_data
    from .own_course import course_of
    from .which_file import WhichFile, named_file, own_file

    def lessons(notebook: Path) -> Course:
        folder = course or os.environ.get("TEXTCAT_COURSE") or course_of(notebook)
        return Course(Path(folder).expanduser() if folder else None)

    if path is None and "google.colab" in sys.modules:
        from google.colab import _message

        # Colab's notebook is no file. The page has it, and gives no reply if it is too slow.
        if not (reply := _message.blocking_request("get_ipynb", timeout_sec=120)):
            print(NO_REPLY)
            return
        print("Grading this notebook as it is now.")
        hand_in = check_notebook_data(reply["ipynb"], lessons(Path()))
    else:
        try:
            file = own_file() if path is None else named_file(Path(path))
        except WhichFile as question:
            print(question)
            return
        saved = time.strftime("%H:%M on %d %B", time.localtime(file.stat().st_mtime))
        shown = file.name if file.resolve().parent == Path.cwd().resolve() else file
        print(f"Grading {shown} as saved at {saved}. Changed it since? Save, and rerun.")
        hand_in = check_file(file, lessons(file))
    display(*hand_in.results)
    print(*hand_in.closing_lines, sep="\n")
