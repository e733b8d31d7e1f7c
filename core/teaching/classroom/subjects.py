"""A student or a bot, and what they did and saw."""

from dataclasses import dataclass, field
from fractions import Fraction

from core.teaching.classroom.events import Seat
from core.teaching.play.conditions import Counts

Choices = tuple[tuple[int, Counts], ...]  # of those who met, each with their player


@dataclass(frozen=True, slots=True)
class Turn:
    period: int
    counts: Counts
    who: str
    match: int  # from 1; 0 with everyone against everyone
    met: Choices  # the subject's own among them
    histogram: tuple[int, ...] | tuple[Fraction, ...]  # counts in a match, or else shares
    sampled: int
    points: Fraction
    case: int = 0  # in a game of numbers, of the others' statistic


@dataclass(slots=True)
class Subject:
    label: str
    is_bot: bool = False
    digest: str = ""
    name: str = ""
    seat: Seat | None = None
    player: int = 0  # once they have a seat
    first: int = 1  # the period from which they play
    removed: bool = False
    present: bool = True
    missed: int = 0  # the periods that waited for them in vain, since their last choice
    changes: int = 0  # of their choice in the open period
    earned: Fraction = Fraction(0)  # by their own choices
    turns: list[Turn] = field(default_factory=list)

    @property
    def group(self) -> int:
        assert self.seat is not None
        return self.seat.group
