"""Reading the choice column: actions' labels, probabilities, counts out of 100, or mixtures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.data.columns import distinct
from core.data.experiment import Doubt
from core.data.labels import find_name, number
from core.data.sheet import NeedsMapping, Sheet
from core.errors import InputError, listed, quoted
from core.game.action_sets import InfoSet
from core.game.profiles import counted_positions
from core.game.tree import Game

PLAYS_A_PERIOD = 100
_LEAST_CODED_ROWS = 10  # fewer show no pattern


@dataclass(frozen=True, eq=False)
class Choices:
    """For each row, some of its set's positions and their shares. Other actions have none."""

    positions: Ints  # (2 or more, rows); a row with fewer repeats its last
    shares: Floats  # like `positions`
    reading: str
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True, eq=False)
class _Cell:
    """A distinct text at one information set, with the first row that holds it."""

    row: int
    text: str
    infoset: InfoSet
    action: int | None
    value: Decimal | None  # None if the text is an action's label
    percent: bool
    mixture: tuple[tuple[int, float], ...] = ()  # positions and their shares


def mixture_text(names: Sequence[str], counts: Sequence[int]) -> str:
    """Such as "Rock=20; Paper=80", or just the action of a single play."""
    played = [(name, count) for name, count in zip(names, counts, strict=True) if count]
    if sum(counts) == 1:
        return played[0][0]
    return "; ".join(f"{name}={count}" for name, count in played)


