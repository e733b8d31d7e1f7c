"""The logit equations, with their derivatives.

A point holds the log probability of every action, and then lambda times the payoffs' range.

In the strategic form a reduced strategy is worth the sum, over its actions, of what the plays that
end the player's moves with that action pay. Logit on such sums splits into one logit at each set,
where an action also counts the log-sum-exp of the player's next sets. So no strategy is listed.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import log
from typing import Literal, Protocol

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.game.tree import NO_MOVE, Game
from core.jobs import checkpoint
from core.solve.strategies import own_last_moves, plans_after

Form = Literal["strategic", "agent"]
MAX_ACTIONS = 400
_MAX_FACTORS = 1_000_000
_MOST_CHANGE = 0.02  # of a probability in one step, so that the points draw a smooth line
_MOST_BEND = 0.002  # that change times lambda's relative growth, for the same reason
_MOST_GROWTH = 4.0
_EPSILON = np.finfo(float).eps / 2

# The moves on a stretch of a play: a player's by its row, and chance's by its probability.
_Moves = Sequence[int | Fraction]
_Stretch = tuple[_Moves, int]  # with the row to whose value it adds


class _Products:
    """The probabilities of many stretches of play."""

    def __init__(self, stretches: list[_Stretch], actions: int) -> None:
        factors = [[move for move in moves if isinstance(move, int)] for moves, _ in stretches]
        self.rows = np.array([row for _, row in stretches], dtype=np.intp)
        self._chance = np.array([_log_chance(moves) for moves, _ in stretches], dtype=float)
        self._factor = np.array([row for own in factors for row in own], dtype=np.intp)
        self._product = np.repeat(np.arange(len(stretches)), list(map(len, factors)))
        self._cell = self.rows[self._product] * actions + self._factor
        self._actions = actions

    def logs(self, logs: Floats) -> Floats:
        total: Floats = self._chance + _sums(self._product, logs[self._factor], len(self.rows))
        return total

    def slopes(self, terms: Floats) -> Floats:
        """Of each row's sum of `terms`, which are multiples of the products, by each log."""
        cells = _sums(self._cell, terms[self._product], self._actions**2)
        return cells.reshape(self._actions, self._actions)


def _log_chance(moves: _Moves) -> float:
    draws = [move for move in moves if not isinstance(move, int)]
    return sum(log(p.numerator) - log(p.denominator) if p else -np.inf for p in draws)


def _moves_to(game: Game, node: int) -> list[int | Fraction]:
    return [
        game.nodes[at].chance[position].probability
        if (infoset := game.nodes[at].infoset) is None
        else game.rows[infoset][position]
        for at, position in game.path_to(node)
    ]


class _SequenceValues:
    """What the plays pay in which an action is its player's last, were it certain to be taken."""

    def __init__(self, game: Game, payoffs: Floats) -> None:
        plays: list[_Stretch] = []
        pays = []
        for leaf, node in enumerate(game.leaves):
            moves = _moves_to(game, node)
            movers = [game.row_player[move] if isinstance(move, int) else None for move in moves]
            for player, last in dict(zip(movers, moves, strict=True)).items():
                if player is not None:
                    others = [m for m, by in zip(moves, movers, strict=True) if by != player]
                    plays.append((others, int(last)))
                    pays.append(payoffs[player, leaf])
            checkpoint()
        self._plays, self.pays = _Products(plays, game.action_count), np.array(pays)

    def __call__(self, logs: Floats, pays: Floats) -> tuple[Floats, Floats]:
        terms = pays * np.exp(self._plays.logs(logs))
        return _sums(self._plays.rows, terms, len(logs)), self._plays.slopes(terms)


class _ConditionalValues:
    """Beliefs come from log probabilities, so they hold where the probabilities underflow."""

    def __init__(self, game: Game, payoffs: Floats) -> None:
        edges: dict[int, int] = {}  # an edge is an action at one node of its set
        ways: list[_Stretch] = []
        for rows, members in zip(game.rows, game.members, strict=True):
            found = ((node, _moves_to(game, node) if len(members) > 1 else []) for node in members)
            reach = {node: moves for node, moves in found if _log_chance(moves) > -np.inf}
            for position, row in enumerate(rows):
                for node, moves in reach.items():
                    edges[game.nodes[node].children[position]] = len(ways)
                    ways.append((moves, row))
        plays: list[_Stretch] = []
        through, pays = [], []
        for leaf, node in enumerate(game.leaves):
            moves = _moves_to(game, node)
            for depth, (at, position) in enumerate(game.path_to(node), 1):
                if (edge := edges.get(game.nodes[at].children[position])) is not None:
                    _, row = ways[edge]
                    plays.append((moves[depth:], row))
                    through.append(edge)
                    pays.append(payoffs[game.row_player[row], leaf])
            checkpoint()
        self._ways = _Products(ways, game.action_count)
        self._plays = _Products(plays, game.action_count)
        self._through, self.pays = np.array(through, np.intp), np.array(pays)
        _, self._starts, self._run = np.unique(
            self._ways.rows, return_index=True, return_inverse=True
        )

    def __call__(self, logs: Floats, pays: Floats) -> tuple[Floats, Floats]:
        reach = self._ways.logs(logs)
        belief = np.exp(reach - np.maximum.reduceat(reach, self._starts)[self._run])
        belief /= np.add.reduceat(belief, self._starts)[self._run]
        terms = pays * np.exp(self._plays.logs(logs)) * belief[self._through]
        values = _sums(self._plays.rows, terms, len(logs))
        excess = _sums(self._through, terms, len(belief)) - belief * values[self._ways.rows]
        return values, self._plays.slopes(terms) + self._ways.slopes(excess)


