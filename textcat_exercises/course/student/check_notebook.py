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

    `path` names another notebook. `course` is an instructor's own course folder.
    """
    if os.environ.get("NBGRADER_EXECUTION"):
        return
    on_colab = path is None and "google.colab" in sys.modules
    path = path or _own_path()
    if not on_colab and path is None:
        print('This notebook\'s file was not found. Name it: check_notebook("my notebook.ipynb")')
        return
    from IPython.display import display

    from ..notebook.lessons import Course
    from ..notebook.reading import cells_of
    from .check import check_cells, check_file

    folder = course or os.environ.get("TEXTCAT_COURSE")
    lessons = Course(Path(folder) if folder else None)
    if path is None or on_colab:
        from google.colab import _message

        # Colab's notebook is no file. The page has it, and gives no reply if it is too slow.
        if not (reply := _message.blocking_request("get_ipynb", timeout_sec=120)):
            print(NO_REPLY)
            return
        print("Grading this notebook as it is now.")
        hand_in = check_cells(cells_of(reply["ipynb"]), lessons)
    else:
        saved = time.strftime("%H:%M on %d %B", time.localtime(Path(path).stat().st_mtime))
        print(f"Grading {Path(path).name} as saved at {saved}. Changed it since? Save, and rerun.")
        hand_in = check_file(Path(path), lessons)
    display(*hand_in.results)
    print(*hand_in.closing_lines, sep="\n")


def _own_path() -> Path | None:
    """VS Code and Jupyter each tell the kernel. Jupyter's word is stale after a renaming."""
    names = vars(sys.modules["__main__"])
    told = names.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or ""
    return next((path for path in (Path(told), Path(Path(told).name)) if path.is_file()), None)
