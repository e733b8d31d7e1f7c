"""A played experiment as plain values. Everything that happened in it follows from them."""

import hashlib
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Annotated, Self

from core.errors import InputError
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.rules.registry import RULES
from core.rules.rule import Rule
from core.settings import about, checked, one_of
from core.simulate.population import MatchingName
from core.teaching.play.conditions import (
    BOTS_RULES,
    MATCHINGS,
    MAX_NUMBERS,
    STRANGERS_A_ROLE,
    Conditions,
    Counts,
    check_playable,
    is_choice,
    most_plays,
    movers,
    numbers_asked,
)

MAX_PERIODS = 1000
HUMAN_SLOT = 0


@dataclass(frozen=True, kw_only=True)
class Setup(Conditions):
    roles: tuple[int, ...] = (0,)  # the human's players, from 0
    rule: Annotated[
        str | None,
        one_of(
            "Bots follow",
            "The bots' rule. Its parameters are those set in the Paths view when you start.",
            BOTS_RULES,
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
            "Whom you meet. Among strangers there are three matches.",
            MATCHINGS,
        ),
    ] = "strangers"
    periods: Annotated[int, about("Periods", "The paper's short run had 50.", 1, MAX_PERIODS)] = 50

    @property
    def subjects(self) -> int:
        """In each role, or the matches of a game of numbers. The human is the first."""
        return STRANGERS_A_ROLE if self.matching == "strangers" else 1

    def sets(self, game: AnyGame) -> list[int]:
        """The information sets at which the human chooses."""
        return [at for at, infoset in enumerate(game.infosets) if infoset.player in self.roles]

    def has_bots(self, game: AnyGame) -> bool:
        return self.subjects * game.seats_a_role > 1 or len(self.sets(game)) < len(game.infosets)

    def fitted_to(self, game: AnyGame) -> Self:
        """Without the roles that this game lacks."""
        able = movers(game)
        return replace(self, roles=tuple([p for p in able if p in self.roles] or able[:1]))

    def check(self, game: AnyGame) -> None:
        checked(self)
        check_playable(game)
        if self != self.fitted_to(game):
            raise InputError("The session names a role that has no move in this game.")
        numbers = numbers_asked(game, self.sets(game))
        if most_plays(game) > 1 and numbers > MAX_NUMBERS:
            raise InputError(
                f"You would have to type {numbers} numbers a period, and the limit is "
                f"{MAX_NUMBERS}. Take fewer roles, or another one."
            )
        RULES[self.bots_rule].check_runs_on(game)


@dataclass(frozen=True)
class Session:
    """It keeps the conditions that it began under, so that no later edit rewrites its history."""

    setup: Setup
    game: str  # a fingerprint
    settings: tuple[tuple[str, float], ...] = ()  # of the bots' rule
    choices: tuple[Counts, ...] = ()

    @classmethod
    def begin(
        cls, game: AnyGame, setup: Setup, settings: tuple[tuple[str, float], ...] = ()
    ) -> Self:
        setup.check(game)
        return cls(setup, fingerprint(game), settings)

    @property
    def bots_rule(self) -> Rule:
        return RULES[self.setup.bots_rule](dict(self.settings))

    @property
    def is_over(self) -> bool:
        return len(self.choices) >= self.setup.periods

    @property
    def shows_bots(self) -> bool:
        return self.is_over or not self.setup.hidden

    def is_of(self, game: AnyGame) -> bool:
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

    def check(self, game: AnyGame) -> None:
        if not self.is_of(game):
            raise InputError("This session was played in another game, or with other payoffs.")
        self.setup.check(game)
        for parameter in RULES[self.setup.bots_rule].parameters:
            value = dict(self.settings).get(parameter.name, parameter.default)
            if not parameter.low <= value <= parameter.high:
                raise InputError(f"The bots' {parameter.name}, {value:g}, is outside its range.")
        sets, plays = self.setup.sets(game), most_plays(game)
        for period, counts in enumerate(self.choices, 1):
            if not is_choice(game, sets, counts, plays):
                fault = f"does not share out {plays} plays" if plays > 1 else "is not one number"
                raise InputError(f"The choice in period {period} {fault}.")


@lru_cache(maxsize=8)
def fingerprint(game: AnyGame) -> str:
    """Of all that play depends on: the moves, chance and the payoffs, but not the titles."""
    if not isinstance(game, Game):
        parameters = sorted((name, float(value)) for name, value in game.parameters)
        return _digest((game.player_count, game.formula.text, parameters, game.row_names))
    sets = [(infoset.player, infoset.names) for infoset in game.infosets]
    nodes = [(n.children, n.infoset, [str(m.probability) for m in n.chance]) for n in game.nodes]
    payoffs = [list(map(str, leaf)) for leaf in game.leaf_payoffs]
    return _digest((sets, nodes, payoffs))


def _digest(parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
