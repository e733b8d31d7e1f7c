"""The equilibria of a small game of three or more players, support by support."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.jobs import checkpoint
from core.solve.budget import Budget, OverBudgetError
from core.solve.components import Component
from core.solve.connected import connected
from core.solve.corners import Corners, in_order
from core.solve.dominance import never_perfect
from core.solve.many_players.continua import paths, sample_roots
from core.solve.many_players.multilinear import isolate_roots, nearest_roots, values_at
from core.solve.many_players.product_sets import (
    NotLinearError,
    Product,
    product_patches,
    solve_support,
)
from core.solve.many_players.supports import Supports, are_stable, possible_supports, scaled_gains
from core.solve.partial.lists import one_more
from core.solve.patches import Patch
from core.solve.polytopes import as_whole, lowest_terms
from core.solve.rounding import simple_fraction
from core.solve.strategic_form import Mixture, Mixtures, StrategicForm, Table, segments

MAX_SUPPORTS = 7000
_MAX_STEPS = 60_000_000
_MAX_TREMBLING_STEPS = 6_000_000  # a picture solves the game for dozens of trembles
_STEPS_PER_POINT = 1000
_FINE, _ROUGH = 1e-11, 1e-6  # how well a regular root is known, and any other

_UNDECIDED = "it was searched numerically, since some equilibria may not be isolated"
_STOPPED = "the search was too long, and stopped before the largest supports"


def is_small_many_player(form: StrategicForm) -> bool:
    """For a form whose table fits."""
    supports = prod(2**count - 1 for count in form.shape)
    return len(form.shape) > 2 and supports <= MAX_SUPPORTS and form.recalls


def many_player_equilibria(form: StrategicForm, table: Table) -> tuple[list[Component], str]:
    """With why there may be more; that is empty if the list is proved complete."""
    search = _Search(table, _MAX_TREMBLING_STEPS if any(form.floors) else _MAX_STEPS)
    search.run()
    groups = search.groups()
    # Where each player has one choice, no regular equilibrium plays a dominated action.
    is_table = all(len(form.sets_of(axis)) == 1 for axis in range(len(form.shape)))
    is_plain = is_table and all(search.regular.issuperset(group) for group in groups)
    excluded = frozenset[int]() if is_plain else never_perfect(form.game, form.floors)
    sets = [Corners(form, group) for group in groups]
    # There is a perfect equilibrium, so if only one set can hold it, that set does.
    only = not search.doubt and sum(corners.avoids(excluded) for corners in sets) == 1
    found, digits = [], 8 if search.doubt else 12  # a numerical search meets points twice
    for group, corners in zip(groups, sets, strict=True):
        is_regular = len(group) == 1 and group[0] in search.regular
        verdict = corners.perfection(excluded, only or is_regular)
        component = corners.component(verdict, digits)
        if parts := [own for own, places in search.products if search.exact[places[0]] in group]:
            component = replace(component, list_patches=partial(_patches, form, component, parts))
        found.append(component)
    if search.doubt == _STOPPED or not found:
        found, _ = one_more(form.game, form.floors, found)
    return in_order(form.game, found), search.doubt


def _patches(form: StrategicForm, corners: Component, products: list[Product]) -> list[Patch]:
    return [*corners.patches, *product_patches(form, products)]


class _Search:
    """Equilibria are columns of all players' probabilities, and are known by their places."""

    def __init__(self, table: Table, steps: int) -> None:
        self._table, self._steps, self._budget = table, steps, Budget(steps)
        self._gains, self._cuts = scaled_gains(table), np.cumsum(table.shape[1:-1])
        self.doubt = ""
        # Isolated, with every best reply in use. Such an equilibrium survives all small trembles.
        self.regular: set[Mixtures] = set()
        self._found = np.empty((sum(table.shape[1:]), 0))
        self.exact: list[Mixtures] = []
        self.products: list[tuple[Product, Ints]] = []  # each with its corners' places
        self._sampled: list[tuple[Supports, Ints]] = []

    def run(self) -> None:
        try:
            for supports in possible_supports(self._table, self._budget):
                self._solve(supports)
        except OverBudgetError:
            self.doubt = _STOPPED

    def _solve(self, supports: Supports) -> None:
        roots, undecided = isolate_roots(supports.systems, self._budget)
        roots, _ = nearest_roots(supports.systems, roots, self._budget)
        slack = np.vstack([roots.at, values_at(supports.systems, roots)[len(roots.at) :]])
        places = self._add(supports.mixtures(roots), _FINE)
        is_regular = (places >= 0) & (slack.min(axis=0) > _FINE)
        self.regular.update(self.exact[at] for at in places[is_regular])
        doubtful = np.union1d(undecided.system, roots.system[places < 0])
        left = [at for at in doubtful if not self._solve_exactly(supports.used[:, at])]
        if left:
            self.doubt = _UNDECIDED
            self._sampled.append((supports, np.array(left)))
        if (undecided := undecided[np.isin(undecided.system, left)]).system.size:
            self._add(supports.mixtures(sample_roots(supports, undecided, self._budget)), _ROUGH)

    def _solve_exactly(self, used: Bools) -> bool:
        each = np.split(used, self._cuts)
        support = tuple(tuple(np.flatnonzero(own).tolist()) for own in each)
        try:
            solved = solve_support(self._table, support, self._budget)
        except NotLinearError:
            return False
        if solved is None:
            return True
        self._budget.spend(prod(map(len, solved)) * _STEPS_PER_POINT)
        shares = (
            [_shares(mixture, len(own)) for mixture in sorted(corners)]
            for corners, own in zip(solved, each, strict=True)
        )
        places = self._add(np.transpose([np.concatenate(own) for own in product(*shares)]), 0.0)
        if places.min() < 0:
            return False
        self.products.append((solved, places))
        return True

    def _add(self, mixtures: Floats, error: float) -> Ints:
        """Keeps those that are new. The place of one that is no equilibrium is -1."""
        rounded = np.where(np.abs(mixtures) < error, 0, mixtures)
        stable = are_stable(self._gains, rounded) & (rounded >= 0).all(axis=0)
        places = np.full(len(stable), -1)
        for at in np.flatnonzero(stable):
            apart = np.abs(self._found - rounded[:, [at]]).max(axis=0)
            same = np.flatnonzero(apart < 10 * max(error, _FINE))
            places[at] = same[0] if same.size else len(self.exact)
            if not same.size:
                self._found = np.column_stack([self._found, rounded[:, at]])
                self.exact.append(tuple(map(_weights, np.split(rounded[:, at], self._cuts))))
            checkpoint()
        return places

    def groups(self) -> list[list[Mixtures]]:
        return connected(self.exact, self._joins())

    def _joins(self) -> Iterator[Sequence[int]]:
        """The places of equilibria that are in one set."""
        yield from segments(self.exact)
        plays, products = self._found > 0, [places for _, places in self.products]
        supports = np.array([plays[:, places].any(axis=1) for places in products]).T
        for places, own in zip(products, supports.T, strict=True):
            # A product holds all equilibria of its support, and so meets any face that has it.
            yield [places[0], *np.flatnonzero((own == plays.T).all(axis=1))]
            within = ~(plays[:, places].T @ ~supports)
            meets = ((plays[:, places] @ within) == supports).all(axis=0)
            yield [*places, *(products[at][0] for at in np.flatnonzero(meets))]
            checkpoint()
        budget = Budget(self._steps)
        with suppress(OverBudgetError):
            for sampled, among in self._sampled:
                yield from paths(sampled, among, self._found, budget).T


def _shares(mixture: Mixture, count: int) -> list[float]:
    weights = dict(mixture)
    return [weights.get(at, 0) / sum(weights.values()) for at in range(count)]


def _weights(shares: Floats) -> Mixture:
    """A share that is a simple fraction but for rounding becomes that fraction."""
    used = np.flatnonzero(shares).tolist()
    exact = [simple_fraction(p, 10_000, 1e-13) or Fraction(p) for p in shares[used].tolist()]
    return tuple(zip(used, lowest_terms(as_whole(exact)), strict=True))
