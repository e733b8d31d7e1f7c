"""Keeping what tells who a subject is out of all that is saved or reported."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from core.data.chance import CHANCE
from core.data.columns import ranks, relabelled, whole_column
from core.data.experiment import SYNTHETIC, WHO
from core.data.identifying import (
    Subjects,
    are_names,
    has_own_words,
    has_word,
    identifies,
    singles_out,
)
from core.data.labels import merged, number, row_keys, spelling
from core.data.opponents import OTHERS
from core.data.payoff_titles import is_earnings
from core.data.sheet import FIELDS, Column, Sheet
from core.errors import listed, quoted

_NOTE = "Left out as personal: "
_NEEDED = (*FIELDS, *OTHERS, CHANCE, SYNTHETIC, WHO)


def digest(text: str) -> str:
    """Finds the same value again, and does not show it."""
    return "hidden " + hashlib.sha256(spelling(text).encode(errors="replace")).hexdigest()[:10]


def is_digest(text: str) -> bool:
    return bool(re.fullmatch("hidden [0-9a-f]{10}", text))


def subjects_of(tables: Sequence[Sheet]) -> Subjects:
    """Of tables with a column "subject", one after another."""
    files = np.repeat(np.arange(len(tables)), [len(table.lines) for table in tables])
    labels = row_keys(tables, "subject")
    return Subjects(ranks(files, row_keys(tables, "treatment", "group"), labels), labels)


def personal_titles(columns: dict[str, Column], subjects: Subjects) -> list[str]:
    """With those of columns that repeat most of a personal one, as the opponent's name does."""

    def is_money(title: str) -> bool:
        """Earnings too may be long numbers that no two subjects share."""
        return is_earnings(title) and None not in map(number, filter(None, columns[title].labels))

    own = [t for t, column in columns.items() if not is_money(t) and singles_out(column, subjects)]
    known = [set(filter(has_word, _parts(columns[title]))) for title in own]

    def repeats(column: Column) -> bool:
        parts = _parts(column) if known else set()
        return any(2 * len(words & parts) > len(words) for words in known)

    return [
        title
        for title, column in columns.items()
        if title in own
        or identifies(title, column)
        or has_own_words(title, column, subjects)
        or repeats(column)
    ]


def _parts(column: Column) -> set[str]:
    """A cell may list several people."""
    return {spelling(part) for label in column.labels for part in re.split(" & |[,;/]", label)}


def without_personal(
    tables: Sequence[Sheet], also: Collection[str] = ()
) -> tuple[list[Sheet], str]:
    """Tables in the data format, less their personal columns and with numbers for names.

    `also` has titles that are known to be personal. Also gives a note on what was left out,
    which is empty if nothing was.
    """
    labels = merged([table.columns["subject"] for table in tables]).labels
    is_named = _identify(tables, "subject") or are_names(labels)
    names = {spelling(label) for label in labels if is_named and has_word(label)}

    def has_names(column: Column) -> bool:
        return bool(names) and not names.isdisjoint(_parts(column))

    titles = dict.fromkeys(title for table in tables for title in table.columns)
    others = {title: whole_column(tables, title) for title in titles if title not in _NEEDED}
    found = {*also, *personal_titles(others, subjects_of(tables))} if others else set()
    gone = [title for title, column in others.items() if title in found or has_names(column)]
    kept = [
        replace(t, columns={n: c for n, c in t.columns.items() if n not in gone}) for t in tables
    ]
    parts = [quoted(title) for title in gone]
    for field in ("treatment", "group", "match"):
        own = [table.columns[field] for table in tables if field in table.columns]
        of_partners = is_named and any(" & " in label for c in own for label in c.labels)
        if (
            of_partners
            or _identify(tables, field)
            or (field != "treatment" and any(map(has_names, own)))
        ):
            kept = _numbered(kept, field, field)
            parts += [] if field == "match" and is_named else [f"the {field} labels"]
    if is_named:
        kept = _numbered(kept, "subject", "person")
        parts.append('the labels of subjects, who are now "person 1" and so on')
    if not parts:
        return list(tables), ""
    note = f"{_NOTE}{listed(parts, most=12)}."
    return [replace(table, notes=(*table.notes, note)) for table in kept], note


def _identify(tables: Sequence[Sheet], field: str) -> bool:
    """A treatment is often in a column "name"."""
    return any(
        identifies(
            "" if field == "treatment" else table.titles.get(field, ""), table.columns[field]
        )
        for table in tables
        if field in table.columns
    )


def _numbered(tables: list[Sheet], field: str, word: str) -> list[Sheet]:
    """Alike in all tables, and in the labels' order, so that no replay draws other numbers."""
    labels = merged([table.columns[field] for table in tables if field in table.columns]).labels
    numbers = {spelling(label): at for at, label in enumerate(filter(None, labels), 1)}

    def hidden(label: str) -> str:
        mark = f"{SYNTHETIC} " if SYNTHETIC in label.casefold() else ""
        return label and f"{mark}{word} {numbers[spelling(label)]}"

    return [
        replace(table, columns=table.columns | {field: relabelled(c.codes, map(hidden, c.labels))})
        if (c := table.columns.get(field))
        else table
        for table in tables
    ]
