"""A table of results in the style of a journal, with buttons that copy and export it."""

from collections.abc import Callable
from html import escape
from itertools import accumulate, pairwise
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QFrame, QTableView, QVBoxLayout, QWidget

from core.tables.csv import csv_text, tab_separated
from core.tables.latex import latex_text
from core.tables.table import Table
from gui import theme
from gui.theme.drawing import LEFT, RIGHT, draw_text
from gui.widgets.controls import (
    ShortLabel,
    button,
    hidden_when_presenting,
    label,
    name_control,
    row,
)
from gui.widgets.file_dialogs import ask_and_save

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_NOTHING = Table("", (), ())
_ROW_HEIGHT, _HEADER_HEIGHT, _GAP, _WIDEST = 22, 27, 14, 300
_ROWS_MEASURED = 100  # at each end of a long table


class TableModel(QAbstractTableModel):
    table = _NOTHING

    def show(self, table: Table) -> None:
        """A table of the same shape keeps its scroll position."""
        before = self.table
        if resized := (len(table.cells), table.columns) != (len(before.cells), before.columns):
            self.beginResetModel()
        self.table = table
        if resized:
            self.endResetModel()

    def text(self, row: int, column: int) -> str:
        return self.table.text(row, column)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.cells)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            cell = f"{self.table.cells[index.row()][index.column()]}"
            whole = f"{self.table.columns[index.column()]}: {cell}"
            return None if cell in ("", "nan") else f"<qt>{escape(whole)}</qt>"
        return None

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        named = side == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.table.columns[section] if named else None


