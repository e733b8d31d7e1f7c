"""A game's equilibrium sets as a table that a person reads."""

from fractions import Fraction

from core.analysis.marks import Marks
from core.game.numbers import counted_positions
from core.game.tree import Game
from core.tables.table import ResultTable

_MOST_COLUMNS = 40
_LARGEST_DENOMINATOR = 50


def probability_text(value: float) -> str:
    """A fraction where it is a simple one."""
    simple = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    return str(simple) if abs(simple - value) < 1e-14 else f"{value:.4g}"


def equilibrium_table(
    game: Game, marks: Marks | None, counts: str | None, trembles: tuple[Fraction, ...]
) -> ResultTable:
    columns = {}
    for infoset, rows in zip(game.infosets, game.rows, strict=True):
        several = len(game.player_infosets[infoset.player]) > 1
        who = f"{infoset.player + 1}{f' ({infoset.number})' if several else ''}"
        for at in range(len(rows)) if len(rows) > 2 else counted_positions(infoset, counts):
            columns[rows[at]] = f"{who}: {infoset.names[at]}"
        if len(columns) > _MOST_COLUMNS:
            break
    shown = list(columns)[:_MOST_COLUMNS]
    lines = []
    for number, mark in enumerate(marks.sets if marks else (), 1):
        ends = mark.spans["probabilities"]
        spans = (dict.fromkeys(probability_text(float(end[row])) for end in ends) for row in shown)
        lines.append((f"{number}. {mark.kind}", *(" to ".join(span) for span in spans)))
    notes = [marks.note if marks else ""]
    if len(columns) > len(shown):
        notes.append(
            f"The first {_MOST_COLUMNS} actions are shown. The command equilibria gives all."
        )
    title = "Equilibria of the perturbed game" if any(trembles) else "Equilibrium sets"
    header = ("Set", *(columns[row] for row in shown))
    return ResultTable(title, header, tuple(lines), tuple(filter(None, notes)))
