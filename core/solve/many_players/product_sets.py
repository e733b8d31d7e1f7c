"""Every equilibrium of a small game of three or more players, if linear equations are enough.

For each choice of supports, the conditions on a player are multilinear in the others' mixtures.
In a tree, most are a positive factor times a linear condition on one other player. Those cut that
player's polytope, which may make further ones linear. If none is left over, the equilibria with
these supports are a product of polytopes, however degenerate the game.
"""

from dataclasses import replace
from functools import partial, reduce
from itertools import combinations, product
from math import prod

import numpy as np

from core.game.tree import NO_MOVE
from core.solve.budget import Budget, OverBudgetError
from core.solve.components import Component
from core.solve.corners import complete_list, in_order
from core.solve.patches import Patch, blends
from core.solve.polytopes import Vector, extreme_rays
from core.solve.strategic_form import Mixture, Mixtures, StrategicForm, Table

MAX_SUPPORTS = 10_000
_MAX_STEPS = 20_000_000
_STEPS_PER_CONDITION = 1000
_STEPS_PER_CORNER = 2000

_Supports = tuple[tuple[int, ...], ...]  # each mover's strategies in use
Product = tuple[frozenset[Mixture], ...]  # each mover's extreme mixtures


class NotLinearError(Exception):
    pass


def product_equilibria(form: StrategicForm) -> list[Component] | None:
    """With perfect recall and no trembles. None if a condition stays curved, or past the limits."""
    if _count_supports(form) > MAX_SUPPORTS:
        return None
    table, budget, found = form.tabulate(), Budget(_MAX_STEPS), {}
    try:
        for supports in product(*(_supports(form, axis) for axis in range(len(table)))):
            if solved := solve_support(table, supports, budget):
                budget.spend(_STEPS_PER_CORNER * prod(map(len, solved)))
                found[supports] = solved
        groups = _connected(found, budget)
    except (OverBudgetError, NotLinearError):
        return None
    corners = [sorted({corner for each in group for corner in product(*each)}) for group in groups]
    listed = complete_list(form, corners, partial(_uses_every_best_reply, table))
    patches = (partial(product_patches, form, group) for group in groups)
    sets = [replace(own, list_patches=each) for own, each in zip(listed, patches, strict=True)]
    return in_order(form.game, sets)


def _uses_every_best_reply(table: Table, group: list[Mixtures]) -> bool:
    """An isolated equilibrium that does is the one root of linear equations, and so regular."""
    weights = [
        np.array([[dict(own).get(at, 0) for at in range(count)]], dtype=object)
        for own, count in zip(group[0], table.shape[1:], strict=True)
    ]
    for axis, payoffs in enumerate(table):
        paid = _at_rays(
            np.moveaxis(payoffs, axis, -1), weights[:axis] + weights[axis + 1 :]
        ).ravel()
        if (paid == paid.max()).sum() > len({at for each in group for at, _ in each[axis]}):
            return False
    return True


def _count_supports(form: StrategicForm) -> int:
    game, before = form.game, form.before
    ways = dict.fromkeys([NO_MOVE, *range(game.action_count)], 1)
    for at, rows in reversed(list(enumerate(game.rows))):
        ways[before[at]] *= min(prod(1 + ways[row] for row in rows) - 1, MAX_SUPPORTS + 1)
    return ways[NO_MOVE]


def _supports(form: StrategicForm, axis: int) -> list[tuple[int, ...]]:
    """Those of behaviour strategies. The largest come first, being likeliest to stay curved."""
    game, before = form.game, form.before
    used = [{NO_MOVE}]
    for at in form.sets_of(axis):
        rows = game.rows[at]
        some = [set(own) for size in range(len(rows), 0, -1) for own in combinations(rows, size)]
        used = [own | more for own in used for more in (some if before[at] in own else [set()])]
    strategies = list(enumerate(form.strategies[axis]))
    return [tuple(at for at, plan in strategies if own.issuperset(plan)) for own in used]


