"""Getting a view or the tree ready to be pictured: light, and with nothing scrolled away."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsView, QScrollBar, QWidget

from core.errors import InputError
from core.scenario.scenario import Scenario
from gui import theme
from gui.export.picture import Picture
from gui.game.pane import GamePane, Moment
from gui.views.base import View
from gui.widgets.controls import ShortLabel, renew_icons

LARGEST = 8000  # pixels a side
_MOST_CELLS = 900
_TREE_SIZE, _SURFACE_HEIGHT = QSize(520, 400), 340
_HEADING = 64  # the height of the title and the caption
_PAGE = QSize(1000, 700)  # the room for which several tables are arranged
_TABLE_ZOOM = 1.2
_ROUNDS = 8
_NESTED_LAYOUTS = 6  # each asks the one around it, a pass later


def lay_out_now() -> None:
    """Layouts otherwise wait for the event loop, and a picture would be painted before them."""
    for _ in range(_NESTED_LAYOUTS):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


class _Unpainted(QObject):
    """Qt would paint a window that is on no screen after each change, for nobody."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest


def show_unseen(widget: QWidget, size: QSize) -> None:
    """A window that is laid out and can be painted, in the light theme, but is on no screen."""
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    widget.installEventFilter(_Unpainted(widget))
    with theme.using("light"):
        widget.setPalette(theme.qt_palette())
        widget.setStyleSheet(theme.style_sheet(1.0))
    if layout := widget.layout():
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
    widget.resize(size)
    widget.show()


def _scrolling(widget: QWidget) -> list[QAbstractScrollArea]:
    areas = widget.findChildren(QAbstractScrollArea)
    return [a for a in areas if a.isVisibleTo(widget) and not isinstance(a, QGraphicsView)]


def _out_of_sight(widget: QWidget) -> QSize:
    def pixels(bar: QScrollBar, room: int) -> int:
        return -(-bar.maximum() * room // max(bar.pageStep(), 1))  # a table may count rows

    most = QSize(0, 0)
    for area in _scrolling(widget):
        across = pixels(area.horizontalScrollBar(), area.viewport().width())
        down = pixels(area.verticalScrollBar(), area.viewport().height())
        most = most.expandedTo(QSize(across, down))
    return most


def is_unrolled(widget: QWidget) -> bool:
    return _out_of_sight(widget).isNull()


def wrap_labels(widget: QWidget) -> None:
    """Titles that would end in an ellipsis get the lines that they need."""
    lay_out_now()
    for each in widget.findChildren(ShortLabel):
        if each.isVisibleTo(widget):
            each.show_all()
    lay_out_now()


def unroll(widget: QWidget, largest: QSize) -> None:
    """Enlarges it for as long as that brings more into sight."""
    lay_out_now()
    for _ in range(_ROUNDS):
        if (hidden := _out_of_sight(widget)).isNull():
            return
        size = widget.size()
        widget.resize((size + hidden).boundedTo(largest.expandedTo(size)))
        lay_out_now()
        if _out_of_sight(widget) == hidden:
            widget.resize(size)
            lay_out_now()
            return


def _set_own_sheet(view: View, sheet: str) -> None:
    view.setStyleSheet(sheet)
    renew_icons(view)


@contextmanager
def view_picture(view: View) -> Iterator[Picture]:
    """The window's own view, so that its zoom shows. All is put back afterwards."""
    with ExitStack() as after:
        for area in _scrolling(view):
            for bar in (area.horizontalScrollBar(), area.verticalScrollBar()):
                after.callback(bar.setValue, bar.value())
        after.callback(lay_out_now)
        if (parent := view.parentWidget()) and (layout := parent.layout()):
            layout.setEnabled(False)  # it would undo the unrolling
            after.callback(layout.setEnabled, True)
        after.callback(view.resize, view.size())
        if theme.NAME != "light":
            after.callback(_set_own_sheet, view, "")
            after.enter_context(theme.using("light"))
            _set_own_sheet(view, theme.style_sheet(theme.scale_of(view)))
        unroll(view, view.size() * 3)
        yield Picture([view], view.shows_synthetic)


def _least_height(pane: GamePane) -> int:
    layout = pane.layout()
    assert layout is not None
    return max(layout.minimumSize().height(), layout.minimumHeightForWidth(pane.width()))


def _show_tree_and_table(pane: GamePane, least: QSize) -> None:
    tree = pane.canvas.minimumSizeHint() if pane.shows_tree else QSize(0, 0)
    table = pane.table.canvas.arrange(_PAGE, _TABLE_ZOOM)
    if max(tree.toTuple()) > LARGEST:
        raise InputError(
            f"This tree, with {len(pane.canvas.drawing.game.leaves):,} outcomes, "
            "is too large for one picture."
        )
    cells = pane.table.canvas.shown.matrix.leaves.size if pane.shows_table else 0
    if cells > _MOST_CELLS or max(table.toTuple()) > LARGEST:
        raise InputError(f"This table, with {cells:,} cells, is too large for one picture.")
    if pane.shows_table:
        pane.table.setFixedSize(table)
    if pane.shows_tree:
        size = least.expandedTo(tree + QSize(120, 0))
        pane.viewport.setMinimumSize(size - QSize(0, _HEADING))
        show_unseen(pane, size + QSize(table.width(), 0))
    else:
        show_unseen(pane, table + QSize(0, _HEADING))


@contextmanager
def whole_tree(scenario: Scenario, moment: Moment, least: QSize = _TREE_SIZE) -> Iterator[GamePane]:
    """A pane of its own, since the window's may be small, folded away or scrolled."""
    pane = GamePane(scenario.game)
    try:
        with theme.using("light"):
            pane.show_moment(scenario, replace(moment, grip=None))
            if pane.shows_numbers:
                pane.numbers.canvas.setMinimumHeight(_SURFACE_HEIGHT)
                show_unseen(pane, least)
            else:
                _show_tree_and_table(pane, least)
            lay_out_now()
            height = pane.sizeHint().height()
            wrap_labels(pane)
            more = max(pane.sizeHint().height() - height, 0)
            pane.resize(pane.width(), max(pane.height() + more, _least_height(pane)))
            unroll(pane, QSize(LARGEST, LARGEST) * 2)
            yield pane
    finally:
        pane.hide()
        pane.deleteLater()
