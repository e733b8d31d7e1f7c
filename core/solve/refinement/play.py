"""A whole profile in fractions: what it pays from each node on, and who could gain by changing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property

from core.arrays import Floats
from core.game.ties import ties_of
from core.game.tree import NO_MOVE, Game
from core.solve.budget import Budget
from core.solve.exact_values import shares_at
from core.solve.polynomials import ONE, ZERO
from core.solve.rounding import exact_profile
from core.solve.subgames import Payoffs, paid_at, subgame_roots

STEPS = 40  # of a Budget, for one operation on fractions
DOUBT = 1e-7  # how far off a probability may be that is known only in floating point


def blend(shares: Sequence[Fraction], values: Sequence[Payoffs]) -> Payoffs:
    used = [(share, value) for share, value in zip(shares, values, strict=True) if share]
    if len(used) == 1:
        return used[0][1]
    return tuple(sum((p * own[at] for p, own in used), ZERO) for at in range(len(values[0])))


def proper_subgames(game: Game) -> list[int]:
    """Their roots. One that chance never leads to does not count."""
    return [root for root in subgame_roots(game)[1:] if game.chance_to[root]]


class Play:
    """The game must have perfect recall."""

    def __init__(
        self, game: Game, profile: Sequence[Fraction], budget: Budget, is_exact: bool = True
    ) -> None:
        self.game, self.profile, self.budget = game, tuple(profile), budget
        self.is_exact = is_exact  # or else the fractions are those of rounded floats
        self.unplayed = frozenset(row for row, share in enumerate(profile) if not share)

    @cached_property
    def values(self) -> dict[int, Payoffs]:
        """What each player expects from each node on."""
        game, values = self.game, dict(paid_at(self.game))
        for index, node in reversed(list(enumerate(game.nodes))):
            if node.children:
                self.budget.spend(STEPS * len(node.children) * len(game.players))
                below = [values[child] for child in node.children]
                values[index] = blend(shares_at(game, self.profile, index), below)
        return values

    @cached_property
    def reached(self) -> set[int]:
        """The nodes on the path."""
        found = [0]
        for index in found:
            moves = self.game.nodes[index].children, shares_at(self.game, self.profile, index)
            found += [child for child, share in zip(*moves, strict=True) if share]
        return set(found)

    @cached_property
    def off_path(self) -> list[int]:
        """The information sets with a choice that play does not reach."""
        return [
            at for at in self.game.choice_sets if self.reached.isdisjoint(self.game.members[at])
        ]

    def rounded(self, player: int, gain: Fraction) -> Fraction:
        """Zero if the gain may be an error of the profile's rounding."""
        if self.is_exact or abs(gain) > ties_of(self.game).least(DOUBT)[player]:
            return gain
        return ZERO

    def is_nash(self) -> bool:
        return not self._somebody_gains(0, ())

    def failed_subgames(self, reached: Collection[int]) -> list[int]:
        """Those outside `reached` in which somebody gains, with the smaller ones played as given.

        A Nash equilibrium is subgame perfect just when there is none off its path.
        """
        roots = set(proper_subgames(self.game))
        return [r for r in sorted(roots) if r not in reached and self._somebody_gains(r, roots)]

    def _somebody_gains(self, root: int, ends: Collection[int]) -> bool:
        for player in range(len(self.game.players)):
            gain = self._best_reply(player, root, ends) - self.values[root][player]
            if self.rounded(player, gain) > 0:
                return True
        return False

    def _best_reply(self, player: int, root: int, ends: Collection[int]) -> Fraction:
        game = self.game
        worth: dict[int, Fraction] = defaultdict(Fraction)  # by the player's last move
        before: dict[int, int] = {}
        waiting = [(root, ONE, NO_MOVE)]
        for index, reach, last in waiting:
            self.budget.spend(2 * STEPS)
            node = game.nodes[index]
            if not node.children or (index in ends and index != root):
                worth[last] += reach * self.values[index][player]
            elif node.infoset is not None and game.infosets[node.infoset].player == player:
                before[node.infoset] = last
                waiting += [(child, reach, game.row_into[child]) for child in node.children]
            else:
                moves = zip(node.children, shares_at(game, self.profile, index), strict=True)
                waiting += [(child, reach * share, last) for child, share in moves if share]
        for at, last in reversed(before.items()):
            worth[last] += max(worth[row] for row in game.rows[at])
        return worth[NO_MOVE]


def equilibrium_play(game: Game, point: Floats, budget: Budget) -> Play:
    """The equilibrium that the floats stand for: exact, if the fractions prove to be one."""
    budget.spend(5 * STEPS * game.action_count)
    profile = exact_profile(game, point)
    play = Play(game, profile, budget)
    return play if play.is_nash() else Play(game, profile, budget, is_exact=False)