def _sums(groups: Ints, terms: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(groups, terms, count), dtype=float)


class _Values(Protocol):
    pays: Floats

    def __call__(self, logs: Floats, pays: Floats) -> tuple[Floats, Floats]:
        """Each action's value, and its derivatives by the log probabilities."""


class LogitCurve:
    def __init__(
        self, game: ActionSets, values: _Values, before: Sequence[int], plans: Sequence[int]
    ) -> None:
        """`before` has the move that leads to each set, and `plans` those after each action."""
        self._before, self._values = before, values
        self._sets = np.array(game.row_infoset, dtype=np.intp)
        self._starts = game.first_rows
        self._rows = np.arange(game.action_count)
        totals = [sum(plans[row] for row in rows) for rows in game.rows]
        shares = (log(plans[row]) - log(totals[at]) for row, at in enumerate(game.row_infoset))
        self.start = np.array([*shares, 0.0])

    def equations(self, point: Floats) -> tuple[Floats, Floats]:
        """Each action is compared with its set's likeliest, whose own row makes the set sum to 1.

        Any other choice would lose the digits of the actions that matter.
        """
        logs, precision = point[:-1], point[-1]
        likeliest = self._likeliest(logs)
        contrast = self._contrast_with(likeliest)
        values, slopes = self._values(logs, self._values.pays)
        gains, shares = contrast @ values, np.exp(logs)
        residuals = contrast @ logs - precision * gains
        residuals[likeliest] = np.add.reduceat(shares, self._starts) - 1
        derivatives = np.empty((len(logs), len(point)))
        derivatives[:, :-1] = contrast - precision * (contrast @ slopes)
        derivatives[:, -1] = -gains
        derivatives[likeliest[self._sets], self._rows] = shares
        return residuals, derivatives

    def rounding_error(self, point: Floats) -> float:
        """About how far rounding may move a probability. Lambda magnifies it where values tie."""
        logs, derivatives = point[:-1], self.equations(point)[1]
        magnitudes = self._values(logs, np.abs(self._values.pays))[0]
        worth = np.abs(self._contrast_with(self._likeliest(logs))) @ magnitudes
        noise = _EPSILON * (np.abs(derivatives) @ np.abs(point) + point[-1] * worth)
        sizes = np.abs(derivatives[:, :-1]).max(axis=1)
        try:
            response = np.linalg.inv(derivatives[:, :-1] / sizes[:, None])
        except np.linalg.LinAlgError:
            return np.inf
        return float((np.exp(logs) * (np.abs(response) @ (noise / sizes))).max())

    def _likeliest(self, logs: Floats) -> Ints:
        return np.lexsort((-logs, self._sets))[self._starts]

    def _contrast_with(self, likeliest: Ints) -> Floats:
        """Takes each action, with the likeliest plan after it, less the same for its set's."""
        plan = np.eye(len(self._rows))
        for before, row in zip(self._before[::-1], likeliest[::-1], strict=True):
            if before != NO_MOVE:
                plan[before] += plan[row]
        return plan - plan[likeliest[self._sets]]

    def longest_step(self, point: Floats, tangent: Floats) -> float:
        logs, rates = point[:-1], tangent[:-1]
        change, growth = np.abs(np.exp(logs) * rates).max(), tangent[-1] / (1 + point[-1])
        bend = np.sqrt(change * abs(growth) / _MOST_BEND)
        # An action that is coming back into use must not arrive within one step.
        comeback = 2 * (rates / (1 - logs)).max()
        return 1 / float(max(change / _MOST_CHANGE, bend, comeback, -2 * growth, 1 / _MOST_GROWTH))


def tree_curve(game: Game, form: Form, payoffs: Floats) -> LogitCurve:
    """`payoffs` has shape (players, leaves), with a range of at most 1."""
    strategic = form == "strategic"
    before = own_last_moves(game) if strategic else [NO_MOVE] * len(game.rows)
    values = _SequenceValues(game, payoffs) if strategic else _ConditionalValues(game, payoffs)
    return LogitCurve(game, values, before, plans_after(game, before))


def refuse_if_large(game: Game, form: Form) -> None:
    if game.action_count > MAX_ACTIONS:
        raise InputError(
            f"The game has {game.action_count:,} actions, and quantal response is traced "
            f"for up to {MAX_ACTIONS}."
        )
    depths = [game.depths[leaf] for leaf in game.leaves]
    movers = len(game.players) if form == "strategic" else max(depths)
    if sum(depth * min(depth, movers) for depth in depths) > _MAX_FACTORS:
        raise InputError(f"The tree is too large to trace quantal response in the {form} form.")
