"""LaTeX maths as outlines, which are sharp at any size. ziamath sets them."""

import re
import warnings
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any
from xml.etree.ElementTree import Element, tostring

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

_EM = 100
_LONGEST, _LARGEST = 500, 100  # in characters, and in ems
_MOST_WORK = 3000
_HUGE = re.compile(r"^\W?(\d{3}|[\d.]+e[+\d]|inf(?!ix))")
_ROWS = ("mrow", "mtd", "mstyle", "mpadded", "mphantom", "menclose")
_REFUSED = re.compile(
    r"\\(?:(?:re)?newcommand|newenvironment|def|let|href|url|style|class|includegraphics"
    r"|[a-z]*color[a-z]*)(?![a-zA-Z])"
)


@dataclass(frozen=True)
class Formula:
    """Its lengths are in ems."""

    svg: bytes
    box: QRectF  # the origin is on the baseline

    def paint(self, painter: QPainter, at: QPointF, em: float, colour: str) -> None:
        """`at` is its left end, on the baseline."""
        place = QRectF(at + QPointF(0, em * self.box.top()), self.box.size() * em)
        _renderer(self.svg, colour).render(painter, place)


@lru_cache(maxsize=128)
def _renderer(svg: bytes, colour: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace(b'"black"', f'"{colour}"'.encode()))


@cache
def _latex() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of how ziamath finds its font
        from ziamath.config import config
        from ziamath.zmath import Latex

    config.svg2 = False  # Qt does not follow its references to symbols
    return Latex


@lru_cache(maxsize=512)
def typeset(typed: str, display: bool = False) -> Formula | str:
    """The formula between the dollar signs, or why it cannot be set."""
    signs = 2 if typed.startswith("$$") else 1
    source = re.sub(r"(\\.)|%", lambda found: found[1] or r"\%", typed[signs:-signs])
    if problem := _problem_in_source(source):
        return problem
    from latex2mathml.converter import convert_to_element

    latex = _latex()
    try:
        if problem := _why_too_slow(convert_to_element(source)):
            return problem
        maths = latex(source, size=_EM, inline=not (display or signs == 2), margin=3)
        svg = maths.svgxml()
        box = QRectF(*(float(number) / _EM for number in svg.attrib["viewBox"].split()))
    except Exception:  # the two libraries raise a dozen kinds, with no common base
        return "it is incomplete, or is not LaTeX"
    if not 0 < box.width() < _LARGEST or not 0 < box.height() < _LARGEST:
        return "it is empty, or too large"
    return _problem_in_result(maths) or Formula(tostring(svg), box)


def _why_too_slow(mathml: Element) -> str:
    if any(_HUGE.search(value) for part in mathml.iter() for value in part.attrib.values()):
        return "a length in it is too large"  # a bracket around it is built piece by piece
    return "it is nested too deeply" if _work(mathml) > _MOST_WORK else ""


def _work(element: Element) -> int:
    """ziamath sets each row twice, so its time doubles with each level."""
    return 1 + sum(map(_work, element)) * (2 if element.tag in _ROWS else 1)


def _problem_in_source(source: str) -> str:
    if len(source) > _LONGEST:
        return f"it has over {_LONGEST} characters"
    if refused := _REFUSED.search(source):
        return f"{refused[0]} is not offered"
    depth = 0
    for token in re.findall(r"\\.|[{}]", source):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth < 0:
            break
    return "its braces do not match" if depth else ""


def _problem_in_result(maths: Any) -> str:
    """What the libraries let pass, and would draw wrongly."""
    for element in maths.mathml.iter():
        text = element.text or ""
        if unknown := re.match(r"\\[a-zA-Z]+", text):
            return f"{unknown[0]} is unknown"
        if element.tag == "mtext" and len(element):
            return "its text holds a tag"
        for letter in "".join(text.split()):
            if not maths.font.glyphindex(letter):
                return f"the maths font has no {letter}"
    return ""
