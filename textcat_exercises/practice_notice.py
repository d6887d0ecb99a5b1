"""The notice shown when the practice corpus stands in for a real one."""

import html
import sys

PRACTICE_MARK = "PRACTICE CORPUS"


def announce_practice(wanted: str, reason: str) -> None:
    heading = f"{PRACTICE_MARK}: this is not {wanted}."
    body = (
        "These documents are generated. The exercises and their marks are the same, but the "
        f"results will differ from those that the lesson describes. {reason}"
    )
    ipython = sys.modules.get("IPython")
    if ipython is None or ipython.get_ipython() is None:
        print(f"{'!' * 72}\n{heading}\n{body}\n{'!' * 72}", file=sys.stderr)
        return
    banner = (
        '<div role="alert" style="background:#ffe08a;color:#000;border:3px solid #a15c00;'
        f'padding:1em"><b style="font-size:1.4em">⚠ {heading}</b><br>{html.escape(body)}</div>'
    )
    ipython.display.display({"text/html": banner, "text/plain": f"{heading}\n{body}"}, raw=True)
