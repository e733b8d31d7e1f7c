"""Worksheets, or their key, as a PDF."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPicture, QTextDocument

from core.game.tree import Game
from core.scenario.scenario import Scenario
from core.teaching.homework.game_text import is_table
from core.teaching.homework.paper import Block, Cells, GamePicture, Paper, Room, Text
from core.teaching.writing import Section
from gui import theme
from gui.export.export_task import Steps
from gui.export.formats import DOTS_AN_INCH
from gui.export.page_table import PageTable
from gui.export.pages import Pages, page_font
from gui.export.picture import Picture
from gui.export.picture_setup import whole_tree
from gui.game.pane import Moment
from gui.theme.drawing import wrapped
from gui.views.shared.blackboard import Band, set_bands
from gui.views.shared.typesetting import Setter

_GAP, _INDENT, _LINE = 7, 18, 28
_PIXELS = {"title": 24, "heading": 17, "subheading": 14, "note": 12}
_BODY, _SUMS, _MARGIN_TITLES = 14, 13, 12
_ABOVE = {"heading": 10, "subheading": 6}
_LARGEST_SCALE, _TALLEST = 0.75, 0.75  # of the game's picture; the second is a share of the page
_BLOCKS_A_STEP, _FEWEST_LINES = 12, 3


@dataclass(frozen=True)
class _Set:
    """A block in type."""

    needs: float  # of the page on which it begins
    paint: Callable[[], None]
    leads: bool = False  # it stays with the block after it


def _game_picture(scenario: Scenario) -> tuple[QPicture, QSize]:
    """Recorded once, and with nothing on it that gives an answer away."""
    recorded = QPicture()
    if not isinstance(scenario.game, Game):
        return recorded, QSize()
    bare = replace(Scenario.of(scenario.game), arrangement=replace(scenario.arrangement, folded=()))
    moment = Moment(form="table" if is_table(scenario.game) else "tree", hides_replies=True)
    with whole_tree(bare, moment) as pane, QPainter(recorded) as painter:
        pane.title.hide()  # it would be cut short, so the paper has its own
        pane.caption.hide()
        picture = Picture([pane], synthetic=False)
        picture.paint(painter)
    return recorded, picture.size


class _Printer:
    def __init__(self, title: str, picture: tuple[QPicture, QSize]) -> None:
        self.pages, self._picture = Pages(title), picture
        self._width = self.pages.room.width()

    def print(self, paper: Paper, two_sided: bool) -> Iterator[None]:
        """Yields now and then. `two_sided` keeps the next paper off this one's back."""
        pages = self.pages
        pages.begin(paper.foot)
        waiting: list[_Set] = []
        for at, (block, after) in enumerate(pairwise((*paper.blocks, None)), 1):
            assert block is not None
            waiting.append(self._set(block, after))
            if not waiting[-1].leads or after is None:
                pages.make_room(sum(each.needs + _GAP for each in waiting))
                for each in waiting:
                    each.paint()
                waiting.clear()
            if not at % _BLOCKS_A_STEP:
                yield
        if two_sided:
            pages.y -= _GAP
            self._rule(int(pages.left_over // _LINE))
            if pages.number % 2:
                pages.turn()
                self._rule(int(pages.left_over // _LINE))
        yield

    def _set(self, block: Block, after: Block | None) -> _Set:
        if isinstance(block, Text):
            return self._equation(block) if block.style == "equation" else self._text(block, after)
        if isinstance(block, Cells):
            table = PageTable(block, self._width)
            return _Set(table.first_part(self.pages), partial(self._table, table))
        if isinstance(block, Room):
            return _Set(_FEWEST_LINES * _LINE, partial(self._room, block.lines))
        if isinstance(block, GamePicture):
            size, tallest = self._picture[1], _TALLEST * self.pages.room.height()
            scale = min(self._width / size.width(), tallest / size.height(), _LARGEST_SCALE)
            return _Set(scale * size.height(), partial(self._game, scale))
        return self._section(block)

    def _text(self, block: Text, after: Block | None) -> _Set:
        pages, style = self.pages, block.style
        is_heading, indent = style in ("title", *_ABOVE), _INDENT if style == "item" else 0
        font = page_font(_PIXELS.get(style, _BODY), bold=is_heading)
        layout, above = wrapped(block.text, font, self._width - indent), _ABOVE.get(style, 0)

        def paint() -> None:
            pages.y += above if pages.y > pages.room.top() else 0
            pages.write(layout, indent, theme.MUTED if style == "note" else None)
            pages.y += _GAP / 2 if style in ("item", "subheading") else _GAP

        leads = is_heading or isinstance(after, Cells | Room)
        return _Set(above + layout.boundingRect().height(), paint, leads)

    def _equation(self, block: Text) -> _Set:
        pages, document = self.pages, QTextDocument()
        document.setDefaultFont(page_font(_BODY + 1))
        document.setDocumentMargin(0)
        document.setTextWidth(self._width - _INDENT)
        words = block.text.replace("  ", "&nbsp;" * 4)
        document.setHtml(f'<span style="color: {theme.INK}">{words}</span>')

        def paint() -> None:
            pages.painter.save()
            pages.painter.translate(pages.room.left() + _INDENT, pages.y)
            document.drawContents(pages.painter)
            pages.painter.restore()
            pages.y += document.size().height() + _GAP

        return _Set(document.size().height(), paint)

    def _table(self, table: PageTable) -> None:
        table.paint(self.pages)
        self.pages.y += 1.5 * _GAP

    def _room(self, lines: int) -> None:
        """A few lines are not worth another page."""
        fitting = int(self.pages.left_over // _LINE)
        self._rule(fitting if 0.6 * lines <= fitting < lines else lines)
        self.pages.y += _GAP

    def _rule(self, lines: int) -> None:
        pages = self.pages
        for _ in range(lines):
            pages.make_room(_LINE)
            pages.y += _LINE
            pages.painter.setPen(theme.ruler(theme.RULE, 0.6))
            ends = (QPointF(x, pages.y) for x in (pages.room.left(), pages.room.right()))
            pages.painter.drawLine(*ends)

    def _game(self, scale: float) -> None:
        (recorded, size), pages = self._picture, self.pages
        pages.painter.save()
        pages.painter.translate(pages.room.center().x() - scale * size.width() / 2, pages.y)
        # A recording is played back at its size in inches, and the screen's inch may differ.
        across, down = recorded.logicalDpiX(), recorded.logicalDpiY()
        pages.painter.scale(scale * across / DOTS_AN_INCH, scale * down / DOTS_AN_INCH)
        pages.painter.drawPicture(0, 0, recorded)
        pages.painter.restore()
        pages.y += scale * size.height()

    def _section(self, section: Section) -> _Set:
        setter = Setter(page_font(_SUMS), _SUMS)
        (band,) = set_bands(setter, (section,), self._width, _MARGIN_TITLES)
        scale = min(1, self._width / max(band.width, 1), self.pages.room.height() / band.height)
        return _Set(scale * band.height, partial(self._band, band, scale))

    def _band(self, band: Band, scale: float) -> None:
        pages = self.pages
        pages.make_room(scale * band.height)
        pages.painter.save()
        pages.painter.translate(pages.room.left(), pages.y)
        pages.painter.setPen(theme.ruler(theme.GRID, 0.6))
        pages.painter.drawLine(QPointF(), QPointF(self._width, 0))
        pages.painter.scale(scale, scale)
        band.paint(pages.painter, 0, band.height / 2)
        pages.painter.restore()
        pages.y += scale * band.height


def printed(title: str, papers: Sequence[Paper], scenario: Scenario, two_sided: bool) -> Steps:
    """The scenario gives the game's picture."""
    printer = _Printer(title, _game_picture(scenario))
    try:
        for at, paper in enumerate(papers):
            stretches = printer.print(paper, two_sided)
            while _in_light(stretches):
                yield at / len(papers)
    finally:
        data = printer.pages.close()
    yield data


def _in_light(stretches: Iterator[None]) -> bool:
    """Takes the next, if there is one. The window keeps its own theme in between."""
    with theme.using("light"):
        return next(stretches, True) is None
