"""Any game as an .nfg file: exact expected payoffs over its players' reduced strategies."""

from collections.abc import Sequence
from itertools import accumulate, product
from math import prod
from operator import mul

from core.errors import InputError
from core.game.tree import MAX_NODES, Game, Outcome
from core.game.writing import table_text
from core.jobs import checkpoint
from core.solve.payoff_matrix import NO_STRATEGY, SEVERAL, cell_of, counts_text, most_nodes_played
from core.solve.strategies import Strategy, count_strategies, reduced_strategies

_MAX_WORK = 2_000_000  # payoffs handled in filling the table


def nfg_text(game: Game) -> str:
    """Without perfect recall a strategy names an action at every set, reached or not."""
    _refuse_if_large(game, count_strategies(game))
    strategies = reduced_strategies(game)
    cells = []
    for profile in product(*reversed(strategies)):
        leaf, payoffs = cell_of(game, profile)
        cells.append(Outcome("" if leaf == SEVERAL else game.leaf_labels[leaf], payoffs))
        checkpoint()
    labels = [[_label(game, strategy) for strategy in own] for own in strategies]
    return table_text(game, labels, cells)


def _refuse_if_large(game: Game, counts: Sequence[int]) -> None:
    """A table that is written must open again, as a tree with a leaf for each cell."""
    each = most_nodes_played(game) * len(counts) + len(game.infosets)
    if sum(accumulate(counts, mul, initial=1)) > MAX_NODES or prod(counts) * each > _MAX_WORK:
        raise InputError(
            f"The strategic form is too large to save: the players have {counts_text(counts)} "
            "strategies. Save the game as .efg."
        )


def _label(game: Game, strategy: Strategy) -> str:
    names = []
    for row in strategy:
        at = game.row_infoset[row]
        infoset = game.infosets[at]
        alone = len(game.player_infosets[infoset.player]) == 1
        names.append((infoset.actions if alone else infoset.names)[row - game.rows[at].start])
    return ", ".join(names) if strategy else NO_STRATEGY
