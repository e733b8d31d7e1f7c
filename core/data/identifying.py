"""The signs that a column tells who a subject is: its spread over them, its title, its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import digits

import numpy as np

from core.arrays import Ints
from core.data.columns import count_of, first_rows, ranks
from core.data.experiment import MAX_FACTOR_LEVELS
from core.data.labels import merged, number, plain, spelling
from core.data.sheet import Column
from core.rules.registry import RULES

# Whole words of a title. Most of these matter only where several subjects share a value.
_TITLES = (
    r"\w*(first|last|sur|full) ?name\w*|nom|prénom|nombre|apellidos?|initials|participant ?label",
    r"\w*(address|adresse)|anschrift|street|\w*strasse|wohnort|latitude|longitude",
    r"zip( ?code)?|post(al)? ?code|plz|postleitzahl|location(lat|long)itude",
    r"\w*(email|phone|telefon)\w*|mail|tel|mobile|(handy|mobil)(nummer|nr)?",
    r"dob|birth ?(day|date)|date ?of ?birth|geburts(tag|datum)",
    r"\w*(iban|paypal|venmo)|bic|blz|bank ?(account\w*|verbindung|leitzahl)|sort ?code",
    r"(account|konto|card|routing) ?(id|nr|no|number|nummer|holder|inhaber)",
    r"(student|matr(iculation)?|passport|steuer) ?(id|nr|no|number|nummer)|matrikel\w*|ssn",
    r"\w*(mturk|prolific)\w*|(worker|assignment|response) ?id|external ?(data ?)?reference",
    r"(client|remote)?ip(addr)?",
)
_TITLE = re.compile(rf"\b(participant|player|subject|student|your)?({'|'.join(_TITLES)})\b")
# Things have names too, so the title must say whose it is, or nothing else.
_NAME_TITLE = re.compile(
    r"^name( first| last)?$|\b(your|my|ihr|dein|participant|player|subject|student|partner|opponent"
    r"|user|nick|real|family|given|middle|answer|client|vars|vor|nach|familien|teilnehmer|benutzer"
    r"|vollständiger) ?name\b"
)
_TEXT_TITLES = re.compile("comment|remark|note|chat|message|feedback|expla|reason|why|freetext")
_FLAGS = {"", "0", "1", "yes", "no", "true", "false", "na"}  # "mturk" may be a mere factor
_BLANKS = {"", "-", ".", "na", "n/a", "#n/a", "nan", "none", "null"}
# Bounded as real addresses are, so that a long cell cannot make the search slow.
_ADDRESS = re.compile(r"[\w.%+'-]@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,24}")
_IDS = re.compile(
    r"^(?:(?=[A-Z]*\d)A[A-Z0-9]{11,14}"  # MTurk
    r"|(?=\d*[a-f])[0-9a-f]{24}"  # Prolific
    r"|R_[A-Za-z0-9]{15}"  # Qualtrics
    r"|\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5})?|(?=.*::|(?:.*?:){7})[0-9a-fA-F:]{6,39}"  # IP addresses
    r"|[3-6]\d{3}(?:[ -]?\d){11,12}"  # cards
    r"|\+\d[\d ()/-]{7,20}|0\d{2,4}[ /-]\d{3,4} ?\d{3,5}|\(\d{3,5}\) ?\d{3}[ -]?\d{3,5}"  # phones
    r")$",
    re.MULTILINE,
)
_IBAN = re.compile(
    r"\b(?![0-9a-f]{32})"  # which is a hash
    r"[A-Za-z]{2}\d\d(?: ?[A-Za-z0-9]){4}(?: ?\d){7}[A-Za-z0-9]{0,19}\b"
)
_WORD = re.compile(r"[^\W\d_]{2}")
_DATE_OR_DIGITS = re.compile(r"\d[./-]\d\d?[./-]\d|\d(?:[ ()/-]{0,2}\d){5}")
_OTREE_CODE = re.compile("[a-z0-9]{8}")
_SENTENCE = 6  # words
_FEWEST_PEOPLE = 3
_FEWEST_LABELS = 6  # fewer may be roles, which go with the same label in every group


@dataclass(frozen=True, eq=False)
class Subjects:
    """Whose each row is."""

    keys: Ints  # apart in each file, treatment and group
    labels: Ints  # by the label alone, since a person may be in several of those


def has_identifier(text: str) -> bool:
    has_address = "@" in text and _ADDRESS.search(text)
    return bool(has_address or _IDS.search(text) or _IBAN.search(text))


def has_word(text: str) -> bool:
    return bool(_WORD.search(text))


def is_flag(text: str) -> bool:
    return text.casefold() in _FLAGS


def is_personal_title(title: str) -> bool:
    # A title may be joined of several, and may begin with an oTree app's name.
    for part in re.split(r"\+|, ", title.casefold()):
        words = " ".join(re.findall(r"[^\W\d_]+", part.rpartition(".player.")[2]))
        if _TITLE.search(words) or _NAME_TITLE.search(words):
            return True
    return False


def is_name(label: str) -> bool:
    """Of a label that stands for a subject."""
    return has_word(label) and not any(map(str.isdigit, label))


def are_names(labels: Sequence[str]) -> bool:
    """Of the subjects' labels: names, user names such as kim.lee7, or students' numbers."""
    numbers = {int(label) for label in labels if label.isdecimal() and 7 <= len(label) < 30}
    # Numbers that follow each other are a session's date with a seat.
    students = 0 if 2 * sum(own + 1 in numbers for own in numbers) > len(numbers) else len(numbers)
    if all(map(_OTREE_CODE.fullmatch, labels)) and not all(map(is_name, labels)):
        return students == len(labels)
    # A random code has digits among its letters, and a user name only at its end.
    stems = {stem for label in labels if is_name(stem := label.rstrip(digits)) and len(stem) > 2}
    are_user_names = len(stems) >= _FEWEST_PEOPLE and 2 * len(stems) > len(labels)
    return are_user_names or 2 * (sum(map(is_name, labels)) + students) >= len(labels)


def is_personal_value(title: str, text: str) -> bool:
    if is_flag(text):
        return False
    return is_personal_title(title) or has_identifier(text) or _is_free_text(title, text)


def identifies(title: str, column: Column) -> bool:
    """By its title or by a cell, which needs no knowledge of the subjects."""
    if is_personal_title(title) and not all(map(is_flag, column.labels)):
        return True
    return has_identifier("\n".join(column.labels))


def _is_free_text(title: str, text: str) -> bool:
    least = 2 if _TEXT_TITLES.search(title.casefold()) else _SENTENCE
    return " " in text and len(text.split()) >= least


def has_own_words(title: str, column: Column, subjects: Subjects) -> bool:
    """A sentence that several subjects have is one of a form's answers."""
    is_text = [" " in label and _is_free_text(title, label) for label in column.labels]
    if not any(is_text):
        return False
    return any(is_text[at] for at in np.flatnonzero(_holders(column.codes, subjects.labels) == 1))


