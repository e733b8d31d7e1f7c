"""The steps that can be undone and redone.

Not a `QUndoStack`: PySide never frees a command that was merged, so each move of a drag would keep
its game and its data for good.
"""

from collections import deque
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

State = TypeVar("State")


@dataclass(frozen=True, eq=False)
class Step(Generic[State]):
    name: str
    before: State
    after: State
    gesture: object  # steps of one gesture and name become one; None stands alone

    def goes_on_from(self, last: "Step[State]") -> bool:
        is_alike = self.gesture is not None and (self.gesture, self.name) == (
            last.gesture,
            last.name,
        )
        return is_alike and last.after == self.before


class History(Generic[State]):
    def __init__(self, most: int) -> None:
        self.done: deque[Step[State]] = deque(maxlen=most)
        self.undone: list[Step[State]] = []

    def count(self) -> int:
        return len(self.done) + len(self.undone)

    def add(self, step: Step[State]) -> None:
        self.undone.clear()
        if self.done and step.goes_on_from(self.done[-1]):
            step = replace(step, before=self.done.pop().before)
            if step.before == step.after:
                return
        self.done.append(step)

    def undo(self) -> State:
        self.undone.append(self.done.pop())
        return self.undone[-1].before

    def redo(self) -> State:
        self.done.append(self.undone.pop())
        return self.done[-1].after
