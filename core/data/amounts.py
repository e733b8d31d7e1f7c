"""A column of money or points as spreadsheets show it: 1,000.5 or 1 000,5 or $5 or 5 points."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.data.labels import number

_THOUSANDS_MARKS = {".": "[,' ’]", ",": "[.' ’]"}  # by decimal mark
_UNIT = re.compile(r"^[A-Z]{3} | [^\W\d]+$")


def readings(labels: Sequence[str]) -> list[Floats]:
    """NaN where there is no number. There are two if no cell settles what 1,000 or 1.000 is."""
    cells = [_without_unit(label) for label in labels]
    point, comma = (np.array([_amount(cell, mark) for cell in cells]) for mark in _THOUSANDS_MARKS)
    no_point, no_comma = np.isnan(point), np.isnan(comma)
    point, comma = np.where(no_point, comma, point), np.where(no_comma, point, comma)
    uses_point, uses_comma = (no_comma & ~no_point).any(), (no_point & ~no_comma).any()
    if uses_point != uses_comma or np.array_equal(point, comma, equal_nan=True):
        return [comma if uses_comma else point]
    return [point, comma]


def _without_unit(label: str) -> str:
    text = unicodedata.normalize("NFKC", label).replace("−", "-")
    text = "".join(letter for letter in text if unicodedata.category(letter) != "Sc")
    return _UNIT.sub("", text.strip())


def _amount(cell: str, mark: str) -> float:
    thousands = _THOUSANDS_MARKS[mark]
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({thousands}\d{{3}})+([{mark}]\d*)?", cell):
        cell = re.sub(thousands, "", cell)
    value = None if re.search(thousands, cell) else number(cell)
    return float(value) if value is not None and np.isfinite(float(value)) else np.nan
