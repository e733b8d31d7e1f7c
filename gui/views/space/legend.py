"""A legend's entry that switches its layer."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from gui import theme
from gui.theme.drawing import draw_text
from gui.views.space.layers import draw_stroke
from gui.views.space.scene import Style
from gui.widgets.controls import name_control

_TEXT_AT = 40


class LayerSwitch(QAbstractButton):
    def __init__(self, text: str, tip: str, styles: tuple[Style, ...]) -> None:
        super().__init__()
        self.setText(text)
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        name_control(self, text, f"{tip} Click to show or hide.")
        self._styles = styles

    def sizeHint(self) -> QSize:
        scale, text = theme.scale_of(self), QFontMetrics(self.font()).horizontalAdvance(self.text())
        return QSize(round(text + (_TEXT_AT + 10) * scale), round(26 * scale))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, y = theme.scale_of(self), self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus() or self.underMouse():
                painter.fillRect(self.rect(), QColor(theme.TINT))
            painter.setOpacity(1.0 if self.isChecked() else 0.35)
            width = 18 / len(self._styles)
            for at, style in enumerate(self._styles):
                line = [QPointF((11 + width * end) * scale, y) for end in (at, at + 1)]
                draw_stroke(painter, style, line, scale, dashed=False, hatch=False)
            font = theme.font(self)
            font.setStrikeOut(not self.isChecked())
            painter.setFont(font)
            at_text = QPointF(_TEXT_AT * scale, y)
            draw_text(painter, at_text, self.text(), room=self.width() - at_text.x())
