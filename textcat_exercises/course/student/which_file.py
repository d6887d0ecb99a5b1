"""Finding the notebook that `check_notebook` is to grade."""

import contextlib
import glob
import json
import os
import sys
import urllib.request
from pathlib import Path

from ...errors import TextcatError

SECONDS_TO_ANSWER = 2


class WhichFile(TextcatError):
    def __init__(self, problem: str, choices: list[Path]) -> None:
        names = [os.path.relpath(path) for path in choices] or ["my notebook.ipynb"]
        calls = (f"    check_notebook({json.dumps(name, ensure_ascii=False)})" for name in names)
        super().__init__("\n".join([f"{problem} Name the one that you mean:", *calls]))


def named_file(name: Path) -> Path:
    """With or without its ending; a bare name may also be in another lesson's folder."""
    name = name.expanduser()
    whole = name if name.suffix == ".ipynb" else Path(f"{name}.ipynb")
    for path in (path for path in (name, whole) if path.is_file()):
        return path
    if len(name.parts) > 1:
        raise WhichFile(f"There is no {whole}.", _notebooks_here())
    pattern = glob.escape(whole.name)
    found = [*Path("..").glob(pattern), *Path("..").glob(f"*/{pattern}")]
    if len(found := found or [*Path().glob(f"*/{pattern}")]) != 1:
        problem = "Several notebooks have that name." if found else f"There is no {whole}."
        raise WhichFile(problem, found or _notebooks_here())
    return found[0]


def own_file() -> Path:
    """VS Code tells the kernel. So does Jupyter, but its word is stale after a renaming."""
    in_vs_code = Path(vars(sys.modules["__main__"]).get("__vsc_ipynb_file__") or "")
    if in_vs_code.is_file():
        return in_vs_code
    if not (told := os.environ.get("JPY_SESSION_NAME")):
        raise WhichFile("This notebook's file was not found.", _notebooks_here())
    if path := _ask_jupyter():
        return path
    beside = sorted(Path(told).parent.glob("*.ipynb")) or _notebooks_here()
    if len(beside) != 1:
        raise WhichFile("Jupyter does not say which notebook this is.", beside)
    return beside[0]


def _notebooks_here() -> list[Path]:
    return sorted(Path().glob("*.ipynb"))


def _ask_jupyter() -> Path | None:
    """The file that this kernel's server has it open for."""
    with contextlib.suppress(ImportError, RuntimeError):
        from ipykernel import get_connection_file
        from jupyter_server.serverapp import list_running_servers

        kernel = Path(get_connection_file()).stem.removeprefix("kernel-")
        for server in list_running_servers():
            own = (one for one in _sessions(server) if one["kernel"]["id"] == kernel)
            paths = (Path(server["root_dir"], one["path"]) for one in own)
            # A console, or a second notebook, can share the kernel.
            if len(files := {path for path in paths if path.is_file()}) == 1:
                return files.pop()
    return None


def _sessions(server: dict[str, str]) -> list[dict]:
    token = server["token"] or os.environ.get("JUPYTERHUB_API_TOKEN", "")
    headers, direct = {"Authorization": f"token {token}"}, urllib.request.ProxyHandler({})
    with contextlib.suppress(OSError, ValueError):
        request = urllib.request.Request(f"{server['url']}api/sessions", headers=headers)
        with urllib.request.build_opener(direct).open(request, timeout=SECONDS_TO_ANSWER) as reply:
            return json.load(reply)
    return []
