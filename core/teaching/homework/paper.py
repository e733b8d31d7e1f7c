"""What goes on a worksheet or its key, whatever it is printed with."""

from dataclasses import dataclass
from typing import Literal

from core.teaching.writing import Section


@dataclass(frozen=True)
class Text:
    """Only an equation has markup, and that is a rule's own."""

    text: str
    style: Literal["title", "heading", "subheading", "plain", "item", "note", "equation"] = "plain"


@dataclass(frozen=True)
class Cells:
    """A table. The first row is its head, and the first columns name the rows."""

    rows: tuple[tuple[str, ...], ...]
    names: int = 1
    to_fill: bool = False


@dataclass(frozen=True)
class Room:
    lines: int  # to write on


@dataclass(frozen=True)
class GamePicture:
    """The tree or the payoff table."""


Block = Text | Cells | Room | GamePicture | Section


@dataclass(frozen=True)
class Exercise:
    title: str
    question: tuple[Block, ...]
    answer: tuple[Block, ...]
    working: tuple[Block, ...] = ()
    narrowed: str = ""  # why it asks for less than it might, for the lecturer


@dataclass(frozen=True)
class Paper:
    """It begins on a new page."""

    foot: str
    blocks: tuple[Block, ...]