def side_by_side(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The positions or the shares of several tables."""
    places = np.arange(max(map(len, parts)))
    return np.concatenate([part[np.minimum(places, len(part) - 1)] for part in parts], axis=1)


def read_choices(table: Sheet, game: Game, infosets: Ints, counts: str | None) -> Choices:
    rows, cell_of_row = distinct(table.columns["choice"], infosets)
    cells = [_cell(table, row, game.infosets[infosets[row]]) for row in rows]
    _check_numbers_against_labels(table, cells, counts)
    scale = _scale(table, dict(zip(cells, np.bincount(cell_of_row).tolist(), strict=True)))
    positions: list[tuple[int | None, ...]] = []
    shares: list[tuple[float, ...]] = []
    kinds, counted = {}, {}
    for cell in cells:
        if cell.mixture:
            positions.append(tuple(position for position, _ in cell.mixture))
            shares.append(tuple(share for _, share in cell.mixture))
            kinds["plays of each action"] = True
            continue
        if cell.value is None:
            positions.append((cell.action, cell.action))
            shares.append((1.0, 1.0))
            kinds["actions' labels"] = True
            continue
        share = cell.value / (100 if cell.percent else scale)
        (position,) = counted_positions(cell.infoset, counts)
        positions.append((position, 1 - position))
        shares.append((float(share), float(1 - share)))
        counted[cell.infoset.names[position]] = True
        plain = "probabilities" if scale == 1 else f"counts out of {PLAYS_A_PERIOD}"
        kinds[("percentages" if cell.percent else plain) + " of {}"] = True
    reading = listed(list(kinds)).replace("{}", listed(list(counted), "or"))
    if counted and scale == 1 and all(cell.value in (None, 0, 1) for cell in cells):
        reading += ", all 0 or 1"  # which is also what is left of 0,35 in a file of commas
    most = max(2, *map(len, positions))
    by_row = [
        np.array([own + own[-1:] * (most - len(own)) for own in part])[cell_of_row].T
        for part in (positions, shares)
    ]
    return Choices(by_row[0], by_row[1], reading, _small_counts(table, cells) if scale > 1 else ())


def _small_counts(table: Sheet, cells: list[_Cell]) -> tuple[Doubt, ...]:
    """Numbers that never pass 50 are more often codes, amounts or another game's actions."""
    plain = [cell for cell in cells if not cell.percent]
    values = [int(cell.value) for cell in plain if cell.value is not None]
    if max(values) > PLAYS_A_PERIOD / 2:
        return ()
    names = list(dict.fromkeys(name for cell in plain for name in cell.infoset.names))
    title = table.titles.get("choice") or "choice"
    question = (
        f'{table.name}, column "{title}": the numbers {min(values)} to {max(values)} are not this '
        f"game's actions, {listed(names, 'or')}, and are too small to pass for counts out of "
        f"{PLAYS_A_PERIOD}. Pick the data's own game, or say what the numbers mean."
    )
    note = f"No count in {table.name} passes {max(values)}."
    return (Doubt("small counts", note, question),)


def _cell(table: Sheet, row: int, infoset: InfoSet) -> _Cell:
    text = table.columns["choice"][row]
    action = find_name(text, infoset.names)
    if action is not None:
        return _Cell(row, text, infoset, action, None, False)
    if "=" in text[1:]:
        return _Cell(row, text, infoset, None, None, False, _mixture(table, row, infoset))
    percent = text.endswith("%")
    value = number(text.removesuffix("%").rstrip())
    if value is None or len(infoset.names) != 2:
        raise _unknown_action(table, row, text, infoset)
    if not 0 <= value <= PLAYS_A_PERIOD:
        raise _out_of_range(table, row, text)
    return _Cell(row, text, infoset, None, value, percent)


def _mixture(table: Sheet, row: int, infoset: InfoSet) -> tuple[tuple[int, float], ...]:
    text, plays, at = table.columns["choice"][row], dict[int, int](), 0
    labels = "|".join(map(re.escape, infoset.names))  # first, since one may hold = or ;
    plays_of = re.compile(rf"\s*('?(?:{labels})|[^=]+)=\s*([0-9]{{1,9}})\s*(?:;|$)")
    while at < len(text):
        part = plays_of.match(text, at)
        if part is None or (action := find_name(part[1], infoset.names)) is None:
            raise _unknown_action(table, row, part[1] if part else text[at:].strip(), infoset)
        plays[action], at = plays.get(action, 0) + int(part[2]), part.end()
    if (total := sum(plays.values())) != PLAYS_A_PERIOD:
        cause = f"the plays in {quoted(text)} sum to {total}, and not to {PLAYS_A_PERIOD}."
        raise table.error(row, "choice", cause)
    return tuple((action, count / total) for action, count in plays.items())


def _check_numbers_against_labels(table: Sheet, cells: list[_Cell], counts: str | None) -> None:
    """Beside the labels 1 and 2, a 3 is a mistake and not three plays out of 100."""
    numbered = [c for c in cells if c.action is not None and number(c.text) is not None]
    labels_used = {cell.infoset for cell in numbered}
    # The labels 0 and 1 may mean what the probabilities 0 and 1 do; then 0.5 can stand beside them.
    unlike_probabilities = {
        cell.infoset
        for cell in numbered
        if number(cell.text) != (cell.action in counted_positions(cell.infoset, counts))
    }
    for cell in cells:
        if cell.value is None or cell.percent:
            continue
        if cell.infoset in (labels_used if cell.value > 1 else unlike_probabilities):
            raise _unknown_action(table, cell.row, cell.text, cell.infoset)


def _scale(table: Sheet, uses: dict[_Cell, int]) -> int:
    """1 if the plain numbers are probabilities, and 100 if they are counts."""
    plain = {cell: cell.value for cell in uses if cell.value is not None and not cell.percent}
    above = [cell for cell, value in plain.items() if value > 1]
    if not above:
        return 1
    broken = [cell for cell, value in plain.items() if value % 1]
    for cell in broken:
        if plain[cell] > 1:
            raise _out_of_range(table, cell.row, cell.text)
    if broken:
        rarer, commoner = sorted((above, broken), key=lambda kind: sum(uses[c] for c in kind))
        odd, usual = rarer[0], commoner[0]
        cause = "is out of range for a probability" if rarer is above else "is not a whole count"
        raise table.error(
            odd.row,
            "choice",
            f"{odd.text} {cause}. The column mixes probabilities and counts out of "
            f"{PLAYS_A_PERIOD}: line {table.lines[usual.row]} has {usual.text}.",
        )
    _check_for_code(table, uses)
    if set(plain.values()) <= {1, 2}:
        cause = (
            "the column has only 1 and 2, which could be actions or counts out of 100. "
            f"Write the actions' labels, {listed(list(above[0].infoset.names))}, in their place."
        )
        raise NeedsMapping(str(table.error(above[0].row, "choice", cause)))
    return PLAYS_A_PERIOD


def _check_for_code(table: Sheet, uses: dict[_Cell, int]) -> None:
    """Among labels, or 0, 1 and 2, a lone 99 stands for no choice and does not make them counts."""
    large = [cell for cell in uses if cell.value is not None and cell.value > 2]
    if len({cell.value for cell in large}) != 1 or large[0].value == PLAYS_A_PERIOD:
        return
    sets = {cell.infoset for cell in large}
    coded = sum(uses[cell] for cell in uses if cell.infoset in sets and cell.value in (None, 1, 2))
    if coded >= _LEAST_CODED_ROWS and not large[0].percent:
        cause = (
            f"{large[0].text} is the only number above 2, so it looks like a code and not a count "
            f"out of {PLAYS_A_PERIOD}. Say what each value means, or leave these rows out."
        )
        raise NeedsMapping(str(table.error(large[0].row, "choice", cause)))


def _unknown_action(table: Sheet, row: int, text: str, infoset: InfoSet) -> InputError:
    names = listed([quoted(name) for name in infoset.names], "or")
    return table.error(
        row,
        "choice",
        f"unknown action {quoted(text)}. In this game player {infoset.player + 1} chooses {names}. "
        "If the data is of another game, open that game with it.",
    )


def _out_of_range(table: Sheet, row: int, text: str) -> InputError:
    return table.error(
        row,
        "choice",
        f"{quoted(text)} is out of range. A choice is an action, a probability from 0 to 1, "
        f"or a whole count from 0 to {PLAYS_A_PERIOD}.",
    )
