"""The import dialog's right side: the file, what becomes of it, and what is wrong."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QListWidget,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from core.data.formats.lab_files import title_in
from core.data.labels import plain
from core.data.mapping.players import sets_of
from core.data.mapping.preview import Draft
from core.data.opponents import OTHERS
from core.data.payoff_check import PayoffsDiffer
from core.data.payoff_titles import PAYOFF
from core.data.sheet import FIELDS, Sheet
from gui import theme
from gui.dialogs.import_game import GamePicture
from gui.widgets.banner import Banner
from gui.widgets.controls import ShortLabel, button, label, name_control
from gui.widgets.layouts import USUAL, column, fill, row
from gui.widgets.table import Index

_ROOT = QModelIndex()
_ROWS_SHOWN, _LONGEST_CELL, _MOST_NOTES = 10_000, 300, 5
_LONGEST_OFFER = 200  # letters in the banner. A longer one stands in the list, which scrolls.
_ROWS_MEASURED, _COLUMNS_MEASURED, _LETTERS_MEASURED = 12, 200, 24


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table: Sheet | None = None
        self.titles: list[str] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return min(len(self.table.lines), _ROWS_SHOWN) if self.table else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and self.table:
            column = self.table.columns[self.titles[index.column()]]
            return plain(column[index.row()])[:_LONGEST_CELL]
        return Qt.AlignmentFlag.AlignCenter if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole or self.table is None:
            return None
        across = orientation == Qt.Orientation.Horizontal
        return self.titles[section] if across else str(self.table.lines[section])


class SheetView(QTableView):
    """A table's first rows, each beside its line in the file."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setObjectName("sheet")
        name_control(self, name, tip)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)

    def show_table(self, table: Sheet | None, titles: list[str]) -> None:
        cells, metrics = self.cells, self.fontMetrics()
        if table is cells.table:
            return
        cells.beginResetModel()
        cells.table, cells.titles = table, titles
        cells.endResetModel()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 3)
        rows = range(min(cells.rowCount(), _ROWS_MEASURED))
        for at, title in enumerate(titles[:_COLUMNS_MEASURED]):
            texts = [cells.index(row, at).data()[:_LETTERS_MEASURED] for row in rows]
            width = max(map(metrics.horizontalAdvance, (title, *texts)))
            self.setColumnWidth(at, width + metrics.height())


class ImportPreview(QWidget):
    payoffs_answered = Signal(str)
    payoffs_ignored = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source = SheetView("The file", "The chosen table, with the file's line numbers.")
        self.result = SheetView("The result", "The rows as they will be loaded.")
        self.names, self.summary = ShortLabel("heading"), label(role="muted")
        answer, tip = (
            self.payoffs_answered.emit,
            "Each treatment gets the game that its rows imply.",
        )
        self.implied = button("Use the data's payoffs", tip, lambda: answer("implied"))
        tip = "The column is in other units than the game, and is not checked."
        self.other_units = button("Other units", tip, lambda: answer("other-units"))
        tip = "The column does not hold this game's payoffs. It is kept, and not checked."
        self.ignore = button("Ignore the column", tip, self.payoffs_ignored.emit)
        self._answers = row(self.implied, self.other_units, self.ignore, None)
        self.reading = label(wrap=True)
        self.verdict = Banner(error=True)
        self.synthetic = label("Synthetic data", "badge")
        self.problems = QListWidget()
        self.problems.setWordWrap(True)
        self.problems.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        name_control(self.problems, "Problems", "What must be mended or filtered out, by line.")
        self.picture, self._field = GamePicture(), ""
        file = column(self.names, (self.source, 1), spacing=USUAL)
        beside = fill(QHBoxLayout(), (file, 4), (self.picture, 3), spacing=USUAL)
        heading = row(label("Read as", "heading"), self.synthetic, None, self.summary)
        notes = self.reading, self.verdict, self._answers, self.problems
        fill(QVBoxLayout(self), (beside, 3), heading, (self.result, 2), *notes, spacing=USUAL)
        self.synthetic.hide()
        self._answers.hide()
        self.problems.hide()

    def point_at(self, draft: Draft, field: str) -> None:
        """Marks the field's column in the file, and its moves in the game."""
        self._field, mapping, game = field, draft.mapping, draft.game
        every = tuple(range(len(game.infosets)))
        self.picture.show_game(game, every if field == "choice" else sets_of(field, mapping, game))
        self.source.clearSelection()
        for source in mapping.sources(field)[:1]:
            if (table := self.source.cells.table) and (title := title_in(table, source)):
                at = self.source.cells.titles.index(title)
                self.source.selectColumn(at)
                row = int(table.columns[title].filled[:_ROWS_SHOWN].argmax())
                top = QTableView.ScrollHint.PositionAtTop
                self.source.scrollTo(self.source.cells.index(row, at), top)

    def show_draft(self, draft: Draft) -> None:
        source, imported = draft.source, draft.imported
        first = imported.tables[0] if imported.tables else None
        self.source.show_table(source, list(source.columns) if source else [])
        self.result.show_table(
            first, [f for f in (*FIELDS, *OTHERS, PAYOFF) if first and f in first.columns]
        )
        self.point_at(draft, self._field)
        self.summary.setText(imported.summary)
        self.synthetic.setVisible(bool(imported.experiment and imported.experiment.synthetic))
        notes = list(imported.notes)
        if imported.experiment:
            reasons = (group.why_no_replay for group in imported.experiment.groups)
            if why := next(filter(None, reasons), ""):
                notes.insert(1, f"No replay. {why}")
        if len(notes) > _MOST_NOTES + 1:  # a single one takes no more room than its count
            notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES:,} more notes."]
        self.reading.setText("\n".join(notes))
        self.reading.setVisible(bool(notes))
        count, shown = imported.problem_count, len(imported.problems)
        part = f" The first {shown} are listed." if shown < count else ""
        self.verdict.say(f"{count:,} problems.{part}" if count > 1 else "".join(imported.problems))
        self.problems.clear()
        if differ := imported.other_payoffs:
            self._offer(differ)
        self._answers.setVisible(differ is not None)
        self.problems.addItems(imported.problems)
        self.problems.setFixedHeight(round((72 if differ else 112) * theme.scale_of(self)))
        self.problems.setVisible(count > 1 or differ is not None)

    def _offer(self, differ: PayoffsDiffer) -> None:
        self.implied.setVisible(bool(differ.implied))
        if differ.units and not differ.implied:
            self.verdict.say(differ.finding)
        elif len(differ.offer) <= _LONGEST_OFFER:
            self.verdict.say(f"{differ.finding} {differ.offer}")
        else:
            self.verdict.say(f"{differ.finding} It implies the payoffs below.")
            self.problems.addItems([f"Implied: {each}." for each in differ.implied])
