"""The search for proofs about one set of equilibria, from the cheapest on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from core.arrays import Floats
from core.solve.budget import Budget
from core.solve.components import Component
from core.solve.dominance import never_perfect
from core.solve.equilibria import Equilibria
from core.solve.patches import Patch
from core.solve.polynomials import ZERO
from core.solve.refinement import candidates, words
from core.solve.refinement.evidence import Evidence, Level
from core.solve.refinement.narrowing import Box, narrowed
from core.solve.refinement.play import DOUBT, Play, equilibrium_play
from core.solve.refinement.points import examine, inner_point, passes_throughout
from core.solve.strategies import own_last_moves
from core.solve.subgames import has_perfect_information, subgame

_LEVELS = (Level.SUBGAME_PERFECT, Level.SEQUENTIAL, Level.PERFECT)
_MOST_PATCHES = 200
_MOST_STARTS = 60


class SetProofs:
    """For a game with perfect recall and no trembles. It adds to `evidence` as it goes."""

    def __init__(
        self, found: Equilibria, component: Component, evidence: Evidence, budget: Budget
    ) -> None:
        self.game, self.found, self.component = found.game, found, component
        self.evidence, self.budget = evidence, budget
        self.is_point = bool((component.low == component.high).all())
        self._part: Box = component.low, component.high  # holds the most refined points
        self._seen: set[tuple[object, ...]] = set()

    def run(self, solver: candidates.SubgameSolver) -> None:
        evidence = self.evidence
        first = self._play(np.array(evidence.example.profile))
        if self.is_point:
            if failed := examine(first, self._goal(), evidence):
                evidence.all_fail.add(failed)
            evidence.add_all_reach(evidence.some_reach)
        self._narrow([self._corners()])
        if self.is_point:
            return
        self._seek(self._quick_candidates(first))
        if not self._has_best_example() and self._patches:
            self._narrow([patch.corners for patch in self._patches])
        if evidence.some_reach < self._goal():
            self._compare_with_subgames(solver)
        self._seek(self._further_candidates(solver))
        self._settle_the_rest()

    def _play(self, point: Floats) -> Play:
        return equilibrium_play(self.game, point, self.budget)

    def _goal(self) -> Level:
        """The highest level that is not ruled out."""
        return max(level for level in Level if not self.evidence.none_reach(level))

    def _has_best_example(self) -> bool:
        example, goal = self.evidence.example, self._goal()
        return example.level == goal and (goal < Level.SEQUENTIAL or bool(example.trembles))

    @cached_property
    def _patches(self) -> list[Patch]:
        """All of them, or none if they are too many."""
        lister = self.component.list_patches
        patches = list(islice(lister(), _MOST_PATCHES + 1)) if lister else []
        return patches if len(patches) <= _MOST_PATCHES else []

    def _corners(self) -> Floats:
        """NaN where a player's own choices avoid a set, and leave it free."""
        game, corners = self.game, self.component.points.copy()
        leads = np.ones((game.action_count + 1, corners.shape[1]), dtype=bool)  # NO_MOVE is last
        varies = self.component.low < self.component.high
        for rows, last in zip(game.rows, own_last_moves(game), strict=True):
            leads[rows] = leads[last] & (corners[rows] > 0)
            if varies[rows].any():
                corners[rows] = np.where(leads[last], corners[rows], np.nan)
        return corners

    def _narrow(self, parts: list[Floats]) -> None:
        """Each part is given by its corners."""
        game, evidence, whole = self.game, self.evidence, (self.component.low, self.component.high)
        for level in _LEVELS:
            if evidence.verdict(level) in ("yes", "no"):
                continue
            dropped = (
                never_perfect(game, (ZERO,) * len(game.players)) if level == Level.PERFECT else ()
            )
            by_subgames = level == Level.SUBGAME_PERFECT
            tried = (narrowed(game, part, dropped, by_subgames, self.budget) for part in parts)
            boxes = [box for box in tried if box and not self._is_failing_point(box, level)]
            if not boxes:
                evidence.all_fail.add(level)
                return
            lows, highs = zip(*boxes, strict=True)
            self._part = np.min(lows, axis=0), np.max(highs, axis=0)
            if phrase := words.within_bounds(game, whole, self._part):
                evidence.some_fail[level] = phrase

    def _is_failing_point(self, box: Box, level: Level) -> bool:
        if self.is_point or (box[0] != box[1]).any():
            return False
        play = self._play(box[0])
        return examine(play, level, Evidence(self.evidence.example)) is not None

    def _compare_with_subgames(self, solver: candidates.SubgameSolver) -> None:
        """A point that passes a rung does so in each subgame, and so is in one of its sets."""
        parts = [patch.corners for patch in self._patches] or [self._corners()]
        lows = np.array([np.nan_to_num(own, nan=0).min(axis=1) for own in parts])
        highs = np.array([np.nan_to_num(own, nan=1).max(axis=1) for own in parts])
        first = self._play(np.array(self.evidence.example.profile))
        for root in candidates.avoided_subgames(first):
            part = subgame(self.game, root)
            if (
                has_perfect_information(part.game)
                or not (inner := solver(part.game)).found.complete
            ):
                continue
            low, high = lows[:, part.rows] - DOUBT, highs[:, part.rows] + DOUBT
            sets = zip(inner.found.components, inner.evidence, strict=True)
            met = [own for c, own in sets if ((low <= c.high) & (c.low <= high)).all(axis=1).any()]
            failed = (level for level in _LEVELS if all(own.none_reach(level) for own in met))
            self.evidence.all_fail.update(failed)

    def _starts(self) -> Iterator[Play]:
        """Points of the set: first those nearest to the narrowed part, and then the least mixed."""
        points = candidates.in_showing_order(self.game, self.component.points)
        low, high = self._part
        outside = np.abs(points - points.clip(low[:, None], high[:, None])).sum(axis=0)
        order = np.argsort(outside.round(9), kind="stable")
        yield from map(self._play, points.T[order[:_MOST_STARTS]])
        for patch in self._patches[:_MOST_STARTS]:
            yield self._play(inner_point(self.game, patch))

    def _quick_candidates(self, first: Play) -> Iterator[Play]:
        yield first
        for start in self._starts():
            yield start
            if self._belongs(better := candidates.with_best_choices(start), start):
                yield better

    def _further_candidates(self, solver: candidates.SubgameSolver) -> Iterator[Play]:
        starts: dict[object, Play] = {}  # one for each way to play on the path
        for start in self._starts():
            off_path = {row for at in start.off_path for row in self.game.rows[at]}
            key = tuple(None if row in off_path else p for row, p in enumerate(start.profile))
            starts.setdefault(key, start)
            for play in candidates.with_solved_subgames(start, solver):
                if self._belongs(better := candidates.with_best_choices(play), start):
                    yield better
        for start in starts.values():
            for play in candidates.with_pure_choices(start, self._part[1]):
                if self._belongs(play, start):
                    yield play

    def _belongs(self, play: Play, start: Play) -> bool:
        """Whether it is in the set, as `start` is."""
        point = np.array(play.profile, dtype=float)
        if play.profile in self._seen or not self.component.bounds_hold(point, DOUBT):
            return False
        if not play.is_nash():
            return False
        holders = (own for own in self.found.components if own.bounds_hold(point, DOUBT))
        if self.found.complete and len(list(holders)) == 1:
            return True
        # Between two equilibria that differ for one player only, all is equilibrium.
        for player in range(1, len(self.game.players)):
            moves = zip(self.game.row_player, play.profile, start.profile, strict=True)
            between = [new if own < player else old for own, new, old in moves]
            if not Play(self.game, between, self.budget, play.is_exact).is_nash():
                return False
        return True

    def _seek(self, plays: Iterator[Play]) -> None:
        while not self._has_best_example() and (play := next(plays, None)):
            if play.profile not in self._seen:
                self._seen.add(play.profile)
                examine(play, self._goal(), self.evidence)

    def _settle_the_rest(self) -> None:
        """Where some points pass, all do, or one is found that fails."""
        evidence = self.evidence
        for level in reversed(_LEVELS):
            if level > evidence.some_reach or evidence.verdict(level) == "yes":
                continue
            if evidence.part(level):
                continue
            patches = [] if evidence.not_all_reach(level) else self._patches
            if patches and all(
                passes_throughout(self.game, p, level, self.budget) for p in patches
            ):
                evidence.add_all_reach(level)
                return
            for start in self._starts():
                if examine(start, level, evidence):
                    break
