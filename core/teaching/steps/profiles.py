"""A solver's equilibria as profiles to write about: simple ones, and exact where they can be."""

import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from core.arrays import Floats
from core.errors import InputError, listed
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.budget import Budget
from core.solve.components import Component
from core.solve.equilibria import find_equilibria
from core.solve.exact_values import reach_of
from core.solve.refinement.play import Play
from core.solve.regret import are_equilibria
from core.solve.strategies import has_perfect_recall
from core.teaching.steps.sums import Number, is_exact, joined, text_of
from core.teaching.writing import Line, Written

_MOST_SETS, _MOST_POINTS, _MOST_PAIRED = 200, 200, 10
_ROUNDING, _LARGEST_DENOMINATOR = 1e-9, 10**7


def examples(game: Game, component: Component) -> list[list[Fraction]]:
    """Some of the set's profiles, those with the smallest denominators first."""
    points = component.points[:, :_MOST_POINTS]
    if points.shape[1] > 1:
        between = [(a + b) / 2 for a, b in combinations(points.T[:_MOST_PAIRED], 2)]
        tried = np.array([*between, points.mean(axis=1)]).T
        points = np.hstack([points, tried[:, are_equilibria(game, tried)]])
    found = (_fractions(game, point) for point in points.T)
    return sorted(found, key=lambda profile: sum(share.denominator for share in profile))


def mixed_equilibria(game: Game) -> list[list[Fraction]]:
    """From each equilibrium set, a profile with as much mixing as any on the path of play."""
    if not has_perfect_recall(game):
        raise InputError(
            "A player forgets an earlier move, so an action has no value of its own to set equal."
        )
    found = find_equilibria(game)
    mixed: list[list[Fraction]] = []
    for component in found.components:
        is_pure = ((component.high == 0) | (component.low == 1)).all()
        if len(mixed) < _MOST_SETS and not is_pure:
            best = max(examples(game, component), key=lambda each: _mixing(game, each))
            mixed += [best] if _mixing(game, best) else []
        checkpoint()
    if not mixed:
        which = "no equilibrium" if found.complete else "none of the equilibria that were found"
        raise InputError(
            f"In {which} does play come to a player who mixes, so there is no equation."
        )
    return sorted(mixed, key=lambda each: -_mixing(game, each))


def _mixing(game: Game, profile: Sequence[Fraction]) -> int:
    """The number of actions in use, beyond one, at the sets that play comes to."""
    reach = reach_of(game, profile)
    reached = (
        rows
        for rows, nodes in zip(game.rows, game.members, strict=True)
        if any(reach[n] for n in nodes)
    )
    return sum(sum(profile[row] > 0 for row in rows) - 1 for rows in reached)


def _fractions(game: Game, point: Floats) -> list[Fraction]:
    profile = [_fraction(share) for share in point.tolist()]
    for rows in game.rows:
        profile[max(rows, key=profile.__getitem__)] += 1 - sum(profile[row] for row in rows)
    return profile


def _fraction(share: float) -> Fraction:
    """A simple one within rounding of the solver's number. Whether it is right must be checked."""
    simple = Fraction(share).limit_denominator(1000)
    if abs(simple - share) < _ROUNDING:
        return simple
    return Fraction(share).limit_denominator(_LARGEST_DENOMINATOR)


def as_known(game: Game, profile: list[Fraction]) -> list[Number]:
    """The fractions if they are exactly an equilibrium, and else rough numbers."""
    if has_perfect_recall(game):
        is_right = Play(game, profile, Budget(sys.maxsize)).is_nash()
    else:
        is_right = all(share.denominator <= 1000 for share in profile)
    return [share if is_right or share in (0, 1) else float(share) for share in profile]


def play_line(game: Game, index: int, play: Mapping[int, Number]) -> Line:
    """What is played at an information set. `play` has the probability of each of its rows."""
    who, player = game.mover_name(index), game.infosets[index].player
    used = {game.row_names[row]: play[row] for row in game.rows[index] if play[row]}
    if len(used) == 1:
        return Line(who, remark=f"plays {next(iter(used))}", player=player)
    shares = (
        Written(text_of(p) if is_exact(p) else f"≈ {text_of(p)}", player=player, name=name)
        for name, p in used.items()
    )
    return Line(who, joined(" ", shares), player=player)


def support_text(game: Game, profile: Sequence[Number]) -> str:
    """The actions in use, which tell equilibria apart without giving their probabilities away."""
    used = ([game.row_names[row] for row in rows if profile[row]] for rows in game.rows)
    return listed(["/".join(names) for names in used])
