"""Keeping what tells who a subject is out of all that is saved or reported."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.chance import CHANCE
from core.data.columns import first_rows, ranks, relabelled
from core.data.experiment import SYNTHETIC, WHO
from core.data.labels import merged, spelling
from core.data.opponents import OTHERS
from core.data.sheet import FIELDS, Column, Sheet
from core.errors import listed, quoted

_NOTE = "Left out as personal: "
_NEEDED = (*FIELDS, *OTHERS, CHANCE, SYNTHETIC, WHO)
_WHOSE = "(participant|player|subject|student|partner|opponent|vars|(whatis)?your|ihre?|dein)*"
# Of a title's letters and digits.
_TITLES = re.compile(
    f"{_WHOSE}((first|last|full|sur|family|given|middle|user|nick|real|vor|nach)?name"
    "|nom|prénom|nombre|apellidos?|initials|(home|postal)?adresse|(home|postal)?address|street"
    "|zip(code)?|post(al)?code|(client|remote)?ip(addr(ess)?)?|bic|dob|birth(day|date)|dateofbirth)"
    "|participantlabel|externalreference|(student|matriculation|account|card|passport)(id|nr|no|number)"
    "|.*(email|mturk|prolific|workerid|assignmentid|matrikel|paypal|venmo|bankaccount|phonenumber"
    "|firstname|lastname|surname|fullname|latitude|longitude).*"
    "|.*iban|(tele|cell|mobile)?phone|mobile"
)
_TEXT_TITLES = re.compile("comment|remark|note|chat|message|feedback|expla|reason|why|freetext")
_FLAGS = {"", "0", "1", "yes", "no", "true", "false", "na"}  # "mturk" may be a mere factor
# Bounded as real addresses are, so that a long cell cannot make the search slow.
_ADDRESS = re.compile(r"[\w.%+'-]@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,24}")
_IDS = re.compile(
    r"^(?:(?=[A-Z]*\d)A[A-Z0-9]{11,14}"  # MTurk
    r"|(?=\d*[a-f])[0-9a-f]{24}"  # Prolific
    r"|\d{1,3}(?:\.\d{1,3}){3}|(?=.*::|(?:.*?:){7})[0-9a-fA-F:]{6,39}"  # IP addresses
    r"|[A-Z]{2}\d\d(?: ?[A-Z0-9]){4}(?: ?\d){7}(?: ?[A-Z0-9]){0,19}"  # IBAN
    r"|\+\d[\d ()/-]{7,20})$",  # telephones
    re.MULTILINE,
)
_NAME = re.compile(r"[^\W\d_]{2}")
_OTREE_CODE = re.compile("[a-z0-9]{8}")
_SENTENCE = 6  # words


def has_identifier(text: str) -> bool:
    return ("@" in text and bool(_ADDRESS.search(text))) or bool(_IDS.search(text))


def is_personal_title(title: str) -> bool:
    # A title may be joined of several, or be that of an oTree app.
    parts = *re.split(r"\+|, ", title), *re.findall(r"\.player\.(.+)", title)
    return any(_TITLES.fullmatch(re.sub(r"[\W_]", "", part.casefold())) for part in parts)


def is_name(label: str) -> bool:
    """Of a label that stands for a subject."""
    return bool(_NAME.search(label)) and not any(map(str.isdigit, label))


def is_personal_value(title: str, text: str) -> bool:
    if text.casefold() in _FLAGS:
        return False
    return is_personal_title(title) or has_identifier(text) or _is_free_text(title, text)


def digest(text: str) -> str:
    """Finds the same value again, and does not show it."""
    return "hidden " + hashlib.sha256(spelling(text).encode(errors="replace")).hexdigest()[:10]


def is_digest(text: str) -> bool:
    return bool(re.fullmatch("hidden [0-9a-f]{10}", text))


def identifies(title: str, column: Column) -> bool:
    if is_personal_title(title) and not all(x.casefold() in _FLAGS for x in column.labels):
        return True
    return has_identifier("\n".join(column.labels))


def _is_free_text(title: str, text: str) -> bool:
    least = 2 if _TEXT_TITLES.search(title.casefold()) else _SENTENCE
    return " " in text and len(text.split()) >= least


def _has_own_words(title: str, column: Column, subject: Column) -> bool:
    """A sentence that several subjects have is one of a form's answers."""
    is_text = [" " in label and _is_free_text(title, label) for label in column.labels]
    if not any(is_text):
        return False
    pairs = first_rows(ranks(column.codes, subject.codes))
    return bool((np.bincount(column.codes[pairs], minlength=len(is_text))[is_text] == 1).any())


def without_personal(tables: Sequence[Sheet]) -> tuple[list[Sheet], str]:
    """Tables in the data format, less their personal columns and with numbers for names.

    Also gives a note on what was left out, which is empty if nothing was.
    """
    subjects = merged([table.columns["subject"] for table in tables])
    is_named = _identify(tables, "subject") or _are_names(subjects.labels)
    names = {spelling(x) for x in subjects.labels if is_named and _NAME.search(x)}

    def has_names(column: Column) -> bool:
        parts = (part for label in column.labels for part in re.split(" & |[,;/]", label))
        return bool(names) and not names.isdisjoint(map(spelling, parts))

    gone = dict.fromkeys(
        title
        for table in tables
        for title, column in table.columns.items()
        if title not in _NEEDED
        and (
            identifies(title, column)
            or has_names(column)
            or _has_own_words(title, column, table.columns["subject"])
        )
    )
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


def _are_names(labels: Sequence[str]) -> bool:
    are_codes = all(map(_OTREE_CODE.fullmatch, labels)) and not all(map(is_name, labels))
    return 2 * sum(map(is_name, labels)) >= len(labels) and not are_codes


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
