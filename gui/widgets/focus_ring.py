"""One ring around whatever Tab has reached, be it a control or a picture."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme

_FOLLOW_MILLISECONDS = 80


def _in_sight(widget: QWidget) -> QRect:
    """In the window. Qt's visible region leaves out what a viewport covers."""
    box = widget.rect().translated(widget.mapTo(widget.window(), QPoint()))
    parent = widget.parentWidget()
    return box.intersected(_in_sight(parent)) if parent and not widget.isWindow() else box


class FocusRing(QWidget):
    """For the main window. In dialogs, the style sheet marks the focus."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._around: QWidget | None = None
        self._width = 0
        # Any layout or scroll bar above the control can move it, and none of them says so.
        self._timer = QTimer(self, interval=_FOLLOW_MILLISECONDS)
        self._timer.timeout.connect(self._follow)

    def surround_focus(self) -> None:
        self._around = self.window().focusWidget()
        self._timer.start()
        self._follow()

    def _follow(self) -> None:
        window, focus = self.window(), self.window().focusWidget()
        if focus is None or focus is not self._around:
            self._timer.stop()
            self.hide()
            return
        self.setVisible(focus.isVisible())
        if focus.isVisible():
            width = self._width = round(2 * theme.scale_of(focus))
            box = _in_sight(focus).adjusted(-width, -width, width, width).intersected(window.rect())
            if box != self.geometry():
                self.setGeometry(box)
                self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self._width
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(theme.INK, width))
            rim = QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2)
            painter.drawRoundedRect(rim, 2 * width, 2 * width)
