"""A show of hands: how many went up for each action, period by period.

Counts do not say who did what, so nobody is made up. Each role is one row of shares.
"""

from typing import Annotated

import numpy as np
from msgspec import Meta

from core.data.experiment import Experiment, Group
from core.data.labels import whole_number
from core.data.outcomes import lead_to_leaves, leaf_weights
from core.errors import InputError, quoted
from core.game.kinds import AnyGame
from core.game.symmetry import is_symmetric
from core.game.tree import Game

MOST_HANDS, MOST_PERIODS, MOST_ACTIONS = 10_000, 200, 60
# For each period, a count for each action of the game, or without roles of its first player.
Hands = Annotated[
    tuple[tuple[Annotated[int, Meta(ge=0, le=MOST_HANDS)], ...], ...], Meta(max_length=MOST_PERIODS)
]
NAME = "Show of hands"
_NOTES = (
    "Counts do not say who chose what, so there is no ranking and no table of individuals.",
    "A rule is replayed as one learner a role.",
    "Outcomes are those of everyone against everyone.",
)
_NO_PLAY = "No period has hands at every information set that play comes to."


def counted_rows(game: AnyGame, one_role: bool) -> range:
    """The actions that hands are raised for."""
    if not game.infosets:
        raise InputError("No player has a move in this game, so there are no hands to count.")
    rows = game.rows[0] if one_role else range(game.action_count)
    if len(rows) > MOST_ACTIONS:
        raise InputError(
            f"This game has {len(rows):,} actions, and a show of hands takes up to {MOST_ACTIONS}."
        )
    return rows


def has_one_role(game: AnyGame, hands: Hands) -> bool:
    return not isinstance(game, Game) or len(hands[0]) < game.action_count


def parse_hands(text: str, action: str) -> int:
    """An empty field is no hands."""
    count = whole_number(text.strip() or "0")
    if count is None or not 0 <= count <= MOST_HANDS:
        raise InputError(
            f"{action}: {quoted(text)} is not a whole number from 0 to {MOST_HANDS:,}."
        )
    return count


def with_count(hands: Hands, actions: int, period: int, row: int, count: int) -> Hands:
    """`period` counts from 1. Empty periods at the end are none."""
    periods = [*hands, *[(0,) * actions] * (period - len(hands))]
    periods[period - 1] = (*periods[period - 1][:row], count, *periods[period - 1][row + 1 :])
    while periods and not any(periods[-1]):
        periods.pop()
    return tuple(periods)


def check_hands(game: AnyGame, hands: Hands) -> None:
    """Of at least one period."""
    actions = len(counted_rows(game, has_one_role(game, hands)))
    if any(len(period) != actions for period in hands):
        raise InputError(f"expected {actions} counts in each period, one for each action.")
    if not any(hands[-1]):
        raise InputError("the last period has no hands.")


def hands_experiment(game: AnyGame, hands: Hands) -> Experiment:
    check_hands(game, hands)
    one_role = has_one_role(game, hands)
    if one_role and not is_symmetric(game):
        raise InputError("These hands were counted without roles, so the game must be symmetric.")
    counts = np.zeros((len(hands), game.action_count), dtype=np.intp)
    counts[:, : len(hands[0])] = hands
    shares = game.shares(counts.astype(float), axis=1)
    counted = ~np.isnan(shares[..., None])
    if one_role or not isinstance(game, Game):
        is_played = counts.any(axis=1)
    else:
        is_played = lead_to_leaves(game, shares.T, leaf_weights(game, shares.T))
    in_match = [
        is_played & (one_role or counted[:, game.first_rows[list(owned)], 0].any(axis=1))
        for owned in game.player_infosets
    ]
    seats = np.where(np.transpose(in_match), 0, -1)[..., None]
    group = Group(
        NAME.lower(),
        "1",
        shares[..., None],
        np.where(counted[:, game.first_rows], 0, -1),
        seats if is_played.any() else None,
        counted,
        tuple((name,) for name in game.player_names),
        "" if is_played.any() else _NO_PLAY,
        hands=counts,
    )
    return Experiment(game, NAME, (group,), {}, _NOTES, one_role)


def hands_of(experiment: Experiment) -> Hands:
    """Empty, if it is other data."""
    if (counts := experiment.groups[0].hands) is None:
        return ()
    actions = len(experiment.game.rows[0]) if experiment.one_role else None
    return tuple(map(tuple, counts[:, :actions].tolist()))
