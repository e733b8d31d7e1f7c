"""How a list of numbers stands for a profile.

Each set gives the probability of every action but one, which takes the rest. That one is the
first, unless `counts` names the action that a single number refers to.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from core.arrays import Floats
from core.errors import InputError, listed, quoted
from core.game.action_sets import ActionSets, InfoSet

_NUMBER = re.compile(r"[-+]?(\d{1,30}/0*[1-9]\d{0,30}|(\d{1,30}\.?\d*|\.\d+)([eE][-+]?\d\d?)?)")
_ROUNDING = Fraction(1, 10**9)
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


def find_counted(game: ActionSets, counts: str | None) -> str | None:
    """The game's own spelling of `counts`."""
    names = list(game.countable_actions)
    if counts is None or counts in names:
        return counts
    alike = [name for name in names if name.casefold() == counts.strip().casefold()]
    if len(alike) != 1:
        known = f" It can be {listed(names, 'or')}." if names else ""
        raise InputError(f"counts: no choice between two actions offers {quoted(counts)}.{known}")
    return alike[0]


def counted_positions(infoset: InfoSet, counts: str | None) -> list[int]:
    if len(infoset.names) == 2 and infoset.names[0] == counts:
        return [0]
    return list(range(1, len(infoset.names)))


def counted_rows(game: ActionSets, counts: str | None) -> list[int]:
    return [
        rows[position]
        for rows, infoset in zip(game.rows, game.infosets, strict=True)
        for position in counted_positions(infoset, counts)
    ]


def shown_rows(game: ActionSets, counts: str | None) -> list[int]:
    """Every action of a choice, but of two only the counted one."""
    return [
        rows[at]
        for rows, infoset in zip(game.rows, game.infosets, strict=True)
        for at in (range(len(rows)) if len(rows) > 2 else counted_positions(infoset, counts))
    ]


def profile_from(game: ActionSets, numbers: Sequence[Fraction], counts: str | None) -> Floats:
    wanted = game.action_count - len(game.infosets)
    if len(numbers) != wanted:
        raise InputError(
            f"start: this game needs {wanted} probabilities, one for every action but the first "
            f"of each information set, but got {len(numbers)}."
        )
    profile: list[Fraction] = []
    given = iter(numbers)
    for infoset in game.infosets:
        shares = {position: next(given) for position in counted_positions(infoset, counts)}
        for share in shares.values():
            if not 0 <= share <= 1:
                raise InputError(f"start: {float(share):g} is not a probability from 0 to 1.")
        total = sum(shares.values(), Fraction(0))
        if total > 1 + _ROUNDING:
            raise InputError(
                f"start: the probabilities at information set {infoset.number} of player "
                f"{infoset.player + 1} sum to {float(total):g}, which is over 1."
            )
        rest = max(1 - total, Fraction(0))
        profile += [shares.get(at, rest) / (total + rest) for at in range(len(infoset.names))]
    return np.array(profile, dtype=float)


def with_share(mixture: Floats, position: int, share: float) -> Floats:
    """The others divide the rest as they did before."""
    others = np.delete(mixture, position)
    weights = others if others.sum() > 0 else np.ones(len(others))
    return np.insert(weights / weights.sum() * float(1 - Fraction(str(share))), position, share)


def with_probability(game: ActionSets, profile: Floats, row: int, probability: float) -> Floats:
    rows, changed = game.rows[game.row_infoset[row]], profile.copy()
    changed[rows] = with_share(profile[rows], row - rows.start, probability)
    return changed
