"""z-Tree's ".xls" files: tables interleaved, each row led by its date, treatment and table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from core.data.columns import relabelled, stacked
from core.data.sheet import Sheet, check_rows, distinct_titles, tidy
from core.errors import InputError
from core.jobs import checkpoint

LEADING = ("date", "treatment", "table")
_START = re.compile(r"[0-9]{6}\w{0,9}\t-?[0-9]+\t[A-Za-z]\w*\t[A-Za-z]")
_CELLS_A_PIECE = 40_000  # held as text, before each distinct one is kept once
_Rows = list[tuple[int, list[str]]]


def is_ztree(first_row: Sequence[str]) -> bool:
    return bool(_START.match("\t".join(first_row[:4])))


def split_tables(rows: Iterable[list[str]], name: str) -> dict[str, Sheet]:
    """A table holds the rows of all treatments. "-", z-Tree's missing value, becomes empty."""
    headers: dict[tuple[str, ...], tuple[str, ...]] = {}
    waiting: dict[tuple[str, tuple[str, ...]], _Rows] = {}
    pieces: dict[str, list[Sheet]] = defaultdict(list)
    for line, cells in enumerate(rows, 1):
        check_rows(line, name)
        while cells and not cells[-1].strip():
            cells.pop()
        if not cells:
            continue
        if len(cells) < len(LEADING):
            raise InputError(f"{name}, line {line}: the row names no date, treatment and table.")
        key, own = tuple(cells[:3]), cells[3:]
        header = headers.get(key)
        if not header or own[:1] == [header[0]]:  # it is repeated in each period, and may grow
            headers[key] = tuple(own)
            continue
        if len(own) > len(header):
            raise InputError(f"{name}, line {line}: the row has more cells than its header.")
        cells += [""] * (len(header) - len(own))
        piece = waiting.setdefault((key[2], header), [])
        piece.append((line, cells))
        if len(piece) * len(cells) > _CELLS_A_PIECE:
            pieces[key[2]].append(_piece(name, header, waiting.pop((key[2], header))))
            checkpoint()
    for (title, header), piece in waiting.items():
        pieces[title].append(_piece(name, header, piece))
    if not pieces:
        raise InputError(f"{name}: there are no rows below the headers.")
    return {title: stacked(parts) for title, parts in pieces.items()}


def _cell(text: str) -> str:
    """z-Tree 5 puts text in quotation marks, with a backslash before a mark or a backslash."""
    text = tidy(text)
    if len(text) > 1 and text[0] == text[-1] == '"':
        return tidy(re.sub(r'\\(["\\])', r"\1", text[1:-1]))
    return "" if text == "-" else text


def _piece(name: str, header: tuple[str, ...], rows: _Rows) -> Sheet:
    import pandas as pd

    cells, columns = np.array([row for _, row in rows], dtype=object), {}
    for title, column in zip(distinct_titles([*LEADING, *header]), cells.T, strict=True):
        codes, texts = pd.factorize(column)
        columns[title] = relabelled(codes, map(_cell, texts))
    return Sheet(name, 1, columns, np.array([line for line, _ in rows]))
