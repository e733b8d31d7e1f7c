"""Who plays in a simulation, where they start and how they meet."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from core.arrays import Floats
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.rules.registry import KIND_RULES
from core.settings import about, one_of
from core.simulate.crowds import Crowds, Pool
from core.simulate.matching import Matching, Partners, Strangers
from core.simulate.mixed_population import MAX_OTHERS, Learners, deal_kinds
from core.simulate.randomness import Purpose, Seed, uniforms

MAX_SUBJECTS, MAX_SLOTS = 1000, 10_000
Profile = tuple[float, ...]
StartMode = Literal["common", "each", "spread"]
MatchingName = Literal["strangers", "partners"]
Rematching = Annotated[
    MatchingName,
    one_of(
        "Matching",
        "Strangers are matched anew each period; partners stay together.",
        {"strangers": "Strangers", "partners": "Partners"},
    ),
]
Subjects = Annotated[
    int, about("Subjects", "How many subjects play each role.", 1, MAX_SUBJECTS, "per role")
]
Spread = Annotated[
    float, about("Spread", "The weight of a random strategy in each subject's start.", 0, 1)
]
Slot = Annotated[int, Meta(ge=0, le=MAX_SUBJECTS - 1)]


@dataclass(frozen=True)
class Population:
    start: Profile
    mode: StartMode = "common"
    own_starts: tuple[Profile, ...] = ()  # for "each"; further subjects take `start`
    spread: Spread = 0.5  # for "spread"
    subjects: Subjects = 1
    matching: Rematching = "strangers"
    others: Annotated[tuple[Learners, ...], Meta(max_length=MAX_OTHERS)] = ()

    def draws_with(self, rule: str) -> bool:
        """Whether anyone may draw their actions, if that is the population's rule."""
        names = rule, *(own.rule for own in self.others)
        return any(KIND_RULES[name].draws_actions for name in names)

    def own_start(self, slot: int) -> Profile:
        return self.own_starts[slot] if slot < len(self.own_starts) else self.start

    def slots(self, game: ActionSets) -> int:
        """In a game of numbers, `subjects` counts the matches."""
        if (slots := self.subjects * game.seats_a_role) > MAX_SLOTS:
            raise InputError(f"These are {slots:,} subjects, over the limit of {MAX_SLOTS:,}.")
        return slots

    def stays_alike(self, rule: str) -> bool:
        """Whether the subjects of a symmetric game always play the same."""
        starts_alike = self.mode == "common" or (self.mode == "spread" and not self.spread)
        return starts_alike and not self.others and not self.draws_with(rule)

    def starts(self, game: ActionSets, seed: Seed) -> Floats:
        """Shape (actions, slots)."""
        starts = self._by_mode(game, seed)
        for kind, own in enumerate(self.others, 1):
            if own.start:
                kinds = deal_kinds(game, self.others, starts.shape[1])[list(game.row_player)]
                starts = np.where(kinds == kind, np.array(own.start)[:, None], starts)
        return starts

    def others_in(self, game: ActionSets) -> tuple[Learners, ...]:
        """Those who can play that game."""
        able = (own for own in self.others if not KIND_RULES[own.rule].why_not(game))
        return tuple(own for own in able if (own.player or 0) < len(game.players))

    def _by_mode(self, game: ActionSets, seed: Seed) -> Floats:
        slots = self.slots(game)
        if self.mode == "each":
            return np.array([self.own_start(slot) for slot in range(slots)]).T
        common: Floats = np.tile(np.array(self.start)[:, None], slots)
        if self.mode == "common":
            return common
        return common + self.spread * (random_strategies(game, slots, seed) - common)

    def matches(self, game: ActionSets, seed: Seed) -> Matching:
        stay = self.matching == "partners" or self.subjects == 1
        if game.seats_a_role > 1:
            pool = Pool(game.seats_a_role, self.subjects, None if stay else seed)
            return Crowds(pool, self.slots(game))
        if stay:
            return Partners(len(game.players), self.subjects)
        return Strangers(len(game.players), self.subjects, seed)


def random_strategies(game: ActionSets, subjects: int, seed: Seed) -> Floats:
    """Uniform over each set's mixtures. Adding a subject leaves the others as they were."""
    weights = -np.log1p(-uniforms(seed, Purpose.START, range(subjects), (game.action_count,)).T)
    strategies = np.empty_like(weights)
    for rows, infoset in zip(game.rows, game.infosets, strict=True):
        strategies[[rows[at] for at in infoset.by_name]] = weights[rows] / weights[rows].sum(axis=0)
    return strategies
