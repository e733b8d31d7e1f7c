"""Each student's own run of the rule: a start that nobody else has, and that is fair on paper."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np

from core.arrays import Floats
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.rules.rule import Rule
from core.simulate.engine import Engine
from core.simulate.paths import engine_for
from core.simulate.population import Population
from core.simulate.randomness import MAX_SEED
from core.teaching.by_hand.tracing import Turn, turn_of
from core.teaching.homework.rounding import Rounding
from core.teaching.homework.starts import (
    grains_for,
    keeps_single_numbers,
    round_start,
    single_numbers,
    with_few_numbers,
)

_PLACES = (3, 4, 5, 6)  # of an answer
_SPARE_DECIMALS = (1, 2, 4)
_CLEAR = 0.002  # so far a draw stays from the edge between two actions
_DRAWS_A_GRAIN, _MOST_TRIES = 40, 8


@dataclass(frozen=True, eq=False)
class Run:
    game: AnyGame
    rule: Rule
    people: Population
    seed: int  # of the draws
    periods: int

    @cached_property
    def engine(self) -> Engine:
        return engine_for(self.game, self.rule, self.people, self.seed, 1)

    @property
    def has_single_numbers(self) -> bool:
        return self.people.mode == "each"

    @cached_property
    def movers(self) -> list[tuple[int, int]]:
        """Each information set with a choice, and a slot. Only numbers have several slots."""
        sets = [at for at, rows in enumerate(self.game.rows) if len(rows) > 1]
        return [(at, slot) for at in sets for slot in range(self.engine.slots)]

    @cached_property
    def turns(self) -> list[list[Turn]]:
        """For each period, and each of the movers."""
        turns, at = [], self.engine.first
        for period in range(self.periods):
            played = next(self.engine.run(period + 1, at))
            turns.append([turn_of(self.engine, at, played, *mover) for mover in self.movers])
            at = played.after
        return turns

    @cached_property
    def path(self) -> Floats:
        """Shape (periods + 1, actions, slots)."""
        return self._path_of(self.engine)

    def _path_of(self, engine: Engine) -> Floats:
        return np.concatenate([stretch.play[..., 0] for stretch in engine.run(self.periods + 1)])

    @cached_property
    def change(self) -> float:
        return float(np.abs(self.path - self.path[0]).max())

    @property
    def places(self) -> int:
        """The decimals of an answer: enough that the start is not a right one."""
        shows = (places for places in _PLACES if self.change >= 5 / 10**places)
        return next(shows, _PLACES[0])

    @property
    def is_moving(self) -> bool:
        return self.change >= 5 / 10.0**self.places

    @cached_property
    def decimals(self) -> int | None:
        """To keep while working, so that the answers come out right. None if no few will do."""
        if self.rule.draws_actions and not self._has_clear_draws():
            return None
        for decimals in (self.places + spare for spare in _SPARE_DECIMALS):
            rough = engine_for(self.game, Rounding(self.rule, decimals), self.people, self.seed, 1)
            with np.errstate(all="ignore"):  # tiny propensities are rounded to 0
                if np.abs(self._path_of(rough) - self.path).max() < 0.25 / 10**self.places:
                    return decimals
        return None

    def _has_clear_draws(self) -> bool:
        edges = []
        for turns in self.turns:
            edges += [(turn.draw, turn.rule.play(turn.state).ravel()) for turn in turns]
            if isinstance(self.game, Game) and (luck := turns[0].luck) is not None:
                chances = (node.chance for node in self.game.nodes if node.chance)
                shares = (np.array([float(move.probability) for move in own]) for own in chances)
                edges += zip(luck, shares, strict=True)
        return all(np.abs(shares.cumsum() - draw).min() > _CLEAR for draw, shares in edges)

    @property
    def start(self) -> object:
        """Two sheets with an equal one begin alike."""
        return self.game.row_names, self.people.start, self.people.own_starts


def student_runs(game: AnyGame, rule: Rule, periods: int, seed: int) -> Iterator[Run]:
    """Without end. A student's run does not depend on how many come after."""
    taken: set[object] = set()
    for student in count():
        random, tried = np.random.default_rng((seed, student)), []
        for run in islice(_candidates(game, rule, periods, random, taken), _MOST_TRIES):
            tried.append(run)
            if run.is_moving and run.decimals:
                break
        run = max(tried, key=lambda run: (run.decimals is not None, run.is_moving))
        taken.add(run.start)
        yield run


def _candidates(
    game: AnyGame, rule: Rule, periods: int, random: np.random.Generator, taken: set[object]
) -> Iterator[Run]:
    """Those that are not taken, the roundest first. If there are none, one that is."""
    is_any_free = False
    for _ in range(_DRAWS_A_GRAIN if keeps_single_numbers(game, rule) else 0):
        run = Run(game, rule, single_numbers(game, random), 0, periods)
        if run.start not in taken and (run.path.max(axis=1) == 1).all():
            yield run
    for grain in grains_for(_part_of(game, random), rule):
        for _ in range(_DRAWS_A_GRAIN):
            part = _part_of(game, random)
            people = Population(tuple(round_start(part, grain, random).tolist()))
            run = Run(part, rule, people, int(random.integers(MAX_SEED)), periods)
            if run.start not in taken:
                is_any_free = True
                yield run
    if not is_any_free:
        yield run


def _part_of(game: AnyGame, random: np.random.Generator) -> AnyGame:
    return with_few_numbers(game, random) if isinstance(game, NumberGame) else game
