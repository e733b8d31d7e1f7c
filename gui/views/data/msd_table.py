"""The MSD of each group and rule, like the paper's Table A2.1."""

from itertools import accumulate, pairwise
from math import isnan
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from core.analysis.comparison import Compared
from core.rules.registry import PAPER_RULES, RULES
from core.tables.replays import comparison_table
from core.tables.table import Table
from gui import theme
from gui.theme.drawing import RIGHT, draw_text
from gui.widgets.controls import name_picture
from gui.widgets.table import Index, TableModel

_ROOT = QModelIndex()
_SUMMARIES = 2  # rows below the groups
_NAME_WIDTH, _NUMBER_WIDTH, _ROW_HEIGHT = 54, 46, 22


class MsdModel(TableModel):
    """A row for each group, then the mean, then how often each rule has the minimum."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rules, self.rule = PAPER_RULES, ""
        self._header_font = parent.horizontalHeader().font

    @property
    def names(self) -> list[str]:
        return [str(row[0]) for row in self.table.cells]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1 + len(self.rules)

    def text(self, row: int, column: int) -> str:
        """The columns are narrow, so a large number loses digits."""
        msd = self.table.cells[row][column]
        if isinstance(msd, float) and msd >= 99.95:
            return f"{msd:.0f}" if msd < 99_999.5 else f"{msd / 1e3:.0f}k"
        return super().text(row, column)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.ToolTipRole:
            return super().data(index, role)
        msd = self.table.cells[index.row()][index.column()]
        if isinstance(msd, str) or isnan(msd):
            return None
        return f"{RULES[self.rules[index.column() - 1]].title}: {msd:.10g}"

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if side != Qt.Orientation.Horizontal:
            return None
        rule = RULES[self.rules[section - 1]] if section else None
        if role == Qt.ItemDataRole.DisplayRole:
            return rule.short_title if rule else "Group"
        if role == Qt.ItemDataRole.TextAlignmentRole:
            edge = Qt.AlignmentFlag.AlignRight if rule else Qt.AlignmentFlag.AlignLeft
            return edge | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ToolTipRole and rule:
            return f"{rule.title}. Click to draw it."
        if role == Qt.ItemDataRole.FontRole and rule and rule.name == self.rule:
            font = self._header_font()
            font.setBold(True)
            font.setUnderline(True)
            return font
        return None


class MsdTable(QTableView):
    group_picked = Signal(object)  # a label, or None for all the groups
    rule_picked = Signal(str)

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.setObjectName("msd")
        self.setTabKeyNavigation(False)
        name_picture(
            self,
            "MSD of each group and rule",
            "A row's lowest is marked. Click a row to see that group.",
        )
        self.rows, self.current_row = MsdModel(self), -1
        self._compared: Compared | None = None
        self.setModel(self.rows)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().sectionClicked.connect(self._pick_column)
        self.clicked.connect(lambda index: self._pick_row(index.row()))
        self._fit()

    def show_fits(self, compared: Compared | None, group: str | None, rule: str) -> None:
        if compared is not self._compared:
            self._compared = compared
            if compared:
                self.rows.rules = compared.comparison.rules
            self.rows.show(comparison_table(compared) if compared else Table("", (), ()))
            self._fit()
        groups = self.rows.names[:-_SUMMARIES]
        row = groups.index(group) if group is not None and group in groups else len(groups)
        if row != self.current_row and row < len(groups):
            self.scrollTo(self.rows.index(row, 0))
        self.current_row, self.rows.rule = row, rule
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Row by row: Qt's own painting asks the model eight times for each cell."""
        first, height = max(self.rowAt(0), 0), self.verticalHeader().defaultSectionSize()
        rows = range(first, min(first + self.height() // height + 1, self.rows.rowCount()))
        edges = list(accumulate(map(self.columnWidth, range(self.rows.columnCount()))))
        with QPainter(self.viewport()) as painter:
            for row in rows:
                line = QRectF(0, self.rowViewportPosition(row), edges[-1], height)
                self._paint_row(painter, row, line, edges)

    def _paint_row(self, painter: QPainter, row: int, line: QRectF, edges: list[int]) -> None:
        model, margin, middle = self.rows, 3 * theme.scale_of(self), line.center().y()
        plain, bold = theme.font(self), theme.font(self, bold=True)
        if row == self.current_row:
            painter.fillRect(line, QColor(theme.TINT))
        if row in model.table.breaks:
            painter.fillRect(QRectF(0, line.top(), line.width(), 1), QColor(theme.INK))
        painter.setFont(bold if row == self.current_row else plain)
        draw_text(painter, QPointF(1, middle), model.text(row, 0), room=edges[0] - margin)
        for column, (left, right) in enumerate(pairwise(edges), 1):
            if marked := (row, column) in model.table.marked:
                cell = QRectF(left, line.top(), right - left, line.height())
                painter.fillRect(cell.adjusted(margin, 2, 0, -2), QColor(theme.MARKED))
            painter.setFont(bold if marked else plain)
            draw_text(
                painter, QPointF(right - margin, middle), model.text(row, column), align=RIGHT
            )

    def _pick_row(self, row: int) -> None:
        groups = self.rows.names[:-_SUMMARIES]
        self.group_picked.emit(groups[row] if row < len(groups) else None)

    def _pick_column(self, column: int) -> None:
        if column:
            self.rule_picked.emit(self.rows.rules[column - 1])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        if move and self.rows.names:
            self._pick_row(max(self.current_row + move, 0))
        else:
            event.ignore()

    def _fit(self) -> None:
        scale = theme.scale_of(self)
        longest = self.fontMetrics().horizontalAdvance(max(self.rows.names, key=len, default=""))
        name = min(max(longest + 10 * scale, _NAME_WIDTH * scale), 2 * _NAME_WIDTH * scale)
        widths = [round(name), *[round(_NUMBER_WIDTH * scale)] * len(self.rows.rules)]
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self.verticalHeader().setDefaultSectionSize(round(_ROW_HEIGHT * scale))
        self.setFixedWidth(sum(widths) + round(10 * scale))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and "rows" in vars(self):
            self._fit()
        super().changeEvent(event)
