"""A population whose subjects follow different rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Annotated, Self

import numpy as np
from msgspec import Meta

from core.arrays import Bools, Floats, Ints
from core.errors import InputError, in_sentence, listed
from core.game.action_sets import ActionSets
from core.rules.registry import KIND_RULES
from core.rules.rule import Feedback, Rule, State
from core.settings import Index, about

MAX_OTHERS = 5


@dataclass(frozen=True)
class Learners:
    """Subjects who follow a rule of their own, in place of the population's."""

    rule: str
    count: Annotated[int, about("How many", "How many subjects follow this rule.", 1, 10_000)] = 1
    settings: tuple[tuple[str, float], ...] = ()
    player: Index | None = None  # None is so many of each role
    start: tuple[float, ...] = ()  # a profile, in place of the population's starts
    model: Annotated[str, Meta(max_length=60)] = ""  # the title of a fitted one that they stand for

    @property
    def title(self) -> str:
        return self.model or KIND_RULES[self.rule].title

    def made(self) -> Rule:
        return KIND_RULES[self.rule](dict(self.settings))

    def unfitted(self) -> Self:
        return replace(self, start=(), model="")


def deal_kinds(game: ActionSets, others: Sequence[Learners], slots: int) -> Ints:
    """Shape (players, slots): 0 for the population's rule, and n for the nth of `others`.

    Each role begins where the last one stopped, so that among partners a few spread over the
    matches, and do not only meet each other.
    """
    kinds, first = np.zeros((len(game.players), slots), np.intp), 0
    if any((own.player or 0) >= len(kinds) for own in others):
        raise InputError("The mixed population names a player who is not in this game.")
    for player, row in enumerate(kinds):
        counts = [own.count if own.player in (None, player) else 0 for own in others]
        if (total := sum(counts)) > slots:
            raise InputError(
                f"Other rules have {total:,} subjects of a role, and it has only {slots:,}. "
                "Use more subjects, or fewer of those."
            )
        row[(first + np.arange(total)) % slots] = np.repeat(np.arange(len(others)) + 1, counts)
        first += total
    return kinds


def titles_with_counts(
    game: ActionSets, rule: str, others: Sequence[Learners], slots: int
) -> list[str]:
    """For each number of `deal_kinds`, the rule and how many follow it."""
    names, titles = _titles(rule, others), []
    kinds = deal_kinds(game, others, slots)
    for kind, name in enumerate(names):
        number = f" {names[: kind + 1].count(name)}" if names.count(name) > 1 else ""
        titles.append(f"{name}{number} ({(kinds == kind).sum():,} of {kinds.size:,})")
    return titles


def population_title(rule: str, others: Sequence[Learners]) -> str:
    if not others:
        return KIND_RULES[rule].title
    titles = dict.fromkeys(_titles(rule, others))
    return f"Mix of {listed(list(map(in_sentence, titles)), most=len(titles))}"


def _titles(rule: str, others: Sequence[Learners]) -> list[str]:
    return [KIND_RULES[rule].title, *(own.title for own in others)]


def describe_learners(game: ActionSets, learners: Learners) -> str:
    rule = learners.made()
    who = " a role" if len(game.players) > 1 else ""
    if learners.player is not None:
        who = f" as {game.player_names[learners.player]}"
    return f"{learners.count:,}{who} by {rule.with_settings(in_sentence(learners.title))}"


class ByKind(Rule):
    """A rule made of rules. All of them learn from what was played, and a subject plays their own.

    The state holds the states of the rules in a row, and then each subject's kind.
    """

    def __init__(self, rules: Sequence[Rule], kinds: Ints) -> None:
        self.kinds, self.settings = kinds, {}
        self.rules = {int(kind): rules[kind] for kind in np.unique(kinds)}
        sizes = (len(rule.start(np.full((2, 1, 1, 1), 0.5))) for rule in self.rules.values())
        self._parts = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        self._drawing = [kind for kind, rule in self.rules.items() if rule.draws_actions]
        self.draws_actions = bool(self._drawing)  # type: ignore[misc]

    def _each(self, state: State) -> Iterator[tuple[Rule, State]]:
        return zip(self.rules.values(), (state[part] for part in self._parts), strict=True)

    def start_as(self, players: Ints, probabilities: Floats) -> State:
        return *self.start(probabilities), self.kinds[players[..., 0, 0], :, None].astype(float)

    def start(self, probabilities: Floats) -> State:
        return tuple(part for rule in self.rules.values() for part in rule.start(probabilities))

    def play(self, state: State) -> Floats:
        plays = [rule.play(own) for rule, own in self._each(state)]
        return np.select([state[-1] == kind for kind in self.rules], plays)

    def update(self, state: State, seen: Feedback) -> State:
        updated = (rule.update(own, seen) for rule, own in self._each(state))
        return sum(updated, ()) + state[-1:]

    def moved_to(self, state: State, probabilities: Floats) -> State:
        moved = (rule.moved_to(own, probabilities) for rule, own in self._each(state))
        return sum(moved, ()) + state[-1:]

    def acted(self, state: State, mixture: Floats, drawn: Bools) -> Floats:
        return np.where(np.isin(state[-1], self._drawing), drawn, mixture)

    def of_subject(self, state: State) -> tuple[Rule, State]:
        return list(self._each(state))[list(self.rules).index(int(state[-1].item()))]
