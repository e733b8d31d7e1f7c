"""The lowest loss under several weightings of the groups, each found from several starts."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import product

import numpy as np

from core.arrays import Floats
from core.fitting.descents import pattern_search, quasi_newton
from core.fitting.dimensions import ANCHOR
from core.fitting.losses import Loss
from core.jobs import checkpoint

_SMOOTH_SCREEN = 16  # points for each dimension
_GRID = {1: 65, 2: 17, 3: 9}  # points along a side, by the number of dimensions
_APART = 0.2  # two starts, in the cube
_USUAL_ROUNDS = 20


class Search:
    """It keeps every point that it has evaluated."""

    def __init__(self, loss: Loss) -> None:
        self.loss, self._size = loss, len(loss.dimensions)
        self._anchor = loss.dimensions.index(ANCHOR) if ANCHOR in loss.dimensions else None
        self._known: dict[bytes, tuple[Floats, Floats]] = {}

    @property
    def seen(self) -> tuple[Floats, Floats]:
        """The points, and their losses by group."""
        points, losses = zip(*self._known.values(), strict=True)
        return np.array(points).T, np.array(losses).T

    def evaluate(self, points: Floats) -> Floats:
        keys = [values.tobytes() for values in self.loss.values(points).T]
        new = {key: at for at, key in enumerate(keys) if key not in self._known}
        if new:
            fresh = points[:, list(new.values())]
            losses = self.loss(fresh)
            self._known.update(zip(new, zip(fresh.T, losses.T, strict=True), strict=True))
        return np.array([self._known[key][1] for key in keys]).T

    def minimise(self, weights: Floats, starts: int, short: bool = False) -> Floats:
        """The best point for each row of weights. A group with no weight has no say in it.

        A `short` search starts from the best points seen, after searches for similar weights.
        """
        screen = self.seen[0] if short else self.screen()
        heights = (weights / (weights @ self.loss.sizes)[:, None]) @ self.evaluate(screen)
        firsts = [self._starts(screen, own, starts) if self._size else [] for own in heights]
        return self.descend(weights, screen[:, heights.argmin(axis=1)], firsts, short)

    def descend(
        self,
        weights: Floats,
        known: Floats,
        starts: Sequence[Sequence[Floats]],
        short: bool = False,
    ) -> Floats:
        """For each row of weights, its `known` point or a better one downhill from its starts."""
        weights = weights / (weights @ self.loss.sizes)[:, None]
        best, lowest = known.copy(), (weights * self.evaluate(known).T).sum(axis=1)
        descend = quasi_newton if self.loss.is_smooth else pattern_search
        with ExitStack() as stack:
            going = [
                (row, descent, next(descent))
                for row, own in enumerate(starts)
                for start in own
                for descent in [stack.enter_context(closing(descend(start, short)))]
            ]
            rounds = 0
            while going:
                checkpoint(rounds / (rounds + _USUAL_ROUNDS / 2))
                rounds += 1
                losses = self.evaluate(np.concatenate([points for *_, points in going], axis=1))
                asking, going = going, []
                for row, descent, points in asking:
                    asked, losses = np.hsplit(losses, [points.shape[1]])
                    own = weights[row] @ asked
                    if own.min() < lowest[row]:
                        best[:, row], lowest[row] = points[:, own.argmin()], own.min()
                    try:
                        going.append((row, descent, descent.send(own)))
                    except StopIteration:
                        continue
        return best

    def screen(self) -> Floats:
        """Where the starts are picked from. It does not depend on the data."""
        if self._size < 2 or not self.loss.is_smooth:
            few = [dimension.screened for dimension in self.loss.dimensions]
            side = np.linspace(0, 1, _GRID.get(few.count(()) + any(few), 5)).tolist()
            return np.array(list(product(*(own or side for own in few)))).T
        count = _SMOOTH_SCREEN * self._size
        # A Latin hypercube: each side is covered evenly.
        order = np.random.default_rng(0).random((self._size, count)).argsort(axis=1)
        points: Floats = (order + 0.5) / count
        if self._anchor is not None:
            points[self._anchor, points[self._anchor] < 0.4] = 0.0
        return points

    def _starts(self, screen: Floats, heights: Floats, count: int) -> list[Floats]:
        """Half have no anchor. A strong one makes any setting look good, so it wins a screen."""
        if self._anchor is None:
            return _spread_starts(screen, heights, count)
        plain = screen[self._anchor] == 0
        return [
            start
            for some in (plain, ~plain)
            for start in _spread_starts(screen[:, some], heights[some], max(count // 2, 1))
        ]


def _spread_starts(screen: Floats, heights: Floats, count: int) -> list[Floats]:
    starts: list[Floats] = []
    for point in screen.T[np.argsort(heights, kind="stable")]:
        if len(starts) == count:
            break
        if all(np.abs(point - other).max() >= _APART for other in starts):
            starts.append(point)
    return starts
