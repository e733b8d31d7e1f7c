"""What a user does to the window. Each waits for the work that it causes, unless told not to."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from gui.app import wait_until_idle
from gui.plots.chart import Chart
from gui.views.catalogue import GROUPS, VIEWS
from gui.window import MainWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def settle(widget):
    """Also for a widget in a dialog, or in a view that the gesture has taken out of the window."""
    while widget.parentWidget():
        widget = widget.parentWidget()
    for window in [widget] if isinstance(widget, MainWindow) else QApplication.topLevelWidgets():
        if isinstance(window, MainWindow) and (window is widget or window.isVisible()):
            wait_until_idle(window)


def click(widget, at=None):
    assert widget.isVisible()
    target = widget.viewport() if isinstance(widget, Chart) else widget
    QTest.mouseClick(target, LEFT, pos=at or widget.rect().center())
    settle(widget)


def click_tabs(window, view):
    """The view's group, and then the view."""
    group, tabs = VIEWS[view].group, window.tabs
    click(tabs.groups, tabs.groups.tabRect(list(GROUPS).index(group)).center())
    click(tabs.views, tabs.views.tabRect(GROUPS[group].index(view)).center())


def pick(choice, text):
    assert choice.isVisible()
    assert choice.findText(text) >= 0
    choice.setCurrentIndex(choice.findText(text))
    settle(choice)


def enter(field, text, wait=True):
    assert field.isVisible()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    if wait:
        settle(field)


def file_dialog(widget):
    """The one that is open over the widget's window."""
    (shown,) = (each for each in widget.window().findChildren(QFileDialog) if each.isVisible())
    return shown


def drop(widget, *paths):
    """On the native window, so that Qt itself finds the widget that takes it."""
    window, data = widget.window(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    at, copy = QPointF(widget.mapTo(window, widget.rect().center())), Qt.DropAction.CopyAction
    QApplication.sendEvent(window.windowHandle(), QDragEnterEvent(at, copy, data, LEFT, PLAIN))
    QApplication.sendEvent(window.windowHandle(), QDropEvent(at, copy, data, LEFT, PLAIN))
    wait_until_idle(window)


def place(plot, period, value):
    return plot.at(period, value).toPoint()


def scroll(plot, at, notches):
    event = QWheelEvent(
        QPointF(at),
        QPointF(plot.mapToGlobal(at)),
        QPoint(),
        QPoint(0, 120 * notches),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), event)


def has_colour(widget, at, colour):
    """Whether the widget really paints the colour within two pixels of the place."""
    picture, wanted = widget.grab().toImage(), QColor(colour).getRgb()
    return any(
        max(
            abs(a - b)
            for a, b in zip(picture.pixelColor(at + QPoint(x, y)).getRgb(), wanted, strict=True)
        )
        < 40
        for x in range(-2, 3)
        for y in range(-2, 3)
    )