def _is_telling(text: str) -> bool:
    """Words, a date or a long string of digits. Not an age, a score, a round sum or a rule."""
    if number(text) is None:
        is_text = has_word(text) or _DATE_OR_DIGITS.search(text)
        return bool(is_text) and spelling(text) not in _BLANKS and text not in RULES
    whole = plain(text)
    return whole.isdecimal() and len(whole) >= 6 and not whole.endswith("00")


def singles_out(column: Column, subjects: Subjects) -> bool:
    """Whether each subject keeps one value, and most values are telling and one subject's own."""
    if 2 * sum(map(_is_telling, column.labels)) < max(len(column.labels) - 1, 2 * _FEWEST_PEOPLE):
        return False
    column = merged([column])
    filled = column.where(spelling(label) not in _BLANKS for label in column.labels)
    codes, keys = column.codes[filled], subjects.keys[filled]
    if count_of(keys, codes) > 1.25 * count_of(keys):  # a few may have typed it in two ways
        return False
    values, telling = count_of(codes), np.array([_is_telling(label) for label in column.labels])
    for owners, fewest in ((keys, _FEWEST_PEOPLE), (subjects.labels[filled], _FEWEST_LABELS)):
        own = int(telling[np.flatnonzero(_holders(codes, owners) == 1)].sum())
        # A field of study has many rare values too, but most subjects are in the common ones.
        is_no_factor = 2 * values > count_of(owners) or values > MAX_FACTOR_LEVELS
        if own >= fewest and 2 * own > values and is_no_factor:
            return True
    return False


def _holders(codes: Ints, owners: Ints) -> Ints:
    """For each code, how many owners have it."""
    return np.bincount(codes[first_rows(ranks(codes, owners))])
