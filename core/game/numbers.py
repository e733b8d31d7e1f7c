"""Reading a number as people write it, with either decimal sign and with thousands marks."""

import re
from fractions import Fraction
from functools import lru_cache

from core.errors import InputError, quoted

_NUMBER = re.compile(r"[-+]?(\d{1,30}/0*[1-9]\d{0,30}|(\d{1,30}\.?\d*|\.\d+)([eE][-+]?\d\d?)?)")
_TWO_READINGS = re.compile(r"[1-9]\d{0,2},\d{3}")
GROUPED_BY_COMMAS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}((\.\d{3}){2,}|(\.\d{3})+,\d*)")


def parse_number(text: str, what: str) -> Fraction:
    """A decimal or a fraction, kept exact so that 1 - 0.7 is 0.3."""
    if len(text) > 200 or not _NUMBER.fullmatch(text.strip()):
        raise InputError(f"{what}: {quoted(text)} is not a number.")
    return Fraction(text)


@lru_cache(maxsize=64)
def numbers_of(labels: tuple[str, ...]) -> tuple[float, ...] | None:
    """Of a set's actions, if each is labelled with a number of its own. A lone one needs none."""
    if len(labels) == 1:
        return (0.0,)
    try:
        numbers = tuple(float(parse_number(plain_number(label), "action")) for label in labels)
    except InputError:
        return None
    return numbers if len(set(numbers)) == len(numbers) else None


def plain_signs(typed: str) -> str:
    """For text in which a comma can only be a decimal point. What is typed needs `plain_number`."""
    return typed.replace(",", ".").replace("−", "-")


def plain_number(typed: str) -> str:
    """With a decimal point and no thousands marks. Where there are two readings, it asks."""

    def plain(found: re.Match[str]) -> str:
        digits = found[0]
        if _TWO_READINGS.fullmatch(digits):
            raise _two_readings(digits)
        if GROUPED_BY_COMMAS.fullmatch(digits):
            return digits.replace(",", "")
        if _GROUPED_BY_POINTS.fullmatch(digits):
            return digits.replace(".", "").replace(",", ".")
        return digits.replace(",", ".") if re.fullmatch(r"\d*,\d*", digits) else digits

    return re.sub(r"[\d.,]+", plain, typed).replace("−", "-")


def plain_payoff(typed: str) -> str:
    """1.000 and 2.500 may be thousands too, since a decimal needs no zero at its end."""
    for digits in re.findall(r"[\d.,]+", typed):
        if re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", digits):
            raise _two_readings(digits)
    return plain_number(typed)


def _two_readings(digits: str) -> InputError:
    large, small = re.sub(r"\D", "", digits), digits.replace(",", ".").rstrip("0").rstrip(".")
    return InputError(f"Is {digits} meant as {large} or as {small}? Type one of these.")


def plain_whole_number(typed: str) -> str:
    """Nobody gives a whole number three decimals, so here 1,000 and 1.000 are a thousand."""
    if re.fullmatch(r"[1-9]\d{0,2}([,.\s]\d{3})+", typed.strip()):
        return re.sub(r"\D", "", typed)
    return plain_number(typed)
