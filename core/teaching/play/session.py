"""A played experiment as plain values. Everything that happened in it follows from them."""

import hashlib
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Annotated, Literal, Self

import numpy as np

from core.data.choices import PLAYS_A_PERIOD
from core.errors import InputError, quoted
from core.game.tree import Game
from core.rules.registry import PAPER_RULES, RULES
from core.settings import about, checked, one_of
from core.simulate.population import MatchingName
from core.simulate.randomness import Purpose, SeedNumber

Pay = Literal["average", "random"]
Counts = tuple[int, ...]  # for each action at each of the human's sets, in a profile's order
MAX_PERIODS, MAX_CENTS = 1000, 10_000
_MAX_OUTCOMES, _MAX_NODES, _MAX_NUMBERS = 32, 200, 12
_STRANGERS_A_ROLE = 3


@dataclass(frozen=True, kw_only=True)
class Setup:
    roles: tuple[int, ...] = (0,)  # the human's players, from 0
    rule: Annotated[
        str | None,
        one_of(
            "Bots follow",
            "The bots' rule. Its parameters are those set in the Paths view when you start.",
            {None: "One of the paper's rules, by lot"}
            | {n: rule.title for n, rule in RULES.items()},
        ),
    ] = None
    hidden: Annotated[
        bool,
        one_of(
            "Bots' choices",
            "When you see the bots' rule and what they chose. The paper's subjects never did.",
            {True: "Hidden until the end", False: "Shown each period"},
        ),
    ] = True
    matching: Annotated[
        MatchingName,
        one_of(
            "Matching",
            "Whom you meet. Among strangers there are three subjects in each role.",
            {
                "strangers": "Strangers: rematched each period",
                "partners": "Partners: the same in every period",
            },
        ),
    ] = "strangers"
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
    cents: Annotated[int, about("Cents a point", "The paper paid €0.20 a point.", 0, MAX_CENTS)] = (
        20
    )
    periods: Annotated[int, about("Periods", "The paper's short run had 50.", 1, MAX_PERIODS)] = 50
    seed: SeedNumber = 0

    @property
    def subjects(self) -> int:
        """In each role. The human is the first."""
        return _STRANGERS_A_ROLE if self.matching == "strangers" else 1

    @property
    def bots_rule(self) -> str:
        if self.rule is not None:
            return self.rule
        random = np.random.default_rng([self.seed, Purpose.SAMPLE])
        return PAPER_RULES[int(random.integers(len(PAPER_RULES)))]

    def sets(self, game: Game) -> list[int]:
        """The information sets at which the human chooses."""
        return [at for at, infoset in enumerate(game.infosets) if infoset.player in self.roles]

    def has_bots(self, game: Game) -> bool:
        return self.subjects > 1 or len(self.sets(game)) < len(game.infosets)

    def fitted_to(self, game: Game) -> Self:
        """Without the roles that this game lacks."""
        able = movers(game)
        return replace(self, roles=tuple([p for p in able if p in self.roles] or able[:1]))

    def check(self, game: Game) -> None:
        if not game.infosets:
            raise InputError("No player has a move in this game, so there is no role to play.")
        if len(game.leaves) > _MAX_OUTCOMES or len(game.nodes) > _MAX_NODES:
            raise InputError(
                f"This game has {len(game.leaves):,} outcomes and {len(game.nodes):,} nodes, too "
                f"many for a subject's screen. Open one with at most {_MAX_OUTCOMES} outcomes and "
                f"{_MAX_NODES} nodes."
            )
        if self != self.fitted_to(game):
            raise InputError("The session names a role that has no move in this game.")
        numbers = sum(len(game.rows[at]) - 1 for at in self.sets(game))
        if numbers > _MAX_NUMBERS:
            raise InputError(
                f"You would have to type {numbers} numbers a period, and the limit is "
                f"{_MAX_NUMBERS}. Take fewer roles, or another one."
            )
        if self.bots_rule not in RULES:
            raise InputError(f"The bots' rule, {quoted(self.bots_rule)}, is not known.")
        checked(self)


@dataclass(frozen=True)
class Session:
    """It keeps the conditions that it began under, so that no later edit rewrites its history."""

    setup: Setup
    game: str  # a fingerprint
    settings: tuple[tuple[str, float], ...] = ()  # of the bots' rule
    choices: tuple[Counts, ...] = ()

    @classmethod
    def begin(cls, game: Game, setup: Setup, settings: tuple[tuple[str, float], ...] = ()) -> Self:
        setup.check(game)
        return cls(setup, fingerprint(game), settings)

    @property
    def is_over(self) -> bool:
        return len(self.choices) >= self.setup.periods

    @property
    def shows_bots(self) -> bool:
        return self.is_over or not self.setup.hidden

    def is_of(self, game: Game) -> bool:
        return self.game == fingerprint(game)

    def with_choice(self, counts: Counts) -> Self:
        return replace(self, choices=(*self.choices, counts))

    def ended(self) -> Self:
        return replace(self, setup=replace(self.setup, periods=len(self.choices)))

    def periods_shared(self, other: "Session") -> int:
        """How many periods are the same in both."""
        setup = replace(self.setup, periods=other.setup.periods)
        if replace(self, setup=setup, choices=other.choices) != other:
            return 0
        pairs = zip(self.choices, other.choices, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def check(self, game: Game) -> None:
        if not self.is_of(game):
            raise InputError("This session was played in another game, or with other payoffs.")
        self.setup.check(game)
        for parameter in RULES[self.setup.bots_rule].parameters:
            value = dict(self.settings).get(parameter.name, parameter.default)
            if not parameter.low <= value <= parameter.high:
                raise InputError(f"The bots' {parameter.name}, {value:g}, is outside its range.")
        sizes = [len(game.rows[at]) for at in self.setup.sets(game)]
        starts = np.cumsum([0, *sizes[:-1]])
        for period, counts in enumerate(self.choices, 1):
            whole = len(counts) == sum(sizes) and all(0 <= n <= PLAYS_A_PERIOD for n in counts)
            if not whole or (np.add.reduceat(counts, starts) != PLAYS_A_PERIOD).any():
                raise InputError(
                    f"The choice in period {period} does not share out {PLAYS_A_PERIOD} plays."
                )


def movers(game: Game) -> list[int]:
    return [player for player, owned in enumerate(game.player_infosets) if owned]


@lru_cache(maxsize=8)
def fingerprint(game: Game) -> str:
    """Of all that play depends on: the moves, chance and the payoffs, but not the titles."""
    sets = [(infoset.player, infoset.names) for infoset in game.infosets]
    nodes = [(n.children, n.infoset, [str(m.probability) for m in n.chance]) for n in game.nodes]
    payoffs = [list(map(str, leaf)) for leaf in game.leaf_payoffs]
    return hashlib.sha256(ascii((sets, nodes, payoffs)).encode()).hexdigest()[:16]
