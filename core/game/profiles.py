"""How a list of numbers stands for a profile.

Each set gives the probability of every action but one, which takes the rest. That one is the
first, unless `counts` names the action that a single number refers to.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from core.arrays import Floats
from core.errors import InputError, listed, quoted
from core.game.action_sets import ActionSets, InfoSet

_ROUNDING = Fraction(1, 10**9)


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