class TableCells(QTableView):
    """It paints itself, header too: Qt's own painting asks the model eight times for each cell."""

    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.rows, self.current_row = TableModel(self), -1
        self._widths: list[float] = []
        self._margin = _GAP / 2
        self.setModel(self.rows)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(self.horizontalHeader().ResizeMode.Fixed)
        self.horizontalHeader().viewport().installEventFilter(self)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        # Scrolling would carry the rule at the lower edge along, across the rows.
        self.verticalScrollBar().valueChanged.connect(lambda: self.viewport().update())
        self.clicked.connect(lambda index: self.row_picked.emit(index.row()))

    def show_table(self, table: Table) -> None:
        self.rows.show(table)
        name_control(self, table.heading or "Table", "The up and down arrows go through the rows.")
        self._measure()

    def _measure(self) -> None:
        table, scale = self.rows.table, theme.scale_of(self)
        plain, bold = (QFontMetrics(theme.font(self, bold=bold)) for bold in (False, True))
        heads, rows = QFontMetrics(theme.font(self, 14)), range(len(table.cells))
        sample = {*rows[:_ROWS_MEASURED], *rows[-_ROWS_MEASURED:]}
        self._widths, self._margin = [], _GAP / 2 * scale
        for column, name in enumerate(table.columns):
            texts = {(table.text(at, column), (at, column) in table.marked) for at in sample}
            widths = [(bold if strong else plain).horizontalAdvance(t) for t, strong in texts]
            widest = max([heads.horizontalAdvance(name), *widths])
            self._widths.append(min(widest + 1, _WIDEST * scale) + _GAP * scale)
        self.verticalHeader().setDefaultSectionSize(round(_ROW_HEIGHT * scale))
        self.horizontalHeader().setFixedHeight(round(_HEADER_HEIGHT * scale))
        self._share_width()
        self.updateGeometry()

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0)
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, int(width + spare / len(self._widths)))
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def sizeHint(self) -> QSize:
        scale, rows = theme.scale_of(self), len(self.rows.table.cells)
        height = round(_HEADER_HEIGHT * scale) + rows * round(_ROW_HEIGHT * scale)
        if (bar := self.horizontalScrollBar()).maximum():
            height += bar.sizeHint().height()
        return QSize(round(sum(self._widths) + 16 * scale), height + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, round((_HEADER_HEIGHT + _ROW_HEIGHT) * theme.scale_of(self)))

    def _spans(self) -> list[tuple[int, int]]:
        widths = map(self.columnWidth, range(len(self._widths)))
        return list(pairwise(accumulate(widths, initial=-self.horizontalOffset())))

    def _write(self, painter: QPainter, column: int, cell: QRectF, text: str, colour: str) -> None:
        inner = cell.adjusted(self._margin, 0, -self._margin, 0)
        right = self.rows.table.numeric_columns[column]
        at = QPointF(inner.right() if right else inner.left(), cell.center().y())
        draw_text(painter, at, text, colour, RIGHT if right else LEFT, inner.width() + 2)

    def eventFilter(self, watched: Any, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Paint or watched is not self.horizontalHeader().viewport():
            return super().eventFilter(watched, event)
        with QPainter(watched) as painter:
            width, height = watched.width(), watched.height()
            painter.fillRect(watched.rect(), QColor(theme.PAPER))
            painter.fillRect(QRectF(0, 0, width, 1.5 * theme.scale_of(self)), QColor(theme.INK))
            painter.fillRect(QRectF(0, height - 1, width, 1), QColor(theme.INK))
            painter.setFont(theme.font(self, 14))
            for column, (left, right) in enumerate(self._spans()):
                name = " ".join(self.rows.table.columns[column].split())
                self._write(painter, column, QRectF(left, 0, right - left, height), name, theme.INK)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        table, spans, width = self.rows.table, self._spans(), self.viewport().width()
        first, height = max(self.rowAt(0), 0), self.verticalHeader().defaultSectionSize()
        fonts = theme.font(self), theme.font(self, bold=True)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme.PAPER))
            for at in range(first, min(first + self.height() // height + 1, len(table.cells))):
                top = self.rowViewportPosition(at)
                if at == self.current_row:
                    painter.fillRect(QRectF(0, top, width, height), QColor(theme.TINT))
                if at in table.breaks:
                    painter.fillRect(QRectF(0, top, width, 1), QColor(theme.RULE))
                if at == len(table.cells) - 1:
                    painter.fillRect(QRectF(0, top + height - 1, width, 1), QColor(theme.INK))
                for column, (left, right) in enumerate(spans):
                    if right > 0 and left < width:
                        painter.setFont(fonts[(at, column) in table.marked])
                        cell = QRectF(left, top, right - left, height)
                        self._write(painter, column, cell, table.text(at, column), theme.INK)
            if self.verticalScrollBar().value() < self.verticalScrollBar().maximum():
                bottom = self.viewport().height() - 1
                painter.fillRect(QRectF(0, bottom, width, 1), QColor(theme.RULE))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        if move is None:
            event.ignore()
        elif self.current_row < 0:
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + move)
        elif 0 <= self.current_row + move < len(self.rows.table.cells):
            self.row_picked.emit(self.current_row + move)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and "rows" in vars(self):
            self._measure()
        super().changeEvent(event)


class TablePanel(QWidget):
    row_clicked = Signal(int)  # also by the arrow keys, from the highlighted row

    def __init__(self) -> None:
        super().__init__()
        self.dialog: QFileDialog | None = None
        self.title, self.cells = ShortLabel("heading"), TableCells()
        self.notes = label("", "small", wrap=True)
        self.notes.hide()
        self.cells.row_picked.connect(self.row_clicked)
        self.copy_button = button("Copy", "Copy the table, for a spreadsheet.", self._copy, "link")
        self.csv_button = button(
            "CSV", "Save the table as CSV.", lambda: self._ask("csv", csv_text), "link"
        )
        self.latex_button = button(
            "LaTeX", "Save the table as LaTeX.", lambda: self._ask("tex", latex_text), "link"
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        self.exports = row(self.copy_button, self.csv_button, self.latex_button)
        layout.addWidget(row(self.title, hidden_when_presenting(self.exports), stretch=0))
        layout.addWidget(self.cells, 1)
        layout.addWidget(self.notes)

    @property
    def table(self) -> Table:
        return self.cells.rows.table

    def show_table(self, table: Table | None) -> None:
        table = table or _NOTHING
        if table != self.table:
            self.title.setText(table.heading)
            self.notes.setText(" ".join(table.notes))
            self.notes.setVisible(bool(table.notes))
            self.cells.show_table(table)
        for export in (self.copy_button, self.csv_button, self.latex_button):
            export.setVisible(bool(table.cells))

    def highlight(self, index: int | None) -> None:
        if (index := -1 if index is None else index) != self.cells.current_row:
            self.cells.current_row = index
            self.cells.scrollTo(self.cells.rows.index(index, max(self.cells.columnAt(0), 0)))
            self.cells.viewport().update()

    def _copy(self) -> None:
        QApplication.clipboard().setText(tab_separated(self.table))

    def _ask(self, suffix: str, as_text: Callable[[Table], str]) -> None:
        table = self.table  # as it stands now, whatever arrives while the dialog is open

        def make() -> bytes:
            return as_text(table).encode(errors="replace")

        self.dialog = ask_and_save(self, "Save the table", make, f"table.{suffix}")
