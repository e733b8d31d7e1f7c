"""How much of a group's play is pure, in equilibrium, and efficient."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from core.analysis.measures import CLOSE, why_no_matches
from core.analysis.pairings import MOST_PAIRINGS, pairings
from core.arrays import Bools, Floats
from core.data.experiment import Experiment, Group
from core.data.matches import matches_of
from core.data.outcomes import batches, leaf_weights
from core.errors import InputError
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.equilibria import Equilibria
from core.solve.ladder import judged_equilibria
from core.solve.nearest import nearest
from core.solve.pareto import is_efficient
from core.solve.regret import are_equilibria

SHARES = ("pure", "equilibrium", "perfect", "imperfect", "efficient")
_REACHED = 1e-6  # by a numerical search for the nearest equilibrium
_PARTLY = "A match without whole strategies is in equilibrium if some equilibrium has its moves."
_UNKNOWN = {
    "equilibrium": "The list of equilibria may be incomplete, so not every match can be judged.",
    "perfect": "Some equilibria played are not known to be perfect or imperfect.",
    "efficient": "Efficiency is judged before chance moves, which takes whole strategies.",
}


def play_shares(experiment: Experiment, groups: Sequence[Group]) -> tuple[Floats, tuple[str, ...]]:
    """Shape (groups, SHARES), and why any is NaN. No match is left out for being hard to judge."""
    game, notes = experiment.tree, []
    shares = np.full((len(groups), len(SHARES)), np.nan)
    starts, played, weights = game.first_rows, {}, []
    is_whole = True  # every group is judged or none, since a mean over some would be biased
    for at, group in enumerate(groups):
        largest = np.maximum.reduceat(group.choices, starts, axis=1)[group.counted[:, starts]]
        shares[at, 0] = np.mean(largest >= 1 - CLOSE)
        if group.seats is None:
            notes.append(f"Only pure play is known without matches. {why_no_matches(groups)}")
            continue
        try:
            profiles, own = _matches(experiment, group)
        except InputError as error:
            notes.append(str(error))
            is_whole = False
            continue
        if profiles.size:
            played[at] = profiles
            weights.append(own)
        checkpoint()
    if played and is_whole:
        every = np.nan_to_num(np.hstack([*played.values()]), nan=-1.0)  # NaN equals nothing
        distinct, which = np.unique(every, axis=1, return_inverse=True)
        distinct = np.where(distinct < 0, np.nan, distinct)
        verdicts, causes = _verdicts(game, distinct)
        ends = np.cumsum([profiles.shape[1] for profiles in played.values()])
        shares[list(played), 1:] = [
            np.average(own, 1, weight)
            for own, weight in zip(np.split(verdicts[:, which], ends[:-1], 1), weights, strict=True)
        ]
        shares[:, 1:][:, np.isnan(verdicts).any(axis=1)] = np.nan  # in all groups, as above
        notes += causes
    return shares, tuple(dict.fromkeys(notes))


def _matches(experiment: Experiment, group: Group) -> tuple[Floats, Floats]:
    """The profiles of the counted matches, and their weights."""
    if not group.everyone:
        profiles = matches_of(experiment.game, group, experiment.one_role).profiles
        return profiles, np.ones(profiles.shape[1])
    found, count = [], 0
    for period in range(group.periods):
        own = pairings(experiment.game, group, experiment.one_role, period)
        if own is None or (count := count + len(own[1])) > MOST_PAIRINGS:
            raise InputError(
                f"Everyone against everyone makes over {MOST_PAIRINGS:,} different matches here, "
                "too many to judge."
            )
        found.append(own)
        checkpoint()
    return np.hstack([profiles for profiles, _ in found]), np.hstack([own for _, own in found])


def _verdicts(game: Game, profiles: Floats) -> tuple[Floats, list[str]]:
    """For each kind but "pure" and each profile: 1, 0, or NaN where that is not known."""
    verdicts, notes = np.full((len(SHARES) - 1, profiles.shape[1]), np.nan), []
    whole = ~np.isnan(profiles).any(axis=0)
    for some in batches(game, int(whole.sum())):
        these = np.flatnonzero(whole)[some]
        verdicts[0, these] = are_equilibria(game, profiles[:, these])
    if not whole.all():
        notes.append(_PARTLY)
    try:
        found = judged_equilibria(game)
        verdicts[1:3, verdicts[0] == 0] = 0
        for at in np.flatnonzero(verdicts[0] != 0).tolist():
            verdicts[:3, at] = _judged(found, profiles[:, at])
            checkpoint()
        notes += [_UNKNOWN[SHARES[1 + at]] for at in (0, 1) if np.isnan(verdicts[at]).any()]
    except InputError as error:
        notes.append(str(error))
    try:
        verdicts[3] = _efficient(game, profiles)
    except InputError as error:
        notes.append(str(error))
    return verdicts, notes


def _efficient(game: Game, profiles: Floats) -> Bools:
    for some in batches(game, profiles.shape[1]):
        if (leaf_weights(game, profiles[:, some]).sum(axis=0) < 1 - CLOSE).any():
            raise InputError(_UNKNOWN["efficient"])
    # No play could have reached a set without a row, so any mixture serves there.
    return is_efficient(game, np.where(np.isnan(profiles), game.uniform()[:, None], profiles))


def _judged(found: Equilibria, profile: Floats) -> tuple[float, float, float]:
    """Equilibrium, perfect and imperfect. A whole profile is known to be an equilibrium."""
    partial = bool(np.isnan(profile).any())
    sets = [own for own in found.components if own.bounds_hold(profile, CLOSE)]

    def is_in(kinds: Collection[str]) -> bool:
        some = tuple(own for own in sets if own.perfect in kinds)
        if not some or (not partial and found.complete and len(sets) == 1):
            return bool(some)
        point = nearest(replace(found, components=some), profile)
        return point is not None and np.nanmax(np.abs(point.profile - profile)) <= _REACHED

    if is_in(["yes"]):
        return 1, 1, 0
    if is_in(["partly", "undecided"]):
        return 1, np.nan, np.nan
    if is_in(["no"]):
        return (1, 0, 1) if found.complete or not partial else (1, np.nan, np.nan)
    if partial:
        return (0, 0, 0) if found.complete else (np.nan, np.nan, np.nan)
    return 1, np.nan, np.nan
