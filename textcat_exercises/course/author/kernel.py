"""Running a lesson's cells in a kernel, on a copy of the course as it is handed out."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from ...files import write_atomically
from ..notebook.lessons import RELEASED

SECONDS_A_CELL = 600


@contextlib.contextmanager
def scratch_copy(root: Path, lesson: str, added: Mapping[Path, bytes]) -> Iterator[Path]:
    """The lesson's folder as students will have it, so that a file which they lack is missed."""
    with tempfile.TemporaryDirectory(prefix="textcat-", ignore_cleanup_errors=True) as scratch:
        if (root / RELEASED).is_dir():
            shutil.copytree(root / RELEASED, Path(scratch, RELEASED))
        for path, content in added.items():
            write_atomically(scratch / path.relative_to(root), content)
        yield Path(scratch, RELEASED, lesson)


@contextlib.contextmanager
def kernel_for(notebook: NotebookNode, folder: Path) -> Iterator[NotebookClient]:
    """`folder` is a `scratch_copy`. A cell that is run takes its place in `notebook`."""
    # With no folders to look in, the kernel is this very Python, whichever the notebook names.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=kernel, timeout=SECONDS_A_CELL, coalesce_streams=True)
    # `check_notebook()` then finds no file, and so does not grade the notebook.
    environment = os.environ | {"JPY_SESSION_NAME": "", "TEXTCAT_COURSE": str(folder.parents[1])}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cwd=str(folder), env=environment, cleanup_kc=True, **quiet):
        yield client
