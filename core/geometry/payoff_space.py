"""What the payoff plot shows: the feasible set, its frontier, equilibria and observed play."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.analysis.measures import mean_outcomes
from core.analysis.observed import counts_of
from core.arrays import Floats, read_only
from core.data.experiment import Experiment, Group
from core.errors import InputError
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import checkpoint
from core.simulate.matching import home_rows
from core.solve.components import Perfection
from core.solve.ladder import judged_equilibria
from core.solve.pareto import efficient_faces, pure_payoffs

Pair = tuple[int, int]
MOST_SIDE_BY_SIDE = 4  # players
_MOST_NAMED = 40  # outcomes
_GRID = 60  # outcomes too many to name are drawn one to a cell of a grid this fine


@dataclass(frozen=True, eq=False)
class Plane:
    """Two players' payoffs. Every array is (2, points), and an outline ends where it begins."""

    pair: Pair
    outcomes: Floats
    names: tuple[str, ...]  # of the outcomes, unless they are too many
    feasible: Floats
    frontier: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Planes:
    game: Game
    planes: tuple[Plane, ...]
    note: str = ""  # why the frontier is missing


@dataclass(frozen=True, eq=False)
class EquilibriumPayoffs:
    # Each set's kind, and its points and lines as (players, n).
    sets: tuple[tuple[Perfection, tuple[Floats, ...]], ...]
    note: str = ""


@dataclass(frozen=True, eq=False)
class ObservedPayoffs:
    treatment: str
    payoffs: Floats  # (players,)
    outcomes: Floats
    play: Floats
    matched: bool  # False where some group's matches are unknown


def payoff_planes(game: Game, pair: Pair | None) -> Planes:
    if len(game.players) < 2:
        raise InputError("A payoff plot sets two players against each other. This game has one.")
    points, note = np.empty((len(game.players), 0)), ""
    efficient: tuple[Floats, ...] = ()
    try:
        points = pure_payoffs(game)
        efficient = efficient_faces(game)
    except InputError as refusal:
        note = str(refusal)
    planes = []
    players = range(min(len(game.players), MOST_SIDE_BY_SIDE))
    for across, up in [pair] if pair else combinations(players, 2):
        both = [across, up]
        frontier = tuple(outline(face[both]) for face in efficient)
        outcomes, names = _outcomes(game, game.payoff_table[both])
        planes.append(Plane((across, up), outcomes, names, outline(points[both]), frontier))
    return Planes(game, tuple(planes), note)


def _outcomes(game: Game, payoffs: Floats) -> tuple[Floats, tuple[str, ...]]:
    if len(game.leaves) <= _MOST_NAMED:
        return read_only(payoffs), game.leaf_names
    span = np.ptp(payoffs, axis=1, keepdims=True)
    cells = np.round(payoffs / np.where(span > 0, span, 1) * _GRID)
    return read_only(payoffs[:, np.unique(cells, axis=1, return_index=True)[1]]), ()


def outline(points: Floats) -> Floats:
    """The convex hull, by Andrew's monotone chain. Unlike Qhull it takes a line or a point."""
    ordered = np.unique(points, axis=1)
    hull: list[list[float]] = []
    for side in (ordered, ordered[:, ::-1]):
        chain: list[list[float]] = []
        for x, y in side.T.tolist():
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append([x, y])
        hull += chain[1:] if hull else chain
    return read_only(np.array(hull).reshape(-1, 2).T)


def equilibrium_payoffs(game: Game) -> EquilibriumPayoffs:
    found = judged_equilibria(game)
    sets = []
    for component in found.components:
        paid = tuple(read_only(evaluator(game).payoffs(piece)) for piece in component.pieces)
        sets.append((component.perfect, paid))
        checkpoint()
    note = "" if found.complete else "There may be further equilibria."
    return EquilibriumPayoffs(tuple(sets), note)


def observed_payoffs(experiment: Experiment) -> tuple[ObservedPayoffs, ...]:
    """For each treatment, the mean over its groups of what their matches could expect."""
    found = []
    for treatment in experiment.treatments:
        game = experiment.played_in(treatment).tree
        groups, means, matched = experiment.select(treatment), [], True
        for group in groups:
            outcomes = mean_outcomes(experiment, group)
            if np.isnan(outcomes[0]):
                play, matched = _mean_play(experiment, [group]), False
                outcomes = evaluator(game).outcomes(play[:, None])[:, 0]
            means.append(outcomes)
            checkpoint()
        mean = read_only(np.mean(means, axis=0))
        play = read_only(_mean_play(experiment, groups))
        found.append(ObservedPayoffs(treatment, game.payoff_table @ mean, mean, play, matched))
    return tuple(found)


def _mean_play(experiment: Experiment, groups: list[Group]) -> Floats:
    game = experiment.game
    counts = np.sum(list(map(counts_of, groups)), axis=0)[home_rows(game, experiment.one_role)]
    shares = game.shares(counts)
    return np.where(np.isnan(shares), game.uniform(), shares)
