"""The connected parts of a graph."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def connected(items: Sequence[T], links: Iterable[Sequence[int]]) -> list[list[T]]:
    """Each link has the places of items that belong together. All keep their order."""
    part_of = [[at] for at in range(len(items))]
    for first, *others in links:
        for other in others:
            if part_of[other] is not part_of[first]:
                small, large = sorted((part_of[other], part_of[first]), key=len)
                large += small
                for at in small:
                    part_of[at] = large
    return [[items[at] for at in sorted(part)] for part in {id(p): p for p in part_of}.values()]
