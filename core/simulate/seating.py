"""Where everyone sits in some periods, worked out at once so that the period loop only looks up."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.game.batched import Values
from core.simulate.feedback import Block, Seats


class Round(NamedTuple):
    seated: Ints  # (actions, matches), into the population in the loop's order
    seats: list[Seats]  # of each block
    all_met: bool


class Seating:
    """Its arrays have the periods on their first axis."""

    def __init__(
        self,
        periods: range,
        cells: Ints,
        values: Values,
        blocks: list[Block],
        place: Ints,
        slots: int,
    ) -> None:
        """`cells` is from `seat_cells`, and `place` gives each action's row in the loop's order."""
        self.periods, self._values, self._blocks = periods, values, blocks
        self.cells = np.broadcast_to(cells, (len(periods), *cells.shape[1:]))
        self._seated = place[cells // slots] * slots + cells % slots
        by_subject = _seats_by_subject(cells, slots)
        self._where_sat = [by_subject.take(block.rows, 1) for block in blocks]
        self._all_met = np.min([sat.min(axis=(1, 2, 3)) for sat in self._where_sat], 0) >= 0

    def rounds(self, span: range) -> Iterator[Round]:
        """`span` counts from the first of these periods."""
        if len(self._seated) == 1:
            return repeat(self._round(0), len(span))
        return map(self._round, span)

    def _round(self, now: int) -> Round:
        seats = [
            Seats(self._values, block, sat[now], self.cells.shape[2])
            for block, sat in zip(self._blocks, self._where_sat, strict=True)
        ]
        return Round(self._seated[now], seats, bool(self._all_met[now]))

    def known(self, imposed: Floats) -> list[list[Floats] | None]:
        """For each period, what is played in each block, or None if anyone in a match is free."""
        own = imposed[self.periods.start : self.periods.stop]
        free, seats = np.isnan(own), self.cells.reshape(len(own), -1)
        open_seats = np.take_along_axis(free.reshape(len(own), -1), seats, 1) & (seats >= 0)
        played = [np.where(free, 0.0, own).take(block.rows, 1)[..., None] for block in self._blocks]
        return [
            None if is_open else [block[now] for block in played]
            for now, is_open in enumerate(open_seats.any(axis=1).tolist())
        ]


def _seats_by_subject(cells: Ints, slots: int) -> Ints:
    """The inverse of `cells`: shape (periods, actions, slots), and -1 for those left out."""
    periods, actions, matches = cells.shape
    sat = np.full((periods, actions * slots + 1), -1)  # unused matches land in the extra
    np.put_along_axis(sat, cells.reshape(periods, -1), np.arange(actions * matches), axis=1)
    return sat[:, :-1].reshape(periods, actions, slots)
