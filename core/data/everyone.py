"""Reading groups without matches as everyone against everyone, where their rows allow it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats
from core.data.experiment import EVERYONE, Group
from core.data.outcomes import can_go_unreached, passes_all
from core.errors import listed, quoted
from core.game.tree import Game
from core.game.values import evaluator
from core.simulate.everyone import own_seats
from core.solve.strategies import has_perfect_recall

_LOST = 0.05  # the share of strategies that may lack a row, or one of them
_ADVICE = 'Say in a column "match" who met whom'


def as_everyone(
    game: Game, groups: Sequence[Group], one_role: bool, is_stated: bool
) -> tuple[list[Group], int]:
    """Seats those of one treatment's groups that are `everyone`, or adds why it cannot.

    `is_stated` says that the file calls the matches so. Also gives how many subjects' periods
    are left without a match.
    """
    if not (own := [group for group in groups if group.everyone]):
        return list(groups), 0
    why, found, alone = _why_not(game, own, one_role, is_stated), [], 0
    for group in groups:
        if group.everyone:
            present = _meeting(game, group, one_role)
            if why or not present.any():
                cause = why or "No period has somebody in every role."
                reason = f"{group.why_no_replay} {cause}"
                group = replace(group, everyone=False, why_no_replay=reason)
            else:
                alone += int((_rows_by_player(game, group) > 0).sum() - present.sum())
                group = replace(group, seats=own_seats(present, one_role), why_no_replay="")
        found.append(group)
    return found, alone


def everyone_notes(groups: Sequence[Group], one_role: bool, assumed: bool) -> Iterator[str]:
    """A lab's file whose matches were merely left out is read so too, and that must show."""
    if not (own := [quoted(group.label) for group in groups if group.everyone]):
        return
    some = f" in group {listed(own, most=3)}" if len(own) < len(groups) else ""
    whom = "the others" if one_role else "the other roles"
    yield f"Read as everyone against everyone{some}: each subject meets the mean of {whom}."
    if assumed:
        yield 'If subjects met in matches, give the column "match", or the fits are wrong.'


def _rows_by_player(game: Game, group: Group) -> Floats:
    """Shape (periods, players, slots): at how many sets a subject chose."""
    owns = np.equal.outer(range(len(game.players)), [s.player for s in game.infosets])
    counts: Floats = owns.astype(float) @ (group.rows >= 0)
    return counts


def _whole(game: Game, group: Group) -> Bools:
    sets = np.array(list(map(len, game.player_infosets)))[:, None]
    return np.asarray((_rows_by_player(game, group) == sets) & (sets > 0))


def _meeting(game: Game, group: Group, one_role: bool) -> Bools:
    """Shape (periods, players, slots): has a whole strategy, and somebody else in every role."""
    whole = _whole(game, group)
    heads = whole.sum(axis=2)
    if one_role:
        return np.asarray(whole & (heads[:, :1, None] >= len(game.players)))
    meeting, people = whole.copy(), group.people
    for other in (player for player, owned in enumerate(game.player_infosets) if owned):
        there = np.zeros((len(whole), people.max() + 2), dtype=np.intp)
        there[:, people[other]] = whole[:, other]
        is_met = heads[:, other, None, None] > there[:, people]
        is_met[:, other] = True
        meeting &= is_met
    # One who is left out may be all that another could meet, so such a period has no matches.
    return np.asarray(whole & (meeting == whole).all(axis=(1, 2), keepdims=True))


def _why_not(game: Game, groups: Sequence[Group], one_role: bool, is_stated: bool) -> str:
    if one_role:
        return ""
    if not has_perfect_recall(game):
        return f"A player of this game forgets, so a role's mean is no strategy. {_ADVICE}."
    given = sum(int((_rows_by_player(game, group) > 0).sum()) for group in groups)
    partial = given - sum(int(_whole(game, group).sum()) for group in groups)
    made = (
        "The rows look like only the moves made, and whoever moved had met somebody in particular."
    )
    if partial > max(1, _LOST * given):
        return f"{made} {_ADVICE}, or give whole strategies."
    if not is_stated and _follow_the_play(game, groups):
        return f'{made} {_ADVICE}, or write "{EVERYONE}" there if they are whole strategies.'
    return ""


def _follow_the_play(game: Game, groups: Sequence[Group]) -> bool:
    """Whether sets have about as many rows as plays reach them, and not as a role has subjects."""
    sets = [index for player in can_go_unreached(game) for index in game.player_infosets[player]]
    passing = passes_all(game, np.equal.outer(range(len(game.infosets)), sets))
    players = [game.infosets[index].player for index in sets]
    off_as_made = off_as_whole = 0.0
    for group in groups:
        rows, sizes = (group.rows >= 0).sum(axis=2), np.array(list(map(len, group.subjects)))
        mean = game.shares(np.nansum(group.choices, axis=2).T)
        outcomes = evaluator(game).outcomes(np.where(np.isnan(mean), game.uniform()[:, None], mean))
        plays, reach = rows.max(axis=1, keepdims=True), outcomes.T @ passing
        # Frequencies stand for many plays, one of which is enough for a row.
        made = plays * (reach > 0 if (group.choices % 1 > 0).any() else reach)
        whole = plays - (sizes[players] < sizes.max())  # a class seldom divides evenly
        off_as_made += abs(rows[:, sets] - made).sum()
        off_as_whole += np.maximum(whole - rows[:, sets], 0).sum()
    return off_as_made < off_as_whole / 2
