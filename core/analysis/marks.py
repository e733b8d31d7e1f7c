"""Where a game's equilibrium sets lie on each scale that paths are drawn on."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from core.arrays import Floats
from core.game.tree import Game
from core.jobs import checkpoint
from core.simulate.paths import Measure, measures_of
from core.solve.equilibria import Equilibria, search_equilibria
from core.solve.ladder import Ladder, rank_equilibria

_KINDS = {"yes": "Perfect", "no": "Imperfect", "partly": "Partly perfect"}
MEANINGS = {
    "Perfect": "survives rare mistakes",
    "Partly perfect": "a part survives rare mistakes",
    "Imperfect": "rare mistakes undo it",
    "Nash": "may or may not survive rare mistakes",
}


@dataclass(frozen=True, eq=False)
class Mark:
    kind: str  # just "Nash" where perfection is undecided
    spans: dict[Measure, tuple[Floats, Floats]]  # each series' least and greatest value in the set
    example: tuple[float, ...]  # the set's most refined profile
    ladder: Ladder

    @property
    def is_imperfect(self) -> bool:
        return self.kind == _KINDS["no"]


@dataclass(frozen=True, eq=False)
class Marks:
    game: Game
    sets: tuple[Mark, ...]
    note: str = ""  # why the list may be incomplete, or is empty
    is_pending: bool = False  # then there is only the note so far
    found: Equilibria | None = None  # the list that was marked


def mark_equilibria(game: Game, trembles: tuple[Fraction, ...] = ()) -> Iterator[Marks]:
    for found in search_equilibria(game, trembles):
        if found.is_pending:
            yield Marks(game, (), found.note, is_pending=True)
    ranked, marks = rank_equilibria(found, any(trembles)), []
    for component, ladder in zip(ranked.found.components, ranked.ladders, strict=True):
        points = component.points
        measures = measures_of(game, points)
        spans = {name: (at.min(axis=1), at.max(axis=1)) for name, at in measures.items()}
        spans["probabilities"] = (component.low, component.high)
        example = ladder.most_refined.profile
        assert example is not None
        kind = "Nash" if any(trembles) else _KINDS.get(component.perfect, "Nash")
        marks.append(Mark(kind, spans, example, ladder))
        checkpoint()
    yield Marks(game, tuple(marks), found.note, found=ranked.found)
