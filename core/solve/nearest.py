"""The equilibrium that is nearest to given play, or under which given choices are likeliest.

Every point of every listed set is a candidate. Where `Equilibria.complete` is false, a better one
may be missing from the list.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats, Ints
from core.game.tree import Game
from core.solve.components import Component
from core.solve.equilibria import Equilibria
from core.solve.patches import Patch

# From profiles (actions, batch), perhaps complex, to (batch,): a sum over rows, each of whose terms
# grows as its probability departs from the target's.
_Loss = Callable[[Floats], Floats]

_SAME = 1e-11  # in loss
_ALIKE = 1e-7  # two probabilities of a symmetric equilibrium
_LEAST_WEIGHT, _NUDGE = 1e-13, 1e-40
_SAMPLES, _STARTS = 64, 3
_PENALTIES = (1e1, 1e2, 1e3, 1e4, 1e4, 1e5)
_OPTIONS = {"ftol": 1e-15, "gtol": 1e-9, "maxiter": 300}


@dataclass(frozen=True, eq=False)
class Nearest:
    profile: Floats
    component: Component  # the set that it belongs to


def nearest(equilibria: Equilibria, play: Floats, same_as: Ints | None = None) -> Nearest | None:
    """By squared distance, summed over all actions of the sets where `play` is not NaN.

    With `same_as`, only equilibria in which each row equals that row count: the symmetric ones,
    for data without roles. None if the list has no such equilibrium.
    """
    known = ~np.isnan(play)
    target = np.where(known, play, equilibria.game.uniform())

    def loss(profiles: Floats) -> Floats:
        return known @ (profiles - target[:, None]) ** 2

    return _search(equilibria, target, loss, same_as)


def likeliest(
    equilibria: Equilibria, counts: Floats, noise: float, same_as: Ints | None = None
) -> Nearest | None:
    """For each action's count, when a share `noise` of play is uniform; 0 < `noise` < 1."""
    game = equilibria.game
    floor, shares = noise * game.uniform(), counts / (counts.sum() or 1.0)
    target, price = _best_without_equilibrium(game, shares, floor)

    def loss(profiles: Floats) -> Floats:
        # The first sum is the same for every profile. It makes each row's term least at the target.
        noisy = (1 - noise) * profiles + floor[:, None]
        total: Floats = price @ noisy - shares @ np.log(noisy)
        return total

    return _search(equilibria, (target - floor) / (1 - noise), loss, same_as)


def _best_without_equilibrium(game: Game, shares: Floats, floor: Floats) -> tuple[Floats, Floats]:
    """The likeliest profile above the floor, and each set's Lagrange multiplier."""
    best, price = game.uniform(), np.zeros(len(shares))
    for rows in game.rows:
        own, least = shares[rows], floor[rows.start]
        if own.any():
            falling = np.sort(own)[::-1]
            price[rows] = (falling.cumsum() / (1 - least * np.arange(len(own))[::-1])).max()
            best[rows] = np.maximum(own / price[rows], least)
    return best, price


def _search(
    equilibria: Equilibria, target: Floats, loss: _Loss, same_as: Ints | None
) -> Nearest | None:
    named = equilibria.game.name_order
    candidates = []
    for component in equilibria.components:
        for patch in component.patches:
            free = np.isnan(patch.corners).all(axis=1)
            low = np.where(free, 0.0, np.fmin.reduce(patch.corners, axis=1))
            high = np.where(free, 1.0, np.fmax.reduce(patch.corners, axis=1))
            if (
                same_as is None
                or (np.maximum(low, low[same_as]) <= np.minimum(high, high[same_as]) + _ALIKE).all()
            ):
                bound = float(loss(target.clip(low, high)[:, None])[0])
                candidates.append((bound, patch, component))
    found: list[tuple[float, Floats, Component]] = []
    least = np.inf
    for bound, patch, component in sorted(candidates, key=lambda each: each[0]):
        if bound > least + _SAME:
            break
        profile = _best_of(patch, target, loss, same_as, bound)
        if same_as is None or np.abs(profile - profile[same_as]).max() <= _ALIKE:
            found.append((float(loss(profile[:, None])[0]), profile, component))
            least = min(least, found[-1][0])
    # Among equals the actions' names decide, not the order of the file.
    equals = [Nearest(profile, own) for value, profile, own in found if value <= least + _SAME]
    return max(equals, key=lambda each: each.profile[named].round(6).tolist(), default=None)


def _best_of(
    patch: Patch, target: Floats, loss: _Loss, same_as: Ints | None, bound: float
) -> Floats:
    from scipy.optimize import minimize

    def filled(profiles: Floats) -> Floats:
        return np.where(np.isnan(profiles), target[:, None], profiles)

    if (at := patch.at) is None:
        return filled(patch.corners)[:, 0]
    ends, size = np.cumsum(patch.sizes)[:-1], sum(patch.sizes)
    mirror = np.arange(len(target)) if same_as is None else same_as

    def profiles_at(weights: Floats) -> Floats:
        return filled(at([own / own.sum(axis=0) for own in np.split(weights, ends)]))

    def cost(weights: Floats, penalty: float, pull: Floats) -> Floats:
        """The augmented Lagrangian, whose constraint is symmetry."""
        profiles = profiles_at(weights)
        gaps = profiles - profiles[mirror]
        total: Floats = loss(profiles) + pull @ gaps + penalty / 2 * (gaps**2).sum(axis=0)
        return total

    def with_slope(weights: Floats, penalty: float, pull: Floats) -> tuple[float, Floats]:
        """An imaginary step gives the slope without cancellation."""
        costs = cost(weights[:, None] + 1j * _NUDGE * np.eye(size), penalty, pull)
        return float(costs[0].real), costs.imag / _NUDGE

    # A patch need not be convex, so the descent starts from several places.
    samples = np.random.default_rng(0).uniform(0.2, 1, (size, _SAMPLES)) ** 4
    nothing, results = np.zeros(len(target)), []
    for weights in samples.T[np.argsort(cost(samples, _PENALTIES[0], nothing))[:_STARTS]]:
        pull = nothing
        for penalty in _PENALTIES:
            descent = partial(with_slope, penalty=penalty, pull=pull)
            bounds = [(_LEAST_WEIGHT, 1.0)] * size
            weights = minimize(
                descent, weights, jac=True, method="L-BFGS-B", bounds=bounds, options=_OPTIONS
            ).x
            profile = profiles_at(weights[:, None])[:, 0]
            if np.abs(gaps := profile - profile[mirror]).max() <= _ALIKE / 100:
                break
            pull = pull + penalty * gaps
        results.append(profile)
        if np.abs(gaps).max() <= _ALIKE and loss(profile[:, None])[0] <= bound + _SAME:
            break
    return min(results, key=lambda p: (np.abs(p - p[mirror]).max() > _ALIKE, loss(p[:, None])[0]))
