"""How the user has laid the tree out."""

from dataclasses import dataclass, replace
from typing import Self

from core.settings import Share


@dataclass(frozen=True)
class Arrangement:
    places: tuple[tuple[int, Share, Share], ...] = ()  # a node, then x and y from 0 to 1
    folded: tuple[int, ...] = ()
    upright: bool = False  # drawn as the library's shapes are, whatever the game

    def with_place(self, node: int, x: float, y: float) -> Self:
        others = (place for place in self.places if place[0] != node)
        x, y = (round(min(max(at, 0.0), 1.0), 4) for at in (x, y))
        return replace(self, places=tuple(sorted((*others, (node, x, y)))))

    def with_fold_toggled(self, node: int) -> Self:
        return replace(self, folded=tuple(sorted({node} ^ set(self.folded))))
