"""The game that a treatment's recorded payoffs imply, if they leave no doubt about it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from core.arrays import Floats
from core.data.recorded_payoffs import MOST_DECIMALS, RecordedPayoffs
from core.errors import InputError
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.symmetry import is_symmetric, mirrored
from core.game.table import simultaneous_plays
from core.game.tree import Game
from core.game.typed import exact_text

_MOST_LEAVES, _MOST_ROUNDS = 1000, 20


def implied_game(recorded: RecordedPayoffs, game: AnyGame, scale: int) -> AnyGame | None:
    """Least squares, rounded as far as still explains every row without luck."""
    try:
        found = (
            _trees(recorded, game, scale) if isinstance(game, Game) else _formulas(recorded, game)
        )
        return next((own for own in found if recorded.compare(own, scale).is_expected.all()), None)
    except InputError:  # the formula fails for parameters on the way
        return None


def _trees(recorded: RecordedPayoffs, game: Game, scale: int) -> Iterator[Game]:
    """A leaf that no row tells of keeps its payoff, and so does one that is only rounded."""
    players, leaves = game.payoff_table.shape
    if leaves > _MOST_LEAVES:
        return
    squares, totals = np.zeros((players, leaves, leaves)), np.zeros((players, leaves))
    for rows, player, shares in recorded.outcomes(game):
        squares[player] += shares @ shares.T
        totals[player] += shares @ recorded.paid[rows] / scale
    solved = game.payoff_table.copy()
    for player, own in enumerate(squares):
        seen = np.flatnonzero(own.diagonal())
        if len(seen) and np.linalg.matrix_rank(own[np.ix_(seen, seen)]) < len(seen):
            return
        solved[player, seen] = np.linalg.solve(own[np.ix_(seen, seen)], totals[player, seen])
    moved = abs(solved - game.payoff_table) * scale > 0.5 * 10.0**-recorded.decimals
    for decimals in range(MOST_DECIMALS + 1):
        found = game
        for player, leaf in np.argwhere(moved).tolist():
            found = found.with_payoff(
                leaf, player, Fraction(f"{solved[player, leaf]:.{decimals}f}")
            )
        if not recorded.one_role or is_symmetric(found := mirrored(game, found)):
            yield found


def _formulas(recorded: RecordedPayoffs, game: NumberGame) -> Iterator[NumberGame]:
    from scipy.optimize import least_squares

    if not game.parameters:
        return
    names, start = zip(*game.parameters, strict=True)

    def with_values(values: Floats) -> NumberGame:
        return replace(game, parameters=tuple(zip(names, (values + 0.0).tolist(), strict=True)))

    def errors(values: Floats) -> Floats:
        found = recorded.compare(with_values(values))
        return found.expected - recorded.paid[found.rows]

    fit = least_squares(errors, np.array(start, dtype=float), max_nfev=_MOST_ROUNDS)
    slopes = fit.jac[:, fit.jac.any(axis=0)]  # a parameter that no row tells of stays as it is
    if slopes.size and np.linalg.matrix_rank(slopes, rtol=1e-6) == slopes.shape[1]:
        for decimals in range(MOST_DECIMALS + 1):
            yield with_values(np.where(fit.jac.any(axis=0), fit.x.round(decimals), start))


def changes_in_words(before: AnyGame, after: AnyGame) -> list[str]:
    if isinstance(before, NumberGame) and isinstance(after, NumberGame):
        new = (each for each in after.parameters if each not in before.parameters)
        return [f"{name} is {value:.10g}" for name, value in new]
    assert isinstance(before, Game)
    assert isinstance(after, Game)
    plays = _plays(after) if is_symmetric(after) else []
    changes = []
    for leaf, player in np.argwhere((before.payoff_table != after.payoff_table).T).tolist():
        paid = exact_text(after.leaf_payoffs[leaf][player])
        if plays:  # so that a cell and its mirror image read alike
            others = [after.row_names[row] for row in plays[leaf]]
            own = others.pop(player)
            changes.append(f"{own} gets {paid} against {'/'.join(sorted(others))}")
        else:
            moves = "/".join(after.moves_to(after.leaves[leaf]))
            changes.append(f"{after.player_names[player]} gets {paid} after {moves}")
    return list(dict.fromkeys(changes))


def is_interactive(game: AnyGame) -> bool:
    """False only for a table in which each player's own action settles their payoff."""
    if not isinstance(game, Game) or not (plays := _plays(game)):
        return True
    paid: dict[int, Fraction] = {}
    return any(
        paid.setdefault(row, payoff) != payoff
        for rows, payoffs in zip(plays, game.leaf_payoffs, strict=True)
        for row, payoff in zip(rows, payoffs, strict=True)
    )


def _plays(game: Game) -> list[tuple[int, ...]]:
    """Each leaf's actions, if several players choose at once and chance has no part."""
    plays = [tuple(rows) for rows in simultaneous_plays(game) or ()]
    return plays if len(game.players) > 1 and len(set(plays)) == len(plays) else []
