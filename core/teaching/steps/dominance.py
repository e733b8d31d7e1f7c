"""Iterated dominance on the payoff table, one strategy a step."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from core.errors import InputError, listed
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.budget import Budget, OverBudgetError
from core.solve.dominating_mixture import Whole, beats, dominating_mixture, maybe_dominated
from core.solve.payoff_matrix import payoff_matrix
from core.solve.polytopes import as_whole
from core.teaching.steps.step import Step
from core.teaching.steps.sums import (
    MOST_LINES,
    equals,
    first_lines,
    joined,
    mean,
    mixture_text,
    payoff,
    payoffs_text,
    relation,
)
from core.teaching.writing import Line, Section

_MAX_WORK = 20_000_000  # machine words pivoted in the search for mixtures
_STRICT = (
    "A strategy is strictly dominated if another, or a mixture of others, pays more whatever the "
    "other players do. Strike one out, and look again at what is left."
)
_WEAK = (
    "A strategy is weakly dominated if another, or a mixture of others, never pays less and "
    "sometimes pays more. Strike one out, and look again at what is left."
)
_ORDER = (
    "With weak dominance, another order may leave other strategies, and equilibria can be lost."
)


@dataclass(frozen=True)
class _Dominated:
    player: int
    strategy: int
    by: dict[int, Fraction]  # each strategy's weight


def dominance_steps(game: Game, weak: bool = False) -> list[Step]:
    if game.is_absent_minded:
        raise InputError(
            "A player can meet the same choice twice in one play, so that mixing at the choice "
            "may beat every strategy of a table."
        )
    table = _Table(game)
    note = _ORDER if weak else "The order makes no difference, and no Nash equilibrium is lost."
    steps = [Step(Section("Method", (), lead=_WEAK if weak else _STRICT, note=note))]
    player = -1
    try:
        while found := table.dominated(player + 1, weak):
            steps.append(table.strike(found))
            player = found.player
    except OverBudgetError:
        return [*steps, table.result(weak, is_finished=False)]
    return [*steps, table.result(weak, is_finished=True)]


class _Table:
    """What is left of the payoff matrix."""

    def __init__(self, game: Game) -> None:
        self.game, self.matrix = game, payoff_matrix(game)
        self.left = [list(range(count)) for count in self.matrix.shape]
        self._whole = np.array(as_whole(self.matrix.payoffs.ravel()), dtype=object)
        self._budget = Budget(_MAX_WORK)

    def _rows(self, payoffs: Whole, player: int) -> Whole:
        """A row for each of the player's strategies, and a column for each play of the others."""
        own = payoffs.reshape(self.matrix.payoffs.shape)[..., player][np.ix_(*self.left)]
        return np.moveaxis(own, player, 0).reshape(len(self.left[player]), -1)

    def dominated(self, first: int, weak: bool) -> _Dominated | None:
        """The players take turns. One strategy comes before a mixture, and strict before weak."""
        players = [(first + at) % len(self.left) for at in range(len(self.left))]
        kinds = (False, True) if weak else (False,)
        for seek, weakly, player in product((self._by_one, self._by_mixture), kinds, players):
            if len(self.left[player]) > 1 and (found := seek(player, weakly)):
                return found
        return None

    def _by_one(self, player: int, weak: bool) -> _Dominated | None:
        rows, left = self._rows(self._whole, player), self.left[player]
        totals = rows.sum(axis=1)
        # The one that pays most in all is named, since nothing dominates it in turn.
        order = np.argsort(-totals, kind="stable")
        for worse in maybe_dominated(rows, weak):
            checkpoint()
            for better in order[totals[order] > totals[worse]]:
                if beats(rows[better] - rows[worse], weak):
                    return _Dominated(player, left[worse], {left[better]: Fraction(1)})
        return None

    def _by_mixture(self, player: int, weak: bool) -> _Dominated | None:
        rows, left = self._rows(self._whole, player), self.left[player]
        for worse in maybe_dominated(rows, weak):
            gaps = np.delete(rows, worse, axis=0) - rows[worse]
            if weights := dominating_mixture(gaps, weak, self._budget):
                others = zip(left[:worse] + left[worse + 1 :], weights, strict=True)
                return _Dominated(player, left[worse], {at: p for at, p in others if p})
        return None

    def strike(self, found: _Dominated) -> Step:
        player, left = found.player, self.left[found.player]
        who, names = self.game.player_names[player], self.matrix.names[player]
        rows = self._rows(self.matrix.payoffs, player)
        own = rows[left.index(found.strategy)].tolist()
        used = rows[[left.index(at) for at in found.by]].T.tolist()
        weights, lines, ties = list(found.by.values()), [], 0
        for against, paid, worse in zip(self._columns(player), used, own, strict=True):
            checkpoint()
            better = sum(map(Fraction.__mul__, weights, paid), Fraction(0))
            shown = payoff(better, player)
            if 1 < len(weights) <= MOST_LINES:
                shown = joined(equals(better, *weights), (mean(weights, paid, player), shown))
            compared = joined(relation(better, worse), (shown, payoff(worse, player)))
            lines.append(Line("", compared, remark=against))
            ties += better == worse
        by = mixture_text([f"“{names[at]}”" for at in found.by], weights)
        how, pays = ("weakly", "no less") if ties else ("strictly", "more")
        lead = f"For {who}, {by} {how} dominates “{names[found.strategy]}”."
        if ties:  # the lines that are shown must include a gain
            lines.sort(key=lambda line: line.sum is not None and line.sum.operator == "=")
        shown_lines, note = first_lines(lines, f"It pays {pays} in the other {{}} cases too.")
        left.remove(found.strategy)
        caption = f"{who} drops {names[found.strategy]}"
        section = Section("Strike out", shown_lines, lead=lead, note=note)
        return Step(section, caption, struck=(player, found.strategy))

    def _columns(self, player: int) -> list[str]:
        """Those who have nothing to choose are not named."""
        others = [
            [self.matrix.names[other][at] for at in left]
            for other, left in enumerate(self.left)
            if other != player and self.matrix.shape[other] > 1
        ]
        return [f"against {' / '.join(names)}" if names else "" for names in product(*others)]

    def result(self, weak: bool, is_finished: bool) -> Step:
        game, matrix = self.game, self.matrix
        lines = tuple(
            Line(name, remark=listed([f"“{names[at]}”" for at in left]), player=player)
            for player, (name, names, left) in enumerate(
                zip(game.player_names, matrix.names, self.left, strict=True)
            )
        )
        how, note = "weakly" if weak else "strictly", ""
        if not is_finished:
            lead = (
                "The search stops here: the table is too large to try every mixture. So far left:"
            )
        elif all(len(left) == 1 for left in self.left):
            paid = payoffs_text(matrix.payoffs[tuple(left[0] for left in self.left)])
            which = "a Nash equilibrium" if weak else "the game's only Nash equilibrium"
            lead = f"One strategy is left for each player. That is {which}, and pays {paid}."
        else:
            if tuple(map(len, self.left)) == matrix.shape:
                lead = f"No strategy is {how} dominated, even by a mixture. All are left:"
            else:
                lead = f"Nothing more is {how} dominated, even by a mixture. These are left:"
            note = "The view Equilibria goes on from here."
        if weak and tuple(map(len, self.left)) != matrix.shape:
            note = f"Another order might have left other strategies. {note}".strip()
        return Step(Section("Result", lines, lead=lead, note=note), "What is left")
