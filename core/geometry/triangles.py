"""A triangle for each choice between three actions: a corner is one action played for certain."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from core.arrays import Floats, read_only
from core.errors import InputError
from core.game.symmetry import is_symmetric
from core.game.tree import Game
from core.geometry.payoff_space import outline
from core.geometry.slices import Settings
from core.jobs import checkpoint
from core.rules.registry import RULES
from core.rules.steps import whole_steps
from core.simulate.basins import first_move
from core.solve.components import Component, Perfection
from core.solve.ladder import judged_equilibria

Pieces = tuple[Floats, ...]
MOST_TRIANGLES = 3
HEIGHT = 3**0.5 / 2  # the sides are 1 long
CORNERS = read_only(np.array([[0.5, 0, 1], [HEIGHT, 0, 0]]))  # top, left, right
# 78 mixtures inside the triangle, in whole hundredths so that a step rule need not round them.
_LATTICE = np.array([(a, b, 11 - a - b) for a in range(12) for b in range(12 - a)]).T * 0.08 + 0.04
_WHOLE_PERIODS, _LONGEST_JOIN = 2_500, 0.03
_MOST_ARROW_NODES = 1_000  # arrows follow the cursor, so the window waits for them


@dataclass(frozen=True)
class Triangles:
    """A point has three coordinates for each triangle: the probabilities of its actions."""

    game: Game
    sets: tuple[int, ...]

    @cached_property
    def rows(self) -> tuple[int, ...]:
        return tuple(row for index in self.sets for row in self.game.rows[index])

    @cached_property
    def is_symmetric(self) -> bool:
        return len(self.sets) > 1 and is_symmetric(self.game)

    def points(self, profiles: Floats) -> Floats:
        return profiles[list(self.rows)]

    def with_mixtures(self, profile: Floats, index: int, mixtures: Floats, alike: bool) -> Floats:
        """One profile for each of the mixtures, (3, n), at that set or, if `alike`, at all."""
        game, profiles = self.game, np.repeat(profile[:, None], mixtures.shape[1], axis=1)
        for each in self.sets if alike else (index,):
            profiles[game.rows_by_name[each]] = mixtures[list(game.infosets[index].by_name)]
        return profiles

    def plays_alike(self, profile: Floats) -> bool:
        """Whether the game is symmetric, and all have the same mixture."""
        mixtures = [profile[self.game.rows_by_name[index]] for index in self.sets]
        return self.is_symmetric and np.allclose(mixtures, mixtures[0], rtol=0, atol=1e-9)


@lru_cache(maxsize=4)
def triangles_of(game: Game) -> Triangles | None:
    sets = tuple(index for index, rows in enumerate(game.rows) if len(rows) == 3)
    return Triangles(game, sets) if 0 < len(sets) <= MOST_TRIANGLES else None


def mixture_at(x: float, y: float) -> Floats:
    """The inverse of `CORNERS @ mixture`. Outside the triangle some entries are negative."""
    return np.linalg.solve(np.vstack([CORNERS, np.ones(3)]), [x, y, 1.0]).astype(float)


def nearest_mixture(weights: Floats) -> Floats:
    """The triangle's nearest point to one whose coordinates sum to 1, in whole hundredths."""
    excess = (np.sort(weights)[::-1].cumsum() - 1) / np.arange(1, 4)
    return whole_steps(np.maximum(weights - excess.max(), 0), 100) / 100


def equilibrium_outlines(triangles: Triangles) -> tuple[list[tuple[Perfection, Pieces]], str]:
    """Of each set, with the reason why the list may be incomplete."""
    found = judged_equilibria(triangles.game)
    return [(each.perfect, _outlines(triangles, each)) for each in found.components], found.note


def _outlines(triangles: Triangles, component: Component) -> Pieces:
    """A point, a segment or a closed polygon in one triangle, with NaN for the others."""
    pieces = {}
    for patch, (place, index) in product(component.patches, enumerate(triangles.sets)):
        corners = patch.corners[triangles.game.rows[index]]
        if np.isnan(corners).any():  # the player's own earlier move leads elsewhere
            corners = np.eye(3)
        hull = outline(corners[1:])
        piece = np.full((len(triangles.rows), hull.shape[1]), np.nan)
        piece[3 * place : 3 * place + 3] = np.vstack([np.maximum(1 - hull.sum(axis=0), 0), hull])
        pieces[place, hull.round(9).tobytes()] = read_only(piece)
        checkpoint()
    return tuple(pieces.values())


@dataclass(frozen=True, eq=False)
class Arrows:
    """A rule's first move from each point of a lattice in one triangle."""

    at: Floats  # (actions, arrows): whole profiles, so with what the others are taken to play
    change: Floats  # from period 1 to period 2


def first_moves_in(
    triangles: Triangles, index: int, rule: str, settings: Settings, others: Floats, alike: bool
) -> Arrows:
    """The other choices are made as in the profile `others` or, if `alike`, as this one is."""
    game = triangles.game
    if len(game.nodes) > _MOST_ARROW_NODES:
        raise InputError(f"A game of over {_MOST_ARROW_NODES:,} nodes gets no arrows.")
    starts = triangles.with_mixtures(others, index, _LATTICE, alike)
    return Arrows(*first_move(game, RULES[rule](dict(settings)), starts))


def drawn_path(path: Floats) -> Floats:
    """From mixtures (3, periods) to a line in the plane, with NaN for a gap.

    Late periods are sampled. Only close samples are joined, or chords would cut across a cycle.
    """
    stride = max(-(-(path.shape[1] - _WHOLE_PERIODS) // _WHOLE_PERIODS), 1)
    early, late = CORNERS @ path[:, :_WHOLE_PERIODS], path[:, : _WHOLE_PERIODS - 1 : -stride]
    line = np.hstack([early, CORNERS @ late[:, ::-1]])
    steps = np.hypot(*np.diff(line, prepend=np.inf))
    is_gap = (steps > _LONGEST_JOIN) & (np.arange(len(steps)) >= _WHOLE_PERIODS) & (stride > 1)
    return np.insert(line[:, steps > 0], np.flatnonzero(is_gap[steps > 0]), np.nan, axis=1)


def running_means(path: Floats) -> Floats:
    """For each period along the last axis, the mean of the play until then."""
    means: Floats = path.cumsum(axis=-1) / np.arange(1, path.shape[-1] + 1)
    return means
