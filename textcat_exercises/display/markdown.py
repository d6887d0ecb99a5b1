"""A notebook's Markdown as HTML that needs no script, font or network."""

import contextlib
import html
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

PICTURE_TYPES = ("image/png", "image/jpeg")
LONGEST_FORMULA = 5_000
# Links, styles, colours and sizes are left out: a formula must not hide or cover anything.
MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "accent", "stretchy", "fence", "form"),
    *("movablelimits", "largeop", "linethickness", "columnalign", "notation"),
}
SIDE_BY_SIDE = "display:flex;flex-wrap:wrap;justify-content:center;align-items:baseline;gap:0 2em"
BRACKETS = set("()[]{}|‖")
SMALL_SPACE = re.compile(r"[0-2]?(\.\d+)?em")
# A macro that calls itself would never finish.
DEFINITION = re.compile(r"\\([egx]?def|let|(re)?new[a-z]+|DeclareMathOperator)\b")


def markdown_html(source: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """For anybody's text. Tags and links stay text, and formulas become MathML.

    >>> print(markdown_html("*a* <b>").strip())
    <p><em>a</em> &lt;b&gt;</p>
    """
    return Markup(_parser.render(source, {"attachments": attachments or {}}))


def authors_html(source: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """For the course's own text, whose tags and links are meant."""
    for name, data in (attachments or {}).items():
        for kind, content in data.items():
            address = f"data:{kind};base64,{''.join(content.split())}"
            source = source.replace(f"attachment:{quote(name)}", address)
    return Markup(_authors_parser.render(source))


def picture_html(data: Mapping[str, Any], description: str = "") -> Markup:
    """The picture in an attachment or an output, if there is one."""
    for kind in (kind for kind in PICTURE_TYPES if kind in data):
        tag = Markup('<img src="data:{};base64,{}" alt="{}">')
        return tag.format(kind, "".join("".join(data[kind]).split()), description)
    return Markup()


def _formula(tex: str, is_block: bool) -> str:
    if len(tex) <= LONGEST_FORMULA and not DEFINITION.search(tex):
        # The converter has no common class for what it raises on faulty TeX.
        with contextlib.suppress(Exception):
            return _mathml(tex, is_block)
    return f'<code class="tex">{html.escape(tex)}</code>'


def _mathml(tex: str, is_block: bool) -> str:
    # Of the aligned environments, only split is known to every version of the converter.
    tex = re.sub(r"\\(begin|end)\{align(ed|\*)?\}", r"\\\1{split}", tex)
    # The converter's own text form unescapes everything, so a tag in \text{} would come alive.
    math = convert_to_element(tex, display="block" if is_block else "inline")
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {
            name: value
            for name, value in element.attrib.items()
            if name in MATH_ATTRIBUTES or (name == "width" and SMALL_SPACE.fullmatch(value))
        }
    for parent in math.iter():
        _hold_brackets(parent)
    return ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)


def _hold_brackets(parent: ElementTree.Element) -> None:
    """As in TeX, a bracket grows only if that is asked for, or beside a matrix or a binomial."""
    for place, part in enumerate(parent):
        beside = parent[max(place - 1, 0) : place + 2]
        is_tall = any(one.tag == "mtable" or one.get("linethickness") == "0" for one in beside)
        if part.tag == "mo" and part.text in BRACKETS and not is_tall:
            part.attrib.setdefault("stretchy", "false")


def _math(_: Any, tokens: Sequence[Token], place: int, *__: Any) -> str:
    tex = tokens[place].content.strip()
    if tokens[place].type == "math_inline":
        return _formula(tex, is_block=False)
    # Formulas that stand side by side may then wrap on a narrow screen.
    parts = [part for part in re.split(r"\\qquad", tex) if part.strip()]
    parts = parts if all(map(_is_whole, parts)) else [tex]
    row = "".join(_formula(part, is_block=True) for part in parts)
    return f'<span style="{SIDE_BY_SIDE}">{row}</span>' if len(parts) > 1 else row


def _is_whole(tex: str) -> bool:
    pairs = ("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right")
    return all(tex.count(opening) == tex.count(closing) for opening, closing in pairs)


def _image(_: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    name = unquote(str(tokens[place].attrs["src"])).removeprefix("attachment:")
    picture = picture_html(env["attachments"].get(name, {}), tokens[place].content)
    return str(picture) or "(a picture that cannot be shown)"


def _with_formulas(parser: MarkdownIt) -> MarkdownIt:
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _math)
    return parser


_parser = _with_formulas(MarkdownIt("js-default").disable(["link", "autolink", "reference"]))
_parser.add_render_rule("image", _image)
_authors_parser = _with_formulas(MarkdownIt("js-default", {"html": True})).use(
    anchors_plugin, max_level=3
)
