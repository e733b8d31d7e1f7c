"""The matches of a game of numbers, whose players all have one role.

The others differ from subject to subject, so to the engine each subject has a match of their own.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.game.formula.values import NumberValues
from core.game.ties import ValueKind
from core.simulate.feedback import Block, Matches
from core.simulate.matching import Matching
from core.simulate.randomness import Purpose, Seed, uniforms


@dataclass(frozen=True)
class Pool:
    """With a seed, all are matched anew in each period. Without one they stay together."""

    players: int
    matches: int
    seed: Seed | None = None

    def seats(self, periods: range) -> Ints:
        slots = self.players * self.matches
        if self.seed is None:
            order = np.tile(np.arange(slots), (len(periods), 1))
        else:
            order = np.argsort(uniforms(self.seed, Purpose.MATCHING, periods, (slots,)))
        return order.reshape(len(periods), self.players, self.matches)


@dataclass(frozen=True, eq=False)
class Crowds:
    members: Matching  # with a seat for each player, or with one seat that stands for them all
    slots: int
    # With one seat, the first slot of each group in which everyone meets everyone.
    edges: tuple[int, ...] = ()
    # Their mixtures are slow to evaluate, and a fit asks for the same recorded periods many times.
    _known: dict[int, "CrowdMatches"] = field(default_factory=dict, init=False, repr=False)

    def seats(self, periods: range) -> Ints:
        members = self.members.seats(periods).reshape(len(periods), -1)
        own = np.full((len(periods), self.slots + 1), -1)  # unused matches land in the extra
        np.put_along_axis(own, members, members, axis=1)
        return own[:, None, :-1]

    def matches(self, values: NumberValues, period: int, play: Floats) -> "CrowdMatches":
        if self is ALIKE:  # seating one slot would take a quarter of the period's time
            return CrowdMatches(values, play, _ONE_SEAT, play)
        (members,) = self.members.seats(range(period, period + 1))
        members = members[:, members[0] >= 0]
        if not self.edges:
            return CrowdMatches(values, play, members, play)
        if (known := self._known.get(period)) and np.array_equal(known.play, play):
            return known
        matches = CrowdMatches(values, play, members, _mean_of_others(play, members[0], self.edges))
        if play.shape[2] == 1:
            self._known[period] = matches
        return matches


@dataclass(frozen=True, eq=False, kw_only=True)
class KnownCases(Crowds):
    """Each subject met a recorded case of the others' statistic, such as their total."""

    cases: Ints  # (periods, slots)

    def matches(self, values: NumberValues, period: int, play: Floats) -> "CrowdMatches":
        return _CaseMatches(values, play, self.cases[period])


def _mean_of_others(play: Floats, present: Ints, edges: tuple[int, ...]) -> Floats:
    own, is_there = np.zeros(play.shape), np.zeros(play.shape[1])
    own[:, present], is_there[present] = play[:, present], 1.0
    group = np.searchsorted(edges, np.arange(len(is_there)), side="right") - 1
    others = np.add.reduceat(own, edges, axis=1)[:, group] - own
    heads = np.add.reduceat(is_there, edges)[group] - is_there
    return np.maximum(others, 0.0) / np.maximum(heads, 1.0)[:, None]


ALIKE = Crowds(Pool(1, 1), 1)  # players who start alike and draw nothing stay alike
_ONE_SEAT = np.zeros((1, 1), np.intp)


class CrowdMatches(Matches):
    def __init__(self, values: NumberValues, play: Floats, members: Ints, others: Floats) -> None:
        """`play` is (numbers, slots, runs), and `members` the slots in each match.

        In matches of one seat, all whom a subject meets play that subject's column of `others`.
        """
        super().__init__(values, play, None)
        self._others = others
        self._numbers, self.play, self.members = values, play, members

    def _by_slot(self, by_seat: Floats) -> Floats:
        by_slot = np.zeros(self.play.shape)
        by_slot[:, self.members] = by_seat
        return by_slot

    @cached_property
    def _worth(self) -> Floats:
        if len(self.members) == 1:
            return self._against(self._others.reshape(len(self.play), -1))
        seated = self.play[:, self.members]
        worth = self._numbers.in_matches(seated.reshape(*seated.shape[:2], -1))
        return self._by_slot(worth.reshape(seated.shape))

    def _against(self, mixtures: Floats) -> Floats:
        """Those who chose alike meet the same mixture, which in a crowd saves nearly all work."""
        if mixtures.shape[1] <= len(mixtures):
            return self._numbers.conditional(mixtures)
        digest = np.sin(np.arange(1, len(mixtures) + 1) ** 2) @ mixtures
        _, first, place = np.unique(digest, return_index=True, return_inverse=True)
        return self._numbers.conditional(mixtures[:, first])[:, place]

    def values(self, kind: ValueKind) -> Floats:
        return self._worth.reshape(-1, self._runs)

    def payoffs(self) -> Floats:
        paid: Floats = np.add.reduce(self.play * self._worth.reshape(self.play.shape))
        return paid

    def others(self, block: Block, player: Ints, match: Ints) -> Floats:
        """Nobody has a seat to be known by, so a subject sees the shares of the others' numbers."""
        shares = self._others
        if len(self.members) > 1:
            seated = self.play[:, self.members].astype(float)
            others = seated.sum(axis=1, keepdims=True) - seated
            shares = self._by_slot(others / (len(self.members) - 1))
        seen: Floats = shares.take(match[0], axis=1)
        return seen


class _CaseMatches(CrowdMatches):
    def __init__(self, values: NumberValues, play: Floats, cases: Ints) -> None:
        met = np.equal.outer(range(len(play)), cases).astype(float)  # of two, a case is a number
        super().__init__(values, play, _ONE_SEAT, np.broadcast_to(met[..., None], play.shape))
        self._cases = cases

    @cached_property
    def _worth(self) -> Floats:
        return np.broadcast_to(self._numbers.table[:, self._cases, None], self.play.shape)

    def others(self, block: Block, player: Ints, match: Ints) -> Floats:
        if self._numbers.players > 2:
            raise InputError(
                "This rule needs each of the others' numbers, and the data has only "
                f"{self._numbers.statistic.name}."
            )
        return super().others(block, player, match)
