"""Text and tables as HTML. Whatever goes in stays text."""

import re
from collections.abc import Iterable
from html import escape

from core.tables.table import Table

_ROWS_KEPT_TOGETHER = 22
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f]")


def tag(name: str, text: str, kind: str = "") -> str:
    """`kind` is a class of the style sheet."""
    attribute = f' class="{kind}"' if kind else ""
    return f"<{name}{attribute}>{escape(_CONTROLS.sub(' ', text))}</{name}>"


def paragraphs(texts: Iterable[str], kind: str = "") -> str:
    return "".join(f"{tag('p', text, kind)}\n" for text in texts if text)


def table_html(table: Table) -> str:
    """Without its title. The numbers are rounded as on the screen."""
    kinds = [("number" if table.holds_numbers(at) else "") for at in range(len(table.columns))]
    head = "".join(tag("th", name, kind) for name, kind in zip(table.columns, kinds, strict=True))
    # In the head, which is printed again on each page of a long table.
    mark = (
        f'<tr><td class="note" colspan="{len(kinds)}">Synthetic data</td></tr>'
        if table.synthetic
        else ""
    )
    whole = ' class="short"' if len(table.cells) <= _ROWS_KEPT_TOGETHER else ""
    lines = [f"<table{whole}>\n<thead>{mark}<tr>{head}</tr></thead>\n<tbody>"]
    for row in range(len(table.cells)):
        cells = "".join(
            tag(
                "td",
                table.text(row, at),
                (kind + (" marked" if (row, at) in table.marked else "")).strip(),
            )
            for at, kind in enumerate(kinds)
        )
        start = '<tr class="break">' if row in table.breaks else "<tr>"
        lines.append(f"{start}{cells}</tr>")
    shown = "\n".join([*lines, "</tbody>\n</table>\n"]) * bool(table.cells)
    return shown + paragraphs([" ".join(table.notes)], "note")
