"""Simulating a population and summing it up period by period."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from core.arrays import Bools, Floats, ratio, read_only
from core.errors import InputError
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import checkpoint
from core.rules.registry import RULES
from core.rules.rule import Rule
from core.simulate.crowds import ALIKE
from core.simulate.engine import Checkpoint, Engine, Intervention, Stretch
from core.simulate.mixed_population import ByKind, deal_kinds, population_title, titles_with_counts
from core.simulate.population import Population

Measure = Literal["probabilities", "payoffs", "outcomes"]
BAND = (0.1, 0.9)
_MAX_NUMBERS = 60_000_000
_MAX_SUBJECT_NUMBERS = 2_000_000
_MAX_CHECKPOINT_NUMBERS = 1_000_000


@dataclass(frozen=True)
class Simulation:
    game: AnyGame
    rules: tuple[str, ...]
    settings: tuple[tuple[str, float], ...]
    population: Population
    periods: int
    seed: int
    runs: int  # of a rule that draws its actions
    interventions: tuple[Intervention, ...] = ()


@dataclass(frozen=True, eq=False)
class Curves:
    """Arrays of shape (series, periods so far)."""

    mean: Floats
    band: tuple[Floats, Floats] | None = None  # the quantiles `BAND` over runs
    subjects: Floats | None = None  # (series, subjects, periods so far), if they are few


@dataclass(frozen=True, eq=False)
class Paths:
    rule: str
    title: str  # the rule's, or that of a mix
    runs: int
    length: int  # the periods computed so far
    curves: dict[Measure, Curves]
    checkpoints: tuple[Checkpoint, ...] = ()  # a few, to get to any period quickly
    kinds: "tuple[Paths, ...]" = ()  # of a mixed population; NaN for a role that has none of one


@dataclass(frozen=True, eq=False)
class Simulated:
    simulation: Simulation
    paths: tuple[Paths, ...]  # one for each rule


def engine_for(game: AnyGame, rule: Rule, population: Population, seed: int, runs: int) -> Engine:
    if isinstance(game, NumberGame) and population.stays_alike(rule.name):
        return Engine(game, rule, np.array(population.start)[:, None], ALIKE, seed=(seed,))
    starts, matching = population.starts(game, (seed,)), population.matches(game, (seed,))
    if others := population.others:
        rules = [rule, *(own.made() for own in others)]
        for own in rules:
            own.check_runs_on(game)
        rule = ByKind(rules, deal_kinds(game, others, starts.shape[1]))
    return Engine(
        game, rule, starts, matching, runs=runs if rule.draws_actions else 1, seed=(seed,)
    )


def measures_of(game: Game, profiles: Floats) -> dict[Measure, Floats]:
    outcomes = evaluator(game).outcomes(profiles)
    return {
        "probabilities": profiles,
        "payoffs": game.payoff_table @ outcomes,
        "outcomes": outcomes,
    }


def simulate_paths(simulation: Simulation) -> Iterator[Simulated]:
    """The rules advance together, so that their panels grow side by side."""
    recorders = [_Recorder(simulation, name) for name in simulation.rules]
    numbers = sum(record.size for recorder in recorders for record in recorder.records.values())
    if numbers > _MAX_NUMBERS:
        raise InputError(
            f"These paths would hold {numbers:,} numbers, over the limit of {_MAX_NUMBERS:,}. "
            "Use fewer periods or rules."
        )
    while (behind := min(recorders, key=lambda r: r.length)).length < simulation.periods:
        behind.advance()
        done = sum(recorder.length for recorder in recorders) / len(recorders) / simulation.periods
        checkpoint(done)
        yield Simulated(simulation, tuple(r.so_far() for r in recorders))


class _Recorder:
    """Its records have a first axis for the whole population, and then each kind in a mix."""

    def __init__(self, simulation: Simulation, rule: str) -> None:
        self.game = game = simulation.game
        self.length, others = 0, simulation.population.others
        learner = RULES[rule](dict(simulation.settings))
        engine = engine_for(game, learner, simulation.population, simulation.seed, simulation.runs)
        self.runs, self.kinds = engine.runs, kinds_of(engine)
        self.names = [(rule, population_title(rule, others))]
        if isinstance(engine.rule, ByKind):
            titles = titles_with_counts(game, rule, others, engine.slots)
            self.names += [(own.name, titles[kind]) for kind, own in engine.rule.rules.items()]
        self.stretches = engine.run_with(simulation.interventions, simulation.periods)
        self.checkpoints: tuple[Checkpoint, ...] = ()
        kept = min(200, _MAX_CHECKPOINT_NUMBERS // (game.action_count * engine.slots * self.runs))
        self.spacing = simulation.periods // (kept + 1) + 1
        outcomes = len(game.leaves) if isinstance(game, Game) else 1
        counts = (game.action_count, len(game.players), outcomes)
        layers = 3 if self.runs > 1 else 1  # the mean, then the band
        self.records: dict[Measure, Floats] = {
            measure: np.broadcast_to(0.0, (len(self.names), layers, count, simulation.periods))
            for measure, count in zip(get_args(Measure), counts, strict=True)
        }
        shape = (game.action_count, engine.slots, simulation.periods)
        few = engine.slots > 1 and self.runs == 1 and np.prod(shape) <= _MAX_SUBJECT_NUMBERS
        self.subjects: dict[Measure, Floats] = {"probabilities": np.empty(shape)} if few else {}
        if few and isinstance(game, NumberGame):
            self.subjects["outcomes"] = np.empty((1, *shape[1:]))

    def advance(self) -> None:
        if not self.length:  # only now, when the size has been checked
            self.records = {measure: np.empty(like.shape) for measure, like in self.records.items()}
        stretch = next(self.stretches)
        span = slice(stretch.periods.start, stretch.periods.stop)
        by_match = self._by_match(stretch)
        weights = [self._weights(stretch, members) for members in self.kinds]
        for measure, values in by_match.items():
            means = [values.mean(axis=1) if values.shape[1] > 1 else values[:, 0]]
            means += [weighted_mean(values, own[measure]) for own in weights]
            for record, by_run in zip(self.records[measure], means, strict=True):
                record[0, :, span] = by_run.mean(axis=2)
                if self.runs > 1:
                    record[1:, :, span] = _quantiles(by_run)
        if self.subjects:
            self.subjects["probabilities"][:, :, span] = stretch.play[..., 0].transpose(1, 2, 0)
        if "outcomes" in self.subjects:
            self.subjects["outcomes"][:, :, span] = by_match["outcomes"][..., 0]
        if span.stop // self.spacing > self.length // self.spacing:
            self.checkpoints += (stretch.after,)
        self.length = span.stop

    def _by_match(self, stretch: Stretch) -> dict[Measure, Floats]:
        """Each of shape (series, matches, periods, runs)."""
        periods, actions, slots, runs = stretch.play.shape
        if isinstance(self.game, NumberGame):  # each subject has a match, and a mean number
            shares, paid = stretch.play.transpose(1, 2, 0, 3), stretch.paid.swapaxes(0, 1)
            mean = np.einsum("a,aspr->spr", self.game.numbers, shares)
            return {"probabilities": shares, "payoffs": paid[None], "outcomes": mean[None]}
        matched = stretch.play
        if slots > 1:
            period = np.arange(periods)[:, None, None]
            matched = matched.reshape(periods, -1, runs)[period, stretch.cells]
        profiles = matched.transpose(1, 2, 0, 3).reshape(actions, -1)
        return {
            measure: values.reshape(-1, slots, periods, runs)
            for measure, values in measures_of(self.game, profiles).items()
        }

    def _weights(self, stretch: Stretch, members: Bools) -> dict[Measure, Floats]:
        """A kind's seats in each match. An outcome counts once for each of them."""
        by_action = members.ravel()[stretch.cells].transpose(1, 2, 0)[..., None].astype(float)
        by_player = np.zeros((len(self.game.players), *by_action.shape[1:]))
        by_player[list(self.game.row_player)] = by_action
        seats = by_player.sum(axis=0, keepdims=True)
        return {"probabilities": by_action, "payoffs": by_player, "outcomes": seats}

    def so_far(self) -> Paths:
        whole, *kinds = (
            Paths(rule, title, self.runs, self.length, self._curves(at))
            for at, (rule, title) in enumerate(self.names)
        )
        return replace(whole, checkpoints=self.checkpoints, kinds=tuple(kinds))

    def _curves(self, at: int) -> dict[Measure, Curves]:
        curves = {}
        for measure, record in self.records.items():
            mean, *band = read_only(record)[at, :, :, : self.length]
            own = None if at else self.subjects.get(measure)
            curves[measure] = Curves(
                mean,
                (band[0], band[1]) if band else None,
                None if own is None else read_only(own)[:, :, : self.length],
            )
        return curves


def kinds_of(engine: Engine) -> list[Bools]:
    """For each kind of a mixed population, its members: (actions, slots)."""
    if not isinstance(rule := engine.rule, ByKind):
        return []
    return [rule.kinds[list(engine.game.row_player)] == kind for kind in rule.rules]


def weighted_mean(values: Floats, weights: Floats) -> Floats:
    """Over the second axis. NaN where nothing has weight."""
    return ratio((values * weights).sum(axis=1), weights.sum(axis=1))


def _quantiles(by_run: Floats) -> Floats:
    """As `np.quantile`, which is several times slower than a sort on rows this short."""
    ordered = np.sort(by_run, axis=2)
    place = np.array(BAND) * (by_run.shape[2] - 1)
    below = place.astype(int)
    low, high = ordered[:, :, below], ordered[:, :, below + 1]
    quantiles: Floats = low + (place - below) * (high - low)
    return quantiles.transpose(2, 0, 1)
