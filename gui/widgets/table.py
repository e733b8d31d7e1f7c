"""A table of results in the style of a journal, with buttons that copy and export it."""

import re
from html import escape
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
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from core.tables.csv import tab_separated
from core.tables.latex import latex_text
from core.tables.table import Table
from gui import theme
from gui.theme.drawing import LEFT, RIGHT, draw_text
from gui.widgets.controls import ShortLabel, button, label, name_control
from gui.widgets.decimal_mark import has_decimal_comma
from gui.widgets.file_dialogs import ask_and_save, ask_and_save_csv
from gui.widgets.layouts import fill, hidden_when_presenting, row

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_NOTHING = Table("", (), ())
ROW_HEIGHT, _HEADER_HEIGHT, _GAP, _WIDEST = 22, 27, 14, 300
_ROWS_MEASURED = 100  # at each end of a long table
_LONGEST_HEADING, _HEADER_LINE = 14, 18  # letters on one line, and the height of a second


def _heading(name: str) -> str:
    """An action's long title takes two lines, so that more columns stay in sight."""
    name = " ".join(name.split())
    if len(name) <= _LONGEST_HEADING or ": " not in name:
        return name
    return re.sub("(?<=[,:]) ", "\n", name, count=1)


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
        if side != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            is_number = self.table.numeric_columns[section]
            edge = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
            return edge | Qt.AlignmentFlag.AlignVCenter
        name = _heading(self.table.columns[section])
        return name if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells = self.parent()
        assert isinstance(cells, TableCells)
        if index.row() == cells.current_row:
            painter.fillRect(option.rect, QColor(theme.TINT))
        cells.paint_cell(painter, QRectF(option.rect), index.row(), index.column())


