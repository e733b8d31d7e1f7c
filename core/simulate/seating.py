"""Where everyone sits in some periods, worked out at once so that the period loop only looks up."""

from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.simulate.feedback import Block


class Seating:
    """Its arrays have the periods on their first axis."""

    def __init__(self, cells: Ints, blocks: list[Block], place: Ints, slots: int) -> None:
        """`cells` is from `seat_cells`, and `place` gives each action's row in the loop's order."""
        self.cells, self._blocks, self._place, self._slots = cells, blocks, place, slots
        by_subject = _seats_by_subject(cells, slots)
        self.by_block = [by_subject.take(block.rows, 1) for block in blocks]
        self.all_met = by_subject.min(axis=(1, 2)) >= 0

    @cached_property
    def seated(self) -> Ints:
        """`cells`, in the loop's order."""
        rows, slot = np.divmod(self.cells, self._slots)
        return self._place[rows] * self._slots + slot

    def known(self, imposed: Floats) -> dict[int, list[Floats]]:
        """What is played in each block, in the periods where nobody in a match is free."""
        free, seats = np.isnan(imposed), self.cells.reshape(len(imposed), -1)
        open_seats = np.take_along_axis(free.reshape(len(imposed), -1), seats, 1) & (seats >= 0)
        choices = np.where(free, 0.0, imposed)
        played = [choices.take(block.rows, 1)[..., None] for block in self._blocks]
        closed = np.flatnonzero(~open_seats.any(axis=1)).tolist()
        return {now: [block[now] for block in played] for now in closed}


def _seats_by_subject(cells: Ints, slots: int) -> Ints:
    """The inverse of `cells`: shape (periods, actions, slots), and -1 for those left out."""
    periods, actions, matches = cells.shape
    sat = np.full((periods, actions * slots + 1), -1)  # unused matches land in the extra
    np.put_along_axis(sat, cells.reshape(periods, -1), np.arange(actions * matches), axis=1)
    return sat[:, :-1].reshape(periods, actions, slots)
