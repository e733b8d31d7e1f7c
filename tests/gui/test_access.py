"""Every control of the real window has a tooltip, a name, and a way in from the keyboard."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QTableView,
    QWidget,
)

from core.scenario.paper import exhibits
from gui import theme
from gui.app import wait_until_idle
from gui.game.matrix.canvas import MatrixCanvas
from gui.game.tree.canvas import TreeCanvas
from gui.game.tree.viewport import TreeViewport
from gui.plots.chart import Chart
from gui.plots.path_plot import PathPlot
from gui.widgets.controls import button
from gui.widgets.fields import Slider
from tests.gui.gestures import click, has_colour

CONTROLS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
# A tooltip would cover what they say there.
READ_OUT_UNDER_THE_POINTER = (TreeCanvas, MatrixCanvas, PathPlot)


def takes_input(widget):
    own_clicks = any(
        "mousePressEvent" in vars(kind) and kind.__module__.startswith("gui.")
        for kind in type(widget).__mro__
    )
    return own_clicks or isinstance(widget, CONTROLS) or widget.focusPolicy() & Qt.TabFocus


def is_a_part(widget):
    """Of a control that answers for it."""
    whole = (QAbstractSpinBox, QComboBox, QTabBar)
    holder = widget.parent()
    viewport = isinstance(holder, QAbstractScrollArea) and widget is holder.viewport()
    corner = isinstance(holder, QTableView) and isinstance(widget, QAbstractButton)
    parts = QScrollBar | QHeaderView | TreeViewport
    return viewport or corner or isinstance(widget, parts) or isinstance(holder, whole)


def tab_round(top):
    top.activateWindow()
    assert QTest.qWaitForWindowActive(top)
    reached = []
    while True:
        QTest.keyClick(top.focusWidget() or top, Qt.Key.Key_Tab)
        if top.focusWidget() in reached[:-1] or reached.count(top.focusWidget()) > 50:
            return reached
        reached.append(top.focusWidget())


def faults(top):
    reached, found = tab_round(top), set()
    for widget in top.findChildren(QWidget):
        picture = isinstance(widget, Chart | QAbstractScrollArea) and not isinstance(
            widget, QScrollArea
        )
        if not widget.isVisible() or widget.window() is not top or is_a_part(widget):
            continue
        if not (takes_input(widget) or picture):
            continue
        if isinstance(widget, QTabBar):
            tip = all(map(widget.tabToolTip, range(widget.count())))
        elif isinstance(widget, READ_OUT_UNDER_THE_POINTER):
            tip = widget.accessibleDescription()
        else:
            tip = widget.toolTip()
        name = widget.accessibleName()
        heard = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        lacks = {
            "a tooltip": not tip,
            "a name": not (name and heard),
            "a way in": widget.isEnabled() and widget not in reached,
        }
        what = f"{type(widget).__name__} {name!r} in {type(widget.parent()).__name__}"
        found |= {f"{what} lacks {thing}" for thing, lacking in lacks.items() if lacking}
    return found


def in_every_view(window):
    found = set()
    for name, view in window.views.items():
        window.store.edit(view=name)
        wait_until_idle(window)
        found |= faults(window)
        for page in getattr(view, "pages", {}).values():
            click(page)
            found |= faults(window)
    return found


def test_the_walk_finds_each_kind_of_fault(window):
    bare, shut = Slider(), button("Shut", "A tip.", print)
    shut.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    for widget in (bare, shut):
        window.panes.rows.addWidget(widget)
    wait_until_idle(window)
    assert faults(window) == {
        "Slider '' in Panes lacks a tooltip",
        "Slider '' in Panes lacks a name",
        "QPushButton 'Shut' in Panes lacks a way in",
    }


def test_every_view_without_data(window):
    click(window.parameters.fold)
    window.error.say("A message.")
    window.commands["Add this state as a scene"].trigger()
    assert not in_every_view(window)


@pytest.mark.usefixtures("few_models")
def test_every_view_with_data(window):
    window.open_sample()
    wait_until_idle(window)
    found = in_every_view(window)
    for exhibit in exhibits():
        window.commands[exhibit.title].trigger()
        wait_until_idle(window)
        found |= faults(window)
    assert not found, "\n".join(sorted(found))


def test_every_dialog(window):
    window.commands["Add this state as a scene"].trigger()
    found, seen = set(), set()
    for text, action in list(window.commands.items()):
        if text.endswith("…") and action.isEnabled():
            action.trigger()
            wait_until_idle(window)
            for dialog in filter(QDialog.isVisible, window.findChildren(QDialog)):
                if not isinstance(dialog, QFileDialog):  # which is the system's
                    seen.add(type(dialog).__name__)
                    found |= faults(dialog)
                dialog.close()
    assert seen >= {"Manual", "LessonEditor"}
    assert not found, "\n".join(sorted(found))


def test_a_ring_marks_each_place_that_tab_reaches(window):
    for _ in tab_round(window):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        focus, ring = window.focusWidget(), window.focus_ring.geometry()
        box = QRect(focus.mapTo(window, QPoint()), focus.size())
        assert ring.contains(box)
        assert ring.width() <= box.width() + 4
        assert has_colour(window, QPoint(ring.center().x(), ring.top() + 1), theme.INK)
