"""The steps of `textcat publish`. Nothing is written until all of it has been searched."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote, urlsplit

from ....errors import TextcatError
from ....files import files_in
from ...notebook.lessons import Course, whole_name
from ..colab import TooLargeForColab, for_colab
from ..master import Master
from ..release import out_of_date
from .leaks import refuse_leaks
from .lesson_run import run_for_reading
from .pages import Downloads, site_pages
from .site_folder import SiteFolder
from .wheel import wheel_with

# Its address stays the same when the wheel changes, and so does the students' command.
REQUIREMENTS = "requirements.txt"


def publish(
    course: Course,
    url: str,
    out: Path,
    wanted: Sequence[str],
    mirror: str,
    tell: Callable[[str], None],
) -> None:
    url, folder = site_address(url), SiteFolder(out)
    names = sorted({whole_name(start, course.names) for start in wanted}) or course.names
    notebooks = _handed_out(course, names)
    wheel_name, wheel = wheel_with(notebooks)
    files = {f"lessons/{name}": content for name, content in notebooks.items()}
    files |= {wheel_name: wheel, REQUIREMENTS: f"{url}{quote(wheel_name)}\n".encode()}
    source = f"--requirement={url}{REQUIREMENTS}"
    for lesson in map(course.as_handed_out, names):
        try:
            files[f"colab/{lesson.name}.ipynb"] = for_colab(lesson, source, mirror)
        except TooLargeForColab as reason:
            tell(f"Warning: {lesson.name} gets no notebook for Colab. {reason}")
    # Once now, since running the lessons takes minutes.
    refuse_leaks(course, folder.others | files)
    ran = {}
    for name in names:
        tell(f"Running {name}")
        ran[name] = run_for_reading(course, name)
    pages = site_pages(
        course, ran, Downloads(url + REQUIREMENTS, wheel_name, {*files, *folder.others})
    )
    refuse_leaks(course, pages.files)
    for warning in pages.warnings:
        tell(f"Warning: {warning}")
    for gone in sorted(folder.lessons - set(names)):
        tell(f"{gone} is no longer on the site. To keep it there, name it with --lesson too.")
    folder.write(files | pages.files)
    tell(f"Wrote {out}. Put what is in it at {url}, and send the class there.")


def site_address(url: str) -> str:
    """
    >>> site_address(" https://example.edu/~me/my course/index.html")
    'https://example.edu/~me/my%20course/'
    """
    if not re.fullmatch(r"(?i)https?://[\w.-]+(:\d+)?(/[^?#]*)?", url := url.strip()):
        raise TextcatError(
            f"--url is where students will find the site, such as https://example.edu/textcat/, "
            f"with no login, ? or # in it; not {url!r}."
        )
    parts = urlsplit(url)
    path = quote(parts.path.removesuffix("index.html").rstrip("/"), safe="/%~")
    return f"{parts.scheme}://{parts.netloc}{path}/"


def _handed_out(course: Course, names: list[str]) -> dict[str, bytes]:
    """These lessons' folders, and any data that belongs to no lesson."""
    if not names:
        raise TextcatError(f"{course.released} has no notebooks. Run `textcat release`.")
    later = set(course.names) - set(names)
    masters = [Master(course.root, name) for name in names if course.master(name).exists()]
    for path in out_of_date(course.root, masters):
        if path.relative_to(course.released).parts[0] not in later:
            raise TextcatError(f"{path} is out of date. Run `textcat release`.")
    own = {Path(name, f"{name}.ipynb") for name in names}
    return {
        path.as_posix(): (course.released / path).read_bytes()
        for path in files_in(course.released)
        if path.parts[0] not in later and (path.suffix != ".ipynb" or path in own)
    }
