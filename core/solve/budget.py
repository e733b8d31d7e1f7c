"""Stopping a search that could go on too long."""

from core.jobs import checkpoint


class OverBudgetError(Exception):
    pass


class Budget:
    """A limit on arithmetic steps. Unlike one on time, it gives the same answer on any machine."""

    def __init__(self, steps: int, within: "Budget | None" = None) -> None:
        self._left, self._within = steps, within

    def spend(self, steps: int) -> None:
        checkpoint()
        if self._within:
            self._within.spend(steps)
        self._left -= steps
        if self._left < 0:
            raise OverBudgetError