class TableCells(QTableView):
    row_picked = Signal(int)

    def __init__(self, rows: TableModel | None = None) -> None:
        super().__init__(showGrid=False)
        self.setObjectName("results")
        self.rows, self.current_row = rows or TableModel(), -1
        self._widths: list[float] = []
        self.setModel(self.rows)
        self.setItemDelegate(_Delegate(self))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(self.horizontalHeader().ResizeMode.Fixed)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        # Scrolling would carry the rule at the lower edge along, across the rows.
        self.verticalScrollBar().valueChanged.connect(lambda: self.viewport().update())
        self.clicked.connect(self._pick)

    def _pick(self, index: QModelIndex) -> None:
        if self.isVisible():  # another scene may have come while the button was down
            self.row_picked.emit(index.row())

    def show_table(self, table: Table) -> None:
        self.rows.show(table)
        name_control(self, table.heading or "Table", "The up and down arrows go through the rows.")
        self._measure()

    def highlight(self, row: int | None) -> None:
        if (row := -1 if row is None else row) != self.current_row:
            self.current_row = row
            self.scrollTo(self.rows.index(row, max(self.columnAt(0), 0)))
            self.viewport().update()

    @property
    def _header_height(self) -> int:
        is_tall = any("\n" in _heading(name) for name in self.rows.table.columns)
        return _HEADER_HEIGHT + (_HEADER_LINE if is_tall else 0)

    def _measure(self) -> None:
        table, scale = self.rows.table, theme.scale_of(self)
        plain, bold = (QFontMetrics(theme.font(self, bold=bold)) for bold in (False, True))
        heads, rows = QFontMetrics(theme.font(self, 14)), range(len(table.cells))
        sample = {*rows[:_ROWS_MEASURED], *rows[-_ROWS_MEASURED:]}
        self._widths, margin = [], round(_GAP / 2 * scale)  # as the style sheet pads the header
        for column, name in enumerate(table.columns):
            texts = {(table.text(at, column), (at, column) in table.marked) for at in sample}
            widths = [(bold if strong else plain).horizontalAdvance(t) for t, strong in texts]
            widest = max([*map(heads.horizontalAdvance, _heading(name).split("\n")), *widths])
            self._widths.append(min(widest + 1, round(_WIDEST * scale)) + 2 * margin)
        self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * scale))
        self.horizontalHeader().setFixedHeight(round(self._header_height * scale))
        modes, is_tall = Qt.TextElideMode, self._header_height > _HEADER_HEIGHT
        # Qt would elide two lines as if they were one.
        self.horizontalHeader().setTextElideMode(modes.ElideNone if is_tall else modes.ElideRight)
        self._share_width()
        self.updateGeometry()

    def _share_width(self) -> None:
        room, widths = self.viewport().width(), dict(enumerate(self._widths))
        if self.window().property("presenting") and sum(self._widths) > room:
            optional = self.rows.table.optional  # an audience cannot scroll
            widths = {column: width for column, width in widths.items() if column not in optional}
        for column in range(len(self._widths)):
            self.setColumnHidden(column, column not in widths)
        spare, right = max(room - sum(widths.values()), 0), 0.0
        for column, width in widths.items():
            left, right = right, right + width + spare / len(widths)
            self.setColumnWidth(column, round(right) - round(left))
        self.updateGeometries()  # or the scroll bars keep the old widths until a timer fires
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def sizeHint(self) -> QSize:
        scale, rows = theme.scale_of(self), len(self.rows.table.cells)
        height = round(self._header_height * scale) + rows * round(ROW_HEIGHT * scale)
        if (bar := self.horizontalScrollBar()).maximum():
            height += bar.sizeHint().height()
        return QSize(round(sum(self._widths) + 16 * scale), height + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, round((self._header_height + ROW_HEIGHT) * theme.scale_of(self)))

    def paint_cell(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        table, margin = self.rows.table, _GAP / 2 * theme.scale_of(self)
        if row in table.breaks:
            painter.fillRect(cell.adjusted(0, 0, 0, 1 - cell.height()), QColor(theme.RULE))
        if row == len(table.cells) - 1:
            painter.fillRect(cell.adjusted(0, cell.height() - 1, 0, 0), QColor(theme.INK))
        painter.setFont(theme.font(self, bold=(row, column) in table.marked))
        self.write(painter, cell.adjusted(margin, 0, -margin, 0), row, column)

    def write(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        x, align = (
            (box.right(), RIGHT) if self.rows.table.numeric_columns[column] else (box.x(), LEFT)
        )
        at = QPointF(x, box.center().y())
        draw_text(painter, at, self.rows.text(row, column), align=align, room=box.width() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A rule at the lower edge says that more rows follow."""
        super().paintEvent(event)
        if self.verticalScrollBar().value() < self.verticalScrollBar().maximum():
            width, height = self.viewport().width(), self.viewport().height()
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, height - 1, width, 1, QColor(theme.RULE))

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

    def showEvent(self, event: QShowEvent) -> None:
        """No resize event tells of a scroll bar that went while the table was being shown."""
        super().showEvent(event)
        self._share_width()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and "rows" in vars(self):
            self._measure()
        super().changeEvent(event)


class TablePanel(QWidget):
    row_clicked = Signal(int)  # also by the arrow keys, from the highlighted row

    def __init__(self, cells: TableCells | None = None) -> None:
        super().__init__()
        self.title, self.cells = ShortLabel("heading"), cells or TableCells()
        self.notes = label("", "small", wrap=True)
        self.notes.hide()
        self.cells.row_picked.connect(self.row_clicked)
        self.copy_button = button("Copy", "Copy the table, for a spreadsheet.", self._copy, "link")
        self.csv_button = button("CSV", "Save the table as CSV.", self._ask_for_csv, "link")
        self.latex_button = button("LaTeX", "Save the table as LaTeX.", self._ask_for_latex, "link")
        self.exports = row(self.copy_button, self.csv_button, self.latex_button)
        heading = row(self.title, hidden_when_presenting(self.exports), stretch=0)
        fill(QVBoxLayout(self), heading, (self.cells, 1), self.notes, spacing=2)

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

    def _copy(self) -> None:
        QApplication.clipboard().setText(tab_separated(self.table, has_decimal_comma()))

    def _ask_for_csv(self) -> None:
        table = self.table  # as it stands now, whatever arrives while the dialog is open
        ask_and_save_csv(self, "Save the table", lambda: table, "table.csv")

    def _ask_for_latex(self) -> None:
        table = self.table
        ask_and_save(
            self, "Save the table", lambda: latex_text(table).encode(errors="replace"), "table.tex"
        )
