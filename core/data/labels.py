"""Reading cells as people type them: 1 or 1.0, 0.5 or 0,5, R or r."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from core.arrays import Ints
from core.data.columns import chained, ranks
from core.data.sheet import Column, Sheet, tidy

_NUMBER = re.compile(r"[-+]?([0-9]{1,30}[.,]?[0-9]{0,60}|[.,][0-9]{1,60})([eE][-+]?[0-9]{1,3})?")


def number(text: str) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def whole_number(text: str) -> int | None:
    value = number(text)
    return int(value) if value is not None and abs(value) < 10**18 and value % 1 == 0 else None


def find_name(text: str, names: Sequence[str]) -> int | None:
    """The position of the one name that `text` spells: exactly, in another case, or as a number."""
    for reading in (tidy, spelling, number):
        if (wanted := reading(text)) is not None:
            found = [at for at, name in enumerate(names) if reading(name) == wanted]
            if len(found) == 1:
                return found[0]
    # The program's own files put an apostrophe before what a spreadsheet would run,
    # or take for a date.
    if as_text(text) != text and as_text(text) in names:
        return names.index(as_text(text))
    return find_name(text[1:], names) if re.match("'[-=+@0-9]", text) else None


def merged(columns: Sequence[Column], in_order_of_appearance: bool = False) -> Column:
    """Columns one after another, with one code for all spellings of a label."""
    whole, shown = chained(columns), dict[str, str]()
    keys = [spelling(label) for label in whole.labels]
    for key, label in zip(keys, whole.labels, strict=True):
        shown.setdefault(key, plain(label))
    order = list(shown) if in_order_of_appearance else sorted(shown, key=natural)
    code = {key: at for at, key in enumerate(order)}
    codes = np.array([code[key] for key in keys], dtype=np.intp)
    return Column([shown[key] for key in order], codes[whole.codes])


def row_keys(tables: Sequence[Sheet], *titles: str) -> Ints:
    """Each row's rank by those of these columns that all tables have, however they are spelt."""
    there = [title for title in titles if all(title in table.columns for table in tables)]
    parts = [merged([table.columns[title] for table in tables]).codes for title in there]
    return ranks(np.zeros(sum(len(table.lines) for table in tables), dtype=np.intp), *parts)


def plain(label: str) -> str:
    """13 for 13.0 or 1.3E+01, as programs write it. Not for 13.000, which may be thousands."""
    if re.fullmatch(r"-?[0-9]+[.,](00?|0{4,})|-?[0-9][.,][0-9]+[eE]\+[0-9]+", label):
        whole = whole_number(label)
        return label if whole is None else str(whole)
    return label


def sameness(text: str) -> Decimal | str:
    """Equal for all spellings of a value, such as .5 and 0,50."""
    value = number(text.strip())
    return spelling(text) if value is None else value


def spelling(label: str, keep_case: bool = False) -> str:
    text = " ".join(plain(unicodedata.normalize("NFKC", label).strip()).split())
    return text if keep_case else text.casefold()


def natural(label: str) -> tuple[str, str]:
    """Sorts group 2 before group 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), label), label


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a label as a formula."""
    risky = cell.startswith(("=", "+", "-", "@", "\t", "\r")) and len(cell) > 1
    return f"'{cell}" if risky and number(cell) is None else cell
