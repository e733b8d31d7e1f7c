"""A table of results, and its text for a file, the clipboard and LaTeX."""

import csv
import io
from dataclasses import dataclass
from math import isinf, isnan

from core.data.labels import number
from core.tables.latex import escaped, needs_unicode_engine

Cell = str | int | float  # NaN stands for "not known"

_LARGE = 1e9
_ROWS_A_PAGE = 36
_LINE, _CHARACTER = 345, 5.0  # in points: an article's line, and a digit at its size of 10
_SIZES = {10: "", 9: r"\small", 8.5: r"\footnotesize", 7.9: r"\scriptsize"}  # by their width
_UNICODE = "% Some labels need LuaLaTeX or XeLaTeX, and a font that has their characters.\n"


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a label as a formula."""
    risky = cell.startswith(("=", "+", "-", "@", "\t", "\r")) and len(cell) > 1
    return f"'{cell}" if risky and number(cell) is None else cell


def for_spreadsheet(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return as_text(cell)
    return "" if isnan(cell) else cell


@dataclass(frozen=True)
class ResultTable:
    """Spreadsheets get full precision. The screen and LaTeX round floats to `digits` places."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    notes: tuple[str, ...] = ()
    synthetic: bool = False
    digits: int = 3
    marked: frozenset[tuple[int, int]] = frozenset()  # the (row, column) of each cell in bold
    breaks: frozenset[int] = frozenset()  # the rows with a thin rule above them
    short: frozenset[str] = frozenset()  # the columns whose numbers show just the digits they have
    # Columns with one value in every row. Only spreadsheets get them; a note should say the same.
    context: tuple[tuple[str, Cell], ...] = ()

    @property
    def heading(self) -> str:
        return self.title + (" (synthetic data)" if self.synthetic else "")

    def holds_numbers(self, column: int) -> bool:
        return any(not isinstance(row[column], str) for row in self.rows)

    def text(self, row: int, column: int) -> str:
        cell = self.rows[row][column]
        if isinstance(cell, str):
            return " ".join(cell.split())
        if isnan(cell):
            return "–"
        if isinstance(cell, int):
            text = str(cell)
        elif isinf(cell):
            text = str(cell).replace("inf", "∞")
        elif self.columns[column] in self.short:
            text = f"{cell:z.10g}"
        else:
            text = f"{cell:z.{self.digits}f}" if abs(cell) < _LARGE else f"{cell:.4g}"
        return text.replace("-", "−")

    def tidy(self) -> tuple[tuple[str, ...], list[tuple[Cell, ...]]]:
        """Columns and rows that need no title or note, so a last column says "synthetic"."""
        names, values = [name for name, _ in self.context], [value for _, value in self.context]
        rows = [(*values, *row, *(["synthetic"] if self.synthetic else [])) for row in self.rows]
        return (*names, *self.columns, *(["data"] if self.synthetic else [])), rows

    def csv(self) -> str:
        return self._delimited(",")

    def tab_separated(self) -> str:
        notes = "".join(f"{as_text(' '.join(note.split()))}\n" for note in self.notes)
        return self._delimited("\t") + ("\n" if notes else "") + notes

    def _delimited(self, delimiter: str) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        columns, rows = self.tidy()
        writer.writerows(map(for_spreadsheet, row) for row in (columns, *rows))
        return text.getvalue()

    def latex(self) -> str:
        """A float cannot break, so a long table becomes one for each page."""
        starts, size = range(0, max(len(self.rows), 1), _ROWS_A_PAGE), self._latex_size()
        pages = (range(start, min(start + _ROWS_A_PAGE, len(self.rows))) for start in starts)
        source = "\\clearpage\n".join(self._latex_page(rows, size) for rows in pages)
        return "% Needs \\usepackage{booktabs}\n" + _UNICODE * needs_unicode_engine(source) + source

    def _latex_size(self) -> str:
        """The largest type in which the table is about as wide as the line."""
        width = _CHARACTER * sum(
            max([len(name), *(len(self.text(row, at)) for row in range(len(self.rows)))])
            for at, name in enumerate(self.columns)
        )
        if width + 12 * len(self.columns) <= _LINE:
            return ""
        fitting = (size for size in _SIZES if width * size / 10 + 6 * len(self.columns) <= _LINE)
        return _SIZES[next(fitting, min(_SIZES))] + r"\setlength{\tabcolsep}{3pt}"

    def _latex_page(self, rows: range, size: str) -> str:
        columns = range(len(self.columns))
        lines = [
            r"\begin{table}" + (r"\addtocounter{table}{-1}" if rows.start else ""),
            rf"\centering{size}",
            rf"\caption{{{escaped(self.heading + (', continued' if rows.start else ''))}}}",
            rf"\begin{{tabular}}{{{''.join('lr'[self.holds_numbers(at)] for at in columns)}}}",
            r"\toprule",
            " & ".join(map(escaped, self.columns)) + r" \\",
        ]
        for row in rows:
            if row == rows.start or row in self.breaks:
                lines.append(r"\midrule")
            lines.append(" & ".join(self._latex_cell(row, at) for at in columns) + r" \\")
        lines += [r"\bottomrule", r"\end{tabular}"]
        if self.notes and rows.stop == len(self.rows):
            lines.append(rf"\par\smallskip{{\footnotesize {escaped(' '.join(self.notes))}}}")
        return "\n".join([*lines, r"\end{table}", ""])

    def _latex_cell(self, row: int, column: int) -> str:
        text = escaped(self.text(row, column))
        return rf"\textbf{{{text}}}" if (row, column) in self.marked else text