def solve_support(table: Table, supports: _Supports, budget: Budget) -> Product | None:
    """The closure of the equilibria that use just these strategies."""
    waiting = []  # what a strategy loses against one in use, and whether that must be 0
    for axis, own in enumerate(supports):
        among = [range(table.shape[1 + axis]) if at == axis else s for at, s in enumerate(supports)]
        paid = table[axis][np.ix_(*among)]
        losses = np.moveaxis(paid.take([own[0]], axis) - paid, axis, 0)
        budget.spend(losses.size)
        flat = losses.reshape(len(losses), -1)
        loses, gains = (flat > 0).any(axis=1), (flat < 0).any(axis=1)
        if (gains & ~loses).any() or (loses & ~gains)[list(own)].any():
            return None
        waiting += [(axis, losses[at], at in own) for at in np.flatnonzero(gains)]
    equal: list[list[Vector]] = [[] for _ in supports]
    at_least: list[list[Vector]] = [[] for _ in supports]
    rays = [_pure(len(own)) for own in supports]
    while waiting:
        left = []
        for axis, loss, is_used in waiting:
            others = [at for at in range(len(supports)) if at != axis]
            size = prod(max(rays[at].shape) for at in others) * max(loss.shape)
            budget.spend(_STEPS_PER_CONDITION + size)
            values = _at_rays(loss, [rays[at] for at in others])
            if (values < 0).all() or (is_used and (values > 0).all()):
                return None
            if not (values != 0 if is_used else values < 0).any():
                continue
            if (linear := _linear(loss, values, [rays[at] for at in others])) is None:
                left.append((axis, loss, is_used))
                continue
            cut = others[linear[0]]
            (equal if is_used else at_least)[cut].append(linear[1])
            kept = extreme_rays(len(supports[cut]), equal[cut], at_least[cut], budget)
            rays[cut] = np.array(kept, dtype=object)
            if not _uses_all(rays[cut]):
                return None
        if len(left) == len(waiting):
            raise NotLinearError
        waiting = left
    return tuple(
        frozenset(tuple((at, w) for at, w in zip(own, ray, strict=True) if w) for ray in each)
        for own, each in zip(supports, rays, strict=True)
    )


def _pure(count: int) -> Table:
    return np.eye(count, dtype=int).astype(object)


def _uses_all(rays: Table) -> bool:
    return len(rays) > 0 and bool((rays != 0).any(axis=0).all())


def _at_rays(loss: Table, rays: list[Table]) -> Table:
    return reduce(lambda so_far, own: np.tensordot(so_far, own, (0, 1)), rays, loss)


def _linear(loss: Table, values: Table, rays: list[Table]) -> tuple[int, Vector] | None:
    """The one mover on whom the loss's sign depends, and a linear function with that sign."""
    typical = [_typical_ray(values, axis, own) for axis, own in enumerate(rays)]
    varied = [axis for axis, ray in enumerate(typical) if ray is None] or [0]
    if len(varied) > 1:
        return None
    held = [own[[ray or 0]] for own, ray in zip(rays, typical, strict=True)]
    held[varied[0]] = _pure(loss.shape[varied[0]])
    return varied[0], tuple(_at_rays(loss, held).flat)


def _typical_ray(values: Table, axis: int, rays: Table) -> int | None:
    """One that gives the same signs as every mixture which uses all of the mover's support."""
    slices = np.moveaxis(values, axis, 0).reshape(len(rays), -1)
    ray, place = np.argwhere(slices != 0)[0]
    factors = slices[:, place] * slices[ray, place]
    in_proportion = (np.outer(factors, slices[ray]) == slices * slices[ray, place] ** 2).all()
    if in_proportion and (factors >= 0).all() and not _uses_all(rays[factors == 0]):
        return int(ray)
    return None


def _connected(found: dict[_Supports, Product], budget: Budget) -> list[list[Product]]:
    """Two products touch if one has a face that uses just the other's supports."""
    budget.spend(10 * len(found) ** 2)
    groups: list[list[_Supports]] = []
    for supports in sorted(found, key=lambda each: sum(map(len, each))):
        touched = [
            group
            for group in groups
            if any(all(map(_has_face, found[supports], smaller)) for smaller in group)
        ]
        groups = [group for group in groups if group not in touched]
        groups.append([supports, *(each for group in touched for each in group)])
        budget.spend(len(found))
    return [[found[supports] for supports in group] for group in groups]


def _has_face(mixtures: frozenset[Mixture], support: tuple[int, ...]) -> bool:
    used = ({at for at, _ in mixture} for mixture in mixtures)
    return set().union(*(own for own in used if own.issubset(support))) == set(support)


def product_patches(form: StrategicForm, group: list[Product]) -> list[Patch]:
    keys = {(axis, own) for each in group for axis, hull in enumerate(each) for own in hull}
    behaviours = {key: form.behaviour(*key) for key in keys}
    largest = [
        each
        for each in group
        if not any(each != other and all(map(frozenset.issubset, each, other)) for other in group)
    ]
    return list(blends(form.game, largest, behaviours))
