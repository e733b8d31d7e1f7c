"""The symmetric equilibria of a game of numbers: every pure one, and the mixed ones found."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.arrays import Floats, Ints, read_only
from core.errors import InputError
from core.game.formula.game import NumberGame
from core.game.formula.values import NumberValues, number_values
from core.jobs import last
from core.solve.budget import Budget, OverBudgetError
from core.solve.components import Component, Perfection, component_of
from core.solve.numbers import mixed
from core.solve.numbers.dominance import dominated_supports, eliminate, weakly_dominated
from core.solve.numbers.slopes import work_of
from core.solve.qre import trace_branch

_MOST_MIXED = 60
_MOST_TRACED = 60  # numbers; among more, a branch is slow and mostly ends at a pure equilibrium
_MOST_WORK = 1_500_000_000  # for each way of searching
_MOST_POINTS, _FEW_POINTS = 1025, 9  # between two numbers
_REGRET = 1e-10  # of the lead of the best number over a middling one
_SAME, _UNUSED = 1e-6, 1e-9  # probabilities
_UNLIKE = "Equilibria in which the players differ are not listed."
_ALL = "These are all the symmetric equilibria, pure and mixed."
_SEARCHED = "All symmetric pure equilibria are listed. Mixed ones were searched for"


@dataclass(frozen=True, eq=False)
class SymmetricEquilibria:
    """As `Equilibria` is for a tree. Each component is one mixture, and the pure ones are first."""

    game: NumberGame
    components: tuple[Component, ...]
    complete: bool
    note: str
    is_pending: bool = False  # then there are only the pure ones so far

    @property
    def profiles(self) -> Floats:
        """Shape (numbers, equilibria)."""
        return np.reshape([own.low for own in self.components], (-1, self.game.grid.count)).T


def pure_equilibria(game: NumberGame) -> Ints:
    """The places on the grid of the numbers that are a best reply to themselves."""
    return np.flatnonzero(_pure_margins(game) >= -number_values(game).tie)


def _pure_margins(game: NumberGame) -> Floats:
    """How much more each number pays than the best other, if all the others pick it."""
    values, places = number_values(game), np.arange(game.grid.count)
    paid = values.table[:, values.statistic.cases_met(np.tile(places, (values.players, 1)))[0]]
    own = paid.diagonal().copy()
    np.fill_diagonal(paid, -np.inf)
    margins: Floats = own - paid.max(axis=0)
    return margins


def symmetric_equilibria(game: NumberGame) -> SymmetricEquilibria:
    return last(search_symmetric(game))


def search_symmetric(game: NumberGame) -> Iterator[SymmetricEquilibria]:
    """The pure ones come first, in a pending result."""
    pure = list(np.eye(game.grid.count)[pure_equilibria(game)])
    unjudged = tuple(component_of(profile[:, None], "undecided") for profile in pure)
    yield SymmetricEquilibria(game, unjudged, False, "Searching for mixed equilibria…", True)
    search = _MixedSearch(game, has_pure=bool(pure))
    complete = search.run(eliminate(game, mixtures=False).left)
    note = _ALL if complete else f"{_SEARCHED}, and there may be more."
    if len(search.found) == _MOST_MIXED:
        complete, note = False, f"{_SEARCHED} until {_MOST_MIXED} were found."
    elif not pure and not search.found:
        note = "No symmetric equilibrium is pure. A mixed one exists, but the search found none."
    profiles = [*pure, *sorted(search.found, key=lambda p: round(float(game.numbers @ p), 9))]
    judged = zip(profiles, _perfection(game, profiles), strict=True)
    components = tuple(component_of(read_only(p[:, None]), verdict) for p, verdict in judged)
    yield SymmetricEquilibria(game, components, complete, f"{note} {_UNLIKE}")


def _perfection(game: NumberGame, profiles: list[Floats]) -> list[Perfection]:
    """No dominated mixture is perfect. With two players, every other equilibrium is."""
    values, dominated = number_values(game), weakly_dominated(game)
    strict = _pure_margins(game) > values.tie

    def by_simple_tests(profile: Floats) -> Perfection:
        if profile[dominated].any():
            return "no"
        is_pure = profile.max() == 1
        holds = strict[profile.argmax()] if is_pure else _is_regular(values, profile)
        return "yes" if holds or profile.all() else "undecided"

    verdicts = list(map(by_simple_tests, profiles))
    left = [at for at, verdict in enumerate(verdicts) if verdict == "undecided"]
    supports = [np.flatnonzero(profiles[at]) for at in left]
    for at, is_dominated in zip(left, dominated_supports(values, supports), strict=False):
        if is_dominated or values.players == 2:
            verdicts[at] = "no" if is_dominated else "yes"
    return verdicts


def _is_regular(values: NumberValues, mixture: Floats) -> bool:
    """The unused numbers pay less, and the equations of the others have full rank.

    By the implicit function theorem, small trembles then move the equilibrium only a little.
    """
    worth = values.conditional(mixture[:, None])[:, 0]
    if (worth[mixture == 0] >= worth.max() - values.tie - _SAME * np.ptp(worth)).any():
        return False
    with suppress(OverBudgetError):
        solved = mixed.equalise(values, mixture, Budget(_MOST_WORK))
        return solved is not None and solved[1]
    return False


class _MixedSearch:
    def __init__(self, game: NumberGame, has_pure: bool) -> None:
        self._game, self._values, self._has_pure = game, number_values(game), has_pure
        self.found: list[Floats] = []

    def run(self, left: Ints) -> bool:
        """Among the numbers that strict dominance leaves. Returns whether none can be missing."""
        if len(left) == 1:
            return True
        if len(left) == 2 and self._two_numbers(left):
            return True
        is_linear = self._values.players == 2
        if is_linear and len(left) <= mixed.MOST_FOR_ALL_SUPPORTS and self._supports(left, 2):
            return True
        if not self._has_pure or len(left) <= _MOST_TRACED:
            self._from_the_branch()
        self._pairs(left)
        self._supports(left, 3)
        return False

    def _two_numbers(self, pair: Ints) -> bool:
        values = self._values
        points = min(_MOST_POINTS, max(3, _MOST_WORK // (values.statistic.size * 500)))
        with suppress(OverBudgetError):
            roots = mixed.between_two(values, pair, points, Budget(10 * _MOST_WORK))
            for root in roots.T:
                self._keep(root)
            return len(self.found) == mixed.most_between_two(values, pair)
        return False

    def _pairs(self, left: Ints) -> None:
        budget = Budget(_MOST_WORK)
        with suppress(OverBudgetError):
            for pair in sorted(combinations(left, 2), key=lambda two: two[1] - two[0]):
                for root in mixed.between_two(self._values, np.array(pair), _FEW_POINTS, budget).T:
                    self._keep(root)

    def _supports(self, left: Ints, smallest: int) -> bool:
        """Returns whether all were tried, and none has a whole line of solutions."""
        budget, are_isolated = Budget(_MOST_WORK), True
        try:
            for support in mixed.supports(left, smallest):
                even = np.bincount(support, minlength=self._values.size) / len(support)
                are_isolated &= self._solve_from(even, budget)
        except OverBudgetError:
            return False
        return are_isolated

    def _from_the_branch(self) -> None:
        """Quantal response tends to an equilibrium, however many numbers that uses."""
        with suppress(InputError, OverBudgetError):
            end, budget = trace_branch(self._game).profiles[:, -1], Budget(10 * _MOST_WORK)
            for least in (_UNUSED, _SAME, 1e-4, 1e-3):
                self._solve_from(np.where(end > least, end, 0.0), budget)
                if self.found:
                    return

    def _solve_from(self, start: Floats, budget: Budget) -> bool:
        """Returns False if the solution is not isolated."""
        solved = mixed.equalise(self._values, start, budget)
        if solved is None:
            return True
        mixture, is_isolated = solved
        # In a crowd, numbers that hardly ever win seem to pay the same over a whole region.
        is_trusted = is_isolated or self._values.players == 2 or not (self._has_pure or self.found)
        if is_trusted and mixture.min() > -_UNUSED:
            budget.spend(work_of(self._values, len(mixture), 1))
            self._keep(mixture)
        return is_isolated

    def _keep(self, mixture: Floats) -> None:
        """If it is new, and passes the check of its regret."""
        values, mixture = self._values, np.where(mixture > _UNUSED, mixture, 0.0)
        mixture /= mixture.sum()
        if len(self.found) == _MOST_MIXED or mixture.max() > 1 - _SAME:
            return
        if any(np.abs(mixture - known).max() < _SAME for known in self.found):
            return
        worth = values.conditional(mixture[:, None])[:, 0]
        used = worth[mixture > 0]
        if worth.max() - used.min() <= values.tie + _REGRET * (worth.max() - np.median(worth)):
            self.found.append(mixture)
