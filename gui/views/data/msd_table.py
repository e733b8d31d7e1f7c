"""The MSD of each group and rule, like the paper's Table A2.1."""

from math import isnan
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QSizePolicy

from core.analysis.comparison import Compared
from core.rules.registry import PAPER_RULES, RULES
from core.tables.replays import comparison_table
from core.tables.table import Table
from gui import theme
from gui.widgets.controls import name_picture
from gui.widgets.table import ROW_HEIGHT, Index, TableCells, TableModel

_SUMMARIES = 2  # rows below the groups
_NAME_WIDTH, _NUMBER_WIDTH = 54, 46
_EMPTY = Table("", ("group", *(RULES[name].short_title for name in PAPER_RULES)), ())


class MsdModel(TableModel):
    """A row for each group, then the mean, then how often each rule has the minimum."""

    table, rules, rule = _EMPTY, PAPER_RULES, ""

    @property
    def names(self) -> list[str]:
        return [str(row[0]) for row in self.table.cells]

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
            font = QFont()
            font.setBold(True)
            font.setUnderline(True)
            return font
        return None


class MsdTable(TableCells):
    """Narrow, to stand beside the plots."""

    group_picked = Signal(object)  # a label, or None for all the groups
    rule_picked = Signal(str)

    rows: MsdModel

    def __init__(self) -> None:
        super().__init__(MsdModel())
        self.setObjectName("msd")
        tip = "A row's lowest is marked. Click a row to see that group."
        name_picture(self, "MSD of each group and rule", tip)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.horizontalHeader().sectionClicked.connect(self._pick_column)
        self.row_picked.connect(self._pick_row)
        self._measure()

    def show_fits(self, compared: Compared | None, group: str | None, rule: str) -> None:
        self.rows.rules = compared.comparison.rules if compared else PAPER_RULES
        self.rows.rule = rule
        self.rows.show(comparison_table(compared) if compared else _EMPTY)
        self._measure()
        groups = self.rows.names[:-_SUMMARIES]
        if group is not None and group in groups:
            self.highlight(groups.index(group))
        else:
            self.current_row = len(groups)  # the mean, without scrolling down to it
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def paint_cell(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        table, margin = self.rows.table, 3 * theme.scale_of(self)
        if row in table.breaks:
            painter.fillRect(cell.adjusted(0, 0, 0, 1 - cell.height()), QColor(theme.INK))
        if marked := (row, column) in table.marked:
            painter.fillRect(cell.adjusted(margin, 2, 0, -2), QColor(theme.MARKED))
        painter.setFont(theme.font(self, bold=marked or (row, column) == (self.current_row, 0)))
        self.write(painter, cell.adjusted(1, 0, -margin, 0), row, column)

    def _pick_row(self, row: int) -> None:
        groups = self.rows.names[:-_SUMMARIES]
        self.group_picked.emit(groups[row] if row < len(groups) else None)

    def _pick_column(self, column: int) -> None:
        if column:
            self.rule_picked.emit(self.rows.rules[column - 1])

    def _measure(self) -> None:
        scale = theme.scale_of(self)
        longest = self.fontMetrics().horizontalAdvance(max(self.rows.names, key=len, default=""))
        name = min(max(longest + 10 * scale, _NAME_WIDTH * scale), 2 * _NAME_WIDTH * scale)
        widths = [round(name), *[round(_NUMBER_WIDTH * scale)] * len(self.rows.rules)]
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * scale))
        self.setFixedWidth(sum(widths) + round(10 * scale))
