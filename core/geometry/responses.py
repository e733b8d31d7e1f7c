"""The best-response curves of two players with one choice between two actions each. All is exact.

Axis 0 is the first player's probability of their counted action, and axis 1 the second's.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.tree import Game
from core.game.words import number_text
from core.geometry.space import Space, space_of
from core.solve.payoff_matrix import cell_of

Span = tuple[Fraction, Fraction]  # from and to
Box = tuple[Span, Span]  # on each axis: a point, a segment or the whole square
_ZERO, _ONE = Fraction(0), Fraction(1)
_ANY: Span = (_ZERO, _ONE)


@dataclass(frozen=True)
class Curve:
    axis: int
    # What the other action and the counted one pay, each against the opponent at 0 and at 1.
    payoffs: tuple[Span, Span]

    @property
    def gains(self) -> Span:
        """Of the counted action over the other, against the opponent at 0 and at 1."""
        other, counted = self.payoffs
        return counted[0] - other[0], counted[1] - other[1]

    @property
    def threshold(self) -> Fraction | None:
        """The opponent's probability at which the player is indifferent, if there is just one."""
        low, high = self.gains
        return low / (low - high) if low != high and low * high <= 0 else None

    @property
    def boxes(self) -> list[Box]:
        """Together they are the curve, in the order of the opponent's probability."""
        if not any(self.gains):
            return [(_ANY, _ANY)]
        first, last = ((_ONE, _ONE) if gain > 0 else (_ZERO, _ZERO) for gain in self.gains)
        parts = [(first, _ANY)]
        if (at := self.threshold) is not None:
            parts = [(_ANY, (at, at))]
            if at > 0:
                parts.insert(0, (first, (_ZERO, at)))
            if at < 1:
                parts.append((last, (at, _ONE)))
        return [(other, own) if self.axis else (own, other) for own, other in parts]

    def values(self, opponent: float) -> Floats:
        """What the other action and the counted one pay against that probability."""
        values: Floats = np.array(self.payoffs, float) @ [1 - opponent, opponent]
        return values

    def best(self, opponent: float) -> tuple[int, ...]:
        """Against that probability: 0 for the other action, and 1 for the counted one."""
        low, high = self.gains
        gain = low + (high - low) * Fraction(opponent)
        if not gain or (self.threshold is not None and opponent == float(self.threshold)):
            return 0, 1
        return (int(gain > 0),)


@dataclass(frozen=True)
class Responses:
    space: Space
    curves: tuple[Curve, ...]

    @property
    def equilibria(self) -> list[Box]:
        """Where the curves meet. No box lies within another."""
        met = {_overlap(*pair) for pair in product(*(curve.boxes for curve in self.curves))}
        boxes = sorted(box for box in met if box)
        return [a for a in boxes if not any(a != b and _overlap(a, b) == a for b in boxes)]

    def mover(self, axis: int) -> int:
        return self.space.game.row_player[self.space.rows[axis]]

    def sentence(self, axis: int) -> str:
        """The curve in words."""
        curve, names = self.curves[axis], self.space.game.player_names
        player, opponent = names[self.mover(axis)], names[self.mover(1 - axis)]
        own, theirs, at = self.space.actions(axis), self.space.actions(1 - axis), curve.threshold
        if not any(curve.gains):
            return f"{player} is always indifferent."
        best = own[sum(curve.gains) > 0]
        if at is None:
            return f"{player} always prefers {best}."
        if at in _ANY:
            sure = theirs[int(at)]
            return f"{player} prefers {best}, but is indifferent if {opponent} always plays {sure}."
        below, above = (own[gain > 0] for gain in curve.gains)
        return (
            f"{player} prefers {above} if {opponent} plays {theirs[1]} over "
            f"{number_text(at)} of the time, and {below} if less."
        )


def _overlap(first: Box, second: Box) -> Box | None:
    x, y = ((max(a[0], b[0]), min(a[1], b[1])) for a, b in zip(first, second, strict=True))
    return (x, y) if x[0] <= x[1] and y[0] <= y[1] else None


def outline(box: Box) -> Floats:
    """Shape (2, n): a point, the ends of a segment, or the way round the square."""
    (left, right), (low, high) = box
    corners = list(dict.fromkeys([(left, low), (right, low), (right, high), (left, high)]))
    return np.array(corners if len(corners) < 4 else [*corners, corners[0]], float).T


def box_text(box: Box) -> str:
    """Such as "(2/3, 1/3)" and "(0, 1/2 to 1)"."""
    spans = (" to ".join(map(number_text, dict.fromkeys(span))) for span in box)
    return f"({', '.join(spans)})"


def why_no_curves(game: Game) -> str:
    choices = [infoset for infoset in game.infosets if len(infoset.actions) > 1]
    players = len({infoset.player for infoset in choices})
    if (most := max((len(infoset.actions) for infoset in choices), default=0)) > 2:
        has = f"a choice between {most:,} actions"
    elif players != 2:
        has = {0: "no choice", 1: "only one player who chooses"}.get(players, f"{players} players")
    elif len(choices) > 2:
        has = f"{len(choices):,} choices"
    elif game.is_absent_minded:
        has = "a choice that can come up twice in one play"
    else:
        return ""
    return (
        "Best-response curves need two players who each choose once between two actions. "
        f"This game has {has}."
    )


def best_responses(game: Game, counts: str | None) -> Responses:
    """By the payoff in the whole game, so a player whose move is never reached is indifferent."""
    if why := why_no_curves(game):
        raise InputError(why)
    space = space_of(game, counts)
    forced = tuple(rows.start for rows in game.rows if len(rows) == 1)
    actions = list(zip(space.others, space.rows, strict=True))
    paid = {frozenset(cell): cell_of(game, [cell, forced])[1] for cell in product(*actions)}

    def against_each(row: int, theirs: tuple[int, int]) -> Span:
        low, high = (paid[frozenset((row, reply))][game.row_player[row]] for reply in theirs)
        return low, high

    curves = (
        Curve(axis, (against_each(other, actions[1 - axis]), against_each(row, actions[1 - axis])))
        for axis, (other, row) in enumerate(actions)
    )
    return Responses(space, tuple(curves))
