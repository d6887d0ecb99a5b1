import re

from tests.support.notebooks import ROOT
from textcat_exercises.display.markdown import authors_html

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*/*.md")]


def html_of(page):
    return authors_html(page.read_text("utf-8"))


def test_every_link_leads_somewhere_and_the_readme_to_every_page():
    for page in PAGES:
        for name, anchor in re.findall(r'(?:href|src)="([^":#]*)(?:#([^"]*))?"', html_of(page)):
            target = page.parent / name if name else page
            assert target.is_file(), (page, name)
            assert not anchor or f'id="{anchor}"' in html_of(target), (page, name, anchor)
    readme = html_of(PAGES[0])
    assert [page for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []
