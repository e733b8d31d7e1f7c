"""What every played experiment has, be it with one subject or with a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Annotated, Literal

import numpy as np

from core.data.choices import PLAYS_A_PERIOD
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.game.formula.surface import payoff_surface
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.rules.registry import PAPER_RULES, RULES
from core.settings import about, one_of
from core.simulate.randomness import Purpose, SeedNumber

Pay = Literal["average", "random"]
Counts = tuple[int, ...]  # for each action at each of a subject's sets, in a profile's order
MAX_CENTS, MAX_NUMBERS = 10_000, 12
STRANGERS_A_ROLE = 3  # as in the paper's groups of nine
BOTS_SPREAD = 0.8  # of the bots' starts, from uniform play toward a random strategy
BOTS_RULES = {None: "One of the paper's rules, by lot"} | {n: r.title for n, r in RULES.items()}
MATCHINGS = {
    "strangers": "Strangers: rematched each period",
    "partners": "Partners: the same in every period",
}
Cents = Annotated[int, about("Cents a point", "The paper paid €0.20 a point.", 0, MAX_CENTS)]
_MAX_OUTCOMES, _MAX_NODES = 32, 200


@dataclass(frozen=True, kw_only=True)
class Conditions:
    rule: Annotated[
        str | None, one_of("Bots follow", "The bots' rule, with its usual parameters.", BOTS_RULES)
    ] = None
    pay: Annotated[
        Pay,
        one_of(
            "Pay",
            "What a period earns.",
            {
                "average": f"Average of the {PLAYS_A_PERIOD} plays",
                "random": "Random: the sampled play",
            },
        ),
    ] = "average"
    cents: Cents = 20
    seed: SeedNumber = 0

    @property
    def bots_rule(self) -> str:
        if self.rule is not None:
            return self.rule
        random = np.random.default_rng([self.seed, Purpose.SAMPLE])
        return PAPER_RULES[int(random.integers(len(PAPER_RULES)))]

    def points(
        self, game: Game, player: int, histogram: Sequence[int | Fraction], sampled: int
    ) -> Fraction:
        """What a period earns. `histogram` has a count or a share for each leaf."""
        if self.pay == "random":
            return game.leaf_payoffs[sampled][player]
        pairs = zip(histogram, game.leaf_payoffs, strict=True)
        return sum((n * paid[player] for n, paid in pairs if n), Fraction(0)) / sum(histogram)


def usual_cents(game: AnyGame) -> int:
    """The paper's rate for a tree. With numbers, a period pays at most a euro, if a cent allows."""
    if isinstance(game, Game):
        return Conditions.cents
    try:
        most = np.abs(payoff_surface(game).payoffs).max()
    except InputError:  # said where the game is worked out
        return Conditions.cents
    return next((rate for rate in (Conditions.cents, 10, 5, 2) if rate * most <= 100), 1)


def movers(game: ActionSets) -> list[int]:
    return [player for player, owned in enumerate(game.player_infosets) if owned]


def by_set(game: ActionSets, sets: Sequence[int], counts: Counts) -> list[list[int]]:
    rest = iter(counts)
    return [list(islice(rest, len(game.rows[index]))) for index in sets]


def is_choice(game: ActionSets, sets: Sequence[int], counts: Counts, plays: int) -> bool:
    """Whether the counts share out all the plays at each of these sets."""
    return len(counts) == sum(len(game.rows[index]) for index in sets) and all(
        min(own) >= 0 and sum(own) == plays for own in by_set(game, sets, counts)
    )


def most_plays(game: AnyGame) -> int:
    """In a game of numbers, a period is one choice."""
    return PLAYS_A_PERIOD if isinstance(game, Game) else 1


def numbers_asked(game: ActionSets, sets: Sequence[int]) -> int:
    """One action at each set takes the rest."""
    return sum(len(game.rows[index]) - 1 for index in sets)


def check_playable(game: AnyGame) -> None:
    if not isinstance(game, Game):
        return
    if not game.infosets:
        raise InputError("No player has a move in this game, so there is no role to play.")
    if len(game.leaves) > _MAX_OUTCOMES or len(game.nodes) > _MAX_NODES:
        raise InputError(
            f"This game has {len(game.leaves):,} outcomes and {len(game.nodes):,} nodes, too "
            f"many for a subject's screen. Open one with at most {_MAX_OUTCOMES} outcomes and "
            f"{_MAX_NODES} nodes."
        )
