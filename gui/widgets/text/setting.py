"""Breaking marked-up text into rows, which a widget or a page then paints one below the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
)

from core.scenario.markup import Paragraph, Span, paragraphs
from gui import theme
from gui.theme.drawing import wrapped
from gui.widgets.text.maths import Formula, typeset

_INDENT, _ANSWER_INDENT, _EMPTY_LINE = 1.35, 0.7, 0.5  # in ems
_PLACEHOLDER = "\u00a0"  # widened to hold a formula
_ZOOMS = (1.0, 0.94, 0.88, 0.82, 0.76, 0.7, 0.64, 0.58, 0.52)
MOST_ON_SCREEN = 6000  # characters


@dataclass(frozen=True)
class Passage:
    text: str
    pixels: float
    role: Literal["body", "title", "muted", "answer"] = "body"
    plain: bool = False  # nothing in it is a mark
    above: float = 0.0  # the space before it, in ems
    spacing: float = 0.0  # between its paragraphs, in ems
    hidden: bool = False  # it only keeps its room


@dataclass(frozen=True)
class Row:
    passage: Passage
    height: float
    layout: QTextLayout | None = None  # None for a space
    number: int = 0  # of its line in the layout
    left: float = 0.0
    baseline: float = 0.0
    marker: str = ""
    formulas: tuple[tuple[float, float, Formula], ...] = ()  # each with its left and its em
    is_ruled: bool = False  # an answer has a line down its side

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        if self.passage.hidden:
            return
        em = self.passage.pixels
        if self.is_ruled:
            side = QRectF(corner.x(), corner.y(), em / 6, self.height + 1)
            painter.fillRect(side.toRect(), theme.paint_of(theme.ACCENT))
        if self.layout is None:
            return
        colour = theme.MUTED if self.passage.role == "muted" else theme.INK
        line, start = self.layout.lineAt(self.number), corner + QPointF(self.left, self.baseline)
        painter.setPen(theme.paint_of(colour))
        line.draw(painter, start - QPointF(0, line.y() + line.ascent()))
        for left, size, formula in self.formulas:
            formula.paint(painter, start + QPointF(left, 0), size, colour)
        if self.marker:
            painter.setFont(self.layout.font())
            width = QFontMetricsF(self.layout.font()).horizontalAdvance(self.marker)
            painter.drawText(start - QPointF(width + 0.45 * em, 0), self.marker)


def rows_of(passages: Sequence[Passage], font: QFont, width: float) -> Iterator[Row]:
    for at, passage in enumerate(each for each in passages if each.text.strip()):
        sized, em = QFont(font), passage.pixels
        sized.setPixelSize(max(round(em), 1))
        sized.setBold(passage.role == "title")
        if at and passage.above:
            yield Row(passage, passage.above * em)
        for row in _passage_rows(passage, sized, width):
            yield replace(row, is_ruled=passage.role == "answer")


def _passage_rows(passage: Passage, font: QFont, width: float) -> Iterator[Row]:
    em = passage.pixels
    typed = [Paragraph((Span(passage.text),))]
    for at, paragraph in enumerate(typed if passage.plain else paragraphs(passage.text)):
        if not paragraph.spans:
            yield Row(passage, _EMPTY_LINE * em)
            continue
        if at and passage.spacing:
            yield Row(passage, passage.spacing * em)
        left = paragraph.depth * _INDENT * em + max(len(paragraph.marker) - 2, 0) * em / 2
        if passage.role == "answer":
            left += _ANSWER_INDENT * em
        yield from _paragraph_rows(passage, paragraph, font, left, max(width - left, em))


def _paragraph_rows(
    passage: Passage, paragraph: Paragraph, font: QFont, left: float, width: float
) -> Iterator[Row]:
    layout, formulas = _layout(paragraph, font, width)
    if paragraph.is_formula and formulas:
        left += max(width - layout.lineAt(0).naturalTextWidth(), 0) / 2
    for number in range(layout.lineCount()):
        line = layout.lineAt(number)
        places = range(line.textStart(), line.textStart() + line.textLength())
        held = [
            (min(line.cursorToX(at)[0], line.cursorToX(at + 1)[0]), *formulas[at])  # type: ignore[index]
            for at in places
            if at in formulas
        ]
        rise = max([line.ascent(), *(em * (0.06 - each.box.top()) for _, em, each in held)])
        fall = max([line.height() - line.ascent(), *(em * f.box.bottom() for _, em, f in held)])
        marker = "" if number else paragraph.marker
        yield Row(passage, rise + fall, layout, number, left, rise, marker, tuple(held))


def _layout(
    paragraph: Paragraph, font: QFont, width: float
) -> tuple[QTextLayout, dict[int, tuple[float, Formula]]]:
    """With each formula and its em, by its place in the text. One too wide is set smaller."""
    texts, formats, formulas, start = [], [], {}, 0
    for span in paragraph.spans:
        text, look = span.text, QTextCharFormat()
        formula = typeset(text, paragraph.is_formula) if span.is_maths else None
        if isinstance(formula, Formula):
            em = min(font.pixelSize(), (width - 1) / formula.box.width())
            text, formulas[start] = _PLACEHOLDER, (em, formula)
            own_width = QFontMetricsF(font).horizontalAdvance(text)
            look.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
            look.setFontLetterSpacing(em * formula.box.width() - own_width)
        elif span.bold:
            look.setFontWeight(QFont.Weight.Bold)
        length = len(text.encode("utf-16-le", "surrogatepass")) // 2  # as Qt counts
        if look.propertyCount():
            part: QTextLayout.FormatRange = QTextLayout.FormatRange()
            part.start, part.length, part.format = start, length, look
            formats.append(part)
        texts.append(text)
        start += length
    return wrapped("".join(texts), font, width, formats), formulas


def maths_problems(text: str) -> Iterator[str]:
    for paragraph in paragraphs(text[:MOST_ON_SCREEN]):
        for span in paragraph.spans:
            if span.is_maths and isinstance(why := typeset(span.text, paragraph.is_formula), str):
                shown = span.text if len(span.text) <= 30 else f"{span.text[:29]}…"
                yield f"{shown} is shown as typed: {why}."


@dataclass(frozen=True)
class Fitted:
    rows: tuple[Row, ...]
    zoom: float
    is_cut: bool = False

    @property
    def height(self) -> float:
        return sum(row.height for row in self.rows)

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        for row in self.rows:
            row.paint(painter, corner)
            corner = corner + QPointF(0, row.height)


def fitted(passages: Sequence[Passage], font: QFont, width: float, height: float) -> Fitted:
    """In the largest type that fits. If none does, it ends in an ellipsis."""
    is_short = all(len(each.text) <= MOST_ON_SCREEN for each in passages)
    for zoom in _ZOOMS if is_short else _ZOOMS[-1:]:
        zoomed = [
            replace(p, text=p.text[:MOST_ON_SCREEN], pixels=zoom * p.pixels) for p in passages
        ]
        rows, room = [], height
        for row in rows_of(zoomed, font, width):
            if (room := room - row.height) < 0:
                break
            rows.append(row)
        if room >= 0 and is_short:
            return Fitted(tuple(rows), zoom)
    end = list(rows_of([Passage("…", zoomed[-1].pixels)], font, width))
    while rows and sum(row.height for row in (*rows, *end)) > height:
        rows.pop()
    return Fitted((*rows, *end), zoom, is_cut=True)
